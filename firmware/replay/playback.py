"""Plays a recording through the live cup's own senses and table, on the recording's clock, in a scratch game."""

import heapq
import shutil
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kinito.engine import actions
from kinito.engine.errors import KinitoError
from kinito.engine.refusals import Refused
from kinito.firmware.devices.camera import Frame
from kinito.firmware.devices.gpio import Panel
from kinito.firmware.devices.microphone import Block, MicrophoneError, read_recording
from kinito.firmware.devices.recordings import VideoCamera
from kinito.firmware.health import Part, Status
from kinito.firmware.news import Subscriber
from kinito.firmware.replay.account import Account, minutes_and_seconds
from kinito.firmware.replay.film import Film, NotAVideo
from kinito.firmware.replay.logbook import MAX_SECONDS
from kinito.firmware.replay.recording import Recording
from kinito.firmware.replay.reenactment import Cue, Reenactment
from kinito.firmware.senses.buttons import Buttons
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.senses.ear import Ear, Earshot
from kinito.firmware.senses.eye import Eye
from kinito.firmware.settings import Settings
from kinito.firmware.simulator.pins import Board
from kinito.firmware.table.inbox import TableInbox
from kinito.firmware.table.table import Table
from kinito.firmware.voice.recogniser import Recogniser
from kinito.firmware.voice.sound import FRAME, RATE, Samples
from kinito.firmware.wiring import lay_table

_TICK_SECONDS = 0.05
_AFTERMATH_SECONDS = 3.0  # the last picture is held this long, in silence, so that what was under way can end
_HELD_RATE = 30


@dataclass
class ReplayClock:
    now: float = 0.0

    def __call__(self) -> float:
        return self.now


class Playback:
    """Plays once. Before `play`, a benchmark may add subscribers, divert the inbox and set `mix`."""

    def __init__(self, recording: Recording, settings: Settings, load_recogniser: Callable[[], Recogniser]) -> None:
        self._recording, self._earshot = recording, Earshot()
        self.clock = ReplayClock()
        self.inbox, self.account = TableInbox(self.clock), Account(self.clock)
        self.subscribers: list[Subscriber] = []
        self.mix: Callable[[Block], list[Block]] = lambda block: [block]
        self._is_cut_short = self._has_loaded = False
        self._lasted = 0.0
        self._films: list[Film] = []
        for video in filter(None, (recording.video, *recording.later_videos)):
            with self._forgiving():
                self._films.append(Film(video, keeps_times=recording.logbook is not None))
        ends = [*(film.seconds for film in self._films), *(logged.at for logged in recording.logbook or ())]
        self.seconds = max(ends, default=None)

        self._scratch = TemporaryDirectory(prefix="kinito-replay-")
        self._data, self._night = Path(self._scratch.name), None
        if recording.folder and recording.logbook is not None:
            self._night = Reenactment(recording.folder, recording.logbook, self.inbox, self._data)
            settings = self._night.settings(settings)
        self._settings = replace(settings, camera=replace(settings.camera, view=recording.view.value))
        self._eye, self._sound, self._ear = self._open_eye(), self._open_sound(), None
        if self._sound:
            self._ear = Ear(None, load_recogniser, self.inbox, self._earshot, settings.voice.aliases)

    def play(self, on_time: Callable[[float], None] = lambda _: None) -> Account:
        clock, inbox, night, pins = self.clock, self.inbox, self._night, self._settings.pins
        with self._scratch, ExitStack() as stack:
            if night:
                night.restore_earlier_games()
                self.subscribers.append(night.follow)
            table, loop, _ = lay_table(self._settings, self._data, inbox, self._earshot, self._eye, self._ear, {})
            stack.callback(table.journal.close)
            table.subscribe(self.account.follow, *self.subscribers)
            inbox.divert(self.account.note_input)
            if not night:
                self._start(table)
            loop.turn()

            board = stack.enter_context(closing(Board(pins)))
            panel = stack.enter_context(Panel(pins, board))
            buttons = Buttons(panel, inbox, self._ear.cut if self._ear else lambda: None, clock)
            logged = night.cues(loop, self._eye) if night else ()
            for clock.now, cue in _ticking(logged, self._pictures(), self._sounds(), self._presses(board)):
                cue()
                buttons.step()
                while loop.turn():
                    pass
                on_time(clock.now)
        self._warn(self.account, night)
        return self.account

    def _start(self, table: Table) -> None:
        """With no players, the first throw starts a game, as it does live with no phone."""
        recording = self._recording
        try:
            if recording.players:
                table.start(recording.rules, actions.Start(tuple(map(actions.Profile, recording.players))))
        except Refused as refusal:
            raise KinitoError(f"{recording.folder or recording.video}: {refusal}") from refusal
        if self._ear:
            self.inbox.report(Part.MICROPHONE, Status.OK)

    def _warn(self, account: Account, night: Reenactment | None) -> None:
        cuts = (self._is_cut_short, night and night.was_cut_short, *(film.is_cut_short for film in self._films))
        if any(cuts):
            lasted = max([self._lasted, *(logged.at for logged in self._recording.logbook or ())])
            account.is_cut_short = True
            account.warnings.append(f"the recording was cut short at {minutes_and_seconds(lasted).strip()}")
        account.warnings += night.warnings() if night else ()

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A file that the cup was writing when it was killed may end anywhere, even before its first frame."""
        try:
            yield
        except (NotAVideo, MicrophoneError):
            if self._recording.logbook is None:
                raise
            self._is_cut_short = True

    def _open_eye(self) -> Eye | None:
        recording, calibration = self._recording, self._data / CALIBRATION_FILE
        if not (recording.video and self._films):
            return None
        if recording.folder and not self._night:
            with suppress(OSError):
                shutil.copyfile(recording.folder / CALIBRATION_FILE, calibration)
        return Eye(VideoCamera(recording.video), self.inbox, recording.view, calibration)

    def _pictures(self) -> Iterator[Cue]:
        if (eye := self._eye) is None:
            return
        frame = None
        for film in self._films:
            with self._forgiving():
                for frame in film.frames():
                    self._lasted = max(self._lasted, frame.at)
                    yield frame.at, partial(eye.see, frame)
        if frame is None:
            return
        for number in range(1, round(_AFTERMATH_SECONDS * _HELD_RATE)):
            held = Frame(frame.picture, frame.at + number / _HELD_RATE)
            yield held.at, partial(self._hold, eye, held)

    def _hold(self, eye: Eye, frame: Frame) -> None:
        if self.inbox.health.works(Part.CAMERA):  # or else the video ends because the camera failed
            eye.see(frame)

    def _open_sound(self) -> Generator[Samples, None, None] | None:
        if self._recording.sound:
            return read_recording(self._recording.sound, MAX_SECONDS // 60)
        return next((film.sound() for film in self._films if film.has_sound), None)

    def _pieces(self, sound: Generator[Samples, None, None]) -> Iterator[Samples]:
        with closing(sound), self._forgiving():
            yield from sound

    def _sounds(self) -> Iterator[Cue]:
        if (ear := self._ear) is None or (sound := self._sound) is None:
            return
        count, ahead = 0, np.zeros(0, np.float32)
        for piece in chain(self._pieces(sound), [np.zeros(round(_AFTERMATH_SECONDS * RATE), np.float32)]):
            self._lasted = max(self._lasted, count / RATE)
            ahead = np.concatenate([ahead, piece])
            while len(ahead) >= FRAME:
                block, ahead, count = Block(ahead[:FRAME], count / RATE), ahead[FRAME:], count + FRAME
                yield count / RATE, partial(self._hear, ear, block)

    def _hear(self, ear: Ear, block: Block) -> None:
        """Not while the live cup was deaf, as it is until its model has loaded."""
        if not self.inbox.health.works(Part.MICROPHONE):
            return
        if not self._has_loaded:
            ear.load()
            self._has_loaded = True
        for mixed in self.mix(block):
            ear.hear(mixed)
        ear.catch_up()

    def _presses(self, board: Board) -> list[Cue]:
        presses = self._recording.presses
        edges = [(press.at + press.seconds * up, up, press.button) for press in presses for up in (False, True)]
        cues: list[Cue] = [(at, partial(board.push, button, not up)) for at, up, button in sorted(edges)]
        last = max([*(at for at, _ in cues), *(logged.at for logged in self._recording.logbook or ())], default=None)
        return cues if last is None else [*cues, (last + _AFTERMATH_SECONDS, lambda: None)]


def _ticking(*sources: Iterable[Cue]) -> Iterator[Cue]:
    """All the cues in order, with empty ones in any gap, as the live loop wakes by itself."""
    last = 0.0
    for at, cue in heapq.merge(*sources, key=lambda cue: cue[0]):
        while (last := last + _TICK_SECONDS) < at:
            yield last, lambda: None
        last = at
        yield at, cue
