"""The printed parts can be printed, and the base can be put together."""

import re
from itertools import combinations, product

import numpy as np
import pytest

from support import cad

BED = 180
PRINTED = ["floor", "hood", "panel", "chamber", "lamp_ring", "bezel", "beacon", "plate", "clip", "cup", "sleeve"]


@pytest.fixture
def solids():
    return cad.solids()


@pytest.fixture(params=[*PRINTED, "wall_test", "fit_test"])
def stl(request, solids):
    return cad.UNPACKED / f"{request.param}.stl"


def collisions(pairs):
    volumes = {(first.name, second.name): cad.shared_volume(first.body, second.body) for first, second in pairs}
    return {names: round(volume, 2) for names, volume in volumes.items() if volume > cad.TOUCHING}


def test_every_printed_part_is_checked_and_no_solid_is_empty(solids):
    assert {solid.name for solid in solids.values() if solid.kind == "printed"} == set(PRINTED)
    assert [solid.name for solid in solids.values() if solid.body.volume() < 1] == []


def test_a_part_is_one_watertight_piece(stl):
    assert cad.is_watertight(stl)
    assert len(cad.load(stl).decompose()) == 1


def test_a_part_lies_on_the_bed_and_fits_it(stl):
    body = cad.load(stl)
    assert body.bounding_box()[2] == pytest.approx(0, abs=0.001)
    assert max(cad.size(body)) <= BED
    assert body.slice(cad.LAYER / 2).area() > 200, "too little of it holds on to the bed"


def test_a_part_needs_no_support_and_has_no_bridge(stl):
    assert cad.unsupported_layers(cad.load(stl)) == []


def test_no_two_parts_intersect():
    assert collisions(combinations(cad.hard(), 2)) == {}


def test_the_line_of_sight_and_other_room_stay_empty(solids):
    rooms = [solid for solid in solids.values() if solid.kind == "room"]
    pairs = [
        (room, part) for room in rooms for part in cad.hard() if (room.name, part.name) != ("line_of_sight", "camera")
    ]
    assert collisions(pairs) == {}


def test_a_screwdriver_reaches_each_screw_at_its_step(solids):
    tools = [solid for solid in solids.values() if solid.kind == "tool"]
    pairs = [
        (tool, part)
        for tool in tools
        for part in cad.hard()
        if part.step <= tool.step and tool.half in (part.half, "both")
    ]
    assert len(tools) == 6
    assert collisions(pairs) == {}


@pytest.mark.parametrize(
    ("screws", "part"),
    [("camera", "floor"), ("pi", "floor"), *((name, name) for name in ("chamber", "panel", "bezel", "hood"))],
)
def test_each_screw_has_plastic_to_bite(solids, screws, part):
    for screw in solids[f"{screws}_screws"].body.decompose():
        for shift in [(0.6, 0, 0), (-0.6, 0, 0), (0, 0.6, 0), (0, -0.6, 0)]:
            bitten = screw.translate(shift) ^ solids[part].body
            assert bitten.volume() > 1
            assert cad.size(bitten)[2] >= 3.5


def test_the_hood_drops_straight_over_the_floor():
    hood, floor = (cad.joined(part.body for part in cad.hard(half)) for half in ("hood", "floor"))
    assert [lift for lift in range(1, 70, 3) if cad.collide(hood.translate((0, 0, lift)), floor)] == []


SHELL = {"hood", "panel", "microphone_socket", "hatch_flap"}
DECK = ["pane", "gasket", "bezel", "big_button", "small_button", "beacon"]
ELECTRONICS = ["pi", "gpio_plugs", "driver_board", "power_bank", "camera"]


def splashed(shell):
    """The directions, level or from above, in which a straight line reaches the electronics."""
    walls, inside = cad.body(*shell, *DECK), cad.body(*ELECTRONICS)
    deck = walls.trim_by_plane((0, 0, 1), cad.body("lamp_ring").bounding_box()[5] - 3)
    found = []
    for turn in range(0, 360, 45):
        facing = walls.rotate((0, 0, -turn)).trim_by_plane((1, 0, 0), 0) + deck.rotate((0, 0, -turn))
        for height in (0, 20, 50, 90):
            cover, target = (body.rotate((0, height - 90, 0)) for body in (facing, inside.rotate((0, 0, -turn))))
            if (target.project() - cover.project()).area() > 0.5:
                found.append((turn, height))
    return found


def test_a_splash_has_no_straight_way_to_the_electronics():
    assert splashed(SHELL) == []
    assert (0, 0) in splashed(SHELL - {"hatch_flap"})


def test_the_vents_let_air_through(solids):
    hood, vent_heights = solids["hood"].body, range(45, 75)
    # A slice through open slots falls into many pieces; the outer and the inner slots are never level.
    pieces = [len(hood.slice(height).decompose()) for height in vent_heights]
    assert max(pieces[:15]) > 20
    assert max(pieces[20:]) > 20


def test_the_microphone_is_across_the_base_from_the_buzzer():
    assert cad.body("microphone_socket").min_gap(cad.body("driver_board"), 200) > 70


def seen_from_outside(name, walls):
    """How many lines from the corners of a part's mesh to points all over the window are clear."""
    radius = dict(cad.echoed(cad.facts(), "template"))["window_radius"]
    height = cad.body("hood").bounding_box()[5]
    turns = np.radians(range(0, 360, 15))
    window = [(r * np.cos(turn), r * np.sin(turn), height) for r in (0.1, radius / 2, radius - 0.1) for turn in turns]
    corners = np.array(cad.body(name).to_mesh64().vert_properties)[::5, :3]
    return sum(not cad.blocks(walls, end, corner + (end - corner) / 1000) for corner, end in product(corners, window))


def test_no_led_can_be_seen_through_the_window():
    walls = cad.body("hood", "lamp_ring")
    assert seen_from_outside("lamp_strip", walls) == 0
    assert seen_from_outside("lamp_strip", cad.body("hood") + cad.body("lamp_ring").translate((0, 0, -2))) > 0


CHAMBER_WALLS = ["floor", "chamber", "ribbon_seal", "lamp_ring", "lamp_seal", "hood", "gasket", "pane"]


def chamber_air(solids, walls):
    above_the_lens = (0, 0, solids["camera"].body.bounding_box()[5] + 10)
    return cad.air_around(above_the_lens, [solids[name].body for name in walls])


def test_light_enters_the_chamber_only_by_the_window(solids):
    air = chamber_air(solids, CHAMBER_WALLS)
    assert max(cad.size(air)) < max(cad.size(solids["lamp_ring"].body))
    assert cad.shared_volume(air, solids["lamp_strip"].body) > 0
    assert cad.shared_volume(air, solids["beacon"].body) == 0


@pytest.mark.parametrize("missing", ["ribbon_seal", "lamp_seal", "gasket"])
def test_the_chamber_leaks_without_a_seal(solids, missing):
    assert max(cad.size(chamber_air(solids, set(CHAMBER_WALLS) - {missing}))) > BED


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"lens_depth": 45}, "nearer than it can focus"),
        ({"camera_nearest_focus": 100}, "nearer than it can focus"),
        ({"lens_depth": 60}, "does not see the whole window"),
        ({"camera_field": 41}, "does not see the whole window"),
        ({"window_diameter": 84}, "does not see the whole window"),
        ({"lamp_radius": 60}, "clears the window by only"),
        ({"lamp_depth": 31}, "clears the window by only"),
        ({"plate_ledge": 4}, "clears the shaker's dice by only"),
        ({"disc_thickness": 12}, "One focus does not serve both"),
        ({"shield_height": 10}, "LEDs can be seen"),
        ({"shield_radius": 41}, "LEDs can be seen"),
        ({"shield_radius": 30}, "LEDs can be seen"),
        ({"strip_width": 10}, "LEDs can be seen"),
        ({"shield_height": 18}, "shades the middle"),
        ({"shield_radius": 54}, "too near the white wall"),
        ({"baffle_radius": 22}, "hides the window's edge"),
        ({"baffle_radius": 38}, "shines into the lens"),
        ({"cup_mouth": 80}, "could rest outside the window"),
        ({"cup_mouth": 73, "cup_wall": 1}, "Under a bare cup"),
        ({"cup_skin": 0.8}, "so thin a wall"),
        ({"cup_wall": 5.5}, "so narrow a gap"),
        ({"cup_skin": 2}, "so narrow a gap"),
        ({"webcam_field": 25}, "webcam does not see the whole window"),
        ({"box_baffle_radius": 26}, "shelf hides the window's edge"),
        ({"box_baffle_radius": 42}, "box's lamp shines into the lens"),
        ({"box_lamp_radius": 52}, "box's lamp reflects too near"),
        ({"cup_mouth": 50}, "may not lie flat"),
        ({"cup_height": 40}, "no room to tumble"),
        ({"cup_height": 85}, "too large for one hand"),
        ({"plate_height": 18}, "Fingers cannot take"),
        ({"bezel_height": 6}, "hard to dock"),
        ({"pane_diameter": 90}, "under 3 mm of seat"),
        ({"ribbon_length": 150}, "ribbon's route needs"),
        ({"deck_thickness": 6}, "too thick for the big button"),
    ],
    ids=str,
)
def test_an_impossible_design_is_refused(tmp_path, change, complaint):
    said = cad.run_model(tmp_path, **change)
    assert complaint in said.partition("ERROR: Assertion")[2]
    assert "ECHO: solids" not in said


@pytest.mark.parametrize(("mouth", "wall"), [(64, 4.5), (57, 1), (71, 1)])
def test_a_bought_cup_is_accepted(tmp_path, mouth, wall):
    assert cad.echoed(cad.run_model(tmp_path, bought_cup="true", cup_mouth=mouth, cup_wall=wall), "solids")


def test_the_guide_states_the_models_figures():
    guide = (cad.ROOT / "docs" / "base.md").read_text(encoding="utf-8")
    figures = {name: f"{value:.1f}" for name, value in cad.echoed(cad.facts(), "figures")}
    stated = dict(re.findall(r"(?m)^\| (.+, mm) \| ([\d.]+) \|", guide))
    assert stated and stated == {name: figures[name] for name in stated}


def test_the_overhang_measure_finds_slopes_bridges_and_islands():
    def funnel(flare):
        return cad.Manifold.cylinder(10, 5, 5 + flare, 48)

    arch = cad.Manifold.cube((20, 5, 10)) - cad.Manifold.cube((6, 5, 5)).translate((7, 0, 0))
    island = cad.Manifold.cube((5, 5, 10)) + funnel(0).translate((20, 0, 4))
    assert not cad.unsupported_layers(funnel(9.5))
    assert all(cad.unsupported_layers(body) for body in (funnel(12), arch, island))


def test_a_mesh_with_a_hole_is_not_watertight(solids, tmp_path):
    mesh = cad.trimesh.load_mesh(cad.UNPACKED / "beacon.stl")
    holed = tmp_path / "holed.stl"
    cad.trimesh.Trimesh(mesh.vertices, mesh.faces[1:]).export(holed)
    assert not cad.is_watertight(holed)
