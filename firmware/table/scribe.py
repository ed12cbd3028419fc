"""Stands between the follower and the table: the faces are kept here, and put back into the throws that it plays."""

from collections.abc import Sequence
from dataclasses import replace

from kinito.engine import actions
from kinito.engine.dice import ordered
from kinito.engine.refusals import Reason
from kinito.engine.state import Game
from kinito.engine.transitions import apply
from kinito.firmware.following.evidence import Land, Move, Rest
from kinito.firmware.news import Played
from kinito.firmware.table.table import Table
from kinito.vision import Doubt
from kinito.vision.tracking.events import Found, Landed

_RESTS_KEPT = 60  # more than a round has


class Scribe:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._landed: dict[int, Landed | None] = {}
        self.is_writing = False

    @property
    def latest(self) -> Played:
        return Played(self._table.keeper.state, (), self._table.keeper.require_game().blinded())

    def rest(self, landed: Landed | None, known: float) -> Rest:
        """What the follower may know of a throw. None is a shake that hid the dice."""
        number = max(self._landed, default=0) + 1
        self._landed[number] = landed
        self._landed.pop(number - _RESTS_KEPT, None)
        if landed is None:
            return Rest(number, known, None)
        return Rest(number, known, len(landed.thrown), landed.kept is not None, landed.doubt)

    def write(self, moves: Sequence[Move], back_to: int | None = None) -> list[Played]:
        table, self.is_writing = self._table, True
        before = table.keeper.require_game()
        try:
            if back_to is None:
                steps = [table.apply(*self._action(move, table.keeper.require_game())) for move in moves]
            else:
                earlier, revision = table.keeper.find_step(back_to), []
                assert earlier is not None
                game = replace(earlier.game, memory=table.keeper.require_game().memory)
                for move in moves:
                    revision.append(self._action(move, game))
                    game = apply(game, revision[-1][0])[0]
                steps = list(table.revise(back_to, revision))[1:]
        finally:
            self.is_writing = False
        if table.keeper.require_game().round > before.round:
            table.publish()  # the phones need not wait while the seats learn from the round
        return [Played(step.id, step.events, step.game.blinded()) for step in steps]

    def _action(self, move: Move, game: Game) -> tuple[actions.Action, bytes | None]:
        if not isinstance(move, Land):
            return move, None
        landed = self._landed.get(move.rest.number)
        action = actions.Throw() if landed is None else _read(landed, game, move.continues)
        if isinstance(action, actions.Throw):
            action = replace(action, continues=move.continues, after_unheard=move.after_unheard)
        return action, landed.photo if landed else None


def _read(landed: Landed, game: Game, continues: bool) -> actions.Action:
    """Whatever landed, the old dice are gone: a throw that the rules would refuse becomes one to be thrown again."""
    if not landed.thrown:
        return actions.Throw(doubt=str(landed.doubt or Doubt.UNCLEAR))
    if len(landed.thrown) == 2:
        return actions.Throw((landed.thrown[0], landed.thrown[1]))
    if game.ruleta:
        return actions.Ruleta(landed.thrown[0])
    if landed.kept is None:
        return actions.Throw(doubt=Doubt.TOO_FEW.value)
    dice, cup = (landed.kept, landed.thrown[0]), game.cup
    if continues or (cup and game.thrown and cup.doubt == Doubt.TOO_FEW):
        return actions.Throw(dice)  # dropped in one after the other
    if cup and game.duel and game.duel.may_keep:
        # A knock may have turned the kept die since it was read.
        return actions.Throw(dice, keeps_first=cup.dice is None or landed.kept in cup.dice)
    return actions.Throw(doubt=Reason.THROW_BOTH.value)


def contradicts(found: Found, game: Game) -> bool:
    stored = game.cup.dice if game.cup else None
    return stored is not None and len(found.top) == 2 and ordered(*found.top) != stored
