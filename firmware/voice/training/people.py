"""Step 1b: add real people's talk, written down and timed by a larger Whisper, and cut into lines at its pauses."""

import argparse
import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from faster_whisper import WhisperModel
from speak import EARLY, save

from kinito.engine.phrases import in_words
from kinito.firmware.voice.sound import RATE

FREE = ("CC0", "MIT")
KEPT_OUT = 0.2  # the last rows of the folder are for measuring
CHUNK = 29.5 * RATE  # the teacher costs as much for one second as for thirty
STEP = RATE // 100
PAUSE = 18  # steps
QUIET = 22  # dB below the loud parts of a clip
LEAST_SURE = 0.6  # the teacher's mean for the words of a line
LETTERS_A_SECOND = (5, 24)  # outside these, it has left words out or made some up


def chunks(folder: Path) -> Iterator[np.ndarray]:
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        rows = [row for row in csv.DictReader(labels) if row["licence"].startswith(FREE)]
    chunk = np.zeros(0, np.float32)
    for row in rows[: round(len(rows) * (1 - KEPT_OUT))]:
        for stretch in stretches(soundfile.read(folder / row["file"], dtype=np.float32)[0]):
            if len(chunk) + len(stretch) > CHUNK:
                yield chunk
                chunk = chunk[:0]
            chunk = np.concatenate([chunk, stretch, np.zeros(3 * PAUSE * STEP // 2, np.float32)])
    yield chunk


def stretches(sound: np.ndarray) -> Iterator[np.ndarray]:
    """What lies between the pauses, at one level."""
    powers = np.mean(sound[: len(sound) // STEP * STEP].reshape(-1, STEP) ** 2, axis=1)
    level = np.percentile(powers, 90)
    loud = np.flatnonzero(powers > level * 10 ** (-QUIET / 10))
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > PAUSE) + 1):
        if len(run) > PAUSE:
            yield sound[max(0, run[0] - 6) * STEP : (run[-1] + 9) * STEP] * np.float32(0.1 / np.sqrt(level))


def spelled_out(word: str) -> str:
    """Empty for a number that is too large."""
    word = re.sub(r"^\W*([1-6]?\d)\b", lambda figures: in_words(int(figures[1])), word.strip().lower())
    return "" if re.search(r"\d", word) else re.sub(r"[^\w ]", "", word)


def lines(chunk: np.ndarray, teacher: WhisperModel) -> Iterator[tuple[str, np.ndarray, np.ndarray | None]]:
    """A line that the teacher is unsure of has no text. It is still a voice for the background."""
    options = {"beam_size": 1, "temperature": 0, "without_timestamps": True, "word_timestamps": True}
    # One pass: asked for more, the library would read the chunk's last moment again.
    segment = next(iter(teacher.transcribe(chunk, language="es", **options)[0]), None)
    heard = np.flatnonzero(chunk)
    for run in np.split(heard, np.flatnonzero(np.diff(heard) > PAUSE * STEP) + 1):
        first, last = run[0] / RATE, run[-1] / RATE
        # A word's start is stretched back over the silence before it, so its end says where it belongs.
        words = [word for word in (segment.words if segment else ()) if first + 0.05 < word.end <= last + 0.3]
        texts = [spelled_out(word.word) for word in words]
        pace = len("".join(texts)) / (last - first)
        sound = chunk[run[0] : run[-1]]
        is_whole = all(texts) and LETTERS_A_SECOND[0] < pace < LETTERS_A_SECOND[1]
        if is_whole and np.mean([word.probability for word in words]) > LEAST_SURE:
            starts = [word.start for word, text in zip(words, texts, strict=True) for _ in text.split()]
            yield " ".join(texts), sound, np.maximum(np.array(starts) + 2 * EARLY - first, 0) * RATE
        else:
            yield "", sound, None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with 16 kHz files and a labels.csv that gives their licences")
    parser.add_argument("--teacher", default="small", help="a size or a folder, as faster-whisper takes it")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    teacher = WhisperModel(args.teacher, compute_type="int8", cpu_threads=1)
    for number, chunk in enumerate(chunks(args.folder)):
        for part, line in enumerate(lines(chunk, teacher)):
            save(args.out / f"people-{number:03}-{part:02}.npz", *line)


if __name__ == "__main__":
    main()
