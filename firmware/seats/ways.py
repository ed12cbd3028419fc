"""The ways in which the cup may go round the table in one round, from each of the seatings that it began with.

Both are the rows of arrays. Where columns stand for players they go by id, and 0 is nobody.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kinito.firmware.odds import Habit, Hearing
from kinito.firmware.seats.marks import Ended, Mark, Marks, Passed, Placed, Spoke, Way
from kinito.firmware.seats.voices import Floats, Ints, Voiceprints

Names = NDArray[np.int16]
Accounts = Sequence[tuple[Marks, float]]  # what may have happened in a round, each with its odds
Role = tuple[int, int, int]  # a round; how many claims it had, or 0 for its result; and which of those
EMPTY_SEAT = -1  # in place of the claims: the role of whoever was being skipped as the round ended

WIDTH = 900
FROM, HOLDER, CLAIMANT, ABSENT, WAS, NOTED = range(6)


@dataclass(frozen=True)
class SeatOrder:
    players: tuple[int, ...]  # those present, by seat. Empty while nobody has counted them
    is_reversed: bool = False
    highest: int = len(Habit.SEATS) - 1  # of the ids, with those who are away or have left


@dataclass(frozen=True)
class Seatings:
    """Each is one way in which the evening so far may have gone."""

    odds: Floats
    holder: Ints
    absent: Ints  # who is being skipped
    size: Ints  # of a table that nobody has counted
    deaf: NDArray[np.bool_]  # takes it that voices tell nothing, and so can only count seats
    voices: Voiceprints
    names: Names  # whom each role fell to
    roles: tuple[Role, ...] = ()


@dataclass(frozen=True)
class Ways:
    odds: Floats
    rows: Ints  # after the named columns, who held the cup at each of `noted`
    noted: Marks = ()
    strays: float = Habit.STRAY  # the chance that the next to speak is just anybody
    may_skip: bool = False  # the cup is on its way to the next seat

    def moved(self, chances: Floats) -> "Ways":
        """To each holder, by a row of chances for each way."""
        odds = (self.odds[:, None] * chances).ravel()
        kept = np.flatnonzero(odds)
        if len(kept) > WIDTH:
            kept = kept[likeliest(odds[kept], kept % chances.shape[1], WIDTH)]
        rows = self.rows[kept // chances.shape[1]]
        rows[:, WAS], rows[:, HOLDER] = rows[:, HOLDER], kept % chances.shape[1]
        rows[rows[:, HOLDER] == rows[:, ABSENT], ABSENT] = 0
        return Ways(odds[kept], rows, self.noted)

    def noting(self, mark: Mark, column: int) -> "Ways":
        return replace(self, rows=np.column_stack([self.rows, self.rows[:, column]]), noted=(*self.noted, mark))


def likeliest(odds: Floats, holders: Ints, width: int) -> Ints:
    """Places, the likeliest first. Each is ranked among those with its holder.

    No voice can show that the whole evening is out by a seat, so that must stay alive until a person does.
    """
    mass = np.bincount(holders, odds)
    places = np.argpartition(-odds / mass[holders], width)[:width] if len(odds) > width else np.arange(len(odds))
    return places[np.argsort(-odds[places], kind="stable")]


class Circuit:
    """One round's ways, for any marks."""

    def __init__(self, seatings: Seatings, order: SeatOrder) -> None:
        self.seatings, self.order = seatings, order
        count, columns = seatings.voices.version.shape
        self._only = np.eye(columns)
        present, following = np.zeros((2, len(Habit.SEATS), columns), int)
        for size in np.unique(seatings.size):
            ring = list(order.players or range(1, size + 1))[:: -1 if order.is_reversed else 1]
            present[size, ring], following[size] = 1, ring[0]
            following[size, ring] = np.roll(ring, -1)
        self._anybody = present[seatings.size] / present[seatings.size].sum(axis=1, keepdims=True)
        self._next = following[seatings.size]
        rows = np.zeros((count, NOTED), int)
        rows[:, FROM], rows[:, HOLDER], rows[:, ABSENT] = np.arange(count), seatings.holder, seatings.absent
        wrong_opener = Habit.WRONG_OPENER if seatings.roles else Habit.WRONG_FIRST_OPENER
        self._ways: dict[Marks, Ways] = {(): Ways(seatings.odds, rows, strays=wrong_opener)}
        self._voices: dict[Spoke, Floats] = {}

    def ways(self, marks: Marks) -> Ways:
        known = next(length for length in range(len(marks), -1, -1) if marks[:length] in self._ways)
        for length in range(known, len(marks)):
            self._ways[marks[: length + 1]] = self._after(self._ways[marks[:length]], marks[length])
        return self._ways[marks]

    def keep_only(self, wanted: Sequence[Marks]) -> None:
        self._ways = {marks: self.ways(marks) for marks in ((), *wanted)}
        self._voices.clear()

    def pairs(self, accounts: Accounts) -> Floats:
        """The chance of each holder (by row) with each claimant (by column)."""
        chances = np.zeros_like(self._only)
        for marks, odds in accounts:
            ways = self.ways(marks)
            np.add.at(chances, (ways.rows[:, HOLDER], ways.rows[:, CLAIMANT]), odds * ways.odds)
        return chances / float(chances.sum())

    def voice(self, spoke: Spoke) -> Floats:
        """For each seating and player, the odds that they said it against its being mere talk."""
        if spoke not in self._voices:
            seatings, like = self.seatings, self.seatings.voices.like_each(spoke)
            usual = (like * self._anybody).sum(axis=1, keepdims=True)
            like += Hearing.TWIN * (usual - 1) * (seatings.voices.version == 0)
            like[seatings.deaf] = usual[seatings.deaf] = (
                1 + seatings.voices.like_all(spoke) + usual[seatings.deaf]
            ) / 3
            nobody = Hearing.LIKE_NOBODY if spoke.is_flat else Hearing.SHOUT_LIKE_NOBODY
            odds = (1 - Hearing.LIKE_ANOTHER - nobody) * like + Hearing.LIKE_ANOTHER * usual + nobody
            as_talk = (1 - Hearing.STRANGER) * (seatings.odds * usual[:, 0]).sum() + Hearing.STRANGER
            self._voices[spoke] = odds / as_talk
        return self._voices[spoke]

    def speakers(self, spoke: Spoke) -> Floats:
        chances: Floats = self.seatings.odds @ (self.voice(spoke) * self._anybody)
        return chances / float(chances.sum())

    def _after(self, ways: Ways, mark: Mark) -> Ways:
        match mark:
            case Spoke():
                return self._found(ways, self.voice(mark)).noting(mark, HOLDER)
            case Passed():
                return self._passed(ways, mark.to).noting(mark, CLAIMANT)
            case Placed():
                return self._placed(ways, mark)
            case Ended():
                # Whoever ended the round may not have spoken. The next round's voices can still show a skip.
                is_voiced = any(isinstance(one, Spoke) for one in ways.noted)
                if is_voiced and not isinstance(ways.noted[-1], Spoke):
                    ways = self._found(ways, np.ones_like(self._anybody))
                return self._ended(ways, mark).noting(mark, HOLDER).noting(mark, WAS)

    def _found(self, ways: Ways, fit: Floats) -> Ways:
        """The cup turns out to be where it was sent, a seat further on, or anywhere."""
        origin, holder = ways.rows[:, FROM], ways.rows[:, HOLDER]
        following, hears = self._next[origin, holder], ~self.seatings.deaf[origin, None]
        skip, strays = Habit.SKIP * hears * ways.may_skip, ways.strays * hears
        chances = (1 - strays - skip) * self._only[holder] + skip * self._only[following]
        moved = ways.moved((chances + strays * self._anybody[origin]) * fit[origin])
        rows = moved.rows
        skipped = ways.may_skip & (rows[:, HOLDER] == self._next[rows[:, FROM], rows[:, WAS]])
        rows[skipped, ABSENT] = rows[skipped, WAS]
        return moved

    def _passed(self, ways: Ways, to: Way | int) -> Ways:
        origin, holder, claimant = (ways.rows[:, column] for column in (FROM, HOLDER, CLAIMANT))
        following = self._next[origin, holder]
        stays_away = Habit.STILL_ABSENT * (following == ways.rows[:, ABSENT])[:, None]
        chances = (1 - stays_away) * self._only[following] + stays_away * self._only[self._next[origin, following]]
        if to is Way.BACK:
            chances = self._only[np.where(claimant, claimant, following)]
        elif isinstance(to, int):
            chances = self._only[np.full_like(holder, to)]
        elif to is not Way.NEXT:
            unheard = 1 if to is Way.ANYBODY else Habit.NAME_UNHEARD
            chances = (1 - unheard) * chances + unheard * self._anybody[origin]
        ways = ways.moved(chances * (1 - (1 - Habit.STRAY) * self._only[holder]))
        ways.rows[:, CLAIMANT] = ways.rows[:, WAS]
        return replace(ways, may_skip=to in (Way.NEXT, Way.NEXT_OR_NAMED))

    def _placed(self, ways: Ways, mark: Placed) -> Ways:
        doubt = 0 if mark.is_sure else 0.5
        chances = (1 - doubt) * self._only[mark.holder] + doubt * self._anybody[ways.rows[:, FROM]]
        if mark.is_told:
            chances *= np.where(ways.rows[:, HOLDER] == mark.holder, 1, Habit.TURN_MISTAKEN)[:, None]
        ways = ways.moved(chances)
        ways.rows[:, CLAIMANT] = mark.claimant or ways.rows[:, CLAIMANT]
        # A voice that belies the cup's own guess must not put every earlier name in doubt.
        is_weak = mark.is_a_guess and bool(self.seatings.roles)
        return replace(ways, strays=Habit.WRONG_GUESS if is_weak else Habit.WRONG_FIRST_OPENER)

    def _ended(self, ways: Ways, mark: Ended) -> Ways:
        """Leaves the cup with whoever the result fell on, and the other party in `WAS`."""
        holder, claimant = ways.rows[:, HOLDER], ways.rows[:, CLAIMANT]
        on_holder = Habit.HOLDER_LOSES if mark.on_holder is None else float(mark.on_holder)
        if mark.named:
            on_holder = float(np.clip(on_holder, Habit.VERDICT_MISTAKEN, 1 - Habit.VERDICT_MISTAKEN))
        chances = on_holder * self._only[holder] + (1 - on_holder) * self._only[np.where(claimant, claimant, holder)]
        if mark.named:
            chances = (chances + Habit.DRINKER_MISTAKEN) * self._only[mark.named]
        ways = ways.moved(chances)
        rows = ways.rows
        rows[:, WAS] = np.where(rows[:, HOLDER] == rows[:, WAS], rows[:, CLAIMANT], rows[:, WAS])
        rows[:, CLAIMANT] = 0
        return replace(ways, strays=Habit.WRONG_OPENER)
