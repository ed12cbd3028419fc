"""What players do to the cup. Each function starts from a scene at rest and gives the motion that follows."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from kinito.firmware.simulator.scene import WINDOW_RADIUS, Pose, Tableau, lying, turn

Path = Callable[[float], Pose]  # from progress, 0 to 1


@dataclass(frozen=True)
class Motion:
    seconds: float
    scene_at: Callable[[float], Tableau]  # from progress, 0 to 1

    @property
    def end(self) -> Tableau:
        return self.scene_at(1.0)

    def then(self, follow: Callable[[Tableau], "Motion"]) -> "Motion":
        second = follow(self.end)
        seconds = self.seconds + second.seconds
        split = self.seconds / seconds
        return Motion(
            seconds, lambda u: self.scene_at(u / split) if u < split else second.scene_at((u - split) / (1 - split))
        )


def wait(scene: Tableau, seconds: float) -> Motion:
    return Motion(seconds, lambda _: scene)


def tilt(scene: Tableau, opening: float, seconds: float = 0.25) -> Motion:
    return Motion(seconds, lambda u: replace(scene, opening=scene.opening * (1 - u) + opening * u))


def peek(scene: Tableau, opening: float = 0.45, seconds: float = 0.6) -> Motion:
    return tilt(scene, opening).then(lambda up: wait(up, seconds)).then(lambda up: tilt(up, scene.opening))


def hand(scene: Tableau, seconds: float = 0.8) -> Motion:
    """The cup comes off, a hand passes over the dice, and the cup goes back."""
    return (
        tilt(scene, 1.0)
        .then(lambda bare: Motion(seconds, lambda u: replace(bare, hand=160 * u - 80 + 6j if u < 1 else None)))
        .then(lambda bare: tilt(bare, scene.opening))
    )


def flicker(scene: Tableau, seconds: float = 1.0, depth: float = 0.4) -> Motion:
    return Motion(seconds, lambda u: replace(scene, light=1 + depth * math.sin(u * seconds * 47) if u < 1 else 1.0))


def undock(scene: Tableau) -> Motion:
    """The shaker is taken off the base, with the cup on it and the dice inside."""
    gone = replace(scene, dice=(), opening=1.0)
    return Motion(0.3, lambda u: _carried(scene, u) if u < 1 else gone)


def dock(scene: Tableau, dice: Sequence[Pose]) -> Motion:
    docked = replace(scene, dice=tuple(dice), opening=0.0)
    return Motion(0.3, lambda u: _carried(docked, 1 - u) if u < 1 else docked)


def _carried(scene: Tableau, way: float) -> Tableau:
    place, height = (30 + 45j) * way**2, 70 * way**2
    dice = tuple(replace(die, place=die.place + place, lift=height) for die in scene.dice)
    return replace(scene, dice=dice, shaker=(place, height))


def pick_up(scene: Tableau, keep: int | None = None) -> Motion:
    """The cup comes off, and fingers take the dice, all but the one to keep."""

    def fetch(bare: Tableau) -> Motion:
        def scene_at(u: float) -> Tableau:
            risen = max(0.0, 2 * u - 1)
            dice = [
                die if index == keep else replace(die, lift=70 * risen**2)
                for index, die in enumerate(bare.dice)
                if index == keep or u < 1
            ]
            return replace(bare, dice=tuple(dice), hand=-80 + 70 * math.sin(math.pi * u) + 6j if u < 1 else None)

        return Motion(0.4, scene_at)

    return tilt(scene, 1.0, 0.15).then(fetch)


class Hands:
    """The motions that leave something to chance. Chance never depends on the faces asked for."""

    def __init__(self, random: Random, side: float) -> None:
        self._random = random
        self._side = side
        self._reach = WINDOW_RADIUS - 0.72 * side

    def throw(self, scene: Tableau, faces: Sequence[int], shake: float = 0.7) -> Motion:
        """Take the shaker, rattle it out of sight, and put it back."""
        dice = self._scatter(faces, ())
        return undock(scene).then(lambda bare: wait(bare, shake)).then(lambda bare: dock(bare, dice))

    def look(self, scene: Tableau, seconds: float = 0.8) -> Motion:
        """Take the shaker to peek into it, and put it back some other way round."""
        yaw = self._random.uniform(0, math.tau)
        dice = [Pose(die.place * cmath.rect(1, yaw), turn(0, 0, yaw) @ die.rotation) for die in scene.dice]
        return undock(scene).then(lambda bare: wait(bare, seconds)).then(lambda bare: dock(bare, dice))

    def slam(self, scene: Tableau, faces: Sequence[int], keep: int | None = None, shake: float = 0.6) -> Motion:
        """Pick the dice up, shake them in the bare cup, and bring it down."""
        return pick_up(scene, keep).then(lambda bare: wait(bare, shake)).then(lambda bare: self.land(bare, faces))

    def land(self, scene: Tableau, faces: Sequence[int]) -> Motion:
        paths = [self._falling(end) for end in self._scatter(faces, scene.dice)]
        return Motion(
            self._random.uniform(0.35, 0.6),
            lambda u: replace(
                scene, dice=(*scene.dice, *(path(u) for path in paths)), opening=scene.opening * max(0.0, 1 - 4 * u)
            ),
        )

    def swirl(self, scene: Tableau, faces: Sequence[int], seconds: float = 1.0) -> Motion:
        """A throw in which the cup never leaves the window."""
        ends = self._scatter(faces, ())
        paths = [self._swirling(start, end, seconds) for start, end in zip(scene.dice, ends, strict=True)]
        return Motion(seconds, lambda u: replace(scene, dice=tuple(path(u) for path in paths)))

    def spin(self, scene: Tableau, faces: Sequence[int], seconds: float = 3.0) -> Motion:
        """A throw whose last die spins on a corner long after the other has stopped."""
        thrown = self.slam(scene, faces)
        total, last = thrown.seconds + seconds, thrown.end.dice[-1]

        def scene_at(u: float) -> Tableau:
            now, left = thrown.scene_at(min(1.0, u * total / thrown.seconds)), (1 - u) * total
            if left > seconds + 0.3:
                return now
            lean = 0.68 * min(1.0, left / 0.15)
            rotation = turn(0, 0, 9 * left + 5 * left**2) @ turn(lean, lean, 0) @ last.rotation
            return replace(now, dice=(*now.dice[:-1], replace(now.dice[-1], rotation=rotation)))

        return Motion(total, scene_at)

    def cock(self, scene: Tableau, faces: Sequence[int]) -> Motion:
        """A throw whose last die ends up leaning on an edge."""
        lean = self._random.uniform(0.55, 0.75)

        def topple(flat: Tableau) -> Motion:
            die = flat.dice[-1]
            # It leans away from the middle, as it would against the cup's wall.
            axis = lean * cmath.rect(1, cmath.phase(die.place) + math.pi / 2)
            cocked = replace(die, rotation=turn(axis.real, axis.imag, 0) @ die.rotation)
            return wait(replace(flat, dice=(*flat.dice[:-1], cocked)), 0.05)

        return self.slam(scene, faces).then(topple)

    def slide(self, scene: Tableau, seconds: float = 0.8, rattle: float = 0.5) -> Motion:
        """The base is pushed across the table: the dice shift, turn a little and rattle, on the same faces."""
        yaws = [self._random.uniform(-0.5, 0.5) for _ in scene.dice]
        shift = self._shift(scene.dice, (), self._random.uniform(0.1, 0.9) * self._side)

        def scene_at(u: float) -> Tableau:
            eased = u * u * (3 - 2 * u)
            jitter = rattle * math.sin(math.pi * u) * complex(math.sin(131 * u * seconds), math.sin(83 * u * seconds))
            dice = [
                Pose(die.place + shift * eased + jitter, turn(0, 0, yaw * eased) @ die.rotation)
                for die, yaw in zip(scene.dice, yaws, strict=True)
            ]
            return replace(scene, dice=tuple(dice), light=1 + 0.15 * math.sin(2 * math.pi * u))

        return Motion(seconds, scene_at)

    def knock(self, scene: Tableau, seconds: float = 0.2) -> Motion:
        """The table is bumped, and one die hops over on to its next face."""
        index = self._random.randrange(len(scene.dice))
        die, others = scene.dice[index], scene.dice[:index] + scene.dice[index + 1 :]
        shift = self._shift([die], others, 0.7 * self._side)
        edge = next(axis for axis in die.rotation.T if abs(axis[2]) < 0.5) * math.pi / 2

        def scene_at(u: float) -> Tableau:
            rolled = Pose(die.place + shift * u, turn(*(edge * u)) @ die.rotation, 12 * u * (1 - u))
            return replace(scene, dice=(*others[:index], rolled, *others[index:]))

        return Motion(seconds, scene_at)

    def _fits(self, place: complex, others: Sequence[Pose]) -> bool:
        return abs(place) <= self._reach and all(abs(place - other.place) > 1.36 * self._side for other in others)

    def _scatter(self, faces: Sequence[int], lying_there: Sequence[Pose]) -> list[Pose]:
        poses: list[Pose] = []
        tries = 0
        while len(poses) < len(faces):
            tries += 1
            place = self._direction() * self._reach * math.sqrt(self._random.random())
            if tries > 200:
                # Big dice can leave no room: the newcomer goes to the wall.
                place = self._direction() * self._reach
            if tries > 400 or self._fits(place, [*lying_there, *poses]):
                poses.append(Pose(place, lying(faces[len(poses)], self._random.uniform(0, math.tau))))
        return poses

    def _shift(self, dice: Sequence[Pose], others: Sequence[Pose], distance: float) -> complex:
        """A step that these dice have room for: shorter than asked if they are hemmed in."""
        for attempt in range(40):
            shift = self._direction() * distance * 0.92**attempt
            if all(self._fits(die.place + shift, others) for die in dice):
                return shift
        return 0j

    def _direction(self) -> complex:
        return cmath.rect(1, self._random.uniform(0, math.tau))

    def _falling(self, end: Pose) -> Path:
        start = self._direction() * self._reach * 0.7
        axis = self._direction() * self._random.uniform(7, 12)

        def path(u: float) -> Pose:
            left = (1 - u) ** 1.3
            bounce = 45 * (1 - u) ** 3 * abs(math.cos(2.5 * math.pi * u))
            rotation = turn(axis.real * left, axis.imag * left, 2 * left) @ end.rotation
            return Pose(end.place + (start - end.place) * left, rotation, bounce)

        return path

    def _swirling(self, start: Pose, end: Pose, seconds: float) -> Path:
        laps = max(1, round(2.5 * seconds))
        axis = self._direction() * math.tau * 2 * laps
        sweep = cmath.phase(end.place) - cmath.phase(start.place) + math.tau * laps

        def path(u: float) -> Pose:
            eased = 0.6 * u + 0.4 * u * u * (3 - 2 * u)
            radius = abs(start.place) * (1 - u) + abs(end.place) * u
            radius += (0.9 * self._reach - radius) * math.sin(math.pi * u)
            rotation = turn(axis.real * eased, axis.imag * eased, 0) @ (start if u < 0.5 else end).rotation
            return Pose(cmath.rect(radius, cmath.phase(start.place) + sweep * eased), rotation)

        return path
