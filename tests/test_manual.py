"""The manual is the promise to other programs: whatever it shows must work, and it must show all that they can use."""

import dataclasses
import importlib
import re
import shlex
import shutil

import pytest

from kinito.engine import actions, load_rules
from kinito.engine.events import Event
from kinito.engine.rule_files import SHIPPED, rules_to_table
from kinito.engine.scripts.lines import VERBS, parse_line, split_line
from kinito.firmware.cli.main import build_parser
from kinito.firmware.table import requests
from support.bench import Bench
from support.games import History
from support.shared import ROOT

PAGES = {page.name: page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def section(page, first, beyond):
    return PAGES[page].split(f"# {first}\n")[1].split(f"# {beyond}\n")[0]


def entries(text):
    """Of each item in a list: the names that it begins with, and those in the brackets after them."""
    for names, fields in re.findall(r"(?m)^- ((?:`[^`]+`(?:, )?)+)(?: \(([^)]*)\))?", text):
        for name in re.findall(r"`([^`]+)`", names):
            yield name, re.findall(r"`(\w+)`(\??)", fields)


def test_each_action_takes_the_fields_shown():
    kinds, shown = (
        actions.Action.family | requests.Command.family,
        dict(entries(section("api.md", "Actions", "Errors"))),
    )
    assert shown.keys() == set(requests.TYPES)
    for tag, fields in shown.items():
        taken = [one for one in dataclasses.fields(kinds[tag]) if one.name not in requests.SENSED_FIELDS.get(tag, ())]
        assert dict(fields) == {one.name: "" if one.default is dataclasses.MISSING else "?" for one in taken}, tag


def test_each_event_has_the_fields_shown():
    shown = dict(entries(section("api.md", "Events", "Peeks")))
    assert shown.keys() == Event.family.keys()
    for tag, fields in shown.items():
        assert {name for name, _ in fields} <= {one.name for one in dataclasses.fields(Event.family[tag])}, tag


def test_the_view_the_rounds_and_the_summary_have_the_keys_shown(tmp_path):
    shutil.copy(ROOT / "tests/samples/format-1/journal.sqlite3", tmp_path)
    with Bench(tmp_path, names=None) as bench:
        given = {
            ("The public view", "The game"): {*bench.view, "owner"},  # which only a whole cup has
            ("The game", "Events"): bench.game,
            ("Rounds", "The summary"): bench.rounds(1)["rounds"][0],
            ("The summary", "The CSV"): bench.summary(1),
        }
    for headings, keys in given.items():
        assert {name for name, _ in entries(section("api.md", *headings))} == set(keys), headings


def test_each_script_line_is_understood():
    lines = [line for line, _ in entries(section("commands.md", "Game scripts", "The library"))]
    game = History(names=("Ana", "Bea", "Caro", "Eva")).game
    assert all(parse_line(line, game) for line in lines)
    assert {split_line(line)[0] for line in lines} == set(VERBS)


def test_the_rule_keys_have_the_values_shown(tmp_path):
    text = section("configuration.md", "House rules", "How files are read")
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\| `(\w+)` \| `(\w+)` \|$", text)
    for place, name in enumerate(SHIPPED[:2], 1):
        table = rules_to_table(load_rules(name))
        assert [str(table[row[0]]).lower() for row in rows] == [row[place] for row in rows]
    others = [line for line, _ in entries(text)]
    (tmp_path / "rules.toml").write_text("\n".join(others))
    changed = {key for key, value in rules_to_table(load_rules(tmp_path / "rules.toml")).items() if value != table[key]}
    assert changed >= {line.split()[0] for line in others}
    assert [key for key in table if not re.search(rf"\b{key}\b", text)] == []


@pytest.mark.parametrize("page", PAGES)
def test_each_command_line_is_accepted(page):
    commands = build_parser()._subparsers._group_actions[0].choices
    for line in re.findall(r"(?m)(?:`|^\$ |^|/)kinito ([a-z][^`#|>\n]*)", PAGES[page]):
        name, *words = shlex.split(line.rstrip("\\"))
        flags = {word.strip("[]").split("=")[0] for word in words if word.strip("[").startswith("--")}
        assert name in commands and flags <= commands[name]._option_string_actions.keys(), line


def test_each_import_shown_is_public():
    imports = re.findall(r"(?m)^from (kinito[\w.]*) import (.*)", "\n".join(PAGES.values()))
    assert imports
    for package, names in imports:
        assert set(names.split(", ")) <= set(importlib.import_module(package).__all__)
