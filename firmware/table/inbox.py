"""Everything that waits for the table: the senses' inputs and the phones' requests, in one order."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from kinito.engine import actions
from kinito.firmware.health import Health, Part, Status
from kinito.firmware.inputs import Input
from kinito.firmware.table.requests import Command
from kinito.firmware.table.sequencer import Sequencer


@dataclass(frozen=True)
class Request:
    state: int | None
    asked: actions.Action | Command
    answer: Future[int] = field(default_factory=Future)


class TableInbox(Sequencer[Input | Request]):
    """The `Inbox` of the senses. It is made first, so that no sense needs the table in order to exist."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(clock)
        self.clock = clock
        self.health = Health()
        self.on_request: Callable[[Request, float], None] = lambda *_: None  # with its onset, for a recording
        self._takers: list[Callable[[Input, float], bool]] = []

    def divert(self, taker: Callable[[Input, float], bool]) -> None:
        """It is shown each input and its onset, on the sense's thread. The table never sees one that it takes."""
        self._takers.append(taker)

    def put(
        self, message: Input | Request, began: float, ticket: int | None = None, patience: float | None = None
    ) -> bool:
        if isinstance(message, Request):
            self.on_request(message, began)
        elif any(take(message, began) for take in self._takers):
            self.withdraw(ticket or 0)
            return True
        return super().put(message, began, ticket, patience)

    def report(self, part: Part, status: Status, reason: str | None = None, detail: str = "") -> None:
        self.health.report(part, status, reason, detail)
