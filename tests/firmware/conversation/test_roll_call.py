import numpy as np
import pytest

from kinito.engine import actions
from kinito.engine.phrases import UNKNOWN_NAME, Intent
from kinito.firmware.news import Guests, Topic
from kinito.firmware.signals.announcer.calling import called
from kinito.firmware.voice import likeness
from support.talking import Talking

NUMBERED = [f"Jugador {seat}" for seat in range(1, 5)]
VOICES = [tuple(voice) for voice in np.random.default_rng(0).normal(size=(12, likeness.SIZE))]


@pytest.fixture
def cup(tmp_path):
    cup = Talking(tmp_path, NUMBERED)
    yield cup
    cup.table.journal.close()


def names(cup):
    return [player.name for player in cup.game.seated]


def guests(cup):
    return [news.names for news in cup.news if isinstance(news, Guests)][-1]


def call(cup, *given):
    cup.say(Intent.ROLL_CALL, after=5)
    for name, voice in zip(given, VOICES, strict=False):
        cup.say(Intent.INTRODUCTION, name, voice=voice, after=4)


def test_it_is_offered_once_and_the_offer_does_not_start_it(cup):
    cup.say(Intent.ROLL_CALL, after=2)
    cup.wait(60)
    assert cup.replies == [(Topic.ROLL_OFFER,)]


def test_a_game_that_a_throw_started_gets_no_offer(cup):
    cup.conversation.dice_moved()
    cup.wait(10)
    assert cup.replies == []


def test_a_table_with_names_has_none(tmp_path):
    cup = Talking(tmp_path)
    call(cup, "Marta")
    assert (cup.replies, names(cup)[0]) == ([(Topic.CANNOT,)], "Ana")
    cup.table.journal.close()


@pytest.mark.parametrize("count", [2, 4, 6])
def test_it_gives_the_seats_their_names_and_their_voices(cup, count):
    given = ["Marta", "Hugo", "Inés", "Paco", "Sara", "Luis"][:count]
    call(cup, *given)
    assert "Inés" in guests(cup)
    cup.say(Intent.ALL_HERE, after=4)
    assert (names(cup), guests(cup), cup.replies[-1]) == (given, (), (Topic.ROLL_DONE,))
    assert cup.enrolled == {player.id: voice for player, voice in zip(cup.game.seated, VOICES, strict=False)}
    assert cup.game.holder == cup.game.seated[0].id


def test_an_unknown_name_and_a_namesake_are_called_by_their_colours(cup):
    call(cup, "Marta", UNKNOWN_NAME, "Marta")
    assert names(cup)[:3] == ["Marta", "El fucsia", "El cian"]
    assert [called(cup.game, player) for player in (2, 3)] == ["colour.2", "colour.3"]


def test_a_bare_unknown_name_counts_when_one_voice_has_said_it_twice(cup):
    call(cup, "Marta")
    for voice, seconds in ((0, 0.6), (1, 3), (2, 0.6), (3, 0.6)):
        cup.hear({}, voice=VOICES[voice], seconds=seconds, after=4)
    assert names(cup)[1] == "Jugador 2"
    cup.hear({}, voice=VOICES[3])
    assert names(cup)[1] == "El fucsia"


def test_a_name_said_again_and_the_cups_own_lines_seat_nobody(cup):
    call(cup, "Marta", "Hugo")
    cup.say(Intent.INTRODUCTION, "Hugo", voice=VOICES[9], after=0.5)
    cup.say(Intent.ALL_HERE, voice=VOICES[9], after=2)
    cup.say(Intent.INTRODUCTION, "Hugo", voice=VOICES[1])
    assert (names(cup), cup.replies[-1]) == (["Marta", "Hugo", *NUMBERED[2:]], (Topic.ROLL_NEXT, 2))


def test_a_misheard_name_can_be_taken_back(cup):
    call(cup, "Marta", "Hugo")
    cup.say(Intent.UNDO)
    cup.say(Intent.INTRODUCTION, "Luis")
    assert names(cup) == ["Marta", "Luis", *NUMBERED[2:]]


@pytest.mark.parametrize(
    "ending",
    [
        lambda cup: cup.conversation.dice_moved(),
        lambda cup: (cup.do(actions.Throw()), cup.wait(1)),
        lambda cup: cup.wait(30),
    ],
)
def test_a_throw_or_a_silence_ends_it(cup, ending):
    call(cup, "Marta", "Hugo", "Sara")
    ending(cup)
    assert (names(cup), guests(cup)) == (["Marta", "Hugo", "Sara"], ())
    assert not cup.hear({})


def test_one_name_does_not_count_the_table(cup):
    call(cup, "Marta")
    cup.conversation.dice_moved()
    assert (names(cup), cup.enrolled) == (["Marta", *NUMBERED[1:]], {})


def test_a_phone_takes_over(cup):
    call(cup, "Marta", "Hugo")
    cup.do(actions.EditPlayer(4, actions.Profile("Zoe")))
    cup.wait(30)
    assert (names(cup), guests(cup)) == (["Marta", "Hugo", "Jugador 3", "Zoe"], ())
