"""How loud the microphone is, measured on the sound's way to the ear."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kinito.firmware.devices.microphone import Block, Microphone
from kinito.firmware.devices.tap import TappedMicrophone
from kinito.firmware.doctor.findings import Finding, failed

FLOOR_DB = -90.0
_NEEDLE_SECONDS = 0.4  # longer than a page takes to ask again, so that no word is missed
JUDGED_SECONDS = 2.0
_BLOCKS_KEPT = 128
# Even a silent room moves a working 16-bit microphone by a step or two.
_SILENCE = 1 / 32768
_MOST_CLIPPED = 0.05


class _Measure(NamedTuple):
    at: float
    level: float  # root mean square, of 1
    swing: float
    clipped: float  # a share of the samples


class Meter:
    """The ear's thread feeds it, and any other may read it. It keeps no sound."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._measures: deque[_Measure] = deque(maxlen=_BLOCKS_KEPT)
        self._began = math.inf
        self._has_sounded = False

    def wrap(self, microphone: Microphone) -> Microphone:
        return TappedMicrophone(microphone, self._feed, self._restart)

    def _restart(self) -> None:
        self._began, self._has_sounded = self._clock(), False

    def _feed(self, block: Block) -> None:
        if len(sound := block.samples):
            clipped = np.count_nonzero(np.abs(sound) > 0.99) / len(sound)
            measure = _Measure(self._clock(), float(np.std(sound)), float(np.ptp(sound)), clipped)
            self._measures.append(measure)
            self._has_sounded |= measure.swing >= _SILENCE

    @property
    def decibels(self) -> float:
        """Below full scale, of the loudest moment just now."""
        level = max((measure.level for measure in self._last(_NEEDLE_SECONDS)), default=0)
        return max(FLOOR_DB, 20 * math.log10(level)) if level else FLOOR_DB

    @property
    def fault(self) -> Finding | None:
        """Silence is what a muted microphone gives, and one that macOS has denied.

        One that has sounded since it opened is neither: a speakerphone's noise gate also gives pure silence.
        """
        if not self._has_sounded and self._clock() - self._began > JUDGED_SECONDS:
            return failed("silent")
        recent = self._last(JUDGED_SECONDS)
        return failed("overloaded") if sum(one.clipped for one in recent) > _MOST_CLIPPED * len(recent) else None

    def _last(self, seconds: float) -> list[_Measure]:
        since = self._clock() - seconds
        return [measure for measure in self._measures.copy() if measure.at >= since]
