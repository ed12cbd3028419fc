from functools import partial

import numpy as np
import pytest

from kinito.firmware.cli import calibrate
from kinito.firmware.cli.main import main
from kinito.firmware.senses import calibration as procedure
from kinito.firmware.senses.calibration import CalibrationFailed, Procedure, Stage
from kinito.firmware.simulator import motions
from kinito.vision import Calibration, View
from support.eyes import LensCup


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(procedure, "PATIENCE", 5.0)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "calibration.json"


def obey(cup, step, reason):
    """A person who does as told."""
    if step is Stage.PUT_DICE and reason is None:
        cup.perform(partial(cup.hands.land, faces=(3, 5)))
    elif step is Stage.EMPTY_THE_WINDOW and reason is None:
        cup.perform(lambda scene: motions.pick_up(scene).then(lambda bare: motions.tilt(bare, 0)))


def failure_of(cup, file, person=obey):
    with pytest.raises(CalibrationFailed) as failure:
        Procedure(cup, View.BELOW, partial(person, cup)).run(file)
    return failure.value.reason


def test_it_finds_the_focus_the_exposure_and_the_window(file):
    cup = LensCup()
    cup.focus, cup.metered_gain = 1.0, 4.0
    Procedure(cup, View.BELOW, partial(obey, cup)).run(file)
    stored = Calibration.load(file)
    assert stored.focus == cup.focus == pytest.approx(cup.SHARP_AT, abs=0.5)
    assert 1.2 < stored.gain == cup.exposure.gain < 1.7
    assert (stored.exposure, stored.colour_gains) == (10_000, (1.8, 1.6))
    assert stored.window == pytest.approx((240, 240, 219.5), abs=4)


def test_it_fails_if_the_rim_is_cut_off_and_keeps_the_old_file(file):
    file.write_text("old")
    cup = LensCup()
    cup.edit = lambda picture: np.ascontiguousarray(picture[45:])
    assert failure_of(cup, file) == "rim_cut_off"
    assert file.read_text() == "old"


def test_dice_that_do_not_read_are_named(file):
    said = []

    def put_one_die(cup, step, reason):
        if not said:
            cup.throw_one(3)
        said.append((step, reason))

    assert failure_of(LensCup(), file, put_one_die) == "dice_unreadable"
    assert said[-1] == (Stage.PUT_DICE, "too_few")


def test_dice_are_never_learnt_as_the_tray(file):
    cup = LensCup()
    cup.throw((3, 5))
    assert failure_of(cup, file, lambda *_: None) == "window_not_emptied"


def test_a_file_that_cannot_be_saved(file):
    file.write_text('{"format": 2}')
    assert failure_of(LensCup(), file) == "not_saved"


def test_the_command(tmp_path, file, monkeypatch, capsys):
    cup, show = LensCup(), calibrate._show
    monkeypatch.setattr(calibrate, "make_camera", lambda source: cup)
    monkeypatch.setattr(calibrate, "open_pin_factory", lambda: cup.factory)
    monkeypatch.setattr(calibrate, "_show", lambda *progress: (show(*progress), obey(cup, *progress)))
    assert main(["calibrate", "--data", str(tmp_path)]) == 0
    assert "These dice read well" in capsys.readouterr().out
    assert Calibration.load(file).empty.mean() > 50, "the lamp was off"


def test_the_command_names_a_missing_camera(tmp_path, capsys):
    assert main(["calibrate", "--data", str(tmp_path), "--camera", str(tmp_path / "absent")]) == 2
    assert "no file or folder" in capsys.readouterr().err
