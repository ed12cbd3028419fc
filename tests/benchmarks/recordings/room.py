"""What the cup's microphone hears: claims, table talk, dice, babble and music, in a reverberant room."""

from typing import NamedTuple

import numpy as np
import soxr
from scipy.signal import butter, fftconvolve, firwin2, sosfilt

from benchmarks.recordings.voices import RATE, load, seconds_of, speech

SEATS = 6
AFAR = 7  # dB below the players, as a television is
THUD = 3  # a click stronger than this is the cup, not a die


class Room(NamedTuple):
    reverberation: float  # seconds
    quieter: int  # the background, in dB below a claim
    talking: bool
    loud: bool  # there is music, and friends talk over a claim too


ROOMS = {"quiet": Room(0.4, 30, False, False), "talk": Room(0.6, 18, True, False), "bar": Room(0.8, 10, True, True)}


def mix(name, seconds, said, clicks, background, rng, seated=True, afar=()):
    """`said` and `afar` hold (time, seat, clip), `clicks` (time, strength). Unless `seated`, no sound tells a seat."""
    room, track = ROOMS[name], np.zeros(int((seconds + 8) * RATE))
    seats = [_path_from_seat(room, rng) for _ in range(SEATS)]

    def heard(sound, seat):
        return fftconvolve(sound, seats[seat]) if seated else from_anywhere(sound, room, rng)

    for at, seat, clip in said:
        _add(track, at, heard(speech(clip), seat))
    for at, seat, clip in afar:
        _add(track, at, heard(speech(clip), seat) * 10 ** (-AFAR / 20))
    spans = [(at, at + seconds_of(clip)) for at, _, clip in said]
    for at, sound in _talk(room, seconds, spans, background.talk, heard, rng):
        _add(track, at, sound)
    for at, strength in clicks:
        _add(track, at, _click(strength, rng))
    track = track[: int(seconds * RATE)]
    pools = [background.noises, background.songs] if room.loud else [background.noises]
    for noise in [load(pool[rng.integers(len(pool))]) for pool in pools]:
        looped = np.resize(np.roll(noise, rng.integers(len(noise))), len(track))
        track += looped / looped.std() * 10 ** (-room.quieter / 20) / np.sqrt(len(pools))
    return recorded(track)


def recorded(track):
    return np.clip(sosfilt(butter(2, 120, "high", fs=RATE, output="sos"), track) * 0.05, -1, 1)


def from_anywhere(sound, room, rng):
    """With a pace and pitch, a colouring, a path through the room and a level of its own."""
    sound = soxr.resample(sound, RATE, RATE * rng.uniform(0.97, 1.03))
    colouring = firwin2(65, [0, 250, 600, 1500, 3500, RATE / 2], 10 ** (rng.uniform(-4, 4, 6) / 20), fs=RATE)
    coloured = fftconvolve(sound, colouring, "same")
    level = sound.std() / coloured.std() * 10 ** (rng.uniform(-1, 1) / 20)
    return fftconvolve(coloured * level, _path_from_seat(room, rng))


def _add(track, at, sound):
    part = track[int(at * RATE) : int(at * RATE) + len(sound)]
    part += sound[: len(part)]


def _path_from_seat(room, rng):
    """The impulse response from one player to the microphone."""
    times = np.arange(int(room.reverberation * RATE)) / RATE
    tail = rng.normal(size=len(times)) * 10 ** (-3 * times / room.reverberation) * (times > 0.006)
    tail = sosfilt(butter(1, 3500, fs=RATE, output="sos"), tail)
    response = tail / np.linalg.norm(tail) * 10 ** (-rng.uniform(4, 10) / 20)
    response[0], response[rng.integers(8, 30)] = 1, 0.4  # the voice itself, and off the table
    return response / np.linalg.norm(response) * 10 ** (rng.uniform(-2, 2) / 20)


def _talk(room, seconds, spans, lines, heard, rng):
    """Each line of talk, and when it begins. A talker mostly breaks off for what is said in `spans`."""
    at = rng.uniform(0, 1)
    while room.talking and at < seconds:
        line = speech(lines[rng.integers(len(lines))])
        end = at + len(line) / RATE
        clash = next((span for span in spans if at < span[1] + 0.15 and end > span[0] - 0.15), None)
        if clash and not (room.loud and rng.random() < 0.3):
            cut = int((clash[0] - rng.uniform(0.15, 0.6) - at) * RATE)
            if cut > RATE // 2:
                faded = line[:cut] * np.minimum(1, np.arange(cut)[::-1] / 1600)
                yield at, heard(faded, rng.integers(SEATS))
            at = max(at, clash[1]) + rng.uniform(0.15, 1.0)
        else:
            sound = heard(line, rng.integers(SEATS))
            decibels = rng.uniform(-10, -6) if clash else rng.uniform(-6, 1)
            yield at, sound * 10 ** (decibels / 20)
            at = end + rng.exponential(1.2) + 0.1


def _click(strength, rng):
    times = np.arange(1600) / RATE
    pitch, ring = (rng.uniform(250, 500), 0.02) if strength > THUD else (rng.uniform(1800, 5000), 0.004)
    return 5 * strength * np.exp(-times / ring) * (np.sin(2 * np.pi * pitch * times) + rng.normal(0, 0.5, len(times)))
