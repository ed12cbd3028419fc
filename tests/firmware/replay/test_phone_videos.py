"""A video from a phone is a recording too."""

import json
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
import soxr

from kinito.firmware.cli.main import main
from kinito.firmware.devices.recordings import VideoCamera
from kinito.firmware.replay.film import Film
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.voice.sound import RATE
from support.recorded import PaintedTracker, painted
from support.voice import HumRecogniser, hum, scene

# What a phone writes in the track's header when it is held so, and the quarter turns that its sensor then sees.
HELD = {"level": ((1, 0, 0, 1), 0), "upright": ((0, 1, -1, 0), 1), "upside down": ((-1, 0, 0, -1), 2)}


def matrix(a, b, c, d):
    return struct.pack(">9i", a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30)


def film(path, held="upright", sound_from=0.0):
    """A 2 and a 3 are thrown at 1 s, and "ocho" is said at 3 s."""
    turn, quarters = HELD[held]
    with av.open(str(path), "w") as container:
        video, audio = container.add_stream("libx264", 30), container.add_stream("aac", 48000, layout="stereo")
        video.width = video.height = 32
        video.codec_context.time_base = Fraction(1, 600)
        for at in np.cumsum([0, *np.random.default_rng(0).choice((20, 25, 80), 120)]):
            picture = np.rot90(painted((1, 5) if at < 600 else (0, 0) if at < 1000 else (2, 3)), quarters)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts, frame.time_base = int(at), Fraction(1, 600)
            container.mux(video.encode(frame))
        sound = soxr.resample(scene(3 - sound_from, hum("ocho"), 4), RATE, 48000)
        frame = av.AudioFrame.from_ndarray(np.stack([sound, sound]), "fltp", "stereo")
        frame.sample_rate, frame.pts, frame.time_base = 48000, round(sound_from * 48000), Fraction(1, 48000)
        container.mux([*audio.encode(frame), *audio.encode(), *video.encode()])
    head, _, track = path.read_bytes().partition(b"tkhd")
    path.write_bytes(head + b"tkhd" + track.replace(matrix(1, 0, 0, 1), matrix(*turn), 1))
    return path


@pytest.fixture
def replay(capsys, monkeypatch):
    monkeypatch.setattr("kinito.firmware.senses.eye.Tracker", PaintedTracker)
    monkeypatch.setattr("kinito.firmware.cli.replay.load_recogniser", lambda _: HumRecogniser())

    def run(*words):
        main(["replay", "--view", "below", *map(str, words)])
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("held", HELD)
def test_it_is_turned_upright(tmp_path, held):
    camera = VideoCamera(video := film(tmp_path / "IMG_1.MOV", held))  # as `kinito play --camera` opens it
    camera.open()
    for first in (next(Film(video).frames()), camera.capture()):
        assert np.abs(first.picture.astype(int) - painted((1, 5))).mean() < 5


def test_sound_that_starts_late_keeps_its_place(tmp_path):
    sound = np.concatenate(list(Film(film(tmp_path / "late.mp4", sound_from=1.5)).sound()))
    assert np.flatnonzero(np.abs(sound) > 0.02)[0] / RATE == pytest.approx(3, abs=0.1)


def test_the_players_and_rules_are_flags(tmp_path, replay):
    video = film(tmp_path / "IMG_1.MOV")
    assert "Iñaki claims ocho to Bea" in replay(video, "--players", "Iñaki, Bea")
    account = json.loads(replay(video, "--json", "--rules", "decenas"))
    assert (account["games"][0]["rules"], account["cut_short"]) == ("decenas", False)
    assert account["throws"] == [{"at": pytest.approx(1.7, abs=0.15), "top": [2, 3]}]


def test_or_a_description_beside_it(tmp_path, replay):
    film(tmp_path / "VID_2027.mp4")
    (tmp_path / "._VID_2027.mp4").touch()
    assert "Jugador 1 claims ocho" in replay(tmp_path)
    (tmp_path / "recording.json").write_text('{"players": ["Ana", "Bea"], "presses": [{"at": 6}]}')
    assert "Ana drinks 1" in replay(tmp_path)
    assert "Eva drinks 1" in replay(tmp_path, "--players", "Eva,Ana")
    assert open_recording(tmp_path).view.value == "above"


def test_a_video_that_was_only_half_sent_is_named(tmp_path, replay):
    video = film(tmp_path / "IMG_1.MOV")
    video.write_bytes(video.read_bytes()[:20_000])
    assert "IMG_1.MOV is not a video" in replay(video)
    assert "no folder or video" in replay(tmp_path / "IMG_2.MOV")
