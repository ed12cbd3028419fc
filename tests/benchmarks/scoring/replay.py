"""Plays recordings through `kinito replay`, with their truth out of its reach."""

import json
import resource
import shlex
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.scoring.command import answers

# A child's peak memory starts at its parent's, and ours may have rendered a film. So a small process is the parent.
_WEIGHING = """import pathlib, resource, subprocess, sys
status = subprocess.call(sys.argv[2:])
pathlib.Path(sys.argv[1]).write_text(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024))
sys.exit(status)"""


@dataclass(frozen=True)
class Replayed:
    name: str
    truth: dict
    answer: dict
    lines: tuple = ()  # the cup's account for a person
    inputs: tuple = ()  # each as (onset, arrival, input)


def recordings_in(folder):
    found = sorted(path.parent for path in folder.glob("*/truth.json"))
    if not found:
        raise SystemExit(f"{folder} holds no recording with a truth.json")
    return found


def replay(kinito, recordings):
    """Each recording with what the cup made of it, and what that cost."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as scratch:
        hidden = shutil.ignore_patterns("truth.json")
        copies = [shutil.copytree(folder, f"{scratch}/{n}", ignore=hidden) for n, folder in enumerate(recordings)]
        peak = Path(scratch) / "megabytes"
        told = answers(f"{shlex.join([sys.executable, '-c', _WEIGHING, str(peak)])} {kinito}", ["replay"], copies)
        megabytes = int(peak.read_text())
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    replayed = [
        Replayed(folder.name, json.loads((folder / "truth.json").read_text(encoding="utf-8")), answer)
        for folder, answer in zip(recordings, told, strict=True)
    ]
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    share = cpu / sum(each.truth["seconds"] for each in replayed)
    return replayed, {"share of a core": round(share, 3), "MB": megabytes}
