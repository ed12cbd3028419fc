"""The real PortAudio and ALSA, over cards with the habits of real ones."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import support
from kinito.firmware.voice.sound import RATE

LISTEN = """
import sys, numpy as np
from kinito.firmware.devices.microphone import microphone_for
(microphone := microphone_for("default")).open()
blocks = []
while len(blocks) < 20:
    blocks += filter(None, [microphone.read()])
microphone.close()
sys.stdout.buffer.write(np.concatenate([block.samples for block in blocks]).tobytes())
"""
SPEAK = """
import numpy as np
from kinito.firmware.devices.loudspeaker import RATE, loudspeaker_for
from kinito.firmware.signals.mixer import Mixer
mixer = Mixer(loudspeaker_for("default"), clock=lambda: 0)
mixer.say(lambda: np.full(RATE // 2, 0.5, np.float32))
for _ in range(80):
    mixer.step()
mixer.stop()
"""
ALWAYS_LISTED = ("pcm.null { type null }", "pcm.default { type absent }")  # PortAudio aborts without them
STEREO = "playback { channels 2 rates [44100 48000] }"
SPEAKERPHONE = "capture { channels 1 rates [16000] } playback { channels 2 rates [48000] }"


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    if not (shutil.which("gcc") and Path("/usr/include/alsa/pcm_external.h").exists()):
        pytest.skip("needs gcc, libasound2-dev and libportaudio2")
    built, source = tmp_path_factory.mktemp("alsa") / "card.so", Path(support.__path__[0]) / "sound_card.c"
    subprocess.run(["gcc", "-shared", "-fPIC", "-DPIC", "-o", built, source, "-lasound", "-lm"], check=True)
    return built


@pytest.fixture
def run(plugin, tmp_path):
    """Runs a program with these cards and no others. Returns what it printed, and what each card played."""

    def run(program, **cards):
        files = {name: tmp_path / f"{number}.raw" for number, name in enumerate(cards)}
        listed = [f'pcm."{name} (hw" {{ type card file "{files[name]}" {card} }}' for name, card in cards.items()]
        lines = [f'pcm_type.card {{ lib "{plugin}" }}', *ALWAYS_LISTED, *listed]
        (tmp_path / "alsa.conf").write_text("\n".join(lines))
        environment = os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
        done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout, {name: np.fromfile(file, np.int16) / 32768 for name, file in files.items() if file.exists()}

    return run


def tones(printed):
    sound = np.frombuffer(printed, np.float32)[-RATE // 2 :]
    levels = np.abs(np.fft.rfft(sound))
    return list(np.flatnonzero(levels > levels.max() / 20) * 2)


def test_a_speakerphone_that_records_at_16_khz_and_plays_at_48_is_heard(run):
    assert tones(run(LISTEN, Speakerphone=SPEAKERPHONE)[0]) == [1000]


@pytest.mark.parametrize("channels", [2, 6])
def test_an_arrays_cleaned_channel_is_not_mixed_with_a_raw_one(run, channels):
    assert tones(run(LISTEN, Array=f"capture {{ channels {channels} rates [16000] }}")[0]) == [1000]


@pytest.mark.parametrize(("rates", "rate"), [("16000 44100 48000", 48000), ("16000", 16000)])
def test_a_card_is_played_at_48_khz_if_it_takes_that(run, rates, rate):
    _, played = run(SPEAK, Speakerphone=f"playback {{ channels 2 rates [{rates}] }}")
    assert np.sum(played["Speakerphone"] > 0.25) == pytest.approx(rate / 2, abs=5)


def test_a_pi_plays_on_its_jack_as_well_as_a_microphones_empty_socket(run):
    cards = {"bcm2835 Headphones": STEREO, "vc4-hdmi-0": STEREO, "USB PnP Sound Device": SPEAKERPHONE}
    _, played = run(SPEAK, **cards)
    assert {name for name, sound in played.items() if sound.max() > 0.25} == cards.keys() - {"vc4-hdmi-0"}


def test_a_speaker_that_loses_its_first_third_of_a_second_loses_no_word(run):
    sound = run(SPEAK, Bluetooth=STEREO)[1]["Bluetooth"]
    asleep, awake = np.split(sound, [48000 // 3])
    assert 0 < np.abs(asleep).max() < 0.002
    assert np.sum(awake > 0.25) == pytest.approx(24000, abs=5)
