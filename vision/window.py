"""Finding the round window in a picture from below."""

from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from .pictures import to_grey
from .reading import Floats, Picture

_WORKING_SIDE = 320
_RADII = (0.25, 0.75)  # of the picture's short side
_TRIES = 4000
_MOST_PROPOSALS = 8
_RADIAL = 0.95  # the cosine between an edge's normal and the radius
_UNLIT = 0.6  # of the brightness inside the rim
_LEAST_RIM = 0.55  # the share of the rim within the frame that must show as an edge


class Circle(NamedTuple):
    x: float
    y: float
    radius: float

    def is_cut_off(self, shape: tuple[int, ...]) -> bool:
        """Whether part of it lies outside a picture of this shape."""
        return min(self.x, self.y, shape[1] - self.x, shape[0] - self.y) < 0.97 * self.radius

    def scaled(self, scale: float) -> "Circle":
        return Circle((self.x + 0.5) * scale - 0.5, (self.y + 0.5) * scale - 0.5, self.radius * scale)


def find_window(picture: Picture) -> Circle | None:
    """The outermost clear circle: the rings inside it are the cup's own.

    The base has rings too, which run out of the frame. They lie beyond a whole circle at which the light ends.
    """
    grey = to_grey(picture, _WORKING_SIDE)
    points, normals = _edges(grey)
    if len(points) < 50:
        return None
    found = []
    for circle in _proposals(points, normals, min(grey.shape)):
        for _ in range(2):
            circle = _fit(points[_on_rim(points, normals, circle)])
        centred = 0 <= circle.x < grey.shape[1] - 1 and 0 <= circle.y < grey.shape[0] - 1
        plausible = centred and circle.radius > _RADII[0] * min(grey.shape)
        if plausible and _rim_shown(points[_on_rim(points, normals, circle)], circle, grey.shape) > _LEAST_RIM:
            found.append(circle)
    if not found:
        return None
    window = max(found, key=lambda circle: circle.radius)
    if window.is_cut_off(grey.shape):
        falls = {circle: _light_beyond(grey, circle) for circle in found if not circle.is_cut_off(grey.shape)}
        window = min((circle for circle in falls if falls[circle] < _UNLIT), key=falls.__getitem__, default=window)
    return window.scaled(max(picture.shape[:2]) / max(grey.shape))


def _light_beyond(grey: Picture, circle: Circle) -> float:
    """How bright it is just outside the circle, as a share of just inside."""
    rows, columns = np.indices(grey.shape)
    away = np.hypot(columns - circle.x, rows - circle.y) / circle.radius
    inside, outside = (float(np.median(grey[abs(away - middle) < 0.04])) for middle in (0.92, 1.08))
    return outside / (inside + 1)


def _proposals(points: Floats, normals: Floats, short_side: int) -> list[Circle]:
    """Circles through three random edge points whose edges all face the centre, the commonest first."""
    trios = np.random.default_rng(0).integers(len(points), size=(3, _TRIES))
    corners, facing = (values[trios] @ np.array([1, 1j]) for values in (points, normals))
    one, other = corners[1:] - corners[0]
    with np.errstate(all="ignore"):
        centres = corners[0] + (abs(one) ** 2 * other - abs(other) ** 2 * one) / (2j * (one.conj() * other).imag)
        radii = abs(corners[0] - centres)
        radial = (abs(((corners - centres) * facing.conj()).real) > _RADIAL * radii).all(axis=0)
        good = radial & (radii > _RADII[0] * short_side) & (radii < _RADII[1] * short_side)
    circles = np.column_stack([centres.real, centres.imag, radii])[good]
    _, first, votes = np.unique(np.rint(circles / 4), axis=0, return_index=True, return_counts=True)
    return [Circle(*circle) for circle in circles[first[np.argsort(-votes, kind="stable")[:_MOST_PROPOSALS]]].tolist()]


def _edges(grey: Picture) -> tuple[Floats, Floats]:
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1.5)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=16).astype(np.int16) for order in ((1, 0), (0, 1)))
    strength = np.hypot(across, down)
    least = max(4 * float(np.median(strength)), 40)
    rows, columns = np.nonzero(cv2.Canny(across, down, least * 0.6, least, L2gradient=True))
    normals = np.column_stack([across[rows, columns], down[rows, columns]]) / strength[rows, columns, None]
    return np.column_stack([columns, rows]).astype(np.float32), cast(Floats, normals)


def _fit(points: Floats) -> Circle:
    terms = np.column_stack([2 * points, np.ones(len(points))])
    x, y, rest = np.linalg.lstsq(terms, (points.astype(float) ** 2).sum(axis=1), rcond=None)[0].tolist()
    return Circle(x, y, max(rest + x * x + y * y, 0) ** 0.5)


def _on_rim(points: Floats, normals: Floats, circle: Circle) -> NDArray[np.bool_]:
    offsets = points - (circle.x, circle.y)
    away = np.hypot(*offsets.T)
    radial = np.abs((offsets * normals).sum(axis=1)) > _RADIAL * away
    return cast(NDArray[np.bool_], radial & (np.abs(away - circle.radius) < 1 + 0.015 * circle.radius))


def _rim_shown(points: Floats, circle: Circle, shape: tuple[int, ...]) -> float:
    sectors = 72
    seen = np.arctan2(points[:, 1] - circle.y, points[:, 0] - circle.x) * sectors / (2 * np.pi)
    rim = complex(circle.x, circle.y) + circle.radius * np.exp(2j * np.pi * np.arange(sectors) / sectors)
    in_frame = np.count_nonzero((rim.real > 1) & (rim.real < shape[1] - 2) & (rim.imag > 1) & (rim.imag < shape[0] - 2))
    return len(set(np.rint(seen) % sectors)) / max(in_frame, sectors / 2)
