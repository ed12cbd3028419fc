"""A recording: a folder with a description, pictures and sound that start at one instant; or a phone's video."""

import json
from dataclasses import dataclass, fields
from itertools import count, takewhile
from pathlib import Path

from kinito.engine.codec import Json, ShapeError, decode
from kinito.engine.errors import KinitoError
from kinito.engine.files.text import read_text
from kinito.engine.files.toml import without_format
from kinito.engine.rule_files import load_rules, rules_from_table
from kinito.engine.rules import RuleSet
from kinito.engine.text import fold, nearest, quoted
from kinito.firmware.replay.logbook import LOGBOOK, MAX_SECONDS, Logged, numbered, read_logbook
from kinito.vision import View

DESCRIPTION = "recording.json"
MAX_PRESSES = 10_000
_BUTTONS = ("big", "small")
_UNNAMED = [f"Jugador {seat}" for seat in range(1, 5)]
_PHONES_SUFFIXES = (".mov", ".mp4", ".m4v", ".3gp", ".webm", ".mkv", ".avi")


@dataclass(frozen=True)
class Press:
    at: float
    button: str = "big"
    seconds: float = 0.15


@dataclass(frozen=True)
class Recording:
    folder: Path | None  # None for a video by itself
    rules: RuleSet
    players: tuple[str, ...]
    view: View
    presses: tuple[Press, ...]
    video: Path | None
    sound: Path | None  # without it, the video's own
    later_videos: tuple[Path, ...] = ()  # one for each change in the pictures' size
    logbook: tuple[Logged, ...] | None = None  # if the cup made the recording; it then says how each game began


def open_recording(path: Path, given: Json | None = None) -> Recording:
    """`given` are keys of the description, which win over the folder's own."""
    if path.is_file() and path.name != DESCRIPTION:
        return _described(path, None, {"view": "above", "players": _UNNAMED, **(given or {})}, (path,))
    folder = path.parent if path.is_file() else path
    if not folder.is_dir():
        raise KinitoError(f"there is no folder or video {path}")
    camera = _only(folder, sorted(folder.glob("camera.*")))
    video = camera or _only(folder, sorted(filter(_is_a_phones, folder.iterdir())))
    later = (folder / numbered(video.name, number) for number in count(2)) if camera and video else ()
    videos = (video, *takewhile(Path.exists, later)) if video else ()
    is_bare = video and not camera and not (folder / DESCRIPTION).exists()
    table = {"players": _UNNAMED} if is_bare else _description(folder / DESCRIPTION)
    if given and (folder / LOGBOOK).exists():
        raise KinitoError(f"{folder} says itself who played and how: leave out --{next(iter(given))}")
    view = "above" if video and not camera else "below"
    return _described(folder / DESCRIPTION, folder, {"view": view, **table, **(given or {})}, videos)


def _description(path: Path) -> Json:
    text = read_text(path)
    try:
        return without_format(_table(json.loads(text), "it"))
    except (ValueError, RecursionError) as error:
        raise KinitoError(f"{path} is not valid JSON: {error}") from error
    except ShapeError as error:
        raise KinitoError(f"{path}: {error}") from error


def _described(source: Path, folder: Path | None, table: Json, videos: tuple[Path, ...]) -> Recording:
    """Keys that it does not know are left alone, since a later release may add some."""
    rules, presses = table.get("rules", "sumas"), table.get("presses", [])
    try:
        if not isinstance(presses, list) or len(presses) > MAX_PRESSES:
            raise ShapeError(f"presses must be a list of at most {MAX_PRESSES:,}")
        if isinstance(rules, dict):
            rules = rules_from_table(rules)
        elif not isinstance(rules, RuleSet):
            rules = load_rules(decode(str, rules, "rules"), source.parent)
        return Recording(
            folder,
            rules,
            decode(tuple[str, ...], table.get("players"), "players"),
            decode(View, table["view"], "view"),
            tuple(map(_press, presses)),
            videos[0] if videos else None,
            _only(folder, sorted(folder.glob("microphone.*"))) if folder else None,
            videos[1:],
            read_logbook(folder / LOGBOOK) if folder and (folder / LOGBOOK).exists() else None,
        )
    except ShapeError as error:
        raise KinitoError(f"{source}: {error}") from error


def _table(value: object, what: str) -> Json:
    if not isinstance(value, dict):
        raise ShapeError(f"{what} must be a JSON object, not {quoted(value)}")
    return value


def _press(value: object) -> Press:
    known = {field.name for field in fields(Press)}
    press = decode(Press, {key: item for key, item in _table(value, "a press").items() if key in known}, "presses")
    if fold(press.button) not in _BUTTONS:
        raise ShapeError(f"a press's button cannot be {quoted(press.button)}: {nearest(press.button, _BUTTONS)}")
    if not (0 <= press.at <= MAX_SECONDS and 0 <= press.seconds <= MAX_SECONDS):
        raise ShapeError(f"a press's at and seconds must be from 0 to {MAX_SECONDS}")
    return Press(press.at, fold(press.button), press.seconds)


def _is_a_phones(file: Path) -> bool:
    """Not the "._name.mov" that macOS leaves on a memory stick."""
    return file.suffix.lower() in _PHONES_SUFFIXES and not file.name.startswith((".", "microphone."))


def _only(folder: Path, found: list[Path]) -> Path | None:
    if len(found) > 1:
        raise KinitoError(f"{folder} holds both {found[0].name} and {found[1].name}: keep one")
    return found[0] if found else None
