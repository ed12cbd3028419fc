"""The owner's page can show the window. It must never do so unnoticed, nor while the dice there are hidden."""

import io
import json
import zipfile
from concurrent.futures import Future
from random import Random

import cv2
import pytest

from kinito.engine.dice import THROWS
from kinito.firmware.cli.main import main
from kinito.firmware.owner import viewfinder
from kinito.firmware.owner.shutter import Shutter
from kinito.firmware.settings import CameraSettings, Settings
from kinito.vision.tracking.events import Landed
from support.tabletop import table_with
from support.workshop import OwnersBench

COMMANDS = ("open_picture", "listen", "switch_camera", "chirp", "cancel_calibration", "end_trials")
MOVES = ("land", "land", "throw", "claim", "void", "undo", "undo", "end", "new_game", "open_game")


def throw(bench, dice):
    bench.picture = table_with(*dice)
    bench.film()
    bench.land(*dice)


def all_that_the_owner_gets(bench):
    got = []
    paths = [rule.rule for rule in bench.app.url_map.iter_rules() if rule.rule.startswith("/owner/")]
    for command in COMMANDS:
        got += [bench.post(command), bench.look(), bench.view["owner"]]
    for name in (path.removeprefix("/owner/") for path in paths if "<" not in path):
        answer = bench.get(name)
        if name == "report.zip":
            with zipfile.ZipFile(io.BytesIO(answer.data)) as archive:
                got += [archive.namelist(), of_the_senses(json.loads(archive.read("report.json"))["checks"])]
        elif name == "checks":
            got.append(of_the_senses({check["name"]: check for check in answer.json["checks"]}))
        else:
            got.append(answer.data)
    return got


def of_the_senses(checks):
    """Free space and temperature differ from one run to the next."""
    return {name: check for name, check in checks.items() if name not in ("disk", "heat")}


def test_rounds_that_differ_only_in_hidden_dice_look_the_same_to_the_owner(tmp_path):
    def play(dice):
        with OwnersBench(tmp_path / str(dice)) as bench:
            throw(bench, dice)
            bench.tap("claim", claim="ocho")
            return all_that_the_owner_gets(bench)

    one, other = play((3, 4)), play((6, 6))
    assert one == other
    assert one[:2] == ["dice_in_play", "picture_closed"]


def look_and_take_them_up_again(bench, dice):
    throw(bench, dice)
    bench.tap("undo")
    bench.post("open_picture")
    assert bench.look()["top"] == list(dice)
    bench.post("end_trials")
    bench.run(4)
    bench.tap("throw")


def test_no_check_or_report_holds_the_faces_that_the_picture_showed(tmp_path):
    def play(dice):
        with OwnersBench(tmp_path / str(dice), settings=Settings(camera=CameraSettings(view="above"))) as bench:
            look_and_take_them_up_again(bench, dice)
            assert bench.game["dice_seen"]
            bench.tap("claim", claim="ocho")
            return all_that_the_owner_gets(bench)

    assert play((3, 4)) == play((2, 6))


def test_shown_dice_stay_seen_over_a_restart_until_the_camera_sees_them_thrown(tmp_path):
    with OwnersBench(tmp_path) as bench:
        bench.post("open_picture")
        bench.look()
    with OwnersBench(tmp_path) as bench:  # which begins another game
        bench.tap("throw")
        assert bench.game["dice_seen"]
        bench.tap("void")
        bench.land(3, 4)
        assert not bench.game["dice_seen"]
        bench.tap("void")
    with OwnersBench(tmp_path) as bench:
        bench.tap("throw")
        assert not bench.game["dice_seen"]


def test_dice_that_the_doctor_looked_at_are_seen_when_the_game_goes_on(tmp_path, capsys):
    with OwnersBench(tmp_path) as bench:
        throw(bench, (3, 4))
    cv2.imwrite(str(tmp_path / "window.png"), table_with(3, 4))
    main(["doctor", "--data", str(tmp_path), "--camera", str(tmp_path / "window.png"), "--microphone", "none"])
    with OwnersBench(tmp_path, names=None) as bench:
        bench.run()
        assert bench.game["dice_seen"]


def test_a_stalled_cameras_last_frame_of_an_old_bluff_is_not_shown(tmp_path):
    with OwnersBench(tmp_path) as bench:
        throw(bench, (3, 4))
        bench.tap("void")
        assert bench.post("open_picture") is None
        assert bench.get("picture").json == {"picture": None}


def unnoticed_looks(data, seed):
    """A player with the code taps at random. Gives each look that the table was not told of, and how many came back."""
    random, faults, returns = Random(seed), [], 0
    on_window, shown = set(), set()  # throws, by game and number: all that may be the dice now lying there
    has_seen_the_window = False

    def in_play():
        game = bench.table.keeper.game
        return game and not game.ended and game.cup and (bench.game["id"], game.cup.throw)

    def land(late):
        nonlocal on_window, has_seen_the_window
        before, dice = in_play(), random.choice(THROWS)
        began = bench.clock() + 4
        bench.run(4.5)
        has_looked = late and not bench.post("open_picture") and isinstance(bench.look(), dict)
        bench.inbox.put(Landed(dice), began)
        bench.run()
        cup = in_play() and bench.table.keeper.game.cup
        on_window = {in_play()} if cup and in_play() != before and cup.dice == dice else set()
        has_seen_the_window = has_looked
        if has_looked:
            shown.update(on_window)

    def say_that_it_was_thrown():
        bench.run(random.choice((0, 4, 60)))
        before = in_play()
        if not bench.tap("throw") and in_play() != before:
            on_window.add(in_play())
            shown.update(on_window if has_seen_the_window else ())

    with OwnersBench(data) as bench:
        games = [bench.game["id"]]
        for _ in range(60):
            kind = random.choice(MOVES)
            if kind == "land":
                land(late=random.random() < 0.3)
            elif kind == "throw":
                say_that_it_was_thrown()
            elif kind == "new_game":
                bench.tap(kind, players=[{"name": "Ana"}, {"name": "Bea"}])
                games.append(bench.game["id"])
            else:
                fields = {"claim": {"claim": "ocho"}, "open_game": {"game": random.choice(games[-2:])}}
                bench.tap(kind, **fields.get(kind, {}))
            if in_play() and in_play() in shown:
                returns += 1
                if not bench.game["dice_seen"]:
                    faults.append(f"shown dice are in play again after {kind}, and do not count as seen")
            if random.random() < 0.6:
                bench.post("open_picture")
                if isinstance(bench.look(), dict):
                    shown.update(on_window)
                    has_seen_the_window = True
                    faults += ["shown in play"] * bool(in_play()) + ["unannounced"] * (
                        not bench.view["owner"]["picture"]
                    )
                bench.post("end_trials")
    return faults, returns


@pytest.fixture
def no_reader(monkeypatch):
    monkeypatch.setattr(viewfinder.Viewfinder, "draw", lambda *_: {})


def test_whatever_the_picture_shows_the_table_knows_it(tmp_path, no_reader):
    faults, returns = zip(*(unnoticed_looks(tmp_path / str(seed), seed) for seed in range(8)), strict=True)
    assert [fault for found in faults for fault in found] == []
    assert sum(returns) > 20


def tell_nobody(_):
    done = Future()
    done.set_result(0)
    return done


@pytest.mark.parametrize(
    ("owner", "name", "leak"),
    [
        (OwnersBench, "_expose", tell_nobody),
        (Shutter, "_plays_shown_dice", lambda *_: False),
        (Shutter, "let_through", lambda _, frame: frame),
        (Shutter, "is_announced", False),
    ],
)
def test_a_planted_leak_is_found(tmp_path, no_reader, monkeypatch, owner, name, leak):
    monkeypatch.setattr(owner, name, leak)
    assert any(unnoticed_looks(tmp_path / str(seed), seed)[0] for seed in range(8))
