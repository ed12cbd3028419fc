"""Wordings that the ear was not tuned on, and unscripted talk that it was not trained on, with twelve names."""

import argparse
import time
from collections import Counter

import numpy as np
import soundfile

from benchmarks.material import labels, shared_for
from kinito.engine.phrases import Intent
from kinito.engine.rule_files import load_rules
from kinito.engine.talk.typed import understand
from kinito.firmware.voice.listener import SURE, Context, Listener
from kinito.firmware.voice.sound import RATE
from kinito.firmware.voice.whisper.models import load_recogniser
from support.wordings import TALK, described, wordings

KEPT_OUT = 0.2  # as in firmware/voice/training/people.py
# Half of them are everyday words too.
NAMES = ("Rosa", "Luz", "Clara", "Domingo", "Paz", "Julio", "Ana", "Caro", "Dani", "Bea", "Nacho", "María")
LIKELY_ENOUGH = 0.5


def as_text():
    counts = Counter()
    for wording in wordings(held_out=True):
        meant = described(understand(wording.text, load_rules(wording.rules), wording.names))
        result = "right" if meant == wording.meaning else "missed" if meant == TALK else "wrong"
        counts["talk" if wording.meaning == TALK else "moves", result] += 1
        if result != "right":
            print(f"{wording.text!r} is {wording.meaning}, and was taken for {meant}")
    print("typed:", ", ".join(f"{kind} {result} {count}" for (kind, result), count in sorted(counts.items())))


def unscripted(folder, model):
    rows, context = labels(folder), Context(load_rules("sumas"), NAMES)
    listener, seconds, sure = Listener(load_recogniser(model), {}), 0, Counter()
    began = time.process_time()
    for row in rows[round(len(rows) * (1 - KEPT_OUT)) :]:
        sound = soundfile.read(folder / row["file"], dtype="float32")[0]
        sound = np.pad(sound / np.abs(sound).max() / 2, RATE)
        sound += np.random.default_rng(0).normal(0, 0.002, len(sound)).astype(np.float32)
        seconds += len(sound) / RATE
        for speech in listener.hear_recording([sound], context):
            for phrase, chance in speech.chances[:1]:
                if chance >= LIKELY_ENOUGH:
                    print(f"{row['file']} at {speech.began - 1:.1f} s: {described(phrase)}, {chance:.2f}")
                sure["bare names" if phrase.intent is Intent.NAME else "moves"] += chance >= SURE
    share = (time.process_time() - began) / seconds
    print(f"{seconds / 60:.1f} minutes of talk. Sure: {dict(sure)}. Listening took {share:.2f} of one core")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    as_text()
    if folder := shared_for("unscripted talk", "voice/spontaneous"):
        unscripted(folder, args.model)


if __name__ == "__main__":
    main()
