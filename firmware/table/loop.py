"""The one writer: takes inputs in order and hands each to the table.

Nothing that an input raises stops the view from being published, or the heart from beating.
"""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from kinito.engine import actions
from kinito.engine.codec import Json
from kinito.engine.errors import KinitoError
from kinito.engine.refusals import Refused
from kinito.firmware.devices.system import under_voltage
from kinito.firmware.health import Part, Status
from kinito.firmware.news import Alert
from kinito.firmware.senses.ear import Ear
from kinito.firmware.senses.eye import Eye
from kinito.firmware.table.inbox import Request, TableInbox
from kinito.firmware.table.phones import Phones
from kinito.firmware.table.refusals import refusal
from kinito.firmware.table.requests import Command
from kinito.firmware.table.sensed import Sensed
from kinito.firmware.table.table import Table
from kinito.firmware.worker import Worker, shielded

_TICK_SECONDS = 0.1
_CHORE_SECONDS = 3.0
_STOP_SECONDS = 5.0
_A_THROW_SECONDS = 4.5  # a claim tapped during a throw waits this long for its dice


class Loop:
    """Without `start`, whoever calls `turn` is the one writer."""

    def __init__(
        self,
        table: Table,
        inbox: TableInbox,
        eye: Eye | None = None,
        ear: Ear | None = None,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self._table, self._inbox, self._ear, self._heartbeat = table, inbox, ear, heartbeat
        self._sensed, self._phones = Sensed(table, eye, inbox.known_until), Phones(table, eye)
        self._worker = Worker("table", self._step, inbox.wake)
        self._requests: list[tuple[Request, float]] = []
        self._is_outdated = True
        self._health: Json = {}
        self._published_state: int | None = None
        self._chores_due = table.clock()

    def start(self) -> None:
        self._shielded(self._publish)
        self._worker.start()

    def stop(self) -> None:
        self._worker.stop(_STOP_SECONDS)
        for queued in [*self._inbox.close(), *(request for request, _ in self._requests)]:
            if isinstance(queued, Request):
                queued.answer.set_exception(refusal("stopping"))

    def refresh(self) -> None:
        """One of the view's facts has changed. Any thread may say so."""
        self._is_outdated = True
        self._inbox.wake()

    def ask(self, state: int | None, asked: actions.Action | Command) -> Future[int]:
        """Resolves to the new state once the phones can see it. Any thread may ask."""
        request = Request(state, asked)
        if self._ear and isinstance(asked, actions.Lift):
            self._ear.cut()
        patience = _A_THROW_SECONDS if self._needs_a_throw(request) else None
        if not self._inbox.put(request, self._table.clock(), patience=patience):
            request.answer.set_exception(refusal("stopping"))
        return request.answer

    def turn(self, timeout: float = 0) -> bool:
        """Handles the next input whose turn has come, and says whether there was one."""
        queued = self._inbox.take(timeout)
        if queued is None:
            self._tick()
        elif isinstance(queued.message, Request):
            self._requests.append((queued.message, queued.began))
        else:
            self._is_outdated = True
            self._shielded(partial(self._sensed.handle, queued.message, queued.began, queued.arrived))
            self._tick()
        self._answer_those_due()
        return queued is not None

    def _step(self) -> float:
        self.turn(_TICK_SECONDS)
        return 0

    def _needs_a_throw(self, request: Request) -> bool:
        game = self._table.keeper.game
        return isinstance(request.asked, actions.MakeClaim | actions.Show) and game is not None and not game.thrown

    def _answer_those_due(self) -> None:
        """With the dice off on the shaker, a claim would be taken for an unthrown pass."""
        for request, began in self._requests.copy():
            is_early = self._sensed.dice_are_away and self._needs_a_throw(request)
            if not is_early or self._table.clock() - began >= _A_THROW_SECONDS:
                self._requests.remove((request, began))
                self._answer(request, began)

    def _answer(self, request: Request, began: float) -> None:
        keeper, failure = self._table.keeper, None
        before = keeper.state
        try:
            self._phones.handle(request.state, request.asked)
        except Exception as error:
            failure = error
        if keeper.state != before:
            self._shielded(partial(self._sensed.note_tap, began))
        # What was saved is answered as saved, whatever failed afterwards. A refusal may itself be a step.
        is_done = failure is None or (keeper.state != before and not isinstance(failure, Refused))
        self._is_outdated = True
        self._tick()
        if is_done:
            request.answer.set_result(keeper.state)
        else:
            request.answer.set_exception(failure)
        if failure and not isinstance(failure, KinitoError):
            self._table.on_fault(failure)

    def _tick(self) -> None:
        for job in (self._sensed.tick, self._do_chores, self._run_race, self._publish, self._heartbeat):
            self._shielded(job)

    def _shielded(self, job: Callable[[], object]) -> None:
        shielded(job, self._table.on_fault)

    def _do_chores(self) -> None:
        table = self._table
        if table.clock() < self._chores_due:
            return
        self._chores_due, self._is_outdated = table.clock() + _CHORE_SECONDS, True
        table.journal.maintain()
        table.keeper.maintain()
        status, reason = (Status.WARNING, "under_voltage") if under_voltage() else (Status.OK, None)
        table.health.report(Part.POWER, status, reason, "under-voltage: change the power bank or its cable")

    def _run_race(self) -> None:
        if self._table.sitting.start_race_if_due():
            self._is_outdated = True
            self._table.tell(Alert.READY)

    def _publish(self) -> None:
        table = self._table
        table.check_storage()
        before, self._health = self._health, table.health.view()
        if any(now["status"] == Status.DOWN and now != before.get(part) for part, now in self._health.items()):
            table.tell(Alert.FAULT)
        if self._is_outdated or self._health != before or table.keeper.state != self._published_state:
            self._is_outdated, self._published_state = False, table.keeper.state
            table.publish()
