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

PACES = (0.88, 1, 1.13)  # a voice that is played faster has a smaller throat, so it counts as somebody else's
TAKES = 27  # of each speaker at each pace
SHRINKAGE = 0.3  # people also vary in ways that no synthetic voice does
MARGIN = RATE // 4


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
        noise = unit(sounds.coloured(rng, noise)) * gain(-rng.triangular(5, 10, 35))
        return noise + self._piece(self._talkers, length) * gain(rng.uniform(-15, -6)) * (rng.random() < 0.15)

    def heard(self, said: np.ndarray, pace: float) -> np.ndarray:
        """From somewhere in some bar, and cut as roughly as the listener cuts it."""
        rng = self._rng
        sound = soxr.resample(said, RATE * pace * rng.uniform(0.97, 1.03), RATE)[: int(RATE * rng.uniform(0.6, 1.8))]
        stresses = np.exp(rng.normal(0, 0.25, len(sound) // 2500 + 2))
        sound = sounds.coloured(rng, sound * np.interp(np.arange(len(sound)) / 2500, range(len(stresses)), stresses))
        sound = np.pad(sound / sounds.speech_level(sound), MARGIN)
        sound = signal.fftconvolve(sound, sounds.echo(rng, rng.uniform(0.2, 1), rng.triangular(1, 6, 16)))[: len(sound)]
        low_cut = signal.butter(2, rng.uniform(60, 200), "high", fs=RATE, output="sos")
        sound = signal.sosfilt(low_cut, sound + self._noise(len(sound)))
        before, after = (rng.uniform(0.3, 0.9, 2) * MARGIN).astype(int)
        return sound[before:-after].astype(np.float32)


def speakers(folder: Path, rooms: Rooms) -> Iterator[np.ndarray]:
    """For each: takes by measures."""
    encode = load_recogniser("base").early_stages
    for path in sorted(folder.glob("*.npz")):
        said = [sound.astype(np.float32) for sound in np.load(path).values() if len(sound) > RATE // 8]
        for pace in PACES:
            yield np.stack([measures(rooms.heard(said[take % len(said)], pace), encode) for take in range(TAKES)])


def fit(takes: np.ndarray) -> dict[str, np.ndarray]:
    """Linear discriminant analysis, of speakers by takes by measures."""
    origin, means = takes.mean(axis=(0, 1)), takes.mean(axis=1)
    within = (takes - means[:, None]).reshape(-1, len(origin))
    spread = within.std(axis=0) + 0.01  # some of the encoder's units hardly ever move
    between, within = np.cov((means / spread).T), np.cov((within / spread).T) + SHRINKAGE * np.eye(len(origin))
    axes = linalg.eigh(between, within, subset_by_index=[len(origin) - SIZE, len(origin) - 1])[1]
    return {"origin": origin, "axes": np.ascontiguousarray(axes.T[::-1] / spread, np.float16)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("friends", type=Path, help="the folder that friends.py made")
    parser.add_argument("talk", type=Path, nargs="+", help="16 kHz recordings of anybody, as background only")
    args = parser.parse_args()
    rooms = Rooms([soundfile.read(path, dtype="float32")[0] for path in args.talk], np.random.default_rng(0))
    save_file(fit(np.stack(list(speakers(args.friends, rooms)))), SPACE)


if __name__ == "__main__":
    main()
