import random

import pytest

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.engine.phrases import NOBODY, SPEAKER, UNKNOWN_NAME, Intent, Phrase
from kinito.engine.transitions import allows
from kinito.firmware.inputs import Candidate, Heard
from kinito.firmware.news import Played, Topic
from kinito.firmware.voice.nearness import Nearness
from support.talking import Talking

ANA, BEA, CARO, DANI = 1, 2, 3, 4
MANDA, REGLA, RULETA = (1, 3), (1, 4), (2, 3)


@pytest.fixture
def cup(tmp_path):
    cup = Talking(tmp_path)
    yield cup
    cup.table.journal.close()


def named(intent, **chances):
    return {Phrase(intent, target=name): chance for name, chance in chances.items()}


def show(cup, dice):
    cup.do(actions.Throw(dice), actions.Show())


@pytest.mark.parametrize("intent", [Intent.NAME, Intent.DRINKER])
def test_a_name_answers_the_cups_question_and_is_said_back(cup, intent):
    cup.lie(sure=False)
    assert cup.say(intent, "Caro", 0.6)
    assert (cup.drinks, cup.game.holder, cup.game.open_verdicts) == ({"Caro": 1}, CARO, [])
    assert cup.news[-1].aloud


def test_nobody_is_an_answer(cup):
    cup.lie(sure=False)
    cup.say(Intent.NAME, NOBODY)
    assert (cup.drinks, cup.game.open_verdicts) == ({}, [])


def test_a_bare_name_counts_only_just_after_the_question(cup):
    cup.lie()
    assert not cup.say(Intent.NAME, "Caro")
    assert not cup.say(Intent.NAME, "Caro", correcting=True)
    cup.lie(sure=False)
    assert not cup.say(Intent.NAME, "Caro", after=15)
    assert cup.drinks == {"Ana": 1}
    cup.say(Intent.DRINKER, "Caro", after=120)
    assert cup.drinks == {"Ana": 1, "Caro": 1}


def test_one_answer_closes_the_question_unless_it_is_taken_back(cup):
    cup.lie(sure=False)
    cup.lie(sure=False)
    cup.say(Intent.NAME, "Caro")
    before = cup.drinks
    cup.say(Intent.NAME, "Bea", after=1)
    cup.say(Intent.DRINKER, "Caro", after=6)
    assert cup.drinks == before
    cup.say(Intent.NAME, "Dani", correcting=True, after=1)
    assert cup.game.ledger.latest.drinker == DANI


def test_a_correction_moves_the_last_drink_and_can_be_undone(cup):
    cup.lie()
    cup.say(Intent.DRINKER, "Bea", correcting=True)
    assert cup.drinks == {"Bea": 1}
    cup.say(Intent.UNDO)
    cup.say(Intent.UNDO, after=1)  # "deshecho", or a second friend
    assert cup.drinks == {"Ana": 1}


def test_well_into_the_next_round_a_drinker_is_about_the_lift_to_come(cup):
    cup.lie()
    cup.claim()
    assert not cup.say(Intent.DRINKER, "Bea", after=14)
    assert cup.drinks == {"Ana": 1}
    cup.say(Intent.DRINKER, "Caro", correcting=True)
    assert cup.drinks == {"Caro": 1}


def test_bebo_yo_goes_by_the_voice_and_asks_if_that_is_unknown(cup):
    cup.enrol(DANI, (1.0,))
    cup.lie()
    cup.say(Intent.DRINKER, SPEAKER, voice=(2.0,))
    assert (cup.drinks, cup.replies) == ({"Ana": 1}, [(Topic.WHO,)])
    cup.say(Intent.NAME, "Bea")
    assert cup.drinks == {"Bea": 1}
    cup.say(Intent.DRINKER, SPEAKER, voice=(1.0,))
    assert cup.drinks == {"Dani": 1}


def test_bebo_yo_after_a_throw_is_left_to_the_follower(cup):
    cup.enrol(BEA, (1.0,))
    cup.lie()
    cup.claim()
    cup.do(actions.Throw((1, 5)))
    assert not cup.say(Intent.DRINKER, SPEAKER, voice=(1.0,))
    assert cup.drinks == {"Ana": 1}


def test_two_names_that_sound_alike_give_a_question_that_does_not_answer_itself(cup):
    cup.lie(sure=False)
    cup.hear(named(Intent.NAME, Caro=0.5, Dani=0.4))
    cup.say(Intent.NAME, "Dani", after=1.5)
    assert (cup.drinks, cup.replies) == ({}, [(Topic.WHICH, CARO, DANI)])
    cup.say(Intent.NAME, "Caro")
    assert cup.drinks == {"Caro": 1}


def test_it_does_not_ask_for_ever(cup):
    cup.lie(sure=False)
    for _ in range(5):
        cup.hear(named(Intent.NAME, Caro=0.45, Dani=0.45))
    assert (cup.drinks, len(cup.replies)) == ({}, 2)


def test_a_weak_answer_is_asked_for_again(cup):
    cup.lie(sure=False)
    cup.say(Intent.NAME, "Caro", 0.3)
    assert (cup.drinks, cup.replies) == ({}, [(Topic.WHO,)])


@pytest.mark.parametrize("how", [{"chance": 0.45}, {"loudness": 2}, {"loudness": 11}])
@pytest.mark.parametrize("intent", [Intent.DRINKER, Intent.FINE, Intent.UNDO, Intent.TURN])
def test_a_weak_or_faint_order_moves_nothing(cup, intent, how):
    cup.hear({Phrase(Intent.CLAIM, Claim("nueve")): 0.99}, loudness=18)
    cup.lie()
    before = cup.table.keeper.state
    assert not cup.say(intent, None if intent is Intent.UNDO else "Caro", **how)
    assert all(step.action == actions.DoubtTurn() for step in cup.table.keeper.since(before))


@pytest.mark.parametrize(("seconds", "drinks"), [(3, {"Caro": 1}), (20, {"Ana": 1})])
def test_a_half_clear_correction_counts_just_after_the_drink_is_told(cup, seconds, drinks):
    cup.lie()
    cup.wait(seconds)
    cup.say(Intent.DRINKER, "Caro", 0.6)
    assert cup.drinks == drinks


def test_an_order_is_no_fainter_because_the_room_has_grown_noisy():
    nearness = Nearness()
    nearness.note(Heard((Candidate(Phrase(Intent.CLAIM, Claim("nueve")), 0.99),), loudness=22, background=-60))
    assert not nearness.is_faint(Heard((), loudness=11, background=-50))
    assert nearness.is_faint(Heard((), loudness=22, background=-68))


def test_a_likelier_move_is_the_followers(cup):
    cup.lie(sure=False)
    assert not cup.hear({Phrase(Intent.CLAIM, Claim("ocho")): 0.6, **named(Intent.NAME, Caro=0.35)})
    assert cup.replies == []


def test_the_cups_own_words_change_nothing(cup):
    cup.lie()
    cup.say(Intent.DRINKER, "Ana", after=1)
    cup.say(Intent.TURN, "Ana", after=1)
    assert not any(news.aloud for news in cup.news if isinstance(news, Played))
    cup.say(Intent.FINE, "Caro")
    cup.say(Intent.BREACH, "Caro", after=0.5)
    cup.say(Intent.DRINKER, "Caro", after=0.5)
    assert cup.drinks == {"Ana": 1, "Caro": 1}
    cup.do(actions.InferTurn(BEA, sure=False))
    cup.say(Intent.ASK_TURN)
    cup.say(Intent.TURN, "Bea", after=1)  # "creo que juega Bea"
    cup.say(Intent.ASK_TURN, after=1)
    assert (cup.replies, cup.game.doubted_in is not None) == ([(Topic.TURN,)], True)


def test_the_three_questions_are_answered_from_a_blinded_game(cup):
    cup.claim()
    for intent in (Intent.ASK_CLAIM, Intent.ASK_TURN, Intent.ASK_SCORE):
        assert cup.say(intent)
        assert cup.news[-1].game.cup.dice is None
    assert cup.replies == [(Topic.CLAIM,), (Topic.TURN,), (Topic.SCORE,)]


def test_the_turn_is_given_and_brings_back_who_was_away(cup):
    cup.say(Intent.AWAY, "Dani")
    assert cup.game.player(DANI).away
    cup.say(Intent.TURN, "Dani")
    assert (cup.game.holder, cup.game.player(DANI).away) == (DANI, False)


def test_te_toca_with_the_cup_does_not_make_the_next_player_the_thrower(cup):
    cup.do(actions.Throw((2, 5)))
    assert not cup.say(Intent.TURN, "Bea")
    assert cup.game.holder == ANA


def test_the_cup_passes_over_somebody_who_is_away_and_the_round_goes_on(cup):
    cup.claim()
    cup.say(Intent.AWAY, "Bea")
    assert (cup.game.holder, cup.game.standing.by, cup.game.player(BEA).away) == (CARO, ANA, True)
    cup.say(Intent.BACK, "Bea")
    assert not cup.game.player(BEA).away


def test_a_claimant_goes_away_once_the_round_can_spare_them(cup):
    cup.claim()
    cup.say(Intent.AWAY, "Ana")
    cup.wait(5)
    cup.do(actions.Lift())
    cup.wait(1)
    assert (cup.drinks, cup.game.player(ANA).away) == ({"Ana": 1}, True)


def test_what_the_game_refuses_is_said_and_changes_nothing(cup):
    cup.do(actions.Away(CARO), actions.Away(DANI))
    cup.claim()
    cup.say(Intent.AWAY, "Bea")
    assert (cup.replies, cup.game.holder) == ([(Topic.CANNOT,)], BEA)


def test_a_breach_costs_a_drink_with_or_without_a_typed_rule_and_can_be_moved(cup):
    cup.say(Intent.BREACH, "Bea")
    show(cup, REGLA)
    cup.do(actions.SetRule("sin nombres"))
    cup.say(Intent.BREACH, "Caro")
    cup.say(Intent.DRINKER, "Dani", correcting=True)
    assert [(drink.why, drink.player) for drink in cup.game.ledger.loose] == [("fine", BEA), ("breach", DANI)]


def test_a_hand_out_needs_its_special_but_may_come_just_before_it(cup):
    cup.say(Intent.HAND_OUT, targets=("Caro",) * 3)
    cup.wait(10)
    cup.do(actions.Throw(MANDA))
    cup.say(Intent.HAND_OUT, targets=("Bea", "Bea", "Dani"))
    cup.do(actions.Show())
    cup.wait(1)
    assert cup.drinks == {"Bea": 2, "Dani": 1}
    cup.say(Intent.HAND_OUT, targets=("Bea", "Caro", "Dani"), correcting=True)
    assert cup.drinks == {"Bea": 1, "Caro": 1, "Dani": 1}


@pytest.mark.parametrize(
    "rest",
    [
        {"intent": Intent.NAME, "target": "Dani"},
        {"intent": Intent.DRINKER, "target": "Dani"},
        {"intent": Intent.HAND_OUT, "targets": ("Dani",)},
        {"intent": Intent.HAND_OUT, "targets": ("Dani",) * 3},  # "el resto para Dani"
        {"intent": Intent.HAND_OUT, "targets": ("Bea", "Bea", "Dani")},
    ],
)
def test_half_a_hand_out_gets_a_question(cup, rest):
    show(cup, MANDA)
    cup.say(Intent.HAND_OUT, targets=("Bea", "Bea"))
    cup.say(**rest, after=5)
    assert (cup.drinks, cup.replies) == ({"Bea": 2, "Dani": 1}, [(Topic.WHO_ELSE, BEA, BEA)])


def test_one_unclear_name_of_a_hand_out_is_asked_for(cup):
    show(cup, MANDA)
    cup.hear({Phrase(Intent.HAND_OUT, targets=("Bea", name, name)): 0.45 for name in ("Ana", "Dani")})
    cup.say(Intent.NAME, "Dani")
    assert (cup.drinks, cup.replies) == ({"Bea": 1, "Dani": 2}, [(Topic.WHICH, ANA, DANI)])


def test_a_ruleta_thrown_off_the_window_is_settled_by_its_drinker(cup):
    show(cup, RULETA)
    cup.say(Intent.DRINKER, "Caro")
    assert (cup.drinks, cup.game.ruleta) == ({"Caro": 1}, False)


def test_a_late_protest_undoes_nothing(cup):
    cup.lie()
    assert not cup.say(Intent.UNDO, after=60)
    assert cup.drinks == {"Ana": 1}


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_orders_raises(cup, seed):
    rng, names = random.Random(seed), ["Ana", "Bea", "Caro", "Dani", "Zoe", SPEAKER, NOBODY, UNKNOWN_NAME]
    moves = [actions.Throw(dice) for dice in (MANDA, RULETA, (2, 5), (1, 2))]
    moves += [actions.Show(), actions.Lift(), actions.SetAside(), actions.DoubtTurn()]
    moves += [actions.MakeClaim(Claim(rung)) for rung in ("ocho", "kinito")]

    def phrase(intent):
        if intent is Intent.HAND_OUT:
            return Phrase(intent, targets=tuple(rng.choices(names, k=rng.randint(1, 3))))
        return Phrase(intent, target=rng.choice(names), correcting=rng.random() < 0.2)

    for _ in range(250):
        if allows(cup.game, move := rng.choice(moves)):
            cup.do(move)
        intent, share = rng.choice([*Intent, Intent.NAME, Intent.HAND_OUT]), rng.choice([0.5, 1, 1])
        other = rng.choice([intent, Intent.NAME])
        cup.hear({phrase(intent): 0.95 * share, phrase(other): 0.96 - 0.95 * share}, after=rng.choice([0.5, 3]))
    assert any(news.aloud for news in cup.news if isinstance(news, Played))
