"""The clips that the script calls for."""

from kinito.firmware.signals.announcer.lines import Sentence
from kinito.firmware.signals.announcer.script import NAME, names, sentences

RENDERED = "rendered.json"  # beside the clips: the text that each was made from
ENDED_BY_A_CLAIM = ("answer.claim", "confession.claimed", "confession.had")
_FOLLOWERS = ("name.ana", "name.carlos", "name.ines", "name.maria")


def wanted_clips(language: str) -> dict[str, tuple[str, str]]:
    """By key: the text, and the language in which it is read. One that another clip will end has a comma there."""
    return {
        key: (text.partition(NAME)[0].rstrip(",: ") + "," if NAME in text else text, language)
        for key, text in sentences(language).items()
    } | names()


def is_a_player(key: str) -> bool:
    return Sentence("", key).names_a_player


def leads_to_a_player(language: str) -> list[str]:
    return [key for key, text in sentences(language).items() if NAME in text and key not in ENDED_BY_A_CLAIM]


def in_use(key: str, language: str, number: int) -> Sentence:
    """A sentence that holds this clip. Another `number` gives a name another lead, or a lead another name."""
    leads = leads_to_a_player(language)
    if is_a_player(key):
        return Sentence(leads[number % len(leads)], key)
    if key in ENDED_BY_A_CLAIM:
        return Sentence(key, "claim.nueve")
    return Sentence(key, _FOLLOWERS[number % len(_FOLLOWERS)] if key in leads else None)
