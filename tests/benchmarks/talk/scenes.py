"""Reads scenes, and acts them out: real sound, and the events that a faultless tracker would give.

table Ana, Bea          the seats of the scenes that follow
scene KIND              begins one; `rules decenas` may follow
Ana throws 3 5          and looks
Ana says: WORDS         `claims:` also hands the cup on, and `cries:` takes it off with no button
Ana lifts               with the button; `shows` holds it, and `spins` throws the ruleta's die off the window
television says: WORDS  7 dB below the players
strangers talk 30       that many seconds of real, unscripted talk
score Ana 1, Bea 2      the drinks at the end
reply claim             what the cup must have answered on the way
"""

import random
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile
import soxr

from benchmarks.evidence import tapes
from benchmarks.evidence.drawn import DrawnStage
from benchmarks.evidence.playing import TapedPlayback, recogniser
from benchmarks.recordings import files, hands, kokoro
from benchmarks.recordings.night.script import HOLD, TAP
from benchmarks.recordings.room import mix
from benchmarks.recordings.voices import RATE, seconds_of
from kinito.firmware.news import Reply
from kinito.firmware.replay.recording import open_recording

TELEVISION = "television"


@dataclass
class Scene:
    kind: str
    players: list[str]
    rules: str = "sumas"
    beats: list[dict] = field(default_factory=list)
    score: dict[str, int] = field(default_factory=dict)
    replies: list[str] = field(default_factory=list)

    def fate(self, drinks, replies):
        if any(count > self.score.get(name, 0) for name, count in drinks.items()):
            return "wrong"
        is_whole = all(drinks.get(name) == count for name, count in self.score.items())
        return "right" if is_whole and set(self.replies) <= set(replies) else "short"


def read_scenes(name):
    scenes, players = [], []
    for line in Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines():
        match line.split(maxsplit=1):
            case "table", names:
                players = names.split(", ")
            case "scene", kind:
                scenes.append(Scene(kind, players))
            case "rules", rules:
                scenes[-1].rules = rules
            case "score", drinks:
                scenes[-1].score = {name: int(count) for name, count in map(str.split, drinks.split(", "))}
            case "reply", topics:
                scenes[-1].replies = topics.split()
            case player, deed:
                scenes[-1].beats += [{"player": player, **beat} for beat in _beats(deed)]
    return scenes


def _beats(deed):
    deed, _, text = deed.partition(": ")
    say, uncover = {"what": "say", "role": "talk", "text": text}, {"what": "uncover"}
    match deed.split():
        case "throws", *dice:
            return [{"what": "throw", "dice": [int(face) for face in dice]}, {"what": "look"}]
        case "talk", seconds:
            return [say | {"seconds": int(seconds)}]
        case ["says"]:
            return [say]
        case ["claims"]:
            return [say, {"what": "hand over"}]
        case ["cries"]:
            return [say | {"role": "cry"}, uncover, {"what": "distraction"}]
        case ["lifts" | "shows" as way]:
            return [{"what": "press", "seconds": TAP if way == "lifts" else HOLD}, uncover, {"what": "distraction"}]
        case ["spins"]:
            return [{"what": "ruleta", "on_window": False}]
    raise ValueError(f"A scene cannot act {deed!r}")


def _unscripted(talk, seconds, file):
    """The next clips of `talk`, end to end."""
    sound = np.zeros(0)
    while len(sound) < seconds * RATE:
        clip, rate = soundfile.read(next(talk), always_2d=True)
        sound = np.concatenate([sound, soxr.resample(clip[:, 0] / abs(clip).max(), rate, RATE)])
    soundfile.write(file, sound[: seconds * RATE] * 0.7, RATE)
    return file


def play(scene, folder, seed, voices, room, background, talk, stale=False):
    """What the cup made of it, and the topics of its replies. `folder` keeps what was heard, for the next time."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, voice_of = random.Random(seed), dict(zip([TELEVISION, *scene.players], [voices[-1], *voices], strict=False))
    said, afar, replies = [], [], []

    def speak(beat, at):
        if "seconds" in beat:
            file = _unscripted(talk, beat["seconds"], folder / f"talk-{seed}-{len(said)}.wav")
        else:
            file = kokoro.say(beat["text"], voice_of[beat["player"]])
        (afar if beat["player"] == TELEVISION else said).append((at, None, file))
        return seconds_of(file) + 0.3, {"voice": voice_of.get(beat["player"])}

    stage = DrawnStage(hands.HABITS[seed % 5], speak, rng, unseen={})
    stage.wait(2.5, 3.5)
    timeline = [stage.act(beat) for beat in scene.beats]
    stage.wait(3, 3)
    if (hearing := tapes.load(folder, "hearing", "hearing", stale)) is None:
        throws = [(beat["at"], beat["until"] - 1) for beat in timeline if beat["what"] == "throw"]
        rattles = [(rng.uniform(*span), rng.uniform(0.1, 0.4)) for span in throws for _ in range(25)]
        sound = mix(room, stage.now, said, rattles, background, np.random.default_rng(seed), seated=False, afar=afar)
        files.write_sound(folder, sound)
    files.write_setting(folder, scene.rules, scene.players, "below", stage.presses)
    playback = TapedPlayback(open_recording(folder), stage.now, stage.tape(), hearing, recogniser)
    playback.subscribers.append(lambda news: isinstance(news, Reply) and replies.append(news.topic.value))
    sitting = playback.sitting(scene.kind, {"rounds": [{"began": 0}], "timeline": timeline})
    if hearing is None:
        tapes.save(folder, "hearing", "hearing", playback.tape_of("hearing"))
    return sitting, replies
