"""Microphones, real or recorded. Whatever they offer, the listener gets 16 kHz on one channel."""

import contextlib
import itertools
import queue
import shlex
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import soundfile
import soxr

from kinito.engine.errors import KinitoError
from kinito.firmware.devices import portaudio
from kinito.firmware.voice.sound import FRAME, FRAME_SECONDS, RATE, Samples

LONGEST_RECORDING_MINUTES = 60
_RECORDING_SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a"}
_WAIT_SECONDS = 0.1
_DEAD_AFTER_SECONDS = 2
_UNKNOWN_LENGTH = 2**62  # frames: libsndfile gives more than this for a file that was written through a pipe
_OPPOSED = -0.3  # correlation of two channels
_PHASE_MEMORY_SECONDS = 2
_UNUSED = 0.003  # a channel's power beside the other's, when nothing is plugged into it
_LEVEL_MEMORY_SECONDS = 30
# An overrun on an ALSA device that shares its card trips an assertion in PortAudio 19.6, which aborts the process.
# So the card itself is preferred, and is given room.
_SOUND_SERVERS = {"pulse", "pipewire"}
_BUFFER_SECONDS = 0.2
_MOST_QUEUED = 300  # blocks, about ten seconds


class MicrophoneError(KinitoError):
    """The microphone or the recording cannot be read. The message says the fix."""


@dataclass(frozen=True)
class Block:
    samples: Samples = field(repr=False)
    at: float  # time.monotonic() of the first sample


class Microphone(Protocol):
    """One thread owns a microphone and makes every call."""

    def open(self) -> None:
        """Raises MicrophoneError. A closed microphone can be opened again."""

    def read(self) -> Block | None:
        """The next sound, or None if none comes in a tenth of a second. Raises MicrophoneError."""

    def close(self) -> None:
        """Never raises."""


def microphone_for(setting: str) -> Microphone | None:
    """`setting` is "none", "default", a recording, or part of a device's name."""
    if setting == "none":
        return None
    path = Path(setting).expanduser()
    if setting != "default" and (path.suffix.lower() in _RECORDING_SUFFIXES or path.is_file()):
        with contextlib.closing(read_recording(path)) as blocks:
            next(blocks, None)  # A mistyped file is refused now: unlike a device, it will not be plugged in later.
        return RecordedMicrophone(path)
    return LiveMicrophone(None if setting == "default" else setting)


class _Converter:
    def __init__(self, rate: float) -> None:
        self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="MQ")
        self._rate = rate
        self._products = np.zeros(())  # of each two channels, lately

    def __call__(self, channels: Samples, *, last: bool = False) -> Samples:
        # A file of floats can hold anything, and some hold 16-bit numbers.
        sane = np.clip(np.nan_to_num(channels), -32768, 32768)
        return np.asarray(self._resampler.resample_chunk(self._in_phase(sane).mean(axis=1), last))

    def _in_phase(self, channels: Samples) -> Samples:
        """A channel that is wired the other way round would cancel its neighbour."""
        kept = np.exp(-len(channels) / self._rate / _PHASE_MEMORY_SECONDS)
        self._products = self._products * kept + np.einsum("ta,tb->ab", channels, channels)
        powers = self._products.diagonal()
        loudest = powers.argmax()
        opposed = self._products[loudest] < _OPPOSED * np.sqrt(powers * powers[loudest])
        return np.where(opposed == opposed[0], channels, -channels)

    def seconds_held(self) -> float:
        return float(self._resampler.delay()) / RATE


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile would seek after each read, which fails at the end of a file of unknown length."""
        return False


def read_recording(path: Path, most_minutes: int = LONGEST_RECORDING_MINUTES) -> Generator[Samples, None, None]:
    """The sound of a file, a piece at a time. Raises MicrophoneError."""
    try:
        with path.open("rb") as raw, _Stream(raw.fileno(), closefd=False) as file:
            convert, count = _Converter(file.samplerate), 0
            stated = file.frames if file.frames < _UNKNOWN_LENGTH else 0
            while len(channels := file.read(min(file.samplerate, 48000), "float32", always_2d=True)):
                count += len(channels)
                if max(stated, count) > most_minutes * 60 * file.samplerate:
                    raise MicrophoneError(f"{path} is longer than the limit of {most_minutes} minutes")
                yield convert(channels)
            yield convert(channels, last=True)
    except OSError as error:
        raise MicrophoneError(f"cannot open {path}: {error.strerror or error}") from error
    except soundfile.SoundFileError as error:
        command = shlex.join(["ffmpeg", "-i", str(path), f"{path}.flac"])
        cause = f"it is damaged, or is not WAV, FLAC, OGG or MP3. Convert any other kind, such as m4a, with: {command}"
        raise MicrophoneError(f"cannot decode {path}: {cause}") from error


class RecordedMicrophone:
    """Plays a recording once, in real time, and then hears silence."""

    def __init__(
        self, path: Path, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._path, self._clock, self._sleep = path, clock, sleep
        self._pieces = read_recording(path)
        self._ahead = np.zeros(0, np.float32)
        self._at = 0.0

    def open(self) -> None:
        self._at = self._clock()

    def read(self) -> Block:
        while len(self._ahead) < FRAME:
            self._ahead = np.concatenate([self._ahead, next(self._pieces, np.zeros(FRAME, np.float32))])
        block, self._ahead = Block(self._ahead[:FRAME], self._at), self._ahead[FRAME:]
        self._at += FRAME_SECONDS
        self._sleep(max(0, self._at - self._clock()))
        return block

    def close(self) -> None:
        self._pieces.close()


class LiveMicrophone:
    """A sound card's input, opened at its own rate: many USB microphones refuse any other.

    One channel is heard: an array's first is its cleaned sound, which its raw microphones would only spoil.
    """

    def __init__(self, wanted: str | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self._wanted, self._clock = wanted, clock
        self._stream: Any = None
        self._queue: queue.Queue[tuple[Samples, float]] = queue.Queue(_MOST_QUEUED)
        self._convert = _Converter(RATE)
        self._last_heard = 0.0
        self._powers = np.zeros(())  # of the first two channels, lately
        self.description = ""  # of the device, once it is open

    def open(self) -> None:
        try:
            import sounddevice
        except OSError as error:
            raise MicrophoneError("PortAudio is missing: sudo apt install libportaudio2") from error
        except Exception as error:  # PortAudio starts on import, and its error's class goes down with the module
            raise MicrophoneError(f"the sound system does not start: {error}") from error
        try:
            # PortAudio lists devices only as it starts, so it would never see one plugged in later.
            portaudio.RESTART_WANTED.set()
            with portaudio.IN_USE:
                portaudio.RESTART_WANTED.clear()
                with contextlib.suppress(sounddevice.PortAudioError):
                    sounddevice._terminate()
                sounddevice._initialize()
            devices = self._choices(list(sounddevice.query_devices()), sounddevice.default.device[0])
        except sounddevice.PortAudioError as error:
            raise MicrophoneError(f"the sound system does not start: {error}") from error
        refusals = []
        for device in devices:
            # ALSA's virtual devices claim dozens of channels, and some real ones take only their full number.
            counts = sorted({min(2, device["max_input_channels"]), device["max_input_channels"]})
            rates = dict.fromkeys((device["default_samplerate"], *portaudio.USUAL_RATES))
            for rate, channels in itertools.product(rates, counts):
                try:
                    self._start(sounddevice, device, rate, channels)
                except sounddevice.PortAudioError as error:
                    self.close()
                    refusals.append(f"{device['name']} ({error})")
                else:
                    return
        raise MicrophoneError(f"cannot open the microphone {refusals[0]}: is another program using it?")

    def _choices(self, devices: list[dict[str, Any]], default: int) -> list[dict[str, Any]]:
        inputs = [device for device in devices if device["max_input_channels"] > 0]
        if not inputs:
            raise MicrophoneError("there is no microphone: plug in a USB one")
        named = [device for device in inputs if (self._wanted or "").casefold() in device["name"].casefold()]
        if not named:
            names = ", ".join(device["name"] for device in inputs)
            raise MicrophoneError(f"no microphone has {self._wanted!r} in its name; these are here: {names}")
        cards = [device for device in named if portaudio.is_card(device)]
        usual = [device for device in named if device["index"] == default]
        # Behind a sound server the default is safe, and is the one that the user chose.
        served = any(device["name"] in _SOUND_SERVERS for device in devices)
        return sorted(
            named, key=lambda device: (not (served and device in usual), device not in cards, device not in usual)
        )

    def _start(self, sounddevice: Any, device: dict[str, Any], rate: float, channels: int) -> None:
        self._powers = np.zeros(())
        self._queue, self._convert = queue.Queue(_MOST_QUEUED), _Converter(rate)

        def arrived(sound: Samples, length: int, _times: object, _status: object) -> None:
            with contextlib.suppress(queue.Full):
                self._queue.put_nowait((sound.copy(), self._clock() - length / rate))

        self._stream = sounddevice.InputStream(
            device=device["index"],
            samplerate=rate,
            channels=channels,
            dtype="float32",
            blocksize=round(rate * FRAME_SECONDS),
            latency=_BUFFER_SECONDS,
            callback=arrived,
        )
        self._stream.start()
        self._last_heard = self._clock()
        self.description = f"{device['name']}, {rate:.0f} Hz, {channels} channel{'s' * (channels > 1)}"

    def read(self) -> Block | None:
        try:
            channels, at = self._queue.get(timeout=_WAIT_SECONDS)
        except queue.Empty:
            # An unplugged device raises nothing: it only stops calling.
            if self._clock() - self._last_heard > _DEAD_AFTER_SECONDS:
                raise MicrophoneError("the microphone has stopped: plug it in again") from None
            return None
        self._last_heard = self._clock()
        at -= self._convert.seconds_held()
        return Block(self._convert(self._first_in_use(channels[:, :2])), at)

    def _first_in_use(self, channels: Samples) -> Samples:
        self._powers = self._powers * (1 - FRAME_SECONDS / _LEVEL_MEMORY_SECONDS) + channels.var(axis=0)
        return channels[:, [int(self._powers[0] < _UNUSED * self._powers[-1])]]

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close(ignore_errors=True)
