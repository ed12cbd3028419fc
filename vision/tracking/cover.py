"""From below: whether the cup is over the dice, tilted, or right off.

The lamp lights the cup's wall all round. A tilted cup hinges on its rim, so the wall stays in sight on that side; a
cup that is off leaves it on none. What the wall looks like is learnt, since it may be any cup.

The room's light comes through the wall too, but softly and on all sides at once. A cup that moves starts on one side,
or shows the edge of its rim.
"""

import math
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ..reading import Floats, Picture
from ..window import Circle
from .events import Covered, Event, Looked, Uncovered
from .marks import Mark

Points = NDArray[np.complex128]

_SECTORS, _RAYS = 8, 5  # rays to a sector
_BEARINGS = np.exp(2j * np.pi * np.arange(_SECTORS * _RAYS) / _SECTORS / _RAYS)
_RING = np.outer(_BEARINGS, (0.72, 0.78, 0.84, 0.9))
_PLAIN_WALL = np.outer(_BEARINGS, np.linspace(0.48, 0.76, 8))  # between the cup's roof and its rim
_FACE = np.add.outer(np.linspace(-0.3, 0.3, 5), 1j * np.linspace(-0.3, 0.3, 5)).ravel()
_DIE_RADIUS = 0.95  # sides
_BLACK = 12  # grey levels added before taking ratios, so that the dark is not all noise

# Differences, as the logarithm of a ratio of brightness.
_STILL = 0.06
_ALIKE = 0.14
_MOVED = 0.22
_FAINT = 0.45
_GONE = 0.9
_EVEN = 0.4
_FORGOTTEN = 0.01  # in a second, of the lights that the cup has been seen in

_TRACE = 0.3  # of the way from the room to the cup
_ALL_ROUND = 0.25  # of a change of light on the side that gets most of it, which even the far side gets
_RIM_RAYS = 10  # that cross an edge when a rim is in view

# Seconds.
_PEEK = 0.15
_OFF = 0.4
_OFF_IF_FAINT = 1.1  # what is left on one side may be the cup, or the room
_LONGER_THAN_A_PEEK = 2.5
_BACK = 0.15
_UNWATCHED = 0.2  # long enough for the cup to have come off unseen
_DAZZLED = 1.0  # for which a change of light can hide dice that have not moved
_LIVED_UNDER = 2.0
_THROWS_WITHOUT_IT = 3


class CupWatch:
    def __init__(self) -> None:
        self._cup: Floats | None = None  # each sector's brightness, by colour
        self._lights: Floats | None = None  # the same at its dimmest and at its brightest, of late
        self._room: Floats | None = None
        self._dice: list[Mark] = []
        self._dice_at = self._watched_at = -math.inf
        self._is_sure = False  # that `_cup` is a cup, and not a plain ceiling
        self._throws_without_it = 0
        self._was_shaken = False
        self._is_open = False
        self._has_just_landed = True
        self._still: Floats | None = None
        self._still_since = self._wall_at = self._faint_wall_at = 0.0  # when each was last seen
        self._left_at: float | None = None
        self._dice_light: float | None = None
        self._gain = 0.0

    def see_empty(self, picture: Picture, window: Circle | None) -> None:
        ring = _ring(picture, window, []) - self._gain
        if self._cup is not None and np.median(_apart(ring, self._cup)) > _MOVED:
            self._room = ring

    def new_dice(self, were_shaken: bool) -> None:
        """Dice have been put down or thrown. They can only be shaken on the window with a cup over them."""
        self._has_just_landed, self._was_shaken = True, were_shaken
        self._left_at = self._still = self._dice_light = None
        self._throws_without_it += 1
        if self._throws_without_it > _THROWS_WITHOUT_IT:
            self._is_sure = False

    def dice_moved(self) -> None:
        self._dice_light = None

    def glance(self, picture: Picture, window: Circle | None, at: float) -> None:
        """Take a frame in which the dice are not made out. It still shows that the cup has not come off."""
        if self._cup is None or at - self._dice_at > _DAZZLED or at - self._watched_at >= _UNWATCHED:
            return
        ring = _ring(picture, window, self._dice) - self._gain
        is_relit = _is_all_round(ring - self._cup) and not _shows_a_rim(picture, window, self._dice)
        if is_relit or _apart(ring, self._cup).max() <= _MOVED:
            self._watched_at = at
        else:
            self._watched_at = -math.inf

    def see(self, picture: Picture, window: Circle | None, dice: list[Mark], at: float) -> Event | None:
        """Take a frame in which these dice lie at rest."""
        # The lamp lights the dice alike with or without the cup, so they show what the exposure does.
        light = float(np.log(_sample(picture, np.array([die.centre + _FACE * die.size for die in dice])).mean()))
        if self._dice_light is None:
            self._dice_light = light - self._gain
        self._gain = light - self._dice_light
        ring = _ring(picture, window, dice) - self._gain
        if self._still is None or _apart(ring, self._still).max() > _STILL:
            self._still, self._still_since = ring, at
        still_for = at - self._still_since
        if still_for >= _BACK:
            self._learn(ring, still_for)
        unwatched, self._watched_at = at - self._watched_at, at
        self._dice, self._dice_at = dice, at
        if self._cup is None or self._lights is None:
            return None
        was_on = not (self._is_open or self._has_just_landed) and self._left_at is None and unwatched < _UNWATCHED
        if was_on:
            fading = _FORGOTTEN * unwatched
            self._lights = self._lights + np.clip(self._cup - self._lights, -fading, fading)
            if _is_all_round(ring - self._cup) and not _shows_a_rim(picture, window, dice):
                self._remember(ring)
        # Once the cup is out of sight or has moved, the light on it may be any of late.
        apart = _apart(ring, self._cup if was_on else np.clip(ring, *self._lights))
        if self._has_just_landed:
            self._has_just_landed, self._is_open = False, bool(np.median(apart) > _MOVED)
        if np.sort(apart)[-2] < _ALIKE and (self._is_open or apart.max() < _MOVED):
            return self._see_the_cup(ring, at)
        if self._left_at is None and apart.max() > _MOVED:
            self._left_at = at
        if apart.min() < _FAINT:
            self._wall_at = at
        if apart.min() < _GONE and (self._room is None or _share_of_cup(ring, self._cup, self._room) > _TRACE):
            self._faint_wall_at = at
        if self._is_open or self._left_at is None:
            return None
        is_off = at - max(self._left_at, self._faint_wall_at) >= _OFF
        is_off |= at - max(self._left_at, self._wall_at) >= _OFF_IF_FAINT
        if is_off or (still_for >= _LONGER_THAN_A_PEEK and np.sort(apart)[1] > _MOVED):
            self._is_open = True
            return Uncovered(began=self._left_at)
        return None

    def _see_the_cup(self, ring: Floats, at: float) -> Event | None:
        if at - self._still_since < _BACK:
            return None
        was_open, left_at = self._is_open, self._left_at
        self._remember(ring)
        self._is_open, self._left_at, self._throws_without_it = False, None, 0
        self._is_sure |= at - self._still_since >= _LIVED_UNDER
        if was_open:
            return Covered(began=self._still_since)
        return Looked(began=left_at) if left_at is not None and self._still_since - left_at >= _PEEK else None

    def _remember(self, ring: Floats) -> None:
        self._cup = ring if self._cup is None else np.where(np.isnan(ring), self._cup, ring)
        dimmest, brightest = (ring, ring) if self._lights is None else self._lights
        self._lights = np.array([np.fmin(dimmest, ring), np.fmax(brightest, ring)])

    def _learn(self, ring: Floats, still_for: float) -> None:
        brightness = np.sort(ring[~np.isnan(ring[:, 0])].mean(axis=1))
        is_even = len(brightness) > 2 and brightness[-2] - brightness[1] < _EVEN
        is_brighter = self._cup is None or (not self._is_sure and np.nan_to_num(ring - self._cup).mean() > _ALIKE)
        # The room may have dimmed while the shaker was away.
        is_lost = self._throws_without_it > _THROWS_WITHOUT_IT
        if is_even and (is_brighter or is_lost or self._was_shaken):
            self._cup, self._lights = None, self._lights if self._is_sure else None
            self._remember(ring)
            self._is_sure |= self._was_shaken
        self._was_shaken = False


def _in_view(
    pattern: Points, picture: Picture, window: Circle | None, dice: list[Mark]
) -> tuple[Points, NDArray[np.bool_]]:
    """A pattern's points in the picture, and whether each is clear of the dice."""
    height, width = picture.shape[:2]
    x, y, radius = window or (width / 2, height / 2, 0.47 * min(width, height))
    points = complex(x, y) + radius * pattern
    is_clear = np.ones(points.shape, bool)
    for die in dice:
        is_clear &= abs(points - die.centre) > _DIE_RADIUS * die.size
    return points, is_clear


def _is_all_round(change: Floats) -> bool:
    """Whether the colour that changed most went the same way in every sector."""
    change = change[~np.isnan(change[:, 0])]
    if len(change) < 3 or abs(change).max() < _ALIKE:
        return False
    most = change[:, abs(change).max(axis=0).argmax()]
    return bool((most / most[abs(most).argmax()]).min() > _ALL_ROUND)


def _shows_a_rim(picture: Picture, window: Circle | None, dice: list[Mark]) -> bool:
    points, is_clear = _in_view(_PLAIN_WALL, picture, window, dice)
    steps = abs(np.diff(np.log(_sample(picture, points).mean(axis=2))))
    return bool(((steps > _MOVED) & is_clear[:, 1:] & is_clear[:, :-1]).any(axis=1).sum() >= _RIM_RAYS)


def _ring(picture: Picture, window: Circle | None, dice: list[Mark]) -> Floats:
    """The logarithm of each sector's brightness, by colour; not a number where a die hides the sector."""
    points, is_clear = _in_view(_RING.reshape(_SECTORS, -1), picture, window, dice)
    ordered = np.sort(np.where(is_clear[..., None], _sample(picture, points), math.inf), axis=1)
    counts = is_clear.sum(axis=1)
    medians = ordered[np.arange(_SECTORS), counts // 2]
    return cast(Floats, np.log(np.where(counts[:, None] > 3, medians, math.nan)))


def _sample(picture: Picture, points: Points) -> Floats:
    rows, columns = (
        np.clip(part.astype(int), 0, side - 1)
        for part, side in zip((points.imag, points.real), picture.shape, strict=False)
    )
    return cast(Floats, picture[rows, columns].astype(np.float32) + _BLACK)


def _share_of_cup(ring: Floats, cup: Floats, room: Floats) -> float:
    """How far from the room to the cup the sector is that is most like the cup."""
    shares = ((ring - room) * (cup - room)).sum(axis=1) / (((cup - room) ** 2).sum(axis=1) + _STILL**2)
    return float(np.nan_to_num(shares).max())


def _apart(one: Floats, other: Floats) -> Floats:
    """For each sector that both show."""
    apart = abs(one - other).max(axis=1)
    apart = apart[~np.isnan(apart)]
    return cast(Floats, apart if len(apart) > 1 else np.zeros(2, np.float32))
