"""The cup as the owner's page sees it (`kinito.web.owner.OwnersPort`). Called from the server's threads."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from kinito.engine.codec import Json
from kinito.firmware.doctor.checks import Doctor
from kinito.firmware.doctor.findings import SYSTEM, words
from kinito.firmware.doctor.machine import Machine
from kinito.firmware.doctor.report import report_archive
from kinito.firmware.inputs import Inbox, Pressed
from kinito.firmware.joining import join_url
from kinito.firmware.owner.senses import PlayingCup, Senses
from kinito.firmware.owner.trials import Trials
from kinito.firmware.owner.viewfinder import Viewfinder
from kinito.firmware.senses.buttons import BIG_HOLD_SECONDS
from kinito.firmware.table.refusals import refusal
from kinito.vision import View
from kinito.web.messages import LANGUAGES

# For a recording, which a replay presses on the buttons again.
_TAP_SECONDS, _HOLD_SECONDS = 0.1, BIG_HOLD_SECONDS + 0.1


class Workshop:
    def __init__(
        self,
        senses: Senses,
        trials: Trials,
        data: Path,
        inbox: Inbox,
        refresh: Callable[[], None],
        acknowledge_press: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
        on_press: Callable[[str, float, float], None] = lambda *_: None,
    ) -> None:
        """`refresh` has the public view published again. `on_press` is as for `Buttons`."""
        self._senses, self._trials, self._inbox, self._clock = senses, trials, inbox, clock
        self._refresh, self._acknowledge_press, self._on_press = refresh, acknowledge_press, on_press
        self._viewfinder = Viewfinder(View(senses.settings.camera.view))
        self._data, self._sleep, self._machine, self._version = data, sleep, Machine(), version("kinito")
        self._examining = threading.Lock()  # one at a time, since the game needs the processor

    def senses(self) -> Json:
        senses, understood = self._senses, self._trials.understood
        camera, microphone, webcam = senses.camera_fault(), senses.microphone_fault(), senses.webcam
        return {
            "system": SYSTEM,
            "version": self._version,
            "camera": {
                "fault": camera and camera.view(),
                "webcam": webcam.number if webcam and webcam.can_switch else None,
            },
            "microphone": {
                "fault": microphone and microphone.view(),
                "decibels": round(senses.meter.decibels),
                "understood": understood and asdict(understood),
            },
        }

    def open_picture(self) -> None:
        if self._senses.eye is None:
            raise refusal("no_camera")
        self._trials.shutter.open()

    def picture(self) -> Json | None:
        eye = self._senses.eye
        frame = self._trials.shutter.let_through(eye.latest if eye else None)
        return {**self._viewfinder.draw(frame, eye.calibration), "flaws": eye.flaws} if eye and frame else None

    def listen(self) -> None:
        self._trials.listen()
        self._refresh()

    def end_trials(self) -> None:
        self._trials.end()
        self._refresh()

    def switch_camera(self) -> None:
        """Only with the picture open, since in a round it would blind the referee."""
        self._trials.shutter.let_through(None)
        if not (webcam := self._senses.webcam) or not webcam.can_switch:
            raise refusal("no_camera", "this camera was chosen when the cup was started")
        webcam.switch()

    def cancel_calibration(self) -> None:
        if self._senses.eye:
            self._senses.eye.cancel_calibration()

    def chirp(self) -> None:
        self._acknowledge_press()

    def press(self, gesture: str, seconds_ago: float) -> None:
        self._acknowledge_press()
        began, (button, _, kind) = self._clock() - seconds_ago, gesture.partition("_")
        self._inbox.put(Pressed(gesture), began)
        self._on_press(button, began, _HOLD_SECONDS if kind == "hold" else _TAP_SECONDS)

    def checks(self) -> list[Json]:
        return [
            {"name": name, "title": {one: words(f"title.{name}", one) for one in LANGUAGES}, **finding.view()}
            for name, finding in self._examined().findings.items()
        ]

    def report(self) -> bytes:
        """It holds a picture only while the page may show one."""
        eye, shutter = self._senses.eye, self._trials.shutter
        frame = shutter.let_through(eye.latest) if eye and shutter.is_open else None
        timings = {"reader": self._viewfinder.timing(), "recogniser": None}
        return report_archive(self._examined(), {"camera": frame.picture} if frame else {}, timings)

    def invitation(self, port: int, code: str) -> tuple[str, str, str]:
        settings = self._senses.settings
        return join_url(settings.server, port, code), settings.wifi.name, settings.wifi.password

    def _examined(self) -> Doctor:
        senses, trials = self._senses, self._trials
        cup = PlayingCup(senses, self._viewfinder.reading, trials.last_sure_claim, trials.buttons_pressed, self._sleep)
        doctor = Doctor(cup, senses.settings, self._data, self._machine)
        with self._examining:
            doctor.findings = dict(doctor.examine()) | senses.noticed()
        return doctor
