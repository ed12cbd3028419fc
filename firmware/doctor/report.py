"""The doctor's report: one file that says how the cup runs on this board. It holds no sound and no password."""

import io
import json
import platform
import statistics
import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from importlib import metadata
from pathlib import Path

import cv2
import numpy as np

from kinito.firmware.devices.system import read_line
from kinito.firmware.doctor.checks import Doctor
from kinito.firmware.doctor.hearing import LISTEN_SECONDS, ClaimTrial
from kinito.firmware.simulator.cup import VirtualCup
from kinito.firmware.simulator.renderer import Renderer
from kinito.firmware.simulator.scene import Look
from kinito.firmware.voice.sound import RATE
from kinito.vision import Reader
from kinito.vision.reading import Picture

FORMAT = 1
PACKAGES = ("kinito", "numpy", "opencv-python-headless", "onnxruntime", "gpiozero", "picamera2", "lgpio")
READER_RUNS, RECOGNISER_RUNS = 20, 5


def report_archive(doctor: Doctor, pictures: Mapping[str, Picture], timings: Mapping[str, object]) -> bytes:
    findings, machine, frames_a_second = doctor.findings, doctor.machine, doctor.frames_a_second
    report = {
        "format": FORMAT,
        "version": metadata.version("kinito"),
        "board": machine.model or platform.machine(),
        "system": _system(),
        "versions": _versions(),
        "checks": {name: {"outcome": found.outcome, "text": found.text} for name, found in findings.items()},
        "frames_a_second": frames_a_second and round(frames_a_second, 1),
        "timings": timings,
        "celsius": machine.celsius(),
        "under_voltage": machine.under_voltage(),
        "peak_memory_mb": _peak_memory(),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.json", json.dumps(report, indent=2))
        for name, picture in pictures.items():
            archive.writestr(f"{name}.png", cv2.imencode(".png", picture)[1].tobytes())
    return packed.getvalue()


def time_reader(reader: Reader | None, picture: Picture | None) -> dict[str, object]:
    """With no picture of dice from the camera, on a simulated one."""
    if reader is not None and picture is not None:
        return timed(partial(reader.read, picture), READER_RUNS, "this camera's picture")
    cup = VirtualCup(seed=1)
    cup.throw((3, 5))
    return timed(partial(Reader().read, Renderer(Look()).draw(cup.scene)), READER_RUNS, "a simulated picture")


def time_recogniser(hearing: ClaimTrial) -> dict[str, object]:
    if (spoken := hearing.spoken) is not None:
        return timed(lambda: hearing.claims_in(spoken), RECOGNISER_RUNS, f"{LISTEN_SECONDS} s with a spoken claim")
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    return timed(lambda: hearing.recognise(noise), RECOGNISER_RUNS, "1 s of generated noise")


def timed(work: Callable[[], object], runs: int, source: str) -> dict[str, object]:
    work()  # The first run pays for setting the networks up.
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append((time.perf_counter() - began) * 1000)
    return {
        "input": source,
        "runs": runs,
        "median_ms": round(statistics.median(times), 1),
        "most_ms": round(max(times), 1),
    }


def _system() -> str:
    with suppress(OSError):
        return f"{platform.freedesktop_os_release()['PRETTY_NAME']}, kernel {platform.release()}"
    return platform.platform()


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions


def _peak_memory() -> int | None:
    for line in read_line(Path("/proc/self/status")).splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) // 1024
    return None
