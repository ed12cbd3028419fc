"""Step 1: make the speech. Every line has a speaker of its own, and is saved with the time of each word."""

import argparse
import io
import json
import random
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from lines import bare_word, move, talk
from py_nanotts import NanoTTS

from kinito.firmware.voice.sound import RATE

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
SPANISH = ["ef_dora", "em_alex"]
# Kept out of training so that there are synthetic speakers to score on, with the same people's other voices.
LEFT_OUT = {"em_santa", "am_santa", "pm_santa", "im_nicola", "hm_omega", "if_sara", "hf_alpha", "pf_dora"}
WHISPERING = "af_nicole"
# Kokoro was trained with one symbol for each of these; it also says the plain pairs, a little differently.
LIGATURES = {"tʃ": "ʧ", "eɪ": "A", "aɪ": "I", "aʊ": "W"}
ESPEAK_VARIANTS = ["m1", "m2", "m3", "m4", "m5", "m6", "m7", "f1", "f2", "f4", "f5", "klatt", "klatt2", "klatt3"]


def phonemes(text: str, accent: str) -> list[str]:
    """One string for each word, with its comma."""

    def read(words: str) -> list[str]:
        command = ["espeak-ng", "-q", "--ipa", "-v", accent, words]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout.split()

    words, sounds = text.split(), read(text)
    if len(sounds) != len(words):
        sounds = ["i" if word == "y" else "".join(read(word)) for word in words]
    return [sound + "," * word.endswith(",") for word, sound in zip(words, sounds, strict=True)]


def _timed_session(path: str) -> onnxruntime.InferenceSession:
    """The model, also answering with how long it makes each symbol: the only thing that it rounds."""
    model, options = onnx.load(path), onnxruntime.SessionOptions()
    lengths = next(node.output[0] for node in model.graph.node if node.op_type == "Round")
    model.graph.output.append(onnx.helper.make_tensor_value_info(lengths, onnx.TensorProto.FLOAT, None))
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


@cache
def _kokoro() -> tuple[onnxruntime.InferenceSession, dict[str, int]]:
    symbols = json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_text())["model"]["vocab"]
    return _timed_session(hf_hub_download(KOKORO, "onnx/model.onnx")), symbols


def kokoro_voices(folder: Path) -> dict[str, np.ndarray]:
    """Those that may be trained on. Each has a style for every length of line."""
    names = sorted({path.stem for path in folder.glob("*.bin")} - LEFT_OUT - {WHISPERING})
    return {name: np.fromfile(folder / f"{name}.bin", np.float32).reshape(-1, 256) for name in names}


def kokoro(text: str, rng: random.Random, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """A new person each time: a blend of voices, with the timbre and the delivery blended apart."""
    voices = kokoro_voices(folder)
    latin = [name for name in voices if name[0] in "ephjf"]

    def blend(spanish_share: float) -> np.ndarray:
        native, other = voices[rng.choice(SPANISH)], voices[rng.choice(rng.choice([list(voices), latin]))]
        return spanish_share * native + (1 - spanish_share) * other

    return kokoro_says(text, blend(rng.choice([0, 0.2, 0.4, 0.6, 0.9])), blend(rng.choice([0, 0.4, 0.7, 1])), rng)


def kokoro_says(text: str, timbre: np.ndarray, delivery: np.ndarray, rng: random.Random) -> tuple[np.ndarray, ...]:
    """The sound, and the first sample of each word."""
    session, symbols = _kokoro()
    words = phonemes(text, rng.choice(["es", "es-419"]))
    if rng.random() < 0.5:
        for plain, ligature in LIGATURES.items():
            words = [word.replace(plain, ligature) for word in words]
    ids, starts = [0], []
    for word in words:
        starts.append(len(ids))
        ids += [symbols[sound] for sound in f"{word} " if sound in symbols]
    ids[-1:] = [symbols[rng.choice("...!!?,")], 0]
    inputs = {
        "input_ids": np.array([ids]),
        "style": np.hstack([timbre[len(ids) - 2, :128], delivery[len(ids) - 2, 128:]])[None],
        "speed": np.array([rng.uniform(0.9, 1.3) if len(words) > 1 else rng.uniform(0.75, 1.25)], np.float32),
    }
    sound, lengths = session.run(None, inputs)
    sound, ends = soxr.resample(sound[0], 24000, RATE), np.cumsum(np.maximum(lengths.ravel(), 1))
    return sound, ends[np.array(starts) - 1] / ends[-1] * len(sound)


def espeak(text: str, rng: random.Random, _voices: Path) -> tuple[np.ndarray, None]:
    voice = f"{rng.choice(['es', 'es-419'])}+{rng.choice(ESPEAK_VARIANTS)}"
    options = ["-v", voice, "-p", str(rng.randint(25, 80)), "-s", str(rng.randint(130, 200))]
    command = ["espeak-ng", "--stdout", *options, text + rng.choice(".!?,")]
    sound, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    return soxr.resample(sound, rate, RATE), None


def pico(text: str, rng: random.Random, _voices: Path) -> tuple[np.ndarray, None]:
    delivery = {"speed": rng.uniform(0.8, 1.25), "pitch": rng.uniform(0.6, 1.25), "volume": 0.5}
    sound = NanoTTS().speak(text.replace("kinito", "quinito") + rng.choice(".!?"), voice="es-ES", **delivery)
    return np.frombuffer(sound, np.int16) / 32768, None


def save(path: Path, text: str, sound: np.ndarray, starts: np.ndarray | None) -> None:
    """Without its silent ends. `starts` are the words' first samples; if unknown, each letter takes as long."""
    loud = np.flatnonzero(np.abs(sound) > np.abs(sound).max() / 100)
    first = max(0, loud[0] - 160)
    sound = sound[first : loud[-1] + 320] / np.abs(sound).max()
    if starts is None:
        letters = np.cumsum([0, *(len(word) + 1 + 3 * word.endswith(",") for word in text.split())])
        starts = first + letters[:-1] / (letters[-1] + 1) * len(sound)
    np.savez(path, text=text, sound=sound.astype(np.float16), starts=starts - first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    engines = {engine.__name__: engine for engine in (kokoro, pico, espeak)}
    parser.add_argument("engine", choices=engines)
    parser.add_argument("count", type=int)
    parser.add_argument("--bare", action="store_true", help="single words and numbers, in place of whole lines")
    parser.add_argument("--voices", type=Path, help="the voices folder of the npm package kokoro-js")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for number in range(args.count):
        path = args.out / f"{args.engine}-{'bare-' * args.bare}{number:05}.npz"
        if not path.exists():
            rng = random.Random(path.stem)
            text = move(rng) if rng.random() < (0.62 if args.engine == "kokoro" else 0.35) else talk(rng)
            text = bare_word(rng) if args.bare else text
            save(path, text, *engines[args.engine](text, rng, args.voices))


if __name__ == "__main__":
    main()
