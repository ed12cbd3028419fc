"""Chooses the moments at which the last few seconds are worth reading: when a near voice stops, and while it goes on.

A voice is near if it stands out from the room. Whether it is a voice at all is left to the recogniser.
"""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from kinito.firmware.voice.sound import FRAME, FRAME_SECONDS, RATE, Samples
from kinito.firmware.voice.tones import ToneFilter


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


LONGEST_SECONDS = 4.6  # enough for a hand-out to three players
_PAUSE = _frames(0.38)  # also how long a claim waits for "y subiendo"
_STRIDE = _frames(1.0)
_AFTERWARDS = _frames(0.5)
_BACKGROUND = _frames(6)
_TOO_SHORT_TO_LEARN = _frames(1.5)  # a recording with no background in it is read whole
_PEAK = _frames(0.8)
_ROOM = _frames(0.3)
_DIP, _SHORTEST_WORD = _frames(0.2), _frames(0.2)

_NEAR = 6.0  # dB above the background
_BELOW_PEAK = 16.0  # dB: fainter than this beside the speaker is somebody else, or an echo
_SILENCE = -85.0  # dB below full scale
_HERTZ = np.fft.rfftfreq(FRAME, 1 / RATE)
_VOICE_BAND = (_HERTZ > 200) & (_HERTZ < 5000)
_WINDOW = np.hanning(FRAME)


class WindowEnd(Enum):
    SPEAKING = auto()
    PAUSED = auto()
    CUT = auto()  # nothing more is waited for


@dataclass(frozen=True)
class SoundWindow:
    sound: Samples = field(repr=False)
    levels: Samples = field(repr=False)  # of each frame, in dB above the background
    end: float
    ending: WindowEnd
    onset: float | None  # of the near sound since the window before; None if there was none
    is_last: bool = False  # of what was being said: it was cut, or no other follows until somebody speaks
    background: float = 0.0  # dB below full scale

    @property
    def start(self) -> float:
        return self.end - len(self.sound) / RATE

    def between(self, first: float, last: float) -> Samples:
        start, end = (max(0, round((time - self.start) * RATE)) for time in (first, last))
        return self.sound[start:end]

    def bursts(self) -> list[tuple[float, float]]:
        """When each stretch of near sound began and ended, if it was long enough for a word."""
        near = np.flatnonzero(self.levels > _NEAR)
        runs = np.split(near, np.flatnonzero(np.diff(near) > _DIP) + 1)
        spans = ((run[0], run[-1] + 1) for run in runs if len(run) >= _SHORTEST_WORD)
        return [(self.start + first * FRAME_SECONDS, self.start + last * FRAME_SECONDS) for first, last in spans]

    def loudness(self, start: float, end: float) -> float:
        first, last = (
            int(np.clip((time - self.start) / FRAME_SECONDS, 0, len(self.levels) - 1)) for time in (start, end)
        )
        return float(np.percentile(self.levels[first : max(first, last) + 1], 75))


class WindowCutter:
    def __init__(self) -> None:
        self._tones = ToneFilter()
        self.ignore_tone = self._tones.ignore
        self._sound: deque[Samples] = deque(maxlen=_frames(LONGEST_SECONDS))
        self._powers: deque[float] = deque(maxlen=3)
        self._levels: deque[float] = deque(maxlen=_BACKGROUND)
        self._background = _SILENCE
        self._end = 0.0
        self.onset: float | None = None  # of near sound that no window holds yet
        self._unread = 0  # frames since that onset, or since the last window while the voice goes on
        self._quiet = _BACKGROUND  # frames since the last near one

    def feed(self, samples: Samples, at: float) -> list[SoundWindow]:
        """Take any amount of sound, the first sample of which was heard at `at`."""
        return [window for sound, time in self._tones.frames(samples, at) if (window := self._step(sound, time))]

    def cut(self) -> list[SoundWindow]:
        """End what is being said, now."""
        return [self._window(WindowEnd.CUT)] if self._sound else []

    def finish(self) -> list[SoundWindow]:
        """The sound is over."""
        windows = self.feed(np.zeros(2 * FRAME, np.float32), self._end + FRAME_SECONDS)
        if 0 < len(self._levels) < _TOO_SHORT_TO_LEARN:
            self.onset, self._quiet = self._end - len(self._sound) * FRAME_SECONDS, 0
        for sound in self._room()[self._quiet :] if self._sound else ():
            self._keep(sound, self._end)
        return windows + self.cut()

    def restart(self) -> list[SoundWindow]:
        """Forget all sound so far, because what comes next does not follow on from it."""
        self.onset = None
        windows = self.cut()
        self._tones.restart()
        for kept in (self._sound, self._powers, self._levels):
            kept.clear()
        self._quiet = _BACKGROUND
        return windows

    def _keep(self, sound: Samples, at: float) -> None:
        self._powers.append(float(np.mean(np.abs(np.fft.rfft(sound * _WINDOW)[_VOICE_BAND]) ** 2)) / FRAME)
        self._levels.append(float(10 * np.log10(sum(self._powers) / len(self._powers) + 1e-12)))
        self._sound.append(sound)
        self._end = at + FRAME_SECONDS

    def _step(self, sound: Samples, at: float) -> SoundWindow | None:
        self._keep(sound, at)
        levels = list(self._levels)
        self._background = max(sorted(levels)[len(levels) // 5], _SILENCE)
        speaking = self._quiet < _PAUSE
        if levels[-1] > max(self._background + _NEAR, max(levels[-_PEAK:]) - _BELOW_PEAK):
            self._quiet, self._unread = 0, self._unread * speaking
            self.onset = at if self.onset is None else self.onset
        else:
            self._quiet += 1
        self._unread += 1
        if self._quiet in (_PAUSE, _PAUSE + _AFTERWARDS):
            return self._window(WindowEnd.PAUSED)
        # A voice that has just dropped may be about to pause, and one window then does for both.
        if self._quiet < _PAUSE and self._unread >= _STRIDE + (_PAUSE if self._quiet else 0):
            return self._window(WindowEnd.SPEAKING)
        return None

    def _room(self) -> list[Samples]:
        """The model expects the room on both sides of a word. If a recording has none, its quietest part stands in."""
        if len(self._levels) < _TOO_SHORT_TO_LEARN:
            return [np.zeros(FRAME, np.float32)] * _ROOM
        quietest = sorted(self._sound, key=lambda sound: float(np.abs(sound).mean()))[:4]
        return [quietest[number % len(quietest)] for number in range(_ROOM)]

    def _window(self, ending: WindowEnd) -> SoundWindow:
        onset, self.onset, self._unread = self.onset, None, 0
        is_tight = onset is not None and onset < self._end - (len(self._levels) - _ROOM // 2) * FRAME_SECONDS
        before = self._room() if is_tight else []
        levels = np.array(self._levels, np.float32)[-len(self._sound) :] - np.float32(self._background)
        sound = np.concatenate([*before, *self._sound])
        is_last = ending is WindowEnd.CUT or self._quiet >= _PAUSE + _AFTERWARDS
        return SoundWindow(sound, np.pad(levels, (len(before), 0)), self._end, ending, onset, is_last, self._background)
