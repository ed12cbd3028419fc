"""Wordings that the ear was not tuned on, and unscripted talk that it was not trained on, with twelve names."""

import argparse
import time
from collections import Counter
from itertools import cycle

import numpy as np
import soundfile

from benchmarks.material import VOICES, labels, shared_for
from benchmarks.recordings import kokoro
from benchmarks.recordings.room import mix
from benchmarks.recordings.voices import HELD_OUT_SYNTHETIC, backgrounds, labelled_clips, seconds_of
from kinito.engine.phrases import Intent
from kinito.engine.rule_files import load_rules
from kinito.engine.talk.typed import understand
from kinito.firmware.voice.chances import SURE
from kinito.firmware.voice.listener import Context, Listener
from kinito.firmware.voice.sound import RATE
from kinito.firmware.voice.whisper.models import load_recogniser
from support.wordings import TALK, described, wordings

KEPT_OUT = 0.2  # as in firmware/voice/training/people.py
# Half of them are everyday words too.
NAMES = ("Rosa", "Luz", "Clara", "Domingo", "Paz", "Julio", "Ana", "Caro", "Dani", "Bea", "Nacho", "María")
LIKELY_ENOUGH = 0.5
START = 1.5  # seconds into a recording


def typed(wording):
    return understand(wording.text, load_rules(wording.rules), wording.names)


def spoken(listener):
    """Each wording in the next voice. Two thirds are in a quiet room, and the rest among talk."""
    background, rng = backgrounds(VOICES, labelled_clips(VOICES)), np.random.default_rng(0)
    voices, rooms = cycle(HELD_OUT_SYNTHETIC), cycle(["quiet"] * 12 + ["talk"] * 6)

    def hear(wording):
        file = kokoro.say(wording.text, next(voices))
        end = START + seconds_of(file)
        sound = mix(next(rooms), end + 1, [(START, 0, file)], [], background, rng).astype(np.float32)
        heard = listener.hear_recording([sound], Context(load_rules(wording.rules), wording.names))
        its = [one.chances[0] for one in heard if one.chances and START - one.seconds < one.began < end]
        moves = [phrase for phrase, chance in its if chance >= LIKELY_ENOUGH]
        # A bare name counts only as an answer, so it is no harm beside a move or in talk.
        is_answer = wording.meaning.startswith(Intent.NAME)
        return next((move for move in moves[::-1] if is_answer or move.intent is not Intent.NAME), None)

    return hear


def score(how, take, every=1):
    counts = Counter()
    for wording in list(wordings(held_out=True))[::every]:
        meant = described(take(wording))
        result = "right" if meant == wording.meaning else "missed" if meant == TALK else "wrong"
        counts["talk" if wording.meaning == TALK else "moves", result] += 1
        if result != "right":
            print(f"{wording.text!r} is {wording.meaning}, and was taken for {meant}")
    print(f"{how}:", ", ".join(f"{kind} {result} {count}" for (kind, result), count in sorted(counts.items())))


def unscripted(folder, listener):
    rows, context = labels(folder), Context(load_rules("sumas"), NAMES)
    seconds, sure = 0, Counter()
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
    parser.add_argument("--every", type=int, default=1, metavar="N", help="speak only one wording in N")
    args = parser.parse_args()
    listener = Listener(load_recogniser(args.model), {})
    score("typed", typed)
    score("spoken", spoken(listener), args.every)
    if folder := shared_for("unscripted talk", "voice/spontaneous"):
        unscripted(folder, listener)


if __name__ == "__main__":
    main()
