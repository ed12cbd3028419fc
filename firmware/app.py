"""Wires the parts into a running cup, and takes it apart again."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from flask import Blueprint
from gpiozero import Factory

from kinito.engine import actions
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.camera import Camera
from kinito.firmware.devices.cameras import make_camera
from kinito.firmware.devices.gpio import GpioError, Panel, open_pin_factory
from kinito.firmware.devices.loudspeaker import Loudspeaker, loudspeaker_for
from kinito.firmware.devices.microphone import Microphone
from kinito.firmware.devices.system import Watchdog, share_heaps
from kinito.firmware.devices.tap import TappedMicrophone
from kinito.firmware.doctor.meter import Meter
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Inbox
from kinito.firmware.news import Alert
from kinito.firmware.owner.senses import Senses
from kinito.firmware.owner.trials import Trials
from kinito.firmware.owner.workshop import Workshop
from kinito.firmware.senses.buttons import Buttons
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.senses.ear import Context, Ear, Earshot, open_ear
from kinito.firmware.senses.eye import Eye
from kinito.firmware.settings import Settings, VoiceSettings
from kinito.firmware.signals.announcer.voices import Announcer
from kinito.firmware.signals.cues import Cues
from kinito.firmware.signals.mixer import Mixer, buzzing
from kinito.firmware.signals.signaller import Signal, Signaller
from kinito.firmware.store.house_rules import HOUSE_RULES_FILE
from kinito.firmware.store.lock import only_instance
from kinito.firmware.store.spares import Spares
from kinito.firmware.store.switches import SWITCHES_FILE
from kinito.firmware.store.table_code import table_code
from kinito.firmware.table.desk import Desk
from kinito.firmware.table.inbox import TableInbox
from kinito.firmware.wiring import lay_table
from kinito.firmware.worker import Worker
from kinito.vision import View
from kinito.web.app import create_app
from kinito.web.owner import owner_routes
from kinito.web.server import Server

if TYPE_CHECKING:
    from kinito.firmware.replay.recorder import Recorder

Wrap = Callable[[Microphone], Microphone]


@dataclass(frozen=True)
class LowestLayer:
    """What a simulator or a test puts in place of the hardware. Whatever it leaves out is real."""

    camera: Camera | None = None
    pins: Factory | None = None
    loudspeaker: Loudspeaker | None = None
    ear: Callable[[VoiceSettings, Inbox, Callable[[], Context | None], Wrap], Ear] = open_ear
    page: Blueprint | None = None  # the simulator's, which also labels the cup as simulated


@dataclass(frozen=True)
class RunningCup:
    desk: Desk
    port: int
    trials: Trials


class _Threaded(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


T = TypeVar("T", bound=_Threaded)


@contextmanager
def running_cup(
    settings: Settings,
    data: Path,
    layer: LowestLayer | None = None,
    spares: Spares | None = None,
    record: Path | None = None,
) -> Iterator[RunningCup]:
    """`spares` are those that the settings were read through, with any mishap. `record` is a recording's folder."""
    share_heaps()
    with ExitStack() as stack:
        stack.enter_context(only_instance(data))
        yield _Assembly(settings, data, layer or LowestLayer(), spares or Spares(data), stack).start(record)


class _Assembly:
    """Each part is stopped by the stack, in the reverse of the order in which it was made."""

    def __init__(self, settings: Settings, data: Path, layer: LowestLayer, spares: Spares, stack: ExitStack) -> None:
        self._settings, self._data, self._layer, self._spares, self._stack = settings, data, layer, spares, stack
        self._simulated = layer.page is not None
        self._inbox, self._earshot, self._watchdog = TableInbox(), Earshot(), Watchdog()
        self._recorder: Recorder | None = None

    def start(self, record: Path | None) -> RunningCup:
        self._make_senses(record)
        self._lay_table()
        self._make_signals()
        desk = Desk(self._table, self._loop, self._broadcast, table_code(self._data, self._spares))
        self._table.mishaps = self._spares.mishaps
        port = self._make_server(desk)

        health = self._inbox.health
        self._table.tell(Alert.READY)
        if self._recorder:
            self._run(self._recorder)
        if self._eye:
            health.watch(Part.CAMERA, self._run(self._eye).worker)
        health.watch(Part.MICROPHONE, *self._run(self._ear).workers)
        self._run(self._loop)
        self._web.start()
        self._watchdog.ready()
        self._stack.callback(self._watchdog.stopping)
        return RunningCup(desk, port, self._trials)

    def _run(self, part: T) -> T:
        self._stack.callback(part.stop)
        part.start()
        return part

    def _make_senses(self, record: Path | None) -> None:
        settings, layer, inbox = self._settings, self._layer, self._inbox
        source, calibration = settings.camera.source, self._data / CALIBRATION_FILE
        self._spares.mend(calibration)
        self._camera = layer.camera or (None if source == "none" else make_camera(source))
        self._panel = _open_panel(settings, layer.pins, inbox, self._stack)
        self._eye: Eye | None = None
        if self._camera:
            view, lamp = View(settings.camera.view), self._panel.lamp if self._panel else None
            self._eye = Eye(self._camera, inbox, view, calibration, lamp, lambda _: self._loop.refresh())
        if record:
            # Only now, since on macOS FFmpeg's libraries complain on the terminal of meeting OpenCV's own.
            from kinito.firmware.replay.recorder import Recorder

            self._recorder = Recorder(record, settings, inbox.clock)
            if self._eye:
                self._recorder.watch(self._eye, calibration)

        loudspeaker = layer.loudspeaker or loudspeaker_for(settings.announcer.speaker)
        self._mixer = self._run(Mixer(loudspeaker)) if loudspeaker else None
        self._announcer = Announcer(self._mixer, settings.announcer.language, inbox.clock)
        self._meter, rules = Meter(inbox.clock), load_rules(settings.table.rules)
        self._trials = Trials(
            rules, self._earshot, lambda: self._loop.ask(0, actions.Expose()), self._data, inbox.clock
        )
        is_own_voice = self._announcer.own_voice.takes
        inbox.divert(self._recorder.noting(is_own_voice) if self._recorder else is_own_voice)
        inbox.divert(self._trials.take)
        self._ear = layer.ear(settings.voice, inbox, self._trials.context, self._on_the_way_to_the_ear)

    def _on_the_way_to_the_ear(self, microphone: Microphone) -> Microphone:
        """The meter shows the room as it is. A recording, like the ear, gets it without the cup's own voice."""
        cleaned = self._announcer.own_voice.microphone(self._meter.wrap(microphone))
        return TappedMicrophone(cleaned, self._recorder.hear) if self._recorder else cleaned

    def _lay_table(self) -> None:
        for name in (SWITCHES_FILE, HOUSE_RULES_FILE):
            self._spares.mend(self._data / name)
        facts: dict[str, Callable[[], object]] = {
            "owner": self._trials.view,
            "line": self._announcer.narrator.view,
            "simulated": lambda: self._simulated,
            "recording": lambda: self._recorder is not None and self._recorder.is_on,
        }
        self._table, self._loop, self._broadcast = lay_table(
            self._settings, self._data, self._inbox, self._earshot, self._eye, self._ear, facts, self._beat
        )
        self._stack.callback(self._table.journal.close)
        self._table.subscribe(self._announcer.narrator.follow, self._trials.follow)
        if self._recorder:
            self._recorder.sit_at(self._table, self._inbox, self._trials.times)

    def _make_signals(self) -> None:
        panel, inbox, ignore_tone = self._panel, self._inbox, self._ear.ignore_tone
        on_tone = buzzing(self._mixer, ignore_tone) if self._mixer and not panel else ignore_tone
        self._signaller = self._run(Signaller(panel, self._table.sitting.quiet, on_tone))
        self._table.subscribe(Cues(self._signaller, sound_faults=not self._simulated).follow)
        if panel:
            buttons = self._run(Buttons(panel, inbox, self._acknowledge_press, inbox.clock, self._note_press))
            inbox.health.watch(Part.GPIO, self._signaller.worker, buttons.worker)

    def _make_server(self, desk: Desk) -> int:
        senses = Senses(self._settings, self._inbox.health, self._camera, self._eye, self._meter)
        workshop = Workshop(
            senses,
            self._trials,
            self._data,
            self._inbox,
            self._loop.refresh,
            self._acknowledge_press,
            on_press=self._note_press,
        )
        app = create_app(desk, simulated=self._simulated)
        for routes in filter(None, (self._announcer.routes(), owner_routes(workshop, desk.code), self._layer.page)):
            app.register_blueprint(routes)
        server = Server(app, self._settings.server.host, self._settings.server.port)
        self._web = Worker("web", server.poll, server.interrupt)
        for step in (server.close, self._web.stop, self._broadcast.close):
            self._stack.callback(step)
        return server.port

    def _acknowledge_press(self) -> None:
        self._signaller.play(Signal.PRESSED)
        self._ear.cut()

    def _note_press(self, button: str, began: float, seconds: float) -> None:
        if self._recorder:
            self._recorder.press(button, began, seconds)

    def _beat(self) -> None:
        if not self._web.is_broken:  # a cup that no phone can reach is better restarted
            self._watchdog.beat()


def _open_panel(settings: Settings, pins: Factory | None, inbox: Inbox, stack: ExitStack) -> Panel | None:
    try:
        if pins is None:
            pins = open_pin_factory()
            stack.callback(pins.close)
        panel = stack.enter_context(Panel(settings.pins, pins))
    except GpioError as error:
        # A laptop with a webcam is not expected to have pins.
        inbox.report(Part.GPIO, Status.DOWN if settings.camera.source == "pi" else Status.OFF, "no_gpio", str(error))
        return None
    inbox.report(Part.GPIO, Status.OK)
    return panel
