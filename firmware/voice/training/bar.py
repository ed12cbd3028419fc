"""Windows of what the cup meets: one line, with other people's before, after and over it, in a noisy room."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import sounds
import soxr
from lines import DIGITS, PAIRS, SUMS, TENS
from scipy import ndimage, signal
from sounds import gain, unit
from speak import EARLY

from kinito.firmware.voice.sound import RATE, log_mel

SHARES = {"kokoro": 0.52, "pico": 0.05, "espeak": 0.02, "people": 0.41}
SHARES_AROUND = {"kokoro": 0.15, "pico": 0.05, "people": 0.8}
GAME_WORDS = {
    *SUMS,
    *PAIRS,
    *TENS,
    *DIGITS,
    "kinito",
    "contrakinito",
    "pareja",
    "subiendo",
    "mentira",
    "levanto",
    "ronda",
    "paso",
}
SHORTEST, LONGEST = 1.1, 4.6  # seconds in a window
TURN = "."


@dataclass(frozen=True)
class TimedWord:
    text: str
    start: float
    end: float
    line: int = 0


@dataclass(frozen=True)
class SpokenLine:
    sound: np.ndarray
    words: list[TimedWord]

    @property
    def seconds(self) -> float:
        return len(self.sound) / RATE


def load_lines(folder: Path, source: str) -> list[SpokenLine]:
    lines = []
    for path in sorted(folder.glob(f"{source}-*.npz")):
        with np.load(path) as file:
            sound, texts = file["sound"].astype(np.float32), str(file["text"]).lower().split()
            times = [0, *(file["starts"][1:] / RATE - EARLY), len(sound) / RATE - EARLY]
        lines.append(SpokenLine(sound, [TimedWord(text, *times[n : n + 2]) for n, text in enumerate(texts)]))
    return lines


class Bar:
    def __init__(self, folder: Path, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        voices = {source: load_lines(folder, source) for source in SHARES}
        self.lines = {source: [line for line in lines if line.words] for source, lines in voices.items()}
        self.lines["people"] = [part for line in self.lines["people"] for part in self._parts(line)]
        self.talk = {
            source: [line for line in lines if not any(word.text.strip(",") in GAME_WORDS for word in line.words)]
            for source, lines in self.lines.items()
        }
        self.voices = [line.sound for line in voices["people"] + self.talk["kokoro"]]
        self.talkers = [self._talker() for _ in range(80)]
        self.songs = [sounds.music(rng, 8, self._pick(self.talkers)) for _ in range(50)]
        self.clatters = [sounds.clatter(rng) for _ in range(200)]
        self.noises = [self._noise(6 * RATE) for _ in range(300)]

    def _pick(self, items):
        return items[self.rng.integers(len(items))]

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def _parts(self, line: SpokenLine) -> Iterator[SpokenLine]:
        """A few words from each word on. With no sentence to guess them from, they have to be heard."""
        loudness = ndimage.uniform_filter1d(line.sound**2, RATE // 50)

        def dip(seconds: float) -> int:
            first = int(np.clip((seconds - 0.06) * RATE, 0, len(loudness) - 1))
            return first + int(loudness[first : first + RATE // 8].argmin())

        cuts = [0, *(dip(word.start) for word in line.words[1:]), len(line.sound)]
        for first in range(len(line.words)):
            last = min(len(line.words), first + self._pick([1, 1, 2, 2, 3, 4, 6, 9]))
            if (cuts[last] - cuts[first]) / RATE > 0.3:
                by = cuts[first] / RATE
                words = [replace(word, start=word.start - by, end=word.end - by) for word in line.words[first:last]]
                yield SpokenLine(line.sound[cuts[first] : cuts[last]], words)

    def _talker(self) -> np.ndarray:
        """Somebody at another table. Backwards speech has a voice's sound and none of the words."""
        lines = [unit(self._pick(self.voices))[:: self._pick([1, 1, -1])] for _ in range(9)]
        sound = np.concatenate([np.pad(line, (0, self.rng.integers(RATE // 3))) for line in lines])
        sound = np.resize(sound, 10 * RATE)
        return unit(sounds.coloured(self.rng, soxr.resample(sound, RATE * self.rng.uniform(0.85, 1.2), RATE, "LQ")))

    def _stretch(self, pool: list[np.ndarray], length: int) -> np.ndarray:
        sound = self._pick(pool)
        start = self.rng.integers(len(sound) - length)
        return sound[start : start + length]

    def _noise(self, length: int) -> np.ndarray:
        rng = self.rng
        babble = sum(self._stretch(self.talkers, length) for _ in range(self._pick([3, 4, 5, 6, 8, 14])))
        noise = unit(babble) + sounds.hiss(rng, length, rng.uniform(-5, 0)) * gain(rng.uniform(-25, 6))
        if self._chance(0.5):
            noise += self._stretch(self.songs, length) * noise.std() * gain(rng.uniform(-5, 8))
        if self._chance(0.6):
            noise = signal.fftconvolve(noise, sounds.echo(rng, rng.uniform(0.2, 0.8), rng.uniform(-8, 6)))[:length]
        return unit(sounds.coloured(rng, noise))

    def _spoken(self, lines: dict[str, list[SpokenLine]], shares: dict[str, float]) -> SpokenLine:
        """A line from another throat and microphone, at unit level."""
        rng = self.rng
        line = self._pick(lines[rng.choice(list(shares), p=list(shares.values()))])
        pace = np.exp(rng.uniform(-0.17, 0.22))
        sound = sounds.with_a_breath(rng, line.sound) if self._chance(0.2) else line.sound
        sound = soxr.resample(sound, RATE * pace, RATE, "LQ")
        # People stress and swallow syllables far more than the synthesisers do.
        stresses = np.exp(rng.normal(0, rng.uniform(0, 0.5), len(sound) // 2500 + 2))
        sound *= np.interp(np.arange(len(sound)) / 2500, np.arange(len(stresses)), stresses)
        sound = sounds.coloured(rng, sound, rng.uniform(-1.5, 0.7))
        if self._chance(0.12):
            sound = np.tanh(sound / np.abs(sound).max() * rng.uniform(1, 5))
        if self._chance(0.25):
            sound = sounds.narrow(rng, sound)
        words = [replace(word, start=word.start / pace, end=word.end / pace) for word in line.words]
        return SpokenLine(sound / sounds.speech_level(sound), words)

    def _turns(self, main: SpokenLine, seconds: float) -> list[tuple[SpokenLine, float, float]]:
        """Each line with its start and its level in dB. The main one is first."""
        rng, spare = self.rng, seconds - main.seconds
        whole = spare > 0.35 and self._chance(0.87)
        start = rng.uniform(0.15, spare - 0.15) if whole else rng.uniform(min(spare, 0) - 0.4, max(spare, 0) + 0.4)
        turns = [(main, start, 0.0)]
        if self._chance(0.25):
            over = self._spoken(self.talk, SHARES_AROUND)
            at = start + rng.uniform(0.1 - over.seconds, main.seconds - 0.1)
            return [*turns, (over, at, rng.uniform(-14, -5))]
        for after in (False, True):
            gap = rng.uniform(-0.05, 0.6)
            room = seconds - start - main.seconds if after else start
            if room > gap + 0.1 and self._chance(0.7):
                other = self._spoken(self.talk if self._chance(0.85) else self.lines, SHARES_AROUND)
                at = start + main.seconds + gap if after else start - gap - other.seconds
                turns.append((other, at, rng.uniform(-8, 4)))
        return turns

    def _window(self, main: SpokenLine, seconds: float) -> tuple[np.ndarray, list[TimedWord]]:
        """Two rows of sound: the bar, and the same words with no room, no noise and nobody talking over them."""
        rng, length = self.rng, int(seconds * RATE)
        (sound, clean), words, decay = np.zeros((2, length), np.float32), [], rng.uniform(0.2, 1)
        dry, turns = self._chance(0.15), self._turns(main, seconds) if self._chance(0.96) else []
        for number, (line, at, decibels) in enumerate(turns):
            skipped, first = max(0, int(-at * RATE)), max(0, int(at * RATE))
            heard = line.sound[: skipped + max(1, length - first)]
            is_over = number and at + 0.1 < turns[0][1] + main.seconds and at + line.seconds - 0.1 > turns[0][1]
            near = heard[skipped:][: max(0, length - first)] * gain(decibels)
            clean[first : first + len(near)] += near * (not is_over)
            if not dry:
                heard = signal.fftconvolve(heard, sounds.echo(rng, decay, rng.triangular(0, 5, 16)))
            heard = heard[skipped:][: max(0, length - first)]
            sound[first : first + len(heard)] += heard * gain(decibels)
            for word in line.words:
                start, end = word.start + at, word.end + at
                middle = (start + end) / 2
                masked = is_over and (decibels < -10 or -0.05 < middle - turns[0][1] < main.seconds + 0.05)
                if 0.03 < middle < seconds - 0.03 and not masked:
                    words.append(TimedWord(word.text, max(0, start), min(seconds, end), number))
        for _ in range(rng.poisson(2.5) if self._chance(0.35) else 0):
            start = rng.integers(length - 100)
            knock = self._pick(self.clatters)[: length - start]
            sound[start : start + len(knock)] += knock * gain(rng.uniform(-12, 22 if self._chance(0.3) else 6))
        below = rng.uniform(20, 50) if self._chance(0.1) else rng.triangular(2, 7, 20)
        noise = unit(self._stretch(self.noises, length) + self._stretch(self.noises, length) * rng.random() ** 2)
        both = np.stack([sound + noise * gain(-below), clean + noise * gain(-max(below, 32))])
        if self._chance(0.5):
            both = signal.sosfilt(signal.butter(2, rng.uniform(60, 250), "high", fs=RATE, output="sos"), both)
        return both.astype(np.float32), sorted(words, key=lambda word: word.start + word.end)

    def _drawled(self, sound: np.ndarray, words: list[TimedWord], pace: float) -> tuple[np.ndarray, list[TimedWord]]:
        """People linger on some sounds and rush others, far more than the synthetic speakers do."""
        mel = np.stack([log_mel(row) for row in sound])
        count = int((mel.shape[2] - 1) / pace)
        turns = self.rng.normal(0, self.rng.uniform(0, 0.45), count // 14 + 2)
        steps = np.exp(np.interp(np.arange(count) / 14, np.arange(len(turns)), turns))
        where = np.cumsum(steps) / steps.sum() * (mel.shape[2] - 1.001)
        whole, part = where.astype(int), (where % 1).astype(np.float32)
        times = np.searchsorted(where, [[word.start * 100, word.end * 100] for word in words]) / 100
        moved = [replace(word, start=start, end=end) for word, (start, end) in zip(words, times, strict=True)]
        return self._other_vowels(mel[..., whole] * (1 - part) + mel[..., whole + 1] * part), moved

    def _other_vowels(self, mel: np.ndarray) -> np.ndarray:
        """Moves each part of the spectrum on its own, and differently from one syllable to the next."""
        _, bands, count = mel.shape
        bends = self.rng.normal(0, self.rng.uniform(0, 1.3), (5, count // 25 + 2)) + self.rng.normal(0, 0.9, (5, 1))
        shifts = ndimage.zoom(bends, (bands / len(bends), count / bends.shape[1]), order=1)
        where = np.clip(np.arange(bands)[:, None] + shifts, 0, bands - 1.001)[None]
        whole, part = where.astype(int), (where % 1).astype(np.float32)
        return np.take_along_axis(mel, whole, 1) * (1 - part) + np.take_along_axis(mel, whole + 1, 1) * part

    def batches(self, size: int) -> Iterator[tuple[np.ndarray, list[list[TimedWord]]]]:
        """Endless: noisy and clean spectra, and the words. The main lines of a batch are of about one length."""
        while True:
            pool = sorted((self._spoken(self.lines, SHARES) for _ in range(size * 8)), key=lambda line: line.seconds)
            for start in self.rng.permutation(8) * size:
                group = pool[start : start + size]
                seconds = np.clip(group[size // 2].seconds + self.rng.triangular(0.4, 0.6, 1.5), SHORTEST, LONGEST)
                pace = np.exp(self.rng.uniform(-0.25, 0.15)) if self._chance(0.6) else 1
                heard = [self._drawled(*self._window(line, float(seconds)), pace) for line in group]
                yield np.stack([mel for mel, _ in heard], axis=1), [words for _, words in heard]
