"""The second network: a close look at one place, repeated from other angles, and checked against a face's layout."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import cast

import cv2
import numpy as np

from . import inputs
from .inputs import CROP, CROP_DIE, Framing
from .layout import fits_a_face
from .maps import chance, peaks, unfold
from .pictures import resized
from .reading import Doubt, Floats, Picture, Point
from .twins import find_twin
from .window import Circle

# Degrees, mirrored, zoom. The turns are small because in an oblique view, up is what marks the top face.
_POSES = ((0, False, 1.0), (12, True, 1.0), (-14, False, 1.08), (-7, True, 0.93), (18, False, 0.96), (2, True, 1.1))
_PLAIN = 0.985  # two looks as sure as this need no more
_BEYOND_DOUBT = 0.997  # nor does one as sure as this, if it was well aimed at a flat die in the window
_SURE = 0.9
_SURE_IF_COUNTED = 0.7  # will do when every look counts four pips or more in the face's layout, which is no accident
_CORNER_PIP = 0.36  # edges from the middle of a face
_LEAST_PIP = -0.6  # a logit: a chance of 35%
_LEAST_CONTRAST = 6  # grey levels across a die, besides what uneven light gives
_SHARPEST_DIE = 52.0  # pixels; a larger die is shrunk first, or cutting the crop would alias


@dataclass(frozen=True)
class Appraisal:
    centre: Point
    size: float
    kinds: Floats  # the chance of each of inputs.KIND
    cocked: float
    turn: complex  # its phase is four times the angle of the edges
    squash: complex  # its phase is twice the angle of the face's long axis
    pips: list[Point]

    @property
    def presence(self) -> float:
        return 1 - float(self.kinds[inputs.NOT_A_DIE])

    @property
    def likeliest(self) -> int:
        return _likeliest(self.kinds)

    @property
    def angle(self) -> float:
        return math.degrees(cmath.phase(self.turn)) / 4 % 90

    @cached_property
    def counted(self) -> int | None:
        """The face according to the pips alone."""
        (x, y), size = self.centre, self.size
        return len(self.pips) if fits_a_face(((u - x) / size, (v - y) / size) for u, v in self.pips) else None


@dataclass(frozen=True)
class Sighting(Appraisal):
    """Several looks at one thing, taken together. It has a face or a doubt."""

    face: int | None
    doubt: Doubt | None

    @property
    def is_plain(self) -> bool:
        return self.face is not None and self.kinds[self.face] > _PLAIN


class Examiner:
    def __init__(self, weights: Path = Path(__file__).parent / "data" / "examiner.onnx") -> None:
        self._network = cv2.dnn.readNetFromONNX(np.frombuffer(weights.read_bytes(), np.uint8))

    def examine(self, grey: Picture, centre: Point, size: float, window: Circle | None) -> Sighting | None:
        """None if there is no die there."""
        seen = self._examine(grey, centre, size, window)
        # Through a window the lamp is beside the camera, and casts no shadow that it can see.
        if seen and seen.face == 1 and window is None:
            return self._behind_the_ace(grey, seen) or seen
        return seen

    def _behind_the_ace(self, grey: Picture, ace: Sighting) -> Sighting | None:
        """The smaller die that this ace is only one pip of, if there is one."""
        framing = Framing(ace.pips[0], CROP_DIE / ace.size)
        if (offset := find_twin(cut_smoothly(grey, framing))) is None:
            return None
        # The twin is the other end of a diagonal, or else the middle of it.
        for share in (0.5, 1.0):
            centre = framing.to_picture(share * offset[0], share * offset[1])
            size = math.dist(centre, ace.pips[0]) / _CORNER_PIP
            seen = self._examine(grey, centre, size, None)
            is_on_it = seen and any(math.dist(pip, ace.pips[0]) < 0.1 * ace.size for pip in seen.pips)
            if seen and is_on_it and 1 < seen.likeliest <= 6 and seen.size < ace.size:
                return seen
        return None

    def _examine(self, grey: Picture, centre: Point, size: float, window: Circle | None) -> Sighting | None:
        if _is_bare(grey, centre, size):
            return None
        looks: list[Appraisal] = []
        for number, (degrees, mirrored, zoom) in enumerate(_POSES):
            turn = degrees + (inputs.rim_upwards(centre, window, mirrored) if window else 0)
            look = self._look(grey, Framing(centre, zoom * CROP_DIE / size, turn, mirrored), window)
            looks.append(look)
            if number < 2 and min(look.kinds[inputs.NOT_A_DIE] for look in looks) > (0.95, 0.7)[number]:
                return None
            if number == 0 and window and _is_beyond_doubt(look, centre, size):
                return _together(looks)
            if number < 2:
                centre, size = look.centre, look.size
            if number == 1 and _are_plain(looks):
                return _together(looks)
        # The first look only served to aim the others.
        sighting = _together(looks[1:])
        if sighting.doubt is Doubt.MOVING and not _is_streaked(cut_smoothly(grey, Framing(centre, CROP_DIE / size))):
            return None
        return sighting if sighting.presence > 0.5 else None

    def glimpse(self, grey: Picture, centre: Point, size: float, window: Circle | None) -> Appraisal | None:
        """A single look, with no check."""
        if _is_bare(grey, centre, size):
            return None
        turn = inputs.rim_upwards(centre, window, mirrored=False) if window else 0
        look = self._look(grey, Framing(centre, CROP_DIE / size, turn), window)
        return look if look.presence > 0.5 else None

    def _look(self, grey: Picture, framing: Framing, window: Circle | None) -> Appraisal:
        self._network.setInput(inputs.standardised(cut_smoothly(grey, framing))[None, None], "crop")
        self._network.setInput(framing.place(window)[None], "place")
        verdicts, pip_blocks = cast(tuple[Floats, Floats], self._network.forward(["verdict", "pips"]))
        verdict = verdicts[0].tolist()
        highest = max(verdict[inputs.KIND])
        odds = [math.exp(logit - highest) for logit in verdict[inputs.KIND]]
        return Appraisal(
            centre=framing.to_picture(*(shift * inputs.SHIFT_UNIT for shift in verdict[inputs.SHIFT])),
            size=CROP_DIE / framing.zoom * math.exp(verdict[inputs.LOG_SCALE] * inputs.LOG_SCALE_UNIT),
            kinds=np.array(odds, np.float32) / sum(odds),
            cocked=chance(verdict[inputs.COCKED]),
            turn=_unturned(complex(*verdict[inputs.TURN]), 4, framing),
            squash=_unturned(complex(*verdict[inputs.SQUASH]), 2, framing) * inputs.SQUASH_UNIT,
            pips=[framing.to_picture(*pip) for pip in _pips(unfold(pip_blocks[0])[0])],
        )


def cut_smoothly(grey: Picture, framing: Framing) -> Picture:
    shrink = framing.zoom * _SHARPEST_DIE / CROP_DIE
    if shrink > 0.85:
        return framing.cut(grey)
    reach = 0.7 * CROP / framing.zoom
    (x, y), (height, width) = framing.centre, grey.shape
    left, right = (int(min(max(edge, 0), width - 1)) for edge in (x - reach, x + reach))
    top, bottom = (int(min(max(edge, 0), height - 1)) for edge in (y - reach, y + reach))
    part = grey[top : bottom + 1, left : right + 1]
    small = resized(part, max(part.shape) * shrink)
    x = (x - left + 0.5) * small.shape[1] / part.shape[1] - 0.5
    y = (y - top + 0.5) * small.shape[0] / part.shape[0] - 0.5
    return Framing((x, y), framing.zoom / shrink, framing.degrees, framing.mirrored).cut(small)


def _is_bare(grey: Picture, centre: Point, size: float) -> bool:
    """The networks see contrast stretched, which can make a die of the grain in plain paper."""
    (x, y), reach = centre, 0.6 * size
    left, right, top, bottom = (max(0, round(edge)) for edge in (x - reach, x + reach + 1, y - reach, y + reach + 1))
    part = grey[top:bottom, left:right]
    if not part.size:
        return True
    darkest, brightest, _, _ = cv2.minMaxLoc(cv2.blur(part, (max(2, round(size / 10)),) * 2))
    return brightest - darkest < _LEAST_CONTRAST + brightest / 12


def _is_streaked(crop: Picture) -> bool:
    """Motion blurs one way. A lamp or a face far above the window is soft in every direction."""
    across, down = (slope.astype(np.float32) for slope in cv2.spatialGradient(cv2.GaussianBlur(crop, (0, 0), 1)))
    slopes = (across + 1j * down)[CROP // 8 : -CROP // 8, CROP // 8 : -CROP // 8]
    return bool(abs((slopes**2).sum()) > 0.25 * (abs(slopes) ** 2).sum())


def _unturned(value: complex, symmetry: int, framing: Framing) -> complex:
    value *= cmath.rect(1, -symmetry * math.radians(framing.degrees))
    return value.conjugate() if framing.mirrored else value


def _pips(logits: Floats) -> list[Point]:
    """Each peak of the map, from the crop's middle, placed between cells by the parabola through its neighbours."""

    def between(before: float, peak: float, after: float) -> float:
        return (after - before) / (2 * (2 * peak - before - after) + 1e-6)

    last = len(logits) - 1
    found = [
        (
            column + between(*logits[row, column - 1 : column + 2].tolist()),
            row + between(*logits[row - 1 : row + 2, column].tolist()),
        )
        for row, column in peaks(logits, _LEAST_PIP)
        if 0 < row < last and 0 < column < last
    ]
    return [((x - last / 2) * inputs.PIP_CELL, (y - last / 2) * inputs.PIP_CELL) for x, y in found]


def _likeliest(kinds: Floats) -> int:
    """What it is, if it is a die at all."""
    return int(kinds[1:].argmax()) + 1


def _is_beyond_doubt(look: Appraisal, centre: Point, size: float) -> bool:
    face = int(look.kinds.argmax())
    was_well_aimed = max(math.dist(look.centre, centre) / size, abs(math.log(look.size / size))) < 0.2
    return was_well_aimed and look.kinds[face] > _BEYOND_DOUBT and look.cocked < 0.05 and look.counted == face


def _are_plain(looks: list[Appraisal]) -> bool:
    face = int(looks[0].kinds.argmax())
    return all(look.kinds[face] > _PLAIN and look.counted == face and not 0.1 < look.cocked < 0.9 for look in looks)


def _together(looks: list[Appraisal]) -> Sighting:
    """A face counts only if the verdicts and the pips, which are separate outputs, say the same."""
    kinds = cast(Floats, sum(look.kinds for look in looks) / len(looks))
    kind = _likeliest(kinds)
    agreeing = [look for look in looks if look.counted == kind]
    presence = 1 - kinds[inputs.NOT_A_DIE]
    least = _SURE_IF_COUNTED if kind >= 4 and len(agreeing) == len(looks) > 2 else _SURE
    sure = presence > 0.8 and kinds[kind] > least * presence and len(agreeing) > len(looks) / 2
    doubts = {inputs.BLURRED: Doubt.MOVING, inputs.HIDDEN: Doubt.COVERED}
    x, y = map(fmean, zip(*(look.centre for look in looks), strict=True))
    return Sighting(
        centre=(x, y),
        size=sum(look.size for look in looks) / len(looks),
        kinds=kinds,
        cocked=sum(look.cocked for look in looks) / len(looks),
        turn=sum(look.turn for look in looks) / len(looks),
        squash=sum(look.squash for look in looks) / len(looks),
        pips=(agreeing or looks)[0].pips,
        face=kind if sure else None,
        doubt=None if sure else doubts.get(kind, Doubt.UNCLEAR),
    )
