import itertools
import queue
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinito.firmware.signals.patterns import COLOURS, PATTERNS
from kinito.firmware.signals.signaller import Signal, Signaller
from support.drivers import Clock, wired_board
from support.shared import ROOT

DARK, RED, GREEN, AMBER = (COLOURS[name] for name in ("dark", "red", "green", "amber"))


class Room:
    """Watches and listens to the pins while the clock runs."""

    def __init__(self, board):
        self.board, self.clock, self.announced = board, Clock(), []
        self.signaller = Signaller(board.panel, on_tone=lambda *tone: self.announced.append(tone), clock=self.clock)
        self.play = self.signaller.play

    def watch(self, seconds):
        """Each (light, tone) that passes, with its length in milliseconds."""
        end, passed = self.clock.now + seconds, []
        while self.clock.now < end:
            delay = self.signaller.step()
            began, self.clock.now = self.clock.now, end if delay is None else min(end, self.clock.now + delay + 1e-9)
            passed.append((self.board.light, self.board.hertz, round((self.clock.now - began) * 1000)))
        return passed

    def tones(self, seconds):
        return [hertz for _, hertz, _ in self.watch(seconds) if hertz]


def tune(signal):
    return [note.hertz for note in PATTERNS[signal].notes if note.hertz]


@pytest.fixture
def room():
    with wired_board() as board:
        yield Room(board)


def test_a_lie_on_the_pins(room):
    room.play(Signal.LIE)
    gap = (DARK, None, 90)
    assert room.watch(5) == [
        *[(RED, 932, 340), gap, (RED, 932, 340), gap, (RED, 698, 340)],
        *[(RED, None, 3000), (DARK, None, 800)],
    ]


def test_every_signal_can_be_told_by_light_alone_and_by_sound_alone(room):
    lights, sounds = set(), set()
    for signal in Signal:
        room.play(signal)
        passed = room.watch(6)
        assert passed[-1][:2] == (DARK, None)
        lights.add(tuple(light for light, _ in itertools.groupby(light for light, _, _ in passed)))
        sounds.add(tuple(hertz for _, hertz, _ in passed if hertz))
    assert len(lights) == len(sounds) == len(Signal)


def test_the_chirp_rises_with_the_claim(room):
    pitches = []
    for height in (float("nan"), -1, 0, 0.05, 0.5, 1, 7):
        room.play(Signal.HEARD, height)
        pitches.append(room.tones(1)[0])
    assert pitches == [1319, 1319, 1319, 1377, 2034, 3137, 3137]


def test_a_verdict_is_not_delayed_by_chirps(room):
    for _ in range(50):
        room.play(Signal.HEARD)
    room.watch(0.01)
    room.play(Signal.TRUTH)
    assert room.tones(10) == tune(Signal.TRUTH)


def test_chirps_do_not_cut_a_verdict_and_only_the_last_follows_it(room):
    room.play(Signal.LIE)
    for signal in (Signal.THROWN, Signal.HEARD, Signal.PRESSED):
        room.play(signal)
    assert room.tones(10) == tune(Signal.LIE) + tune(Signal.HEARD)


def test_a_fault_during_a_verdict_is_not_lost(room):
    for signal in (Signal.LIE, Signal.FAULT, Signal.THROWN):
        room.play(signal)
    assert room.tones(10) == tune(Signal.LIE) + tune(Signal.FAULT)


def test_an_undo_cuts_the_verdict_that_it_takes_back(room):
    room.play(Signal.LIE)
    room.watch(0.2)
    room.play(Signal.UNDONE)
    assert RED not in [light for light, _, _ in room.watch(10)]


def test_the_next_throw_ends_a_verdicts_glow(room):
    room.play(Signal.TRUTH)
    assert room.watch(1.5)[-1][:2] == (GREEN, None)
    room.play(Signal.THROWN)
    assert room.tones(0.02) == tune(Signal.THROWN)


def test_a_late_thread_still_plays_a_short_signal(room):
    room.play(Signal.PRESSED)
    room.clock.sleep(0.3)
    assert room.tones(1) == tune(Signal.PRESSED)


def test_nothing_follows_goodbye(room):
    room.play(Signal.GOODBYE)
    room.play(Signal.LIE)
    assert room.tones(10) == tune(Signal.GOODBYE)


@pytest.mark.parametrize(
    ("colour", "light"),
    [("#ff0000", (0.4, 0, 0)), ("#004080", (0, 0.09, 0.4)), ("#000000", DARK), (None, DARK), ("red", DARK)],
)
def test_the_holders_colour_returns_after_a_signal(room, colour, light):
    room.signaller.rest(colour)
    room.play(Signal.AGAIN)
    assert room.watch(2)[-1][:2] == (light, None)


def test_amber_pulses_until_cleared(room):
    room.signaller.rest("#0000ff")
    room.signaller.attention(True)
    assert room.watch(60) == [(AMBER, None, 500), ((0.15, 0.05, 0), None, 500)] * 60
    room.signaller.attention(False)
    assert room.watch(1) == [((0, 0, 0.4), None, 1000)]


def test_quiet_silences_at_once_and_keeps_the_lights(room):
    room.play(Signal.TRUTH)
    room.watch(0.05)
    room.signaller.quiet = True
    assert {(light, hertz) for light, hertz, _ in room.watch(1)} == {(GREEN, None)}
    assert len(room.announced) == 1


def test_the_listener_is_told_of_each_tone_once(room):
    room.play(Signal.AGAIN)
    room.watch(0.05)
    room.watch(1)
    assert room.announced == [pytest.approx((1568, 100, 100.16)), pytest.approx((1175, 100.24, 100.4))]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(Signal), st.floats(0, 1), st.floats(0, 1.5)), max_size=12))
def test_nothing_sticks(requests):
    with wired_board() as board:
        room = Room(board)
        for signal, height, pause in requests:
            room.play(signal, height)
            room.watch(pause)
        room.watch(5)
        assert (room.signaller.step(), board.light, board.hertz) == (None, DARK, None)


def test_the_thread_outlives_a_failing_pin_and_listener_and_stop_leaves_the_cup_off():
    with wired_board() as board:
        sounded, sound, failures = queue.Queue(), board.panel.sound, [OSError("a pin failed")]

        def flaky(hertz):
            if hertz and failures:
                raise failures.pop()
            sound(hertz)
            sounded.put(hertz)

        board.panel.sound = flaky
        signaller = Signaller(board.panel, on_tone=lambda *_: 1 / 0, clock=Clock())
        signaller.start()
        signaller.play(Signal.LIE)
        while sounded.get(timeout=10) is None:
            pass
        signaller.stop()
        assert (failures, board.light, board.hertz) == ([], DARK, None)


def test_stop_lets_goodbye_finish():
    with wired_board() as board:
        ticks, heard = itertools.count(), []
        signaller = Signaller(
            board.panel, on_tone=lambda hertz, *_: heard.append(hertz), clock=lambda: next(ticks) * 0.1
        )
        signaller.play(Signal.GOODBYE)
        signaller.start()
        signaller.stop()
        assert heard == tune(Signal.GOODBYE)


def test_the_manual_lists_what_the_cup_does():
    rows = dict(re.findall(r"^\| `(\w+)` \|.*\| (.+) \|$", (ROOT / "docs/signals.md").read_text(), re.M))
    assert list(rows) == list(Signal)
    shown = {signal: {note.colour for note in PATTERNS[signal].notes} for signal in Signal}
    colours = set().union(*shown.values())
    for signal in Signal:
        assert colours & set(re.findall(r"\w+", rows[signal].lower())) <= shown[signal], signal
