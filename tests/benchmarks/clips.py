"""Whether plain Whisper, with no prompt and no vocabulary, understands the announcer's clips.

It needs PyTorch, transformers and ctranslate2, which the project does not install. Lines are heard 28 s at a time,
shuffled, because Whisper costs as much for one second as for thirty.
"""

import argparse
import re
from collections import defaultdict
from random import Random

import numpy as np
import soxr

from kinito.engine.talk.spelling import sound_of as spelled
from kinito.engine.text import words
from kinito.firmware.devices import loudspeaker
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.lines import Sentence
from kinito.firmware.signals.announcer.script import LANGUAGES, NAME, names, sentences
from kinito.firmware.voice.sound import RATE
from support.shared import ROOT

WINDOW, GAP = 28 * RATE, np.zeros(RATE // 2, np.float32)
UNITS = {
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "en": "zero one two three four five six seven eight nine ten eleven twelve",
}
TENS = {"es": "treinta cuarenta cincuenta sesenta", "en": "thirty forty fifty sixty"}


def lines(language):
    """Every clip at least once, with each name, colour and seat after one of the sentences that take it."""
    said = sentences(language)
    called = [*names(), *(key for key in said if key.startswith(("colour.", "seat.")))]
    leads = [key for key, text in said.items() if NAME in text]
    alone = [Sentence(key) for key in said if key not in (*called, *leads)]
    return alone + [Sentence(leads[number % len(leads)], key) for number, key in enumerate(called)]


def sounded(text, language):
    """Without spaces or figures, and in Spanish without the spellings that sound alike."""

    def in_words(figures):
        number, units = int(figures[0]), UNITS[language].split()
        if 30 < number < 70:
            return f"{TENS[language].split()[number // 10 - 3]} {'y' * (language == 'es')} {units[number % 10]}"
        return units[number] if number < len(units) else figures[0]

    plain = words(re.sub(r"\d+", in_words, text))
    return spelled(plain) if language == "es" else plain.replace(" ", "")


def batches(language):
    batch, length, shuffled = [], 0, lines(language)
    Random(0).shuffle(shuffled)
    for line in shuffled:
        sound = np.concatenate([soxr.resample(sound_of((line,), language), loudspeaker.RATE, RATE), GAP])
        if length + len(sound) > WINDOW:
            yield batch
            batch, length = [], 0
        batch.append((line, sound))
        length += len(sound)
    yield batch


def plain_whisper(name):
    """A function from sound and its language to text."""
    import ctranslate2
    from transformers import WhisperProcessor

    folder = ROOT / "build" / name
    if not folder.exists():
        ctranslate2.converters.TransformersConverter(name).convert(str(folder), quantization="int8")
    processor, model = WhisperProcessor.from_pretrained(name), ctranslate2.models.Whisper(str(folder), intra_threads=1)

    def transcribe(sound, language):
        features = processor(sound, sampling_rate=RATE, return_tensors="np").input_features
        start = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        (result,) = model.generate(ctranslate2.StorageView.from_array(features), [start], beam_size=1, max_length=300)
        return processor.decode(result.sequences_ids[0], skip_special_tokens=True)

    return transcribe


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--language", choices=LANGUAGES)
    args = parser.parse_args()
    transcribe = plain_whisper(args.model)
    for language in [args.language] if args.language else LANGUAGES:
        results = defaultdict(list)
        for batch in batches(language):
            text = transcribe(np.concatenate([sound for _, sound in batch]), language)
            left, missed = sounded(text, language), []
            for line, _ in batch:
                wanted = sounded(line.text(language), language)
                is_claim = line.key.startswith(("claim.", "rising."))
                results["with a name" if line.called else "claims" if is_claim else "others"].append(wanted in left)
                missed += [line.text(language)] * (wanted not in left)
                left = left.replace(wanted, "|", 1)
            print(f"heard: {text}\n  missed: {missed}", flush=True)
        print(language, {kind: f"{sum(found)} of {len(found)}" for kind, found in results.items()})


if __name__ == "__main__":
    main()
