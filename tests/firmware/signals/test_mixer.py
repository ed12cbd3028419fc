import sys
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from kinito.firmware.devices import portaudio
from kinito.firmware.devices.loudspeaker import RATE, LiveLoudspeaker, loudspeaker_for
from kinito.firmware.signals.mixer import Mixer, buzzing
from kinito.firmware.signals.signaller import Signal, Signaller
from support.drivers import Clock
from support.speakers import KeptSound


def steady(level, seconds=1):
    return lambda: np.full(round(seconds * RATE), level, np.float32)


def play_out(mixer):
    while mixer.step() is not None:
        pass


def test_a_line_cuts_the_last_one_short_and_none_queues():
    kept, skipped = KeptSound(), Mock()
    mixer = Mixer(kept)
    mixer.say(steady(0.25))
    mixer.step()
    mixer.say(skipped)
    mixer.say(steady(0.5))
    mixer.note(1000, 0.2)
    play_out(mixer)
    levels, counts = np.unique(kept.lines[0], return_counts=True)
    assert (list(levels), list(counts[1:]), skipped.called) == ([0, 0.25, 0.5], [RATE // 50, RATE], False)


def test_hushed_or_stale_lines_are_not_played():
    kept, clock = KeptSound(), Clock()
    mixer = Mixer(kept, clock)
    mixer.say(steady(0.25))
    mixer.hush()
    play_out(mixer)
    mixer.say(steady(0.25))
    clock.now += 2
    play_out(mixer)
    assert not any(line.any() for line in kept.lines)


def test_with_no_pins_the_buzzer_is_the_loudspeaker_and_the_ear_is_told():
    kept, clock, told = KeptSound(), Clock(), []
    mixer = Mixer(kept, clock)
    signaller = Signaller(None, on_tone=buzzing(mixer, lambda *tone: told.append(tone)), clock=clock)
    signaller.play(Signal.PRESSED)
    signaller.step()
    play_out(mixer)
    (sound,), ((hertz, start, end),) = kept.lines, told
    assert np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound) == pytest.approx(hertz, abs=5)
    assert end - start > 0.3


class PortAudioError(Exception):
    pass


@pytest.fixture
def cards(monkeypatch):
    """Stands in for the sounddevice module, with outputs of these names. The first is the default."""

    def cards(*names):
        devices = [
            {"index": index, "name": name, "max_output_channels": 8, "default_samplerate": 48000.0}
            for index, name in enumerate(names)
        ]
        module = SimpleNamespace(
            PortAudioError=PortAudioError,
            default=SimpleNamespace(device=[-1, 0]),
            query_devices=lambda: devices,
            OutputStream=Mock(return_value=Mock(channels=2)),
        )
        monkeypatch.setitem(sys.modules, "sounddevice", module)
        return module

    monkeypatch.setattr("kinito.firmware.signals.mixer._AWAKE_BLOCKS", 150)
    yield cards
    assert not portaudio.IN_USE.locked()


@pytest.mark.parametrize(
    ("setting", "names", "chosen"),
    [
        ("default", ["MacBook Speakers", "USB Audio (hw:1,0)"], 0),
        ("usb", ["MacBook Speakers", "USB Audio (hw:1,0)"], 1),
        ("default", ["default", "vc4-hdmi-0 (hw:0,0)", "Jabra: USB (hw:1,0)"], 2),
        ("jabra", ["default", "bcm2835 Headphones (hw:0,0)", "Jabra: USB (hw:1,0)"], 2),
        ("default", ["default", "bcm2835 Headphones (hw:0,0)"], 0),
    ],
)
def test_the_output_is_chosen_and_fed_at_its_own_rate(cards, setting, names, chosen):
    module, mixer = cards(*names), Mixer(loudspeaker_for(setting))
    mixer.say(steady(0.25))
    play_out(mixer)
    written = np.concatenate([call.args[0] for call in module.OutputStream.return_value.write.call_args_list])
    assert module.OutputStream.call_args.kwargs["device"] == chosen
    assert (written.dtype, written.shape[1]) == (np.float32, 2)
    assert np.sum(written[:, 1] > 0.125) == pytest.approx(48000, abs=5)


def test_a_speaker_is_kept_awake_between_lines_unless_the_microphone_needs_the_sound_system(cards):
    stream, mixer = cards("Speakers").OutputStream.return_value, Mixer(LiveLoudspeaker())
    mixer.say(steady(0.25, 0.02))
    for _ in range(140):
        mixer.step()
    mixer.say(begin := Mock(side_effect=steady(0.25, 0.02)))
    mixer.step()
    assert (begin.called, stream.close.called) == (True, False)
    portaudio.RESTART_WANTED.set()
    for _ in range(101):
        mixer.step()
    portaudio.RESTART_WANTED.clear()
    assert stream.close.called


def test_no_output_is_said_once_and_is_no_fault_and_one_that_fails_is_tried_again(cards, caplog):
    caplog.set_level("INFO")
    mixer, begin = Mixer(LiveLoudspeaker()), Mock(side_effect=steady(0.25))
    cards()
    for _ in range(2):
        mixer.say(begin)
        play_out(mixer)
    assert [(record.levelname, "no sound output" in record.message) for record in caplog.records] == [("INFO", True)]
    assert not begin.called
    stream = cards("Speakers").OutputStream.return_value
    for fault in (PortAudioError("unplugged"), None):
        stream.write.side_effect = fault
        mixer.say(begin)
        play_out(mixer)
    assert (begin.call_count, stream.close.call_count) == (1, 2)
