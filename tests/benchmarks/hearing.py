"""Claims among talk and music, and talk with no claim in it."""

import argparse
import json
from pathlib import Path

from benchmarks.material import VOICES, say_if_ours
from benchmarks.scoring.command import add_kinito_option
from benchmarks.scoring.hearing import score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", type=Path, default=VOICES, help="holds clips/, talk/, noise/ and music/")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only one clip in N")
    parser.add_argument("--held-out", action="store_true", help="only the speakers on whom nothing is tuned")
    add_kinito_option(parser)
    args = parser.parse_args()
    say_if_ours(args.voice, "people's voices, real talk and real bars")
    print(json.dumps(score(args.kinito, args.voice, args.every, args.held_out)))


if __name__ == "__main__":
    main()
