"""A playing cup as the doctor's patient. The game holds the devices, so they are judged by what they are giving it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from kinito.firmware.devices.camera import Adjustable, Camera
from kinito.firmware.devices.webcam import Webcam
from kinito.firmware.doctor.checks import WATCH_SECONDS, Check
from kinito.firmware.doctor.findings import Finding, Unusable, failed, skipped
from kinito.firmware.doctor.meter import Meter
from kinito.firmware.health import Health, Part, Status
from kinito.firmware.senses.ear import NO_MODEL
from kinito.firmware.senses.eye import Eye
from kinito.firmware.settings import Settings
from kinito.vision import Calibration, Reading
from kinito.vision.reading import Picture

_BETWEEN_LOOKS = 0.01
_OWN_LINES = {"bad_calibration": "calibration", "dirty_window": "window"}  # the camera itself works


@dataclass(frozen=True)
class Senses:
    settings: Settings
    health: Health
    camera: Camera | None
    eye: Eye | None
    meter: Meter

    @property
    def webcam(self) -> Webcam | None:
        return self.camera if isinstance(self.camera, Webcam) else None

    def camera_fault(self) -> Finding | None:
        if self.eye is None:
            return skipped("camera_off")
        fault = self.fault_of(Part.CAMERA)
        if fault and self.webcam and self.webcam.trouble:
            return failed(self.webcam.trouble, fault.detail)
        return fault

    def microphone_fault(self) -> Finding | None:
        if self.settings.voice.microphone == "none":
            return skipped("microphone_off")
        fault = self.fault_of(Part.MICROPHONE)
        return fault if fault and fault.code != NO_MODEL else self.meter.fault or fault

    def fault_of(self, part: Part) -> Finding | None:
        status, reason = self.health.of(part)
        return None if status in (Status.OK, Status.OFF) else failed(reason or part, self.health.detail(part))

    def noticed(self) -> dict[str, Finding]:
        """By check. The cup has been watching these all night, where a check looks only once."""
        found = {part.value: self.fault_of(part) for part in (Part.STORAGE, Part.POWER)}
        if self.health.works(Part.CAMERA) and (fault := self.fault_of(Part.CAMERA)):
            found[_OWN_LINES.get(fault.code, "camera")] = fault
        return {name: fault for name, fault in found.items() if fault}


@dataclass(frozen=True)
class PlayingCup:
    """`reading`, `claim` and `buttons` are what the owner has already tried on the page."""

    senses: Senses
    reading: Reading | None
    claim: str | None
    buttons: Collection[str]
    sleep: Callable[[float], None]

    @property
    def needs_calibration(self) -> bool:
        return isinstance(self.senses.camera, Adjustable)

    def own_checks(self) -> Mapping[str, Check]:
        return {}

    def claim_pins(self) -> None:
        if not self.senses.health.works(Part.GPIO):
            raise Unusable(self.senses.fault_of(Part.GPIO) or skipped("no_header"))

    def watch(self) -> tuple[Sequence[float], Picture]:
        eye, times, picture = self.senses.eye, set(), None
        for _ in range(round(WATCH_SECONDS / _BETWEEN_LOOKS)):
            if eye is None or not self.senses.health.works(Part.CAMERA):
                break
            if frame := eye.latest:
                times.add(frame.at)
                picture = frame.picture
            self.sleep(_BETWEEN_LOOKS)
        if picture is None:
            raise Unusable(self.senses.camera_fault() or skipped("starting"))
        return sorted(times), picture

    def calibration(self) -> Calibration | None:
        return self.senses.eye.calibration if self.senses.eye else None

    def read_dice(self) -> Reading | None:
        return self.reading

    def listen(self) -> Meter:
        fault = self.senses.fault_of(Part.MICROPHONE)
        if fault and fault.code != NO_MODEL:
            raise Unusable(fault)
        if self.senses.health.of(Part.MICROPHONE)[0] is Status.OFF:
            raise Unusable(skipped("starting"))
        return self.senses.meter

    def await_press(self, button: str) -> None:
        if button not in self.buttons:
            raise Unusable(skipped("not_pressed"))

    def load_model(self) -> None:
        if not self.senses.health.works(Part.MICROPHONE):
            fault = self.senses.fault_of(Part.MICROPHONE)
            raise Unusable(fault if fault and fault.code == NO_MODEL else skipped("needs_microphone"))

    def hear_claim(self) -> str:
        if self.claim is None:
            raise Unusable(skipped("no_claim_tried"))
        return self.claim
