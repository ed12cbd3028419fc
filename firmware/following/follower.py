"""Keeps the beam of hypotheses, and keeps the journal in step with the one that is chosen."""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from kinito.engine import actions, events
from kinito.engine.phrases import Intent
from kinito.engine.refusals import Refused
from kinito.engine.state import Game
from kinito.firmware import odds
from kinito.firmware.following import said, search, seen
from kinito.firmware.following.deciding import decide
from kinito.firmware.following.evidence import Evidence, Lapse, Move, Rest
from kinito.firmware.following.hypothesis import Hypothesis, Turn, is_frozen
from kinito.firmware.following.scene import NEVER, Scene, chance_of
from kinito.firmware.following.search import Beam
from kinito.firmware.inputs import Heard, Pressed
from kinito.firmware.news import Played
from kinito.firmware.odds import Habit, Hearing
from kinito.firmware.seats.marks import Marks, Way, marks_of, placed_as_in
from kinito.firmware.seats.naming import Naming
from kinito.firmware.voice.nearness import Nearness

_MOMENTS = 12  # how far back late evidence can be put


class ScribePort(Protocol):
    @property
    def latest(self) -> Played:
        """How the game stands."""

    def write(self, moves: Sequence[Move], back_to: int | None = None) -> list[Played]:
        """Returns to that state, then plays the moves. Gives a step for each, or raises `Refused`."""


class _Moment(NamedTuple):
    at: float
    evidence: Evidence
    scene: Scene  # as they were before it
    beam: Beam[Hypothesis]


class Follower:
    def __init__(self, scribe: ScribePort, naming: Naming, from_above: bool) -> None:
        self._scribe, self._naming, game = scribe, naming, scribe.latest.game
        sensing = odds.ABOVE_UNSEEN_SHAKES if from_above else odds.BELOW
        self.scene = Scene(sensing, sensing.look_missed)
        self._nearness = Nearness()
        self._moments: deque[_Moment] = deque(maxlen=_MOMENTS)
        self._written = Hypothesis(game)
        self._begin([], game)

    def sense(self, evidence: Evidence, at: float) -> None:
        """Raises `Refused` if the referee will not have what somebody did. Time passing is nobody's doing."""
        if isinstance(evidence, Rest):
            if lapse := self.scene.lapse(at, before_a_rest=True):
                self.sense(lapse, at)
            at = min([at, *self._claims_at_the_docking(at)])
        elif isinstance(evidence, Pressed) and self._moments:  # it answers whatever the cup has acknowledged
            at = max(at, self._moments[-1].at)
        since = at if isinstance(evidence, Rest) else math.nextafter(at, math.inf)
        if isinstance(evidence, Heard) and self._listen(evidence):
            since = NEVER
        again: list[_Moment] = []
        while self._moments and self._moments[-1].at >= since:
            again.insert(0, self._moments.pop())
            self.scene, self._beam = again[0].scene, again[0].beam
        moments = [(at, evidence), *(one[:2] for one in again if not isinstance(one.evidence, Lapse))]
        for moment in sorted(moments, key=lambda moment: moment[0]):
            self._advance(*moment)
        try:
            self._act()
        except Refused:
            self._drop_the_blind()
            self._rebase(self._scribe.latest.game, keeps_plans=False)
            if not isinstance(evidence, Lapse):
                raise

    def tick(self, now: float) -> None:
        """Nothing that began before `now` is still to come."""
        if lapse := self.scene.lapse(now):
            self.sense(lapse, now)

    def follow(self, played: Played, at: float) -> bool:
        """A step that is not the follower's, and so stands. Says whether it was a move in the round."""
        before, game = self._written.game, played.game
        marks = tuple(marks_of(played.events, before))
        is_undone = game.round < before.round or any(isinstance(event, events.Undone) for event in played.events)
        is_a_move = is_undone or bool(marks) or _phase(before) != _phase(game)
        if is_undone:
            self._begin([], game)
            self.scene = replace(self.scene, lapsed=frozenset(Lapse), calls=())
        elif is_a_move:
            self._beam = [pair for pair in self._beam if not pair[0].turn.unheard]
            self._rebase(before, keeps_plans=False)
            after = Hypothesis(game, turn=Turn(since=at + Habit.TAP_ECHO * bool(marks)))
            self._settle([(one.marks, after, odds) for one, odds in self._beam], before, played, at)
        else:
            self._rebase(game, keeps_plans=True)
        if placed := self._naming.follow(game if is_a_move else before, game):
            self._beam = [(replace(one, marks=(*one.marks, placed)), odds) for one, odds in self._beam]
        return is_a_move

    def name(self) -> None:
        """Brings the journal's names up to what is now believed."""
        game = self._written.game
        alike = [pair for pair in self._beam if pair[0].game.thrown == game.thrown]
        accounts = [(one.marks_in_hand, odds) for one, odds in alike or self._beam]
        if moves := self._naming.corrections(accounts, game):
            self._adopt(self._written, self._scribe.write(moves)[-1].game)

    def _listen(self, heard: Heard) -> bool:
        """Whether the players have turned out to be louder, so that what was taken for their claims is in doubt."""
        if heard.voice:
            self._naming.listen(self._written.game)
        before = self._nearness.level
        self._nearness.note(heard)
        return -math.inf < before < self._nearness.level - Hearing.SOFTLY

    def _claims_at_the_docking(self, at: float) -> Iterable[float]:
        """A thrower who has peeked in the hand may claim as the shaker goes back, before the camera sees the dice."""
        for moment in self._moments if self.scene.went_on_the_shaker else ():
            is_in_time = moment.scene.is_empty and moment.at >= at - Habit.DOCKING
            if is_in_time and isinstance(moment.evidence, Heard):
                yield moment.at if chance_of(moment.evidence, Intent.CLAIM) >= Hearing.RATTLE else at

    def _advance(self, at: float, evidence: Evidence) -> None:
        scene = replace(self.scene, loudness=self._nearness.loudness, level=self._nearness.level)

        def children(one: Hypothesis) -> Iterable[tuple[Hypothesis, float]]:
            if isinstance(evidence, Heard):
                return one.children(said.options(one, evidence, at, scene), at)
            return one.children(seen.options(one, evidence, at, scene), at)

        self._moments.append(_Moment(at, evidence, scene, self._beam))
        grown = search.advance(self._beam, children, future_of, lambda one: self._naming.support(one.marks))
        self._beam, self.scene = grown or self._beam, scene.after(evidence, at)
        self._adopt(self._written, self._written.game)

    def _act(self) -> None:
        state = self._scribe.latest.state
        while (chosen := decide(self._beliefs(), self._written)).deeds != self._written.deeds:
            self._write(chosen)
        self._drop_the_blind()
        if not self._beam:
            self._begin([], self._written.game)
        self._naming.keep_only([one.marks for one, _ in self._beam])
        if state != self._scribe.latest.state:
            self.name()

    def _drop_the_blind(self) -> None:
        """A reveal that was not written did not happen, as far as the cup can follow."""
        self._beam = [pair for pair in self._beam if not any(deed.is_blind for deed in pair[0].deeds)]

    def _write(self, chosen: Hypothesis) -> None:
        scribe, old, kept = self._scribe, self._written.deeds, 0
        while kept < min(len(old), len(chosen.deeds)) and old[kept] == chosen.deeds[kept]:
            kept += 1
        back_to, new = self._states[kept] if kept < len(old) else None, chosen.deeds[kept:]
        last = new[-1] if new and new[-1].needs_a_name else None
        steps = scribe.write([deed.move for deed in new if deed is not last], back_to)
        self._states[kept + 1 :] = [step.state for step in steps]
        if last:
            parts = [(*part, odds) for one, odds in self._beam if (part := one.split_at(last))]
            accounts = [(marks, odds) for marks, _, odds in parts]
            turn = self._naming.turn(accounts, scribe.latest.game, last.target, last.way is not Way.ANYBODY)
            is_miscounted = scribe.latest.game.ruleta and self._naming.has_an_empty_seat
            steps = [scribe.latest, *scribe.write([*turn, actions.SetAside() if is_miscounted else last.move])]
            if last.is_final:
                return self._settle(parts, steps[-2].game, steps[-1], last.at, last.way)
            self._states.append(steps[-1].state)
        self._adopt(chosen, scribe.latest.game)

    def _settle(
        self,
        parts: list[tuple[Marks, Hypothesis, float]],
        before: Game,
        played: Played,
        at: float,
        way: Way | int | None = None,
    ) -> None:
        """A step cannot be taken back. Each part has the marks before it, and what a hypothesis holds of the rest."""
        game, marks = played.game, tuple(marks_of(played.events, before, way))
        if game.round > before.round:
            beam = [(after, odds * self._naming.support(head)) for head, after, odds in parts]
            self._naming.finish(before, [((*head, *marks), odds) for head, _, odds in parts], game)
        else:
            beam = [(replace(after, marks=(*head, *marks, *after.marks)), odds) for head, after, odds in parts]
        if is_frozen(game) or (not game.duel and any(isinstance(event, events.Revealed) for event in played.events)):
            self.scene = replace(self.scene, lifted=at, lapsed=frozenset(Lapse), calls=())
        self._begin([(one if one.deeds else replace(one, game=game), odds) for one, odds in beam], game)

    def _rebase(self, game: Game, keeps_plans: bool) -> None:
        """What is written stands. Hypotheses that differ only in how it came about live on in their marks."""
        written, beam = self._written, []
        for one, its_odds in self._beam:
            count = len(written.deeds)
            if keeps_plans and one.deeds[:count] == written.deeds and one.deeds[count:]:
                beam.append((replace(one, deeds=one.deeds[count:]), its_odds))
            elif one.game.thrown == game.thrown:
                beam.append((replace(one, game=game, deeds=()), its_odds))
        self._begin(beam, game)

    def _begin(self, beam: Beam[Hypothesis], game: Game) -> None:
        """Nothing before this can be revised."""
        self._beam = beam or [(Hypothesis(game, (replace(placed_as_in(game), is_a_guess=True),)), 1)]
        self._written = next((one for one, _ in self._beam if not one.deeds), Hypothesis(game))
        self._states = [self._scribe.latest.state]  # before each deed that is written, and after the last
        self._moments.clear()

    def _adopt(self, chosen: Hypothesis, game: Game) -> None:
        """Hypotheses that need no other steps than those written take the real game."""
        self._written, state = replace(chosen, game=game), chosen.state
        agree = [one.deeds == chosen.deeds or one.state == state for one, _ in self._beam]
        self._beam = [
            (replace(one, game=game, deeds=chosen.deeds) if agrees else one, odds)
            for (one, odds), agrees in zip(self._beam, agree, strict=True)
        ]

    def _beliefs(self) -> Beam[Hypothesis]:
        weighed = [(one, odds * self._naming.support(one.marks)) for one, odds in self._beam]
        total = sum(weight for _, weight in weighed)
        return sorted(((one, weight / total) for one, weight in weighed), key=lambda pair: -pair[1])


def future_of(one: Hypothesis) -> Hashable:
    return one.state, one.turn, one.marks


def _phase(game: Game) -> tuple[object, ...]:
    throw, claim = game.cup and game.cup.throw, game.standing and game.standing.claim
    return game.round, game.thrown, game.question and game.question.kind, throw, claim, game.duel, game.ruleta
