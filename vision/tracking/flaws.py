"""What makes a webcam's picture too poor to play by, judged from its last frames."""

from collections import deque
from enum import StrEnum
from statistics import median

import numpy as np

from ..reading import Picture
from .flicker import Flicker

_SECONDS, _LEAST_SECONDS = 2.0, 1.0
_SAMPLES = 72  # along the short side
_LEAST_RATE = 12  # frames a second: with fewer, a brisk shake can look like a cup that stands still
_LEAST_LEVEL = 130  # of the brightest spot, which is a pale die or its pips however dark the table
_SPECKS = 3  # samples that noise may make brighter than that spot
_MOST_FLICKER = 0.03


class Flaw(StrEnum):
    DIM = "dim"
    SLOW = "slow"
    FLICKERING = "flickering"


class FlawWatch:
    """`see` only keeps a few samples. The work is done by whichever thread asks for the `flaws`."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Picture]] = deque()

    def see(self, picture: Picture, at: float) -> None:
        frames, step = self._frames, max(1, min(picture.shape[:2]) // _SAMPLES)
        if frames and at - frames[-1][0] > _SECONDS:
            frames.clear()  # the camera was away, which is not slowness
        frames.append((at, picture[::step, ::step].copy()))
        while at - frames[0][0] > _SECONDS:
            frames.popleft()

    def flaws(self) -> list[Flaw]:
        frames = self._frames.copy()
        if not frames or (seconds := frames[-1][0] - frames[0][0]) < _LEAST_SECONDS:
            return []
        flicker, depths = Flicker(), []
        for _, samples in frames:
            flicker.see(np.ascontiguousarray(samples[..., 1]))
            depths.append(flicker.depth)
        found = {
            Flaw.DIM: np.sort(frames[-1][1].max(axis=2), axis=None)[-_SPECKS - 1 :][0] < _LEAST_LEVEL,
            Flaw.SLOW: len(frames) - 1 < _LEAST_RATE * seconds,
            Flaw.FLICKERING: median(depths) > _MOST_FLICKER,
        }
        return [flaw for flaw, is_found in found.items() if is_found]
