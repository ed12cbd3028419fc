import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from kinito.firmware.devices.microphone import (
    LiveMicrophone,
    MicrophoneError,
    RecordedMicrophone,
    microphone_for,
    read_recording,
)
from kinito.firmware.voice.sound import RATE


def note(hertz, rate, channels=1, seconds=1):
    wave = 0.5 * np.sin(2 * np.pi * hertz * np.arange(int(rate * seconds)) / rate)
    return np.tile(wave[:, None], channels).astype(np.float32)


def pitch(sound):
    return np.argmax(np.abs(np.fft.rfft(sound))) * RATE / len(sound)


class PortAudioError(Exception):
    pass


class PortAudio:
    """Stands in for the sounddevice module. Like PortAudio, it notices devices only as it starts."""

    PortAudioError = PortAudioError

    def __init__(self):
        self.plugged, self._listed, self.streams = [], [], []
        self.default = SimpleNamespace(device=[-1, -1])

    def plug(self, name, rate=48000, channels=1, busy=False):
        self.plugged.append({"name": name, "default_samplerate": rate, "max_input_channels": channels, "busy": busy})

    def _terminate(self):
        self._listed = []

    def _initialize(self):
        self._listed = [device | {"index": index} for index, device in enumerate(self.plugged)]

    def query_devices(self):
        return self._listed

    def InputStream(self, *, device, samplerate, channels, dtype, blocksize, callback, latency):
        card = self._listed[device]
        if card["busy"] or (samplerate, channels) != (card["default_samplerate"], card["max_input_channels"]):
            raise PortAudioError("Device unavailable")
        stream = SimpleNamespace(start=lambda: None, blocksize=blocksize, callback=callback, latency=latency)
        stream.close = lambda ignore_errors: self.streams.remove(stream)
        self.streams.append(stream)
        return stream


@pytest.fixture
def cards(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", fake := PortAudio())
    return fake


@pytest.mark.parametrize(("rate", "channels"), [(48000, 1), (44100, 2), (16000, 6), (8000, 1)])
def test_a_microphone_is_opened_as_it_wants_and_heard_at_16_khz(cards, rate, channels):
    cards.plug("USB Audio", rate, channels)
    now = 50.0
    microphone = LiveMicrophone(clock=lambda: now)
    microphone.open()
    (stream,), blocks = cards.streams, []
    for piece in np.split(note(1000, rate, channels)[: 30 * stream.blocksize], 30):
        now += stream.blocksize / rate
        stream.callback(piece, len(piece), None, None)
        blocks.append(microphone.read())
    assert pitch(np.concatenate([block.samples for block in blocks])) == pytest.approx(1000, abs=3)
    assert blocks[-1].at == pytest.approx(50 + sum(len(block.samples) for block in blocks[:-1]) / RATE, abs=0.002)


def test_a_microphone_plugged_in_later_is_found_and_one_that_stops_is_noticed(cards):
    now = 0
    microphone = LiveMicrophone(clock=lambda: now)
    cards.plug("HDMI", channels=0)
    with pytest.raises(MicrophoneError, match="plug in a USB one"):
        microphone.open()
    cards.plug("USB Audio")
    microphone.open()
    assert microphone.read() is None
    now = 3
    with pytest.raises(MicrophoneError, match="has stopped"):
        microphone.read()
    microphone.close()
    assert cards.streams == []


def test_the_default_comes_first_and_one_that_will_not_open_is_passed_over(cards):
    cards.plug("Webcam")
    cards.plug("USB Audio")
    cards.default.device[0] = 1
    (microphone := LiveMicrophone()).open()
    assert microphone.description == "USB Audio, 48000 Hz, 1 channel"
    microphone.close()
    cards.plugged[1]["busy"] = True
    microphone.open()
    assert microphone.description.startswith("Webcam")


def test_a_named_microphone_is_never_replaced_by_another(cards):
    cards.plug("Webcam")
    with pytest.raises(MicrophoneError, match="these are here: Webcam"):
        microphone_for("usb").open()
    cards.plug("USB Audio", busy=True)
    with pytest.raises(MicrophoneError, match=r"USB Audio .* another program"):
        microphone_for("usb").open()


def test_without_portaudio_the_message_says_what_to_install(monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with pytest.raises(MicrophoneError, match="libportaudio2"):
        LiveMicrophone().open()


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_U8", 8000, 1),
        ("a.wav", "PCM_24", 96000, 6),
        ("a.wav", "FLOAT", 44100, 2),
        ("a.wav", "ULAW", 8000, 1),
        ("a.flac", "PCM_16", 22050, 2),
        ("a.ogg", "VORBIS", 44100, 2),
        ("a.ogg", "OPUS", 48000, 1),
        ("a.mp3", "MPEG_LAYER_III", 44100, 2),
    ],
)
def test_recordings_of_any_kind_come_out_alike(tmp_path, name, subtype, rate, channels):
    soundfile.write(tmp_path / name, note(1000, rate, channels, 2), rate, subtype)
    sound = np.concatenate(list(read_recording(tmp_path / name)))
    assert len(sound) == pytest.approx(2 * RATE, abs=50)
    assert pitch(sound) == pytest.approx(1000, abs=2)
    assert sound.std() == pytest.approx(0.5 / 2**0.5, rel=0.1)


def test_sound_too_high_for_16_khz_is_removed_rather_than_folded_down(tmp_path):
    soundfile.write(tmp_path / "a.wav", note(13000, 48000), 48000)
    assert np.concatenate(list(read_recording(tmp_path / "a.wav"))).std() < 0.005


def test_samples_that_are_not_numbers_do_not_spread(tmp_path):
    sound = note(1000, 48000)
    sound[100:103, 0] = np.nan, np.inf, -np.inf
    soundfile.write(tmp_path / "a.wav", sound, 48000, "FLOAT")
    assert np.isfinite(np.concatenate(list(read_recording(tmp_path / "a.wav")))).all()


def test_a_recording_plays_in_real_time_and_then_is_silent(tmp_path):
    soundfile.write(tmp_path / "a.wav", note(1000, 44100), 44100)
    waits = [20.0]
    microphone = RecordedMicrophone(tmp_path / "a.wav", lambda: sum(waits), waits.append)
    microphone.open()
    blocks = [microphone.read() for _ in range(50)]
    sound = np.concatenate([block.samples for block in blocks])
    assert (blocks[0].at, sum(waits)) == pytest.approx((20, 20 + len(sound) / RATE))
    assert pitch(sound[:RATE]) == 1000
    assert not sound[RATE + 10 :].any()


def test_the_card_itself_comes_before_the_shared_device_whose_overrun_aborts(cards):
    for name in ("sysdefault", "dsnoop", "default", "USB Audio (hw:1,0)"):
        cards.plug(name)
    cards.default.device[0] = 2
    (microphone := LiveMicrophone()).open()
    assert microphone.description.startswith("USB Audio (hw:1,0)")
    assert cards.streams[0].latency >= 0.2
    microphone.close()
    cards.plug("pipewire")
    microphone.open()
    assert microphone.description.startswith("default")


RETRYING = """
import contextlib, os
from kinito.firmware.devices.microphone import LiveMicrophone, MicrophoneError
microphone = LiveMicrophone("{name}")
for attempt in range(12):
    try:
        microphone.open()
    except MicrophoneError as error:
        print(len(os.listdir("/proc/self/fd")), len(os.listdir("/proc/self/task")), error)
    microphone.close()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="counts in /proc")
def test_looking_for_an_absent_microphone_leaks_nothing_in_the_real_portaudio():
    done = subprocess.run([sys.executable, "-c", RETRYING.format(name="absent")], capture_output=True, text=True)
    if "libportaudio2" in done.stdout:
        pytest.skip("needs libportaudio2")
    attempts = done.stdout.splitlines()
    assert (len(attempts), len(set(attempts))) == (12, 1), done.stderr


def test_a_busy_microphone_that_opens_but_will_not_start_is_closed_each_time(cards, monkeypatch):
    def start():
        raise PortAudioError("Device unavailable")

    def stream(opened=cards.InputStream, **options):
        (made := opened(**options)).start = start
        return made

    cards.plug("USB Audio")
    monkeypatch.setattr(cards, "InputStream", stream)
    with pytest.raises(MicrophoneError, match="another program"):
        LiveMicrophone().open()
    assert cards.streams == []


def without_its_length(flac):
    """As an encoder leaves it when it cannot seek back: STREAMINFO counts no samples, and has no checksum."""
    data = bytearray(flac.read_bytes())
    data[21] &= 0xF0
    data[22:42] = bytes(20)
    flac.write_bytes(data)
    return flac


def test_a_flac_written_through_a_pipe_is_read_whole_and_the_limit_still_holds(tmp_path):
    soundfile.write(tmp_path / "a.flac", note(1000, RATE, seconds=2.5), RATE)
    assert sum(map(len, read_recording(without_its_length(tmp_path / "a.flac")))) == 2.5 * RATE
    soundfile.write(tmp_path / "long.flac", np.zeros(61 * 60 * 10), 10)
    with pytest.raises(MicrophoneError, match="limit of 60 minutes"):
        sum(map(len, read_recording(without_its_length(tmp_path / "long.flac"))))


@pytest.mark.parametrize("wiring", [(1, -1), (-0.9, 1), (1, 1, -1, -1)])
def test_channels_in_opposite_phases_do_not_cancel(tmp_path, wiring):
    soundfile.write(tmp_path / "a.wav", note(1000, RATE) * wiring, RATE)
    assert np.concatenate(list(read_recording(tmp_path / "a.wav"))).std() == pytest.approx(0.5 / 2**0.5, rel=0.1)


def test_a_phones_recording_is_refused_with_the_command_that_converts_it(tmp_path):
    (memo := tmp_path / "voice memo.m4a").write_bytes(b"\0\0\0\x1cftypM4A " + bytes(100))
    with pytest.raises(MicrophoneError, match=f"ffmpeg -i '{memo}' '{memo}.flac'"):
        microphone_for(str(memo))


def test_a_microphone_in_the_second_socket_is_heard(cards):
    cards.plug("USB Audio", RATE, channels=2)
    (microphone := LiveMicrophone()).open()
    cards.streams[0].callback(note(1000, RATE) * np.float32([0.001, 1]), RATE, None, None)
    assert microphone.read().samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.1)
