import pytest

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.engine.scripts.export import write_script
from kinito.engine.statistics import summarise
from kinito.engine.story import Story
from support.games import NAMES, History

NIGHT = """
    tira 1 5; canta ocho; tira 2 4; canta nueve; levanta
    tira 6 6; canta siete; levanta; deshace; tira 1 2; canta kinito para Ana; tira 3 4; canta kinito; se rinde
    tira 2 4; canta seises
"""


def night(*afterwards, script=NIGHT, names=NAMES):
    return Story.of(History(names=names).script(script).play(*afterwards).steps)


def confessed(script, **more):
    return summarise(night(actions.End(), actions.Confess(), script=script, **more))


def test_the_ranking_catchers_and_duel_count_only_what_stands():
    summary = summarise(night(actions.End()))
    assert [(p["name"], p["drinks"], p["catches"], p["caught"]) for p in summary["ranking"]] == [
        ("Ana", 0, 0, 0),
        ("Dani", 0, 0, 0),
        ("Bea", 1, 0, 1),
        ("Caro", 2, 1, 0),
    ]
    assert summary["best_catchers"] == [3]
    assert summary["longest_duels"] == [{"stake": 2, "players": [1, 3], "loser": 3}]
    assert summary["confessions"] is summary["best_liars"] is None


def test_confessions_are_the_unlifted_lies_of_finished_rounds():
    summary = summarise(night(actions.End(), actions.Confess()))
    assert [(lie["player"], lie["claim"], lie["dice"]) for lie in summary["confessions"]] == [
        (1, "ocho", [1, 5]),
        (1, "kinito", [3, 4]),
    ]
    assert summary["best_liars"] == [1]


def test_a_corrected_verdict_counts_once_and_as_corrected():
    summary = summarise(night(script="tira 1 5; canta siete; levanta; corrige 2 5"))
    assert summary["best_catchers"] == []


def test_a_script_masks_every_throw_that_is_still_secret():
    def throws(steps):
        return [line[5:] for line in write_script(steps).splitlines() if line.startswith("tira")]

    assert throws(night(actions.End())) == ["?", "2 4", "?", "?", "?", "?"]
    assert throws(night(actions.End(), actions.Confess())) == ["1 5", "2 4", "6 6", "1 2", "3 4", "?"]


@pytest.mark.parametrize(
    ("script", "liars", "unjudged"),
    [
        ("tira 3 4; canta ocho; canta nueve; tira 6 6; canta diez; levanta", [1, 2], 0),
        ("tira 3 4; canta ocho; canta ocho; canta ocho; canta ocho; canta ocho; levanta", [1, 2, 3, 4], 0),
        ("tira 3 4; canta ocho; anula", [], 0),
        ("tira ?; canta ocho; tira ?; canta ocho; levanta; dados 3 5", [], 1),
        ("tira 3 4; tira 3 5 tras canto; canta ocho; levanta", [], 1),
        ("tira 3 4; canta ocho; le toca Dani, cantó Caro; tira 6 6; canta diez; levanta", [3], 0),
        ("tira 3 4; canta ocho; duda; tira 6 6; canta diez; levanta", [], 1),
    ],
)
def test_confessions_accuse_only_whom_the_cup_is_sure_of(script, liars, unjudged):
    summary = confessed(script)
    assert ([lie["player"] for lie in summary["confessions"]], summary["unjudged"]) == (liars, unjudged)


@pytest.mark.parametrize(
    ("script", "rows"),
    [
        ("tira 3 4; canta ocho; levanta; corrige 3 5", [(1, 2)]),
        ("tira 3 4; canta ocho; levanta; tira 2 3; enseña; tira 3 ; corrige 3 5; corrige 3 4", [(1, 1), (2, 4)]),
        ("tira 1 3; enseña; manda Bea, Bea, Bea", [(1, 2)]),
        (
            "tira 3 4; duda; canta ocho; levanta; le toca Bea; tira 3 4; canta ocho; levanta; bebe Dani",
            [(1, 4), (2, 2)],
        ),
    ],
)
def test_each_drink_is_in_the_round_that_earned_it(script, rows):
    assert [(drink["round"], drink["player"]) for drink in confessed(script)["drinks"]] == rows


def test_places_and_awards_are_for_those_who_stayed():
    script = "tira 3 4; canta ocho; levanta; sale Bea; sale Jugador 4"
    summary = confessed(script, names=("Ana", "Bea", "Caro", "Jugador 4"))
    assert [(one["name"], one["place"]) for one in summary["ranking"]] == [("Caro", 1), ("Bea", None), ("Ana", 2)]
    assert summary["best_catchers"] == []


def test_tied_duels_are_all_named():
    summary = confessed("tira 1 2; canta kinito; se rinde; " * 2)
    assert [duel["players"] for duel in summary["longest_duels"]] == [[1, 2], [2, 3]]


def test_a_missed_claim_moves_every_rest_of_the_second_throw():
    story = night(actions.MissedClaim(Claim("ocho")), script="tira 3 4; tira nula; tira 3 5 de seguido")
    assert write_script(story).splitlines()[2:] == ["tira ?", "canta ocho", "tira ?"]
