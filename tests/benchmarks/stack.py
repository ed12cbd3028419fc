"""The dice reader through the model's own lamp, sheets and translucent cup, in a room's lights. All is path-traced.

Each build has its own filament, lamp, dice and camera's aim. It is calibrated once, in the dark or by day, and its
exposure then stays fixed, as on the Pi. Each throw is read in every light, and half have a hand round the cup.
"""

import argparse
import cmath
import math
import sys
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.light import camera, scenes
from kinito.firmware.senses.calibration import BRIGHTEST_FACE
from kinito.vision import Calibration, Reader
from kinito.vision.tracking.events import Calmed, Stirred
from kinito.vision.tracking.tracker import Tracker
from support.dice import outcome

THROWS_A_BUILD = 20
WHITE, BLACK = (0.82, 0.85, 0.85), (0.03, 0.03, 0.03)  # blue, green and red
DICE = [
    (WHITE, BLACK),
    ((0.04, 0.04, 0.6), WHITE),
    (BLACK, WHITE),
    ((0.55, 0.72, 0.8), BLACK),
    ((0.5, 0.12, 0.03), WHITE),
]
COLOURS = [(0.1, 0.1, 3), (0.2, 1.5, 0.2), (6, 0.4, 0.1), (3, 0.1, 2)]  # of about one lux
SPOT_DISTANCE = 2000
FPS = 15
ROOMS = ("dark room", "daylight", "terrace", "coloured lights", "flash")


def lights(room, random):
    """The lamp; then, in lux on the cup, the room's even light, a window and two spotlights."""
    white, (one, other) = np.ones(3), random.permutation(COLOURS)[:2]
    even, *spots = {
        "dark room": [5 * white, 0 * white, 0 * white, 0 * white],
        "daylight": [500 * white, 1500 * white, 0 * white, 0 * white],
        "terrace": [5000 * white, 5000 * white, 0 * white, 0 * white],
        "coloured lights": [30 * one, 0 * white, 500 * one, 500 * other],
        "flash": [300 * white, 0 * white, 3000 * white, 1000 * other],
    }[room]
    return np.array([white, even, *(spot * (SPOT_DISTANCE / 1000) ** 2 for spot in spots)])


class Build:
    def __init__(self, sizes, number, samples):
        self._sizes, self._samples = sizes, samples
        self.random = random = np.random.default_rng(number)
        scenes.seed(number)
        scattering = scenes.PALE if number % 3 else scenes.DENSE
        self._stage = scenes.build(sizes, scattering, lumens=random.uniform(40, 100))
        self._lens = camera.Lens(sizes, self._stage, cmath.rect(random.uniform(0, 1.5), random.uniform(0, 7)))
        self._edge = random.choice([sizes["smallest_die"], 14, 16, 16, 18, sizes["largest_die"]])
        self._bevel, self._pip = random.uniform(0.04, 0.16), random.uniform(0.075, 0.1)
        self._colours = DICE[number % len(DICE)]
        self._arrange_the_room()
        empty = self._lens.trace(samples)
        self._calibrate(empty, lights(ROOMS[number % 2], random))

    def _calibrate(self, empty, lit):
        """As `kinito calibrate` does: metered on dice, and then dimmed until their faces are not too bright."""
        with_dice = self.throw(hand=False)[1].under(lit)
        self.exposure = camera.metered(with_dice)
        for die in Reader().read(self.photograph(with_dice)).dice:
            face = np.median(cv2.getRectSubPix(with_dice.min(axis=2), (round(0.6 * die.size),) * 2, die.centre))
            while face * self.exposure >= (BRIGHTEST_FACE / 255) ** 2.2:
                self.exposure *= 0.7
        self.empty = np.uint8(np.median([self.photograph(empty.under(lit)) for _ in range(3)], axis=0))
        self.calibration = Calibration.from_empty(self.empty)

    def _arrange_the_room(self):
        random, rim = self.random, self._sizes["rim_z"]
        for number, elevation in enumerate((30, random.uniform(25, 85), random.uniform(25, 85))):
            place = camera.bearing(random.uniform(0, 360), elevation, SPOT_DISTANCE)
            scenes.aim(self._stage, number, place + np.array([0, 0, rim]), (0, 0, rim))

    def trace(self, hand):
        rim = self._sizes["rim_z"]
        self._stage[0]["hand"] = self.random.uniform(0, 7), hand * self.random.uniform(1.5, 2.4), rim + 12, rim + 52
        return self._lens.trace(self._samples)

    def throw(self, hand):
        """The top faces and their tracing. Half of the dice end against the wall."""
        random, edge, laid, tops = self.random, self._edge, [], []
        self._arrange_the_room()
        while len(laid) < 2:
            turn, towards = random.uniform(0, 2 * math.pi, 2)
            reach = scenes.furthest(self._sizes, edge, self._bevel, turn - towards)
            place = cmath.rect(reach * min(1, math.sqrt(random.uniform(0, 2))), towards)
            if laid and _overlap(laid[0], (place, turn), edge):
                laid, tops = [], []
                continue
            top = int(random.integers(1, 7))
            front, side = random.permutation([face for face in (1, 2, 3) if face not in (top, 7 - top)])
            faces = [front, 7 - front, side, 7 - side, top, 7 - top]
            shape = edge, self._bevel, self._pip
            scenes.lay(self._stage, self._sizes, len(laid), place, turn, *shape, *self._colours, faces)
            laid.append((place, turn))
            tops.append(top)
        return tuple(sorted(tops)), self.trace(hand)

    def photograph(self, lux):
        return camera.photograph(lux, self.exposure, self.random)


def _overlap(one, other, edge):
    """Whether two squares, each a place and a turn, have no side that parts them."""
    between = one[1] - other[1]
    room = edge / 2 * (1 + abs(math.cos(between)) + abs(math.sin(between)))
    offsets = [(one[0] - other[0]) * cmath.rect(1, -turn) for _, turn in (one, other)]
    return all(max(abs(offset.real), abs(offset.imag)) < room for offset in offsets)


def told_of_still_dice(build, bare, held):
    """What the tracker says while nothing but the light changes, and a hand comes and goes. It should say nothing."""
    random, tracker, at, told = build.random, Tracker(calibration=build.calibration), 0.0, []

    def film(scenes, seconds_each):
        nonlocal at
        for frames in scenes:
            for number in range(round(seconds_each * FPS)):
                at += 1 / FPS
                told.extend(type(event) for event in tracker.feed(frames[number % len(frames)], at))

    def frames(traced, room):
        lux = traced.under(lights(room, random))
        return [build.photograph(lux) for _ in range(2)]

    dark, day, terrace, one, other, flash = (frames(bare, room) for room in (*ROOMS[:4], *ROOMS[3:]))
    film([day], 3)
    told.clear()
    film([frames(held, "daylight"), day, dark, one, other, terrace, frames(held, "terrace"), dark], 3)
    film([one, other, dark] * 4, 0.4)
    film([flash, dark] * 15, 1 / FPS)
    film([dark], 1)
    return Counter(kind.__name__ for kind in told if kind not in (Stirred, Calmed))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100, help="the first build's seed")
    parser.add_argument("--builds", type=int, default=10)
    parser.add_argument("--throws", type=int, default=THROWS_A_BUILD, help="for each build")
    parser.add_argument("--samples", type=int, default=2, help="paths for each pixel")
    parser.add_argument("--out", type=Path, help="an existing folder for the pictures")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    sizes, outcomes, told = scenes.model_sizes(), defaultdict(Counter), Counter()
    for number in range(args.first, args.first + args.builds):
        build = Build(sizes, number, args.samples)
        reader = Reader(calibration=build.calibration)
        if args.out:
            cv2.imwrite(str(args.out / f"{number}-empty.png"), build.empty)
        for throw in range(args.throws):
            top, traced = build.throw(hand=throw % 2)
            for room in ROOMS:
                picture = build.photograph(traced.under(lights(room, build.random)))
                result = outcome(top, reader.read(picture).top)
                outcomes[room][result] += 1
                outcomes["a hand round it, in any light"][result] += throw % 2
                if args.out:
                    name = f"{number}-{throw:02}-{top[0]}{top[1]}-{room.split()[0]}-{result}.png"
                    cv2.imwrite(str(args.out / name), picture)
        said = told_of_still_dice(build, build.trace(hand=False), build.trace(hand=True))
        told += said
        window = build.calibration.window
        outcomes["calibration"]["unsure" if window is None or build.calibration.rim_cut_off else "right"] += 1
        print(
            f"  build {number}: {sum(outcomes[room]['right'] for room in ROOMS)} right so far; {dict(said)}", flush=True
        )
    print(f"traced, told of dice that lay still: {dict(told) or 'nothing'}")
    for room, counts in outcomes.items():
        print(f"traced, {room}: " + ", ".join(f"{counts[name]} {name}" for name in ("right", "unsure", "wrong")))
    is_poor = any(counts["wrong"] or counts["right"] < 0.98 * counts.total() for counts in outcomes.values())
    # A look that nobody took is harmless beside a lift or a throw.
    return int(is_poor or told.total() > told["Looked"])


if __name__ == "__main__":
    sys.exit(main())
