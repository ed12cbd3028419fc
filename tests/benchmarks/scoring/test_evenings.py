"""An evening is scored by name, as told and as it ends."""

import pytest

from benchmarks.scoring.evenings import Figures, judge, longest_wrong_run

VERDICT = {"claimant": "Ana", "loser": "Ana", "claim": "ocho", "dice": [3, 4], "drinks": 1}
NAMELESS = {"claimant": None, "loser": None}
MISNAMED = {"claimant": "Bea", "loser": "Bea"}


def evening(rounds, **more):
    results = [{"kind": "verdict", "at": 30 * n + 20, "until": 30 * n + 23, **VERDICT} for n in range(rounds)]
    return {"rounds": [{"began": 30 * n, "results": [result]} for n, result in enumerate(results)], **more}


def told(*changes):
    return {"verdicts": [{"at": 30 * n + 21, **VERDICT, **change} for n, change in enumerate(changes)]}


def fates(truth, answer):
    return [(one.fate("told"), one.fate("final")) for one in judge(truth, answer)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ("right", "right")),
        ({"claim": "ocho y subiendo"}, ("right", "right")),
        (NAMELESS, ("open", "open")),
        (NAMELESS | {"final": {"claimant": "Ana", "loser": "Ana"}}, ("open", "right")),
        (MISNAMED | {"final": {"claimant": "Ana", "loser": "Ana"}}, ("wrong", "right")),
        ({"final": MISNAMED}, ("right", "wrong")),
        (NAMELESS | {"claim": "nueve"}, ("wrong", "wrong")),
        ({"drinks": 2}, ("wrong", "wrong")),
        (MISNAMED | {"final": {"undone": True}}, ("wrong", "missed")),
    ],
)
def test_a_verdicts_fate(change, expected):
    assert fates(evening(1), told(change)) == [expected]


def test_one_not_told_is_missed_and_one_too_many_is_wrong():
    assert fates(evening(2), told({}))[1] == ("missed", "missed")
    figures = Figures()
    figures.add(judge(evening(1), told({}, {})))
    assert (figures.results, figures.percent("told", "right"), figures.percent("told", "wrong")) == (1, 100, 100)


def test_a_round_set_aside_counts_by_its_name_and_a_needless_one_only_if_somebody_drinks():
    aside = {"at": 40, "loser": None, "drinks": 1}
    assert fates(evening(1), {"set_aside": [aside | {"final": {"loser": "Ana"}}]}) == [("open", "right")]
    needless = told({}) | {"set_aside": [aside | {"final": {"loser": "Ana"}}]}
    assert fates(evening(1), needless)[1] == (None, "wrong")


def test_only_a_right_name_ends_a_run_of_wrong_ones():
    judged = judge(evening(6), told(MISNAMED, NAMELESS, MISNAMED, MISNAMED, {}, MISNAMED))
    assert longest_wrong_run(judged, "told") == 3


def test_a_numbered_game_is_scored_by_seat():
    truth = evening(2, numbered=True, players=["Ana", "Bea"])
    answer = told(*({"claimant": name, "loser": name} for name in ("Jugador 1", "Jugador 2")))
    assert [fate for fate, _ in fates(truth, answer)] == ["right", "wrong"]
