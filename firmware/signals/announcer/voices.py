"""Hands each line to the voices that will say it: the cup's loudspeaker, and the phones that ask for it."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np
import soundfile
from flask import Blueprint, Response

from kinito.firmware.devices.loudspeaker import RATE
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.lines import Line
from kinito.firmware.signals.announcer.narration import Narrator
from kinito.firmware.signals.announcer.own_voice import OwnVoice
from kinito.firmware.signals.announcer.script import LANGUAGES
from kinito.firmware.signals.mixer import Mixer
from kinito.firmware.voice.sound import Samples

_FRESH_SECONDS = 3.0  # after which no phone is given a line


class Announcer:
    """Subscribe `narrator.follow`, wrap the microphone in `own_voice`, and divert the inbox to `own_voice.takes`."""

    def __init__(self, mixer: Mixer | None, language: str, clock: Callable[[], float]) -> None:
        self._mixer, self._language, self._clock = mixer, language, clock
        self.narrator = Narrator(clock, self._announce)
        self.own_voice = OwnVoice()
        self._begun: Line | None = None  # once one voice has, the others follow

    def hand_over(self, line: Line, language: str) -> Samples | None:
        """The only way to a line's sound, so that no voice can speak unexpected. None means: ask again in a moment."""
        now, manners = self._clock(), self.own_voice.manners
        if line is not self._begun and manners.must_wait(line, now):
            return None
        if line is not self._begun and manners.must_skip(line, now):
            return np.zeros(0, np.float32)
        self._begun = line
        sound = sound_of(line.sentences, language)
        if sound.any():
            self.own_voice.expect(line, language, sound, now)
        return sound

    def routes(self) -> Blueprint:
        routes = Blueprint("announcer", __name__)

        @routes.get(f"/announcer/<any({','.join(LANGUAGES)}):language>/<id:number>.wav")
        def sound(language: str, number: int) -> Response:
            line = self.narrator.line
            if line is None or line.id != number or self._clock() - line.at > _FRESH_SECONDS:
                return Response(status=204)
            if (samples := self.hand_over(line, language)) is None or not len(samples):
                return Response(status=202 if samples is None else 204)
            wav = io.BytesIO()
            soundfile.write(wav, samples.clip(-1, 1), RATE, "PCM_16", format="WAV")
            return Response(wav.getvalue(), mimetype="audio/wav")

        return routes

    def _announce(self, line: Line | None) -> None:
        self.own_voice.cut_short(self._clock())
        if self._mixer and line:
            self._mixer.say(partial(self.hand_over, line, self._language))
        elif self._mixer:
            self._mixer.hush()
