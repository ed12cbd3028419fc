"""The base and the docked shaker as the tracer's surfaces, with their materials. No material has been measured."""

import math
import random
from itertools import pairwise

import numpy as np

from benchmarks.light import paths
from benchmarks.light.paths import AIR, BASE, CLEAR, CUP, DISC, GAP, MATT, PANE, ROOM, WALL, compiled

BLACK, TAPE, PRINTED_WHITE, STRIP = 0.05, 0.85, 0.75, 0.6  # albedos
# White filament: scatterings in a millimetre. The pale one hides least, and lets in most of the room.
PALE, DENSE = 4.0, 12.0
FORWARD = 0.6  # the mean cosine of one scattering
ABSORPTION = 0.01  # in a millimetre


def model_sizes():
    from support import cad

    return dict(cad.echoed(cad.facts(), "traced"))


@compiled
def seed(number):
    random.seed(number)


@compiled
def wall_fates(count, thickness, scattering):
    """Random walks in a flat wall under diffuse light, leaving out those that cross it unscattered."""
    fates, done = np.zeros((count, 2)), 0
    while done < count:
        share, way = paths.fresnel(paths.diffuse((0.0, 0.0, 1.0)), (0.0, 0.0, -1.0), 1 / paths.WALL_INDEX)
        at, fate, turns = (0.0, 0.0, 0.0), -1.0 if random.random() < share else 2.0, 0
        while fate == 2:
            step = -math.log(1 - random.random()) / scattering
            to_face = ((thickness if way[2] > 0 else 0.0) - at[2]) / way[2]
            at = paths.along(at, way, min(step, to_face))
            if random.random() < ABSORPTION * min(step, to_face):
                fate = 0.0
            elif step < to_face:
                # Henyey and Greenstein's phase function.
                spread = (1 - FORWARD**2) / (1 - FORWARD + 2 * FORWARD * random.random())
                cosine, side = (1 + FORWARD**2 - spread**2) / (2 * FORWARD), paths.anywhere()
                side = paths.unit(paths.along(side, way, -paths.dot(side, way)))
                way = paths.along(paths.scaled(way, cosine), side, math.sqrt(max(1 - cosine**2, 0.0)))
                turns += 1
            elif random.random() < paths.fresnel(way, (0.0, 0.0, -np.sign(way[2])), paths.WALL_INDEX)[0]:
                way = (way[0], way[1], -way[2])
            else:
                fate = np.sign(way[2])
        if turns or fate != 1:
            fates[done] = fate, math.hypot(at[0], at[1])
            done += 1
    return fates


def _base(s):
    """In a section, with the air always on the left. Each point has the albedo from there to the next."""
    flare = s["window_radius"] + 2 * (s["deck_top"] - s["deck_under"])
    return [
        (0, s["lens_z"] - 1, BLACK),
        (s["throat"], s["lens_z"] - 1, BLACK),
        (s["throat"], s["lens_z"] + 5, BLACK),
        (s["baffle_radius"], s["shelf_z"], BLACK),
        (s["shield_inside"], s["shelf_z"], BLACK),
        (s["shield_inside"], s["shield_top"], BLACK),
        (s["shield_radius"], s["shield_top"], BLACK),
        (s["shield_radius"], s["strip_top"], BLACK),
        (s["led_radius"], s["strip_top"], STRIP),
        (s["led_radius"], s["trough_z"], BLACK),
        (s["lamp_radius"], s["trough_z"], TAPE),
        (s["lamp_radius"], s["deck_under"], BLACK),
        (flare, s["deck_under"], BLACK),
        (s["window_radius"], s["deck_top"] - 0.6, BLACK),
        (s["window_radius"], s["deck_top"], BLACK),
        (s["pane_radius"], s["deck_top"], None),
    ]


def _surfaces(s, sleeve):
    """Each as its space, its two ends, its albedo, its kind, and the space beyond it."""
    found = [(BASE, a[:2], b[:2], a[2], MATT, 0) for a, b in pairwise(_base(s))]

    def matt(space, albedo, *points):
        found.extend((space, a, b, albedo, MATT, 0) for a, b in pairwise(points))

    def between(one, other, kind, *points):
        for a, b in pairwise(points):
            found.extend([(one, a, b, 0, kind, other), (other, a, b, 0, kind, one)])

    mouth, rim = s["cup"][0][0], s["rim_z"]
    between(BASE, PANE, CLEAR, (0, s["pane_z"]), (s["pane_radius"], s["pane_z"]))
    between(PANE, AIR, CLEAR, (0, s["window_z"]), (s["pane_radius"], s["window_z"]))
    matt(AIR, BLACK, (s["pane_radius"], s["window_z"] + 0.02), (mouth, s["window_z"] + 0.02), (mouth, s["disc_z"]))
    between(AIR, DISC, CLEAR, (0, s["disc_z"]), (mouth, s["disc_z"]))
    between(DISC, CUP, CLEAR, (0, s["disc_top"]), (mouth, s["disc_top"]))
    matt(CUP, PRINTED_WHITE, (mouth, s["disc_top"]), (mouth, rim))
    # A wall is a sheet here, whose thickness is in its fates. What lies outside it moves in by as much.
    inner = [(r, rim + z) for r, z in s["cup"]]
    between(CUP, GAP if sleeve else ROOM, WALL, *inner)
    gap = s["gap"] if sleeve else 0
    if sleeve:
        outer = [
            (r + gap * out, z + gap * up) for (r, z), out, up in zip(inner, (1, 1, 0.4, 0), (0, 0.4, 1, 1), strict=True)
        ]
        matt(GAP, PRINTED_WHITE, inner[0], outer[0])
        between(GAP, ROOM, WALL, *outer)
    foot = mouth + gap + 0.5
    lip = foot + s["mouth_radius"] - s["socket_radius"]
    matt(ROOM, BLACK, (mouth + gap, rim), (foot, rim), (lip, s["plate_top"] - 3), (lip + 0.8, s["plate_top"]))
    return sorted(found, key=lambda surface: surface[0])


def build(sizes, scattering, lumens, sleeve=True):
    """An empty cup on the lit base, as an array of one scene."""
    scenes = np.zeros(1, paths.SCENE)
    scene, surfaces = scenes[0], _surfaces(sizes, sleeve)
    for number, (_, a, b, albedo, kind, beyond) in enumerate(surfaces):
        low, high = sorted((a, b), key=lambda point: point[::-1])
        scene["surfaces"][number] = (*low, *high, albedo, kind, beyond)
    scene["first"] = np.searchsorted([surface[0] for surface in surfaces], range(ROOM + 2))
    scene["index"] = [sizes["pane_index"] if space in (PANE, DISC) else 1 for space in range(ROOM + 1)]
    scene["depth"] = scattering * sizes["skin"]
    scene["fates"] = wall_fates(len(scene["fates"]), float(sizes["skin"]), scattering)
    outline = np.array(_base(sizes)[:-1], float)
    runs = np.diff([point[:2] for point in _base(sizes)], axis=0)
    strip = 2 * math.pi * sizes["led_radius"] * (sizes["strip_top"] - sizes["trough_z"]) / 1e6
    shine = np.where(outline[:, 2] == STRIP, lumens / strip, 0)
    for samples in (100, 100, 200, 400, 1000, 3000):
        scene["glow"] = _bounced(scenes, runs / np.hypot(*runs.T)[:, None], shine, samples)
    return scenes


@compiled
def _bounced(scenes, runs, shine, samples):
    """The base's glow after one more bounce."""
    scene = scenes[0]
    glow, weights = np.zeros(scene.glow.shape), np.empty(paths.CHANNELS)
    for number in range(len(runs)):
        surface, normal = scene.surfaces[number], (-runs[number, 1], 0.0, runs[number, 0])
        for step, share in enumerate(np.linspace(0.01, 0.99, glow.shape[1])):
            at = (surface.r0 + share * (surface.r1 - surface.r0), 0.0, surface.z0 + share * (surface.z1 - surface.z0))
            found = np.zeros((paths.LIGHTS, paths.CHANNELS))
            for _ in range(samples):
                paths.follow(scene, np.int64(BASE), at, paths.diffuse(normal), weights, found, np.bool_(False))
            glow[number, step] = shine[number] + surface.albedo * found[paths.LAMP, 0] / samples
    return glow


def aim(scenes, number, place, target):
    way = np.subtract(target, place)
    scenes[0]["spots"][number] = *place, *way / np.linalg.norm(way)
    scenes[0]["spot_count"] = number + 1


def furthest(sizes, edge, bevel, turn):
    """How far along x a die can lie, turned by this angle, before a corner touches the leaning wall."""
    (mouth, _), (end, height) = sizes["cup"][:2]
    round_edge = edge * bevel
    top = sizes["disc_top"] + edge - round_edge - sizes["rim_z"]
    room = mouth - (mouth - end) * max(top, 0) / height - round_edge - 0.02
    corners = (edge / 2 - round_edge) * math.sqrt(2) * np.exp(1j * (turn + np.pi / 4 + np.arange(4) * np.pi / 2))
    return float(min(np.sqrt(room**2 - corners.imag**2) - corners.real))


def lay(scenes, sizes, number, place, turn, edge, bevel, pip, body, ink, faces):
    """Puts a die flat on the disc. `place` is x + iy."""
    cos, sin = math.cos(turn), math.sin(turn)
    centre = place.real, place.imag, sizes["disc_top"] + edge / 2 + 0.03
    axes = [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]
    channels = [np.resize(colour, paths.CHANNELS) for colour in (body, ink)]
    faces = np.broadcast_to(np.reshape(faces, (6, -1)), (6, paths.CHANNELS))
    scenes[0]["dice"][number] = centre, axes, edge, bevel, pip, *channels, faces
    scenes[0]["dice_count"] = number + 1
