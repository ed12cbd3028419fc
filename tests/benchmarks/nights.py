"""Whole nights on the built cup: runs of rounds with duels, specials, second throws and hecklers."""

import argparse
import json

from benchmarks.evidence.playing import add_taping_option, play
from benchmarks.recordings.cache import add_recording_options, recordings_to_score
from benchmarks.recordings.night.making import make_night
from benchmarks.recordings.night.plan import NIGHTS_IN_A_DEAL
from benchmarks.scoring.command import add_kinito_option
from benchmarks.scoring.nights import score, tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_recording_options(parser, count=NIGHTS_IN_A_DEAL)
    add_kinito_option(parser)
    add_taping_option(parser)
    args = parser.parse_args()
    if recordings := recordings_to_score(args, "nights", make_night):
        taped = [play(folder, stale=True) for folder in recordings if args.taped]
        print(json.dumps(tally(taped) if taped else score(args.kinito, recordings)))


if __name__ == "__main__":
    main()
