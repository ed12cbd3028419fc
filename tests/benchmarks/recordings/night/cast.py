"""Finds a sound for each thing that the script has a player say: a clip if there is one, and otherwise espeak-ng."""

import soundfile

from benchmarks.recordings import espeak
from benchmarks.recordings.voices import CRIES, RATE, seconds_of


class Cast:
    """The clips' speakers are shared out among the seats. A player borrows another's only for want of the words."""

    def __init__(self, clips, rules, players, scratch, rng):
        self._rules, self._players, self._scratch, self._rng = rules, players, scratch, rng
        self._clips, self.said = clips, []
        speakers = rng.permutation(sorted({clip["speaker"] for clip in clips}))
        self._player_of = {speaker: players[n % len(players)] for n, speaker in enumerate(speakers)}

    def speak(self, beat, at):
        file, text = self._line(beat)
        self.said.append((at, self._players.index(beat["player"]), file))
        return seconds_of(file), {"text": text, "clip": file.name}

    def _line(self, beat):
        """The sound's file, and its words."""
        clips = [clip for clip in self._clips if self._fits(clip, beat)]
        if clips := [clip for clip in clips if self._player_of[clip["speaker"]] == beat["player"]] or clips:
            clip = clips[self._rng.integers(len(clips))]
            return clip["file"], clip["text"]
        text = beat.get("text") or ("no, " * (beat["role"] == "correction") + beat.get("claim", CRIES[0]))
        voice = espeak.VOICES[self._players.index(beat["player"])]
        file = self._scratch / f"espeak {voice} {text}.wav"
        soundfile.write(file, espeak.speak(text, voice), RATE)
        return file, text

    def _fits(self, clip, beat):
        role = beat["role"]
        if "text" in beat:
            return clip["text"] == beat["text"]
        if role == "cry":
            return clip["text"] in CRIES
        if role in ("slip", "correction"):  # these two must be in one voice, and no clip says "no, nueve"
            return False
        if clip["claim"] != beat["claim"] or clip["rules"] not in (self._rules, "sumas"):
            return False
        is_contrakinito = clip["text"].startswith("contra")
        # Only somebody who has thrown says "he sacado un nueve".
        return is_contrakinito == (role == "return") and (role == "claim" or clip["kind"] != "phrase")
