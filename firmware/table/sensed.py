"""Takes the senses' inputs to the follower, without their faces, and plays the moves that come back.

Nobody waits for an answer, so a refusal is a signal and a notice.
"""

from collections.abc import Callable

from kinito.engine import actions
from kinito.engine.refusals import Refused
from kinito.engine.state import Asking, Game
from kinito.firmware.following.follower import Follower
from kinito.firmware.following.moves import Again, Land, Move, Rest
from kinito.firmware.health import Part
from kinito.firmware.inputs import Heard, Input, Pressed
from kinito.firmware.notices import Kind
from kinito.firmware.senses.eye import Eye
from kinito.firmware.table import dice, gestures
from kinito.firmware.table.table import Table
from kinito.vision import View
from kinito.vision.tracking.events import (
    Cleared,
    Covered,
    Found,
    Landed,
    Looked,
    Shaken,
    Skidded,
    Swapped,
    Tipped,
    Uncovered,
)

# The moves of a round. Whatever else a phone does leaves the turn's evidence as it is.
_PLAY = (
    *(actions.Throw, actions.MakeClaim, actions.MissedClaim, actions.Lift, actions.Show, actions.Redirect),
    *(actions.GiveUp, actions.Ruleta, actions.EnterDice, actions.Dismiss, actions.Undo, actions.Void),
    *(actions.GiveTurn, actions.End, actions.Reopen),
)


class Sensed:
    def __init__(self, table: Table, eye: Eye | None, known_until: Callable[[], float]) -> None:
        self._table, self._eye, self._known_until = table, eye, known_until
        self._follower = Follower(View(table.settings.camera.view) is View.ABOVE)
        self._landed: Landed | None = None  # the latest rest, if its dice were in view
        self._earlier: Landed | None = None

    @property
    def dice_are_away(self) -> bool:
        return self._follower.dice_are_away

    def note_tap(self, asked: object, began: float) -> None:
        """A phone has changed the game."""
        game = self._table.keeper.game
        if isinstance(asked, _PLAY) or not isinstance(asked, actions.Action) or (game and game.is_between_rounds):
            self._follower.overruled(began, asked)
        else:
            self._follower.interrupted()

    def handle(self, message: Input, began: float, known: float) -> None:
        table, message = self._table, gestures.meant(self._table, message)
        try:
            if gestures.take(table, message):
                self._follower.overruled(began)
            elif (game := self._playing()) is not None:
                self._play(self._follow(message, began, known, game))
        except Refused as refusal:
            self._follower.interrupted()
            table.ask_again(Kind.REFUSED, refusal.reason)

    def tick(self) -> None:
        try:
            if game := self._playing():
                self._play(self._follower.tick(self._known_until(), game.blinded()))
                self._read_again(self._table.keeper.require_game())
        except Refused as refusal:
            self._follower.interrupted()
            self._table.ask_again(Kind.REFUSED, refusal.reason)

    def _playing(self) -> Game | None:
        game = self._table.keeper.game
        return None if game is None or game.ended or self._table.sitting.paused else game

    def _follow(self, message: Input, began: float, known: float, game: Game) -> list[Move]:
        follower, blinded, hears = self._follower, game.blinded(), self._table.health.works(Part.MICROPHONE)
        match message:
            case Landed(thrown, kept, doubt):
                self._earlier, self._landed = self._landed, message
                return follower.sense(Rest(len(thrown), kept is not None, doubt), began, known, blinded, hears)
            case Shaken():
                self._earlier, self._landed = self._landed, None
                return follower.sense(Rest(None), began, known, blinded, hears)
            case Tipped() if game.cup and not game.cup.disturbed:
                return [actions.Knock()]
            case Swapped():
                self._table.dice_are_stale = True
            case Found():
                follower.found(began)
                return [actions.DoubtDice()] * dice.contradicts(message, game)
            case Looked() | Uncovered() | Covered() | Cleared() | Skidded() | Heard() | Pressed():
                return follower.sense(message, began, known, blinded, hears)
        return []

    def _play(self, moves: list[Move]) -> None:
        table = self._table
        for move in moves:
            if isinstance(move, Again):
                table.ask_again(move.kind, move.reason, move.claims, move.target)
            elif isinstance(move, Land):
                landed = self._earlier if move.earlier else self._landed
                action = dice.action_for(move, landed, table.keeper.require_game())
                table.apply(action, landed.photo if landed else None)
            else:
                table.apply(move)

    def _read_again(self, game: Game) -> None:
        """Dice that the referee needs are in plain view by now, unless they have been thrown over."""
        table = self._table
        if game.is_asking(Asking.DICE) and game.cup and not game.cup.gone:
            sight = self._eye and self._eye.look()
            if sight and len(sight.thrown) == 2:
                try:
                    table.apply(actions.EnterDice((sight.thrown[0], sight.thrown[1]), from_window=True), sight.photo)
                except Refused:  # the move that waited for them can no longer be made
                    table.apply(actions.Dismiss())
                    raise
        elif game.ruleta and table.notice and table.notice.kind is Kind.THROW_AGAIN:
            sight = self._eye and self._eye.look()
            if sight and len(sight.thrown) == 1:
                table.apply(actions.Ruleta(sight.thrown[0]))
