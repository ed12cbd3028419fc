"""Says a text in several ways. It needs `espeak-ng`, which spells out the sounds."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

from kinito.firmware.devices.loudspeaker import RATE
from kinito.firmware.voice.sound import Samples

MODEL, VOICES = "onnx-community/Kokoro-82M-v1.0-ONNX", {"es": "ef_dora", "en": "af_heart"}

_ACCENTS = {"es": "es", "en": "en-us"}
_RESPELLED = {"es": {}, "en": {"Kinito": "Keeneeto", "pasa lista": "pahsa leesta", "ya estamos": "yah estahmoss"}}
# The nearest sounds that each voice knows, for a name in the other language.
_FOREIGN = {
    "es": str.maketrans({"æ": "a", "ɑ": "o", "ɛ": "e", "ɪ": "i", "ə": "a", "ɹ": "ɾ", "z": "s", "ʒ": "ʝ", "ː": ""}),
    "en": str.maketrans(
        {"a": "ɑː", "e": "ɛ", "i": "iː", "o": "oʊ", "u": "uː", "r": "ɹ", "ɾ": "ɹ", "x": "h", "β": "b", "ð": "d"}
        | {"ɣ": "ɡ", "θ": "s", "ʎ": "j", "ʝ": "j", "ɲ": "nj"}
    ),
}
# Kokoro learned each language in its own symbols, and slurs eSpeak's. They are replaced in this order.
_SYMBOLS = {
    "es": {"tʃ": "ʧ", "eɪ": "A", "aɪ": "I", "aʊ": "W"},
    "en": {"tʃ": "ʧ", "dʒ": "ʤ", "eɪ": "A", "aɪ": "I", "aʊ": "W", "oʊ": "O", "ɔɪ": "Y", "ɚ": "əɹ", "ʔn̩": "tᵊn"}
    | {"ɜː": "ɜɹ", "oː": "ɔ", "ː": "", "ɾ": "T"},
}
_LOUDNESS, _PEAK = 0.16, 0.95
_LENGTHS, _STEP = "/encoder/Clip_output_0", RATE // 40  # how many steps the model gives each symbol
# Alone, a word is drawled and begins with a murmur. So it can be said beside another, which is then cut off.
_BEFORE, _AFTER = "ˈeɾa, ", " ˈa"


@dataclass(frozen=True)
class Take:
    speed: float = 1.0
    style: int | None = None  # the length of text whose manner it borrows
    run_up: bool = False
    mark: str = "."  # in place of a full stop
    trim: float = 0.7  # steps off the end
    seseo: bool = False  # "z" as "s", which a small loudspeaker carries better


def sounds_of(text: str, language: str) -> str:
    """With its punctuation, which eSpeak would drop."""
    for word, respelled in _RESPELLED[language].items():
        text = text.replace(word, respelled)
    clauses = []
    for clause, mark in re.findall(r"([^.,:!?¡¿]+)([.,:!?]?)", text):
        if clause.strip():
            command = ["espeak-ng", "-q", "--ipa", "-v", _ACCENTS[language], clause]
            clauses.append(subprocess.check_output(command, text=True).strip() + (mark or "."))
    return " ".join(clauses)


class Kokoro:
    def __init__(self, voices: Path, language: str) -> None:
        self._language = language
        self._styles = np.fromfile(voices / f"{VOICES[language]}.bin", np.float32).reshape(-1, 1, 256)
        self._symbols = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
        model, options = onnx.load(hf_hub_download(MODEL, "onnx/model.onnx")), onnxruntime.SessionOptions()
        model.graph.output.add().name = _LENGTHS
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def say(self, text: str, origin: str, take: Take) -> Samples:
        """`origin` is the language that the text is in. One that ends in a comma runs on into another clip."""
        sounds = sounds_of(text, origin).translate({} if origin == self._language else _FOREIGN[self._language])
        for sound, symbol in _SYMBOLS[self._language].items():
            sounds = sounds.replace(sound, symbol)
        if take.seseo and self._language == "es":
            sounds = sounds.replace("θ", "s")
        if sounds.endswith("."):
            sounds = sounds[:-1] + take.mark
        parts = _BEFORE * take.run_up, sounds, _AFTER * sounds.endswith(",")
        before, own, after = ([self._symbols[sound] for sound in part if sound in self._symbols] for part in parts)
        ids = [0, *before, *own, *after, 0]
        inputs = {
            "input_ids": np.array([ids]),
            "style": self._styles[take.style or len(ids) - 2],
            "speed": np.full(1, take.speed, np.float32),
        }
        (sound,), (lengths,) = self._session.run(None, inputs)
        ends = np.cumsum(lengths).astype(int) * _STEP
        start = _gap_before(ends[len(before)] + _STEP // 2, sound) if before else 0
        # The Spanish voice ends on a click, just before the last mark, that is heard as one more consonant.
        is_cut = self._language == "es" or after
        end = ends[len(before) + len(own) - 1] - round(take.trim * _STEP) if is_cut else len(sound)
        return np.pad(_finished(sound[start:end]), (0, 2 * _STEP if after else 0))


def _gap_before(place: int, sound: Samples) -> int:
    """The quietest moment. A sound begins up to three steps before the model's own count says."""
    start, width = place - 3 * _STEP, _STEP // 2
    return start + width // 2 + int(np.convolve(sound[start:place] ** 2, np.ones(width), "valid").argmin())


def _finished(sound: Samples) -> Samples:
    """Trimmed, faded at its ends, and as loud as the others."""
    loud = np.flatnonzero(np.abs(sound) > np.abs(sound).max() / 150)
    sound = sound[max(0, loud[0] - RATE // 50) : loud[-1] + RATE // 30]
    steps = np.arange(len(sound))
    fade = np.minimum(1, np.minimum(steps / (RATE // 200), steps[::-1] / (RATE // 20)))
    gain = min(_LOUDNESS / sound.std(), _PEAK / np.abs(sound).max())
    return np.asarray(sound * fade * gain, np.float32)
