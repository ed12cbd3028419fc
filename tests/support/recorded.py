"""A live cup that records, with no threads, on a clock that the test moves."""

import json
from contextlib import ExitStack, closing
from types import SimpleNamespace

import numpy as np

from kinito.engine import Refused, actions
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.camera import Frame
from kinito.firmware.devices.gpio import Panel
from kinito.firmware.devices.microphone import Block
from kinito.firmware.health import Part, Status
from kinito.firmware.owner.trials import Trials
from kinito.firmware.replay.playback import Playback
from kinito.firmware.replay.recorder import Recorder
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.senses.buttons import Buttons
from kinito.firmware.senses.ear import Ear, Earshot
from kinito.firmware.senses.eye import Eye
from kinito.firmware.settings import Settings
from kinito.firmware.simulator.pins import Board
from kinito.firmware.table.inbox import TableInbox
from kinito.firmware.table.requests import parse_request
from kinito.firmware.voice.sound import FRAME, RATE
from kinito.firmware.wiring import lay_table
from kinito.vision import View
from kinito.vision.tracking.events import Found, Landed, Stirred
from support.bench import reraise
from support.drivers import Clock
from support.voice import HumRecogniser, hum

_GREYS = 40  # between two faces


def painted(faces, side=32):
    """A picture whose halves are as bright as two dice are high. (0, 0) is dice in the air."""
    picture = np.empty((side, side, 3), np.uint8)
    picture[:, : side // 2], picture[:, side // 2 :] = (_GREYS * face for face in faces)
    return picture


class PaintedTracker:
    """Follows `painted` pictures, a thousand times as fast as the real one follows dice."""

    is_empty, sight = False, None

    def __init__(self, *_):
        self._faces = self._stirred = None

    def __getattr__(self, _):
        return None

    def feed(self, picture, at):
        before, self._faces = self._faces, tuple(round(picture[4, x, 0] / _GREYS) for x in (4, -4))
        if before == self._faces:
            return []
        if not all(self._faces):
            self._stirred = at
            return [Stirred(at)]
        return [Landed(self._faces, began=self._stirred or at) if before else Found(self._faces, began=at)]


class RecordedNight(ExitStack):
    """Leaving it without `stop` is a kill."""

    def __init__(self, data, folder, settings=None, hears=True):
        super().__init__()
        settings, self.clock, earshot = settings or Settings(), Clock(), Earshot()
        inbox = self.inbox = TableInbox(self.clock)
        self.recorder = Recorder(folder, settings, self.clock)
        self.eye = Eye(None, inbox, View(settings.camera.view), data / "calibration.json")
        self.recorder.watch(self.eye, data / "calibration.json")
        self.trials = Trials(load_rules("sumas"), earshot, self._expose, data, self.clock)
        self.is_own_voice = False
        inbox.divert(self.recorder.noting(lambda message, _: self.is_own_voice and hasattr(message, "candidates")))
        inbox.divert(self.trials.take)
        self.ear = Ear(None, HumRecogniser, inbox, self.trials.context) if hears else None
        self.table, self.loop, self._broadcast = lay_table(
            settings, data, inbox, earshot, self.eye, self.ear, {}, on_fault=reraise
        )
        self.callback(self.table.journal.close)
        self.table.subscribe(self.trials.follow)
        self.recorder.sit_at(self.table, inbox, self.trials.times)
        self._board = self.enter_context(closing(Board(settings.pins)))
        panel = self.enter_context(Panel(settings.pins, self._board))
        self._buttons = Buttons(panel, inbox, self._cut, self.clock, self.recorder.press)
        if self.ear:
            self.ear.load()
            inbox.report(Part.MICROPHONE, Status.OK)
        self.film = lambda: self.picture
        self.picture, self._sound, self._noise = painted((1, 3)), np.zeros(0, np.float32), np.random.default_rng(0)
        self._blocks = 0
        self.loop.turn()

    @property
    def view(self):
        return json.loads(self._broadcast.snapshot()[1])

    def run(self, seconds):
        """With a frame to every second block of sound, and a recogniser that is a quarter of a second behind."""
        for _ in range(max(1, round(seconds * RATE / FRAME))):
            samples = self._noise.normal(0, 0.001, FRAME).astype(np.float32)
            samples[: min(FRAME, len(self._sound))] += self._sound[:FRAME]
            block, self._sound, self._blocks = Block(samples, self.clock()), self._sound[FRAME:], self._blocks + 1
            self.clock.sleep(FRAME / RATE)
            if self._blocks % 2 and self.inbox.health.of(Part.CAMERA)[0] is not Status.DOWN:
                # Off the sound's grid, or a frame could fall exactly on one of the follower's deadlines.
                self.eye.see(Frame(self.film(), self.clock() - 0.007))
            if self.ear:
                self.recorder.hear(block)
                self.ear.hear(block)
                if self._blocks % 8 == 0:
                    self.ear.catch_up()
            self._buttons.step()
            while self.loop.turn():
                pass
            self.recorder.step()

    def throw(self, faces):
        side = len(self.picture)
        self.picture = painted((0, 0), side)
        self.run(0.6)
        self.picture = painted(faces, side)
        self.run(0.9)

    def say(self, text):
        self._sound = hum(text)
        self.run(len(self._sound) / RATE + 2)

    def press(self, button, seconds=0.15):
        for down, wait in ((True, seconds), (False, 0.5)):
            self._board.push(button, down)
            self.run(wait)

    def tap(self, kind, **fields):
        """The reason it was refused, or None."""
        try:
            self._wait(self.loop.ask(*parse_request({"state": self.view["state"], "type": kind, **fields})))
        except Refused as refused:
            return refused.reason
        return None

    def new_game(self, names=("Ana", "Bea", "Caro", "Dani"), **fields):
        return self.tap("new_game", players=[{"name": name} for name in names], **fields)

    def stop(self):
        self.run(3)
        self.recorder.stop()

    def _wait(self, answer):
        while not answer.done():
            self.run(0)
        return answer.result()

    def _cut(self):
        if self.ear:
            self.ear.cut()

    def _expose(self):
        answer = self.loop.ask(0, actions.Expose())
        return SimpleNamespace(result=lambda: self._wait(answer))


def replayed(folder, *subscribers):
    playback = Playback(open_recording(folder), Settings(), HumRecogniser)
    playback.subscribers += subscribers
    return playback.play()
