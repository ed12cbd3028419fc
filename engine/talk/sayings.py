"""The grammar of one table, from data/sayings.toml with its rungs and names put in, and what each saying means."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO, PAIRS, RUNGS
from kinito.engine.phrases import (
    NOBODY,
    RISING_WORDS,
    SPEAKER,
    UNKNOWN_NAME,
    Intent,
    Phrase,
    Relative,
    in_words,
    reads_in_tens,
    spellings,
)
from kinito.engine.rules import RuleSet
from kinito.engine.specials import HANDED_OUT
from kinito.engine.talk.grammar import Either, Grammar, Pattern, Tags, Term, compiled, literal
from kinito.engine.talk.spelling import sound_of
from kinito.engine.talk.wording import SayingKind

# The model knows the plain claims well. Anything else it finds this many times less likely than it is.
_ODDS_A_SOUND, _ODDS_A_SOUND_OF_A_NAME = 1.6, 2.0
_RARE_CLAIM_ODDS = 6
_TWO_FACES_ODDS = 3  # "cinco tres" and "uno uno" are hardly ever said away from dice
_TWO_ONES_ODDS = 250  # it all but never ends on "unos", and writes "dos uno", which is a kinito
_ALIAS_ODDS = 100
# It is too ready to make a pair of "cuatro", "trece" or "haces", and "y subiendo" of whatever it cannot make out.
_BARE_PAIR_ODDS, _RISING_ODDS, _ONLY_RISING_ODDS = 0.15, 0.5, 0.15

_PLURALS = (*PAIRS, "ases")
_FACES = set(map(in_words, range(1, 7)))
_WELL_KNOWN = {
    *" ".join(map(in_words, range(70))).split(),
    *_PLURALS,
    "un",
    "pareja",
    "de",
    "contra",
    "kinito",
    "quinito",
}
_NOT_PLAYERS = {"speaker": SPEAKER, "nobody": NOBODY, "stranger": UNKNOWN_NAME}

Called = tuple[str, str, float]  # a way to call a player, the player's name, and how much that way counts


@cache
def _written() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data/sayings.toml").read_text("utf-8"))


@cache
def sounds_of_the_game() -> frozenset[str]:
    """Of every word in a pattern."""
    return frozenset(map(sound_of, re.findall(r"\w+", str(_written()))))


def _rungs(rules: RuleSet) -> list[str]:
    """The ladder, and the pairs and two-figure throws that a house leaves out of it, for the table to refuse."""
    taken = {dice for rung in rules.ladder for dice in RUNGS[rung]}
    left_out = (rung for rung in RUNGS if rung in PAIRS or (reads_in_tens(rules) and rung.isdigit()))
    return [*rules.ladder, *(rung for rung in left_out if taken.isdisjoint(RUNGS[rung]))]


def _ways_to_claim(rules: RuleSet, aliases: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, str, str, float]]:
    """Each with its part of the grammar, its rung and its odds."""
    for rung in _rungs(rules):
        for way in spellings(rung, rules):
            odds = 1 if _WELL_KNOWN.issuperset(way.split()) else _RARE_CLAIM_ODDS
            odds *= _TWO_FACES_ODDS if _FACES.issuperset(way.split()) and " " in way else 1
            odds *= _TWO_ONES_ODDS if way == "dos unos" else 1
            if way in _PLURALS:
                yield way, "pair", rung, _BARE_PAIR_ODDS
            elif "init" in way:
                yield way, "kinito", rung, odds
            elif way.startswith(("par", "dupla")) or "doble" in way:
                yield way, "jargon", rung, odds
            else:
                yield way, "number", rung, odds
        for way in filter(sound_of, aliases.get(rung, ())):
            yield way, "kinito" if rung == KINITO else "number", rung, _ALIAS_ODDS


def _rising_odds(way: str) -> float:
    return _RISING_ODDS if way.endswith("subiendo") else _RARE_CLAIM_ODDS / 2


def _named(called: Iterable[Called], *, meant: bool = True) -> Either:
    return Either(
        tuple(
            (
                *literal(way, odds=_ODDS_A_SOUND_OF_A_NAME ** len(sound_of(way)) * weight),
                Term(tags=(("target", name),) * meant),
            )
            for way, name, weight in called
        )
    )


def grammar_of(
    rules: RuleSet, players: list[Called], guests: list[Called], aliases: Mapping[str, tuple[str, ...]]
) -> Grammar:
    claims = list(_ways_to_claim(rules, aliases))
    parts = {
        part: Either(tuple(literal(way, (("rung", rung),), odds) for way, its, rung, odds in claims if its == part))
        for part in ("number", "pair", "jargon", "kinito")
    }
    by_its_dice = (one for one in claims if one[1:3] == ("number", KINITO))
    parts["kinito_dice"] = Either(tuple(literal(way, (("rung", rung),), odds) for way, _, rung, odds in by_its_dice))
    parts["any_rung"] = Either(tuple(literal(way) for way, *_ in claims))
    parts["rising"] = Either(tuple(literal(way, (("rising", ""),), _rising_odds(way)) for way in RISING_WORDS))
    parts["only_rising"] = Either(tuple(literal(way, (("rising", ""),), _ONLY_RISING_ODDS) for way in RISING_WORDS[:2]))
    parts |= {"player": _named(players), "any_player": _named(players, meant=False), "guest": _named(guests)}
    parts["unknown_guest"] = Either((literal("", (("stranger", ""),)),) * bool(guests))
    for name, text in _written()["parts"].items():
        parts[name] = compiled(text, parts, _ODDS_A_SOUND)
    sayings: list[Pattern] = [
        (Term(tags=(("intent", intent), ("kind", kind))), compiled(text, parts, _ODDS_A_SOUND))
        for intent in Intent
        for kind, texts in _written()[intent].items()
        for text in texts
    ]
    return Grammar(sayings)


def meaning_of(tags: Tags) -> tuple[Phrase, SayingKind] | None:
    """None for a hand-out that does not add up."""
    given = dict(tags)
    intent, kind = Intent(given["intent"]), SayingKind(given["kind"])
    if intent is Intent.HAND_OUT:
        targets = _handed_out(tags)
        return (Phrase(intent, targets=targets), kind) if 0 < len(targets) <= HANDED_OUT else None
    rung, rising = KINITO if "returning" in given else given.get("rung"), "rising" in given
    phrase = Phrase(
        intent,
        Claim(rung, rising) if rung else None,
        next((target for tag, target in _NOT_PLAYERS.items() if tag in given), given.get("target")),
        passing="passing" in given,
        correcting="correcting" in given,
        relative=Relative(given["relative"]) if "relative" in given else None,
        rising=rising and not rung,
        returning="returning" in given,
    )
    return phrase, kind


def _handed_out(tags: Tags) -> tuple[str, ...]:
    names, counts = ([value for tag, value in tags if tag == wanted] for wanted in ("target", "count"))
    rest = HANDED_OUT - sum(int(count) for count in counts if count.isdigit())
    drinks = [int(count) if count.isdigit() else rest for count in counts] or [1] * len(names)
    return tuple(name for name, count in zip(names, drinks, strict=True) for _ in range(count))
