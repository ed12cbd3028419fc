"""The config file, read into `Settings`."""

from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path

from kinito.engine.codec import Json, ShapeError, decode
from kinito.engine.dice import RUNGS
from kinito.engine.files.toml import read_toml
from kinito.engine.phrases import parse_rung
from kinito.engine.rule_files import load_rules
from kinito.engine.state import MAX_SEATS, MIN_SEATS
from kinito.engine.text import fold, nearest, quoted
from kinito.firmware.settings import AnnouncerSettings, Settings
from kinito.firmware.signals.announcer.script import LANGUAGES

_VIEWS = ("below", "above")
_KEYWORDS = ("pi", "none", "default", "base")
_HEADER_PINS = range(28)


def read_config(path: Path, sound: Callable[[Path], Path] = lambda path: path) -> Settings:
    """`sound` gives the file to read in place of this one, or of its rule file: a spare, if it is damaged."""
    try:
        return _checked(decode(Settings, _forgiven(read_toml(sound(path)))), path.parent, sound)
    except ShapeError as error:
        raise ShapeError(f"{path}: {error}") from error


def _forgiven(table: Json) -> Json:
    """`source = 0` for a webcam, a password of digits and a lone alias are what people write."""
    for section, key in (("camera", "source"), ("wifi", "name"), ("wifi", "password")):
        if isinstance(keys := table.get(section), dict) and type(keys.get(key)) is int:
            keys[key] = str(keys[key])
    if isinstance(voice := table.get("voice"), dict) and isinstance(aliases := voice.get("aliases"), dict):
        voice["aliases"] = {rung: [ways] if isinstance(ways, str) else ways for rung, ways in aliases.items()}
    if isinstance(voice, dict) and fold(str(voice.get("model"))) == "small":  # stored configs may name that size
        voice["model"] = "base"
    return table


def _checked(settings: Settings, folder: Path, sound: Callable[[Path], Path]) -> Settings:
    camera, voice, table = settings.camera, settings.voice, settings.table
    if fold(camera.view) not in _VIEWS:
        raise ShapeError(f"camera.view cannot be {quoted(camera.view)}: {nearest(camera.view, _VIEWS)}")
    speaker, language = settings.announcer.speaker, settings.announcer.language
    if fold(language) not in LANGUAGES:
        raise ShapeError(f"announcer.language cannot be {quoted(language)}: {nearest(language, LANGUAGES)}")
    if not MIN_SEATS <= table.seats <= MAX_SEATS:
        raise ShapeError(f"table.seats must be from {MIN_SEATS} to {MAX_SEATS}")
    if not 0 <= settings.server.port <= 65535:
        raise ShapeError("server.port must be from 0 to 65535")
    pins = astuple(settings.pins)
    if len(set(pins)) < len(pins) or not set(pins) <= set(_HEADER_PINS):
        raise ShapeError("pins must be different BCM numbers from 0 to 27")
    rules = _located(table.rules, folder)
    if (readable := sound(folder / rules)) != folder / rules:
        rules = str(readable)
    load_rules(rules)
    aliases: dict[str, tuple[str, ...]] = {}
    for name, ways in voice.aliases.items():
        rung = _rung(name)
        aliases[rung] = aliases.get(rung, ()) + ways
    return replace(
        settings,
        camera=replace(camera, source=_located(camera.source, folder), view=fold(camera.view)),
        voice=replace(
            voice, microphone=_located(voice.microphone, folder), model=_located(voice.model, folder), aliases=aliases
        ),
        table=replace(table, rules=rules),
        announcer=AnnouncerSettings(fold(speaker) if fold(speaker) in _KEYWORDS else speaker, fold(language)),
    )


def _rung(name: str) -> str:
    rung = parse_rung(name, load_rules("sumas"))
    if rung is None or rung not in RUNGS:
        raise ShapeError(f"voice.aliases: {quoted(name)} is not a rung: {nearest(name, RUNGS)}")
    return rung


def _located(value: str, folder: Path) -> str:
    """A keyword in any case, a file beside the config, or else the value as it is."""
    if fold(value) in _KEYWORDS:
        return fold(value)
    try:
        path = folder / Path(value).expanduser()
        return str(path) if value and not value.isdigit() and path.exists() else value
    except (OSError, ValueError, RuntimeError):
        return value
