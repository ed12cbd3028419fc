"""Which of five friends said one word, and whether the odds that the cup gives for it are honest."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.material import VOICES
from benchmarks.recordings.climb import SUMS
from benchmarks.recordings.night.company import numbers_by_speaker
from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.voices import HELD_OUT_FROM, RATE, backgrounds, clips_for, seconds_of
from kinito.firmware.voice import likeness
from kinito.firmware.voice.whisper.models import load_recogniser

FRIENDS, KNOWN, TABLES = 5, (1, 3, 8), 300
TAKES = 3  # of each recording in each room
APART = 2.0  # seconds
SURE = 0.9


def recordings(seed, voices):
    """Of each of the seed's people: a six, so that eight words can be known, and every sum twice."""
    people = numbers_by_speaker(clips_for(seed, voices))
    return {
        person: [said["seis"][0], *(file for word in SUMS.values() for file in said[word][:2])]
        for person, said in people.items()
    }


def heard(files, room, background, rng):
    """Each file's takes. Every take has its own path through the room, level and colouring, and is roughly cut."""
    said = [(1 + APART * n, None, file) for n, file in enumerate(np.repeat(files, TAKES))]
    sound = mix(room, APART * (len(said) + 1), said, [], background, rng, seated=False).astype(np.float32)
    spans = [np.array([at - 0.05, at + seconds_of(file) + 0.05]) + rng.normal(0, 0.04, 2) for at, _, file in said]
    takes = [sound[int(start * RATE) : int(end * RATE)] for start, end in spans]
    return [takes[first : first + TAKES] for first in range(0, len(takes), TAKES)]


def tables(people, known, rng, count=TABLES):
    """Each friend's known voices, and new ones from other recordings. A person is recordings by takes by axes."""
    for _ in range(count):
        friends = [people[n][:, rng.integers(TAKES)] for n in rng.choice(len(people), FRIENDS, replace=False)]
        voices = np.stack([[*rng.permutation(sums), six] for six, *sums in friends])
        yield voices[:, 1 : 1 + known], voices[:, 0]


def chances(known, new):
    """Of each friend, for each friend's new voice."""
    sums, counts = known.sum(axis=1), np.full(FRIENDS, known.shape[1])
    centre = likeness.centre(sums.sum(axis=0), counts.sum())
    odds = np.exp([likeness.log_odds(voice, sums, counts, centre) for voice in new], dtype=float)
    return odds / odds.sum(axis=1, keepdims=True)


def score(people, known, rng):
    """Shares: named right, as many as the odds promise, named with confidence, and right among those."""
    told = np.stack([chances(*table) for table in tables(people, known, rng)])
    right, promised = told.argmax(axis=2) == np.arange(FRIENDS), told.max(axis=2)
    sure = promised >= SURE
    return right.mean(), promised.mean(), sure.mean(), right[sure].mean() if sure.any() else np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", type=Path, default=VOICES, help="holds clips/, talk/, noise/ and music/")
    parser.add_argument("--seed", type=int, default=HELD_OUT_FROM, help=f"below {HELD_OUT_FROM}: the tuning people")
    args = parser.parse_args()
    people, rng = recordings(args.seed, args.voice), np.random.default_rng(args.seed)
    if len(people) < FRIENDS:
        print("Left out: telling friends apart. That needs ../shared/voice/table, which is not part of the project.")
        return
    background, recogniser = backgrounds(args.voice, clips_for(args.seed, args.voice)), load_recogniser("base")
    print(f"{len(people)} people. In %: right, promised, at least {SURE:.0%} sure, right when so sure")
    for room in ROOMS:
        takes = [heard(files, room, background, rng) for files in people.values()]
        voices = [np.array([[recogniser.voice(take) for take in file] for file in person]) for person in takes]
        for known in KNOWN:
            print(f"{room:6}{known} known", *(f"{share * 100:5.0f}" for share in score(voices, known, rng)))


if __name__ == "__main__":
    main()
