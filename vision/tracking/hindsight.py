"""From above: whether dice rolled to where they lie, or were there already under something that has moved off."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..reading import Picture
from .marks import Mark, Patch
from .scout import Scout

_KEPT = 6.0  # seconds of frames: longer than a lens hunts for its focus
_MOST_BYTES = 30_000_000
_BEFORE = 0.7  # seconds before a die came to lie still in view
_COMING_OFF = 0.25
_GLIMPSES = 10
_CHANGED = 14  # levels, in any colour, of a well-lit picture
_SHADE = 0.3  # a shadow leaves at least this share of the light
_TINT = 0.1  # and leaves each colour's share of it within this
_AROUND = np.outer(np.exp(2j * np.pi * np.arange(16) / 16), (1.1, 1.5, 2.0)).ravel()  # sides


class _Past(NamedTuple):
    at: float
    grey: Picture
    around: Picture  # small, and in colour


class Hindsight:
    """Keeps the last frames that changed, and looks at them only once dice have come to rest."""

    def __init__(self, scout: Scout) -> None:
        self._scout = scout
        self._past: list[_Past] = []
        self.shaken_at = math.inf  # when a cup was last known to have been shaken, unless dice have shown since

    def keep(self, picture: Picture, small: Picture, at: float) -> None:
        grey, past = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8), self._past
        if past and past[-1].grey.shape != grey.shape:
            past.clear()
        past.append(_Past(at, grey, small))
        while len(past) > 2 and at - past[1].at > _KEPT:
            del past[0]
        if len(past) > 2 * _GLIMPSES and len(past) * grey.size > _MOST_BYTES:
            # The older a frame, the fewer neighbours it keeps.
            del past[
                min(range(1, len(past) - 1), key=lambda n: (past[n + 1].at - past[n - 1].at) / (at - past[n].at + 0.1))
            ]

    def unveiled_at(self, dice: list[Mark], dimness: float) -> float | None:
        """When the dice began to show, if they were hidden where they lie and nobody saw them roll."""
        past = self._past
        arrivals = [_arrival(past, die) for die in dice]
        shown_at = past[min(arrivals)].at
        # The frame before the first change stood until then, however old it is.
        first = max(0, sum(frame.at < shown_at - _BEFORE for frame in past) - 1)
        before = past[first : max(arrivals)]
        # A cup stands over the dice until it is lifted. A hand that throws, and its shadow, only pass.
        standing = [past[first], *(frame for frame in before if frame.at < shown_at - _COMING_OFF)]
        bare = _surroundings(past[-1], dice)
        veils = [_surroundings(frame, dice) for frame in standing]
        was_veiled = all(_is_most(abs(veil - bare).max(axis=2) > _CHANGED * dimness) for veil in veils)
        # A cup of the table's colour shows only while it moves. One that was shaken and left has dice under it.
        if not before or not (was_veiled or self.shaken_at < shown_at - _BEFORE):
            return None
        # A hand may hover before it throws, so what could at any time be its shadow takes less to disprove.
        doubts_left = 1 if any(_could_be_shade(veil, bare) for veil in veils) else 2
        for frame in before[: -_GLIMPSES - 1 : -1]:
            doubts_left -= any(_is_rolling(mark, dice) for mark in self._scout.glimpse(frame.grey))
            if not doubts_left:
                return None
        return shown_at


def _arrival(past: list[_Past], die: Mark) -> int:
    patch, index = Patch(past[-1].grey, die), len(past) - 1
    while index > 0 and (patch.follow(past[index - 1].grey) or patch.is_out_of_focus(past[index - 1].grey)):
        index -= 1
    return index


def _surroundings(frame: _Past, dice: list[Mark]) -> np.ndarray:  # type: ignore[type-arg]
    """The colours at points round each die."""
    height, width = frame.around.shape[:2]
    points = np.array([die.centre + _AROUND * die.size for die in dice]) * width / frame.grey.shape[1]
    where = np.clip(points.imag, 0, height - 1).astype(int), np.clip(points.real, 0, width - 1).astype(int)
    return np.asarray(frame.around[where], np.float32)


def _is_most(points: np.ndarray) -> bool:  # type: ignore[type-arg]
    return bool(points.mean(axis=1).max() > 0.4)


def _could_be_shade(veil: np.ndarray, bare: np.ndarray) -> bool:  # type: ignore[type-arg]
    light, full_light = veil.sum(axis=2, keepdims=True) + 1, bare.sum(axis=2, keepdims=True) + 1
    is_other_colour = abs(veil / light - bare / full_light).max(axis=2) > _TINT
    share = (light / full_light)[..., 0]
    return not _is_most(is_other_colour | (share < _SHADE) | (share > 1 + _TINT))


def _is_rolling(mark: Mark, dice: list[Mark]) -> bool:
    """The cup may drag a die a little as it comes off, but on the same face. A die that rolls fast shows none."""
    nearest = min(dice, key=mark.sides_from)
    least = 1.2 if mark.top == nearest.top else 0.4 if mark.top else 0.7
    return mark.is_solid and least < nearest.sides_from(mark) < 8
