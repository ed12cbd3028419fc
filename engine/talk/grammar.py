"""Patterns of words, followed one sound at a time. There are far too many sayings to list, so none is spelled out
until the recogniser begins it.

A pattern has words, `(one|other)`, `[optional|also optional]`, `<a_part>` and `{a_tag}` or `{a_tag=value}`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from kinito.engine.talk.spelling import VOWELS, sound_of

Tags = tuple[tuple[str, str], ...]

_MOST_ODDS = 3e4
_PREFIXES_KEPT = 5000
_MOST_SOUNDS = 150  # more than any saying has


@dataclass(frozen=True, eq=False)
class Term:
    """One word, or none. `odds` is how many times likelier it is at a table than the speech model thinks."""

    sounds: str = ""
    tags: Tags = ()
    odds: float = 1


@dataclass(frozen=True, eq=False)
class Either:
    ways: tuple["Pattern", ...]


Pattern = tuple[Term | Either, ...]

# Between words, the model often drops a word of one vowel, or hears a long "a" as two.
_SWALLOWED = 0.3
_STRAY = Term("a", odds=0.3)
# Weak sounds that it takes for others, where no other word comes of it: "pebo", "deshar", "marcado".
_SLIPS, _SLIPPED = (("^beb", "peb"), ("z$", "r"), ("(?<=ado)r$", "")), 0.2


def literal(text: str, tags: Tags = (), odds: float = 1) -> Pattern:
    """Words that are no pattern, such as a player's name. They share the odds by their lengths."""
    sounds = [*filter(None, map(sound_of, text.split()))]
    return *(Term(word, (), odds ** (len(word) / len("".join(sounds)))) for word in sounds), Term(tags=tags)


def _word(text: str, odds_a_sound: float) -> Term | Either:
    term = Term(sound_of(text), (), odds_a_sound ** len(sound_of(text)))
    slips = sorted({re.sub(said, heard, text) for said, heard in _SLIPS} - {text})
    return Either(((term,), *((Term(sound_of(slip), (), term.odds * _SLIPPED),) for slip in slips))) if slips else term


def compiled(text: str, parts: Mapping[str, Either], odds_a_sound: float) -> Either:
    tokens = iter(re.findall(r"<\w+>|\{[\w=]+\}|\w+|\S", text))

    def until(closing: str) -> Either:
        ways: list[list[Term | Either]] = [[]]
        while (token := next(tokens, "")) != closing:
            if token == "|":
                ways.append([])
            elif token in ("(", "["):
                ways[-1].append(until(")") if token == "(" else Either((*until("]").ways, ())))
            elif token.startswith("{") and token.endswith("}"):
                name, _, value = token[1:-1].partition("=")
                ways[-1].append(Term(tags=((name, value),)))
            elif token.startswith("<") and token[1:-1] in parts:
                ways[-1].append(parts[token[1:-1]])
            elif sound_of(token) and token.isalpha():
                ways[-1].append(_word(token, odds_a_sound))
            else:
                raise ValueError(f'"{text}" has {token or "its end"} out of place')
        return Either(tuple(map(tuple, ways)))

    return until("")


class _Place(NamedTuple):
    """How far one way through the patterns has come."""

    word: Term
    left: str  # of the word's sounds; empty only at the end of a saying
    rest: Pattern
    tags: Tags
    odds: float


def _entered(rest: Pattern, tags: Tags, odds: float) -> Iterator[_Place]:
    if not rest:
        yield _Place(Term(), "", (), tags, odds)
    elif isinstance(first := rest[0], Either):
        for way in first.ways:
            yield from _entered(way + rest[1:], tags, odds)
    elif first.sounds:
        yield _Place(first, first.sounds, rest[1:], tags, odds)
    else:
        yield from _entered(rest[1:], tags + first.tags, odds)


def _past_one_sound(place: _Place) -> Iterator[_Place]:
    odds = min(_MOST_ODDS, place.odds * place.word.odds ** (1 / len(place.word.sounds)))
    if len(place.left) > 1:
        yield place._replace(left=place.left[1:], odds=odds)
        return
    for onward in _entered(place.rest, place.tags, odds):
        yield onward
        if place.word is _STRAY:
            continue
        if place.left in VOWELS and onward.left.startswith(place.left):  # "le toca a Ana" has one long "a"
            yield from (run_together._replace(odds=odds) for run_together in _past_one_sound(onward))
        elif onward.left in VOWELS:  # "se ha ido fumar"
            yield from _entered(onward.rest, onward.tags, odds * _SWALLOWED)
    if place.left == _STRAY.sounds and place.word is not _STRAY:  # "me toca a beber"
        yield _Place(_STRAY, _STRAY.sounds, place.rest, place.tags, odds)


class Prefix:
    """What the sounds so far may be the beginning of."""

    def __init__(self, places: Iterable[_Place]) -> None:
        self.onward: dict[str, list[_Place]] = defaultdict(list)  # by the next sound
        self.meanings: dict[Tags, float] = {}  # of the sayings that end here, each with its odds
        self.odds = 1.0  # the best of any saying, so far
        self.is_between_words = False
        for place in places:
            self.odds = max(self.odds, place.odds)
            if place.left:
                self.onward[place.left[0]].append(place)
                self.is_between_words |= place.left == place.word.sounds
            else:
                self.meanings[place.tags] = max(place.odds, self.meanings.get(place.tags, 0))


class Grammar:
    def __init__(self, sayings: Iterable[Pattern] = ()) -> None:
        self._beginning = Prefix(_entered((Either(tuple(sayings)),), (), 1))
        self.after = lru_cache(_PREFIXES_KEPT)(self._after)

    def _after(self, sounds: str) -> Prefix | None:
        """None if no saying begins so."""
        if not sounds:
            return self._beginning
        if len(sounds) > _MOST_SOUNDS:
            return None
        shorter = self.after(sounds[:-1])
        places = shorter.onward.get(sounds[-1]) if shorter else None
        return Prefix(onward for place in places for onward in _past_one_sound(place)) if places else None

    def meanings(self, sounds: str) -> Mapping[Tags, float]:
        prefix = self.after(sounds)
        return prefix.meanings if prefix else {}
