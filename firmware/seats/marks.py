"""All that bears on who holds the cup, with nobody named unless the table named them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from kinito.engine import events
from kinito.engine.state import Asking, Game


class Way(Enum):
    NEXT = auto()
    NEXT_OR_NAMED = auto()  # a kinito, whose name may have gone unheard
    BACK = auto()
    ANYBODY = auto()


@dataclass(frozen=True)
class Spoke:
    """The holder said this."""

    at: float
    voice: tuple[float, ...] = field(compare=False, repr=False)
    is_flat: bool = True  # a plain claim. Anything else is often shouted or sung, and sounds less like its speaker
    word: str | None = None  # the rung or the cry that it seemed to be


@dataclass(frozen=True)
class Passed:
    to: Way | int
    is_claim: bool = True


@dataclass(frozen=True)
class Placed:
    """The cup is with this player: on somebody's word, or only as the game has it."""

    holder: int
    claimant: int | None = None
    is_told: bool = False
    is_sure: bool = True
    is_a_guess: bool = False  # only the game says so: at its start, or when the cup begins again after an undo


@dataclass(frozen=True)
class Ended:
    """The round's result falls on the holder or on the claimant, who opens the next."""

    on_holder: bool | None  # None when nobody saw
    named: int | None = None  # by a person


Mark = Spoke | Passed | Placed | Ended
Marks = tuple[Mark, ...]


def marks_of(happened: Iterable[events.Event], before: Game, way: Way | int | None = None) -> Iterator[Mark]:
    """For a step's events, short of the round's end. `way` is where its claim was said to go."""
    is_claim = False
    for event in happened:
        match event:
            case events.Claimed(to=to):
                is_claim = True
                usual = Way.BACK if before.duel else Way.NEXT
                expected = before.standing.by if before.duel and before.standing else before.seat_after(before.holder)
                yield Passed(way or (usual if to == expected else to))
            case events.KinitoSent() if not is_claim:
                yield Passed(Way.BACK, is_claim=False)
            case events.OpenVerdict() if before.is_asking(Asking.CLAIM) and not is_claim:  # that claim was lifted
                yield Passed(Way.BACK if before.duel else Way.NEXT, is_claim=False)
            case events.Redirected(to=to):
                yield Placed(to)
            case events.TurnGiven(player=player, claimant=claimant):
                yield Placed(player, claimant, is_told=True)


def placed_as_in(game: Game) -> Placed:
    return Placed(game.holder, game.standing.by if game.standing else None, is_sure=game.doubted_in is None)


def before_last_pass(marks: Marks) -> Marks:
    place = max((place for place, mark in enumerate(marks) if isinstance(mark, Passed)), default=len(marks))
    return marks[:place]
