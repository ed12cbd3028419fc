"""A whole evening. It is filmed once, and the film is dubbed for each company of voices, in another room each time."""

import json
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.recordings import files, hands
from benchmarks.recordings.night import wording
from benchmarks.recordings.night.company import Company, Voices
from benchmarks.recordings.night.making import film
from benchmarks.recordings.night.plan import EVENING, plan_evening
from benchmarks.recordings.night.script import write_night
from benchmarks.recordings.room import ROOMS, mix
from benchmarks.recordings.voices import HELD_OUT_FROM, backgrounds, clips_for, seconds_of

NAMES = [
    *("Ana", "Pablo", "Bea", "Sergio", "Caro", "Nacho", "Dani", "Lucía", "Marta", "Iván", "Javi", "Elena"),
    *("Raúl", "Nuria", "Sandra", "Álvaro", "Irene", "Borja", "Jorge", "Paula", "Chema", "Lorena", "Rubén", "Inés"),
    *("Maite", "Óscar", "Diego", "Noelia", "Quique", "Silvia", "Rocío", "Adri", "Manu", "Celia", "Héctor", "Vero"),
]


@dataclass(frozen=True)
class Evening:
    seed: int
    voices: Voices
    rounds: int = EVENING
    players: int | None = None  # four to six, by the seed
    handed_on: bool = False  # only the shaker goes round
    numbered: bool = False  # nobody has told the cup who is playing, or how many

    @property
    def film_name(self):
        return f"{self.seed:04}-{self.rounds}" + f"-{self.players}p" * bool(self.players) + "-shaker" * self.handed_on

    @property
    def name(self):
        return f"{self.film_name}-{self.voices}" + "-numbered" * self.numbered

    @property
    def habit(self):
        return hands.HANDED_ON if self.handed_on else hands.HABITS[self.seed % 5]

    @property
    def room(self):
        return list(ROOMS)[(self.seed + list(Voices).index(self.voices)) % 3]

    def dubbing_rng(self):
        return np.random.default_rng([self.seed, list(Voices).index(self.voices)])

    def write(self):
        """Who plays by which rules and what they drink; the rounds; and a stage's `speak`."""
        seed, words = self.seed, random.Random(self.seed)
        names = NAMES[len(NAMES) // 2 :] if seed >= HELD_OUT_FROM else NAMES[: len(NAMES) // 2]
        players = words.sample(names, self.players or 4 + (seed + seed // 3) % 3)
        rules, plans = plan_evening(seed, self.rounds)
        written, drinks = write_night(rules, players, plans, seed)

        def leave_time(beat, _):
            text = wording.word(beat, words)
            return wording.seconds_for(text), {"text": text}

        return {"rules": rules, "players": players, "drinks": drinks}, written, leave_time

    def cast(self, truth, company):
        """The truth, with who has which voice and what they really say."""
        lines = ((beat, company.line(beat, truth) if "text" in beat else {}) for beat in truth["timeline"])
        timeline = [beat | line for beat, line in lines if line is not None]
        voices = {"voices": self.voices, "people": company.people, "synthetic": company.synthetic}
        return {"room": self.room, "numbered": self.numbered, **voices, **truth, "timeline": timeline}

    def write_setting(self, folder, truth, presses):
        files.write_setting(folder, truth["rules"], [] if self.numbered else truth["players"], "below", presses)


def _filmed(folder, evening):
    """All of the evening but its sound. It is made unless `folder` holds it already."""
    kept = folder / "film.json"
    if not kept.exists():
        table, written, speak = evening.write()
        truth, presses, clicks = film(folder, written, evening.habit, speak, np.random.default_rng(evening.seed))
        kept.write_text(json.dumps({"truth": table | truth, "presses": presses, "clicks": clicks}))
    return json.loads(kept.read_text())


def make_evening(out, evening, voices):
    """Its folder under `out`, made unless it is there."""
    folder, film_folder = out / evening.name, Path("films") / evening.film_name
    if (folder / "truth.json").exists():
        return folder
    print(f"Making {folder}", flush=True)
    filmed, rng, clips = _filmed(out / film_folder, evening), evening.dubbing_rng(), clips_for(evening.seed, voices)
    with tempfile.TemporaryDirectory() as scratch:
        company = Company(evening.voices, evening.seed, filmed["truth"]["players"], clips, Path(scratch), rng)
        truth, said = evening.cast(filmed["truth"], company), []
        for beat in (beat for beat in truth["timeline"] if "voice" in beat):
            file = company.sound(beat)
            beat["seconds"] = round(seconds_of(file), 2)
            said.append((beat["at"], None, file))
        background = backgrounds(voices, clips)
        sound = mix(evening.room, truth["seconds"], said, filmed["clicks"], background, rng, seated=False)
    files.borrow_video(folder, ".." / film_folder)
    files.write_sound(folder, sound)
    evening.write_setting(folder, truth, filmed["presses"])
    files.write_truth(folder, truth)
    return folder
