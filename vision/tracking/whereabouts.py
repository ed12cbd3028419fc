"""Remembers the dice of the last rest, and works out at the next one what has happened to them.

A die that skids, bumps or spins shows its face throughout. One that is thrown does not, whatever it ends on. So the
measure of a throw is how long each die's face was lost from sight. Dice that left on the shaker were thrown unless
they come back in the same places. Neither measure asks what they show: a blink that did would give the faces away.
"""

import cmath
import math
from dataclasses import dataclass
from itertools import permutations

from ..reading import Doubt
from ..window import Circle
from .events import Event, Landed, Looked, Skidded, Tipped, Uncovered
from .marks import Mark, degrees_apart

# Seconds for which a face is lost.
_GLITCH = 0.1
_TUMBLE = 0.19  # both dice, for a throw
_KNOCK = 0.4  # one die, for a throw of that die

_SAME_SHAKING = 2.0  # seconds after a throw in which the next motion is another spurt of it
_NUDGE = 1.0  # sides that a kept die may be pushed
_SWIRL = 8.0  # sides: across the cup and back is less, so a die that goes farther was swirled, on whatever face
_SLIP, _TWIST = 0.25, 12  # sides and degrees that a die may shift on the shaker's floor during a look
_AIRBORNE = 1.22  # times larger or smaller


@dataclass
class _Die:
    mark: Mark
    lost: float = 0.0
    is_missing: bool = False
    travelled: float = 0.0  # sides
    last_seen: Mark | None = None

    @property
    def has_only_slid(self) -> bool:
        return not self.is_missing and self.lost < _GLITCH and self.travelled < _SWIRL / 2

    def follow(self, marks: list[Mark]) -> None:
        before = self.last_seen or self.mark
        self.last_seen = min(marks, key=before.sides_from)
        self.travelled += abs(self.last_seen.centre - before.centre) / self.mark.size
        if self.travelled >= _SWIRL:
            self.lost = max(self.lost, _TUMBLE)


_Pairs = list[tuple[Mark, _Die]]


class Whereabouts:
    def __init__(self, is_above: bool) -> None:
        self._is_above = is_above
        self._dice: list[_Die] = []
        self._noted_at = self._landed_at = self._only_slid_at = -math.inf
        self._is_unread = False  # the last dice could not be read, and that has been told
        self.are_away = True  # out of the window, or hidden from above

    @property
    def tops(self) -> tuple[int, ...]:
        """At the last rest."""
        return _tops([die.mark for die in self._dice])

    def remember(self, marks: list[Mark], is_unread: bool = False) -> None:
        self._dice, self._is_unread, self.are_away = [_Die(mark) for mark in marks[:2]], is_unread, False

    def note(self, marks: list[Mark], at: float) -> None:
        """Take in a glimpse of dice that may be moving."""
        self._count_until(at)
        shown = [die for mark, die in self._pair(marks) if _shows_the_same(mark, die.mark)]
        for die in self._dice:
            die.is_missing = not any(die is other for other in shown)
            if len(marks) >= len(self._dice):
                die.follow(marks)
        if not self.are_away and all(die.has_only_slid for die in self._dice):
            self._only_slid_at = at

    def rest_read(
        self, dice: list[Mark], began: float, since: float, window: Circle | None, were_unveiled: bool
    ) -> Event | None:
        """The dice have lain still `since` then. From above, `were_unveiled` says that they did not roll there."""
        self._count_until(since)
        began = max(began, self._only_slid_at)  # a claim made as the base was passed came before this throw
        pairs = self._pair(dice)
        if self._is_above and self.are_away and were_unveiled and len(dice) == 1 and self._lie_as_before(pairs):
            return None  # the cup is only half off
        event = self._judge(dice, pairs, began, window, were_unveiled)
        gone = [die for die in self._dice if not any(die is other for _, other in pairs)]
        self.remember(dice)
        if isinstance(event, Landed):
            self._landed_at = since
        elif event is None:
            self._dice += [_Die(die.mark, math.inf, is_missing=True) for die in gone]
        return event

    def rest_unread(
        self, marks: list[Mark], doubt: Doubt, began: float, since: float, were_unveiled: bool
    ) -> Event | None:
        self._count_until(since)
        is_in_place = all(any(mark.is_at(die.mark) for die in self._dice) for mark in marks if mark.is_solid)
        has_tumbled = self.are_away or max(die.lost for die in self._dice) >= _KNOCK or self._all_tumbled()
        if self._is_unread and not self.are_away:
            has_tumbled = self._all_tumbled()
        if were_unveiled or (is_in_place and not self.are_away):
            pass  # a hand or a finger is in the way
        elif has_tumbled:
            self.remember(marks, is_unread=True)
            self._landed_at = since
            return Landed((), doubt=doubt, began=began)
        elif self._is_unread or doubt in (Doubt.COCKED, Doubt.STACKED):
            event = None if self._is_unread else Tipped(began=began)
            self.remember(marks, is_unread=True)
            return event
        for die in self._dice:
            die.is_missing = False
        return None

    def _judge(
        self, dice: list[Mark], pairs: _Pairs, began: float, window: Circle | None, were_unveiled: bool
    ) -> Event | None:
        landed = Landed(_tops(dice), began=began)
        is_whole = len(pairs) == len(dice)
        if self.are_away:
            if self._is_above and were_unveiled and len(dice) == 2:
                return Uncovered(began=began)
            if not self._is_above:
                is_look = len(pairs) == len(self._dice) and is_whole and _turned_as_a_whole(pairs, window)
                return Looked(began=began) if is_look else landed
        if is_whole and (self._lie_as_before(pairs) or self._are_back_in_place(dice)):
            return None
        for mark, die in pairs if self._is_above else []:
            # No throw puts a die back exactly as it was: a hand only hid it.
            die.lost = 0.0 if _is_unmoved(mark, die.mark) else math.inf if self.are_away else die.lost
        if self._is_unread:
            return landed if self._all_tumbled() else None
        turned = sum(mark.top != die.mark.top for mark, die in pairs)
        if not is_whole:
            return landed
        if were_unveiled and not turned and not self.are_away:
            return None
        pairs.sort(key=lambda pair: (pair[0].top != pair[1].mark.top, pair[1].lost))
        (calmer, its_past), (wilder, other_past) = pairs[0], pairs[-1]
        if min(its_past.lost, other_past.lost) >= (_TUMBLE if len(dice) == 2 else _KNOCK):
            return landed
        is_spurt = began - self._landed_at < _SAME_SHAKING and other_past.lost < math.inf
        if len(dice) == 2 and turned < 2 and other_past.lost >= _KNOCK and calmer.sides_from(its_past.mark) < _NUDGE:
            return landed if is_spurt else Landed(_tops([wilder]), calmer.top, began=began)
        if not turned:
            have_both_moved = len(pairs) == 2 and not any(_is_unmoved(mark, die.mark) for mark, die in pairs)
            return Skidded(began=began) if have_both_moved and not self._is_above else None
        is_knock = turned == 1 and other_past.lost < _KNOCK and (len(dice) == 1 or its_past.lost < _GLITCH)
        return Tipped(began=began) if is_knock and not is_spurt else landed

    def _all_tumbled(self) -> bool:
        """A die that had no face to lose is lost whenever it moves, so it must move for longer."""
        return all(die.lost >= (_TUMBLE if die.mark.top else _KNOCK) for die in self._dice)

    def _lie_as_before(self, pairs: _Pairs) -> bool:
        return bool(pairs) and all(_is_unmoved(mark, die.mark) for mark, die in pairs)

    def _are_back_in_place(self, dice: list[Mark]) -> bool:
        """From below, dice that were lost and have not moved were only in the dark, whatever they show now."""
        is_each_in_place = all(any(_is_in_place(mark, die.mark) for die in self._dice) for mark in dice)
        return not self._is_above and len(dice) == 2 and is_each_in_place and self._all_tumbled()

    def _count_until(self, at: float) -> None:
        for die in self._dice:
            die.lost += max(0.0, at - self._noted_at) if die.is_missing else 0.0
        self._noted_at = max(at, self._noted_at)

    def _pair(self, marks: list[Mark]) -> _Pairs:
        """Each mark with the die that it most likely is: one of the same face, and else the nearest."""
        count = min(len(marks), len(self._dice))
        ways = (
            list(zip(some, dice, strict=False))
            for some in permutations(marks, count)
            for dice in permutations(self._dice)
        )
        return min(ways, key=lambda way: sum(9 * (a.top != b.mark.top) + a.sides_from(b.mark) for a, b in way))


def _shows_the_same(mark: Mark, before: Mark) -> bool:
    if before.top is None:
        return mark.is_at(before)
    return mark.top == before.top and 1 / _AIRBORNE < mark.size / before.size < _AIRBORNE


def _is_unmoved(mark: Mark, before: Mark) -> bool:
    return before.top in (None, mark.top) and _is_in_place(mark, before)


def _is_in_place(mark: Mark, before: Mark) -> bool:
    return degrees_apart(mark.angle, before.angle) < 10 and mark.sides_from(before) < 0.2


def _turned_as_a_whole(pairs: _Pairs, window: Circle | None) -> bool:
    """Whether the dice lie on the shaker's floor as they did, whichever way round it has been put back."""
    if len(pairs) == 1:
        return _is_a_lone_turn(pairs[0][0], pairs[0][1].mark, window)
    now, before = [mark for mark, _ in pairs], [die.mark for _, die in pairs]
    return any(_is_a_turn(now, list(order), window) for order in permutations(before))


def _is_a_lone_turn(now: Mark, before: Mark, window: Circle | None) -> bool:
    """One die's place says little, so its face counts too. That is no secret: a lone die is the ruleta's."""
    if window is None or now.top != before.top or _is_unmoved(now, before):
        return _is_unmoved(now, before)
    middle = Mark(complex(window.x, window.y), now.size, 0.0, None)
    turn = math.degrees(cmath.phase((now.centre - middle.centre) * (before.centre - middle.centre).conjugate()))
    is_as_far_out = abs(middle.sides_from(now) - middle.sides_from(before)) < _SLIP
    return is_as_far_out and degrees_apart(now.angle, before.angle + turn) < _TWIST


def _is_a_turn(now: list[Mark], before: list[Mark], window: Circle | None) -> bool:
    line, old_line = now[1].centre - now[0].centre, before[1].centre - before[0].centre
    turn, slack = cmath.phase(line * old_line.conjugate()), _SLIP * now[0].size
    middle = complex(window.x, window.y) if window else None
    return abs(abs(line) - abs(old_line)) < slack and all(
        degrees_apart(new.angle, old.angle + math.degrees(turn)) < _TWIST
        and (middle is None or abs(new.centre - middle - (old.centre - middle) * cmath.rect(1, turn)) < 1.5 * slack)
        for new, old in zip(now, before, strict=True)
    )


def _tops(dice: list[Mark]) -> tuple[int, ...]:
    return tuple(sorted(die.top for die in dice if die.top))
