"""Tells a still frame from a change of light, and both from motion, for far less than a read costs."""

from enum import IntEnum

import cv2
import numpy as np

from ..reading import Floats, Picture
from .flicker import Flicker

_SAMPLES = 72  # along the short side, for the first glance
_SAMPLE_STEP = 18  # grey levels that ordinary sensor noise does not reach
_THUMBNAIL = 160  # its short side
_DETAIL_STEP = 0.12  # of the local brightness
_BLACK = 20  # grey levels added to that brightness, so that the dark is not all detail
_LIGHT_STEP = 8
_NOISE_MARGIN = 8  # times the median change
_WELL_LIT, _DIMMEST = 170, 0.35  # a level of the highlights, and a share of it
_FEW = 3  # changed pixels that mean nothing


class Change(IntEnum):
    NONE = 0
    LIGHT = 1
    MOTION = 2


def highlights(samples: Picture) -> float:
    """The level that only a fiftieth of a grey picture exceeds."""
    levels = np.sort(samples[::2, ::2], axis=None, kind="stable")
    return float(levels[len(levels) * 49 // 50])


class MotionSensor:
    """Frames are compared with the last one that changed, so that a slow drift adds up."""

    def __init__(self, is_room_lit: bool = False) -> None:
        """The cup's own lamp is bright and steady. A room's light may be neither."""
        self._flicker = Flicker() if is_room_lit else None
        self.dimness = 1.0  # the share of their usual size that differences of level have in this light
        self.thumbnail: Picture = np.zeros((0, 0), np.uint8)  # grey, of the last frame that changed
        self.small: Picture = np.zeros((0, 0, 3), np.uint8)  # the same in colour
        self.is_blank = False  # one flat colour, which no sensor gives: a cut in a recording
        self._samples: Picture = np.zeros((0, 0), np.uint8)
        self._light: Floats = np.zeros((0, 0), np.float32)
        self._detail: Floats = np.zeros((0, 0), np.float32)

    def sense(self, picture: Picture) -> Change:
        short_side = min(picture.shape[:2])
        step = max(1, short_side // _SAMPLES)
        samples = np.ascontiguousarray(picture[::step, ::step, 1])
        raw = samples
        if self._flicker:
            self._flicker.see(raw)
            samples = self._flicker.removed_from(raw)
        same_shape = samples.shape == self._samples.shape
        # Anything at all ends a cut, even a picture too dim to count as a change.
        limit = 0 if self.is_blank else _SAMPLE_STEP * self.dimness
        if same_shape and np.count_nonzero(cv2.absdiff(samples, self._samples) > limit) <= _FEW:
            return Change.NONE
        self._samples = samples
        was_blank, self.is_blank = self.is_blank, bool(raw.min() == raw.max())

        scale = min(1.0, _THUMBNAIL / short_side)
        small = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale), np.uint8)
        if self._flicker:
            small = self._flicker.removed_from(small)
            self.dimness = min(1.0, max(_DIMMEST, highlights(samples) / _WELL_LIT))
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        thumbnail = np.asarray(cv2.GaussianBlur(grey, (3, 3), 0), np.uint8)
        # Fine detail over local brightness stays the same when the light changes.
        light = np.asarray(cv2.boxFilter(thumbnail, cv2.CV_32F, (7, 7)), np.float32)
        detail = np.asarray((thumbnail - light) / (light + _BLACK), np.float32)
        is_cut = was_blank or self.is_blank or thumbnail.shape != self.thumbnail.shape
        change = Change.MOTION if is_cut else self._compare(light, detail)
        if change:
            self.small, self.thumbnail, self._light, self._detail = small, thumbnail, light, detail
        return change

    def _compare(self, light: Floats, detail: Floats) -> Change:
        shift = np.abs(detail - self._detail)
        levels = shift * (light + _BLACK)
        noise = np.median(levels[::8, ::8])
        if np.count_nonzero((shift > _DETAIL_STEP * self.dimness**0.5) & (levels > _NOISE_MARGIN * noise)) > _FEW:
            return Change.MOTION
        return Change.LIGHT if np.abs(light - self._light).max() > _LIGHT_STEP * self.dimness else Change.NONE
