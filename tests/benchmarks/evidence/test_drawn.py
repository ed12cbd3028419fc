"""An evening holds its troubles, and its evidence reaches the real table."""

# ruff: noqa: E402
from collections import Counter, defaultdict

import pytest

for library in ("scipy", "mujoco"):
    pytest.importorskip(library, reason="needs the bench extra")

from benchmarks.evidence.drawn import draw
from benchmarks.evidence.tapes import Repeating, Taping
from benchmarks.material import SAMPLES, VOICES
from benchmarks.recordings.night.company import Voices
from benchmarks.recordings.night.evening import Evening
from benchmarks.recordings.night.plan import Departure, Incident
from benchmarks.scoring.evenings import judge
from kinito.firmware.inputs import Heard, Pressed
from kinito.firmware.table.inbox import TableInbox


def drawn(evening):
    return draw(evening, defaultdict(lambda: [None]), SAMPLES / "voice")[:2]


def test_twenty_rounds_hold_each_trouble_once_and_each_player_keeps_one_voice():
    _, truth = drawn(Evening(0, Voices.SYNTHETIC))
    happenings = Counter(happening for each in truth["rounds"] for happening in each["incidents"])
    assert happenings == dict.fromkeys([*Incident, *Departure], 1) | {Departure.SKIPPED: 2}
    speakers = {(beat["player"], beat["voice"]) for beat in truth["timeline"] if "voice" in beat}
    assert len(speakers) == len({voice for _, voice in speakers}) == len(truth["players"])


@pytest.mark.skipif(VOICES.is_relative_to(SAMPLES), reason="needs the people in ../shared/voice/table")
def test_a_real_person_makes_every_claim_of_their_seat():
    for seed in (0, 1):
        _, truth, _ = draw(Evening(seed, Voices.REAL), defaultdict(lambda: [None]), VOICES)
        claims = [beat for beat in truth["timeline"] if "claim" in beat]
        assert {(beat["player"], beat["voice"]) for beat in claims} == set(truth["people"].items())


def test_held_out_evenings_have_other_names_and_voices():
    tuning, held_out = (drawn(Evening(seed, Voices.SYNTHETIC, rounds=1, players=6))[1] for seed in (0, 1000))
    assert not set(tuning["players"]) & set(held_out["players"])
    assert not set(tuning["synthetic"].values()) & set(held_out["synthetic"].values())


def test_the_real_table_judges_the_dice_of_drawn_evidence():
    playback, truth = drawn(Evening(0, Voices.SYNTHETIC, rounds=1))
    [first] = judge(truth, playback.sitting("drawn", truth).answer)
    assert first.entry["dice"] == first.result["dice"]


def test_a_tape_gives_the_inputs_again_in_the_order_of_their_onsets():
    taping, inbox = Taping(TableInbox(lambda: 2.0)), TableInbox(lambda: 2.0)
    ticket = taping.expect(1.0)
    taping.put(Pressed.BIG_TAP, 1.5)
    taping.put(Heard(()), 1.0, ticket)
    taken = []
    for _, cue in Repeating(taping.tape, inbox).cues():
        cue()
        taken += [queued.message for queued in iter(inbox.take, None)]
    assert taken == [Heard(()), Pressed.BIG_TAP]
