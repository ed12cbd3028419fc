"""Scores `kinito replay` on recordings of one round each.

Nobody in them repeats a claim or touches a phone. A round is
  right   one verdict, with the right claim, claimant, dice and drinker ("y subiendo" changes none, and may be lost);
  asked   no verdict, or one that is right but leaves the drinker open;
  wrong   anything else: the cup stated something false.
"""

from collections import Counter, defaultdict

from benchmarks.scoring.replay import replay


def _without_rising(verdict):
    return verdict | {"claim": (verdict["claim"] or "").removesuffix(" y subiendo")}


def outcome(truth, verdicts):
    if not verdicts:
        return "asked"
    said, meant = _without_rising(verdicts[0]), _without_rising(truth)
    unsaid = [key for key in ("claimant", "loser") if said[key] is None]
    if len(verdicts) > 1 or any(said[key] != meant[key] for key in meant if key not in unsaid):
        return "wrong"
    return "asked" if unsaid else "right"


def tally(replayed):
    groups = defaultdict(Counter)
    for each in replayed:
        truth, verdicts = each.truth, each.answer["verdicts"]
        result = outcome(truth["verdict"], verdicts)
        for group in ("all", truth["room"], truth["habit"], truth["lift"]):
            groups[group][result] += 1
        if result != "right":
            print(f"{result}: {each.name} {truth['room']} {truth['habit']} {truth['verdict']}, got {verdicts}")
    for group, counts in sorted(groups.items()):
        print(f"{group:8}{dict(counts)}")
    return {name: groups[name] for name in ("all", "quiet", "talk", "bar")}


def score(kinito, recordings):
    replayed, cost = replay(kinito, recordings)
    return tally(replayed) | cost
