"""Why the cup itself, rather than the rules, turns an action down."""

from kinito.engine.refusals import Refused

MESSAGES = {
    "stale": "the game has moved on since that state",
    "no_game": "no game has been started",
    "unknown_game": "there is no such game",
    "no_race": "there is no race to start",
    "false_start": "that player tapped before the signal",
    "no_camera": "there is no working camera",
    "bad_rules": "those rules cannot be played",
    "not_saving": "the disk is not taking changes",
    "stopping": "the cup is stopping",
}


def refusal(reason: str, detail: str = "") -> Refused:
    return Refused(reason, detail or MESSAGES[reason])
