"""Takes a known sound out of what the microphone hears, however late it comes and from however many loudspeakers.

Each copy is found by correlation. What a short filter in each band can predict of it is subtracted, which leaves a
voice that speaks over it. What cannot be predicted, the room's ring and a small loudspeaker's rattle, is then turned
down as far as the room's own noise, in the bands and moments where it can be.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kinito.firmware.devices.microphone import Block
from kinito.firmware.voice.sound import RATE, Samples

Spectra = NDArray[np.complex64]  # frames by bands
Powers = NDArray[np.float32]

_HOP = 256
_TAPER = np.sqrt(np.hanning(2 * _HOP + 1)[:-1]).astype(np.float32)
_WINDOW = 64 * _HOP  # what the filters are fitted on: short, so that a phone's clock cannot drift far in it
_LOOKAHEAD = 12 * _HOP  # of a copy, that is enough to find it by; the sound is held back so long
_STRIDE = 8 * _HOP
_TAPS = 3
_MOST_COPIES = 4
_SURE = 12.0  # standard deviations of a chance likeness
_APART = 2 * _HOP  # a nearer copy is a reflection, and within the filter's reach
_RING_SECONDS = 0.5
_RING_DECAY = 0.75  # of power in a frame: 60 dB in 0.8 s
_RATTLE = 0.01  # the share of a frame's power that may turn up in any band
_MARGIN = 8.0  # how far above the estimate of what is left a sound must be to stay
_TINY = 1e-12


class Echo:
    """A sound that may begin to be heard between two times, more than once."""

    def __init__(self, sound: Samples, earliest: float, latest: float) -> None:
        self.earliest, self.latest = earliest, latest
        self.sound = sound
        self.copies: dict[int, float] = {}  # when each began, by its first sample in the microphone's count
        spectra = _spectra(np.pad(sound, (0, -len(sound) % _HOP)))
        self._flattened = _sound(spectra / (np.abs(spectra) + 0.003 * np.abs(spectra).max() + _TINY))

    @property
    def seconds(self) -> float:
        return len(self.sound) / RATE

    @property
    def over(self) -> float:
        return self.latest + self.seconds + _RING_SECONDS

    def cut(self, seconds: float) -> None:
        """Every copy stops so far in."""
        self.sound = self.sound[: max(_HOP, round(seconds * RATE))]

    def likeness(self, flattened: Samples) -> NDArray[np.float64]:
        """For each place where it could begin, from its own length before this sound to this sound's end."""
        mine = self._flattened[: len(self.sound)]
        size = 1 << (len(mine) + len(flattened)).bit_length()
        circular = np.fft.irfft(np.fft.rfft(flattened, size) * np.fft.rfft(mine, size).conj())
        places = np.arange(-len(mine), len(flattened))
        energy = np.concatenate([[0], np.cumsum(mine.astype(np.float64) ** 2)])
        shared = energy[np.minimum(len(flattened) - places, len(mine))] - energy[np.maximum(-places, 0)]
        return np.asarray(np.abs(circular[places]) / (np.sqrt(shared + 1) * flattened.std() + _TINY))


class Canceller:
    """Gives back the blocks that it is fed: at once and untouched, unless an echo is due."""

    def __init__(self) -> None:
        self._held: deque[Block] = deque()
        self._recent = np.zeros(_WINDOW, np.float32)
        self._count = 0  # samples so far
        self._room: Powers | None = None  # its noise in each band, from before the echo

    def feed(self, block: Block, echoes: Sequence[Echo]) -> list[Block]:
        self._held.append(block)
        held = sum(len(one.samples) for one in self._held)
        length = max(_WINDOW, _HOP * math.ceil(held / _HOP) + _WINDOW // 2)
        self._recent = np.concatenate([self._recent, block.samples])[-length:]
        self._count += len(block.samples)
        now = block.at + len(block.samples) / RATE
        due = [echo for echo in echoes if echo.earliest < now and self._held[0].at < echo.over]
        if not due:
            self._room = None
            return [self._held.popleft() for _ in range(len(self._held))]
        if held < _LOOKAHEAD + _STRIDE:
            return []
        clean, ready = self._cleaned(np.pad(self._recent, (length - len(self._recent), 0)), due, now), []
        while held - (size := len(self._held[0].samples)) >= _LOOKAHEAD:
            ready.append(replace(self._held.popleft(), samples=clean[-held : size - held]))
            held -= size
        return ready

    def _cleaned(self, sound: Samples, echoes: list[Echo], now: float) -> Samples:
        heard, first = _spectra(sound), self._count - len(sound)
        if self._room is None:
            self._room = np.median(_power(heard), axis=0)
        predicted = _predict(heard, echoes, first)
        while _find_copy(heard - predicted, echoes, first, now - len(sound) / RATE):
            predicted = _predict(heard, echoes, first)
        return _sound(_without(predicted, heard, self._room)) if predicted.any() else sound


def _find_copy(left: Spectra, echoes: list[Echo], first: int, began: float) -> bool:
    """Adds the likeliest copy that is not yet known, if it is sure. `first` and `began` place the window."""
    flattened, found = _sound(left / (np.abs(left) + _TINY)), []
    for echo in (echo for echo in echoes if len(echo.copies) < _MOST_COPIES):
        likeness = echo.likeness(flattened)
        places = np.arange(len(flattened) - len(likeness), len(flattened))
        times = began + places / RATE
        likeness[(times < echo.earliest) | (times > echo.latest)] = 0
        for known in echo.copies:
            likeness[np.abs(first + places - known) < _APART] = 0
        best = likeness.argmax()
        found.append((likeness[best], echo, first + int(places[best]), float(times[best])))
    if not found or (likeliest := max(found, key=lambda copy: copy[0]))[0] < _SURE:
        return False
    _, echo, sample, at = likeliest
    echo.copies = {**echo.copies, sample: at}  # a new one, since another thread reads it
    return True


def _predict(heard: Spectra, echoes: list[Echo], first: int) -> Spectra:
    """Least squares in each band, then again with little weight on the frames in which something else sounded."""
    frames, taps = len(heard), []
    for echo in echoes:
        for start in echo.copies:
            played = _stretch(echo.sound, first - start - (_TAPS - 1) * _HOP, (frames + _TAPS - 2) * _HOP)
            if played.any():
                spectra = _spectra(played)
                taps += [spectra[tap : tap + frames] for tap in range(_TAPS)]
    if not taps:
        return np.zeros_like(heard)
    known, wanted = np.stack(taps).transpose(2, 1, 0), heard.T[:, :, None]
    weights = np.ones(wanted.shape, np.float32)
    for _ in range(2):
        weighted = (known * weights).conj().transpose(0, 2, 1)
        normal = weighted @ known
        ridge = 1e-4 * np.trace(normal, axis1=1, axis2=2).real[:, None, None] + _TINY
        predicted = known @ _solved(normal + ridge * np.eye(len(taps), dtype=np.float32), weighted @ wanted)
        left = _blurred(_power(wanted - predicted)[:, :, 0])[:, :, None]
        weights = 1 / (left / (left.mean(axis=1, keepdims=True) + _TINY) + 0.05)
    return np.asarray(predicted[:, :, 0].T)


def _solved(normal: Spectra, wanted: Spectra) -> Spectra:
    """Each band's equations, by elimination. They are positive definite, so they need no pivoting.

    `np.linalg.solve` hands each band to BLAS's threads, and on a busy machine waits seconds for them.
    """
    rows = np.concatenate([normal, wanted], axis=2, dtype=np.complex128)
    for tap in range(normal.shape[1]):
        pivot = rows[:, tap] / rows[:, tap, tap, None]
        rows -= rows[:, :, tap, None] * pivot[:, None]
        rows[:, tap] = pivot
    return rows[:, :, -1:].astype(np.complex64)


def _without(predicted: Spectra, heard: Spectra, room: Powers) -> Spectra:
    # Subtracting what did not sound after all, as when a phone stops early, would put it in.
    left = np.where(_power(heard - predicted) < _power(heard), heard - predicted, heard)
    power, ringing = _power(left), _blurred(_power(predicted))
    ringing += _RATTLE * ringing.mean(axis=1, keepdims=True)
    for frame in range(1, len(ringing)):
        ringing[frame] += _RING_DECAY * ringing[frame - 1]
    # Two voices seldom fill the same band at the same moment, so a median is the echo's even under a player.
    loudest = ringing >= max(np.quantile(ringing, 0.9), ringing.max() / 1000)
    leak = np.median(power[loudest] / (ringing[loudest] + _TINY))
    stays = np.clip(1 - _MARGIN * leak * ringing / (_blurred(power) + _TINY), 0, 1)
    return np.asarray(left * np.maximum(stays, np.sqrt(np.minimum(1, room / (power + _TINY)))))


def _stretch(sound: Samples, start: int, length: int) -> Samples:
    """Silent where it reaches outside the sound."""
    inside = sound[max(start, 0) : max(start + length, 0)]
    before = min(max(-start, 0), length)
    return np.pad(inside, (before, length - before - len(inside)))


def _spectra(sound: Samples) -> Spectra:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, _HOP), 2 * _HOP)[::_HOP]
    return np.fft.rfft(frames * _TAPER).astype(np.complex64)


def _sound(spectra: Spectra) -> Samples:
    frames = np.fft.irfft(spectra) * _TAPER
    return np.asarray((frames[:-1, _HOP:] + frames[1:, :_HOP]).ravel(), np.float32)


def _power(spectra: Spectra) -> Powers:
    return np.asarray(spectra.real**2 + spectra.imag**2, np.float32)


def _blurred(power: Powers) -> Powers:
    """The mean of each cell and its eight neighbours."""
    padded = np.pad(power, 1, "edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9)
