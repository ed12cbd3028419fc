"""Every step of every game. Trouble with the disk never stops play: steps wait in memory until they can be saved.

A damaged journal is set aside, and play goes on at once in a new one that starts with its latest steps. What takes
longer as a journal grows is done in the background: first copying the rest of any wreck, then checking the whole file.
"""

import logging
import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from kinito.engine.story import Skimmed
from kinito.firmware.store import database
from kinito.firmware.store.bookmark import Bookmark, read_bookmark, sync_bookmark, write_bookmark
from kinito.firmware.store.inspection import check_whole, inspect
from kinito.firmware.store.records import DamagedRecord, Entry, Row, pack, row_of, skim, unpack
from kinito.firmware.store.wreck import Wreck
from kinito.firmware.worker import JOIN_SECONDS, Worker

log = logging.getLogger(__name__)

T = TypeVar("T")

_REMEMBERED = 200
_BATCH = 500
_HIGHEST_ID = 2**63 - 1
# Ids skipped after a recovery, since the lost steps may have used them.
_LOST_IDS = 100_000
_SYNC_SECONDS = 2.0  # between syncs of the bookmark, at least
_BREATH_SECONDS = 0.01  # between slices of a wreck, for the table to take the lock


class Journal:
    """One thread writes; any may read. Raises NewerFormat, having changed nothing."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal.sqlite3"
        self.recovered = False
        self.salvages = 0  # finished ones: each may have brought back old steps
        self.trouble = ""
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._writable = self._locked_out = False
        self._damage = ""
        self._unsaved: dict[int, Row] = {}
        self._latest: OrderedDict[int, Entry] = OrderedDict()
        self._background: Worker | None = None
        self._closing = threading.Event()
        self._wrecks = Wreck.unfinished(self.path)
        self._bookmark = read_bookmark(folder)
        self._synced_state, self._sync_due = self._bookmark.state, 0.0
        self.last_id = self._bookmark.state
        self._is_checked = False
        try:
            self._take_in(inspect(self.path, self._bookmark))
            self._is_checked = not self.path.exists()
        except database.ERRORS as error:
            self._note(error)
            # Our ids could clash with those in a file that we cannot read, so that file is left alone.
            self._locked_out = not self._damage
        if self._damage or self._wrecks:
            self._recover()
        else:
            self._open()
        self.maintain()
        newest = self._newest()
        self.resumable = unpack(newest.record) if newest else None

    @property
    def is_saving(self) -> bool:
        return self._writable and not self._unsaved

    @property
    def is_salvaging(self) -> bool:
        """Older steps are still being copied from a damaged journal, so a game may not be all there yet."""
        return bool(self._wrecks)

    def append(self, *entries: Entry) -> None:
        """All of them in one transaction, on the disk when this returns unless `is_saving` is then false."""
        with self._lock:
            was_saving = self.is_saving
            self._take_in(map(pack, entries))
            self._latest.update((entry.step.id, entry) for entry in entries)
            while len(self._latest) > _REMEMBERED:
                self._latest.popitem(last=False)
            if was_saving:
                self._flush()

    def maintain(self) -> None:
        """Mends damage and tries the disk again. To be called every few seconds."""
        with self._lock:
            is_busy = self._background and self._background.running
            if self._damage and not is_busy:
                self._recover()
            if self._locked_out or self._damage:
                return
            if not self._writable:
                self._open()
            self._flush()
            if time.monotonic() >= self._sync_due:
                self._sync_bookmark()
            if self.is_saving and not is_busy and (self._wrecks or not self._is_checked):
                self._background = Worker.once("journal check", self._salvage_and_check)

    def wait(self, within: float = JOIN_SECONDS) -> None:
        """For the work in the background. The next `maintain` acts on what it found."""
        if self._background:
            self._background.join(within)

    def find(self, step_id: int) -> Entry | None:
        with self._lock:
            if entry := self._latest.get(step_id):
                return entry
            if row := self._unsaved.get(step_id):
                return unpack(row.record)
        return next(self._read(unpack, self._rows("SELECT record FROM steps WHERE id = ?", step_id)), None)

    def entries(self, game: int, latest: int = -1) -> list[Entry]:
        """A game's steps in order: all of them, or the latest few."""
        return list(self._read(unpack, self._newest_first(game, latest)))[::-1]

    def outlines(self, game: int) -> Iterator[Skimmed]:
        """A game's steps as `records.skim` gives them, the newest first, and never all in memory."""
        return self._read(skim, self._newest_first(game))

    def games(self) -> list[Entry]:
        """The last step of each game, the newest game first."""
        with self._lock:
            stored = self._rows("SELECT record FROM steps WHERE id IN (SELECT max(id) FROM steps GROUP BY game)")
            by_game = {row.game: row for row in sorted([*self._read(row_of, stored), *self._unsaved.values()])}
        return [unpack(by_game[game].record) for game in sorted(by_game, reverse=True)]

    def delete(self, game: int) -> bool:
        """Spends an id, so that the state moves on and no later step or game takes a deleted one's."""
        self.wait()  # a salvage would bring the game back, and a check keeps the log from being emptied
        with self._lock:
            if not self.is_saving or self._connection is None or self._wrecks or not self._is_checked:
                return False
            try:
                with self._connection:
                    self._connection.execute("DELETE FROM steps WHERE game = ?", (game,))
                    database.spend(self._connection, self.last_id + 1)
            except database.ERRORS as error:
                self._note(error)
                return False
            self.last_id += 1
            self._latest = OrderedDict((key, entry) for key, entry in self._latest.items() if entry.game != game)
            # The log and the bookmark still hold copies, which a recovery would bring back.
            database.empty_log(self._connection)
            self._move_bookmark()
            self._sync_bookmark()
            return True

    def close(self) -> None:
        """Damage that is not yet mended is left for the next start, which can tell the phones."""
        if not self._wrecks:
            self.wait()
        self._closing.set()
        self.wait()
        with self._lock:
            if self._unsaved and not self._locked_out:
                if not self._writable:
                    self._open()
                self._flush()
            self._sync_bookmark()
            self._disconnect()

    def _take_in(self, rows: Iterable[Row]) -> None:
        self._unsaved.update((row.id, row) for row in rows)
        self.last_id = max(self.last_id, max(self._unsaved, default=0))

    def _disconnect(self) -> None:
        if self._connection and self._writable and (self._damage or not self._is_checked):
            database.close_as_it_is(self._connection, self.path)
        elif self._connection:
            self._connection.close()
        self._connection, self._writable = None, False

    def _open(self) -> None:
        self._disconnect()
        try:
            if not self._locked_out:
                self._connection, self._writable = database.open_for_writing(self.path), True
                if self._is_checked:
                    database.allow_checkpoints(self._connection)
        except database.ERRORS as error:
            self._note(error)
        if self._connection is None:
            with suppress(*database.ERRORS):
                self._connection = database.open_for_reading(self.path)
        if not self._locked_out:
            self.last_id = max([self.last_id, *(last for (last,) in self._rows(database.LAST_ID))])

    def _flush(self) -> None:
        if self._connection is None or not self._writable:
            return
        if self._unsaved or self._bookmark.state != self.last_id:
            try:
                with self._connection:
                    database.insert(self._connection, sorted(self._unsaved.values()))
                    if self._connection.execute(database.LAST_ID).fetchone()[0] < self.last_id:
                        database.spend(self._connection, self.last_id)
            except database.ERRORS as error:
                self._note(error)
                if not self._damage:
                    self._open()  # closing folds the log into the file, which may free the room that is needed
                return
            self._unsaved.clear()
            self._move_bookmark()

    def _move_bookmark(self) -> None:
        self._bookmark = Bookmark(self.last_id, self._newest())
        write_bookmark(self.path.parent, self._bookmark)

    def _sync_bookmark(self) -> None:
        if self._synced_state != self._bookmark.state:
            sync_bookmark(self.path.parent)
            self._synced_state, self._sync_due = self._bookmark.state, time.monotonic() + _SYNC_SECONDS

    def _recover(self) -> None:
        """Takes a time that does not grow with the journal."""
        self._disconnect()
        if self._damage:
            try:
                self._wrecks.append(Wreck.set_aside(self.path))
                log.warning("The journal is damaged: %s. It is kept as %s.", self._damage, self._wrecks[-1].path)
                self._is_checked = True
            except OSError as error:
                log.warning("The journal is damaged: %s. It cannot be set aside: %s", self._damage, error)
                self.trouble, self._locked_out = str(error), True
                self._take_in(Wreck(self.path).latest())
        self._damage, self.recovered = "", True
        for wreck in self._wrecks:
            self._take_in(wreck.latest())
        self._take_in(map(pack, self._latest.values()))
        self._take_in(filter(None, [self._bookmark.newest]))
        self._open()
        self.last_id += _LOST_IDS

    def _salvage_and_check(self) -> None:
        try:
            while self._wrecks:
                if not self._salvage_a_slice(self._wrecks[-1]):
                    return
                if self._wrecks and self._closing.wait(_BREATH_SECONDS):
                    return
            if not self._is_checked:
                check_whole(self.path, self._closing.is_set)
            with self._lock:
                self._is_checked = True
                if self._connection:
                    database.allow_checkpoints(self._connection)
        except database.ERRORS as error:
            self._note(error)

    def _salvage_a_slice(self, wreck: Wreck) -> bool:
        rows = wreck.next_slice()
        with self._lock:
            if self._connection is None or not self.is_saving or self._damage:
                return False
            with self._connection:
                database.insert(self._connection, sorted(rows))
            # Old steps must not wait in the log: were it lost, the bookmark would not show it.
            database.empty_log(self._connection)
        wreck.advance()
        if wreck.is_read:
            wreck.finish()
            self.salvages += 1
            self._wrecks.remove(wreck)
        return True

    def _note(self, error: Exception) -> None:
        self.trouble = str(error)
        if database.is_damage(error) and not self._locked_out:
            self._damage = str(error)

    def _newest(self) -> Row | None:
        return max([*self._read(row_of, self._rows(database.NEWEST)), *self._unsaved.values()], default=None)

    def _newest_first(self, game: int, most: int = -1) -> Iterator[tuple[object]]:
        """The lock is let go between batches."""
        query = "SELECT id, record FROM steps WHERE game = ? AND id < ? ORDER BY id DESC LIMIT ?"
        below, left = _HIGHEST_ID, most if most > 0 else _HIGHEST_ID
        while size := min(left, _BATCH):
            with self._lock:
                found = {key: record for key, record in self._rows(query, game, below, size) if type(key) is int}
                found |= {row.id: row.record for row in self._unsaved.values() if row.game == game}
            batch = sorted((key for key in found if key < below), reverse=True)[:size]
            yield from ((found[key],) for key in batch)
            if len(batch) < size:
                return
            below, left = batch[-1], left - size

    def _rows(self, query: str, *values: int) -> list[Any]:
        with self._lock:
            try:
                return self._connection.execute(query, values).fetchall() if self._connection else []
            except OverflowError:  # no id is that large
                return []
            except database.ERRORS as error:
                self._note(error)
                return []

    def _read(self, reader: Callable[[object], T], rows: Iterable[tuple[object]]) -> Iterator[T]:
        for (record,) in rows:
            try:
                yield reader(record)
            except DamagedRecord as error:
                self._note(error)
