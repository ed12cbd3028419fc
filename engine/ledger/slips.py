"""The cup counts each round from the one before, so a slip of one seat runs on until a name is said."""

from collections.abc import Iterator
from itertools import islice

from kinito.engine.events import Origin
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Course, Result, Round, Word

SUSPECTED = 6  # rounds before a slip is found: a table does not put up with wrong names for longer


def _was_counted(played: Round) -> bool:
    return played.word is not Word.PERSON and played.hand.stretch == 0


def counted_after(ledger: Ledger, number: int) -> Iterator[Round]:
    """The rounds whose names were counted on from that one's."""
    while (played := ledger.find(number := number + 1)) and _was_counted(played) and not played.course.anchored:
        yield played


def counted_before(ledger: Ledger, course: Course) -> Iterator[Round]:
    """The rounds that this one's names were counted from, the latest first, as far back as the cup lost count."""
    while not course.anchored and (played := ledger.find(course.number - 1)) and _was_counted(played):
        later = ledger.find(course.number)
        if played.word is Word.CUP and (course.doubted or (later and later.origin is Origin.TABLE)):
            return
        yield played
        course = played.course


def disown_after(ledger: Ledger, number: int) -> Ledger:
    """Their results stand, but nobody is accused of their bluffs."""
    run = list(counted_after(ledger, number))
    following = ledger.find(number + len(run) + 1)
    for played in (*run, following):
        if played and not played.course.anchored:
            ledger = ledger.with_round(played._replace(course=played.course.disowned(0)))
    if following is None and not ledger.course.anchored:
        ledger = ledger._replace(course=ledger.course.disowned(0))
    return ledger


def disown_before(ledger: Ledger) -> Ledger:
    for played in list(islice(counted_before(ledger, ledger.course), SUSPECTED)):
        ledger = ledger.with_round(played._replace(course=played.course.disowned()))
    return ledger


def moved(played: Round, seats: int) -> Round:
    """A person's own word stays, and so does a question that the cup has no guess at."""
    if played.word is Word.PERSON:
        return played._replace(moved=True)
    if played.kind is Result.VOID or (played.player is None and played.on_holder is None):
        return played
    player = played.circle.shifted(played.player or played.hand.player, seats)
    return played._replace(player=player, word=Word.PERSON, moved=True)
