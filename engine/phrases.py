"""Spanish as it is said or typed at the table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO, PAIRS, RUNGS, THROWS, Dice, is_pair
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
RISING_WORDS = (
    "y subiendo", "y sube", "subiendo", "pero subiendo", "y va subiendo", "y subo", "que sube", "y que suba",
    "y para arriba", "y pa arriba", "para arriba", "y arriba", "y va para arriba", "y tirando para arriba",
    "y subimos", "y sigue subiendo", "y a subir", "y sube la cosa",
)  # fmt: skip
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

_SMALL = (  # noqa: SIM905
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
    "dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete "
    "veintiocho veintinueve"
).split()
_TENS = {3: "treinta", 4: "cuarenta", 5: "cincuenta", 6: "sesenta"}
_NOTHING = ("kk", "caca")
_NICKNAMES = {
    "cinco": ("cinquito",),
    "siete": ("sietecito", "sietecillo", "sietito", "sietazo", "sietecín", "sietuco"),
    "ocho": ("ochito", "ochillo", "ochete", "ochazo", "ochín", "ochuco", "ochejo", "uno ocho"),  # as "un ocho" sounds
    "nueve": ("nuevecito", "nuevecillo", "nuevito", "nuevazo", "nuevete", "nuevecín", "nuevuco"),
    "diez": ("diecito", "diececito", "diecillo", "diececillo", "diezazo", "diecete", "diezuco"),
    "once": ("oncecito",),
    "doses": tuple(
        f"{two}{ducks}"
        for two in ("", "dos ", "los ", "unos ", "par de ", "pareja de ")
        for ducks in ("patos", "patitos")
    ),
    "pitos": ("pititos", "unos pititos"),
    "treses": ("tresecitos", "unos tresecitos"),
    "cuatros": ("cuatritos", "unos cuatritos"),
    "cincos": ("cinquitos", "unos cinquitos"),
    "seises": ("seisecitos", "unos seisecitos"),
    KINITO: (
        "quinito",
        "kinitazo",
        "contrakinito",
        "contraquinito",
        "contra kinito",
        "contra quinito",
        "recontrakinito",
        "requetecontrakinito",
    ),
}
_JOINTS = ("y", "y un", "más", "con", "con un")
_PAIR_OF = (
    "pareja de", "parejas de", "parejita de", "parejón de", "parejaza de", "parejaca de", "par de", "dupla de",
    "doble", "dobles", "doble de", "dobles de", "doblete de",
)  # fmt: skip


def in_words(number: int) -> str:
    tens, units = divmod(number, 10)
    if tens not in _TENS:
        return _SMALL[number]
    return f"{_TENS[tens]} y {_SMALL[units]}" if units else _TENS[tens]


def reads_in_tens(rules: RuleSet) -> bool:
    return any(rung.isdigit() for rung in rules.ladder)


def _rung_of(dice: Dice, rules: RuleSet) -> str:
    """What this table calls a throw, also one that its ladder leaves out."""
    in_its_way = (rung for rung in RUNGS if rung.isdigit() == reads_in_tens(rules))
    return next(rung for rung in (*rules.ladder, *PAIRS, *in_its_way, *RUNGS) if dice in RUNGS[rung])


def _by_its_faces(dice: Dice) -> list[str]:
    low, high = (_SMALL[face] for face in dice)
    both_ways = [
        way for one, other in ((high, low), (low, high)) for way in (f"{one} {joint} {other}" for joint in _JOINTS)
    ]
    return [f"{high} {low}", *both_ways]


def _as_a_pair(face: int) -> list[str]:
    plurals, number = [PAIRS[face - 1], *["ases"] * (face == 1)], _SMALL[face]
    counted = [*plurals, *["unos"] * (face == 1)]
    return [
        *plurals,
        *(f"{pair} {name}" for pair in _PAIR_OF for name in (*counted, number)),
        *(f"dos {name}" for name in counted),
        f"{number} doble",
        *(f"{name} dobles" for name in counted),
        *["doble as", "doble pito"] * (face == 1),
    ]


def spellings(rung: str, rules: RuleSet) -> list[str]:
    """The ways to say a rung at a table that plays these rules."""
    ways = [in_words(int(rung)) if rung.isdigit() else rung, *_NICKNAMES.get(rung, ())]
    if rung in PAIRS:
        ways += _as_a_pair(PAIRS.index(rung) + 1)
    for low, high in (dice for dice in RUNGS[rung] if _rung_of(dice, rules) == rung):
        ways += [*_by_its_faces((low, high)), *[in_words(high * 10 + low)] * reads_in_tens(rules)]
    return list(dict.fromkeys(ways))


@cache
def _rungs_by_spelling(rules: RuleSet) -> dict[str, str]:
    # A number on no ladder is still understood, so that it is refused rather than called nonsense.
    known = {words(in_words(number)): str(number) for number in range(1, 70)}
    known |= {**dict.fromkeys(_NOTHING, "KK"), "unos": PAIRS[0]}
    known |= {f"{_SMALL[low]} {_SMALL[high]}": _rung_of((low, high), rules) for low, high in THROWS}
    known |= {words(way): rung for rung in RUNGS for way in spellings(rung, rules)}
    if reads_in_tens(rules):
        known |= {words(in_words(high * 10 + low)): _rung_of((low, high), rules) for low, high in THROWS}
    return known


def without_figures(text: str) -> str:
    return re.sub(r"\b[1-6]?[0-9]\b", lambda figures: words(in_words(int(figures[0]))), words(text))


def parse_rung(text: str, rules: RuleSet) -> str | None:
    """A rung as a settings file names it. Two faces, such as "5-4", are that throw alone and never its sum."""
    said = without_figures(text)
    for low, high in (dice for dice in THROWS if not is_pair(dice) and dice not in RUNGS[KINITO]):
        if said in (*_by_its_faces((low, high)), f"{_SMALL[low]} {_SMALL[high]}"):
            return f"{high}{low}"
    phrase = parse_phrase(text, rules)
    return phrase.claim.rung if phrase and phrase.claim and not phrase.claim.rising else None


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
    extra = {without_figures(way): rung for rung, ways in (aliases or {}).items() for way in ways}
    folded = fold(text)
    readings: list[tuple[str, str | None]] = [(folded, None)]
    readings += [(folded[: cut.start()], folded[cut.end() :]) for cut in _TARGET.finditer(folded)]
    for said, target in readings:
        parts = _CLAIM.fullmatch(without_figures(said))
        rung = parts and (extra.get(parts["rung"]) or _rungs_by_spelling(rules).get(parts["rung"]))
        if parts and rung:
            return Phrase(Intent.CLAIM, Claim(rung, bool(parts["rising"])), target, bool(parts["passing"]))
    return None
