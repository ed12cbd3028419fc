"""Turns the model's opinions of one find into probabilities that can be taken at their word."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from kinito.engine.phrases import Phrase

# The model finds a real person's claim this many times less likely than it is.
_ODDS = 1.5
# In dB above the room. A find that barely stands out is more often another table's word, or the music's.
_FAINTEST, _NEAR, _FAINT_ODDS = 3.0, 11.0, 0.2

SURE, LIKELY, WORTH_TELLING = 0.8, 0.45, 0.02
WORTH_WEIGHING = WORTH_TELLING / _ODDS  # the same, in the model's own terms


def averaged(looks: list[Mapping[Phrase, float]]) -> dict[Phrase, float]:
    """Windows differ on how a claim was led into, so the first one's word on that stands."""
    chances: dict[Phrase, float] = defaultdict(float)
    first: dict[Phrase, Phrase] = {}
    for look in looks:
        for phrase, chance in sorted(look.items(), key=lambda item: -item[1]):
            chances[first.setdefault(replace(phrase, passing=False, correcting=False), phrase)] += chance / len(looks)
    return chances


def calibrated(chances: Mapping[Phrase, float], loudness: float) -> dict[Phrase, float]:
    odds = _ODDS * min(1, max(_FAINT_ODDS, (loudness - _FAINTEST) / (_NEAR - _FAINTEST)))
    total = sum(chances.values())
    everything = max(0, 1 - total) + odds * total
    raised = {phrase: chance * odds / everything for phrase, chance in chances.items()}
    return {phrase: chance for phrase, chance in raised.items() if chance >= WORTH_TELLING}
