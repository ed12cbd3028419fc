"""What the tracker tells. Faces are top faces, and stay out of every repr so that no log can show them."""

from dataclasses import dataclass, field

from ..reading import Picture


@dataclass(frozen=True)
class Stirred:
    """Something began that may be a throw. `Calmed` or a happening ends it."""

    at: float


@dataclass(frozen=True)
class Calmed:
    """It was nothing."""


@dataclass(frozen=True)
class Happening:
    """Something that the table should know of."""

    began: float = field(default=0.0, kw_only=True, compare=False)


@dataclass(frozen=True)
class Landed(Happening):
    """Dice came to rest after a throw."""

    # Two, or one (beside a kept die, or alone). Empty when unreadable.
    thrown: tuple[int, ...] = field(repr=False)
    kept: int | None = field(default=None, repr=False)  # lay still while the other was thrown
    doubt: str | None = None  # why they are unreadable: a `Doubt`
    photo: bytes | None = field(default=None, repr=False)  # a small JPEG, added by whoever has the camera


@dataclass(frozen=True)
class Tipped(Happening):
    """A knock turned a die over."""


@dataclass(frozen=True)
class Skidded(Happening):
    """From below: both dice slid and kept their faces, as they may when the base is passed."""


@dataclass(frozen=True)
class Found(Happening):
    """These dice were already lying there when the camera started, came back or was unpaused."""

    top: tuple[int, ...] = field(repr=False)


@dataclass(frozen=True)
class Looked(Happening):
    """A peek: the cup was tilted, or the shaker was lifted and put back with dice in the same places."""


@dataclass(frozen=True)
class Swapped(Happening):
    """A throw has passed for a look, or for nothing: the dice are in the same places, on other faces.

    Only the faces tell so. Nothing that the table can see or hear may follow from it until the dice are shown.
    """


@dataclass(frozen=True)
class Uncovered(Happening):
    """The cup has come off, and the dice lie in the open."""


@dataclass(frozen=True)
class Covered(Happening):
    """The cup is back over the dice."""


@dataclass(frozen=True)
class Cleared(Happening):
    """From below: the dice have left the window."""


@dataclass(frozen=True)
class Shaken(Happening):
    """From above: the cup went to and fro, with no dice in view."""


Event = Stirred | Calmed | Happening


@dataclass(frozen=True, repr=False)
class Sight:
    """Dice at rest, and the frame that shows them."""

    top: tuple[int, ...]
    picture: Picture
