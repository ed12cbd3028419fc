"""Follows the cup from hand to hand through the round being played."""

from functools import lru_cache

from kinito.engine import events
from kinito.engine.ledger.entries import Course, Hand, Said, SeatPlan


def claimed(course: Course, circle: SeatPlan, event: events.Claimed) -> Course:
    by, rival, stretches = course.holder, course.claimant, course.stretches
    if event.unsure and by.sure and not by.named:
        by = by._replace(sure=False)
    elif by.sure and not event.unsure and by.player != event.player:  # a damaged journal has lost the steps between
        by = Hand(event.player, stretches := stretches + 1)
    likely: tuple[int, ...] = ()
    if course.in_duel and rival and (not event.named or (rival.sure and event.to == rival.player)):
        receiver = rival
    elif event.named or (event.claim.is_kinito and event.to != circle.after(event.player)):
        receiver = Hand(event.to, stretches := stretches + 1, named=True)
    else:
        receiver, likely = _next(by, circle, event.to), tuple(map(circle.after, course.likely))
    said = (*course.said, Said(by, event.claim, event.throw))
    return course._replace(
        holder=receiver, claimant=by, said=said, stretches=stretches, has_answered=False, told=False, likely=likely
    )


@lru_cache  # a long night then holds few hands
def _next(hand: Hand, circle: SeatPlan, to: int) -> Hand:
    """In doubt the game may have changed its guess, and a stretch must still be counted seat by seat."""
    return Hand(to if hand.sure else circle.after(hand.player), hand.stretch, hand.sure)


def passed_unheard(course: Course, circle: SeatPlan, to: int) -> Course:
    by, likely = course.holder, tuple(map(circle.after, course.likely))
    said = (*course.said, Said(by, None, None))
    return course._replace(holder=_next(by, circle, to), claimant=by, said=said, told=False, likely=likely)


def returned_in_the_open(course: Course) -> Course:
    rival = course.claimant or course.holder
    return course._replace(holder=rival, claimant=course.holder, has_answered=False, told=False, likely=())


def redirected(course: Course, to: int) -> Course:
    stretch = course.stretches + 1
    return course._replace(holder=Hand(to, stretch, named=True), stretches=stretch, told=False, likely=())


def placed(course: Course, holder: int, claimant: int | None, sure: bool) -> Course:
    """Somebody, or the cup, says where the dice are."""
    if not course.said and course.claimant is None:
        anchored = sure and (course.anchored or holder != course.holder.player)
        return course._replace(opener=holder, holder=Hand(holder, 0, sure), anchored=anchored, doubted=not sure)
    last = course.claimant
    is_same = holder == course.holder.player and (last is None or claimant in (None, last.player))
    if is_same:
        last = last and last._replace(sure=sure or last.named)
        hand = course.holder._replace(sure=sure or course.holder.named)
        return course._replace(holder=hand, claimant=last, doubted=not sure)
    stretch, said = course.stretches + 1, course.said
    if last and claimant and claimant != last.player:
        last = Hand(claimant, stretch, sure)
        said = (*said[:-1], said[-1]._replace(by=last)) if said else said
    elif last:
        last = Hand(last.player, stretch, sure)
    hand = Hand(holder, stretch, sure)
    return course._replace(holder=hand, claimant=last, said=said, stretches=stretch, doubted=not sure)


def reopened_by(course: Course, circle: SeatPlan, opener: int) -> Course | None:
    """Every hand counted from the opener is out by as many seats as the opener was. None if they cannot all move."""
    seats = circle.distance(course.opener, opener)
    if seats is None:
        return None

    def shifted(hand: Hand) -> Hand:
        return hand if hand.stretch else Hand(circle.shifted(hand.player, seats), 0, not course.doubted)

    holder, claimant = shifted(course.holder), course.claimant and shifted(course.claimant)
    if holder.player not in circle.present or (claimant and claimant.player == holder.player):
        return None
    said = tuple(one._replace(by=shifted(one.by)) for one in course.said)
    return course._replace(opener=opener, holder=holder, claimant=claimant, said=said, anchored=False, likely=())
