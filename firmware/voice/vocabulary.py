"""The sayings that make a move at one table, and which moves a reading holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, product

from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO, PAIRS, RUNGS
from kinito.engine.phrases import (
    CRIES,
    FIXED_PHRASES,
    RISING_WORDS,
    TARGET_WORDS,
    UNKNOWN_NAME,
    Intent,
    Phrase,
    spellings,
)
from kinito.engine.rules import RuleSet
from kinito.engine.text import fold
from kinito.firmware.voice.recogniser import FULL_STOP, MARKS, Reading, Spot, Word
from kinito.firmware.voice.spelling import sound_of
from kinito.firmware.voice.wording import Kind, Setting

# A bare "paso" is one weak sound away from both "vaso" and "pasa".
_AT_MOST = {"paso": 0.6}
# Names are spelled in many ways, so a seated player wins with this little of what follows "kinito para".
_NAME_ENOUGH = 0.002
# The model has never met a table's own words, so it finds them this many times less likely than they are.
_ALIAS_ODDS = 100
# It is too ready to make a pair of "cuatro", "trece" or "haces".
_BARE_PAIR_ODDS = 0.15
_SAID = 0.3
_ANOTHER_BREATH = 0.5  # seconds of silence after which a word no longer leads into the next
_SAME_WORD = 0.08  # seconds by which neighbouring words may seem to overlap


@dataclass(frozen=True)
class Find:
    """A stretch of speech that may be a move. What its chances leave of 1 is the chance of table talk."""

    chances: Mapping[Phrase, float]
    start: float
    end: float
    spoken: float  # the chance that the words were said, whether as a move or in talk

    @property
    def best(self) -> Phrase:
        return max(self.chances, key=lambda phrase: self.chances[phrase])

    def overlaps(self, other: "Find") -> bool:
        shorter = min(self.end - self.start, other.end - other.start)
        return min(self.end, other.end) - max(self.start, other.start) > min(_SAME_WORD, shorter / 2)


@dataclass(frozen=True)
class _Meaning:
    phrase: Phrase
    kind: Kind
    odds: float = 1


def _rungs(rules: RuleSet) -> list[str]:
    """The ladder, and the pairs and two-figure throws that a house leaves out of it, for the table to refuse."""
    in_tens = any(rung.isdigit() for rung in rules.ladder)
    return [rung for rung in RUNGS if rung in rules.ladder or rung in PAIRS or (in_tens and rung.isdigit())]


def _kind_of(way: str) -> Kind:
    if way in (*PAIRS, "ases"):
        return Kind.PAIR
    return Kind.JARGON if way.startswith("pareja") or way.endswith("nito") else Kind.NUMBER


def _meanings(
    rules: RuleSet, names: tuple[str, ...], aliases: Mapping[str, tuple[str, ...]]
) -> Iterator[tuple[str, _Meaning]]:
    for saying, intent in (FIXED_PHRASES | CRIES).items():
        everyday = intent is Intent.PASS_ON or saying == "regla"
        yield saying, _Meaning(Phrase(intent), Kind.ALONE if everyday else Kind.CRY)
    for rung in _rungs(rules):
        usual = [way for way in spellings(rung, rules) if not way[-1].isdigit()]  # the model writes numbers out
        for way in filter(sound_of, (*usual, *aliases.get(rung, ()))):
            odds = _ALIAS_ODDS if way not in usual else _BARE_PAIR_ODDS if _kind_of(way) is Kind.PAIR else 1
            plain = Phrase(Intent.CLAIM, Claim(rung))
            yield way, _Meaning(plain, _kind_of(way), odds)
            for words in RISING_WORDS:
                yield f"{way} {words}", _Meaning(Phrase(Intent.CLAIM, Claim(rung, True)), Kind.JARGON, max(1, odds))
            if rung == KINITO:
                yield f"{way} {TARGET_WORDS[0]}", _Meaning(replace(plain, target=UNKNOWN_NAME), Kind.JARGON, odds)
                yield f"{way} {TARGET_WORDS[0]} ti", _Meaning(plain, Kind.JARGON, odds)
                for word, name in product(TARGET_WORDS, filter(sound_of, names)):
                    yield f"{way} {word} {name}", _Meaning(replace(plain, target=name), Kind.JARGON, odds)


class Vocabulary:
    def __init__(self, rules: RuleSet, names: tuple[str, ...], aliases: Mapping[str, tuple[str, ...]]) -> None:
        self.rules, self.names = rules, names
        # Two spellings of one sound would be counted twice.
        distinct: dict[tuple[str, Phrase], tuple[str, _Meaning]] = {}
        for saying, meaning in _meanings(rules, names, aliases):
            distinct.setdefault((sound_of(saying), meaning.phrase), (saying, meaning))
        self._meanings = dict(distinct.values())
        self.sayings = frozenset(self._meanings)
        self._openings = {
            sound_of(" ".join(words[:n])) for words in map(str.split, self.sayings) for n in range(1, len(words))
        }

    def may_go_on(self, reading: Reading, since: float) -> float | None:
        """When the reading's last words began, if they are the first half of a saying and not long over."""
        words = [word for word in reading.words if word.text not in MARKS][-4:]
        if words and words[-1].end < since:
            return None
        tails = (words[first:] for first in range(len(words)))
        return next(
            (tail[0].start for tail in tails if sound_of(" ".join(w.text for w in tail)) in self._openings), None
        )

    def finds(self, reading: Reading) -> list[Find]:
        """In order. Sayings that overlap make one find."""
        finds: list[Find] = []
        for _, spots in groupby(sorted(reading.spots, key=lambda spot: spot.place), lambda spot: spot.place):
            find = self._at_one_place(list(spots), reading)
            if finds and finds[-1].overlaps(find):
                find = _either(finds.pop(), find)
            if finds and finds[-1].best.intent is Intent.PASS_ON and find.best.passing and find.spoken > _SAID:
                find = replace(find, start=finds.pop().start)  # "lo paso, ocho" is one move
            finds.append(find)
        return finds

    def _at_one_place(self, spots: list[Spot], reading: Reading) -> Find:
        exact = self._without_longer(spots)
        raised = {spot: chance * self._meanings[spot.saying].odds for spot, chance in exact.items()}
        everything = max(1 - sum(exact.values()), 0) + sum(raised.values())
        chances: dict[Phrase, float] = defaultdict(float)
        for spot, chance in raised.items():
            meaning, setting = self._meanings[spot.saying], _setting(spot, reading)
            phrase = meaning.phrase
            if phrase.claim:
                phrase = replace(phrase, passing=setting.is_passing, correcting=setting.is_correcting)
            chances[phrase] += (
                chance / everything * setting.chance_of_a_move(meaning.kind) * _AT_MOST.get(spot.saying, 1)
            )
        _share_among_names(chances)
        likeliest = max(raised, key=lambda spot: raised[spot])
        return Find(chances, likeliest.start, likeliest.end, sum(raised.values()) / everything)

    def _without_longer(self, spots: list[Spot]) -> dict[Spot, float]:
        """The chance of "ocho" includes that of "ocho y subiendo", which has to come off it."""
        exact: dict[Spot, float] = {}
        for spot in sorted(spots, key=lambda spot: -len(spot.saying)):
            longer = sum(chance for other, chance in exact.items() if other.saying.startswith(f"{spot.saying} "))
            exact[spot] = max(spot.chance - longer, 1e-9)
        return exact


def _setting(spot: Spot, reading: Reading) -> Setting:
    before, rest = reading.words[: spot.place], reading.words[spot.place :]
    within = [n for n, word in enumerate(rest) if word.text not in MARKS and word.start + word.end < 2 * spot.end]
    after = rest[within[-1] + 1 :] if within else rest
    if before and before[-1].text not in MARKS and spot.start - before[-1].end > _ANOTHER_BREATH:
        before = (*before, Word(FULL_STOP, spot.start, spot.start))
    return Setting([fold(word.text) for word in before], [fold(word.text) for word in after], spot.pause)


def _either(first: Find, later: Find) -> Find:
    """The later one counts only as far as the first was not said: "cuatros" does not add to "pareja de cuatros"."""
    left, chances = max(0, 1 - first.spoken), defaultdict(float, first.chances)
    for phrase, chance in later.chances.items():
        chances[phrase] += chance * left
    likelier = first if first.spoken >= later.spoken * left else later
    return Find(chances, likelier.start, likelier.end, first.spoken + later.spoken * left)


def _share_among_names(chances: dict[Phrase, float]) -> None:
    """Share the chance of "kinito para …" between the players and a name that is nobody's."""
    named = [phrase for phrase in chances if phrase.target is not None]
    anybody = sum(chances[phrase] for phrase in named)
    weights = {phrase: chances[phrase] * (_NAME_ENOUGH if phrase.target == UNKNOWN_NAME else 1) for phrase in named}
    for phrase in named:
        chances[phrase] = anybody * weights[phrase] / sum(weights.values())
