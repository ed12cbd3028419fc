"""Spanish as it sounds rather than as it is written, so that "quinito" and "kinito" are one word."""

import re
import unicodedata

VOWELS = frozenset("aeiou")

# In order. The capitals keep "ch" and the hard "g" away from the later rules.
_SAME_SOUND = [
    (re.compile(written), sound)
    for written, sound in [
        ("ch|tx", "C"),
        ("h", ""),
        ("gu(?=[ei])", "G"),
        ("g(?=[ei])", "j"),
        ("G", "g"),
        ("c(?=[ei])|z", "s"),
        ("qu|q|c", "k"),
        ("v", "b"),
        ("ll|y", "i"),
    ]
]


def sound_of(text: str) -> str:
    """Empty if the text has no Latin letter or digit."""
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text.casefold()))
    for written, sound in _SAME_SOUND:
        letters = written.sub(sound, letters)
    return letters


def sounds_of_piece(piece: str) -> set[str]:
    """The sounds that part of a word may have: a last "c" or "g" depends on the letter after it."""
    return {sound_of(piece), sound_of(f"{piece}e")[:-1], sound_of(f"{piece}h")} - {""}
