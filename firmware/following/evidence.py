"""What goes into the follower, and the one move of its own that comes out. None of it holds faces."""

from dataclasses import dataclass
from enum import Enum, auto

from kinito.engine.actions import Action
from kinito.firmware.inputs import Heard, Pressed
from kinito.vision.tracking.events import Cleared, Covered, Looked, Skidded, Uncovered


@dataclass(frozen=True)
class Rest:
    """Dice have been thrown: a `Landed` with its faces taken away, or a shake that hid them."""

    number: int
    known: float  # when the camera knew of it
    dice: int | None  # how many were read, of those thrown; None when the camera could not see them at all
    kept: bool = False  # one more lay still
    doubt: str | None = None


class Lapse(Enum):
    """What the passing of time tells."""

    SETTLED = auto()  # the last rest was the end of its throw, and no mere pause in it
    BARED = auto()  # the dice have lain in the open for long enough that the table may have looked
    STUDIED = auto()  # it surely has
    KEPT_AWAY = auto()  # after a cry, the shaker has stayed off the base for longer than a throw takes


Evidence = Rest | Lapse | Looked | Uncovered | Covered | Cleared | Skidded | Heard | Pressed


@dataclass(frozen=True)
class Land:
    """Play that rest. The table, which has its faces, makes the action."""

    rest: Rest
    continues: bool = False
    after_unheard: bool = False


Move = Action | Land
