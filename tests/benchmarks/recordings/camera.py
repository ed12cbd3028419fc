"""Draws shots as the camera under the window sees them."""

from functools import lru_cache
from itertools import groupby, product

import cv2
import numpy as np

from benchmarks.recordings.shots import FACES

SIDE, HALF_FIELD, WINDOW = 480, 0.04, 0.0375
LIGHT_REACH = 0.045  # the height at which the lamp is half as bright
SMEARED = 0.0005  # a die that moves this far in one exposure is traced at half the resolution
PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}
BODIES_AND_INKS = [
    ((235, 235, 228), (35, 35, 35)),
    ((238, 225, 190), (40, 30, 30)),
    ((205, 45, 45), (235, 235, 230)),
    ((50, 80, 190), (235, 235, 230)),
    ((235, 235, 228), (35, 35, 35)),
    ((40, 140, 80), (235, 235, 230)),
]
CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
SKIN = np.array([205, 150, 125])
FACE_AT = np.array([[FACES[axis, sign] for sign in (-1, 1)] for axis in range(3)])


class Camera:
    def __init__(self, size, rng):
        self._size, self._rng, self._depth = size, rng, rng.uniform(0.062, 0.072)
        self._focal = SIDE / 2 * self._depth / HALF_FIELD
        y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32) - SIDE / 2
        self._rays = np.stack([x / self._focal, y / self._focal, np.ones_like(x)]).astype(np.float32)
        radius = np.hypot(x, y) / (SIDE / 2 * WINDOW / HALF_FIELD)
        window = np.clip((1 - radius) * 150, 0, 1)[..., None].repeat(3, -1)
        self._window, self._deck = (255 * window).astype(np.uint8), (38 * (1 - window)).astype(np.uint8)
        wall = rng.uniform(90, 170) * np.clip(radius * 1.7, 0.45, 1)
        self._cup = (wall[..., None] * rng.uniform(0.85, 1, 3)).astype(np.uint8)
        self._room = cv2.resize(rng.integers(8, 70, (4, 4, 3), np.uint8), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        bearing = rng.uniform(0, 6)
        self._along_tilt = (x * np.cos(bearing) + y * np.sin(bearing)) / SIDE + 0.5
        self._behind = lru_cache(maxsize=1)(self._behind_the_dice)
        self._die = lru_cache(maxsize=4)(self._trace_die)  # a cup often moves over still dice
        self._faces = _painted_faces(rng)
        self._ball = rng.choice([1.45, 1.55, 1.75])  # in half sides; it rounds the corners

    def pictures(self, shots):
        """RGB, one for each shot."""
        grain = self._rng.integers(0, 5, (8, SIDE, SIDE, 1), np.uint8).repeat(3, -1)
        for picture, frames in self._scenes(shots):
            for _ in range(frames):
                yield picture + grain[self._rng.integers(8)]

    def yuv_pictures(self, shots):
        """As the encoder takes them, which for a long recording is much quicker."""
        grain = self._rng.integers(0, 5, (8, SIDE * 3 // 2, SIDE), np.uint8)
        grain[:, SIDE:] = 0
        for picture, frames in self._scenes(shots):
            planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
            for _ in range(frames):
                yield planes + grain[self._rng.integers(8)]

    def _scenes(self, shots):
        """Each picture, and for how many frames it stands."""
        for _, same in groupby(shots, lambda shot: (_rounded(*shot.poses, [shot.fingers]), shot.cup_off)):
            first, *others = same
            yield self._picture(first), 1 + len(others)

    def _behind_the_dice(self, cup_off):
        if cup_off in (0, 1):
            return self._room if cup_off else self._cup
        off = np.clip(cup_off * 2 - self._along_tilt, 0, 1).astype(np.float32)
        return cv2.blendLinear(self._cup, self._room, 1 - off, off)

    def _picture(self, shot):
        behind = self._behind(shot.cup_off).copy()
        for tip in shot.fingers:
            radius = int(0.009 * self._focal / (tip[2] + self._depth))
            ends = (self._project(end).astype(int) for end in (tip, tip + np.array([0.02, 0.03, 0.04])))
            cv2.line(behind, *ends, (SKIN / (1 + (tip[2] / LIGHT_REACH) ** 2)).tolist(), 2 * radius)
        blurred, layers = _rounded(shot.poses[0]) != _rounded(shot.poses[1]), []
        strides = [1 + (self._travel(*ends) > SMEARED) for ends in zip(*shot.poses, strict=False)]
        for poses in shot.poses if blurred else shot.poses[:1]:
            layers.append(behind.copy())
            for (turn, centre), stride in sorted(zip(poses, [*strides, 2, 2], strict=False), key=_height, reverse=True):
                if traced := self._die(tuple(turn.flat), tuple(centre), stride):
                    box, colours, covered = traced
                    cv2.copyTo(colours, covered, layers[-1][box])
        picture = cv2.addWeighted(layers[0], 0.5, layers[1], 0.5, 0) if blurred else layers[0]
        return cv2.GaussianBlur(cv2.add(cv2.multiply(picture, self._window, scale=1 / 255), self._deck), (0, 0), 0.9)

    def _travel(self, start, end):
        """About the furthest that a corner moves."""
        return abs(end[1] - start[1]).max() + abs(end[0] - start[0]).max() * self._size / 2

    def _project(self, point):
        return point[:2] * self._focal / (point[2] + self._depth) + SIDE / 2

    def _trace_die(self, turn, centre, stride):
        """The box around it, its picture there, and which pixels it covers. None if it is out of view."""
        turn, centre = np.reshape(turn, (3, 3)), np.array(centre)
        outline = self._project((centre + self._size * CORNERS @ turn.T).T)
        (x0, y0), (x1, y1) = np.clip([outline.min(1), outline.max(1) + 2], 0, SIDE).astype(int)
        if x0 == x1 or y0 == y1:
            return None
        grid = self._rays[:, y0:y1:stride, x0:x1:stride]
        eye = ((np.array([0, 0, -self._depth]) - centre) @ turn / (self._size / 2)).astype(np.float32)
        rays = turn.T.astype(np.float32) @ grid.reshape(3, -1) + np.float32(1e-9)
        pixels, points, axis, on_corner = _hits(eye, rays, self._ball)
        rows = np.arange(len(points))
        sign = np.sign(points[rows, axis]).astype(int)
        u, v = (np.clip((points[rows, (axis + k) % 3] + 1) * 48, 0, 95).astype(int) for k in (1, 2))
        downward = np.where(on_corner, -(points @ turn[2]) / self._ball, -turn[2, axis] * sign)
        height = centre[2] + points @ turn[2] * self._size / 2
        light = (0.72 + 0.28 * np.clip(downward, 0, 1)) / (1 + (np.maximum(height, 0) / LIGHT_REACH) ** 2)
        colours = self._faces[FACE_AT[axis, (sign + 1) // 2], u, v]
        patch = np.zeros((grid[0].size, 4), np.uint8)
        patch[pixels] = np.column_stack([colours * light[:, None], np.ones_like(light)])
        patch = cv2.resize(patch.reshape(*grid.shape[1:], 4), (x1 - x0, y1 - y0), interpolation=cv2.INTER_NEAREST)
        return np.s_[y0:y1, x0:x1], cv2.cvtColor(patch, cv2.COLOR_RGBA2RGB), cv2.extractChannel(patch, 3)


def _height(die):
    (_, centre), _ = die
    return centre[2]


def _painted_faces(rng):
    body, ink = BODIES_AND_INKS[rng.integers(len(BODIES_AND_INKS))]
    pitch, pip = rng.uniform(0.46, 0.52), rng.uniform(0.16, 0.2)
    u, v = np.mgrid[-1:1:96j, -1:1:96j]
    edge = np.clip((1 - np.maximum(abs(u), abs(v))) * 4 + 0.7, 0, 1)[..., None]
    faces = np.zeros((7, 96, 96, 3), np.float32)
    for face, places in PIPS.items():
        nearest = np.min([np.hypot(u - x * pitch, v - y * pitch) for x, y in places], axis=0)
        paint = np.clip((pip - nearest) * 48 + 0.5, 0, 1)[..., None]
        faces[face] = ((1 - paint) * body + paint * ink) * edge
    return faces


def _hits(eye, rays, ball):
    """Which rays meet a cube of side 2 cut by a ball; where; on which axis's face; and whether on the ball."""
    near, far = (-np.sign(rays) - eye[:, None]) / rays, (np.sign(rays) - eye[:, None]) / rays
    inside = np.flatnonzero(near.max(0) < far.min(0))
    rays, near, far = rays[:, inside], near[:, inside], far[:, inside]
    enter, square, along = near.max(0), (rays**2).sum(0), -(eye @ rays)
    axis = (near[1] == enter) + 2 * ((near[2] == enter) & (near[1] != enter))
    root = np.sqrt(np.maximum(0, along**2 - square * (eye @ eye - ball**2)))
    on_ball, enter = (along - root) / square > enter, np.maximum(enter, (along - root) / square)
    hit = enter < np.minimum(far.min(0), (along + root) / square)
    return inside[hit], (eye[:, None] + rays * enter).T[hit], axis[hit], on_ball[hit]


def _rounded(*instants):
    """To a tenth of a millimetre, so that a still scene is drawn once."""
    parts = [part.ravel() for poses in instants for pose in poses for part in pose]
    return np.concatenate([[], *parts]).round(4).tobytes()
