"""Writes a recording's pictures and sound, in forms that still play when a power cut has ended them."""

import os
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import soundfile
from av.video.reformatter import VideoReformatter

from kinito.firmware.devices.camera import Frame
from kinito.firmware.voice.sound import RATE, Samples

VIDEO, SOUND = "camera.mkv", "microphone.flac"
ERRORS = (OSError, soundfile.SoundFileError, av.FFmpegError)

_MILLISECOND = Fraction(1, 1000)
_EVERY_HALF_SECOND = {"cluster_time_limit": "500", "flush_packets": "1"}
# MPEG-4 is light enough for a Pi that is also refereeing. A fixed, fine quantiser keeps the pips as the cup saw them.
_QUALITY = {"qmin": "3", "qmax": "3", "g": "60"}
_SLACK = RATE // 20  # samples by which the sound may drift from the clock before it is put right


class PictureReel:
    """Frames of one size, each at the time when it was taken."""

    def __init__(self, path: Path, first: Frame) -> None:
        self.shape, self._last = first.picture.shape, -1
        self._reformatter = VideoReformatter()
        self._file = path.open("wb", buffering=0)
        self._container = av.open(self._file, "w", "matroska", container_options=dict(_EVERY_HALF_SECOND))
        self._stream = stream = self._container.add_stream("mpeg4", 30, dict(_QUALITY))
        stream.height, stream.width = self.shape[:2]
        stream.codec_context.time_base, stream.codec_context.thread_count = _MILLISECOND, 1

    def add(self, frame: Frame, at: float) -> None:
        picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(frame.picture), "bgr24")
        picture = self._reformatter.reformat(picture, format="yuv420p")
        picture.pts = self._last = max(self._last + 1, round(at * 1000))
        picture.time_base = _MILLISECOND
        self._container.mux(self._stream.encode(picture))

    def sync(self) -> None:
        os.fsync(self._file)

    def close(self) -> None:
        with self._file, self._container:
            self._container.mux(self._stream.encode())


class SoundReel:
    def __init__(self, path: Path) -> None:
        self._file = path.open("w+b", buffering=0)
        self._sound = soundfile.SoundFile(self._file.fileno(), "w", RATE, 1, format="FLAC", closefd=False)

    def add(self, samples: Samples, at: float) -> None:
        start = round(at * RATE)
        if start < self._sound.frames - _SLACK:
            return
        while (gap := start - self._sound.frames) > _SLACK:
            self._sound.write(np.zeros(min(gap, RATE), np.float32))
        self._sound.write(np.clip(samples, -1, 1))

    def sync(self) -> None:
        os.fsync(self._file)

    def close(self) -> None:
        with self._file:
            self._sound.close()
