"""A file's text, however it was saved."""

import codecs
import re
import unicodedata
from pathlib import Path

import ftfy

from kinito.engine.errors import KinitoError

MAX_FILE_BYTES = 4_000_000  # a script of a hundred nights


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Composed, and with plain newlines."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise KinitoError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > limit:
        raise KinitoError(f"{path} is larger than the limit of {limit:,} bytes")
    try:
        text, _ = ftfy.guess_bytes(data.removeprefix(codecs.BOM_UTF8))
    except UnicodeError as error:
        raise KinitoError(f"{path} is cut short, or is not a text file") from error
    if "\0" in text:
        raise KinitoError(f"{path} is not a text file that the cup can read: save it as UTF-8")
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", "").removesuffix("\x1a"))
    return unicodedata.normalize("NFC", text)
