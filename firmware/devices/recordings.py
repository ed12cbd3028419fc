"""A video, or a folder of pictures, played as a live camera. Both hold their last picture when they run out."""

import logging
import math
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from kinito.firmware.devices.camera import CameraError, Frame
from kinito.vision import PictureError, load_picture

log = logging.getLogger(__name__)

PICTURE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"})
GAP_SECONDS = 1.0
SHOW_SECONDS = 4.0
LOOK_AGAIN_SECONDS = 0.5


class _PlayedCamera(ABC):
    """Plays in real time: a slow reader misses frames, as it would live. Reopened, it goes on where it stopped."""

    def __init__(
        self, path: Path, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._path = path
        self._clock = clock
        self._sleep = sleep
        self._rate = 15.0
        self._began: float | None = None
        self._tick = 0

    def open(self) -> None:
        self.close()
        self._prepare()
        self._began = self._clock() - self._tick / self._rate

    def capture(self) -> Frame:
        if self._began is None:
            raise CameraError(f"{self._path} is not open")
        elapsed = self._clock() - self._began
        tick = max(self._tick, math.floor(elapsed * self._rate))
        self._tick = tick + 1
        self._sleep(max(0.0, tick / self._rate - elapsed))
        return Frame(self._picture_at(tick / self._rate).copy(), self._began + tick / self._rate)

    def close(self) -> None:
        self._began = None

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _picture_at(self, seconds: float) -> NDArray[np.uint8]: ...


class VideoCamera(_PlayedCamera):
    _video: cv2.VideoCapture | None = None

    def _prepare(self) -> None:
        # An absolute path, so that no file's name can be taken for a URL.
        video = cv2.VideoCapture(str(self._path.absolute()))
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # a phone films sideways, and only notes how it was held
        decoded, picture = video.read()
        if not decoded:
            video.release()
            raise CameraError(f"{self._path} is not a video that can be played: try MP4 (H.264) or AVI (MJPEG)")
        stated = video.get(cv2.CAP_PROP_FPS)
        self._video_rate = stated if 0 < stated <= 240 else 30.0
        self._rate = min(max(self._video_rate, 5.0), 30.0)
        self._video, self._position, self._picture = video, 0, np.asarray(picture, np.uint8)
        # Winding on here keeps the first capture after a reopening short.
        self._picture_at(self._tick / self._rate)

    def _picture_at(self, seconds: float) -> NDArray[np.uint8]:
        while self._video is not None and self._position < math.floor(seconds * self._video_rate + 1e-6):
            decoded, picture = self._video.read()
            if decoded:
                self._position, self._picture = self._position + 1, np.asarray(picture, np.uint8)
            else:
                self._release()
        return self._picture

    def close(self) -> None:
        super().close()
        self._release()

    def _release(self) -> None:
        video, self._video = self._video, None
        if video is not None:
            video.release()


class FolderCamera(_PlayedCamera):
    """Each picture is a throw: darkness, then the picture at rest. One added or replaced later is the next throw.

    The path may also be a single picture.
    """

    def __init__(
        self, path: Path, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        super().__init__(path, clock, sleep)
        self._tried: set[tuple[str, int, int]] = set()
        self._picture: NDArray[np.uint8] = np.zeros((480, 640, 3), np.uint8)
        self._dark_until = self._next_look = 0.0

    def _prepare(self) -> None:
        if not self._files():
            log.warning("%s holds no pictures yet", self._path)

    def _picture_at(self, seconds: float) -> NDArray[np.uint8]:
        if seconds >= self._next_look:
            picture = self._load_next()
            if picture is None:
                self._next_look = seconds + LOOK_AGAIN_SECONDS
            else:
                self._picture, self._dark_until = picture, seconds + GAP_SECONDS
                self._next_look = self._dark_until + SHOW_SECONDS
                # Decoding a large photograph must not use up its dark gap.
                self._began = self._clock() - seconds
        return np.zeros_like(self._picture) if seconds < self._dark_until else self._picture

    def _load_next(self) -> NDArray[np.uint8] | None:
        for file in self._files():
            try:
                status = file.stat()
            except OSError:
                continue
            # A picture caught half written fails now, and is tried again once it has grown.
            version = (file.name, status.st_size, status.st_mtime_ns)
            if version not in self._tried:
                self._tried.add(version)
                try:
                    return load_picture(file)
                except PictureError as error:
                    log.warning("skipping a picture: %s", error)
        return None

    def _files(self) -> list[Path]:
        try:
            files = [self._path] if self._path.is_file() else list(self._path.iterdir())
        except OSError as error:
            raise CameraError(f"cannot read {self._path}: {error.strerror}") from error
        pictures = (file for file in files if file.suffix.lower() in PICTURE_SUFFIXES and file.is_file())
        # Hidden files include the "._name.jpg" that macOS leaves on a memory stick.
        return sorted((file for file in pictures if file == self._path or file.name[0] != "."), key=_natural_order)


def _natural_order(file: Path) -> tuple[list[int | str], str]:
    """2.jpg before 10.jpg."""
    parts = re.split(r"([0-9]+)", file.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], file.name
