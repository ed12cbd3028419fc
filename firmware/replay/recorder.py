"""Writes what the cup sees, hears and is told as a recording. It holds the hidden dice: no route serves it."""

import json
import logging
import shutil
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from kinito.engine.codec import Json, encode
from kinito.engine.errors import KinitoError
from kinito.engine.rule_files import rules_as_changes
from kinito.firmware.devices.camera import Frame
from kinito.firmware.devices.microphone import Block
from kinito.firmware.disk import replace_file
from kinito.firmware.inputs import Input
from kinito.firmware.news import News, Published
from kinito.firmware.owner.trials import TrialTimes
from kinito.firmware.replay import reels
from kinito.firmware.replay.logbook import MAX_SECONDS, numbered
from kinito.firmware.replay.logkeeper import Logkeeper
from kinito.firmware.replay.recording import DESCRIPTION, MAX_PRESSES, Press
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.senses.eye import Eye
from kinito.firmware.settings import Settings
from kinito.firmware.table.inbox import TableInbox
from kinito.firmware.table.table import Table
from kinito.firmware.worker import Worker

log = logging.getLogger(__name__)

_ROOM_FOR_THE_GAME = 200_000_000  # bytes of the disk that are left to the journal
_STEP_SECONDS, _SYNC_SECONDS = 0.05, 1.0
_MOST_FRAMES, _MOST_BLOCKS = 30, 1000  # that wait for a slow card, before the oldest are dropped


class Recorder:
    """The files are written on its own thread, so that a slow card never holds up the game."""

    def __init__(self, folder: Path, settings: Settings, clock: Callable[[], float]) -> None:
        self._folder, self._clock = folder, clock
        self._began = self._synced = clock()
        players = [f"Jugador {seat + 1}" for seat in range(settings.table.seats)]
        self._table: Json = {"rules": "sumas", "players": players, "view": settings.camera.view}
        self._presses: list[Press] = []
        self._written: Json = {}
        self._has_begun = self._is_paused = False
        self._frames: deque[Frame] = deque(maxlen=_MOST_FRAMES)
        self._blocks: deque[Block] = deque(maxlen=_MOST_BLOCKS)
        self._video: reels.PictureReel | None = None
        self._sound: reels.SoundReel | None = None
        self._videos = 0
        self._calibrations: list[bytes] = []
        self._fresh_looks: deque[tuple[float, Path]] = deque()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise KinitoError(f"{folder} is not empty: record into a new folder")
            self._logkeeper = Logkeeper(folder, settings, clock, self._began)
            self._describe()
        except OSError as error:
            raise KinitoError(f"cannot record into {folder}: {error.strerror}") from error
        self.is_on = True
        self._worker = Worker("recorder", self.step)

    def watch(self, eye: Eye, calibration: Path) -> None:
        eye.on_frame = partial(self._see, calibration)

    def sit_at(self, table: Table, inbox: TableInbox, trials: TrialTimes) -> None:
        """Before the table's first turn."""
        self._logkeeper.sit_at(table, trials)
        inbox.on_request = self._logkeeper.note_request
        table.subscribe(self._logkeeper.follow, self._follow)

    def noting(self, is_own_voice: Callable[[Input, float], bool]) -> Callable[[Input, float], bool]:
        """For `TableInbox.divert`. A replay has no announcer, so it must be told what the live cup knew for its own."""

        def takes(message: Input, began: float) -> bool:
            if is_taken := is_own_voice(message, began):
                self._logkeeper.note_own_line(began)
            return is_taken

        return takes

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        self._worker.stop()
        if self.is_on and not self._worker.running:
            self.step()
            self._finish(None)

    def hear(self, block: Block) -> None:
        if self.is_on and not self._is_paused:
            self._blocks.append(block)

    def press(self, button: str, began: float, seconds: float) -> None:
        if self.is_on and len(self._presses) < MAX_PRESSES:
            at = min(max(0, began - self._began), MAX_SECONDS)
            self._presses.append(Press(round(at, 3), button, round(min(seconds, MAX_SECONDS), 3)))

    def step(self) -> float | None:
        if not self.is_on:
            return None
        try:
            self._describe()
            while self._fresh_looks:
                at, calibration = self._fresh_looks.popleft()
                self._logkeeper.note_fresh_look(at, self._keep(calibration))
            self._logkeeper.write()
            for _ in range(len(self._frames)):  # and no more, or on a slow board the rest would never get its turn
                self._film(self._frames.popleft())
            while self._blocks:
                self._tape(self._blocks.popleft())
            why = self._sync_and_check()
        except reels.ERRORS as error:
            why = str(error)
        if why:
            log.warning("The recording has stopped, and play goes on: %s", why)
            self._finish(why)
        return _STEP_SECONDS

    def _see(self, calibration: Path, frame: Frame, is_fresh: bool) -> None:
        if self.is_on:
            if is_fresh:
                self._fresh_looks.append((frame.at, calibration))
            self._frames.append(frame)

    def _follow(self, news: News) -> None:
        """The description names the table as it sits for the first throw."""
        if not isinstance(news, Published):
            return
        self._is_paused = news.paused
        if (game := news.game) and not self._has_begun:
            present = sum(player.is_present for player in game.players)
            players = [game.player(game.seat_after(game.holder, seats)).name for seats in range(present)]
            self._table = self._table | {"rules": rules_as_changes(game.rules), "players": players}
            self._has_begun = game.thrown

    def _keep(self, calibration: Path) -> int:
        """Its number in the recording, or 0 for none."""
        try:
            content = calibration.read_bytes()
        except OSError:
            return 0
        if content not in self._calibrations:
            self._calibrations.append(content)
            replace_file(self._folder / numbered(CALIBRATION_FILE, len(self._calibrations)), content)
        return self._calibrations.index(content) + 1

    def _film(self, frame: Frame) -> None:
        if self._video is None or self._video.shape != frame.picture.shape:  # as when another webcam is chosen
            finished, self._video, self._videos = self._video, None, self._videos + 1
            if finished:
                finished.close()
            self._video = reels.PictureReel(self._folder / numbered(reels.VIDEO, self._videos), frame)
        self._video.add(frame, min(frame.at - self._began, MAX_SECONDS))

    def _tape(self, block: Block) -> None:
        if block.at - self._began < MAX_SECONDS - 1:
            self._sound = self._sound or reels.SoundReel(self._folder / reels.SOUND)
            self._sound.add(block.samples, block.at - self._began)

    def _describe(self) -> None:
        description = {"format": 1, **self._table, "presses": self._presses.copy()}
        if description != self._written:
            replace_file(self._folder / DESCRIPTION, json.dumps(encode(description), ensure_ascii=False).encode())
            self._written = description

    def _sync_and_check(self) -> str | None:
        """Why it must stop, if it must."""
        now = self._clock()
        if now - self._began >= MAX_SECONDS:
            return f"it has reached the limit of {MAX_SECONDS // 3600} hours"
        if now - self._synced < _SYNC_SECONDS:
            return None
        self._synced = now
        for reel in self._reels():
            reel.sync()
        return "the disk is nearly full" if shutil.disk_usage(self._folder).free < _ROOM_FOR_THE_GAME else None

    def _finish(self, why: str | None) -> None:
        self.is_on = False
        self._frames.clear()
        for reel in self._reels():
            with suppress(*reels.ERRORS):
                reel.close()
        with suppress(OSError):
            self._logkeeper.close(why)

    def _reels(self) -> list[reels.PictureReel | reels.SoundReel]:
        return [reel for reel in (self._video, self._sound) if reel]
