"""The bluffs that got through. The cup accuses nobody unless it knows the dice, the claim and who made it."""

from collections.abc import Iterable, Iterator, Mapping

from kinito.engine.codec import Json
from kinito.engine.dice import Dice
from kinito.engine.events import BluffTold, Ending, Known
from kinito.engine.ledger.entries import Result, Round
from kinito.engine.peeks import learn
from kinito.engine.seating import is_numbered
from kinito.engine.state import Game

ROUNDS_BETWEEN_CONFESSIONS = 5

_JUDGING = (Ending.LIFT, Ending.OPEN_KINITO, None)


def bluffs(game: Game, rounds: Iterable[Round], dice: Mapping[int, Dice]) -> Iterator[BluffTold | None]:
    """The false claims that nobody lifted, given each throw's dice. None for each claim that cannot be judged."""
    empty_seats = {player.id for player in game.players if player.left and is_numbered(player)}
    for played in rounds:
        was_lifted = played.claim is not None and played.ending in _JUDGING
        believed = played.course.said[: -1 if was_lifted else None]
        if played.kind is Result.VOID or not believed:
            continue
        names = game.ledger.attribution(played.number)
        for said, player in zip(believed, names.claimants if names else (), strict=False):
            thrown = played.dice if said.throw == played.throw else dice.get(said.throw or 0)
            if said.claim and thrown and game.rules.is_true(said.claim, thrown):
                continue
            if said.claim and said.throw and thrown and player and player not in empty_seats:
                yield BluffTold(played.number, player, said.claim, thrown, game.rules.worth(thrown), said.throw)
            else:
                yield None


def as_they_stand(game: Game, told: Iterable[BluffTold]) -> Iterator[BluffTold]:
    """Bluffs that were told in mid-game, under today's names. One that has lost its name is left out."""
    for bluff in told:
        played = game.ledger.find(bluff.round)
        for now in bluffs(game, [played] if played else [], {bluff.throw: bluff.dice}):
            if now and (now.claim, now.throw) == (bluff.claim, bluff.throw):
                yield now
                break


def as_confession(bluff: BluffTold | None) -> Json | None:
    if bluff is None:
        return None
    claim, dice = str(bluff.claim), list(bluff.dice)
    return {"round": bluff.round, "player": bluff.player, "claim": claim, "dice": dice, "worth": bluff.worth}


def boldest(game: Game, told: Iterable[BluffTold]) -> BluffTold | None:
    """The claim furthest above its dice; of equals, the latest."""

    def boldness(bluff: BluffTold) -> tuple[int, int]:
        held = game.rules.height(bluff.worth) if bluff.worth else -1
        return game.rules.height(bluff.claim.rung) - held, bluff.throw

    return max(told, key=boldness, default=None)


def tell_a_bluff(game: Game) -> Iterator[BluffTold]:
    """As a round ends. That round is left for the next time, since its names and its dice may still be put right."""
    just_ended = game.round - 1
    if just_ended % ROUNDS_BETWEEN_CONFESSIONS:
        return
    numbers = range(just_ended - ROUNDS_BETWEEN_CONFESSIONS, just_ended)
    rounds = [played for number in numbers if (played := game.ledger.find(number))]
    throws = {said.throw for played in rounds for said in played.course.said if said.throw}
    dice = {roll.throw: roll.dice for roll in game.untold if roll.dice}
    game.untold = tuple(roll for roll in game.untold if roll.throw > max(throws, default=0))
    # Even silence says something of these dice, so an undo that brings any of them back is announced.
    learn(game, Known.DICE, throws)
    if bluff := boldest(game, filter(None, bluffs(game, rounds, dice))):
        game.bluff = bluff
        yield bluff
