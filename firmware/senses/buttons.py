"""Turns the two buttons' edges into gestures: taps, holds and counts."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from kinito.firmware.devices.gpio import Panel
from kinito.firmware.inputs import Counted, Inbox, Input, Pressed
from kinito.firmware.worker import Worker, shielded

# A contact that closes again this soon was never let go. It adds to lgpio's debounce, and to every verdict's delay.
SETTLE_SECONDS = 0.01
# The table waits 1.5 s for an announced input, so a press keeps its place in the order for a little less.
BIG_HOLD_SECONDS = PLACE_KEPT_SECONDS = 1.3
SWITCH_OFF_SECONDS = 4.0
COUNT_LEAD_SECONDS = 0.6  # the small button, held this long before one tap, counts one: it is not both at once
STUCK_SECONDS = 10.0  # the small button, down for longer than this, has a glass on it
POLL_SECONDS = 0.02


@dataclass(eq=False)
class _Key:
    button: Any
    name: str
    down: float | None = None  # since when
    released: float | None = None  # and not yet settled


@dataclass
class _Gesture:
    """From the first button going down until both are up."""

    began: float
    ticket: int | None
    big_presses: int = 0
    has_small: bool = False
    lead: float = 0.0  # of the small button, over the big one's first press
    delivered: Input | None = None


class Buttons:
    """Listens from `start()` to `stop()`, or inside a `with` block. A test may call `step()` instead.

    Every pin's callback runs on one lgpio thread, which a single exception would end for good. So the callbacks
    only note the edge, and the inbox and `on_down` are called from this object's own thread.
    """

    def __init__(
        self,
        panel: Panel,
        inbox: Inbox,
        on_down: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
        on_press: Callable[[str, float, float], None] = lambda *_: None,
    ) -> None:
        """`on_press` hears of each press once it is over: "big" or "small", when it began, and its seconds."""
        self._inbox, self._clock = inbox, clock
        self._on_down, self._on_press = on_down, on_press
        self._edges: deque[tuple[_Key, bool, float]] = deque(maxlen=1000)
        self.worker = Worker("buttons", self.step)
        self._keys = self._big, self._small = _Key(panel.big_button, "big"), _Key(panel.small_button, "small")
        self._gesture: _Gesture | None = None
        for key in self._keys:
            key.button.when_pressed = self._noting(key, down=True)
            key.button.when_released = self._noting(key, down=False)

    def start(self) -> None:
        self.worker.start()

    def stop(self) -> None:
        self.worker.stop()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def step(self) -> float | None:
        """Deliver what is due. Returns the seconds until the next look, or None while both buttons are up."""
        while self._edges:
            key, down, at = self._edges.popleft()
            self._settle(at)
            if down:
                self._went_down(key, at)
            elif key.down is not None and key.released is None:
                key.released = at
        now = self._clock()
        self._settle(now)
        for key in self._keys:
            # The level is asked again so that a lost release cannot become a hold, least of all a shutdown.
            if key.down is not None and key.released is None and not key.button.is_pressed:
                key.released = now
        if self._gesture:
            self._still_down(self._gesture, now)
        releases = [key.released for key in self._keys if key.down is not None]
        return min((POLL_SECONDS if at is None else at + SETTLE_SECONDS - now for at in releases), default=None)

    def _noting(self, key: _Key, *, down: bool) -> Callable[[], None]:
        def note() -> None:
            self._edges.append((key, down, self._clock()))
            self.worker.wake()

        return note

    def _went_down(self, key: _Key, at: float) -> None:
        if key.down is not None:
            key.released = None
            return
        key.down = at
        gesture = self._gesture = self._gesture or _Gesture(at, self._inbox.expect(at))
        if key is self._big and not gesture.big_presses:
            gesture.lead = at - gesture.began
        gesture.big_presses += key is self._big
        gesture.has_small |= key is self._small
        shielded(self._on_down)

    def _still_down(self, gesture: _Gesture, now: float) -> None:
        big, small = (now - key.down if key.down is not None and key.released is None else 0 for key in self._keys)
        if min(big, small) >= SWITCH_OFF_SECONDS and gesture.delivered is not Pressed.BOTH_HOLD:
            self._deliver(gesture, Pressed.BOTH_HOLD, now)
        elif big >= BIG_HOLD_SECONDS and not gesture.has_small and gesture.delivered is None:
            self._deliver(gesture, Pressed.BIG_HOLD, now)
        elif gesture.has_small and now - gesture.began >= PLACE_KEPT_SECONDS:
            self._give_up_place(gesture)

    def _settle(self, now: float) -> None:
        ended = None
        for key in self._keys:
            if key.down is not None and key.released is not None and now >= key.released + SETTLE_SECONDS:
                ended = key.released
                shielded(partial(self._on_press, key.name, key.down, ended - key.down))
                key.down = key.released = None
        gesture = self._gesture
        if gesture is None or ended is None or any(key.down is not None for key in self._keys):
            return
        self._gesture = None
        if gesture.delivered is None and (message := _meaning(gesture, ended - gesture.began)):
            self._deliver(gesture, message, now)
        self._give_up_place(gesture)

    def _deliver(self, gesture: _Gesture, message: Input, now: float) -> None:
        ticket, gesture.ticket, gesture.delivered = gesture.ticket, None, message
        self._inbox.put(message, now if ticket is None else gesture.began, ticket)

    def _give_up_place(self, gesture: _Gesture) -> None:
        ticket, gesture.ticket = gesture.ticket, None
        if ticket is not None:
            self._inbox.withdraw(ticket)


def _meaning(gesture: _Gesture, seconds: float) -> Input | None:
    if not gesture.has_small:
        return Pressed.BIG_HOLD if seconds >= BIG_HOLD_SECONDS else Pressed.BIG_TAP
    if gesture.big_presses > 1:
        return Counted(gesture.big_presses)
    if seconds > STUCK_SECONDS:
        return None
    if gesture.lead >= COUNT_LEAD_SECONDS:
        return Counted(1)
    return Pressed.BOTH_TAP if gesture.big_presses else Pressed.SMALL_TAP
