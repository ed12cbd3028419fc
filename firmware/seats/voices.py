"""What each seating takes each player to sound like. Seatings mostly agree, so each version is kept once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinito.firmware.odds import Hearing
from kinito.firmware.seats.marks import Spoke
from kinito.firmware.voice import likeness

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Voiceprints:
    version: Ints  # for each seating and player. Version 0 has never been heard
    sums: likeness.Vectors  # of each version's samples
    counts: Floats

    @classmethod
    def unheard(cls, seatings: int, columns: int) -> "Voiceprints":
        return cls(np.zeros((seatings, columns), int), np.zeros((1, likeness.SIZE), np.float32), np.zeros(1))

    def like_each(self, spoke: Spoke) -> Floats:
        """For each seating and player, the odds that it is their voice against just anybody's."""
        return self._like(spoke, self.sums, self.counts)[self.version]

    def like_all(self, spoke: Spoke) -> float:
        """The same, if one person speaks for the whole table."""
        return float(self._like(spoke, *self._everybody))

    def of(self, seatings: Ints) -> "Voiceprints":
        used, version = np.unique(np.append(self.version[seatings], 0), return_inverse=True)
        return Voiceprints(version[:-1].reshape(len(seatings), -1), self.sums[used], self.counts[used])

    def having_heard(self, spoke: Spoke, players: Ints) -> "Voiceprints":
        """From that player, in each seating."""
        heard, version = np.flatnonzero(players), self.version.copy()
        old, place = np.unique(version[heard, players[heard]], return_inverse=True)
        version[heard, players[heard]] = len(self.counts) + place
        sums, counts, share = self.sums[old], self.counts[old], np.ones(len(old))
        if not spoke.is_flat:  # it adds to a voice as far as it fits
            like = self._like(spoke, sums, counts)
            share = np.where(counts > 0, like / (like + Hearing.SHOUT_LIKE_NOBODY), Hearing.SHOUT_BEGINS)
        sums = (sums + share[:, None] * spoke.voice).astype(np.float32)
        return Voiceprints(version, np.vstack([self.sums, sums]), np.append(self.counts, counts + share))

    @property
    def _everybody(self) -> tuple[likeness.Vectors, Floats]:
        return self.sums[self.version[0]].sum(axis=0), self.counts[self.version[0]].sum()

    def _like(self, spoke: Spoke, sums: likeness.Vectors, counts: Floats) -> Floats:
        total, count = self._everybody
        log_odds = likeness.log_odds(spoke.voice, sums, counts, likeness.centre(total, float(count)))
        misheard = Hearing.SAMPLES_UNLIKE / np.maximum(counts, Hearing.SHOUT_BEGINS) ** 2
        like: Floats = (1 - misheard) * np.exp(Hearing.VOICE_TRUST * log_odds, dtype=float) + misheard
        return like
