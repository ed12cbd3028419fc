"""Trying a camera that no game is using. Switching the lamp off or sweeping the focus would blind a referee."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from kinito.firmware.devices.camera import Adjustable, Camera
from kinito.firmware.devices.pi_camera import DEFAULT_DIOPTRES
from kinito.firmware.doctor.checks import WATCH_SECONDS
from kinito.firmware.doctor.findings import Finding, Person, Unusable, blaming, failed, ok, skipped
from kinito.firmware.senses.calibration import adjust
from kinito.vision import Calibration, CalibrationError, Doubt, Reader, Reading, View
from kinito.vision.annotate import annotate
from kinito.vision.inspection import Inspector
from kinito.vision.reading import Picture

SETTLING_FRAMES = 5
# The lamp must give at least a third of the light, or the room's lights will decide what the camera sees.
LAMP_RATIO = 1.5
FOCUS_TRIALS = (-4.0, -2.0, 2.0, 4.0)  # dioptres either side of the one in use
SHARPER_RATIO = 1.3


class CameraTrial:
    """`watch` comes first. Any method may raise Unusable."""

    def __init__(self, camera: Camera, view: View, calibration_file: Path) -> None:
        self.camera, self._view = camera, view
        self._calibration: Calibration | None = None
        self._calibration_fault = ""
        try:
            if calibration_file.exists():
                self._calibration = Calibration.load(calibration_file)
        except CalibrationError as error:
            self._calibration_fault = str(error)
        self.pictures: dict[str, Picture] = {}
        self.readable: Picture | None = None

    @cached_property
    def reader(self) -> Reader:
        return Reader(self._view, self._calibration)

    def watch(self, person: Person | None) -> tuple[Sequence[float], Picture]:
        with blaming(lambda: getattr(self.camera, "trouble", None) or "no_camera"):
            self.camera.open()
            if person:
                person.wait_for(f"lay_dice_{self._view}")
            adjust(self.camera, self._calibration)
            times: list[float] = []
            while not times or times[-1] - times[0] < WATCH_SECONDS:
                frame = self.camera.capture()
                times.append(frame.at)
        self.pictures["camera"] = frame.picture
        return times, frame.picture

    def calibration(self) -> Calibration | None:
        if self._calibration_fault:
            raise Unusable(failed("bad_calibration", f"{self._calibration_fault}: run kinito calibrate"))
        return self._calibration

    def read_dice(self) -> Reading:
        picture = self._settled()
        inspection = Inspector(self._view, self._calibration).inspect(picture, 2)
        self.pictures |= {"dice": picture, "dice-as-read": annotate(picture, inspection)}
        self.readable = None if inspection.reading.reason else picture
        return inspection.reading

    def check_lamp(self, switch: Callable[[bool], None]) -> Finding:
        # Automatic exposure would make up for the very difference that is being measured.
        if isinstance(self.camera, Adjustable) and not (self._calibration and self._calibration.exposure):
            with blaming("camera_stalled"):
                self.camera.meter()
        lit = self._settled()
        switch(False)
        try:
            unlit = self.pictures["lamp-off"] = self._settled()
        finally:
            switch(True)
        # Daylight through the cup can outshine the lamp in the window, but not round it.
        parts = [np.ones(lit.shape[:2], bool), *self._round_the_window(lit)]
        levels = [(float(lit[part].mean()), float(unlit[part].mean())) for part in parts if part.any()]
        on, off = max(levels, key=lambda level: level[0] - LAMP_RATIO * level[1])
        return failed("dim_lamp", on=on, off=off) if on < LAMP_RATIO * off + 2 else ok("lamp", on=on, off=off)

    def _round_the_window(self, picture: Picture) -> list[NDArray[np.bool_]]:
        calibration = self._calibration
        if not (calibration and calibration.window and calibration.fits(picture)):
            return []
        x, y, radius = calibration.window.scaled(picture.shape[1] / calibration.empty.shape[1])
        rows, columns = np.indices(picture.shape[:2])
        return [np.hypot(columns - x, rows - y) > 1.1 * radius]

    def check_focus(self) -> Finding:
        camera = self.camera
        if not isinstance(camera, Adjustable) or camera.focus_range() is None:
            return skipped("fixed_lens")
        in_use = DEFAULT_DIOPTRES
        if self._calibration and self._calibration.focus is not None:
            in_use = self._calibration.focus
        pictures = {}
        for offset in (*FOCUS_TRIALS, 0.0):
            with blaming("camera_stalled"):
                camera.set_focus(in_use + offset)
            pictures[offset] = self._settled()
        sharpness = {offset: _sharpness(picture) for offset, picture in pictures.items()}
        best = max(sharpness, key=sharpness.__getitem__)
        if self.reader.read(pictures[best]).reason in (Doubt.NO_DICE, Doubt.TOO_DARK):
            return skipped("nothing_to_focus_on")
        if sharpness[best] > SHARPER_RATIO * sharpness[0.0]:
            return failed("soft_focus", best=in_use + best, in_use=in_use)
        return ok("focus", in_use=in_use)

    def _settled(self) -> Picture:
        with blaming("camera_stalled"):
            for _ in range(SETTLING_FRAMES):
                self.camera.capture()
            return self.camera.capture().picture


def _sharpness(picture: Picture) -> float:
    """The energy of the strongest edges, which are the pips'. Over the whole picture, noise would swamp them."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    energy = cv2.Sobel(grey, cv2.CV_32F, 1, 0) ** 2 + cv2.Sobel(grey, cv2.CV_32F, 0, 1) ** 2
    return float(np.percentile(energy, 99.8))
