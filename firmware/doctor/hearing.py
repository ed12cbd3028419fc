"""Trying a microphone and the speech model that no game is using."""

import numpy as np

from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.microphone import Microphone
from kinito.firmware.doctor.findings import blaming
from kinito.firmware.settings import VoiceSettings
from kinito.firmware.voice.chances import SURE
from kinito.firmware.voice.listener import Context, Listener
from kinito.firmware.voice.recogniser import Recogniser
from kinito.firmware.voice.sound import RATE, Samples
from kinito.firmware.voice.whisper.models import load_recogniser

TRIAL_CLAIM = "ocho y subiendo"
LISTEN_SECONDS = 4


class ClaimTrial:
    """Making one loads the model. Raises ModelError."""

    def __init__(self, settings: VoiceSettings) -> None:
        self._recogniser: Recogniser = load_recogniser(settings.model)
        self._listener = Listener(self._recogniser, settings.aliases)
        self._context = Context(load_rules("sumas"))
        self._sayings = self._listener.prepare(self._context).sayings
        self.spoken: Samples | None = None

    def claims_in(self, sound: Samples) -> list[str]:
        likeliest = (
            speech.chances[0] for speech in self._listener.hear_recording([sound], self._context) if speech.chances
        )
        return [str(phrase.claim) for phrase, chance in likeliest if phrase.claim and chance >= SURE]

    def recognise(self, sound: Samples) -> None:
        """Run the model whether or not the sound is speech."""
        self._recogniser.read(sound, self._sayings)


def record(microphone: Microphone, seconds: float, pieces: list[Samples] | None = None) -> Samples:
    """Opens the microphone afresh, so that no older sound is waiting in it. `pieces` is filled as the sound comes."""
    pieces = [] if pieces is None else pieces
    with blaming("no_microphone"):
        microphone.open()
        try:
            while sum(map(len, pieces)) < seconds * RATE:
                if block := microphone.read():
                    pieces.append(block.samples)
        finally:
            microphone.close()
    return np.concatenate(pieces)
