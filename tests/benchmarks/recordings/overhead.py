"""One plain round under a webcam: a drawn, opaque cup is swirled, passed about, and lifted off a real photograph."""

import cv2
import numpy as np

from benchmarks.material import labels
from benchmarks.recordings import files
from benchmarks.recordings.climb import LADDERS, NAMES, climb, verdict
from benchmarks.recordings.room import mix
from benchmarks.recordings.shots import FPS
from benchmarks.recordings.voices import backgrounds, clips_for, seconds_of

WIDTH, HEIGHT, CUP_RADIUS = 800, 600, 190
MIDDLE = np.array([WIDTH, HEIGHT]) / 2
ARM, SKIN = np.array([120, 700]), (125, 150, 205)


def _cup_path(chosen, rng):
    """The cup's place and how far it is lifted, in each frame; what is said; and when the lift begins."""
    places, said, at = [], [], MIDDLE

    def rest(seconds):
        places.extend([(at, 0)] * round(seconds * FPS))

    rest(2)
    for seat, clip in enumerate(chosen):
        swirl = np.linspace(0, 2 * np.pi * rng.integers(3, 7), rng.integers(30, 55))
        places += [(at + rng.uniform(25, 45) * np.array([np.sin(angle), 1 - np.cos(angle)]), 0) for angle in swirl]
        rest(rng.uniform(0.4, 1))
        places += [(at + np.array([0, 14 * np.sin(angle)]), 0) for angle in np.linspace(0, np.pi, 35)]  # a peek
        rest(rng.uniform(0.2, 1.2))
        said.append((len(places) / FPS, seat, clip["file"]))
        rest(seconds_of(clip["file"]) + 0.3)
        to = MIDDLE + rng.uniform(-1, 1, 2) * [170, 80]
        places += [(at + (to - at) * share, 0) for share in np.linspace(0, 1, 20)]
        at = to
        rest(rng.uniform(0.6, 2))
    return places + [(at, min(1, frame / 12)) for frame in range(4 * FPS)], said, len(places) / FPS


def _pictures(places, photo, rng):
    scale = 1.95 * CUP_RADIUS / np.hypot(*photo.shape[:2])
    photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rim = np.concatenate([photo[0], photo[-1], photo[:, 0], photo[:, -1]])
    table = np.full((HEIGHT, WIDTH, 3), np.median(rim, axis=0), np.uint8)
    with_dice, (left, top) = table.copy(), (places[-1][0] - np.array(photo.shape[1::-1]) / 2).astype(int)
    with_dice[top : top + photo.shape[0], left : left + photo.shape[1]] = photo
    leather, grain = rng.integers(20, 110, 3), rng.integers(0, 4, (8, HEIGHT, WIDTH, 3), np.uint8)
    last = places[0][0]
    for at, lifted in places:
        picture, centre = (with_dice if lifted else table).copy(), (at + np.array([0, 900 * lifted])).astype(int)
        cv2.circle(picture, centre, CUP_RADIUS, leather.tolist(), -1, cv2.LINE_AA)
        cv2.circle(picture, centre, CUP_RADIUS - 30, (leather + 25).tolist(), -1, cv2.LINE_AA)
        if lifted or (at != last).any():
            cv2.line(picture, centre, centre + ARM, SKIN, 190, cv2.LINE_AA)
        last = at
        yield cv2.add(picture, grain[rng.integers(8)])


def make_round(folder, seed, voices, photos):
    """In one round of three nobody presses the button."""
    rng, clips = np.random.default_rng(seed), clips_for(seed, voices)
    rows = [row for row in labels(photos) if len(row["top"]) == 2 and row["view"] == "above"]
    row, rules, players = rows[rng.integers(len(rows))], list(LADDERS)[seed % 2], NAMES[:4]
    chosen, room = climb(clips, rules, rng.integers(1, 4), rng), ("quiet", "talk")[seed // 2 % 2]
    places, said, lifted_at = _cup_path(chosen, rng)
    presses = [files.press(lifted_at - 0.3)] if seed % 3 else []

    files.write_video(folder, _pictures(places, cv2.imread(str(photos / row["file"])), rng), "bgr24", crf=22)
    files.write_sound(folder, mix(room, len(places) / FPS, said, [], backgrounds(voices, clips), rng))
    files.write_setting(folder, rules, players, "above", presses)
    truth = {
        "verdict": verdict(chosen, sorted(map(int, row["top"])), rules, players),
        "room": room,
        "habit": "swirl",
        "lift": "button" if presses else "by hand",
        "seconds": round(len(places) / FPS, 2),
        "claims": [clip["claim"] for clip in chosen],
        "photo": row["file"],
    }
    files.write_truth(folder, truth)
