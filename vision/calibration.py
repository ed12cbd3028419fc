"""What one cup has learnt about its own window and camera, and the file that keeps it."""

import base64
import contextlib
import json
import math
import os
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import cv2
import numpy as np

from .glints import find_glints
from .pictures import PictureError, decode_picture, to_grey
from .reading import Picture
from .window import Circle, find_window

FORMAT = 1
_LARGEST_FILE = 100_000_000
_DIRT_SIDE = 400
_DIRTY_SHARE = 0.004  # of the window: a few drops


class CalibrationError(Exception):
    """A calibration file that cannot be read or written. The message names the file and the cause."""


@dataclass(frozen=True, eq=False)
class Calibration:
    window: Circle | None  # x, y and radius, in pixels of `empty`
    empty: Picture = field(repr=False)
    focus: float | None = None  # dioptres
    exposure: int | None = None  # microseconds
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None  # red, blue

    @classmethod
    def from_empty(cls, picture: Picture) -> Self:
        """From a picture of the empty tray. Add the camera's values with `dataclasses.replace`."""
        return cls(find_window(picture), picture.copy())

    @cached_property
    def glints(self) -> tuple[Circle, ...]:
        return find_glints(self.empty)

    @property
    def rim_cut_off(self) -> bool:
        """Whether part of the window lies outside the frame, where a die could not be read."""
        return self.window is not None and self.window.is_cut_off(self.empty.shape)

    def fits(self, picture: Picture) -> bool:
        """Whether the picture can be the same view, perhaps at another resolution."""
        return math.isclose(
            picture.shape[1] / picture.shape[0], self.empty.shape[1] / self.empty.shape[0], rel_tol=0.01
        )

    def is_dirty(self, empty_now: Picture) -> bool:
        """Whether the empty window shows marks that it did not have. A change of light is not dirt."""
        if not self.fits(empty_now):
            return False
        side = min(_DIRT_SIDE, max(self.empty.shape[:2]), max(empty_now.shape[:2]))
        before = to_grey(self.empty, side)
        now = cast(Picture, cv2.resize(to_grey(empty_now, side), before.shape[::-1]))
        inside = np.ones(before.shape, np.uint8)
        if self.window is not None:
            x, y, radius = self.window.scaled(side / max(self.empty.shape[:2]))
            inside = cast(
                Picture, cv2.circle(np.zeros_like(inside), (round(x), round(y)), round(radius * 0.9), (1,), -1)
            )
        # The cup's own rings shift with every throw, and glints brighten with the exposure.
        fresh = _marks(now) - 2 * cv2.dilate(_marks(before), np.ones((5, 5), np.uint8)).astype(np.int16)
        fresh = fresh[inside > 0]
        grain = float(np.median(_marks(now)[inside > 0]))
        return bool(np.mean(fresh > 4 + 3 * grain) > _DIRTY_SHARE)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replace the file in one step, so that a power cut leaves the old one or the new one."""
        path = Path(path)
        _refuse_newer(path)
        stored = {
            "format": FORMAT,
            "window": None if self.window is None else dict(zip(Circle._fields, map(float, self.window), strict=True)),
            "focus": self.focus,
            "exposure": self.exposure,
            "gain": self.gain,
            "colour_gains": self.colour_gains,
            "empty_png": base64.b64encode(cv2.imencode(".png", self.empty)[1].tobytes()).decode(),
        }
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".calibration-") as scratch:
                partial = Path(scratch, path.name)
                with partial.open("w", encoding="utf-8") as file:
                    json.dump(stored, file, indent=1, default=float)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
        except OSError as error:
            raise CalibrationError(f"{path}: cannot save the calibration: {error.strerror}") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        path = Path(path)
        try:
            stored = _parse(path)
            window, gains, exposure = stored["window"], stored["colour_gains"], _number(stored["exposure"])
            empty = decode_picture(base64.b64decode(stored["empty_png"], validate=True))
            return cls(
                window=None if window is None else _circle(window, empty),
                empty=empty,
                focus=_number(stored["focus"]),
                exposure=None if exposure is None else round(exposure),
                gain=_number(stored["gain"]),
                colour_gains=None if gains is None else _pair(gains),
            )
        except OSError as error:
            raise CalibrationError(f"{path}: {error.strerror}") from None
        except (ValueError, TypeError, KeyError, PictureError) as error:
            cause = f"no {error}" if isinstance(error, KeyError) else error
            raise CalibrationError(f"{path}: the calibration is damaged ({cause}); calibrate again") from None


def _marks(grey: Picture) -> Picture:
    """How far each pixel stands out from its surroundings. Edges and slow shading do not."""
    smooth = cv2.GaussianBlur(grey, (0, 0), 1)
    return cast(Picture, cv2.absdiff(smooth, cv2.medianBlur(smooth, max(3, min(grey.shape) // 8 | 1))))


def _parse(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"over {_LARGEST_FILE // 1_000_000} MB")
    try:
        stored = json.loads(path.read_bytes())
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(stored, dict) or not isinstance(stored.get("format"), int) or stored["format"] < 1:
        raise ValueError("no format number")
    if stored["format"] > FORMAT:
        raise CalibrationError(f"{path}: format {stored['format']} is from a newer Kinito; upgrade, or delete the file")
    return stored


def _refuse_newer(path: Path) -> None:
    with contextlib.suppress(OSError, ValueError):
        _parse(path)


def _real(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e12:
        raise ValueError(f"{value!r:.30} is not a number")
    return float(value)


def _number(value: Any) -> float | None:
    return None if value is None else _real(value)


def _pair(values: Any) -> tuple[float, float]:
    red, blue = values
    return _real(red), _real(blue)


def _circle(stored: Any, empty: Picture) -> Circle:
    circle = Circle(*(_real(stored[name]) for name in Circle._fields))
    height, width = empty.shape[:2]
    if not (
        0 <= circle.x < width and 0 <= circle.y < height and min(width, height) / 10 < circle.radius < width + height
    ):
        raise ValueError("the window is not in the picture")
    return circle
