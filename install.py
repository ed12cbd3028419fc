"""Sets Kinito up in .venv, on any system: `python3 install.py`, or on Windows `py install.py`.

It uses nothing but the standard library, and no syntax that would keep an old Python from saying what is wrong.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
PROGRAMS = VENV / ("Scripts" if WINDOWS else "bin")
WORKS_EVERYWHERE = "3.12"  # the newest with wheels for macOS 12 too
OFFLINE = re.compile(r"NewConnectionError|ConnectTimeout|ReadTimeout|ProxyError|SSLError|connection broken")
NO_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+)|ResolutionImpossible")


class Failure(Exception):
    pass


def another_python() -> str:
    if WINDOWS:  # on ARM too, where OpenCV has no wheel but Windows runs x64 programs
        return f"Install the 64-bit (x64) Python {WORKS_EVERYWHERE}, and run: py -{WORKS_EVERYWHERE} install.py"
    name = f"python{WORKS_EVERYWHERE}"
    return f"Install a 64-bit Python {WORKS_EVERYWHERE}, and run: {name} install.py (or make PYTHON={name})"


def run(*words: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [str(word) for word in words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )


def holds_packages() -> bool:
    """One that holds none is nobody's work, and may have been left by a Python that had no wheels."""
    found = (path.name.split("-")[0] for path in VENV.glob("[Ll]ib/**/site-packages/*.dist-info"))
    return bool(set(found) - {"pip", "setuptools", "wheel"})


def make_venv() -> None:
    made = run(sys.executable, "-m", "venv", "--clear", VENV)
    if made.returncode:
        raise Failure(f"{made.stdout}\nCannot make {VENV}. On Debian or Ubuntu: sudo apt install python3-venv")


def install() -> None:
    # Wheels only: compiling OpenCV would take an hour, and then most likely fail.
    words = ("install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:", "--editable", ROOT)
    try:
        done = run(PROGRAMS / "python", "-m", "pip", *words)
    except OSError as error:
        raise Failure(f"The Python in {VENV} no longer runs. Delete that folder, and try again.") from error
    if done.returncode == 0:
        return
    if OFFLINE.search(done.stdout):
        raise Failure("Cannot reach the package index. Installing needs the internet once; playing never does.")
    missing = NO_WHEEL.search(done.stdout)
    if missing:
        this = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
        raise Failure(f"{missing.group(1) or 'A library'} has no wheel for {this}. {another_python()}")
    raise Failure(f"{done.stdout}\npip could not install Kinito.")


def set_up() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise Failure(f"Kinito needs Python 3.11 or later, and this is {platform.python_version()}. {another_python()}")
    print("Installing Kinito in .venv, which takes a minute or two.", flush=True)
    if holds_packages():
        install()
        return
    try:
        make_venv()
        install()
    except BaseException:
        shutil.rmtree(VENV, ignore_errors=True)
        raise


def main() -> int:
    parser = argparse.ArgumentParser(description="Sets Kinito up in .venv, and fetches the speech model.")
    parser.add_argument("--no-model", action="store_true", help="only install the program")
    args = parser.parse_args()
    try:
        set_up()
        if not args.no_model:
            if subprocess.call([str(PROGRAMS / "kinito"), "fetch-model"]):
                print("Going on without speech: claims are one tap on the page.")
            print(f"Ready. To play: {os.path.relpath(PROGRAMS / 'kinito')} play --webcam")
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
