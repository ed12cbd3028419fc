"""Real voice vectors for drawn evidence: each tuning voice says short things in each room."""

import numpy as np

from benchmarks.evidence import tapes
from benchmarks.evidence.playing import recogniser
from benchmarks.recordings import kokoro
from benchmarks.recordings.climb import SUMS
from benchmarks.recordings.night.company import SYNTHETIC, numbers_by_speaker
from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.voices import RATE, backgrounds, clips_for, seconds_of

STRANGERS = "strangers"
TAKES, APART = 28, 1.8  # for each voice and room; seconds


def vectors(out, voices, stale=False):
    """A list of them for each voice and room."""
    if kept := tapes.load(out, "vectors", "voices", stale):
        return kept
    print("Making the pool of voice vectors", flush=True)
    clips, rng, made = clips_for(0, voices), np.random.default_rng(0), {}
    background = backgrounds(voices, clips)
    takes = {voice: [kokoro.say(text, voice) for text in (*SUMS.values(), "mentira")] for voice in SYNTHETIC}
    for person, said in numbers_by_speaker(clips).items():
        takes[person] = [take for number in said.values() for take in number]
    for voice, files in (takes | {STRANGERS: background.talk}).items():
        for room in ROOMS:
            said = [(1 + APART * n, None, file) for n, file in enumerate(np.resize(rng.permutation(files), TAKES))]
            sound = mix(room, APART * (TAKES + 1), said, [], background, rng, seated=False).astype(np.float32)
            spans = [(at, at + min(APART - 0.5, seconds_of(file))) for at, _, file in said]
            made[voice, room] = [recogniser().voice(sound[int(a * RATE) : int(b * RATE)]) for a, b in spans]
    out.mkdir(parents=True, exist_ok=True)
    tapes.save(out, "vectors", "voices", made)
    return made
