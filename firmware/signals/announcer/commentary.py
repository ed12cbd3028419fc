"""What a commentator would notice in a verdict. It knows only the public events, and draws no lots."""

from collections.abc import Iterator

from kinito.engine import events
from kinito.engine.state import Game
from kinito.firmware.news import Played
from kinito.firmware.signals.announcer.calling import called
from kinito.firmware.signals.announcer.lines import Sentence, Sentences

_RUN = 3  # of catches by one player, or lifts that went the same way
_REST_ROUNDS = 2  # after a remark, in which only a feat gets another
_STALE_ROUNDS = 6  # in which the same remark is not made again
_FEATS = ("remark.first_lie", "remark.catches", "remark.long_duel", "remark.huge_bluff", "remark.leader")


class Commentator:
    """Follows one game."""

    def __init__(self) -> None:
        self._remarked: dict[str, int] = {}  # the round of each
        self._leader: int | None = None  # the last to be alone in front

    def follow(self, step: Played) -> Sentences:
        """One remark at most, and none after a question, whose answer must be heard."""
        game, verdict = step.game, next((one for one in step.events if isinstance(one, events.Verdict)), None)
        former, self._leader = self._leader, _alone_in_front(game) or self._leader
        if verdict is None or verdict.misread:
            return ()
        for remark in self._remarks(verdict, game, former):
            is_rested = verdict.round - max(self._remarked.values(), default=-_STALE_ROUNDS) > _REST_ROUNDS
            is_fresh = verdict.round - self._remarked.get(remark.key, -_STALE_ROUNDS) > _STALE_ROUNDS
            if is_fresh and (is_rested or remark.key in _FEATS):
                self._remarked[remark.key] = verdict.round
                return (remark,)
        return ()

    def _remarks(self, verdict: events.Verdict, game: Game, former_leader: int | None) -> Iterator[Sentence]:
        """The best first."""
        truths = [round.truth for round in game.ledger.rounds if round.truth is not None]
        gap, raised = _rungs_over(verdict, game), game.rules.raised
        if verdict.truth is False and _catches_running(verdict.rival, game) == _RUN:
            yield Sentence("remark.catches", called(game, verdict.rival))
        if verdict.drinks >= raised(raised(raised(1))):
            yield Sentence("remark.long_duel")
        if verdict.truth is False and truths.count(False) == 1:
            yield Sentence("remark.first_lie")
        if self._leader is not None and self._leader != former_leader:
            yield Sentence("remark.leader", called(game, self._leader))
        if verdict.duel or gap is None:
            return
        far = len(game.rules.ladder) // 2
        if gap < -far:
            yield Sentence("remark.huge_bluff")
        if truths[-_RUN:] == [verdict.truth] * _RUN:
            yield Sentence("remark.truths" if verdict.truth else "remark.lies")
        if gap == -1 and verdict.worth:
            yield Sentence("remark.near_miss")
        if gap >= far:
            yield Sentence("remark.to_spare")


def _catches_running(player: int, game: Game) -> int:
    """Of this player's own lifts. One that has no names may have been theirs, and ends the count."""
    count = 0
    for round in reversed(game.ledger.rounds):
        if round.ending is events.Ending.LIFT and (names := game.ledger.attribution(round.number)):
            lifter = names.player if round.truth else names.other
            if lifter is None or (lifter == player and round.truth):
                break
            count += lifter == player
    return count


def _rungs_over(verdict: events.Verdict, game: Game) -> int | None:
    """How far the dice were above the claim."""
    if verdict.truth is None or verdict.claim is None:
        return None
    return (game.rules.height(verdict.worth) if verdict.worth else -1) - game.rules.height(verdict.claim.rung)


def _alone_in_front(game: Game) -> int | None:
    """Who has the fewest, as in the ranking. Nobody while a round has no name, or before all could have lost one."""
    first, second, *_ = sorted(game.seated, key=lambda player: player.drinks)
    is_clear = first.drinks < second.drinks and not game.open_verdicts and game.round > len(game.seated)
    return first.id if is_clear and first.is_present else None
