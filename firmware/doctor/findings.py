"""What a check concludes, in words for the terminal and the page; and the person who can see what no sensor can."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from pathlib import Path

from kinito.engine.codec import Json
from kinito.engine.errors import KinitoError
from kinito.web.messages import LANGUAGES, entries, messages

SYSTEM = {"darwin": "mac", "win32": "windows"}.get(sys.platform, "linux")


class Grade(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    outcome: Grade
    code: str  # of its words, under its outcome in data/words.toml
    values: Mapping[str, object] = field(default_factory=dict)
    detail: str = ""  # a driver's own message, in English

    def words(self, language: str) -> str:
        """A fault that the doctor has no words of its own for is told as the phones' banner tells it."""
        own = words(f"{self.outcome}.{self.code}", language, **self.values)
        return own or messages(language).get(f"health.{self.code}", self.code)

    @property
    def text(self) -> str:
        """In English, as exactly as it can be put."""
        return self.detail or self.words("en")

    def view(self) -> Json:
        said = {language: self.words(language) for language in LANGUAGES}
        return {"outcome": self.outcome, "code": self.code, "words": said, "detail": self.detail}


def ok(code: str, **values: object) -> Finding:
    return Finding(Grade.OK, code, values)


def failed(code: str, detail: str = "", **values: object) -> Finding:
    return Finding(Grade.FAILED, code, values, detail)


def skipped(code: str, **values: object) -> Finding:
    return Finding(Grade.SKIPPED, code, values)


class Unusable(Exception):
    """A part is broken or absent, so the checks that need it are skipped."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


@contextmanager
def blaming(code: Callable[[], str] | str) -> Iterator[None]:
    """Turns a driver's error into a finding."""
    try:
        yield
    except KinitoError as error:
        raise Unusable(failed(code if isinstance(code, str) else code(), str(error))) from error


@cache
def catalogue() -> dict[str, list[str]]:
    return entries(Path(__file__).parent / "data" / "words.toml")


def words(key: str, language: str, **values: object) -> str:
    """For this system, if they differ. Empty if there are none."""
    texts = catalogue().get(f"{key}_{SYSTEM}") or catalogue().get(key)
    return texts[LANGUAGES.index(language)].format(**values) if texts else ""


class Person:
    """Whoever is at the terminal. Each method takes a key under `ask`. Raises EOFError if they have gone."""

    def __init__(self, language: str) -> None:
        self._language = language

    def tell(self, key: str, **values: object) -> None:
        print(self._prompt(key, **values), flush=True)

    def wait_for(self, key: str) -> None:
        input(f"{self._prompt(key)} ")

    def confirms(self, key: str, **values: object) -> bool:
        while True:
            answer = input(f"{self._prompt(key, **values)} {words('ask.yes_or_no', self._language)} ").strip().lower()
            if answer in ("y", "yes", "s", "si", "sí"):
                return True
            if answer in ("n", "no"):
                return False

    def _prompt(self, key: str, **values: object) -> str:
        return f"  > {words(f'ask.{key}', self._language, **values)}"
