"""The pitch of the nearest voice, in noise and echo."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from kinito.firmware.voice.sound import RATE, Samples

_WIDTH, _HOP, _BINS = 1024, 320, 4096
_OCTAVES = np.linspace(np.log2(65), np.log2(420), 130)
_HERTZ = np.fft.rfftfreq(_BINS, 1 / RATE)
_BAND = _HERTZ < 1800


@cache
def _combs() -> NDArray[np.float32]:
    """For each pitch: for its harmonics, and against what lies between them."""
    harmonic = _HERTZ[_BAND] / 2 ** _OCTAVES[:, None]
    combs = np.cos(2 * np.pi * harmonic) * (harmonic > 0.25) * np.where(harmonic < 0.75, 0.5, 1)
    combs /= np.sqrt(np.maximum(harmonic, 1))
    return np.asarray(combs / np.linalg.norm(combs, axis=1, keepdims=True), np.float32)


def pitches(sound: Samples, shares: tuple[float, ...]) -> NDArray[np.float64]:
    """In octaves: the pitch below which each of these shares of the voiced sound lies."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, _WIDTH // 2), _WIDTH)[::_HOP]
    spectra = np.abs(np.fft.rfft(frames * np.hanning(_WIDTH), _BINS)[:, _BAND])
    fits = np.einsum("pf,tf->tp", _combs(), np.sqrt(spectra).astype(np.float32))
    best, weights = fits.argmax(axis=1), np.maximum(fits.max(axis=1), 0).astype(float) ** 3
    below = np.cumsum(np.bincount(best, weights, len(_OCTAVES)))
    return np.asarray(_OCTAVES[np.searchsorted(below, below[-1] * np.array(shares))])
