"""The one rule: write the likeliest hypothesis whose new steps are each believed enough for what they would cost.

So the cup *acts* on what it is sure of, and *waits* on the rest. When a round has surely ended but it is unsure how,
it writes the step that *asks*.
"""

from collections.abc import Callable
from dataclasses import replace

from kinito.engine import actions
from kinito.firmware.following.hypothesis import Deed, Hypothesis
from kinito.firmware.following.search import Beam
from kinito.firmware.odds import Enough
from kinito.firmware.seats.marks import Way


def decide(beliefs: Beam[Hypothesis], written: Hypothesis) -> Hypothesis:
    """`beliefs` add up to 1. The deeds of the one returned end with the first that is final."""

    def share(holds: Callable[[Deed], bool]) -> float:
        return sum(belief for one, belief in beliefs if any(map(holds, one.deeds)))

    def of_fact(deed: Deed) -> float:
        return share(lambda other: other.fact == deed.fact)

    def is_lifted() -> bool:
        return share(lambda deed: deed.is_blind) >= Enough.TO_JUDGE

    def is_ripe(deed: Deed, one: Hypothesis) -> bool:
        if deed.is_final:
            return share(lambda other: other.is_final and other.is_blind == deed.is_blind) >= Enough.TO_END_A_ROUND
        if deed.fact is None or deed in written.deeds or one.deeds[-1].is_blind:
            return True
        is_nameless = deed.way is Way.ANYBODY and deed is one.deeds[-1]  # the name may yet be said again
        return of_fact(deed) >= Enough.TO_ACKNOWLEDGE and not is_nameless

    if sum(belief for one, belief in beliefs if one.deeds == written.deeds) > 1 - Enough.TO_ACKNOWLEDGE:
        return written
    ripe = (one for one, _ in beliefs if all(is_ripe(deed, one) for deed in one.deeds))
    safe = (one for one, _ in beliefs if all(is_ripe(deed, one) for deed in one.deeds if deed.is_blind))
    chosen = next(ripe, None) or next(safe, written)
    for place, deed in enumerate(chosen.deeds):
        if deed.is_final:
            deeds = chosen.deeds[: place + 1]
            if of_fact(deed) < Enough.TO_JUDGE:
                can_wait = isinstance(deed.move, actions.MakeClaim) and (written.game.question or not is_lifted())
                deeds = written.deeds if can_wait else _asking(deeds)
            return replace(chosen, deeds=deeds)
    return chosen


def _asking(deeds: tuple[Deed, ...]) -> tuple[Deed, ...]:
    """With the last one turned into a question."""
    last, question = deeds[-1], actions.AskClaim() if deeds[-1].is_blind else actions.SetAside()
    # Back to before the claim that it would judge. One that came from a phone is in no doubt.
    claims = [n for n, deed in enumerate(deeds) if deed.was_thrown and isinstance(deed.move, actions.MakeClaim)]
    if claims and (isinstance(last.move, actions.Lift | actions.MakeClaim) or last.move == actions.SetAside(True)):
        return (*deeds[: claims[-1]], replace(last, move=question))
    return deeds if last.is_blind else (*deeds[:-1], replace(last, move=question))
