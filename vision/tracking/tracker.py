"""Turns frames into throws, looks and lifts. It knows nothing of the game.

This module decides which frames are worth a glimpse or a reading, and when the dice are at rest. What a rest means
is for `whereabouts.py` to say.
"""

import math
from dataclasses import replace

from ..calibration import Calibration
from ..reading import Doubt, Picture, View
from .cover import CupWatch
from .events import Calmed, Cleared, Covered, Event, Found, Landed, Looked, Sight, Stirred, Swapped, Uncovered
from .hindsight import Hindsight
from .marks import Mark
from .motion import Change, MotionSensor
from .rest import DiceAtRest
from .scout import Read, Scout
from .shaking import ShakeWatch
from .strangers import find_stranger
from .whereabouts import Whereabouts

# Seconds of rest after which it is believed. They are the same for every face.
_TWO_DICE = 0.18
_ONE_DIE = 0.35  # of a still picture: the other may be on its way
_EMPTY = 0.25
_HIDDEN = 0.8  # from above, a hand that passes is gone by then
_UNREADABLE = 1.2  # longer than the pause between two spurts of shaking
_BLURRED = 4.0  # a fast spin is the same blur in every frame
_CUT = 0.25

# Seconds between two looks at the picture. A little under a whole number of frames.
_GLIMPSE = 0.06
_GLIMPSE_FOR_NOTHING = 0.125  # from above, where most motion is the cup's
_READ = 0.03
_READ_REFUSED = 0.19
_SEARCH = 1.5
_SEARCH_AGAIN = 5.0  # every pause of the cup is a new picture, and the dice seldom change size
_CUP = 0.06

_QUIET = 0.12  # seconds without motion that make a picture still
_RESTLESS = 5.0  # seconds after which nobody is kept waiting for the dice any more
_NO_PAIR = 1.5  # nor for motion that shows no two dice for this long


class Tracker:
    def __init__(self, view: View = View.BELOW, calibration: Calibration | None = None) -> None:
        self.sight: Sight | None = None  # what lies at rest and readable now
        self.is_empty = False  # at rest, with no dice in view
        self.scout = Scout(view, calibration)
        self._is_above = view is View.ABOVE
        self._sensor = MotionSensor(is_room_lit=self._is_above)
        self._whereabouts = Whereabouts(self._is_above)
        self._cup, self._shaking, self._hindsight = CupWatch(), ShakeWatch(), Hindsight(self.scout)
        self._rest: DiceAtRest | None = None
        self._events: list[Event] = []
        self._began: float | None = None  # of the spell of motion that is under way
        self._is_announced = False
        self._backdrops: dict[bool, Picture] = {}  # the last thumbnail at rest, by whether it was empty
        self._has_cut = False
        self._is_new = True  # nothing has been seen at rest yet
        self._lit_at = math.inf  # the first frame, or the first since the lamp came on
        self._first_faces: tuple[int, ...] = ()
        self._moved_at = self._changed_at = self._glimpsed_at = self._searched_at = self._cup_at = -math.inf
        self._pair_at = -math.inf

    def feed(self, picture: Picture, at: float) -> list[Event]:
        """Take the next BGR frame. `at` is in seconds, on a clock that never goes back."""
        self._events = []
        change = self._sensor.sense(picture)
        if change:
            self._changed_at, self._lit_at = at, min(self._lit_at, at)
            self._moved_at = at if change is Change.MOTION else self._moved_at
        if self._sensor.is_blank:
            self._see_blank(at)
            return self._events
        if change and self._is_above:
            self._hindsight.keep(picture, self._sensor.small, at)
        rest = self._follow(picture, change, at)
        if rest and not rest.is_judged and not rest.has_slipped:
            self._examine(rest, picture, at)
        if self._is_above:
            self._watch_for_shaking(change, at)
        else:
            self._watch_the_cup(picture, at)
        if self._began is not None and (at - self._began > _RESTLESS or at - self._pair_at > _NO_PAIR):
            self._release()
        return self._events

    def _see_blank(self, at: float) -> None:
        self._rest = self.sight = None
        if at - self._changed_at >= _CUT:
            self._has_cut, self._is_new = True, False
            self.scout.forget()
            self._backdrops.clear()
            self._end_spell(None)

    def _follow(self, picture: Picture, change: Change, at: float) -> DiceAtRest | None:
        """Keep the rest if the dice lie as they did, and else begin one wherever they are now."""
        rest = before = self._rest
        if rest and (change or rest.has_slipped) and not (self._is_above and self.sight and rest.is_blurred(picture)):
            if not rest.holds(picture):
                rest = self._rest = self.sight = None
                self._stir(at)
            elif rest.is_judged and not (self.sight and len(self.sight.top) == 2):
                rest.reopen(at)
            elif self._is_above and change is Change.MOTION and len(rest.patches) == 1 and rest.agreed:
                rest.reopen(at)  # a lone die that waits to be believed may prove to be two, in focus
        if rest and (len(rest.patches) == 2 or self._glimpsed_at >= self._changed_at):
            return rest
        is_idle = self._is_above and rest is not None and not rest.patches
        if at - self._glimpsed_at < (_GLIMPSE_FOR_NOTHING if is_idle else _GLIMPSE):
            return rest
        self._glimpsed_at = at
        marks = self.scout.glimpse(picture)
        if rest is None and before and before.creeps_to(picture, marks, at):
            rest = self._rest = before
        if rest is None or rest.lacks(marks):
            return self._begin_rest(picture, marks, at)
        return rest

    def _begin_rest(self, picture: Picture, marks: list[Mark], at: float) -> DiceAtRest:
        if at - self._lit_at < _EMPTY and len(marks) > len(self._first_faces):
            self._first_faces = tuple(sorted(mark.top or 0 for mark in marks))
        self._whereabouts.note(marks, at)
        self._pair_at = at if sum(mark.is_solid for mark in marks) > 1 else self._pair_at
        self._rest, self.sight, self.is_empty = DiceAtRest(picture, marks, at), None, False
        if any(mark.is_solid and mark.top for mark in marks):
            self._stir(at)
        return self._rest

    def _examine(self, rest: DiceAtRest, picture: Picture, at: float) -> None:
        age, quiet = at - rest.since, at - self._moved_at
        # Until their size is known, a glimpse can miss small dice, and the picture may never be still.
        is_overdue = self.scout.size is None and at - rest.opened_at >= _SEARCH
        if not rest.patches and quiet < _QUIET and not is_overdue and (self.is_empty or age < _HIDDEN):
            return
        if age >= _GLIMPSE and self._is_read_due(rest, at):
            # One search at every size, before giving up on dice that were not found at the known one.
            afresh = rest.refusals == (1 if rest.patches else 0) and quiet >= _QUIET
            if self._is_above and self.is_empty and self.scout.size:
                afresh &= at - self._searched_at >= _SEARCH_AGAIN
            self._searched_at = at if afresh else self._searched_at
            read = self._read(picture, afresh)
            is_elsewhere = (
                bool(read.top) and len(read.marks) >= len(rest.patches) and not all(map(rest.has, read.marks))
            )
            if is_elsewhere or rest.lacks(read.marks):
                lay_since = max(rest.since, self._moved_at)  # dice that the glimpses missed wait no longer for that
                rest = self._begin_rest(picture, read.marks, at)
                rest.since = lay_since
            rest.count(read, at)
        if rest.reads and rest.latest:
            self._conclude(rest, rest.latest, picture, at)

    def _read(self, picture: Picture, afresh: bool) -> Read:
        read, thumbnail = self.scout.read(picture, afresh), self._sensor.thumbnail
        if len(read.top) == 1:
            scale = thumbnail.shape[1] / picture.shape[1]
            if stranger := find_stranger(thumbnail, scale, [*self._backdrops.values()], read.marks[0]):
                return Read([*read.marks, replace(stranger, is_solid=not self._is_above)], Doubt.TOO_FEW)
        return read

    def _is_read_due(self, rest: DiceAtRest, at: float) -> bool:
        if not rest.reads:
            return at - rest.read_at >= _READ_REFUSED
        if rest.agreed or not rest.patches:
            return False
        is_promising = rest.latest and rest.latest.top and rest.reads < 12
        return at - rest.read_at >= (_READ if is_promising else min(_READ_REFUSED, _READ * 2**rest.refusals))

    def _conclude(self, rest: DiceAtRest, latest: Read, picture: Picture, at: float) -> None:
        age, quiet = at - rest.since, at - max(self._moved_at, rest.since)
        if agreed := rest.agreed:
            if age >= _TWO_DICE if len(agreed.top) == 2 else quiet >= _ONE_DIE or age >= _UNREADABLE:
                self._rest_read(rest, agreed, picture, at)
        elif latest.doubt is Doubt.TOO_DARK:
            # Dice that the lamp reveals as it comes on were not thrown.
            rest.is_judged, self._lit_at = True, math.inf
            self._end_spell(None)
        elif not any(mark.is_solid for mark in latest.marks):
            unseen = at - rest.opened_at if rest.patches else age  # a kept die was in view until the rest reopened
            if unseen >= (_HIDDEN if self._is_above else _EMPTY) and (rest.refusals > 1 or not rest.patches):
                self._rest_empty(rest, picture)
        elif age >= (_BLURRED if latest.doubt is Doubt.MOVING else _UNREADABLE) and rest.reads >= 3:
            self._rest_unread(rest, latest)

    def _rest_read(self, rest: DiceAtRest, read: Read, picture: Picture, at: float) -> None:
        began = rest.since if self._began is None else self._began
        whereabouts = self._whereabouts
        event: Event | None
        self.scout.learn(picture, read.marks)
        were_away, tops_before = whereabouts.are_away, whereabouts.tops
        if self._has_cut or self._were_there_at_first(rest, read):
            whereabouts.remember(read.marks)
            event = Landed(read.top, began=began) if self._has_cut else Found(read.top, began=began)
        else:
            shown_at = self._unveiled_at(read.marks)
            if shown_at is not None and len(read.top) == 1 and at - rest.since < _UNREADABLE:
                return  # the cup may be only half off
            event = whereabouts.rest_read(read.marks, began, rest.since, self.scout.window, shown_at is not None)
            if isinstance(event, Uncovered) and shown_at is not None:
                event = Uncovered(began=min(began, shown_at))
        if isinstance(event, Landed | Found | Looked):
            is_shake = isinstance(event, Landed) and not were_away and event.kept is None
            self._cup.new_dice(were_shaken=is_shake)
        elif self._began is not None:
            self._cup.dice_moved()
        self._rest = DiceAtRest(picture, read.marks, rest.since)
        self._rest.read_at = at
        self.sight = Sight(read.top, picture)
        self._settle(self._rest, event)
        if isinstance(event, Looked | None) and len(read.top) == len(tops_before) == 2 and read.top != tops_before:
            self._events.append(Swapped(began=began))

    def _unveiled_at(self, dice: list[Mark]) -> float | None:
        return self._hindsight.unveiled_at(dice, self._sensor.dimness) if self._is_above else None

    def _were_there_at_first(self, rest: DiceAtRest, read: Read) -> bool:
        return self._is_new and (rest.since - self._lit_at < _EMPTY or self._first_faces == read.top)

    def _rest_empty(self, rest: DiceAtRest, picture: Picture) -> None:
        event: Event | None = None
        if not self._whereabouts.are_away:
            began = rest.since if self._began is None else self._began
            event = Covered(began=began) if self._is_above else Cleared(began=began)
        if not self._is_above:
            self._cup.see_empty(picture, self.scout.window)
        self._whereabouts.are_away = self.is_empty = True
        self.sight = None
        self._settle(rest, event)

    def _rest_unread(self, rest: DiceAtRest, read: Read) -> None:
        began, doubt = rest.since if self._began is None else self._began, read.doubt or Doubt.UNCLEAR
        event = None
        if self._is_new and rest.since - self._lit_at < _EMPTY:
            self._whereabouts.remember(read.marks, is_unread=True)
        else:
            solid = [mark for mark in read.marks if mark.is_solid]
            is_unveiled = not self._has_cut and self._unveiled_at(solid) is not None
            self._whereabouts.are_away |= self._has_cut
            event = self._whereabouts.rest_unread(read.marks, doubt, began, rest.since, is_unveiled)
        if isinstance(event, Landed):
            self._cup.new_dice(were_shaken=False)
        self.sight = None
        self._settle(rest, event)

    def _watch_the_cup(self, picture: Picture, at: float) -> None:
        rest = self._rest
        are_there = self._began is None and not self._whereabouts.are_away
        if are_there and rest and rest.patches and not rest.has_slipped and at - self._cup_at >= _CUP:
            self._cup_at = at
            dice = [replace(patch.mark, centre=patch.centre) for patch in rest.patches]
            event = self._cup.see(picture, self.scout.window, dice, at)
            # A die that is kept in a duel lies in the open while the other is shaken, and that is no lift.
            if event and (len(dice) == 2 or not isinstance(event, Uncovered)):
                self._events.append(event)
        elif not are_there or (rest and rest.has_slipped):
            self._cup.glance(picture, self.scout.window, at)

    def _watch_for_shaking(self, change: Change, at: float) -> None:
        if self.sight:
            self._shaking.forget()
            self._hindsight.shaken_at = math.inf
        elif change:
            self._shaking.see(self._sensor.thumbnail, self._sensor.dimness, at)
        if (shaken := self._shaking.ended(at)) and self._whereabouts.are_away:
            self._is_announced, self._hindsight.shaken_at = False, at
            self._events.append(shaken)

    def _stir(self, at: float) -> None:
        if self._began is None:
            self._began, self._pair_at, self._is_announced = at, at, True
            self._events.append(Stirred(at))

    def _settle(self, rest: DiceAtRest, event: Event | None) -> None:
        rest.is_judged = True
        if self.sight or self.is_empty:
            self._backdrops[self.is_empty] = self._sensor.thumbnail
        self._is_new = False
        self._has_cut &= self.is_empty and not self._is_above  # a plain table is one flat colour too
        self._end_spell(event)

    def _end_spell(self, event: Event | None) -> None:
        if event:
            self._events.append(event)
            self._is_announced = False
        self._release()
        self._began = None

    def _release(self) -> None:
        if self._is_announced:
            self._events.append(Calmed())
        self._is_announced = False
