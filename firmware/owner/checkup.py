"""The doctor's checks, made while the cup runs. It holds the devices, so they are judged by what they are giving it."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from kinito.firmware.devices.camera import Adjustable
from kinito.firmware.doctor.findings import Finding, Grade, attempt, failed, ok, skipped
from kinito.firmware.doctor.machine import Machine, board_checks
from kinito.firmware.health import Part, Status
from kinito.firmware.owner.senses import Fault, Senses
from kinito.firmware.senses.eye import Eye
from kinito.vision import Doubt, Reading
from kinito.vision.annotate import ADVICE

LEAST_FRAMES_A_SECOND = 10
_LOOKS, _BETWEEN_LOOKS = 100, 0.01
_WINDOW_FAULTS = {"bad_calibration": "calibration", "dirty_window": "window"}  # the camera itself works


@dataclass(frozen=True)
class Check:
    finding: Finding
    remedy: str | None = None  # a code, which the page has words for


@dataclass(frozen=True)
class Tried:
    """What the owner has already tried on the page."""

    reading: Reading | None
    claim: str | None
    buttons: Collection[str]


class Checkup:
    def __init__(self, senses: Senses, data: Path, sleep: Callable[[float], None] = time.sleep) -> None:
        self._senses, self._data, self._sleep = senses, data, sleep
        self.machine = Machine()
        self.frames_a_second: float | None = None

    def examine(self, tried: Tried) -> dict[str, Check]:
        checks = self._sight(tried.reading) | self._hearing(tried.claim) | self._panel(tried.buttons)
        for name, check in board_checks(self.machine, self._senses.settings, self._data).items():
            finding = attempt(check)
            checks[name] = Check(finding, name if finding.outcome is Grade.FAILED else None)
        # The cup has been watching these all night, and the checks above looked only once.
        for part in set(Part) - {Part.CAMERA, Part.MICROPHONE, Part.GPIO}:
            if fault := self._senses.fault_of(part):
                checks[part.value] = _failure(fault)
        return checks

    def _sight(self, reading: Reading | None) -> dict[str, Check]:
        eye, fault = self._senses.eye, self._senses.camera_fault()
        if eye is None:
            return {"camera": Check(skipped("switched off"))}
        if fault and fault.code not in _WINDOW_FAULTS:
            return {"camera": _failure(fault)}
        checks = {"camera": self._camera(eye), "calibration": self._calibration(eye), "dice": _dice(reading)}
        return checks | ({_WINDOW_FAULTS[fault.code]: _failure(fault)} if fault else {})

    def _camera(self, eye: Eye) -> Check:
        times, size = set(), ""
        for _ in range(_LOOKS):
            if frame := eye.latest:
                times.add(frame.at)
                size = f"{frame.picture.shape[1]}×{frame.picture.shape[0]}"
            self._sleep(_BETWEEN_LOOKS)
        rate = self.frames_a_second = (len(times) - 1) / (max(times) - min(times)) if len(times) > 1 else 0
        if rate < LEAST_FRAMES_A_SECOND:
            slow = failed(f"only {rate:.0f} pictures a second", "give it more light, and stop other programs")
            return Check(slow, "slow_camera")
        return Check(ok(f"{size}, {rate:.0f} pictures a second"))

    def _calibration(self, eye: Eye) -> Check:
        if eye.calibration:
            return Check(ok("it fits this camera"))
        if isinstance(self._senses.camera, Adjustable):
            return Check(failed("focus and exposure are not set", "calibrate"), "not_calibrated")
        return Check(skipped("none yet, and this camera can do without"))

    def _hearing(self, claim: str | None) -> dict[str, Check]:
        senses = self._senses
        fault = senses.microphone_fault()
        if fault and fault.code == "microphone_off":
            return {"microphone": Check(skipped(fault.text))}
        if fault and fault.code != "no_model":
            return {"microphone": _failure(fault)}
        microphone = {"microphone": Check(ok(f"the room is at {senses.meter.decibels:.0f} dBFS"))}
        if fault:
            return microphone | {"model": _failure(fault)}
        if not senses.health.works(Part.MICROPHONE):
            return {"microphone": Check(skipped("still starting"))}
        speech = Check(ok(f"heard {claim}")) if claim else Check(skipped("no claim has been tried"), "say_a_claim")
        return microphone | {"model": Check(ok(f"{senses.settings.voice.model} is loaded")), "speech": speech}

    def _panel(self, pressed: Collection[str]) -> dict[str, Check]:
        if fault := self._senses.fault_of(Part.GPIO):
            return {"pins": _failure(fault)}
        if self._senses.health.of(Part.GPIO)[0] is Status.OFF:
            return {"pins": Check(skipped("not a Raspberry Pi, so the buttons are on the page"))}
        unpressed = Check(skipped("not pressed since the cup started"), "press_it")
        buttons = {
            f"{name} button": Check(ok("pressed")) if name in pressed else unpressed for name in ("big", "small")
        }
        return {"pins": Check(ok("claimed"))} | buttons


def _dice(reading: Reading | None) -> Check:
    if reading is None or reading.reason is Doubt.NO_DICE:
        return Check(skipped("no dice have been shown in the picture"), "show_dice")
    if reading.reason:
        return Check(failed(ADVICE[reading.reason], "lay two dice flat, apart and well lit"), "unread_dice")
    return Check(ok("two were read"))


def _failure(fault: Fault) -> Check:
    return Check(Finding(Grade.FAILED, fault.text), fault.code)
