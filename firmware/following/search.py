"""A beam search, which knows nothing of dice."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")
Beam = list[tuple[T, float]]  # each hypothesis with its odds, the likeliest first

WIDTH = 32
_HOPELESS = 1e-5  # of the likeliest


def advance(
    beam: Beam[T],
    options: Callable[[T], Iterable[tuple[T, float]]],
    future: Callable[[T], Hashable],
    support: Callable[[T], float],
    width: int = WIDTH,
) -> Beam[T]:
    """Every option of every hypothesis. Those with one future become one: the likeliest, with the odds of them all.

    `support` is evidence that is kept apart from the odds. It counts in ranking them, and must follow from `future`.
    """
    grown = [(child, odds * step) for parent, odds in beam for child, step in options(parent) if step > 0]
    merged: dict[Hashable, tuple[T, float]] = {}
    for child, odds in sorted(grown, key=lambda option: -option[1]):
        likeliest, so_far = merged.get(key := future(child), (child, 0.0))
        merged[key] = likeliest, so_far + odds
    ranked = sorted(((odds * support(one), one, odds) for one, odds in merged.values()), key=lambda row: -row[0])[
        :width
    ]
    kept = [(one, odds) for rank, one, odds in ranked if rank >= ranked[0][0] * _HOPELESS]
    total = sum(odds for _, odds in kept)
    return [(one, odds / total) for one, odds in kept]
