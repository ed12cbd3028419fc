import threading
from dataclasses import replace
from itertools import count

import pytest

from kinito.engine.phrases import parse_phrase
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.microphone import Block, MicrophoneError
from kinito.firmware.health import Status
from kinito.firmware.senses.ear import Context, Ear, open_ear
from kinito.firmware.settings import VoiceSettings
from kinito.firmware.voice.recogniser import ModelError
from kinito.firmware.voice.sound import FRAME, RATE
from support.voice import PATIENCE, HumRecogniser, ScriptedMicrophone, hum, scene

SUMAS = load_rules("sumas")
OK = (Status.OK, None)


def phrase(text):
    return parse_phrase(text, SUMAS)


OCHO, NUEVE, TALK = [phrase("ocho")], [phrase("nueve")], []


class Table:
    """Stands where the sequencer does, and keeps what it is told."""

    def __init__(self):
        self.context = Context(SUMAS, ("Ana", "Bea"))
        self.open, self.inputs, self.began, self.onsets, self.health = {}, [], [], [], []
        self._tickets, self._changed = count(), threading.Condition()

    def expect(self, since):
        self.open[ticket := next(self._tickets)] = since
        self.onsets.append(since)
        return ticket

    def withdraw(self, ticket):
        with self._changed:
            del self.open[ticket]
            self._changed.notify_all()

    def put(self, message, began, ticket=None):
        if message.candidates:
            assert min(self.open.values()) <= began, "a later input could have got ahead of it"
        self.inputs.append([candidate.phrase for candidate in message.candidates])
        self.began.append(began)

    def report(self, part, status, reason=None, detail=""):
        with self._changed:
            self.health.append((status, reason))
            self._changed.notify_all()

    def wait(self, condition):
        with self._changed:
            assert self._changed.wait_for(condition, PATIENCE), (self.open, self.health)

    def wait_for_health(self, health):
        self.wait(lambda: self.health[-1:] == [health])

    def settled(self):
        self.wait(lambda: not self.open)
        return self.inputs


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def microphone():
    return ScriptedMicrophone()


@pytest.fixture
def start(table, microphone):
    ears = []

    def start(recogniser=None, load=None, health=OK):
        ears.append(Ear(microphone, load or (lambda: recogniser), table, lambda: table.context, retry_seconds=0.01))
        ears[-1].start()
        table.wait_for_health(health)
        return ears[-1]

    yield start
    for ear in ears:
        ear.stop()
    assert not table.open


class Unthreaded:
    """An ear driven as a replay drives it. Reading a second of sound takes `cost` seconds of the recording's clock."""

    def __init__(self, table, cost=0):
        self.recogniser, self.now, self._cost, self._blocks = HumRecogniser(), 0, cost, []
        self.ear = Ear(None, lambda: self, table, lambda: table.context)
        self.ear.load()

    def read(self, sound, sayings):
        for _ in range(round(len(sound) * self._cost / FRAME)):
            self._hear_a_block()
        return self.recogniser.read(sound, sayings)

    def voice(self, sound):
        return None

    def _hear_a_block(self):
        if self._blocks:
            self.ear.hear(Block(block := self._blocks.pop(0), self.now))
            self.now += len(block) / RATE

    def play(self, *parts):
        sound = scene(*parts)
        self._blocks += [sound[start : start + FRAME] for start in range(0, len(sound), FRAME)]
        while self._blocks:
            self._hear_a_block()
            self.ear.catch_up()


def test_a_claim_some_talk_and_a_doubt_are_each_told_once_with_their_onsets(start, table, microphone):
    start(HumRecogniser())
    microphone.play(1.5, hum("ocho"), 2, hum("hola"), 2, hum("treses=.4/seises=.5"), 1.5, at=100)
    table.wait(lambda: len(table.inputs) == 3 and not table.open)
    assert table.inputs == [OCHO, TALK, [phrase("seises"), phrase("treses")]]
    assert table.began == pytest.approx([101.5, 103.8, 106.1], abs=0.07)


@pytest.mark.parametrize("lag", [0.3, 0.8, 1.3, 2.1, 5])
@pytest.mark.parametrize(
    ("words", "moves"),
    [("ocho", ["ocho"]), ("treses=.4/seises=.5", ["seises", "treses"]), ("lo paso", ["lo paso"])],
)
def test_the_last_words_before_a_silence_are_told_however_late_they_are_read(table, words, moves, lag):
    ear, sound = Unthreaded(table).ear, scene(1.5, hum(words), 2)
    for number, start in enumerate(range(0, len(sound), FRAME)):
        ear.hear(Block(sound[start : start + FRAME], start / RATE))
        if number % round(lag * RATE / FRAME) == 0:
            ear.catch_up()
    ear.catch_up()
    assert (table.open, table.inputs) == ({}, [[phrase(move) for move in moves]])


def test_later_inputs_wait_for_all_that_a_slow_recogniser_has_yet_to_read(start, table, microphone):
    start(recogniser := HumRecogniser())
    recogniser.ready.clear()
    microphone.play(1.5, hum("ocho"), 2, hum("paso nueve"), 2)
    assert (len(table.open), table.inputs) == (2, [])
    recogniser.ready.set()
    assert table.settled() == [OCHO, [phrase("paso nueve")]]


@pytest.mark.parametrize("silence", [0.01, 0.3])
def test_a_press_gets_the_claim_without_waiting_for_more_sound(table, silence):
    (cup := Unthreaded(table)).play(1.5, hum("ocho"), silence)
    cup.ear.cut()
    assert (len(table.open), table.inputs) == (1, [])
    cup.play(0.03)
    assert (table.open, table.inputs) == ({}, [OCHO])


def test_running_talk_holds_nothing_up_once_it_is_read(table):
    (cup := Unthreaded(table)).play(1.5)
    for _ in range(12):
        cup.play(hum("pues hoy llueve mucho"))
        assert table.open == {}
    assert len(table.inputs) > 3
    assert not any(table.inputs)


@pytest.mark.parametrize("cost", [0.07, 0.28, 0.7], ids=["as measured", "four times slower", "ten times slower"])
def test_a_slow_recogniser_keeps_the_claims_and_their_order(table, cost):
    talk = hum("pues yo creo que hoy llueve")
    claims = ["siete", "ocho y subiendo", "pareja de treses", "kinito para Ana"]
    parts = [part for claim in claims for part in (talk, talk, 0.25, hum(f"venga {claim}"), 0.6)]
    (cup := Unthreaded(table, cost)).play(1.5, *parts, 3)
    assert [said for said in table.inputs if said] == [
        [replace(phrase(c), target="Ana" if "Ana" in c else None)] for c in claims
    ]
    assert (table.open, table.began) == ({}, sorted(table.began))
    assert sum(map(len, cup.recogniser.sounds)) * cost < cup.now * RATE


def test_far_behind_it_drops_the_middle_of_long_talk_rather_than_a_claim(table):
    (cup := Unthreaded(table, 1.5)).play(1.5, *[hum("pues yo creo que hoy llueve")] * 12, 0.5, hum("ocho"), 12)
    assert [said for said in table.inputs if said] == [OCHO]
    (keeping_up := Unthreaded(Table())).play(1.5, *[hum("pues yo creo que hoy llueve")] * 12, 0.5, hum("ocho"), 12)
    assert sum(map(len, cup.recogniser.sounds)) < sum(map(len, keeping_up.recogniser.sounds)) / 1.5


def test_nothing_is_heard_in_a_pause_nor_from_just_before_it(table):
    (cup := Unthreaded(table)).play(1.5, hum("ocho"))
    playing, table.context = table.context, None
    cup.play(1.5, hum("ocho"), 2)
    table.context = playing
    cup.play(1.5, hum("nueve"), 2)
    assert (table.open, table.inputs) == ({}, [NUEVE])


def test_a_player_who_joins_can_be_named(table):
    (cup := Unthreaded(table)).play(1.5, hum("diez"), 2)
    table.context = Context(SUMAS, ("Ana", "Bea", "Eva"))
    cup.play(hum("kinito para Eva"), 2)
    assert table.inputs[-1][0].target == "Eva"


def test_unplugging_and_replugging_needs_no_restart(start, table, microphone):
    start(HumRecogniser())
    microphone.play(1.5, hum("ocho"))
    microphone.plugged = False
    table.wait_for_health((Status.DOWN, "no_microphone"))
    assert table.settled() == []
    microphone.plugged = True
    table.wait_for_health(OK)
    microphone.play(1.5, hum("nueve"), 2)
    assert table.settled() == [NUEVE]
    assert table.health == [OK, (Status.DOWN, "no_microphone"), OK]


def test_without_a_model_nothing_waits_and_one_fetched_later_is_used(start, table, microphone):
    fetched = []

    def load():
        if not fetched:
            raise ModelError("not fetched")
        return fetched[0]

    start(load=load, health=(Status.DOWN, "no_model"))
    microphone.play(1.5, hum("ocho"), 2)
    assert table.onsets == []
    fetched.append(HumRecogniser())
    table.wait_for_health(OK)
    microphone.play(1.5, hum("nueve"), 2)
    assert table.settled() == [NUEVE]


def test_a_recogniser_that_fails_once_costs_one_window(start, table, microphone):
    start(HumRecogniser(RuntimeError("out of memory")))
    microphone.play(1.5, hum("ocho"), 4, hum("nueve"), 2)
    assert table.settled() == [NUEVE]


def test_a_model_that_cannot_even_be_imported_is_reported(start):
    def load():
        raise ImportError("libonnxruntime.so")

    ear = start(load=load, health=(Status.DOWN, "no_model"))
    assert not any(worker.is_broken for worker in ear.workers)


def test_a_recogniser_that_keeps_failing_is_reported_until_it_works(start, table, microphone):
    start(HumRecogniser(RuntimeError(), RuntimeError()))
    microphone.play(1.5, hum("ocho"), 4, hum("ocho"), 2)
    table.wait_for_health((Status.DOWN, "broken"))
    microphone.play(hum("nueve"), 2)
    table.wait_for_health(OK)


def test_a_recogniser_that_was_stuck_skips_to_the_latest(start, table, microphone):
    start(recogniser := HumRecogniser())
    recogniser.ready.clear()
    microphone.play(1.5, *[hum("ocho"), 4] * 8, hum("nueve"), 1)
    recogniser.ready.set()
    assert table.settled()[-1] == NUEVE
    assert len(table.inputs) <= 3


def test_no_microphone_asked_for_is_off(table):
    ear = open_ear(VoiceSettings(microphone="none"), table, lambda: table.context)
    ear.start()
    ear.cut()
    ear.stop()
    assert table.health == [(Status.OFF, None)]


def test_a_missing_recording_is_refused_at_once(table, tmp_path):
    with pytest.raises(MicrophoneError, match="cannot open"):
        open_ear(VoiceSettings(microphone=str(tmp_path / "bar.wav")), table, lambda: None)
