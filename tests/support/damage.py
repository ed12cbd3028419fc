"""A night's data folder, what a failing card does to it, and what the cup must then still do."""

import os
import shutil
import sqlite3
from argparse import Namespace
from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np

from kinito.engine import actions
from kinito.firmware.cli.options import load_settings
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.store.photos import Photos
from kinito.firmware.store.spares import Spares
from kinito.firmware.store.switches import SWITCHES_FILE, read_switches, write_switches
from kinito.firmware.store.table_code import table_code
from kinito.vision import Calibration
from support.bench import Bench

JOURNAL, LOG, BOOKMARK = "journal.sqlite3", "journal.sqlite3-wal", "bookmark.json"
PAGE = 16384
KINDS = ("a flipped bit", "a flipped bit in a header", "a cut", "a zeroed page", "an emptied file", "a missing file")
_ODDS = (8, 6, 3, 3, 0.3, 0.3)


def play_rounds(bench, rounds, photo=None):
    """Ana lies and is caught."""
    for _ in range(rounds):
        bench.table.apply(actions.Throw((1, 5)), photo)
        bench.run()
        assert bench.tap("claim", claim="siete") is None
        assert bench.tap("lift") is None


def stored_steps(folder):
    with closing(sqlite3.connect(folder / JOURNAL)) as connection:
        return dict(connection.execute("SELECT id, record FROM steps"))


def read_settings(folder):
    """As `kinito play` does. Returns all that the small files give, and what the phones are told of them."""
    spares = Spares(folder)
    settings = load_settings(Namespace(data=folder, config=None), spares)
    for name in (CALIBRATION_FILE, SWITCHES_FILE):
        spares.mend(folder / name)
    files = (folder / settings.table.rules, folder / CALIBRATION_FILE)
    contents = [path.read_bytes() if path.exists() else None for path in files]
    kept = (contents, read_switches(folder), table_code(folder, spares))
    return (replace(settings.table, rules=""), settings.server, *kept), spares.mishaps


class Night:
    """The folder as a kill or a clean stop leaves it: a deleted game, an ended one, and one being played."""

    def __init__(self, folder, rounds, killed):
        self.folder = folder
        folder.mkdir()
        (folder / "config.toml").write_text('[table]\nseats = 6\nrules = "house.toml"\n\n[server]\nport = 80\n')
        (folder / "house.toml").write_text('name = "de la casa"\nbased_on = "sumas"\nduel_throws = 2\n')
        Calibration(window=None, empty=np.full((32, 32), 90, np.uint8), focus=15.0).save(folder / CALIBRATION_FILE)
        write_switches(folder, {"quiet": True})
        self.settings, _ = read_settings(folder)
        with Bench(folder, names=("Zoe", "Yago")) as bench:
            play_rounds(bench, 6)
            for game in (0, 1):
                bench.tap("new_game", players=[{"name": "Ana"}, {"name": "Bea"}])
                assert game or bench.tap("delete_game", game=1) is None
                play_rounds(bench, rounds if game else 1, None if game else b"\xff\xd8 a photo" * 50)
            self.state, self.game = bench.view["state"], bench.game
            self.files = self._files()
        if not killed:
            self.files = self._files()
        self.steps = stored_steps(folder)
        # Where each step lies whole, found without the cup's own code.
        self._places = {
            name: {key: list(_places_of(record, self.files[name][0])) for key, record in self.steps.items()}
            for name in (JOURNAL, LOG)
            if name in self.files
        }

    def _files(self):
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return {
            path.relative_to(self.folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns) for path in paths
        }

    def lay_out(self, changes, only=""):
        """`changes` are new contents, or None for no file. A card that fails does not move a file's date."""
        shutil.rmtree(self.folder)
        for name, (content, modified) in self.files.items():
            if name.startswith(only) and (content := changes.get(name, content)) is not None:
                (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                os.utime(path, ns=(modified, modified))

    def suffer(self, name, content):
        """Starts on the folder with this one file damaged, checks every promise, and says what came of it."""
        for names, start in (((JOURNAL, BOOKMARK), self._resume), (("photo",), self._check_photos)):
            if name.startswith(names):
                self.lay_out({name: content}, only=names)
                return start(name, content)
        self.lay_out({name: content}, only=("config", "house", "calibration", "switches", "table-code", "spares"))
        settings, mishaps = read_settings(self.folder)
        assert mishaps or settings == self.settings, "a setting changed in silence"
        assert content is None or settings == self.settings, "the spare was not used"
        return _outcome(settings != self.settings, mishaps)

    def _check_photos(self, name, content):
        photos = Photos(self.folder)
        photo = self.folder / next(other for other in self.files if other.startswith("photos/"))
        key = tuple(map(int, photo.stem.split("-")))
        assert photos.read(key) == (photo.read_bytes() if photo.exists() else None)
        is_lost = name.startswith("photos/") and content != self.files[name][0]
        assert photos.has_lost_some == is_lost, "a photo was lost in silence, or a whole one was said to be"
        return _outcome(is_lost, photos.has_lost_some)

    def _resume(self, name, content):
        with Bench(self.folder, names=None) as bench:
            assert _less_its_history(bench.game) == _less_its_history(self.game), "another game resumed"
            journal = bench.table.journal
            for _ in range(2):  # for the check, and then for the salvage
                journal.wait(60)
                journal.maintain()
            bench.run(5)
            resumed = bench.game
            assert bench.tap("throw", state=journal.last_id) is None and journal.is_saving
            warning, state = bench.view["health"]["storage"]["reason"], bench.view["state"]
        kept = stored_steps(self.folder)
        del kept[state]
        assert kept.items() <= self.steps.items(), "a step was changed, or a deleted one came back"
        assert self._whole(name, content) <= kept.keys(), "a whole step was dropped"
        assert kept != self.steps or resumed == self.game, "the salvaged rounds were not taken in"
        assert state > self.state, "a state id repeats"
        assert warning == "recovered" or (kept, warning) == (self.steps, None), "steps were lost in silence"
        return _outcome(kept != self.steps, warning)

    def _whole(self, damaged, content):
        whole = set()
        for name, places in self._places.items():
            data = (content or b"") if name == damaged else self.files[name][0]
            whole |= {key for key in places for at in places[key] if data.startswith(self.steps[key], at)}
        return whole


def _less_its_history(game):
    return {key: value for key, value in game.items() if key not in ("last_round", "can")}


def _outcome(is_lost, is_said):
    return "lost, and said" if is_lost else "mended" if is_said else "unharmed"


def _places_of(record, data):
    at = -1
    while (at := data.find(record, at + 1)) >= 0:
        yield at


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


def damaged(random, name, data):
    """The kind of damage and its place, and what is left."""
    if not data:
        return "a missing file", 0, None
    kind, at = random.choices(KINDS, _ODDS)[0], random.randrange(len(data))
    if kind == "a flipped bit in a header":
        first, stride = (32, PAGE + 24) if name == LOG else (0, PAGE)
        starts = [0, PAGE - 300, PAGE - 150, random.randrange(first, max(len(data), first + 1), stride)]
        at = (random.choice([*starts, *starts[-1:] * 2]) + random.randrange(random.choice((32, 150)))) % len(data)
    if kind == "a zeroed page":
        size = random.choice((512, 4096, PAGE))
        at -= at % size
        return kind, at, data[:at] + bytes(len(data[at : at + size])) + data[at + size :]
    left = {"a cut": data[:at], "an emptied file": b"", "a missing file": None}
    return kind, at, left[kind] if kind in left else flipped(data, at, random.randrange(8))


def batter(nights, name, random, times):
    """Counts the outcomes."""
    outcomes, having = Counter(), [night for night in nights if name in night.files]
    if len({night.files[name][0] for night in having}) == 1 or name.startswith(("spares", "table-code")):
        having = having[:1]  # how the cup stopped does not touch these
    tried = {}  # a short file has fewer than 2,000 places
    for turn in range(times):
        night = having[turn % len(having)]
        kind, at, content = damaged(random, name, night.files[name][0])
        try:
            if (case := (night, hash(content))) not in tried:
                tried[case] = night.suffer(name, content)
            outcomes[tried[case]] += 1
        except Exception as error:
            error.add_note(f"{kind} at byte {at} of {name}, in {night.folder.name}")
            raise
    return outcomes


def three_nights(parent):
    """After a kill the log holds either the whole game, or its end over what is left of earlier steps."""
    plans = {"stopped": (20, False), "killed early": (6, True), "killed late": (24, True)}
    return [Night(parent / name, *plan) for name, plan in plans.items()]
