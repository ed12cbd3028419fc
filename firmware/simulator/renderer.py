"""Draws the view up through the window: flat-shaded polygons in perspective, fast enough to be a camera."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from kinito.firmware.simulator.scene import NORMALS, WINDOW_RADIUS, Colour, Look, Matrix, Pose, Tableau

Picture = NDArray[np.uint8]

PIXELS = 480
LENS_DEPTH = 65.0
_SCALE = PIXELS / 82.0  # pixels a millimetre, on the window
_BASE = (52, 54, 54)
_SKIN = (96, 118, 160)
_ROUNDING = 0.2  # of half a side
_SUBPIXEL_BITS = 4
_FADED_AT = 60.0  # a die this high is out of the lamp's reach
_PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}


def _circle(points: int) -> Matrix:
    angles = (np.arange(points) + 0.5) * 2 * np.pi / points
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _on_face(face: int, flat: Matrix) -> Matrix:
    """Points of a face's own plane, in the frame of a die that reaches from -1 to 1."""
    normal = np.array(NORMALS[face], dtype=np.float64)
    return np.asarray(normal + flat @ np.stack([np.roll(normal, 1), np.roll(normal, 2)]))


def _rounded_cube() -> Matrix:
    directions = np.array([step for step in product((0, 1, 2), repeat=3) if max(step) == 2], dtype=np.float64)
    corner = 1 - _ROUNDING + _ROUNDING * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return np.concatenate([corner * signs for signs in product((-1, 1), repeat=3)])


def _project(points: Matrix) -> NDArray[np.int32]:
    flat = points[..., :2] * (_SCALE * LENS_DEPTH / (LENS_DEPTH + points[..., 2:])) + PIXELS / 2
    return np.asarray(flat * (1 << _SUBPIXEL_BITS), dtype=np.int32)


class Renderer:
    def __init__(self, look: Look) -> None:
        self._look = look
        self._body = _rounded_cube()
        self._normals = np.array([NORMALS[face] for face in _PIPS], dtype=np.float64)
        rim = _circle(16)
        edge = np.sign(rim) * (0.92 - _ROUNDING) + rim * _ROUNDING
        # For each face, its edge and then its pips.
        self._outlines = [
            _on_face(face, np.array([edge, *(np.multiply(at, 0.5) + rim * self._pip_radius(face) for at in spots)]))
            for face, spots in _PIPS.items()
        ]

        axis = (np.arange(PIXELS, dtype=np.float32) - PIXELS / 2) / _SCALE
        self._places = axis + 1j * axis[:, None]
        radius = np.abs(self._places)
        self._window = np.clip((WINDOW_RADIUS - radius) * _SCALE / 2 + 0.5, 0, 1).astype(np.float32)
        # The lamp lights the cup's wall, and hardly reaches its far end.
        wall = 0.5 + 0.5 / (1 + np.exp((19 - radius) / 3.5))
        self._cup_down = self._framed(wall[..., None] * look.cup)
        ceiling_lamp = 90 * np.exp(-((np.abs(self._places - (14 - 17j)) / 11) ** 2))
        self._cup_away = self._framed(ceiling_lamp[..., None] * (0.6, 0.85, 1) + look.room)
        self._skin = self._framed(np.full((PIXELS, PIXELS, 3), _SKIN, dtype=np.float64))
        shine = sum((170 * np.exp(-((np.abs(self._places - at) / 1.0) ** 2)) for at in look.glints), 0 * radius)
        self._glints = np.repeat(np.clip(shine, 0, 255).astype(np.uint8)[..., None], 3, axis=2)

        self._random = np.random.default_rng(0)
        self._grain = self._random.normal(128.5, look.noise, (2 * PIXELS, PIXELS, 3)).astype(np.uint8)
        self._drawn: tuple[Sequence[Tableau], Picture] = ((), self._cup_down)

    def draw(self, *instants: Tableau) -> Picture:
        """One exposure. The dice of several instants blur together; the last one sets the rest."""
        if instants != self._drawn[0]:
            self._drawn = (instants, self._expose(instants))
        row = int(self._random.integers(PIXELS))
        picture = cv2.addWeighted(self._drawn[1], instants[-1].light, self._grain[row : row + PIXELS], 1, -128)
        return np.asarray(picture, dtype=np.uint8)

    def _pip_radius(self, face: int) -> float:
        return 0.3 if face == 1 and self._look.ace else 0.17

    def _framed(self, view: Matrix) -> Picture:
        window = self._window[..., None]
        return np.asarray(view * window + (1 - window) * _BASE, dtype=np.uint8)

    def _expose(self, instants: Sequence[Tableau]) -> Picture:
        backdrop = self._backdrop(instants[-1])
        picture = backdrop.copy()
        for count, scene in enumerate(instants, start=1):
            layer = backdrop.copy() if count > 1 else picture
            for die in sorted(scene.dice, key=lambda die: -die.lift):
                self._draw_die(layer, die)
            if count > 1:
                cv2.addWeighted(picture, 1 - 1 / count, layer, 1 / count, 0, dst=picture)
        return np.asarray(cv2.add(cv2.GaussianBlur(picture, (3, 3), 0), self._glints), dtype=np.uint8)

    def _backdrop(self, scene: Tableau) -> Picture:
        backdrop = self._cup_away if scene.opening >= 1 else self._cup_down
        coarse = self._places[::8, ::8]
        if 0 < scene.opening < 1:
            # The cup's lip crosses the window as it tilts, and what is under it gets darker.
            lip = 48 - 110 * scene.opening + coarse.real**2 / -90
            backdrop = _blend(backdrop, self._cup_away, np.maximum((coarse.imag - lip) / 5, scene.opening**2))
        if scene.shaker is not None:
            # The cup shows through the plate's floor, and fades with the dice.
            place, height = scene.shaker
            from_middle = np.abs(coarse * (1 + height / LENS_DEPTH) - place)
            backdrop = _blend(self._cup_away, backdrop, (from_middle < WINDOW_RADIUS) * (1 - height / _FADED_AT))
        if scene.hand is not None:
            offset = coarse - scene.hand
            fingers = 5 * np.cos(offset.imag / 2.8) * (offset.real > 0)
            backdrop = _blend(backdrop, self._skin, (32 + fingers - np.abs(offset)) / 4)
        return backdrop

    def _draw_die(self, canvas: Picture, die: Pose) -> None:
        look, half = self._look, self._look.side / 2
        lit = 1 - die.lift / _FADED_AT
        if lit <= 0:
            return
        to_world = die.rotation.T * half
        body = self._body @ to_world
        centre = np.array([die.place.real, die.place.imag, die.lift - body[:, 2].min()])

        def fill(outlines: NDArray[np.int32], colour: Colour, brightness: float) -> None:
            shaded = [lit * brightness * own + (1 - lit) * room for own, room in zip(colour, look.room, strict=True)]
            for outline in outlines:
                cv2.fillConvexPoly(canvas, outline, shaded, cv2.LINE_AA, _SUBPIXEL_BITS)

        fill(np.asarray(cv2.convexHull(_project(body + centre)), np.int32)[None], look.body, 0.86)
        facing = self._normals @ die.rotation.T
        for index in np.flatnonzero(facing @ np.add(centre, (0, 0, LENS_DEPTH)) + half < 0).tolist():
            outlines = _project(self._outlines[index] @ to_world + centre)
            brightness = 0.8 - 0.2 * float(facing[index, 2])
            fill(outlines[:1], look.body, brightness)
            fill(outlines[1:], look.ace if index == 0 and look.ace else look.pips, brightness)


def _blend(under: Picture, over: Picture, coarse_share: Matrix) -> Picture:
    share = cv2.resize(np.clip(coarse_share, 0, 1).astype(np.float32), (PIXELS, PIXELS))
    return np.asarray(cv2.blendLinear(under, over, 1 - share, share), dtype=np.uint8)
