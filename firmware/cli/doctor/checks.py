"""`kinito doctor`: checks every part, and names the fix for each that fails."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from kinito.firmware.cli.doctor.hearing import Hearing
from kinito.firmware.cli.doctor.panel import check_button, check_buzzer, check_led, check_microphone
from kinito.firmware.cli.doctor.report import write_report
from kinito.firmware.cli.doctor.sight import Sight
from kinito.firmware.cli.options import add_data_options, add_device_options, data_folder, settings_with_devices
from kinito.firmware.devices.cameras import make_camera
from kinito.firmware.devices.gpio import GpioError, Panel, open_pin_factory
from kinito.firmware.devices.microphone import Microphone, microphone_for
from kinito.firmware.doctor.findings import Finding, Grade, Person, attempt, ok, skipped
from kinito.firmware.doctor.machine import Machine, board_checks
from kinito.firmware.owner.shown import ShownDice
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.settings import Settings
from kinito.vision import View

_LABELS = {Grade.OK: "ok", Grade.FAILED: "FAILED", Grade.SKIPPED: "skipped"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_options(parser)
    parser.add_argument("--report", action="store_true", help="also time this board, and save figures and pictures")
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_with_devices(args)
    attended = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    doctor = Doctor(settings, data_folder(args), Machine(), Person() if attended else None)
    doctor.examine()
    counts = Counter(finding.outcome for finding in doctor.findings.values())
    print("\n" + ", ".join(f"{counts[outcome]} {outcome}" for outcome in Grade) + ".")
    if args.report:
        print(f"Saved {write_report(doctor.findings, doctor.machine, doctor.sight, doctor.hearing)}")
    return 1 if counts[Grade.FAILED] else 0


class Doctor:
    """One failure never hides another: only the checks that need the failed part are skipped."""

    def __init__(self, settings: Settings, data: Path, machine: Machine, person: Person | None) -> None:
        self._settings, self._data, self._person = settings, data, person
        self._devices = ExitStack()
        self._panel: Panel | None = None
        self.machine = machine
        self.sight: Sight | None = None
        self.hearing: Hearing | None = None
        self.findings: dict[str, Finding] = {}

    def examine(self) -> None:
        with self._devices:
            self._check("pins", self._claim_pins)
            self._check("camera", self._open_camera)
            self._check_sight()
            self._check("microphone", self._try_microphone)
            self._check_panel()
            self._check("model", self._load_model)
            hearing, microphone = self.hearing, self._working_microphone()
            speech = partial(hearing.check_speech, microphone, self._person) if hearing and microphone else None
            self._check("speech", speech, needs="the microphone and the model")
            # Late, and with the lamp and camera still on: by now the supply has been worked hard.
            for name, check in board_checks(self.machine, self._settings, self._data).items():
                self._check(name, check)

    def _check(self, name: str, check: Callable[[], Finding] | None, needs: str = "") -> None:
        finding = attempt(check) if check else skipped(f"needs {needs}")
        self.findings[name] = finding
        self.machine.under_voltage()
        print(f"{_LABELS[finding.outcome]:<8}{name:<14}{finding.text}", flush=True)

    def _claim_pins(self) -> Finding:
        try:
            factory = open_pin_factory()
        except GpioError:
            if self.machine.model or self._settings.camera.source == "pi":
                raise
            return skipped("not a Raspberry Pi, so the buttons are on the page")
        self._devices.callback(factory.close)
        self._panel = self._devices.enter_context(Panel(self._settings.pins, factory))
        self._panel.lamp(True)
        return ok("all seven are free")

    def _open_camera(self) -> Finding:
        source, view = self._settings.camera.source, View(self._settings.camera.view)
        if source == "none":
            return skipped("switched off")
        ShownDice(self._data).show(0)  # a game that goes on later must not judge these dice as if they were hidden
        camera = make_camera(source)
        self._devices.callback(camera.close)
        sight = Sight(camera, view, self._data / CALIBRATION_FILE, self._person)
        finding = sight.check_camera()
        self.sight = sight
        return finding

    def _check_sight(self) -> None:
        sight, panel = self.sight, self._panel
        self._check("calibration", sight.check_calibration if sight else None, needs="the camera")
        lamp = partial(sight.check_lamp, panel) if sight and panel else None
        self._check("lamp", lamp, needs="the camera and the pins")
        self._check("focus", sight.check_focus if sight else None, needs="the camera")
        self._check("dice", sight.check_dice if sight else None, needs="the camera")

    def _try_microphone(self) -> Finding:
        microphone = microphone_for(self._settings.voice.microphone)
        if microphone is None:
            return skipped("switched off")
        return check_microphone(microphone)

    def _working_microphone(self) -> Microphone | None:
        """A new one each time, since a recording plays only once."""
        works = self.findings["microphone"].outcome is Grade.OK
        return microphone_for(self._settings.voice.microphone) if works else None

    def _check_panel(self) -> None:
        checks: dict[str, Callable[[Panel], Finding]] = {
            "big button": lambda panel: check_button(panel.big_button, "big", self._person),
            "small button": lambda panel: check_button(panel.small_button, "small", self._person),
            "LED": lambda panel: check_led(panel, self._person),
            "buzzer": lambda panel: check_buzzer(panel, self._working_microphone(), self._person),
        }
        for name, check in checks.items():
            self._check(name, partial(check, self._panel) if self._panel else None, needs="the pins")

    def _load_model(self) -> Finding:
        if self._settings.voice.microphone == "none":
            return skipped("not needed without a microphone")
        self.hearing = Hearing(self._settings.voice)
        return ok(f"{self._settings.voice.model} loads")
