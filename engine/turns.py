"""An ordinary turn: throw, claim, lift."""

from kinito.engine import duels, unheard
from kinito.engine.actions import Lift, MakeClaim, OwnUp, Throw
from kinito.engine.claims import Claim
from kinito.engine.dice import Dice
from kinito.engine.events import Claimed, Ending, Thrown, Verdict
from kinito.engine.peeks import number_throw
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import Events, ask, ask_for_dice, real_dice, require_cup, require_free_play, reveal, settle
from kinito.engine.rules import DuelGoes, Passing, RuleSet
from kinito.engine.state import Asking, Game, Question, Roll, Standing


def throw(game: Game, action: Throw) -> Events:
    warning = game.question if action.continues and not action.after_unheard and game.thrown else None
    require_free_play(game)
    game.question = warning
    dice = real_dice(action.dice) if action.dice else None
    if action.after_unheard:
        yield from unheard.pass_unheard(game)
    if action.keeps_first:
        duels.check_kept_die(game, action)
    yield from land(game, Roll(number_throw(game, action), dice, doubt=action.doubt), action)


def land(game: Game, cup: Roll, action: Throw) -> Events:
    earlier = game.cup if game.thrown else None
    game.cup, game.thrown = cup, True
    if game.duel:
        yield from duels.count_throw(game, earlier, action)
        return
    yield Thrown(game.holder, cup.throw, cup.doubt, continues=action.continues and earlier is not None)
    if earlier and not earlier.doubt and not action.continues:
        yield from ask(game, Question(Asking.SECOND_THROW, earlier=earlier))


def check_claim(game: Game, claim: Claim) -> None:
    """Looks at no dice, so the claims that it allows are public."""
    rules = game.rules
    if game.duel and rules.open_duel:
        raise Refused(Reason.OPEN_DUEL)
    if claim.rung not in rules.ladder:
        raise Refused(Reason.NOT_ON_LADDER)
    if game.duel and not claim.is_kinito:
        raise Refused(Reason.ONLY_KINITO)
    if claim.rising and not rules.may_rise(claim):
        raise Refused(Reason.CANNOT_RISE)
    last = game.standing.claim if game.standing and not game.duel else None
    if not game.thrown and not (last and game.cup and _may_pass(rules, last, claim)):
        raise Refused(Reason.THROW_FIRST)
    if last:
        rise = rules.height(claim.rung) - rules.height(last.rung)
        if rise <= 0 and (rules.must_beat or last.rising):
            raise Refused(Reason.MUST_BEAT)
        if rise < 0:
            raise Refused(Reason.TOO_LOW)


def _may_pass(rules: RuleSet, last: Claim, claim: Claim) -> bool:
    if claim.is_kinito and rules.kinito_needs_throw:
        return False
    if rules.unthrown_pass is Passing.RISING_PAIRS:
        return last.is_pair and last.rising and claim.is_pair
    return rules.unthrown_pass is Passing.ANY


def claim(game: Game, action: MakeClaim) -> Events:
    require_free_play(game)
    check_claim(game, action.claim)
    receiver, cup = _receiver(game, action), require_cup(game)
    is_open = action.claim.is_kinito and game.rules.open_kinito
    if is_open and cup.dice is None:
        yield from ask_for_dice(game, action)
        return
    if receiver == game.holder:  # in doubt: then somebody else holds the cup
        game.holder = game.seat_after(receiver, -1)
    if game.confessions and cup.dice and cup not in game.untold:
        game.untold += (cup,)
    named, unsure = action.target is not None, game.doubted_in is not None
    yield Claimed(game.holder, action.claim, receiver, cup.throw, not game.thrown, named, unsure)
    if is_open and cup.dice:
        yield from reveal(game, cup.throw, cup.dice)
        verdict = _judge(game, Ending.OPEN_KINITO, Standing(action.claim, game.holder), receiver, cup.dice)
        if not verdict.truth:
            yield from settle(game, verdict)
            return
    if action.claim.is_kinito:
        yield from duels.send_kinito(game, receiver, shown=is_open)
    else:
        game.standing, game.holder, game.thrown = Standing(action.claim, game.holder), receiver, False


def _receiver(game: Game, action: MakeClaim) -> int:
    if action.target is not None and not action.claim.is_kinito:
        raise Refused(Reason.TAKES_NO_NAME)
    is_sure = game.doubted_in is None
    if game.duel and game.standing:
        if action.target in (None, game.standing.by):
            return game.standing.by
        if is_sure and game.rules.duel_goes is DuelGoes.BACK:
            raise Refused(Reason.BACK_TO_RIVAL)
    if is_sure and action.target == game.holder:
        raise Refused(Reason.NOT_TO_SELF)
    return game.seat_after(game.holder) if action.target is None else game.present_player(action.target).id


def lift(game: Game, action: Lift) -> Events:
    require_free_play(game)
    if game.duel and game.rules.open_duel and game.thrown:
        raise Refused(Reason.OPEN_DUEL)
    if game.thrown:
        raise Refused(Reason.ALREADY_THROWN)
    if game.standing is None:
        raise Refused(Reason.NO_CLAIM)
    if game.standing.shown:
        raise Refused(Reason.ALREADY_SHOWN)
    cup = require_cup(game)
    if cup.dice is None:
        yield from ask_for_dice(game, action)
        return
    yield from reveal(game, cup.throw, cup.dice)
    yield from settle(game, _judge(game, Ending.LIFT, game.standing, game.holder, cup.dice))


def own_up(game: Game, _: OwnUp) -> Events:
    require_free_play(game)
    last = game.ledger.course.claimant  # also of a claim that went unheard
    claimant = game.standing.by if game.standing else last and last.player
    if game.duel or not claimant:
        raise Refused(Reason.NOTHING_TO_REACH)
    if not game.thrown:
        raise Refused(Reason.THROW_FIRST)
    claim = game.standing.claim if game.standing else None
    return settle(game, Verdict(Ending.OWNED_UP, game.round, claim, claimant, game.holder, game.holder, 1))


def _judge(game: Game, ending: Ending, standing: Standing, rival: int, dice: Dice) -> Verdict:
    cup, truth = require_cup(game), game.rules.is_true(standing.claim, dice)
    return Verdict(
        ending,
        game.round,
        standing.claim,
        claimant=standing.by,
        rival=rival,
        loser=rival if truth else standing.by,
        drinks=game.duel.stake if game.duel else 1,
        truth=truth,
        dice=dice,
        worth=game.rules.worth(dice),
        throw=cup.throw,
        duel=game.duel is not None,
        disturbed=cup.disturbed,
    )
