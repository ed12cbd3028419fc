"""A webcam over a table, and cups of several looks."""

import cv2
import numpy as np
import pytest

from kinito.vision import View
from kinito.vision.tracking.events import Calmed, Covered, Landed, Shaken, Stirred, Uncovered
from kinito.vision.tracking.motion import MotionSensor
from kinito.vision.tracking.shaking import ShakeWatch
from kinito.vision.tracking.tracker import Tracker
from support.dice import draw_die, table
from support.tabletop import banded

FPS = 20
CLOTH = table(400, 300)
MIDDLE = 200 + 150j
CUPS = {"leather": (40, 60, 110), "white": (225, 228, 230), "the cloth's colour": (72, 126, 62)}


class Webcam:
    def __init__(self, cup="leather", spoil=lambda picture, at: picture, fps=FPS, cloth=CLOTH):
        self.tracker, self.colour, self.at = Tracker(View.ABOVE), CUPS[cup], 0.0
        self.spoil, self.fps, self.cloth = spoil, fps, cloth

    def film(self, seconds, cup=lambda u: None, dice=lambda u: ()):
        """`cup` gives the cup's place, and `dice` each die's face, place and angle, from 0 to 1 of the time."""
        told = []
        for u in np.linspace(0, 1, round(seconds * self.fps)):
            picture = self.cloth.copy()
            for face, place, degrees in dice(u):
                draw_die(picture, face, (place.real, place.imag), 34, degrees)
            if (place := cup(u)) is not None:
                centre = round(place.real), round(place.imag)
                cv2.rectangle(picture, np.add(centre, (80, -12)), np.add(centre, (125, 12)), self.colour, -1)
                cv2.circle(picture, centre, 95, self.colour, -1, cv2.LINE_AA)
                cv2.circle(picture, centre, 70, [0.7 * level for level in self.colour], 6, cv2.LINE_AA)
            self.at += 1 / self.fps
            told += self.tracker.feed(self.spoil(picture, self.at), self.at)
        return [type(event) for event in told if not isinstance(event, Stirred | Calmed)]

    def stand(self, seconds=1.0):
        return self.film(seconds, lambda u: MIDDLE)

    def lift(self, seconds=0.3, dice=lambda u: lying(2, 5)):
        return self.film(seconds, lambda u: MIDDLE + 300j * u, dice) + self.film(0.5, dice=lambda u: dice(1))


def lying(one, other):
    return [(one, MIDDLE - 30 - 10j, 20), (other, MIDDLE + 28 + 14j, 50)]


@pytest.mark.parametrize("cup", CUPS)
def test_a_round_under_any_cup(cup):
    webcam = Webcam(cup)
    assert webcam.stand() == []
    assert webcam.film(1.2, lambda u: MIDDLE + 20 * np.exp(8j * np.pi * u) - 20) + webcam.stand() == [Shaken]
    assert webcam.film(1.0, lambda u: MIDDLE + 10j * np.sin(np.pi * u)) == []  # a peek
    assert webcam.film(1.4, lambda u: MIDDLE + 90 * np.sin(np.pi * u)) + webcam.stand() == []  # passed, and back
    assert webcam.tracker.sight is None
    assert webcam.lift() == [Uncovered]
    assert webcam.tracker.sight.top == (2, 5)
    assert webcam.stand(1.2) == [Covered]
    assert webcam.tracker.sight is None


def test_a_shake_from_side_to_side():
    webcam = Webcam()
    assert webcam.film(1.0, lambda u: MIDDLE + 25 * np.sin(8 * np.pi * u)) + webcam.stand() == [Shaken]


def test_a_slow_lift_that_drags_the_dice_a_little():
    webcam = Webcam()
    webcam.stand()
    dragged = webcam.lift(1.5, lambda u: [(face, at + 20j * min(u, 0.5), turn) for face, at, turn in lying(6, 1)])
    assert dragged == [Uncovered]
    assert webcam.tracker.sight.top == (1, 6)


def test_dice_that_roll_out_of_a_cup_are_a_throw():
    def rolling(u):
        faces = (3, 4) if u > 0.85 else (int(u * 9) % 6 + 1, int(u * 11 + 3) % 6 + 1)
        return [(face, at - 110 * (1 - u), turn + 200 * u) for face, at, turn in lying(*faces)]

    webcam = Webcam()
    webcam.stand()
    told = webcam.film(0.5, lambda u: MIDDLE + 600j * u, rolling) + webcam.film(0.5, dice=lambda u: rolling(1))
    assert told == [Landed]
    assert webcam.tracker.sight.top == (3, 4)


def test_a_hand_that_passes_over_open_dice_is_nothing():
    webcam = Webcam()
    webcam.stand()
    webcam.lift()
    assert webcam.film(0.8, lambda u: MIDDLE + 500 * u - 250, lambda u: lying(2, 5)) == []
    assert webcam.film(0.5, dice=lambda u: lying(2, 5)) == []
    assert webcam.tracker.sight.top == (2, 5)


def dim(picture, at):
    noise = np.random.default_rng(round(at * 1000)).integers(0, 4, picture.shape[:2], np.uint8)
    return cv2.add(cv2.convertScaleAbs(picture, alpha=0.35), cv2.merge([noise] * 3))


@pytest.mark.parametrize(("spoil", "fps"), [(dim, 8), (banded, 30)])
@pytest.mark.parametrize("cup", ["leather", "the cloth's colour"])
def test_a_round_through_a_bad_webcam(cup, spoil, fps):
    webcam = Webcam(cup, spoil, fps)
    assert webcam.stand() == []
    assert webcam.film(1.5, lambda u: MIDDLE + 20 * np.exp(8j * np.pi * u) - 20) + webcam.stand() == [Shaken]
    assert webcam.film(1.2, lambda u: MIDDLE + 6j * np.sin(np.pi * u)) + webcam.stand() == []  # a peek
    assert webcam.lift() == [Uncovered]
    assert webcam.tracker.sight.top == (2, 5)


@pytest.mark.parametrize("fps", [8, 30])
@pytest.mark.parametrize(("pixels", "is_shake"), [(2.5, True), (0.6, False)])
def test_a_long_exposure_hides_no_shake_and_makes_none_of_a_tremor(fps, pixels, is_shake):
    def cup_at(at):
        centre = 16 * (80 + 60j + pixels * np.exp(10j * np.pi * at))
        picture = np.full((120, 160), 60, np.uint8)
        return cv2.circle(picture, (round(centre.real), round(centre.imag)), 16 * 38, 160, -1, cv2.LINE_AA, 4)

    watch = ShakeWatch()
    for at in np.arange(0, 1.5, 1 / fps):
        exposed = np.mean([cup_at(at + part / 8 / fps) for part in range(8)], axis=0)
        watch.see(exposed.astype(np.uint8), 1.0, at)
    assert bool(watch.ended(3.0)) == is_shake


def test_bands_on_a_cup_that_stands_on_a_black_table_are_no_motion():
    sensor, picture = MotionSensor(is_room_lit=True), np.zeros((300, 400, 3), np.uint8)
    cv2.circle(picture, (200, 150), 95, (80, 80, 80), -1, cv2.LINE_AA)
    for number in range(30):
        sensor.sense(banded(picture, number / 30))
        assert number < 20 or np.ptp(sensor.thumbnail[45:115, 106]) < 10  # the bands are 19 levels deep


def hunting(start, end):
    return lambda picture, at: cv2.GaussianBlur(picture, (0, 0), 4) if start < at < end else picture


@pytest.mark.parametrize("seconds", [1.0, 3.0])
def test_a_lift_while_the_lens_hunts_is_a_lift(seconds):
    webcam = Webcam(spoil=hunting(1, 1 + seconds))
    webcam.stand()
    assert webcam.lift() + webcam.film(seconds, dice=lambda u: lying(2, 5)) == [Uncovered]
    assert webcam.tracker.sight.top == (2, 5)


def test_open_dice_stay_in_sight_while_the_lens_hunts():
    webcam = Webcam(spoil=hunting(2, 3.5))
    webcam.stand()
    webcam.lift()
    assert webcam.film(1.5, dice=lambda u: lying(2, 5)) == []
    assert webcam.tracker.sight.top == (2, 5)
    assert webcam.film(1.0, dice=lambda u: lying(2, 5)) == []


def test_two_blurred_dice_are_not_the_pips_of_one():
    tracker, picture = Tracker(View.ABOVE), np.full((600, 800, 3), 20, np.uint8)
    cv2.rectangle(picture, (290, 190), (510, 410), (52, 52, 52), -1)
    draw_die(picture, 1, (345, 245), 50, 10)
    draw_die(picture, 2, (455, 355), 50, 40)
    blurred = cv2.GaussianBlur(picture, (0, 0), 7)
    for number, frame in enumerate([blurred] * 30 + [picture] * 10):
        tracker.feed(frame, number / FPS)
        assert tracker.sight is None or len(tracker.sight.top) == 2
    assert tracker.sight.top == (1, 2)


def test_a_lone_shape_on_the_table_does_not_set_the_size_of_the_dice():
    tracker, saucer = Tracker(View.ABOVE), table(400, 300)
    draw_die(saucer, 1, (200, 150), 110, 10)
    for number in range(30):
        tracker.feed(saucer, number / FPS)
    assert tracker.sight.top == (1,)
    assert tracker.scout.size is None


def test_the_first_lift_on_a_table_of_one_flat_colour():
    webcam = Webcam(cloth=np.full_like(CLOTH, 120))
    assert webcam.film(0.5) + webcam.stand(1.5) == []
    assert webcam.lift() == [Uncovered]


def test_dice_thrown_fast_through_the_shadow_of_the_hand_are_a_throw():
    def shaded(picture, at):
        if 1.0 < at < 1.16:
            return cv2.blur(picture, (13, 1))
        return picture // 2 if at <= 1.0 else picture

    webcam = Webcam(spoil=shaded)
    webcam.film(1.0)
    told = webcam.film(0.2, dice=lambda u: [(face, at - 120 * (1 - u), turn) for face, at, turn in lying(4, 4)])
    assert told + webcam.film(0.5, dice=lambda u: lying(4, 4)) == [Landed]
