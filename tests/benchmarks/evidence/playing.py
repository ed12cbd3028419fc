"""Plays a recording as `kinito replay` does, but takes each sense from its tape where there is one."""

import json
from dataclasses import replace
from functools import cache
from itertools import chain

from benchmarks.evidence import tapes
from benchmarks.evidence.answers import Aloud, AnsweringTable
from benchmarks.scoring.replay import Replayed
from kinito.firmware.health import Part, Status
from kinito.firmware.replay.playback import Playback
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.settings import Settings, TableSettings
from kinito.firmware.voice.whisper.models import load_recogniser

AFTERMATH = 3.0  # seconds
FRAMES_PER_LOOK = 6


class TapedPlayback(Playback):
    """A sense with no tape runs on the recording, and its tape is then in `made`."""

    def __init__(self, recording, seconds, sight=None, hearing=None, recogniser=None):
        video, sound = (recording.video if sight is None else None), (recording.sound if hearing is None else None)
        settings = Settings(table=TableSettings(rules=recording.rules.name))
        super().__init__(replace(recording, video=video, sound=sound), settings, recogniser)
        self._end, self._hearing, self.made, self.inputs = seconds + AFTERMATH, hearing, {}, []
        self.inbox.divert(lambda message, began: self.inputs.append((began, self.clock(), message)))
        if sight is None:
            self.made["sight"] = self._eye._inbox = tapes.Taping(self.inbox)
        else:
            self._eye = tapes.Repeating(sight, self.inbox)
        if hearing is None:
            self.made["hearing"] = self._ear._inbox = tapes.Taping(self.inbox)

    def _pictures(self):
        if "sight" not in self.made:
            yield from self._eye.cues()
            return
        shown = None
        for number, (at, see) in enumerate(super()._pictures()):
            yield at, see
            if number % FRAMES_PER_LOOK == 0:
                landed = self._eye.look()
                if (faces := landed and landed.thrown) != shown:
                    shown = faces
                    self.made["sight"].note("in view", landed)

    def _sounds(self):
        if self._hearing is None:
            return super()._sounds()
        self.inbox.report(Part.MICROPHONE, Status.OK)
        return chain(tapes.Repeating(self._hearing, self.inbox).cues(), [(self._end, lambda: None)])

    def tape_of(self, sense):
        tape = self.made[sense].tape
        if any(call[1] == "report" and Status.DOWN in call for call in tape):
            raise SystemExit(f"The cup's {sense} broke down during {self._recording.folder}")
        return tape

    def sitting(self, name, truth, mouth=None):
        """With a `mouth`, the table answers the cup."""
        table = mouth and AnsweringTable(self, truth, mouth)
        account = self.play(table.on_time) if table else self.play()
        if table:
            truth = truth | {"timeline": truth["timeline"] + table.said}
        return Replayed(name, truth, account.as_json(), tuple(account.lines), tuple(self.inputs))


@cache
def recogniser():
    return load_recogniser(Settings().voice.model)


def add_taping_option(parser):
    parser.add_argument("--taped", action="store_true", help="for tuning: keep what is sensed, and play that next time")


def play(folder, stale=False, answering=False):
    """Keeps the tapes that it had to make: sight beside the film, which several recordings may share.

    Answers change the sound, so that evening is always heard again. Only what they change is recognised again.
    """
    recording, truth = open_recording(folder), json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    film = recording.video.resolve().parent
    sight = tapes.load(film, "sight", "sight", stale)
    hearing = None if answering else tapes.load(folder, "hearing", "hearing", stale)
    readings = {} if hearing else tapes.load(folder, "readings", "hearing") or {}
    listen = recogniser if truth.get("numbered") else lambda: tapes.Remembering(recogniser(), readings)
    playback = TapedPlayback(recording, truth["seconds"], sight, hearing, listen)
    sitting = playback.sitting(folder.name, truth, answering and Aloud(playback, recording.sound, truth["room"]))
    for sense in playback.made:
        tape = playback.tape_of(sense)
        if sense == "sight" or not answering:
            tapes.save(film if sense == "sight" else folder, sense, sense, tape)
    if readings:
        tapes.save(folder, "readings", "hearing", readings)
    return sitting
