"""Spanish as it is said or typed at the table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO, KINITOS, PAIRS, RUNGS, SUMS, ordered
from kinito.engine.rules import RuleSet
from kinito.engine.text import fold, words


class Intent(StrEnum):
    # Moves.
    CLAIM = "claim"
    PASS_ON = "pass_on"  # "lo paso": the standing claim again, unthrown
    GIVE_UP = "give_up"  # "me rindo", "no llego": in a duel, or against a standing claim
    SPECIAL = "special"
    LIFT = "lift"  # "mentira", "a ver"
    NEW_ROUND = "new_round"
    # To the referee, about the `target`.
    NAME = "name"  # and nothing else: "Caro", "yo", "nadie"
    DRINKER = "drinker"  # "bebe Caro"
    TURN = "turn"  # "le toca a Bea"
    AWAY = "away"
    BACK = "back"
    FINE = "fine"  # "multa para Bea"
    BREACH = "breach"  # "falta de Ana"
    HAND_OUT = "hand_out"  # to the `targets`
    # To the referee, about nobody.
    UNDO = "undo"
    ASK_CLAIM = "ask_claim"
    ASK_TURN = "ask_turn"
    ASK_SCORE = "ask_score"
    # The roll call.
    ROLL_CALL = "roll_call"  # "pasa lista"
    INTRODUCTION = "introduction"  # "soy Marta": the `target` need not have a seat
    ALL_HERE = "all_here"  # "ya estamos todos"


class Relative(StrEnum):
    """A claim that is named by its place on the ladder."""

    SAME = "same"
    ONE_MORE = "one_more"
    LOWEST = "lowest"  # that may be claimed now


# Targets that are no player's name. Each is longer than a name may be.
UNKNOWN_NAME = "a name that is nobody's at this table"
SPEAKER = "whoever is saying these words"
NOBODY = "none of the players at this table"


@dataclass(frozen=True)
class Phrase:
    intent: Intent
    claim: Claim | None = None  # a CLAIM has this or `relative`
    target: str | None = None
    passing: bool = False  # "paso, ocho", "nueve sin tirar"
    correcting: bool = False  # "no, nueve", "no, bebe Ana"
    relative: Relative | None = None
    rising: bool = False  # of a relative claim; any other has it in `claim`
    returning: bool = False  # "te lo devuelvo": a kinito, but only in a duel
    targets: tuple[str, ...] = ()  # a name for each drink that is handed out

    def claimed(self, rules: RuleSet, standing: Claim | None) -> Claim | None:
        """What this claims, which the rules may yet refuse. None for no claim, or one that leans on a missing one."""
        relative = Relative.SAME if self.intent is Intent.PASS_ON else self.relative
        if relative is None:
            return self.claim
        if standing is None:
            return Claim(rules.ladder[0], self.rising) if relative is Relative.LOWEST else None
        must_climb = relative is Relative.LOWEST and (rules.must_beat or standing.rising)
        height = rules.height(standing.rung) + (relative is Relative.ONE_MORE or must_climb)
        return Claim(rules.ladder[height], self.rising) if height < len(rules.ladder) else None


LEAD_INS = ("tengo", "llevo", "hay", "canto", "digo", "son", "es")
PASSING_WORDS = ("paso", "lo paso", "te paso", "te lo paso", "paso con")
RISING_WORDS = ("y subiendo", "subiendo")
TARGET_WORDS = ("para", "pa", "a")
FIXED_PHRASES = {
    **dict.fromkeys(("lo paso", "te lo paso", "paso"), Intent.PASS_ON),
    **dict.fromkeys(("me rindo",), Intent.GIVE_UP),
    **dict.fromkeys(
        (
            "ruleta",
            "regla",
            "pongo una regla",
            "pones una regla",
            "mando tres",
            "mando tres vasos",
            "mandas tres",
            "mandas tres vasos",
        ),
        Intent.SPECIAL,
    ),
}
# Only ever spoken: a script has words of its own for these.
CRIES = {
    **dict.fromkeys(
        ("mentira", "mientes", "mentiroso", "mentirosa", "levanto", "no me lo creo", "no te creo"), Intent.LIFT
    ),
    **dict.fromkeys(("nueva ronda", "ronda nueva"), Intent.NEW_ROUND),
}

_SMALL = (  # noqa: SIM905
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
    "dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete "
    "veintiocho veintinueve"
).split()
_TENS = {3: "treinta", 4: "cuarenta", 5: "cincuenta", 6: "sesenta"}
_NOTHING = ("kk", "caca")


def _in_words(number: int) -> str:
    tens, units = divmod(number, 10)
    if tens not in _TENS:
        return _SMALL[number]
    return f"{_TENS[tens]} y {_SMALL[units]}" if units else _TENS[tens]


def _read_as_tens(high: int, low: int) -> list[str]:
    return [_in_words(high * 10 + low), f"{_SMALL[high]} {_SMALL[low]}", f"{high}{low}"]


def _reads_in_tens(rules: RuleSet) -> bool:
    return any(rung.isdigit() for rung in rules.ladder)


def spellings(rung: str, rules: RuleSet) -> list[str]:
    """The ways to name a rung at a table that plays these rules, in words and in figures."""
    tens = [way for low, high in RUNGS[rung] for way in _read_as_tens(high, low)]
    if rung in SUMS:
        return [rung, str(SUMS[rung])]
    if rung.isdigit():
        return tens
    if rung == KINITO:
        names = ["kinito", "quinito", "contrakinito", "contraquinito"]
    else:
        face = PAIRS.index(rung) + 1
        plurals = [rung, "ases"] if face == 1 else [rung]
        after_pareja = [*plurals, *["unos"] * (face == 1), _SMALL[face], str(face)]
        names = [*plurals, *(f"pareja de {name}" for name in after_pareja)]
    return names + tens * _reads_in_tens(rules)


@cache
def _rungs_by_spelling(rules: RuleSet) -> dict[str, str]:
    # A number on no ladder is still understood, so that it is refused rather than called nonsense.
    known = {way: str(number) for number in range(1, 70) for way in (words(_in_words(number)), str(number))}
    known |= dict.fromkeys(_NOTHING, "KK")
    for high in range(1, 7):
        for low in range(1, high + 1):
            rung = f"{high}{low}"
            if _reads_in_tens(rules) and (high == low or ordered(high, low) in KINITOS):
                rung = PAIRS[high - 1] if high == low else KINITO
            for one, other in ((high, low), (low, high)):
                for joint in (" ", " y "):
                    known[f"{one}{joint}{other}"] = known[f"{_SMALL[one]}{joint}{_SMALL[other]}"] = rung
    known |= {words(way): rung for rung in RUNGS for way in spellings(rung, rules)}
    known |= {f"{name} de {way}": known[f"pareja de {way}"] for name in ("par", "parejas") for way in (*PAIRS, "ases")}
    return known | {"contra kinito": KINITO, "contra quinito": KINITO, "unos": PAIRS[0]}


def _any_of(choices: tuple[str, ...]) -> str:
    return "|".join(sorted(choices, key=len, reverse=True))


_CLAIM = re.compile(
    rf"(?:(?P<passing>{_any_of(PASSING_WORDS)}) )?(?:(?:{_any_of(LEAD_INS)}) )?(?:una? )?"
    rf"(?P<rung>.+?)(?P<rising> (?:{_any_of(RISING_WORDS)}))?"
)
_TARGET = re.compile(rf"\b(?:{_any_of(TARGET_WORDS)}) ")


def parse_phrase(text: str, rules: RuleSet, aliases: Mapping[str, tuple[str, ...]] | None = None) -> Phrase | None:
    """The meaning of a whole utterance, or None for table talk. `aliases` adds spellings to rungs."""
    if intent := FIXED_PHRASES.get(words(text)):
        return Phrase(intent)
    extra = {words(way): rung for rung, ways in (aliases or {}).items() for way in ways}
    folded = fold(text)
    readings: list[tuple[str, str | None]] = [(folded, None)]
    readings += [(folded[: cut.start()], folded[cut.end() :]) for cut in _TARGET.finditer(folded)]
    for said, target in readings:
        parts = _CLAIM.fullmatch(words(said))
        rung = parts and (extra.get(parts["rung"]) or _rungs_by_spelling(rules).get(parts["rung"]))
        if parts and rung:
            return Phrase(Intent.CLAIM, Claim(rung, bool(parts["rising"])), target, bool(parts["passing"]))
    return None
