"""Decodes a video, be it the cup's own or a phone's: turned upright, at its own times, and with its sound."""

import math
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from kinito.engine.errors import KinitoError
from kinito.firmware.devices.camera import Frame
from kinito.firmware.replay.logbook import MAX_SECONDS
from kinito.firmware.voice.sound import RATE, Samples

MAX_PIXELS = 4096 * 2304
_USUAL_STEP = 1 / 30
_MISSING_SECONDS = 2.0  # of a video's stated length, before it counts as cut short
_SOUND_SLACK = RATE // 20  # samples by which sound may be early before silence fills the gap


class NotAVideo(KinitoError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is not a video that can be played: try MOV, MP4 or AVI")


class Film:
    """Its times count from its own start, unless `keeps_times`."""

    def __init__(self, path: Path, keeps_times: bool = False) -> None:
        self._path = path
        self.is_cut_short = False  # known once its frames have been played
        with self._opened() as container:
            if not container.streams.video or (codec := container.streams.video[0].codec_context) is None:
                raise NotAVideo(path)
            if codec.width * codec.height > MAX_PIXELS:
                raise KinitoError(f"{path} has pictures larger than the limit of {MAX_PIXELS / 1e6:.0f} megapixels")
            self._start = 0 if keeps_times else (container.start_time or 0) / av.time_base
            self.seconds = (container.duration or 0) / av.time_base
            self.has_sound = bool(container.streams.audio)
            stream = container.streams.video[0]
            self._stated = float((stream.duration or 0) * (stream.time_base or 0))
            self._is_unfinished = container.format.name == "avi" and not stream.frames  # counted as it is closed
        self._check_length(self.seconds)

    def frames(self) -> Iterator[Frame]:
        at, reformatter = -math.inf, VideoReformatter()
        with self._opened() as container:
            for frame in self._decoded(container, "video"):
                assert isinstance(frame, av.VideoFrame)
                stamp = -math.inf if frame.time is None else frame.time - self._start
                at = stamp if stamp > at else max(0, at + _USUAL_STEP)
                self._check_length(at)
                picture = reformatter.reformat(frame, format="bgr24").to_ndarray()
                yield Frame(np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)), np.uint8), at)
        if at == -math.inf:
            raise NotAVideo(self._path)
        self.is_cut_short |= self._is_unfinished or at < self._stated - _MISSING_SECONDS

    def sound(self) -> Generator[Samples, None, None]:
        """As a microphone would give it, from the video's start."""
        count, resampler = 0, av.AudioResampler("flt", "mono", RATE)
        with self._opened() as container:
            for frame in self._decoded(container, "audio"):
                assert isinstance(frame, av.AudioFrame)
                begins = 0 if frame.time is None else frame.time - self._start
                self._check_length(begins)
                while (gap := round(begins * RATE) - count) > _SOUND_SLACK:
                    count += min(gap, RATE)
                    yield np.zeros(min(gap, RATE), np.float32)
                for piece in resampler.resample(frame):
                    count += piece.samples
                    yield np.nan_to_num(piece.to_ndarray()[0]).astype(np.float32)

    def _decoded(self, container: InputContainer, kind: str) -> Iterator[object]:
        """Of the first track of that kind, since a phone's later ones may be of a sort that nothing decodes."""
        try:
            yield from container.decode(**{kind: 0})
        except av.FFmpegError:
            self.is_cut_short = True

    @contextmanager
    def _opened(self) -> Iterator[InputContainer]:
        try:
            # Files only: a playlist under a video's name must not send the replay to the network.
            container = av.open(
                str(self._path.absolute()), container_options={"protocol_whitelist": "file"}, metadata_errors="ignore"
            )
        except OSError as error:
            raise KinitoError(f"cannot read {self._path}: {error.strerror}") from error
        except av.FFmpegError as error:
            raise NotAVideo(self._path) from error
        with container:
            yield container

    def _check_length(self, seconds: float) -> None:
        if seconds > MAX_SECONDS + 1:
            raise KinitoError(f"{self._path} is longer than the limit of {MAX_SECONDS // 3600} hours")
