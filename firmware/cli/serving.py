"""What `play` and `demo` share: the port, saying where the scoreboard is, and running until told to stop."""

import argparse
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue

from kinito.firmware.app import LowestLayer, RunningCup, running_cup
from kinito.firmware.joining import join_url, print_qr
from kinito.firmware.settings import Settings
from kinito.firmware.store.spares import Spares


def add_port_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, metavar="P", help="of the scoreboard (default 8000)")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def serve(
    settings: Settings,
    port: int | None,
    data: Path,
    layer: LowestLayer | None = None,
    prepare: Callable[[RunningCup], None] = lambda _: None,
    spares: Spares | None = None,
    record: Path | None = None,
) -> int:
    if port is not None:
        settings = replace(settings, server=replace(settings.server, port=port))
    stop: SimpleQueue[None] = SimpleQueue()  # unlike an Event, safe to fill from a signal handler
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.put(None))
    with running_cup(settings, data, layer, spares, record) as cup:
        prepare(cup)
        url = join_url(settings.server, cup.port, cup.desk.code)
        print_qr(url)
        print(f"On a phone:      {url}")
        print(f"On this machine: http://localhost:{cup.port}/?code={cup.desk.code}")
        if sys.platform == "win32":
            print("If the Windows firewall asks, allow Python on this network, or no phone can join.")
        print("Ctrl-C stops the cup. The game is kept.", flush=True)
        # A signal that lands on another thread is handled only when this one wakes.
        while True:
            with suppress(Empty):
                stop.get(timeout=0.5)
                return 0
