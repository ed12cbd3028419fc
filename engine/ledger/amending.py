"""Writes into the ledger what a person, or the cup, has put right. The cup's word never replaces a person's."""

from kinito.engine import events
from kinito.engine.ledger import slips, turning
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Hand, Inference, Result, Round, Slip, Word
from kinito.engine.rules import Effect


def _waiting_ruleta(ledger: Ledger) -> Round | None:
    """Whoever holds the cup now showed it."""
    shown = ledger.latest
    return shown if shown and shown.effect is Effect.RULETA and not shown.drinks else None


def _inferred(played: Round, inference: Inference, likely: tuple[int, ...]) -> Round:
    if played.word is Word.PERSON:
        return played._replace(inference=inference)
    word = Word.CUP if inference.player else Word.UNKNOWN
    return played._replace(player=inference.player, word=word, inference=inference, likely=likely)


def turn_doubted(ledger: Ledger, _: events.TurnDoubted) -> Ledger:
    if shown := _waiting_ruleta(ledger):
        ledger = ledger.with_round(_inferred(shown, Inference(None), ()))
    return ledger._replace(course=ledger.course.disowned()._replace(doubted=True, told=False))


def turn_inferred(ledger: Ledger, event: events.TurnInferred) -> Ledger:
    if shown := _waiting_ruleta(ledger):
        ledger = ledger.with_round(_inferred(shown, Inference(event.holder if event.sure else None), event.likely))
    course = ledger.course.disowned() if event.moved or not event.sure else ledger.course
    course = turning.placed(course, event.holder, event.claimant, event.sure)
    return ledger._replace(course=course._replace(likely=event.likely, told=False))


def turn_given(ledger: Ledger, event: events.TurnGiven) -> Ledger:
    course, circle, latest = ledger.course, ledger.circle, ledger.latest
    is_unexplained = latest and latest.kind is Result.SPECIAL and latest.word is Word.UNKNOWN
    if latest and not course.said and not course.anchored and (is_unexplained or _waiting_ruleta(ledger)):
        ledger = ledger.with_round(latest._replace(player=event.player, word=Word.PERSON))
    seats = circle.distance(course.holder.player, event.player)
    if seats != 0 and course.holder.stretch == 0:
        was_opened_rightly = next(slips.counted_before(ledger, course), None) is None
        if not (was_opened_rightly and seats == circle.direction):  # more than one seat skipped just now
            ledger = slips.disown_before(ledger)._replace(course=course.disowned())
        slip = Slip(seats, course.number, course.number) if seats and not was_opened_rightly else None
        ledger = ledger._replace(slip=slip)
    course = turning.placed(ledger.course, event.player, event.claimant, sure=True)
    return ledger._replace(course=course._replace(anchored=course.anchored or not course.said, told=True, likely=()))


def attributed(ledger: Ledger, event: events.Attributed) -> Ledger:
    if (played := ledger.find(event.round)) is None:
        return ledger
    now = _inferred(played, Inference(event.player, event.other, event.claimants), event.likely)
    # Rounds that the cup has moved by itself must not be moved again.
    return ledger.with_round(now)._replace(slip=ledger.slip if now.player == played.player else None)


def drinker_named(ledger: Ledger, event: events.DrinkerNamed) -> Ledger:
    if (played := ledger.find(event.round)) is None:
        return ledger
    if played.kind is Result.VERDICT:
        return _named(ledger, played, event.player)
    played = played._replace(hit=event.player, hit_named=True)
    if event.player in played.circle.present and event.player and played.face and played.word is not Word.PERSON:
        return _named(ledger, played, played.circle.after(event.player, -played.face))
    return ledger.with_round(played)


def shower_named(ledger: Ledger, event: events.ShowerNamed) -> Ledger:
    played = ledger.find(event.round)
    return _named(ledger, played, event.player) if played else ledger


def _named(ledger: Ledger, played: Round, player: int | None) -> Ledger:
    ledger = ledger.with_round(played._replace(player=player, word=Word.PERSON, moved=False))._replace(slip=None)
    if player is None:
        return ledger
    seats = played.circle.distance(played.player or played.hand.player, player)
    if seats != 0:
        ledger = slips.disown_after(ledger, played.number)
    if seats:
        ledger = ledger._replace(slip=Slip(seats, played.number, ledger.course.number))
    return _open_with(ledger, played.number, player, is_news=player != played.player)


def _open_with(ledger: Ledger, number: int, player: int, is_news: bool) -> Ledger:
    """Whoever the last result fell on opened the round being played."""
    course = ledger.course
    if number != course.number - 1 or player not in ledger.circle.present:
        return ledger
    if course.anchored and (course.begun or not is_news):
        return ledger
    return ledger._replace(course=turning.reopened_by(course, ledger.circle, player) or course)


def rounds_moved(ledger: Ledger, event: events.RoundsMoved) -> Ledger:
    was = ledger.latest
    rounds = (
        slips.moved(one, event.seats) if event.first <= one.number <= event.last else one for one in ledger.rounds
    )
    ledger = ledger._replace(rounds=tuple(rounds), slip=None)
    now = ledger.latest
    if now and was and now.player and now.player != was.player:
        return _open_with(ledger, now.number, now.player, is_news=not ledger.course.anchored)
    return ledger if was and was.number <= event.last else slips.disown_after(ledger, event.last)


def drink_moved(ledger: Ledger, event: events.DrinkMoved) -> Ledger:
    loose = list(ledger.loose)
    if event.drink > len(loose) or loose[event.drink - 1].player != event.was:  # a damaged journal has lost some
        return ledger
    loose[event.drink - 1] = loose[event.drink - 1]._replace(player=event.player)
    return ledger._replace(loose=tuple(loose))


def corrected(ledger: Ledger, event: events.Corrected) -> Ledger:
    judged = (one for one in reversed(ledger.rounds) if one.kind is Result.VERDICT)
    played = next(judged, None) if event.round is None else ledger.find(event.round)
    if played is None:
        return ledger
    return ledger.with_round(played._replace(misread=played.misread or event.misread))


def judged_again(ledger: Ledger, event: events.Verdict | events.OpenVerdict, on_holder: bool) -> Ledger:
    """On corrected dice. The two parties stay, and the drink may pass from one to the other."""
    played, names = ledger.find(event.round), ledger.attribution(event.round)
    if played is None or names is None:
        return ledger
    now = played._replace(dice=event.dice, worth=event.worth, truth=event.truth, on_holder=on_holder)
    if on_holder == played.on_holder:
        return ledger.with_round(now)
    course = ledger.course
    is_in_time = course.number == now.number + 1 and not course.begun
    now = now._replace(overturned=True, other_opened=not (is_in_time or played.other_opened), likely=())
    # A person who named the other party had already put the drink right.
    if played.player and not (played.word is Word.PERSON and played.player == now.hand.player):
        inference = played.inference and Inference(names.other, played.player, played.inference.claimants)
        now = now._replace(player=names.other, word=played.word if names.other else Word.UNKNOWN, inference=inference)
    ledger, opener = ledger.with_round(now), now.player or now.hand.player
    if is_in_time and opener in ledger.circle.present:
        return ledger._replace(course=course._replace(opener=opener, holder=Hand(opener, 0, course.holder.sure)))
    return ledger
