"""The windows that wait for the recogniser, and which of them it does without when it falls behind."""

import threading
from collections import deque
from dataclasses import replace

from kinito.firmware.voice.listener import Listener
from kinito.firmware.voice.windows import SoundWindow, WindowEnd

# Seconds behind the newest sound.
_TOO_LATE = 8.0  # an answer would only reach a game that has moved on
_LATE, _LATE_WITH_NO_CLAIM_DUE = 2.5, 1.0


class Backlog:
    """One thread adds, and another takes."""

    def __init__(self) -> None:
        self._windows: deque[SoundWindow] = deque()
        self._lock = threading.Lock()

    def add(self, window: SoundWindow) -> None:
        with self._lock:
            self._windows.append(window)
            while window.end - self._windows[0].end > _TOO_LATE:
                self._windows.popleft()

    def take(self, listener: Listener, claim_due: bool) -> SoundWindow | None:
        """Joining two windows loses nothing, so that comes first. Then the middle of running talk goes unread."""
        with self._lock:
            while len(self._windows) > 1 and self._windows[0].ending is not WindowEnd.CUT:
                window, following, newest = self._windows[0], self._windows[1], self._windows[-1]
                start = listener.start_of_reading(window)
                if start is not None and following.start <= start:
                    self._windows[1] = replace(
                        following, onset=following.onset if window.onset is None else window.onset
                    )
                elif start is not None:
                    late = newest.end - window.end > (_LATE if claim_due else _LATE_WITH_NO_CLAIM_DUE)
                    running = (
                        window.ending is following.ending is WindowEnd.SPEAKING and listener.undecided_since is None
                    )
                    if not (late and running):
                        break
                self._windows.popleft()
            return self._windows.popleft() if self._windows else None
