"""The doctor: which checks are made, in what order, and what passes. It examines a stopped cup or a playing one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from kinito.firmware.doctor.findings import Finding, Person, Unusable, failed, ok, skipped
from kinito.firmware.doctor.machine import Machine, check_disk
from kinito.firmware.doctor.meter import Meter
from kinito.firmware.settings import Settings
from kinito.vision import Calibration, Doubt, Reading
from kinito.vision.reading import Picture

WATCH_SECONDS = 1.5
LEAST_FRAMES_A_SECOND = 10
# Each check, with those whose parts it needs. The board's come last: by then its supply has been worked hard.
CHECKS = {
    "pins": (),
    "camera": (),
    "calibration": ("camera",),
    "lamp": ("pins",),
    "focus": ("camera",),
    "dice": ("camera",),
    "microphone": (),
    "big button": ("pins",),
    "small button": ("pins",),
    "LED": ("pins",),
    "buzzer": ("pins",),
    "model": (),
    "speech": ("microphone", "model"),
    "disk": (),
    "power": (),
    "heat": (),
    "Wi-Fi": (),
}
IN_A_CLOSED_BASE = ("calibration", "focus", "dice")

Check = Callable[[], Finding]


class Patient(Protocol):
    """What the doctor measures. Any method raises Unusable when there is nothing to measure, and says why."""

    @property
    def needs_calibration(self) -> bool: ...

    def own_checks(self) -> Mapping[str, Check]:
        """Those that only this kind of cup allows."""

    def claim_pins(self) -> None: ...

    def watch(self) -> tuple[Sequence[float], Picture]:
        """The times of the frames in `WATCH_SECONDS`, and the last picture."""

    def calibration(self) -> Calibration | None: ...

    def read_dice(self) -> Reading | None: ...

    def listen(self) -> Meter: ...

    def await_press(self, button: str) -> None: ...

    def load_model(self) -> None: ...

    def hear_claim(self) -> str: ...


class Doctor:
    """One failure never hides another: only the checks that need an unusable part are skipped."""

    def __init__(
        self, patient: Patient, settings: Settings, data: Path, machine: Machine, person: Person | None = None
    ) -> None:
        self._patient, self._settings, self._person = patient, settings, person
        self._picture: Picture | None = None
        self.machine = machine
        self.findings: dict[str, Finding] = {}
        self.frames_a_second: float | None = None
        self._checks: dict[str, Check] = {
            "pins": self._pins,
            "camera": self._camera,
            "calibration": self._calibration,
            "dice": self._dice,
            "microphone": self._microphone,
            "big button": partial(self._button, "big"),
            "small button": partial(self._button, "small"),
            "model": self._model,
            "speech": lambda: ok("heard", claim=patient.hear_claim()),
            "disk": partial(check_disk, data),
            "power": machine.check_power,
            "heat": machine.check_heat,
            "Wi-Fi": partial(machine.check_wifi, settings.wifi),
            **patient.own_checks(),
        }

    def examine(self, without: Collection[str] = ()) -> Iterator[tuple[str, Finding]]:
        usable = set()
        for name in (name for name in CHECKS if name in self._checks and name not in without):
            try:
                if missing := [part for part in CHECKS[name] if part not in usable]:
                    raise Unusable(skipped(f"needs_{missing[0]}"))
                finding = self._checks[name]()
                usable.add(name)
            except Unusable as unusable:
                finding = unusable.finding
            except EOFError:
                finding = skipped("no_answer")
            except Exception as error:
                finding = failed("check_broke", error=repr(error))
            self.findings[name] = finding
            self.machine.under_voltage()  # the kernel forgets a dip within two seconds
            yield name, finding

    def _pins(self) -> Finding:
        self._patient.claim_pins()
        return ok("pins")

    def _camera(self) -> Finding:
        times, self._picture = self._patient.watch()
        rate = self.frames_a_second = (len(times) - 1) / (max(times) - min(times)) if len(times) > 1 else 0
        if rate < LEAST_FRAMES_A_SECOND:
            return failed("slow_camera", rate=rate)
        return ok("camera", width=self._picture.shape[1], height=self._picture.shape[0], rate=rate)

    def _calibration(self) -> Finding:
        calibration = self._patient.calibration()
        if calibration is None:
            return failed("not_calibrated") if self._patient.needs_calibration else skipped("not_calibrated")
        return ok("calibration") if self._picture is None or calibration.fits(self._picture) else failed("other_camera")

    def _dice(self) -> Finding:
        """No finding holds their faces, since a game may take these dice up."""
        reading, person = self._patient.read_dice(), self._person
        if reading is None or (reading.reason is Doubt.NO_DICE and person is None):
            return skipped("no_dice")
        if reading.reason:
            return failed(f"dice_{reading.reason}")
        if person and reading.top and not person.confirms("faces", one=reading.top[0], other=reading.top[-1]):
            return failed("misread", view=self._settings.camera.view)
        return ok("dice")

    def _microphone(self) -> Finding:
        if self._settings.voice.microphone == "none":
            raise Unusable(skipped("microphone_off"))
        meter = self._patient.listen()
        if fault := meter.fault:
            raise Unusable(fault)
        return ok("microphone", decibels=meter.decibels)

    def _button(self, name: str) -> Finding:
        self._patient.await_press(name)
        return ok("button")

    def _model(self) -> Finding:
        if self._settings.voice.microphone == "none":
            raise Unusable(skipped("microphone_off"))
        self._patient.load_model()
        return ok("model", model=self._settings.voice.model)
