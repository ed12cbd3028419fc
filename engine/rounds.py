"""The moves that every part of the game shares. Like all handlers, they change the game given and yield events."""

from collections.abc import Iterator
from dataclasses import replace

from kinito.engine.actions import Action
from kinito.engine.dice import FACES, Dice, ordered
from kinito.engine.events import Asked, Drank, Event, Known, OpenVerdict, Origin, Revealed, Verdict, Voided, Why
from kinito.engine.peeks import learn
from kinito.engine.refusals import Reason, Refused
from kinito.engine.state import Asking, Game, Question, Roll

Events = Iterator[Event]


def real_dice(faces: tuple[int, int]) -> Dice:
    if not all(face in FACES for face in faces):
        raise Refused(Reason.BAD_FACE)
    return ordered(*faces)


def require_free_play(game: Game) -> None:
    """Before a throw, a claim or a lift. Playing on closes a question that was only a warning."""
    if game.ruleta:
        raise Refused(Reason.RULETA_FIRST)
    if game.question and game.question.freezes_play:
        raise Refused(Reason.ANSWER_FIRST)
    game.question = None


def require_cup(game: Game) -> Roll:
    if game.cup is None:
        raise Refused(Reason.NO_DICE)
    return game.cup


def ask(game: Game, question: Question) -> Events:
    game.question = question
    yield Asked(question.kind.value)


def ask_for_dice(game: Game, waiting: Action) -> Events:
    return ask(game, Question(Asking.DICE, waiting))


def reveal(game: Game, throw: int, dice: Dice) -> Events:
    learn(game, Known.DICE, [throw])
    yield Revealed(throw, dice)


def drink(game: Game, player_id: int, drinks: int, why: Why) -> Events:
    player = game.player(player_id)
    game.update(replace(player, drinks=player.drinks + drinks))
    yield Drank(player_id, drinks, why, player.water_among(drinks))


def new_round(game: Game, opener: int) -> None:
    game.holder = opener if game.player(opener).is_present else game.seat_after(opener)
    game.round += 1
    game.cup = game.standing = game.duel = game.question = None
    game.thrown = game.ruleta = False


def settle(game: Game, verdict: Verdict) -> Events:
    if game.doubted_in is None:
        game.verdict = verdict = replace(verdict, water=game.player(verdict.loser).water_among(verdict.drinks))
        yield verdict
        yield from drink(game, verdict.loser, verdict.drinks, Why.VERDICT)
    else:
        judged = verdict.claim, verdict.truth, verdict.dice, verdict.worth, verdict.throw, verdict.duel
        left = OpenVerdict(Origin.CUP, verdict.round, verdict.drinks, verdict.loser, *judged, verdict.ending)
        yield from leave_open(game, left)
    new_round(game, verdict.loser)


def leave_open(game: Game, verdict: OpenVerdict) -> Events:
    game.verdict = None
    yield verdict


def void(game: Game) -> Events:
    yield Voided(game.round)
    new_round(game, game.holder)
