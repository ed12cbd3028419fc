"""A game at one moment. Its hidden dice are in `Roll`s, which `blinded` empties."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import ClassVar

from kinito.engine.actions import Action, Unit
from kinito.engine.claims import Claim
from kinito.engine.codec import UNSTORED
from kinito.engine.dice import Dice
from kinito.engine.events import BluffTold, Peeked, Verdict
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Round
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rules import RuleSet

MIN_SEATS = 2
MAX_SEATS = 12


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    colour: str
    nicknames: tuple[str, ...] = ()
    alcohol_free: bool = False
    limit: int | None = None
    away: bool = False
    left: bool = False
    drinks: int = 0
    hand_outs_owed: int = 0
    rules_owed: int = 0

    @property
    def is_present(self) -> bool:
        return not self.away and not self.left

    def water_among(self, drinks: int) -> int:
        """How many of the next drinks the cup calls water."""
        if self.alcohol_free:
            return drinks
        return 0 if self.limit is None else min(drinks, max(0, self.drinks + drinks - self.limit))


@dataclass(frozen=True)
class Roll:
    """What a throw left under the cup."""

    throw: int  # its number in the game
    dice: Dice | None = field(repr=False)  # None when unknown
    free: bool = field(default=False, repr=False)  # a duel's pair, refunded once it is replaced
    doubt: str | None = None  # why the camera could not read it
    disturbed: bool = False
    gone: bool = False  # thrown over while a question kept the reading frozen


@dataclass(frozen=True)
class Standing:
    claim: Claim
    by: int
    shown: bool = False


@dataclass(frozen=True)
class Duel:
    """The holder against the player of the standing claim."""

    stake: int = 1
    throws: int = 0  # this turn's, as the table may know them: a pair under the cup still counts
    may_keep: bool = False


class Asking(StrEnum):
    CLAIM = "claim"  # levantar after a throw: what was claimed?
    DICE = "dice"  # the referee needs dice that it could not read
    SECOND_THROW = "second_throw"
    DICE_CHANGED = "dice_changed"  # at start-up: void the round?


@dataclass(frozen=True)
class Question:
    kind: Asking
    waiting: Action | None = None  # what goes on once the dice are known
    earlier: Roll | None = None  # what a second throw replaced

    @property
    def freezes_play(self) -> bool:
        return self.kind in (Asking.CLAIM, Asking.DICE)


@dataclass(frozen=True)
class TableRule:
    text: str
    by: int | None  # None while nobody knows who showed the special


@dataclass(frozen=True)
class Memory:
    """What an undo cannot take back."""

    throws: int = 0
    seen: tuple[int, ...] = ()  # the latest throws that the table has seen
    no_special: tuple[int, ...] = ()  # the latest that it knows to be no special
    pair: tuple[int, ...] = ()  # the latest of which it knows whether they are a pair
    window: int = 0  # the last throw that was not by hand: its dice may be those of every later one
    peeks: tuple[Peeked, ...] = ()  # the latest


@dataclass
class Game:
    """Every field is immutable, so a shallow copy is a snapshot. Only the referee assigns, and only to its copy.

    The players' drinks and debts, the rules' makers and `verdict` are totals of the ledger, kept here so that one
    stored step holds the whole score.
    """

    retired: ClassVar = ("open_verdicts", "turn_given_in")

    rules: RuleSet
    players: tuple[Player, ...]  # in seat order
    holder: int
    unit: Unit = Unit.VASOS
    reversed: bool = False
    round: int = 1
    cup: Roll | None = None
    thrown: bool = False  # by this holder
    standing: Standing | None = None
    duel: Duel | None = None
    ruleta: bool = False
    question: Question | None = None
    table_rules: tuple[TableRule, ...] = ()
    verdict: Verdict | None = None
    doubted_in: int | None = None  # the latest round in which the cup lost count of the seats, until it is put right
    ended: bool = False
    confessed: bool = False
    memory: Memory = field(default=Memory(), compare=False)
    confessions: bool = False  # the table has chosen to hear them in mid-game
    untold: tuple[Roll, ...] = field(default=(), repr=False)  # then: the dice of the claims since the last one
    bluff: BluffTold | None = None
    ledger: Ledger = field(default=Ledger(), repr=False, metadata=UNSTORED)

    @property
    def open_verdicts(self) -> list[Round]:
        """The rounds in which somebody drank and nobody has been named, the oldest first."""
        return self.ledger.open_rounds

    @property
    def is_between_rounds(self) -> bool:
        return self.cup is None and self.standing is None and not self.ruleta

    @property
    def seated(self) -> list[Player]:
        return [player for player in self.players if not player.left]

    def is_asking(self, kind: Asking) -> bool:
        return self.question is not None and self.question.kind is kind

    def player(self, player_id: int) -> Player:
        """Anyone who has played in this game, also one who has left."""
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refused(Reason.UNKNOWN_PLAYER)

    def seated_player(self, player_id: int) -> Player:
        if self.player(player_id).left:
            raise Refused(Reason.UNKNOWN_PLAYER)
        return self.player(player_id)

    def present_player(self, player_id: int) -> Player:
        if self.seated_player(player_id).away:
            raise Refused(Reason.PLAYER_AWAY)
        return self.player(player_id)

    def needs(self, player_id: int) -> bool:
        """Whether the round cannot go on without them. A claimant is needed until the claim is believed."""
        answers = self.standing is not None and self.standing.by == player_id and bool(self.duel or not self.thrown)
        return not self.is_between_rounds and (self.holder == player_id or answers)

    def update(self, player: Player) -> None:
        self.players = tuple(player if other.id == player.id else other for other in self.players)

    def seat_after(self, player_id: int, seats: int = 1) -> int:
        order = [p.id for p in self.players if p.is_present or p.id == player_id]
        return order[(order.index(player_id) + (-seats if self.reversed else seats)) % len(order)]

    def blinded(self) -> "Game":
        """The same game as the table knows it."""
        question = self.question and replace(self.question, earlier=_blinded(self.question.earlier))
        return replace(self, cup=_blinded(self.cup), question=question, untold=())


def _blinded(cup: Roll | None) -> Roll | None:
    return cup and replace(cup, dice=None, free=False)
