"""The words in which an evening's players say what the script has them say."""

from benchmarks.recordings.climb import PAIRS, SUMS

CRIES = ["mentira", "mentira", "levanto", "no me lo creo", "a ver", "ni de coña"]
RETURNS = ["contrakinito", "contrakinito", "te lo devuelvo"]
DIGITS = ["uno", "dos", "tres", "cuatro", "cinco", "seis"]
TENS = {"3": "treinta", "4": "cuarenta", "5": "cincuenta", "6": "sesenta"}
RISING = " y subiendo"


def word(beat, rng):
    """Mostly the bare claim."""
    role, chance = beat["role"], rng.random()
    if "text" in beat:
        return beat["text"]
    if role in ("cry", "return"):
        return rng.choice(CRIES if role == "cry" else RETURNS)
    rung = beat["claim"].removesuffix(RISING)
    text = f"{TENS[rung[0]]} y {DIGITS[int(rung[1]) - 1]}" if rung.isdigit() else rung
    if role == "claim" and beat["claim"] == beat["against"] and chance < 0.3:
        return "lo mismo"
    if role == "claim" and chance > 0.75:
        text = f"pareja de {text}" if rung in PAIRS[1:] else f"un {text}" if rung in SUMS.values() else text
    return "no, " * (role == "correction") + text + RISING * beat["claim"].endswith(RISING)


def in_numbers(rung):
    """The rung in the numbers from one to ten, or None."""
    if rung == "kinito":
        return ["dos", "uno"]
    if rung in PAIRS:
        return [DIGITS[PAIRS.index(rung)]] * 2
    if rung.isdigit():
        return [DIGITS[int(digit) - 1] for digit in rung]
    return [rung] if rung in SUMS.values() else None


def seconds_for(text):
    """The time that the film leaves for it, whoever is to say it."""
    return max(0.9, 0.3 + 0.06 * len(text))
