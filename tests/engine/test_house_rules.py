"""The keys that bars differ on most. `tests/games/` has a scripted game for each."""

from itertools import product
from random import Random

import pytest

from kinito.engine import RulesError, actions
from kinito.engine.events import BluffTold
from kinito.engine.rule_files import SHIPPED, rules_as_changes, rules_from_table
from kinito.engine.rules import MAX_DOUBLED_STAKE
from kinito.engine.statistics import summarise
from kinito.engine.story import Story
from kinito.engine.view import public_view
from support.games import History, assert_never_stuck, random_action, referee

KEYS = {
    "duel_goes": ("back", "anywhere"),
    "duel_stake": ("adds", "doubles"),
    "kinitos": (["2-1", "6-5"], ["2-1"]),
    "special_cuts": (True, False),
}


@pytest.mark.parametrize("based_on", SHIPPED[:3])
def test_random_games_under_every_combination_never_get_stuck(based_on):
    for seed, values in enumerate(product(*KEYS.values())):
        rules = rules_from_table({"based_on": based_on, **dict(zip(KEYS, values, strict=True))})
        assert rules_from_table(rules_as_changes(rules)) == rules
        random, history = Random(seed), History(rules)
        for _ in range(80):
            if history.attempt(random_action(random, history.game)) is None:
                assert_never_stuck(history.game)


@pytest.mark.parametrize(
    ("based_on", "top"),
    [("sumas", ("diez", "once", "pitos")), ("decenas", ("64", "65", "pitos")), (SHIPPED[4], ("54", "65", "doses"))],
)
def test_six_five_joins_a_shipped_ladder_as_its_top_plain_rung(based_on, top):
    rules = rules_from_table({"based_on": based_on, "kinitos": ["1-2"]})
    place = rules.height(rules.worth((5, 6)))
    assert rules.ladder[place - 1 : place + 2] == top


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ({"ladder": ["diez", "once", "kinito"]}, 'the same throw: add kinitos = ["2-1"]'),
        ({"kinitos": ["2-1"], "ladder": ["once", "65", "kinito"]}, '"once" and "65" are made by the same throw'),
        ({"kinitos": ["6-5"]}, 'kinitos must be ["2-1", "6-5"] or ["2-1"]'),
        ({"kinitos": []}, "kinitos must be"),
        ({"kinitos": "2-1"}, "kinitos must be a list"),
        ({"specials": {"6-5": "todos"}}, "5-6 is a kinito"),
        ({"duel_goes": "anyone"}, "the choices are back, anywhere"),
        ({"duel_stake": "triples"}, "duel_stake cannot be"),
    ],
)
def test_a_contradiction_is_refused_with_its_reason(table, reason):
    with pytest.raises(RulesError) as refused:
        rules_from_table(table)
    assert reason in str(refused.value)


def test_a_doubling_stake_stops_at_its_ceiling():
    playing = referee("tira 1 2; canta kinito;" * 14, {"duel_stake": "doubles"})
    assert playing.view()["duel"]["stake"] == MAX_DOUBLED_STAKE == 1024


SMALL = "tira 3 4; canta ocho; tira 6 6; canta diez; levanta;"
HUGE = "tira 1 5; canta cincos; tira 6 6; canta seises; levanta;"


def confessing(script, on=True):
    history = History(confessions=on).script(script)
    return history, [event for step in history.steps.values() for event in step.events if isinstance(event, BluffTold)]


def test_every_fifth_round_the_cup_tells_the_boldest_bluff_before_it():
    history, told = confessing(SMALL + HUGE + SMALL * 2 + HUGE + SMALL * 5)
    assert [(bluff.round, bluff.player, str(bluff.claim), bluff.dice) for bluff in told] == [
        (2, 3, "cincos", (1, 5)),
        (5, 1, "cincos", (1, 5)),
    ]
    assert public_view(history.last)["bluff"]["round"] == summarise(Story.of(history.steps))["best_bluff"]["round"] == 5


def test_no_bluff_is_told_unless_the_table_chose_it_and_the_cup_knows_whose_it_was():
    assert confessing(HUGE * 5, on=False)[1] == confessing("duda;" + HUGE * 5)[1] == []


def test_an_undo_that_brings_back_dice_that_a_confession_weighed_is_announced():
    history, _ = confessing(SMALL * 3 + HUGE + SMALL)
    while history.game.round > 3 or history.game.standing:
        history.play(actions.Undo())
        assert history.game.cup is None or history.game.round == 5 or public_view(history.last)["peeked"] == ["dice"]


def test_a_bluff_that_was_told_follows_its_round_to_the_right_name():
    history, _ = confessing(HUGE + SMALL * 4 + "mueve 1-5, +1")
    assert public_view(history.last)["bluff"]["player"] == 2
