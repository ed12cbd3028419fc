"""What the cup asks for, or complains of, when speech or a press has moved nothing."""

from kinito.engine import actions
from kinito.engine.phrases import Intent
from kinito.engine.refusals import Refused
from kinito.engine.state import Game
from kinito.engine.transitions import allows
from kinito.engine.turns import check_claim
from kinito.firmware.following.said import call_for
from kinito.firmware.following.scene import chance_of
from kinito.firmware.inputs import Heard
from kinito.firmware.notices import Kind
from kinito.firmware.odds import Enough
from kinito.firmware.seats.marks import Way
from kinito.firmware.table.table import Table

_MOST_OFFERED = 3


def after_speech(table: Table, heard: Heard, game: Game, is_overtaken: bool = False) -> None:
    """`is_overtaken`: a hand has moved the game since it was said, so the phones can only offer it."""
    is_open_duel = game.duel is not None and game.rules.open_duel
    if not game.thrown or is_open_duel or (game.question and game.question.freezes_play):
        return
    calls = [(call, each.probability) for each in heard.candidates if (call := call_for(each.phrase, game, heard))]
    legal = [call for call, _ in calls if allows(game, actions.MakeClaim(call.action.claim))]
    claims = [call.action.claim for call in legal[:_MOST_OFFERED]]
    is_clear = bool(calls) and calls[0][1] >= Enough.TO_END_A_ROUND
    if is_overtaken:
        if is_clear and legal:
            table.ask_again(Kind.LATE, claims=claims[:1], target=legal[0].action.target)
    elif chance_of(heard, Intent.SPECIAL) >= Enough.TO_END_A_ROUND and game.rules.specials and not game.duel:
        table.ask_again(Kind.SHOW_IT)
    elif is_clear and calls[0][0] not in legal:
        try:
            check_claim(game, calls[0][0].action.claim)
        except Refused as refusal:
            table.ask_again(Kind.REFUSED, refusal.reason)
    elif is_clear and legal[0].way is Way.ANYBODY:
        table.ask_again(Kind.UNKNOWN_NAME, claims=claims[:1])
    elif legal and sum(chance for _, chance in calls) >= Enough.TO_OFFER:
        table.ask_again(Kind.UNSURE, claims=claims)
