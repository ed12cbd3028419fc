"""The cup's hearing. One thread follows the microphone; another recognises, so that no sound waits for it."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from kinito.engine.talk.names import other_names
from kinito.firmware.devices.microphone import Block, Microphone, MicrophoneError, microphone_for
from kinito.firmware.health import BROKEN, Part, Status
from kinito.firmware.inputs import Candidate, Heard, Inbox
from kinito.firmware.news import Guests, News, Published
from kinito.firmware.settings import VoiceSettings
from kinito.firmware.voice.backlog import Backlog
from kinito.firmware.voice.listener import Context, Listener, Speech
from kinito.firmware.voice.recogniser import ModelError, Recogniser
from kinito.firmware.voice.whisper.models import load_recogniser
from kinito.firmware.voice.windows import SoundWindow, WindowCutter
from kinito.firmware.worker import Worker, log_fault

__all__ = ["Context", "Ear", "Earshot", "open_ear"]

NO_MICROPHONE, NO_MODEL = "no_microphone", "no_model"
_EARLY = 0.3  # seconds by which a word may begin before it stands out from the room
_FAILURES_FORGIVEN = 1  # in a row


class Earshot:
    """What the ear may know of the game, kept from the table's news. None while there is nothing to listen for."""

    def __init__(self) -> None:
        self._context: Context | None = None
        self._guests: tuple[str, ...] = ()

    def __call__(self) -> Context | None:
        context = self._context
        return context and replace(context, guests=self._guests)

    def follow(self, news: News) -> None:
        if isinstance(news, Guests):
            self._guests = news.names
        if not isinstance(news, Published):
            return
        if (game := news.game) is None or news.paused:
            self._context = None
        else:
            names = tuple(player.name for player in game.seated)
            self._context = Context(game.rules, names, claim_due=game.thrown, nicknames=other_names(game.seated))


class Ear:
    """A replay calls `load` once, then `hear` and `catch_up` for each block, in place of `start`."""

    def __init__(
        self,
        microphone: Microphone | None,
        load_recogniser: Callable[[], Recogniser],
        inbox: Inbox,
        context: Callable[[], Context | None],
        aliases: Mapping[str, tuple[str, ...]] | None = None,
        retry_seconds: float = 2,
    ) -> None:
        self._microphone, self._load_recogniser = microphone, load_recogniser
        self._inbox, self._context = inbox, context
        self._aliases, self._retry_seconds = aliases or {}, retry_seconds
        self._cutter, self._backlog = WindowCutter(), Backlog()
        self._listener: Listener | None = None
        # A ticket makes later inputs wait. One is held for sound that is being read, or that may be a move.
        self._ticketing = threading.Lock()
        self._tickets: list[tuple[float, int]] = []  # each with the end of its window
        self._cut_ticket: int | None = None
        self._undecided_ticket: int | None = None
        self._cutting = threading.Event()
        self._following, self._recognising = Worker("ear", self._follow), Worker("recogniser", self._recognise)
        self.workers = (self._following, self._recognising)
        self._health = threading.Lock()
        self._troubles: dict[str, str | None] = {}  # by reason; a part that has not been tried yet is absent
        self._failures = 0

    def start(self) -> None:
        if self._microphone is None:
            self._inbox.report(Part.MICROPHONE, Status.OFF)
            return
        for worker in self.workers:
            worker.start()

    def stop(self) -> None:
        for worker in self.workers:
            worker.stop()
        self._release(math.inf, None)
        self._withdraw(self._cut_ticket)

    def load(self) -> None:
        self._listener = Listener(self._load_recogniser(), self._aliases)

    def hear(self, block: Block | None) -> None:
        if self._listener is None or self._context() is None:
            self._pass_on(self._cutter.restart())
        elif block is not None:
            self._pass_on(self._cutter.feed(block.samples, block.at))
        if self._cutting.is_set():
            with self._ticketing:
                self._cutting.clear()
                ticket, self._cut_ticket = self._cut_ticket, None
            self._pass_on(self._cutter.cut())
            self._withdraw(ticket)

    def catch_up(self) -> None:
        """Recognises what waits, or as much of it as there is time for."""
        while self._listener and not self._recognising.stopping:
            context = self._context()
            if (window := self._backlog.take(self._listener, context is not None and context.claim_due)) is None:
                return
            self._take(self._listener, window, context)
            self._release(window.end, self._listener.undecided_since)

    def cut(self) -> None:
        """A press ends what is being said, with the next block of sound."""
        with self._ticketing:
            if (onset := self._cutter.onset) is not None and self._cut_ticket is None:
                self._cut_ticket = self._inbox.expect(onset - _EARLY)
            self._cutting.set()

    def ignore_tone(self, frequency: float, start: float, end: float) -> None:
        """The cup's own buzzer sounds this note between these monotonic times."""
        self._cutter.ignore_tone(frequency, start, end)

    def _note(self, reason: str, trouble: str | None) -> None:
        """Record whether the microphone or the model is in trouble, and report when that changes."""
        with self._health:
            if reason in self._troubles and self._troubles[reason] == trouble:
                return
            self._troubles[reason] = trouble
            for worst in (NO_MICROPHONE, NO_MODEL, BROKEN):
                if detail := self._troubles.get(worst):
                    self._inbox.report(Part.MICROPHONE, Status.DOWN, worst, detail)
                    return
            if self._troubles.keys() >= {NO_MICROPHONE, NO_MODEL}:
                self._inbox.report(Part.MICROPHONE, Status.OK)

    def _follow(self) -> float | None:
        """Returns, when the microphone fails, how long to leave it alone."""
        if (microphone := self._microphone) is None:
            return None
        try:
            microphone.open()
            self._note(NO_MICROPHONE, None)
            while not self._following.stopping:
                self.hear(microphone.read())
        except MicrophoneError as error:
            self._note(NO_MICROPHONE, str(error))
        except Exception as error:
            log_fault(error)
            self._note(NO_MICROPHONE, f"listening failed: {error!r}")
        self._pass_on(self._cutter.restart())
        microphone.close()
        return self._retry_seconds

    def _pass_on(self, windows: list[SoundWindow]) -> None:
        for window in windows:
            if window.onset is not None:
                with self._ticketing:
                    self._tickets.append((window.end, self._inbox.expect(window.onset - _EARLY)))
            self._backlog.add(window)
            self._recognising.wake()

    def _release(self, read_to: float, undecided_since: float | None) -> None:
        with self._ticketing:
            done = [self._undecided_ticket, *(ticket for end, ticket in self._tickets if end <= read_to)]
            self._tickets = [(end, ticket) for end, ticket in self._tickets if end > read_to]
            self._undecided_ticket = None if undecided_since is None else self._inbox.expect(undecided_since)
        self._withdraw(*done)

    def _withdraw(self, *tickets: int | None) -> None:
        for ticket in tickets:
            if ticket is not None:
                self._inbox.withdraw(ticket)

    def _recognise(self) -> float | None:
        """Keeps trying to load, so that a model fetched during a game is used without a restart."""
        if self._listener is None:
            try:
                self.load()
            except Exception as error:
                self._note(NO_MODEL, str(error) if isinstance(error, ModelError) else f"cannot load it: {error!r}")
                return self._retry_seconds
            self._note(NO_MODEL, None)
        self.catch_up()
        return None

    def _take(self, listener: Listener, window: SoundWindow, context: Context | None) -> None:
        if context is None:
            listener.forget()
            return
        is_read = listener.start_of_reading(window) is not None
        try:
            said = listener.take(window, context)
        except Exception as error:
            log_fault(error)
            said, self._failures = listener.settle(window), self._failures + 1
            if self._failures > _FAILURES_FORGIVEN:
                self._note(BROKEN, f"recognising keeps failing: {error!r}")
        else:
            if is_read:
                if self._failures > _FAILURES_FORGIVEN:
                    self._note(BROKEN, None)
                self._failures = 0
        for speech in said if self._context() is not None else ():
            self._inbox.put(_as_input(speech), speech.began)


def _as_input(speech: Speech) -> Heard:
    candidates = tuple(Candidate(*chance) for chance in speech.chances)
    return Heard(candidates, speech.seconds, speech.loudness, speech.voice, speech.background)


def open_ear(
    settings: VoiceSettings,
    inbox: Inbox,
    context: Callable[[], Context | None],
    wrap: Callable[[Microphone], Microphone] | None = None,
) -> Ear:
    """Not yet started. Raises MicrophoneError only for a recording that cannot be read."""
    microphone = microphone_for(settings.microphone)
    if microphone is not None and wrap is not None:
        microphone = wrap(microphone)
    return Ear(microphone, partial(load_recogniser, settings.model), inbox, context, settings.aliases)
