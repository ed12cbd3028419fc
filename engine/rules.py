"""A rule set, resolved: everything that may differ from one bar to the next."""

from dataclasses import dataclass
from enum import StrEnum

from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO, KINITOS, RUNGS, Dice

MAX_DOUBLED_STAKE = 1024


class Rising(StrEnum):
    """Which claims may add *y subiendo*."""

    ANY = "any"
    PAIRS = "pairs"
    NONE = "none"


class Passing(StrEnum):
    """Which claims may be passed on without a throw."""

    ANY = "any"
    RISING_PAIRS = "rising_pairs"
    NONE = "none"


class DuelGoes(StrEnum):
    """Whom a returned kinito may be sent to."""

    BACK = "back"
    ANYWHERE = "anywhere"


class DuelStake(StrEnum):
    """What a return does to the stake."""

    ADDS = "adds"
    DOUBLES = "doubles"


class Effect(StrEnum):
    HAND_OUT = "manda"
    RULE = "regla"
    RULETA = "ruleta"
    EVERYONE = "todos"
    REVERSE = "sentido"
    TEXT = "text"


@dataclass(frozen=True)
class Special:
    dice: Dice
    effect: Effect
    text: str = ""


@dataclass(frozen=True)
class RuleSet:
    """Made by `load_rules`, which refuses a set under which play could get stuck."""

    name: str
    ladder: tuple[str, ...]  # the lowest first, kinito last
    must_beat: bool
    y_subiendo: Rising
    unthrown_pass: Passing
    kinito_needs_throw: bool
    open_kinito: bool
    open_duel: bool
    duel_throws: int
    keep_dice: bool
    free_pairs: bool
    specials: tuple[Special, ...]
    duel_goes: DuelGoes = DuelGoes.BACK
    duel_stake: DuelStake = DuelStake.ADDS
    kinito_throws: tuple[Dice, ...] = KINITOS
    special_cuts: bool = True

    def throws(self, rung: str) -> tuple[Dice, ...]:
        return self.kinito_throws if rung == KINITO else RUNGS[rung]

    def is_worth_keeping(self, face: int) -> bool:
        """In a duel: it is half of a kinito."""
        return any(face in dice for dice in self.kinito_throws)

    def raised(self, stake: int) -> int:
        return min(2 * stake, MAX_DOUBLED_STAKE) if self.duel_stake is DuelStake.DOUBLES else stake + 1

    def special(self, dice: Dice) -> Special | None:
        return next((special for special in self.specials if special.dice == dice), None)

    def worth(self, dice: Dice) -> str | None:
        """The rung that these dice reach. A special left hidden reaches none."""
        if self.special(dice):
            return None
        return next((rung for rung in self.ladder if dice in self.throws(rung)), None)

    def height(self, rung: str) -> int:
        return self.ladder.index(rung)

    def is_true(self, claim: Claim, dice: Dice) -> bool:
        rung = self.worth(dice)
        return rung is not None and self.height(rung) >= self.height(claim.rung)

    def may_rise(self, claim: Claim) -> bool:
        if self.y_subiendo is Rising.PAIRS:
            return claim.is_pair
        return self.y_subiendo is Rising.ANY and not claim.is_kinito

    def claims(self) -> list[Claim]:
        """Every claim that can ever be made, the lowest first."""
        both = (Claim(rung, rising) for rung in self.ladder for rising in (False, True))
        return [claim for claim in both if not claim.rising or self.may_rise(claim)]
