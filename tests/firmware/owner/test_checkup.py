import io
import json
import zipfile

import numpy as np
import pytest

from kinito.firmware.devices.camera import CameraError
from kinito.firmware.devices.cameras import make_camera
from kinito.firmware.devices.microphone import Block
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Pressed
from kinito.firmware.settings import CameraSettings, ServerSettings, Settings, WifiSettings
from support.bench import CODE
from support.tabletop import table_with
from support.webcams import Webcams
from support.workshop import OwnersBench

NOISE = np.random.default_rng(0).normal(0, 1, 512).astype(np.float32)


@pytest.fixture
def bench(tmp_path):
    with OwnersBench(tmp_path, settings=Settings(camera=CameraSettings(view="above"))) as bench:
        yield bench


def checks(bench):
    found = {check["name"]: check for check in bench.get("checks").json["checks"]}
    for check in found.values():
        assert all(check["title"].values()) and len({check["code"], *check["words"].values()}) == 3, check
    return found


def outcomes(bench, *names):
    found = checks(bench)
    return [found[name]["outcome"] for name in names]


def test_what_has_not_been_tried_does_not_pass(bench):
    bench.inbox.report(Part.GPIO, Status.OK)
    tried = ("dice", "speech", "big button", "small button")
    assert outcomes(bench, "camera", "disk", *tried) == ["ok", "ok", *["skipped"] * 4]
    bench.picture = table_with(1, 6)
    bench.post("open_picture")
    bench.look()
    bench.say("ocho", after=1)
    bench.sense(Pressed.BIG_TAP)
    assert outcomes(bench, *tried) == ["ok", "ok", "ok", "skipped"]


@pytest.mark.parametrize(
    ("part", "status", "reason", "name"),
    [
        (Part.CAMERA, Status.DOWN, "no_camera", "camera"),
        (Part.CAMERA, Status.WARNING, "dirty_window", "window"),
        (Part.CAMERA, Status.WARNING, "bad_calibration", "calibration"),
        (Part.MICROPHONE, Status.DOWN, "no_microphone", "microphone"),
        (Part.MICROPHONE, Status.DOWN, "no_model", "model"),
        (Part.GPIO, Status.DOWN, "no_gpio", "pins"),
        (Part.POWER, Status.WARNING, "under_voltage", "power"),
    ],
)
def test_a_fault_fails_its_own_check_alone_and_keeps_its_words(bench, part, status, reason, name):
    bench.inbox.report(part, status, reason, "the cause: the fix")
    failed = [check for check in checks(bench).values() if check["outcome"] == "failed"]
    assert [(check["name"], check["code"], check["detail"]) for check in failed] == [
        (name, reason, "the cause: the fix")
    ]


def test_a_slow_camera_fails(bench, monkeypatch):
    frames = type(bench.eye.latest)
    slow = property(lambda _: frames(bench.picture, bench.clock() // 0.2 * 0.2), lambda *_: None)
    monkeypatch.setattr(type(bench.eye), "latest", slow, raising=False)
    assert checks(bench)["camera"]["words"]["es"].startswith("Solo da 5 imágenes por segundo")


def test_a_denied_webcam_is_told_from_a_missing_one(tmp_path, monkeypatch):
    Webcams(monkeypatch, tmp_path).plug(0, "denied")
    camera = make_camera("webcam")
    with pytest.raises(CameraError):
        camera.open()
    with OwnersBench(tmp_path, camera) as bench:
        bench.inbox.report(Part.CAMERA, Status.DOWN, "no_camera")
        assert bench.get("senses").json["camera"]["fault"]["code"] == "webcam_denied"


class Playing:
    def __init__(self, clock, sounds):
        self._clock, self._sounds = clock, iter(sounds)

    def open(self):
        pass

    def read(self):
        self._clock.now += 0.032
        return Block(next(self._sounds), self._clock())


@pytest.mark.parametrize(
    ("gains", "fault", "decibels"),
    [
        ([0.01] * 80, None, -40),
        ([0] * 80, "silent", -90),
        ([0] * 10, None, -90),  # too soon to tell
        ([0.01] + [0] * 80, None, -90),  # a noise gate
        ([0.001] * 70 + [0.1] + [0.001] * 8, None, -20),
        ([2] * 80, "overloaded", -1),
    ],
)
def test_the_meter(bench, gains, fault, decibels):
    microphone = bench.meter.wrap(Playing(bench.clock, (np.clip(NOISE * gain, -1, 1) for gain in gains)))
    microphone.open()
    assert all(len(microphone.read().samples) == len(NOISE) for _ in gains)
    told = bench.get("senses").json["microphone"]
    assert (told["fault"] and told["fault"]["code"]) == fault
    assert told["decibels"] == pytest.approx(decibels, abs=1)


def test_the_card_joins_this_table_and_the_report_keeps_its_secrets(tmp_path):
    settings = Settings(server=ServerSettings(url="http://10.42.0.1"), wifi=WifiSettings("Kinito", "dados-2-1"))
    with OwnersBench(tmp_path, settings=settings) as bench:
        assert all(words in bench.get("card.html").text for words in ("10.42.0.1", CODE, "dados-2-1"))
        assert bench.get("invitation").json["address"] == "10.42.0.1"
        bench.post("open_picture")
        bench.look()
        with zipfile.ZipFile(io.BytesIO(bench.get("report.zip").data)) as archive:
            assert archive.namelist() == ["report.json", "camera.png"]
            text = archive.read("report.json").decode()
        assert json.loads(text)["checks"].keys() == checks(bench).keys()
        assert json.loads(text)["timings"]["reader"]["runs"] == 1
        assert CODE not in text and "dados-2-1" not in text
