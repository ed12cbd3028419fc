"""The pieces of words that the decoder may answer with: those of Whisper's tokens that Spanish needs."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kinito.engine.talk.spelling import sounds_of_piece
from kinito.engine.talk.transcript import MARKS

DATA = Path(__file__).parents[1] / "data"


class Pieces:
    """Numbered as the decoder answers. A piece that begins a word begins with a space."""

    def __init__(self) -> None:
        listed: dict[str, int] = json.loads((DATA / "pieces.json").read_text("utf-8"))
        self.texts, self.tokens = list(listed), list(listed.values())
        self.end = self.texts.index("")
        self.marks = [self.texts.index(mark) for mark in MARKS]
        self.begins_word = np.array([text.startswith(" ") for text in self.texts])
        self.sounds = [sorted(sounds_of_piece(text)) if text.strip().isalpha() else [] for text in self.texts]
        self.by_first_sound: dict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(self.texts), bool))
        for number, sounds in enumerate(self.sounds):
            for sound in sounds:
                self.by_first_sound[sound[0]][number] = True


@cache
def pieces() -> Pieces:
    return Pieces()
