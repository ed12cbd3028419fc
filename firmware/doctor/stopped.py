"""A cup that is not playing, as the doctor's patient. It opens each device itself, so it can try them all."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np

from kinito.firmware.devices.camera import Adjustable
from kinito.firmware.devices.cameras import make_camera
from kinito.firmware.devices.gpio import GpioError, Panel, open_pin_factory
from kinito.firmware.devices.microphone import Microphone, microphone_for
from kinito.firmware.doctor.checks import Check
from kinito.firmware.doctor.findings import Finding, Person, Unusable, blaming, failed, ok, skipped
from kinito.firmware.doctor.hearing import LISTEN_SECONDS, TRIAL_CLAIM, ClaimTrial, record
from kinito.firmware.doctor.machine import Machine
from kinito.firmware.doctor.meter import JUDGED_SECONDS, Meter
from kinito.firmware.doctor.sight import CameraTrial
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.settings import Settings
from kinito.firmware.signals.patterns import COLOURS
from kinito.firmware.voice.sound import RATE, Samples
from kinito.vision import Calibration, Reading, View
from kinito.vision.reading import Picture

PRESS_WITHIN_SECONDS = 15.0
TEST_HERTZ = 2400
HEARD_RATIO = 10  # the test tone must raise its own band this many times over the room's


class StoppedCup:
    """With `is_open` its parts lie loose on the bench, so the camera cannot judge the lamp."""

    def __init__(
        self, settings: Settings, data: Path, machine: Machine, person: Person | None, is_open: bool = False
    ) -> None:
        self._settings, self._data, self._machine = settings, data, machine
        self._person, self._is_open = person, is_open
        self._devices = ExitStack()
        self._panel: Panel | None = None
        self._hears = False
        self.sight: CameraTrial | None = None
        self.hearing: ClaimTrial | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._devices.close()

    @property
    def needs_calibration(self) -> bool:
        return isinstance(self._eye().camera, Adjustable)

    def own_checks(self) -> Mapping[str, Check]:
        return {
            "lamp": self._lamp,
            "focus": lambda: self._eye().check_focus(),
            "LED": self._led,
            "buzzer": self._buzzer,
        }

    def claim_pins(self) -> None:
        with blaming("no_gpio"):
            try:
                factory = open_pin_factory()
            except GpioError as error:
                if self._machine.model or self._settings.camera.source == "pi":
                    raise
                raise Unusable(skipped("no_header")) from error
            self._devices.callback(factory.close)
            self._panel = self._devices.enter_context(Panel(self._settings.pins, factory))
            self._panel.lamp(True)

    def watch(self) -> tuple[Sequence[float], Picture]:
        if self._settings.camera.source == "none":
            raise Unusable(skipped("camera_off"))
        with blaming("no_camera"):
            camera = make_camera(self._settings.camera.source)
        self._devices.callback(camera.close)
        sight = CameraTrial(camera, View(self._settings.camera.view), self._data / CALIBRATION_FILE)
        watched = sight.watch(None if self._is_open else self._person)
        self.sight = sight
        return watched

    def calibration(self) -> Calibration | None:
        return self._eye().calibration()

    def read_dice(self) -> Reading:
        return self._eye().read_dice()

    def listen(self) -> Meter:
        heard: list[Samples] = []
        meter = Meter(lambda: sum(map(len, heard)) / RATE)
        record(meter.wrap(self._microphone()), JUDGED_SECONDS + 0.2, heard)
        self._hears = meter.fault is None
        return meter

    def await_press(self, button: str) -> None:
        switch = self._pins().big_button if button == "big" else self._pins().small_button
        if switch.is_pressed:
            raise Unusable(failed("stuck_button"))
        self._someone().tell(f"press_{button}")
        if not switch.wait_for_press(PRESS_WITHIN_SECONDS):
            raise Unusable(failed("no_press"))
        if not switch.wait_for_release(PRESS_WITHIN_SECONDS):
            raise Unusable(failed("latching_button"))

    def load_model(self) -> None:
        with blaming("no_model"):
            self.hearing = ClaimTrial(self._settings.voice)

    def hear_claim(self) -> str:
        person, hearing = self._someone(), self.hearing
        assert hearing
        person.wait_for("sit")
        person.tell("say", claim=TRIAL_CLAIM)
        sound = record(self._microphone(), LISTEN_SECONDS)
        if TRIAL_CLAIM not in (claims := hearing.claims_in(sound)):
            raise Unusable(failed("other_claim" if claims else "no_claim", claims=", ".join(claims)))
        hearing.spoken = sound
        return TRIAL_CLAIM

    def _lamp(self) -> Finding:
        panel = self._pins()
        if not self._is_open:
            return self._eye().check_lamp(panel.lamp)
        person = self._someone()
        try:
            for on, question in ((True, "lamp_on"), (False, "lamp_off")):
                panel.lamp(on)
                if not person.confirms(question):
                    return failed("lamp_unswitched")
        finally:
            panel.lamp(True)
        return ok("lamp_seen")

    def _led(self) -> Finding:
        person, panel, wrong = self._someone(), self._pins(), []
        try:
            for colour in ("red", "green", "blue"):
                panel.light(COLOURS[colour])
                if not person.confirms(colour):
                    wrong.append(colour)
        finally:
            panel.light(COLOURS["dark"])
        return failed(f"no_{wrong[0]}" if len(wrong) == 1 else "wrong_colours") if wrong else ok("led")

    def _buzzer(self) -> Finding:
        panel, person = self._pins(), self._person if self._hears else self._someone()
        room = record(self._microphone(), 0.5) if self._hears else None
        panel.sound(TEST_HERTZ)
        try:
            if room is not None and _tone_in(record(self._microphone(), 0.5)) > HEARD_RATIO * _tone_in(room):
                return ok("buzzer")
            return ok("buzzer_by_ear") if person and person.confirms("tone") else failed("no_tone")
        finally:
            panel.sound(None)

    def _someone(self) -> Person:
        if self._person is None:
            raise Unusable(skipped("needs_a_person"))
        return self._person

    def _pins(self) -> Panel:
        assert self._panel
        return self._panel

    def _eye(self) -> CameraTrial:
        if self.sight is None:
            raise Unusable(skipped("needs_camera"))
        return self.sight

    def _microphone(self) -> Microphone:
        """A new one each time, since a recording plays only once."""
        with blaming("no_microphone"):
            microphone = microphone_for(self._settings.voice.microphone)
        assert microphone
        return microphone


def _tone_in(sound: Samples) -> float:
    power = np.abs(np.fft.rfft(sound * np.hanning(len(sound)))) ** 2
    near = np.abs(np.fft.rfftfreq(len(sound), 1 / RATE) - TEST_HERTZ) < 0.04 * TEST_HERTZ
    return float(power[near].sum())
