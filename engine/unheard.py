"""What the cup writes down when it has missed something: a claim, whose turn it is, or the end of a round.

It never guesses a drink. A verdict that it cannot pin on anybody stays open, and play goes on without the answer.
"""

from collections.abc import Iterable
from dataclasses import replace

from kinito.engine.actions import Attribute, DoubtTurn, InferTurn, SetAside
from kinito.engine.corrections import finished_round
from kinito.engine.events import Attributed, ClaimUnheard, OpenVerdict, Origin, TurnDoubted, TurnInferred
from kinito.engine.ledger.entries import Result
from kinito.engine.ledger.writing import write
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import Events, leave_open, new_round, reveal
from kinito.engine.state import Game
from kinito.engine.totals import recount


def pass_unheard(game: Game) -> Events:
    """The holder claimed something, and the next seat believed it. An unknown claim binds nobody."""
    if game.duel:
        raise Refused(Reason.ONLY_KINITO)
    if not game.thrown:
        raise Refused(Reason.THROW_FIRST)
    claimant, game.holder = game.holder, game.seat_after(game.holder)
    game.standing, game.thrown = None, False
    yield ClaimUnheard(claimant, game.holder)


def doubt_turn(game: Game, _: DoubtTurn) -> Events:
    game.doubted_in = game.round
    yield TurnDoubted()


def set_aside(game: Game, action: SetAside) -> Events:
    """The table has finished the round, or the ruleta, without the cup."""
    if game.is_between_rounds:
        raise Refused(Reason.NO_DICE)
    if game.ruleta:
        game.ruleta = False
        yield from leave_open(game, OpenVerdict(Origin.RULETA, game.round - 1, 1))
        return
    standing, cup = None if game.thrown or game.cup is None else game.standing, game.cup
    verdict = OpenVerdict(Origin.TABLE, game.round, game.duel.stake if game.duel else 1, game.holder)
    verdict = replace(verdict, claim=standing.claim if standing else None, duel=game.duel is not None)
    if action.shown and standing and cup and cup.dice and not standing.shown:
        yield from reveal(game, cup.throw, cup.dice)
        truth = game.rules.is_true(standing.claim, cup.dice)
        verdict = replace(verdict, truth=truth, dice=cup.dice, worth=game.rules.worth(cup.dice), throw=cup.throw)
        verdict = replace(verdict, opener=game.holder if truth else standing.by)
    else:
        game.doubted_in = game.round
    yield from leave_open(game, verdict)
    new_round(game, verdict.opener or game.holder)


def infer_turn(game: Game, action: InferTurn) -> Events:
    holder, standing = game.present_player(action.holder).id, game.standing
    last = game.ledger.course.claimant
    was = claimant = standing.by if standing else last and last.player
    if claimant and action.claimant is not None:
        claimant = game.player(action.claimant).id
    if claimant == holder:
        claimant = game.seat_after(holder, -1)
    moved = (holder, claimant) != (game.holder, was)
    if game.ledger.course.told and (moved or not action.sure):
        raise Refused(Reason.TABLE_SAID)
    if standing and claimant:
        game.standing = replace(standing, by=game.present_player(claimant).id if claimant != was else claimant)
    game.holder, game.doubted_in = holder, None if action.sure else game.round
    yield TurnInferred(holder, claimant, action.sure, _known(game, action.likely), moved)


def attribute(game: Game, action: Attribute) -> Events:
    played, before = finished_round(game, action.round), game.ledger
    _known(game, [name for name in (action.player, action.other, *action.claimants) if name is not None])
    if played.kind is Result.VOID:
        raise Refused(Reason.NO_DRINKER)
    other = None if action.other == action.player else action.other
    event = Attributed(played.number, action.player, other, action.claimants, _known(game, action.likely))
    now = write(before, event).find(played.number) or played
    yield replace(event, was=played.drinker, drinker=now.drinker)
    yield from recount(game, before, played)


def _known(game: Game, players: Iterable[int]) -> tuple[int, ...]:
    return tuple(game.player(player).id for player in players)
