"""A whole game as the summary and the script need it: only the steps that stand, and little of each.

A step holds a full copy of the game, and a long night's would not fit in a Pi's memory.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_type_hints

from kinito.engine.codec import Json, decode, encode
from kinito.engine.dice import Dice
from kinito.engine.events import Event, Peeked, Revised, Undone
from kinito.engine.history import Lookup, Step
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.writing import write
from kinito.engine.state import Asking, Game
from kinito.engine.totals import SEATING, seated, with_ledger

_NO_MOVES = (Undone.tag, Revised.tag, Peeked.tag)
_PLAIN = (int, int | None, bool, bool | None, str, str | None)


@cache
def _rich_fields(kind: type) -> dict[str, Any]:
    return {name: hint for name, hint in get_type_hints(kind).items() if hint not in _PLAIN}


@lru_cache(maxsize=1024)
def _rich_value(kind: type, name: str, value: str | tuple[int, ...]) -> Any:
    """A claim, an ending or a pair of dice: a night has few different ones."""
    return decode(_rich_fields(kind)[name], list(value) if isinstance(value, tuple) else value)


def _event(stored: Json) -> Event:
    """The cup wrote it and its checksum holds, so plain fields go unchecked."""
    fields = dict(stored)
    kind: type = Event.family[fields.pop("type")]
    for name in _rich_fields(kind):
        if (value := fields.get(name)) is not None:
            fields[name] = _rich_value(kind, name, tuple(value) if type(value) is list else value)
    event: Event = kind(**fields)
    return event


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
    order: tuple[int, ...]  # the new one, if the step was a reseat

    @classmethod
    def read(cls, step: Json) -> "Outline":
        game = step["game"]
        cup, question = game["cup"] or {}, game["question"] or {}
        return cls(
            step["id"],
            step["second"],
            tuple([_event(event) for event in step["events"] if event["type"] not in _NO_MOVES]),
            game["round"],
            cup.get("throw"),
            tuple(cup["dice"]) if cup.get("dice") else None,
            game["duel"] is not None,
            bool(question) and question["kind"] == Asking.DICE,
            tuple(step["action"].get("order", ())),
        )


@dataclass(frozen=True)
class Story:
    first: Game
    last: Game
    steps: list[Outline]
    lookup: Lookup

    @classmethod
    def read(cls, last: Step, newest_first: Iterable[Json], lookup: Lookup) -> "Story":
        """From encoded steps. One that a damaged journal lost is bridged by the one before it."""
        steps, wanted = [Outline.read(encode(last))], last.base
        for step in newest_first:
            if wanted is None:
                break
            if step["id"] <= wanted:
                steps.append(Outline.read(step))
                wanted = step["base"]
        story = cls((lookup(steps[-1].id) or last).game, last.game, steps[::-1], lookup)
        return replace(story, last=with_ledger(last.game, deque(story.ledgers(), maxlen=1)[0]))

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
