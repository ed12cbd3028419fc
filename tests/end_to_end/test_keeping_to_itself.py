"""A whole round, under strace, which also sees what the libraries' native code does."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import cv2
import pytest
import soundfile

from kinito.firmware.voice.sound import RATE
from kinito.firmware.voice.whisper.models import model_folder
from support.cup import PATIENCE
from support.process import KINITO, launched
from support.tabletop import table_with
from support.voice import need_model, scene

CALLS = "open,openat,creat,mkdir,mkdirat,rename,renameat,renameat2,mknodat,symlinkat,connect,sendto,sendmsg,sendmmsg"
WRITES = re.compile(r"^\d+ +(?:open\w*\(.*O_(?:WRONLY|RDWR|CREAT)|creat|mk|rename|symlink)(?!.* = -1 )")


def test_a_round_writes_only_in_our_folders_and_calls_nobody(tmp_path):
    need_model()
    if not shutil.which("strace") or subprocess.run(["strace", "true"], capture_output=True).returncode:
        pytest.skip("needs strace")
    home, data, night, calls = (tmp_path / name for name in ("home", "data", "night", "calls.txt"))
    model = home / ".cache/kinito/models" / model_folder("base").name
    model.parent.mkdir(parents=True)
    model.symlink_to(model_folder("base"))
    cv2.imwrite(str(tmp_path / "dice.png"), table_with(2, 3))
    soundfile.write(tmp_path / "talk.wav", scene(*["ocho", 2] * 60), RATE)
    words = ("play", "--camera", tmp_path / "dice.png", "--view", "above", "--microphone", tmp_path / "talk.wav")
    told = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name and "XDG_" not in name}
    told |= {"HOME": str(home), "PYTHONDONTWRITEBYTECODE": "1"}
    command = ("strace", "--follow-forks", "--seccomp-bpf", "--output", calls, f"--trace={CALLS}", *KINITO)

    with launched(data, (*words, "--record", night), command, env=told, start_new_session=True) as (process, phone):
        try:
            phone.until(lambda view: view["health"]["microphone"]["status"] == "ok")
            phone.until(lambda view: view["game"] and view["game"]["claim"])
            phone.act("lift")
            assert phone.game()["verdict"]["truth"] is False
        finally:
            os.killpg(process.pid, signal.SIGINT)
            process.wait(PATIENCE)

    lines = calls.read_text(errors="replace").splitlines()
    written = {Path(path) for line in filter(WRITES.match, lines) for path in re.findall(r'"([^"]+)"', line)}
    assert data / "journal.sqlite3" in written
    ours = (data, night, home / ".cache/kinito", Path("/dev"))  # /dev for the sound cards
    assert {path for path in written if not any(map(path.is_relative_to, ours))} == set()
    assert [line for line in lines if "sa_family=AF_INET" in line] == []
    assert [path.name for path in (*home.iterdir(), *(home / ".cache").iterdir())] == [".cache", "kinito"]
