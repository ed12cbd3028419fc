"""What has been seen of the cup since the dice last came to rest. Every hypothesis shares it."""

import math
from dataclasses import dataclass, replace

from kinito.engine.phrases import Intent
from kinito.firmware import odds
from kinito.firmware.following.evidence import Evidence, Lapse, Rest
from kinito.firmware.inputs import Heard
from kinito.firmware.odds import Habit, Hearing, Sensing
from kinito.vision.tracking.events import Cleared, Covered, Looked, Skidded, Uncovered

NEVER = -math.inf


@dataclass(frozen=True)
class Scene:
    sensing: Sensing
    look_missed: float  # learnt from the table's latest turns
    hears: bool = True
    is_covered: bool = False
    lifted: float = NEVER  # the last lift or show
    rested: float = NEVER
    looked: float = NEVER  # the first time, by a peek or with the cup off
    peeked: float = NEVER
    skidded: float = NEVER
    was_fetched: bool = False  # before a peek, the dice had left the window
    left: float | None = None  # when the cup first came off, or the dice first went
    is_empty: bool = False
    open_since: float | None = None
    longest_open: float | None = None  # None until the cup has come off
    calls: tuple[tuple[float, Heard], ...] = ()  # recent speech, each with its end
    lapsed: frozenset[Lapse] = frozenset()
    loudness: float = 0.0  # of the players' claims, above the room
    level: float = -math.inf  # and at the microphone

    @property
    def hides_dice(self) -> bool:
        """From above, under a cup: dice show only when somebody means them to."""
        return self.sensing in (odds.ABOVE_A_CUP, odds.ABOVE_UNSEEN_SHAKES)

    @property
    def went_on_the_shaker(self) -> bool:
        return self.left is not None and self.longest_open is None

    @property
    def came_back(self) -> bool:
        """The dice have left, and are covered again where they lay: a peek, or a throw that looked like one."""
        return self.was_fetched and self.left is None

    @property
    def cries_while_away(self) -> list[float]:
        """When a lift was surely called with the shaker off the base. Nothing is seen of it, so doubt is not enough."""
        sure = [ended for ended, heard in self.calls if chance_of(heard, Intent.LIFT) >= Hearing.SURE_CRY]
        return [ended for ended in sure if self.went_on_the_shaker and ended > (self.left or ended)]

    def open_for(self, now: float) -> float:
        """The longest that the dice have lain in the open."""
        return max(self.longest_open or 0.0, 0.0 if self.open_since is None else now - self.open_since)

    def pause_before(self, now: float) -> float:
        """How long the dice were left alone."""
        return min(now, self.left or now) - self.rested

    def time_to_claim(self, now: float) -> float:
        """The seconds that the thrower had, with the dice at rest and looked at."""
        return min(now, self.left or now) - max(self.rested, self.looked)

    def called(self, intent: Intent, now: float) -> float:
        """The chance that this was called out as the cup came off, or since."""
        since = self.open_since or now
        return max(
            (chance_of(heard, intent) for ended, heard in self.calls if since - ended <= Habit.CRY_LASTS), default=0.0
        )

    @property
    def silent(self) -> float:
        """The odds of a claim that left no sound."""
        return Hearing.SILENT_IN_A_DIN if self.loudness < Hearing.DIN else Hearing.SILENT

    def nearness(self, heard: Heard) -> float:
        """The odds that something so soft was said at this table, as a move."""
        return max(Hearing.FAINTEST, math.exp(min(0, heard.level - self.level + Hearing.SOFTLY) / Hearing.FADES))

    def lapse(self, now: float, before_a_rest: bool = False) -> Lapse | None:
        """What has come about by now, and has not been told yet."""
        wait = self.sensing.settles_covered if self.is_covered else self.sensing.settles
        is_over = now - self.rested >= wait
        if before_a_rest:
            is_over = self.is_empty or self.pause_before(now) > Habit.SPURT
        open_for = 0.0 if self.open_since is None else now - self.open_since
        due = {Lapse.SETTLED: is_over, Lapse.BARED: open_for >= Habit.BARED, Lapse.STUDIED: open_for >= Habit.STUDIED}
        due[Lapse.KEPT_AWAY] = now - min(self.cries_while_away, default=now) >= Habit.A_THROW
        return next((lapse for lapse, is_due in due.items() if is_due and lapse not in self.lapsed), None)

    def after(self, evidence: Evidence, at: float) -> "Scene":
        match evidence:
            case Rest():
                return self._next(evidence, at)
            case Lapse():
                return replace(self, lapsed=self.lapsed | {evidence})
            case Heard() if chance_of(evidence, Intent.LIFT) or chance_of(evidence, Intent.SPECIAL):
                calls = (*self.calls[-4:], (at + evidence.seconds, evidence))
                return replace(self, calls=calls, lapsed=self.lapsed & {Lapse.SETTLED})
            case Skidded():
                return replace(self, skidded=at)
            case Uncovered():
                scene = replace(self, is_covered=False, left=self.left or at, open_since=self.open_since or at)
                return replace(scene, longest_open=self.open_for(at), lapsed=self.lapsed & {Lapse.SETTLED})
            case Cleared():
                return replace(self._hidden(at), is_covered=False, left=self.left or at, is_empty=True)
            case Looked() | Covered():
                scene = replace(self._hidden(at), is_covered=True, left=None, is_empty=False)
                looked = self.looked if self.looked > NEVER else self.open_since or at
                if isinstance(evidence, Looked):
                    scene = replace(scene, longest_open=None) if self.lifted > self.rested else scene  # last round's
                    return replace(scene, looked=looked, peeked=at, was_fetched=self.was_fetched or self.is_empty)
                return scene if self.open_since is None else replace(scene, looked=looked)
        return self

    def _hidden(self, at: float) -> "Scene":
        return self if self.open_since is None else replace(self, open_since=None, longest_open=self.open_for(at))

    def _next(self, rest: Rest, at: float) -> "Scene":
        if self.sensing is not odds.BELOW:
            sensing = odds.ABOVE_A_CUP if rest.dice is None else odds.ABOVE_A_TRAY
            return Scene(sensing, sensing.look_missed, self.hears, self.is_covered, self.lifted, rest.known)
        missed = self.look_missed
        if self.looked > NEVER:
            missed = max(odds.LEAST_LOOK_MISSED, missed / 4)
        elif self.rested > NEVER and self.pause_before(at) > Habit.SPURT:
            missed = (missed + 1) / 2
        return Scene(self.sensing, missed, self.hears, self.is_covered, self.lifted, rest.known)


def chance_of(heard: Heard, intent: Intent) -> float:
    return sum(candidate.probability for candidate in heard.candidates if candidate.phrase.intent is intent)
