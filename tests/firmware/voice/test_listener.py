"""Windows and the listener together, over hummed words, so that every cut falls somewhere."""

from dataclasses import replace

import numpy as np
import pytest

from kinito.engine.phrases import parse_phrase
from kinito.engine.rule_files import load_rules
from kinito.engine.talk.transcript import HeardWord, Spotted, Transcript
from kinito.firmware.voice.listener import Context, Listener
from kinito.firmware.voice.sound import RATE
from support.voice import HumRecogniser, hum, reading, scene

TALK = "pues yo creo que hoy llueve"


def hear(*parts, rules="sumas", recogniser=HumRecogniser):
    sound = scene(1.5, *(hum(part) if isinstance(part, str) else part for part in parts), 2)
    return list(Listener(recogniser(), {}).hear_recording([sound], Context(load_rules(rules), ("caro",))))


def moves(*parts, **table):
    return [speech.chances[0][0] for speech in hear(*parts, **table) if speech.chances]


def typed(text, rules="sumas"):
    return parse_phrase(text, load_rules(rules))


@pytest.mark.parametrize("lead", np.linspace(0.2, 0.45, 6))
@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("ocho", "sumas"),
        ("pareja de treses y subiendo", "sumas"),
        ("kinito para caro", "sumas"),
        ("sesenta y cuatro", "decenas"),
    ],
)
def test_a_claim_in_unbroken_talk_is_told_once_and_whole_wherever_the_windows_fall(text, rules, lead):
    assert moves(hum(TALK, lead), f". {text} . {TALK}", rules=rules) == [typed(text, rules)]


@pytest.mark.parametrize("lead", np.linspace(0.2, 0.45, 6))
@pytest.mark.parametrize("text", ["a las ocho", "siete vasos", "treinta y ocho"])
def test_a_windows_edge_does_not_make_a_claim_of_talk(text, lead):
    assert moves(hum(TALK, lead), f"{text} . {TALK}") == []


@pytest.mark.parametrize("pause", [0.25, 0.6, 1.5])
def test_two_claims_stay_two_even_if_they_are_the_same(pause):
    assert moves("ocho", pause, "ocho", pause, "nueve") == [typed("ocho"), typed("ocho"), typed("nueve")]


@pytest.mark.parametrize(("first", "second"), [("ocho", "y subiendo"), ("kinito", "para caro")])
def test_a_second_half_is_waited_for_a_little_and_after_that_corrects_the_first(first, second):
    whole = typed(f"{first} {second}")
    assert moves(first, 0.3, second) == [whole]
    assert moves(first, 1, second) == [typed(first), replace(whole, correcting=True)]
    assert moves(first, 2, second) == [typed(first), *moves(second)]


def test_halves_that_are_nothing_alone_are_joined_over_a_pause():
    assert moves("cinco", 0.8, "cuatro", rules="decenas") == [typed("54", "decenas")]
    assert moves("lo paso", 0.6, "ocho") == [typed("paso ocho")]


class SkipsASpeaker(HumRecogniser):
    """As Whisper may: in a long window it writes down only the one who talks most."""

    def read(self, sound, sayings):
        words = super().read(sound, sayings).words
        return reading([word for word in words if word.text != "ocho" or len(sound) < 1.35 * RATE], sayings)


@pytest.mark.parametrize("lead", np.linspace(0.2, 0.45, 6))
def test_a_voice_that_the_model_leaves_out_of_a_long_window_is_read_on_its_own(lead):
    heard = hear(hum(TALK, lead), 0.32, "ocho", 0.32, TALK, recogniser=SkipsASpeaker)
    assert [speech.chances[0][0] for speech in heard if speech.chances] == [typed("ocho")]


class RunsOn(HumRecogniser):
    """In a long window it takes a lone word for more of the talk beside it."""

    def read(self, sound, sayings):
        words, is_long = super().read(sound, sayings).words, len(sound) > 1.35 * RATE
        return reading(
            [replace(word, text="mucho") if word.text == "ocho" and is_long else word for word in words], sayings
        )


def test_so_is_a_lone_word_that_it_takes_for_talk():
    assert moves(hum(TALK, 0.3), 0.32, "ocho", 0.32, TALK, recogniser=RunsOn) == [typed("ocho")]


class TimesWordsShort(HumRecogniser):
    """It puts a word on a moment of its vowel. Alone, "cuatro" might also be a pair."""

    def read(self, sound, sayings):
        words = [word for word in super().read(sound, sayings).words if word.text != "."]
        if [word.text for word in words] == ["cuatro"]:
            words = [replace(words[0], text="cuatro=.8/cuatros=.2")]
        return reading([replace(word, start=word.end - 0.1) for word in words], sayings)


@pytest.mark.parametrize("pause", [0.25, 0.3, 0.35])
def test_half_of_a_claim_that_is_read_on_its_own_does_not_replace_the_whole(pause):
    said = hum("seis", 0.5), pause, hum("cuatro", 0.7)
    assert moves(*said, rules="decenas", recogniser=TimesWordsShort) == [typed("64", "decenas")]


class MissesTheTurn(HumRecogniser):
    """In a window that begins in mid-speech, it takes two speakers for one."""

    def read(self, sound, sayings):
        words, is_cut_into = super().read(sound, sayings).words, np.abs(sound[:800]).max() > 0.007
        return reading([word for word in words if word.text != "." or not is_cut_into], sayings)


@pytest.mark.parametrize("pause", [0.25, 0.35])
def test_the_end_of_a_heckle_is_not_read_into_the_claim_that_follows(pause):
    said = hum("cinco cuatro", 0.4), pause, hum("tres=.8/seis=.2 uno", 0.4)
    heard = [speech.chances[0] for speech in hear(*said, rules="decenas", recogniser=MissesTheTurn) if speech.chances]
    assert [(str(phrase.claim), chance > 0.8) for phrase, chance in heard] == [("54", True), ("31", True)]


def test_a_first_word_that_is_timed_far_from_the_next_is_put_beside_it():
    words = [HeardWord("cuarenta", 0.2, 2.4), HeardWord("y", 2.5, 2.6), HeardWord("dos", 2.6, 2.9)]
    spot = Spotted("kuarentaidos", 0, 1, 1, 0.2, 2.9)
    drawn = Transcript(tuple(words), (spot,)).drawn_together(0.7)
    assert (drawn.words[0].start, drawn.spots[0].start, drawn.words[1:]) == (2, 2, tuple(words[1:]))


def test_what_is_added_to_a_claim_begins_after_it():
    first, second = (speech for speech in hear("ocho", 1, "y subiendo") if speech.chances)
    assert second.began >= first.began + first.seconds - 0.01


def test_talk_is_told_with_its_time_and_how_loud_it_was():
    near, far = hear(TALK, 2, hum(TALK) / 2)[0], hear(TALK, 2, hum(TALK) / 2)[-1]
    assert (near.began, near.chances, far.chances) == (pytest.approx(1.5, abs=0.1), (), ())
    assert near.loudness - far.loudness == pytest.approx(6, abs=2)


@pytest.mark.parametrize(
    ("parts", "claim"),
    [
        (["ocho", 2, "nueve"], "ocho"),
        (["ocho", 1, "y subiendo"], "ocho y subiendo"),
        (["ocho", 0.6, "no , nueve"], "nueve"),
        (["siete=.6", 2, "nueve=.7", 2, "diez=.55"], "nueve"),
        (["siete=.1"], None),
        (["diez=.6/siete=.3"], None),
    ],
)
def test_a_recordings_claim_is_the_first_sure_one_or_else_the_likeliest(parts, claim):
    sound = scene(1.5, *(hum(part) if isinstance(part, str) else part for part in parts), 2)
    phrase = Listener(HumRecogniser(), {}).first_claim([sound], Context(load_rules("sumas")))
    assert (phrase and str(phrase.claim)) == claim
