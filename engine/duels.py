"""The contrakinito, closed or open."""

from dataclasses import replace

from kinito.engine.actions import GiveUp, Redirect, Throw
from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO, Dice, is_pair
from kinito.engine.events import Ending, KinitoSent, Known, Redirected, Thrown, Verdict
from kinito.engine.peeks import learn
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import Events, ask_for_dice, require_cup, require_free_play, reveal, settle
from kinito.engine.rules import DuelGoes
from kinito.engine.state import Duel, Game, Roll, Standing


def _require_duel(game: Game) -> tuple[Duel, Standing]:
    if game.duel is None or game.standing is None:
        raise Refused(Reason.NO_DUEL)
    return game.duel, game.standing


def send_kinito(game: Game, receiver: int, shown: bool) -> Events:
    game.duel = Duel(game.rules.raised(game.duel.stake) if game.duel else 1)
    yield KinitoSent(game.holder, receiver, game.duel.stake, unsure=game.doubted_in is not None)
    game.standing, game.holder, game.thrown = Standing(Claim(KINITO), game.holder, shown), receiver, False


def redirect(game: Game, action: Redirect) -> Events:
    duel, standing = _require_duel(game)
    require_free_play(game)
    # An open duel's return is sent as it lands, so it can be given its name only afterwards.
    is_free = duel.stake == 1 or game.rules.duel_goes is DuelGoes.ANYWHERE
    if game.thrown or not is_free:
        raise Refused(Reason.CANNOT_REDIRECT)
    if action.target in (standing.by, game.holder) and game.doubted_in is None:
        raise Refused(Reason.NOT_TO_SELF if action.target == standing.by else Reason.ALREADY_THEIRS)
    if action.target == standing.by:  # in doubt: then somebody else sent it
        game.standing = replace(standing, by=game.seat_after(action.target, -1))
    game.holder = game.present_player(action.target).id
    yield Redirected(action.target)


def check_kept_die(game: Game, action: Throw) -> None:
    if not (game.duel and game.duel.may_keep and action.dice):
        raise Refused(Reason.THROW_BOTH)
    lying = require_cup(game).dice
    if lying and action.dice[0] not in lying:
        raise Refused(Reason.NOT_THAT_DIE)


def count_throw(game: Game, earlier: Roll | None, action: Throw) -> Events:
    """A pair is charged like any throw, and refunded only here, once it is gone: the count never betrays it."""
    (duel, _), cup, rules = _require_duel(game), require_cup(game), game.rules
    refunded, continues = False, action.continues and earlier is not None and not rules.open_duel
    if earlier and continues:
        duel = replace(duel, throws=duel.throws - (not earlier.doubt))
    elif earlier and rules.free_pairs and not rules.open_duel:
        refunded = earlier.free or (action.after_pair and earlier.dice is None and not earlier.doubt)
        learn(game, Known.PAIR, [earlier.throw] if earlier.dice else [])
    game.duel = duel = replace(duel, throws=duel.throws - refunded)
    yield Thrown(game.holder, cup.throw, cup.doubt, refunded, continues)
    if cup.doubt:
        return
    if cup.dice and rules.free_pairs and is_pair(cup.dice):
        game.cup = replace(cup, free=not action.keeps_first or rules.is_worth_keeping(cup.dice[0]))
    if rules.open_duel:
        yield from judge_open_throw(game) if cup.dice else ask_for_dice(game, action)
    elif duel.throws >= rules.duel_throws:
        yield from _lose(game, Ending.OUT_OF_THROWS)
    else:
        game.duel = replace(duel, throws=duel.throws + 1, may_keep=rules.keep_dice)


def judge_open_throw(game: Game) -> Events:
    (duel, standing), cup = _require_duel(game), require_cup(game)
    if cup.dice is None:
        raise Refused(Reason.DICE_UNKNOWN)
    yield from reveal(game, cup.throw, cup.dice)
    if cup.dice in game.rules.kinito_throws:
        yield from send_kinito(game, standing.by, shown=True)
        return
    game.duel = replace(duel, throws=duel.throws + (not cup.free), may_keep=game.rules.keep_dice)
    if game.duel.throws >= game.rules.duel_throws:
        yield from _lose(game, Ending.OUT_OF_THROWS, cup.dice)


def give_up(game: Game, _: GiveUp) -> Events:
    return _lose(game, Ending.GAVE_UP)


def _lose(game: Game, ending: Ending, shown: Dice | None = None) -> Events:
    duel, standing = _require_duel(game)
    verdict = Verdict(ending, game.round, standing.claim, standing.by, game.holder, game.holder, duel.stake, duel=True)
    if shown:
        verdict = replace(verdict, dice=shown, worth=game.rules.worth(shown), throw=require_cup(game).throw)
    return settle(game, verdict)
