"""The camera's thread: keeps the camera open, feeds the tracker, and tells the table what landed."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2

from kinito.firmware.devices.camera import Camera, CameraError, Frame
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Inbox, Input
from kinito.firmware.news import News, Played, Published
from kinito.firmware.senses.calibration import CalibrationFailed, Procedure, Progress, Stage, adjust
from kinito.firmware.worker import Worker, log_fault, shielded
from kinito.vision import Calibration, CalibrationError, View
from kinito.vision.reading import Picture
from kinito.vision.tracking.events import Calmed, Event, Landed, Stirred
from kinito.vision.tracking.flaws import Flaw, FlawWatch
from kinito.vision.tracking.tracker import Tracker

log = logging.getLogger(__name__)

REOPEN_AFTER = (0.5, 1.0, 2.0, 5.0)  # seconds; the last repeats for ever
STOP_WITHIN = 3.0
_PHOTO_PIXELS = 320
_DIRT_CHECK_EVERY = 0.5  # seconds of an empty, still window
_DIRTY_CHECKS = 3  # in a row, so that a fingertip is not dirt


class Eye:
    """Any thread may call these methods but `see`, and only `stop` waits."""

    def __init__(
        self,
        camera: Camera,
        inbox: Inbox,
        view: View,
        calibration_file: Path,
        lamp: Callable[[bool], None] | None = None,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self._camera, self._inbox, self._view = camera, inbox, view
        self._calibration_file = calibration_file
        self._lamp, self._on_progress = lamp, on_progress
        self.calibration_progress: Progress = {"step": Stage.IDLE, "reason": None}
        # For a recording: each frame that is tracked, and whether the tracker starts afresh with it.
        self.on_frame: Callable[[Frame, bool], None] = lambda *_: None
        self.worker = Worker("eye", self._open_and_watch)
        self._calibrating = threading.Event()
        self._cancelled = threading.Event()
        self._paused = threading.Event()
        self._interrupted = threading.Event()  # what the tracker remembers no longer holds

        # Only the eye's own thread writes these.
        self._calibration: Calibration | None = None
        self._tracker: Tracker | None = None
        self._ticket: int | None = None
        self._calibration_fault = ""
        self._dirty_checks = 0
        self._dirt_due = 0.0
        self._failures = 0
        self._has_loaded = False
        self._flaws = FlawWatch()
        self.latest: Frame | None = None  # also while paused or calibrating; None while the camera is down

    @property
    def calibration(self) -> Calibration | None:
        return self._calibration

    @property
    def flaws(self) -> list[Flaw]:
        """Of a webcam's picture. The cup's own camera has its lamp, and a calibration."""
        return self._flaws.flaws()

    def start(self) -> None:
        self._load_calibration()
        self.worker.start()

    def stop(self) -> None:
        self.worker.stop(STOP_WITHIN)
        self._switch_lamp(False)

    def follow(self, news: News) -> None:
        if isinstance(news, Published):
            self.pause(news.paused)
        elif isinstance(news, Played) and news.events:
            # A calibration that somebody walked away from must not keep the camera from the game.
            self.cancel_calibration()

    def pause(self, paused: bool) -> None:
        if paused:
            self._paused.set()
            self._interrupted.set()
        else:
            self._paused.clear()

    def start_afresh(self) -> None:
        """For a replay: the next frame gets a new tracker, and the calibration that is in the file by then."""
        self._has_loaded = False
        self._interrupted.set()

    def look(self) -> Landed | None:
        """The one or two dice that lie at rest and readable now."""
        tracker = self._tracker
        sight = tracker.sight if tracker and not self._interrupted.is_set() else None
        return Landed(sight.top, photo=_photograph(sight.picture)) if sight else None

    def calibrate(self) -> None:
        """Begin calibrating, unless that is under way. No throws are reported until it ends."""
        if not self._calibrating.is_set():
            self._cancelled.clear()
            self._show_progress(Stage.PUT_DICE, None)
            self._calibrating.set()

    def cancel_calibration(self) -> None:
        self._cancelled.set()

    def see(self, frame: Frame) -> None:
        """Takes the next frame. A replay calls this itself, in place of `start`."""
        self.latest = frame
        if self._view is View.ABOVE:
            self._flaws.see(frame.picture, frame.at)
        if not self._has_loaded:
            self._load_calibration()
        if self._interrupted.is_set():
            self._forget()
            self._interrupted.clear()
        if self._paused.is_set():
            self._forget()
        else:
            self._track(frame)
        self._failures = 0
        self._report_working()

    def _open_and_watch(self) -> float:
        """Returns, when the camera fails, how long to leave it alone."""
        has_opened = False
        try:
            self._switch_lamp(True)
            self._camera.open()
            has_opened = True
            adjust(self._camera, self._calibration)
            self._watch()
        except Exception as error:
            self._fail("camera_stalled" if has_opened else "no_camera", error)
        self.latest = None
        shielded(self._forget)
        shielded(self._camera.close)
        if self._calibrating.is_set():
            self._end_calibration(Stage.FAILED, "no_camera")
        return REOPEN_AFTER[min(self._failures, len(REOPEN_AFTER)) - 1]

    def _fail(self, reason: str, error: Exception) -> None:
        self._failures += 1
        if isinstance(error, CameraError):
            detail = str(error)
        else:
            detail = f"unexpected {type(error).__name__}"
            if self._failures == 1:
                log_fault(error)
        shielded(lambda: self._report(Status.DOWN, reason, detail))

    def _watch(self) -> None:
        while not self.worker.stopping:
            if self._calibrating.is_set():
                self._forget()
                self._calibrate()
            else:
                self.see(self._camera.capture())

    def _track(self, frame: Frame) -> None:
        self.on_frame(frame, self._tracker is None)
        if self._tracker is None:
            if self._calibration and not self._calibration.fits(frame.picture):
                self._calibration_fault = f"{self._calibration_file} is from another camera: calibrate again"
            self._tracker = Tracker(self._view, self._calibration)
        for event in self._tracker.feed(frame.picture, frame.at):
            self._tell(event, frame)
        if not self._tracker.is_empty:
            self._dirt_due = frame.at + _DIRT_CHECK_EVERY
        elif self._calibration and frame.at >= self._dirt_due:
            self._dirt_due = frame.at + _DIRT_CHECK_EVERY
            self._dirty_checks = self._dirty_checks + 1 if self._calibration.is_dirty(frame.picture) else 0

    def _tell(self, event: Event, frame: Frame) -> None:
        match event:
            case Stirred(at):
                self._ticket = self._inbox.expect(at)
            case Calmed():
                self._withdraw()
            case Landed():
                self._put(replace(event, photo=_photograph(frame.picture)), event.began)
            case _:
                self._put(event, event.began)

    def _put(self, message: Input, began: float) -> None:
        self._inbox.put(message, began, self._ticket)
        self._ticket = None

    def _withdraw(self) -> None:
        ticket, self._ticket = self._ticket, None
        if ticket is not None:
            self._inbox.withdraw(ticket)

    def _forget(self) -> None:
        self._tracker = None
        self._withdraw()

    def _load_calibration(self) -> None:
        self._has_loaded = True
        try:
            if self._calibration_file.exists():
                self._calibration = Calibration.load(self._calibration_file)
        except (CalibrationError, OSError) as error:
            self._calibration_fault = str(error)

    def _calibrate(self) -> None:
        def is_cancelled() -> bool:
            return self.worker.stopping or self._cancelled.is_set()

        def keep(frame: Frame) -> None:
            self.latest = frame

        procedure = Procedure(self._camera, self._view, self._show_progress, is_cancelled, keep)
        try:
            calibration = procedure.run(self._calibration_file)
        except CalibrationFailed as failure:
            log.warning("calibration failed: %s", failure)
            self._end_calibration(Stage.FAILED, failure.reason)
            adjust(self._camera, self._calibration)
        else:
            self._calibration, self._calibration_fault, self._dirty_checks = calibration, "", 0
            self._end_calibration(Stage.DONE, None)

    def _end_calibration(self, step: Stage, reason: str | None) -> None:
        self._calibrating.clear()
        self._show_progress(step, reason)

    def _show_progress(self, step: Stage, reason: str | None) -> None:
        progress = self.calibration_progress = {"step": step, "reason": reason}
        shielded(lambda: self._on_progress(progress))

    def _report_working(self) -> None:
        if self._calibration_fault:
            self._report(Status.WARNING, "bad_calibration", self._calibration_fault)
        elif self._dirty_checks >= _DIRTY_CHECKS:
            self._report(Status.WARNING, "dirty_window", "the window is dirty: wipe it")
        else:
            self._report(Status.OK, None, "")

    def _report(self, status: Status, reason: str | None, detail: str) -> None:
        self._inbox.report(Part.CAMERA, status, reason, detail)

    def _switch_lamp(self, on: bool) -> None:
        if lamp := self._lamp:
            shielded(lambda: lamp(on))


def _photograph(picture: Picture) -> bytes:
    scale = min(1.0, _PHOTO_PIXELS / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
