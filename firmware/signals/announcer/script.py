"""The sentences and names that have a clip, as `data/` lists them."""

import re
import tomllib
from functools import cache
from pathlib import Path

from kinito.engine.text import words

LANGUAGES = ("es", "en")  # in the order of the sentences' columns
DATA = Path(__file__).parent / "data"
CLIPS = DATA / "clips"
NAME = "{name}"


@cache
def sentences(language: str) -> dict[str, str]:
    """By `section.key`."""
    sections, column = tomllib.loads((DATA / "sentences.toml").read_text("utf-8")), LANGUAGES.index(language)
    return {f"{name}.{key}": texts[column] for name, section in sections.items() for key, texts in section.items()}


@cache
def names() -> dict[str, tuple[str, str]]:
    """Each name as it is spelled and its language, by its key."""
    lists = tomllib.loads((DATA / "names.toml").read_text("utf-8"))
    return {name_key(name): (name, language) for language, listed in lists.items() for name in listed.split()}


def name_key(name: str) -> str:
    return f"name.{words(name)}"


def clip_path(key: str, language: str) -> Path:
    return CLIPS / language / f"{key}.opus"


@cache
def ways(key: str) -> tuple[str, ...]:
    """The keys of every way to say a sentence, the plainest first."""
    return tuple(other for other in sentences(LANGUAGES[0]) if re.fullmatch(rf"{re.escape(key)}(_\d+)?", other))
