"""Slice each part with PrusaSlicer, and print its time and its filament: printing_times.py FOLDER"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = Path(__file__).with_name("slicer.ini")
COPIES = {"beacon": 2}
SOLID = {"wall_test", "beacon", "clip", "cup", "sleeve"}
MINUTES = {"d": 24 * 60, "h": 60, "m": 1, "s": 1 / 60}


def sliced(part: Path) -> tuple[float, float]:
    """Minutes and grams."""
    infill = ["--fill-density", "100%", "--fill-pattern", "rectilinear"] if part.stem in SOLID else []
    with tempfile.TemporaryDirectory() as folder:
        code = Path(folder, "part.gcode")
        command = ["prusa-slicer", "--export-gcode", "--load", SETTINGS, *infill, "--output", code, part]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        notes = dict(re.findall(r"^; (.+?) = (.*)$", code.read_text(encoding="utf-8"), re.MULTILINE))
    time = re.findall(r"(\d+)([dhms])", notes["estimated printing time (normal mode)"])
    return sum(int(count) * MINUTES[unit] for count, unit in time), float(notes["total filament used [g]"])


def report(folder: Path) -> None:
    rows = {
        part.name: [figure * COPIES.get(part.stem, 1) for figure in sliced(part)]
        for part in sorted(folder.glob("*.stl"))
    }
    rows["In all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    for name, (minutes, grams) in rows.items():
        print("{:15} {}:{:02} {:.0f} g".format(name, *divmod(round(minutes), 60), grams))


if __name__ == "__main__":
    report(Path(sys.argv[1]))
