"""A sound card's output. Having none is no fault."""

from typing import Any, Protocol

import numpy as np
import soxr

from kinito.engine.errors import KinitoError
from kinito.firmware.devices import portaudio
from kinito.firmware.voice.sound import Samples

RATE = 24000
_LATENCY_SECONDS = 0.08
_PATIENCE_SECONDS = 1.0
_WAKING_SECONDS = 0.35
_HISS = 0.0002  # too faint to hear, and enough to keep awake a speaker that sleeps on pure silence
_FIRST_RATE = 48000  # some speakerphones accept other rates, and play them too fast
# A Pi lists its headphone socket and its HDMI whether or not anything is plugged into them.
_JACK, _HDMI = "bcm2835", ("vc4-hdmi", "bcm2835 HDMI")

Device = dict[str, Any]


class LoudspeakerError(KinitoError):
    """Nothing can be played now. The message says why."""


class Loudspeaker(Protocol):
    """One thread owns a loudspeaker and makes every call."""

    waking_seconds: float  # of sound that may be lost after it is opened, as by a Bluetooth speaker that has slept

    def open(self) -> None:
        """Raises LoudspeakerError. A closed loudspeaker can be opened again."""

    def write(self, samples: Samples) -> None:
        """One channel at RATE. Returns when there is room for more. Raises LoudspeakerError."""

    def may_idle(self) -> bool:
        """Whether to keep it open through a silence."""

    def close(self) -> None:
        """Never raises."""


def loudspeaker_for(setting: str) -> Loudspeaker | None:
    """`setting` is "none", "default", or part of a device's name."""
    return None if setting == "none" else LiveLoudspeaker(None if setting == "default" else setting)


class _Output:
    """One device, at the first rate that it takes."""

    def __init__(self, sounddevice: Any, device: Device) -> None:
        refusals = []
        for rate in dict.fromkeys((_FIRST_RATE, device["default_samplerate"], *portaudio.USUAL_RATES)):
            try:
                self.stream = sounddevice.OutputStream(
                    device=device["index"],
                    samplerate=rate,
                    channels=min(2, device["max_output_channels"]),
                    dtype="float32",
                    latency=_LATENCY_SECONDS,
                )
            except sounddevice.PortAudioError as error:
                refusals.append(error)
            else:
                self._resampler = soxr.ResampleStream(RATE, rate, 1, quality="MQ")
                return
        raise LoudspeakerError(f"cannot open {device['name']} ({refusals[0]})")

    def write(self, samples: Samples) -> None:
        sound = np.clip(self._resampler.resample_chunk(samples), -1, 1)
        self.stream.write(np.repeat(sound[:, None], self.stream.channels, axis=1))


class LiveLoudspeaker:
    waking_seconds = _WAKING_SECONDS

    def __init__(self, wanted: str | None = None) -> None:
        self._wanted = wanted
        self._outputs: list[_Output] = []
        self._holds_portaudio = False
        self._noise = np.random.default_rng(0)

    def open(self) -> None:
        self._holds_portaudio = portaudio.IN_USE.acquire(timeout=_PATIENCE_SECONDS)
        if not self._holds_portaudio:
            raise LoudspeakerError("the sound system is busy")
        try:
            self._start()
        except Exception as error:  # PortAudio starts on import, and its error's class goes down with the module
            self.close()
            raise LoudspeakerError(str(error)) from error

    def _start(self) -> None:
        import sounddevice

        devices, refusals = self._choose(list(sounddevice.query_devices()), sounddevice.default.device[1]), []
        for device in devices:
            try:
                self._outputs.append(_Output(sounddevice, device))
            except LoudspeakerError as error:
                refusals.append(error)
        if not self._outputs:
            raise refusals[0]
        for output in self._outputs:
            output.stream.start()

    def _choose(self, devices: list[Device], default: int) -> list[Device]:
        """Nothing tells a speakerphone from a microphone with an empty socket, so a Pi plays on each, and its jack."""
        outputs = [device for device in devices if device["max_output_channels"] > 0]
        if not outputs:
            raise LoudspeakerError("there is no sound output")
        named = [device for device in outputs if (self._wanted or "").casefold() in device["name"].casefold()]
        if not named:
            listed = ", ".join(device["name"] for device in outputs)
            raise LoudspeakerError(f"no sound output has {self._wanted!r} in its name; these are here: {listed}")
        is_a_pi = any(socket in device["name"] for device in outputs for socket in (_JACK, *_HDMI))
        cards = [one for one in named if portaudio.is_card(one) and not any(hdmi in one["name"] for hdmi in _HDMI)]
        if is_a_pi and any(_JACK not in card["name"] for card in cards):
            return cards
        return [min(named, key=lambda device: device["index"] != default)]

    def write(self, samples: Samples) -> None:
        import sounddevice

        sound = samples + _HISS * self._noise.standard_normal(len(samples), np.float32)
        try:
            for output in self._outputs:
                output.write(sound)
        except sounddevice.PortAudioError as error:
            raise LoudspeakerError(str(error)) from error

    def may_idle(self) -> bool:
        return not portaudio.RESTART_WANTED.is_set()

    def close(self) -> None:
        while self._outputs:
            self._outputs.pop().stream.close(ignore_errors=True)
        if self._holds_portaudio:
            self._holds_portaudio = False
            portaudio.IN_USE.release()
