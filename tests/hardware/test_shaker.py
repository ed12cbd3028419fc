"""The shaker docks, keeps its dice in and out of sight, opens for a peek, and comes apart by hand."""

import math
from itertools import pairwise, product

import pytest

from support import cad

SMALLEST_DIE = 12


@pytest.fixture(scope="module")
def base():
    return cad.joined(part.body for part in cad.hard("hood"))


def raised(body, height):
    return body.translate((0, 0, height))


def tilted(cup, degrees):
    """About the edge of its rim at +x, so that it opens towards -x."""
    _, _, rim, edge, _, _ = cup.bounding_box()
    return cup.translate((-edge, 0, -rim)).rotate((0, degrees, 0)).translate((edge, 0, rim))


def resting_height(body, ground):
    low, high = 0, 16
    while high - low > 0.1:
        middle = (low + high) / 2
        low, high = (middle, high) if cad.collide(raised(body, middle), ground) else (low, middle)
    return high


def test_it_docks_any_way_round(base):
    shaker = cad.joined(part.body for part in cad.hard("shaker"))
    assert [turn for turn in range(0, 360, 37) if cad.collide(shaker.rotate((0, 0, turn)), base)] == []
    assert cad.collide(raised(shaker, -0.1), cad.body("pane")), "it stands on the pane, not in the funnel"


@pytest.mark.parametrize("towards", [25, 70], ids=["a drain", "between drains"])
def test_put_down_off_centre_it_slides_home(towards):
    plate, bezel = cad.body("plate"), cad.body("bezel").rotate((0, 0, -towards))
    heights = [resting_height(plate.translate((off, 0, 0)), bezel) for off in (1, 3, 5, 7, 9)]
    slopes = [math.degrees(math.atan2(high - low, 2)) for low, high in pairwise(heights)]
    assert min(slopes) > 35, "plastic may stick on a gentler slope"


def test_the_disc_never_touches_the_pane():
    assert cad.body("disc").min_gap(cad.body("pane"), 5) >= 1


def test_only_the_clip_holds_the_disc_in():
    plate, disc, clip = (cad.body(name) for name in ("plate", "disc", "clip"))
    assert cad.collide(raised(disc, -0.2), plate)
    assert cad.collide(raised(disc, 0.2), clip)
    assert cad.collide(raised(clip, 1), plate)
    assert not any(cad.collide(raised(disc, height), plate) for height in range(1, 25, 2))


def test_the_clip_can_be_squeezed_out_of_its_groove():
    plate, clip = cad.body("plate"), cad.body("clip")
    _, _, bottom, _, _, top = clip.bounding_box()
    ring = clip.slice((bottom + top) / 2 + 0.01)
    radius, gap = -ring.bounds()[0], (ring.hull() - ring).offset(-0.01) ^ ring.hull().translate((73, 0))
    # Closing the gap takes its length off the ring's circumference.
    shrink = 1 - (gap.bounds()[3] - gap.bounds()[1]) / (2 * math.pi * radius)
    assert not any(cad.collide(raised(clip.scale((shrink, shrink, 1)), height), plate) for height in range(1, 8))


def test_the_cup_holds_the_clip_down():
    assert cad.collide(raised(cad.body("cup"), -0.1), cad.body("clip"))


def a_die_gets_out(cup_lift):
    """Whether a ball that fits inside the smallest die has a way out, in a section through the axis."""
    shaker = cad.body("plate", "disc", "clip") + raised(cad.body("cup", "sleeve"), cup_lift)
    walls = shaker.rotate((90, 0, 0)).slice(0.01).offset(SMALLEST_DIE / 2, cad.JoinType.Round)
    return walls.num_contour() == len(walls.decompose())


def test_a_loose_grip_spills_no_dice():
    assert not any(a_die_gets_out(lift) for lift in (0, 5, 10, 15))
    assert a_die_gets_out(30)


def test_the_cup_tilts_on_the_plate_and_on_the_bare_window(base):
    cup, plate = cad.body("cup", "sleeve"), cad.body("plate", "clip") + base
    bare = raised(cup, cad.body("pane").bounding_box()[5] - cup.bounding_box()[2])
    for (body, ground), turn, tilt in product([(cup, plate), (bare, base)], (0, 45, 200), (0, 10, 25, 40)):
        assert not cad.collide(tilted(body, tilt).rotate((0, 0, turn)), ground), (turn, tilt)


def tops_seen(tilt, turn, elevation):
    """Of small dice at the front, the middle and the back, those whose tops an eye in this direction sees."""
    walls = cad.body("plate", "clip") + tilted(cad.body("cup", "sleeve"), tilt)
    top = cad.body("disc").bounding_box()[5] + SMALLEST_DIE
    turn, elevation = math.radians(turn), math.radians(elevation)
    east, north, up = 500 * math.cos(turn), 500 * math.sin(turn), 500 * math.tan(elevation)
    return [x for x in (-28, 0, 28) if not cad.blocks(walls, (x, 0.1, top), (x + east, north, top + up))]


def test_a_peek_shows_the_dice_to_the_holder_and_not_across_the_table():
    assert tops_seen(tilt=40, turn=180, elevation=30) == [-28, 0, 28]
    assert not any(tops_seen(40, turn, elevation) for turn in (-30, 0, 30) for elevation in (5, 20, 40))


def test_the_sleeve_covers_all_of_the_cup():
    cup, sleeve = cad.body("cup"), cad.body("sleeve")
    assert sleeve.genus() == 0
    assert (cup - sleeve.hull()).volume() < cad.TOUCHING
    assert cad.body("plate").bounding_box()[5] > sleeve.bounding_box()[2] + 10, "the plate hides the rim"


def test_air_parts_the_two_walls_wherever_the_plate_does_not_hide_them():
    above_the_collar = (0, 0, 1), cad.body("plate").bounding_box()[5] - 3
    cup, sleeve = (cad.body(name).trim_by_plane(*above_the_collar) for name in ("cup", "sleeve"))
    assert cup.min_gap(sleeve, 10) > 3.8
    assert cad.body("cup").min_gap(cad.body("sleeve"), 10) < 0.2, "the collar centres one in the other"


def test_the_test_piece_has_the_cups_walls_and_gap():
    sizes = dict(cad.echoed(cad.facts(), "traced"))
    cad.solids()
    across = cad.load(cad.UNPACKED / "wall_test.stl").rotate((90, 0, 0)).slice(10)
    _, inner, outer = sorted(wall.bounds() for wall in across.decompose())
    found = inner[2] - inner[0], outer[0] - inner[2], outer[2] - outer[0]
    assert found == pytest.approx((sizes["skin"], sizes["gap"], sizes["skin"]), abs=0.01)
