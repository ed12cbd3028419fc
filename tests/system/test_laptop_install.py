"""`install.py`, when it cannot install. The packaging tests run it to the end."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

from support.shared import ROOT

NO_WHEEL = "ERROR: No matching distribution found for onnxruntime>=1.18"
OFFLINE = f"WARNING: Retrying after connection broken by 'NewConnectionError()'\n{NO_WHEEL}"


@pytest.fixture
def install(tmp_path, monkeypatch, capsys):
    """Runs a copy, with a pip that fails in the words given."""
    spec = importlib.util.spec_from_file_location("install", shutil.copy(ROOT / "install.py", tmp_path))
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    monkeypatch.setattr(sys, "argv", ["install.py"])

    def attempt(pip_says, windows=False):
        def run(*words):
            script.PROGRAMS.mkdir(parents=True, exist_ok=True)
            return subprocess.CompletedProcess(words, "pip" in words, pip_says)

        monkeypatch.setattr(script, "run", run)
        monkeypatch.setattr(script, "WINDOWS", windows)
        assert script.main() == 1
        return capsys.readouterr().err

    return attempt


@pytest.mark.parametrize(
    ("pip_says", "windows", "message"),
    [
        (NO_WHEEL, False, "python3.12 install.py"),
        (NO_WHEEL, True, "py -3.12 install.py"),
        (OFFLINE, False, "needs the internet once"),
        ("No space left on device", False, "No space left"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_no_venv(install, tmp_path, pip_says, windows, message):
    (tmp_path / ".venv/lib/python3.15/site-packages/pip-25.dist-info").mkdir(parents=True)
    assert message in install(pip_says, windows)
    assert not (tmp_path / ".venv").exists()


def test_a_venv_that_holds_packages_outlives_a_failed_upgrade(install, tmp_path):
    (kept := tmp_path / ".venv/Lib/site-packages/numpy-2.0.dist-info").mkdir(parents=True)
    install(OFFLINE)
    assert kept.exists()


@pytest.mark.packaging
@pytest.mark.parametrize("has_wheels", [True, False])
def test_with_the_real_pip(tmp_path, has_wheels):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path], check=True)
    (tmp_path / "none.txt").write_text("" if has_wheels else "onnxruntime>=999")
    told = os.environ | {"PIP_CONSTRAINT": str(tmp_path / "none.txt")}
    done = subprocess.run([sys.executable, tmp_path / "install.py", "--no-model"], env=told, capture_output=True)
    assert (done.returncode == 0, (tmp_path / ".venv").exists()) == (has_wheels, has_wheels), done.stderr
    if has_wheels:
        assert subprocess.check_output([tmp_path / ".venv/bin/kinito", "--version"]).startswith(b"kinito ")
    else:
        assert b"has no wheel for Python" in done.stderr
