"""What is said about one step of the game, in the plainest words."""

import itertools
from collections.abc import Iterator

from kinito.engine import events
from kinito.engine.actions import Unit
from kinito.engine.claims import Claim
from kinito.engine.rules import DuelGoes, Effect
from kinito.engine.state import Game
from kinito.firmware.news import Played
from kinito.firmware.signals.announcer.calling import called
from kinito.firmware.signals.announcer.lines import Sentence, Sentences, if_any

_MOST_NAMED_FOR_WATER = 2
CORRECTION = Sentence("verdict.corrected")


def narrate(step: Played, from_above: bool = False) -> Sentences:
    """A verdict leaves out the claim that led to it. A camera above needs only to be shown the dice."""
    if _has(step, events.Attributed, events.TurnInferred, events.Revised):
        return ()  # the cup's second thoughts are for the phones
    if _has(step, events.RoundsMoved):
        return (CORRECTION,)
    told = step.events
    if _has(step, events.Verdict, events.OpenVerdict):
        told = tuple(event for event in told if not isinstance(event, events.Claimed))
    said = tuple(sentence for event in told for sentence in _sentences(event, step))
    if _has(step, events.Corrected) or any(isinstance(event, events.Drank) and event.drinks < 0 for event in told):
        said = (CORRECTION, *said)
    said = tuple(sentence for sentence, _ in itertools.groupby(said))
    if step.aloud and not said:
        return (Sentence("table.noted"),)
    return (Sentence("question.uncover"),) if from_above and said == (Sentence("question.dice"),) else said


def claim_said(claim: Claim) -> Sentences:
    plain = Sentence(f"claim.{claim.rung}")
    return (if_any(f"rising.{claim.rung}") or (plain, Sentence("rising.any"))) if claim.rising else (plain,)


def ending_in(key: str, claim: Claim) -> Sentences:
    said, *rising = claim_said(claim)
    return Sentence(key, said.key), *rising


def confession(bluff: events.BluffTold, game: Game) -> Sentences:
    had = Sentence("confession.had", f"claim.{bluff.worth}") if bluff.worth else Sentence("confession.nothing")
    return Sentence("confession.by", called(game, bluff.player)), *ending_in("confession.claimed", bluff.claim), had


def stake_said(stake: int) -> Sentences:
    return (if_any(f"stake.{stake}") or (Sentence("stake.many"),)) if stake > 1 else ()


def _has(step: Played, *kinds: type[events.Event]) -> bool:
    return any(isinstance(event, kinds) for event in step.events)


def _sentences(event: events.Event, step: Played) -> Iterator[Sentence]:
    game = step.game
    match event:
        case events.Claimed(claim=claim) if not claim.is_kinito:
            yield from claim_said(claim)
        case events.KinitoSent():
            yield from _kinito(event, step)
        case events.Redirected(to=to):
            yield Sentence("duel.sent", called(game, to))
        case events.Verdict():
            yield from _verdict(event)
        case events.OpenVerdict(origin=origin):
            is_for_points = origin is events.Origin.CUP and game.unit is Unit.PUNTOS
            yield from (*_verdict(event), Sentence("who.points" if is_for_points else f"who.{origin}"))
        case events.ClaimUnheard():
            return  # the next claim is due, and a line now would hide that one too
        case events.DrinkerNamed(player=None) | events.DrinkMoved(player=None):
            yield Sentence("penalty.nobody")
        case events.DrinkerNamed(player=int(player)) if step.aloud and not _has(step, events.Drank):
            yield from _penalty(events.Drank(player, 1, events.Why.VERDICT, game.player(player).water_among(1)), game)
        case events.ShowerNamed(player=player):
            yield Sentence("special.shown_by", called(game, player))
        case events.Drank(drinks=drinks, why=why) if drinks > 0 and why is not events.Why.EVERYONE:
            yield from (*if_any(f"penalty.{why}"), *_penalty(event, game))
        case events.SpecialShown(effect=effect, cuts=cuts):
            yield from _everyone(step) if effect is Effect.EVERYONE else (Sentence(f"special.{effect}"),)
            if not cuts and game.standing:
                yield from ending_in("answer.claim", game.standing.claim)
        case events.NothingToShow() | events.Peeked(what=events.Known.NO_SPECIAL):
            yield Sentence("special.none")
        case events.Peeked(what=what):
            yield from if_any(f"peeked.{what}")
        case events.RuleMade():
            yield Sentence("special.rule_made")
        case events.Thrown(doubt=doubt) if doubt and not game.question:
            yield Sentence("notice.throw_again")
        case events.Asked(question=question):
            yield from if_any(f"question.{question}")
        case _:
            yield from _about_the_table(event, step)


def _about_the_table(event: events.Event, step: Played) -> Iterator[Sentence]:
    game = step.game
    match event:
        case events.Undone():
            yield Sentence("table.undone")
        case events.Voided():
            yield Sentence("table.voided")
            if game.doubted_in is None:
                yield Sentence("table.opens", called(game, game.holder))
        case events.TurnGiven(player=player):
            yield Sentence("table.turn", called(game, player))
        case events.PlayerChanged(player=player, change="away" | "back" as change) if step.aloud:
            yield Sentence(f"table.{change}", called(game, player))
        case events.PlayerChanged(change="joined" | "left") if "seat." in (last := called(game, game.seated[-1].id)):
            yield Sentence("table.last_seat", last)  # the base has no other way to show how many seats were set
        case events.TableChanged(change="started"):
            yield Sentence("table.opens", called(game, game.holder))
        case events.TableChanged(change="ended"):
            yield Sentence("table.ended")


def _kinito(sent: events.KinitoSent, step: Played) -> Sentences:
    """It names nobody whom the cup has only guessed."""
    is_sure = not sent.unsure or any(isinstance(event, events.Claimed) and event.named for event in step.events)
    to = called(step.game, sent.to)
    if sent.stake == 1:
        return (Sentence("duel.sent", to) if is_sure else Sentence("claim.kinito"),)
    goes_on = is_sure and step.game.rules.duel_goes is DuelGoes.ANYWHERE
    return Sentence("duel.onward", to) if goes_on else Sentence("duel.returned"), *stake_said(sent.stake)


def _verdict(verdict: events.Verdict | events.OpenVerdict) -> Sentences:
    if verdict.truth is None:
        return if_any(f"verdict.{verdict.ending}")
    return (Sentence("verdict.truth" if verdict.truth else "verdict.lie"),)


def _penalty(drank: events.Drank, game: Game) -> Iterator[Sentence]:
    drinker = called(game, drank.player)
    if game.unit is Unit.PUNTOS:
        yield from (Sentence("penalty.points", drinker), *stake_said(drank.drinks))
    elif drank.water == drank.drinks:
        yield from (Sentence("penalty.water", drinker), *stake_said(drank.drinks))
    else:
        yield from (Sentence("penalty.drinks", drinker), *stake_said(drank.drinks - drank.water))
        if drank.water:
            yield Sentence("penalty.rest_water")


def _everyone(step: Played) -> Iterator[Sentence]:
    drinks = [event for event in step.events if isinstance(event, events.Drank)]
    on_water = [called(step.game, drank.player) for drank in drinks if drank.water]
    if step.game.unit is Unit.PUNTOS:
        yield Sentence("special.todos_points")
    elif not on_water:
        yield Sentence("special.todos")
    elif len(on_water) == len(drinks):
        yield Sentence("special.todos_water")
    elif len(on_water) > _MOST_NAMED_FOR_WATER:
        yield from (Sentence("special.todos_mixed"), Sentence("special.some_water"))
    else:
        yield from (Sentence("special.todos_mixed"), *(Sentence("penalty.water", name) for name in on_water))
