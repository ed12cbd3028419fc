"""A microphone and a recogniser that do as a test tells them, and speech to feed them."""

import io
import queue
import re
import shutil
import subprocess
import threading
import time
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
import pytest
import soundfile
import soxr

from kinito.engine.talk.spelling import sound_of
from kinito.engine.talk.transcript import MARKS, HeardWord, Spotted, Transcript
from kinito.firmware.devices.microphone import Block, MicrophoneError
from kinito.firmware.voice.recogniser import ModelError
from kinito.firmware.voice.sound import FRAME, RATE
from kinito.firmware.voice.whisper import models

PATIENCE = 30


@cache
def speech(text="ocho", voice="es"):
    """Real, robotic speech."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng to make speech")
    wav = subprocess.run(["espeak-ng", "--stdout", "-v", voice, "-s", "150", text], capture_output=True, check=True)
    sound, rate = soundfile.read(io.BytesIO(wav.stdout), dtype="float32")
    loud = np.flatnonzero(np.abs(sound) > 0.005)
    return soxr.resample(sound[loud[0] : loud[-1]], rate, RATE) * 0.5


def quiet(seconds):
    return np.random.default_rng(0).normal(0, 0.001, round(seconds * RATE)).astype(np.float32)


def buzz(hertz, seconds):
    """A square wave, louder than the speech."""
    wave = np.sign(np.sin(2 * np.pi * hertz * np.arange(round(seconds * 12 * RATE)) / (12 * RATE)))
    return soxr.resample(wave.astype(np.float32) * 0.3, 12 * RATE, RATE)


def scene(*parts):
    """Text is spoken, a number is that many seconds of quiet, and samples are themselves."""
    sounds = [speech(p) if isinstance(p, str) else p if isinstance(p, np.ndarray) else quiet(p) for p in parts]
    return np.concatenate(sounds)


def need_model():
    try:
        return models.model_folder("base")
    except ModelError:
        pytest.skip("needs the speech model: run `kinito fetch-model`")


@cache
def real_recogniser():
    need_model()
    return models.load_recogniser("base")


class ScriptedMicrophone:
    """Hears only what `play` gives it, as fast as the ear takes it."""

    def __init__(self):
        self.plugged = True
        self._blocks = queue.SimpleQueue()
        self._until = 0.0

    def play(self, *parts, at=None):
        """Play a `scene`, stamped from `at`, and return its end time once the ear has taken all of it in.

        Without `at` it follows on from the last one, or ends now if that leaves a gap. The ear must be running and have
        reported OK, and it needs a second of sound to learn the room: `play(1, "ocho", 1.5)` is a finished claim, and
        `play(1, "ocho")` leaves it open.
        """
        sound = scene(*parts)
        at = max(self._until, time.monotonic() - len(sound) / RATE) if at is None else at
        for start in range(0, len(sound), FRAME):
            self._blocks.put(Block(sound[start : start + FRAME], at + start / RATE))
        self._blocks.put(taken := threading.Event())
        assert taken.wait(PATIENCE), "the ear is not reading the microphone"
        self._until = at + len(sound) / RATE
        return self._until

    def open(self):
        if not self.plugged:
            raise MicrophoneError("unplugged")

    def read(self):
        self.open()
        try:
            block = self._blocks.get(timeout=0.01)
        except queue.Empty:
            return None
        return block if isinstance(block, Block) else block.set()

    def close(self):
        pass


def reading(words, sayings):
    """What a recogniser makes of `words`, each of which is certain or, as "treses=.4/seises=.5", a choice."""
    choices = [
        {text: float(chance or 1) for text, _, chance in (way.partition("=") for way in word.text.split("/"))}
        for word in words
    ]
    likeliest = [
        HeardWord(max(ways, key=ways.get), word.start, word.end, max(ways.values()))
        for ways, word in zip(choices, words, strict=True)
    ]
    spots = {}
    for place, first in enumerate(words):
        paths = {} if first.text in MARKS else {"": 1.0}
        for last in range(place, len(words)):
            if words[last].text not in MARKS:
                onward = [(a + sound_of(b), p * q) for a, p in paths.items() for b, q in choices[last].items()]
                paths = {a: sum(p for b, p in onward if a == b) for a, _ in onward if sayings.after(a)}
                pause = last + 1 == len(words) or words[last + 1].text in MARKS
                for sounds in filter(sayings.meanings, paths):
                    for shorter in [
                        spots[place, sounds[:n]] for n in range(len(sounds)) if (place, sounds[:n]) in spots
                    ][-1:]:
                        spots[place, shorter.sounds] = replace(shorter, chance=shorter.chance - paths[sounds])
                    spots[place, sounds] = Spotted(sounds, place, paths[sounds], pause, first.start, words[last].end)
    return Transcript(tuple(likeliest), tuple(spot for spot in spots.values() if spot.chance > 1e-9))


def timed(text, seconds=0.3):
    parts = re.findall(r"[,.](?!\d)|(?:[^\s,.]|\.\d)+", text)
    return [HeardWord(part, n * seconds, (n + 1) * seconds) for n, part in enumerate(parts)]


_HUMMED = []  # each word's place here is its note
_LOWEST, _STEP, _SLICE = 400, 50, 320


def hum(text, seconds=0.3):
    """Each word as a note of its own, which `HumRecogniser` reads back from any window that holds most of it."""
    words = [word.text for word in timed(text)]
    _HUMMED.extend(word for word in dict.fromkeys(words) if word not in _HUMMED)
    time = np.arange(round(seconds * RATE)) / RATE
    # Like a voice, it drops between words: a steady note would become the background.
    shape = 0.1 * np.minimum(1, 0.05 + 1.5 * np.sin(np.pi * time / seconds) ** 2)
    notes = [shape * np.sin(2 * np.pi * (_LOWEST + _STEP * _HUMMED.index(word)) * time) for word in words]
    return np.concatenate(notes).astype(np.float32)


class HumRecogniser:
    """Reads `hum`. `ready.clear()` makes it slow: it then stays inside a call, with `busy` set, until `ready.set()`."""

    def __init__(self, *faults):
        """Each of the first calls raises one of `faults`."""
        self.faults, self.sounds = list(faults), []
        self.ready, self.busy = threading.Event(), threading.Event()
        self.ready.set()

    def read(self, sound, sayings):
        self.sounds.append(sound)
        self.busy.set()
        self.ready.wait(PATIENCE)
        self.busy.clear()
        if self.faults:
            raise self.faults.pop(0)
        spectra = np.abs(np.fft.rfft(sound[: len(sound) // _SLICE * _SLICE].reshape(-1, _SLICE)))
        notes = np.where(spectra.max(axis=1) > 0.3, spectra.argmax(axis=1) - _LOWEST // _STEP, -1)
        words, at = [], 0
        for note, slices in groupby(notes):
            start, at = at, at + len(list(slices)) * _SLICE / RATE
            if 0 <= note < len(_HUMMED) and at - start > 0.15:
                if words and start - words[-1].end > 0.2:
                    words.append(HeardWord(".", words[-1].end, words[-1].end))
                words.append(HeardWord(_HUMMED[note], start, at))
        return reading(words, sayings)

    def voice(self, sound):
        return None


class ScriptedRecogniser(HumRecogniser):
    """Takes the loud part of each window for its next answer, and for table talk once it has no more."""

    def __init__(self, *answers):
        super().__init__()
        self.answers = list(answers)

    def read(self, sound, sayings):
        super().read(sound, sayings)
        loud = np.flatnonzero(np.abs(sound) > 0.01) / RATE
        if not (self.answers and len(loud)):
            return Transcript()
        return reading([HeardWord(w.text, loud[0], loud[-1]) for w in timed(self.answers.pop(0))], sayings)
