"""Writes what was played into the ledger, one event at a time. `amending.py` writes what was put right."""

from collections.abc import Callable
from typing import Any

from kinito.engine import events
from kinito.engine.ledger import amending, turning
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Course, Debt, Hand, Inference, LooseDrink, Result, Round, Word
from kinito.engine.rules import Effect

_ON_THE_CLAIMANT = (events.Ending.LIFT, events.Ending.OPEN_KINITO, None)  # when the claim was false


def write(ledger: Ledger, event: events.Event, second: int = 0) -> Ledger:
    if timed := _TIMED.get(type(event)):
        return timed(ledger, event, second)
    writer = _UNTIMED.get(type(event))
    return writer(ledger, event) if writer else ledger


def _thrown(ledger: Ledger, _: events.Thrown) -> Ledger:
    course = ledger.course
    if course.begun and not course.in_duel:
        return ledger
    return ledger._replace(course=course._replace(begun=True, has_answered=course.in_duel))


def _claimed(ledger: Ledger, event: events.Claimed) -> Ledger:
    return ledger._replace(course=turning.claimed(ledger.course, ledger.circle, event))


def _claim_unheard(ledger: Ledger, event: events.ClaimUnheard) -> Ledger:
    return ledger._replace(course=turning.passed_unheard(ledger.course, ledger.circle, event.to))


def _kinito_sent(ledger: Ledger, event: events.KinitoSent) -> Ledger:
    """Most follow a claim, which has already moved the cup."""
    course, latest = ledger.course, ledger.latest
    if not course.begun and latest and latest.misread:  # the throw that lost that round was a kinito after all
        course = turning.returned_in_the_open(latest.course) if latest.on_holder else latest.course
        course = turning.placed(course, event.to, event.player, sure=not event.unsure)
        return ledger._replace(course=course, rounds=ledger.rounds[:-1])
    return ledger._replace(course=turning.returned_in_the_open(course)) if course.has_answered else ledger


def _redirected(ledger: Ledger, event: events.Redirected) -> Ledger:
    return ledger._replace(course=turning.redirected(ledger.course, event.to))


def _close(ledger: Ledger, played: Round, opener: Hand) -> Ledger:
    player = opener.player if opener.player in ledger.circle.present else ledger.circle.after(opener.player)
    course = Course(played.number + 1, player, Hand(player, 0, opener.sure))
    return ledger._replace(course=course, rounds=(*ledger.rounds, played), entries=ledger.entries + 1)


def _as_judged(hand: Hand | None, player: int) -> Hand:
    return hand if hand and hand.sure and hand.player == player else Hand(player, hand.stretch if hand else 0)


def _judged(ledger: Ledger, event: events.Verdict | events.OpenVerdict, second: int) -> Ledger:
    course, on_holder = ledger.course, not (event.truth is False and event.ending in _ON_THE_CLAIMANT)
    if isinstance(event, events.OpenVerdict) and event.origin is events.Origin.RULETA:
        return _spun(ledger, event.face, second)
    if event.round > course.number:  # a damaged journal has lost the rounds between
        course = course._replace(number=event.round, said=())
    if event.round < course.number:
        return amending.judged_again(ledger, event, on_holder)
    if isinstance(event, events.Verdict):
        holder, claimant = _as_judged(course.holder, event.rival), _as_judged(course.claimant, event.claimant)
        course = course._replace(holder=holder, claimant=claimant)
        player, word, origin, disturbed = event.loser, Word.CUP, None, event.disturbed
    else:
        player, word, origin, disturbed = None, Word.UNKNOWN, event.origin, False
    is_seen = event.ending is not None or event.truth is not None
    likely = course.likely if on_holder else tuple(ledger.circle.after(one, -1) for one in course.likely)
    played = Round(
        *(course, ledger.circle, Result.VERDICT, ledger.entries, second, player, word, on_holder if is_seen else None),
        likely=() if event.duel and not on_holder else likely,
        drinks=event.drinks,
        origin=origin,
        ending=event.ending,
        claim=event.claim,
        truth=event.truth,
        dice=event.dice,
        worth=event.worth,
        throw=event.throw,
        duel=event.duel,
        disturbed=disturbed,
    )
    if isinstance(event, events.Verdict):
        return _close(ledger, played, played.hand)
    is_sure = origin is events.Origin.TABLE and is_seen and played.hand.sure
    return _close(ledger, played, Hand(event.opener or played.hand.player, 0, is_sure))


def _voided(ledger: Ledger, _: events.Voided, second: int) -> Ledger:
    played = Round(ledger.course, ledger.circle, Result.VOID, ledger.entries, second, None, Word.UNKNOWN)
    return _close(ledger, played, ledger.course.holder)


def _special_shown(ledger: Ledger, event: events.SpecialShown, second: int) -> Ledger:
    holder = (
        ledger.course.holder._replace(sure=False) if event.unsure else _as_judged(ledger.course.holder, event.player)
    )
    course = ledger.course._replace(holder=holder)
    player, word = (None, Word.UNKNOWN) if event.unsure else (event.player, Word.CUP)
    played = Round(course, ledger.circle, Result.SPECIAL, ledger.entries, second, player, word, likely=course.likely)
    ledger = _close(ledger, played._replace(dice=event.dice, effect=event.effect, text=event.text), holder)
    if not event.cuts and (claimant := course.claimant):
        claimant = claimant._replace(stretch=int(claimant.stretch != holder.stretch))
        ledger = ledger._replace(course=ledger.course._replace(claimant=claimant, stretches=1, begun=True))
    if event.effect is Effect.REVERSE:
        return ledger._replace(circle=ledger.circle._replace(direction=-ledger.circle.direction))
    if event.effect in (Effect.HAND_OUT, Effect.RULE):
        return ledger._replace(debts=(*ledger.debts, Debt(played.number, event.effect)))
    return ledger


def _spun(ledger: Ledger, face: int | None, second: int) -> Ledger:
    if (shown := ledger.latest) is None:
        return ledger
    shown = shown._replace(circle=ledger.circle, order=ledger.entries, second=second, drinks=1, face=face)
    return ledger.with_round(shown._replace(origin=events.Origin.RULETA))._replace(entries=ledger.entries + 1)


def _ruleta_spun(ledger: Ledger, event: events.RuletaSpun, second: int) -> Ledger:
    if (shown := ledger.latest) and shown.player != event.player:
        ledger = ledger.with_round(
            shown._replace(player=event.player, word=Word.CUP, inference=Inference(event.player))
        )
    return _spun(ledger, event.face, second)


def _give(ledger: Ledger, players: tuple[int, ...], why: events.Why, second: int) -> Ledger:
    # What is drunk between two rounds comes of the first: the second may never be played.
    number = ledger.course.number if ledger.course.begun else max(1, ledger.course.number - 1)
    given = (LooseDrink(number, why, player, ledger.circle, ledger.entries, second) for player in players)
    return ledger._replace(loose=(*ledger.loose, *given), entries=ledger.entries + 1)


def _drank(ledger: Ledger, event: events.Drank, second: int) -> Ledger:
    """Any other drink follows from its round."""
    is_given = event.why in (events.Why.BREACH, events.Why.FINE)
    return _give(ledger, (event.player,), event.why, second) if is_given else ledger


def _settle(ledger: Ledger, effect: Effect, event: events.HandedOut | events.RuleMade) -> tuple[Ledger, Debt]:
    owed = [debt for debt in ledger.debts if debt.effect is effect and event.round in (None, debt.round)]
    if not owed:
        return ledger, Debt(0, effect, event.player)
    debt = min(owed, key=lambda debt: ledger.debtor(debt) != event.player)
    place = ledger.debts.index(debt)
    return ledger._replace(debts=ledger.debts[:place] + ledger.debts[place + 1 :]), debt


def _handed_out(ledger: Ledger, event: events.HandedOut, second: int) -> Ledger:
    return _give(_settle(ledger, Effect.HAND_OUT, event)[0], event.to, events.Why.HAND_OUT, second)


def _rule_made(ledger: Ledger, event: events.RuleMade) -> Ledger:
    ledger, debt = _settle(ledger, Effect.RULE, event)
    return ledger._replace(rules_made=(*ledger.rules_made, debt))


_TIMED: dict[type, Callable[[Ledger, Any, int], Ledger]] = {
    events.Verdict: _judged,
    events.OpenVerdict: _judged,
    events.Voided: _voided,
    events.SpecialShown: _special_shown,
    events.RuletaSpun: _ruleta_spun,
    events.HandedOut: _handed_out,
    events.Drank: _drank,
}
_UNTIMED: dict[type, Callable[[Ledger, Any], Ledger]] = {
    events.Thrown: _thrown,
    events.Claimed: _claimed,
    events.ClaimUnheard: _claim_unheard,
    events.KinitoSent: _kinito_sent,
    events.Redirected: _redirected,
    events.RuleMade: _rule_made,
    events.TurnDoubted: amending.turn_doubted,
    events.TurnGiven: amending.turn_given,
    events.TurnInferred: amending.turn_inferred,
    events.Attributed: amending.attributed,
    events.DrinkerNamed: amending.drinker_named,
    events.ShowerNamed: amending.shower_named,
    events.RoundsMoved: amending.rounds_moved,
    events.DrinkMoved: amending.drink_moved,
    events.Corrected: amending.corrected,
}
