"""Turns overlapping windows into what was said: each move once, and whole."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from kinito.engine.phrases import UNKNOWN_NAME, Intent, Phrase
from kinito.engine.rules import RuleSet
from kinito.engine.specials import HANDED_OUT
from kinito.engine.talk.grammar import Grammar
from kinito.engine.talk.transcript import FULL_STOP, MARKS, HeardWord, Transcript
from kinito.engine.talk.vocabulary import Find, Vocabulary
from kinito.engine.talk.wording import SayingKind
from kinito.firmware.voice.chances import LIKELY, SURE, WORTH_TELLING, WORTH_WEIGHING, averaged, calibrated
from kinito.firmware.voice.recogniser import Recogniser, Voice
from kinito.firmware.voice.rereading import is_alike, put_back, repeats, what_is_new
from kinito.firmware.voice.sound import RATE, Samples
from kinito.firmware.voice.windows import SoundWindow, WindowCutter, WindowEnd

_CLEAR = 0.9  # anything weaker is read a second time
_TALK_FROM_CLOSER = 0.5  # what is left of a move that a closer look finds to be talk
_STILL_LOUD = 6.0  # dB below a word: the voice has gone on

# All in seconds.
_LEAD = 0.4  # read before an onset: noise hides weak consonants
_OVERLAP = 1.1  # read again when a window ended in the middle of speech
_CLOSE = 0.45  # read on each side of a find, for a closer look
_CONTEXT = 0.6  # read before a find, for the words that lead into it
_AROUND_A_VOICE = 0.2, 0.35  # a word is timed to end well before its last vowel does
_SHORTEST = 1.1
_LONG_SAYING, _LONE_WORD = 0.8, 1.5
_EDGE = 0.25  # a find this near a start in mid-speech may be the end of a longer word or number
_AFTER = {WindowEnd.SPEAKING: 0.4, WindowEnd.PAUSED: 0.2, WindowEnd.CUT: -1.0}  # heard after a find before it is whole
_LONGEST_PAUSE = 1.2  # between the halves of "ocho… y subiendo"
_WITHIN_A_BREATH = 0.7  # the longest pause that the model leaves unmarked
_REMEMBERED = 3.0  # words this long before a reading may still bear on it
_CORRECTION = 2.0  # after a claim, for "no, nueve"


@dataclass(frozen=True)
class Context:
    """All that the listener knows of the game. It is public, so what is heard cannot depend on the dice."""

    rules: RuleSet
    names: tuple[str, ...] = ()
    claim_due: bool = True  # steers only what is shed when the recogniser is behind
    guests: tuple[str, ...] = ()  # during a roll call: the names that a player may give
    nicknames: tuple[tuple[str, str], ...] = ()  # other ways to call a player, each with the name


@dataclass(frozen=True)
class Speech:
    """One stretch of it. Table talk has no chances."""

    began: float
    seconds: float
    loudness: float  # dB above the room
    chances: tuple[tuple[Phrase, float], ...] = ()  # the likeliest first
    voice: Voice | None = field(default=None, repr=False)
    background: float = 0.0  # the room, in dB below full scale


@dataclass
class _Pending:
    latest: Find
    looks: list[Mapping[Phrase, float]] = field(default_factory=list)  # from the windows that held all of it
    told: Find | None = None  # of the same words, so that only what is new counts


class Listener:
    def __init__(self, recogniser: Recogniser, aliases: Mapping[str, tuple[str, ...]]) -> None:
        self._recogniser, self._aliases = recogniser, aliases
        self._vocabulary: Vocabulary | None = None
        self._prepared_for: Context | None = None
        self.forget()

    def forget(self) -> None:
        self._pending: list[_Pending] = []
        self._told: deque[Find] = deque(maxlen=8)
        self._talk_told = self._read_to = float("-inf")
        self._unfinished: float | None = None  # when the words began that the next window has to read again
        self._mid_speech = False
        self._words: list[HeardWord] = []  # the latest that were read

    @property
    def undecided_since(self) -> float | None:
        """The onset of the first thing that may be a move and has not been told."""
        return min((pending.latest.start for pending in self._pending), default=None)

    def prepare(self, context: Context) -> Vocabulary:
        """Spell out this table's phrases, unless that is done."""
        table = replace(context, claim_due=True)
        if self._vocabulary is None or table != self._prepared_for:
            self._vocabulary = Vocabulary(table.rules, table.names, table.nicknames, table.guests, self._aliases)
            self._prepared_for = table
        return self._vocabulary

    def start_of_reading(self, window: SoundWindow) -> float | None:
        """How far back the sound has to be read. None if it holds nothing new."""
        starts = [pending.latest.start - _CONTEXT for pending in self._pending]
        if window.onset is not None:
            starts.append(window.onset - _LEAD)
            if self._unfinished is not None and window.onset - self._read_to < _LONGEST_PAUSE - 0.3:
                starts.append(self._unfinished - _LEAD)
        if self._mid_speech and window.end > self._read_to and (starts or window.ending is WindowEnd.PAUSED):
            starts.append(self._read_to - _OVERLAP)
        return min(self._past_any_claim(min(starts)), window.end - _SHORTEST) if starts else None

    def take(self, window: SoundWindow, context: Context) -> list[Speech]:
        start = self.start_of_reading(window)
        if start is None:
            return []
        if (
            window.ending is WindowEnd.CUT
            and window.onset is None
            and self._pending
            and all(p.looks for p in self._pending)
        ):
            return self.settle(window)
        vocabulary, start = self.prepare(context), max(start, window.start)
        reading = self._read(window, start, window.end)
        earlier = self._words_before(start, reading)
        finds = self._finds(reading, earlier, [pending.latest for pending in self._pending])
        for first, last, is_wordless in list(self._passed_over(window, start, reading, finds)):
            alone = self._read(window, first, last)
            is_wordless &= any(word.text not in MARKS and not word.is_among(reading.words) for word in alone.words)
            found = [find for find in vocabulary.finds(alone) if is_wordless or find.spoken > LIKELY]
            finds = [*(find for find in finds if not any(map(find.overlaps, found))), *found]
            reading = reading.with_turn(alone.words) if is_wordless else reading
        finds = [find for find in finds if find.spoken >= WORTH_WEIGHING]
        self._words = [*earlier, *reading.words]
        self._unfinished = vocabulary.may_go_on(reading, window.end - _LONGEST_PAUSE)
        said = self._weigh(finds, window, start, reading) + self._talk(reading, window)
        self._read_to, self._mid_speech = window.end, window.ending is WindowEnd.SPEAKING
        return sorted(said, key=lambda speech: speech.began)

    def settle(self, window: SoundWindow) -> list[Speech]:
        """Tell what is pending without reading any more."""
        pending, self._pending = self._pending, []
        return [speech for one in pending for speech in self._tell(one, window)]

    def _past_any_claim(self, time: float) -> float:
        """That time, or the end of a claim that was told there: its last word would seem to begin the next."""
        sure = (told for told in self._told if told.chances and told.best.claim and told.chances[told.best] > SURE)
        return next((told.end for told in sure if told.start < time < told.end), time)

    def _words_before(self, start: float, reading: Transcript) -> list[HeardWord]:
        """What an earlier window held of the same sentence, such as the "tienes que" of a long piece of advice."""
        until = reading.words[0].start if reading.words else start
        words = [word for word in self._words if start - _REMEMBERED < word.start and word.start + word.end < 2 * until]
        words = [word for word in words if word.text in MARKS or not word.is_among(reading.words[:1])]
        is_one_breath = not words or (until < start + _EDGE and words[-1].end > until - _EDGE)
        if words and self._past_any_claim(middle := (words[-1].start + words[-1].end) / 2) > middle:
            is_one_breath = False
        return words if is_one_breath else [*words, HeardWord(FULL_STOP, words[-1].end, words[-1].end)]

    def _finds(self, reading: Transcript, earlier: list[HeardWord], judged: list[Find]) -> list[Find]:
        """Words joined on by their times cannot make talk of a move that was read together with them."""
        assert self._vocabulary
        finds = self._vocabulary.finds(reading, earlier)
        moves = [old for old in judged if sum(old.chances.values()) > LIKELY]
        alone = self._vocabulary.finds(reading) if earlier and moves else []
        again = [find for find in alone if any(is_alike(old, find) for old in moves)]
        return [max([find, *filter(find.overlaps, again)], key=lambda one: sum(one.chances.values())) for find in finds]

    def _read(self, window: SoundWindow, first: float, last: float) -> Transcript:
        sayings = self._vocabulary.sayings if self._vocabulary else Grammar()
        return self._recogniser.read(window.between(first, last), sayings).moved(first).drawn_together(_WITHIN_A_BREATH)

    def _passed_over(
        self, window: SoundWindow, start: float, reading: Transcript, finds: list[Find]
    ) -> Iterator[tuple[float, float, bool]]:
        """What to read on its own, and whether it has no words yet.

        Beside other talk the model may leave out a whole speaker, or take a lone word for more of that talk.
        """
        words = [word for word in reading.words if word.text not in MARKS]
        moves = [find for find in (*finds, *self._told) if find.spoken > LIKELY]
        for began, ended in window.bursts():
            began = began if began >= start else max(start, self._read_to - _EDGE)  # one voice may run into the next
            is_new = ended > max(self._read_to - _EDGE, began + _EDGE / 2)
            is_over = window.ending is not WindowEnd.SPEAKING or ended < window.end - _EDGE
            first, last = _around(began, ended, window)
            if is_new and is_over and last - first < window.end - start - _EDGE:
                is_wordless = _share(words, began, ended) < 0.25
                if is_wordless or (ended - began < _LONE_WORD and _share(moves, began, ended) < 0.25):
                    yield first, last, is_wordless

    def _look_closer(self, pending: _Pending, window: SoundWindow, start: float) -> None:
        """Read a find once more on its own. A word made up to fill a long window seldom comes back in a short one."""
        find, looks = pending.latest, pending.looks or [pending.latest.chances]
        first, last = _around(find.start, find.end, window)
        first = past if (past := self._past_any_claim(first)) < find.start else first
        was_as_close = first - start < 0.15 and window.end - last < 0.15
        is_long = find.end - find.start > _LONG_SAYING or (find.kind is SayingKind.ORDER and find.spoken > SURE)
        is_too_long_to_make_up = find.kind is not SayingKind.NUMBER and is_long
        if was_as_close or is_too_long_to_make_up:
            return
        if self._vocabulary is None or max(sum(look.values()) for look in looks) < WORTH_TELLING:
            return
        reading = self._read(window, first, last)
        before = [word for word in self._words_before(first, reading) if word.start < first or word.text in MARKS]
        closer = self._finds(reading, before, [find])
        again = max(filter(find.overlaps, closer), key=lambda other: other.spoken, default=None)
        # Either may have missed the words that show it to be talk: a short window lacks them, a long one skips some.
        look = _scaled(again.chances, _as_a_move(find)) if again else {}
        doubt = max(_TALK_FROM_CLOSER, _as_a_move(again)) if again else 1
        pending.looks = [*(_scaled(earlier, doubt) for earlier in looks), look]

    def _weigh(self, finds: list[Find], window: SoundWindow, start: float, reading: Transcript) -> list[Speech]:
        said, waiting, self._pending = list[Speech](), self._pending, []
        known = [*self._told, *(pending.latest for pending in waiting)]
        placed = [*self._told, *(pending.latest for pending in waiting if pending.latest.spoken > LIKELY)]
        missing = [old for old in placed if old.start >= start and not any(old.overlaps(find) for find in finds)]
        for find in finds:
            if find.end < self._read_to and not any(old.overlaps(find) and is_alike(old, find) for old in known):
                find = put_back(find, missing)
            earlier = next((pending for pending in waiting if pending.latest.overlaps(find)), None)
            told = next(filter(find.overlaps, filter(None, [earlier.told] if earlier else reversed(self._told))), None)
            if earlier:
                waiting.remove(earlier)
            elif not what_is_new(told, find).chances if told else _is_cut_into(find, start, self._read_to):
                continue
            pending = _Pending(find, earlier.looks if earlier and find.end < earlier.latest.end + 0.3 else [], told)
            if _is_whole(find, window, reading):
                pending.looks.append(find.chances)
            is_talk = sum(find.chances.values()) < WORTH_WEIGHING
            clear = is_talk or (find.chances[find.best] >= _CLEAR and not _often_goes_on(find))
            if len(pending.looks) > 1 or (pending.looks and clear) or window.is_last:
                self._look_closer(pending, window, start)
                said += self._tell(pending, window)
            else:
                self._pending.append(pending)
        for lost in waiting:
            if lost.latest.start >= start:
                lost.looks = [*(lost.looks or [lost.latest.chances]), {}]
                self._look_closer(lost, window, start)
            said += self._tell(lost, window)
        return said

    def _tell(self, pending: _Pending, window: SoundWindow) -> list[Speech]:
        find = replace(pending.latest, chances=averaged(pending.looks or [pending.latest.chances]))
        find = what_is_new(pending.told, find) if pending.told else find
        chances = calibrated(find.chances, window.loudness(find.start, find.end))
        is_repeat = any(repeats(told, replace(find, chances=chances)) for told in self._told)
        if chances or find.spoken > LIKELY:
            self._told.append(replace(find, chances=chances))
        ranked = tuple(sorted(chances.items(), key=lambda item: -item[1]))
        return [replace(self._speech(window, find.start, find.end), chances=ranked)] if ranked and not is_repeat else []

    def _speech(self, window: SoundWindow, start: float, end: float) -> Speech:
        before, after = _AROUND_A_VOICE
        voice = self._recogniser.voice(window.between(start - before, end + after))
        return Speech(start, end - start, window.loudness(start, end), (), voice, window.background)

    def _talk(self, reading: Transcript, window: SoundWindow) -> list[Speech]:
        """The turns that hold no move, roughly."""
        moves = [*(told for told in self._told if told.chances), *(pending.latest for pending in self._pending)]
        turns: list[list[HeardWord]] = [[]]
        for word in reading.words:
            if word.text == FULL_STOP:
                turns.append([])
            elif word.text not in MARKS and word.start >= self._talk_told:
                turns[-1].append(word)
        if window.ending is WindowEnd.SPEAKING:  # the last words may yet lead into a claim
            turns[-1] = [word for word in turns[-1] if word.end < window.end - _OVERLAP]
        said = []
        for turn in filter(None, turns):
            start, end = turn[0].start, max(word.end for word in turn)
            self._talk_told = max(self._talk_told, end)
            if not any(move.start < end and start < move.end for move in moves):
                said.append(self._speech(window, start, end))
        return said

    def hear_recording(self, pieces: Iterable[Samples], context: Context) -> Iterator[Speech]:
        """What the cup would make of this sound, without waiting for real time. Times count from its start."""
        self.forget()
        for window in _windows(pieces):
            yield from self.take(window, context)

    def first_claim(self, pieces: Iterable[Samples], context: Context) -> Phrase | None:
        """The claim of a player who has thrown: the first that is sure, or else the likeliest of the turn."""
        self.forget()
        allowed, best, chance, ended = context.rules.claims(), None, LIKELY, 0.0
        for window in _windows(pieces):
            if chance >= SURE and not self._pending and (window.onset or window.end) > ended + _LONGEST_PAUSE:
                break
            for speech in self.take(window, context):
                for phrase, probability in _claim_in(speech):
                    corrects = phrase.correcting and probability >= LIKELY and speech.began < ended + _CORRECTION
                    if phrase.claim in allowed and (corrects or (chance < SURE and probability > chance)):
                        best, chance, ended = phrase, probability, speech.began + speech.seconds
        return None if best is None or best.target == UNKNOWN_NAME else best


def _claim_in(speech: Speech) -> Iterator[tuple[Phrase, float]]:
    """The likeliest, if any. Unless it is sure, only its lead counts: a close second is too often the right one."""
    claims = [(phrase, chance) for phrase, chance in speech.chances if phrase.claim and not phrase.returning]
    for best, chance in claims[:1]:
        second = next((other for phrase, other in claims if phrase.claim != best.claim), 0)
        yield best, chance if chance >= SURE else chance - second


def _windows(pieces: Iterable[Samples]) -> Iterator[SoundWindow]:
    cutter, count = WindowCutter(), 0
    for piece in pieces:
        yield from cutter.feed(piece, count / RATE)
        count += len(piece)
    yield from cutter.finish()


def _around(start: float, end: float, window: SoundWindow) -> tuple[float, float]:
    last = min(window.end, max(end + _CLOSE, start - _CLOSE + _SHORTEST))
    return max(window.start, min(start - _CLOSE, last - _SHORTEST)), last


def _share(said: Iterable[HeardWord | Find], start: float, end: float) -> float:
    """Of that time."""
    return sum(max(0, min(one.end, end) - max(one.start, start)) for one in said) / (end - start)


def _as_a_move(find: Find) -> float:
    """The chance that the words were a move, if they were clearly said."""
    return min(1, sum(find.chances.values()) / find.spoken) if find.spoken > LIKELY else 1


def _scaled(chances: Mapping[Phrase, float], by: float) -> dict[Phrase, float]:
    return {phrase: chance * by for phrase, chance in chances.items()}


def _is_whole(find: Find, window: SoundWindow, reading: Transcript) -> bool:
    """Whether enough has been heard after it to know that it does not go on."""
    after = [word for word in reading.words if word.text not in MARKS and word.start + word.end > 2 * find.end]
    dangling = 0 < len(after) <= 2 and after[0].start < find.end + 0.5 and after[-1].end > window.end - 0.2
    if not after and window.ending is WindowEnd.SPEAKING:  # the model leaves out a word that the window cuts short
        dangling = window.loudness(find.end + _EDGE, window.end) > window.loudness(find.start, find.end) - _STILL_LOUD
    return window.ending is WindowEnd.CUT or (window.end - find.end >= _AFTER[window.ending] and not dangling)


def _is_cut_into(find: Find, start: float, read_to: float) -> bool:
    return find.start < start + _EDGE and find.end < read_to


def _often_goes_on(find: Find) -> bool:
    """A claim may follow "lo paso" or "a ver", anything may follow a name, and a hand-out may lack a drink."""
    best = find.best
    return best.intent is Intent.PASS_ON or find.kind is SayingKind.BARE or 0 < len(best.targets) < HANDED_OUT
