"""`kinito replay`: what the cup makes of recorded rounds."""

import argparse
import gc
import json
import sys
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from kinito.engine.codec import Json
from kinito.engine.errors import KinitoError
from kinito.engine.rule_files import load_rules
from kinito.firmware.cli.options import add_data_options, load_settings
from kinito.firmware.devices.cameras import silence_opencv
from kinito.firmware.devices.system import share_heaps
from kinito.firmware.replay.account import Account
from kinito.firmware.replay.playback import Playback
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.voice.whisper.models import load_recogniser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recordings", nargs="+", metavar="RECORDING", help="a recording's folder, or a phone's video")
    parser.add_argument("--players", metavar="A,B,C", help="for a video: the names in order, the opener first")
    parser.add_argument("--rules", metavar="NAME|FILE", help="for a video (default: sumas)")
    parser.add_argument("--view", choices=("below", "above"), help="for a video: where the camera was (default: above)")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each recording")
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    settings, status = load_settings(args), 0
    recogniser = cache(partial(load_recogniser, settings.voice.model))
    silence_opencv()
    share_heaps()
    given = _given(args)
    for path in args.recordings:
        shown = path.encode(errors="replace").decode()
        try:
            account, error = _play(Playback(open_recording(Path(path), given), settings, recogniser), shown), None
        except KinitoError as failure:
            print(f"kinito replay: {failure}", file=sys.stderr)
            account, error, status = Account(lambda: 0), str(failure), 2
        if args.json:
            print(json.dumps({"file": path, **account.as_json(), "error": error}), flush=True)
        elif not error:
            print(f"{shown}:", *account.lines or ["  nothing happened"], sep="\n", flush=True)
        for warning in account.warnings:
            print(f"kinito replay: {shown}: {warning}", file=sys.stderr)
        gc.collect()  # a finished cup is full of cycles, and holds its reader's networks until they are broken
    return status


def _given(args: argparse.Namespace) -> Json:
    players = args.players and [name.strip() for name in args.players.split(",") if name.strip()]
    given = {"players": players, "rules": args.rules and load_rules(args.rules), "view": args.view}
    return {key: value for key, value in given.items() if value}


def _play(playback: Playback, name: str) -> Account:
    total = round(playback.seconds) if playback.seconds else None
    with tqdm(desc=name, total=total, unit="s", leave=False, disable=None) as bar:
        return playback.play(lambda now: bar.update(min(int(now), total or int(now)) - bar.n))
