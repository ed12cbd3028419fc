"""Whole rounds on the built cup, with no claim repeated and no phone touched."""

import argparse
import json

from benchmarks.evidence.playing import add_taping_option, play
from benchmarks.recordings.below import make_round
from benchmarks.recordings.cache import add_recording_options, recordings_to_score
from benchmarks.scoring.command import add_kinito_option
from benchmarks.scoring.rounds import score, tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_recording_options(parser, count=84)
    add_kinito_option(parser)
    add_taping_option(parser)
    args = parser.parse_args()
    if recordings := recordings_to_score(args, "rounds", make_round):
        taped = [play(folder, stale=True) for folder in recordings if args.taped]
        print(json.dumps(tally(taped) if taped else score(args.kinito, recordings)))


if __name__ == "__main__":
    main()
