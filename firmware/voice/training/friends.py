"""Makes the speech from which `voice_space.py` learns: many speakers, each saying several things."""

import argparse
import io
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr
from lines import SUMS, bare_word, move, talk
from py_nanotts import NanoTTS
from speak import ESPEAK_VARIANTS, kokoro_says, kokoro_voices

from kinito.firmware.voice.sound import RATE

PICO_VOICES = ("es-ES", "it-IT", "fr-FR", "de-DE", "en-GB", "en-US")
Speakers = Iterator[tuple[str, list[np.ndarray]]]


def _texts(rng: random.Random, others: int) -> list[str]:
    texts = [*SUMS, *((bare_word, move, talk)[n % 3](rng).replace(",", "") for n in range(others))]
    return rng.sample(texts, len(texts))


def kokoro(folder: Path) -> Speakers:
    """It is slow, and pads each line with silence. So a speaker says two long lines, which are cut up."""
    for name, style in kokoro_voices(folder).items():
        rng, said = random.Random(name), []
        texts = _texts(rng, 5)
        for some in (texts[:5], texts[5:]):
            sound, starts = kokoro_says(", ".join(some), style, style, rng)
            firsts = np.cumsum([len(text.split()) for text in some[:-1]])
            said += np.split(sound, starts[firsts].astype(int) - RATE // 20)
        yield name, said


def pico(_folder: Path) -> Speakers:
    for name in PICO_VOICES:
        rng, said = random.Random(name), []
        for text in _texts(rng, 12) + _texts(rng, 12):
            delivery = {"speed": rng.uniform(0.8, 1.25), "pitch": rng.uniform(0.9, 1.1), "volume": 0.5}
            said.append(np.frombuffer(NanoTTS().speak(text + rng.choice(".!?"), voice=name, **delivery), np.int16))
        yield name, said


def espeak(_folder: Path) -> Speakers:
    for name in ESPEAK_VARIANTS:
        rng, said = random.Random(name), []
        for text in _texts(rng, 12):
            options = ["-v", f"es+{name}", "-p", str(rng.randint(42, 58)), "-s", str(rng.randint(130, 200))]
            command = ["espeak-ng", "--stdout", *options, text + rng.choice(".!?,")]
            sound, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
            said.append(soxr.resample(sound, rate, RATE))
        yield name, said


def _trimmed(sound: np.ndarray) -> np.ndarray:
    sound = sound / np.abs(sound.astype(np.float32)).max()
    loud = np.flatnonzero(np.abs(sound) > 0.02)
    return sound[max(0, loud[0] - 160) : loud[-1] + 320].astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voices", type=Path, required=True, help="the voices folder of the npm package kokoro-js")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for engine in (espeak, pico, kokoro):
        for name, said in engine(args.voices):
            np.savez(args.out / f"{engine.__name__}-{name}.npz", *map(_trimmed, said))


if __name__ == "__main__":
    main()
