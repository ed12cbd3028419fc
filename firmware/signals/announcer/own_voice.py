"""Keeps the cup from believing its own voice, or a phone's, without going deaf.

The sound of each line is cancelled on its way to the ear. Should enough get through to be understood, it is dropped
for being what a sentence could be taken for, at the moment it was sounding, or for being no more than what the
cancelling left. The microphone is never muted.
"""

import math
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import soxr

from kinito.engine.phrases import Phrase
from kinito.firmware.devices import loudspeaker
from kinito.firmware.devices.microphone import Block, Microphone
from kinito.firmware.inputs import Heard, Input
from kinito.firmware.signals.announcer.cancelling import Canceller, Echo
from kinito.firmware.signals.announcer.clips import ends_of
from kinito.firmware.signals.announcer.likeness import sounds_like
from kinito.firmware.signals.announcer.lines import Line, Sentence
from kinito.firmware.signals.announcer.manners import Manners
from kinito.firmware.voice.sound import RATE, Samples

LATEST_SECONDS = 1.5  # from handing a line to a voice until it is heard: Wi-Fi, a slow phone, a Bluetooth speaker
_EARLY_SECONDS = 0.1  # the microphone's clock is only this good
_USUAL_DELAY_SECONDS = 0.3
_SHORTEST_SECONDS = 0.3  # that anything is said in
_LINES_REMEMBERED = 12
_OUTLASTING_SECONDS = 0.25  # what goes on so long after a line has a player in it
_RESIDUE = 0.04  # of the sound's power: when cancelling leaves less, nobody spoke over the line
_BLOCKS_REMEMBERED = 400  # about twelve seconds


@dataclass(frozen=True)
class _Spoken:
    line: Line
    ends: list[float]  # of its sentences
    echo: Echo

    def starts(self) -> list[tuple[float, float]]:
        """The earliest and the latest that each copy began. With none found, one is supposed."""
        supposed = self.echo.earliest, self.echo.earliest + _EARLY_SECONDS + _USUAL_DELAY_SECONDS
        return [(at, at) for at in self.echo.copies.values()] or [supposed]

    def overlap(self, began: float, ended: float, start: float = 0, end: float = math.inf) -> float:
        """The most seconds that a stretch shares with one copy, or with that part of it."""
        end = min(end, self.echo.seconds)
        return max(min(late + end, ended) - max(early + start, began) for early, late in self.starts())

    def under(self, began: float, ended: float) -> Iterator[Sentence]:
        """The sentences that fill half of a stretch, or half of which it holds."""
        for sentence, start, end in zip(self.line.sentences, [0, *self.ends], self.ends, strict=False):
            if (
                start < self.echo.seconds
                and self.overlap(began, ended, start, end) > min(ended - began, end - start) / 2
            ):
                yield sentence

    def is_outlasted(self, ended: float) -> bool:
        return all(ended > late + self.echo.seconds + _OUTLASTING_SECONDS for _, late in self.starts())


class OwnVoice:
    """`clean` belongs to the ear's thread. Any thread may call the rest."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spoken: dict[tuple[int, str], _Spoken] = {}  # by line and language; replaced, never changed
        self._canceller = Canceller()
        self._fed: deque[float] = deque()  # the energy of each block that the canceller holds
        self._energies: tuple[tuple[float, float, float], ...] = ()  # of each block lately: when, before and after
        self.manners = Manners()

    def expect(self, line: Line, language: str, sound: Samples, at: float) -> None:
        """A voice is given this line, at the loudspeaker's rate."""
        with self._lock:
            if known := self._spoken.get((line.id, language)):
                known.echo.latest = max(known.echo.latest, at + LATEST_SECONDS)
                return
            echo = Echo(soxr.resample(sound, loudspeaker.RATE, RATE), at - _EARLY_SECONDS, at + LATEST_SECONDS)
            kept = list(self._spoken.items())[1 - _LINES_REMEMBERED :]
            self._spoken = {**dict(kept), (line.id, language): _Spoken(line, ends_of(line.sentences, language), echo)}

    def cut_short(self, at: float) -> None:
        """Every voice stops what it was saying. One that began late stops as late."""
        for spoken in self._spoken.values():
            spoken.echo.cut(at - spoken.echo.earliest + _USUAL_DELAY_SECONDS)

    def clean(self, block: Block) -> list[Block]:
        """The same blocks, up to a third of a second late while a line may be sounding."""
        self._fed.append(_energy(block))
        blocks = self._canceller.feed(block, [spoken.echo for spoken in self._spoken.values()])
        for clean in blocks:
            self.manners.listen(clean)
            self._energies = (*self._energies[-_BLOCKS_REMEMBERED:], (clean.at, self._fed.popleft(), _energy(clean)))
        return blocks

    def takes(self, message: Input, began: float) -> bool:
        """For `TableInbox.divert`: whether this is likely to be a line, and no player."""
        if not isinstance(message, Heard):
            return False
        ended = began + max(message.seconds, _SHORTEST_SECONDS)
        lines = self._spoken.values()
        if not message.candidates:
            return any(spoken.overlap(began, ended) > (ended - began) / 2 for spoken in lines)
        return any(self._is_line(spoken, message.candidates[0].phrase, began, ended) for spoken in lines)

    def _is_line(self, spoken: _Spoken, phrase: Phrase, began: float, ended: float) -> bool:
        is_alike = any(sounds_like(sentence, phrase) for sentence in spoken.under(began, ended))
        # An answer may begin on the question's heels, so that the ear takes both for one stretch.
        if spoken.is_outlasted(ended) and self._share_left(ended - _OUTLASTING_SECONDS, ended) > 0.5:
            return is_alike and phrase.claim is not None
        return is_alike or (spoken.overlap(began, ended) > 0 and self._share_left(began, ended) < _RESIDUE)

    def _share_left(self, began: float, ended: float) -> float:
        within = [(before, after) for at, before, after in self._energies if began <= at < ended]
        heard = sum(before for before, _ in within)
        return sum(after for _, after in within) / heard if heard else 1

    def microphone(self, microphone: Microphone) -> Microphone:
        return _CleanMicrophone(microphone, self)


def _energy(block: Block) -> float:
    return float(block.samples @ block.samples)


class _CleanMicrophone:
    def __init__(self, microphone: Microphone, own_voice: OwnVoice) -> None:
        self._microphone, self._own_voice = microphone, own_voice
        self._ready: deque[Block] = deque()

    def open(self) -> None:
        self._microphone.open()

    def read(self) -> Block | None:
        if not self._ready and (block := self._microphone.read()):
            self._ready += self._own_voice.clean(block)
        return self._ready.popleft() if self._ready else None

    def close(self) -> None:
        self._microphone.close()
