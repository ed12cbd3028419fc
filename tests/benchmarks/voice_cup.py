"""Ten minutes of table talk through the whole simulated cup, in real time, and then a throw and a claim. Linux only."""

import argparse
import resource
import tempfile
import threading
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.material import VOICES, say_if_ours
from benchmarks.recordings.room import mix
from benchmarks.recordings.voices import backgrounds, labelled_clips, load, speech
from kinito.firmware.cli.demo import simulated
from kinito.firmware.senses.ear import open_ear
from kinito.firmware.settings import VoiceSettings
from kinito.firmware.simulator.cup import VirtualCup
from kinito.firmware.voice.chances import SURE
from kinito.firmware.voice.sound import RATE
from support.cup import BARE, start_cup

STRETCH_SECONDS = 30  # of one room
CLAIM_AFTER = 5


def record_the_bar(path, stretches):
    clips, rng = labelled_clips(VOICES), np.random.default_rng(0)
    background, claim = backgrounds(VOICES, clips), next(clip for clip in clips if clip["claim"] == "nueve")
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for number in range(stretches):
            file.write(mix(("talk", "bar")[number % 2], STRETCH_SECONDS, [], [], background, rng))
            # The cup's memory is measured in this process.
            load.cache_clear()
            speech.cache_clear()
        file.write(mix("quiet", 2 * CLAIM_AFTER, [(CLAIM_AFTER, 0, claim["file"])], [], background, rng))


class Watched:
    """Passes everything on to the table's inbox, and keeps count."""

    def __init__(self, inbox):
        self._inbox, self.counts = inbox, Counter()
        self.expect, self.withdraw, self.report = inbox.expect, inbox.withdraw, inbox.report

    def put(self, message, began, ticket=None):
        self.counts["stretches"] += 1
        self.counts["sure"] += any(candidate.probability >= SURE for candidate in message.candidates)
        self._inbox.put(message, began, ticket)


def listening_seconds():
    threads = [thread for thread in threading.enumerate() if thread.name in ("ear", "recogniser")]
    return sum(time.clock_gettime(time.pthread_getcpuclockid(thread.ident)) for thread in threads)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    say_if_ours(VOICES, "real talk and real bars")
    stretches = round(args.minutes * 60 / STRETCH_SECONDS)
    watched, opened = [], []

    def ear(settings, inbox, context, wrap):
        watched.append(Watched(inbox))
        hearing = open_ear(settings, watched[0], context, wrap)
        start = hearing.start
        hearing.start = lambda: (opened.append(time.monotonic()), start())
        return hearing

    with tempfile.TemporaryDirectory() as scratch:
        record_the_bar(recording := Path(scratch, "bar.wav"), stretches)
        settings = replace(BARE, voice=VoiceSettings(str(recording), args.model))
        with start_cup(Path(scratch, "data"), replace(simulated(VirtualCup()), ear=ear), settings) as cup:
            cup.new_game()
            cup.until(lambda view: view["health"]["microphone"]["status"] == "ok")
            before, cpu, since = cup.game(), listening_seconds(), time.monotonic()
            time.sleep(opened[0] + stretches * STRETCH_SECONDS + 1 - time.monotonic())
            is_unchanged, counts = cup.game() == before, watched[0].counts
            share = (listening_seconds() - cpu) / (time.monotonic() - since)
            print(f"{args.minutes:g} minutes: {counts['stretches']} stretches of speech, {counts['sure']} like a move")
            print(f"The game {'did not change' if is_unchanged else 'CHANGED'}")
            print(f"Listening took {share:.1%} of one core")
            print(f"Peak memory of the whole cup: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
            cup.land(3, 5)
            claim = cup.until(lambda view: view["game"]["claim"])["game"]["claim"]
            print(f"After a throw, nueve was heard as {claim}")


if __name__ == "__main__":
    main()
