"""Whole rounds under a webcam, with an opaque cup."""

import argparse
import json
from functools import partial
from pathlib import Path

from benchmarks.material import shared_for
from benchmarks.recordings.cache import add_recording_options, recordings_to_score
from benchmarks.recordings.overhead import make_round
from benchmarks.scoring.command import add_kinito_option
from benchmarks.scoring.rounds import score
from benchmarks.spoiling import spoilt


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, help="pictures of two dice from above, with a labels.csv")
    parser.add_argument("--spoilt", action="store_true", help="through a dim, hunting or flickering webcam")
    add_recording_options(parser, count=24)
    add_kinito_option(parser)
    args = parser.parse_args()
    photos = None if args.folder else args.photos or shared_for("rounds under a webcam", "dice/photos")
    if not (photos or args.folder):
        return
    if recordings := recordings_to_score(args, "overhead", partial(make_round, photos=photos)):
        if args.spoilt:
            recordings = [spoilt(folder, number) for number, folder in enumerate(recordings)]
        print(json.dumps(score(args.kinito, recordings)))


if __name__ == "__main__":
    main()
