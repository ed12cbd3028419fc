"""A simulated table that answers the cup's questions aloud and corrects a wrong name. It touches no phone."""

import random
from dataclasses import replace

import numpy as np
import soundfile

from benchmarks.recordings import kokoro
from benchmarks.recordings.night.wording import seconds_for, word
from benchmarks.recordings.room import ROOMS, from_anywhere, recorded
from benchmarks.recordings.voices import RATE, speech
from benchmarks.scoring.evenings import judge
from kinito.engine import events
from kinito.engine.claims import Claim
from kinito.engine.phrases import NOBODY, Intent, Phrase
from kinito.engine.state import Asking
from kinito.firmware.news import Played

# In seconds.
CUP_SPEAKS = 2.0  # before anybody answers
UNHEEDED = 3.0  # after which an answer is given once more
LULL_WITHIN = 2.5
TRIES = 2


class AnsweringTable:
    """Play goes on as scripted, so an answer has to fit between its lines."""

    def __init__(self, playback, truth, mouth):
        self._truth, self._mouth, self._clock = truth, mouth, playback.clock
        self._account, self._rng = playback.account, random.Random(truth["seconds"])
        self._game, self._due, self._free_at, self._tries = None, None, 0.0, {}
        self.said = []
        playback.subscribers.append(self._follow)

    def _follow(self, news):
        if isinstance(news, Played):
            self._game = news.game
            if self._due is None and not all(isinstance(one, events.Thrown | events.Claimed) for one in news.events):
                self._due = max(self._clock() + CUP_SPEAKS, self._free_at)

    def on_time(self, now):
        self._mouth.on_time(now)
        if self._due is None or now < self._due:
            return
        self._due = None
        about, speaker, text, phrase = self._claim_again(now) or self._name(now) or [None] * 4
        if about is None or self._tries.setdefault(about, 0) >= TRIES:
            return
        self._tries[about] += 1
        voice, seconds = self._truth["synthetic"][speaker], seconds_for(text)
        at = self._mouth.say(text, phrase, voice, self._gaps(now, seconds))
        self.said.append({"at": at, "until": at + seconds, "what": "answer", "player": speaker, "text": text})
        self._due = self._free_at = at + seconds + UNHEEDED

    def _claim_again(self, now):
        """Only the claim that has just been lifted is asked for."""
        done = [result for each in self._truth["rounds"] for result in each["results"] if result["at"] <= now]
        if not (self._game.is_asking(Asking.CLAIM) and done and done[-1].get("claim")):
            return None
        claim = Claim.from_text(done[-1]["claim"]).rung
        text = word({"role": "answer", "claim": claim}, self._rng)
        return ("claim", done[-1]["at"]), done[-1]["claimant"], text, Phrase(Intent.CLAIM, Claim(claim))

    def _name(self, now):
        """For the latest thing that the cup has told, as it stands now."""
        told = [one for one in judge(self._truth, self._account.as_json()) if one.seen("final")]
        latest = max(told, key=lambda one: one.entry["at"], default=None)
        if latest is None or latest.names_wrongly("final") is False:
            return None
        about, result, is_asked = latest.entry["at"], latest.result or {}, latest.names_wrongly("final") is None
        speaker = self._rng.choice([one for one in self._truth["players"] if one != self._away(now)][:2])
        if name := result.get("player"):
            has_moved_on = any("claim" in beat and result["at"] < beat["at"] < now + 5 for beat in self._spoken())
            return None if has_moved_on else (about, speaker, f"le toca a {name}", Phrase(Intent.TURN, target=name))
        name, target = result.get("loser", "nadie"), result.get("loser", NOBODY)
        if not is_asked:
            text = f"no, bebe {name}" if result else "no bebe nadie"
            return about, speaker, text, Phrase(Intent.DRINKER, target=target, correcting=True)
        if about not in self._tries and (not result or self._rng.random() < 0.5):
            return about, speaker, name, Phrase(Intent.NAME, target=target)
        return about, speaker, f"bebe {name}" if result else "no bebe nadie", Phrase(Intent.DRINKER, target=target)

    def _away(self, now):
        return [None, *(each["away"] for each in self._truth["rounds"] if each["began"] <= now)][-1]

    def _spoken(self):
        return [beat for beat in self._truth["timeline"] if "voice" in beat]

    def _gaps(self, now, seconds):
        """The first moments at which it would not run into a scripted line."""
        lines = [(beat["at"], beat["at"] + seconds_for(beat["text"])) for beat in self._spoken()]
        times = now + 0.1 * np.arange(1, 300)
        free = [at for at in times if not any(first - seconds - 0.3 < at < last + 0.3 for first, last in lines)]
        return [float(at) for at in free if at < free[0] + LULL_WITHIN]


class Aloud:
    """Mixes each line into what the microphone hears, at the quietest of the moments on offer."""

    def __init__(self, playback, sound, room):
        self._room, self._rng = ROOMS[room], np.random.default_rng(0)
        self._heard = np.pad(soundfile.read(sound, dtype="float32")[0], (0, 60 * RATE))
        self._added = np.zeros_like(self._heard)
        playback.mix = self._mix

    def say(self, text, _phrase, voice, times):
        line = speech(kokoro.say(text, voice))
        at = min(times, key=lambda at: self._heard[int(at * RATE) :][: len(line)].std())
        sound = recorded(from_anywhere(line, self._room, self._rng))
        self._added[int(at * RATE) :][: len(sound)] += sound
        return at

    def on_time(self, now):
        """The sound arrives with its blocks."""

    def _mix(self, block):
        return [replace(block, samples=block.samples + self._added[round(block.at * RATE) :][: len(block.samples)])]


class Drawn:
    """Tells the table what a drawn ear makes of each line."""

    def __init__(self, playback, ear):
        self._inbox, self._ear, self._coming = playback.inbox, ear, []

    def say(self, text, phrase, voice, times):
        self._coming.append((self._ear.hear(phrase, text, voice), times[0]))
        return times[0]

    def on_time(self, now):
        if self._coming and now > self._coming[0][1] + self._coming[0][0].seconds + 0.6:
            self._inbox.put(*self._coming.pop(0))
