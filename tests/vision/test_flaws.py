import cv2
import numpy as np
import pytest

from kinito.vision.tracking.flaws import Flaw, FlawWatch
from support.tabletop import banded, table_with

TABLE = table_with(5, 2)


def flaws_of(film, fps=30, seconds=2.0, watch=None, start=0.0):
    watch = watch or FlawWatch()
    for at in start + np.arange(0, seconds, 1 / fps):
        watch.see(film(at), at)
    return watch.flaws()


def with_a_waving_arm(at):
    return cv2.line(TABLE.copy(), (320, 480), (round(320 + 300 * np.sin(6 * at)), 60), (60, 70, 90), 150)


@pytest.mark.parametrize(
    ("film", "fps", "flaws"),
    [
        (lambda at: TABLE, 15, []),
        (lambda at: np.where(TABLE > 200, TABLE, TABLE // 4), 30, []),  # a dark table, well lit
        (with_a_waving_arm, 30, []),
        (lambda at: TABLE, 10, [Flaw.SLOW]),
        (lambda at: TABLE // 2, 30, [Flaw.DIM]),
        (lambda at: TABLE // 3, 7, [Flaw.DIM, Flaw.SLOW]),
        (lambda at: banded(TABLE, at), 30, [Flaw.FLICKERING]),
    ],
)
def test_each_flaw_is_told_from_the_others(film, fps, flaws):
    assert flaws_of(film, fps) == flaws


def test_a_flaw_that_is_mended_is_forgotten_and_a_camera_that_was_away_is_not_slow():
    watch = FlawWatch()
    assert flaws_of(lambda at: banded(TABLE, at), 8, watch=watch) == [Flaw.SLOW, Flaw.FLICKERING]
    assert flaws_of(lambda at: TABLE, watch=watch, start=2) == []
    assert flaws_of(lambda at: TABLE, seconds=1.2, watch=watch, start=60) == []
