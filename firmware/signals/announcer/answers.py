"""What the cup says when it is spoken to and the game has not moved. The game that it is given is blinded."""

from collections.abc import Iterator

from kinito.engine.state import Game
from kinito.firmware.news import Reply, Topic
from kinito.firmware.signals.announcer.calling import called
from kinito.firmware.signals.announcer.lines import Sentence, Sentences
from kinito.firmware.signals.announcer.moves import ending_in, stake_said

_PLAIN = {
    Topic.WHO: "ask.who",
    Topic.WHO_ELSE: "ask.who_else",
    Topic.CANNOT: "answer.cannot",
    Topic.ROLL_OFFER: "roll.offer",
    Topic.ROLL_FIRST: "roll.first",
    Topic.ROLL_AGAIN: "roll.again",
}


def answer(reply: Reply) -> Sentences:
    game, named = reply.game, [called(reply.game, player) for player in reply.players]
    match reply.topic:
        case Topic.CLAIM:
            return _claim(game)
        case Topic.TURN:
            key = "table.turn" if game.doubted_in is None else "answer.maybe_turn"
            return (Sentence(key, called(game, game.holder)),)
        case Topic.SCORE:
            return tuple(_score(game))
        case Topic.WHICH:
            return Sentence("ask.either", named[0]), Sentence("ask.or", named[1])
        case Topic.ROLL_NEXT:
            is_first = reply.players[-1] == game.seated[0].id
            return Sentence("roll.you", named[-1]), Sentence("roll.next" if is_first else "roll.next_or_done")
        case Topic.ROLL_DONE:
            return Sentence(f"seated.{len(game.seated)}"), Sentence("table.opens", called(game, game.holder))
    return (Sentence(_PLAIN[reply.topic]),)


def _claim(game: Game) -> Sentences:
    if game.standing is None:
        return (Sentence("answer.no_claim"),)
    return *ending_in("answer.claim", game.standing.claim), *stake_said(game.duel.stake if game.duel else 1)


def _score(game: Game) -> Iterator[Sentence]:
    """Both ends of the ranking: all of it would take half a minute."""
    counts = [player.drinks for player in game.seated]
    if min(counts) == max(counts):
        yield Sentence("answer.level")
    else:
        yield from (*_those_with(max(counts), "answer.most", game), *stake_said(max(counts)))
        yield from _those_with(min(counts), "answer.least", game)
    if game.open_verdicts:
        yield Sentence("answer.open_rounds")


def _those_with(drinks: int, key: str, game: Game) -> Iterator[Sentence]:
    first, *others = (called(game, player.id) for player in game.seated if player.drinks == drinks)
    yield Sentence(key, first)
    if others:
        yield Sentence("penalty.also", others[0]) if len(others) == 1 else Sentence("answer.others")
