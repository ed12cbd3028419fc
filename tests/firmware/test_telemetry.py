"""The cup reports to nobody, and neither do its libraries."""

import os
import subprocess
import sys

import pytest

from support.voice import need_model

# Python's sockets are watched. onnxruntime has its own, but makes a device id and a queue on disk before it uses them.
WATCHED = """
import sys
sys.addaudithook(lambda event, args: event in ("socket.connect", "socket.getaddrinfo") and print("connects", args))
"""


def run_in_an_empty_home(home, code, *arguments):
    told = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name and "XDG_" not in name}
    command = [sys.executable, "-c", WATCHED + code, *arguments]
    done = subprocess.run(command, env=told | {"HOME": str(home)}, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "connects" not in done.stdout
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("first", ["cli.main", "voice.whisper.model"])
def test_the_libraries_are_told_before_they_load(tmp_path, first):
    code = f"import kinito.firmware.{first}, onnxruntime, huggingface_hub.constants as hub\n"
    run_in_an_empty_home(tmp_path, code + "assert hub.HF_HUB_DISABLE_TELEMETRY")


def test_running_the_model_writes_nothing_and_connects_to_nobody(tmp_path):
    code = """
import numpy
from kinito.engine.talk.grammar import Grammar
from kinito.firmware.voice.whisper.models import load_recogniser
load_recogniser(sys.argv[1]).read(numpy.zeros(16000, "float32"), Grammar())
"""
    run_in_an_empty_home(tmp_path, code, str(need_model()))
