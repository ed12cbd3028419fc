"""Step 1: make the speech. Every few lines have a speaker of their own, and each word is saved with its time."""

import argparse
import io
import json
import random
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from lines import bare_word, move, order, talk
from py_nanotts import NanoTTS

from kinito.firmware.voice.sound import RATE

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
SPANISH = ["ef_dora", "em_alex"]
# Kept out of training so that there are synthetic speakers to score on, with the same people's other voices.
LEFT_OUT = {"em_santa", "am_santa", "pm_santa", "im_nicola", "hm_omega", "if_sara", "hf_alpha", "pf_dora"}
WHISPERING = "af_nicole"
# Kokoro was trained with one symbol for each of these; it also says the plain pairs, a little differently.
LIGATURES = {"tʃ": "ʧ", "eɪ": "A", "aɪ": "I", "aʊ": "W"}
# Other ways in which people make a sound. Each speaker has a few of them.
ACCENTS = {
    "β": ["b", "v", "w", ""],
    "ð": ["d", ""],
    "ɣ": ["ɡ"],
    "ɾ": ["ɹ", "r", "ʒ"],
    "s": ["ʃ", "z"],
    "x": ["h"],
    "ʝ": ["ʒ", "j"],
    "e": ["ɛ", "ɪ", "eː"],
    "o": ["ɔ", "ʊ", "oː"],
    "u": ["ʊ", "uː"],
    "w": ["u"],
    "j": ["i"],
    "n": ["nn"],
}
ACCENTED = 0.17  # the chance of each
ESPEAK_VARIANTS = ["m1", "m2", "m3", "m4", "m5", "m6", "m7", "f1", "f2", "f4", "f5", "klatt", "klatt2", "klatt3"]
LINES_AT_ONCE = 6
EARLY = 0.05  # seconds by which a word sounds before the time that its synthesiser gives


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

    accent = {sound: rng.choice(ways) for sound, ways in ACCENTS.items() if rng.random() < ACCENTED}
    accent[","] = rng.choice(",,..!")  # after a full stop, a word is said as if it stood alone
    timbre, delivery = blend(rng.choice([0, 0, 0.2, 0.4, 0.6, 0.9])), blend(rng.choice([0, 0, 0.4, 0.7, 1]))
    return kokoro_says(text, timbre, delivery, rng, accent)


def kokoro_says(
    text: str, timbre: np.ndarray, delivery: np.ndarray, rng: random.Random, accent: dict[str, str] | None = None
) -> tuple[np.ndarray, ...]:
    """The sound, and the first sample of each word."""
    session, symbols = _kokoro()
    words = phonemes(text, rng.choice(["es", "es-419"]))
    if rng.random() < 0.5:
        for plain, ligature in LIGATURES.items():
            words = [word.replace(plain, ligature) for word in words]
    ids, starts = [0], []
    for word in words:
        starts.append(len(ids))
        ids += [symbols[sound] for sound in f"{word} ".translate(str.maketrans(accent or {})) if sound in symbols]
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


def cut_up(texts: list[str], sound: np.ndarray, starts: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """At the quietest moment just before each text."""
    firsts = np.cumsum([0, *(len(text.split()) for text in texts)])
    loudness = np.convolve(sound**2, np.ones(RATE // 50), "same")
    earliest = (starts[firsts[1:-1]] - RATE // 6).astype(int)
    cuts = [0, *(at + loudness[at : at + RATE // 7].argmin() for at in earliest), len(sound)]
    for n, text in enumerate(texts):
        yield text, sound[cuts[n] : cuts[n + 1]], starts[firsts[n] : firsts[n + 1]] - cuts[n]


def _text(rng: random.Random) -> str:
    return rng.choices([bare_word, move, order, talk], [40, 25, 20, 15])[0](rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    engines = {engine.__name__: engine for engine in (kokoro, pico, espeak)}
    parser.add_argument("engine", choices=engines)
    parser.add_argument("speakers", type=int)
    parser.add_argument("--voices", type=Path, help="the voices folder of the npm package kokoro-js")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for number in range(args.speakers):
        name = f"{args.engine}-{number:05}"
        rng = random.Random(name)
        # Kokoro is slow, and pads whatever it says with silence. So it says several lines at once, which are cut up.
        texts = [_text(rng) for _ in range(LINES_AT_ONCE if args.engine == "kokoro" else 1)]
        if not (args.out / f"{name}-0.npz").exists():
            sound, starts = engines[args.engine](", ".join(texts), rng, args.voices)
            for part, line in enumerate([(texts[0], sound, None)] if starts is None else cut_up(texts, sound, starts)):
                save(args.out / f"{name}-{part}.npz", *line)


if __name__ == "__main__":
    main()
