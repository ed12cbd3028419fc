"""What the base's camera sees: the traced light, the sheets' reflections, and a sensor's blur, grain and clipping.

Light falls smoothly across a face, so a few paths for each pixel are averaged over their neighbours on the same face.
The pips, the outlines and the glints are kept sharp.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from benchmarks.light import paths
from benchmarks.light.paths import BASE, LAMP, compiled

WIDTH, SIDE = 768, 432  # two thirds of the firmware's picture; the window is in its middle square
MARGIN = (WIDTH - SIDE) // 2
CELL = 4  # pixels that share their light
SMOOTHING = (4.0, 2.0, 2.0)  # cells, on each of these:
WALL, CLIP, FIRST_DIE = range(3)  # the faces that are smoothed apart; each die has six, and the round edges of each
FLARE = 0.02  # the share of all light that the lens spreads over the picture
FULL_WELL, READ_NOISE = 4000, 4  # electrons
_GRAIN = np.random.default_rng(0).standard_normal(6 * SIDE * WIDTH, np.float32)


@compiled
def _ray(row, column, slope):
    return paths.unit(((2 * column + 1 - SIDE) / SIDE * slope, (2 * row + 1 - SIDE) / SIDE * slope, 1.0))


@compiled
def _base_and_its_mirror_image(stage, lens, slope):
    scene, glow = stage[0], np.zeros((SIDE, WIDTH), np.float32)
    for row in range(SIDE):
        for column in range(WIDTH):
            way = _ray(row, column - MARGIN, slope)
            for bounce in range(-1, 4):
                passed, which, space, at, _ = paths.through(scene, np.int64(BASE), lens, way, bounce)
                if passed and space == BASE:
                    glow[row, column] += passed * paths.glow_at(scene, which, at)
    return glow


@compiled
def _trace(stage, lens, slope, samples):
    scene, weights = stage[0], np.empty(paths.CHANNELS)
    faces, colours = np.zeros((SIDE, SIDE), np.int64), np.zeros((SIDE, SIDE, 3), np.float32)
    glints, never = np.zeros((SIDE, SIDE), np.float32), np.int64(paths.NONE)
    light = np.zeros((FIRST_DIE + 24, SIDE // CELL, SIDE // CELL, paths.LIGHTS, paths.CHANNELS))
    counts = np.zeros(light.shape[:3], np.float32)
    for row in range(SIDE):
        for column in range(SIDE):
            passed, which, space, at, way = paths.through(scene, np.int64(BASE), lens, _ray(row, column, slope), never)
            if space == BASE:
                continue
            normal, count = way, samples
            if which >= 0:
                face = WALL if scene.surfaces[which].kind == paths.WALL else CLIP
                colours[row, column] = passed * (space == paths.CUP)
            else:
                die = scene.dice[-1 - which]
                normal, side, bit, hollow = paths.on_die(die, at)
                is_pip = paths.PIPS[die.faces[side, 0]] & bit
                is_edge = abs(paths.to_die(die, normal)[side // 2]) < 0.9
                face, count = FIRST_DIE + 12 * (-1 - which) + 2 * side + is_edge, 3 * samples
                gloss = hollow if is_pip and paths.dot(hollow, way) < 0 else normal
                share = paths.fresnel(way, gloss, 1 / 1.5)[0]
                back, source, where, spot, _ = paths.through(scene, space, at, paths.mirrored(way, gloss), never)
                # A glint of the lamp is sharp. The cup's even glow is mirrored much as it is scattered.
                if back and where == BASE:
                    glints[row, column] = passed * share * back * paths.glow_at(scene, source, spot)
                for channel in range(3):
                    paint = die.ink[channel] if is_pip else die.body[channel]
                    colours[row, column, channel] = passed * (paint * (1 - share) + share * (where != BASE))
            found = light[face, row // CELL, column // CELL]
            counts[face, row // CELL, column // CELL] += count
            faces[row, column] = face
            for _ in range(count):
                start, onward = (at, paths.diffuse(normal)) if which < 0 else (paths.along(at, way, -0.01), way)
                paths.follow(scene, space, start, onward, weights, found, np.bool_(False))
    return faces, colours, glints, light, counts


@dataclass(frozen=True)
class Traced:
    light: np.ndarray  # by pixel row and column, light and colour
    ghosts: list[tuple[float, float]]  # light that bounces twice between the sheets: its copy's scale, and its share
    mirrored: np.ndarray

    def under(self, lights):
        """In lux, where `lights` gives the strength of each in blue, green and red."""
        mixing = np.vstack([np.diag(colour) for colour in np.float32(lights)])
        direct = (self.light.reshape(SIDE * SIDE, -1) @ mixing).reshape(SIDE, SIDE, 3)
        seen = self.mirrored[..., None] * np.float32(lights[LAMP])
        middle = seen[:, MARGIN:-MARGIN]
        middle += direct
        for scale, share in self.ghosts:
            matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), 0, scale)
            middle += np.float32(share) * cv2.warpAffine(direct, matrix, (SIDE, SIDE))
        return cv2.GaussianBlur(seen, (0, 0), 0.8) + FLARE * np.float32(cv2.mean(seen)[:3])


class Lens:
    """One build's camera, which sits `off_centre` millimetres from the axis."""

    def __init__(self, sizes, stage, off_centre):
        self._stage = stage
        self._view = (off_centre.real, off_centre.imag, float(sizes["lens_z"])), sizes["field_slope"]
        self._mirrored = _base_and_its_mirror_image(stage, *self._view)
        index = sizes["pane_index"]
        heights = [sizes[name] for name in ("lens_z", "pane_z", "window_z", "disc_z", "disc_top")]
        seeming = np.cumsum(np.diff(heights) / (1, index, 1, index))
        share = ((index - 1) / (index + 1)) ** 4
        self._ghosts = [
            (seeming[-1] / (seeming[-1] + 2 * (far - near)), share) for near, far in combinations(seeming, 2)
        ]

    def trace(self, samples):
        faces, colours, glints, light, counts = _trace(self._stage, *self._view, samples)
        smooth = np.zeros((*counts.shape, paths.LIGHTS * 3), np.float32)
        for face in np.flatnonzero(counts.any(axis=(1, 2))):
            sums = np.float32(light[face, ..., :3]).reshape(smooth.shape[1:])
            reach = SMOOTHING[min(face, FIRST_DIE)]
            weight = cv2.GaussianBlur(counts[face], (0, 0), reach)[..., None]
            smooth[face] = cv2.GaussianBlur(sums, (0, 0), reach) / (weight + 1e-9)
        rows, columns = np.indices(faces.shape) // CELL
        seen = smooth[faces, rows, columns].reshape(SIDE, SIDE, paths.LIGHTS, 3) * colours[:, :, None]
        seen[:, :, LAMP] += glints[..., None]
        return Traced(seen, self._ghosts, self._mirrored)


def photograph(lux, exposure, random):
    """An 8-bit picture, in which `1 / exposure` lux is white."""
    level = lux * np.float32(exposure)
    start = random.integers(len(_GRAIN) - lux.size)
    grain = np.sqrt(level / FULL_WELL + (READ_NOISE / FULL_WELL) ** 2) * _GRAIN[start:][: lux.size].reshape(lux.shape)
    return np.uint8(255 * cv2.pow(np.clip(level + grain, 0, 1), 1 / 2.2) + 0.5)


def metered(lux):
    """The exposure that makes the picture's mean a middle grey, as the camera's own metering does."""
    return 0.16 / float(lux.mean())


def bearing(degrees, elevation, distance):
    turn, up = math.radians(degrees), math.radians(elevation)
    return distance * np.array([math.cos(turn) * math.cos(up), math.sin(turn) * math.cos(up), math.sin(up)])
