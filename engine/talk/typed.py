"""Typed words are understood as if they had been heard without any doubt."""

import re
from functools import lru_cache

from kinito.engine.phrases import UNKNOWN_NAME, Phrase, parse_phrase, without_figures
from kinito.engine.rules import RuleSet
from kinito.engine.talk.grammar import Grammar
from kinito.engine.talk.spelling import sound_of
from kinito.engine.talk.transcript import COMMA, FULL_STOP, MARKS, HeardWord, Spotted, Transcript
from kinito.engine.talk.vocabulary import Vocabulary
from kinito.engine.text import fold, tidy

_MOST_WORDS = 40
_WORD_SECONDS = 0.3
_LIKELIER_THAN_NOT = 0.5

_vocabulary = lru_cache(16)(Vocabulary)


def understand(
    text: str, rules: RuleSet, names: tuple[str, ...] = (), nicknames: tuple[tuple[str, str], ...] = ()
) -> Phrase | None:
    """The one move in the text, or None for talk. A claim that cannot be made here is kept, for the table to refuse."""
    exact = parse_phrase(text, rules)
    if exact and exact.target is None:
        return exact
    if exact and (named := [name for name in names if fold(name) == exact.target]):
        return Phrase(exact.intent, exact.claim, named[0], exact.passing)
    vocabulary = _vocabulary(rules, names, nicknames)
    finds = vocabulary.finds(_transcript(text, vocabulary.sayings))
    moves = {find.best for find in finds if find.chances[find.best] > _LIKELIER_THAN_NOT}
    move = moves.pop() if len(moves) == 1 else None
    is_for_a_stranger = exact and exact.claim and exact.claim.is_kinito
    return exact if is_for_a_stranger and (move is None or move.target in (None, UNKNOWN_NAME)) else move


def _transcript(text: str, sayings: Grammar) -> Transcript:
    texts: list[str] = []
    for clause, mark in re.findall(r"([^,;:.?!…]+)(.?)", text):
        for word in re.findall(r"\w+", tidy(clause).casefold()):
            texts += without_figures(word).split() if word.isdigit() else [word]
        texts.append(COMMA if mark in ",;:" else FULL_STOP)
    words = [HeardWord(word, n * _WORD_SECONDS, (n + 1) * _WORD_SECONDS) for n, word in enumerate(texts)]
    if len(words) > _MOST_WORDS:
        return Transcript()
    spots: dict[int, Spotted] = {}  # the longest at each place
    for place, first in enumerate(words):
        sounds = ""
        for word, following in zip(words[place:], texts[place + 1 :], strict=False):
            sounds += sound_of(word.text)
            if first.text in MARKS or not sayings.after(sounds):
                break
            if word.text not in MARKS and sayings.meanings(sounds):
                spots[place] = Spotted(sounds, place, 1, following in MARKS, first.start, word.end)
    return Transcript(tuple(words), tuple(spots.values()))
