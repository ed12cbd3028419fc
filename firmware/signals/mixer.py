"""Feeds the loudspeaker from a thread of its own: the announcer's line, or else the buzzer's notes."""

import logging
import math
import threading
import time
from collections.abc import Callable

import numpy as np

from kinito.firmware.devices.loudspeaker import RATE, Loudspeaker, LoudspeakerError
from kinito.firmware.voice.sound import Samples
from kinito.firmware.worker import Worker

log = logging.getLogger(__name__)

Begin = Callable[[], Samples | None]  # gives a line's sound, or None to be asked again
OnTone = Callable[[float, float, float], None]  # hertz, start, end

_NOTE_DELAY_SECONDS = 0.3  # the most that a note waits, for the device and for those before it
_BLOCK = RATE // 50
_LINGER_BLOCKS = 100  # of silence before the device is let go: a tune has gaps, and opening takes a moment
_AWAKE_BLOCKS = 50 * 120  # or if nobody else needs it: it then stays awake from one round to the next
_STALE_SECONDS = 1.0
_NOTE_LOUDNESS = 0.25
_NOTE_FADE = RATE // 250
_NOTHING = np.zeros(0, np.float32)


class Mixer:
    """Any thread may call any method but `step`, and none of them waits for the device.

    There is no queue: a line cuts short the one before it, and notes are mute under a line, which says more.
    """

    def __init__(self, loudspeaker: Loudspeaker, clock: Callable[[], float] = time.monotonic) -> None:
        self._loudspeaker, self._clock = loudspeaker, clock
        self.worker = Worker("loudspeaker", self.step)
        self._lock = threading.Lock()
        self._asked: tuple[Begin, float] | None = None
        self._line = self._notes = _NOTHING
        self._is_open = False
        self._silent_blocks = self._waking_blocks = 0
        self._trouble = ""

    def start(self) -> None:
        self.worker.start()

    def stop(self) -> None:
        self.worker.stop()
        if not self.worker.running:
            self._close()

    def say(self, begin: Begin) -> None:
        """`begin` is called on the mixer's thread as the line starts, and never if it cannot be played in time."""
        with self._lock:
            self._asked = begin, self._clock()
        self.worker.wake()

    def hush(self) -> None:
        self.say(lambda: _NOTHING)

    def note(self, hertz: float, seconds: float) -> None:
        steps = np.arange(round(seconds * RATE))
        fade = np.minimum(1, np.minimum(steps, steps[::-1]) / _NOTE_FADE)
        sound = (_NOTE_LOUDNESS * fade * np.sin(2 * np.pi * hertz / RATE * steps)).astype(np.float32)
        with self._lock:
            is_behind = len(self._notes) > _NOTE_DELAY_SECONDS * RATE / 2
            self._notes = sound if is_behind else np.concatenate([self._notes, sound])
        self.worker.wake()

    def step(self) -> float | None:
        """Plays a fiftieth of a second. Returns None once there is nothing to play."""
        if not (self._is_open or self._asked or len(self._notes)):
            return None
        try:
            if not self._is_open:
                self._loudspeaker.open()
                self._is_open, self._trouble = True, ""
                self._waking_blocks = math.ceil(self._loudspeaker.waking_seconds * RATE / _BLOCK)
            self._loudspeaker.write(self._next_block())
        except LoudspeakerError as error:
            self._give_up(str(error))
            return None
        if self._silent_blocks >= (_AWAKE_BLOCKS if self._loudspeaker.may_idle() else _LINGER_BLOCKS):
            self._close()
        return 0

    def _next_block(self) -> Samples:
        with self._lock:
            asked, self._asked = self._asked, None
            notes, self._notes = self._notes[:_BLOCK], self._notes[_BLOCK:]
        if asked:
            begin, at = asked
            is_stale = self._clock() - at >= _STALE_SECONDS
            begun = _NOTHING if is_stale else None if self._waking_blocks else begin()
            self._line = _NOTHING if begun is None else begun
            if begun is None:
                with self._lock:
                    self._asked = self._asked or (begin, self._clock())
        self._waking_blocks = max(0, self._waking_blocks - 1)
        line, self._line = self._line[:_BLOCK], self._line[_BLOCK:]
        sound = line if len(line) else notes
        self._silent_blocks = 0 if len(sound) or asked else self._silent_blocks + 1
        return np.pad(sound, (0, _BLOCK - len(sound)))

    def _give_up(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.info("The cup has no voice of its own: %s.", trouble)
        self._close()
        with self._lock:
            self._trouble, self._asked, self._line, self._notes = trouble, None, _NOTHING, _NOTHING

    def _close(self) -> None:
        self._loudspeaker.close()
        self._is_open = False


def buzzing(mixer: Mixer, tell_ear: OnTone) -> OnTone:
    """The signaller's `on_tone` where there are no pins: the loudspeaker stands in for the buzzer."""

    def on_tone(hertz: float, start: float, end: float) -> None:
        tell_ear(hertz, start, end + _NOTE_DELAY_SECONDS)
        mixer.note(hertz, end - start)

    return on_tone
