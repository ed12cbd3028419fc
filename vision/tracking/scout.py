"""The tracker's use of the reader. It learns the size of the dice and the window, and so looks for nothing else."""

from dataclasses import dataclass
from itertools import cycle
from statistics import fmean

from ..calibration import Calibration
from ..examiner import Appraisal, Sighting
from ..inspection import Expected, Inspector, is_about
from ..reading import Doubt, Picture, View
from ..window import Circle, find_window
from .marks import Mark, is_soft

_SOLID = 0.9
_GUESS_BELOW = 1 / 5  # of the picture's short side
_GUESSES_ABOVE = (1 / 8, 1 / 19)  # of its long side, in turn


@dataclass(frozen=True, repr=False)
class Read:
    """One checked reading. With no doubt, the marks are the one or two dice that there are."""

    marks: list[Mark]
    doubt: Doubt | None

    @property
    def top(self) -> tuple[int, ...]:
        return () if self.doubt else tuple(sorted(mark.top for mark in self.marks if mark.top))


class Scout:
    def __init__(self, view: View, calibration: Calibration | None) -> None:
        self._inspector = Inspector(view, calibration)
        self._is_below = view is View.BELOW
        self._guesses = cycle(_GUESSES_ABOVE)
        self.size: float | None = None
        self.window: Circle | None = None

    def forget(self) -> None:
        self.size = self.window = None

    def learn(self, picture: Picture, dice: list[Mark]) -> None:
        """These dice are at rest, and several frames agree on them."""
        if self._is_below or len(dice) > 1:  # on a table, a saucer out of focus passes for one large die
            self.size = fmean(die.size for die in dice)
        if self._is_below and self.window is None:
            self.window = find_window(picture)

    def glimpse(self, picture: Picture) -> list[Mark]:
        """The two likeliest dice, quickly. It serves to follow them, and never to say what they show."""
        sides = picture.shape[:2]
        size = self.size or (min(sides) * _GUESS_BELOW if self._is_below else max(sides) * next(self._guesses))
        looks, scale = self._inspector.glimpse(picture, Expected(size, self.window))
        marks = [self._mark(look, scale, _glimpsed_face(look, self._is_below)) for look in looks]
        return sorted(filter(self._is_of_size, marks), key=lambda mark: (not mark.is_solid, not mark.top))[:2]

    def read(self, picture: Picture, afresh: bool = False) -> Read:
        """`afresh` searches at every size: the camera may have been moved, or the dice changed."""
        known = Expected(self.size, self.window) if self.size and not afresh else None
        found = self._inspector.inspect(picture, 2, known)
        sightings: list[Sighting] = [seen for seen in found.sightings if seen.face or found.reading.reason]
        marks = [self._mark(seen, found.scale, seen.face) for seen in sightings]
        if found.reading.top:
            self.size = self.size if known else fmean(mark.size for mark in marks)
            self.window = found.window.scaled(found.scale) if found.window else self.window
            return Read(marks, None)
        marks, doubt = list(filter(self._is_of_size, marks)), found.reading.reason
        # Out of focus, two pale dice pass for the pips of one large one, and its size would then be learnt.
        if self.size is None and len(marks) == 1 and not self._is_below and is_soft(picture, marks[0]):
            marks = []
        if not marks and doubt is not Doubt.TOO_DARK:
            return Read([], Doubt.NO_DICE)
        return Read(marks, None if doubt is Doubt.TOO_FEW else doubt)

    def _is_of_size(self, mark: Mark) -> bool:
        return self.size is None or is_about(mark.size, self.size)

    def _mark(self, look: Appraisal, scale: float, face: int | None) -> Mark:
        centre = (complex(*look.centre) + 0.5 + 0.5j) * scale - 0.5 - 0.5j
        top = 7 - face if face and self._is_below else face
        return Mark(centre, look.size * scale, look.angle, top, look.presence > _SOLID)


def _glimpsed_face(look: Appraisal, is_below: bool) -> int | None:
    face = look.likeliest
    return face if face <= 6 and look.kinds[face] > 0.5 and not (is_below and look.cocked > 0.7) else None
