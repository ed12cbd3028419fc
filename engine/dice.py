"""Throws, and the rungs that a ladder can be made of."""

from itertools import combinations_with_replacement

Dice = tuple[int, int]  # top faces, the lower first

FACES = range(1, 7)
THROWS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, 2))
KINITO = "kinito"
KINITOS: tuple[Dice, ...] = ((1, 2), (5, 6))
SIX_FIVE = ("once", "65")  # its rung in sums and in tens, at a table where it is no kinito
PAIRS = ("pitos", "doses", "treses", "cuatros", "cincos", "seises")
SUMS = {"cuatro": 4, "cinco": 5, "seis": 6, "siete": 7, "ocho": 8, "nueve": 9, "diez": 10, "once": 11}

_PLAIN = [(low, high) for low, high in THROWS if low != high and (low, high) != KINITOS[0]]

RUNGS: dict[str, tuple[Dice, ...]] = {
    **{name: tuple(dice for dice in _PLAIN if sum(dice) == total) for name, total in SUMS.items()},
    **dict(sorted((f"{high}{low}", ((low, high),)) for low, high in _PLAIN)),
    **{name: ((face, face),) for face, name in enumerate(PAIRS, 1)},
    KINITO: KINITOS,  # at most: see `RuleSet.throws`
}


def ordered(one: int, other: int) -> Dice:
    return (min(one, other), max(one, other))


def is_pair(dice: Dice) -> bool:
    return dice[0] == dice[1]
