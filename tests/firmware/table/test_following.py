"""Each thing that a table does, through the real table, with no phone unless it says so."""

from dataclasses import replace

import pytest

from kinito.engine.phrases import Intent, Phrase, parse_phrase
from kinito.engine.scripts.playing import play_script
from kinito.engine.talk.typed import understand
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Candidate, Counted, Heard, Pressed
from kinito.firmware.settings import CameraSettings, Settings
from kinito.firmware.signals.signaller import Signal
from kinito.vision.tracking.events import Cleared, Covered, Landed, Looked, Shaken, Skidded, Uncovered
from support.bench import Bench
from support.games import drinks

CRIES = {"mentira": Intent.LIFT, "nueva ronda": Intent.NEW_ROUND}
THINGS = {
    "look": Looked(),
    "off": Uncovered(),
    "on": Covered(),
    "gone": Cleared(),
    "shake": Shaken(),
    "skid": Skidded(),
    "cocked": Landed((), doubt="cocked"),
    "talk": Heard((), 1.0),
    "press": Pressed.BIG_TAP,
    "lean": Pressed.BIG_HOLD,
    "undo": Pressed.SMALL_TAP,
    "both": Pressed.BOTH_TAP,
}


def play(bench, story):
    """Things happen a second apart, or after "+seconds". "35" is a throw, "3k5" keeps the 5, "'ocho 0.3" is heard."""
    wait = 1.0
    for part in (part.strip() for part in story.split(";") if part.strip()):
        if part[0] == "+":
            wait = float(part)
            continue
        for _ in range(10):
            bench.run(wait / 10)
        bench.sense(_input(part, bench), after=0)
        wait = 1.0
    for _ in range(10):
        bench.run(wait / 10)
    return bench


def _input(part, bench):
    if part[0] == "'":
        text, _, chance = part[1:].partition(" 0.")
        said = text.removeprefix("no, ")
        phrase = Phrase(CRIES[text]) if text in CRIES else _phrase(said, bench.table.keeper.game.rules)
        return Heard((Candidate(replace(phrase, correcting=said != text), float(f"0.{chance or 98}")),), 0.5)
    if part[0] == "x":
        return Counted(int(part[1:]))
    if part[0].isdigit():
        thrown, _, kept = part.partition("k")
        return Landed(tuple(map(int, thrown)), int(kept) if kept else None)
    return THINGS[part]


def _phrase(text, rules):
    return parse_phrase(text, rules) or understand(text, rules)


def outcome(bench):
    """Who has drunk; or what the cup asks."""
    game = bench.game
    assert drinks(play_script(bench.script(game["id"])).view) == drinks(game)
    if game["question"] in ("claim", "dice"):
        return f"which {game['question']}?"
    return "who drank?" if game["open_verdicts"] else drinks(game)


@pytest.fixture
def table(tmp_path):
    benches = []

    def seat(view="below", **game):
        benches.append(Bench(tmp_path, settings=Settings(camera=CameraSettings(view=view)), **game))
        benches[-1].inbox.report(Part.MICROPHONE, Status.OK)
        return benches[-1]

    yield seat
    benches[-1].table.journal.close()


ANA, BEA, CARO = ({name: 1} for name in ("Ana", "Bea", "Caro"))
OCHO = "15; look; 'ocho"  # Ana's, and a lie
DUEL = "15; look; 'kinito"

SUMAS = {
    "a clear claim needs no look": (f"{OCHO}; gone; 44; +3; 'nueve; +2; 15; look; 'diez; press", CARO),
    "a relative claim": (f"{OCHO}; +2; 16; look; 'uno más; +2; 45; look; 'lo mismo; press", {"Dani": 1}),
    "goes unheard if the one before did": (
        "44; look; +6; 16; look; 'lo mismo; +2; 15; look; 'nueve; press",
        CARO,
    ),
    "owning up": (f"{OCHO}; +2; 16; look; 'no llego", BEA),
    "a lower claim before the hand-over is the holder's": ("44; look; 'seises; +2; 'ocho; skid; press", BEA),
    "an opener's whole turn that may have been missed": (
        "gone; look; look; +2; talk; +2; skid; 15; look; 'ocho; press",
        "who drank?",
    ),
    "a look is no throw": ("15; look; gone; look; 'ocho; press", ANA),
    "a faint claim is enough when a lift closes the turn": ("15; look; 'ocho 0.5; press", ANA),
    "and when a throw does": ("44; look; 'ocho 0.4; +2; 15; look; 'nueve; press", BEA),
    "but not a trace of one": ("15; look; 'ocho 0.05; press", "which claim?"),
    "nor two that are as likely": ("15; look; 'ocho 0.5; 'nueve 0.5; press", "which claim?"),
    "the question is answered aloud": ("15; look; press; +3; 'ocho", ANA),
    "but not by the shouts at the lift": ("15; look; press; +0.5; 'siete", "which claim?"),
    "the likeliest that the rules allow": ("44; look; 'nueve; +2; 15; look; 'siete 0.7; 'diez 0.5; press", BEA),
    "an echo is not a claim": (f"{OCHO}; 'ocho; 'ocho; press", ANA),
    "nor a heckle before the look": ("44; 'seises; look; 'ocho; press", BEA),
    "also when the claim after it is faint": ("44; 'seises 0.85; look; 'ocho 0.75; press", BEA),
    "a heckle after the claim does not move the turn": (f"{OCHO}; 'kinito; +2; 15; look; 'nueve; press", BEA),
    "a trace of a claim moves the turn": ("44; look; 'ocho 0.12; 'diez 0.1; +2; 15; look; 'siete; press", BEA),
    "mere talk moves it, unsure": ("44; look; talk; +2; 15; look; 'nueve; press", "who drank?"),
    "a cocked throw is thrown again": ("cocked; look; talk; 15; look; 'ocho; press", ANA),
    "whatever the room seems to say": ("cocked; look; 'ocho 0.2; +2; 15; look; 'ocho; press", ANA),
    "and so is one that nobody spoke of": ("44; look; 15; look; 'ocho; press", ANA),
    "unless there was time to miss a claim": ("44; look; +6; 15; look; 'ocho; press", BEA),
    "a correction": ("44; look; 'seises; 'no, nueve; press", BEA),
    "but not one after the next throw": (f"{OCHO}; 15; look; 'no, nueve; press", BEA),
    "a pass in so many words": (f"{OCHO}; +2; 'paso, nueve; press", BEA),
    "a higher claim with no throw": (f"{OCHO}; +2; 'nueve; press", "which claim?"),
    "whose answer names nobody": (f"{OCHO}; +2; 'nueve; press; +3; 'nueve", "who drank?"),
    "or then a throw": (f"{OCHO}; +2; 'nueve; 15; look; 'diez; press", "who drank?"),
    "a higher claim after a half-heard one may be a pass": ("15; look; 'ocho 0.6; +3; 'nueve; press", "who drank?"),
    "but not the same one again": ("15; look; 'ocho 0.5; +3; 'ocho; press", ANA),
    "nor a lower one": ("15; look; 'nueve 0.5; +3; 'ocho; press", ANA),
    "nor one after a mere trace": ("15; look; 'ocho 0.1; +3; 'nueve; press", ANA),
    "a claim after a throw that looked like a look": (f"{OCHO}; gone; look; 'ocho; press", "which claim?"),
    "an opener's throw that was missed": ("look; 'ocho; +2; 15; look; 'nueve; press", BEA),
    "and whose claim was faint": ("look; 'ocho 0.7; +2; 15; look; 'nueve; press", BEA),
    "a claim with no throw and no look is talk": ("'ocho; +2; 15; look; 'nueve; press", ANA),
    "a claim as the shaker is put back": ("gone; 'ocho; +0.3; 15; +2; press", ANA),
    "but a faint one may be the rattle": ("gone; 'ocho 0.15; +0.3; 44; +3; 15; look; 'nueve; press", ANA),
    "a cry and the cup off": (f"{OCHO}; 'mentira; off; +2", ANA),
    "in either order": (f"{OCHO}; off; 'mentira; +2", ANA),
    "a faint cry needs longer": (f"{OCHO}; 'mentira 0.2; off; +3", ANA),
    "a cry alone": (f"{OCHO}; 'mentira; +6", {}),
    "the cup off alone": (f"{OCHO}; off; +6", {}),
    "a heckler's cry as the believer fetches the dice": (f"{OCHO}; 'mentira; off; gone; +3", {}),
    "a press after the cry is the same lift": (f"{OCHO}; 'mentira; off; +2; press", ANA),
    "leaning on the button": (f"{OCHO}; lean", ANA),
    "a kinito for a name that is not made out": ("12; look; 'kinito para Zoe; press", "who drank?"),
    "and the duel that follows it": ("12; look; 'kinito para Zoe; +3; 34; look; x2", "who drank?"),
    "unless it is said again": ("12; look; 'kinito para Zoe; 'kinito para Caro; press", CARO),
    "leaning in a duel is a lift": (f"{DUEL}; lean", ANA),
    "giving up has its own gesture": (f"{DUEL}; 34; look; x2", BEA),
    "spurts spend one duel throw": (f"{DUEL}; 34; 35; 36; 14; look; 5k1; look; 2k1; 'contrakinito; press", {"Ana": 2}),
    "a faint return": (f"{DUEL}; 12; look; 'contrakinito 0.6; +2; 34; look; x2", {"Ana": 2}),
    "a ruleta shown without the button": ("23; look; off; +3; gone; 2", CARO),
    "sooner when it is named": ("23; look; 'ruleta; off; +1.8; gone; 2", CARO),
    "its die thrown off the window": ("23; look; lean; +6; 15; look; 'ocho; press", "who drank?"),
    "a ruleta counted from a seat in doubt": ("44; look; talk; +2; 23; look; lean; +5; gone; 2", "who drank?"),
    "a new round after what may have been a pass": (f"{OCHO}; +2; 'nueve; both; 15; 'ocho; press", "who drank?"),
    "a half-heard correction is asked about": ("44; look; 'seises; 'no, nueve 0.4; press", "which claim?"),
    "a likely one stands": ("44; look; 'seises; 'no, nueve 0.75; press", BEA),
    "a half-heard pass, then a throw": (f"{OCHO}; +2; 'lo paso 0.5; +2; 15; look; 'diez; press", "who drank?"),
    "a half-heard pass, then a lift": (f"{OCHO}; +2; 'lo paso 0.5; press", "who drank?"),
    "a pass of a half-heard claim": ("15; look; 'ocho 0.5; +2; 'lo paso; +2; 15; look; 'diez; press", CARO),
    "a clear pass leaves no doubt": (f"{OCHO}; +2; 'lo paso; +2; 15; look; 'diez; press", CARO),
    "a higher claim between two hand-overs is a pass": (f"{OCHO}; skid; +2; 'nueve; skid; press", BEA),
    "also before a throw": (f"{OCHO}; skid; +2; 'nueve; skid; 15; look; 'diez; press", CARO),
    "but one hand-over proves nothing": (f"{OCHO}; +2; 'nueve; skid; press", "which claim?"),
    "a base passed on after a look moves the turn": ("44; look; +3; skid; +2; 15; look; 'nueve; press", BEA),
    "but a knock before the look does not": ("44; skid; look; 15; look; 'nueve; press", ANA),
    "the next throw's rattle is no claim": ("44; look; gone; 'ocho 0.5; +2; 15; look; 'nueve; press", ANA),
    "a leap after what looked like a look": (f"{OCHO}; look; 'seises; 15; look; 'seises; press", "who drank?"),
    "dice that left and came back alike were thrown, if a higher claim follows": (
        f"{OCHO}; gone; +2; look; 'nueve; +2; 15; look; 'diez; press",
        CARO,
    ),
    "words in the middle of a shaking are no claim": ("34; 'ocho 0.7; +0.5; 15; look; 'ocho; press", ANA),
    "the next round's claim answers no question": ("15; look; press; +6; gone; look; 'ocho", "who drank?"),
    "where looks are seen, no look means no claim": (f"{OCHO}; gone; 34; talk; +2; gone; 15; look; 'diez; press", BEA),
    "but a peek in the hand may have gone unseen": (
        "gone; 15; 'ocho; gone; 34; talk; +2; gone; 15; 'diez; press",
        "who drank?",
    ),
    "a plain claim that is believed ends a duel": (f"{DUEL}; 34; look; 'ocho; +2; 35; look; 'nueve", "who drank?"),
    "but not a lament before a die is kept": (f"{DUEL}; 16; look; 'siete; +2; 2k1; 'contrakinito; press", {"Ana": 2}),
    "a duellist's half-clear surrender": (f"{DUEL}; 34; look; 'me rindo 0.7", BEA),
    "a fainter one ends nothing": (f"{DUEL}; 34; look; 'me rindo 0.2; +5", {}),
    "dice that leave under a claim are judged as they were read": (f"{OCHO}; gone; +4; press", ANA),
    "also on a cry, if they stay away": (f"{OCHO}; gone; +2; 'mentira; +6", ANA),
    "but not on a doubtful one": (f"{OCHO}; gone; 'mentira 0.65; +9", {}),
    "nor on one from before they left": (f"{OCHO}; 'mentira; +2; gone; +9", {}),
    "but not if they are thrown": (f"{OCHO}; gone; 'mentira; +2; 44; look; 'nueve; press", CARO),
    "a shaker that is handed on, and thrown": (f"{OCHO}; gone; +4; 16; look; 'nueve; gone; +3; press", BEA),
    "a cry over dice whose claim went unheard shows no special": (
        "13; look; +2; talk; +3; 'mentira; off; +3",
        "which claim?",
    ),
    "the last round's lift does not settle one whose throw passed for a look": (
        f"{OCHO}; press; off; +5; on; gone; look; look; 'ocho; +2; gone; 15; look; 'nueve; press",
        {"Ana": 1, "Bea": 1},
    ),
    "a ruleta that stays hidden": ("23; look; 'ruleta; off; on; +4; 'ocho; press", ANA),
}


@pytest.mark.parametrize(("story", "expected"), SUMAS.values(), ids=SUMAS)
def test_sumas(table, story, expected):
    assert outcome(play(table(), story)) == expected


OPEN_DUEL = "12; 'kinito para Bea; +5"
DECENAS = {
    "a heckler's kinito shows no dice": ("35; look; 'kinito; '53; press", BEA),
    "a half-heard claim that cannot be passed on": ("35; look; '43 0.5; +3; '54; press", ANA),
    "a half-heard pass of a rising pair": ("35; look; 'pitos y subiendo; +2; 'doses 0.4; press", "which claim?"),
    "a pass that the rules forbid may follow a missed throw": ("35; look; '43; look; 'paso, 54; press", "which claim?"),
    "a claimant's is judged as the cup comes off": ("35; look; 'kinito; off; +2", ANA),
    "or at once if it has a name": ("35; look; 'kinito para Caro", ANA),
    "nor when the next throw closes the turn": ("35; look; 'kinito; +3; 34; look; '54; press", "who drank?"),
    "a kinito that is shown, for a name that is not made out": (
        "12; look; 'kinito para Zoe; off; +2; x2",
        "who drank?",
    ),
    "a throw that is fetched unshown keeps its own faces": (f"{OPEN_DUEL}; 12; gone; 34; off; x2", {"Ana": 2}),
    "a kinito that is peeked at and called": (f"{OPEN_DUEL}; 12; look; 'contrakinito; x2", {"Ana": 2}),
    "one that passed for a peek counts once it is shown": (f"{OPEN_DUEL}; 34; off; +2; gone; look; off", "which dice?"),
    "an open duel waits for the last spurt": ("12; 'kinito para Bea; +5; 12; 34; +3; 35; +3; 36; +3", BEA),
}


@pytest.mark.parametrize(("story", "expected"), DECENAS.values(), ids=DECENAS)
def test_decenas(table, story, expected):
    assert outcome(play(table(rules="decenas"), story)) == expected


def test_long_shakes_under_the_cup_are_one_throw_each_of_an_open_duel(table):
    bench, outcomes = play(table(rules="decenas"), OPEN_DUEL), []
    for _ in range(3):
        began = play(bench, "gone; 34; +0.3; on; +0.3").clock()
        bench.run(4)
        bench.inbox.put(Landed((3, 5)), began)
        outcomes.append(outcome(play(bench, "off; +2")))
    assert outcomes == [{}, {}, BEA]


def test_the_throw_after_a_surrender_that_went_unheard_stays_secret(table):
    bench = play(table(rules="decenas"), f"{OPEN_DUEL}; 34; off; +5; gone; 46; look; +8; '53")
    shown = [event["dice"] for event in bench.view["recent"] if event["type"] == "revealed"]
    assert (shown, outcome(bench), bench.game["claim"], bench.game["duel"]) == (
        [[1, 2], [3, 4]],
        "who drank?",
        "53",
        None,
    )


@pytest.mark.parametrize("then", ["gone; 35; off; +5", "press", "lean", "+20"])
def test_a_peeked_throw_in_an_open_duel_is_never_shown(table, then):
    bench = play(table(rules="decenas"), f"{OPEN_DUEL}; 46; look; +4; {then}")
    assert [4, 6] not in [event["dice"] for event in bench.view["recent"] if event["type"] == "revealed"]


def test_a_held_button_shows_the_special_that_a_second_throw_left(table):
    bench = play(table(), "44; look; +6; 13; look; lean")
    assert ([one["dice"] for one in bench.view["recent"] if one["type"] == "revealed"], outcome(bench)) == (
        [[1, 3]],
        {},
    )


def test_a_special_in_doubt_names_nobody_and_its_debt_goes_with_the_turn(table):
    bench = play(table(), "44; look; talk; +2; 13; look; lean")
    assert bench.view["recent"][-1]["unsure"]
    bench.tap("give_turn", player=1)
    assert [player["hand_outs_owed"] for player in bench.game["players"]] == [1, 0, 0, 0]


ABOVE = {
    "two dice in view under a claim are the lift": ("shake; 'ocho; +2; off", ANA),
    "after a press too": ("shake; 'ocho; +2; press; off", ANA),
    "claims move the turn with no shake seen": ("'ocho; +4; 'nueve; +2; off", BEA),
    "but an echo does not": ("'ocho; +4; 'ocho; +2; off", ANA),
    "a pass that looked like a shake": ("shake; 'ocho; shake; off", ANA),
    "a faint claim": ("shake; 'ocho; +3; shake; 'nueve 0.5; +2; off", BEA),
    "an unseen duel is lost only by giving up": ("shake; 'kinito;" + "+3; shake;" * 6 + "'me rindo", BEA),
}


@pytest.mark.parametrize(("story", "expected"), ABOVE.values(), ids=ABOVE)
def test_from_above(table, story, expected):
    bench = table("above")
    bench.inbox.divert(lambda seen, _: seen == Uncovered() and setattr(bench.eye, "sight", Landed((1, 5))))
    assert outcome(play(bench, story)) == expected


def test_spurts_are_one_throw_with_no_amber(table):
    bench = play(table(), "44; on; 36; +0.5; 15")
    assert Signal.ATTENTION not in bench.signals.played
    assert outcome(play(bench, "look; 'ocho; press")) == ANA


@pytest.mark.parametrize(("seconds", "turn", "unsure"), [(1, 1, True), (2, 1, False), (4, 1, False)])
def test_a_round_that_the_table_settled_itself_is_offered_and_the_next_goes_on(table, seconds, turn, unsure):
    bench = play(table(), f"15; look; 'diez; off; +{seconds}; gone; 44; look; 'ocho; +2; 34")
    game = bench.game
    assert (game["round"], game["claim"], game["claimant"], game["turn_unsure"]) == (2, "ocho", turn, unsure)
    assert [verdict["origin"] for verdict in game["open_verdicts"]] == ["table"]
    bench.tap("name_drinker", player=1)
    assert (outcome(bench), bench.game["claimant"], bench.game["turn_unsure"]) == (ANA, 1, False)


def test_after_an_unheard_claim_is_lifted_its_player_and_the_next_are_offered_first(table):
    bench = play(table(), f"{OCHO}; +2; 15; look; +4; press; +6; 44")
    assert bench.table.keeper.game.ledger.attribution(1).likely == (2, 3)


def test_a_slip_of_the_tongue_does_not_end_the_round(table):
    assert outcome(play(table(), "44; look; 'diez; off; gone; 15; look; 'ocho; 'pitos; press")) == BEA


@pytest.mark.parametrize("stuck", ["15; look; press", "cocked; 'ocho; press", "15; look; talk; off; +4"])
def test_no_question_needs_a_phone_for_play_to_go_on(table, stuck):
    game = play(table(), f"{stuck}; +6; 44; look; 'ocho").game
    assert (game["round"], game["claim"], game["question"], len(game["open_verdicts"])) == (2, "ocho", None, 1)


@pytest.mark.parametrize("stuck", ["15", OCHO, DUEL, "23; lean", "15; press"])
@pytest.mark.parametrize("gesture", ["both", "'nueva ronda"])
def test_one_gesture_starts_a_new_round(table, stuck, gesture):
    game = play(table(), f"{stuck}; {gesture}").game
    assert (game["phase"], game["question"], drinks(game)) == ("between_rounds", None, {})


@pytest.mark.parametrize(("gesture", "expected"), [("x1", ANA), ("x3", CARO)])
def test_the_base_answers_who_drank(table, gesture, expected):
    bench = play(table(), f"44; look; talk; +2; 15; look; 'nueve; press; {gesture}")
    assert (outcome(bench), bench.game["turn_unsure"]) == (expected, False)


def test_a_numbered_games_seats_are_set_from_the_base(table):
    bench = table(names=None)
    for story, seats in (("x6", 6), ("x3", 3), ("x5", 5), ("x13", 5), ("15; x2", 5)):
        assert sum(not player["left"] for player in play(bench, story).game["players"]) == seats


def test_a_press_ends_a_pause(table):
    bench = table()
    bench.tap("pause", on=True)
    assert (play(bench, "press").view["paused"], bench.view["notice"]) == (False, None)


def test_an_unheard_claim_and_an_open_verdict_survive_a_restart_and_an_undo(table):
    bench = play(table(), "44; look; talk; +2; 15; look; 'nueve; press")
    before = bench.game
    bench.table.journal.close()
    bench = table(names=None)
    assert bench.game | {"photo": None} == before | {"photo": None}
    assert (bench.summary(1)["unheard_claims"], len(bench.summary(1)["open_verdicts"])) == (1, 1)
    bench.tap("name_drinker", player=2)
    assert outcome(bench) == BEA
    assert outcome(play(bench, "undo")) == "who drank?"


def test_a_claim_tapped_while_the_shaker_is_away_waits_for_its_dice(table):
    bench = play(table(), f"{OCHO}; gone")
    answer = bench.ask({"state": bench.view["state"], "type": "claim", "claim": "nueve"})
    assert not play(bench, "+2").game["thrown"] and not answer.done()
    assert (outcome(play(bench, "45; press")), answer.result(0) > 0) == (CARO, True)
