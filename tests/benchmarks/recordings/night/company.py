"""An evening's players, who each keep one voice."""

from collections import defaultdict
from enum import StrEnum
from itertools import cycle, groupby

import numpy as np
import soundfile

from benchmarks.recordings import kokoro
from benchmarks.recordings.climb import SUMS
from benchmarks.recordings.night.plan import Ending
from benchmarks.recordings.night.wording import DIGITS, RISING, in_numbers
from benchmarks.recordings.voices import HELD_OUT_FROM, HELD_OUT_SYNTHETIC, RATE, speech

SYNTHETIC = ["em_alex", "ef_dora", "hm_psi", "hf_beta", "am_michael", "ff_siwis"]
NUMBERS = {*DIGITS, *SUMS.values()}


class Voices(StrEnum):
    REAL = "real"
    SYNTHETIC = "synthetic"
    SHARED = "shared"  # real people, of whom one plays two seats


def synthetic_voices(seed):
    return HELD_OUT_SYNTHETIC if seed >= HELD_OUT_FROM else SYNTHETIC


class Company:
    """Real people have only the numbers from one to ten.

    So they name a pair, a kinito or a rung of decenas by its dice, and leave out whatever moves nothing. Any other
    word that a move needs comes from the seat's stand-in, a synthetic voice, which the cup hears as a stranger's.
    Seats for which there are not people enough have only their synthetic voice.
    """

    def __init__(self, voices, seed, players, clips, scratch, rng):
        self._scratch, self._rng = scratch, rng
        self.synthetic = dict(zip(players, cycle(rng.permutation(synthetic_voices(seed)).tolist())))
        self._takes, self.people = numbers_by_speaker(clips), {}
        if voices != Voices.SYNTHETIC:
            self.people = dict(zip(players, rng.permutation(sorted(self._takes)).tolist(), strict=False))
        if len({self.voice_of(player) for player in players}) < len(players):
            raise SystemExit(f"There are not enough {voices} voices for {len(players)} players")
        if voices == Voices.SHARED:
            one, other = rng.choice(list(self.people), 2, replace=False).tolist()
            self.people[other], self.synthetic[other] = self.people[one], self.synthetic[one]

    def voice_of(self, player):
        return self.people.get(player) or self.synthetic[player]

    def line(self, beat, truth):
        """The words and the voice in which it is said, or None if it is left out."""
        if (person := self.people.get(beat["player"])) and (numbers := _numbers(beat, truth["timeline"])):
            return {"text": " ".join(numbers), "voice": person}
        if person and not _moves_the_game(beat, truth["rounds"]):
            return None
        return {"text": beat["text"], "voice": self.synthetic[beat["player"]]}

    def sound(self, beat):
        """Its file."""
        if (person := beat["voice"]) not in self._takes:
            return kokoro.say(beat["text"], beat["voice"])
        takes, stand_in = [], self.synthetic[beat["player"]]
        for is_theirs, words in groupby(beat["text"].split(), NUMBERS.__contains__):
            if is_theirs:
                takes += [self._rng.choice(self._takes[person][number]) for number in words]
            else:
                takes.append(kokoro.say(" ".join(words), stand_in))
        return takes[0] if len(takes) == 1 else self._spliced(takes)

    def _spliced(self, takes):
        file = self._scratch / f"{'+'.join(take.stem for take in takes)}.wav"
        sound = np.concatenate([speech(take) for take in takes])
        soundfile.write(file, sound / abs(sound).max() * 0.7, RATE)
        return file


def _numbers(beat, timeline):
    """A claim in numbers, with as few other words as will do. Only an unthrown pass needs a "y subiendo" before it."""
    claim, _, target = beat.get("claim", "").partition(" para ")
    if not (numbers := in_numbers(rung := claim.removesuffix(RISING))):
        return None
    roles = (later["role"] for later in timeline if later["at"] > beat["at"] and later.get("role") in ("claim", "pass"))
    is_rising = rung != claim and next(roles, None) == "pass"
    lead = ["no,"] * (beat["role"] == "correction") + ["paso,"] * (beat["text"] == "lo paso")
    return lead + numbers + RISING.split() * is_rising + ["para", target] * bool(target)


def _moves_the_game(beat, rounds):
    """Or is meant to mislead the cup, as a heckle is."""
    if beat["role"] == "cry":
        return [each["ending"] for each in rounds if each["began"] <= beat["at"]][-1] == Ending.CRY
    return beat["role"] not in ("talk", "special")


def numbers_by_speaker(clips):
    """Of the people who say each sum more than once, so that not every claim of it is the same take."""
    takes = defaultdict(lambda: defaultdict(list))
    for clip in clips:
        if clip["kind"] == "human":
            takes[clip["speaker"]][clip["text"]].append(clip["file"])
    return {
        speaker: said
        for speaker, said in takes.items()
        if all(said[digit] for digit in DIGITS) and all(len(said[total]) > 1 for total in SUMS.values())
    }
