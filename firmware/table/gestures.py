"""What the base's buttons do apart from playing a turn, so that a table with no phone out is never stuck."""

import logging

from kinito.engine import actions
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rule_files import load_rules
from kinito.engine.state import MAX_SEATS, Game
from kinito.firmware.devices.system import power_off
from kinito.firmware.inputs import Counted, Input, Pressed
from kinito.firmware.news import Alert
from kinito.firmware.table.table import Table
from kinito.vision.tracking.events import Landed, Shaken

log = logging.getLogger(__name__)


def meant(table: Table, message: Input) -> Input:
    """A count of one names the first seat, if the cup has asked for a seat. Otherwise it is both buttons."""
    game = table.keeper.game
    is_asked = game is not None and not game.ended and game.is_between_rounds and bool(game.open_verdicts)
    return Pressed.BOTH_TAP if message == Counted(1) and not is_asked else message


def take(table: Table, message: Input) -> bool:
    """Whether the input is used up. A first throw starts a game, and is then still to be played."""
    game, is_press = table.keeper.game, isinstance(message, Pressed | Counted)
    if message is Pressed.BOTH_HOLD:
        _switch_off(table)
    elif table.sitting.paused:
        if is_press:
            table.sitting.pause(False)
            table.tell(Alert.READY)
        return is_press
    elif game is None or game.ended:
        return _start(table, message, is_first=game is None)
    elif isinstance(message, Counted):
        _count(table, game, message.taps)
    else:
        return False
    return True


def _start(table: Table, message: Input, is_first: bool) -> bool:
    """After an ended game it takes both buttons, so that nobody clears the ranking by fiddling with the dice."""
    is_throw = isinstance(message, Landed | Shaken)
    if not (isinstance(message, Counted) or message is Pressed.BOTH_TAP) and not (
        is_first and (is_throw or message is Pressed.BIG_TAP)
    ):
        return False
    seats = message.taps if isinstance(message, Counted) else table.settings.table.seats
    start = actions.Start(tuple(_numbered(seat) for seat in range(seats)))
    table.start(load_rules(table.settings.table.rules), start, numbered=True)
    return not is_throw


def _count(table: Table, game: Game, taps: int) -> None:
    if game.duel:
        table.apply(actions.GiveUp())
    elif not game.is_between_rounds:
        raise Refused(Reason.BETWEEN_ROUNDS)
    elif game.open_verdicts:
        if taps > len(game.seated):
            raise Refused(Reason.UNKNOWN_PLAYER)
        table.apply(actions.NameDrinker(game.seated[taps - 1].id))
    elif taps > MAX_SEATS:
        raise Refused(Reason.TOO_MANY_PLAYERS)
    elif table.keeper.is_numbered:
        for player in reversed(game.seated[taps:]):
            table.apply(actions.Leave(player.id))
        for seat in range(len(game.seated), taps):
            table.apply(actions.Join(_numbered(seat)))
    else:
        raise Refused(Reason.NO_QUESTION)


def _numbered(seat: int) -> actions.Profile:
    return actions.Profile(f"Jugador {seat + 1}")


def _switch_off(table: Table) -> None:
    if power_off():
        table.tell(Alert.GOODBYE)
    else:
        log.warning("Only the installed service can switch the machine off. Stop this one with Ctrl-C.")
