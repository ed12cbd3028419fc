"""What a phone may ask for, from its JSON."""

from dataclasses import dataclass, replace

from kinito.engine import actions
from kinito.engine.codec import Json, ShapeError, Tagged, decode
from kinito.engine.rule_files import SHIPPED, RulesError, load_rules, rules_from_table
from kinito.engine.rules import RuleSet
from kinito.engine.scripts.lines import typed_claim
from kinito.engine.state import Game
from kinito.engine.text import nearest, quoted
from kinito.firmware.settings import Says
from kinito.firmware.table.refusals import refusal


class Command(Tagged):
    """For the cup, not for the referee."""


@dataclass(frozen=True)
class NewGame(Command, tag="new_game"):
    players: tuple[actions.Profile, ...]
    rules: RuleSet | None = None
    remembered: str | None = None  # in place of `rules`: the name of a table's own
    opener: int = 0
    race: bool = False
    unit: actions.Unit = actions.Unit.VASOS
    confessions: bool = False


@dataclass(frozen=True)
class OpenGame(Command, tag="open_game"):
    game: int


@dataclass(frozen=True)
class DeleteGame(Command, tag="delete_game"):
    game: int


@dataclass(frozen=True)
class ConfessGame(Command, tag="confess_game"):
    game: int


@dataclass(frozen=True)
class KeepPlaying(Command, tag="keep_playing"):
    pass


@dataclass(frozen=True)
class Pause(Command, tag="pause"):
    on: bool


@dataclass(frozen=True)
class Quiet(Command, tag="quiet"):
    on: bool


@dataclass(frozen=True)
class Announce(Command, tag="announcer"):
    says: Says


@dataclass(frozen=True)
class ForgetRules(Command, tag="forget_rules"):
    name: str


@dataclass(frozen=True)
class RaceTap(Command, tag="race_tap"):
    player: int


@dataclass(frozen=True)
class Calibrate(Command, tag="calibrate"):
    pass


# Only the cup's own senses report these: a phone that could name the hidden dice could rig the game.
_SENSED_ACTIONS = (
    actions.Start,
    actions.Knock,
    actions.DoubtDice,
    actions.AskClaim,
    actions.DoubtTurn,
    actions.SetAside,
    actions.Expose,
    actions.InferTurn,
    actions.Attribute,
    actions.Revise,
)
SENSED_FIELDS = {
    "throw": ("dice", "keeps_first", "doubt", "after_unheard", "continues", "by_hand"),
    "claim": ("unwatched",),
    "new_game": ("remembered",),
    "enter_dice": ("from_window",),
}
_FAMILIES = actions.Action.family | Command.family
TYPES = tuple(tag for tag, kind in _FAMILIES.items() if kind not in _SENSED_ACTIONS)


def parse_request(request: object) -> tuple[int, actions.Action | Command]:
    """The state that it was made against, and what it asks. A claim is still as typed: see `understood`."""
    if not isinstance(request, dict):
        raise ShapeError("an action is a JSON object")
    fields: Json = dict(request)
    tag = decode(str, fields.get("type"), "type")
    if tag not in TYPES:
        raise ShapeError(f"type cannot be {quoted(tag)}: {nearest(tag, TYPES)}")
    if "state" not in fields:
        raise ShapeError("state is missing: send the one that the action was made against")
    state = decode(int, fields.pop("state"), "state")
    if sensed := [key for key in SENSED_FIELDS.get(tag, ()) if key in fields]:
        raise ShapeError(f"a phone cannot give a {tag}'s {sensed[0]}")
    if tag not in Command.family:
        return state, decode(actions.Action, fields)
    rules = fields.pop("rules", None) if tag == NewGame.tag else None
    command = decode(Command, fields)
    if not isinstance(command, NewGame):
        return state, command
    is_remembered = isinstance(rules, str) and rules not in SHIPPED
    return state, replace(command, remembered=rules) if is_remembered else replace(command, rules=_rules(rules))


def _rules(given: object) -> RuleSet | None:
    """Never a path: a phone does not get to open the cup's files."""
    try:
        if isinstance(given, dict):
            return rules_from_table(given)
        if given is not None and given not in SHIPPED:
            raise RulesError(f"rules cannot be {quoted(given)}: {nearest(str(given), SHIPPED)}")
        return None if given is None else load_rules(str(given))
    except RulesError as error:
        raise refusal("bad_rules", str(error)) from error


def understood(action: actions.Action, game: Game) -> actions.Action:
    if isinstance(action, actions.Throw):
        return replace(action, by_hand=True)
    if not isinstance(action, actions.MakeClaim | actions.MissedClaim):
        return action
    typed = typed_claim(str(action.claim), game)
    return replace(action, claim=typed.claim, target=typed.target if action.target is None else action.target)
