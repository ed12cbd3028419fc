import numpy as np
import pytest

from kinito.engine.claims import Claim
from kinito.engine.phrases import SPEAKER, Intent, Phrase, parse_phrase
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.microphone import Block
from kinito.firmware.inputs import Candidate, Heard, Pressed
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.lines import Line, Sentence
from kinito.firmware.signals.announcer.own_voice import OwnVoice
from kinito.firmware.voice.sound import FRAME, RATE
from support.speakers import heard_back, mixed_in
from support.voice import quiet, speech

SAID_AT, LOUD = 1.5, 0.15
RISING = (Sentence("rising.ocho"),)
BAD_ROOM = {"ring": 0.6, "rattle": 2, "drift": 100}


def expecting(sentences=RISING, languages=("es",)):
    own_voice = OwnVoice()
    for language in languages:
        own_voice.expect(Line(1, SAID_AT, sentences), language, sound_of(sentences, language), SAID_AT)
    return own_voice


def echo(late, language="es", level=LOUD, **room):
    return mixed_in(
        np.zeros(6 * RATE, np.float32), heard_back(sound_of(RISING, language), level, **room), SAID_AT + late
    )


def cleaned(own_voice, sound, size=FRAME):
    fed = [Block(sound[start : start + size], start / RATE) for start in range(0, len(sound), size)]
    blocks = []
    for block in fed:
        blocks += own_voice.clean(block)
        assert block.at - (blocks[-1].at if blocks else 0) < 0.35 + size / RATE, "held back too long"
    assert [(block.at, len(block.samples)) for block in blocks] == [(block.at, len(block.samples)) for block in fed]
    return np.concatenate([block.samples for block in blocks])


def decibels(sound, other):
    return 10 * np.log10(np.sum(sound**2) / np.sum(other**2))


@pytest.mark.parametrize(
    ("late", "room", "least"), [(0, {}, 34), (0.3, {}, 34), (0.3, BAD_ROOM, 20), (1.3, BAD_ROOM, 20)]
)
def test_a_line_is_taken_out_however_late_it_comes(late, room, least):
    """The room's own noise, which must remain, is 35.6 dB below this line."""
    sound = echo(late, **room)
    assert decibels(sound, cleaned(expecting(), sound + quiet(6))) > least


def test_the_cup_and_two_phones_in_two_languages():
    sound = echo(0.1, ring=0.4) + echo(0.45, level=0.1, ring=0.4, seed=1) + echo(0.8, "en", ring=0.4, seed=2)
    assert decibels(sound, cleaned(expecting(languages=("es", "en")), sound + quiet(6))) > 18


@pytest.mark.parametrize(("room", "overlap", "least"), [(BAD_ROOM, 0, 15), ({}, 0.6, 6)])
def test_a_player_straight_after_the_line_or_over_it_is_kept(room, overlap, least):
    ends = SAID_AT + 0.3 + len(sound_of(RISING, "es")) / 24000
    player = mixed_in(np.zeros(6 * RATE, np.float32), speech("nueve"), ends - overlap)
    left = cleaned(expecting(), echo(0.3, **room) + player + quiet(6))
    assert decibels(player, (left - player)[player != 0]) > least


@pytest.mark.parametrize("size", [160, FRAME, 4000])
def test_with_no_copy_in_it_the_sound_is_untouched_even_if_a_player_says_the_same(size):
    sound = mixed_in(quiet(6), speech("ocho y subiendo"), SAID_AT + 0.2)
    assert np.array_equal(cleaned(expecting(), sound, size), sound)


def test_a_microphone_that_gives_only_zeros():
    assert not cleaned(expecting(), np.zeros(6 * RATE, np.float32)).any()


def test_a_line_that_stops_early_is_not_put_back_in():
    sound = echo(0.1)
    sound[round((SAID_AT + 0.55) * RATE) :] = 0
    after = slice(round((SAID_AT + 0.6) * RATE), None)
    assert decibels(cleaned(expecting(), sound + quiet(6))[after], quiet(6)[after]) < 1


def heard(text, seconds=0.6):
    return Heard((Candidate(parse_phrase(text, load_rules("sumas")), 0.9),) if text else (), seconds)


@pytest.mark.parametrize(
    ("line", "text", "after", "taken"),
    [
        (RISING, "ocho y subiendo", 0.3, True),
        (RISING, "ocho", 0.3, True),
        (RISING, "", 0.3, True),
        (RISING, "nueve", 0.3, False),
        (RISING, "paso ocho", 0.3, False),
        (RISING, "ocho", 1.6, False),
        (RISING, "ocho", -1, False),
        ((Sentence("duel.returned"), Sentence("stake.3")), "treses", 1, True),
        ((Sentence("duel.sent", "name.ana"),), "kinito", 0.1, True),
        ((Sentence("penalty.drinks", "seat.7"),), "siete", 0.4, True),
        ((Sentence("claim.cincos"),), "cinco", 0.3, True),
        ((Sentence("claim.cincos"),), "cincos", 0.1, True),
        ((Sentence("claim.cincos"),), "seises", 0.1, False),
        ((Sentence("special.ruleta"),), "ruleta", 0.1, True),
    ],
)
def test_what_gets_through_is_dropped_only_if_the_line_could_be_taken_for_it(line, text, after, taken):
    assert expecting(line).takes(heard(text), SAID_AT + after) is taken


WHO = Sentence("verdict.lie"), Sentence("who.cup")
WHICH = Sentence("ask.either", "name.carla"), Sentence("ask.or", "name.clara")
DRINKS = Sentence("penalty.drinks", "name.ana"), Sentence("remark.first_lie")
GREETING = Sentence("roll.you", "name.ana"), Sentence("roll.next_or_done")


def order(intent, target=None, seconds=0.5, **more):
    return Heard((Candidate(Phrase(intent, target=target, **more), 0.9),), seconds)


@pytest.mark.parametrize(
    ("line", "message", "share", "taken"),
    [
        (DRINKS, order(Intent.DRINKER, "Ana"), 0.1, True),
        (DRINKS, order(Intent.DRINKER, "Hanna", seconds=2), 0, True),
        (DRINKS, order(Intent.DRINKER, "Ana", correcting=True), 0.1, True),
        (DRINKS, order(Intent.DRINKER, "Bea", correcting=True), 0.1, False),
        (DRINKS, order(Intent.DRINKER, "Bea"), 0.7, False),
        (WHO, order(Intent.DRINKER, SPEAKER), 0.6, True),
        (WHO, order(Intent.NAME, "Bea"), 0.6, False),
        (WHICH, order(Intent.NAME, "Clara"), 0.7, True),
        (WHICH, order(Intent.NAME, "Clara"), 1.1, False),
        (GREETING, order(Intent.INTRODUCTION, "Ana"), 0.1, True),
        (GREETING, order(Intent.ALL_HERE), 0.7, True),
        (GREETING, order(Intent.ALL_HERE), 1.1, False),
        ((Sentence("roll.offer"),), order(Intent.ROLL_CALL), 0.3, True),
        ((Sentence("table.undone"),), order(Intent.UNDO), 0.4, True),
        ((Sentence("table.turn", "colour.1"),), order(Intent.TURN, "Eustaquio"), 0.2, True),
        ((Sentence("answer.claim", "claim.ocho"),), heard("ocho"), 0.5, True),
        ((Sentence("claim.ocho"),), order(Intent.UNDO), 0.1, False),
    ],
)
def test_the_cup_takes_no_order_from_itself(line, message, share, taken):
    assert expecting(line).takes(message, SAID_AT + share * len(sound_of(line, "es")) / 24000) is taken


@pytest.mark.parametrize(
    ("line", "spoken_at", "stretch", "taken"),
    [
        (WHO, None, (-0.6, 0), True),
        (WHO, -0.5, (-0.5, 0), False),
        (WHICH, 0, (0, 0.4), False),
        (WHICH, 0, (-1, 0.5), False),
        (WHICH, None, (-1, 0.1), True),
    ],
)
def test_a_name_is_a_players_only_if_somebody_spoke(line, spoken_at, stretch, taken):
    """Times are from the end of the question."""
    sound, ends = sound_of(line, "es"), SAID_AT + 0.2 + len(sound_of(line, "es")) / 24000
    room = mixed_in(quiet(8), heard_back(sound, LOUD, **BAD_ROOM), SAID_AT + 0.2)
    if spoken_at is not None:
        mixed_in(room, 2 * speech("nueve"), ends + spoken_at)
    cleaned(own_voice := expecting(line), room)
    assert own_voice.takes(order(Intent.NAME, "Clara", stretch[1] - stretch[0]), ends + stretch[0]) is taken


@pytest.mark.parametrize("text", ["treses", "ruleta"])
@pytest.mark.parametrize("spoken", [False, True])
def test_what_the_cancelling_leaves_is_no_move_whatever_it_sounds_like(text, spoken):
    room = mixed_in(quiet(6), heard_back(sound_of(DRINKS[:1], "es"), LOUD, **BAD_ROOM), SAID_AT + 0.2)
    if spoken:
        mixed_in(room, 2 * speech("nueve"), SAID_AT + 0.4)
    cleaned(own_voice := expecting(DRINKS[:1]), room)
    assert own_voice.takes(heard(text, 0.4), SAID_AT + 0.4) is not spoken


def test_a_slow_y_subiendo_is_heard_under_the_line_that_came_too_soon():
    rest = Phrase(Intent.CLAIM, Claim("ocho", rising=True), correcting=True)
    assert not expecting((Sentence("claim.ocho"),)).takes(Heard((Candidate(rest, 0.9),), 0.6), SAID_AT + 0.1)


def test_a_late_copy_is_dropped_when_it_sounded_and_not_when_it_was_sent():
    own_voice = expecting()
    cleaned(own_voice, echo(1.3) + quiet(6))
    assert [own_voice.takes(heard("ocho"), SAID_AT + after) for after in (0.1, 1.4)] == [False, True]
    assert not own_voice.takes(Pressed.BIG_TAP, SAID_AT + 1.4)
