"""The labelled wordings of samples/wordings.toml, each with players' names filled in."""

import tomllib
from random import Random
from typing import NamedTuple

from kinito.engine.phrases import NOBODY, SPEAKER, UNKNOWN_NAME, Intent
from support.shared import ROOT

TALK = "talk"
# Those to tune on, and those to measure with.
TABLES = (
    ("Ana", "Bea", "Caro", "Dani", "Sandra", "Íñigo", "Maite", "José Luis", "Eustaquio", "Jenny", "Rubén", "Covadonga"),
    ("Lucía", "Nando", "Aitana", "Borja", "Chus", "Valvanuz", "Guille", "Pili", "Kevin", "Mari Paz", "Tomás", "Rocío"),
)
_NOT_PLAYERS = {SPEAKER: "me", NOBODY: "nobody", UNKNOWN_NAME: "stranger"}


class Wording(NamedTuple):
    text: str
    meaning: str
    rules: str
    names: tuple


def wordings(held_out):
    listed, names = tomllib.loads((ROOT / "tests/samples/wordings.toml").read_text("utf-8")), TABLES[held_out]
    for rules, meanings in listed.items():
        for meaning, texts in meanings.items():
            for text in texts[held_out::2]:
                cast = dict(zip("ABC", Random(text).sample(names, 3), strict=True))
                meant = " ".join(cast.get(word, word) for word in meaning.split())
                yield Wording(text.format(**cast), meant, rules, names)


def described(phrase):
    if phrase is None:
        return TALK
    what = str(phrase.claim or phrase.relative) if phrase.intent is Intent.CLAIM else phrase.intent
    who = [_NOT_PLAYERS.get(name, name) for name in (phrase.target, *phrase.targets) if name]
    how = [flag for flag in ("passing", "correcting", "returning") if getattr(phrase, flag)]
    return " ".join([what, *["y subiendo"] * phrase.rising, *who, *how])
