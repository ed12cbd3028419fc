"""Trying the senses without moving the game: what they report during a trial is kept from the table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from kinito.engine.codec import Json
from kinito.engine.rules import RuleSet
from kinito.firmware.inputs import Heard, Input, Pressed
from kinito.firmware.news import News, Played, Published
from kinito.firmware.owner.shown import ShownDice
from kinito.firmware.owner.shutter import Expose, Shutter
from kinito.firmware.owner.span import Span
from kinito.firmware.senses.ear import Context
from kinito.firmware.voice.chances import SURE
from kinito.vision.tracking.events import Landed, Shaken

LISTENING_SECONDS = 20.0
_CLAIM_SHOWN_SECONDS = 6.0  # however much the room talks


@dataclass(frozen=True)
class Understood:
    number: int  # tells a repeated claim from the one before
    claim: str | None  # None for speech that was no claim
    is_sure: bool


class Trial(StrEnum):
    PICTURE = "picture"  # no throw or speech counts
    LISTENING = "listening"  # no speech does
    SETTING_UP = "setting_up"  # no throw starts a game


class TrialTimes(dict[Trial, Span]):
    """When each trial was last on. A recording keeps them, so that its replay withholds the same inputs."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__({trial: Span(clock) for trial in Trial})

    def withholds(self, message: Input, began: float) -> bool:
        """An input belongs to the moment when it began, however late it is recognised."""
        if isinstance(message, Landed | Shaken):
            return self[Trial.PICTURE].covers(began) or self[Trial.SETTING_UP].is_on
        if isinstance(message, Heard):
            return self[Trial.PICTURE].covers(began) or self[Trial.LISTENING].covers(began)
        return False  # the cup going on or off moves nothing between rounds, and the table must keep track of it


class Trials:
    """A button or a move ends a trial."""

    def __init__(
        self,
        rules: RuleSet,
        earshot: Callable[[], Context | None],
        expose: Expose,
        data: Path,
        clock: Callable[[], float],
    ) -> None:
        self._no_game, self._earshot = Context(rules), earshot
        self.times = TrialTimes(clock)
        self._listening = self.times[Trial.LISTENING]
        self._waits_for_set_up = self._has_game = False
        self._claim_began = -math.inf
        self.shutter = Shutter(expose, self.times[Trial.PICTURE], ShownDice(data), clock)
        self.understood: Understood | None = None
        self.last_sure_claim: str | None = None
        self.buttons_pressed: set[str] = set()

    def wait_for_set_up(self) -> None:
        """A throw no longer starts a game: dice get handled while a browser opens and names are typed."""
        self._waits_for_set_up = True
        self._time_the_set_up()

    def listen(self) -> None:
        self._listening.last_for(LISTENING_SECONDS)

    def end(self) -> None:
        self._listening.end()
        self.shutter.close()

    def view(self) -> Json:
        """For every phone."""
        return {"picture": self.shutter.is_announced, "listening": self._listening.is_on}

    def context(self) -> Context | None:
        """The ear's, which otherwise rests while there is no game."""
        is_on = self._listening.is_on or self.shutter.is_open
        return self._earshot() or (self._no_game if is_on else None)

    def follow(self, news: News) -> None:
        self.shutter.follow(news)
        if isinstance(news, Played) and news.events:
            self._listening.end()
        elif isinstance(news, Published):
            self._has_game = news.game is not None
            self._time_the_set_up()

    def _time_the_set_up(self) -> None:
        if self._waits_for_set_up and not self._has_game:
            self.times[Trial.SETTING_UP].last_for(math.inf)
        else:
            self.times[Trial.SETTING_UP].end()

    def take(self, message: Input, began: float) -> bool:
        """Whether this input is the trial's, and not the table's."""
        if isinstance(message, Pressed):
            self.buttons_pressed.add(message.partition("_")[0])
            self.end()
        if isinstance(message, Shaken) or (isinstance(message, Landed) and len(message.thrown) == 2):
            self.shutter.note_throw(began)
        is_taken = self.times.withholds(message, began)
        if is_taken and isinstance(message, Heard):
            self._note(message, began)
        return is_taken

    def _note(self, heard: Heard, began: float) -> None:
        best = next((candidate for candidate in heard.candidates if candidate.phrase.claim), None)
        if began - self._claim_began < _CLAIM_SHOWN_SECONDS and not (best and best.probability >= SURE):
            return
        claim, is_sure = (str(best.phrase.claim), best.probability >= SURE) if best else (None, False)
        self.understood = Understood(self.understood.number + 1 if self.understood else 1, claim, is_sure)
        if is_sure:
            self.last_sure_claim, self._claim_began = claim, began
