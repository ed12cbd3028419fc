"""Putting the score right on the running table: from phones and buttons, over restarts, and by the cup itself."""

import pytest

from kinito.engine import Refused, actions
from kinito.engine.claims import Claim
from kinito.firmware.news import Played
from kinito.firmware.senses.buttons import Buttons
from kinito.firmware.settings import AnnouncerSettings, Says, Settings
from support.bench import Bench
from support.drivers import PINS, wired_board
from support.games import drinks

PENA = {"name": "La peña", "duel_goes": "anywhere", "duel_stake": "doubles"}


def lie(bench, times=1):
    for _ in range(times):
        for action in (actions.Throw((3, 4)), actions.MakeClaim(Claim("diez")), actions.Lift()):
            bench.table.apply(action, b"a photo")
    bench.run()


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        yield bench


def test_a_renamed_round_survives_a_restart_and_can_still_be_undone(tmp_path):
    with Bench(tmp_path) as bench:
        lie(bench, 3)
        assert bench.tap("name_drinker", player=2, round=1) is None
        before = bench.game, bench.rounds(1)
    with Bench(tmp_path, names=None) as bench:
        assert (bench.game, bench.rounds(1)) == before
        assert (bench.tap("undo"), drinks(bench.game)) == (None, {"Ana": 3})
        assert [row["word"] for row in bench.rounds(1)["rounds"]] == ["cup"] * 3


def test_an_undo_reaches_past_the_ledgers_kept_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("kinito.engine.story.LEDGERS_KEPT", 2)
    with Bench(tmp_path) as bench:
        lie(bench, 3)
    with Bench(tmp_path, names=None) as bench:
        assert [bench.tap("undo") for _ in range(6)] == [None] * 6
        assert (len(bench.rounds(1)["rounds"]), drinks(bench.game)) == (1, {"Ana": 1})


def test_the_rounds_of_a_past_game_are_listed_with_their_photos(bench):
    lie(bench)
    bench.tap("new_game", players=[{"name": "X"}, {"name": "Y"}])
    (row,) = bench.rounds(1)["rounds"]
    assert (row["drinker"], row["other"], row["photo"]) == (1, 2, "/api/v1/games/1/photos/1.jpg")
    assert bench.rounds(99) is None


def push(bench, *steps):
    """On mock pins. Each step is a pin, whether it goes down, and the seconds that follow."""
    with wired_board() as board:
        buttons = Buttons(board.panel, bench.inbox, lambda: None, bench.clock)
        for pin, down, seconds in steps:
            board.push(pin, down)
            for _ in range(round(seconds / 0.02)):
                buttons.step()
                bench.run(0.02)


def with_the_small_button(lead, taps):
    big, small = PINS.big_button, PINS.small_button
    return (small, True, lead), *[(big, True, 0.1), (big, False, 0.1)] * taps, (small, False, 2)


@pytest.mark.parametrize(("lead", "taps", "score"), [(0.1, 1, {}), (0.8, 1, {"Ana": 1}), (0.1, 2, {"Bea": 1})])
def test_in_doubt_both_buttons_name_nobody_and_a_count_names_its_seat(bench, lead, taps, score):
    bench.table.apply(actions.Throw((3, 4)))
    bench.table.apply(actions.MakeClaim(Claim("kinito"), 3))
    push(bench, *with_the_small_button(0.1, 1))
    assert (len(bench.game["open_verdicts"]), bench.game["turn_unsure"]) == (1, True)
    push(bench, *with_the_small_button(lead, taps))
    assert drinks(bench.game) == score


def test_a_slow_press_of_both_buttons_still_ends_a_duel_with_no_drink(bench):
    bench.table.apply(actions.Throw((3, 4)))
    bench.table.apply(actions.MakeClaim(Claim("kinito"), 3))
    push(bench, *with_the_small_button(0.8, 1))
    assert (bench.game["phase"], drinks(bench.game)) == ("between_rounds", {})


def test_holding_the_big_button_shows_a_special_while_the_cup_asks_about_a_second_throw(bench):
    for action in (actions.Throw((3, 4)), actions.MakeClaim(Claim("ocho"))):
        bench.table.apply(action)
    bench.run()
    bench.land(4, 4)
    bench.table.apply(actions.Throw((1, 3)))
    bench.run(3)
    assert bench.game["question"] == "second_throw"
    push(bench, (PINS.big_button, True, 1.5), (PINS.big_button, False, 2))
    game = bench.game
    assert (game["debts"], game["question"]) == ([{"round": 1, "effect": "manda", "player": 2}], None)
    assert drinks(game) == {}


@pytest.mark.parametrize(("kind", "fields"), [("fine", {"player": 3}), ("hand_out", {"to": [3, 2, 3]})])
def test_two_phones_that_enter_the_same_at_once_count_once(bench, kind, fields):
    for action in [actions.Throw((1, 3)), actions.Show()] * 2:
        bench.table.apply(action)
    bench.run()
    shown = bench.view["state"]
    assert [bench.tap(kind, state=shown, **fields) for _ in "ab"] == [None, "stale"]


def test_the_cups_inferences_make_no_tap_stale_but_a_move_of_rounds(bench):
    lie(bench, 2)
    shown = bench.view["state"]
    bench.table.apply(actions.Attribute(1, 2))
    bench.table.apply(actions.InferTurn(2))
    assert bench.tap("move_rounds", state=shown, first=1, last=2, seats=1) == "stale"
    assert [bench.tap("fine", state=shown, player=1) for _ in "ab"] == [None, "stale"]


def test_a_revision_is_all_or_nothing_and_one_undo_takes_back_only_its_last_move(bench):
    table, told = bench.table, []
    thrown = table.apply(actions.Throw((3, 4))).id
    claimed = table.apply(actions.MakeClaim(Claim("diez"))).id
    table.subscribe(told.append)
    with pytest.raises(Refused):
        table.revise(thrown, [actions.MakeClaim(Claim("nueve")), actions.MakeClaim(Claim("siete"))])
    assert (table.keeper.state, told) == (claimed, [])
    table.revise(thrown, [actions.MakeClaim(Claim("siete")), (actions.Throw((4, 4)), b"a photo")])
    assert [news.events[0].tag for news in told if isinstance(news, Played)] == ["revised", "claimed", "thrown"]
    with pytest.raises(Refused):
        table.revise(claimed, [])
    bench.run()
    assert (bench.tap("undo"), bench.game["claim"], bench.game["thrown"]) == (None, "siete", False)
    assert bench.script(1).splitlines()[2:] == ["tira ?", "canta siete"]


def test_last_weeks_friends_outlast_a_stray_throw_and_bring_their_water(tmp_path):
    friends = [{"name": "Ana", "alcohol_free": True, "nicknames": ["Anita"]}, {"name": "Bea"}]
    with Bench(tmp_path, names=None) as bench:
        bench.tap("new_game", players=friends)
        bench.tap("end")
    for _ in range(2):
        with Bench(tmp_path, names=None) as bench:
            bench.land(3, 4)
            assert bench.game["numbered"]
            assert [player["name"] for player in bench.view["last_table"]["players"]] == ["Ana", "Bea"]
    with Bench(tmp_path, names=None) as bench:
        assert bench.tap("set_seats", seats=[{"player": 1, "name": "Eva"}, {"player": 2, "name": "ana"}]) is None
        assert [(p["nicknames"], p["water"]) for p in bench.game["players"][:2]] == [([], False), (["Anita"], True)]


def test_a_tables_rules_are_remembered_under_their_name(tmp_path):
    players = [{"name": "Ana"}, {"name": "Bea"}]
    with Bench(tmp_path, rules=PENA) as bench:
        bench.tap("new_game", players=players, rules="decenas")
    with Bench(tmp_path, names=None) as bench:
        assert [rules["name"] for rules in bench.view["house_rules"]] == ["La peña"]
        assert bench.tap("new_game", players=players, rules="la pena") is None
        assert bench.game["rules"].items() >= PENA.items()
        assert (bench.tap("forget_rules", name="La peña"), bench.view["house_rules"]) == (None, [])
        assert bench.tap("new_game", players=players, rules="La peña") == "bad_rules"


def test_what_the_announcer_says_starts_as_the_config_has_it_and_outlives_a_restart(tmp_path):
    settings = Settings(announcer=AnnouncerSettings(says=Says.VERDICTS))
    with Bench(tmp_path, settings=settings) as bench:
        assert (bench.view["announcer"], bench.tap("announcer", says="silent")) == ("verdicts", None)
    with Bench(tmp_path, names=None, settings=settings) as bench:
        assert bench.view["announcer"] == "silent"


def test_half_an_emoji_in_what_a_phone_sent_spoils_no_stored_game(tmp_path):
    """A text field that is cut at its limit can end in one."""
    with Bench(tmp_path, names=("Ana\ud83c", "Bea")) as bench:
        lie(bench)
        assert bench.tap("edit_player", player=2, profile={"name": "Bea\udf7a"}) is None
        lie(bench)
    with Bench(tmp_path, names=None) as bench:
        assert (drinks(bench.game), bench.view["health"]["storage"]["status"]) == ({"Ana": 2}, "ok")
        assert [drink["player"] for drink in bench.summary(1)["drinks"]] == [1, 1]
