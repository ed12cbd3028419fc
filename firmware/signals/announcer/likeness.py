"""What the ear could take one of the announcer's sentences for."""

from kinito.engine.dice import KINITO, PAIRS, RUNGS, SUMS
from kinito.engine.phrases import NOBODY, SPEAKER, UNKNOWN_NAME, Intent, Phrase
from kinito.firmware.signals.announcer.lines import Sentence
from kinito.firmware.signals.announcer.script import name_key

# By the sections of the script. Any other meaning is close only to the sentences that are the cup's own talk.
_MOVES = {
    Intent.SPECIAL: ("special", "stake"),
    Intent.LIFT: ("verdict", "remark", "confession", "question", "peeked"),
    Intent.GIVE_UP: ("verdict", "penalty", "who", "special"),
    Intent.NEW_ROUND: ("table", "special", "question", "who", "answer"),
}
_TALK = ("table", "answer", "ask", "roll", "seated", "who", "question", "notice", "rising", "remark", "confession")
_NUMBERS = {"special.manda": 3, "special.ruleta": 1}


def sounds_like(sentence: Sentence, phrase: Phrase) -> bool:
    section = sentence.key.partition(".")[0]
    if phrase.claim is not None:
        if phrase.passing or phrase.correcting:  # "paso, ocho", or a slow player's "… y subiendo" under our "ocho"
            return False
        return any(phrase.claim.rung in _rungs_in(key) for key in sentence.keys)
    if phrase.target in (NOBODY, SPEAKER, UNKNOWN_NAME):
        return True
    if phrase.target and phrase.correcting:  # "no, bebe Bea" over our "bebe Ana"
        is_a_name = (sentence.called or "").startswith("name.")
        return sentence.called == name_key(phrase.target) if is_a_name else sentence.names_a_player
    if phrase.target or phrase.targets:
        return sentence.names_a_player
    return section in _MOVES.get(phrase.intent, _TALK)


def _rungs_in(key: str) -> set[str]:
    """ "Van tres" has "treses" in it, "el siete" has "siete", and "doble cinco" has "cinco"."""
    section, _, name = key.partition(".")
    if section == "duel":
        return {KINITO}
    if section in ("claim", "rising") and name not in PAIRS:
        return {name} & RUNGS.keys()
    number = int(name) if section in ("stake", "seat", "seated") and name.isdigit() else _NUMBERS.get(key, 0)
    if name in PAIRS:
        number = PAIRS.index(name) + 1
    values = (*SUMS.items(), *zip(PAIRS, range(1, 7), strict=True))
    return {rung for rung, value in values if value == number} | ({str(number)} & RUNGS.keys())
