"""From above: motion that goes to and fro, as a cup does when it is shaken or swirled. A pass or a peek does not."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..reading import Picture
from .events import Shaken

_WIDTH = 80  # pixels
_CHANGED = 10  # grey levels
_STROKE = 1.2  # pixels: the least that counts as going one way
_BRISK = 5.0  # to and fro, a second
_SMEARED = 0.4  # of a stroke: less than this is noise, however slow the camera
_SLOWEST = 0.55  # seconds, for one stroke
_WOBBLE = 0.35  # of a step: a cup that is passed along strays this much to either side
_TURNS = 4


@dataclass
class _Swing:
    """The turns of the motion along one axis."""

    way: int = 0
    back: float = 0.0  # how far it has come back from the farthest point
    turns: int = 0
    began: float = 0.0
    turned_at: float = -math.inf

    def move(self, step: float, stroke: float, at: float) -> None:
        if at - self.turned_at > _SLOWEST:
            self.way = self.turns = 0
        self.back = self.back + step if not self.way else self.way * min(0.0, self.way * (self.back + step))
        if abs(self.back) >= stroke:
            self.began = self.began if self.way else at
            self.turns += bool(self.way)
            self.way, self.back, self.turned_at = (1 if self.back > 0 else -1), 0.0, at


class ShakeWatch:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)
        self._last: Picture | None = None
        self._last_at = -math.inf
        self._swings = (_Swing(), _Swing())
        self._shake: tuple[float, float] | None = None  # when it began, and last turned

    def forget(self) -> None:
        self._last, self._swings, self._shake = None, (_Swing(), _Swing()), None

    def see(self, thumbnail: Picture, dimness: float, at: float) -> None:
        """Take a grey frame that has changed."""
        size = (_WIDTH, max(32, _WIDTH * thumbnail.shape[0] // thumbnail.shape[1]))
        small = np.asarray(cv2.resize(thumbnail, size, interpolation=cv2.INTER_AREA), np.uint8)
        last, self._last = self._last, small
        seconds, self._last_at = at - self._last_at, at
        if last is None or last.shape != small.shape:
            return
        last, small = (np.asarray(cv2.convertScaleAbs(grey, alpha=1 / dimness), np.uint8) for grey in (last, small))
        changed = np.asarray(cv2.absdiff(small, last) > _CHANGED, np.uint8)
        if cv2.countNonZero(changed) < 4:
            return
        flow = self._flow.calc(last, small, None)  # type: ignore[call-overload]
        steps = cv2.mean(flow, changed)[:2]
        stroke = _STROKE * _share_shown(seconds)
        for swing, step in zip(self._swings, steps, strict=True):
            swing.move(step if abs(step) > _WOBBLE * math.hypot(*steps) else 0.0, stroke, at)
            if swing.turns >= _TURNS and swing.turned_at == at:
                self._shake = (self._shake[0] if self._shake else swing.began, at)

    def ended(self, at: float) -> Shaken | None:
        if self._shake is None or at - self._shake[1] <= _SLOWEST:
            return None
        began, self._shake = self._shake[0], None
        return Shaken(began=began)


def _share_shown(exposure: float) -> float:
    """A slow webcam exposes each frame until the next, and so shows the cup at its mean place over part of a stroke."""
    return max(_SMEARED, float(np.sinc(min(1.0, _BRISK * exposure))))
