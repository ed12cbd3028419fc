"""The surface that other programs may rely on, one promise to a line of `contract.txt`.

A line may be added there, and never removed or changed.
"""

import argparse
import dataclasses
import inspect
import json
import shutil
from enum import Enum
from typing import get_args, get_type_hints

import kinito.engine
import kinito.vision
from kinito.engine import actions, events, state
from kinito.engine.refusals import Reason
from kinito.engine.rule_files import SHIPPED
from kinito.engine.rules import Effect, RuleSet
from kinito.engine.scripts import lines as script_lines
from kinito.engine.scripts.playing import play_script
from kinito.firmware import notices
from kinito.firmware.cli.main import build_parser, main
from kinito.firmware.settings import Settings
from kinito.firmware.table import refusals, requests
from kinito.web.app import create_app
from support.bench import Bench
from support.shared import ROOT


def commands():
    subparsers = next(action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for name, parser in subparsers.choices.items():
        for action in parser._actions[1:]:
            value = "" if action.nargs == 0 else "|".join(action.choices or ["VALUE"])
            yield f"command {name} {' '.join(action.option_strings)} {value}"


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return ", ".join(p.name + "?" * (p.default is not p.empty) for p in parameters if p.name != "self")


def exported_names():
    for package in (kinito.engine, kinito.vision):
        for name in package.__all__:
            thing, where = getattr(package, name), f"python {package.__name__}.{name}"
            if inspect.isfunction(thing):
                yield f"{where}({signature(thing)})"
            elif issubclass(thing, Enum):
                yield from (f"{where}.{member.name} = {member.value}" for member in thing)
            elif issubclass(thing, Exception):
                yield where
            else:
                yield f"{where}({signature(thing)})"
                for member in (member for member in vars(thing) if not member.startswith("_")):
                    if callable(value := getattr(thing, member)):
                        yield f"{where}.{member}({signature(value)})"
                    elif isinstance(value, property):
                        yield f"{where}.{member}"


def keys_of_record(where, kind, hidden=()):
    yield where
    for field in dataclasses.fields(kind):
        hint = get_type_hints(kind)[field.name]
        inner = next((part for part in (hint, *get_args(hint)) if inspect.isclass(part)), None)
        if field.name in hidden:
            continue
        if inner in (actions.Profile, *get_type_hints(Settings).values()):
            yield from keys_of_record(f"{where}.{field.name}", inner)
        elif inner and issubclass(inner, Enum):
            yield from (f"{where}.{field.name} = {member.value}" for member in inner)
        else:
            yield f"{where}.{field.name}"


def keys_of_json(where, value):
    if isinstance(value, list):
        for item in value:
            yield from keys_of_json(f"{where}[]", item)
    elif isinstance(value, dict) and not where.endswith(
        (".rules", ".recent[]", "referee.drinks", "replay.drinks", "games[].drinks")
    ):
        for key, item in value.items():
            yield f"{where}.{key}"
            yield from keys_of_json(f"{where}.{key}", item)


def api(tmp_path):
    kinds = actions.Action.family | requests.Command.family
    for tag in requests.TYPES:
        yield from keys_of_record(f"action {tag}", kinds[tag], requests.SENSED_FIELDS.get(tag, ()))
    for tag, kind in events.Event.family.items():
        yield from keys_of_record(f"event {tag}", kind)
    yield from (f"refusal {code}" for code in (*Reason, *refusals.MESSAGES))
    yield from (f"question {kind}" for kind in state.Asking)
    yield from (f"notice {kind}" for kind in notices.Kind)
    shutil.copy(ROOT / "tests/samples/format-1/journal.sqlite3", tmp_path)
    with Bench(tmp_path, names=None) as bench:
        app = create_app(bench)
        for rule in app.url_map.iter_rules():
            if rule.rule.startswith("/api/") or rule.rule == "/":
                yield from (f"route {method} {rule.rule}" for method in rule.methods - {"HEAD", "OPTIONS"})
        yield from keys_of_json("json state", bench.view)
        bench.say("siete")
        yield from keys_of_json("json state", bench.view)
        bench.tap("open_game", game=1)
        yield from keys_of_json("json state", bench.view)
        client = app.test_client()
        for name, path in (("games", "games"), ("summary", "games/1"), ("error", "games/0")):
            yield from keys_of_json(f"json {name}", client.get(f"/api/v1/{path}").json)
        yield "csv " + client.get("/api/v1/games/1/scores.csv").data.decode("utf-8-sig").splitlines()[0]


def files():
    yield from keys_of_record("toml config", Settings)
    yield from keys_of_record("toml rules", RuleSet)
    yield from (f"toml rules.specials = {effect}" for effect in Effect)
    yield from (f"toml rules.based_on = {name}" for name in SHIPPED)
    yield from (f"script {verb}" for verb in script_lines.VERBS)


def test_the_surface_is_the_one_that_was_promised(tmp_path, capsys):
    main(["read", "--json", str(ROOT / "tests/samples/rig/plain.jpg")])
    printed = [
        *keys_of_json("json read", json.loads(capsys.readouterr().out)),
        *keys_of_json("json referee", play_script("jugadores Ana, Bea").as_json()),
    ]
    main(["replay", "--json", str(ROOT / "tests/samples/recording-1")])
    printed += keys_of_json("json replay", json.loads(capsys.readouterr().out))
    surface = {" ".join(line.split()) for line in (*commands(), *exported_names(), *api(tmp_path), *files(), *printed)}
    (tmp_path / "contract.txt").write_text("\n".join([*sorted(surface), ""]))
    promised = set((ROOT / "tests/contract.txt").read_text().splitlines())
    assert sorted(promised - surface) == [], "these were released, and must keep working"
