"""Windows overlap, so the same words are read several times. What a find adds to one that was read before."""

from dataclasses import replace

from kinito.engine.phrases import Intent, Phrase
from kinito.engine.talk.vocabulary import Find
from kinito.firmware.voice.chances import LIKELY, SURE

_FAR_SURER = 0.4
# Seconds.
_GOES_ON, _ANOTHER_WORD = 0.2, 0.25  # past the end of what was told
_REPEAT = 1.0  # an order that is said again within this is one order


def is_alike(old: Find, find: Find) -> bool:
    gists = {(one.best.intent, one.best.claim, one.best.relative) for one in (old, find) if one.chances}
    return bool(old.chances) and len(gists) == 1


def put_back(find: Find, missing: list[Find]) -> Find:
    """Times are the least sure part of a reading. A move that has left one place and come up in another is one move."""
    same = (old for old in missing if is_alike(old, find))
    return next((replace(find, start=old.start, end=old.end) for old in same), find)


def repeats(told: Find, find: Find) -> bool:
    """ "Deshaz, deshaz" takes back one thing."""
    if not (told.chances and find.chances) or find.best.intent is Intent.CLAIM:
        return False
    return told.chances.get(find.best, 0) >= SURE and find.start - told.end < _REPEAT


def what_is_new(told: Find, again: Find) -> Find:
    """When something that has been told is read again: a late "y subiendo", a late name, or the rest of an order."""
    goes_on = again.end > told.end + _GOES_ON
    if not told.chances:  # "te la paso" was only its beginning, or "a ver" was next to it
        is_another = told.kind.is_everyday and not again.kind.is_everyday
        return again if again.end > told.end + _ANOTHER_WORD or is_another else replace(again, chances={})
    first, chances = told.best, {}
    if told.chances[first] < min(LIKELY, again.chances.get(again.best, 0) - _FAR_SURER):  # that was only a glimpse
        return again
    for phrase, chance in again.chances.items():
        if first.intent is not Intent.CLAIM:
            if first.targets and phrase.targets[: len(first.targets)] == first.targets != phrase.targets:
                chances[replace(phrase, targets=phrase.targets[len(first.targets) :])] = chance
            elif phrase.intent is not first.intent and (goes_on or told.chances[first] < LIKELY):
                chances[phrase] = chance
        elif goes_on and _adds_to(first, phrase):
            chances[replace(phrase, passing=first.passing or phrase.passing, correcting=True)] = chance
    return replace(again, chances=chances, start=max(again.start, told.end if goes_on else told.start))


def _adds_to(first: Phrase, later: Phrase) -> bool:
    def details(phrase: Phrase) -> set[str]:
        rising = phrase.rising or bool(phrase.claim and phrase.claim.rising)
        return {
            name for name, has in (("rising", rising), ("target", phrase.target), ("passing", phrase.passing)) if has
        }

    rungs = {(phrase.claim and phrase.claim.rung, phrase.relative) for phrase in (first, later)}
    return bool(details(later) - details(first)) if len(rungs) == 1 else later.correcting
