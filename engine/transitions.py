"""The whole machine: (game, action) gives a new game and its events, or `Refused`.

Three rules hold everywhere. A claim moves the turn and a throw does not, an open duel aside. A refusal changes
nothing. And until dice are revealed, neither the events nor the refusals depend on them.
"""

from collections.abc import Callable
from copy import copy
from typing import Any

from kinito.engine import (
    actions,
    confessions,
    corrections,
    duels,
    peeks,
    questions,
    seating,
    specials,
    totals,
    turns,
    unheard,
)
from kinito.engine.events import Event
from kinito.engine.ledger.writing import write
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import Events
from kinito.engine.state import Game

_HANDLERS: dict[type[actions.Action], Callable[[Game, Any], Events]] = {
    actions.Throw: questions.throw,
    actions.MakeClaim: questions.claim,
    actions.Lift: turns.lift,
    actions.OwnUp: turns.own_up,
    actions.Redirect: duels.redirect,
    actions.GiveUp: duels.give_up,
    actions.Show: specials.show,
    actions.Ruleta: specials.ruleta,
    actions.HandOut: specials.hand_out,
    actions.SetRule: specials.set_rule,
    actions.Breach: specials.breach,
    actions.Fine: specials.fine,
    actions.Knock: questions.knock,
    actions.DoubtDice: questions.doubt_dice,
    actions.Expose: peeks.expose,
    actions.AskClaim: questions.ask_claim,
    actions.MissedClaim: questions.missed_claim,
    actions.EnterDice: questions.enter_dice,
    actions.Dismiss: questions.dismiss,
    actions.DoubtTurn: unheard.doubt_turn,
    actions.SetAside: unheard.set_aside,
    actions.InferTurn: unheard.infer_turn,
    actions.Attribute: unheard.attribute,
    actions.NameDrinker: corrections.name_drinker,
    actions.NameShower: corrections.name_shower,
    actions.MoveRounds: corrections.move_rounds,
    actions.MoveDrink: corrections.move_drink,
    actions.Void: corrections.void_round,
    actions.GiveTurn: corrections.give_turn,
    actions.CorrectDice: corrections.correct_dice,
    actions.Join: seating.join,
    actions.EditPlayer: seating.edit_player,
    actions.Leave: seating.leave,
    actions.Away: seating.away,
    actions.Back: seating.back,
    actions.Reseat: seating.reseat,
    actions.SetSeats: seating.set_seats,
    actions.SetUnit: seating.set_unit,
    actions.End: seating.end,
    actions.Confess: seating.confess,
    actions.Reopen: seating.reopen,
}
# The score can still be put right once the game has ended.
_AT_ANY_TIME = (
    *(actions.NameDrinker, actions.NameShower, actions.MoveRounds, actions.MoveDrink, actions.CorrectDice),
    *(actions.Attribute, actions.Expose),
)


def apply(game: Game, action: actions.Action) -> tuple[Game, tuple[Event, ...]]:
    if game.ended != isinstance(action, actions.Confess | actions.Reopen) and not isinstance(action, _AT_ANY_TIME):
        raise Refused(Reason.GAME_OVER if game.ended else Reason.GAME_NOT_OVER)
    after = copy(game)
    events = _written(after, _HANDLERS[type(action)](after, action))
    totals.bring_up_to_date(after, game.ledger, events)
    if after.confessions and after.round > game.round:
        events += tuple(confessions.tell_a_bluff(after))
    return after, events


def _written(game: Game, happening: Events) -> tuple[Event, ...]:
    """A handler finds each of its events in the ledger as soon as it has yielded it."""
    events = []
    for event in happening:
        game.ledger = write(game.ledger, event)
        events.append(event)
    return tuple(events)


def allows(game: Game, action: actions.Action) -> bool:
    try:
        apply(game, action)
    except Refused:
        return False
    return True
