"""Learns the axes along which speakers differ, and one speaker's words, rooms and noises do not."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import sounds
import soxr
from safetensors.numpy import save_file
from scipy import linalg, signal
from sounds import gain, unit

from kinito.firmware.voice.likeness import SIZE
from kinito.firmware.voice.sound import RATE
from kinito.firmware.voice.timbre import SPACE, measures
from kinito.firmware.voice.whisper.models import load_recogniser

PACES = (0.86, 0.93, 1, 1.08)  # a voice that is played slower has a larger throat, so it counts as somebody else's
TAKES = 27  # of each speaker at each pace
SHRINKAGE = 0.5  # people's words and moods also vary in ways that no synthetic voice's do
OTHER_WAYS = 1.5  # and people differ in other ways: the weight of those, beside the ways in which ours differ
EMPHASIS = 0.2  # the power of its spread between speakers by which an axis is stretched
MARGIN = RATE // 2


class Rooms:
    def __init__(self, talk: list[np.ndarray], rng: np.random.Generator) -> None:
        self._rng = rng
        self._talkers = [np.concatenate([unit(talk[n]) for n in rng.integers(len(talk), size=9)]) for _ in range(40)]
        self._songs = [sounds.music(rng, 5, singer) for singer in self._talkers[:12]]

    def _piece(self, pool: list[np.ndarray], length: int) -> np.ndarray:
        sound = pool[self._rng.integers(len(pool))]
        start = self._rng.integers(len(sound) - length)
        return sound[start : start + length]

    def _noise(self, length: int) -> np.ndarray:
        rng = self._rng
        noise = unit(sum(self._piece(self._talkers, length) for _ in range(rng.choice([3, 6, 12]))))
        noise += sounds.hiss(rng, length, rng.uniform(-5, 0)) * gain(rng.uniform(-25, 3))
        noise += self._piece(self._songs, length) * gain(rng.uniform(-5, 8)) * (rng.random() < 0.5)
        noise = unit(sounds.coloured(rng, noise)) * gain(-rng.triangular(7, 13, 38))
        return noise + self._piece(self._talkers, length) * gain(rng.uniform(-17, -8)) * (rng.random() < 0.15)

    def heard(self, said: np.ndarray, pace: float) -> np.ndarray:
        """From somewhere in some bar, and cut as roughly as the listener cuts it."""
        rng = self._rng
        sound = soxr.resample(said, RATE * pace * rng.uniform(0.97, 1.03), RATE)
        stresses = np.exp(rng.normal(0, 0.25, len(sound) // 2500 + 2))
        sound = sounds.coloured(rng, sound * np.interp(np.arange(len(sound)) / 2500, range(len(stresses)), stresses))
        sound = np.pad(sound / sounds.speech_level(sound), MARGIN)
        sound = signal.fftconvolve(sound, sounds.echo(rng, rng.uniform(0.2, 1), rng.triangular(1, 6, 16)))[: len(sound)]
        low_cut = signal.butter(2, rng.uniform(60, 200), "high", fs=RATE, output="sos")
        start = MARGIN - int(RATE * rng.uniform(0, 0.25))
        end = len(sound) - MARGIN + int(RATE * rng.uniform(-0.1, 0.42))
        sound = sound[start : np.clip(end, start + RATE * 2 // 5, start + RATE * 2)]
        return signal.sosfilt(low_cut, sound + self._noise(len(sound))).astype(np.float32)


def speakers(folder: Path, rooms: Rooms) -> Iterator[np.ndarray]:
    """For each: takes by measures."""
    encode = load_recogniser("base").early_stages
    for path in sorted(folder.glob("*.npz")):
        said = [sound.astype(np.float32) for sound in np.load(path).values() if len(sound) > RATE // 8]
        for pace in PACES:
            yield np.stack([measures(rooms.heard(said[take % len(said)], pace), encode) for take in range(TAKES)])


def fit(takes: np.ndarray) -> dict[str, np.ndarray]:
    """Of speakers by takes by measures. It evens out the ways in which one speaker varies.

    Keeping only the axes on which these few speakers differ would lose most of what tells real people apart.
    """
    origin, means = takes.mean(axis=(0, 1)), takes.mean(axis=1)
    within = (takes - means[:, None]).reshape(-1, len(origin))
    spread = within.std(axis=0) + 0.01  # some of the encoder's units hardly ever move
    variances, directions = linalg.eigh(np.cov((within / spread).T))
    whitening = directions / np.sqrt(variances + SHRINKAGE)
    ours, others = np.cov((means / spread @ whitening).T), np.diag(variances / (variances + SHRINKAGE))
    between = ours / np.trace(ours) + OTHER_WAYS * others / np.trace(others)
    spreads, axes = linalg.eigh(between, subset_by_index=[len(origin) - SIZE, len(origin) - 1])
    axes = whitening @ axes * spreads**EMPHASIS
    return {"origin": origin, "axes": np.ascontiguousarray(axes.T[::-1] / spread, np.float16)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("friends", type=Path, help="the folder that friends.py made")
    parser.add_argument("talk", type=Path, nargs="+", help="recordings of anybody, as background only")
    args = parser.parse_args()
    talk = [soxr.resample(*soundfile.read(path, dtype="float32"), RATE) for path in args.talk]
    rooms = Rooms(talk, np.random.default_rng(0))
    save_file(fit(np.stack(list(speakers(args.friends, rooms)))), SPACE)


if __name__ == "__main__":
    main()
