"""What is to happen in each round of a night, which is short and all trouble, or of an evening, which is neither."""

import random
from dataclasses import dataclass
from enum import StrEnum
from itertools import cycle

NIGHTS_IN_A_DEAL, ROUNDS = 6, 4
EVENING, ROUNDS_AWAY = 20, 3


class Ending(StrEnum):
    BUTTON = "lift with the button"
    CRY = "lift with a cry"
    SILENT = "lift with neither"
    LEANING = "lift leaning on the button"
    KINITO_LIFTED = "kinito lifted, leaning on the button"
    DUEL_LIFTED = "duel with a kept die and returns"
    DUEL_GIVEN_UP = "duel given up"
    FALSE_OPEN_KINITO = "false open kinito"
    OPEN_DUEL = "open duel with a return"
    SPECIAL_BY_BUTTON = "special with the button"
    SPECIAL_BY_HAND = "special without the button"
    RULETA_ON_WINDOW = "ruleta on the window"
    RULETA_OFF_WINDOW = "ruleta off the window"
    NEW_ROUND = "nueva ronda"


class Incident(StrEnum):
    COCKED = "cocked throw"
    HONEST_SECOND_THROW = "honest second throw"
    CHEATING_SECOND_THROW = "cheating second throw"
    UNTHROWN_PASS = "unthrown pass"
    HECKLE = "heckle"
    ECHO = "echo"
    CORRECTION = "correction"


class Departure(StrEnum):
    """From the order of play, and nobody tells the cup."""

    WRONG_OPENER = "wrong opener"
    LEAVES = "somebody leaves"
    SKIPPED = "somebody is still away"
    RETURNS = "somebody comes back"


LIFTS = [Ending.BUTTON, Ending.CRY, Ending.SILENT, Ending.LEANING]
SPECIALS = [Ending.SPECIAL_BY_BUTTON, Ending.SPECIAL_BY_HAND, Ending.RULETA_ON_WINDOW, Ending.RULETA_OFF_WINDOW]
_IN_BOTH = [*LIFTS, Ending.DUEL_GIVEN_UP, Ending.NEW_ROUND]
ENDINGS = {
    "sumas": [*_IN_BOTH, *SPECIALS, Ending.KINITO_LIFTED, Ending.DUEL_LIFTED],
    "decenas": [*_IN_BOTH, *[Ending.BUTTON] * 3, Ending.CRY, Ending.FALSE_OPEN_KINITO, Ending.OPEN_DUEL],
}


@dataclass(frozen=True)
class Plan:
    ending: Ending
    incidents: tuple[Incident | Departure, ...]


def plan_night(seed):
    """The rule set, and a plan for each round. Six nights, from a multiple of six, hold every ending and incident."""
    deal, place = divmod(seed, NIGHTS_IN_A_DEAL)
    rules = list(ENDINGS)[seed % 2]
    rng = random.Random(f"{rules} {deal}")
    endings = rng.sample(ENDINGS[rules], len(ENDINGS[rules]))
    # Each incident comes once before a plain lift, and once before some other ending.
    incidents = [[] for _ in endings]
    for is_lift in (True, False):
        numbers = [number for number, ending in enumerate(endings) if (ending in LIFTS) == is_lift]
        for incident, number in zip(rng.sample(list(Incident), len(Incident)), cycle(numbers)):
            incidents[number].append(incident)
    plans = [Plan(ending, tuple(its)) for ending, its in zip(endings, incidents, strict=True)]
    return rules, plans[place // 2 * ROUNDS :][:ROUNDS]


def plan_evening(seed, rounds=EVENING):
    """Every twenty rounds hold each incident, departure and ending once. The others are plain lifts."""
    rules, rng, plans = list(ENDINGS)[seed % 2], random.Random(f"evening {seed}"), []
    while len(plans) < rounds:
        endings = [*dict.fromkeys(ENDINGS[rules]), Ending.CRY]
        endings = rng.sample(endings + [Ending.BUTTON] * (EVENING - len(endings)), EVENING)
        happenings = [[] for _ in endings]
        leaves = rng.randrange(1, EVENING - ROUNDS_AWAY)
        absence = [Departure.LEAVES, *[Departure.SKIPPED] * (ROUNDS_AWAY - 1), Departure.RETURNS]
        for number, departure in enumerate(absence, leaves):
            happenings[number].append(departure)
        for happening in (Departure.WRONG_OPENER, *Incident):
            rng.choice(happenings[happening is Departure.WRONG_OPENER :]).append(happening)
        plans += [Plan(ending, tuple(its)) for ending, its in zip(endings, happenings, strict=True)]
    return rules, plans[:rounds]
