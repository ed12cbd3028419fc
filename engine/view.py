"""The public view. It is drawn from a blinded copy of the game, so it cannot depend on hidden dice."""

from contextlib import suppress

from kinito.engine import actions
from kinito.engine.codec import Json, encode
from kinito.engine.confessions import as_confession, as_they_stand
from kinito.engine.events import Event, Known
from kinito.engine.history import Step
from kinito.engine.ledger.entries import Result
from kinito.engine.ledger.naming import likely_drinkers
from kinito.engine.listing import last_round, offer
from kinito.engine.peeks import is_known, peeked
from kinito.engine.refusals import Refused
from kinito.engine.rule_files import rules_to_table
from kinito.engine.state import Asking, Game
from kinito.engine.totals import question_of
from kinito.engine.transitions import allows
from kinito.engine.turns import check_claim


def public_view(step: Step) -> Json:
    game = step.game.blinded()
    standing, duel, cup, question, ledger = game.standing, game.duel, game.cup, game.question, game.ledger
    return {
        "rules": rules_to_table(game.rules),
        "unit": game.unit.value,
        "players": [{**encode(player), "water": bool(player.water_among(1))} for player in game.players],
        "reversed": game.reversed,
        "round": game.round,
        "phase": _phase(game),
        "turn": game.holder,
        "needed": [player.id for player in game.players if game.needs(player.id)],
        "thrown": game.thrown,
        "doubt": cup.doubt if cup and game.thrown else None,
        "dice_seen": bool(cup and is_known(game, Known.DICE, cup.throw)),
        "peeked": encode(peeked(game)),
        "peeks": [_untagged(peek) for peek in game.memory.peeks],
        "claim": standing and str(standing.claim),
        "claimant": standing and standing.by,
        "claimant_unsure": bool(standing and game.doubted_in is not None),
        "duel": duel and {"stake": duel.stake, "throws": duel.throws},
        "question": question and question.kind.value,
        "table_rules": encode(game.table_rules),
        "verdict": game.verdict and _untagged(game.verdict),
        "open_verdicts": [
            _untagged(question_of(played)) | {"likely": list(likely_drinkers(played))} for played in ledger.open_rounds
        ],
        "last_round": last_round(game),
        "offer": offer(game),
        "debts": [{"round": d.round, "effect": d.effect.value, "player": ledger.debtor(d)} for d in ledger.debts],
        "likely": [] if game.doubted_in is None else list(ledger.course.likely or [game.holder]),
        "confessions": game.confessions,
        "bluff": as_confession(next(as_they_stand(game, filter(None, [game.bluff])), None)),
        "turn_unsure": game.doubted_in is not None,
        "confessed": game.confessed,
        "claims": legal_claims(game),
        "can": _possible_actions(game) + [actions.Undo.tag] * (step.undo_to is not None),
    }


def _untagged(event: Event) -> Json:
    return {key: value for key, value in encode(event).items() if key != "type"}


def _phase(game: Game) -> str:
    if game.ended:
        return "ended"
    if game.duel:
        return "duel"
    if game.ruleta:
        return "ruleta"
    return "between_rounds" if game.is_between_rounds else "round"


def legal_claims(game: Game) -> list[str]:
    if game.ended or game.ruleta or game.is_asking(Asking.DICE):
        return []
    legal = []
    for claim in game.rules.claims():
        with suppress(Refused):
            check_claim(game, claim)
            legal.append(str(claim))
    return legal


def _possible_actions(game: Game) -> list[str]:
    """The moves that come and go, each tried with arguments that will do if any will."""
    any_dice, holder = (3, 4), game.holder
    tries = [
        actions.Throw(),
        actions.Lift(),
        actions.OwnUp(),
        actions.Show(),
        *(actions.Redirect(player.id) for player in game.seated if game.duel),
        actions.GiveUp(),
        actions.Ruleta(1),
        actions.HandOut((holder, holder, holder)),
        actions.SetRule("-"),
        actions.Breach(holder),
        actions.Fine(holder),
        actions.EnterDice(any_dice),
        actions.Dismiss(),
    ]
    can = list(dict.fromkeys(action.tag for action in tries if allows(game, action)))
    judged = next((played for played in reversed(game.ledger.rounds) if played.kind is Result.VERDICT), None)
    can += [actions.NameDrinker.tag] * any(played.drinks for played in game.ledger.rounds)
    return can + [actions.CorrectDice.tag] * bool(judged and judged.dice)
