"""Short spoken scenes of every kind of table talk, and whether each ends on the right score."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.evidence.listing import print_timeline
from benchmarks.material import VOICES, say_if_ours, shared_for
from benchmarks.recordings.night.company import synthetic_voices
from benchmarks.recordings.room import ROOMS
from benchmarks.recordings.voices import HELD_OUT_FROM, backgrounds, clips_for
from benchmarks.talk.scenes import play, read_scenes

FIRST_SEEDS = {"tuning": 0, "held_out": HELD_OUT_FROM, "chatter": 2 * HELD_OUT_FROM}


def score(name, args, talk):
    first, fates = FIRST_SEEDS[name], Counter()
    background, voices = backgrounds(VOICES, clips_for(first, VOICES)), synthetic_voices(first)
    for number, scene in enumerate(read_scenes(name)):
        if args.only and number not in args.only:
            continue
        room = args.room or ("quiet", "quiet", "talk")[number % 3]
        with tempfile.TemporaryDirectory() as scratch:
            sitting, replies = play(scene, Path(scratch), first + number, voices, room, background, talk)
        drinks = {player: count for player, count in sitting.answer["drinks"].items() if count}
        fate = scene.fate(drinks, replies)
        fates[fate] += 1
        if fate != "right":
            print(f"{fate}: {name} {number}, {scene.kind}, {room}: {drinks} {replies}, not {scene.score}", flush=True)
        if args.only or (args.timelines and fate != "right"):
            print_timeline(sitting, 0)
    return {"scenes": fates.total(), **{fate: fates[fate] for fate in ("right", "short", "wrong")}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=FIRST_SEEDS, default=list(FIRST_SEEDS))
    parser.add_argument("--room", choices=ROOMS, help="otherwise two in three are quiet, and the third among talk")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="these scenes, with their timelines")
    parser.add_argument("--timelines", action="store_true", help="of the scenes that do not end right")
    args = parser.parse_args()
    say_if_ours(VOICES, "real talk and real bars")
    unscripted = "chatter" in args.sets and shared_for("unscripted talk at each phase of a round", "voice/spontaneous")
    talk = iter(sorted(unscripted.glob("*.opus"), reverse=True) if unscripted else [])
    print(json.dumps({name: score(name, args, talk) for name in args.sets if unscripted or name != "chatter"}))


if __name__ == "__main__":
    main()
