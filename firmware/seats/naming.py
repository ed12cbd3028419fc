"""Turns what is believed of the seats into steps for the journal, and a person's word into what is believed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from kinito.engine import actions
from kinito.engine.events import Origin
from kinito.engine.ledger.entries import Result, Round, Word
from kinito.engine.refusals import Refused
from kinito.engine.state import Asking, Game
from kinito.engine.transitions import apply
from kinito.firmware.odds import Enough
from kinito.firmware.seats.evening import Seats
from kinito.firmware.seats.marks import Ended, Marks, Placed, Spoke, placed_as_in
from kinito.firmware.seats.voices import Floats
from kinito.firmware.seats.ways import EMPTY_SEAT, Accounts, SeatOrder

_OFFERED = 3  # likely names, for a question


class Naming:
    def __init__(self, game: Game, is_counted: bool) -> None:
        self._is_counted, self._has_voices = is_counted, False
        self._lifted_unheard: set[int] = set()  # rounds
        self._seats = Seats(self._order(game), is_counted)

    @property
    def has_an_empty_seat(self) -> bool:
        """Somebody may be being skipped, and so a ruleta cannot be counted round the table."""
        seatings = self._seats.circuit.seatings
        return bool(seatings.odds[seatings.absent == 0].sum() < Enough.TO_KEEP)

    def support(self, marks: Marks) -> float:
        """How well the voices and the order of play bear out that account of the round."""
        return float(self._seats.circuit.ways(marks).odds.sum())

    def keep_only(self, wanted: Sequence[Marks]) -> None:
        self._seats.circuit.keep_only(wanted)

    def listen(self, game: Game) -> None:
        """A voice has been heard. Until then the cup only counts seats, and changes no name that it has given."""
        self._has_voices = True
        self._seats.sit(self._order(game))

    def speaker(self, voice: tuple[float, ...]) -> int | None:
        chances = self._seats.circuit.speakers(Spoke(0, voice))
        return int(chances.argmax()) if chances.max() >= Enough.TO_NAME else None

    def enrol(self, player: int, voice: tuple[float, ...]) -> None:
        self._is_counted = True
        self._seats.enrol(player, voice)

    def finish(self, before: Game, accounts: Accounts, game: Game) -> None:
        self._lifted_unheard |= {before.round} if before.is_asking(Asking.CLAIM) else set()
        self._seats.finish(before.round, accounts, _ending(game, before.round))
        self._seats.sit(self._order(game))

    def follow(self, before: Game, game: Game) -> Placed | None:
        """A step that was not the follower's. Returns where it put the cup, if that is news."""
        self._is_counted |= [one.id for one in before.seated] != [one.id for one in game.seated]
        self._seats.sit(self._order(game))
        self._seats.rewrite(game.round, {number: _ending(game, number) for number in self._seats.rounds})
        placed, was = placed_as_in(game), placed_as_in(before)
        is_news = (placed != was or not self._has_voices) if placed.is_sure else was.is_sure
        return placed if is_news else None

    def corrections(self, accounts: Accounts, game: Game) -> list[actions.Action]:
        moves: list[actions.Action] = []
        for needed in (self._head_count, self._attributions, partial(self.turn, accounts)):
            for move in list(needed(game)):
                with suppress(Refused):
                    before, game = game, apply(game, move)[0]
                    moves += [move] * (game != before)
        return moves

    def turn(
        self, accounts: Accounts, game: Game, target: int | None = None, may_be_sure: bool = True
    ) -> Iterator[actions.InferTurn]:
        """`target` is about to be sent a kinito, and so cannot be its sender."""
        pairs = self._seats.circuit.pairs(accounts)
        holders, present = pairs.sum(axis=1), [one.id for one in game.players if one.is_present]
        holder = max((one for one in present if one != target), key=lambda one: holders[one])
        others = [one for one in _in_the_round(game) if one != holder]
        claimant = max(others, key=lambda one: pairs[holder, one]) if game.standing else None
        belief = holders[holder]
        if game.standing and game.standing.by != holder and pairs[:, 0].sum() > 0.5:  # it outlived its round
            claimant = game.standing.by
        elif claimant and (game.duel or not game.thrown):
            belief = min(belief, pairs[:, claimant].sum())
        placed = Placed(holder, claimant, is_sure=may_be_sure and bool(belief >= Enough.TO_NAME))
        if placed != placed_as_in(game) and not game.ledger.course.told:
            yield actions.InferTurn(holder, claimant, placed.is_sure, () if placed.is_sure else _likely(holders, game))

    def _order(self, game: Game) -> SeatOrder:
        players = _in_the_round(game) if self._is_counted or not self._has_voices else ()
        return SeatOrder(players, game.reversed, max(one.id for one in game.players))

    def _head_count(self, game: Game) -> Iterator[actions.Action]:
        """Seats the players that a numbered game turns out to have. Their ids are their seats' numbers."""
        if self._is_counted or not self._has_voices or not game.is_between_rounds:
            return
        sizes, seated = self._seats.sizes(), len(game.seated)
        for seat in range(seated + 1, len(sizes)):
            if sizes[seat:].sum() >= Enough.TO_KEEP:
                yield actions.Join(actions.Profile(f"Jugador {seat}"))
        if sizes.max() >= Enough.TO_UNSEAT and sizes.argmax() < seated:
            self._is_counted = True
            yield from (actions.Leave(one.id) for one in reversed(game.seated[sizes.argmax() :]))

    def _attributions(self, game: Game) -> Iterator[actions.Attribute]:
        for number in self._seats.rounds:
            played, told = game.ledger.find(number), game.ledger.attribution(number)
            chances = self._seats.chances((number, 0, 0))
            if played is None or told is None or chances is None or not self._may_change(played, game):
                continue
            player = told.player if played.word is Word.PERSON else _name(chances, told.player, game)
            count = len(told.claimants)
            role, was = ((number, EMPTY_SEAT, 0), played.passed_over) if played.face else ((number, 0, 1), told.other)
            has_another = told.kind is Result.VERDICT or (played.face and player)
            other = _name(self._seats.chances(role), was, game) if has_another else None
            claimants = tuple(
                _name(self._seats.chances((number, count, nth)), one, game) for nth, one in enumerate(told.claimants)
            )
            if (player, other, claimants) != (told.player, was, told.claimants):
                yield actions.Attribute(number, player, other, claimants, () if player else _likely(chances, game))

    def _may_change(self, played: Round, game: Game) -> bool:
        """A person names the drinker, and leaves the other party to the cup."""
        if played.kind is Result.VOID or (played.word is Word.PERSON and (played.moved or played.other_hand is None)):
            return False
        if played.word is not Word.UNKNOWN:
            return self._has_voices and played.player is not None
        if played.origin is not Origin.TABLE:
            return True
        # The table ended that round by itself. Only a claim, and whoever opens the next, show that anybody drank.
        return bool(played.course.said or played.number in self._lifted_unheard) and played.number < game.round - 1


def _in_the_round(game: Game) -> tuple[int, ...]:
    """Somebody who steps out in the middle of a round has still made their claims in it."""
    claimants = {said.by.player for said in game.ledger.course.said}
    return tuple(one.id for one in game.players if one.is_present or one.id in claimants)


def _ending(game: Game, number: int) -> Ended:
    played = game.ledger.find(number)
    if played is None or played.kind is Result.VOID:
        return Ended(on_holder=True)
    return Ended(played.on_holder, played.player if played.word is Word.PERSON else None)


def _name(chances: Floats | None, given: int | None, game: Game) -> int | None:
    if chances is None or (given and chances[given] >= Enough.TO_KEEP):
        return given
    return next((one.id for one in game.players if chances[one.id] >= Enough.TO_RENAME), None)


def _likely(chances: Floats, game: Game) -> tuple[int, ...]:
    players = sorted((one.id for one in game.players if chances[one.id] > 0), key=lambda one: -chances[one])
    return tuple(players[:_OFFERED])
