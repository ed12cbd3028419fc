"""Who did what, all evening: the order of play and the voices, weighed together.

A *seating* is one way in which the evening may have gone. It has a name for every claim and result, and its own idea
of each player's voice, learnt from the claims that it gave them. A later voice that favours a seating also favours
the names that it gave to earlier rounds, which is how evidence runs backwards.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kinito.firmware.odds import Enough, Habit, Hearing
from kinito.firmware.seats.marks import Ended, Passed, Spoke
from kinito.firmware.seats.voices import Floats, Ints, Voiceprints
from kinito.firmware.seats.ways import (
    ABSENT,
    EMPTY_SEAT,
    FROM,
    HOLDER,
    NOTED,
    WIDTH,
    Accounts,
    Circuit,
    Names,
    Role,
    Seatings,
    SeatOrder,
    Ways,
    likeliest,
)

REMEMBERED = 30  # rounds whose names can still change
_ACCOUNTS = 8  # of a round


@dataclass(frozen=True)
class _Finished:
    number: int
    before: Seatings
    order: SeatOrder
    accounts: Accounts
    ended: Ended


class Seats:
    def __init__(self, order: SeatOrder, is_counted: bool) -> None:
        sizes = {0: 1.0} if is_counted else {size: odds for size, odds in enumerate(Habit.SEATS) if odds}
        odds = np.array([Hearing.VOICES_TELL_NOTHING * (1 if is_counted else Hearing.UNCOUNTED), *sizes.values()])
        size, deaf = np.array([0 if is_counted else len(order.players), *sizes]), np.arange(len(odds)) == 0
        nobody, names = np.zeros(len(odds), int), np.zeros((len(odds), 0), np.int16)
        voices = Voiceprints.unheard(len(odds), 0 if is_counted else len(Habit.SEATS))
        self._finished: list[_Finished] = []
        self.circuit = _circuit(Seatings(odds / odds.sum(), nobody, nobody, size, deaf, voices, names), order)

    @property
    def rounds(self) -> list[int]:
        return [finished.number for finished in self._finished]

    def sit(self, order: SeatOrder) -> None:
        if order != self.circuit.order:
            self.circuit = _circuit(self.circuit.seatings, order)

    def finish(self, number: int, accounts: Accounts, ended: Ended) -> None:
        circuit = self.circuit
        accounts = sorted(accounts, key=lambda one: -one[1] * circuit.ways(one[0]).odds.sum())[:_ACCOUNTS]
        finished = _Finished(number, circuit.seatings, circuit.order, accounts, ended)
        self._finished = [*self._finished, finished][-REMEMBERED:]
        self.circuit = _circuit(_learn(circuit, finished), circuit.order)

    def rewrite(self, current: int, endings: Mapping[int, Ended]) -> None:
        """Goes back to the first round that was undone or that a person has changed, and forwards again from there."""
        order = self.circuit.order
        for place, finished in enumerate(self._finished):
            if finished.number >= current or endings.get(finished.number, finished.ended) != finished.ended:
                self._finished, again = self._finished[:place], self._finished[place:]
                self.circuit = _circuit(finished.before, order)
                for one in (one for one in again if one.number < current):
                    self.sit(one.order)
                    self.finish(one.number, one.accounts, endings.get(one.number, one.ended))
                self.sit(order)
                return

    def chances(self, role: Role) -> Floats | None:
        """Of each player. None for a role that no seating knows."""
        seatings = self.circuit.seatings
        if role not in seatings.roles:
            return None
        names = seatings.names[:, seatings.roles.index(role)]
        return np.bincount(names, seatings.odds, seatings.voices.version.shape[1]).astype(float)

    def sizes(self) -> Floats:
        """The chance of each number of players, at a table that nobody has counted."""
        return np.bincount(self.circuit.seatings.size, self.circuit.seatings.odds, len(Habit.SEATS)).astype(float)

    def enrol(self, player: int, voice: tuple[float, ...]) -> None:
        seatings = self.circuit.seatings
        voices = seatings.voices.having_heard(Spoke(0, voice), np.full_like(seatings.holder, player))
        odds = seatings.odds * np.where(seatings.deaf, Hearing.EACH_INTRODUCTION, 1)
        self.circuit = Circuit(replace(seatings, odds=odds / odds.sum(), voices=voices), self.circuit.order)


def _circuit(seatings: Seatings, order: SeatOrder) -> Circuit:
    voices = seatings.voices
    newcomers = max(0, order.highest + 1 - voices.version.shape[1])
    voices = replace(voices, version=np.pad(voices.version, [(0, 0), (0, newcomers)]))
    return Circuit(replace(seatings, voices=voices), order)


def _learn(circuit: Circuit, finished: _Finished) -> Seatings:
    """Each way in which the round may have gone becomes a seating."""
    old, number = circuit.seatings, finished.number
    accounts = [(circuit.ways((*marks, finished.ended)), odds) for marks, odds in finished.accounts]
    odds = np.concatenate([ways.odds * odds for ways, odds in accounts])
    rows = np.concatenate([ways.rows[:, :NOTED] for ways, _ in accounts])
    fell = _whom_each_fell_to([ways for ways, _ in accounts], number) | {(number, EMPTY_SEAT, 0): rows[:, ABSENT]}

    kept = [place for place, role in enumerate(old.roles) if role[0] > number - REMEMBERED]
    new = [role for role in fell if not isinstance(role, Spoke)]
    roles = (*(old.roles[place] for place in kept), *new)
    origin = rows[:, FROM]
    names = np.column_stack([old.names[:, kept][origin], *(fell[role] for role in new)]).astype(np.int16)

    # Seatings that agree on every result have much the same voices too, and become one.
    results = names[:, [role[1] == 0 for role in roles]]
    futures = np.column_stack([rows[:, ABSENT], old.size[origin], old.deaf[origin], results]).astype(np.int16)
    leaders, odds, names = _merged(futures, odds, names)
    best = likeliest(odds, rows[leaders, HOLDER], WIDTH)
    leaders, odds, origin = leaders[best], odds[best] / odds[best].sum(), origin[leaders[best]]

    voices = old.voices.of(origin)
    for spoke, players in fell.items():
        if isinstance(spoke, Spoke):
            voices = voices.having_heard(spoke, players[leaders])
    holder, absent = rows[leaders, HOLDER], rows[leaders, ABSENT]
    return Seatings(odds, holder, absent, old.size[origin], old.deaf[origin], voices, names[best], roles)


def _whom_each_fell_to(accounts: list[Ways], number: int) -> dict[Role | Spoke, Ints]:
    """For each role and each voice, a player in every way of every account, or 0 where the account lacks it."""
    fell: dict[Role | Spoke, Ints] = defaultdict(lambda: np.zeros(sum(len(ways.odds) for ways in accounts), int))
    first = 0
    for ways in accounts:
        claims = [place for place, mark in enumerate(ways.noted) if isinstance(mark, Passed) and mark.is_claim]
        places: dict[Role | Spoke, int] = {(number, 0, 0): -2, (number, 0, 1): -1}
        places |= {(number, len(claims), nth): place for nth, place in enumerate(claims)}
        places |= {mark: place for place, mark in enumerate(ways.noted) if isinstance(mark, Spoke)}
        for what, place in places.items():
            fell[what][first : first + len(ways.odds)] = ways.rows[:, NOTED:][:, place]
        first += len(ways.odds)
    return fell


def _merged(futures: Names, odds: Floats, names: Names) -> tuple[Ints, Floats, Names]:
    """For each group with one future: its likeliest member, the odds of them all, and the names that they agree on."""
    order = np.argsort(-odds, kind="stable")
    odds, names = odds[order], names[order]
    whole_rows = np.ascontiguousarray(futures[order]).view(f"V{futures[0].nbytes}").ravel()
    _, leaders, group = np.unique(whole_rows, return_index=True, return_inverse=True)
    total, roles = np.bincount(group, odds).astype(float), names.shape[1]
    other, role = np.nonzero(names != names[leaders[group]])
    dissent = np.bincount(group[other] * roles + role, odds[other], len(leaders) * roles).reshape(-1, roles)
    return order[leaders], total, names[leaders] * (dissent <= (1 - Enough.TO_NAME) * total[:, None])
