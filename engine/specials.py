"""Throws that are shown rather than claimed, and what they leave owed."""

from collections import Counter

from kinito.engine.actions import Breach, Fine, HandOut, NameShower, Ruleta, SetRule, Show
from kinito.engine.corrections import name_shower
from kinito.engine.dice import FACES
from kinito.engine.events import HandedOut, OpenVerdict, Origin, RuleMade, RuletaSpun, SpecialShown, Why
from kinito.engine.ledger.entries import Debt
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import (
    Events,
    ask_for_dice,
    drink,
    leave_open,
    new_round,
    require_cup,
    require_free_play,
    reveal,
)
from kinito.engine.rule_files import MAX_TEXT
from kinito.engine.rules import Effect
from kinito.engine.state import Game, TableRule
from kinito.engine.text import tidy

HANDED_OUT = 3
MAX_TABLE_RULES = 50


def show(game: Game, action: Show) -> Events:
    require_free_play(game)
    if game.duel or not game.rules.specials:
        raise Refused(Reason.NO_SPECIALS_NOW)
    if not game.thrown:
        raise Refused(Reason.THROW_FIRST)
    cup = require_cup(game)
    if cup.dice is None:
        yield from ask_for_dice(game, action)
        return
    special = game.rules.special(cup.dice)
    if special is None:
        raise Refused(Reason.NO_SPECIAL)
    yield from reveal(game, cup.throw, cup.dice)
    standing = None if game.rules.special_cuts else game.standing
    yield SpecialShown(game.holder, cup.dice, special.effect, special.text, game.doubted_in is not None, not standing)
    new_round(game, game.holder)
    game.standing = standing
    match special.effect:
        case Effect.RULETA:
            game.ruleta = True
        case Effect.REVERSE:
            game.reversed = not game.reversed
        case Effect.EVERYONE:
            for drinker in game.players:
                if drinker.is_present:
                    yield from drink(game, drinker.id, 1, Why.EVERYONE)


def ruleta(game: Game, action: Ruleta) -> Events:
    if not game.ruleta:
        raise Refused(Reason.NO_RULETA)
    if action.face not in FACES:
        raise Refused(Reason.BAD_FACE)
    game.ruleta = False
    shown = game.ledger.latest
    shower = shown.player if shown else game.holder
    if shower is None:
        yield from leave_open(game, OpenVerdict(Origin.RULETA, game.round - 1, 1, face=action.face))
        return
    loser = game.seat_after(shower, action.face)
    yield RuletaSpun(shower, action.face, loser)
    yield from drink(game, loser, 1, Why.RULETA)


def _debt(game: Game, effect: Effect, action: HandOut | SetRule) -> Debt:
    """By default the first seat's. One whose debtor is unknown may be anybody's."""
    ledger, seats = game.ledger, [player.id for player in game.players] + [None]
    owed = [debt for debt in ledger.debts if debt.effect is effect and action.round in (None, debt.round)]
    owed = [debt for debt in owed if action.by is None or ledger.debtor(debt) in (action.by, None)]
    if not owed:
        raise Refused(Reason.NOTHING_OWED)
    return min(owed, key=lambda debt: seats.index(ledger.debtor(debt)))


def _claim_debt(game: Game, debt: Debt, by: int | None) -> Events:
    if by is not None and game.ledger.debtor(debt) is None:
        yield from name_shower(game, NameShower(by, debt.round))


def hand_out(game: Game, action: HandOut) -> Events:
    debt = _debt(game, Effect.HAND_OUT, action)
    if len(action.to) != HANDED_OUT:
        raise Refused(Reason.THREE_DRINKS)
    yield from _claim_debt(game, debt, action.by)
    yield HandedOut(game.ledger.debtor(debt), action.to, debt.round)
    for drinker, drinks in Counter(action.to).items():
        yield from drink(game, game.seated_player(drinker).id, drinks, Why.HAND_OUT)


def set_rule(game: Game, action: SetRule) -> Events:
    debt, text = _debt(game, Effect.RULE, action), tidy(action.text)
    if not 0 < len(text) <= MAX_TEXT:
        raise Refused(Reason.BAD_RULE_TEXT)
    if len(game.table_rules) >= MAX_TABLE_RULES:
        raise Refused(Reason.TOO_MANY_RULES)
    yield from _claim_debt(game, debt, action.by)
    game.table_rules += (TableRule(text, game.ledger.debtor(debt)),)
    yield RuleMade(game.ledger.debtor(debt), text, debt.round)


def breach(game: Game, action: Breach) -> Events:
    if not game.table_rules:
        raise Refused(Reason.NO_RULE)
    return drink(game, game.seated_player(action.player).id, 1, Why.BREACH)


def fine(game: Game, action: Fine) -> Events:
    return drink(game, game.seated_player(action.player).id, 1, Why.FINE)
