"""One account of what the table has done: a blinded game, moved by the engine's own transitions."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kinito.engine import actions
from kinito.engine.refusals import Refused
from kinito.engine.state import Asking, Game
from kinito.engine.transitions import apply
from kinito.engine.turns import check_claim
from kinito.firmware.following.evidence import Land, Move, Rest
from kinito.firmware.following.scene import NEVER
from kinito.firmware.seats.marks import Ended, Mark, Marks, Way, before_last_pass, marks_of

ENDINGS = (actions.SetAside, actions.Void, actions.GiveUp, actions.OwnUp)


@dataclass(frozen=True)
class Call:
    """A claim, and where it was said to go."""

    action: actions.MakeClaim
    way: Way | int | None = None


@dataclass(frozen=True)
class Turn:
    """What the game itself does not hold."""

    thrown_at: float = NEVER
    rest: Rest | None = None  # None if its dice were not seen
    claims: int = 0  # on those dice
    since: float = NEVER  # the throw, or the end of the last claim
    unheard: bool = False  # the holder has claimed something
    called: Call | None = None  # an open kinito, which waits to be shown: a heckler must not show the dice
    slipped: float = NEVER
    handed: bool = False  # the cup has been seen to go on since the claim
    held: Rest | None = None  # a throw that has not been played yet


@dataclass(frozen=True)
class Deed:
    move: Move
    at: float
    was_thrown: bool = False  # by the holder, before it
    fact: Hashable = None  # what must be believed for it to be written
    way: Way | int | None = None
    is_blind: bool = False  # what comes of it depends on the faces, so no hypothesis can go on from it
    own_marks: int = field(default=0, compare=False)

    @property
    def is_final(self) -> bool:
        return self.is_blind or isinstance(self.move, ENDINGS)

    @property
    def target(self) -> int | None:
        return self.move.target if isinstance(self.move, actions.MakeClaim) else None

    @property
    def needs_a_name(self) -> bool:
        """The referee must first be told who is doing it."""
        return self.is_final or self.target is not None


class Option(NamedTuple):
    """Something that the table may just have done."""

    odds: float
    steps: tuple[Move | Call | Mark, ...] = ()
    turn: dict[str, object] | None = None  # changes, afterwards


@dataclass(frozen=True)
class Hypothesis:
    game: Game
    marks: Marks = ()
    deeds: tuple[Deed, ...] = ()  # since the last step that cannot be taken back
    turn: Turn = Turn()

    @property
    def state(self) -> Hashable:
        """Hypotheses that share it need the same steps in the journal."""
        game, final = self.game, tuple(deed for deed in self.deeds if deed.is_final)
        asked, claim = game.question and game.question.kind, game.standing and game.standing.claim
        stake = game.duel and game.duel.stake
        return game.round, game.thrown, claim, stake, asked, self.turn.thrown_at, self.turn.claims, final

    @property
    def marks_in_hand(self) -> Marks:
        """Up to the holder whom its game has, who may have passed the cup on unheard."""
        return before_last_pass(self.marks) if self.turn.unheard else self.marks

    def children(self, options: Iterable[Option], at: float) -> Iterator[tuple["Hypothesis", float]]:
        """For those that the rules allow."""
        for option in options:
            with suppress(Refused):
                if option.odds:
                    yield self._taking(option, at), option.odds

    def split_at(self, deed: Deed) -> tuple[Marks, "Hypothesis"] | None:
        """Its marks before that deed or its like, and what it holds of the time after. None if it has no such deed."""
        if not deed.is_final:
            return (before_last_pass(self.marks), self) if any(one.fact == deed.fact for one in self.deeds) else None
        alike = [n for n, one in enumerate(self.deeds) if one.is_final and one.is_blind == deed.is_blind]
        if not alike:
            return None
        # Rounds that it ended earlier are left behind, or what followed them would be played twice.
        earlier = sum(self.deeds[n].at <= deed.at for n in alike[1:])
        place = alike[earlier]
        if deed.is_blind:
            has_passed = not isinstance(self.deeds[place].move, actions.Show | actions.MakeClaim | Land)
            is_the_claimants = has_passed and not isinstance(deed.move, actions.Lift)
            marks = before_last_pass(self.marks) if is_the_claimants else self.marks
            return marks, Hypothesis(self.game, turn=Turn(held=self.turn.held))
        ends = [n for n, mark in enumerate(self.marks) if isinstance(mark, Ended)]
        end = ends[earlier] if earlier < len(ends) else len(self.marks)
        after = replace(self, marks=self.marks[end + 1 :], deeds=self.deeds[place + 1 :])
        return self.marks[: end - self.deeds[place].own_marks], after

    def _taking(self, option: Option, at: float) -> "Hypothesis":
        now = self
        for step in option.steps:
            if isinstance(step, Mark):
                now = replace(now, marks=(*now.marks, step))
            else:
                now = now._playing(step.action, at, step.way) if isinstance(step, Call) else now._playing(step, at)
        return replace(now, turn=replace(now.turn, **option.turn)) if option.turn else now  # type: ignore[arg-type]

    def _playing(self, move: Move, at: float, way: Way | int | None = None) -> "Hypothesis":
        game, turn, action = self.game, self.turn, move
        fact: Hashable = move
        match move:
            case Land(rest, continues, after_unheard):
                # Any throw may have been a free pair, so only the faces can lose a duel.
                action = actions.Throw(None, False, rest.doubt, True, after_unheard, continues)
                turn, fact = Turn(at, None if rest.dice is None else rest, since=rest.known), None
            case actions.Throw():
                turn = Turn(at, since=at)
            case actions.MakeClaim(claim=claim):
                check_claim(game, claim)
                game = replace(game, holder=game.seat_after(game.holder)) if move.target == game.holder else game
                fact = turn.rest, turn.claims if turn.rest else 0, claim.rung, _is_blind(move, game) and move.target
                turn = Turn(turn.thrown_at, turn.rest, turn.claims + 1, since=at)
            case actions.Redirect():
                turn = replace(turn, claims=turn.claims + 1)
            case actions.Lift() | actions.SetAside(shown=True):
                fact = turn.rest, game.standing and game.standing.claim.rung, game.duel and game.duel.stake
        deed = Deed(move, at, game.thrown, fact, way, _is_blind(action, game))
        if deed.is_blind:
            return replace(self, deeds=(*self.deeds, deed), turn=turn)
        assert isinstance(action, actions.Action)
        after, happened = apply(game, action)
        own = tuple(marks_of(happened, game, way))
        marks, deeds = (*self.marks, *own), (*self.deeds, replace(deed, own_marks=len(own)))
        if after.round > game.round:
            marks, turn = (*marks, Ended(None if isinstance(move, actions.SetAside) else True)), Turn()
        return Hypothesis(after, marks, deeds, turn)


def is_frozen(game: Game) -> bool:
    return game.question is not None and game.question.freezes_play


def _is_blind(action: Move, game: Game) -> bool:
    if isinstance(action, actions.Throw):
        is_spare = game.duel is not None and game.duel.throws >= game.rules.duel_throws and not action.continues
        return game.ruleta or is_frozen(game) or is_spare or (game.duel is not None and game.rules.open_duel)
    if isinstance(action, actions.MakeClaim):
        return game.is_asking(Asking.CLAIM) or (action.claim.is_kinito and game.rules.open_kinito)
    return isinstance(action, actions.Lift | actions.Show | actions.AskClaim)
