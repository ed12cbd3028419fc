"""A game as a list of steps that only grows. An undo is one more step, which returns to an earlier one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kinito.engine import actions
from kinito.engine.events import Asked, Event, Knocked, Peeked, Revised, TableChanged, Thrown, Undone
from kinito.engine.peeks import announce_peeks
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rules import RuleSet
from kinito.engine.seating import new_game
from kinito.engine.state import Asking, Game
from kinito.engine.transitions import apply


@dataclass(frozen=True)
class Step:
    id: int
    action: actions.Action
    events: tuple[Event, ...]
    game: Game  # afterwards
    base: int | None = None  # the step that this one builds on; for an undo, the one it returned to
    undo_to: int | None = None  # where an undo from here leads
    second: int = 0  # of play


Lookup = Callable[[int], Step | None]

_NOISE = (actions.DoubtDice, actions.DoubtTurn, actions.Expose, actions.InferTurn, actions.Attribute)


def first_step(step_id: int, rules: RuleSet, start: actions.Start) -> Step:
    return Step(step_id, start, (TableChanged("started"),), new_game(rules, start))


def next_step(step_id: int, last: Step, action: actions.Action, lookup: Lookup) -> Step:
    if isinstance(action, actions.Undo):
        target = None if last.undo_to is None else lookup(last.undo_to)
        if target is None:
            raise Refused(Reason.NOTHING_TO_UNDO)
        game = replace(target.game, memory=last.game.memory)
        undone = Undone(target.id, _last_move(last, lookup))
        return Step(step_id, action, (undone, *announce_peeks(game)), game, target.id, target.undo_to)
    if isinstance(action, actions.Revise):
        return _revision(step_id, last, action, lookup)
    game, events = apply(last.game, action)
    undo_to: int | None = last.id
    if isinstance(action, actions.Confess):
        undo_to = None  # an undo must not put confessed dice back under the cup
    elif _only_amends(last, action, events, lookup):
        target = None if last.undo_to is None else lookup(last.undo_to)
        # A cancelled question leaves nothing to undo.
        undo_to = target.undo_to if target and target.game.blinded() == game.blinded() else last.undo_to
    return Step(step_id, action, (*events, *announce_peeks(game)), game, last.id, undo_to)


def _revision(step_id: int, last: Step, action: actions.Revise, lookup: Lookup) -> Step:
    target: Step | None = last
    while target and target.id > action.to and target.base is not None and not target.game.ended:
        target = lookup(target.base)
    if target is None or target.id != action.to:
        raise Refused(Reason.NOTHING_TO_UNDO)
    game = replace(target.game, memory=last.game.memory)
    revised = Revised(target.id, _events_since(target.id, last, lookup))
    return Step(step_id, action, (revised, *announce_peeks(game)), game, target.id, target.undo_to)


def _only_amends(last: Step, action: actions.Action, events: tuple[Event, ...], lookup: Lookup) -> bool:
    """Noise and answers are undone together with the move that they belong to."""
    if _answers(last.game, action):
        # Not across whatever was done while the question was open, such as a breach.
        return last.undo_to is None or any(isinstance(event, Asked) for event in _last_move(last, lookup))
    if isinstance(action, _NOISE) or events == (Knocked(),):
        return True
    return isinstance(events[0], Thrown) and events[0].continues


def _answers(game: Game, action: actions.Action) -> bool:
    if isinstance(action, actions.EnterDice):
        return game.is_asking(Asking.DICE)
    if isinstance(action, actions.MakeClaim | actions.MissedClaim):
        return game.is_asking(Asking.CLAIM)
    return isinstance(action, actions.Dismiss)


def _last_move(last: Step, lookup: Lookup) -> tuple[Event, ...]:
    """What an undo from here takes back."""
    return () if last.undo_to is None else _events_since(last.undo_to, last, lookup)


def _events_since(step_id: int, last: Step, lookup: Lookup) -> tuple[Event, ...]:
    events: list[Event] = []
    step: Step | None = last
    while step and step.id > step_id:
        events[:0] = [event for event in step.events if not isinstance(event, Knocked | Peeked | Undone | Revised)]
        step = None if step.base is None else lookup(step.base)
    return tuple(events)
