"""A whole game as the summary and the script need it: only the steps that stand, and little of each.

A step holds a full copy of the game, and a long night's would not fit in a Pi's memory.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

from kinito.engine.codec import Json, decoder, encode
from kinito.engine.dice import Dice
from kinito.engine.events import Drank, Event, Peeked, Revised, Undone, Why
from kinito.engine.history import Lookup, Step
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.writing import write
from kinito.engine.state import Asking, Game
from kinito.engine.totals import SEATING, seated, with_ledger

LEDGERS_KEPT = 200  # as many undos need no second reading

_NO_MOVES = (Undone.tag, Revised.tag, Peeked.tag)
_event = decoder(Event)


@lru_cache(maxsize=256)
def _shared(value: Any) -> Any:
    """One copy of what step after step repeats."""
    return value


def _is_needed(event: Json) -> bool:
    """Most drinks follow from their rounds."""
    return event["why"] in (Why.BREACH, Why.FINE) if event["type"] == Drank.tag else event["type"] not in _NO_MOVES


class _Cup(TypedDict):
    throw: int
    dice: list[int] | None


class _Question(TypedDict):
    kind: str


class _Game(TypedDict):
    round: int
    cup: _Cup | None
    duel: Json | None
    question: _Question | None


class Skimmed(TypedDict):
    """The keys of an encoded step that its outline is made from."""

    id: int
    base: int | None
    second: int
    events: list[Json]
    game: _Game


class Outline(NamedTuple):
    """A step's events, and how the game stood after it."""

    id: int
    second: int
    events: tuple[Event, ...]
    round: int
    throw: int | None
    dice: Dice | None  # of that throw, and perhaps still secret
    in_duel: bool
    asks_dice: bool

    @classmethod
    def read(cls, step: Skimmed) -> "Outline":
        game = step["game"]
        cup, question = game["cup"], game["question"]
        return cls(
            step["id"],
            step["second"],
            tuple([_event(event) for event in step["events"] if _is_needed(event)]),
            _shared(game["round"]),
            _shared(cup["throw"]) if cup else None,
            _shared(tuple(cup["dice"])) if cup and cup["dice"] else None,
            game["duel"] is not None,
            question is not None and question["kind"] == Asking.DICE,
        )


@dataclass(frozen=True)
class Story:
    first: Game
    last: Game
    steps: list[Outline]
    lookup: Lookup
    latest_ledgers: dict[int, Ledger]  # by step

    @classmethod
    def read(cls, last: Step, newest_first: Iterable[Skimmed], lookup: Lookup) -> "Story":
        """From encoded steps. One that a damaged journal lost is bridged by the one before it."""
        steps, wanted = [Outline.read(encode(last))], last.base
        for step in newest_first:
            if wanted is None:
                break
            if step["id"] <= wanted:
                steps.append(Outline.read(step))
                wanted = step["base"]
        story = cls((lookup(steps[-1].id) or last).game, last.game, steps[::-1], lookup, {})
        latest = dict(deque(zip((step.id for step in story.steps), story.ledgers(), strict=True), LEDGERS_KEPT))
        return replace(story, last=with_ledger(last.game, latest[last.id]), latest_ledgers=latest)

    def ledgers(self) -> Iterator[Ledger]:
        """After each step. Only the few steps that change the seats are read whole."""
        ledger = seated(Ledger(first_opener=self.first.holder if self.first.round == 1 else None), self.first)
        yield ledger
        for step in self.steps[1:]:
            is_reseated = False
            for event in step.events:
                ledger = write(ledger, event, step.second)
                is_reseated = is_reseated or isinstance(event, SEATING)
            if (is_reseated or ledger.course.number != step.round) and (whole := self.lookup(step.id)):
                ledger = seated(ledger, whole.game)
            yield ledger

    @classmethod
    def of(cls, steps: Mapping[int, Step]) -> "Story":
        """A game that is in memory, by id."""
        return cls.read(steps[max(steps)], (encode(steps[key]) for key in sorted(steps, reverse=True)), steps.get)
