"""Plays a recording as `kinito replay` does, but takes each sense from its tape where there is one."""

import json
from dataclasses import replace
from functools import cache
from itertools import chain

from benchmarks.evidence import tapes
from benchmarks.scoring.replay import Replayed
from kinito.firmware.health import Part, Status
from kinito.firmware.replay.player import Player
from kinito.firmware.replay.recording import open_recording
from kinito.firmware.settings import Settings, TableSettings
from kinito.firmware.voice.whisper.models import load_recogniser

AFTERMATH = 3.0  # seconds
FRAMES_PER_LOOK = 6


class TapedPlayer(Player):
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
            self._eye = tapes.Playback(sight, self.inbox)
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
        return chain(tapes.Playback(self._hearing, self.inbox).cues(), [(self._end, lambda: None)])

    def sitting(self, name, truth, on_time=lambda _: None):
        account = self.play(on_time)
        return Replayed(name, truth, account.as_json(), tuple(account.lines), tuple(self.inputs))


@cache
def recogniser():
    return load_recogniser(Settings().voice.model)


def play(folder, stale=False):
    """Keeps the tapes that it had to make: sight beside the film, which several recordings may share."""
    recording, truth = open_recording(folder), json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    places = {"sight": recording.video.resolve().parent, "hearing": folder}
    kept = {sense: tapes.load(place, sense, sense, stale) for sense, place in places.items()}
    readings = {} if kept["hearing"] else tapes.load(folder, "readings", "model") or {}
    player = TapedPlayer(
        recording, truth["seconds"], **kept, recogniser=lambda: tapes.Remembering(recogniser(), readings)
    )
    sitting = player.sitting(folder.name, truth)
    for sense, taping in player.made.items():
        tapes.save(places[sense], sense, sense, taping.tape)
    if readings:
        tapes.save(folder, "readings", "model", readings)
    return sitting
