"""Evidence drawn straight from an evening's script, with no picture and no sound.

It is for tuning only: its misses and mistakes are rough likenesses of the real senses', so no figure is reported on it.
Only the voice vectors are real.
"""

import random
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.evidence import pool
from benchmarks.evidence.playing import TapedPlayback
from benchmarks.recordings import files, hands
from benchmarks.recordings.night.company import Company
from benchmarks.recordings.night.making import act
from benchmarks.recordings.night.wording import seconds_for
from benchmarks.recordings.voices import clips_for
from kinito.engine import load_rules
from kinito.engine.claims import Claim
from kinito.engine.phrases import Intent, Phrase, Relative
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Candidate, Heard
from kinito.firmware.replay.recording import Press, open_recording
from kinito.vision.tracking.events import Cleared, Covered, Landed, Looked, Skidded, Uncovered

# How often a move is heard clearly, faintly, as another claim, and as mere talk.
HEARD = {"quiet": (0.93, 0.04, 0.005, 0.025), "talk": (0.87, 0.07, 0.01, 0.05), "bar": (0.66, 0.17, 0.03, 0.14)}
CLUTTER = {"quiet": (0.03, 0.02), "talk": (0.3, 0.04), "bar": (0.3, 0.15)}  # talk and faint claims, per second
LOUDNESS = {"quiet": 28, "talk": 18, "bar": 11}
UNSEEN = {Looked: 0.08, Uncovered: 0.03, Covered: 0.1}
INTENTS = {"cry": Intent.LIFT, "give up": Intent.GIVE_UP, "special": Intent.SPECIAL, "new round": Intent.NEW_ROUND}


class Sense:
    """Writes a tape."""

    def __init__(self, rng):
        self._rng, self._calls = rng, []

    def tell(self, message, began, arrives):
        ticket = len(self._calls) + 1
        self._calls += [(began + 0.05, "expect", began, ticket), (arrives, "put", message, began, ticket)]

    def tape(self):
        return sorted(self._calls, key=lambda call: call[0])


class DrawnStage(Sense):
    """As `Stage` with a tracker on it."""

    def __init__(self, habit, speak, rng, unseen=UNSEEN):
        super().__init__(rng)
        self._calls.append((0, "report", Part.CAMERA, Status.OK))
        self._unseen = unseen
        self._habit, self._speak, self._on_plate = habit, speak, habit in ("plate", hands.HANDED_ON)
        self._is_open = self._is_away = False
        self.now, self.presses = 0.0, []

    def act(self, beat):
        began = self.now
        settled = getattr(self, "_" + beat["what"].replace(" ", "_"))(beat) or {}
        return {"at": round(began, 2), "until": round(self.now, 2), **beat, **settled}

    def wait(self, shortest, longest):
        self.now += self._rng.uniform(shortest, longest)

    def _see(self, kind, shortest, longest, *details, **more):
        """It takes that long, and is told a little after."""
        began = self.now + 0.1
        self.wait(shortest, longest)
        if self._rng.random() >= self._unseen.get(kind, 0):
            self.tell(kind(*details, **more, began=began), began, self.now + 0.2)

    def _clear(self):
        if not self._is_away:
            self._see(Cleared, 0.3, 0.6)
        self._is_away = True

    def _land(self, dice, shortest, longest, kept=None):
        self._see(Landed, shortest, longest, tuple(dice or ()), kept, None if dice else "cocked")
        self._is_open = self._is_away = False

    def _any_dice(self):
        return sorted(self._rng.choices(range(1, 7), k=2))

    def _throw(self, beat):
        if "kept" in beat:
            self.wait(1.5, 2.3)
            self._land([sum(beat["dice"]) - beat["kept"]], 0.3, 0.6, beat["kept"])
        elif self._on_plate or self._habit == "slam":
            if self._is_open and self._on_plate and not self._is_away:
                self._see(Covered, 0.5, 0.9)
            self._clear()
            self.wait(1.0, 2.5)
            self._land(beat["dice"], 0.3, 0.5)
        else:
            if self._habit == "drop" or self._is_away:
                self._clear()
                self.wait(0.6, 1.2)
                self._land(self._any_dice(), 0.3, 0.5)
                self._see(Covered, 0.7, 1.4)
            elif self._is_open:
                self._see(Covered, 0.5, 0.9)
            for _ in range(self._rng.choice([0, 0, 1, 1, 2])):
                self._land(self._any_dice(), 0.8, 1.2)
                self.wait(0.2, 0.4)
            self._land(beat["dice"], 0.8, 1.5)
        self.wait(0.4, 1.2)

    def _ruleta(self, beat):
        self.wait(0.8, 1.8)
        self._clear()
        self.wait(0.6, 1.2)
        if beat["on_window"]:
            self._land([beat["face"]], 0.5, 0.8)
        self.wait(2, 3.5)
        self._clear()

    def _look(self, _):
        if self._on_plate and self._rng.random() < 0.3:
            self._clear()
            self.wait(1, 2)
            self._see(Looked, 0.3, 0.4)
        else:
            self._see(Looked, 0.8, 1.6)
        self._is_away = False
        self.wait(0.2, 1.5)

    def _say(self, beat):
        seconds, details = self._speak(beat, self.now)
        if beat["role"] != "cry":
            self.wait(seconds + 0.1, seconds + 0.6)
        return details

    def _hand_over(self, _):
        if self._habit == hands.HANDED_ON:
            self._clear()
        elif self._habit != "plate" or self._rng.random() < 0.5:
            self._see(Skidded, 0.5, 0.9) if self._rng.random() < 0.5 else self.wait(0.5, 0.9)
        self.wait(0.3, 2.0)

    def _press(self, beat):
        self.presses.append(files.press(self.now, beat["seconds"]))

    def _uncover(self, _):
        self.wait(0.1, 0.6)
        self.wait(0.2, 0.4) if self._is_away else self._see(Uncovered, 0.2, 0.4)
        self._is_open = True
        self.wait(1.2, 2.2)

    def _distraction(self, _):
        self.wait(3, 6)


class DrawnEar(Sense):
    def __init__(self, truth, vectors, rng):
        super().__init__(rng)
        self._room, self._vectors, self._ladder = truth["room"], vectors, load_rules(truth["rules"]).ladder
        for beat in (beat for beat in truth["timeline"] if "voice" in beat):
            heard = self.hear(phrase_of(beat), beat["text"], beat["voice"])
            self._tell(heard, beat["at"] + rng.uniform(0, 0.15))
        spans = [(beat["at"] - 1, beat["until"]) for beat in truth["timeline"] if "voice" in beat]
        for is_faint, rate in enumerate(CLUTTER[self._room]):
            for at in (rng.uniform(0, truth["seconds"]) for _ in range(round(rate * truth["seconds"]))):
                chances = {self._any_claim(): min(0.95, 0.02 + rng.expovariate(10))} if is_faint else {}
                if not any(first < at < last for first, last in spans):
                    self._tell(self._heard(chances, rng.uniform(0.2, 0.6 if is_faint else 2), pool.STRANGERS, -3), at)

    def hear(self, phrase, text, voice):
        rng, other = self._rng, self._any_claim()
        if phrase is None:
            return self._heard({}, seconds_for(text), voice)
        faint = rng.uniform(0.1, 0.8)
        clearly, faintly = {phrase: 1 - min(0.2, rng.expovariate(30))}, {other: (1 - faint) * rng.random() / 2}
        wrongly = {other: rng.uniform(0.5, 0.9), phrase: rng.uniform(0.02, 0.1)}
        [chances] = rng.choices([clearly, faintly | {phrase: faint}, wrongly, {}], HEARD[self._room])
        return self._heard(chances, seconds_for(text) - 0.4, voice)

    def _heard(self, chances, seconds, voice, louder=0):
        candidates = tuple(Candidate(*each) for each in sorted(chances.items(), key=lambda each: -each[1]))
        loudness = self._rng.gauss(LOUDNESS[self._room] + louder, 2.5)
        return Heard(candidates, seconds, loudness, self._rng.choice(self._vectors[voice, self._room]))

    def _tell(self, heard, at):
        self.tell(heard, at, at + heard.seconds + self._rng.uniform(0.4, 0.8 if self._room == "quiet" else 1.8))

    def _any_claim(self):
        return Phrase(Intent.CLAIM, Claim(self._rng.choice(self._ladder[:4] * 3 + self._ladder)))


def phrase_of(beat):
    """What a perfect ear would make of it."""
    role, text = beat["role"], beat["text"]
    if "claim" not in beat:
        return Phrase(INTENTS[role]) if role in INTENTS else None
    if text in ("lo paso", "lo mismo"):
        return Phrase(Intent.PASS_ON) if text == "lo paso" else Phrase(Intent.CLAIM, relative=Relative.SAME)
    claim, _, target = beat["claim"].partition(" para ")
    said = Claim(Claim.from_text(claim).rung, "subiendo" in text)
    details = {"correcting": role == "correction", "returning": "devuelvo" in text, "passing": "paso" in text}
    return Phrase(Intent.CLAIM, said, target or None, **details)


def draw(evening, vectors, voices):
    """A playback of the evening's evidence, its truth, and its ear."""
    rng, (table, written, speak) = random.Random(evening.name), evening.write()
    stage, clips = DrawnStage(evening.habit, speak, rng), clips_for(evening.seed, voices)
    company = Company(evening.voices, evening.seed, table["players"], clips, None, evening.dubbing_rng())
    truth = evening.cast({**table, "habit": evening.habit, **act(stage, written)}, company)
    ear, sight = DrawnEar(truth, vectors, rng), stage.tape()
    with tempfile.TemporaryDirectory() as scratch:
        evening.write_setting(Path(scratch), truth, [])
        recording = open_recording(Path(scratch))
    # Not through the file, which holds an hour at most.
    recording = replace(recording, presses=tuple(Press(**press) for press in stage.presses))
    return TapedPlayback(recording, truth["seconds"], sight, ear.tape()), truth, ear
