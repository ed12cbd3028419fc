import pytest

from support.games import drinks, referee, refusal


def seen(playing, *keys):
    view = playing.view()
    return tuple(drinks(view) if key == "drinks" else view[key] for key in keys)


def test_an_unheard_claim_moves_the_turn_and_binds_nobody():
    playing = referee("tira 4 4; canta cincos; tira 3 4; tira 2 6 tras canto")
    assert seen(playing, "turn", "claim", "question", "thrown") == (3, None, None, True)
    playing.play("deshace")
    assert seen(playing, "turn", "claim") == (2, "cincos")
    assert refusal(referee(), "tira 2 6 tras canto") == "throw_first"


def test_a_throw_in_spurts_is_one_throw_to_a_duel_and_to_an_undo():
    playing = referee("tira 1 2; canta kinito; tira 3 3; tira 3 4 de seguido; tira 1 5 de seguido")
    assert seen(playing, "duel") == ({"stake": 1, "throws": 1},)
    playing.play("deshace")
    assert seen(playing, "duel", "thrown") == ({"stake": 1, "throws": 0}, False)
    assert seen(referee("tira 3 4; tira 1 5 de seguido"), "question") == (None,)


def test_unsure_of_the_seats_it_judges_the_dice_and_names_nobody():
    playing = referee("tira 1 5; duda; canta ocho; levanta")
    (verdict,) = playing.view()["open_verdicts"]
    assert (verdict["claim"], verdict["truth"], verdict["dice"]) == ("ocho", False, [1, 5])
    assert seen(playing, "verdict", "drinks", "turn_unsure") == (None, {}, True)


@pytest.mark.parametrize(
    ("since", "turn", "claimant", "unsure"),
    [
        ("", 2, None, False),
        ("tira 3 4; canta siete", 3, 2, False),
        ("tira 3 4; canta siete; duda", 3, 2, True),
        ("le toca Dani; tira 3 4", 4, None, False),
        ("tira 3 4; canta kinito para Dani", 4, 2, False),
        ("tira 4 4; canta siete; levanta", 2, None, True),
    ],
)
def test_the_answer_gives_the_drink_and_puts_the_seats_right_where_it_can(since, turn, claimant, unsure):
    playing = referee(f"tira 1 5; duda; canta ocho; levanta; {since}; bebe 1, Bea")
    assert seen(playing, "drinks", "turn", "claimant", "turn_unsure") == ({"Bea": 1}, turn, claimant, unsure)
    assert refusal(playing, "bebe 1, Bea") == "already_so"


def test_a_round_set_aside_keeps_its_dice_unless_they_lay_in_the_open():
    hidden, shown = (referee(f"tira 1 5; canta ocho; {line}") for line in ("aparte", "se ve"))
    assert [playing.view()["open_verdicts"][0]["dice"] for playing in (hidden, shown)] == [None, [1, 5]]
    assert seen(hidden, "round", "turn", "turn_unsure", "drinks") == (2, 2, True, {})
    assert seen(shown, "round", "turn", "turn_unsure", "drinks") == (2, 1, False, {})


def test_a_ruleta_set_aside_stays_owed_and_moves_no_turn():
    playing = referee("tira 2 3; enseña; aparte; tira 3 4; bebe Caro")
    assert seen(playing, "drinks", "turn", "turn_unsure", "open_verdicts") == ({"Caro": 1}, 1, False, [])
