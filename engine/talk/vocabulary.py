"""Which moves a reading holds, at one table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby

from kinito.engine.phrases import NOBODY, SPEAKER, UNKNOWN_NAME, Intent, Phrase
from kinito.engine.rules import RuleSet
from kinito.engine.talk.gists import gist_of
from kinito.engine.talk.names import ways_to_call
from kinito.engine.talk.sayings import grammar_of, meaning_of, sounds_of_the_game
from kinito.engine.talk.spelling import sound_of
from kinito.engine.talk.transcript import FULL_STOP, MARKS, HeardWord, Spotted, Transcript
from kinito.engine.talk.wording import A_NAME, AGAIN, SayingKind, Setting, as_judged, is_left_hanging, opener_like

_DOUBTFUL = 0.6  # the most for a saying that is tagged so
# Names are spelled in many ways, so a seated player wins with this little of what follows "kinito para".
_NAME_ENOUGH = 0.03
# The model is surer of one name against another than it should be.
_NAME_DOUBT = 0.75
_SAID = 0.3
_GIST, _WELL_HEARD = 0.85, 0.5  # the most for words that fit no saying, if each of them is this likely
_SPELLED_RIGHT = 0.9  # a word that is less likely may be a filler with one sound wrong
_BESIDE = 0.95  # that a name beside a kinito is its target
_ANOTHER_BREATH = 0.5  # seconds of silence after which a word no longer leads into the next
_SAME_WORD = 0.08  # seconds by which neighbouring words may seem to overlap
_LONGEST_HALF = 9  # words
_NO_TAKES_BACK = (Intent.CLAIM, Intent.DRINKER, Intent.NAME)  # "no bebe Ana" is taken for "no, bebe Ana"
_CORRECTABLE = (*_NO_TAKES_BACK, Intent.TURN, Intent.FINE, Intent.BREACH, Intent.HAND_OUT)


@dataclass(frozen=True)
class Find:
    """A stretch of speech that may be a move. What its chances leave of 1 is the chance of table talk."""

    chances: Mapping[Phrase, float]
    start: float
    end: float
    spoken: float  # the chance that the words were said, whether as a move or in talk
    kind: SayingKind  # of the likeliest saying

    @property
    def best(self) -> Phrase:
        return max(self.chances, key=lambda phrase: self.chances[phrase])

    def overlaps(self, other: "Find") -> bool:
        shorter = min(self.end - self.start, other.end - other.start)
        return min(self.end, other.end) - max(self.start, other.start) > min(_SAME_WORD, shorter / 2)


@dataclass(frozen=True)
class _Said:
    spot: Spotted
    phrase: Phrase
    kind: SayingKind
    chance: float
    most: float


class Vocabulary:
    def __init__(
        self,
        rules: RuleSet,
        names: tuple[str, ...] = (),
        nicknames: tuple[tuple[str, str], ...] = (),
        guests: tuple[str, ...] = (),
        aliases: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        players = ways_to_call(names, nicknames, sounds_of_the_game())
        self._names = {sound_of(way) for way, _, weight in players}
        newcomers = [(guest, guest, 1.0) for guest in guests if sound_of(guest) not in map(sound_of, names)]
        self.sayings = grammar_of(rules, players, newcomers, aliases or {})

    def may_go_on(self, transcript: Transcript, since: float) -> float | None:
        """When the last words began, if they are the first half of a saying and not long over."""
        words = [word for word in transcript.words if word.text not in MARKS][-_LONGEST_HALF:]
        if words and words[-1].end < since:
            return None
        for first, word in enumerate(words):
            sounds = "".join(sound_of(word.text) for word in words[first:])
            if sounds and (prefix := self.sayings.after(sounds)) and prefix.is_between_words:
                return word.start
        return None

    def finds(self, transcript: Transcript, earlier: Sequence[HeardWord] = ()) -> list[Find]:
        """In order. Sayings that overlap make one find. `earlier` words were heard just before the transcript."""
        by_place = groupby(sorted(_within_turns(transcript), key=lambda spot: spot.place), lambda spot: spot.place)
        places = [said for _, spots in by_place if (said := self._said(list(spots)))]
        clear = [said[0] for said in places if said[0].chance > _SAID]
        finds: list[Find] = []
        for said in places:
            find = self._weighed(said, transcript, earlier, clear)
            if finds and finds[-1].overlaps(find):
                find = _either(finds.pop(), find)
            if finds and finds[-1].best.intent is Intent.PASS_ON and find.best.passing and find.spoken > _SAID:
                find = replace(find, start=finds.pop().start)  # "lo paso, ocho" is one move
            finds.append(find)
        for gist in self._gists([*earlier, *transcript.words], len(earlier), clear):
            rivals = (find for find in filter(gist.overlaps, finds) if find.kind is not SayingKind.BARE)
            is_said = any(find.chances.get(gist.best, 0) > gist.spoken for find in filter(gist.overlaps, finds))
            if not is_said and all(sum(find.chances.values()) < gist.spoken for find in rivals):
                finds = [*(find for find in finds if not gist.overlaps(find)), gist]
        return sorted(finds, key=lambda find: find.start)

    def _gists(self, words: list[HeardWord], first_new: int, clear: list[_Said]) -> Iterator[Find]:
        """What the likeliest words of each turn come to. They are as sure as the least sure of them."""
        named = [one for one in clear if _is_a_player(one.phrase)]
        for _, numbered in groupby(enumerate(words), lambda item: item[1].text == FULL_STOP):
            places, turn = zip(*numbered, strict=True)
            player = next((one for one in named[::-1] if one.spot.place + first_new in places), None)
            texts, sureness = list[str](), [player.chance if player else 1]
            for word in turn:
                if player and player.spot.start <= (word.start + word.end) / 2 <= player.spot.end:
                    texts += [A_NAME] * (A_NAME not in texts)
                else:
                    texts.append(self._judged(word))
                    sureness.append(word.chance / _WELL_HEARD)
            if places[-1] >= first_new and (gist := gist_of(texts)):
                phrase, has_target = gist
                if has_target and not player:
                    continue
                is_correcting = phrase.intent in _CORRECTABLE and texts[0] == "no"
                target = player.phrase.target if player and has_target else None
                chance = _GIST * min(sureness)
                phrase = replace(phrase, target=target, correcting=is_correcting)
                yield Find({phrase: chance}, turn[0].start, turn[-1].end, chance, SayingKind.ALONE)

    def _judged(self, word: HeardWord) -> str:
        return A_NAME if sound_of(word.text) in self._names else as_judged(word.text)

    def _said(self, spots: list[Spotted]) -> list[_Said]:
        """How likely each saying is to be what was said at one place, the likeliest first."""
        said = []
        for spot in spots:
            meanings = {}
            for tags, odds in sorted(self.sayings.meanings(spot.sounds).items(), key=lambda item: item[1]):
                if meaning := meaning_of(tags):
                    meanings[meaning[0]] = meaning[1], odds, _DOUBTFUL if ("doubtful", "") in tags else 1
            for phrase, (kind, odds, most) in meanings.items():
                said.append(_Said(spot, phrase, kind, spot.chance * odds / len(meanings), most))
        everything = max(1 - sum(spot.chance for spot in spots), 0) + sum(one.chance for one in said)
        return sorted((replace(one, chance=one.chance / everything) for one in said), key=lambda one: -one.chance)

    def _weighed(
        self, said: list[_Said], transcript: Transcript, earlier: Sequence[HeardWord], clear: list[_Said]
    ) -> Find:
        chances: dict[Phrase, float] = defaultdict(float)
        for one in said:
            setting = self._setting(one, transcript, earlier, clear)
            phrase, chance = one.phrase, one.chance * one.most * setting.chance_of_a_move(one.kind)
            if phrase.intent in _CORRECTABLE:
                passing = phrase.intent is Intent.CLAIM and (phrase.passing or setting.is_passing)
                phrase = replace(phrase, passing=passing, correcting=phrase.correcting or setting.is_correcting)
            is_deniable = phrase.intent not in (*_NO_TAKES_BACK, Intent.UNDO) and not one.spot.sounds.startswith("no")
            if setting.is_denied and is_deniable:
                chance *= _DOUBTFUL * (phrase.intent in _CORRECTABLE)  # the comma of "no, le toca a Bea" is often lost
            if phrase.claim and phrase.claim.is_kinito and phrase.target in (None, UNKNOWN_NAME):
                for name, share in _named_beside(one.spot, transcript, clear).items():
                    chances[replace(phrase, target=name)] += chance * share
                    chance *= 1 - share
            chances[phrase] += chance * (_SAID if phrase.target and setting.has_another_name else 1)
        _share_among_names(chances)
        return Find(chances, said[0].spot.start, said[0].spot.end, sum(one.chance for one in said), said[0].kind)

    def _setting(
        self, said: _Said, transcript: Transcript, earlier: Sequence[HeardWord], clear: list[_Said]
    ) -> Setting:
        spot = said.spot
        before, rest = [*earlier, *transcript.words[: spot.place]], transcript.words[spot.place :]
        within = [n for n, word in enumerate(rest) if word.text not in MARKS and word.start + word.end < 2 * spot.end]
        after = rest[within[-1] + 1 :] if within else rest
        unmarked = [*dropwhile(lambda word: word.text in MARKS, before[::-1])][::-1]
        gap = spot.start - unmarked[-1].end if unmarked else 0
        if gap > _ANOTHER_BREATH:
            before += [HeardWord(FULL_STOP, spot.start, spot.start)] * (before == unmarked)
        elif is_left_hanging(" ".join(as_judged(word.text) for word in unmarked[-3:]), gap):
            before = unmarked
        repeats = [other.spot for other in clear if other.phrase == said.phrase and said.kind.is_everyday]

        def judged(word: HeardWord) -> str:
            is_repeat = any(other.start <= (word.start + word.end) / 2 <= other.end for other in repeats)
            return AGAIN if is_repeat and word.text not in MARKS else self._judged(word)

        leading = [*map(judged, before)]
        opens = [word.text == FULL_STOP for word in before[-2:-1]] != [False]
        if leading and opens and leading[-1] != A_NAME and before[-1].chance < _SPELLED_RIGHT:
            leading[-1] = opener_like(before[-1].text) or leading[-1]  # "coder no llego"
        return Setting(leading, [*map(judged, after)], spot.pause)


def _within_turns(transcript: Transcript) -> Iterator[Spotted]:
    """A saying may go on after a pause, but not by taking the beginning of another: "cuatro. Tres uno" has no 43."""
    openers = [spot for spot in transcript.spots if spot.place and transcript.words[spot.place - 1].text == FULL_STOP]
    for spot in transcript.spots:
        cut = (
            one
            for one in openers
            if spot.place < one.place and one.start + _SAME_WORD < spot.end < one.end - _SAME_WORD
        )
        yield replace(spot, chance=spot.chance * (1 - max((one.chance for one in cut), default=0)))


def _is_a_player(phrase: Phrase) -> bool:
    return phrase.intent is Intent.NAME and phrase.target not in (SPEAKER, NOBODY)


def _named_beside(spot: Spotted, transcript: Transcript, clear: list[_Said]) -> dict[str, float]:
    """A kinito is for the one player who is named in the same turn, whatever words come between."""

    def is_in_the_turn(other: Spotted) -> bool:
        first, last = sorted((spot.place, other.place))
        return 0 < last - first <= _LONGEST_HALF and FULL_STOP not in (w.text for w in transcript.words[first:last])

    named = {
        one.phrase.target: one.chance * _BESIDE
        for one in clear
        if _is_a_player(one.phrase) and is_in_the_turn(one.spot)
    }
    return {name: share for name, share in named.items() if name and len(named) == 1}


def _either(first: Find, later: Find) -> Find:
    """The later one counts only as far as the first was not said: "cuatros" does not add to "pareja de cuatros".

    Everyday words that are no move, as "a ver" often is, hide nothing.
    """
    said, then = (sum(find.chances.values()) if find.kind.is_everyday else find.spoken for find in (first, later))
    left, chances = max(0, 1 - said), defaultdict(float, first.chances)
    for phrase, chance in later.chances.items():
        is_its_end = first.kind.is_everyday and first.spoken > _SAID  # "Caro" does not add to "para Caro"
        chances[phrase] = max(chances[phrase], chance * left) if is_its_end else chances[phrase] + chance * left
    likelier = first if said >= then * left else later
    return replace(likelier, chances=chances, spoken=max(likelier.spoken * (likelier is first), said + then * left))


def _share_among_names(chances: dict[Phrase, float]) -> None:
    """Share the chance of "kinito para …" between the players and a name that is nobody's."""
    named = sorted((phrase for phrase in chances if phrase.target and chances[phrase]), key=lambda one: one.intent)
    for _, group in groupby(named, lambda phrase: phrase.intent):
        shares = {phrase: chances[phrase] for phrase in group}
        weights = {
            phrase: (share * (_NAME_ENOUGH if phrase.target == UNKNOWN_NAME else 1)) ** _NAME_DOUBT
            for phrase, share in shares.items()
        }
        chances.update({one: sum(shares.values()) * weights[one] / sum(weights.values()) for one in shares})
