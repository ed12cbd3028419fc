"""What is installed from the repository runs away from it. Slow, and needs a package index: `pytest -m packaging`."""

import json
import subprocess
import sys
import zipfile

import cv2
import pytest

from kinito.firmware.simulator.cup import VirtualCup
from support.drivers import Clock
from support.process import launched
from support.shared import ROOT

pytestmark = pytest.mark.packaging


def run(*words, **options):
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, folder / "clone")
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def test_the_wheel_holds_every_file_of_the_four_packages(wheel):
    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD", "engine", "vision", "web", "firmware", cwd=ROOT)
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("kinito/")}
    played = [name for name in tracked.splitlines() if "/training/" not in name and "/rendering/" not in name]
    assert shipped == {f"kinito/{name}" for name in played}


def picture_of(faces):
    clock = Clock()
    cup = VirtualCup(seed=1, clock=clock)
    cup.throw(faces)
    clock.sleep(10)
    return cup.capture().picture


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_and_the_reader_run_outside_the_checkout(source, wheel, environment, tmp_path):
    run(environment / "pip", "uninstall", "--quiet", "--yes", "kinito")
    run(
        environment / "pip",
        "install",
        "--quiet",
        "--no-compile",
        wheel if source == "wheel" else f"git+{ROOT.as_uri()}",
    )
    cv2.imwrite(str(tmp_path / "dice.png"), picture_of((2, 5)))
    assert json.loads(run(environment / "kinito", "read", "--json", "dice.png", cwd=tmp_path))["top"] == [2, 5]
    with launched(tmp_path / "data", ["demo"], [environment / "kinito"], cwd=tmp_path) as (_, phone):
        assert [phone.request(path)[0] for path in ("/", "/demo/panel.js")] == [200, 200]
        phone.until(lambda view: view["health"]["camera"]["status"] == "ok")
        assert phone.request("/demo/move", {"move": "throw"})[0] < 300
        phone.until(lambda view: view["game"]["thrown"] and not view["game"]["doubt"])
