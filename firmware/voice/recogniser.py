"""All that the cup asks of a speech recogniser. Times are seconds from the start of the sound that it is given."""

from typing import Protocol

from kinito.engine.errors import KinitoError
from kinito.engine.talk.grammar import Grammar
from kinito.engine.talk.transcript import Transcript
from kinito.firmware.voice.sound import Samples

Voice = tuple[float, ...]


class ModelError(KinitoError):
    """The speech model is missing or unusable. The message says the fix."""


class Recogniser(Protocol):
    def read(self, sound: Samples, sayings: Grammar) -> Transcript:
        """Write down a few seconds of sound, and weigh every saying at every word. Hopeless ones are left out.

        The chances are absolute: what is left of 1 belongs to everything else that can be said.
        """

    def voice(self, sound: Samples) -> Voice | None:
        """How the speaker sounds, for `likeness.py`. None if there is too little to tell."""
