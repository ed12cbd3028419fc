"""Photos of revealed dice. A hidden throw's photo waits in memory, and never reaches the disk."""

import logging
import re
import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path

from kinito.firmware.disk import replace_file
from kinito.firmware.store.photo_checksums import PhotoChecksums
from kinito.firmware.worker import Worker

log = logging.getLogger(__name__)

MAX_BYTES = 50_000_000
_WAITING = 20

Key = tuple[int, int]  # game, throw


class Photos:
    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder = folder / "photos"
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._hidden: OrderedDict[Key, bytes] = OrderedDict()
        self._newest: tuple[Key, bytes] | None = None  # served even if the disk took none of it
        self._sizes: dict[Key, int] = {}  # the oldest first
        self._checksums = PhotoChecksums(folder / "photo-checksums")
        self.has_lost_some = False
        # There may be thousands, so start-up does not wait to count them.
        self._counting = Worker.once("photo count", self._count)

    def _count(self) -> None:
        with self._lock:
            self._checksums.load()
        with suppress(OSError):
            names = (re.fullmatch(r"(\d+)-(\d+)\.jpg", path.name) for path in self._folder.iterdir())
            for key in sorted((int(name[1]), int(name[2])) for name in names if name):
                with self._lock:
                    self._sizes[key] = self._path(key).stat().st_size

    def _path(self, key: Key) -> Path:
        return self._folder / f"{key[0]}-{key[1]}.jpg"

    def hold(self, key: Key, jpeg: bytes) -> None:
        self._hidden[key] = jpeg
        while len(self._hidden) > _WAITING:
            self._hidden.popitem(last=False)

    def reveal(self, key: Key) -> None:
        jpeg = self._hidden.pop(key, None)
        if jpeg is None:
            return
        self._counting.join()
        with self._lock:
            self._newest = key, jpeg
            while self._sizes and sum(self._sizes.values()) + len(jpeg) > self._max_bytes:
                self._remove(next(iter(self._sizes)))
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._checksums.forget(self._path(key))
                replace_file(self._path(key), jpeg)
                self._checksums.keep(self._path(key), jpeg)
                self._sizes[key] = len(jpeg)
            except OSError:
                self._remove(key)

    def has(self, key: Key) -> bool:
        """Or had: one that has gone is found out when it is read."""
        with suppress(OSError):
            is_newest = self._newest is not None and self._newest[0] == key
            return is_newest or self._checksums.knows(self._path(key)) or self._path(key).is_file()
        return False

    def read(self, key: Key) -> bytes | None:
        """A loss is said once. What is left of a damaged photo is served, since most of it may still show."""
        self._counting.join()
        with self._lock:
            if self._newest and self._newest[0] == key:
                return self._newest[1]
            path, jpeg = self._path(key), None
            with suppress(OSError):
                jpeg = path.read_bytes()
            if not self._checksums.fits(path, jpeg):
                log.warning("%s is damaged or gone.", path)
                self._checksums.forget(path)
                self.has_lost_some = True
            return jpeg

    def delete_game(self, game: int) -> None:
        self._counting.join()
        with self._lock:
            for key in [key for key in self._sizes if key[0] == game]:
                self._remove(key)
            if self._newest and self._newest[0][0] == game:
                self._newest = None

    def _remove(self, key: Key) -> None:
        self._sizes.pop(key, None)
        self._checksums.forget(self._path(key))
        with suppress(OSError):
            self._path(key).unlink()
