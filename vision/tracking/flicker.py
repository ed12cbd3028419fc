"""Mains flicker. A webcam reads its rows in turn, so a pulsing lamp draws bands that roll down the picture."""

import cv2
import numpy as np
from cv2.typing import MatLike

from ..reading import Floats, Picture

_COLUMNS = 24
_LOGARITHM = np.log(np.arange(256) + 2).astype(np.float32)  # the 2 keeps the dark from being all noise
_BLACK = 10  # grey levels: a table as dark as this shows no bands, though the cup on it does
_FEWEST = 4  # lit samples that speak for a row
_NOISE = 1  # grey levels, in the mean of a row
_KEPT = 0.93  # of the bands, from one frame to the next: a mistake or a real change of light fades
# Differences, as the logarithm of a ratio of brightness.
_AGREED = 0.12
_DEEPEST = 0.6
_FAINT = 0.03


class Flicker:
    """Light changes a whole row alike, and a thing that moves does not."""

    def __init__(self) -> None:
        self._last: Picture = np.zeros((0, 0), np.uint8)
        self._rows: MatLike = self._last  # the mean of each
        self._bands: Floats = np.zeros(0, np.float32)  # how much brighter than usual each row is

    @property
    def depth(self) -> float:
        """How far the rows are from one brightness, as a share of it."""
        return float(self._bands.std()) if self._bands.size else 0.0

    def see(self, samples: Picture) -> None:
        """Take a small grey copy of every frame."""
        rows = cv2.reduce(samples, 1, cv2.REDUCE_AVG)
        if samples.shape != self._last.shape:
            self._last, self._rows, self._bands = samples, rows, np.zeros(len(samples), np.float32)
        elif cv2.norm(rows, self._rows, cv2.NORM_INF) > _NOISE:
            self._follow(samples)
            self._last, self._rows = samples, rows
        self._bands *= _KEPT

    def _follow(self, samples: Picture) -> None:
        every = max(1, samples.shape[1] // _COLUMNS)
        now, last = samples[:, ::every], self._last[:, ::every]
        is_lit = np.minimum(now, last) > _BLACK
        steps = np.sort(np.where(is_lit, _LOGARITHM[now] - _LOGARITHM[last], np.nan), axis=1)  # the lit ones first
        lit = is_lit.sum(axis=1)
        low, step, high = np.take_along_axis(steps, np.outer(lit, (1, 2, 3)) // 4, axis=1).T
        rows = np.flatnonzero((lit >= _FEWEST) & (high - low < _AGREED) & (abs(step) < _DEEPEST))
        if len(rows):
            self._bands += np.interp(np.arange(len(now)), rows, step[rows])

    def removed_from(self, picture: Picture) -> Picture:
        """A copy of the last frame, of any size, as it would be under a steady light."""
        if cv2.norm(self._bands, cv2.NORM_INF) < _FAINT:
            return picture
        gains = cv2.resize(np.exp(-self._bands)[:, None], (picture[0].size, len(picture))).reshape(picture.shape)
        return np.asarray(cv2.multiply(picture, gains, dtype=cv2.CV_8U), np.uint8)
