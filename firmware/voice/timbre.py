"""How a stretch of speech sounds, apart from its words and its room: a vector that `likeness.py` compares."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from kinito.firmware.voice.recogniser import Voice
from kinito.firmware.voice.sound import RATE, Samples, log_mel

SPACE = Path(__file__).parent / "data" / "voice_space.safetensors"
_SHORTEST, _LONGEST = RATE // 10, 2 * RATE  # samples. A longer stretch may well hold two speakers
_LOUDNESS_POWER = 0.07

# From a mel spectrogram to what enters and leaves the first layer of the speech model's encoder, as steps by width.
Encode = Callable[[NDArray[np.float32]], Sequence[NDArray[np.float32]]]


def measures(sound: Samples, encode: Encode) -> NDArray[np.float32]:
    """The mean of each. Loud steps count for only a little more: consonants and breath tell people apart too."""
    mel = log_mel(sound)
    entering, leaving = encode(mel)
    weights = np.mean(10 ** (4 * mel[:, ::2]), axis=0) ** _LOUDNESS_POWER
    steps = np.hstack([np.sqrt(np.maximum(entering, 0)), leaving])
    return np.asarray(np.einsum("t,tw->w", weights / weights.sum(), steps), np.float32)


@cache
def _space() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    space = load_file(SPACE)
    return space["origin"], space["axes"].astype(np.float32)


def voice_of(sound: Samples, encode: Encode) -> Voice | None:
    if len(sound) < _SHORTEST or not sound.any():
        return None
    origin, axes = _space()
    point = np.einsum("am,m->a", axes, measures(sound[:_LONGEST], encode) - origin)
    return tuple((point / np.sqrt(np.mean(point**2))).tolist())
