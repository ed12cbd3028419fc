"""Writes a recording's folder, as `kinito replay` reads it, and its truth.json."""

import json

import av
import soundfile

from benchmarks.recordings.shots import FPS
from benchmarks.recordings.voices import RATE


def write_video(folder, pictures, colours, crf, preset="veryfast"):
    folder.mkdir(parents=True, exist_ok=True)
    with av.open(str(folder / "camera.mp4"), "w") as video:
        stream = video.add_stream("libx264", FPS, {"crf": str(crf), "preset": preset, "threads": "1"})
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, colours)
            if number == 0:
                stream.width, stream.height = frame.width, frame.height
            video.mux(stream.encode(frame))
        video.mux(stream.encode())


def borrow_video(folder, other):
    """`other` is the folder that holds it, from this one."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "camera.mp4").unlink(missing_ok=True)
    (folder / "camera.mp4").symlink_to(other / "camera.mp4")


def write_sound(folder, sound):
    soundfile.write(folder / "microphone.flac", sound, RATE)


def press(at, seconds=0.15, button="big"):
    return {"at": round(at, 2), "button": button, "seconds": round(seconds, 2)}


def write_setting(folder, rules, players, view, presses):
    setting = {"format": 1, "rules": rules, "players": players, "view": view, "presses": presses}
    (folder / "recording.json").write_text(json.dumps(setting))


def write_truth(folder, truth):
    """Last of all: a folder without it is unfinished, and is made again."""
    (folder / "truth.json").write_text(json.dumps(truth))


def made(out, seeds, make):
    """The folder of each seed, after calling `make(folder, seed)` for those that are not there yet."""
    folders = [out / f"{seed:04}" for seed in seeds]
    for seed, folder in zip(seeds, folders, strict=True):
        if not (folder / "truth.json").exists():
            print(f"Making {folder}", flush=True)
            make(folder, seed)
    return folders
