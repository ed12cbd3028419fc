"""Learns from their claims how loud the players are. Much fainter speech is a television, or another table."""

import math
from collections import deque
from statistics import median_high

from kinito.engine.phrases import Intent
from kinito.firmware.inputs import Heard

_FAINTEST, _BELOW_THE_PLAYERS = 3.0, 6.0  # dB
_CLEAR_CLAIM = 0.8


class Nearness:
    def __init__(self) -> None:
        self._claims: deque[Heard] = deque(maxlen=9)

    @property
    def level(self) -> float:
        """At the microphone. The room's own noise comes and goes too much to measure from."""
        return median_high([heard.level for heard in self._claims] or [-math.inf])

    @property
    def loudness(self) -> float:
        """In dB above the room's background, and 0 until a claim has been heard."""
        return median_high([heard.loudness for heard in self._claims] or [0.0])

    def note(self, heard: Heard) -> None:
        if any(one.phrase.intent is Intent.CLAIM and one.probability >= _CLEAR_CLAIM for one in heard.candidates):
            self._claims.append(heard)

    def is_faint(self, heard: Heard) -> bool:
        return heard.loudness < _FAINTEST or heard.level < self.level - _BELOW_THE_PLAYERS
