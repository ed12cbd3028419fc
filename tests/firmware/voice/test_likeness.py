import numpy as np
import pytest

from kinito.firmware.voice import likeness
from kinito.firmware.voice.sound import RATE
from support.voice import quiet, real_recogniser, speech

ORIGIN = np.zeros(likeness.SIZE, np.float32)
WORDS = ("siete", "ocho", "nueve", "diez")
FRIENDS = ("es+m1", "es+m3", "es+f2", "es+f4")


def voice(word, friend="es", level=1):
    sound = np.pad(speech(word, friend), RATE // 5)
    return np.array(real_recogniser().voice((sound + quiet(len(sound) / RATE) * 10) * level), np.float32)


def test_a_word_that_nobody_has_said_yet_goes_to_its_speaker():
    voices = np.array([[voice(word, friend) for word in WORDS] for friend in FRIENDS])
    right = 0
    for new in range(len(WORDS)):
        sums = np.delete(voices, new, axis=1).sum(axis=1)
        centre = likeness.centre(sums.sum(axis=0), 3 * len(FRIENDS))
        odds = np.array([likeness.log_odds(one, sums, [3] * len(FRIENDS), centre) for one in voices[:, new]])
        right += sum(odds.argmax(axis=1) == range(len(FRIENDS)))
    assert right >= 14  # of 16; chance gives 4


def test_the_level_makes_no_difference():
    assert voice("ocho", level=0.01) == pytest.approx(voice("ocho"), abs=0.1)


def test_silence_and_a_click_have_no_voice():
    assert real_recogniser().voice(np.zeros(RATE, np.float32)) is None
    assert real_recogniser().voice(quiet(0.02)) is None


def test_more_known_words_make_it_surer_both_ways_and_none_says_nothing():
    rng = np.random.default_rng(0)
    one = rng.normal(0, 0.5, likeness.SIZE)
    *known, again = one + rng.normal(0, 0.8, (9, likeness.SIZE))
    counts = [0, 1, 3, 8]
    sums = np.array([sum(known[:count], ORIGIN) for count in counts])
    same = likeness.log_odds(again, sums, counts, ORIGIN)
    others = rng.normal(size=(50, likeness.SIZE))
    stranger = np.mean([likeness.log_odds(other, sums, counts, ORIGIN) for other in others], axis=0)
    assert same[0] == stranger[0] == 0
    assert (np.diff(same) > 0).all() and (np.diff(stranger) < 0).all()


def test_the_odds_are_finite_even_for_the_centre_itself():
    assert likeness.log_odds(ORIGIN, ORIGIN, 5, ORIGIN) == 0
