"""Seeded random games, under random house rules."""

import csv
import io
import json
import os
from dataclasses import replace
from random import Random

import pytest

from kinito.engine import actions
from kinito.engine.codec import decode, encode
from kinito.engine.history import Step
from kinito.engine.scripts.export import write_script
from kinito.engine.scripts.playing import play_script
from kinito.engine.statistics import summarise
from kinito.engine.story import Story
from kinito.engine.totals import with_ledger
from kinito.engine.view import public_view
from kinito.web.spreadsheet import summary_as_csv
from support.games import NAMES, History, assert_never_stuck, every_kind_of_action, random_action, random_rules

SEEDS = range(40)


def random_game(seed, length=150):
    random = Random(seed)
    history = History(random_rules(random), NAMES[: random.randint(2, 4)])
    history.play(actions.EditPlayer(1, actions.Profile("Ana", limit=1)))
    for _ in range(length):
        before, action = history.last, random_action(random, history.game)
        if history.attempt(action) is None:
            yield random, history, before, action


@pytest.mark.parametrize("seed", SEEDS)
def test_from_any_state_plain_play_reaches_a_verdict(seed):
    for _, history, _, _ in random_game(seed):
        assert_never_stuck(history.game)


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_every_action_in_every_state_works_or_is_refused(seed):
    for random, history, _, _ in random_game(seed):
        last, can = history.last, public_view(history.last)["can"]
        for action in every_kind_of_action(random, history.game):
            reason = history.attempt(action)
            game = history.game
            assert game.player(game.holder).is_present
            assert all(player.drinks >= 0 for player in game.players)
            assert not game.standing or game.standing.by != game.holder
            if action in (actions.Lift(), actions.GiveUp(), actions.Dismiss(), actions.Undo()):
                assert (reason is None) == (action.tag in can)
            history.last = last


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_restores_the_state(seed):
    for _, history, before, action in random_game(seed):
        answers = before.game.question and before.game.question.freezes_play
        answers = answers or any(getattr(event, "continues", False) for event in history.last.events)
        if not answers and not isinstance(
            action,
            actions.Expose
            | actions.DoubtTurn
            | actions.InferTurn
            | actions.Attribute
            | actions.Undo
            | actions.Knock
            | actions.DoubtDice
            | actions.Dismiss
            | actions.Confess,
        ):
            after = history.last
            assert history.play(actions.Undo()).game == before.game
            assert history.last.undo_to == before.undo_to
            history.last = after


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_every_step_survives_being_stored(seed):
    for _, history, _, _ in random_game(seed):
        stored = decode(Step, json.loads(json.dumps(encode(history.last))))
        whole = replace(stored, game=with_ledger(stored.game, history.game.ledger))
        assert (whole, whole.game.memory) == (history.last, history.game.memory)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_GAMES", 100))))
def test_the_script_the_summary_the_chart_and_the_spreadsheet_agree_with_the_score(seed):
    *_, (_, history, _, _) = random_game(seed)
    if seed % 2:
        history.attempt(actions.End())
        history.play(actions.Confess())
    steps = Story.of(history.steps)
    assert steps.last == history.game
    score = [player.drinks for player in history.game.players]
    outcome = play_script(write_script(steps))
    assert {number: str(refusal) for number, refusal in outcome.refusals.items()} == {}
    assert [player["drinks"] for player in outcome.view["players"]] == score
    assert outcome.view["turn"] == history.game.holder
    check_summary(summarise(steps), history)


def check_summary(summary, history):
    """The ranking, the rows that the chart draws and the spreadsheet, against the scores and against each other."""
    game = history.game
    rows = list(csv.DictReader(io.StringIO(summary_as_csv(summary).decode("utf-8-sig"))))
    ranked = {one["id"]: one for one in summary["ranking"]}
    for player in game.players:
        score = (player.drinks, ranked[player.id]["water"])
        charted = [drink for drink in summary["drinks"] if drink["player"] == player.id]
        assert totals([ranked[player.id]]) == totals(charted) == score
        for record in ("total", "drink"):
            assert totals([row for row in rows if (row["record"], row["player"]) == (record, player.name)]) == score
        assert (ranked[player.id]["place"] is None) == player.left
    last_played = max(1, game.round - (game.cup is None and game.standing is None))
    assert all(0 <= drink["water"] <= drink["drinks"] > 0 for drink in summary["drinks"])
    assert all(1 <= drink["round"] <= last_played for drink in summary["drinks"])
    assert not any(game.player(winner).left for winner in summary["best_catchers"] + (summary["best_liars"] or []))


def totals(rows):
    return sum(int(row["drinks"]) for row in rows), sum(int(row["water"]) for row in rows)
