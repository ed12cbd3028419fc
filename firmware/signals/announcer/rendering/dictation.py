"""Has plain Whisper, with no prompt and no vocabulary, write lines down.

It needs ctranslate2 and transformers, and PyTorch the first time, none of which the project installs. Lines are heard
28 s at a time, because Whisper costs as much for one second as for thirty.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import ctranslate2
import numpy as np
import soxr
from transformers import WhisperProcessor

from kinito.engine.talk.spelling import sound_of
from kinito.engine.text import words
from kinito.firmware.devices import loudspeaker
from kinito.firmware.voice.sound import RATE, Samples

_WINDOW, _GAP = 28 * RATE, np.zeros(RATE // 2, np.float32)
_UNITS = {
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis "
    "diecisiete dieciocho diecinueve veinte",
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
}
_TENS = {"es": "treinta cuarenta cincuenta sesenta", "en": "thirty forty fifty sixty"}


def sounded(text: str, language: str) -> str:
    """Without spaces or figures, and in Spanish without the spellings that sound alike."""

    def in_words(figures: re.Match[str]) -> str:
        number, units = int(figures[0]), _UNITS[language].split()
        if 30 < number < 70:
            return f"{_TENS[language].split()[number // 10 - 3]} {'y' * (language == 'es')} {units[number % 10]}"
        return units[number] if number < len(units) else figures[0]

    plain = words(re.sub(r"\d+", in_words, text))
    return sound_of(plain.replace("nn", "n")) if language == "es" else plain.replace(" ", "")


class Dictation:
    def __init__(self, model: str, language: str) -> None:
        folder = Path("build") / model
        if not folder.exists():
            ctranslate2.converters.TransformersConverter(model).convert(str(folder), quantization="int8")
        self._processor = WhisperProcessor.from_pretrained(model)
        self._model = ctranslate2.models.Whisper(str(folder), intra_threads=1)
        self._start = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]

    def hear(self, lines: Sequence[Samples], noise: float = 0.0) -> Iterator[tuple[range, str]]:
        """Which lines were in each window, and what was written. The lines are at the loudspeaker's rate."""
        sounds = [np.concatenate([soxr.resample(line, loudspeaker.RATE, RATE), _GAP]) for line in lines]
        first = 0
        while first < len(sounds):
            count = max(1, int(np.searchsorted(np.cumsum([len(sound) for sound in sounds[first:]]), _WINDOW)))
            window = np.concatenate(sounds[first : first + count])
            window += np.random.default_rng(first).normal(0, noise, len(window))
            yield range(first, first + count), self._write_down(window)
            first += count

    def _write_down(self, sound: Samples) -> str:
        features = self._processor(sound, sampling_rate=RATE, return_tensors="np").input_features
        heard = ctranslate2.StorageView.from_array(features)
        (result,) = self._model.generate(heard, [self._start], beam_size=1, max_length=400)
        return self._processor.decode(result.sequences_ids[0], skip_special_tokens=True)
