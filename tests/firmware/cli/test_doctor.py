import json
import re
import sys
import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest

from kinito.firmware.cli import doctor as command
from kinito.firmware.cli.main import main
from kinito.firmware.devices.cameras import make_camera
from kinito.firmware.devices.gpio import open_pin_factory
from kinito.firmware.devices.microphone import Block
from kinito.firmware.devices.webcam import Trouble
from kinito.firmware.doctor import hearing, stopped
from kinito.firmware.doctor import machine as doctor_machine
from kinito.firmware.doctor.checks import CHECKS, IN_A_CLOSED_BASE, Doctor
from kinito.firmware.doctor.findings import Grade, Person, catalogue, words
from kinito.firmware.doctor.machine import Machine, check_disk
from kinito.firmware.settings import Settings, WifiSettings
from kinito.firmware.simulator.cup import VirtualCup
from kinito.firmware.simulator.renderer import Renderer
from kinito.firmware.simulator.scene import Look
from kinito.firmware.voice.sound import RATE
from kinito.vision import Calibration, Doubt
from support.drivers import PINS, Board, Clock, Sensor
from support.shared import ROOT

WIFI = WifiSettings("Kinito-ab23", "a secret password")
SYS = {
    "firmware/devicetree/base/model": "Raspberry Pi 4 Model B\0",
    "class/hwmon/hwmon1/name": "rpi_volt",
    "class/hwmon/hwmon1/in0_lcrit_alarm": "0",
    "class/thermal/thermal_zone0/temp": "51200",
    "class/rfkill/rfkill0/type": "bluetooth",
    "class/rfkill/rfkill0/soft": "1",
    "class/rfkill/rfkill1/type": "wlan",
    "class/rfkill/rfkill1/soft": "0",
    "class/rfkill/rfkill1/hard": "0",
}


@pytest.fixture(scope="module")
def pictures():
    cup = VirtualCup(seed=1)
    empty = Renderer(Look()).draw(cup.scene)
    cup.throw((2, 5))
    return empty, Renderer(Look()).draw(cup.scene)


class Build(Person):
    """A whole cup that works, and its maker. Each test breaks one thing."""

    def __init__(self, tmp_path, monkeypatch, pictures):
        self.empty, self.in_view = pictures
        self.folder, self.sys = tmp_path, dict(SYS)
        self.board, self.sensor, self.clock = Board(), Sensor(monkeypatch), Clock()
        self.sensor.scene = self.scene
        self.calibration = replace(Calibration.from_empty(self.empty), focus=15.0)
        self.sharp_at, self.room_light, self.faces = 15.0, 0.1, "2 and 5"
        self.loose, self.room_noise, self.said = set(), 0.01, ["ocho y subiendo"]
        self.active, self.broadcast, self.firmware = ["lo", "kinito"], WIFI.name, "minimal"
        self.views = {}
        monkeypatch.setattr(stopped, "open_pin_factory", lambda: self.board.factory)
        monkeypatch.setattr(self.board.factory, "close", lambda: None)
        monkeypatch.setattr(stopped, "make_camera", lambda source: make_camera(source, self.clock))
        monkeypatch.setattr(stopped, "microphone_for", lambda _: self)
        monkeypatch.setattr(
            doctor_machine, "_nmcli", lambda *words: self.active if "--active" in words else [self.broadcast]
        )
        monkeypatch.setattr(hearing, "load_recogniser", lambda _: self)
        monkeypatch.setattr(hearing.ClaimTrial, "claims_in", lambda *_: self.said)
        monkeypatch.setattr(stopped, "PRESS_WITHIN_SECONDS", 0)
        monkeypatch.setattr("gpiozero.Button.wait_for_release", lambda button, _: self.let_go(button))

    def scene(self, dioptres):
        self.clock.sleep(1 / 15)
        key = (round(abs(dioptres - self.sharp_at)), self.board.lamp and "lamp" not in self.loose)
        if key not in self.views:
            blurred = cv2.GaussianBlur(self.in_view, (0, 0), 0.1 + 0.6 * key[0])
            self.views[key] = cv2.convertScaleAbs(blurred, alpha=1 if key[1] else self.room_light)
        return self.views[key]

    # The microphone.
    def open(self):
        pass

    close = open

    def read(self):
        sound = np.random.default_rng(0).normal(0, self.room_noise, RATE // 4)
        if self.board.hertz and "buzzer" not in self.loose:
            sound += 0.02 * np.sin(2 * np.pi * self.board.hertz * np.arange(len(sound)) / RATE)
        return Block(np.clip(sound, -1, 1).astype(np.float32), 0)

    # The maker.
    def wait_for(self, task):
        pass

    def tell(self, text, **_):
        for name, pin in (("big", PINS.big_button), ("small", PINS.small_button)):
            if name in text and name not in self.loose:
                self.board.push(pin, down=True)

    def let_go(self, button):
        if "latch" not in self.loose:
            button.pin.drive_high()
        return not button.is_pressed

    def confirms(self, key, **values):
        question = words(f"ask.{key}", "en", **values)
        if "lamp" in key:
            return (self.board.lamp and "lamp" not in self.loose) == (key == "lamp_on")
        if "dice" in question:
            return self.faces in question
        if "tone" in question:
            return bool(self.board.hertz) and "buzzer" not in self.loose
        lit = [name for name, level in zip(("red", "green", "blue"), self.board.light, strict=True) if level]
        return len(lit) == 1 and lit[0] in question and lit[0] not in self.loose

    def machine(self):
        for name, text in self.sys.items():
            (path := self.folder / "sys" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
        return Machine(self.folder / "sys", self.folder / f"cyfmac43455-sdio-{self.firmware}.bin")

    def examined(self, attended=True, on_the_bench=False):
        if self.calibration:
            self.calibration.save(self.folder / "calibration.json")
        given = Settings(wifi=WIFI), self.folder, self.machine(), self if attended else None
        with stopped.StoppedCup(*given, on_the_bench) as self.cup:
            doctor = Doctor(self.cup, *given)
            for _, finding in doctor.examine(IN_A_CLOSED_BASE if on_the_bench else ()):
                assert finding.code not in (finding.words("es"), finding.words("en"), "check_broke"), finding
        return doctor


@pytest.fixture
def build(tmp_path, monkeypatch, pictures):
    return Build(tmp_path, monkeypatch, pictures)


def having(outcome, examiner):
    return {name: finding.text for name, finding in examiner.findings.items() if finding.outcome is outcome}


def test_a_good_cup_passes_every_check_and_is_left_switched_off(build):
    assert list(having(Grade.OK, build.examined())) == [
        *("pins", "camera", "calibration", "lamp", "focus", "dice", "microphone", "big button", "small button"),
        *("LED", "buzzer", "model", "speech", "disk", "power", "heat", "Wi-Fi"),
    ]
    assert (build.board.lamp, build.board.light, build.board.hertz) == (False, (0, 0, 0), None)
    assert build.sensor.calls[-1] == "close"


def test_loose_parts_pass_on_the_bench_with_no_calibration_or_dice(build):
    build.calibration, build.in_view, build.room_light = None, build.empty, 1
    assert {finding.outcome for finding in build.examined(on_the_bench=True).findings.values()} == {Grade.OK}


def test_a_loose_lamp_fails_on_the_bench(build):
    build.loose = {"lamp"}
    assert list(having(Grade.FAILED, build.examined(on_the_bench=True))) == ["lamp"]


def test_daylight_through_the_cup_does_not_fail_the_lamp(build):
    x, y, radius = map(round, build.calibration.window)
    build.sensor.scene = lambda dioptres: cv2.circle(build.scene(dioptres).copy(), (x, y), radius, (240,) * 3, -1)
    assert "lamp" in having(Grade.OK, build.examined())


def test_every_finding_has_its_words_and_no_words_outlive_their_finding():
    source = "".join(
        path.read_text() for folder in ("doctor", "owner") for path in ROOT.glob(f"firmware/{folder}/*.py")
    )
    named = {f"{grade}.{code}" for grade, code in re.findall(r'\b(ok|failed|skipped)\("(\w+)"', source)}
    named |= {f"failed.{code}" for code in (*Trouble, *(f"dice_{doubt}" for doubt in Doubt))}
    named |= {f"skipped.needs_{part}" for parts in CHECKS.values() for part in parts}
    assert (named | {f"title.{name}" for name in CHECKS}) - catalogue().keys() == set()
    assert [key for key in catalogue() if key.startswith(("ok.", "skipped.")) and key not in named] == []
    for key, texts in catalogue().items():
        spanish, english = (set(re.findall(r"{(\w+)", text)) for text in texts)
        assert spanish == english or key.startswith("terminal."), key


def test_with_nobody_there_nothing_unseen_is_called_good(build):
    build.in_view = build.empty
    examiner = build.examined(attended=False)
    assert having(Grade.FAILED, examiner) == {}
    assert set(having(Grade.SKIPPED, examiner)) == {"focus", "dice", "big button", "small button", "LED", "speech"}


@pytest.mark.parametrize(
    ("fault", "part", "advice"),
    [
        ({"calibration": None}, "calibration", "kinito calibrate"),
        ({"loose": {"lamp"}, "room_light": 0.9}, "lamp", "driver board"),
        ({"sharp_at": 17.0}, "focus", "17.0 dioptres is sharper.*kinito calibrate"),
        ({"faces": "1 and 5"}, "dice", "add up to 7"),
        ({"room_noise": 0}, "microphone", "silence.*alsamixer"),
        ({"room_noise": 2}, "microphone", "overloaded"),
        ({"loose": {"small"}}, "small button", "No press.*driver board"),
        ({"loose": {"green"}}, "LED", "no green"),
        ({"loose": {"buzzer"}}, "buzzer", "passive buzzer"),
        ({"said": ["nueve"]}, "speech", "Heard “nueve"),
    ],
)
def test_each_fault_is_laid_at_its_own_part(build, fault, part, advice):
    vars(build).update(fault)
    failures = having(Grade.FAILED, build.examined())
    assert list(failures) == [part]
    assert re.search(advice, failures[part])


def test_a_silent_camera_and_a_stuck_button_hide_no_other_fault(build):
    build.sensor.stalled = True
    build.loose = {"latch", "blue"}
    examiner = build.examined()
    assert set(having(Grade.FAILED, examiner)) == {"camera", "big button", "small button", "LED"}
    assert "ribbon" in examiner.findings["camera"].text
    assert set(having(Grade.SKIPPED, examiner)) == {"calibration", "lamp", "focus", "dice"}


@pytest.mark.parametrize(
    ("files", "changes", "check", "advice"),
    [
        ({"class/rfkill/rfkill1/soft": "1"}, {}, "wifi", "radio is blocked.*--country"),
        ({"class/rfkill/rfkill1/type": "nfc"}, {}, "wifi", "no Wi-Fi radio"),
        ({}, {"active": ["home"]}, "wifi", "not up. Reboot"),
        ({}, {"broadcast": "Kinito-old"}, "wifi", "install.sh again"),
        ({}, {"firmware": "standard"}, "wifi", "about 7 phones.*install.sh again"),
        ({"class/hwmon/hwmon1/in0_lcrit_alarm": "1"}, {}, "power", "power bank"),
        ({"class/thermal/thermal_zone0/temp": "83000"}, {}, "heat", "heatsink"),
    ],
)
def test_the_boards_own_faults(build, files, changes, check, advice):
    build.sys |= files
    vars(build).update(changes)
    machine = build.machine()
    finding = machine.check_wifi(WIFI) if check == "wifi" else getattr(machine, f"check_{check}")()
    assert finding.outcome is Grade.FAILED
    assert re.search(advice, finding.text)


def test_a_board_with_no_choice_of_wifi_firmware_passes_with_its_limit_stated(build):
    build.sys["firmware/devicetree/base/model"], build.firmware = "Raspberry Pi Zero 2 W Rev 1.0", "standard"
    finding = build.machine().check_wifi(WIFI)
    assert (finding.outcome, "about 7 phones" in finding.text) == (Grade.OK, True)


def test_a_full_or_unwritable_disk(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert "Cannot write" in check_disk(tmp_path / "file" / "data").text
    monkeypatch.setattr(doctor_machine, "LEAST_FREE_MEGABYTES", 10**12)
    assert check_disk(tmp_path / "new" / "data").outcome is Grade.FAILED
    assert not (tmp_path / "new").exists()


def test_the_report_holds_figures_and_pictures_but_no_password(build, monkeypatch):
    monkeypatch.chdir(build.folder)
    monkeypatch.setattr("kinito.firmware.doctor.report.READER_RUNS", 2)
    examiner = build.examined()
    with zipfile.ZipFile(command._write_report(examiner, build.cup, "en")) as archive:
        assert set(archive.namelist()) == {"report.json", "camera.png", "lamp-off.png", "dice.png", "dice-as-read.png"}
        text = archive.read("report.json").decode()
    report = json.loads(text)
    assert (report["board"], report["frames_a_second"], report["celsius"]) == ("Raspberry Pi 4 Model B", 15, 51.2)
    assert report["timings"]["reader"]["input"] == "this camera's picture"
    assert report["timings"]["reader"]["median_ms"] > 0
    assert "spoken" in report["timings"]["recogniser"]["input"]
    assert report["version"] == report["versions"]["kinito"]
    assert WIFI.password not in text


@pytest.fixture
def laptop(tmp_path, monkeypatch):
    monkeypatch.setattr(stopped, "open_pin_factory", lambda: open_pin_factory(tmp_path))
    monkeypatch.setattr(command, "Machine", lambda: Machine(tmp_path))
    monkeypatch.setattr("kinito.firmware.doctor.report.READER_RUNS", 1)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.chdir(tmp_path)
    return lambda *words: main(["doctor", "--data", str(tmp_path), "--microphone", "none", *words])


def test_a_machine_with_no_camera_or_pins_fails_with_fixes_and_still_reports(laptop, tmp_path, capsys):
    assert laptop("--report") == 1
    out = capsys.readouterr().out
    assert re.search(r"FAILED +pins +no GPIO.*\nFAILED +camera +no Pi camera.*--camera", out)
    assert "on a simulated picture" in out
    assert len(list(tmp_path.glob("kinito-report-*.zip"))) == 1


def test_parts_that_are_switched_off_are_no_failure(laptop, capsys):
    assert laptop("--camera", "none") == 0
    assert "1 ok, 0 failed, 16 skipped." in capsys.readouterr().out
    assert laptop("--camera", "none", "--bench", "--language", "es") == 0
    assert re.search(r"^Kinito \d.*bien +Disco +Quedan.*13 sin probar", capsys.readouterr().out, re.DOTALL)
