"""The one narration, for every voice. It is made from the table's news, which holds no hidden dice."""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from kinito.engine import events
from kinito.engine.codec import Json
from kinito.engine.confessions import as_they_stand
from kinito.engine.refusals import Reason
from kinito.firmware.news import News, Played, Published, Reply
from kinito.firmware.notices import Kind, Notice
from kinito.firmware.settings import Says
from kinito.firmware.signals.announcer.answers import answer
from kinito.firmware.signals.announcer.commentary import Commentator
from kinito.firmware.signals.announcer.lines import Line, Sentence, Sentences, if_any
from kinito.firmware.signals.announcer.moves import CORRECTION, confession, narrate
from kinito.firmware.signals.announcer.script import LANGUAGES, ways

_UNINTERRUPTED_SECONDS = 2.5  # in which a notice does not talk over the last line
_NAGGING_SECONDS = 8.0  # in which the same notice is not said again
_REPLAY_SECONDS = 1.0  # in which the moves of a revision follow it
_REFUSALS: dict[str | None, str] = {
    Reason.TOO_LOW: "notice.too_low",
    Reason.MUST_BEAT: "notice.too_low",
    Reason.THROW_FIRST: "notice.throw_first",
    Reason.NO_SPECIAL: "special.none",
}
_CLAIMS = ("claim.", "rising.", "duel.")
# What "verdicts only" keeps: who drinks and why, the cup's questions, and word that dice were seen.
_NEEDED = (
    *("verdict.", "penalty.", "special.todos", "peeked."),
    *("who.", "question.", "notice.unsure", "notice.unknown_name", "notice.throw_again"),
)


class Narrator:
    """Keeps the latest line and nothing else, so none can queue. `on_line` gets each, and None for silence."""

    def __init__(self, clock: Callable[[], float], on_line: Callable[[Line | None], None] = lambda _: None) -> None:
        self._clock, self._on_line = clock, on_line
        self._ids = itertools.count(1)
        self._says, self._from_above = Says.ALL, False
        self._commentator = Commentator()
        self._times_said: Counter[str] = Counter()
        self._bluff: events.BluffTold | None = None  # until its confession can follow a drinker's name
        self._taken_back: Sentences = ()  # what was said of the moves that the cup last revised
        self._revised_at = -math.inf
        self.line: Line | None = None
        self._view: Json | None = None

    def follow(self, news: News) -> None:
        match news:
            case Played():
                self._say(self._about(news))
            case Reply():
                self._say(answer(news))
            case Notice() if (said := _notice(news)) and self._is_wanted(said) and self._may_interrupt_with(said):
                self._say(said)
            case Published(view=view, quiet=quiet):
                self._says = Says.SILENT if quiet else Says(view["announcer"])
                self._from_above = view["view"] == "above"
                if self._says is Says.SILENT and self.line:
                    self.line = self._view = None
                    self._on_line(None)

    def view(self) -> Json | None:
        return self._view

    def _about(self, step: Played) -> Sentences:
        for event in step.events:
            self._note(event, step)
        said, remark = self._unless_said(narrate(step, self._from_above)), self._commentator.follow(step)
        if not said:
            return ()
        if self._bluff and any(sentence.key.startswith("penalty.") for sentence in said):
            bluff, self._bluff = next(as_they_stand(step.game, [self._bluff]), None), None  # it may have been renamed
            if bluff:
                return said + confession(bluff, step.game)
        if self._says is Says.ALL:
            return said + remark
        is_order = step.aloud and not said[0].key.startswith(_CLAIMS)
        return said if is_order or self._is_wanted(said) else ()

    def _note(self, event: events.Event, step: Played) -> None:
        match event:
            case events.TableChanged(change="started"):
                self._commentator, self._bluff = Commentator(), None
            case events.BluffTold():
                self._bluff = event
            case events.Undone():
                self._bluff = None
            case events.Revised(events=taken_back):
                self._bluff, self._revised_at = None, self._clock()
                self._taken_back = tuple(one for old in taken_back for one in narrate(replace(step, events=(old,))))

    def _unless_said(self, said: Sentences) -> Sentences:
        """When the cup plays its moves again another way, only what has changed is worth saying."""
        if self._clock() - self._revised_at > _REPLAY_SECONDS:
            return said
        if set(said) <= set(self._taken_back):
            return ()
        is_overturned = all(any(one.key.startswith("penalty.") for one in some) for some in (said, self._taken_back))
        return (CORRECTION, *said) if is_overturned else said

    def _is_wanted(self, said: Sentences) -> bool:
        return self._says is Says.ALL or any(sentence.key.startswith(_NEEDED) for sentence in said)

    def _may_interrupt_with(self, said: Sentences) -> bool:
        if self.line is None:
            return True
        patience = _NAGGING_SECONDS if said == self.line.sentences else _UNINTERRUPTED_SECONDS
        return self._clock() - self.line.at >= patience

    def _say(self, said: Sentences) -> None:
        if said and self._says is not Says.SILENT:
            line = Line(next(self._ids), self._clock(), tuple(map(self._varied, said)))
            # Worded now, so that a fault in it costs this line and never the phones' view.
            self._view = {"id": line.id, "text": {language: line.text(language) for language in LANGUAGES}}
            self.line = line
            self._on_line(line)

    def _varied(self, sentence: Sentence) -> Sentence:
        """Each way comes round again only after all the others."""
        choices, times = ways(sentence.key), self._times_said[sentence.key]
        self._times_said[sentence.key] += 1
        return replace(sentence, key=choices[times % len(choices)])


def _notice(notice: Notice) -> Sentences:
    return if_any(_REFUSALS.get(notice.reason, "") if notice.kind is Kind.REFUSED else f"notice.{notice.kind}")
