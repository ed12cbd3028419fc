"""Replaying a night gives the game that was played, whatever the phones and the owner did."""

import json
import os
import shutil
from collections import Counter
from random import Random

import pytest

from kinito.engine.dice import THROWS
from kinito.firmware.health import Part, Status
from kinito.firmware.news import Played
from kinito.firmware.replay.logbook import LOGBOOK
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.settings import Settings, TableSettings
from support.recorded import PaintedTracker, RecordedNight, painted, replayed
from support.shared import ROOT

CLAIMS = ("siete", "ocho", "nueve", "diez", "pitos", "treses", "seises")
OURS = {"name": "ours", "duel_throws": 2}
NIGHTS = int(os.environ.get("REPLAYED_NIGHTS", "3"))


@pytest.fixture(autouse=True)
def quick_tracker(monkeypatch):
    monkeypatch.setattr("kinito.firmware.senses.eye.Tracker", PaintedTracker)


def play_at_random(night, random, games):
    def a_round():
        for claim in sorted(random.sample(CLAIMS, random.randint(1, 2)), key=CLAIMS.index):
            night.throw(random.choice(THROWS)) if random.random() < 0.85 else night.tap("throw")
            night.say(claim) if random.random() < 0.6 else night.tap("claim", claim=claim)
            if random.random() < 0.3:
                random.choice(meddling)()
        night.press("big") if random.random() < 0.6 else night.tap("lift")
        night.run(1)

    def pause():
        night.tap("pause", on=True)
        night.throw(random.choice(THROWS))
        night.tap(random.choice(("lift", "undo", "throw")))
        night.tap("pause", on=False) if random.random() < 0.7 else night.press("small")

    def aim():
        if night.view["game"] and not night.tap("void"):
            night.trials.shutter.open()
            night.trials.shutter.let_through(night.eye.latest)
            night.throw(random.choice(THROWS))
            night.say("ocho")
            night.trials.end()

    def listen():
        night.trials.listen()
        night.say("diez")
        night.trials.end()

    def own_voice():
        night.is_own_voice = True
        night.say("seises")
        night.is_own_voice = False

    def lose_the_camera():
        night.inbox.report(Part.CAMERA, Status.DOWN)
        night.tap("throw")
        night.tap("claim", claim="seises")
        night.picture = painted(random.choice(THROWS), random.choice((32, 48)))
        night.eye.start_afresh()
        night.inbox.report(Part.CAMERA, Status.OFF)

    def new_game():
        names = random.sample(("Ana", "Bea", "Caro", "Dani", "Eva"), random.randint(2, 5))
        night.new_game(names, opener=1, race=random.random() < 0.3, rules=random.choice((OURS, "ours", "sumas")))
        if not night.view["game"]:
            return
        games.append(night.view["game"]["id"])
        if night.view["race"]:
            night.run(4.6)
            night.tap("race_tap", player=1)

    meddling = (
        *(pause, aim, listen, own_voice, lose_the_camera, new_game),
        *(lambda: night.tap("undo"), lambda: night.press("small"), lambda: night.tap("show")),
        lambda: night.tap("edit_player", player=2, profile={"name": random.choice(("Iñaki", "Uxue"))}),
        lambda: night.tap("name_drinker", player=1),
        lambda: night.tap("give_turn", player=2),
        lambda: night.tap("fine", player=2),
        lambda: night.tap("open_game", game=random.choice(games or [1])),
    )
    night.run(1.5)
    for _ in range(5):
        a_round()
        random.choice(meddling)()


def steps_into(steps):
    """A step as any journal would hold it, whatever its id."""
    return lambda news: isinstance(news, Played) and steps.append(([e.tag for e in news.events], score(news.game)))


def score(game):
    return {player.name: player.drinks for player in game.players}


@pytest.mark.parametrize("seed", range(NIGHTS))
def test_each_replay_equals_its_journal(tmp_path, seed):
    """The second night takes up the games of the first."""
    random, games = Random(seed), []
    settings = Settings(table=TableSettings(seats=random.randint(2, 6)))
    for folder in (tmp_path / "friday", tmp_path / "saturday"):
        live, again = [], []
        with RecordedNight(tmp_path / "data", folder, settings) as night:
            night.table.subscribe(steps_into(live))
            play_at_random(night, random, games)
            night.stop()
            journal = night.table.journal.entries(night.view["game"]["id"], latest=1)[0].step.game
        account = replayed(folder, steps_into(again)).as_json()
        assert again == live
        assert (account["drinks"], account["warnings"]) == (score(journal), [])
        assert Counter(tag for tags, _ in live for tag in tags)["claimed"] >= 2


def a_lie(night):
    night.run(1.5)
    night.throw((2, 3))
    night.say("ocho")
    night.press("big")


def test_handling_the_dice_before_the_first_game_is_no_round(tmp_path):
    with RecordedNight(tmp_path / "data", tmp_path / "night") as night:
        night.trials.wait_for_set_up()
        a_lie(night)
        night.tap("end")
        night.new_game(("Eva", "Ana"))
        a_lie(night)
        night.stop()
    account = replayed(tmp_path / "night").as_json()
    assert [throw["top"] for throw in account["throws"]] == [[2, 3]]
    assert account["games"][-1]["drinks"] == account["drinks"] == {"Eva": 1, "Ana": 0}
    assert open_recording(tmp_path / "night").players == ("Eva", "Ana")


def test_an_evening_holds_several_games_and_lasts_for_hours(tmp_path):
    with RecordedNight(tmp_path / "data", tmp_path / "night", hears=False) as night:
        for names in (("Ana", "Bea"), ("Caro", "Dani")):
            night.new_game(names)
            night.run(0.5)
            night.throw((2, 3))
            night.tap("claim", claim="ocho")
            night.tap("lift")
            night.clock.sleep(3700 * (names[0] == "Ana"))
        night.stop()
    games = replayed(tmp_path / "night").as_json()["games"]
    assert [game["drinks"] for game in games] == [{"Ana": 1, "Bea": 0}, {"Caro": 1, "Dani": 0}]
    assert games[1]["at"] > 3700


def test_a_game_with_no_phone_is_played_by_the_cups_own_rule_file(tmp_path):
    (rules := tmp_path / "ours.toml").write_text('based_on = "decenas"')
    with RecordedNight(tmp_path / "data", tmp_path / "night", Settings(table=TableSettings(3, str(rules)))) as night:
        night.run(0.5)
        night.throw((5, 3))
        night.tap("claim", claim="54")
        night.tap("lift")
        night.stop()
    rules.unlink()
    assert replayed(tmp_path / "night").as_json()["drinks"] == {"Jugador 1": 1, "Jugador 2": 0, "Jugador 3": 0}


@pytest.mark.parametrize("seconds", [0, 0.3, 3, 7.7])
def test_a_kill_loses_under_two_seconds_and_the_replay_says_so(tmp_path, seconds):
    with RecordedNight(tmp_path / "data", tmp_path / "night") as night:
        night.new_game()
        if seconds > 5:
            a_lie(night)
        night.run(100 + seconds - night.clock())
        shutil.copytree(tmp_path / "night", tmp_path / "killed")
        night.stop()
    account = replayed(tmp_path / "killed").as_json()
    assert account["cut_short"] and len(account["verdicts"]) == (seconds > 5)
    (warning,) = account["warnings"]
    assert seconds - 1 < float(warning.rpartition(":")[2]) <= seconds + 0.1


def test_a_line_torn_by_a_power_cut_spoils_no_other(tmp_path):
    with RecordedNight(tmp_path / "data", tmp_path / "night") as night:
        night.new_game()
        a_lie(night)
        night.stop()
    for file in (tmp_path / "night").iterdir():
        if file.suffix != ".json":
            file.write_bytes(file.read_bytes()[:-20] + bytes(300))
    account = replayed(tmp_path / "night").as_json()
    assert account["cut_short"] and account["drinks"]["Ana"] == 1


def test_a_replay_that_parts_from_the_night_says_so(tmp_path):
    with RecordedNight(tmp_path / "data", tmp_path / "night") as night:
        night.new_game(("Ana", "Bea"))
        a_lie(night)
        night.tap("correct_dice", dice=[4, 4])
        night.stop()
    (tmp_path / "night/microphone.flac").unlink()
    refusal, other_score = replayed(tmp_path / "night").warnings
    assert "(correct_dice) worked live, but not here" in refusal and other_score.endswith("Ana 0, Bea 1")


def test_no_voice_vector_or_hidden_die_is_in_the_logbook(tmp_path):
    def logbook_of(faces):
        with RecordedNight(tmp_path / f"data{faces}", tmp_path / str(faces)) as night:
            night.new_game()
            night.run(1.5)
            night.throw(faces)
            night.say("ocho")
            night.stop()
        return (tmp_path / str(faces) / LOGBOOK).read_text()

    assert (kept := logbook_of((2, 3))) == logbook_of((4, 6))
    assert {json.loads(line)["type"] for line in kept.splitlines()} == {
        *("config", "sense", "afresh", "tap", "game", "score", "end")
    }


def test_the_first_logbook_format_still_plays():
    account = replayed(ROOT / "tests/samples/recording-1-logbook").as_json()
    assert [game["drinks"] for game in account["games"]] == [{"Ana": 2, "Iñaki": 0}, {"Caro": 0, "Dani": 1}]
    assert account["warnings"] == []


def test_what_the_recorder_wrote_before_it_kept_a_logbook_still_plays():
    account = replayed(ROOT / "tests/samples/recording-1-filmed").as_json()
    assert [throw["top"] for throw in account["throws"]] == [[1, 3]]
    assert [(shown["player"], shown["dice"]) for shown in account["specials"]] == [("Jugador 1", [1, 3])]
    assert account["warnings"] == []
