"""What the ledger holds. These are tuples because a long night's are made again each time that it is read."""

from enum import StrEnum
from typing import NamedTuple

from kinito.engine.claims import Claim
from kinito.engine.dice import Dice
from kinito.engine.events import Ending, Origin, Why
from kinito.engine.rules import Effect


class Word(StrEnum):
    """On whose word a name stands."""

    UNKNOWN = "unknown"
    CUP = "cup"
    PERSON = "person"


class Result(StrEnum):
    VERDICT = "verdict"
    SPECIAL = "special"
    VOID = "void"


class SeatPlan(NamedTuple):
    """How the table sat at one moment."""

    seats: tuple[int, ...] = ()  # everyone, also those who are away or have left
    present: tuple[int, ...] = ()
    direction: int = 1
    limits: tuple[tuple[int, int], ...] = ()  # a player, and after how many drinks theirs are water

    def shifted(self, player: int, seats: int) -> int:
        """Counts in seat order, whichever way play runs."""
        order = self.present
        if player not in order:
            order = tuple(seat for seat in self.seats if seat in order or seat == player)
        return order[(order.index(player) + seats) % len(order)] if player in order else player

    def after(self, player: int, seats: int = 1) -> int:
        return self.shifted(player, seats * self.direction)

    def distance(self, start: int, end: int) -> int | None:
        """The shortest shift from one to the other. None if either was not playing."""
        if start == end:
            return 0
        if start not in self.present or end not in self.present:
            return None
        seats, size = (self.present.index(end) - self.present.index(start)) % len(self.present), len(self.present)
        return seats - size if 2 * seats > size else seats


class Hand(NamedTuple):
    """Whom the cup took to hold the dice.

    The hands of one stretch were counted seat by seat from each other, so they are right or wrong together. Stretch 0
    is counted from the opener, and a new one begins wherever a name was said.
    """

    player: int
    stretch: int = 0
    sure: bool = True
    named: bool = False  # a kinito was sent to them by name, which no miscount can spoil


class Said(NamedTuple):
    by: Hand
    claim: Claim | None  # None when it went unheard
    throw: int | None


class Course(NamedTuple):
    """How the cup went round in one round."""

    number: int
    opener: int
    holder: Hand
    claimant: Hand | None = None
    said: tuple[Said, ...] = ()
    stretches: int = 0
    begun: bool = False
    has_answered: bool = False  # the duellist has thrown since the kinito came
    anchored: bool = False  # the opener does not follow from the round before
    doubted: bool = False
    told: bool = False  # a person has placed the cup, and it has not moved since
    likely: tuple[int, ...] = ()

    @property
    def in_duel(self) -> bool:
        return bool(self.said and (claim := self.said[-1].claim) and claim.is_kinito)

    def disowned(self, stretch: int | None = None) -> "Course":
        """With no sure name in that stretch, or in any."""

        def unsure(hand: Hand) -> Hand:
            return hand._replace(sure=False) if stretch in (None, hand.stretch) and not hand.named else hand

        said = tuple(one._replace(by=unsure(one.by)) for one in self.said)
        return self._replace(holder=unsure(self.holder), claimant=self.claimant and unsure(self.claimant), said=said)


class Inference(NamedTuple):
    """The names that the cup gave a round afterwards."""

    player: int | None
    other: int | None = None
    claimants: tuple[int | None, ...] = ()


class Round(NamedTuple):
    course: Course
    circle: SeatPlan
    kind: Result
    order: int  # among everything that can pour a drink
    second: int
    # Who.
    player: int | None  # the loser, or whoever showed the special. None on a person's word: nobody drank
    word: Word
    on_holder: bool | None = True  # or else on the claimant; None when nobody saw
    likely: tuple[int, ...] = ()
    inference: Inference | None = None
    moved: bool = False  # a person said that the whole round was out by some seats
    hit: int | None = None  # by the ruleta, if `hit_named`
    hit_named: bool = False
    # What.
    drinks: int = 0  # for one player
    origin: Origin | None = None
    ending: Ending | None = None
    claim: Claim | None = None
    truth: bool | None = None
    dice: Dice | None = None
    worth: str | None = None
    throw: int | None = None
    duel: bool = False
    disturbed: bool = False
    misread: Dice | None = None
    overturned: bool = False  # by corrected dice
    other_opened: bool = False  # the next round, which had begun by then
    effect: Effect | None = None
    text: str = ""
    face: int | None = None

    @property
    def number(self) -> int:
        return self.course.number

    @property
    def hand(self) -> Hand:
        """The one that the result fell on."""
        return self.course.claimant if self.on_holder is False and self.course.claimant else self.course.holder

    @property
    def other_hand(self) -> Hand | None:
        if self.kind is not Result.VERDICT:
            return None
        return self.course.holder if self.on_holder is False else self.course.claimant

    @property
    def drinker(self) -> int | None:
        if self.kind is Result.VERDICT:
            return self.player
        if self.hit_named:
            return self.hit
        present = tuple(one for one in self.circle.present if one != self.passed_over)
        return (
            self.circle._replace(present=present).after(self.player, self.face) if self.player and self.face else None
        )

    @property
    def passed_over(self) -> int | None:
        """A seat that the ruleta left out, since the cup has found that it was empty."""
        is_the_cups = self.face and self.inference and self.word is Word.CUP
        return self.inference.other if self.inference and is_the_cups else None

    @property
    def drinker_word(self) -> Word:
        if self.hit_named:
            return Word.PERSON
        return self.word if self.kind is Result.VERDICT or self.drinker else Word.UNKNOWN

    @property
    def is_open(self) -> bool:
        return self.drinks > 0 and self.drinker_word is Word.UNKNOWN

    @property
    def is_firm(self) -> bool:
        """Nothing has cast doubt on `player`."""
        return self.player is not None and (self.word is Word.PERSON or self.inference is not None or self.hand.sure)


class LooseDrink(NamedTuple):
    """One drink that a person gave: a fine, a breach, or one of a hand-out's three."""

    round: int
    why: Why
    player: int | None  # None once withdrawn
    circle: SeatPlan
    order: int
    second: int


class Debt(NamedTuple):
    round: int  # 0 when a damaged journal has lost it
    effect: Effect
    player: int | None = None  # only then: otherwise it is whoever showed that round's special


class Slip(NamedTuple):
    """A person's word has shown the cup to be out by some seats."""

    seats: int
    round: int  # the one that was put right
    during: int
