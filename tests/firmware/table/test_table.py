"""What the table makes of the camera, the voice, the buttons and the phones."""

import json

import pytest

from kinito.engine import KinitoError, Refused
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Counted, Pressed
from kinito.firmware.signals.signaller import Signal
from kinito.firmware.table.requests import parse_request
from kinito.vision.tracking.events import Found, Landed, Tipped
from support.bench import Bench
from support.games import drinks
from support.heard import mumbled


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        yield bench


def test_with_no_phone_the_first_throw_starts_a_game_on_numbered_seats(tmp_path):
    with Bench(tmp_path, names=None) as bench:
        assert bench.game is None
        bench.land(1, 5)
        bench.say("siete")
        assert bench.signals.colour == bench.game["players"][1]["colour"]
        bench.sense(Pressed.BIG_TAP)
        assert (bench.game["numbered"], drinks(bench.game)) == (True, {"Jugador 1": 1})
        assert bench.signals.played == [Signal.READY, Signal.THROWN, Signal.HEARD, Signal.LIE]


@pytest.mark.parametrize(
    ("first", "then", "claim", "turn"),
    [
        ("ocho", "ocho", "ocho", 2),
        ("ocho", "nueve", "ocho", 2),
        ("ocho", "me rindo", "ocho", 2),
        ("ocho", "paso, nueve", "nueve", 3),
        ("ocho y subiendo", "paso nueve y subiendo", "nueve y subiendo", 3),
        ("ocho", "lo paso", "ocho", 3),
        ("doses y subiendo", "doses y subiendo", "doses y subiendo", 2),
        ("doses y subiendo", "treses y subiendo", "treses y subiendo", 3),
        ("kinito para Caro", "kinito para Caro", "kinito", 3),
        ("kinito", "kinito para Dani", "kinito", 4),
        ("kinito", "me rindo", None, 2),
    ],
)
def test_what_counts_before_the_holder_has_thrown(bench, first, then, claim, turn):
    bench.land(3, 4)
    bench.say(first)
    bench.say(then)
    assert (bench.game["claim"], bench.game["turn"], bench.view["notice"]) == (claim, turn, None)


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [("siete", "refused", "too_low"), ("kinito para Zoe", "unknown_name", None), ("ruleta", "show_it", None)],
)
def test_speech_that_cannot_be_played_asks_again_and_changes_nothing(bench, text, kind, reason):
    bench.land(3, 4)
    bench.say("ocho")
    bench.land(3, 4)
    state = bench.view["state"]
    bench.say(text)
    assert (bench.view["state"], bench.view["notice"]["kind"], bench.view["notice"]["reason"]) == (state, kind, reason)
    assert bench.signals.played[-1] is Signal.AGAIN
    bench.say("kinito para Ana" if kind == "unknown_name" else "nueve")
    assert bench.view["notice"] is None


def test_a_mumble_offers_the_legal_choices_but_only_when_a_claim_is_due(bench):
    mumble = mumbled((*(bench.said(text).candidates[0].phrase for text in ("siete", "seises")),))
    bench.land(3, 4)
    bench.say("ocho")
    bench.sense(mumble)
    assert bench.view["notice"] is None
    bench.land(3, 4)
    bench.sense(mumble)
    assert bench.view["notice"]["claims"] == ["seises"]


def test_a_claim_recognised_after_the_press_answers_the_question_that_the_press_raised(bench):
    bench.land(4, 4)
    onset = bench.clock() + 1
    ticket = bench.inbox.expect(onset)
    bench.sense(Pressed.BIG_TAP)
    bench.run(seconds=2)
    assert (bench.game["question"], bench.signals.amber) == ("claim", True)
    bench.inbox.put(bench.said("ocho"), onset, ticket)
    bench.run()
    assert (drinks(bench.game), bench.signals.amber) == ({"Bea": 1}, False)


def test_a_claim_recognised_after_a_phone_has_moved_the_game_is_only_a_suggestion(bench):
    bench.land(4, 4)
    onset = bench.clock() + 1
    bench.run(seconds=2)
    bench.tap("give_turn", player=3)
    bench.inbox.put(bench.said("ocho"), onset)
    bench.run()
    notice = bench.view["notice"]
    assert (notice["kind"], notice["claims"], bench.game["claim"]) == ("late", ["ocho"], None)


def test_a_pass_tapped_and_then_spoken_is_one_pass(bench):
    bench.land(3, 4)
    bench.say("ocho")
    bench.tap("claim", claim="nueve")
    bench.say("paso, nueve", after=0.5)
    assert bench.game["turn"] == 3


def test_two_phones_tapping_at_once_count_once(bench):
    bench.land(3, 4)
    request = {"state": bench.view["state"], "type": "claim", "claim": "pareja de ases"}
    bench.act(request)
    with pytest.raises(Refused, match="moved on"):
        bench.act(request)
    assert (bench.game["claim"], bench.game["turn"]) == ("pitos", 2)


def test_a_claim_tapped_while_the_dice_settle_is_about_those_dice(bench):
    ticket = bench.inbox.expect(bench.clock() - 1)
    answer = bench.loop.ask(*parse_request({"state": bench.view["state"], "type": "claim", "claim": "ocho"}))
    bench.run()
    assert not answer.done()
    bench.inbox.put(Landed((4, 4)), bench.clock() - 1, ticket)
    bench.run()
    assert (answer.result(0), bench.game["claim"]) == (bench.view["state"], "ocho")


def test_the_buttons(bench):
    bench.land(1, 4)
    bench.sense(Pressed.BIG_HOLD)
    assert bench.game["players"][0]["rules_owed"] == 1
    bench.sense(Pressed.SMALL_TAP)
    assert bench.game["players"][0]["rules_owed"] == 0
    bench.sense(Pressed.BIG_TAP)
    bench.sense(Pressed.SMALL_TAP)
    assert (bench.game["question"], bench.game["thrown"]) == (None, True)
    bench.say("kinito")
    bench.sense(Counted(2))
    assert bench.game["verdict"]["ending"] == "gave_up"


def test_pounding_the_button_does_not_talk_over_the_verdict(bench):
    bench.land(4, 4)
    bench.say("ocho")
    bench.sense(Pressed.BIG_TAP)
    bench.sense(Pressed.BIG_TAP, after=0.4)
    assert (bench.signals.played[-1], bench.view["notice"]) == (Signal.TRUTH, None)


@pytest.mark.parametrize(
    ("landed", "doubt"),
    [(Landed((), doubt="cocked"), "cocked"), (Landed((3,)), "too_few"), (Landed((3,), kept=4), "throw_both")],
)
def test_a_throw_that_will_not_do_never_leaves_the_old_dice_standing(bench, landed, doubt):
    bench.land(6, 6)
    bench.say("ocho")
    bench.sense(landed)
    assert (bench.game["doubt"], bench.signals.amber) == (doubt, True)
    bench.say("nueve")
    bench.sense(Pressed.BIG_TAP)
    assert (bench.game["question"], bench.game["verdict"]) == ("dice", None)


def test_dice_dropped_in_one_after_the_other_are_a_throw(bench):
    bench.land(4)
    bench.land(5, kept=4)
    bench.say("nueve")
    bench.sense(Pressed.BIG_TAP)
    assert bench.game["verdict"]["dice"] == [4, 5]


def test_unknown_dice_are_read_again_at_the_lift(bench):
    bench.eye.sight = Landed((2, 6), photo=b"now")
    bench.land(doubt="covered")
    bench.say("ocho")
    bench.sense(Pressed.BIG_TAP)
    assert bench.game["verdict"]["dice"] == [2, 6]
    assert bench.photo(1, bench.game["verdict"]["throw"]) == b"now"


def test_dice_thrown_over_since_the_lift_are_not_read_in_their_place(bench):
    bench.land(doubt="covered")
    bench.say("ocho")
    bench.sense(Pressed.BIG_TAP)
    bench.eye.sight = Landed((2, 6), photo=b"now")
    bench.land(2, 6)
    assert (bench.game["question"], bench.game["verdict"]) == ("dice", None)


def test_the_ruleta_takes_one_die(bench):
    bench.land(2, 3)
    bench.sense(Pressed.BIG_HOLD)
    bench.land(3, 3)
    assert bench.view["notice"]["reason"] == "ruleta_first"
    bench.land(2, kept=3)
    assert drinks(bench.game) == {"Caro": 1}


def test_a_knock_is_noted_and_other_dice_at_start_up_raise_a_question(bench):
    bench.land(4, 4)
    bench.say("ocho")
    bench.sense(Found((4, 4)))
    assert bench.game["question"] is None
    bench.sense(Tipped())
    bench.sense(Found((4, 2)))
    assert bench.game["question"] == "dice_changed"
    bench.sense(Pressed.BIG_TAP)
    assert (bench.game["verdict"]["dice"], bench.game["verdict"]["disturbed"]) == ([4, 4], True)


def test_a_camera_that_dies_after_the_claim_costs_nothing_but_a_later_claim_asks_for_the_dice(bench):
    bench.land(4, 4)
    bench.say("ocho")
    bench.inbox.report(Part.CAMERA, Status.DOWN, "camera_stalled")
    bench.tap("lift")
    assert drinks(bench.game) == {"Bea": 1}
    bench.tap("undo")
    bench.tap("claim", claim="nueve")
    bench.tap("lift")
    assert bench.game["question"] == "dice"


def test_a_pause_ignores_the_camera_and_the_voice(bench):
    bench.tap("pause", on=True)
    bench.land(4, 4)
    assert (bench.game["thrown"], bench.earshot()) == (False, None)
    bench.tap("pause", on=False)
    bench.land(4, 4)
    assert bench.game["thrown"]


def test_calibration_waits_for_a_camera_and_for_the_end_of_a_round(bench):
    bench.inbox.report(Part.CAMERA, Status.DOWN, "no_camera")
    assert bench.tap("calibrate") == "no_camera"
    bench.inbox.report(Part.CAMERA, Status.OK)
    bench.land(4, 4)
    bench.say("ocho")
    assert bench.tap("calibrate") == "between_rounds"
    bench.tap("lift")
    assert (bench.tap("calibrate"), bench.eye.calibrations) == (None, 1)


def test_the_race_goes_to_the_first_tap_after_the_signal(tmp_path):
    with Bench(tmp_path, race=True) as bench:
        assert bench.tap("race_tap", player=2) == "false_start"
        bench.run(seconds=5)
        assert (bench.tap("race_tap", player=3), bench.tap("race_tap", player=4)) == (None, "no_race")
        assert bench.game["turn"] == 3


def test_past_games_are_listed_reopened_and_deleted(bench):
    bench.land(4, 4, photo=b"first")
    bench.say("ocho")
    bench.tap("lift")
    bench.tap("new_game", players=[{"name": "Eva"}, {"name": "Iñaki"}], rules="decenas")
    second = bench.game["id"]
    assert [(game["id"], game["ended"]) for game in bench.games()] == [(second, False), (1, True)]
    bench.tap("open_game", game=1)
    assert (drinks(bench.game), bench.game["phase"], bench.photo(1, 1)) == ({"Bea": 1}, "between_rounds", b"first")
    state = bench.view["state"]
    bench.tap("delete_game", game=1)
    assert (bench.game, bench.summary(1), bench.photo(1, 1), bench.view["state"]) == (None, None, None, state + 1)
    assert bench.tap("open_game", game=1) == bench.tap("open_game", game=10**30) == "unknown_game"


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"type": "throw", "dice": [1, 2]}, "a phone cannot"),
        ({"type": "knock"}, "type cannot be"),
        ({"type": "lfit"}, 'did you mean "lift"'),
        ({"type": "breach"}, "player is missing"),
        ({"type": "breach", "player": True}, "must be a whole number"),
        ({"type": "claim", "claim": "patata"}, "is not a claim"),
        ({"type": "new_game", "players": [], "rules": "rules.toml"}, "rules cannot be"),
    ],
)
def test_a_malformed_request_names_its_fault(bench, request_, message):
    with pytest.raises(KinitoError, match=message):
        bench.act({"state": bench.view["state"], **request_})


def test_a_request_to_a_stopped_cup_is_refused_rather_than_left_waiting(bench):
    waiting = bench.loop.ask(*parse_request({"state": 1, "type": "throw"}))
    bench.loop.stop()
    assert waiting.exception(0).reason == bench.tap("throw") == "stopping"


def test_players_text_cannot_forge_a_line_of_the_log(tmp_path, caplog):
    caplog.set_level("DEBUG", "kinito")
    with Bench(tmp_path, names=("Iñaki 🎲", "<b>", "=1+1\nERROR")) as bench:
        bench.land(1, 4)
        bench.tap("show")
        bench.tap("set_rule", text="José Luis <b> %s\r\n\x1b[31mERROR\u202e")
        assert [player["name"] for player in bench.game["players"]] == ["Iñaki 🎲", "<b>", "=1+1 ERROR"]
    assert json.loads(caplog.messages[-1])["text"] == "José Luis <b> %s [31mERROR"
    assert all(message.isprintable() for message in caplog.messages)
