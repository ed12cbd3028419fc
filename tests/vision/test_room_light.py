"""The room's light comes through the translucent cup. It is never a look or a lift, and hides neither."""

from functools import partial

import cv2
import numpy as np
import pytest

from kinito.vision.tracking.cover import CupWatch
from kinito.vision.tracking.events import Covered, Looked, Uncovered
from kinito.vision.tracking.marks import Mark
from kinito.vision.window import Circle

WINDOW = Circle(60, 60, 56)
DIE = Mark(centre=60 + 60j, size=20, angle=0, top=3, is_solid=True)
LAMP, DAY, RED, BLUE, CEILING = (110, 110, 110), (250, 250, 250), (110, 115, 220), (230, 130, 110), (25, 25, 25)
FPS = 15


def view(wall, tilt=0.0, rim=None, room=CEILING):
    """The cup is tilted off a share of the window, or is lifted straight up until its rim has this radius."""
    picture = np.full((120, 120, 3), wall if rim is None else room, np.uint8)
    if rim:
        cv2.circle(picture, (60, 60), rim, wall, -1)
    picture[: round(120 * tilt)] = room
    picture[50:70, 50:70] = 190
    return picture


class Table:
    def __init__(self, wall):
        self.watch, self.at = CupWatch(), 0.0
        assert self.sees([view(wall)], each=3) == []

    def sees(self, pictures, each=1 / FPS):
        told = []
        for picture in pictures:
            for _ in range(round(each * FPS)):
                self.at += 1 / FPS
                told.append(self.watch.see(picture, WINDOW, [DIE], self.at))
        return [type(event) for event in told if event]


@pytest.mark.parametrize("first", [LAMP, DAY, RED])
@pytest.mark.parametrize("each", [1 / FPS, 0.4, 4])
def test_lights_that_change_tell_nothing(first, each):
    assert Table(first).sees(map(view, [BLUE, LAMP, DAY, RED, LAMP, DAY, LAMP] * 3), each) == []


def test_a_peek_and_a_lift_are_told_apart_while_the_lights_flash():
    table, flashing = Table(RED), [RED, BLUE, LAMP] * 3
    assert table.sees(map(view, flashing), 0.4) == []
    assert table.sees([view(LAMP, 0.3)] + [view(wall, 0.5) for wall in flashing] + [view(BLUE)], 0.4) == [Looked]
    assert table.sees([view(BLUE, tilt) for tilt in (0.3, 0.7, *[1] * 10)]) == [Uncovered]
    assert table.sees(map(view, flashing), 0.4) == [Covered]


@pytest.mark.parametrize("room", [CEILING, DAY], ids=["dark", "bright"])
def test_a_cup_that_goes_straight_up_is_known_by_its_rim(room):
    lifted = partial(view, LAMP, room=room)
    assert Table(LAMP).sees([lifted(rim=34), *[lifted(rim=0)] * 2 * FPS]) == [Uncovered]


@pytest.mark.parametrize(
    ("unseen", "told"),
    [([view(LAMP)] * 5, []), ([view(DAY, tilt, room=LAMP) for tilt in (0.5, 1, 1, 1, 1)], [Uncovered])],
    ids=["the light", "the cup"],
)
def test_what_changed_is_known_though_the_dice_were_lost_for_a_moment(unseen, told):
    table = Table(DAY)
    for picture in unseen:
        table.at += 1 / FPS
        table.watch.glance(picture, WINDOW, table.at)
    assert table.sees(unseen[-1:], 4) == told


def test_a_room_that_dimmed_while_the_shaker_was_away_is_learnt():
    table = Table(DAY)
    for _ in range(4):
        table.watch.new_dice(were_shaken=False)
        assert Uncovered not in table.sees([view(LAMP)], 3)
    assert table.sees([view(LAMP, tilt) for tilt in (0.3, 0.7, *[1] * 10)]) == [Uncovered]
