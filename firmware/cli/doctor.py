"""`kinito doctor`: checks every part, and names the fix for each that fails."""

import argparse
import sys
import time
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from kinito.engine.errors import KinitoError
from kinito.firmware.cli.options import add_data_options, add_device_options, data_folder, settings_with_devices
from kinito.firmware.disk import replace_file
from kinito.firmware.doctor.checks import IN_A_CLOSED_BASE, Doctor
from kinito.firmware.doctor.findings import Finding, Grade, Person, words
from kinito.firmware.doctor.machine import Machine
from kinito.firmware.doctor.report import report_archive, time_reader, time_recogniser
from kinito.firmware.doctor.stopped import StoppedCup
from kinito.firmware.owner.shown import ShownDice
from kinito.web.messages import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_options(parser)
    parser.add_argument("--bench", action="store_true", help="the parts are still loose: no calibration and no dice")
    parser.add_argument("--report", action="store_true", help="also time this board, and save figures and pictures")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="default: en")
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    settings, data, language, machine = settings_with_devices(args), data_folder(args), args.language, Machine()
    is_attended = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    person = Person(language) if is_attended else None
    print(f"Kinito {version('kinito')}\n")
    with StoppedCup(settings, data, machine, person, args.bench) as cup:
        doctor = Doctor(cup, settings, data, machine, person)
        for name, finding in doctor.examine(without=IN_A_CLOSED_BASE if args.bench else ()):
            if name == "camera" and cup.sight:
                ShownDice(data).show(0)  # a game that goes on later must not judge these dice as if they were hidden
            print(_line(name, finding, language), flush=True)
    counts = Counter(finding.outcome for finding in doctor.findings.values())
    print("\n" + words("terminal.totals", language, **{grade.value: counts[grade] for grade in Grade}))
    if args.report:
        print(words("terminal.saved", language, path=_write_report(doctor, cup, language)))
    return 1 if counts[Grade.FAILED] else 0


def _line(name: str, finding: Finding, language: str) -> str:
    if language == "en":
        return f"{words(f'terminal.{finding.outcome}', language):<8}{name:<14}{finding.text}"
    title, detail = words(f"title.{name}", language), f" ({finding.detail})" * bool(finding.detail)
    return f"{words(f'terminal.{finding.outcome}', language):<11}{title:<15}{finding.words(language)}{detail}"


def _write_report(doctor: Doctor, cup: StoppedCup, language: str) -> Path:
    sight, hearing = cup.sight, cup.hearing
    timings = {
        "reader": time_reader(sight.reader, sight.readable) if sight else time_reader(None, None),
        "recogniser": time_recogniser(hearing) if hearing else None,
    }
    for name, timing in timings.items():
        if timing:
            print(words(f"terminal.{name}", language, **timing))
    path = Path(time.strftime("kinito-report-%Y%m%d-%H%M%S.zip"))
    try:
        replace_file(path, report_archive(doctor, sight.pictures if sight else {}, timings))
    except OSError as error:
        raise KinitoError(f"cannot write {path} in this folder: {error.strerror}") from error
    return path
