"""Acts on what the phones ask. A refusal goes back to the phone that asked, and no further."""

from kinito.engine import actions
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rule_files import SHIPPED, RulesError, load_rules
from kinito.firmware.health import Part
from kinito.firmware.senses.eye import Eye
from kinito.firmware.table import requests
from kinito.firmware.table.refusals import refusal
from kinito.firmware.table.requests import Command
from kinito.firmware.table.table import INFERENCES, Table

# Doing these twice is doing them once.
_NEVER_STALE = (
    *(requests.Pause, requests.Quiet, requests.Announce, requests.ForgetRules),
    *(requests.KeepPlaying, requests.RaceTap, requests.Calibrate),
)
# A tap made while the dice were still settling is about those dice.
_OUTLIVE_A_THROW = (actions.MakeClaim, actions.Lift, actions.Show)


class Phones:
    def __init__(self, table: Table, eye: Eye | None) -> None:
        self._table, self._eye = table, eye

    def handle(self, state: int | None, asked: actions.Action | Command) -> None:
        """A replayed tap has no state: it was fresh when it was made."""
        table = self._table
        if isinstance(asked, actions.Expose):
            table.expose(asked)
            return
        if state is not None and not isinstance(asked, _NEVER_STALE) and self._is_stale(state, asked):
            raise refusal("stale")
        if isinstance(asked, actions.Confess) and table.keeper.game is None and table.keeper.last_game_id:
            asked = requests.ConfessGame(table.keeper.last_game_id)  # it ended before a restart
        if isinstance(asked, actions.Action):
            table.apply(requests.understood(asked, table.keeper.require_game()))
        else:
            self._command(asked)

    def _is_stale(self, state: int, asked: actions.Action | Command) -> bool:
        table = self._table
        oldest = table.keeper.state
        if not isinstance(asked, actions.MoveRounds):  # which counts from the names that the phone showed
            for step in table.keeper.since(state):
                if step.id == oldest and isinstance(step.action, INFERENCES):
                    oldest -= 1
        if isinstance(asked, _OUTLIVE_A_THROW):
            oldest = min(oldest, table.settled_state)
        return not oldest <= state <= table.keeper.state

    def _new_game(self, command: requests.NewGame) -> None:
        table, rules = self._table, command.rules or load_rules(SHIPPED[0])
        if command.remembered is not None:
            try:
                rules = table.house_rules.find(command.remembered)
            except RulesError as error:
                raise refusal("bad_rules", str(error)) from error
        table.start(rules, actions.Start(command.players, command.opener, command.unit, command.confessions))
        table.house_rules.remember(rules)
        table.sitting.pause(False)
        if command.race:
            table.sitting.call_race()

    def _command(self, command: Command) -> None:
        table = self._table
        match command:
            case requests.NewGame():
                self._new_game(command)
            case requests.ForgetRules(name):
                table.house_rules.forget(name)
            case requests.Announce(says):
                table.sitting.announce(says)
            case requests.RaceTap(player):
                if table.sitting.race is None:
                    raise refusal("no_race")
                game = table.keeper.require_game()
                table.sitting.race.tap(game.present_player(player).id, {p.id for p in game.players if p.is_present})
                table.apply(actions.GiveTurn(player))
            case requests.OpenGame(game):
                table.moved(table.keeper.reopen(game))
                table.sitting.pause(False)
            case requests.DeleteGame(game):
                was_playing = table.keeper.game
                table.keeper.delete(game)
                if table.keeper.game is not was_playing:
                    table.moved(None)
            case requests.ConfessGame(game):
                if step := table.keeper.confess(game):
                    table.moved(step)
            case requests.KeepPlaying():
                table.sitting.keep_playing()
            case requests.Pause(on):
                table.sitting.pause(on)
            case requests.Quiet(on):
                table.sitting.silence(on)
            case requests.Calibrate():
                self._calibrate()

    def _calibrate(self) -> None:
        table, game = self._table, self._table.keeper.game
        if not self._eye or not table.health.works(Part.CAMERA):
            raise refusal("no_camera")
        if game and not game.ended and not game.is_between_rounds:
            if game.standing or game.ruleta:
                raise Refused(Reason.BETWEEN_ROUNDS)
            table.apply(actions.Void())  # only the opener's throw is lost, and calibration moves those dice
        self._eye.calibrate()
