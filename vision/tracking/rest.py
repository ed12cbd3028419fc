"""A scene that holds still, and the readings that vote on what it shows."""

import math
from collections import Counter

from ..reading import Picture
from .marks import Mark, Patch, degrees_apart
from .scout import Read

_VOTES = 3  # frames that must agree
_MAJORITY = 4  # times as many as say anything else
_DRIFT = 0.25  # sides that a face is followed by its pixels before it is looked at again
# As fast as dice at rest may seem to move and turn, under a hand-held camera or as a spin dies away.
_CREEP_SIDES, _CREEP_DEGREES = 2.0, 150.0  # a second


class DiceAtRest:
    def __init__(self, picture: Picture, marks: list[Mark], since: float) -> None:
        self.since = self.opened_at = self._cut_at = since
        self.patches = [Patch(picture, mark) for mark in marks[:2]]
        self.read_at = -math.inf
        self.reads = self.refusals = 0
        self.latest: Read | None = None
        self.is_judged = False
        self.has_slipped = False  # the last frame did not match: it may only have been a bad one
        self._votes: Counter[tuple[int, ...]] = Counter()
        self._examples: dict[tuple[int, ...], Read] = {}

    def holds(self, picture: Picture) -> bool:
        """Whether the dice lie as they did, but for one frame at most."""
        matches = sum(patch.follow(picture) for patch in self.patches) == len(self.patches)
        if not matches and self.has_slipped:
            return False
        self.has_slipped = not matches
        return self.is_judged or all(patch.drift < _DRIFT for patch in self.patches)

    def is_blurred(self, picture: Picture) -> bool:
        """Whether the dice lie as they did, while the lens hunts for its focus."""
        return all(patch.is_out_of_focus(picture) for patch in self.patches)

    def creeps_to(self, picture: Picture, marks: list[Mark], at: float) -> bool:
        """If these are the same two dice, hardly moved, go on from where they are now, with the votes so far."""
        seconds = at - self._cut_at

        def is_among_them(before: Mark) -> bool:
            return any(
                mark.top
                and mark.top == before.top
                and before.sides_from(mark) < min(0.5, _CREEP_SIDES * seconds)
                and degrees_apart(mark.angle, before.angle) < _CREEP_DEGREES * seconds
                for mark in marks
            )

        if self.is_judged or len(self.patches) < 2 or not all(is_among_them(patch.mark) for patch in self.patches):
            return False
        self.patches, self._cut_at, self.has_slipped = [Patch(picture, mark) for mark in marks], at, False
        if agreed := self.agreed:
            self._votes[agreed.top] -= 1  # so that one more reading says where they are
        return True

    def lacks(self, marks: list[Mark]) -> bool:
        """Whether there is room for another die, and one of these marks is it."""
        return len(self.patches) < 2 and not all(map(self.has, marks))

    def has(self, mark: Mark) -> bool:
        return any(abs(patch.centre - mark.centre) < 0.5 * max(mark.size, patch.mark.size) for patch in self.patches)

    def count(self, read: Read, at: float) -> None:
        self.read_at, self.latest = at, read
        self.reads += 1
        self.refusals += len(read.top) != 2
        if read.top:
            self._votes[read.top] += 1
            self._examples[read.top] = read

    def reopen(self, at: float) -> None:
        """The dice have not moved, but the view of them has changed."""
        self.is_judged, self.opened_at = False, at
        self.reads = self.refusals = 0
        self._votes.clear()

    @property
    def agreed(self) -> Read | None:
        """A frame that misses one of two dice says nothing against those that show both."""
        most_dice = max(map(len, self._votes), default=0)
        votes = Counter({top: count for top, count in self._votes.items() if len(top) == most_dice})
        for top, count in votes.most_common(1):
            against = (votes.total() if most_dice == 2 else self.reads) - count
            if count >= max(_VOTES, _MAJORITY * against):
                return self._examples[top]
        return None
