"""What players do to the cup and the dice on a `Tray`."""

import numpy as np

from benchmarks.recordings.shots import EMPTY, EXPOSURE, FPS, Shot

HABITS = ["plate", "slam", "shake", "plate", "drop"]  # by seed; the plate is the way that the cup is built for
HANDED_ON = "handed on"  # as the plate, but the base stays and only the shaker goes round
SLAM, DOCK = 4.0, 3.1  # the strength of their clicks
FINGERS_RISE = 0.35  # seconds


def throw(tray, habit):
    if habit == "plate":
        carry(tray, shaken=True)
    elif habit == "slam":
        pick_up(tray)
        slam(tray)
    else:
        if habit == "drop":
            pick_up(tray)
            drop_and_cover(tray)
        shake(tray, tray.rng.integers(1, 4))


def look(tray, habit):
    if habit == "plate" and tray.rng.random() < 0.3:
        carry(tray, shaken=False)
    else:
        peek(tray)


def lift_cup(tray):
    start = tray.cup_off
    tray.run(tray.rng.uniform(0.2, 0.4), cup=lambda gone: start + (1 - start) * gone)
    tray.cup_off = 1.0


def cover(tray, seconds):
    tray.run(seconds, cup=lambda gone: 1 - gone)
    tray.cup_off = 0.0


def pick_up(tray):
    """Fingers take the dice, together or one after the other."""
    lift_cup(tray)
    rest, away = tray.poses(), np.array([*tray.rng.normal(0, 0.05, 2), 0.14])
    grips = [0.3, 0.3 + tray.rng.choice([0, tray.rng.uniform(0.3, 0.6)])]

    def poses(time):
        risen = [max(0, time - grip) / FINGERS_RISE for grip in grips]
        return [(turn, centre + away * up**2) for (turn, centre), up in zip(rest, risen, strict=True) if up < 1]

    for frame in range(round((max(grips) + FINGERS_RISE) * FPS)):
        time = frame / FPS
        above = np.array([0, 0, 0.005 + max(0, 0.3 - time) * 0.2])
        tips = [
            centre + turn[:, int(np.argmin(abs(turn[2])))] * side * (tray.size / 2 + 0.006) + above
            for turn, centre in poses(time)[:1]
            for side in (-1, 1)
        ]
        tray.shots.append(Shot([poses(time), poses(time + EXPOSURE)], 1.0, tips))


def wait_empty(tray, seconds):
    tray.shots += [EMPTY] * round(seconds * FPS)


def slam(tray):
    """The dice are shaken in the cup, in the air, and the cup is brought down on the window."""
    seconds = tray.rng.uniform(1.2, 2.5)
    rattles = tray.rng.uniform(0.4, seconds - 0.2, int(25 * seconds))
    tray.clicks += [(tray.now + time, tray.rng.uniform(0.1, 0.4)) for time in rattles]
    wait_empty(tray, seconds)
    tray.clicks.append((tray.now + 0.07, SLAM))
    tray.release(0.04, tray.rng.uniform(0.6, 1.2))
    cover(tray, 0.1)
    tray.settle()


def drop_and_cover(tray):
    """The dice are dropped on the open window, and the cup is put over them."""
    wait_empty(tray, tray.rng.uniform(0.4, 1.0))
    tray.release(0.025, 0.1)
    tray.settle()
    tray.run(tray.rng.uniform(0.2, 0.7))
    cover(tray, 0.3)
    tray.run(tray.rng.uniform(0.2, 0.5))


def shake(tray, spurts):
    """The whole base is shaken with the cup held on it."""
    for spurt in range(spurts):
        _spurt(tray)
        if spurt < spurts - 1:
            tray.run(tray.rng.uniform(0.2, 0.7))
    tray.settle()


def _spurt(tray):
    seconds, hertz = tray.rng.uniform(0.5, 0.9), tray.rng.uniform(4, 6)
    reach, phase = tray.rng.uniform([10, 10, 18], [22, 22, 30]), tray.rng.uniform(0, 6, 3)

    def push(gone):
        return reach * np.sin(2 * np.pi * hertz * seconds * gone + phase) * np.sin(np.pi * gone) ** 0.3

    tray.run(seconds, push)


def carry(tray, shaken):
    """The cup leaves the base on its clear plate, is shaken or only looked into, and comes back another way round."""
    take_away(tray)
    bring_back(tray, shaken)


def take_away(tray):
    _travel(tray, 0, 1)


def bring_back(tray, shaken):
    gone = len(tray.shots)
    if shaken:
        shake(tray, tray.rng.integers(1, 3))
    else:
        tray.run(tray.rng.uniform(1, 2))
    tray.shots[gone:] = [EMPTY] * (len(tray.shots) - gone)
    tray.turn(tray.rng.integers(-4, 5))
    _travel(tray, 1, 0)
    tray.clicks.append((tray.now, DOCK))


def _travel(tray, start, end):
    shares = np.linspace(start, end, tray.rng.integers(8, 14))
    away, poses = np.array([*tray.rng.normal(0, 0.08, 2), 0.12]), tray.poses()
    for share in shares:
        ends = [[(turn, centre + away * far**2) for turn, centre in poses] for far in (share, share * 1.03)]
        tray.shots.append(Shot(ends, min(1, 1.5 * share)))


def peek(tray):
    tilt = tray.rng.uniform(0.3, 0.7)
    tray.run(tray.rng.uniform(0.8, 1.6), cup=lambda gone: tilt * min(1, 4 * gone, 4 - 4 * gone))
    tray.cup_off = 0.0


def slide(tray):
    """The base is pushed to the next player, hard enough at times for the dice to skid."""
    bearing, strength = tray.rng.uniform(0, 2 * np.pi), tray.rng.uniform(2, 6)
    way = np.array([np.cos(bearing), np.sin(bearing), 0])
    tray.run(tray.rng.uniform(0.5, 0.9), lambda gone: way * strength * np.sin(2 * np.pi * gone))
    tray.settle()
