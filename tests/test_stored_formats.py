"""What a released version stored still opens whole. The samples are never rewritten: a new format gets a new folder."""

import json
import shutil
from collections import Counter

import pytest

from kinito.engine import load_rules
from kinito.engine.rule_files import rules_to_table
from kinito.engine.scripts.export import write_script
from kinito.engine.scripts.playing import play_script
from kinito.engine.story import Story
from kinito.engine.view import public_view
from kinito.firmware.config import read_config
from kinito.firmware.settings import CameraSettings, Pins, ServerSettings, TableSettings, VoiceSettings, WifiSettings
from kinito.firmware.store.switches import read_switches
from support.bench import Bench
from support.games import History, drinks
from support.shared import ROOT

SAMPLES = ROOT / "tests/samples/format-1"
LATER = ROOT / "tests/samples/format-1-open-verdicts"
HOUSE_RULES = {
    **{"duel_goes": "back", "duel_stake": "adds", "kinitos": ["2-1", "6-5"], "special_cuts": True},
    "name": "La peña",
    "ladder": ["seis", "siete", "ocho", "nueve", "pitos", "doses", "treses", "cuatros", "cincos", "seises", "kinito"],
    "must_beat": True,
    "y_subiendo": "pairs",
    "unthrown_pass": "rising_pairs",
    "kinito_needs_throw": True,
    "open_kinito": False,
    "open_duel": False,
    "duel_throws": 2,
    "keep_dice": True,
    "free_pairs": True,
    "specials": {"1-3": "manda", "1-4": "regla", "1-5": "todos", "2-3": "ruleta", "3-6": "sentido"}
    | {"4-6": {"text": "Canta una jota"}},
}


def test_the_rule_file():
    assert rules_to_table(load_rules(SAMPLES / "rules.toml")) == HOUSE_RULES


def test_the_config():
    settings = read_config(SAMPLES / "config.toml")
    assert settings.camera == CameraSettings("0", "above")
    assert settings.voice == VoiceSettings("USB", "base", {"pitos": ("ojos de serpiente",)})
    assert settings.pins == Pins(5, 6, 12, 16, 26, 20, 21)
    assert settings.table == TableSettings(6, str(SAMPLES / "rules.toml"), True)
    assert settings.server == ServerSettings("127.0.0.1", 80, "http://10.42.0.1/")
    assert settings.wifi == WifiSettings("Kinito", "contraseña")


@pytest.fixture
def journal(tmp_path):
    shutil.copy(SAMPLES / "journal.sqlite3", tmp_path)
    with Bench(tmp_path, names=None) as bench:
        yield bench


def test_the_journals_finished_game_which_holds_every_kind_of_action_and_event(journal):
    assert len(journal.table.journal.entries(1)) == 44
    summary = journal.summary(1)
    ranking = [(player["name"], player["drinks"]) for player in summary["ranking"]]
    assert ranking == [("Ana", 0), ("Eva", 0), ("José Luis", 3), ("Iñaki", 4)]
    assert summary["confessions"] == [{"round": 5, "player": 1, "claim": "ocho", "dice": [2, 4], "worth": "seis"}]
    assert drinks(play_script(journal.script(1)).view) == {"José Luis": 3, "Iñaki": 4}
    journal.tap("open_game", game=1)
    assert (journal.game["rules"], journal.game["table_rules"][0]["text"]) == (HOUSE_RULES, "Con la izquierda 🍷")


def test_the_journals_unfinished_duel(journal):
    assert (journal.game["turn"], journal.game["duel"]) == (3, {"stake": 1, "throws": 2})
    journal.land(2, kept=1)
    assert journal.game["duel"] == {"stake": 1, "throws": 2}
    journal.say("contrakinito")
    journal.tap("lift")
    assert (drinks(journal.game), journal.view["health"]["storage"]["status"]) == ({"Ana": 2}, "ok")


def test_the_bookmark_alone_resumes_that_duel(tmp_path):
    shutil.copy(SAMPLES / "bookmark.json", tmp_path)
    with Bench(tmp_path, names=None) as bench:
        assert (bench.game["turn"], bench.game["duel"]) == (3, {"stake": 1, "throws": 2})
        assert bench.view["health"]["storage"]["reason"] == "recovered"


def test_the_switches():
    assert read_switches(SAMPLES) == {"quiet": True, "paused": False}


@pytest.fixture
def later_journal(tmp_path):
    shutil.copy(LATER / "journal.sqlite3", tmp_path)
    with Bench(tmp_path, names=None) as bench:
        yield bench


def test_the_journal_with_open_verdicts_and_every_action_and_event_of_its_release(later_journal):
    steps = [entry.step for entry in later_journal.table.journal.entries(1)]
    assert len({step.action.tag for step in steps}) == 36
    assert len({event.tag for step in steps for event in step.events}) == 27
    then, now = json.loads((LATER / "summary.json").read_text()), later_journal.summary(1)
    for key in ("drinks", "rounds", "voided", "seconds", "unheard_claims", "open_verdicts", "longest_duels"):
        assert now[key] == then[key]
    score = {player["name"]: player["drinks"] for player in then["ranking"]}
    assert {player["name"]: player["drinks"] for player in now["ranking"]} == score
    assert play_script(later_journal.script(1)).as_json()["drinks"] == score


def test_its_open_rounds_are_all_back_and_can_be_put_right(later_journal):
    """That release showed only the latest 20 of these 22."""
    game = later_journal.game
    assert [verdict["round"] for verdict in game["open_verdicts"]] == list(range(1, 23))
    assert game["debts"] == [{"round": 23, "effect": "manda", "player": None}]
    assert [later_journal.tap("name_drinker", player=2, round=1), later_journal.tap("lift")] == [None, None]
    assert drinks(later_journal.game) == {"Bea": 1}


@pytest.mark.parametrize("sample", ["journal", "later_journal"])
def test_an_old_games_drinks_can_be_moved(sample, request):
    bench = request.getfixturevalue(sample)
    assert bench.tap("open_game", game=1) is None
    score = Counter(drinks(bench.game))
    row = next(row for row in bench.rounds(1)["rounds"] if row["drinker"])
    was, now = (next(p for p in bench.game["players"] if (p["id"] == row["drinker"]) is same) for same in (True, False))
    assert bench.tap("name_drinker", player=now["id"], round=row["round"]) is None
    expected = score - Counter({was["name"]: row["drinks"]}) + Counter({now["name"]: row["drinks"]})
    assert drinks(bench.game) == expected == +Counter(play_script(bench.script(1)).as_json()["drinks"])


def test_a_game_that_was_put_right_with_its_house_rules_and_switches(tmp_path):
    shutil.copytree(ROOT / "tests/samples/format-1-ledger", tmp_path, dirs_exist_ok=True)
    with Bench(tmp_path, names=None) as bench:
        then, now = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8")), bench.summary(1)
        assert {key: now[key] for key in then} == then
        assert (bench.view["announcer"], bench.view["house_rules"][0]["kinitos"]) == ("verdicts", ["2-1"])
        score = {player["name"]: player["drinks"] for player in then["ranking"]}
        assert play_script(bench.script(1)).as_json()["drinks"] == score


def test_a_game_that_stayed_in_doubt_after_a_name_is_exported_with_that_doubt():
    """A stored game may hold this: its release could not count on from a guessed opener who had left."""
    history = History().script("tira 3 4; canta ocho; aparte; sale Bea; tira 3 4; bebe 1, Caro")
    assert history.game.doubted_in is None
    history.game.doubted_in = 1
    history.script("canta diez; levanta")
    assert drinks(play_script(write_script(Story.of(history.steps))).view) == drinks(public_view(history.last))
    assert drinks(public_view(history.last)) == {"Caro": 1}
