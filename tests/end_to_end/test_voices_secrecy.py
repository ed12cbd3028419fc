"""Voice vectors are never stored, logged or served.

Two nights differ only in the sign of every vector. That leaves each likeness as it was, so all else must be the same.
"""

import logging
import sqlite3
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import numpy as np

from kinito.firmware.inputs import Heard
from kinito.firmware.voice import likeness
from kinito.firmware.voice.listener import Speech
from support.recorded import PaintedTracker, RecordedNight, replayed
from support.voice import HumRecogniser

ROUNDS = (((2, 3), "ocho"), ((4, 6), "diez"))


def contents(folder):
    def read(path):
        if path.suffix == ".mkv":  # every video has a random id
            return path.stat().st_size
        if path.suffix != ".sqlite3":
            return path.read_bytes()
        with closing(sqlite3.connect(path)) as journal:  # its pages are salted
            return list(journal.iterdump())

    return {path.relative_to(folder): read(path) for path in folder.rglob("*") if path.is_file()}


def test_nothing_that_is_kept_logged_or_told_depends_on_a_voice_vector(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("kinito.firmware.senses.eye.Tracker", PaintedTracker)
    monkeypatch.setattr("kinito.firmware.table.scorekeeper.datetime", SimpleNamespace(now=lambda: datetime(2027, 1, 1)))
    caplog.set_level(logging.DEBUG)

    def traces(sign):
        folder, rng, voices, told = tmp_path / "cup", np.random.default_rng(0), [], []

        def voice(_recogniser, _sound):
            voices.append(tuple(sign * rng.normal(size=likeness.SIZE)))
            return voices[-1]

        monkeypatch.setattr(HumRecogniser, "voice", voice)
        caplog.clear()
        with RecordedNight(folder / "data", folder / "night") as night:
            night.table.subscribe(lambda news: told.append(repr(news)))
            night.new_game()
            for dice, claim in ROUNDS:
                night.throw(dice)
                night.say(claim)
                night.say("qué calor")
                night.press("big")
                told.append(night.view)
            night.stop()
        assert len(voices) == 2 * len(ROUNDS)
        account, kept = replayed(folder / "night").as_json(), contents(folder)
        assert sum(account["games"][0]["drinks"].values()) > 0
        folder.rename(tmp_path / str(sign))
        return kept, caplog.messages, told, account

    for one, other in zip(traces(1), traces(-1), strict=True):
        assert one == other


def test_printing_what_was_heard_leaves_the_vector_out():
    for heard in (Heard((), 0.5, 10, (0.123,)), Speech(0, 0.5, 10, (), (0.123,))):
        assert heard.voice == (0.123,) and "123" not in repr(heard)
