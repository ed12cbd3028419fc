"""Scores `kinito hear` at a table.

Each claim is set in seven seconds of each room. Then twenty minutes of those rooms, with talk and no claim, are heard
ten seconds at a time.
"""

from collections import Counter, defaultdict

import numpy as np

from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.voices import HELD_OUT_FROM, backgrounds, clips_for, labelled_clips
from benchmarks.scoring.voice import hear, outcome

GROUPS = {"phrase": "phrases", "synthetic": "synthetic"}  # every other kind of clip is a person
SLAM = 4.0


def score(kinito, voices, every, held_out=False):
    clips = clips_for(HELD_OUT_FROM, voices) if held_out else labelled_clips(voices)
    rng, totals = np.random.default_rng(0), defaultdict(Counter)
    background = backgrounds(voices, clips)
    for rules in ("sumas", "decenas"):
        claims = [clip for clip in clips if clip["claim"] and clip["rules"] == rules][::every]
        for room in ROOMS:
            sounds = (
                mix(room, 7, [(3, 0, clip["file"])], [(rng.uniform(1.5, 2.7), SLAM)], background, rng)
                for clip in claims
            )
            for clip, answer in zip(claims, hear(kinito, rules, sounds), strict=True):
                result = outcome(clip["claim"], answer["claim"])
                totals[f"{room} {GROUPS.get(clip['kind'], 'people')}"][result] += 1
                if result == "wrong":
                    print(f"{room}: {clip['file'].name} says {clip['text']!r}, heard {answer['claim']!r}")
        sounds = (mix(("talk", "bar")[n % 2], 10, [], [], background, rng) for n in range(60 // every))
        heard = hear(kinito, rules, sounds)
        totals["no claim"].update("ignored" if answer["claim"] is None else "accepted" for answer in heard)
    return dict(sorted(totals.items()))
