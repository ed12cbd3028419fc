"""The actions that an order stands for, at this point of the game. It is blinded, so no reply can tell the dice."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from kinito.engine import actions
from kinito.engine.events import Why
from kinito.engine.phrases import Intent
from kinito.engine.rules import Effect
from kinito.engine.specials import HANDED_OUT
from kinito.engine.state import Asking, Game
from kinito.firmware.conversation.orders import NO_ONE, Order

# Seconds after a drink in which "bebe Ana" is about it, said plainly and as a correction. Once play has gone on, it
# soon means the lift that is coming.
_BETWEEN_ROUNDS, _IN_PLAY = (30.0, 90.0), (12.0, 25.0)
_UNDOABLE = 45.0  # seconds after a move. Later, "eso no vale" is about something else


class Unmoved(Enum):
    TALK = auto()  # at this point the words are no order
    ALREADY_SO = auto()  # friends echo the cup and each other, and the cup may hear itself
    NOT_YET = auto()


Meaning = list[actions.Action] | Unmoved


@dataclass(frozen=True)
class Ages:
    """Seconds before the order began."""

    drink: float
    move: float


def meaning(order: Order, game: Game, ages: Ages) -> Meaning:
    match order.intent, order.players:
        case Intent.UNDO, _:
            return [actions.Undo()] if ages.move < _UNDOABLE else Unmoved.TALK
        case Intent.DRINKER, (player,):
            is_owning_up = order.of_speaker and (game.duel or (game.thrown and game.standing))
            return Unmoved.TALK if is_owning_up else _drinker(player, order.correcting, game, ages.drink)
        case Intent.HAND_OUT, _:
            return _hand_out(order, game, ages.drink)
        case _, (player,) if player != NO_ONE:
            return _about_a_player(order, player, game, ages.drink)
    return Unmoved.TALK


def hand_out_owed(game: Game) -> int | None:
    """The latest round whose three drinks have not been handed out."""
    return max((debt.round for debt in game.ledger.debts if debt.effect is Effect.HAND_OUT), default=None)


def _about_a_player(order: Order, player: int, game: Game, age: float) -> Meaning:
    is_away = any(one.id == player and one.away for one in game.seated)
    match order.intent:
        case Intent.TURN:
            return _turn(order, player, game, is_away)
        case Intent.AWAY:
            return Unmoved.ALREADY_SO if is_away else _away(player, game)
        case Intent.BACK:
            return [actions.Back(player)] if is_away else Unmoved.ALREADY_SO
        case Intent.FINE | Intent.BREACH:
            given = _latest_given(game)
            if order.correcting and len(given) == 1 and age < _IN_PLAY[True]:
                return _moved(given, (player,))
            # A rule that was made aloud is in no list, and costs the same drink.
            is_breach = order.intent is Intent.BREACH and game.table_rules
            return [actions.Breach(player) if is_breach else actions.Fine(player)]
    return Unmoved.TALK


def _turn(order: Order, player: int, game: Game, is_away: bool) -> Meaning:
    is_sure = game.doubted_in is None
    if player == game.holder and is_sure:
        return Unmoved.ALREADY_SO
    if order.of_speaker and is_sure and not game.is_between_rounds:
        return Unmoved.TALK  # "¿me toca?"
    if game.thrown and player == game.seat_after(game.holder) and not order.correcting:
        return Unmoved.TALK  # "te toca, Bea" goes with the cup, after a claim that may not be written yet
    return [*[actions.Back(player)] * is_away, actions.GiveTurn(player)]


def _away(player: int, game: Game) -> Meaning:
    """The engine voids a round that needs them, which is never what the table means."""
    if not game.needs(player):
        return [actions.Away(player)]
    if player == game.holder and not (game.duel or game.ruleta or game.thrown):
        return [actions.GiveTurn(game.seat_after(player)), actions.Away(player)]
    return Unmoved.NOT_YET


def _drinker(player: int, correcting: bool, game: Game, age: float) -> Meaning:
    ledger, drinker = game.ledger, player or None
    if game.ruleta:  # its die has fallen off the window
        return [actions.SetAside(), actions.NameDrinker(drinker, game.round - 1)]
    if _is_lifted_unjudged(game):  # the table has seen the dice, and need not wait for the cup
        return [actions.SetAside(), actions.NameDrinker(drinker, game.round)]
    played = next((one for one in reversed(ledger.rounds) if one.drinks or one.effect is Effect.EVERYONE), None)
    is_latest = played is not None and played is ledger.latest and game.is_between_rounds
    if given := _latest_given(game):
        if drinker in given.values():
            return Unmoved.ALREADY_SO
        if correcting and len(given) == 1 and age < _IN_PLAY[True]:
            return _moved(given, (player,))
        if not (played and played.is_open):
            return Unmoved.TALK
    if played is None or not played.drinks:
        return Unmoved.TALK
    if age > (_BETWEEN_ROUNDS if is_latest else _IN_PLAY)[correcting] and not (is_latest and played.is_open):
        return Unmoved.TALK
    if played.drinker == drinker and not played.is_open:
        return Unmoved.ALREADY_SO
    return [actions.NameDrinker(drinker, played.number)]


def _is_lifted_unjudged(game: Game) -> bool:
    question = game.question
    return question is not None and (question.kind is Asking.CLAIM or isinstance(question.waiting, actions.Lift))


def _hand_out(order: Order, game: Game, age: float) -> Meaning:
    given = _latest_given(game)
    if len(given) == len(order.players) == HANDED_OUT and order.correcting and age < _IN_PLAY[True]:
        return _moved(given, order.players)
    if NO_ONE in order.players:
        return Unmoved.TALK
    owed = hand_out_owed(game)
    # The drinks are often shared out before the cup has taken the dice for shown.
    return Unmoved.NOT_YET if owed is None else [actions.HandOut(order.players, round=owed)]


def _latest_given(game: Game) -> dict[int, int | None]:
    """The last fine or hand-out, as who has each of its drinks. Empty if a round has ended since."""
    loose, rounds = game.ledger.loose, game.ledger.rounds
    if not loose or (rounds and rounds[-1].order > loose[-1].order):
        return {}
    latest = takewhile(lambda drink: drink.why is loose[-1].why, reversed(loose))
    most = HANDED_OUT if loose[-1].why is Why.HAND_OUT else 1
    return {len(loose) - back: drink.player for back, drink in zip(range(most), latest, strict=False)}


def _moved(given: dict[int, int | None], players: tuple[int, ...]) -> Meaning:
    wanted, spare = [player or None for player in players], []
    for drink, player in given.items():
        if player in wanted:
            wanted.remove(player)
        else:
            spare.append(drink)
    return [actions.MoveDrink(*move) for move in zip(spare, wanted, strict=True)] or Unmoved.ALREADY_SO
