"""How soon a claim is acknowledged, what listening costs, and whether the order of play holds on a slower processor.

Twelve names are at the table. The ear runs on the recording's clock, which each reading moves on by the CPU time that
it really took. A press follows every other claim at once, and the real sequencer must deliver the claim first.
"""

import argparse
import statistics
import time
from collections import Counter, deque

import numpy as np

from benchmarks.material import VOICES, say_if_ours
from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.voices import backgrounds, labelled_clips, seconds_of
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.microphone import Block
from kinito.firmware.inputs import Heard, Pressed
from kinito.firmware.senses.ear import Context, Ear
from kinito.firmware.table.sequencer import Sequencer
from kinito.firmware.voice.chances import SURE
from kinito.firmware.voice.sound import FRAME, RATE
from kinito.firmware.voice.whisper.models import load_recogniser
from support.wordings import TABLES

TURN_SECONDS = 7
PRESS_AFTER = 0.2
MARGIN = 0.05  # a clip keeps this much silence after its last word


class Run:
    def __init__(self, recogniser, slowness, sound, presses):
        self._recogniser, self._slowness, self._presses = recogniser, slowness, deque(presses)
        self._blocks = deque(sound[: len(sound) // FRAME * FRAME].astype(np.float32).reshape(-1, FRAME))
        self.now, self.delivered = 0, []
        self._inbox, context = Sequencer(lambda: self.now), Context(load_rules("sumas"), TABLES[1])
        self._ear = Ear(None, lambda: self, self._inbox, lambda: context)
        self._ear.load()
        while self._blocks:
            self._hear_a_block()
            self._ear.catch_up()

    def read(self, sound, sayings):
        return self._slowly(self._recogniser.read, sound, sayings)

    def voice(self, sound):
        return self._slowly(self._recogniser.voice, sound)

    def _slowly(self, work, *given):
        began = time.process_time()
        answer = work(*given)
        until = self.now + (time.process_time() - began) * self._slowness
        while self._blocks and self.now < until:
            self._hear_a_block()
        return answer

    def _hear_a_block(self):
        while queued := self._inbox.take():
            self.delivered.append((self.now, queued))
        if self._presses and self._presses[0] <= self.now:
            self._ear.cut()
            self._inbox.put(Pressed.BIG_TAP, self._presses.popleft())
        self._ear.hear(Block(self._blocks.popleft(), self.now))
        self.now += FRAME / RATE

    def place_of(self, claim, at):
        """Where among the deliveries the claim said at that time is, if it was sure."""
        for place, (_, queued) in enumerate(self.delivered):
            if isinstance(queued.message, Heard) and at - 0.5 < queued.began < at + 3:
                for best in queued.message.candidates[:1]:
                    if str(best.phrase.claim) == claim and best.probability >= SURE:
                        return place
        return None


def measure(recogniser, slowness, turns):
    clips, rng = labelled_clips(VOICES), np.random.default_rng(0)
    claims = [clip for clip in clips if clip["claim"] and clip["rules"] == "sumas"]
    counts, waits, press_waits, cpu = Counter(), [], [], 0
    for room in ROOMS:
        chosen = [claims[n] for n in rng.choice(len(claims), turns)]
        said = [(3 + n * TURN_SECONDS, n % 6, clip["file"]) for n, clip in enumerate(chosen)]
        ends = [at + seconds_of(file) - MARGIN for at, _, file in said]
        knocks = [(at - rng.uniform(0.5, 2.5), rng.uniform(1, 4)) for at, _, _ in said for _ in range(4)]
        sound = mix(room, 3 + turns * TURN_SECONDS, said, knocks, backgrounds(VOICES, clips), rng)
        began = time.process_time()
        run = Run(recogniser, slowness, sound, [end + PRESS_AFTER for end in ends[1::2]])
        cpu, counts["seconds"] = cpu + time.process_time() - began, counts["seconds"] + run.now
        presses = [place for place, (_, queued) in enumerate(run.delivered) if queued.message is Pressed.BIG_TAP]
        press_waits += [run.delivered[place][0] - run.delivered[place][1].began for place in presses]
        for n, clip in enumerate(chosen):
            if (place := run.place_of(clip["claim"], said[n][0])) is None:
                continue
            if n % 2:
                counts["before its press" if place < presses[n // 2] else "after it"] += 1
            else:
                waits.append(run.delivered[place][0] - ends[n])
    pressed = counts["before its press"] + counts["after it"]
    print(f"At {slowness} times the CPU time: sure of {len(waits) + pressed} of {turns * len(ROOMS)} claims")
    print(f"  acknowledged {statistics.median(waits):.2f} s after the last word, at the median")
    print(f"  {counts['before its press']} of {pressed} counted before the press that followed them")
    print(
        f"  a press waited {statistics.median(press_waits):.2f} s at the median, and {max(press_waits):.2f} s at most"
    )
    print(f"  listening took {cpu * slowness / counts['seconds']:.2f} of one core", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--turns", type=int, default=14, help="in each room")
    parser.add_argument("--slowness", type=int, nargs="+", default=(1, 4), help="times the CPU time")
    args = parser.parse_args()
    say_if_ours(VOICES, "people's voices, real talk and real bars")
    recogniser = load_recogniser(args.model)
    for slowness in args.slowness:
        measure(recogniser, slowness, args.turns)


if __name__ == "__main__":
    main()
