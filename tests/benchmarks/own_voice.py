"""Replays nights plainly, and with all that the announcer says brought back into the microphone."""

import argparse
import difflib
import json
from functools import cache
from random import Random

import numpy as np

from benchmarks.recordings.cache import add_recording_options, recordings_to_score
from benchmarks.recordings.night.making import make_night
from benchmarks.scoring.nights import tally
from benchmarks.scoring.replay import Replayed
from kinito.firmware.devices.microphone import Block, read_recording
from kinito.firmware.replay.playback import Playback
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.settings import Settings
from kinito.firmware.signals.announcer.voices import Announcer
from kinito.firmware.voice.sound import RATE
from kinito.firmware.voice.whisper.models import load_recogniser
from support.speakers import heard_back, mixed_in

LOUDER = 2  # than the loudest hundredth of the night
CUP_LATE, PHONE_LATE = (0, 0.3), (0.4, 1.0)
ROOM = {"ring": 0.5, "rattle": 1.5, "drift": 50}


class Voices:
    """Stands where the mixer does: the cup's loudspeaker, and perhaps a phone half as loud."""

    def __init__(self, clock, level, count):
        self.clock, self.level, self.count, self.random = clock, level, count, Random(0)
        self.sounding, self.lines, self.asked = [], 0, None

    def say(self, begin):
        self.hush()
        self.asked = begin

    def begin(self, sound):
        now = self.clock()
        lates = self.random.uniform(*CUP_LATE), self.random.uniform(*PHONE_LATE)
        self.lines += 1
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


@cache
def recogniser():
    return load_recogniser("base")


def replay(folder, way):
    """What the cup made of it, its moves in words, and how many lines it said."""
    recording = open_recording(folder)
    player = Playback(recording, Settings(), recogniser)
    voices = Voices(player.clock, LOUDER * loudest(recording.sound), 2 if way == "with a phone" else 1)
    announcer = Announcer(voices, "es", player.clock)
    if way != "plain":
        player.subscribers.append(announcer.narrator.follow)
        player.mix = lambda block: [voices.mix(block)]
    if way in ("announced", "with a phone"):
        player.mix = lambda block: announcer.own_voice.clean(voices.mix(block))
        player.inbox.divert(announcer.own_voice.takes)
    account = player.play()
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    return Replayed(folder.name, truth, account.as_json()), account.lines, voices.lines


def differences(plain, other):
    """The lines of each account that the other lacks, whatever their times."""
    moves = [[line.split(maxsplit=1)[1] for line in account] for account in (plain, other)]
    for kind, start, end, other_start, other_end in difflib.SequenceMatcher(None, *moves, False).get_opcodes():
        if kind != "equal":
            yield from (f"- {line}" for line in plain[start:end])
            yield from (f"+ {line}" for line in other[other_start:other_end])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_recording_options(parser, count=6)
    parser.add_argument("--undefended", action="store_true", help="also with the defence off, to show what it is for")
    args = parser.parse_args()
    if not (folders := recordings_to_score(args, "nights", make_night)):
        return
    plain = [replay(folder, "plain") for folder in folders]
    scores = {"plain": tally([night for night, _, _ in plain])}
    for way in ("announced", "with a phone", "undefended")[: 2 + args.undefended]:
        print(f"== {way}")
        played = [replay(folder, way) for folder in folders]
        changed = [line for one, other in zip(plain, played, strict=True) for line in differences(one[1], other[1])]
        print(*changed, sep="\n")
        said = sum(lines for _, _, lines in played)
        scores[way] = tally([night for night, _, _ in played]) | {
            "lines said": said,
            "account differs in": len(changed),
        }
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
