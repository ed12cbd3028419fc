import os
import threading

import cv2
import numpy as np
import pytest

from kinito.firmware.devices import webcam
from kinito.firmware.devices.camera import CameraError
from kinito.firmware.devices.cameras import make_camera
from kinito.firmware.devices.webcam import Trouble
from support.webcams import Webcams


@pytest.fixture
def webcams(monkeypatch, tmp_path):
    return Webcams(monkeypatch, tmp_path)


def shade(camera):
    return int(camera.capture().picture[0, 0, 0])


def trouble_of(camera, words):
    with pytest.raises(CameraError, match=words):
        camera.open()
        camera.capture()
    camera.close()
    return camera.trouble


@pytest.mark.parametrize("source", ["2", "/dev/video2"])
def test_a_webcam_gives_frames_until_it_is_unplugged(webcams, source):
    webcams.plug(2)
    camera = make_camera(source)
    assert webcams.tried == []
    camera.open()
    assert (webcams.tried, shade(camera)) == ([2], 2)
    webcams.unplug(2)
    with pytest.raises(CameraError, match="webcam 2 stopped sending pictures: check its cable"):
        for _ in range(3):
            camera.capture()
    camera.close()
    assert (camera.trouble, webcams.all_released()) == (Trouble.STOPPED, True)


def test_any_webcam_is_the_first_that_works_and_may_be_plugged_in_later(webcams):
    camera = make_camera("Webcam")
    assert trouble_of(camera, "cannot open a webcam: plug it in") is Trouble.ABSENT
    webcams.plug(0, "busy")
    webcams.plug(1, "mute")
    webcams.plug(4)
    assert trouble_of(camera, "webcam 1 stopped before its first picture") is Trouble.BUSY
    camera.open()
    assert (shade(camera), camera.number, camera.trouble) == (4, 4, None)
    camera.close()


def test_switching_goes_round_the_webcams_that_work(webcams):
    for number, state in enumerate(("working", "busy", "working")):
        webcams.plug(number, state)
    camera, seen = make_camera("webcam"), []
    camera.open()
    for _ in range(3):
        seen.append(shade(camera))
        camera.switch()
    camera.close()
    assert (seen, webcams.all_released()) == ([0, 2, 0], True)


def test_a_webcam_that_is_slow_to_wake_is_waited_for(webcams):
    webcams.plug(0)
    webcams.plug(1)
    webcams.waking_reads = 4
    camera = make_camera("webcam")
    camera.open()
    assert (shade(camera), webcams.tried) == (0, [0])
    camera.close()


def test_padded_jpegs_print_nothing_and_a_torn_one_is_skipped(webcams, capfd):
    def jpeg(picture):
        whole = cv2.imencode(".jpg", picture)[1].tobytes()
        return next(torn, whole[:-2] + bytes(40) + whole[-2:])

    torn, blue = iter([b"\xff\xd8\xff"]), np.full((48, 64, 3), (200, 90, 10), np.uint8)
    webcams.plug(0, film=lambda: blue)
    webcams.packers[0] = jpeg
    camera = make_camera("0")
    camera.open()
    assert np.abs(camera.capture().picture.astype(int) - blue).max() < 4
    camera.close()
    assert capfd.readouterr().err == ""
    cv2.imdecode(np.frombuffer(jpeg(blue), np.uint8), cv2.IMREAD_COLOR)
    assert "Corrupt JPEG data" in capfd.readouterr().err


def test_a_folder_called_webcam_is_still_a_folder(tmp_path, monkeypatch):
    (tmp_path / "webcam").mkdir()
    monkeypatch.chdir(tmp_path)
    assert not isinstance(make_camera("webcam"), webcam.Webcam)


@pytest.mark.parametrize(
    ("state", "trouble", "fix"),
    [
        (None, Trouble.ABSENT, "cannot open webcam 0: plug it in"),
        ("busy", Trouble.BUSY, "close any program"),
        ("mute", Trouble.BUSY, "close any program"),
        ("denied", Trouble.DENIED, "usermod -aG video"),
    ],
)
def test_each_trouble_names_its_fix(webcams, state, trouble, fix):
    if state:
        webcams.plug(0, state)
    assert trouble_of(make_camera("0"), fix) is trouble


def test_a_system_that_gives_no_cause_is_told_to_look_at_its_privacy_settings(webcams, monkeypatch):
    monkeypatch.setattr(webcam, "NODES", None)
    assert trouble_of(make_camera("webcam"), "privacy settings") is Trouble.UNEXPLAINED


def test_on_a_mac_the_main_thread_asks_for_access(webcams, monkeypatch):
    webcam.ask_for_access()
    monkeypatch.setattr(webcam.sys, "platform", "darwin")
    webcam.ask_for_access()
    assert (webcams.tried, webcams.all_released()) == ([0], True)


def in_use():
    return len(os.listdir("/dev/fd")), threading.active_count()  # noqa: PTH208


def growth_over_retries(camera):
    counts = []
    for _ in range(60):
        trouble_of(camera, "webcam")
        counts.append(in_use())
    return [max(0, last - early) for early, last in zip(counts[4], counts[-1], strict=True)]


@pytest.mark.parametrize("state", [None, "busy", "denied", "mute", "hung"])
@pytest.mark.parametrize("source", ["0", "webcam"])
def test_descriptors_and_threads_stay_flat_while_it_fails(webcams, monkeypatch, state, source):
    if state == "hung":
        monkeypatch.setattr(webcam, "CAPTURE_SECONDS", 0.001)
        monkeypatch.setattr(webcam, "CLOSE_SECONDS", 0.001)
    if state:
        webcams.plug(0, state)
    camera = make_camera(source)
    assert growth_over_retries(camera) == [0, 0]
    webcams.unplug(0)
    assert webcams.all_released()


def test_the_real_opencv_leaks_nothing_on_a_webcam_that_is_not_there():
    assert growth_over_retries(make_camera("97")) == [0, 0]
