"""What happened, as the whole table may know it. An event holds dice only once they are in plain view."""

from dataclasses import dataclass
from enum import StrEnum

from kinito.engine.claims import Claim
from kinito.engine.codec import Tagged
from kinito.engine.dice import Dice
from kinito.engine.rules import Effect


class Event(Tagged):
    pass


class Ending(StrEnum):
    LIFT = "lift"
    OPEN_KINITO = "open_kinito"  # claimed, shown, and false
    OUT_OF_THROWS = "out_of_throws"
    GAVE_UP = "gave_up"
    OWNED_UP = "owned_up"


class Why(StrEnum):
    VERDICT = "verdict"
    HAND_OUT = "hand_out"
    RULETA = "ruleta"
    EVERYONE = "everyone"
    BREACH = "breach"
    FINE = "fine"
    CORRECTION = "correction"


class Known(StrEnum):
    """What somebody has learnt of dice that the rules keep hidden."""

    DICE = "dice"
    NO_SPECIAL = "no_special"
    PAIR = "pair"  # whether they are one
    CONFESSIONS = "confessions"


@dataclass(frozen=True)
class Thrown(Event, tag="thrown"):
    player: int
    throw: int
    doubt: str | None = None
    refunded: bool = False  # the throw it replaced was a free pair
    continues: bool = False  # the last rest was only a pause in this same throw


@dataclass(frozen=True)
class Revealed(Event, tag="revealed"):
    throw: int
    dice: Dice


@dataclass(frozen=True)
class Claimed(Event, tag="claimed"):
    player: int
    claim: Claim
    to: int
    throw: int
    passed: bool  # without a throw
    named: bool = False  # the claimant said whom it goes to
    unsure: bool = False  # `player` is only the cup's guess


@dataclass(frozen=True)
class KinitoSent(Event, tag="kinito_sent"):
    player: int
    to: int
    stake: int
    unsure: bool = False


@dataclass(frozen=True)
class Redirected(Event, tag="redirected"):
    to: int


@dataclass(frozen=True)
class Verdict(Event, tag="verdict"):
    ending: Ending
    round: int
    claim: Claim | None  # None when a player owns up to a claim that went unheard
    claimant: int
    rival: int  # who lifted, or had the kinito
    loser: int
    drinks: int
    truth: bool | None = None  # None when no claim was judged
    dice: Dice | None = None
    worth: str | None = None
    throw: int | None = None
    duel: bool = False
    disturbed: bool = False
    misread: Dice | None = None  # the dice before a correction
    water: int = 0  # how many of the drinks


class Origin(StrEnum):
    CUP = "cup"  # the cup judged it, unsure of the seats
    TABLE = "table"  # the table finished the round by itself
    RULETA = "ruleta"  # its die was thrown off the window


@dataclass(frozen=True)
class OpenVerdict(Event, tag="open_verdict"):
    """Somebody has drunk, and the cup does not say who."""

    origin: Origin
    round: int
    drinks: int
    opener: int | None = None  # whom the cup takes to open the next round: its guess at the drinker
    claim: Claim | None = None
    truth: bool | None = None
    dice: Dice | None = None
    worth: str | None = None
    throw: int | None = None
    duel: bool = False
    ending: Ending | None = None
    face: int | None = None  # the ruleta's


@dataclass(frozen=True)
class DrinkerNamed(Event, tag="drinker_named"):
    round: int
    player: int | None
    was: int | None = None


@dataclass(frozen=True)
class ShowerNamed(Event, tag="shower_named"):
    round: int
    player: int


@dataclass(frozen=True)
class RoundsMoved(Event, tag="rounds_moved"):
    first: int
    last: int
    seats: int


@dataclass(frozen=True)
class DrinkMoved(Event, tag="drink_moved"):
    drink: int
    was: int | None
    player: int | None


@dataclass(frozen=True)
class TurnInferred(Event, tag="turn_inferred"):
    holder: int
    claimant: int | None
    sure: bool
    likely: tuple[int, ...]
    moved: bool  # the holder or the claimant has changed


@dataclass(frozen=True)
class Attributed(Event, tag="attributed"):
    round: int
    player: int | None
    other: int | None
    claimants: tuple[int | None, ...]
    likely: tuple[int, ...]
    was: int | None = None  # the drinker until now
    drinker: int | None = None


@dataclass(frozen=True)
class BluffTold(Event, tag="bluff_told"):
    round: int
    player: int
    claim: Claim
    dice: Dice
    worth: str | None
    throw: int


@dataclass(frozen=True)
class ClaimUnheard(Event, tag="claim_unheard"):
    player: int
    to: int


@dataclass(frozen=True)
class TurnDoubted(Event, tag="turn_doubted"):
    pass


@dataclass(frozen=True)
class Drank(Event, tag="drank"):
    player: int
    drinks: int  # negative when a correction takes them back
    why: Why
    water: int = 0


@dataclass(frozen=True)
class SpecialShown(Event, tag="special_shown"):
    player: int
    dice: Dice
    effect: Effect
    text: str
    unsure: bool = False  # the seats were in doubt, so `player` is only the cup's guess
    cuts: bool = True  # no claim stands after it


@dataclass(frozen=True)
class NothingToShow(Event, tag="nothing_to_show"):
    pass


@dataclass(frozen=True)
class RuletaSpun(Event, tag="ruleta_spun"):
    player: int
    face: int
    landed_on: int


@dataclass(frozen=True)
class HandedOut(Event, tag="handed_out"):
    player: int | None  # None while nobody knows who showed the special
    to: tuple[int, ...]
    round: int | None = None  # of that special


@dataclass(frozen=True)
class RuleMade(Event, tag="rule_made"):
    player: int | None
    text: str
    round: int | None = None


@dataclass(frozen=True)
class Asked(Event, tag="asked"):
    question: str


@dataclass(frozen=True)
class Dismissed(Event, tag="dismissed"):
    question: str


@dataclass(frozen=True)
class Knocked(Event, tag="knocked"):
    pass


@dataclass(frozen=True)
class Undone(Event, tag="undone"):
    to: int | None = None  # the step that play returned to
    events: tuple[Event, ...] = ()  # what was taken back


@dataclass(frozen=True)
class Revised(Event, tag="revised"):
    """As `Undone`, by the cup itself."""

    to: int
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Peeked(Event, tag="peeked"):
    what: Known
    number: int  # it is this game's first, second…
    round: int
    throw: int | None = None


@dataclass(frozen=True)
class Voided(Event, tag="voided"):
    round: int


@dataclass(frozen=True)
class TurnGiven(Event, tag="turn_given"):
    player: int
    claimant: int | None = None  # of the claim that stands


@dataclass(frozen=True)
class Corrected(Event, tag="corrected"):
    misread: Dice
    dice: Dice
    round: int | None = None


@dataclass(frozen=True)
class PlayerChanged(Event, tag="player_changed"):
    player: int
    change: str  # joined, edited, left, away, back


@dataclass(frozen=True)
class SeatsSet(Event, tag="seats_set"):
    order: tuple[int, ...]


@dataclass(frozen=True)
class TableChanged(Event, tag="table_changed"):
    change: str  # started, reseated, unit, ended, confessed, reopened
