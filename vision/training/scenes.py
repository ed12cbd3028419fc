"""Random throws, seen from below through a window or from above on a table, with their labels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from . import surfaces
from .raytrace import DIE, STAGE, trace
from .surfaces import SIDE, log_uniform

LAYOUTS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
PIP_PLACES = np.array([(u, v) for u in (-0.27, 0, 0.27) for v in (-0.27, 0, 0.27)])


@dataclass
class Label:
    face: int
    centre: np.ndarray
    edges: np.ndarray  # the face's two edges, as rows, in pixels
    pips: np.ndarray
    hidden: int  # how many of the nine places for a pip cannot be seen
    lean: np.ndarray  # the face's normal across the line of sight: zero when it looks straight at the camera
    cocked: bool
    stacked: bool

    @cached_property
    def size(self):
        return float(np.linalg.norm(self.edges, axis=1).max())


def squash(edges):
    """How much a face is foreshortened, and in which direction: zero for a square."""
    (xx, xy), (_, yy) = edges.T @ edges
    return np.array([xx - yy, 2 * xy]) / (xx + yy)


@dataclass
class LabelledScene:
    picture: np.ndarray
    cover: np.ndarray  # a mask, at a quarter of the picture's size
    labels: list[Label]
    edge: float  # a typical die, in pixels
    below: bool
    window: tuple[float, float, float] | None
    moving: bool

    @cached_property
    def oblique(self):
        """Whether a top face may be told from a front face only by being above it in the picture."""
        return not self.below and any(np.hypot(*squash(label.edges)) > 0.22 for label in self.labels)


def _rotation(axis, angle):
    return cv2.Rodrigues(np.asarray(axis, float) * angle)[0]


def _heading(rng):
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle), 0])


def _paint(rng, die, is_clear):
    """One make of die. Returns the sizes of its pip layout."""
    die["bevel"] = log_uniform(rng, 0.02, 0.2)
    die["ball"] = rng.uniform(0.68, 0.8) if rng.random() < 0.55 else 1
    kind = rng.random()
    if is_clear:
        die["ball"] = rng.uniform(0.68, 0.8) if rng.random() < 0.75 else 1
        body, ink = log_uniform(rng, 0.012, 0.22), rng.uniform(0.55, 1.3)
    elif kind < 0.45:
        body, ink = rng.uniform(0.5, 0.95), log_uniform(rng, 0.008, 0.15)
    elif kind < 0.75:
        body, ink = log_uniform(rng, 0.008, 0.35), rng.uniform(0.65, 0.95)
    elif kind < 0.88:  # wood, brass, yellow
        body = rng.uniform(0.1, 0.5)
        ink = body * rng.uniform(0.03, 0.4)
    else:  # gold on red, red on black
        body = log_uniform(rng, 0.015, 0.25)
        ink = body * rng.uniform(1.6, 3.5) + 0.03
    die["body"], die["ink"] = body, ink
    if rng.random() < 0.06:  # a colour for each face
        die["ink"] += (body - ink) * rng.uniform(0, 0.55, 6)
    die["gloss"], die["shine"] = log_uniform(rng, 0.02, 1.5), log_uniform(rng, 15, 400)
    die["gloss"] *= min(1, die["shine"] / 150)
    die["marble"] = rng.uniform(0.05, 0.5) * (rng.random() < 0.25)
    die["worn"] = (log_uniform(rng, 0.5, 3 if body < 0.3 else 1.1) - 1) * (rng.random() < 0.3)
    die["ghost"] = rng.uniform(0.02, 0.14) * (rng.random() < 0.12 and ink > body)
    die["glow"] = 0
    if is_clear:
        die["ghost"], die["glow"] = log_uniform(rng, 0.01, 0.16), body * rng.uniform(0.1, 2)
        die["gloss"], die["shine"] = log_uniform(rng, 0.2, 3), log_uniform(rng, 60, 500)
    die["hollow"] = rng.uniform(0, 1.3) * (rng.random() < 0.8)
    die["grain"] = rng.normal(0, log_uniform(rng, 3, 14), (4, 4))
    spacing = rng.uniform(0.195, 0.265 if die["ball"] < 0.74 else 0.3)
    radius = rng.uniform(0.068, min(0.135, spacing * 0.51))
    ace = rng.uniform(0.12, 0.22) if rng.random() < 0.3 else radius
    six = spacing * np.array([rng.uniform(0.8, 1), rng.uniform(1, 1.12)]) if rng.random() < 0.4 else spacing
    red = [[1], [1, 4], [], [], []][rng.integers(5)] if body > 0.5 else []
    return spacing, radius, ace, six, red


def _number(rng, die, spacing, radius, ace, six, red):
    pairs = [rng.permutation([face, 7 - face]) for face in rng.permutation([1, 2, 3])]
    for side, face in enumerate(np.concatenate(pairs)):
        pips = np.array(LAYOUTS[face]) * (six if face == 6 else spacing) + rng.normal(0, 0.003, (face, 2))
        if face == 2 and rng.random() < 0.06:  # some Asian dice set the two square to the edges
            pips = pips * (0, 0.85)
        die["count"][side] = face
        die["pips"][side, :face] = pips[:, ::-1] * (1, -1) if rng.random() < 0.5 else pips
        die["pip_radius"][side] = ace if face == 1 else radius
        if face in red:
            die["ink"][side] = die["body"] * rng.uniform(0.12, 0.36)


def _make_dice(rng, count):
    dice = np.zeros(count, DIE)
    is_clear = rng.random() < 0.22
    alike = is_clear or rng.random() < 0.45
    pattern = np.zeros(1, DIE)
    for index in range(count):
        if index == 0 or not alike:
            layout = _paint(rng, pattern[0], is_clear)
            pattern["edge"] = 1 if index == 0 else rng.uniform(0.8, 1.2)
        dice[index] = pattern[0]
        _number(rng, dice[index], *layout)
    return dice


def _scatter(rng, dice, free_spot, fits):
    """Lay the dice on the plane z = 0, a good share of them touching. Returns those that found room."""
    placed, squares = [], []
    for index, die in enumerate(dice):
        for _ in range(12):
            spot, angle = free_spot(), rng.uniform(0, 2 * np.pi)
            if placed and rng.random() < 0.3:
                other = dice[rng.choice(placed)]
                apart = (other["edge"] + die["edge"]) / 2 + 0.003
                if rng.random() < 0.65:
                    along, across = other["axes"][rng.permutation(2), :2] * rng.choice([-1, 1])
                    spot = other["centre"][:2] + along * (apart + rng.exponential(0.02)) + across * rng.normal(0, 0.25)
                    angle = np.arctan2(along[1], along[0])
                else:
                    spot = other["centre"][:2] + _heading(rng)[:2] * apart * rng.uniform(1.05, 1.4)
            square = (tuple(spot), (die["edge"] * 0.98,) * 2, np.degrees(angle))
            if fits(spot) and not any(cv2.rotatedRectangleIntersection(square, other)[0] for other in squares):
                die["centre"], die["axes"] = (*spot, die["edge"] / 2), _rotation((0, 0, 1), angle).T
                placed.append(index)
                squares.append(square)
                break
    return dice[placed]


def _cock(rng, die):
    outward = np.array([*die["centre"][:2], 0]) + 1e-6
    lean = _heading(rng) if rng.random() < 0.3 else outward / np.linalg.norm(outward) * rng.choice([-1, 1, 1, 1])
    die["axes"] = die["axes"] @ _rotation(np.cross(lean, (0, 0, 1)), np.radians(rng.uniform(17, 45)))
    die["centre"][2] = die["edge"] * min(np.abs(die["axes"][:, 2]).sum() / 2, die["ball"])


def _stack(rng, dice):
    upper = dice[:1].copy()
    upper["centre"] += _heading(rng) * rng.uniform(0.1, 0.4) + (0, 0, 1)
    upper["axes"] = _rotation((0, 0, 1), rng.uniform(0, 2 * np.pi))
    return np.concatenate([dice, upper])


def _to_camera(dice, stage, turn, shift):
    dice["centre"] = dice["centre"] @ turn.T + shift
    dice["axes"] = dice["axes"] @ turn.T
    stage["lamps"][:, :3] = stage["lamps"][:, :3] @ turn.T + shift
    stage["up"] = turn[:, 2]
    stage["level"] = turn[:, 2] @ shift


def _project(stage, points):
    straight = points[:, :2] / points[:, 2:]
    bent = straight
    for _ in range(6):
        bent = straight / (1 + stage["barrel"] * (bent**2).sum(axis=1, keepdims=True))
    return bent * stage["focal"] + stage["origin"]


def _label(die, index, stage, owner, towards, cocked, stacked):
    """The face that points most nearly `towards`."""
    along = die["axes"] @ towards
    axis = int(np.abs(along).argmax())
    side = 2 * axis + int(along[axis] < 0)
    middle = die["centre"] + np.sign(along[axis]) * die["axes"][axis] * die["edge"] / 2
    basis = die["axes"][[(axis + 1) % 3, (axis + 2) % 3]] * die["edge"]
    face = int(die["count"][side])
    ends = [(0, 0), (0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5)]
    points = _project(stage, middle + np.vstack([ends, PIP_PLACES, die["pips"][side, :face]]) @ basis)
    places = np.rint(points[5:14]).astype(int)
    seen = sum(0 <= x < SIDE and 0 <= y < SIDE and owner[y, x] == index for x, y in places)
    normal, sight = (middle - die["centre"]) * 2 / die["edge"], middle / np.linalg.norm(middle)
    lean = (normal - sight * (normal @ sight))[:2]
    return Label(face, points[0], points[1:3] - points[3:5], points[14:], 9 - seen, lean, cocked, stacked)


def _set_below(rng, stage, lone):
    radius = SIDE * rng.uniform(0.44, 0.52)
    edge = radius / rng.uniform(1.8, 3.3)
    reach, distance = radius / edge, radius / edge * log_uniform(rng, 1.3, 3.2)
    stage["focal"], stage["barrel"] = edge * distance, rng.uniform(-0.03, 0.25) * (rng.random() < 0.6)
    stage["origin"] = rng.normal(SIDE / 2, 4, 2)
    for lamp in stage["lamps"]:
        lamp[:] = (*_heading(rng)[:2] * reach * rng.uniform(0.2, 1.5), -distance * rng.uniform(0.25, 1), rng.random())
    stage["lamps"][:, 3] *= rng.uniform(0.4, 1.1) / stage["lamps"][:, 3].sum()
    stage["ambient"] = rng.uniform(0.15, 0.7)
    stage["haze"] = rng.uniform(0, 0.6)
    dice = _scatter(
        rng,
        _make_dice(rng, 1 if lone else rng.integers(2, 5)),
        lambda: _heading(rng)[:2] * (reach - 0.55) * rng.random() ** 0.4,
        lambda spot: np.hypot(*spot) < reach - 0.55,
    )
    frosted = not lone and rng.random() < 0.14
    cocked = (rng.random(len(dice)) < 0.18) & (not frosted and not lone)
    stacked = rng.random() < (0.5 if lone else 0.2) and not frosted and not cocked[0]
    for index in np.flatnonzero(cocked):
        _cock(rng, dice[index])
    count = len(dice)
    if stacked:
        dice = _stack(rng, dice)
    _to_camera(dice, stage, _rotation(_heading(rng), np.radians(rng.normal(0, 2.5))), np.array([0, 0, distance]))
    rim = _project(stage, np.array([[reach, 0, distance]]))[0, 0] - stage["origin"][0]
    window = (*(stage["origin"] + rng.normal(0, 2, 2)), rim)
    if frosted:
        stage["haze"], window = log_uniform(rng, 3, 25), None
    picture = surfaces.cup(rng, stage["origin"], rim) if window and rng.random() < 0.85 else surfaces.table(rng, edge)
    return dice, picture, edge, window, [(cocked[n], stacked and n == 0) for n in range(count)]


def _set_above(rng, stage, tilt):
    edge = log_uniform(rng, 19, 60)
    reach = SIDE / edge / 2
    distance = max(log_uniform(rng, 5, 30), reach * 2.2)
    stage["focal"], stage["origin"] = edge * (distance - 1), SIDE / 2
    for lamp, power in zip(stage["lamps"], (rng.uniform(0.3, 1), *rng.uniform(-0.3, 0.3, 2).clip(0)), strict=True):
        lamp[:] = (*_heading(rng)[:2] * rng.uniform(2, 40), 22, power)
    stage["ambient"] = rng.uniform(0.1, 0.7)
    stage["shadow"], stage["penumbra"] = rng.uniform(0.05, 0.95), log_uniform(rng, 0.04, 0.7)
    stage["contact"] = rng.uniform(0, 0.7)
    count = rng.integers(2, 9) if edge < 42 else rng.integers(1, 6)
    dice = _scatter(rng, _make_dice(rng, count), lambda: rng.uniform(0.3 - reach, reach - 0.3, 2), lambda _: True)
    _to_camera(dice, stage, _rotation((1, 0, 0), np.pi - np.radians(tilt)), np.array([0, 0, distance]))
    picture = surfaces.table(rng, edge)
    if dice[0]["body"] < 0.25 and rng.random() < 0.5:
        # In grey, a dark die can melt into its own shadow, and the two look like one larger die.
        stage["shadow"], stage["penumbra"] = rng.uniform(0.55, 0.9), log_uniform(rng, 0.08, 0.5)
        picture *= min(0.9, dice[0]["body"] * log_uniform(rng, 0.5, 1.5) / (1 - stage["shadow"])) / picture.mean()
    return dice, picture, edge, None, [(False, False)] * len(dice)


def _soil(rng, picture, labels, edge, below):
    def somewhere(on_a_die):
        if rng.random() < on_a_die:
            label = labels[rng.integers(len(labels))]
            return label.centre + rng.uniform(-0.5, 0.5, 2) @ label.edges
        return rng.normal(SIDE / 2, SIDE / 5, 2)

    for add, chance, most, on_a_die in (
        (surfaces.add_speck, 0.3, 14, 0.8),
        (surfaces.add_drop, 0.4 if below else 0.03, 12, 0.4),
        (surfaces.add_stain, 0.3 if below else 0.03, 5, 0.5),
        (surfaces.add_glint, 0.8 if below else 0.1, 10, 0.45),
    ):
        for _ in range(rng.integers(1, most) * (rng.random() < chance)):
            add(rng, picture, somewhere(on_a_die), edge)
    if rng.random() < (0.5 if below else 0.1):
        surfaces.add_scratches(rng, picture)


def make_scene(seed, lone=False):
    """A lone scene is one flat die from below, half the time with another on top of it."""
    rng = np.random.default_rng(seed)
    stages = np.zeros(1, STAGE)
    stage = stages[0]
    below = lone or rng.random() < 0.52
    if below:
        dice, picture, edge, window, states = _set_below(rng, stage, lone)
    else:
        tilt = rng.uniform(30, 56) if rng.random() < 0.2 else min(abs(rng.normal(0, 16)), 30)
        dice, picture, edge, window, states = _set_above(rng, stage, tilt)
    owner = trace(picture, dice, stages)
    cover = np.zeros((SIDE, SIDE), bool)
    if not lone and rng.random() < (0.17 if below else 0.03):
        over = _project(stage, dice["centre"][:1])[0] + rng.normal(0, 0.55 * edge, 2)
        cover = surfaces.add_cover(rng, picture, over, edge)
        owner[cover] = -1
    towards = stage["up"] * (-1 if below else 1)
    labels = [_label(dice[n], n, stage, owner, towards, *state) for n, state in enumerate(states)]
    _soil(rng, picture, labels, edge, below)
    if window:
        outside = np.clip(np.hypot(surfaces.COLUMNS - window[0], surfaces.ROWS - window[1]) - window[2], 0, 1)
        picture += outside * (log_uniform(rng, 0.005, 0.15) - picture)
    if not window or rng.random() < 0.3:
        picture *= surfaces.uneven_light(rng)
    moving = not lone and rng.random() < (0.06 if below else 0.02)
    if moving or rng.random() < 0.1:
        picture = surfaces.smear(rng, picture, edge * (rng.uniform(0.3, 1.1) if moving else rng.uniform(0.04, 0.13)))
    picture = surfaces.photograph(rng, picture, edge)
    return LabelledScene(picture, cover[2::4, 2::4].astype(np.uint8), labels, edge, below, window, moving)
