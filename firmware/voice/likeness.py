"""How likely it is that a voice is the one heard before.

A voice is a point that scatters around its speaker's own, and speakers scatter around the table's centre. How widely
one word scatters is not known, so only the ratio of its two distances counts, and an odd word proves little.
The constants were fitted to people's single words; `benchmarks.friends` checks that the odds are honest.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

SIZE = 192
Vectors = NDArray[np.float32]

_BETWEEN_SPEAKERS = 0.45  # a variance, as a share of that between one speaker's words
_GUESSED_CENTRE = 5.5  # the origin counts as this many voices
_INDEPENDENT_AXES = 37  # what the axes are worth, since they move together
_NEAREST = 1.0  # added to each squared distance, so that none is zero


def centre(total: ArrayLike, count: float) -> Vectors:
    """The table's own mean voice, from the sum of all that were heard."""
    return np.asarray(np.asarray(total) / (count + _GUESSED_CENTRE), np.float32)


def log_odds(voice: ArrayLike, sums: Vectors, counts: ArrayLike, centre: Vectors) -> Vectors:
    """That `voice` is from the person whose earlier voices add up to `sums`, against just anybody at this table."""
    heard, count = np.asarray(voice, np.float32) - centre, np.asarray(counts, np.float32)[..., None]
    miss = heard - (sums - count * centre) / (count + 1 / _BETWEEN_SPEAKERS)
    nearer = (heard @ heard + _NEAREST) / (np.einsum("...a,...a", miss, miss) + _NEAREST)
    return np.asarray(_INDEPENDENT_AXES / 2 * np.log(nearer) * (count[..., 0] > 0), np.float32)
