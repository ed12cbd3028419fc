"""One random evening, told to two cups: one that always knows the seats, and one that keeps losing them."""

import os
from random import Random

import pytest

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.engine.dice import THROWS
from kinito.engine.ledger.entries import Result
from kinito.engine.rules import Effect
from kinito.engine.scripts.export import write_script
from kinito.engine.scripts.playing import play_script
from kinito.engine.statistics import summarise
from kinito.engine.story import Story
from kinito.engine.view import legal_claims
from support.games import NAMES, History, random_action, random_rules


def a_move(random, game):
    """What the table does next. It names players only as a table does: aloud, and by their real names."""
    someone = random.choice([player.id for player in game.players if player.is_present])
    debt = random.choice(game.ledger.debts or [None])
    if game.ruleta:
        return actions.Ruleta(random.randint(1, 6))
    if debt and debt.effect is Effect.HAND_OUT and random.random() < 0.2:
        return actions.HandOut((someone, someone, game.holder), round=debt.round)
    if debt and debt.effect is Effect.RULE and random.random() < 0.2:
        return actions.SetRule("de pie", round=debt.round)
    if game.is_between_rounds and random.random() < 0.15:
        profile = actions.Profile(random.choice(("Eva", "Fer", "Ana")), limit=random.choice((None, 1)))
        water = actions.Profile(game.player(someone).name, alcohol_free=random.random() < 0.5)
        seating = (actions.Leave(someone), actions.Join(profile), actions.EditPlayer(someone, water))
        return random.choice([*seating, actions.Fine(someone), actions.CorrectDice(random.choice(THROWS[2:-2]))])
    if random.random() < 0.02:
        return random.choice([actions.Void(), actions.GiveUp(), actions.OwnUp()])
    if game.thrown and not game.duel and game.rules.special(game.cup.dice):
        return actions.Show()
    if game.thrown and (legal := legal_claims(game)):
        claim = Claim.from_text(random.choice([*legal[:4], legal[-1]]))
        return actions.MakeClaim(claim, someone if claim.is_kinito and random.random() < 0.5 else None)
    if game.standing and not game.thrown and random.random() < 0.4:
        return actions.Lift()
    return actions.Throw(random.choice([*THROWS, (1, 2), (1, 3), (2, 3)]))


def name(unsure, played, player):
    naming = actions.NameShower if played.kind is Result.SPECIAL else actions.NameDrinker
    assert unsure.attempt(naming(player, played.number)) in (None, "already_so")


def meddle(random, sure, unsure):
    game, rounds = unsure.game, [one for one in sure.game.ledger.rounds if one.kind is not Result.VOID]
    present = [player.id for player in game.players if player.is_present]
    match random.randrange(12):
        case 0:
            unsure.play(actions.DoubtTurn())
        case 1 | 2 if game.is_between_rounds and rounds:
            unsure.play(actions.InferTurn(random.choice(present), sure=False))
        case 3 if rounds:
            played = random.choice(rounds)
            is_old = played.number < game.round - 2
            name(unsure, played, random.choice(present) if is_old else played.player)
        case 4:
            last, stray = unsure.last, random_action(random, game)
            if not isinstance(stray, actions.Undo) and unsure.attempt(stray) is None:
                is_a_move = unsure.last.undo_to == last.id
                unsure.last = unsure.play(actions.Undo()).last if is_a_move else last


def figures(history):
    history.play(actions.End(), actions.Confess())
    story = Story.of(history.steps)
    replayed = play_script(write_script(story))
    assert replayed.refusals == {}
    score = {player.name: player.drinks for player in history.game.players}
    assert replayed.as_json()["drinks"] == score
    return summarise(story) | {"players": history.game.players}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_GAMES", 30))))
def test_once_every_round_is_rightly_named_each_figure_is_that_of_a_game_with_no_doubt(seed):
    random = Random(seed)
    rules = random_rules(random)
    sure, unsure = (History(rules, NAMES).play(actions.EditPlayer(2, actions.Profile("Bea", limit=2))) for _ in "ab")
    for _ in range(200):
        move = a_move(random, sure.game)
        if sure.attempt(move) is None:
            unsure.play(move)
            meddle(random, sure, unsure)
    assert unsure.game.open_verdicts or unsure.game.players != sure.game.players
    rounds = [played for played in sure.game.ledger.rounds if played.kind is not Result.VOID]
    for played in random.sample(rounds, len(rounds)):
        name(unsure, played, played.player)
    assert figures(unsure) == figures(sure)
