"""The sounds that a recording is mixed from. Their folder holds clips/ with a labels.csv, talk/, noise/ and music/."""

from functools import cache
from typing import NamedTuple

import numpy as np
import soundfile

from benchmarks.material import labels, sounds_in

RATE = 16000
HELD_OUT_FROM = 1000  # seeds from here on have other speakers than those below, so that nothing is tuned on them
HELD_OUT_SYNTHETIC = ["em_santa", "if_sara", "im_nicola", "hf_alpha", "hm_omega", "pf_dora"]
_HELD_OUT = {*HELD_OUT_SYNTHETIC, "avatar_co", "bingo-01", "boostudy-01", *(f"digits-{n}" for n in range(15, 31))}
CRIES = ["mentira", "levanto", "no me lo creo", "a ver, levanto"]


class Background(NamedTuple):
    talk: list
    noises: list
    songs: list


def labelled_clips(voices):
    return [row | {"file": voices / "clips" / row["file"]} for row in labels(voices / "clips")]


def clips_for(seed, voices):
    """Those of the seed's half of the speakers, or all of them if they are none that we know."""
    clips = labelled_clips(voices)
    return [clip for clip in clips if (clip["speaker"] in _HELD_OUT) == (seed >= HELD_OUT_FROM)] or clips


def backgrounds(voices, clips):
    """One line of talk in ten is a sentence like "llevo siete vasos"."""
    talk, noises, songs = (sounds_in(voices / name) for name in ("talk", "noise", "music"))
    decoys = [c["file"] for c in clips if not c["claim"] and c["kind"] == "phrase" and c["text"] not in CRIES]
    return Background(talk + [decoys[n % len(decoys)] for n in range(len(talk) // 9)], noises, songs)


@cache
def load(path):
    sound, rate = soundfile.read(path, dtype="float32")
    if rate != RATE or sound.ndim != 1:
        raise SystemExit(f"{path} must be 16 kHz mono")
    return sound


@cache
def speech(path):
    """The clip with its silent ends cut off, at unit power while it is spoken."""
    sound = load(path)
    power = np.convolve(sound**2, np.ones(320) / 320, "same")
    active = power > power.max() / 300
    loud = np.flatnonzero(active)
    return sound[max(0, loud[0] - 800) : loud[-1] + 800] / np.sqrt(power[active].mean())


def seconds_of(path):
    return len(speech(path)) / RATE
