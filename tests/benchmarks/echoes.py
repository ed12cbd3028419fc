"""Whether the real ear takes an order from the announcer's own lines, and hears a name on the heels of a question."""

import argparse
import json
from collections import Counter
from random import Random

import numpy as np

from benchmarks.evidence.playing import recogniser
from benchmarks.recordings import kokoro
from benchmarks.recordings.voices import speech
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.microphone import Block
from kinito.firmware.senses.ear import Context, Ear
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.lines import Line, Sentence
from kinito.firmware.signals.announcer.own_voice import OwnVoice
from kinito.firmware.signals.announcer.rendering.wanted import ENDED_BY_A_CLAIM
from kinito.firmware.signals.announcer.script import NAME, name_key, sentences
from kinito.firmware.voice.sound import FRAME, RATE
from support.speakers import heard_back, mixed_in

NAMES, VOICES = ("Ana", "Bea", "Caro", "Dani"), ("em_santa", "if_sara", "im_nicola", "pf_dora")
SAID_AT, LINE_LEVEL, PLAYER_LEVEL, ROOM_LEVEL = 1.5, 0.1, 0.04, 0.001
ROOM = {"ring": 0.5, "rattle": 1.5, "drift": 50}
LIKELY = 0.3
AT_ONCE, AT_LEISURE = 0.15, 1.5  # seconds after the question
QUESTIONS = (
    (Sentence("verdict.lie"), Sentence("who.cup")),
    (Sentence("who.ruleta"),),
    (Sentence("ask.either", "name.ana"), Sentence("ask.or", "name.dani")),
)


class Kept:
    """An inbox."""

    def __init__(self):
        self.heard = []

    def put(self, message, began, ticket=None):
        self.heard.append((message, began))

    def expect(self, *_):
        return 0

    withdraw = report = expect


def believed(said, random, answer=None, after=0, cancelling=True):
    """The likely phrases that the ear made of a line, and those of them that were let through."""
    sound, own_voice, inbox = sound_of(said, "es"), OwnVoice(), Kept()
    echo, begins = heard_back(sound, LINE_LEVEL, **ROOM, seed=random.randrange(99)), SAID_AT + random.uniform(0, 0.3)
    ends = begins + len(sound) / 24000
    room = np.random.default_rng(0).normal(0, ROOM_LEVEL, round((ends + after + 2.7) * RATE)).astype(np.float32)
    mixed_in(room, echo, begins)
    if answer is not None:
        mixed_in(room, answer * (PLAYER_LEVEL / answer.std()), ends + after)
    own_voice.expect(Line(1, SAID_AT, said), "es", sound, SAID_AT)
    ear = Ear(None, recogniser, inbox, lambda: Context(load_rules("sumas"), NAMES, claim_due=True))
    ear.load()
    for start in range(0, len(room) - FRAME, FRAME):
        block = Block(room[start : start + FRAME], start / RATE)
        for clean in own_voice.clean(block) if cancelling else [block]:
            ear.hear(clean)
        ear.catch_up()
    likely = [(heard, at) for heard, at in inbox.heard if heard.candidates and heard.candidates[0].probability > LIKELY]
    passed = [heard.candidates[0].phrase for heard, at in likely if not own_voice.takes(heard, at)]
    return len(likely), passed


def every_line(random):
    for key, text in sentences("es").items():
        if key.startswith(("claim.", "rising.", "colour.", "seat.", "stake.", "seated.")) and random.random() < 0.85:
            continue
        ending = "claim.ocho" if key in ENDED_BY_A_CLAIM else name_key(random.choice(NAMES))
        yield (Sentence(key, ending if NAME in text else None),)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--uncancelled", action="store_true", help="the second defence alone")
    parser.add_argument("--only", choices=["lines", "answers"])
    args = parser.parse_args()
    random, counts = Random(args.seed), Counter()
    for said in every_line(random) if args.only != "answers" else ():
        understood, passed = believed(said, random, cancelling=not args.uncancelled)
        counts.update({"lines": 1, "understood": understood > 0, "obeyed": len(passed) > 0})
        if passed:
            print("obeyed:", said[0].text("es"), passed, flush=True)
    for name, voice in ((name, voice) for name in NAMES for voice in VOICES) if args.only != "lines" else ():
        answer = speech(kokoro.say(name, voice))
        for question, after in ((QUESTIONS[0], AT_LEISURE), *((question, AT_ONCE) for question in QUESTIONS)):
            targets = [phrase.target for phrase in believed(question, random, answer, after, not args.uncancelled)[1]]
            fate = "heard" if targets == [name] else "wrong" if set(targets) - {name} else "missed"
            counts[f"names after {after} s: {fate}"] += 1
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
