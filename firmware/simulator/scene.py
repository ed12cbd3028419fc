"""What is over the window at one instant.

Lengths are millimetres from the middle of the window's top surface; z points up, away from the camera.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Colour = tuple[int, int, int]  # BGR

WINDOW_RADIUS = 37.5

# Which way each face looks, in the die's own frame.
NORMALS = {1: (0, 0, 1), 6: (0, 0, -1), 2: (1, 0, 0), 5: (-1, 0, 0), 3: (0, 1, 0), 4: (0, -1, 0)}
_QUARTER = np.pi / 2
_TO_THE_TOP = {
    1: (0, 0, 0),
    6: (np.pi, 0, 0),
    2: (0, -_QUARTER, 0),
    5: (0, _QUARTER, 0),
    3: (_QUARTER, 0, 0),
    4: (-_QUARTER, 0, 0),
}


def turn(x: float, y: float, z: float) -> Matrix:
    """The rotation about this vector, by its length in radians."""
    return np.asarray(cv2.Rodrigues(np.array([x, y, z], dtype=np.float64))[0], dtype=np.float64)


def lying(top: int, yaw: float) -> Matrix:
    return turn(0, 0, yaw) @ turn(*_TO_THE_TOP[top])


@dataclass(frozen=True, eq=False)
class Pose:
    place: complex  # x + yi
    rotation: Matrix
    lift: float = 0.0  # from the window to the die's lowest point

    @property
    def top(self) -> int:
        return max(NORMALS, key=lambda face: float(self.rotation[2] @ NORMALS[face]))


@dataclass(frozen=True)
class Tableau:
    dice: tuple[Pose, ...] = ()
    opening: float = 0.0  # 0 with the cup down, 1 with the cup away
    hand: complex | None = None
    shaker: tuple[complex, float] | None = None  # its place and height, while it is carried to or from the base
    light: float = 1.0


@dataclass(frozen=True)
class Look:
    """One build of the cup, and its dice."""

    body: Colour = (222, 232, 236)
    pips: Colour = (34, 32, 32)
    ace: Colour | None = None  # a big ace in this colour
    side: float = 16.0
    cup: Colour = (138, 130, 130)
    room: Colour = (44, 36, 48)
    glints: tuple[complex, ...] = ()
    noise: float = 2.0
