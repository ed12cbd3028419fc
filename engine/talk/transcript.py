"""The likeliest words of some speech, and the sayings that may be among them. Times are in seconds."""

from dataclasses import dataclass, replace
from itertools import pairwise

# These stand among the words: a breath within one person's turn, and the end of the turn.
COMMA, FULL_STOP = ",", "."
MARKS = (COMMA, FULL_STOP)
_A_WORD = 0.5  # seconds


@dataclass(frozen=True)
class HeardWord:
    text: str
    start: float
    end: float
    chance: float = 1  # given the words before it

    def is_among(self, words: tuple["HeardWord", ...]) -> bool:
        """Whether another reading of the same sound has this word too."""
        return any(one.text == self.text and one.start < self.end and self.start < one.end for one in words)


@dataclass(frozen=True)
class Spotted:
    """A saying that may have been said in place of the words from `place` on."""

    sounds: str
    place: int
    chance: float  # that the speech goes on with it, given the words before, and not with a longer saying
    pause: float  # the chance that a mark, or nothing, comes after it
    start: float
    end: float


@dataclass(frozen=True)
class Transcript:
    words: tuple[HeardWord, ...] = ()  # the likeliest, in lower case
    spots: tuple[Spotted, ...] = ()

    def moved(self, by: float) -> "Transcript":
        return Transcript(
            tuple(replace(word, start=word.start + by, end=word.end + by) for word in self.words),
            tuple(replace(spot, start=spot.start + by, end=spot.end + by) for spot in self.spots),
        )

    def with_turn(self, words: tuple[HeardWord, ...]) -> "Transcript":
        """These words too, as a turn of their own. Spots are left out, since their places no longer hold."""
        if not words:
            return self
        start, end = words[0].start, words[-1].end
        place = sum(word.start < start for word in self.words)
        turn = HeardWord(FULL_STOP, start, start), *words, HeardWord(FULL_STOP, end, end)
        return Transcript((*self.words[:place], *turn, *self.words[place:]))

    def drawn_together(self, longest_pause: float) -> "Transcript":
        """The model may time a word's start at any earlier sound. With no mark between, the next word is close by."""
        words, spots = list(self.words), list(self.spots)
        for place, (word, following) in reversed(list(enumerate(pairwise(words)))):
            if not {word.text, following.text} & set(MARKS) and following.start - word.start > longest_pause + _A_WORD:
                start = following.start - _A_WORD
                words[place] = replace(word, start=start, end=following.start)
                spots = [
                    replace(one, start=start, end=max(one.end, following.start)) if one.place == place else one
                    for one in spots
                ]
        return Transcript(tuple(words), tuple(spots))
