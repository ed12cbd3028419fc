"""Recording a table, and playing the recording back."""

import json
import shutil
from functools import partial

import cv2
import numpy as np
import pytest
import soundfile

from kinito.engine import KinitoError
from kinito.firmware.app import LowestLayer, running_cup
from kinito.firmware.cli.main import main
from kinito.firmware.devices.microphone import Block
from kinito.firmware.replay import recorder as recorder_module
from kinito.firmware.replay.recorder import Recorder
from kinito.firmware.replay.recording import Press, open_recording
from kinito.firmware.settings import Pins, Settings
from kinito.firmware.simulator.cup import VirtualCup
from support.cup import BARE, Phone, start_cup
from support.drivers import Clock
from support.pins import WatchedBoard
from support.recorded import RecordedNight
from support.shared import ROOT, shared
from support.voice import need_model

TABLE = {"format": 1, "rules": "sumas", "players": ["Ana", "Bea"], "view": "below", "presses": []}


def replay(capsys, *words):
    status = main(["replay", *map(str, words)])
    return status, *capsys.readouterr()


def described(folder, **changes):
    folder.mkdir(exist_ok=True)
    (folder / "recording.json").write_text(json.dumps(TABLE | changes))
    return folder


@pytest.fixture(scope="module")
def special(tmp_path_factory):
    """A silent recording of a 1-4, shown by holding the big button, and when the dice came to rest."""
    data, folder = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("recording")
    with RecordedNight(data, folder, hears=False) as night:
        cup, began = VirtualCup(seed=1, clock=night.clock), night.clock()
        night.film = lambda: cup.capture().picture
        night.run(0.7)
        cup.perform(partial(cup.hands.throw, faces=(1, 4)))
        rested = night.clock() + cup.busy_for - began
        night.run(cup.busy_for + 0.7)
        night.press("big", 1.5)
        night.recorder.stop()
    return folder, rested


def test_what_is_recorded_replays_the_same_every_time_with_no_speech_model(special, capsys, monkeypatch):
    monkeypatch.setattr("kinito.firmware.cli.replay.load_recogniser", lambda _: 1 / 0)
    folder, rested = special
    status, out, _ = replay(capsys, "--json", folder, folder)
    first, second = map(json.loads, out.splitlines())
    assert (status, first, [throw["top"] for throw in first["throws"]]) == (0, second, [[1, 4]])
    assert rested < first["throws"][0]["at"] < rested + 0.5
    assert "Jugador 1 shows a special: regla" in replay(capsys, folder)[1]


def test_a_whole_round(capsys):
    folder = shared("rounds/0000")
    need_model()
    (verdict,) = json.loads(replay(capsys, "--json", folder)[1])["verdicts"]
    truth = json.loads((folder / "truth.json").read_text())["verdict"]
    assert {key: verdict[key] for key in truth} == truth


def test_the_released_format_opens():
    recording = open_recording(ROOT / "tests/samples/recording-1")
    assert (recording.players, recording.rules.name, recording.view.value) == (("Ana", "Iñaki"), "decenas", "above")
    assert recording.presses == (Press(16.3, "big", 0.15), Press(20, "small", 1))


@pytest.mark.parametrize(
    ("changes", "files", "message"),
    [
        ({}, {"recording.json": b"{"}, "not valid JSON"),
        ({}, {"recording.json": b"[]"}, "must be a JSON object"),
        ({"format": 2}, {}, "newer Kinito"),
        ({"rules": "suma"}, {}, 'did you mean "sumas"'),
        ({"players": ["Ana"]}, {}, "at least 2 players"),
        ({"players": None}, {}, "players must be a list"),
        ({"view": "bellow"}, {}, 'did you mean "below"'),
        ({"presses": [{"at": 1, "button": "bigg"}]}, {}, 'did you mean "big"'),
        ({"presses": [{"at": float("nan")}]}, {}, "from 0 to 43200"),
        ({"presses": [{"at": 1e9}]}, {}, "from 0 to 43200"),
        ({"presses": [{"at": 1}] * 10_001}, {}, "at most 10,000"),
        ({}, {"camera.mp4": b"not a film"}, "not a video"),
        ({}, {"camera.mp4": b"", "camera.avi": b""}, "keep one"),
        ({}, {"logbook.jsonl": b'{"type": "later"}\n{"type": "tap", "at": 1}\n'}, "line 2: asked is missing"),
        ({}, {"logbook.jsonl": b'{"type": "end", "at": 1e99}\n'}, "at must be from 0"),
        ({}, {"logbook.jsonl": b"", "earlier-steps.jsonl": b"{}\n"}, "fails its checksum"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_recording_is_named_and_stops_no_other(tmp_path, capsys, changes, files, message):
    broken = described(tmp_path / "broken", **changes)
    for name, data in files.items():
        (broken / name).write_bytes(data)
    status, out, err = replay(capsys, "--json", broken, described(tmp_path / "sound", later="a new key"))
    assert (status, [json.loads(line)["error"] is None for line in out.splitlines()]) == (2, [False, True])
    assert message in err


def avi(path, frames, rate):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"FMP4"), rate, (16, 16))
    for _ in range(frames):
        video.write(np.zeros((16, 16, 3), np.uint8))
    video.release()
    return path


def test_an_overlong_video_is_refused_before_it_is_played(tmp_path, capsys):
    avi(described(tmp_path) / "camera.avi", 4400, 0.1)
    assert "longer than the limit of 12 hours" in replay(capsys, tmp_path)[2]


def test_a_video_that_lacks_its_end_is_played_and_said_to_be_cut_short(tmp_path, capsys):
    video = avi(described(tmp_path) / "camera.avi", 100, 10)
    assert replay(capsys, tmp_path)[::2] == (0, "")
    video.write_bytes(video.read_bytes()[: video.read_bytes().index(b"idx1") - 2000])
    status, _, err = replay(capsys, tmp_path)
    assert status == 0 and "was cut short at 0:0" in err


def test_sound_keeps_its_place_across_a_gap_and_a_pause_is_silent(tmp_path):
    with RecordedNight(tmp_path / "data", tmp_path / "night", hears=False) as night:
        began = night.clock()
        night.new_game(rules="decenas", opener=2)
        for second, paused in ((0, False), (2, True), (4, False)):
            night.tap("pause", on=paused)
            night.recorder.hear(Block(np.full(16000, 0.5, np.float32), began + second))
        night.recorder.stop()
    recording = open_recording(tmp_path / "night")
    assert soundfile.read(recording.sound)[0][8000::16000].tolist() == [0.5, 0, 0, 0, 0.5]
    assert (recording.players, recording.rules.name) == (("Caro", "Dani", "Ana", "Bea"), "decenas")


@pytest.mark.parametrize(("limit", "why"), [("_ROOM_FOR_THE_GAME", "nearly full"), ("MAX_SECONDS", "the limit of")])
def test_it_stops_at_its_limits_and_the_replay_says_why(tmp_path, monkeypatch, caplog, capsys, limit, why):
    clock = Clock()
    recorder = Recorder(tmp_path, Settings(), clock)
    monkeypatch.setattr(recorder_module, limit, 1 if limit == "MAX_SECONDS" else 1e18)
    clock.sleep(2)
    recorder.step()
    assert not recorder.is_on and "The recording has stopped" in caplog.text
    assert why in replay(capsys, tmp_path)[2]


def test_a_lost_folder_stops_only_the_recording(tmp_path, caplog):
    with RecordedNight(tmp_path / "data", tmp_path / "night") as night:
        night.run(0.1)
        shutil.rmtree(tmp_path / "night")
        assert night.new_game() is None
        night.run(0.1)
    assert not night.recorder.is_on and "The recording has stopped" in caplog.text


def test_it_never_records_over_anything(tmp_path):
    with pytest.raises(KinitoError, match="not empty"):
        Recorder(described(tmp_path), Settings(), Clock())


def test_a_running_cup_tells_every_phone_that_it_records_and_keeps_the_presses(tmp_path):
    board = WatchedBoard(Pins())
    with running_cup(BARE, tmp_path / "data", LowestLayer(pins=board), record=tmp_path / "night") as cup:
        phone = Phone(cup.port, cup.desk.code)
        board.tap("big")
        assert phone.until(lambda view: view["game"])["recording"] is True
    assert [press.button for press in open_recording(tmp_path / "night").presses] == ["big"]
    with start_cup(tmp_path / "data") as phone:
        assert phone.state()["recording"] is False
