"""A loudspeaker that needs no sound card, and a room that brings what it plays back to the microphone."""

import threading

import numpy as np
import soxr

from kinito.firmware.devices import loudspeaker
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.lines import Sentence
from kinito.firmware.voice.sound import RATE

PATIENCE = 30


class KeptSound:
    """Plays in no time. `lines` holds what was played between each opening and closing."""

    waking_seconds = 0

    def __init__(self):
        self.lines, self._blocks = [], []
        self._closed = threading.Condition()

    def open(self):
        self._blocks = []

    def write(self, samples):
        self._blocks.append(samples)

    def may_idle(self):
        return False

    def close(self):
        with self._closed:
            if self._blocks:
                self.lines.append(np.concatenate(self._blocks))
            self._blocks = []
            self._closed.notify_all()

    def has_said(self, *sentences, language="es", within=PATIENCE):
        """Waits for a whole line. Each sentence is a key, or a key and a name's: ("penalty.drinks", "name.ana")."""
        line = tuple(Sentence(one) if isinstance(one, str) else Sentence(*one) for one in sentences)
        wanted = sound_of(line, language).tobytes()
        with self._closed:
            return self._closed.wait_for(lambda: any(wanted in played.tobytes() for played in self.lines), within)


def heard_back(sound, level, ring=0.0, rattle=0.0, drift=0.0, seed=0):
    """A line as the microphone gets it, at this root mean square.

    `ring` is the seconds in which the room's echo, a quarter as strong as the direct sound, falls by 60 dB. `rattle`
    is how hard the loudspeaker is overdriven, and `drift` how far its clock is out, in parts per million.
    """
    sound = sound / np.abs(sound).max()
    sound = np.tanh(sound * rattle) if rattle else sound
    sound = soxr.resample(sound, loudspeaker.RATE * (1 + drift / 1e6), RATE)
    scale = level / sound.std()
    if ring:
        times = np.arange(round(ring * RATE)) / RATE
        room = np.random.default_rng(seed).normal(size=len(times)) * 10 ** (-3 * times / ring)
        room *= 0.5 / np.linalg.norm(room)
        room[0] = 1
        size = len(sound) + len(room)
        sound = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(room, size), size)
    return (sound * scale).astype(np.float32)


def mixed_in(sound, added, at):
    """In place, `at` seconds in. Whatever falls outside is lost."""
    start = round(at * RATE)
    added = added[max(0, -start) : max(0, len(sound) - start)]
    sound[max(0, start) : max(0, start) + len(added)] += added
    return sound
