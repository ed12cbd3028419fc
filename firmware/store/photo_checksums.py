"""What each photo held when it was written, so that its loss is noticed. The photos themselves stay plain JPEGs.

A checksum is the name of an empty file, such as `3-17.jpg.0a1b2c3d`: it has no contents to decay, and needs no sync.
"""

import zlib
from contextlib import suppress
from pathlib import Path


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


class PhotoChecksums:
    """Never raises: a photo with no checksum is taken as it is."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sums: dict[str, str] = {}

    def load(self) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                self._sums[path.stem] = path.suffix.removeprefix(".")

    def knows(self, photo: Path) -> bool:
        return photo.name in self._sums

    def keep(self, photo: Path, jpeg: bytes) -> None:
        """After the photo is written, so that a power cut between the two raises no alarm."""
        self._sums[photo.name] = checksum = _checksum(jpeg)
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            (self._folder / f"{photo.name}.{checksum}").touch()

    def forget(self, photo: Path) -> None:
        """Before the photo is replaced or deleted."""
        if checksum := self._sums.pop(photo.name, None):
            with suppress(OSError):
                (self._folder / f"{photo.name}.{checksum}").unlink()

    def fits(self, photo: Path, content: bytes | None) -> bool:
        checksum = self._sums.get(photo.name)
        return checksum is None or (content is not None and _checksum(content) == checksum)
