"""What the camera, the microphone and the buttons tell the table. Times are seconds on the cup's one clock.

The camera's inputs are the tracker's own events, in `vision/tracking/events.py`.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from kinito.engine.phrases import Phrase
from kinito.firmware.health import Part, Status
from kinito.vision.tracking.events import Happening


@dataclass(frozen=True)
class Candidate:
    phrase: Phrase
    probability: float


@dataclass(frozen=True)
class Heard:
    """One stretch of speech. What its candidates leave of 1 is the chance of table talk, so it may have none."""

    candidates: tuple[Candidate, ...]  # the likeliest first
    seconds: float = 0.0
    loudness: float = 0.0  # dB above the room's background
    voice: tuple[float, ...] | None = field(default=None, repr=False)  # how the speaker sounds; never stored
    background: float = 0.0  # dB below full scale

    @property
    def level(self) -> float:
        return self.background + self.loudness


class Pressed(StrEnum):
    BIG_TAP = "big_tap"
    BIG_HOLD = "big_hold"
    SMALL_TAP = "small_tap"
    BOTH_TAP = "both_tap"
    BOTH_HOLD = "both_hold"


@dataclass(frozen=True)
class Counted:
    """The big button was tapped twice or more while the small one was held."""

    taps: int


Input = Happening | Heard | Pressed | Counted


class Inbox(Protocol):
    """The table's door. Every method returns at once, and any thread may call it."""

    def expect(self, since: float) -> int:
        """Announce that something began, so that later inputs wait for it. Returns a ticket."""

    def withdraw(self, ticket: int) -> None:
        """What was announced came to nothing."""

    def put(self, message: Input, began: float, ticket: int | None = None) -> object:
        """Deliver an input, which settles its ticket."""

    def report(self, part: Part, status: Status, reason: str | None = None, detail: str = "") -> None:
        """See `Health.report`."""
