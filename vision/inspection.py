"""Pictures in, dice out: look for dice at each likely scale, examine each, and answer only if all is explained."""

import math
import threading
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2

from .calibration import Calibration
from .examiner import Appraisal, Examiner, Sighting
from .finder import Finder, Search, Spot
from .glints import without_glints
from .inputs import FINDER_SIZES
from .pictures import to_grey
from .reading import Die, Doubt, Picture, Reading, View
from .stacks import StackSpotter
from .window import Circle, find_window

MOST_DICE = 12
_WORKING_SIDE = 1280
_SEARCH_SIDES = (176, 400, 72, 880)  # together they find dice from a 65th of the long side to over half of it
_WINDOW_SIDES = (136, 72, 240)  # a 75 mm window at the first of these puts dice of 12 to 20 mm in the finder's range
_GLANCE_SIDE = 96  # so does this, barely, at half the cost
_KNOWN_DIE = 21.0  # the pixels that the finder is given for a die of known size
_SIZE_SLACK = 1.7  # how many times larger or smaller than that a die can seem
_GLIMPSED_SPOTS = 3
_SPARE_SPOTS = 2  # a glance that finds more than these besides the dice is not worth following up
_MOST_SPOTS = 40
_FAINT = 0.25  # spots under this heat are examined only while a die is missing
_SOLID = 0.99  # a presence that glints and patterns do not reach
_DARK = 24  # the grey level that the brightest part of a readable picture exceeds


@dataclass(frozen=True)
class Inspection:
    """A reading with its evidence. `scale` takes the sightings' pixels to the picture's."""

    reading: Reading
    sightings: list[Sighting]
    scale: float
    window: Circle | None


class Expected(NamedTuple):
    """What earlier frames of the same camera have shown, in the picture's pixels."""

    size: float  # of a die
    window: Circle | None


class _Tray(NamedTuple):
    window: Circle | None
    glints: list[Circle]
    calibrated: bool  # whether the window is known well enough to say how large the dice are


class Inspector:
    def __init__(self, view: View, calibration: Calibration | None) -> None:
        self._view = View(view)
        self._calibration = calibration
        self._glints = calibration.glints if calibration else ()
        # OpenCV lays a network out afresh whenever its input changes size, so the glance has its own.
        self._finder, self._glancer = Finder(), Finder()
        self._examiner = Examiner()
        self._stacks = StackSpotter()
        self._networks_in_use = threading.Lock()

    def inspect(self, picture: Picture, dice: int, known: Expected | None = None) -> Inspection:
        """With `known`, only dice of about that size are looked for, which takes a fraction of the time."""
        if not 1 <= dice <= MOST_DICE:
            raise ValueError(f"dice must be from 1 to {MOST_DICE}, not {dice}")
        grey = to_grey(picture, _WORKING_SIDE)
        if _is_dark(grey):
            return Inspection(Reading(None, Doubt.TOO_DARK), [], 1, None)
        scale = max(picture.shape[:2]) / max(grey.shape)
        known = known and _shrunk(known, scale)
        tray = self._tray_in(grey, known)
        with self._networks_in_use:
            if known:
                sightings, covered = self._search_by_size(grey, tray, dice, known.size)
            elif plain := self._glance(grey, tray, dice):
                sightings, covered = plain, False
            else:
                sightings, covered = self._search(grey, tray, dice)
            sightings = self._mark_cocked(grey, sightings, tray.window)
            reason = self._doubt(grey, tray.window, sightings, covered, dice)
        sure = tuple(self._die(seen, seen.face, scale) for seen in sightings if seen.face)
        top = None if reason else tuple(sorted(die.top for die in sure))
        return Inspection(Reading(top, reason, sure), sightings, scale, tray.window)

    def glimpse(self, picture: Picture, known: Expected) -> tuple[list[Appraisal], float]:
        """One unchecked look at each likely die, and the scale from its pixels to the picture's. Never a reading."""
        grey = to_grey(picture, _WORKING_SIDE)
        scale = max(picture.shape[:2]) / max(grey.shape)
        size, window = _shrunk(known, scale)
        looks: list[Appraisal] = []
        with self._networks_in_use:
            for spot in self._glancer.search(grey, _side_for(grey, size)).spots[:_GLIMPSED_SPOTS]:
                if (spot.heat > _FAINT or len(looks) < 2) and not any(_overlap(spot, look) for look in looks):
                    look = self._examiner.glimpse(grey, spot.centre, spot.size, window)
                    if look and not any(_overlap(look, other) for other in looks):
                        looks.append(look)
        return looks, scale

    def _tray_in(self, grey: Picture, known: Expected | None) -> _Tray:
        calibration = self._calibration
        if calibration is None or not calibration.fits(grey):
            if known:
                return _Tray(known.window, [], calibrated=False)
            return _Tray(find_window(grey) if self._is_below else None, [], calibrated=False)
        scale = grey.shape[1] / calibration.empty.shape[1]
        # From above, a round tray says nothing of the dice's size, nor of where the camera is.
        window = calibration.window.scaled(scale) if calibration.window and self._is_below else None
        return _Tray(window, [glint.scaled(scale) for glint in self._glints], calibrated=window is not None)

    def _glance(self, grey: Picture, tray: _Tray, dice: int) -> list[Sighting]:
        """The dice of an easy picture, from a coarse search of the window. Any doubt at all gives none."""
        if not (tray.calibrated and tray.window):
            return []
        spots = self._glancer.search_window(grey, tray.window, _GLANCE_SIDE)
        if not dice <= len(spots) <= dice + _SPARE_SPOTS:
            return []
        sightings: list[Sighting] = []
        for spot in spots:
            if not any(_overlap(spot, seen) for seen in sightings) and (new := self._examine(grey, spot, tray)):
                if not new.is_plain:
                    return []
                sightings = _with(sightings, new)
        return sightings if _sure(_without_strays(sightings)) == len(sightings) >= dice else []

    def _search(self, grey: Picture, tray: _Tray, dice: int) -> tuple[list[Sighting], bool]:
        """Everything that looks like a die, and whether something else covers a die's worth of the picture."""
        sightings: list[Sighting] = []
        covered = None
        sides = _search_sides(grey, tray.window if tray.calibrated else None)
        for side in sides:
            # The last and finest search is dear: an empty window does not get it, nor a picture already explained.
            if tray.calibrated and side == sides[-1] and not sightings:
                break
            if not tray.calibrated and side > _SEARCH_SIDES[1] and _sure(sightings) >= dice:
                break
            found = self._finder.search(grey, side)
            shrink = side / max(grey.shape)
            if covered is None:
                covered = self._is_covered(found, shrink)
            sightings = self._examine_all(grey, found.spots, tray, dice, sightings)
            # Dice thrown together are of a size: if those seen are well within this scale's range, so are the rest.
            sizes = [seen.size * shrink for seen in sightings if seen.face]
            in_range = sizes and min(sizes) > 1.4 * FINDER_SIZES[0] and max(sizes) < FINDER_SIZES[1]
            if in_range and (tray.calibrated or len(sizes) >= dice):
                break
            if tray.calibrated and sum(seen.doubt is Doubt.MOVING for seen in sightings) >= dice:
                break  # a finer search of a blur finds dozens of places, and no die
        return _without_strays(sightings), bool(covered)

    def _search_by_size(self, grey: Picture, tray: _Tray, dice: int, size: float) -> tuple[list[Sighting], bool]:
        side = _side_for(grey, size)
        found = self._glancer.search(grey, side)
        sightings = self._examine_all(grey, found.spots[: dice + 2 * _SPARE_SPOTS], tray, dice, [])
        sightings = [seen for seen in sightings if is_about(seen.size, size)]
        return _without_strays(sightings), self._is_covered(found, side / max(grey.shape))

    def _is_covered(self, found: Search, shrink: float) -> bool:
        return self._is_below and found.covered * shrink**2 > 2 * FINDER_SIZES[0] ** 2

    def _examine_all(
        self, grey: Picture, spots: list[Spot], tray: _Tray, dice: int, sightings: list[Sighting]
    ) -> list[Sighting]:
        for spot in spots[:_MOST_SPOTS]:
            if spot.heat < _FAINT and _sure(sightings) >= dice:
                break
            if not any(_overlap(spot, seen) for seen in sightings if seen.face):
                sightings = _with(sightings, self._examine(grey, spot, tray))
        return sightings

    def _examine(self, grey: Picture, spot: Spot, tray: _Tray) -> Sighting | None:
        """A die under glints is examined again without them. That can raise or settle a doubt, never change a face."""
        seen = self._examiner.examine(grey, spot.centre, spot.size, tray.window)
        if seen is None:
            return None
        cleaned = without_glints(grey, [glint for glint in tray.glints if _may_mislead(glint, seen)])
        if cleaned is None:
            return seen
        again = self._examiner.examine(cleaned, seen.centre, seen.size, tray.window)
        if again is None and seen.presence < _SOLID:
            return None
        if again is not None and again.likeliest == seen.likeliest:
            return again if again.face else seen
        return replace(seen, face=None, doubt=seen.doubt or Doubt.UNCLEAR, kinds=(again or seen).kinds)

    @property
    def _is_below(self) -> bool:
        return self._view is View.BELOW

    def _mark_cocked(self, grey: Picture, sightings: list[Sighting], window: Circle | None) -> list[Sighting]:
        def is_cocked(seen: Sighting) -> bool:
            if self._is_below:
                return seen.cocked > (0.5 if window else 0.9)
            others = [other for other in sightings if other is not seen and other.face]
            return bool(others) and not any(_lie_alike(seen, other, max(grey.shape)) for other in others)

        return [
            replace(seen, face=None, doubt=Doubt.COCKED)
            if seen.doubt in (None, Doubt.UNCLEAR) and is_cocked(seen)
            else seen
            for seen in sightings
        ]

    def _die(self, seen: Sighting, face: int, scale: float) -> Die:
        x, y = ((n + 0.5) * scale - 0.5 for n in seen.centre)
        return Die(7 - face if self._is_below else face, (x, y), seen.size * scale, seen.angle)

    def _doubt(
        self, grey: Picture, window: Circle | None, sightings: list[Sighting], covered: bool, dice: int
    ) -> Doubt | None:
        sure = _sure(sightings)
        doubts = {seen.doubt for seen in sightings if seen.doubt}
        if sure > dice:
            return Doubt.TOO_MANY
        if sure == dice:
            return Doubt.TOO_MANY if any(seen.doubt and seen.presence > 0.9 for seen in sightings) else None
        if self._lamp_is_out(grey):
            return Doubt.TOO_DARK
        if Doubt.MOVING in doubts:
            return Doubt.MOVING
        if Doubt.COVERED in doubts or (covered and sightings):
            return Doubt.COVERED
        if window and len(sightings) < dice and any(self._stacks.is_stacked(grey, seen, window) for seen in sightings):
            return Doubt.STACKED
        if doubts:
            return Doubt.COCKED if Doubt.COCKED in doubts else Doubt.UNCLEAR
        return Doubt.TOO_FEW if sure else Doubt.NO_DICE

    def _lamp_is_out(self, grey: Picture) -> bool:
        """The bar may light the cup, but only the lamp lights the corners of the picture, outside the window."""
        calibration = self._calibration
        if calibration is None or calibration.window is None or not calibration.fits(grey) or not self._is_below:
            return False
        before = _corner_light(calibration.empty)
        return before > _DARK and _corner_light(grey) < before / 4


def is_about(size: float, known_size: float) -> bool:
    return 1 / _SIZE_SLACK < size / known_size < _SIZE_SLACK


def _shrunk(known: Expected, scale: float) -> Expected:
    return Expected(known.size / scale, known.window and known.window.scaled(1 / scale))


def _side_for(grey: Picture, size: float) -> float:
    return min(max(grey.shape) * _KNOWN_DIE / size, _SEARCH_SIDES[-1])


def _is_dark(grey: Picture) -> bool:
    """A few samples settle it for most pictures. Shrinking averages hot pixels away."""
    return bool(grey[::16, ::16].mean() < 2 * _DARK) and cv2.minMaxLoc(to_grey(grey, 120))[1] < _DARK


def _corner_light(picture: Picture) -> float:
    return float(to_grey(picture, 20)[[0, 0, -1, -1], [0, -1, 0, -1]].mean())


def _search_sides(grey: Picture, window: Circle | None) -> list[float]:
    longest = max(grey.shape)
    if window:
        return [min(longest * side / (2 * window.radius), _SEARCH_SIDES[-1]) for side in _WINDOW_SIDES]
    # Enlarging adds nothing, so a small picture is searched at its own size once.
    return list(dict.fromkeys(min(side, max(longest * 1.2, _SEARCH_SIDES[0])) for side in _SEARCH_SIDES))


def _sure(sightings: list[Sighting]) -> int:
    return sum(seen.face is not None for seen in sightings)


def _lie_alike(one: Sighting, other: Sighting, picture_side: int) -> bool:
    """The camera's angle is unknown, but dice flat on one table are foreshortened alike.

    The more oblique the camera, the more that changes from one side of the picture to the other.
    """
    obliqueness = math.sqrt(min(abs(one.squash), abs(other.squash)))
    return abs(one.squash - other.squash) < 0.25 + obliqueness * math.dist(one.centre, other.centre) / picture_side


def _may_mislead(glint: Circle, seen: Sighting) -> bool:
    if seen.face and seen.presence >= _SOLID:
        return any(math.dist(glint[:2], pip) < 0.1 * seen.size for pip in seen.pips)
    return math.dist(glint[:2], seen.centre) < 0.75 * seen.size


def _overlap(one: Spot | Appraisal, other: Appraisal) -> bool:
    return math.dist(one.centre, other.centre) < 0.55 * max(one.size, other.size)


def _with(sightings: list[Sighting], new: Sighting | None) -> list[Sighting]:
    """Two dice cannot be in one place: the clearer sighting stays."""
    if new is None or any(_overlap(new, seen) and not _displaces(new, seen) for seen in sightings):
        return sightings
    return [*(seen for seen in sightings if not _overlap(new, seen)), new]


def _displaces(new: Sighting, old: Sighting) -> bool:
    small, large = sorted((new, old), key=lambda seen: seen.size)
    # From close by, any one pip looks like an ace.
    if small.likeliest == 1 and any(
        math.dist(small.centre, pip) < small.size / 2 < large.size / 4 for pip in large.pips
    ):
        return new is large
    return _clarity(new) > _clarity(old)


def _clarity(seen: Sighting) -> tuple[bool, float]:
    return seen.face is not None, float(seen.kinds[seen.likeliest])


def _without_strays(sightings: list[Sighting]) -> list[Sighting]:
    """What is far smaller or larger than the clearest die is a pattern in the cloth or a ring of the cup.

    A stray that is convincing even so stays, as a doubt.
    """
    if not sightings:
        return sightings
    # Many things look like an ace, and few like a five.
    clearest = max(sightings, key=lambda seen: (min(seen.face or 0, 3), _clarity(seen)))
    kept = []
    for seen in sightings:
        ratio = max(seen.size / clearest.size, clearest.size / seen.size)
        if ratio < (2.1 if seen.presence >= _SOLID else 1.6):
            kept.append(seen)
        elif seen.presence >= _SOLID and (seen.face or 0) > 1:
            kept.append(replace(seen, face=None, doubt=Doubt.UNCLEAR))
    return kept
