"""Short spoken scenes of every kind of table talk, and whether each ends on the right score."""

import argparse
import hashlib
import json
from collections import Counter

from benchmarks.evidence.listing import print_timeline
from benchmarks.material import say_if_ours, shared_for
from benchmarks.recordings.cache import add_keeping_options, kept_in
from benchmarks.recordings.night.company import synthetic_voices
from benchmarks.recordings.room import ROOMS
from benchmarks.recordings.voices import HELD_OUT_FROM, backgrounds, clips_for
from benchmarks.talk.scenes import play, read_scenes

FIRST_SEEDS = {"tuning": 0, "held_out": HELD_OUT_FROM, "chatter": 2 * HELD_OUT_FROM}


def score(name, args, talk):
    first, fates = FIRST_SEEDS[name], Counter()
    background, voices = backgrounds(args.voice, clips_for(first, args.voice)), synthetic_voices(first)
    for number, scene in enumerate(read_scenes(name)):
        if args.only and number not in args.only:
            continue
        room = args.room or ("quiet", "quiet", "talk")[number % 3]
        wording = hashlib.sha256(repr(scene).encode()).hexdigest()[:8]
        folder = kept_in(args, "scenes") / f"{name}-{number}-{room}-{wording}"
        sitting, replies = play(scene, folder, first + number, voices, room, background, talk, args.stale)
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
    add_keeping_options(parser)
    parser.add_argument("--stale", action="store_true", help="play what was heard before, even if the ear has changed")
    parser.add_argument("--sets", nargs="+", choices=FIRST_SEEDS, default=list(FIRST_SEEDS))
    parser.add_argument("--room", choices=ROOMS, help="otherwise two in three are quiet, and the third among talk")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="these scenes, with their timelines")
    parser.add_argument("--timelines", action="store_true", help="of the scenes that do not end right")
    args = parser.parse_args()
    say_if_ours(args.voice, "real talk and real bars")
    unscripted = "chatter" in args.sets and shared_for("unscripted talk at each phase of a round", "voice/spontaneous")
    talk = iter(sorted(unscripted.glob("*.opus"), reverse=True) if unscripted else [])
    print(json.dumps({name: score(name, args, talk) for name in args.sets if unscripted or name != "chatter"}))


if __name__ == "__main__":
    main()
