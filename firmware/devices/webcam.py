"""A USB or built-in camera, through OpenCV."""

import contextlib
import io
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kinito.firmware.devices.camera import CameraError, Frame
from kinito.firmware.worker import Worker

WANTED_SIZE = (1280, 720)
CAPTURE_SECONDS = 2.0
CLOSE_SECONDS = 0.5
NODES = Path("/dev") if sys.platform == "linux" else None  # only there does the system say why a camera will not open

_WAKING_TIMES_LONGER = 4  # a first picture waits for the sensor to power up
_WAKING_READS = 7  # macOS gives up each read after a second, even while the camera is still waking
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_NUMBERS = range(10)  # from 10 up, a Pi's nodes are its codecs
_MOST_STUCK = 2  # readers that OpenCV has not given back


class Trouble(StrEnum):
    ABSENT = "webcam_absent"
    BUSY = "webcam_busy"
    DENIED = "webcam_denied"
    UNEXPLAINED = "webcam_unexplained"
    STOPPED = "webcam_stopped"


_FIXES = {
    Trouble.ABSENT: "plug it in, or check the key or switch that turns it off",
    Trouble.BUSY: "close any program that uses it, such as a video call, or try another number",
    Trouble.DENIED: "this user may not use cameras: run sudo usermod -aG video $USER, and log in again",
    Trouble.UNEXPLAINED: (
        "plug it in, close any program that uses it, let the terminal use the camera in the privacy settings, "
        "and start Kinito again"
    ),
    Trouble.STOPPED: "check its cable",
}


class Webcam:
    """A thread does the reading: OpenCV's read can block for 10 s, and frames left unread go stale.

    With no number, each `open` takes the first webcam that works, so one can be plugged in later.
    """

    def __init__(self, number: int | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._wanted, self._clock = number, clock
        self._first_choice = 0
        self._reader: Worker | None = None
        self._stuck: list[Worker] = []
        self._has_sent = False
        self._closing, self._switching = threading.Event(), threading.Event()
        self._newest: queue.Queue[Frame | None] = queue.Queue(1)
        # Any thread may read these two.
        self.number = number
        self.trouble: Trouble | None = None

    @property
    def can_switch(self) -> bool:
        return self._wanted is None

    def switch(self) -> None:
        """Go on to the next webcam that works. Any thread may ask."""
        self._switching.set()

    def open(self) -> None:
        self.close()
        self._stuck = [reader for reader in self._stuck if reader.running]
        if len(self._stuck) >= _MOST_STUCK:
            raise self._failure(Trouble.STOPPED, f"webcam {self.number} does not answer")
        device = self._find()
        if NODES:  # uncompressed, USB 2 carries only ten such pictures a second
            device.set(cv2.CAP_PROP_FOURCC, _MJPG)
        device.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        device.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        if NODES and device.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            device.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # see `_decoded`
        # New ones, since the last reader may still be stuck with the old.
        self._closing, self._newest, self._has_sent = threading.Event(), queue.Queue(1), False
        self._reader = Worker.once("webcam", partial(self._read, device, self._closing, self._newest))

    def capture(self) -> Frame:
        if self._reader is None:
            raise CameraError(f"webcam {self.number} is not open")
        if self._switching.is_set():
            self._switching.clear()
            self._pass_over()
            self.open()
        with contextlib.suppress(queue.Empty):
            if frame := self._newest.get(timeout=CAPTURE_SECONDS * (1 if self._has_sent else _WAKING_TIMES_LONGER)):
                self._has_sent, self.trouble = True, None
                return frame
        if self._has_sent:
            raise self._failure(Trouble.STOPPED, f"webcam {self.number} stopped sending pictures")
        self._pass_over()
        raise self._failure(Trouble.BUSY, f"webcam {self.number} stopped before its first picture")

    def close(self) -> None:
        reader, self._reader = self._reader, None
        if reader is not None:
            self._closing.set()
            reader.join(CLOSE_SECONDS)
            self._stuck.append(reader)

    def _find(self) -> cv2.VideoCapture:
        numbers = self._candidates()
        for number in numbers:
            device = cv2.VideoCapture(number)
            if device.isOpened():
                self.number = number
                return device
            device.release()
        which = "a webcam" if self._wanted is None else f"webcam {self._wanted}"
        raise self._failure(_why_none_opens(numbers), f"cannot open {which}")

    def _candidates(self) -> list[int]:
        if self._wanted is not None:
            return [self._wanted]
        present = [number for number in _NUMBERS if NODES is None or (NODES / f"video{number}").exists()]
        return sorted(present, key=lambda number: number < self._first_choice)

    def _pass_over(self) -> None:
        self._first_choice = (self.number or 0) + 1

    def _failure(self, trouble: Trouble, fault: str) -> CameraError:
        self.trouble = trouble
        return CameraError(f"{fault}: {_FIXES[trouble]}")

    def _read(self, device: cv2.VideoCapture, closing: threading.Event, newest: queue.Queue[Frame | None]) -> None:
        tries = _WAKING_READS
        while tries and not closing.is_set():
            try:
                alive, picture = device.read()
            except cv2.error:
                alive = False
            at, tries = self._clock(), 1 if alive else tries - 1
            frame = Frame(decoded, at) if alive and (decoded := _decoded(picture)) is not None else None
            if frame or not tries:
                with contextlib.suppress(queue.Empty):
                    newest.get_nowait()
                newest.put(frame)
        device.release()


def _decoded(read: cv2.typing.MatLike) -> NDArray[np.uint8] | None:
    """None for a torn frame. OpenCV would print "Corrupt JPEG data" for every frame of some common webcams."""
    if read.ndim == 3:
        return np.asarray(read, np.uint8)
    try:
        with Image.open(io.BytesIO(read.tobytes()), formats=["JPEG"]) as image:
            return np.asarray(cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR), np.uint8)
    except OSError:
        return None


def _why_none_opens(numbers: list[int]) -> Trouble:
    if NODES is None:
        return Trouble.UNEXPLAINED
    nodes = [node for number in numbers if (node := NODES / f"video{number}").exists()]
    if not nodes:
        return Trouble.ABSENT
    return Trouble.BUSY if any(os.access(node, os.R_OK | os.W_OK) for node in nodes) else Trouble.DENIED


def ask_for_access() -> None:
    """macOS shows its question only if the main thread opens a camera, and the cup opens it on another."""
    if sys.platform == "darwin":
        cv2.VideoCapture(0).release()
