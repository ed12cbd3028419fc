"""How likely it is that a voice is the one heard before.

A voice is a point that scatters by 1 on each axis around its speaker's own, and speakers scatter around the table's.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

SIZE = 64
Vectors = NDArray[np.float32]

_BETWEEN_SPEAKERS = 0.35  # a variance, on each axis
_GUESSED_CENTRE = 6.0  # the origin counts as this many voices
_TRUST = 0.7  # the axes are not quite independent


def centre(total: ArrayLike, count: float) -> Vectors:
    """The table's own mean voice, from the sum of all that were heard."""
    return np.asarray(np.asarray(total) / (count + _GUESSED_CENTRE), np.float32)


def log_odds(voice: ArrayLike, sums: Vectors, counts: ArrayLike, centre: Vectors) -> Vectors:
    """That `voice` is from the person whose earlier voices add up to `sums`, against somebody else at this table."""
    heard, count = np.asarray(voice, np.float32) - centre, np.asarray(counts, np.float32)
    doubt = _BETWEEN_SPEAKERS / (1 + _BETWEEN_SPEAKERS * count)
    miss = heard - doubt[..., None] * (sums - count[..., None] * centre)
    as_them = (miss * miss).sum(axis=-1) / (1 + doubt) + SIZE * np.log1p(doubt)
    as_anybody = heard @ heard / (1 + _BETWEEN_SPEAKERS) + SIZE * np.log1p(_BETWEEN_SPEAKERS)
    return np.asarray(_TRUST * (as_anybody - as_them) / 2 * (count > 0), np.float32)
