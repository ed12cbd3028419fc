"""Calibration as a procedure, for the phone and for `kinito calibrate`.

The dice come first because focus and exposure are set on them, and the empty tray must be seen with both fixed.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

import cv2
import numpy as np

from kinito.engine.errors import KinitoError
from kinito.firmware.devices.camera import Adjustable, Camera, Exposure, Frame
from kinito.firmware.devices.pi_camera import DEFAULT_DIOPTRES
from kinito.firmware.disk import sync_folder
from kinito.vision import Calibration, CalibrationError, Doubt, Reader, View
from kinito.vision.reading import Picture
from kinito.vision.tracking.motion import Change, MotionSensor

Progress = dict[str, str | None]

CALIBRATION_FILE = "calibration.json"  # in the data folder
PATIENCE = 90.0  # seconds for each thing that a person has to do
_STILL_FOR = 1.0
_TRIAL_FRAMES = 8
_SWEEP_STEPS = (13, 7, 5)  # each sweep covers the best step of the one before
BRIGHTEST_FACE = 200  # a grey level, which leaves room for a die nearer the lamp
_DIMMING = 0.7

FAILURES = {
    "dice_unreadable": "two dice never read steadily: wipe the window, check the lamp, or try plainer dice",
    "window_not_emptied": "the window was never seen empty",
    "no_window": "the round window is not in the picture: check the lamp and the camera's mount, and put the cup on",
    "rim_cut_off": "the window's rim is cut off: centre the camera, or move it farther from the window",
    "not_saved": "the calibration could not be saved",
    "cancelled": "cancelled",
}


class Stage(StrEnum):
    IDLE = "idle"
    PUT_DICE = "put_dice"
    FOCUSING = "focusing"
    EMPTY_THE_WINDOW = "empty_the_window"
    DONE = "done"
    FAILED = "failed"


class CalibrationFailed(KinitoError):
    def __init__(self, reason: str, message: str = "") -> None:
        super().__init__(message or FAILURES[reason])
        self.reason = reason


def adjust(camera: Camera, calibration: Calibration | None) -> None:
    """Give an open camera its stored focus and exposure. This also undoes a focus sweep that was cut short."""
    if not isinstance(camera, Adjustable):
        return
    camera.set_focus(DEFAULT_DIOPTRES if calibration is None or calibration.focus is None else calibration.focus)
    if calibration and calibration.exposure and calibration.gain and calibration.colour_gains:
        camera.set_exposure(Exposure(calibration.exposure, calibration.gain, calibration.colour_gains))


class Procedure:
    """Runs on the thread that owns the open camera. `show` hears each step, and what is wrong with it if anything."""

    def __init__(
        self,
        camera: Camera,
        view: View,
        show: Callable[[Stage, str | None], None],
        is_cancelled: Callable[[], bool] = lambda: False,
        on_frame: Callable[[Frame], None] = lambda _: None,
    ) -> None:
        self._camera, self._view = camera, view
        self._show, self._is_cancelled, self._on_frame = show, is_cancelled, on_frame
        self._reader = Reader(view)
        self._focus: float | None = None
        self._exposure: Exposure | None = None

    def run(self, file: Path) -> Calibration:
        """Raises CalibrationFailed or CameraError, and then leaves the file as it was."""
        with_dice = self._learn_dice()
        calibration = replace(self._learn_tray(), focus=self._focus)
        if exposure := self._exposure:
            calibration = replace(
                calibration, exposure=exposure.microseconds, gain=exposure.gain, colour_gains=exposure.colour_gains
            )
        if self._view is View.BELOW and calibration.rim_cut_off:
            raise CalibrationFailed("rim_cut_off")
        if _fault(Reader(self._view, calibration), with_dice):
            raise CalibrationFailed("dice_unreadable")
        try:
            calibration.save(file)
            sync_folder(file.parent)
        except CalibrationError as error:
            raise CalibrationFailed("not_saved", str(error)) from error
        return calibration

    def _learn_dice(self) -> list[Picture]:
        self._show(Stage.PUT_DICE, None)
        for attempt, picture in enumerate(self._rests()):
            # Badly focused dice can look like none, so after the first look any change is worth a sweep.
            has_something = attempt > 0 or self._reader.read(picture).reason is not Doubt.NO_DICE
            if has_something and isinstance(self._camera, Adjustable):
                self._show(Stage.FOCUSING, None)
                self._tune(self._camera)
            pictures = self._pictures()
            fault = _fault(self._reader, pictures)
            if fault is None:
                return pictures
            self._show(Stage.PUT_DICE, fault)
        raise CalibrationFailed("dice_unreadable")

    def _learn_tray(self) -> Calibration:
        self._show(Stage.EMPTY_THE_WINDOW, None)
        failure = "window_not_emptied"
        for _ in self._rests():
            pictures = self._pictures()
            if len({picture.shape for picture in pictures}) > 1:
                continue
            # The median takes the sensor's noise out.
            empty = np.asarray(np.median(pictures, axis=0), np.uint8)
            if self._reader.read(empty).reason is not Doubt.NO_DICE:
                continue
            calibration = Calibration.from_empty(empty)
            if self._view is View.ABOVE or calibration.window:
                return calibration
            # The rim may show only once the cup is back on.
            failure = "no_window"
            self._show(Stage.EMPTY_THE_WINDOW, failure)
        raise CalibrationFailed(failure)

    def _tune(self, camera: Adjustable) -> None:
        self._exposure = camera.meter()
        if limits := camera.focus_range():
            self._focus = self._sweep(camera, *limits)
        # Metering on a dark cup burns pale dice out: the light floods their pips, and daylight in the cup hides them.
        while self._exposure and self._is_too_bright() and self._exposure.microseconds > 100:
            self._exposure = _dimmed(self._exposure)
            camera.set_exposure(self._exposure)

    def _sweep(self, camera: Adjustable, lowest: float, highest: float) -> float:
        def sharpness(dioptres: float) -> float:
            camera.set_focus(dioptres)
            grey = cv2.GaussianBlur(cv2.cvtColor(self._capture().picture, cv2.COLOR_BGR2GRAY), (5, 5), 0)
            return float(cv2.Laplacian(grey, cv2.CV_32F).var())

        low, high = lowest, highest
        for steps in _SWEEP_STEPS:
            best = max(np.linspace(low, high, steps).tolist(), key=sharpness)
            step = (high - low) / (steps - 1)
            low, high = max(lowest, best - step), min(highest, best + step)
        camera.set_focus(best)
        return float(best)

    def _is_too_bright(self) -> bool:
        picture = self._capture().picture
        for die in self._reader.read(picture).dice:
            side = max(1, round(0.6 * die.size))
            if np.median(cv2.getRectSubPix(picture, (side, side), die.centre).min(axis=2)) >= BRIGHTEST_FACE:
                return True
        return False

    def _rests(self) -> Iterator[Picture]:
        """One picture each time that the window has changed and come to rest, until patience runs out."""
        sensor = MotionSensor()
        frame = self._capture()
        deadline = frame.at + PATIENCE
        changed_at: float | None = frame.at
        while frame.at < deadline:
            if sensor.sense(frame.picture) is Change.MOTION:
                changed_at = frame.at
            if changed_at is not None and frame.at - changed_at >= _STILL_FOR:
                yield frame.picture
                changed_at = None
            frame = self._capture()

    def _pictures(self) -> list[Picture]:
        return [self._capture().picture for _ in range(_TRIAL_FRAMES)]

    def _capture(self) -> Frame:
        if self._is_cancelled():
            raise CalibrationFailed("cancelled")
        frame = self._camera.capture()
        self._on_frame(frame)
        return frame


def _fault(reader: Reader, pictures: Iterable[Picture]) -> Doubt | None:
    """Dice read well when every frame gives the same answer."""
    readings = [reader.read(picture) for picture in pictures]
    if doubts := Counter(reading.reason for reading in readings if reading.reason):
        return doubts.most_common(1)[0][0]
    return Doubt.UNCLEAR if len({reading.top for reading in readings}) > 1 else None


def _dimmed(exposure: Exposure) -> Exposure:
    """Gain goes first: the time was chosen not to flicker."""
    if exposure.gain > 1:
        return replace(exposure, gain=max(1.0, exposure.gain * _DIMMING))
    return replace(exposure, microseconds=round(exposure.microseconds * _DIMMING))
