"""A recording's logbook: whatever moved the game that its pictures, sound and presses do not show.

One JSON line each, so that a power cut spoils only the last. Field names are a stored format.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kinito.engine.actions import Action
from kinito.engine.codec import Json, ShapeError, Tagged, decode, encode
from kinito.engine.errors import KinitoError
from kinito.engine.refusals import Reason, Refused
from kinito.firmware.health import Part
from kinito.firmware.owner.trials import Trial
from kinito.firmware.table.requests import Command

LOGBOOK = "logbook.jsonl"
EARLIER_STEPS = "earlier-steps.jsonl"  # the journal's own records, of games that began before the recording
MAX_SECONDS = 12 * 3600
_MAX_BYTES = 100_000_000


class Logged(Tagged):
    at: float  # seconds into the recording


@dataclass(frozen=True)
class Configured(Logged, tag="config"):
    """The settings that bear on play. `seats` and `rules` are for a game begun with no phone."""

    at: float
    seats: int
    rules: str
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class GameBegan(Logged, tag="game"):
    at: float
    game: int  # its id in the cup's journal, by which a tap may name it
    rules: str
    players: tuple[str, ...]


@dataclass(frozen=True)
class Tapped(Logged, tag="tap"):
    """What a phone asked for, and got."""

    at: float
    asked: Action | Command


@dataclass(frozen=True)
class TrialTurned(Logged, tag="trial"):
    at: float
    trial: Trial
    on: bool


@dataclass(frozen=True)
class OwnLineHeard(Logged, tag="own_voice"):
    """Speech began here that the cup knew for its own."""

    at: float


@dataclass(frozen=True)
class SenseTurned(Logged, tag="sense"):
    at: float
    part: Part
    works: bool


@dataclass(frozen=True)
class LookedAfresh(Logged, tag="afresh"):
    """The frame at this time was the first after a pause, a calibration or a fault."""

    at: float
    calibration: int = 0  # which of the recording's, from 1


@dataclass(frozen=True)
class Scored(Logged, tag="score"):
    """Never played: a replay is only checked against it."""

    at: float
    game: int
    drinks: Mapping[str, int]


@dataclass(frozen=True)
class Stopped(Logged, tag="end"):
    at: float
    why: str | None = None  # if the cup itself went on


def line_of(logged: Logged) -> bytes:
    return json.dumps(encode(logged)).encode() + b"\n"


def read_logbook(path: Path) -> tuple[Logged, ...]:
    """In order of time. A line of a kind that a later release has added is passed over."""
    found = []
    for number, line in enumerate(whole_lines(path), 1):
        try:
            fields = json.loads(line)
            if not isinstance(fields, dict) or fields.get("type") in Logged.family:
                found.append(logged := decode(Logged, fields))
                if not 0 <= logged.at <= MAX_SECONDS:
                    raise ShapeError(f"at must be from 0 to {MAX_SECONDS}")
        except (ValueError, TypeError, RecursionError, KinitoError) as error:
            raise KinitoError(f"{path}, line {number}: {error}") from error
    return tuple(sorted(found, key=lambda logged: logged.at))


def whole_lines(path: Path) -> list[bytes]:
    """Without a last line that was being written when the power went."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise KinitoError(f"{path} is larger than the limit of {_MAX_BYTES // 1_000_000} MB")
        return [line for line in path.read_bytes().split(b"\n")[:-1] if line.strip()]
    except OSError as error:
        raise KinitoError(f"cannot read {path}: {error.strerror}") from error


def moved_the_game(failure: BaseException | None) -> bool:
    """Of a tap's answer. A throw that is refused as no special is told to the whole table."""
    return failure is None or (isinstance(failure, Refused) and failure.reason == Reason.NO_SPECIAL)


def score_in(view: Json) -> dict[str, int]:
    """Of the game in a public view."""
    return {player["name"]: player["drinks"] for player in view["game"]["players"]}


def numbered(name: str, number: int) -> str:
    """camera.mkv, camera-2.mkv, and so on."""
    return name if number == 1 else name.replace(".", f"-{number}.")
