"""What the table may have done, given what the camera saw or a button told."""

from collections.abc import Iterator

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO
from kinito.engine.phrases import Intent
from kinito.engine.state import Game
from kinito.firmware.following.evidence import Evidence, Land, Lapse, Rest
from kinito.firmware.following.hypothesis import Call, Hypothesis, Option, is_frozen
from kinito.firmware.following.scene import NEVER, Scene
from kinito.firmware.inputs import Pressed
from kinito.firmware.odds import Habit
from kinito.firmware.seats.marks import Mark, Passed, Way
from kinito.vision import Doubt
from kinito.vision.tracking.events import Looked, Skidded, Uncovered

NOTHING = Option(1.0)
_SEEN_BY_ALL = (Doubt.COCKED, Doubt.STACKED)  # the table throws these again, whatever the cup thinks


def options(one: Hypothesis, evidence: Evidence, at: float, scene: Scene) -> list[Option]:
    game, turn = one.game, one.turn
    is_just_lifted = at - scene.lifted < Habit.STILL_LIFTING
    match evidence:
        case Rest() if not (is_just_lifted and evidence.dice is None and (is_frozen(game) or game.is_between_rounds)):
            return list(_rest(one, evidence, at, scene))
        case Looked() if scene.looked == NEVER and not game.is_between_rounds and not is_frozen(game):
            return [NOTHING if owes_a_claim(one) else Option(Habit.IDLE_LOOK)]
        case Looked() if game.is_between_rounds and scene.came_back:  # that was the opener's throw, or idle hands
            return [NOTHING, Option(scene.sensing.throw_like_a_fetch, (actions.Throw(),))]
        case Skidded() if at - scene.skidded < Habit.ONE_SLIDE:
            pass
        case Skidded() if owes_a_claim(one):
            silent = unheard(one, scene.hears * scene.silent * readiness(one, at, scene))
            return [Option(scene.sensing.knock), silent._replace(turn={**(silent.turn or {}), "handed": True})]
        case Skidded():
            return [Option(scene.sensing.knock if turn.handed or game.is_between_rounds else 1, turn={"handed": True})]
        case Lapse.SETTLED | Uncovered() if turn.held and in_open_duel(game):
            # Nobody peeks at dice that everybody may see: those may be the next round's first throw.
            return [NOTHING if evidence is Lapse.SETTLED and scene.peeked > NEVER else Option(1, (Land(turn.held),))]
        case Uncovered() if in_open_duel(game) and (scene.hides_dice or (game.thrown and scene.came_back)):
            return [NOTHING if is_just_lifted else Option(1, (actions.Throw(),))]
        case Uncovered() if scene.hides_dice:
            named = Habit.UNCOVERED * scene.called(Intent.SPECIAL, at)
            return [NOTHING, *_lift(one, at, scene, Habit.UNCOVERED), *_show(one, named, scene)]
        case Lapse.BARED | Lapse.STUDIED if not in_open_duel(game):
            return list(_in_the_open(one, evidence is Lapse.STUDIED, at, scene))
        case Lapse.KEPT_AWAY if not game.thrown or turn.unheard:
            return [NOTHING, *_lift(one, at, scene, Habit.CRIED_BARED)]
        case Pressed.BOTH_TAP:
            return [Option(1, new_round(one, at, scene))]
        case Pressed() if game.thrown or not is_just_lifted or (game.standing and not game.question):
            is_held = evidence is Pressed.BIG_HOLD
            moves = [*_lift(one, at, scene, Habit.LEAN if is_held else 1), *_show(one, is_held, scene)]
            return moves or [Option(Habit.HURRY)]
    return [NOTHING]


def in_open_duel(game: Game) -> bool:
    return game.duel is not None and game.rules.open_duel


def owes_a_claim(one: Hypothesis) -> bool:
    game = one.game
    return game.thrown and not (one.turn.unheard or one.turn.called or in_open_duel(game) or is_frozen(game))


def ramp(seconds: float, span: tuple[float, float]) -> float:
    """The odds of something that takes between those two times."""
    return min(1, max(Habit.HURRY, (seconds - span[0]) / (span[1] - span[0])))


def readiness(one: Hypothesis, at: float, scene: Scene, is_speaking: bool = False) -> float:
    """The odds that the thrower could have claimed by now, or could be beginning to."""
    has_looked = scene.looked > NEVER or (scene.went_on_the_shaker and is_speaking)
    odds = 1 if has_looked else scene.look_missed
    if one.game.cup and one.game.cup.doubt in _SEEN_BY_ALL:
        odds *= Habit.CLAIM_COCKED
    if is_speaking:
        return odds * (1 if scene.was_fetched else ramp(at - scene.looked, Habit.TIME_TO_LOOK))
    return odds * ramp(scene.time_to_claim(at), Habit.TIME_TO_CLAIM)


def unheard(one: Hypothesis, odds: float, *spoke: Mark) -> Option:
    """The holder has claimed, and the words were not made out. In a duel there is only one claim."""
    if one.game.duel:
        return Option(odds, (*spoke, Call(actions.MakeClaim(Claim(KINITO)))))
    return Option(odds, (*spoke, Passed(Way.NEXT)), {"unheard": True})


def new_round(one: Hypothesis, at: float, scene: Scene) -> tuple[actions.Action, ...]:
    game = one.game
    came_off = scene.longest_open is not None and (game.standing is not None or one.turn.unheard)
    if game.ruleta or game.duel or is_frozen(game) or came_off:
        return (_set_aside(game, at, scene),)
    return () if game.is_between_rounds else (actions.Void(),)


def _set_aside(game: Game, at: float, scene: Scene) -> actions.SetAside:
    can_be_judged = game.standing is not None and not game.thrown and not game.standing.shown
    return actions.SetAside(shown=can_be_judged and scene.open_for(at) >= Habit.BARED)


def _rest(one: Hypothesis, rest: Rest, at: float, scene: Scene) -> Iterator[Option]:
    game, land = one.game, Land(rest)
    phantom = scene.sensing.look_like_a_throw if owes_a_claim(one) else scene.sensing.pass_like_a_throw
    yield Option(phantom * (rest.dice is None))
    if game.ruleta or is_frozen(game):
        is_part_of_it = at - scene.lifted < Habit.STILL_LIFTING or (game.ruleta and rest.dice == 1)
        yield Option(1, (land,) if is_part_of_it else (actions.SetAside(), land))
    elif game.is_between_rounds:
        yield Option(1, (land,))
    elif in_open_duel(game):
        yield Option(1, turn={"held": None if rest.dice is None else rest})
        yield Option(Habit.SETTLED_DUEL, (actions.SetAside(), land))
    else:
        # A die is kept only by whoever has just thrown, and in a spurt of shaking nobody has had time to play.
        spurt = Habit.DUEL_SPURT if game.duel else Habit.SPURT
        is_spurt = scene.looked == NEVER and scene.pause_before(at) <= spurt and not (rest.kept and game.duel)
        yield from _new_turn(one, land, at, scene, Habit.HURRY if rest.kept or is_spurt else 1)
        if owes_a_claim(one):
            yield Option(1, (Land(rest, continues=True),)) if is_spurt else _thrown_again(game, rest, at, scene)


def _thrown_again(game: Game, rest: Rest, at: float, scene: Scene) -> Option:
    doubt, spent = game.cup and game.cup.doubt, game.duel.throws - game.rules.duel_throws if game.duel else None
    if spent is None:
        again = Habit.LATE_SECOND_THROW if scene.time_to_claim(at) > Habit.SECOND_THOUGHTS else Habit.SECOND_THROW
        odds = 1 if doubt in _SEEN_BY_ALL else Habit.THROW_AGAIN_UNREAD if doubt else again
        return Option(odds, (Land(rest),))
    if rest.dice is None:  # unseen, any of its throws may have been a free pair, so only the duellist can lose it
        return Option(1, (Land(rest, continues=spent >= -1),))
    # The throw that loses a duel is often the loser's first of the next round.
    return Option(1, (Land(rest),)) if spent < 0 else Option(Habit.SPARE_DUEL_THROW, (Land(rest),), {"held": rest})


def _new_turn(one: Hypothesis, land: Land, at: float, scene: Scene, odds: float) -> Iterator[Option]:
    """The cup has gone on: to a player who believed the claim, or to the next round."""
    game, open_for, aside = one.game, scene.open_for(at), (_set_aside(one.game, at, scene), land)
    settled = Habit.SETTLED_COVERED if scene.longest_open is None else Habit.SETTLED_FETCHED
    if scene.went_on_the_shaker and scene.left and land.rest.known - scene.left > Habit.A_THROW:
        settled = Habit.SETTLED_BARED if scene.cries_while_away else Habit.SETTLED_FETCHED
    if open_for >= Habit.BARED and not (game.standing and game.standing.shown and not game.thrown):
        settled = Habit.SETTLED_STUDIED if open_for >= Habit.STUDIED else Habit.SETTLED_BARED
    # Somebody may have given up, or owned up, unheard.
    given_up = scene.hears * (Habit.SETTLED_DUEL if game.duel or one.turn.called else Habit.SETTLED_COVERED)
    if one.turn.called:
        yield Option(odds * max(settled, given_up), (Passed(one.turn.called.way or Way.NEXT, is_claim=False), *aside))
        return
    claimed, timely = NOTHING, ramp(min(at, scene.left or at) - one.turn.since, Habit.HAND_OVER)
    if owes_a_claim(one):
        claimed = unheard(one, scene.hears * scene.silent * readiness(one, at, scene))
    believed = Land(land.rest, after_unheard=game.thrown and not game.duel)
    yield Option(odds * claimed.odds * timely, (*claimed.steps, believed))
    yield Option(odds * claimed.odds * settled, (*claimed.steps[: not game.duel], *aside))
    if game.duel or (game.standing and owes_a_claim(one)):
        yield Option(odds * given_up * (1 if game.duel else readiness(one, at, scene)), (actions.SetAside(), land))


def _in_the_open(one: Hypothesis, is_studied: bool, at: float, scene: Scene) -> Iterator[Option]:
    cried = scene.called(Intent.LIFT, at) * (Habit.CRIED_STUDIED if is_studied else Habit.CRIED_BARED)
    yield Option(Habit.OWN_DICE_BARED if is_studied and owes_a_claim(one) else 1)
    yield from _lift(one, at, scene, Habit.CRIED_BARED if one.turn.called else cried)
    named = scene.called(Intent.SPECIAL, at) * Habit.NAMED_SPECIAL
    if not (one.game.cup and one.game.cup.doubt):
        unchallenged = max(Habit.HECKLE, 1 - scene.called(Intent.LIFT, at))
        yield from _show(one, named + is_studied * unchallenged * Habit.SILENT_SPECIAL, scene)


def _lift(one: Hypothesis, at: float, scene: Scene, odds: float) -> Iterator[Option]:
    game, turn = one.game, one.turn
    if game.ruleta or is_frozen(game):
        return
    if turn.called:
        yield Option(odds, (turn.called,))
    elif in_open_duel(game) and turn.held:
        yield Option(odds, (Land(turn.held),) * (scene.peeked == NEVER))
    elif turn.unheard:
        yield Option(odds, (actions.AskClaim(),))
    elif owes_a_claim(one):
        yield Option(odds * scene.silent * readiness(one, at, scene), (Passed(Way.NEXT), actions.AskClaim()))
    elif game.standing and not game.standing.shown and not game.thrown:
        yield Option(odds, (actions.Lift(),))


def _show(one: Hypothesis, odds: float, scene: Scene) -> Iterator[Option]:
    game = one.game
    if game.rules.specials and not game.duel and owes_a_claim(one):
        yield Option(odds, (actions.Show(),))
    elif game.rules.specials and scene.hides_dice and game.is_between_rounds:
        yield Option(odds, (actions.Throw(), actions.Show()))
