"""What the table tells its subscribers: the phones, the lights, the sounds, the log and the senses.

None of it holds hidden dice, so no subscriber can give them away.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from kinito.engine.codec import Json
from kinito.engine.events import Event
from kinito.engine.state import Game
from kinito.firmware.notices import Notice


@dataclass(frozen=True)
class Played:
    """A step has been saved."""

    state: int
    events: tuple[Event, ...]
    game: Game  # blinded
    aloud: bool = False  # somebody said it, so it is said back


@dataclass(frozen=True)
class Published:
    """How things stand, after every change and every few seconds."""

    view: Json
    game: Game | None  # blinded; None unless one is being played
    paused: bool
    quiet: bool


class Alert(StrEnum):
    """Worth a signal, though the game has not moved."""

    READY = "ready"
    FAULT = "fault"
    GOODBYE = "goodbye"


class Topic(StrEnum):
    """What a `Reply` is about, and whom its `players` name."""

    CLAIM = "claim"  # the game's standing claim, or that there is none
    TURN = "turn"  # the game's holder
    SCORE = "score"  # the game's drinks
    WHICH = "which"  # "¿Ana o Hanna?": the two players
    WHO = "who"  # "¿quién?": an order whose name was not made out
    WHO_ELSE = "who_else"  # a hand-out is not whole: the players so far, one for each drink
    CANNOT = "cannot"  # an order that the game does not allow now
    ROLL_OFFER = "roll_offer"  # "say *pasa lista*, or just throw"
    ROLL_FIRST = "roll_first"  # "whoever opens, say your name"
    ROLL_NEXT = "roll_next"  # greets the player just seated, and asks for the next name or "ya estamos"
    ROLL_AGAIN = "roll_again"  # "say your name again"
    ROLL_DONE = "roll_done"  # how many are seated, and who opens


@dataclass(frozen=True)
class Reply:
    """The cup speaks to the table, though the game has not moved."""

    topic: Topic
    game: Game  # blinded
    players: tuple[int, ...] = ()


@dataclass(frozen=True)
class Guests:
    """The first names to listen for, while a roll call lasts. Empty at its end."""

    names: tuple[str, ...]


News = Played | Published | Notice | Alert | Reply | Guests
Subscriber = Callable[[News], None]  # called on the table's thread, so it must not wait for anything
