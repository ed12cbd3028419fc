"""One plain round on the built cup, seen from under the window."""

import numpy as np

from benchmarks.recordings import files, hands
from benchmarks.recordings.camera import Camera
from benchmarks.recordings.climb import LADDERS, NAMES, climb, verdict
from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.tray import Tray
from benchmarks.recordings.voices import CRIES, backgrounds, clips_for, seconds_of


def _play(tray, chosen, clips, habit, talking):
    """What is said, and the last dice; or None if any were cocked or turned over."""
    said, rng = [], tray.rng
    tray.run(rng.uniform(2.5, 3.5))
    for seat, clip in enumerate(chosen):
        hands.throw(tray, habit)
        tray.run(rng.uniform(0.4, 1.2))
        if not (dice := tray.top()):
            return None
        hands.look(tray, habit)
        tray.run(rng.uniform(0.2, 1.5))
        said.append((tray.now, seat, clip["file"]))
        tray.run(seconds_of(clip["file"]) + rng.uniform(-0.2, 0.5))
        hands.slide(tray)
        others = [other for other in clips if other["speaker"] != clip["speaker"] and other["kind"] != "phrase"]
        echoes = [other["file"] for other in others if other["claim"] == clip["claim"]]
        if talking and echoes and rng.random() < 0.3:  # the receiver says the claim over, in disbelief
            said.append((tray.now, seat + 1, echo := echoes[rng.integers(len(echoes))]))
            tray.run(seconds_of(echo))
        tray.run(rng.uniform(0.3, 2.0))
        if tray.top() != dice:
            return None
    return said, dice


def make_round(folder, seed, voices):
    rng, clips = np.random.default_rng(seed), clips_for(seed, voices)
    room, habit, rules = list(ROOMS)[seed % 3], hands.HABITS[seed % 5], list(LADDERS)[seed % 2]
    players, size = NAMES[: rng.integers(4, 7)], rng.choice([0.014, 0.016, 0.016])
    chosen, played = climb(clips, rules, rng.choice([1, 2, 2, 3, 3, 4]), rng), None
    while not played:
        tray = Tray(size, rng)
        played = _play(tray, chosen, clips, habit, ROOMS[room].talking)
    (said, dice), lifted_at = played, tray.now
    cries = [clip["file"] for clip in clips if clip["text"] in CRIES]
    button_forgotten = bool(cries) and seed % 7 == 0
    if button_forgotten or (cries and rng.random() < 0.4):
        said.append((tray.now, len(chosen), cries[rng.integers(len(cries))]))
    tray.run(rng.uniform(0.1, 0.6))
    hands.lift_cup(tray)
    tray.run(4)

    files.write_video(folder, Camera(size, rng).pictures(tray.shots), "rgb24", crf=24)
    files.write_sound(folder, mix(room, tray.now, said, tray.clicks, backgrounds(voices, clips), rng))
    files.write_setting(folder, rules, players, "below", [] if button_forgotten else [files.press(lifted_at)])
    truth = {
        "verdict": verdict(chosen, dice, rules, players),
        "room": room,
        "habit": habit,
        "lift": "spoken" if button_forgotten else "button",
        "lifted_at": round(lifted_at, 2),
        "seconds": round(tray.now, 2),
        "claims": [clip["claim"] for clip in chosen],
        "said": [[round(at, 2), file.name] for at, _, file in said],
    }
    files.write_truth(folder, truth)
