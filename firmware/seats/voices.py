"""What each seating takes each player to sound like. Seatings mostly agree, so each version is kept once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinito.firmware.odds import Hearing
from kinito.firmware.seats.marks import Spoke
from kinito.firmware.voice import likeness

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_SAMPLES_KEPT = 150  # the latest
_NONE = 1e-9  # so that a voice with no samples has odds of 1


@dataclass(frozen=True)
class Voiceprints:
    version: Ints  # for each seating and player. Version 0 has never been heard
    shares: likeness.Vectors  # for each version, how much each sample counts in it
    samples: likeness.Vectors
    words: tuple[str | None, ...] = ()  # of each sample

    @classmethod
    def unheard(cls, seatings: int, columns: int) -> "Voiceprints":
        nothing = np.zeros((0, likeness.SIZE), np.float32)
        return cls(np.zeros((seatings, columns), int), np.zeros((1, 0), np.float32), nothing)

    def like_each(self, spoke: Spoke) -> Floats:
        """For each seating and player, the odds that it is their voice against just anybody's."""
        return self._like(spoke, self.shares)[self.version]

    def like_all(self, spoke: Spoke) -> float:
        """The same, if one person speaks for the whole table."""
        return float(self._like(spoke, self._everybody[None])[0])

    def of(self, seatings: Ints) -> "Voiceprints":
        used, version = np.unique(np.append(self.version[seatings], 0), return_inverse=True)
        kept = np.flatnonzero(self.shares[used].any(axis=0))[-_SAMPLES_KEPT:]
        shares, words = self.shares[np.ix_(used, kept)], tuple(self.words[place] for place in kept)
        return Voiceprints(version[:-1].reshape(len(seatings), -1), shares, self.samples[kept], words)

    def having_heard(self, spoke: Spoke, players: Ints) -> "Voiceprints":
        """From that player, in each seating."""
        heard, version = np.flatnonzero(players), self.version.copy()
        old, place = np.unique(version[heard, players[heard]], return_inverse=True)
        version[heard, players[heard]] = len(self.shares) + place
        known, share = self.shares[old], np.ones(len(old))
        if not spoke.is_flat:  # it adds to a voice as far as it fits
            like = self._like(spoke, known)
            share = np.where(known.any(axis=1), like / (like + Hearing.SHOUT_LIKE_NOBODY), Hearing.SHOUT_BEGINS)
        shares = np.block([[self.shares, np.zeros((len(self.shares), 1))], [known, share[:, None]]])
        samples = np.vstack([self.samples, spoke.voice], dtype=np.float32)
        return Voiceprints(version, shares.astype(np.float32), samples, (*self.words, spoke.word))

    @property
    def _everybody(self) -> likeness.Vectors:
        shares: likeness.Vectors = self.shares[self.version[0]].sum(axis=0)
        return shares

    def _like(self, spoke: Spoke, shares: likeness.Vectors) -> Floats:
        """A word sounds much like itself whoever says it, and more so from the same throat."""
        same = np.array([word is not None and word == spoke.word for word in self.words], np.float32)
        table, own = self._everybody * (1 + Hearing.WORD_AT_THE_TABLE * same), shares * (1 + Hearing.OWN_WORD * same)
        centre, counts = likeness.centre(table @ self.samples, float(table.sum())), shares.sum(axis=1)
        as_a_whole = likeness.log_odds(spoke.voice, own @ self.samples, own.sum(axis=1), centre)
        alone = np.full(len(same), Hearing.ONE_SAMPLE_COUNTS, np.float32)
        as_each = likeness.log_odds(spoke.voice, self.samples * alone[:, None], alone, centre)
        as_one = (shares @ np.exp(Hearing.SAMPLE_TRUST * as_each, dtype=float) + _NONE) / (counts + _NONE)
        like = (1 - Hearing.LIKE_ONE_SAMPLE) * np.exp(Hearing.VOICE_TRUST * as_a_whole, dtype=float)
        like += Hearing.LIKE_ONE_SAMPLE * as_one
        misheard = Hearing.SAMPLES_UNLIKE / np.maximum(counts, Hearing.SHOUT_BEGINS) ** 2
        odds: Floats = (1 - misheard) * like + misheard
        return odds
