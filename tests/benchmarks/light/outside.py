"""How the cup's wall glows in front of a die, as the table sees it. Light is followed from its source."""

import math
import random

import numpy as np

from benchmarks.light import paths, scenes
from benchmarks.light.paths import CUP, ROOM, compiled

PIXEL = 0.5
WIDTH, BOTTOM, TOP = 40, 2, 32  # of the picture, round the wall and above the cup's rim
PIP, BEVEL = 0.09, 0.06  # in edges
SPLIT = 48  # only light that reaches a pip tells the faces apart, so each such path goes on as this many
# The faces to the front, to one side and on top. All change together, so each picture is of another throw.
TURNS = [(1, 2, 3), (2, 3, 1), (3, 1, 2), (4, 1, 5), (5, 4, 1), (6, 3, 5)]
TORCH_DISTANCE = 20


@compiled
def _from_the_window(stage, height, radius, count):
    """Rays that rise from the disc, each with the lamp's light in it."""
    scene, rays = stage[0], np.zeros((count, 7))
    for ray in rays:
        out, turn = radius * math.sqrt(random.random()), 2 * math.pi * random.random()
        at, down = (out * math.cos(turn), out * math.sin(turn), height), paths.diffuse((0.0, 0.0, -1.0))
        passed, which, space, end, _ = paths.through(scene, np.int64(CUP), at, down, np.int64(paths.NONE))
        if passed and space == paths.BASE:
            ray[:] = at[0], at[1], at[2], -down[0], -down[1], -down[2], passed * paths.glow_at(scene, which, end)
    return rays


@compiled
def _count(picture, at, weights, share, wall):
    rim, radius, lean = wall
    up = at[2] - rim
    if at[0] > 0 and BOTTOM < up < TOP and abs(math.hypot(at[0], at[1]) - radius + lean * up) < 0.2:
        across = math.atan2(at[1], at[0]) * radius + WIDTH / 2
        if 0 < across < WIDTH:
            for channel in range(paths.CHANNELS):
                picture[int((TOP - up) / PIXEL), int(across / PIXEL), channel] += share * weights[channel]


@compiled
def _shine(stage, space, rays, count, wall):
    scene, picture = stage[0], np.zeros((int((TOP - BOTTOM) / PIXEL), int(WIDTH / PIXEL), paths.CHANNELS))
    before, after = np.empty(paths.CHANNELS), np.empty(paths.CHANNELS)
    unused = np.zeros((paths.LIGHTS, paths.CHANNELS))
    for number in range(count):
        ray = rays[number % len(rays)]
        start, onward = (ray[0], ray[1], ray[2]), (ray[3], ray[4], ray[5])
        ending, at, way = paths.follow(scene, space, start, onward, before, unused, np.bool_(True))
        if ending == paths.ESCAPED:
            _count(picture, at, before, 1.0, wall)
        for _ in range(SPLIT if ending == paths.STOPPED else 0):
            further, end, _ = paths.follow(scene, np.int64(CUP), at, way, after, unused, np.bool_(False))
            if further == paths.ESCAPED:
                after *= before
                _count(picture, end, after, 1 / SPLIT, wall)
    return picture


def _directions(generator, count):
    ways = generator.normal(size=(count, 3))
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


class Leaning:
    """The largest die, flat against the wall, or `away` millimetres from it."""

    def __init__(self, sizes, sleeve, body, ink, away=0.0, scattering=scenes.PALE):
        scenes.seed(0)
        self._sizes, self._random = sizes, np.random.default_rng(0)
        self._stage = scenes.build(sizes, scattering, lumens=60, sleeve=sleeve)
        (mouth, _), (end, height) = sizes["cup"][:2]
        self._wall = float(sizes["rim_z"]), float(mouth + sleeve * sizes["gap"]), (mouth - end) / height
        rays = _from_the_window(self._stage, sizes["disc_top"] + 0.01, float(mouth), 500_000)
        self._lamp = rays[self._random.choice(len(rays), 200_000, p=rays[:, 6] / rays[:, 6].sum()), :6]
        edge = sizes["largest_die"]
        place = scenes.furthest(sizes, edge, BEVEL, 0) - away
        faces = np.transpose([[face for shown in turn for face in (shown, 7 - shown)] for turn in TURNS])
        scenes.lay(self._stage, sizes, 0, complex(place), 0, edge, BEVEL, PIP, body, ink, faces)
        # The die's own foot shades the window.
        self._lamp = self._lamp[np.maximum(abs(self._lamp[:, 0] - place), abs(self._lamp[:, 1])) > edge / 2]

    def by_lamp(self, count):
        """Each of these gives the wall's brightness by row, column and the face that leans on it, in no unit."""
        return _shine(self._stage, CUP, self._lamp, count, self._wall)

    def by_torch(self, count, degrees):
        """From this far round the cup, where 180 is the far side. Its beam is as wide as a phone's."""
        rim, radius, _ = self._wall
        out = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0])
        ways = _directions(self._random, 200_000) - 1.4 * out
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        places = np.broadcast_to((radius + TORCH_DISTANCE) * out + (0, 0, rim + 25), ways.shape)
        return _shine(self._stage, ROOM, np.hstack([places, ways]), count, self._wall)

    def by_day(self, count):
        """Even light from the whole sky."""
        out = _directions(self._random, 1_000_000)
        ways = _directions(self._random, len(out)) - out
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        rays = np.hstack([56 * out + (0, 0, self._sizes["rim_z"] + 26), ways])
        rays = rays[(ways[:, 2] < 0) & (rays[:, 2] > self._sizes["plate_top"])]
        return _shine(self._stage, ROOM, rays, count, self._wall)
