"""Everyone's part in a round, from the names that are known: its opener's, and the one that its result fell on."""

from dataclasses import dataclass

from kinito.engine.ledger.entries import Hand, Result, Round, Word


@dataclass(frozen=True)
class Attribution:
    round: int
    kind: Result
    player: int | None  # the loser, or whoever showed the special
    word: Word
    other: int | None  # the catcher, the liar or the other duellist
    claimants: tuple[int | None, ...]  # of each claim, heard or not
    drinker: int | None
    drinker_word: Word
    on_holder: bool | None
    likely: tuple[int, ...]


class _Count:
    """How many seats out the cup was, at each end of a round."""

    def __init__(self, played: Round, opener: int | None) -> None:
        self._played, course, circle = played, played.course, played.circle
        self._at_start = 0 if course.anchored else None if opener is None else circle.distance(course.opener, opener)
        self._at_end = None
        if played.player and played.is_firm and played.on_holder is not None and not self._took_the_wrong_side():
            self._at_end = circle.distance(played.hand.player, played.player)

    def name(self, hand: Hand, is_last: bool = False) -> int | None:
        """`is_last`: it met the hand that the result fell on, so no skipped seat can lie between them."""
        played = self._played
        at_start = 0 if hand.stretch else self._at_start
        if hand.stretch != played.hand.stretch:
            seats = 0 if hand.sure else None if hand.stretch else at_start
        elif self._at_end is None:
            seats = 0 if hand.sure else at_start if played.word is Word.PERSON else None
        elif is_last or self._is_out_all_through(at_start) or (hand.sure and self._at_end == 0):
            seats = self._at_end
        else:
            seats = None
        return None if seats is None else played.circle.shifted(hand.player, seats)

    def _is_out_all_through(self, at_start: int | None) -> bool:
        """Otherwise a seat was skipped somewhere in the round, and nobody knows where."""
        played = self._played
        if played.moved or at_start == self._at_end:
            return True
        # Any player may pick up the cup first, whoever was chosen.
        is_start_unknown = at_start is None or (played.number == 1 and not played.course.anchored)
        return is_start_unknown and played.word is Word.PERSON and all(one.claim for one in played.course.said)

    def _took_the_wrong_side(self) -> bool:
        other, hand = self._played.other_hand, self._played.hand
        return bool(other and other.stretch != hand.stretch and other.player == self._played.player and other.sure)


def attribute(played: Round, opener: int | None) -> Attribution:
    """`opener` is who should have opened, if the round before says."""
    count, said, inference = _Count(played, opener), played.course.said, played.inference
    player = count.name(played.hand) if played.kind is Result.VOID else played.player
    if player is None and played.kind is Result.VOID and opener:
        seats = played.circle.distance(played.course.opener, opener)
        player = None if seats is None or played.hand.stretch else played.circle.shifted(played.hand.player, seats)
    other = _other(played, count)
    claimants = tuple(
        count.name(one.by, is_last=one is said[-1] or bool(one.claim and one.claim.is_kinito)) for one in said
    )
    if inference and inference.player == played.player:
        other = inference.other if played.kind is Result.VERDICT else None
        claimants = inference.claimants if len(inference.claimants) == len(said) else claimants
    return Attribution(
        played.number,
        played.kind,
        player,
        played.word,
        other,
        claimants,
        played.drinker,
        played.drinker_word,
        played.on_holder,
        likely_drinkers(played),
    )


def _other(played: Round, count: _Count) -> int | None:
    if played.other_hand is None or played.player is None:
        return None
    other = count.name(played.other_hand, is_last=True)
    if other is None and played.word is Word.CUP and not played.inference:
        other = played.other_hand.player  # a verdict stands as it was given, until somebody changes it
    if other == played.player or played.on_holder is None:
        pair = {other, count.name(played.hand, is_last=True)}
        return next(iter(pair - {played.player}), None) if played.player in pair else None
    return other


def likely_drinkers(played: Round) -> tuple[int, ...]:
    if not played.is_open:
        return played.likely if played.word is Word.UNKNOWN else ()
    if played.kind is Result.SPECIAL:
        showers = played.likely or (played.hand.player,)
        return tuple(played.circle.after(shower, played.face) for shower in showers) if played.face else ()
    if played.on_holder is None and played.claim is None and not played.duel:  # the thrower's claim went unheard
        return played.likely or (played.hand.player, played.circle.after(played.hand.player))
    hands = (played.hand, played.other_hand if played.on_holder is None else None)
    return played.likely or tuple(dict.fromkeys(hand.player for hand in hands if hand))
