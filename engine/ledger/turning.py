"""Follows the cup from hand to hand through the round being played."""

from kinito.engine import events
from kinito.engine.ledger.entries import Circle, Course, Hand, Said


def claimed(course: Course, circle: Circle, event: events.Claimed) -> Course:
    by = course.holder
    if by.sure and by.player != event.player:  # a damaged journal has lost the steps between
        course = course._replace(stretches=course.stretches + 1)
        by = Hand(event.player, course.stretches)
    said = (*course.said, Said(by, event.claim, event.throw))
    if course.in_duel and (rival := course.claimant) and (not event.named or (rival.sure and event.to == rival.player)):
        return course._replace(holder=rival._replace(player=event.to), claimant=by, said=said, told=False, likely=())
    if event.named or (event.claim.is_kinito and event.to != circle.after(event.player)):
        stretch = course.stretches + 1
        receiver = Hand(event.to, stretch)
        return course._replace(holder=receiver, claimant=by, said=said, stretches=stretch, told=False, likely=())
    likely = tuple(map(circle.after, course.likely))
    return course._replace(
        holder=Hand(event.to, by.stretch, by.sure), claimant=by, said=said, told=False, likely=likely
    )


def passed_unheard(course: Course, circle: Circle, to: int) -> Course:
    by, likely = course.holder, tuple(map(circle.after, course.likely))
    said = (*course.said, Said(by, None, None))
    return course._replace(holder=by._replace(player=to), claimant=by, said=said, told=False, likely=likely)


def returned_in_the_open(course: Course) -> Course:
    return course._replace(holder=course.claimant or course.holder, claimant=course.holder, told=False, likely=())


def redirected(course: Course, to: int) -> Course:
    return course._replace(holder=Hand(to, course.stretches + 1), stretches=course.stretches + 1, likely=())


def placed(course: Course, holder: int, claimant: int | None, sure: bool) -> Course:
    """Somebody, or the cup, says where the dice are."""
    if not course.said and course.claimant is None:
        anchored = sure and (course.anchored or holder != course.holder.player)
        return course._replace(opener=holder, holder=Hand(holder, 0, sure), anchored=anchored, doubted=not sure)
    last = course.claimant
    is_same = holder == course.holder.player and (last is None or claimant in (None, last.player))
    if is_same:
        last = last and last._replace(sure=sure)
        return course._replace(holder=course.holder._replace(sure=sure), claimant=last, doubted=not sure)
    stretch, said = course.stretches + 1, course.said
    if last and claimant and claimant != last.player:
        last = Hand(claimant, stretch, sure)
        said = (*said[:-1], said[-1]._replace(by=last)) if said else said
    elif last:
        last = Hand(last.player, stretch, sure)
    hand = Hand(holder, stretch, sure)
    return course._replace(holder=hand, claimant=last, said=said, stretches=stretch, doubted=not sure)


def reopened_by(course: Course, circle: Circle, opener: int) -> Course | None:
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
