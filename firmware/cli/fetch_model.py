"""`kinito fetch-model`: the only command that uses the internet."""

import argparse
import sys
from functools import partial

from kinito.firmware.cli.options import add_data_options, load_settings
from kinito.firmware.voice.whisper.models import model_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    folder = model_folder(load_settings(args).voice.model, partial(print, file=sys.stderr), online=True)
    print(f"The speech model is ready in {folder}")
    return 0
