"""Keeps a game's totals equal to its ledger, and the ledger's idea of the seats equal to the game's."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from kinito.engine import events
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Course, Debt, Hand, Result, Round, SeatPlan
from kinito.engine.rounds import Events
from kinito.engine.rules import Effect
from kinito.engine.state import Game

SEATING = (events.PlayerChanged, events.SeatsSet, events.TableChanged)


def seated(ledger: Ledger, game: Game) -> Ledger:
    limits = tuple((p.id, 0 if p.alcohol_free else p.limit or 0) for p in game.players if p.alcohol_free or p.limit)
    present = tuple(player.id for player in game.players if player.is_present)
    circle = SeatPlan(tuple(player.id for player in game.players), present, -1 if game.reversed else 1, limits)
    course = ledger.course
    if course.number != game.round:  # a new game, or a damaged journal has lost the steps between
        claimant = Hand(game.standing.by) if game.standing else None
        holder, begun = Hand(game.holder, sure=game.doubted_in is None), bool(game.cup or game.standing)
        course = Course(game.round, game.holder, holder, claimant, begun=begun)
    elif course.holder.player != game.holder and not course.begun:
        course = course._replace(opener=game.holder, holder=course.holder._replace(player=game.holder))
    return ledger._replace(circle=circle, course=course)


def bring_up_to_date(game: Game, before: Ledger, happened: Iterable[events.Event]) -> None:
    """After every action."""
    if any(isinstance(event, SEATING) for event in happened):
        game.ledger = seated(game.ledger, game)
    ledger = game.ledger
    is_amended = ledger.rounds is not before.rounds and len(ledger.rounds) == len(before.rounds)
    if is_amended or ledger.debts is not before.debts:
        _count_debts(game)


def with_ledger(game: Game, ledger: Ledger) -> Game:
    """A stored game, whole again. It keeps any debt whose round a damaged journal has lost."""
    game = replace(game, ledger=seated(ledger, game))
    for effect, name in ((Effect.HAND_OUT, "hand_outs_owed"), (Effect.RULE, "rules_owed")):
        owed = Counter({player.id: getattr(player, name) for player in game.players})
        known = [ledger.debtor(debt) for debt in ledger.debts if debt.effect is effect]
        lost = list((owed - Counter(filter(None, known))).elements())[: max(0, owed.total() - len(known))]
        debts = (*(Debt(0, effect, player) for player in lost), *game.ledger.debts)
        game.ledger = game.ledger._replace(debts=debts)
    _count_debts(game)
    return game


def _count_debts(game: Game) -> None:
    ledger = game.ledger
    owed = Counter((ledger.debtor(debt), debt.effect) for debt in ledger.debts)
    for player in game.players:
        hand_outs, rules = owed[player.id, Effect.HAND_OUT], owed[player.id, Effect.RULE]
        if (hand_outs, rules) != (player.hand_outs_owed, player.rules_owed):
            game.update(replace(player, hand_outs_owed=hand_outs, rules_owed=rules))
    table_rules = list(game.table_rules)
    for place, debt in zip(reversed(range(len(table_rules))), reversed(ledger.rules_made), strict=False):
        if table_rules[place].by != (maker := ledger.debtor(debt)):
            table_rules[place] = replace(table_rules[place], by=maker)
    game.table_rules = tuple(table_rules)


def recount(game: Game, before: Ledger, answered: Round | None = None) -> Events:
    """After the ledger was put right: what each player gains or loses by it. `answered` is the round as it was."""
    why = events.Why.CORRECTION
    if answered and answered.is_open:
        why = events.Why.RULETA if answered.effect else events.Why.VERDICT
    drinks: Counter[int] = Counter()
    water: Counter[int] = Counter()
    for sign, ledger in ((-1, before), (1, game.ledger)):
        for serving in ledger.servings():
            drinks[serving.player] += sign * serving.drinks
            water[serving.player] += sign * serving.water
    game.verdict = last_verdict(game)
    for player_id in sorted(filter(drinks.get, drinks), key=drinks.__getitem__):
        player, gain = game.player(player_id), drinks[player_id]
        game.update(replace(player, drinks=player.drinks + gain))
        # A drink of long ago is still not poured for somebody who has gone on to water.
        yield events.Drank(player_id, gain, why, player.water_among(gain) if gain > 0 else max(gain, water[player_id]))


def last_verdict(game: Game) -> events.Verdict | None:
    """None unless the cup knows both of its parties, and no question has been left open since."""
    ledger = game.ledger
    played = next((one for one in reversed(ledger.rounds) if one.kind is Result.VERDICT or one.is_open), None)
    return played and verdict_of(ledger, played)


def verdict_of(ledger: Ledger, played: Round) -> events.Verdict | None:
    names = ledger.attribution(played.number)
    if not (names and names.player and names.other and played.ending):
        return None
    claimant, rival = (names.other, names.player) if played.on_holder else (names.player, names.other)
    poured = (one for one in ledger.servings() if one.round == played.number and one.why in _OF_A_VERDICT)
    return events.Verdict(
        *(played.ending, played.number, played.claim, claimant, rival, names.player, played.drinks, played.truth),
        *(played.dice, played.worth, played.throw, played.duel, played.disturbed, played.misread),
        water=sum(serving.water for serving in poured),
    )


def question_of(played: Round) -> events.OpenVerdict:
    """A round as one whose drinker is unknown."""
    if played.effect:
        return events.OpenVerdict(events.Origin.RULETA, played.number, played.drinks, face=played.face)
    judged = played.claim, played.truth, played.dice, played.worth, played.throw, played.duel, played.ending
    origin = played.origin or events.Origin.CUP
    return events.OpenVerdict(origin, played.number, played.drinks, played.hand.player, *judged)


_OF_A_VERDICT = (events.Why.VERDICT, events.Why.CORRECTION)
