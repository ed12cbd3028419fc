"""Keeps generated recordings under build/, because they take minutes to make."""

import hashlib
from pathlib import Path

from benchmarks.material import VOICES, say_if_ours
from benchmarks.recordings import files
from benchmarks.recordings.voices import HELD_OUT_FROM
from benchmarks.scoring.replay import recordings_in
from support.shared import ROOT


def add_keeping_options(parser):
    parser.add_argument("--out", type=Path, help="keep the recordings here, and not under build/")
    parser.add_argument("--voice", type=Path, default=VOICES, help="holds clips/, talk/, noise/ and music/")


def add_recording_options(parser, count):
    add_keeping_options(parser)
    parser.add_argument("--folder", type=Path, help="score the recordings in this folder, and make none")
    parser.add_argument("--first", type=int, default=0, help=f"the first seed; from {HELD_OUT_FROM}, other voices")
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--make-only", action="store_true", help="make the recordings, and score none")


def _fingerprint(voices):
    """Other voices or a changed generator get a new folder, so that stale recordings are never scored."""
    sources = [*sorted(Path(__file__).parent.rglob("*.py")), *sorted(voices.glob("*/labels.csv"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]


def kept_in(args, name):
    return args.out or ROOT / "build/bench" / f"{name}-{_fingerprint(args.voice)}"


def recordings_to_score(args, name, make):
    """`make(folder, seed, voices)` is called for each recording that is missing."""
    if args.folder:
        return recordings_in(args.folder)
    say_if_ours(args.voice, "people's voices, real talk and real bars")
    seeds = range(args.first, args.first + args.count)
    made = files.made(kept_in(args, name), seeds, lambda folder, seed: make(folder, seed, args.voice))
    return [] if args.make_only else made
