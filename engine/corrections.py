"""A person puts the cup right: about the round, the turn, a name or the dice."""

from collections.abc import Callable
from dataclasses import replace

from kinito.engine import duels
from kinito.engine.actions import CorrectDice, GiveTurn, MoveDrink, MoveRounds, NameDrinker, NameShower, Void
from kinito.engine.dice import Dice
from kinito.engine.events import (
    Corrected,
    DrinkerNamed,
    DrinkMoved,
    Ending,
    RoundsMoved,
    ShowerNamed,
    TurnGiven,
)
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Result, Round, Word
from kinito.engine.ledger.writing import write
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import Events, real_dice, void
from kinito.engine.state import MAX_SEATS, Asking, Duel, Game, Roll
from kinito.engine.totals import question_of, recount, verdict_of


def void_round(game: Game, _: Void) -> Events:
    return void(game)


def give_turn(game: Game, action: GiveTurn) -> Events:
    player, before = game.present_player(action.player).id, game.ledger
    if action.claimant is not None:
        if game.standing is None:
            raise Refused(Reason.NO_CLAIM)
        if action.claimant == player:
            raise Refused(Reason.OWN_CLAIM)
        if action.claimant != game.standing.by:
            game.standing = replace(game.standing, by=game.present_player(action.claimant).id)
    elif game.standing and game.standing.by == player:
        # Nobody lifts their own claim: the cup must have come back from whoever we thought had it.
        game.standing = replace(game.standing, by=game.holder)
    if game.is_asking(Asking.SECOND_THROW):
        game.question = None
    game.holder, game.doubted_in = player, None
    yield TurnGiven(player, game.standing.by if game.standing else None)
    if before.latest and before.latest.effect:  # it may have said who showed that special
        yield from recount(game, before, before.latest)


def finished_round(game: Game, number: int) -> Round:
    played = game.ledger.find(number)
    if played is None:
        raise Refused(Reason.NO_SUCH_ROUND)
    return played


def _chosen(game: Game, number: int | None, suits: Callable[[Round], object], otherwise: Reason) -> Round:
    """By default, the latest that suits."""
    rounds = reversed(game.ledger.rounds) if number is None else [finished_round(game, number)]
    played = next(filter(suits, rounds), None)
    if played is None:
        raise Refused(otherwise)
    return played


def name_drinker(game: Game, action: NameDrinker) -> Events:
    before, number = game.ledger, action.round
    if number is None and (unanswered := before.open_rounds):
        number = unanswered[-1].number
    played = _chosen(game, number, lambda one: one.drinks, Reason.NO_DRINKER if number else Reason.NO_QUESTION)
    player = None if action.player is None else game.player(action.player).id
    if (played.drinker, played.drinker_word) == (player, Word.PERSON):
        raise Refused(Reason.ALREADY_SO)
    yield DrinkerNamed(played.number, player, played.drinker)
    yield from _follow(game, before, played)


def name_shower(game: Game, action: NameShower) -> Events:
    before, played = game.ledger, _chosen(game, action.round, lambda one: one.effect, Reason.NO_SHOWER)
    if (played.player, played.word) == (game.player(action.player).id, Word.PERSON):
        raise Refused(Reason.ALREADY_SO)
    yield ShowerNamed(played.number, action.player)
    yield from _follow(game, before, played)


def move_rounds(game: Game, action: MoveRounds) -> Events:
    before = game.ledger
    if finished_round(game, action.first).number > finished_round(game, action.last).number:
        raise Refused(Reason.NO_SUCH_ROUND)
    if abs(action.seats) >= MAX_SEATS:
        raise Refused(Reason.BAD_SHIFT)
    yield RoundsMoved(action.first, action.last, action.seats)
    if game.ledger.rounds == before.rounds:
        raise Refused(Reason.ALREADY_SO)
    yield from _follow(game, before)


def move_drink(game: Game, action: MoveDrink) -> Events:
    before = game.ledger
    if not 1 <= action.drink <= len(before.loose):
        raise Refused(Reason.NO_SUCH_DRINK)
    was, player = (
        before.loose[action.drink - 1].player,
        None if action.player is None else game.player(action.player).id,
    )
    if player == was:
        raise Refused(Reason.ALREADY_SO)
    yield DrinkMoved(action.drink, was, player)
    yield from recount(game, before)


def _follow(game: Game, before: Ledger, answered: Round | None = None) -> Events:
    """The turn, where the ledger has moved it, and the score."""
    course, was = game.ledger.course, before.course
    if course.holder != was.holder and (course.holder.sure or course.holder.player != was.holder.player):
        game.holder = course.holder.player
    last, last_was = course.claimant, was.claimant
    if game.standing and last and last_was and last != last_was and (last.sure or last.player != last_was.player):
        game.standing = replace(game.standing, by=last.player)
    if game.standing and game.standing.by == game.holder:
        game.standing = replace(game.standing, by=game.seat_after(game.holder, -1))
    is_counted_again = course is not was and course.holder.sure and (not course.claimant or course.claimant.sure)
    if is_counted_again and game.doubted_in != game.round:
        game.doubted_in = None
    return recount(game, before, answered)


def correct_dice(game: Game, action: CorrectDice) -> Events:
    dice, before = real_dice(action.dice), game.ledger
    played = _chosen(game, action.round, lambda one: one.kind is Result.VERDICT, Reason.NOTHING_TO_CORRECT)
    if played.dice is None:
        raise Refused(Reason.NOTHING_TO_CORRECT)
    yield Corrected(played.dice, dice, played.number)
    was_lifted = played.ending in (Ending.LIFT, None)
    if not was_lifted and dice in game.rules.kinito_throws:
        yield from _resume_duel(game, played, dice)
    else:
        truth = game.rules.is_true(played.claim, dice) if was_lifted and played.claim else played.truth
        judged = replace(question_of(played), dice=dice, worth=game.rules.worth(dice), truth=truth)
        ledger = write(game.ledger, judged)
        now = ledger.find(played.number) or played
        yield verdict_of(ledger, now) or replace(judged, opener=now.hand.player)
        if game.ledger.course.holder.player != before.course.holder.player:
            game.holder = game.ledger.course.holder.player
    yield from recount(game, before)


def _resume_duel(game: Game, played: Round, dice: Dice) -> Events:
    """The throw that lost was a kinito after all, so it goes on its way."""
    if game.ended or not game.is_between_rounds or game.round != played.number + 1:
        raise Refused(Reason.PLAY_WENT_ON)
    names, other = game.ledger.attribution(played.number), played.other_hand or played.hand
    game.holder = game.present_player(played.player or played.hand.player).id
    receiver = game.present_player((names and names.other) or other.player).id
    game.round, game.cup = played.number, Roll(played.throw or 0, dice)
    game.duel = Duel(played.drinks) if played.duel else None
    yield from duels.send_kinito(game, game.seat_after(receiver) if receiver == game.holder else receiver, shown=True)
