"""The ledger, and what can be looked up in it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from kinito.engine.events import Why
from kinito.engine.ledger.entries import Course, Debt, Hand, LooseDrink, Result, Round, SeatPlan, Slip
from kinito.engine.ledger.naming import Attribution, attribute
from kinito.engine.rules import Effect

_ROUNDS_CROSSED = 8  # in looking for who should have opened a round


class Serving(NamedTuple):
    second: int
    round: int
    player: int
    drinks: int
    why: Why
    water: int


class Ledger(NamedTuple):
    course: Course = Course(0, 0, Hand(0))  # of the round being played
    circle: SeatPlan = SeatPlan()
    first_opener: int | None = None
    rounds: tuple[Round, ...] = ()  # the finished ones. Only a damaged journal leaves gaps
    loose: tuple[LooseDrink, ...] = ()  # a drink's id is its place here, from 1
    debts: tuple[Debt, ...] = ()
    rules_made: tuple[Debt, ...] = ()  # what each table rule settled
    slip: Slip | None = None
    entries: int = 0

    def place(self, number: int) -> int | None:
        place = bisect_left(self.rounds, number, key=attrgetter("course.number"))
        return place if place < len(self.rounds) and self.rounds[place].number == number else None

    def find(self, number: int) -> Round | None:
        place = self.place(number)
        return None if place is None else self.rounds[place]

    @property
    def latest(self) -> Round | None:
        """The round before the one being played."""
        return self.find(self.course.number - 1)

    @property
    def open_rounds(self) -> list[Round]:
        return [played for played in self.rounds if played.drinks and played.is_open]

    def attribution(self, number: int, depth: int = 0) -> Attribution | None:
        played = self.find(number)
        return played and attribute(played, self._opener(played, depth))

    def _opener(self, played: Round, depth: int) -> int | None:
        before = self.find(played.number - 1)
        if before is None:
            return self.first_opener if played.number == 1 else None
        player = before.player if before.is_firm else None
        if before.kind is Result.VOID or (player and before.other_opened):
            names = self.attribution(before.number, depth + 1) if depth < _ROUNDS_CROSSED else None
            player = (names.other if before.other_opened else names.player) if names else None
        return played.circle.after(player) if player and player not in played.circle.present else player

    def debtor(self, debt: Debt) -> int | None:
        shown = self.find(debt.round)
        return shown.player if shown else debt.player

    def servings(self) -> list[Serving]:
        """Every drink that stands, in the order in which they were earned, which decides the ones that are water."""
        had: Counter[int] = Counter()
        servings = []
        for _, circle, serving in sorted(self._poured(), key=lambda poured: poured[0]):
            had[serving.player] += serving.drinks
            limit = dict(circle.limits).get(serving.player)
            if limit is not None:
                serving = serving._replace(water=min(serving.drinks, max(0, had[serving.player] - limit)))
            servings.append(serving)
        return servings

    def _poured(self) -> Iterator[tuple[int, SeatPlan, Serving]]:
        for one in self.rounds:
            if one.effect is Effect.EVERYONE:
                for player in one.circle.present:
                    yield one.order, one.circle, Serving(one.second, one.number, player, 1, Why.EVERYONE, 0)
            elif drinker := one.drinker:
                why = Why.RULETA if one.effect else Why.CORRECTION if one.overturned else Why.VERDICT
                yield one.order, one.circle, Serving(one.second, one.number, drinker, one.drinks, why, 0)
        for drink, count in Counter(self.loose).items():
            if drink.player:
                yield drink.order, drink.circle, Serving(drink.second, drink.round, drink.player, count, drink.why, 0)

    def with_round(self, played: Round) -> "Ledger":
        place = self.place(played.number)
        return (
            self if place is None else self._replace(rounds=(*self.rounds[:place], played, *self.rounds[place + 1 :]))
        )
