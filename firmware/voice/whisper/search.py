"""Follows the likeliest words through a window, and branches off at each of them into every saying that could begin.

The branches ride in the same calls of the decoder as the words do, at little cost: its time goes on reading weights.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kinito.engine.talk.grammar import Grammar
from kinito.engine.talk.transcript import MARKS, HeardWord, Spotted, Transcript
from kinito.firmware.voice.whisper.pieces import pieces

# A row for each token: the chances of the pieces that follow, and where in the sound the decoder looked for them.
Answers = tuple[NDArray[np.float32], NDArray[np.float32]]
Advance = Callable[[list[int], list[tuple[int, ...]]], Answers]

_MOST_BRANCHES = 9  # besides those that follow the likeliest words
_HOPELESS = 1e-3  # a branch's chance, times the odds that the grammar gives it
_MOST_PIECES_TRIED = 16
_ODDS_A_PIECE = 10  # about the most that one piece adds
_PIECES_A_SECOND = 9  # any more is the decoder repeating itself
_MOST_STEPS = 48
_LOOK_SECONDS = 0.02
_LOOK_REACH = 15  # looks on each side of the strongest that belong to the same piece

# The sounds that some pieces may stand for. There can be several: a last "c" may turn out hard or soft.
_Spelled = frozenset[str]
_NOTHING = frozenset([""])
_Path = tuple[int, ...]


class Tree:
    """Which pieces can follow the sounds spelled so far, on the way to some saying."""

    def __init__(self, sayings: Grammar) -> None:
        self.sayings, self._pieces = sayings, pieces()

    def after(self, spelled: _Spelled, worth: NDArray[np.float32]) -> Iterator[tuple[int, _Spelled, float]]:
        """Each piece that is worth trying, what is spelled once it is added, and the grammar's odds for that."""
        known, fitting = self._pieces, np.zeros(len(worth), bool)
        prefixes = [prefix for sounds in spelled if (prefix := self.sayings.after(sounds))]
        for sound in {sound for prefix in prefixes for sound in prefix.onward}:
            fitting |= known.by_first_sound[sound]
        if spelled == _NOTHING:
            fitting &= known.begins_word
        elif any(prefix.is_between_words for prefix in prefixes):
            yield from ((mark, spelled, max(prefix.odds for prefix in prefixes)) for mark in known.marks)
        options = np.flatnonzero(fitting & (worth * _ODDS_A_PIECE > _HOPELESS))
        for piece in options[np.argsort(-worth[options])[:_MOST_PIECES_TRIED]]:
            longer = (start + sound for start in spelled for sound in known.sounds[piece])
            if odds := {sounds: prefix.odds for sounds in longer if (prefix := self.sayings.after(sounds))}:
                yield int(piece), frozenset(odds), max(odds.values())


@dataclass(frozen=True)
class _Branch:
    path: _Path  # every piece from the start of the window
    spelled: _Spelled
    place: int
    chance: float
    start: float
    end: float
    odds: float = 1
    shorter: tuple[str, bool] | None = None  # the last whole saying on its way, and whether a mark followed that


@dataclass
class _Tally:
    """Adds up the spellings of one saying at one place. The times are those of the likeliest."""

    chance: float = 0
    paused: float = 0
    best: tuple[float, float, float] = field(default=(0, 0, 0))


def _span(looks: NDArray[np.float32]) -> tuple[float, float]:
    peak = int(np.convolve(looks, np.ones(5), "same").argmax())
    first = max(0, peak - _LOOK_REACH)
    shares = np.cumsum(looks[first : peak + _LOOK_REACH])
    start, end = first + np.searchsorted(shares, shares[-1] * np.array([0.1, 0.9]))
    return float(start * _LOOK_SECONDS), float((end + 1) * _LOOK_SECONDS)


class Decoding:
    def __init__(self, tree: Tree, preamble: list[int], seconds: float) -> None:
        self._tree, self._preamble, self._pieces = tree, preamble, pieces()
        self._most_pieces = 3 + seconds * _PIECES_A_SECOND
        self._words: list[HeardWord] = []
        self._tallies: dict[tuple[int, str], _Tally] = defaultdict(_Tally)

    def run(self, advance: Advance) -> Transcript:
        known = len(self._preamble)
        chances, looks = advance(self._preamble, [tuple(range(place)) for place in range(known)])
        answers = {_Path(): (chances[-1], _span(looks[-1]))}
        histories = {_Path(): tuple(range(known))}  # where each path's tokens are in the decoder's past
        likeliest: _Path | None = ()
        branches: list[_Branch] = []
        for _ in range(_MOST_STEPS):
            if likeliest is not None:
                following, span = answers[likeliest]
                branches.append(_Branch(likeliest, _NOTHING, len(self._words), 1, *span))
                likeliest = self._write(likeliest, following, span)
            longer = [onward for branch in branches for onward in self._grow(branch, *answers[branch.path])]
            best = dict.fromkeys(one.path for one in sorted(longer, key=lambda one: -one.chance * one.odds))
            others = [path for path in best if path != likeliest][:_MOST_BRANCHES]
            paths = sorted([*others, likeliest] if likeliest else others)
            branches = [branch for branch in longer if branch.path in paths]
            if not paths:
                break
            tokens = [self._pieces.tokens[path[-1]] for path in paths]
            chances, looks = advance(tokens, [histories[path[:-1]] for path in paths])
            answers = {path: (chances[row], _span(looks[row])) for row, path in enumerate(paths)}
            histories = {path: (*histories[path[:-1]], known + row) for row, path in enumerate(paths)}
            known += len(paths)
        spots = (
            Spotted(sounds, place, tally.chance, min(1, max(0, tally.paused / tally.chance)), *tally.best[1:])
            for (place, sounds), tally in self._tallies.items()
            if tally.chance * max(1, *self._tree.sayings.meanings(sounds).values()) > _HOPELESS
        )
        return Transcript(tuple(self._words), tuple(spots))

    def _write(self, path: _Path, following: NDArray[np.float32], span: tuple[float, float]) -> _Path | None:
        """Add the likeliest piece to the words. None once they are over."""
        piece, chance = int(following.argmax()), float(following.max())
        if piece == self._pieces.end or len(path) > self._most_pieces:
            return None
        text, last = self._pieces.texts[piece], self._words[-1] if self._words else None
        if last and [word.text for word in self._words[-2:]] == [text.strip()] * 2 and sum(span) < 2 * last.end:
            return None  # it is writing the same sound down again and again
        if last and text in MARKS:
            self._words.append(HeardWord(text, last.end, last.end))
        elif last and last.text not in MARKS and not text.startswith(" "):
            self._words[-1] = HeardWord(last.text + text, last.start, max(last.end, span[1]), last.chance * chance)
        else:
            self._words.append(HeardWord(text.strip(), *span, chance))
        return (*path, piece)

    def _grow(self, branch: _Branch, following: NDArray[np.float32], span: tuple[float, float]) -> Iterator[_Branch]:
        """Count the saying that the branch has spelled, if any, and go on to longer ones."""
        marks = self._pieces.marks
        after_mark = bool(branch.path) and branch.path[-1] in marks and branch.spelled != _NOTHING
        whole = None if after_mark else next(filter(self._tree.sayings.meanings, sorted(branch.spelled)), None)
        if whole:
            self._count(branch, whole, following)
        for piece, spelled, odds in self._tree.after(branch.spelled, following * (branch.chance * branch.odds)):
            chance, is_mark = branch.chance * float(following[piece]), piece in marks
            if chance * odds > _HOPELESS and not (after_mark and is_mark):
                shorter = (whole, is_mark) if whole and (is_mark or self._pieces.begins_word[piece]) else branch.shorter
                end = branch.end if is_mark else max(branch.end, span[1])
                yield _Branch((*branch.path, piece), spelled, branch.place, chance, branch.start, end, odds, shorter)

    def _count(self, branch: _Branch, sounds: str, following: NDArray[np.float32]) -> None:
        paused = branch.chance * float(following[[*self._pieces.marks, self._pieces.end]].sum())
        chance = paused + branch.chance * float(following[self._pieces.begins_word].sum())
        tally = self._tallies[branch.place, sounds]
        tally.chance, tally.paused = tally.chance + chance, tally.paused + paused
        tally.best = max(tally.best, (chance, branch.start, branch.end))
        if branch.shorter:  # what was counted for "ocho" included "ocho y subiendo"
            shorter, was_paused = self._tallies[branch.place, branch.shorter[0]], branch.shorter[1]
            shorter.chance, shorter.paused = shorter.chance - chance, shorter.paused - chance * was_paused
