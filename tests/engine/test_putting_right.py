"""Any name can be put right at any time, and everything follows from it. Each result was worked out by hand."""

import pytest

from kinito.engine import actions
from kinito.engine.ledger.entries import Word
from kinito.engine.listing import list_rounds
from kinito.engine.scripts.export import write_script
from kinito.engine.scripts.playing import play_script
from kinito.engine.statistics import summarise
from kinito.engine.story import Story
from kinito.engine.view import public_view
from kinito.web.spreadsheet import summary_as_csv
from support.games import History, drinks, referee, refusal

ANA, BEA, CARO, DANI = 1, 2, 3, 4
LIE = "tira 3 4; canta diez; levanta;"  # the opener is caught, and opens again
BLUFF = "tira 3 4; canta ocho; tira 3 4; canta diez; levanta;"  # the opener gets away with it; the next seat is caught
IN_DOUBT = "tira 3 4; canta kinito para Caro; aparte;"  # the cup's guess is that Caro opens round 2


def played(script):
    return History().script(script)


def view(history):
    return public_view(history.last)


def confessed(history):
    return summarise(Story.of(history.play(actions.End(), actions.Confess()).steps))


def liars(history):
    return [(bluff["round"], bluff["player"]) for bluff in confessed(history)["confessions"]]


def test_an_old_drink_moves_in_one_step_and_moves_back_with_one_undo():
    playing = referee(LIE * 3 + "bebe 1, Caro")
    assert (drinks(playing.view()), playing.view()["turn"]) == ({"Ana": 2, "Caro": 1}, ANA)
    playing.play("deshace")
    assert drinks(playing.view()) == {"Ana": 3}


def test_the_liar_and_the_catcher_follow_the_drinker():
    names = played(BLUFF + "bebe Caro").game.ledger.attribution(1)
    assert (names.player, names.word, names.other, names.claimants) == (CARO, Word.PERSON, DANI, (BEA, CARO))


def test_a_round_can_go_to_a_player_who_has_left_or_to_nobody():
    assert drinks(referee(LIE * 2 + "sale Dani; bebe 1, Dani; bebe 2,").view()) == {"Dani": 1}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("bebe 9, Ana", "no_such_round"),
        ("bebe 2, Ana", "no_drinker"),
        ("enseñó 1, Ana", "no_shower"),
        ("corrige 1 2, ronda 2", "nothing_to_correct"),
        ("mueve 2-1, 1", "no_such_round"),
        ("mueve 1-2, 40", "bad_shift"),
        ("pasa 1, Ana", "no_such_drink"),
    ],
)
def test_what_cannot_be_put_right_is_refused_with_its_reason(line, reason):
    assert refusal(referee(LIE + "tira 1 3; enseña"), line) == reason


def test_no_open_round_is_ever_dropped():
    playing = referee("duda;" + LIE * 30)
    assert len(playing.view()["open_verdicts"]) == 30
    playing.play("bebe 1, Bea")
    assert drinks(playing.view()) == {"Bea": 1}


def test_four_rounds_one_seat_out_are_offered_and_moved_together():
    """Bea really opened. So Caro, Dani, Ana and Bea drank, each after the seat before had bluffed."""
    history = played(BLUFF * 4 + "bebe 1, Caro")
    offer = view(history)["offer"]
    assert (offer["seats"], offer["first"], offer["last"]) == (1, 1, 4)
    assert [(row["round"], row["was"], row["now"]) for row in offer["rounds"]] == [(2, 3, 4), (3, 4, 1), (4, 1, 2)]
    history.play(actions.MoveRounds(offer["first"], offer["last"], offer["seats"]))
    assert {str(player.id): player.drinks for player in history.game.players} == offer["score"]
    assert (view(history)["turn"], view(history)["offer"]) == (BEA, None)
    summary = confessed(history)
    assert [drink["player"] for drink in summary["drinks"]] == [CARO, DANI, ANA, BEA]
    assert [bluff["player"] for bluff in summary["confessions"]] == [BEA, CARO, DANI, ANA]
    assert "drink,Caro,1,0,1,0,verdict" in summary_as_csv(summary).decode()
    assert play_script(write_script(Story.of(history.steps))).as_json()["turn"] == "Bea"


def test_the_offer_reaches_back_to_the_last_name_that_a_person_gave():
    offer = view(played(LIE + "bebe Ana;" + LIE * 3 + "bebe Bea"))["offer"]
    assert (offer["first"], offer["last"], offer["score"]) == (2, 4, {"1": 1, "2": 3, "3": 0, "4": 0})
    assert view(played(LIE * 3 + "le toca Bea"))["offer"]["first"] == 1
    assert view(played(LIE * 3 + "bebe Ana"))["offer"] is None
    assert view(played(LIE * 3 + "bebe Bea;" + LIE))["offer"] is None


def test_water_is_counted_again_in_the_order_that_the_drinks_were_earned():
    history = History().play(actions.EditPlayer(BEA, actions.Profile("Bea", limit=1)))
    history.script(LIE + "multa Bea; bebe 1, Bea")
    assert [(drink["why"], drink["water"]) for drink in confessed(history)["drinks"]] == [("verdict", 0), ("fine", 1)]


def test_the_dice_of_an_old_round_or_an_open_one_can_be_corrected():
    assert drinks(referee(LIE * 3 + "corrige 4 6, ronda 1").view()) == {"Ana": 2, "Bea": 1}
    playing = referee("duda;" + LIE + "corrige 4 6")
    (verdict,) = playing.view()["open_verdicts"]
    assert (verdict["truth"], verdict["dice"], verdict["likely"], drinks(playing.view())) == (True, [4, 6], [BEA], {})


def test_corrected_dice_pass_the_drink_between_the_two_that_a_person_named():
    assert drinks(referee(LIE + "bebe Caro; corrige 4 6").view()) == {"Dani": 1}
    assert drinks(referee(LIE + "bebe Bea; corrige 4 6").view()) == {"Bea": 1}


def test_a_fine_needs_no_rule_and_any_given_drink_can_be_moved_or_withdrawn():
    history = played("multa Ana; tira 1 4; enseña; regla de pie; falta Bea; tira 1 3; enseña; manda Caro, Caro, Dani")
    assert [(one["id"], one["why"]) for one in list_rounds(history.game)["drinks"]][:3] == [
        (1, "fine"),
        (2, "breach"),
        (3, "hand_out"),
    ]
    assert drinks(view(history.script("pasa 1,; pasa 2, Ana; pasa 3, Dani"))) == {"Ana": 1, "Caro": 1, "Dani": 2}


def test_in_doubt_a_ruleta_keeps_its_face_and_asks_whom_it_hit():
    playing = referee(IN_DOUBT + "tira 2 3; enseña; tira 2")
    asked = playing.view()["open_verdicts"][-1]
    assert (asked["origin"], asked["face"], asked["likely"], drinks(playing.view())) == ("ruleta", 2, [ANA], {})
    playing.play("bebe Bea")
    assert (drinks(playing.view()), playing.view()["turn"], playing.view()["turn_unsure"]) == ({"Bea": 1}, DANI, False)
    assert drinks(referee(IN_DOUBT + "tira 2 3; enseña; tira 2; le toca Ana").view()) == {"Caro": 1}


def test_in_doubt_a_debt_is_nobodys_until_its_special_is_named():
    playing = referee(IN_DOUBT + "tira 1 3; enseña; tira 1 4; enseña")
    assert [debt["player"] for debt in playing.view()["debts"]] == [None, None]
    assert playing.play("manda Caro, Caro, Caro")[0]["player"] is None
    playing.play("regla de pie")
    assert playing.view()["table_rules"] == [{"text": "de pie", "by": None}]
    playing.play("enseñó 3, Bea")
    assert playing.view()["table_rules"] == [{"text": "de pie", "by": BEA}]


def test_in_doubt_a_kinito_can_go_to_any_player():
    for name, player in (("Ana", ANA), ("Caro", CARO)):
        playing = referee(IN_DOUBT + "tira 3 4")
        assert playing.play(f"canta kinito para {name}")[0]["unsure"]
        assert (playing.view()["turn"], playing.view()["claimant_unsure"]) == (player, True)


def test_giving_the_turn_moves_only_the_debt_that_was_in_doubt():
    game = played("tira 1 3; enseña; duda; tira 1 4; enseña; le toca Caro").game
    assert [(player.hand_outs_owed, player.rules_owed) for player in game.players] == [(1, 0), (0, 0), (0, 1), (0, 0)]


def test_the_awards_count_a_lie_and_a_duel_that_were_named_late():
    duel = "tira 3 4; canta kinito para Ana; tira 3 4; canta kinito; se rinde;"
    summary = confessed(played("duda;" + LIE + duel + LIE + "bebe 1, Caro; bebe 2, Caro"))
    assert summary["best_catchers"] == [DANI]
    assert summary["longest_duels"] == [{"stake": 2, "players": [ANA, CARO], "loser": CARO}]


@pytest.mark.parametrize("found_out", ["le toca Ana", "tira 3 4; canta ocho; le toca Bea, cantó Ana", "bebe 1, Caro"])
def test_rounds_that_may_have_been_one_seat_out_accuse_nobody_wrongly(found_out):
    assert set(liars(played(BLUFF * 3 + found_out))) <= {(1, BEA), (2, CARO), (3, DANI)}


def test_a_skipped_seat_costs_no_confession():
    bluffs = "tira 3 4; canta ocho;" * 3
    history = played(bluffs + "le toca Ana, cantó Dani; tira 6 6; canta diez; levanta")
    assert liars(history) == [(1, ANA), (1, BEA), (1, DANI)]


def test_a_seat_skipped_nobody_knows_where_leaves_the_earlier_bluffs_unjudged():
    assert liars(played(LIE + BLUFF + "bebe Caro")) == []


def test_the_score_can_be_put_right_after_the_end():
    history = played(LIE).play(actions.End(), actions.Confess(), actions.NameDrinker(BEA, 1))
    assert (drinks(view(history)), history.game.ended) == ({"Bea": 1}, True)


def test_the_cup_changes_its_own_word_and_never_a_persons():
    history = played("duda;" + LIE * 2 + "bebe 1, Bea; deduce 1, Caro; deduce 2, Caro, Ana")
    assert drinks(view(history)) == {"Bea": 1, "Caro": 1}
    assert (history.game.ledger.attribution(2).other, history.game.ledger.attribution(2).word) == (ANA, Word.CUP)
    history.play(actions.Attribute(2, None, likely=(DANI, CARO)))
    assert (drinks(view(history)), view(history)["open_verdicts"][0]["likely"]) == ({"Bea": 1}, [DANI, CARO])


def test_the_cups_inferences_are_not_what_an_undo_takes_back():
    playing = referee(LIE + "tira 3 4; canta ocho; parece Dani, cantó Caro; deduce 1, Bea; deshace")
    assert (playing.view()["claim"], playing.view()["thrown"]) == (None, True)


def test_the_cup_may_grow_sure_again_but_not_against_the_tables_word():
    assert drinks(referee("quizá Bea; tira 3 4; canta diez; parece Dani, cantó Caro; levanta").view()) == {"Caro": 1}
    assert refusal(referee("le toca Bea; tira 3 4"), "parece Caro") == "table_said"
    assert refusal(referee("le toca Bea; tira 3 4; canta ocho"), "parece Dani") is None


def test_a_round_with_an_unheard_claim_may_have_slipped_there():
    history = played("tira 3 4; canta ocho; tira 3 4; tira 3 4 tras canto; canta diez; levanta; bebe Bea")
    assert liars(history) == []


@pytest.mark.parametrize("answer", ["duda;" + LIE + "bebe Dani", "duda; le toca Caro", "tira 3 4; aparte; bebe Dani"])
def test_a_slip_that_a_doubt_explains_leaves_the_sure_rounds_before_it_alone(answer):
    history = played(BLUFF * 4 + answer)
    assert view(history)["offer"] is None
    assert liars(history) == [(1, ANA), (2, BEA), (3, CARO), (4, DANI)]


def test_the_offer_takes_in_the_open_rounds_since_the_doubt():
    offer = view(played(LIE * 2 + "duda;" + LIE * 3 + "bebe Bea"))["offer"]
    assert [row["round"] for row in offer["rounds"]] == [3, 4]
