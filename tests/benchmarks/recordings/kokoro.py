"""Synthetic people. A line takes about a second to say, so each is said once and kept as a file."""

import hashlib
import json
import re
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download

from benchmarks.recordings.voices import RATE
from support.shared import ROOT

MODEL, MODEL_RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24000
KEPT = ROOT / "build/bench/kokoro"  # holds voices/, from the npm package kokoro-js, and said/


def say(text, voice):
    """The file in which that voice says it."""
    file = KEPT / "said" / f"{voice}-{hashlib.sha256(text.encode()).hexdigest()[:12]}.flac"
    if not file.exists():
        sound = soxr.resample(_spoken(text, voice), MODEL_RATE, RATE)
        file.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(file, sound / abs(sound).max() * 0.7, RATE)
    return file


def _spoken(text, voice):
    styles = KEPT / "voices" / f"{voice}.bin"
    if not styles.exists():
        raise SystemExit(f"Kokoro's voices are needed to say {text!r}. With npm: make build/bench/kokoro/voices")
    session, symbols = _model()
    ids = [symbols[sound] for sound in _sounds(text) if sound in symbols]
    style = np.fromfile(styles, np.float32).reshape(-1, 1, 256)[len(ids)]
    inputs = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.ones(1, np.float32)}
    return session.run(None, inputs)[0][0]


def _sounds(text):
    """With the punctuation, which espeak-ng drops."""
    clauses = [
        subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", "es", clause], text=True).strip() + (mark or ".")
        for clause, mark in re.findall(r"([^.,!?¡¿]*\w)([.,!?]?)", text)
    ]
    return " ".join(clauses).replace("tʃ", "ʧ")


@cache
def _model():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    symbols = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
    return onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options), symbols
