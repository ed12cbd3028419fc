"""The table: the one place where an action is applied and everyone is told.

Only the loop's thread calls it. The server's threads read its journal and its photos, which have locks of their own.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kinito.engine import actions, events
from kinito.engine.claims import Claim
from kinito.engine.codec import Json, encode
from kinito.engine.history import Step
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rules import RuleSet
from kinito.engine.state import Game
from kinito.engine.text import fold
from kinito.firmware.health import Health, Part, Status
from kinito.firmware.news import News, Played, Published, Subscriber
from kinito.firmware.notices import Kind, Notice
from kinito.firmware.settings import Settings
from kinito.firmware.store.house_rules import HouseRules
from kinito.firmware.store.journal import Journal
from kinito.firmware.store.photos import Photos
from kinito.firmware.table.scorekeeper import Move, Scorekeeper
from kinito.firmware.table.sitting import Sitting
from kinito.firmware.worker import log_fault, shielded

# The cup's own second thoughts on who did what. They leave a notice up, and a phone's tap good.
INFERENCES = (actions.InferTurn, actions.Attribute)


class Table:
    def __init__(
        self,
        settings: Settings,
        data: Path,
        health: Health,
        clock: Callable[[], float],
        facts: Mapping[str, Callable[[], object]],
        on_fault: Callable[[Exception], None] = log_fault,
    ) -> None:
        """`facts` are more keys of the public view, which other parts of the cup know."""
        self.settings, self.health, self.clock, self.on_fault = settings, health, clock, on_fault
        self.journal = Journal(data)
        self.photos = Photos(data)
        self.keeper = Scorekeeper(self.journal, self.photos, clock)
        self.sitting = Sitting(self.keeper, data, settings, clock)
        self.house_rules = HouseRules(data)
        self.notice: Notice | None = None
        self.settled_state = self.keeper.state  # the last state that was more than dice landing
        self.mishaps: Sequence[str] = ()  # of the files read at start-up
        self.dice_are_stale = False  # a throw passed for a look, which nobody may learn: they are read when shown
        self._facts = facts
        self._notice_ids = itertools.count(1)
        self._subscribers: list[Subscriber] = []

    def subscribe(self, *subscribers: Subscriber) -> None:
        self._subscribers += subscribers

    def tell(self, news: News) -> None:
        for subscriber in self._subscribers:
            shielded(partial(subscriber, news), self.on_fault)

    def apply(self, action: actions.Action, photo: bytes | None = None, aloud: bool = False) -> Step:
        """`photo` is of the dice that the action brings. `aloud`: somebody said it, so it is said back."""
        before = self.keeper.require_game()
        if isinstance(action, actions.Show) and self.dice_are_stale and before.thrown and not before.duel:
            self.apply(actions.Throw(continues=True))
        try:
            step = self.keeper.apply(self._completed(action), photo)
        except Refused as refusal:
            if refusal.reason == Reason.NO_SPECIAL:
                self.expose(actions.Expose(events.Known.NO_SPECIAL))
            if refusal.reason != Reason.ALREADY_THROWN:
                raise
            step = self.keeper.apply(actions.AskClaim())
        self._took(step, before, aloud)
        return step

    def revise(self, back_to: int, moves: Iterable[actions.Action | Move]) -> list[Step]:
        """The cup returns to a state that stands and plays these instead: all of it at once, or, if refused, none."""
        before = self.keeper.require_game()
        paired = (move if isinstance(move, tuple) else (move, None) for move in moves)
        batch = [(actions.Revise(back_to), None), *((self._completed(action), photo) for action, photo in paired)]
        steps = self.keeper.apply_all(batch)
        for step in steps:
            self._took(step, before)
            before = step.game
        return steps

    def _completed(self, action: actions.Action) -> actions.Action:
        """With what only the table knows."""
        if isinstance(action, actions.SetSeats):
            known = self.keeper.regulars_to_seat()
            seats = (replace(seat, profile=seat.profile or known.get(fold(seat.name))) for seat in action.seats)
            return actions.SetSeats(tuple(seats))
        is_blind = self.dice_are_stale or self.sitting.paused or not self.health.works(Part.CAMERA)
        return replace(action, unwatched=True) if isinstance(action, actions.MakeClaim) and is_blind else action

    def _took(self, step: Step, before: Game, aloud: bool = False) -> None:
        self.dice_are_stale &= not isinstance(step.action, actions.Throw)
        if isinstance(step.action, (actions.Knock, actions.DoubtDice, *INFERENCES)):
            self._tell_step(step)
        else:
            same_turn = (before.holder, before.round) == (step.game.holder, step.game.round)
            self.moved(step, not (isinstance(step.events[0], events.Thrown) and same_turn), aloud)

    def expose(self, action: actions.Expose) -> None:
        step = self.keeper.expose(action)
        if step and step.events:
            self._tell_step(step)

    def start(self, rules: RuleSet, start: actions.Start, numbered: bool = False) -> None:
        self.moved(self.keeper.start(rules, start, numbered))

    def moved(self, step: Step | None, settles: bool = True, aloud: bool = False) -> None:
        self.notice = None
        self.sitting.game_moved()
        if settles:
            self.settled_state = self.keeper.state
        if step:
            self._tell_step(step, aloud)

    def ask_again(
        self, kind: Kind, reason: str | None = None, claims: Iterable[Claim] = (), target: int | None = None
    ) -> None:
        choices = tuple(dict.fromkeys(map(str, claims)))
        self.notice = Notice(next(self._notice_ids), kind, reason, choices, target)
        self.tell(self.notice)

    def publish(self) -> None:
        game = self.keeper.game
        playing = game.blinded() if game and not game.ended else None
        self.tell(Published(self._view(), playing, self.sitting.paused, self.sitting.quiet))

    def check_storage(self) -> None:
        if not self.journal.is_saving:
            detail = f"the game is not being saved to {self.journal.path}: {self.journal.trouble}"
            self.health.report(Part.STORAGE, Status.DOWN, "not_saving", detail)
        elif self.journal.recovered:
            self.health.report(Part.STORAGE, Status.WARNING, "recovered", "the journal was recovered: check the score")
        elif self.mishaps:
            self.health.report(Part.STORAGE, Status.WARNING, self.mishaps[-1])
        elif self.photos.has_lost_some:
            self.health.report(Part.STORAGE, Status.WARNING, "photo_lost")
        else:
            self.health.report(Part.STORAGE, Status.OK)

    def _tell_step(self, step: Step, aloud: bool = False) -> None:
        self.tell(Played(step.id, step.events, step.game.blinded(), aloud))

    def _view(self) -> Json:
        game = self.keeper.game
        is_setting_up = game is None or game.ended or self.sitting.resumed or self.keeper.is_numbered
        return {
            **self.keeper.view(),
            "notice": encode(self.notice),
            **self.sitting.view(),
            "view": self.settings.camera.view,
            **{key: fact() for key, fact in self._facts.items()},
            "health": self.health.view(),
            "last_table": self.keeper.last_table() if is_setting_up else None,
            "house_rules": self.house_rules.view(),
        }
