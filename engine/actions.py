"""Everything that can be asked of the referee. Players are named by id."""

from dataclasses import dataclass, field
from enum import StrEnum

from kinito.engine.claims import Claim
from kinito.engine.codec import Tagged
from kinito.engine.events import Known


class Unit(StrEnum):
    VASOS = "vasos"
    TRAGOS = "tragos"
    PUNTOS = "puntos"


@dataclass(frozen=True)
class Profile:
    """What a table says about a player."""

    name: str
    colour: str | None = None
    nicknames: tuple[str, ...] = ()
    alcohol_free: bool = False
    limit: int | None = None


@dataclass(frozen=True)
class Seat:
    name: str
    player: int | None = None  # None for a newcomer
    profile: Profile | None = None  # what is known of whoever takes this name, from an earlier game


class Action(Tagged):
    pass


@dataclass(frozen=True)
class Start(Action, tag="start"):
    players: tuple[Profile, ...]
    opener: int = 0  # a seat, from 0
    unit: Unit = Unit.VASOS
    confessions: bool = False  # every few rounds, the cup tells a bluff that got through


@dataclass(frozen=True)
class Throw(Action, tag="throw"):
    """With no dice and no doubt, a good throw that no camera saw."""

    dice: tuple[int, int] | None = field(default=None, repr=False)
    keeps_first: bool = False  # the first of `dice` lay still
    doubt: str | None = None  # cocked, covered…: spends no duel throw
    after_pair: bool = False  # the table's word that the unseen throw before this one was a free pair
    after_unheard: bool = False  # the holder's claim went unheard, and this is the next seat's throw
    continues: bool = False  # the last rest was only a pause in this same throw
    by_hand: bool = False  # only a phone says so, and the same dice may still lie on the window


@dataclass(frozen=True)
class Knock(Action, tag="knock"):
    pass


@dataclass(frozen=True)
class DoubtDice(Action, tag="doubt_dice"):
    """The window does not show the stored reading."""


@dataclass(frozen=True)
class Expose(Action, tag="expose"):
    """Something has got out with no move being made: the camera's picture, or that a `Show` was refused."""

    what: Known = Known.DICE


@dataclass(frozen=True)
class MakeClaim(Action, tag="claim"):
    claim: Claim
    target: int | None = None
    unwatched: bool = False  # no camera can vouch that the dice are still the ones last read


@dataclass(frozen=True)
class Lift(Action, tag="lift"):
    pass


@dataclass(frozen=True)
class AskClaim(Action, tag="ask_claim"):
    """Levantar after a throw: the claim must have gone unheard."""


@dataclass(frozen=True)
class Show(Action, tag="show"):
    pass


@dataclass(frozen=True)
class Redirect(Action, tag="redirect"):
    target: int


@dataclass(frozen=True)
class GiveUp(Action, tag="give_up"):
    pass


@dataclass(frozen=True)
class OwnUp(Action, tag="own_up"):
    """No llega: the holder's throw falls short of the claim, and they drink with the dice hidden."""


@dataclass(frozen=True)
class Ruleta(Action, tag="ruleta"):
    face: int


@dataclass(frozen=True)
class HandOut(Action, tag="hand_out"):
    to: tuple[int, ...]
    by: int | None = None  # by default, the first seat that owes
    round: int | None = None  # of the special


@dataclass(frozen=True)
class SetRule(Action, tag="set_rule"):
    text: str
    by: int | None = None
    round: int | None = None


@dataclass(frozen=True)
class Breach(Action, tag="breach"):
    player: int


@dataclass(frozen=True)
class Fine(Action, tag="fine"):
    player: int


@dataclass(frozen=True)
class MoveDrink(Action, tag="move_drink"):
    """Of a fine, a breach or a hand-out."""

    drink: int
    player: int | None  # None withdraws it


@dataclass(frozen=True)
class MissedClaim(Action, tag="missed_claim"):
    """What was claimed between two throws."""

    claim: Claim
    target: int | None = None


@dataclass(frozen=True)
class EnterDice(Action, tag="enter_dice"):
    dice: tuple[int, int] = field(repr=False)
    from_window: bool = False  # read by the camera, not typed


@dataclass(frozen=True)
class DoubtTurn(Action, tag="doubt_turn"):
    """The cup may have lost count of the seats. It names no drinker until the voices or a person put it right."""


@dataclass(frozen=True)
class SetAside(Action, tag="set_aside"):
    """The table has finished the round, or the ruleta, without the cup."""

    shown: bool = False  # the dice lay in the open, so they can be judged


@dataclass(frozen=True)
class NameDrinker(Action, tag="name_drinker"):
    player: int | None  # None: nobody drank
    round: int | None = None  # by default the latest open one, or else the latest with a drink


@dataclass(frozen=True)
class NameShower(Action, tag="name_shower"):
    """Who showed a special."""

    player: int
    round: int | None = None  # by default, the latest special's


@dataclass(frozen=True)
class MoveRounds(Action, tag="move_rounds"):
    """The cup was out by some seats all through these rounds."""

    first: int
    last: int
    seats: int  # in seat order; negative to move back


@dataclass(frozen=True)
class InferTurn(Action, tag="infer_turn"):
    """Where the cup thinks that the dice are. While it is unsure, results are left open."""

    holder: int
    claimant: int | None = None
    sure: bool = True
    likely: tuple[int, ...] = ()  # holders, the likeliest first


@dataclass(frozen=True)
class Attribute(Action, tag="attribute"):
    """The cup's word on a finished round. A person's stays."""

    round: int
    player: int | None  # the loser, or whoever showed the special
    other: int | None = None  # the other party to a verdict, or the empty seat that a ruleta passed over
    claimants: tuple[int | None, ...] = ()  # one for each claim, heard or not
    likely: tuple[int, ...] = ()


@dataclass(frozen=True)
class Revise(Action, tag="revise"):
    """The cup goes back on its own reading of the table."""

    to: int  # a step that stands


@dataclass(frozen=True)
class Dismiss(Action, tag="dismiss"):
    pass


@dataclass(frozen=True)
class Undo(Action, tag="undo"):
    pass


@dataclass(frozen=True)
class Void(Action, tag="void"):
    pass


@dataclass(frozen=True)
class GiveTurn(Action, tag="give_turn"):
    player: int
    claimant: int | None = None  # who really made the claim that stands


@dataclass(frozen=True)
class CorrectDice(Action, tag="correct_dice"):
    dice: tuple[int, int]
    round: int | None = None  # by default, the latest verdict's


@dataclass(frozen=True)
class Join(Action, tag="join"):
    profile: Profile


@dataclass(frozen=True)
class EditPlayer(Action, tag="edit_player"):
    player: int
    profile: Profile


@dataclass(frozen=True)
class Leave(Action, tag="leave"):
    player: int


@dataclass(frozen=True)
class Away(Action, tag="away"):
    player: int


@dataclass(frozen=True)
class Back(Action, tag="back"):
    player: int


@dataclass(frozen=True)
class Reseat(Action, tag="reseat"):
    order: tuple[int, ...]


@dataclass(frozen=True)
class SetSeats(Action, tag="set_seats"):
    """Who has really been sitting here, in order. Whoever is left out leaves."""

    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class SetUnit(Action, tag="set_unit"):
    unit: Unit


@dataclass(frozen=True)
class End(Action, tag="end"):
    pass


@dataclass(frozen=True)
class Confess(Action, tag="confess"):
    pass


@dataclass(frozen=True)
class Reopen(Action, tag="reopen"):
    pass
