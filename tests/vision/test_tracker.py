import csv
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from kinito.firmware.simulator import motions
from kinito.firmware.simulator.scene import Pose, Tableau, lying
from kinito.vision import Doubt, View, load_picture
from kinito.vision.tracking.events import (
    Calmed,
    Cleared,
    Covered,
    Found,
    Landed,
    Looked,
    Skidded,
    Stirred,
    Tipped,
    Uncovered,
)
from kinito.vision.tracking.scout import Read
from kinito.vision.tracking.tracker import Tracker
from support.shared import shared
from support.simulated import LOOKS, Bench, dice_of, play_turns


def watched(bench):
    """Counts the tracker's reads, each of which passes through `alter`."""
    scout, read = bench.tracker.scout, bench.tracker.scout.read
    watch = SimpleNamespace(reads=0, alter=lambda read: read)

    def counted(picture, afresh):
        watch.reads += 1
        return watch.alter(read(picture, afresh))

    scout.read = counted
    bench.play(rest=0.4)
    return watch


def doubting(doubt, made_out=2):
    def alter(read):
        marks = [mark if index < made_out else replace(mark, top=None) for index, mark in enumerate(read.marks)]
        return Read(marks, doubt) if read.top else read

    return alter


def after_a_throw(*faces, **options):
    bench = Bench(**options)
    bench.play(rest=0.9 if options.get("view") else 0.35)
    assert len(bench.play(lambda scene: motions.wait(bench.hands.land(scene, faces).end, 0.01), rest=0.5)) == 1
    bench.pause()
    return bench


@pytest.fixture
def bench():
    return after_a_throw(3, 5)


def spells(bench):
    return [type(event) for _, event in bench.log]


def test_dice_that_leave_and_come_back_are_a_throw(bench):
    assert dice_of(bench.throw(6, 2)) == [((2, 6), None)]
    assert bench.tracker.sight.top == (2, 6)
    assert bench.log[-1][0] - bench.rested_at <= 0.3


def test_the_same_faces_twice_running_are_a_new_throw_each_time(bench):
    assert dice_of(bench.throw(3, 5)) == [((3, 5), None)]
    assert dice_of(bench.play(partial(bench.hands.swirl, faces=(3, 5), seconds=0.6))) == [((3, 5), None)]


@pytest.mark.parametrize("look", ["ivory", "black"])
def test_light_and_hands_are_nothing_and_keep_nobody_waiting(look):
    bench = after_a_throw(6, 5, look=look)
    for move in (motions.peek, motions.hand, motions.flicker):
        bench.play(move, rest=0.1)
        assert Stirred not in spells(bench)
        assert bench.tracker.sight.top == (5, 6)


def test_a_slide_is_a_skid_and_no_throw(bench):
    for seconds in (0.25, 1.5):
        bench.play(partial(bench.hands.slide, seconds=seconds))
        assert set(bench.told) == {Skidded}
    assert bench.tracker.sight.top == (3, 5)


def test_dice_that_chatter_as_the_base_is_dragged_are_nothing(bench):
    assert bench.play(partial(bench.hands.slide, seconds=1.2, rattle=2.0)) == []


def flickering_bands(picture, random):
    rows = 1 + 0.15 * np.sin(np.arange(len(picture)) / 25 + random.uniform(0, 7))
    return cv2.multiply(picture, np.repeat(rows, picture[0].size).reshape(picture.shape), dtype=cv2.CV_8U)


def heavy_noise(picture, random):
    return cv2.addWeighted(picture, 0.7, random.integers(0, 30, picture.shape, np.uint8), 1, -15)


def trembling(picture, random):
    return np.roll(picture, random.integers(0, 2, 2), axis=(0, 1))


@pytest.mark.parametrize("spoil", [flickering_bands, heavy_noise, trembling])
def test_a_picture_that_is_never_still(bench, spoil):
    bench.edit = partial(spoil, random=np.random.default_rng(1))
    assert bench.play(rest=0.3) == []
    assert dice_of(bench.play(partial(bench.hands.swirl, faces=(6, 6), seconds=0.6))) == [((6, 6), None)]


def test_a_pale_ace_that_leaves_is_not_taken_for_the_glint_beside_it():
    bench = Bench(look="black")
    glint = LOOKS["black"].glints[0]
    for offset in (0.5, 3, 7):
        dice = (Pose(glint + offset, lying(6, 0)), Pose(10 - 17j, lying(4, 1)))
        bench.play(motions.pick_up)
        bench.play(lambda _, dice=dice: motions.wait(Tableau(dice), 0.01))
        assert dice_of(bench.throw(2, keep=1)) == [((2,), 4)]


@pytest.mark.parametrize(("top", "offset"), [(1, 0), (6, 4)])
def test_a_glint_that_a_white_die_was_hiding_is_no_new_die(top, offset):
    bench = Bench(look="white")
    dice = (Pose(LOOKS["white"].glints[1] + offset, lying(top, 0)), Pose(-10 - 10j, lying(4, 1)))
    bench.play()
    bench.play(lambda _: motions.wait(Tableau(dice), 0.01))
    assert bench.play(partial(motions.pick_up, keep=1), rest=1.0) == []
    assert dice_of(bench.play(partial(bench.hands.land, faces=(2,)))) == [((2,), 4)]


def test_a_knock_is_no_throw_even_in_the_middle_of_a_peek(bench):
    def knocked_peek(scene):
        return motions.tilt(scene, 0.6, 0.5).then(bench.hands.knock).then(lambda up: motions.tilt(up, 0, 0.6))

    assert dice_of(bench.play(bench.hands.knock)) == [Tipped]
    assert dice_of(bench.play(knocked_peek)) == [Tipped]
    assert bench.tracker.sight.top == tuple(sorted(bench.cup.faces))


def test_removed_dice_are_nothing_yet_and_nothing_is_pending(bench):
    bench.play(motions.pick_up, rest=1.0)
    assert spells(bench) == [Stirred, Cleared]
    assert bench.tracker.sight is None
    assert bench.tracker.is_empty


def test_a_throw_begins_with_its_own_last_spell_of_motion(bench):
    def fidget_then_swirl(scene):
        return motions.peek(scene).then(bench.hands.slide).then(partial(bench.hands.swirl, faces=(1, 4), seconds=1.0))

    (swirled,) = bench.play(fidget_then_swirl)
    assert swirled.began == pytest.approx(bench.rested_at - 1.0, abs=0.2)
    bench.play(motions.pick_up, rest=0.6)
    start = bench.clock.now
    (landed,) = bench.play(partial(bench.hands.land, faces=(2, 2)))
    assert landed.began == pytest.approx(start, abs=0.25)
    assert [event for _, event in bench.log] == [Stirred(landed.began), landed]


def test_a_spinning_die_is_waited_for(bench):
    assert dice_of(bench.play(partial(bench.hands.spin, faces=(1, 4), seconds=3.0))) == [((1, 4), None)]
    assert bench.log[-1][0] >= bench.rested_at


def test_a_throw_is_known_while_the_cup_is_still_being_waved(bench):
    def slam_and_wave(scene):
        return bench.hands.throw(scene, (2, 4)).then(partial(motions.hand, seconds=1.0))

    assert dice_of(bench.play(slam_and_wave)) == [((2, 4), None)]
    assert next(at for at, event in bench.log if isinstance(event, Landed)) <= bench.rested_at - 1.5 + 0.3


@pytest.mark.parametrize("face", [3, 5, 1])
def test_a_kept_die(bench, face):
    assert dice_of(bench.throw(face, keep=1)) == [((face,), 5)]


def test_a_kept_die_that_cannot_be_read_for_a_moment_has_not_left(bench, monkeypatch):
    bench.play(partial(motions.pick_up, keep=0), rest=0.6)
    with monkeypatch.context() as patch:
        patch.setattr(bench.tracker.scout, "read", lambda *_: Read([], Doubt.STACKED))
        bench.play(lambda scene: motions.tilt(scene, 0.0, 0.15), rest=0.03)
    assert Cleared not in bench.told
    assert dice_of(bench.play(partial(bench.hands.land, faces=(2,)), rest=0.6)) == [((2,), 3)]


def test_one_die_alone(bench):
    assert dice_of(bench.throw(4)) == [((4,), None)]
    assert dice_of(bench.throw(4)) == [((4,), None)]
    assert bench.play(motions.peek) == []
    assert bench.play(bench.hands.look) == []
    bench.pause()
    assert dice_of(bench.play(partial(bench.hands.knock, seconds=0.3), rest=0.6)) == [Tipped]
    assert dice_of(bench.throw(4, 1)) == [((1, 4), None)]


def test_taking_one_die_away_is_nothing(bench):
    assert bench.play(partial(motions.pick_up, keep=0)) == []
    assert bench.tracker.sight.top == (3,)


def test_a_cocked_die_is_one_unreadable_throw_until_it_is_thrown_again(bench):
    (throw,) = bench.play(partial(bench.hands.cock, faces=(2, 6)), rest=1.5)
    assert throw.thrown == () and throw.doubt is not None
    assert bench.tracker.sight is None
    assert bench.play(motions.peek, rest=1.5) == []
    assert dice_of(bench.play(partial(bench.hands.swirl, faces=(2, 6)))) == [((2, 6), None)]


def test_three_dice_are_unreadable():
    bench = after_a_throw(3, 5, look="small")
    (throw,) = bench.play(partial(bench.hands.throw, faces=(1, 2, 6)), rest=1.5)
    assert (throw.thrown, throw.doubt) == ((), Doubt.TOO_MANY)


def cover(bench, dice):
    """Paint a palm over some of the dice, as a camera above them would see it."""
    places = [bench.cup.scene.dice[index].place * 480 / 82 + 240 + 240j for index in dice]

    def edit(picture):
        for place in places:
            cv2.circle(picture, (int(place.real), int(place.imag)), 62, (110, 135, 185), -1)
        return picture

    return edit


@pytest.mark.parametrize("made_out", [0, 1])
def test_dice_that_come_into_plain_view_are_not_a_second_throw(made_out):
    reader = watched(bench := Bench())
    reader.alter = doubting(Doubt.COVERED, made_out)
    (throw,) = bench.play(partial(bench.hands.land, faces=(2, 6)), rest=1.5)
    assert throw.doubt is Doubt.COVERED
    assert bench.play(bench.hands.slide, rest=1.5) == []
    reader.alter = lambda read: read
    assert bench.play(motions.hand) == []
    assert bench.tracker.sight.top == (2, 6)


def test_a_die_that_the_reader_overlooks_makes_the_throw_unknown():
    def miss_the_six(read):
        return Read([mark for mark in read.marks if mark.top == 2], None) if read.top else read

    reader = watched(bench := Bench())
    reader.alter = miss_the_six
    (throw,) = bench.play(partial(bench.hands.land, faces=(2, 6)), rest=1.5)
    assert (throw.thrown, throw.doubt) == ((), Doubt.TOO_FEW)
    reader.alter = lambda read: read
    assert bench.play(motions.peek) == []
    assert bench.tracker.sight.top == (2, 6)


def test_an_empty_window_that_the_reader_mistrusts_is_still_nothing():
    reader = watched(bench := Bench(look="white"))
    bench.throw(3, 5)
    reader.alter = lambda read: Read(read.marks, Doubt.UNCLEAR)
    assert bench.play(motions.pick_up, rest=1.5) == []
    assert bench.play(motions.hand, rest=1.5) == []


@pytest.mark.parametrize("hidden", [[0], [0, 1]])
def test_from_above_a_hand_that_rests_on_the_dice_is_nothing(hidden):
    bench = after_a_throw(3, 5, view=View.ABOVE, calibrated=False)
    bench.edit = cover(bench, hidden)
    assert bench.play(rest=1.2) == []
    bench.edit = lambda picture: picture
    assert bench.play() == []
    assert bench.tracker.sight.top == (2, 4)


def darken(picture):
    return np.random.default_rng(0).integers(0, 6, picture.shape, np.uint8)


def test_a_blackout_is_nothing(bench):
    bench.edit = darken
    assert bench.play(rest=1.2) == []
    bench.edit = lambda picture: picture
    assert bench.play() == []
    assert bench.tracker.sight.top == (3, 5)


@pytest.mark.parametrize("dark_seconds", [0, 1.0])
def test_dice_at_start_up_are_found_not_thrown(bench, dark_seconds):
    bench.tracker = Tracker()
    bench.edit = darken
    bench.play(rest=dark_seconds)
    bench.edit = lambda picture: picture
    assert bench.play() == [Found((3, 5))]


def test_a_throw_under_way_at_start_up_is_a_throw(bench):
    bench.tracker = Tracker()
    assert dice_of(bench.play(partial(bench.hands.swirl, faces=(1, 6)))) == [((1, 6), None)]


def test_endless_motion_over_an_empty_window_keeps_nobody_waiting():
    bench = Bench()
    bench.play()
    shadows = iter(range(10_000))
    bench.edit = lambda picture: cv2.line(picture, (100 + 37 * next(shadows) % 280, 90), (240, 390), (0, 0, 0), 9)
    bench.play(rest=3.6)
    assert spells(bench) in ([], [Stirred, Calmed])
    assert not bench.log or bench.log[1][0] - bench.log[0][0] < 1.6


def test_still_frames_and_peeks_are_never_read():
    reader = watched(bench := Bench())
    bench.throw(3, 5)
    reader.reads = 0
    bench.play(motions.peek, rest=1.0)
    assert reader.reads == 0


def lying_reads(lies):
    def alter(read):
        is_lie = len(read.top) == 2 and next(lies, False)
        return Read([replace(mark, top=1) for mark in read.marks], None) if is_lie else read

    reader = watched(bench := Bench())
    reader.alter = alter
    (throw,) = bench.play(lambda scene: motions.wait(bench.hands.land(scene, (2, 6)).end, 0.1), rest=1.5)
    return throw.thrown, throw.doubt


@pytest.mark.parametrize("frame", [0, 1, 2])
def test_one_bad_reading_is_outvoted(frame):
    assert lying_reads(iter([False] * frame + [True])) == ((2, 6), None)


def test_frames_that_keep_disagreeing_give_no_dice():
    assert lying_reads(cycle([True, False])) == ((), Doubt.UNCLEAR)


def test_a_drifting_camera_does_not_hold_a_throw_up(bench):
    frames = count()
    bench.edit = lambda picture: np.roll(picture, 4 * abs(next(frames) % 20 - 10) - 20, axis=0)
    assert dice_of(bench.play(partial(bench.hands.swirl, faces=(1, 4), seconds=0.6))) == [((1, 4), None)]


def test_an_unreadable_throw_is_told_though_the_picture_trembles(bench):
    bench.edit = partial(trembling, random=np.random.default_rng(1))
    (throw,) = bench.play(partial(bench.hands.cock, faces=(2, 6)), rest=1.6)
    assert throw.doubt


def test_dice_swirled_round_the_wall_are_a_throw_though_neither_turns_over(bench):
    def round_the_wall(scene):
        def scene_at(u):
            ahead = np.exp(5j * np.pi * u)
            return replace(scene, dice=(Pose(22 * ahead, lying(3, u)), Pose(-22 * ahead, lying(5, 2 * u))))

        return motions.Motion(1.5, scene_at)

    assert dice_of(bench.play(round_the_wall)) == [((3, 5), None)]


@pytest.mark.parametrize("faces", [(3, 6), (3, 5)])
def test_a_short_toss_of_both_dice_is_a_throw(bench, faces):
    assert dice_of(bench.play(partial(bench.hands.swirl, faces=faces, seconds=0.3))) == [(faces, None)]


def test_a_die_that_turns_over_in_a_last_weak_spurt_is_part_of_the_throw(bench):
    bench.play(partial(bench.hands.swirl, faces=(1, 4), seconds=0.6))
    assert dice_of(bench.play(bench.hands.knock)) == [(tuple(sorted(bench.cup.faces)), None)]


def test_a_pause_between_spurts_is_no_doubt(bench):
    def spurts(scene):
        cocked = bench.hands.cock(scene, (2, 6)).then(lambda paused: motions.wait(paused, 0.8))
        return cocked.then(partial(bench.hands.swirl, faces=(1, 4), seconds=0.6))

    assert dice_of(bench.play(spurts)) == [((1, 4), None)]


@pytest.mark.parametrize("faces", [(3, 5), (6, 6)])
def test_the_shaker_put_back_unshaken_is_a_look_and_shaken_a_throw(faces):
    bench = after_a_throw(*faces)
    bench.play(bench.hands.look)
    assert bench.told == [Cleared, Looked]
    assert dice_of(bench.play(partial(bench.hands.throw, faces=faces))) == [(faces, None)]
    assert bench.told == [Cleared, Landed]


@pytest.mark.parametrize("look", ["ivory", "red"])
def test_a_tilted_cup_is_a_look_however_long_and_a_lifted_one_is_not(look):
    bench = after_a_throw(3, 5, look=look)
    bench.play(bench.hands.look)
    bench.play(partial(motions.peek, seconds=3.0 if look == "ivory" else 0.6))
    assert bench.told == [Looked]
    bench.play(partial(motions.tilt, opening=1.0), rest=0.6)
    assert bench.told == [Uncovered]
    bench.play(partial(motions.tilt, opening=0.0))
    assert bench.told == [Covered]


def test_the_cup_is_seen_to_come_off_unreadable_dice(bench):
    bench.play(partial(bench.hands.cock, faces=(2, 6)), rest=1.6)
    bench.play(partial(motions.tilt, opening=1.0), rest=0.6)
    assert bench.told == [Uncovered]
    assert bench.tracker.sight is None


def test_a_change_of_light_is_no_look(bench):
    bench.play(motions.flicker)
    assert bench.told == []


def test_a_board_that_manages_three_frames_a_second_still_reads_a_throw():
    bench = Bench(fps=3)
    bench.play(rest=1.0)
    assert dice_of(bench.play(partial(bench.hands.throw, faces=(2, 6)), rest=2.0)) == [((2, 6), None)]


def test_timing_does_not_depend_on_the_faces():
    def timeline(faces):
        bench = Bench(seed=5)
        bench.play(rest=0.2)
        bench.play(partial(bench.hands.land, faces=faces))
        return tuple((round(at, 3), type(event)) for at, event in bench.log)

    (only,) = {timeline(faces) for faces in [(1, 1), (1, 2), (6, 5), (6, 6), (3, 4), (2, 2)]}
    assert [kind for _, kind in only] == [Stirred, Landed]


def test_dice_that_the_glimpses_miss_are_known_in_time(bench, monkeypatch):
    monkeypatch.setattr(bench.tracker.scout, "glimpse", lambda _: [])
    assert dice_of(bench.throw(6, 2)) == [((2, 6), None)]
    assert bench.log[-1][0] - bench.rested_at <= 0.3


def test_events_never_show_their_faces():
    assert not set("3456") & set(repr([Landed((3, 5), 6), Found((4, 4))]))


@pytest.mark.parametrize(("look", "fps", "calibrated"), [("red", 30, True), ("black", 30, True), ("white", 15, False)])
def test_random_turns(look, fps, calibrated):
    tally, _ = play_turns(3, seed=11, look=look, fps=fps, calibrated=calibrated)
    assert tally["turns"] == 3
    assert [fault for fault in ("missed", "phantom", "wrong", "knock missed", "phantom knock") if tally[fault]] == []


@pytest.mark.parametrize(("view", "prefix"), [(View.BELOW, "taibelow"), (View.ABOVE, "taiabove"), (View.ABOVE, "rune")])
def test_real_photographs_after_a_dark_gap_are_throws(view, prefix):
    folder = shared("dice/photos")
    with (folder / "labels.csv").open() as labels:
        rows = [row for row in csv.DictReader(labels) if row["file"].startswith(prefix) and len(row["top"]) == 2][:3]
    tracker, at, read = Tracker(view), 0.0, 0
    for row in [*rows, rows[-1]]:
        picture, throws = load_picture(folder / row["file"]), []
        for frame in [np.zeros_like(picture)] * 6 + [picture] * 14:
            at += 1 / 15
            throws += [event for event in tracker.feed(frame, at) if isinstance(event, Landed)]
        (throw,) = throws
        assert "".join(map(str, throw.thrown)) == row["top"] or throw.doubt
        read += not throw.doubt
    assert read >= 2
