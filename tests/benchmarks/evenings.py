"""Whole evenings, scored by name: twenty rounds, players who each keep one voice, and no phone."""

import argparse
import json
import time

from benchmarks.evidence import answers, drawn, listing, playing, pool
from benchmarks.material import SAMPLES, say_if_ours
from benchmarks.recordings.cache import add_recording_options, kept_in
from benchmarks.recordings.night.company import Voices
from benchmarks.recordings.night.evening import Evening, make_evening
from benchmarks.recordings.night.plan import EVENING
from benchmarks.recordings.voices import HELD_OUT_FROM
from benchmarks.scoring.evenings import tally
from benchmarks.scoring.replay import recordings_in, replay


def _parser():
    parser = argparse.ArgumentParser(description=__doc__)
    add_recording_options(parser, count=6)
    add = parser.add_argument_group("the table").add_argument
    add("--voices", nargs="+", type=Voices, choices=list(Voices), help="shared: two seats have one person's voice")
    add("--rounds", type=int, default=EVENING)
    add("--players", type=int, choices=range(4, 13), metavar="4..12", help="otherwise four to six")
    add("--handed-on", action="store_true", help="the base stays, and only the shaker goes round")
    add("--numbered", action="store_true", help="the cup is told neither the names nor how many play")
    add("--answers", action="store_true", help="the table answers the cup aloud, and corrects a wrong name")
    add = parser.add_argument_group("the evidence, which is kept until a sense's code changes").add_argument
    add("--stale", action="store_true", help="play kept evidence even if the senses have changed since")
    add("--drawn", action="store_true", help="for tuning only: draw it from the script, with no picture or sound")
    add("--kinito", metavar="COMMAND", help="keep none, and score `COMMAND replay`")
    add = parser.add_argument_group("finding faults").add_argument
    add("--list", nargs="?", const="all", choices=["all", "faults"], help="each round's truth beside what was told")
    add("--round", type=int, nargs="+", default=[], metavar="N", help="the timeline of these rounds, counted from 0")
    add("--happenings", action="store_true", help="figures for each kind of ending and trouble too")
    return parser


def _sittings(args):
    kinds = args.voices or ([Voices.SYNTHETIC] if args.voice.is_relative_to(SAMPLES) else list(Voices))
    seeds, out = range(args.first, args.first + args.count), kept_in(args, "evenings")
    table = (args.rounds, args.players, args.handed_on, args.numbered)
    evenings = [Evening(seed, voices, *table) for seed in seeds for voices in kinds]
    if args.drawn:
        vectors = pool.vectors(out, args.voice, args.stale)
        for evening in evenings:
            playback, truth, ear = drawn.draw(evening, vectors, args.voice)
            yield playback.sitting(evening.name, truth, args.answers and answers.Drawn(playback, ear))
        return
    folders = recordings_in(args.folder) if args.folder else [make_evening(out, one, args.voice) for one in evenings]
    if args.make_only:
        return
    if args.kinito:
        yield from replay(args.kinito, folders)[0]
    else:
        yield from (playing.play(folder, args.stale, args.answers) for folder in folders)


def main():
    parser = _parser()
    args = parser.parse_args()
    if args.drawn and args.first + args.count > HELD_OUT_FROM:
        parser.error(f"drawn evidence is for tuning, so its seeds are below {HELD_OUT_FROM}")
    if args.answers and (args.kinito or args.numbered):
        parser.error("--answers goes with neither --kinito nor --numbered")
    say_if_ours(args.voice, "people's voices, real talk and real bars")
    sittings = []
    for sitting in _sittings(args):
        sittings.append(sitting)
        if args.list:
            listing.print_rounds(sitting, faults_only=args.list == "faults")
        for number in args.round:
            listing.print_timeline(sitting, number)
    if sittings:
        figures = tally(sittings, args.happenings)
        evidence = "drawn, for tuning only" if args.drawn else "perhaps stale" if args.stale else "sensed"
        print(json.dumps({"evidence": evidence, **figures, "CPU seconds": round(time.process_time())}))


if __name__ == "__main__":
    main()
