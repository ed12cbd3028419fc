"""Plays evenings plainly, and with all that the announcer says brought back into the microphone."""

import argparse
import json
from itertools import pairwise
from random import Random

import numpy as np

from benchmarks.evidence import listing, playing, tapes
from benchmarks.recordings.cache import add_recording_options, kept_in
from benchmarks.recordings.night import company
from benchmarks.recordings.night.evening import Evening, make_evening
from benchmarks.recordings.night.plan import EVENING
from benchmarks.scoring.evenings import tally
from benchmarks.scoring.replay import recordings_in
from kinito.firmware.devices.microphone import Block, read_recording
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.signals.announcer.voices import Announcer
from kinito.firmware.voice.sound import RATE
from support.speakers import heard_back, mixed_in

LOUDER = 2  # than the loudest hundredth of the night
CUP_LATE, PHONE_LATE = (0, 0.3), (0.4, 1.0)
ROOM = {"ring": 0.5, "rattle": 1.5, "drift": 50}


class Voices:
    """Stands where the mixer does: the cup's loudspeaker, and perhaps a phone half as loud."""

    def __init__(self, clock, level, count):
        self.clock, self.level, self.count, self.random = clock, level, count, Random(0)
        self.sounding, self.lines, self.asked = [], [], None

    def say(self, begin):
        self.hush()
        self.asked = begin
        self.lines.append(begin.args[0])

    def begin(self, sound):
        now = self.clock()
        lates = self.random.uniform(*CUP_LATE), self.random.uniform(*PHONE_LATE)
        for voice, late in enumerate(lates[: self.count]):
            self.sounding.append((now + late, late, heard_back(sound, self.level / (1 + voice), **ROOM, seed=voice)))

    def hush(self):
        self.asked = None
        left = [(at, late, sound[: round((self.clock() + late - at) * RATE)]) for at, late, sound in self.sounding]
        self.sounding = [(at, late, sound) for at, late, sound in left if at + len(sound) / RATE > self.clock() - 1]

    def mix(self, block):
        if self.asked and (line := self.asked()) is not None:
            self.asked = None
            if len(line):
                self.begin(line)
        samples = block.samples.copy()
        for at, _, sound in self.sounding:
            mixed_in(samples, sound, at - block.at)
        return Block(samples.clip(-1, 1), block.at)


def loudest(path):
    sound = np.concatenate(list(read_recording(path)))
    return np.quantile(sound[: len(sound) // 1600 * 1600].reshape(-1, 1600).std(axis=1), 0.99)


def announced(folder, copies):
    """What the cup made of an evening that has been played plainly, and the lines that it said."""
    recording, truth = open_recording(folder), json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    sight = tapes.load(recording.video.resolve().parent, "sight", "sight", stale=True)
    readings = tapes.load(folder, "readings", "hearing") or {}
    listen = playing.recogniser if truth["numbered"] else lambda: tapes.Remembering(playing.recogniser(), readings)
    playback = playing.TapedPlayback(recording, truth["seconds"], sight, None, listen)
    voices = Voices(playback.clock, LOUDER * loudest(recording.sound), copies)
    announcer = Announcer(voices, "es", playback.clock)
    playback.subscribers.append(announcer.narrator.follow)
    playback.mix = lambda block: announcer.own_voice.clean(voices.mix(block))
    playback.inbox.divert(announcer.own_voice.takes)
    return playback.sitting(folder.name, truth), voices.lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_recording_options(parser, count=2)
    parser.add_argument("--rounds", type=int, default=EVENING)
    parser.add_argument("--phone", action="store_true", help="a phone speaks too, up to a second late")
    parser.add_argument("--stale", action="store_true", help="play kept evidence even if the senses have changed since")
    parser.add_argument("--list", action="store_true", help="the rounds that went wrong")
    args = parser.parse_args()
    evenings = (Evening(args.first + number, company.Voices.SYNTHETIC, args.rounds) for number in range(args.count))
    out = kept_in(args, "evenings")
    folders = recordings_in(args.folder) if args.folder else [make_evening(out, one, args.voice) for one in evenings]
    if args.make_only:
        return
    plain = [playing.play(folder, args.stale) for folder in folders]
    spoken, lines = zip(*(announced(folder, 1 + args.phone) for folder in folders), strict=True)
    for sitting in (*plain, *spoken) if args.list else ():
        listing.print_rounds(sitting, faults_only=True)
    verdicts = [[key for line in said if is_verdict(key := line.sentences[0].key)] for said in lines]
    figures = {
        "lines": sum(map(len, lines)),
        "verdicts": sum(map(len, verdicts)),
        "verdicts worded as the one before": sum(one == other for keys in verdicts for one, other in pairwise(keys)),
    }
    print(json.dumps({"plain": tally(plain), "announced": tally(spoken), **figures}))


def is_verdict(key):
    return key.startswith("verdict.") and key != "verdict.corrected"


if __name__ == "__main__":
    main()
