"""A path tracer for dice among surfaces of revolution. Lengths are millimetres, and brightness is exitance in lux.

A path carries six channels, which only a die tells apart: three colours, or the six faces that one side could show.
It gathers each light apart from the others, so one tracing serves every mixture of them.
"""

import math
import random

import numpy as np
from numba import njit

BASE, PANE, AIR, DISC, CUP, GAP, ROOM = range(7)  # the spaces that surfaces divide
MATT, CLEAR, WALL = range(3)
LAMP, SKY, SPOT = range(3)  # the lights; three spots follow one another
LOST, ESCAPED, STOPPED = range(3)
NONE = -1
LIGHTS, CHANNELS = 5, 6
SKIN = 0.45  # what a hand sends back
WALL_INDEX = 1.57
# A face's pips on a grid of three by three, as bits.
PIPS = np.array([0, 0o020, 0o401, 0o421, 0o505, 0o525, 0o707])
PIP_SPACING = 0.26

SURFACE = np.dtype([(name, "f8") for name in ("r0", "z0", "r1", "z1", "albedo")] + [("kind", "i8"), ("beyond", "i8")])
DIE = np.dtype(
    [
        ("centre", "f8", 3),
        ("axes", "f8", (3, 3)),
        ("edge", "f8"),
        ("bevel", "f8"),  # this and the pip's radius are in edges
        ("pip", "f8"),
        ("body", "f8", CHANNELS),
        ("ink", "f8", CHANNELS),
        ("faces", "i8", (6, CHANNELS)),  # on the sides +x, -x, +y, -y, +z, -z
    ]
)
SCENE = np.dtype(
    [
        ("surfaces", SURFACE, 64),
        ("first", "i8", ROOM + 2),  # where each space's surfaces begin
        ("index", "f8", ROOM + 1),  # of refraction
        ("glow", "f8", (20, 13)),  # the lamp's light on each of the base's surfaces, from end to end
        ("depth", "f8"),  # a wall's optical depth
        ("fates", "f8", (4096, 2)),  # of light scattered in a wall: through (1), back (-1) or lost; how far aside
        ("dice", DIE, 2),
        ("dice_count", "i8"),
        ("spots", "f8", (3, 6)),  # place and aim
        ("spot_count", "i8"),
        ("hand", "f8", 4),  # bearing, half the angle that it covers, bottom, top
    ]
)

# Numba keeps what it compiles by file: after changing this one, delete __pycache__ here and in the folder above.
compiled = njit(error_model="numpy", fastmath=True, cache=True)


@compiled
def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def along(a, b, t):
    return a[0] + t * b[0], a[1] + t * b[1], a[2] + t * b[2]


@compiled
def scaled(a, t):
    return a[0] * t, a[1] * t, a[2] * t


@compiled
def unit(a):
    return scaled(a, 1 / math.sqrt(dot(a, a) + 1e-18))


@compiled
def anywhere():
    a = b = s = 1.0
    while s >= 1:
        a, b = 2 * random.random() - 1, 2 * random.random() - 1
        s = a * a + b * b
    return 2 * a * math.sqrt(1 - s), 2 * b * math.sqrt(1 - s), 1 - 2 * s


@compiled
def diffuse(normal):
    return unit(along(normal, anywhere(), 0.9999))


@compiled
def mirrored(way, normal):
    return along(way, normal, -2 * dot(way, normal))


@compiled
def fresnel(way, normal, ratio):
    """The share that is reflected, and the way of the rest. `ratio` is this side's index over the other's."""
    near = -dot(way, normal)
    far = 1 - ratio * ratio * (1 - near * near)
    if far <= 0:
        return 1.0, way
    far = math.sqrt(far)
    s, p = (ratio * near - far) / (ratio * near + far), (near - ratio * far) / (near + ratio * far)
    return (s * s + p * p) / 2, along(scaled(way, ratio), normal, ratio * near - far)


@compiled
def _reach(surface, at, way):
    if surface.z0 == surface.z1:
        t = (surface.z0 - at[2]) / (way[2] + 1e-12)
        squared = (at[0] + t * way[0]) ** 2 + (at[1] + t * way[1]) ** 2
        return t if t > 1e-4 and surface.r0**2 <= squared <= surface.r1**2 else 1e9
    slope = (surface.r1 - surface.r0) / (surface.z1 - surface.z0)
    radius, growth = surface.r0 + slope * (at[2] - surface.z0), slope * way[2]
    a = way[0] ** 2 + way[1] ** 2 - growth**2 + 1e-12
    b = at[0] * way[0] + at[1] * way[1] - radius * growth
    squared = b * b - a * (at[0] ** 2 + at[1] ** 2 - radius**2)
    best = 1e9
    if squared > 0:
        root = math.sqrt(squared)
        for t in ((-b - root) / a, (root - b) / a):
            if 1e-4 < t < best and surface.z0 <= at[2] + t * way[2] <= surface.z1:
                best = t
    return best


@compiled
def to_die(die, v):
    a = die.axes
    return (
        a[0, 0] * v[0] + a[0, 1] * v[1] + a[0, 2] * v[2],
        a[1, 0] * v[0] + a[1, 1] * v[1] + a[1, 2] * v[2],
        a[2, 0] * v[0] + a[2, 1] * v[1] + a[2, 2] * v[2],
    )


@compiled
def from_die(die, v):
    a = die.axes
    return (
        a[0, 0] * v[0] + a[1, 0] * v[1] + a[2, 0] * v[2],
        a[0, 1] * v[0] + a[1, 1] * v[1] + a[2, 1] * v[2],
        a[0, 2] * v[0] + a[1, 2] * v[1] + a[2, 2] * v[2],
    )


@compiled
def _within(die, at):
    centre = die.centre
    return scaled(to_die(die, (at[0] - centre[0], at[1] - centre[1], at[2] - centre[2])), 1 / die.edge)


@compiled
def _past_core(die, p):
    """From the nearest point of the sharp cube that the rounded one is grown from."""
    flat = 0.5 - die.bevel
    return p[0] - min(max(p[0], -flat), flat), p[1] - min(max(p[1], -flat), flat), p[2] - min(max(p[2], -flat), flat)


@compiled
def _reach_die(die, at, way):
    start, way = _within(die, at), to_die(die, way)
    near, far = 0.0, 1e9
    for axis in range(3):
        inverse = 1 / (way[axis] + 1e-12)
        one, other = (-0.5 - start[axis]) * inverse, (0.5 - start[axis]) * inverse
        near, far = max(near, min(one, other)), min(far, max(one, other))
    for _ in range(30):
        if near > far:
            break
        out = _past_core(die, along(start, way, near))
        gap = math.sqrt(dot(out, out)) - die.bevel
        if gap < 1e-3:
            return near * die.edge if dot(out, way) < 0 else 1e9
        near += gap
    return 1e9


@compiled
def meet(scene, space, at, way):
    """How far the next thing is, and which: a surface's number, or -1 less a die's. Nothing is 1e9 away."""
    best, which = 1e9, 0
    for number in range(scene.first[space], scene.first[space + 1]):
        t = _reach(scene.surfaces[number], at, way)
        if t < best:
            best, which = t, number
    for number in range(scene.dice_count if space == CUP else 0):
        t = _reach_die(scene.dice[number], at, way)
        if t < best:
            best, which = t, -1 - number
    return best, which


@compiled
def facing(surface, at, way):
    out = (surface.z1 - surface.z0) / math.sqrt(at[0] ** 2 + at[1] ** 2 + 1e-12)
    normal = unit((at[0] * out, at[1] * out, surface.r0 - surface.r1))
    return normal if dot(normal, way) < 0 else scaled(normal, -1.0)


@compiled
def on_die(die, at):
    """The normal, the side, the bit of the pip that could be here or 0, and the normal of that pip's hollow."""
    p = _within(die, at)
    normal = unit(_past_core(die, p))
    axis = 0 if abs(p[0]) >= max(abs(p[1]), abs(p[2])) else 1 if abs(p[1]) >= abs(p[2]) else 2
    u, v = p[(axis + 1) % 3], p[(axis + 2) % 3]
    column, row = min(max(round(u / PIP_SPACING), -1), 1), min(max(round(v / PIP_SPACING), -1), 1)
    u, v = (column * PIP_SPACING - u) / die.pip, (row * PIP_SPACING - v) / die.pip
    bit = 1 << (3 * row + column + 4) if u * u + v * v < 1 else 0
    inwards = (0.0, u, v) if axis == 0 else (v, 0.0, u) if axis == 1 else (u, v, 0.0)
    return from_die(die, normal), 2 * axis + (p[axis] < 0), bit, from_die(die, unit(along(normal, inwards, 0.8)))


@compiled
def glow_at(scene, number, at):
    surface, last = scene.surfaces[number], scene.glow.shape[1] - 1
    if surface.z0 == surface.z1:
        share = (math.sqrt(at[0] ** 2 + at[1] ** 2) - surface.r0) / (surface.r1 - surface.r0)
    else:
        share = (at[2] - surface.z0) / (surface.z1 - surface.z0)
    low = min(max(int(share * last), 0), last - 1)
    return scene.glow[number, low] + (share * last - low) * (scene.glow[number, low + 1] - scene.glow[number, low])


@compiled
def through(scene, space, at, way, bounce):
    """Through the clear sheets, or mirrored by their face of this number: the share that arrives, and where."""
    passed = 1.0
    for crossed in range(10):
        distance, which = meet(scene, space, at, way)
        if distance == 1e9:
            break
        at = along(at, way, distance)
        if which < 0 or scene.surfaces[which].kind != CLEAR:
            return passed * (crossed > bounce), which, space, at, way
        surface = scene.surfaces[which]
        normal = facing(surface, at, way)
        share, onward = fresnel(way, normal, scene.index[space] / scene.index[surface.beyond])
        if crossed == bounce:
            passed, way = passed * share, mirrored(way, normal)
        else:
            passed, way, space = passed * (1 - share), onward, surface.beyond
    return 0.0, 0, BASE, at, way


@compiled
def _aside(surface, at, normal, distance):
    """A point of the same surface, about that far off in any direction."""
    way = anywhere()
    x, y, z = along(at, unit(along(way, normal, -dot(way, normal))), distance)
    radius = math.sqrt(x * x + y * y) + 1e-9
    if surface.z0 == surface.z1:
        wanted, z = min(radius, surface.r1 - 0.01), surface.z0
    else:
        z = min(max(z, surface.z0 + 0.01), surface.z1 - 0.01)
        wanted = surface.r0 + (surface.r1 - surface.r0) * (z - surface.z0) / (surface.z1 - surface.z0)
    return x * wanted / radius, y * wanted / radius, z


@compiled
def _under_hand(scene, at):
    hand = scene.hand
    return hand[2] < at[2] < hand[3] and math.cos(math.atan2(at[1], at[0]) - hand[0]) > math.cos(hand[1])


@compiled
def _spot_light(scene, number, at, normal):
    """Of a lamp of one candela, with a wide beam."""
    spot = scene.spots[number]
    offset = (spot[0] - at[0], spot[1] - at[1], spot[2] - at[2])
    way = unit(offset)
    beam = -dot(way, (spot[3], spot[4], spot[5]))
    if beam <= 0 or dot(way, normal) <= 0 or meet(scene, ROOM, at, way)[0] ** 2 < dot(offset, offset):
        return 0.0
    return 1e6 * beam**2 * dot(way, normal) / dot(offset, offset)


@compiled
def _gather(found, light, weights, amount):
    for channel in range(CHANNELS):
        found[light, channel] += weights[channel] * amount


@compiled
def follow(scene, space, at, way, weights, found, stop_at_pip):
    """Adds to `found[light, channel]` what one random path brings back along this ray.

    Paths are the same in both directions, so this also follows light from its source. It returns how the path ended,
    with its last place and way, and leaves in `weights` what the dice spared. It can stop short of a pip's place.
    """
    weights[:] = 1
    has_lamp = False
    for _ in range(200):
        distance, which = meet(scene, space, at, way)
        if space == ROOM and (distance == 1e9 or scene.surfaces[which].kind == MATT):
            if distance == 1e9:  # and not the black plate
                _gather(found, SKY, weights, 1.0 if way[2] > 0 else 0.3)
            return ESCAPED, at, way
        if distance == 1e9:
            break
        at = along(at, way, distance)
        if which < 0:
            die = scene.dice[-1 - which]
            normal, side, bit, _ = on_die(die, at)
            if stop_at_pip and bit:
                return STOPPED, along(at, way, -0.01), way
            for channel in range(CHANNELS):
                weights[channel] *= die.ink[channel] if PIPS[die.faces[side, channel]] & bit else die.body[channel]
            way = diffuse(normal)
            continue
        surface = scene.surfaces[which]
        normal = facing(surface, at, way)
        if surface.kind == CLEAR:
            share, onward = fresnel(way, normal, scene.index[space] / scene.index[surface.beyond])
            way, space = (mirrored(way, normal), space) if random.random() < share else (onward, surface.beyond)
        elif surface.kind == MATT:
            # The stored glow holds all the lamp's further bounces. The path goes on for the room's light.
            if space == BASE and not has_lamp:
                _gather(found, LAMP, weights, glow_at(scene, which, at))
                has_lamp = True
            if random.random() >= surface.albedo:
                break
            way = diffuse(normal)
        else:
            share, inside = fresnel(way, normal, 1 / WALL_INDEX)
            is_scattered = random.random() >= (1 - share) ** 2 * math.exp(scene.depth / dot(inside, normal))
            is_through = True
            if is_scattered:
                fate = int(random.random() * len(scene.fates))
                if scene.fates[fate, 0] == 0:
                    break
                is_through = scene.fates[fate, 0] > 0
                at = _aside(surface, at, normal, scene.fates[fate, 1])
                normal = facing(surface, at, scaled(normal, -1.0))
            if is_through:
                space, normal = surface.beyond, scaled(normal, -1.0)
            if space == ROOM and _under_hand(scene, at):
                if random.random() >= SKIN:
                    break
                at, way = along(at, normal, 0.01), diffuse(scaled(normal, -1.0))
            elif is_scattered:
                way = diffuse(normal)
                for number in range(scene.spot_count if space == ROOM else 0):
                    _gather(found, SPOT + number, weights, _spot_light(scene, number, at, normal))
    return LOST, at, way
