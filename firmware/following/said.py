"""What the table may have done, given a stretch of speech."""

from collections.abc import Iterator
from dataclasses import replace

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO
from kinito.engine.phrases import SPEAKER, Intent, Phrase
from kinito.engine.rules import DuelGoes, Passing
from kinito.engine.seating import find_player
from kinito.engine.state import Asking, Game
from kinito.engine.transitions import allows
from kinito.firmware.following.evidence import Land, Move
from kinito.firmware.following.hypothesis import Call, Hypothesis, Option, is_frozen
from kinito.firmware.following.scene import NEVER, Scene, chance_of
from kinito.firmware.following.seen import in_open_duel, new_round, owes_a_claim, ramp, readiness, unheard
from kinito.firmware.inputs import Heard
from kinito.firmware.odds import Habit, Hearing
from kinito.firmware.seats.marks import Placed, Spoke, Way

_MOVES = (Intent.CLAIM, Intent.PASS_ON, Intent.GIVE_UP, Intent.NEW_ROUND)
_SURRENDERS = (Intent.GIVE_UP, Intent.DRINKER)


def options(one: Hypothesis, heard: Heard, at: float, scene: Scene) -> Iterator[Option]:
    game, spoke = (
        one.game,
        () if heard.voice is None else (Spoke(at, heard.voice, _is_a_plain_claim(heard), _word(heard)),),
    )
    faintest, near = Hearing.RATTLE if scene.is_empty else 0, scene.nearness(heard)
    moves = [each for each in heard.candidates if _is_a_move(each.phrase) and each.probability >= faintest]
    talk = max(0.0, 1 - sum(each.probability for each in moves)) ** Hearing.DOUBT_POWER
    for each in moves:
        phrase, chance, call = each.phrase, each.probability * near, call_for(each.phrase, game, heard)
        talk += each.probability * _as_talk(one, phrase, call, scene, near)
        if phrase.intent is Intent.NEW_ROUND and not game.is_between_rounds:
            yield Option(chance * Habit.NEW_ROUND, new_round(one, at, scene))
        elif phrase.intent in _SURRENDERS and game.duel:
            odds = Habit.GIVE_UP_THROWN if game.thrown else Habit.GIVE_UP_UNTHROWN
            yield Option(chance * odds, (*spoke, actions.GiveUp()))
        elif phrase.intent in _SURRENDERS and owes_a_claim(one):
            yield Option(chance * Habit.OWN_UP, (*spoke, actions.OwnUp()))
        elif call and not game.ruleta:
            for odds, steps, turn in _claim(one, phrase, call, at, scene):
                voiced = spoke * (not game.is_asking(Asking.CLAIM) and not any(isinstance(s, Placed) for s in steps))
                steps = (*steps[:-1], *voiced, *steps[-1:])
                yield Option(chance * odds, steps, {"since": at + heard.seconds, **(turn or {})})
    holders = Habit.HOLDER_CRIES * chance_of(heard, Intent.SPECIAL if game.thrown else Intent.LIFT) * len(spoke)
    holders *= not (game.is_between_rounds or is_frozen(game) or game.ruleta)
    yield Option(talk * (1 - holders))
    yield Option(talk * holders, spoke)
    if owes_a_claim(one) and not scene.is_empty:
        lost = max(0.0, 1 - sum(each.probability for each in heard.candidates)) * Hearing.GARBLED
        lost += sum(each.probability * _as_unheard(each.phrase, game, heard) for each in moves)
        odds, steps, turn = unheard(one, readiness(one, at, scene, is_speaking=True), *spoke)
        yield Option(odds * near * lost, steps, {"since": at + heard.seconds, **(turn or {})})


def call_for(phrase: Phrase, game: Game, heard: Heard) -> Call | None:
    """A "y subiendo" that the rules forbid does not spoil the claim, and nor does a name that they have no use for."""
    claim = phrase.claimed(game.rules, game.standing.claim if game.standing else None)
    if claim is None or (phrase.returning and not game.duel):
        return None
    action = actions.MakeClaim(claim if game.rules.may_rise(claim) else Claim(claim.rung))
    goes_back = game.duel and game.rules.duel_goes is DuelGoes.BACK and (game.thrown or game.duel.stake > 1)
    if goes_back or not claim.is_kinito:
        return Call(action)
    if phrase.target is None:
        return Call(action, None if game.duel or heard.voice is None else Way.NEXT_OR_NAMED)
    target = find_player(game, phrase.target)
    return Call(replace(action, target=target.id), target.id) if target else Call(action, Way.ANYBODY)


def _is_a_plain_claim(heard: Heard) -> bool:
    phrase = heard.candidates[0].phrase if heard.candidates else None
    claim = phrase and not (phrase.correcting or phrase.passing) and phrase.claim
    return bool(claim and not claim.is_kinito)


def _word(heard: Heard) -> str | None:
    likely = (each.phrase for each in heard.candidates if each.probability >= Hearing.WORD_MADE_OUT)
    return next((phrase.claim.rung if phrase.claim else phrase.intent for phrase in likely), None)


def _is_a_move(phrase: Phrase) -> bool:
    return phrase.intent in _MOVES or (phrase.intent is Intent.DRINKER and phrase.target == SPEAKER)  # "bebo yo"


def _as_talk(one: Hypothesis, phrase: Phrase, call: Call | None, scene: Scene, near: float) -> float:
    game, rung = one.game, call.action.claim.rung if call else None
    if game.duel and owes_a_claim(one) and rung and rung != KINITO:
        return Habit.LAMENT
    if game.standing and not game.thrown and rung == game.standing.claim.rung and not _is_a_pass(phrase, game):
        return Habit.ECHO
    if rung == KINITO:  # the favourite heckle, but not with a name in it
        return Habit.HECKLE * (Habit.INTERRUPTION**2 if phrase.target else 1)
    hush = 2 if one.turn.called else owes_a_claim(one) and scene.looked > NEVER
    if not (game.thrown or one.turn.handed) and _is_lower(rung, game):
        hush = 3  # nobody heckles downwards: more likely the higher claim was advice, and this is the holder's
    return Habit.HECKLE * float(Habit.INTERRUPTION ** (hush * near))


def _is_lower(rung: str | None, game: Game) -> bool:
    ladder = game.rules.ladder
    return game.standing is not None and rung in ladder[: ladder.index(game.standing.claim.rung)]


def _as_unheard(phrase: Phrase, game: Game, heard: Heard) -> float:
    """The odds that it moves the turn although the cup cannot write it down."""
    if (call := call_for(phrase, game, heard)) is None:
        return phrase.relative is not None and not game.duel  # to a claim that itself went unheard
    return 0 if game.duel or allows(game, actions.MakeClaim(call.action.claim)) else Habit.TOO_LOW


def _claim(one: Hypothesis, phrase: Phrase, call: Call, at: float, scene: Scene) -> Iterator[Option]:
    """The holder's voice goes before each option's last step."""
    game, turn, claim = one.game, one.turn, call.action.claim
    natural = _naturalness(claim, game)
    if game.is_asking(Asking.CLAIM):
        if scene.peeked > scene.lifted:  # no answer: somebody has thrown unseen, and looked
            yield Option(scene.sensing.throw_like_a_fetch, (actions.SetAside(), actions.Throw(), call))
        elif not 0 <= at - scene.lifted < Habit.CRIES_DIE_DOWN:
            yield Option(Habit.ANSWER if at > scene.lifted else 1, (call,))
    elif game.duel and not game.thrown and call.action.target:
        moves = [actions.Redirect(call.action.target)] * (call.action.target != game.holder)
        yield Option(1, (*moves, Placed(call.action.target)))
    elif in_open_duel(game):
        if turn.held and claim.is_kinito:
            yield Option(1 / Habit.IDLE_LOOK, (Land(turn.held),))
    elif owes_a_claim(one):
        unlooked = max(scene.look_missed, Habit.BLIND_CLAIM)
        odds = readiness(one, at, replace(scene, look_missed=unlooked), is_speaking=True) * natural
        if phrase.correcting and at - turn.slipped <= Habit.CORRECTION:
            odds *= Habit.CORRECTED
        is_shown = claim.is_kinito and game.rules.open_kinito
        if is_shown:
            yield Option(odds * (Habit.HECKLE if call.action.target else 1), turn={"called": call})
        if not is_shown or call.action.target:
            yield Option(odds, (call,))
            yield Option(odds * Habit.SLIP, turn={"slipped": at})
    elif not game.duel and not turn.called:
        # The next player's: with the cup passed on unthrown, or after a throw that nobody saw.
        is_same = game.standing is not None and claim.rung == game.standing.claim.rung and not phrase.relative
        bare, again = natural * (not phrase.correcting), Habit.SAME_AGAIN if is_same else 1
        timely = ramp(at - turn.since, Habit.TIME_TO_PASS)
        if game.rules.unthrown_pass is not Passing.NONE:
            yield Option(timely * (1 if _is_a_pass(phrase, game) else Habit.BARE_PASS * bare * again), (call,))
        throw, odds = _missed_throw(one, at, scene, again)
        if not game.thrown and not (claim.is_kinito and game.rules.open_kinito):
            yield Option(timely * odds * bare, (throw, call))


def _missed_throw(one: Hypothesis, at: float, scene: Scene, again: float) -> tuple[Move, float]:
    sensing, game = scene.sensing, one.game
    if one.turn.held and game.is_between_rounds:
        return Land(one.turn.held), 1
    if max(one.turn.since, scene.lifted, NEVER) < scene.peeked and at - scene.peeked < Habit.LOOK_TO_CLAIM:
        is_likely = scene.was_fetched or game.is_between_rounds
        return actions.Throw(), sensing.throw_like_a_fetch if is_likely else sensing.throw_like_a_look * again
    has_had_time = at - one.turn.since >= Habit.SPURT and scene.open_since is None
    return actions.Throw(), sensing.throw_missed * has_had_time * again


def _is_a_pass(phrase: Phrase, game: Game) -> bool:
    """In so many words, or as *parejas y subiendo*. A bare claim is more often a heckle."""
    last, claim = game.standing and game.standing.claim, phrase.claim
    if last and claim and last.is_pair and last.rising and claim.is_pair and claim.rung != last.rung:
        return claim.rising or game.rules.unthrown_pass is Passing.RISING_PAIRS or phrase.passing
    return phrase.intent is Intent.PASS_ON or phrase.passing


def _naturalness(claim: Claim, game: Game) -> float:
    """Players climb a little at a time, and hecklers leap."""
    if game.duel or claim.rung not in game.rules.ladder:
        return 1.0
    if claim.is_kinito:
        return Habit.KINITO
    floor = game.rules.height(game.standing.claim.rung) if game.standing else 0
    return max(Habit.WILDEST_LEAP, Habit.EACH_RUNG_SKIPPED ** max(0, game.rules.height(claim.rung) - floor - 2))
