"""Scores evenings by name: as the cup told each result at the moment, and as it stands on the final board.

A result is a verdict, a special shown, or a ruleta's drinker. It is
  right    told with its names, and nothing false;
  open     told with nothing false, but nobody named;
  missed   not told;
  wrong    told with a false name, claim, dice or number of drinks.
One that is told where there was none is wrong too. Shares are of the true results.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from benchmarks.scoring.nights import EARLY, KINDS, LATE

NAMES = ("claimant", "loser", "player")
VIEWS = ("told", "final")


class Judged(NamedTuple):
    round: int
    result: dict | None  # what was so
    entry: dict | None  # what the cup told

    def seen(self, view):
        """The entry in that view, or None if there is none or it was taken back."""
        if self.entry is None:
            return None
        entry = self.entry | (self.entry.get("final", {}) if view == "final" else {})
        return None if entry.get("undone") else entry

    def fate(self, view):
        """None when there was nothing, and the cup says nothing or only asks."""
        entry = self.seen(view)
        if entry is None:
            return "missed" if self.result else None
        is_named, is_aside = bool(entry.get("loser") or entry.get("player")), entry.get("aside")
        if self.result is None:
            return "wrong" if is_named or not is_aside else None
        if is_aside and not is_named:
            return "open"
        stated = [key for key in (*NAMES, "claim", "dice", "drinks") if self.result.get(key) and entry.get(key)]
        if any(_plain(entry[key]) != _plain(self.result[key]) for key in stated):
            return "wrong"
        return "right" if is_named else "open"

    def names_wrongly(self, view):
        """None if it names nobody."""
        entry = self.seen(view) or {}
        name = entry.get("loser") or entry.get("player")
        return None if name is None else name not in map((self.result or {}).get, ("loser", "player"))


def _plain(detail):
    return detail.removesuffix(" y subiendo") if isinstance(detail, str) else detail


def _by_name(told, players):
    """In a numbered game, the first to throw is number one."""
    if isinstance(told, dict):
        return {key: _by_name(value, players) for key, value in told.items()}
    if isinstance(told, list):
        return [_by_name(value, players) for value in told]
    return {f"Jugador {seat}": name for seat, name in enumerate(players, 1)}.get(told, told)


def judge(truth, answer):
    """Every result and every entry, in the order of the evening."""
    rounds, answer = truth["rounds"], _by_name(answer, truth["players"]) if truth.get("numbered") else answer
    results = [(number, result) for number, each in enumerate(rounds) for result in each["results"]]
    entries = {kind: list(answer.get(key, [])) for kind, key in KINDS.items()}
    aside = [entry | {"aside": True} for entry in answer.get("set_aside", [])]
    found = {}
    for place, (_, result) in enumerate(results):
        later = [other["at"] - EARLY for _, other in results[place + 1 :] if other["kind"] == result["kind"]]
        found[place] = _take(entries[result["kind"]], result, min([result["until"] + LATE, *later]))
    # The cup may learn only during the next round that the table went on without it.
    for place, (number, result) in reversed(list(enumerate(results))):
        closes = rounds[number + 2]["began"] if number + 2 < len(rounds) else math.inf
        found[place] = found[place] or _take(entries[result["kind"]], result, closes)
        if result["kind"] != "special":
            found[place] = found[place] or _take(aside, result, closes)
    judged = [Judged(number, result, found[place]) for place, (number, result) in enumerate(results)]
    for entry in (entry for left in (*entries.values(), aside) for entry in left):
        judged.append(Judged(max(0, sum(each["began"] <= entry["at"] for each in rounds) - 1), None, entry))
    return sorted(judged, key=lambda one: (one.result or one.entry)["at"])


def _take(entries, result, closes):
    entry = next((entry for entry in entries if result["at"] - EARLY <= entry["at"] < closes), None)
    if entry:
        entries.remove(entry)
    return entry


def longest_wrong_run(judged, view):
    """Only a right name ends a run: one that names nobody does not."""
    longest = run = 0
    for is_wrong in (one.names_wrongly(view) for one in judged):
        run = run if is_wrong is None else (run + 1) * is_wrong
        longest = max(longest, run)
    return longest


class Figures:
    def __init__(self):
        self.results, self.fates, self.runs = 0, {view: Counter() for view in VIEWS}, dict.fromkeys(VIEWS, 0)

    def add(self, judged):
        self.results += sum(one.result is not None for one in judged)
        for view in VIEWS:
            self.fates[view].update(one.fate(view) for one in judged)
            self.runs[view] = max(self.runs[view], longest_wrong_run(judged, view))

    def percent(self, view, fate):
        return round(100 * self.fates[view][fate] / max(1, self.results), 1)

    def as_json(self):
        shares = {view: {fate: self.percent(view, fate) for fate in ("right", "wrong")} for view in VIEWS}
        return {"results": self.results, **shares, "wrong names in a row": self.runs["told"]}

    def __str__(self):
        views = (
            " ".join(f"{self.percent(view, fate):6.1f}" for fate in ("right", "open", "missed", "wrong"))
            + f" {self.runs[view]:4}"
            for view in VIEWS
        )
        return f"{self.results:7} | " + " | ".join(views)


def tally(sittings, by_happening=False):
    """Prints the figures of each evening, room and kind of voices, and returns those of the last."""
    evenings, rooms, voices, happenings, total = *(defaultdict(Figures) for _ in range(4)), Figures()
    for sitting in sittings:
        truth = sitting.truth
        judged = judge(truth, sitting.answer)
        name = f"{sitting.name} {truth['rules']} {truth['room']} {len(truth['players'])}"
        for figures in (evenings[name], rooms[truth["room"]], voices[truth["voices"]], total):
            figures.add(judged)
        for number, each in enumerate(truth["rounds"] * by_happening):
            for happening in (each["ending"], *each["incidents"]):
                happenings[happening].add([one for one in judged if one.round == number])
    columns = " right   open missed  wrong  run"
    print(f"{'%':48} | {'as told at the moment':32} | on the final board\n{'':41}results | {columns} | {columns}")
    for groups in (evenings, happenings, rooms, voices, {"all": total}):
        for name, figures in sorted(groups.items()):
            print(f"{name:41}{figures}")
    return {kind: figures.as_json() for kind, figures in {**voices, "all": total}.items()}
