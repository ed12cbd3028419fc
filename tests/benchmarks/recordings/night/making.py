"""One night on the built cup, seen from under the window."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.recordings import files, hands
from benchmarks.recordings.camera import Camera
from benchmarks.recordings.climb import NAMES
from benchmarks.recordings.night.cast import Cast
from benchmarks.recordings.night.plan import plan_night
from benchmarks.recordings.night.script import write_night
from benchmarks.recordings.night.stage import Stage
from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.tray import Tray
from benchmarks.recordings.voices import backgrounds, clips_for


def _act_round(stage, written):
    """The round's truth, and its part of the timeline."""
    timeline = [stage.act(beat) for beat in written.beats]
    stage.wait(2.5, 4.5)  # somebody drinks
    truth = {
        "began": timeline[0]["at"],
        "ending": written.plan.ending,
        "incidents": written.plan.incidents,
        "opener": written.opener,
        "away": written.away,
        "results": [
            {"at": beat["at"], "until": timeline[-1]["until"], **beat["result"]}
            for beat in timeline
            if "result" in beat
        ],
        "script": written.lines,
    }
    return truth, timeline


def act(stage, written):
    """The truth of the rounds."""
    stage.wait(2.5, 3.5)
    rounds, timelines = zip(*(_act_round(stage, each) for each in written), strict=True)
    return {"seconds": round(stage.now, 2), "rounds": rounds, "timeline": [beat for part in timelines for beat in part]}


def film(folder, written, habit, speak, rng):
    """Acts out the rounds and writes their video. Returns their truth, the presses and the dice's clicks."""
    size = rng.choice([0.014, 0.016, 0.016])
    tray = Tray(size, rng)
    while not tray.top():
        tray = Tray(size, rng)
    stage = Stage(tray, habit, speak)
    truth = {"habit": habit, **act(stage, written)}
    files.write_video(folder, Camera(size, rng).yuv_pictures(tray.shots), "yuv420p", crf=23, preset="ultrafast")
    return truth, stage.presses, tray.clicks


def make_night(folder, seed, voices):
    rng, clips = np.random.default_rng(seed), clips_for(seed, voices)
    (rules, plans), room, habit = plan_night(seed), list(ROOMS)[seed % 3], hands.HABITS[seed % 5]
    players = NAMES[: rng.integers(4, 7)]
    written, drinks = write_night(rules, players, plans, seed)
    with tempfile.TemporaryDirectory() as scratch:
        cast = Cast(clips, rules, players, Path(scratch), rng)
        truth, presses, clicks = film(folder, written, habit, cast.speak, rng)
        files.write_sound(folder, mix(room, truth["seconds"], cast.said, clicks, backgrounds(voices, clips), rng))
    files.write_setting(folder, rules, players, "below", presses)
    files.write_truth(folder, {"room": room, "drinks": drinks, **truth})
