"""Where something like a die lies, and whether it still lies there."""

import math
from dataclasses import dataclass, field
from typing import cast

import cv2
import numpy as np

from ..reading import Floats, Picture

_FACE = 16  # pixels, at which every face is compared
_MARGIN = 3  # pixels that it is looked for, each way
_SAME = 0.9  # a correlation
_CONTRAST_RATIO = 3.0
_SOFT = 0.75  # of its contrast, below which a face may be out of focus
_OUTLINE, _OUTLINE_SIDES = 32, 2.0  # pixels, and what they span
_LENS_BLUR = 1 / 250  # of the long side: more than a lens in focus adds
_OUTLINE_BLUR = 0.25  # sides: more than a lens adds


@dataclass(frozen=True, eq=False)
class Mark:
    centre: complex  # in the picture's pixels
    size: float
    angle: float  # degrees, from 0 up to 90
    top: int | None = field(repr=False)  # None unless it lies flat and shows a face
    is_solid: bool = True  # surely a die, whatever it shows

    def sides_from(self, other: "Mark") -> float:
        return abs(self.centre - other.centre) / self.size

    def is_at(self, other: "Mark") -> bool:
        return self.sides_from(other) < 0.4


def degrees_apart(one: float, other: float) -> float:
    """A square looks the same every quarter turn."""
    return abs((one - other + 45) % 90 - 45)


def is_soft(picture: Picture, mark: Mark) -> bool:
    """Whether the steepest edge there is so wide that a little more blur hardly flattens it."""
    side = 2 * round(0.6 * mark.size) + 1
    square = cv2.getRectSubPix(picture, (side, side), (mark.centre.real, mark.centre.imag)).astype(np.float32)
    fine, coarse = (
        np.hypot(*np.gradient(cv2.GaussianBlur(square, (0, 0), blur), axis=(0, 1))).max()
        for blur in (0.7, max(2.0, _LENS_BLUR * max(picture.shape[:2])))
    )
    return bool(fine < 1.5 * coarse)


class Patch:
    """The pixels of a face. They match for as long as the die lies still, whatever the light or the cup does."""

    def __init__(self, picture: Picture, mark: Mark) -> None:
        self.mark = mark
        self.centre = mark.centre  # it follows a drifting camera
        self._pattern = self._cut(picture)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
        self._contrast = float(self._pattern.std())
        self._outline = self._cut_outline(picture)

    @property
    def drift(self) -> float:
        """In sides."""
        return abs(self.centre - self.mark.centre) / self.mark.size

    def follow(self, picture: Picture) -> bool:
        centre = self._find(picture)
        self.centre = self.centre if centre is None else centre
        return centre is not None

    def is_out_of_focus(self, picture: Picture) -> bool:
        """Whether the pips have faded while the die's blur stays where the die was."""
        if self._cut(picture)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN].std() > _SOFT * self._contrast:
            return False
        outline = self._cut_outline(picture)
        is_as_strong = self._outline.std() / 2 < outline.std() < self._outline.std() * 2
        return bool(is_as_strong and cv2.matchTemplate(outline, self._outline, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME)

    def _find(self, picture: Picture) -> complex | None:
        region = self._cut(picture)
        _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(region, self._pattern, cv2.TM_CCOEFF_NORMED))
        contrast = float(region[y : y + _FACE, x : x + _FACE].std())
        if score < _SAME or not self._contrast / _CONTRAST_RATIO < contrast < self._contrast * _CONTRAST_RATIO:
            return None
        return self.centre + complex(x - _MARGIN, y - _MARGIN) * self._step

    @property
    def _step(self) -> complex:
        """One pixel of the patch. It keeps inside the face, because what is behind changes when the cup comes off."""
        turn = math.radians(self.mark.angle)
        return complex(math.cos(turn), math.sin(turn)) * 0.8 * self.mark.size / _FACE

    def _cut(self, picture: Picture) -> Floats:
        # Cut at twice the size and shrink, which averages the sensor's noise away.
        shrunk = cv2.pyrDown(self._square(picture, 2 * (_FACE + 2 * _MARGIN), self._step / 2)).astype(np.float32)
        # Less the shading that a band of flicker lays over the pips.
        return cast(Floats, shrunk - cv2.blur(shrunk, (7, 7)))

    def _cut_outline(self, picture: Picture) -> Floats:
        square = self._square(picture, _OUTLINE, complex(_OUTLINE_SIDES * self.mark.size / _OUTLINE))
        blurred = cv2.GaussianBlur(square.astype(np.float32), (0, 0), _OUTLINE_BLUR * _OUTLINE / _OUTLINE_SIDES)
        return cast(Floats, blurred - blurred.mean(axis=1, keepdims=True))  # bands lie along the rows

    def _square(self, picture: Picture, side: int, step: complex) -> Picture:
        corner = self.centre - step * (1 + 1j) * (side - 1) / 2
        matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(picture, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cast(Picture, cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY) if cut.ndim == 3 else cut)
