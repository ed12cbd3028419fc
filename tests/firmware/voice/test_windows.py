import numpy as np
import pytest

from kinito.firmware.voice.sound import RATE
from kinito.firmware.voice.windows import WindowCutter, WindowEnd
from support.voice import buzz, hum, quiet, scene


def windows(sound, cutter=None, piece=700):
    cutter = cutter or WindowCutter()
    starts = range(0, len(sound), piece)
    found = [window for start in starts for window in cutter.feed(sound[start : start + piece], start / RATE)]
    return [window for window in found if window.onset is not None]


@pytest.mark.parametrize(("piece", "gain"), [(7, 1), (160, 0.2), (5000, 8)])
def test_a_word_is_read_soon_after_it_ends_whatever_the_block_size_and_the_gain(piece, gain):
    (window,) = windows(scene(1.5, hum("ocho"), 1.5) * gain, piece=piece)
    assert (window.onset, window.end) == pytest.approx((1.5, 2.2), abs=0.08)
    assert window.ending is WindowEnd.PAUSED


@pytest.mark.parametrize("level", [0, 1, 100])
def test_a_steady_room_is_never_read(level):
    assert windows(quiet(8) * level) == []


def test_a_voice_that_goes_on_is_read_about_every_second():
    ends = [window.end for window in windows(scene(1.5, *[hum("pues yo creo que")] * 5))]
    assert len(ends) >= 4
    assert np.diff(ends).max() < 1.4


def test_a_recording_cut_tight_around_the_word_is_still_read_whole():
    cutter = WindowCutter()
    (window,) = windows(hum("ocho"), cutter) + cutter.finish()
    assert np.sum(window.sound**2) == pytest.approx(np.sum(hum("ocho") ** 2), rel=1e-3)
    assert (window.start, window.end) == pytest.approx((-0.3, 0.6), abs=0.06)


@pytest.mark.parametrize("hertz", [440, 1320, 2400])
def test_the_buzzer_is_taken_out_and_the_voice_under_it_is_left(hertz):
    plain = scene(1.5, "nueve", 1.5)
    buzzed = plain.copy()
    buzzed[RATE : 3 * RATE] += buzz(hertz, 2)
    cutter = WindowCutter()
    cutter.ignore_tone(hertz, 1, 3)
    left = next(window for window in windows(buzzed, cutter) if window.end > 2).between(1.2, 9)

    def at_the_note(sound):
        return abs(np.sum(sound * np.hanning(len(sound)) * np.exp(2j * np.pi * hertz * np.arange(len(sound)) / RATE)))

    assert at_the_note(left) < at_the_note(buzz(hertz, len(left) / RATE)) / 100
    assert np.sum(left**2) > np.sum(plain**2) / 3
