import json
import os
from dataclasses import replace

import cv2
import numpy as np
import pytest

from kinito.vision import Calibration, CalibrationError, Reader
from support.dice import SAMPLES, rig, rig_calibration, table

SAMPLE = SAMPLES / "format-1" / "calibration.json"


def test_finds_the_rim_and_not_the_cups_inner_rings():
    assert rig_calibration().window == pytest.approx((248, 240.5, 223), abs=2)
    assert not rig_calibration().rim_cut_off


def test_learns_the_glints():
    places = sorted(glint[:2] for glint in rig_calibration().glints)
    assert np.allclose(places, [(133, 241), (238, 241), (272, 301), (369, 289)], atol=3)


def test_finds_the_window_in_a_wide_frame():
    wide = cv2.copyMakeBorder(cv2.resize(rig("empty"), (648, 648)), 0, 0, 300, 204, cv2.BORDER_REPLICATE)
    assert Calibration.from_empty(wide).window == pytest.approx((635, 325, 301), abs=4)


def test_notices_a_rim_cut_off_by_the_frame():
    assert Calibration.from_empty(rig("empty")[60:]).rim_cut_off


@pytest.mark.parametrize("picture", [table(), np.zeros((1, 1, 3), np.uint8), np.zeros((480, 640), np.uint8)])
def test_a_tray_may_have_no_window(picture):
    calibration = Calibration.from_empty(picture)
    assert calibration.window is None
    assert not calibration.rim_cut_off
    assert not calibration.is_dirty(picture)


@pytest.mark.parametrize("light", [1, 0.5, 1.5, (1.4, 0.7, 1.1)])
def test_other_light_and_fresh_noise_are_not_dirt(light):
    noise = np.random.default_rng(0).normal(0, 4, (480, 480, 3))
    assert not rig_calibration().is_dirty(np.clip(rig("empty") * np.array(light) + noise, 0, 255).astype(np.uint8))


def test_drops_on_the_window_are_dirt_and_beside_it_are_not():
    def splashed(places):
        wet = rig("empty")
        for place in places:
            cv2.circle(wet, place, 11, (70, 60, 95), -1)
        return wet

    assert rig_calibration().is_dirty(splashed([(150, 150), (330, 140), (200, 370)]))
    assert not rig_calibration().is_dirty(splashed([(20, 20), (450, 25), (25, 455)]))


def test_saves_and_loads_everything(tmp_path):
    saved = replace(rig_calibration(), focus=np.float32(14.5), exposure=8000, gain=2.0, colour_gains=(1.8, 1.5))
    saved.save(tmp_path / "new folder" / "calibration.json")
    loaded = Calibration.load(tmp_path / "new folder" / "calibration.json")
    assert (loaded.window, loaded.focus, loaded.exposure) == (saved.window, 14.5, 8000)
    assert (loaded.gain, loaded.colour_gains) == (2.0, (1.8, 1.5))
    assert np.array_equal(loaded.empty, saved.empty)


def test_format_1_keeps_loading():
    calibration = Calibration.load(SAMPLE)
    assert calibration.window == pytest.approx((61.7, 59.8, 55.7), abs=1)
    assert (calibration.focus, calibration.exposure, calibration.gain) == (14.9, 8000, 1.5)
    assert calibration.colour_gains == (1.9, 1.6)
    assert Reader(calibration=calibration).read(rig("plain")).top == (3, 4)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "calibration.json"
    path.write_text('{"format": 2}')
    with pytest.raises(CalibrationError, match="newer"):
        Calibration.load(path)
    with pytest.raises(CalibrationError, match="newer"):
        rig_calibration().save(path)
    assert path.read_text() == '{"format": 2}'


def changed(**fields):
    return json.dumps(json.loads(SAMPLE.read_text()) | fields)


DAMAGED = {
    "empty": "",
    "a list": "[]",
    "deep": "[" * 100_000,
    "cut short": SAMPLE.read_text()[:500],
    "fields missing": '{"format": 1}',
    "a word for a number": changed(focus="near"),
    "not a number": changed(gain=float("nan")),
    "one gain": changed(colour_gains=[1]),
    "no radius": changed(window={"x": 60, "y": 60, "radius": 0}),
    "no picture": changed(empty_png="aG9sYQ=="),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_says_so_and_can_be_replaced(tmp_path, damage):
    path = tmp_path / "calibration.json"
    path.write_text(DAMAGED[damage])
    with pytest.raises(CalibrationError, match=r"calibration.json: .*damaged"):
        Calibration.load(path)
    rig_calibration().save(path)
    assert Calibration.load(path).window == rig_calibration().window


def test_a_missing_file(tmp_path):
    with pytest.raises(CalibrationError, match="No such file"):
        Calibration.load(tmp_path / "calibration.json")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "calibration.json"
    path.write_bytes(SAMPLE.read_bytes())
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(CalibrationError, match="No space left"):
        rig_calibration().save(path)
    assert path.read_bytes() == SAMPLE.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_the_bases_own_rings_are_not_taken_for_a_window_that_is_cut_off():
    empty = rig("base-empty")  # from benchmarks.stack: the printed base, in the camera's whole field
    assert Calibration.from_empty(empty).window == pytest.approx((378, 207, 174), abs=4)
    assert not Calibration.from_empty(empty).rim_cut_off
    assert Calibration.from_empty(empty[70:]).rim_cut_off
