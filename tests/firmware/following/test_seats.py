"""Who is playing, by their voices, through the real table. No phone is touched unless a test says so."""

import json
from dataclasses import replace

import numpy as np
import pytest

from kinito.engine import actions
from kinito.engine.scripts.playing import play_script
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Heard, Pressed
from kinito.firmware.voice import likeness
from kinito.vision.tracking.events import Cleared, Landed, Looked
from support.bench import Bench
from support.games import drinks

LADDER = ("siete", "ocho", "nueve", "diez", "pitos", "doses", "treses")
UNHEARD = "?"


class Friends:
    """Each has a voice of their own, unless they are twins. Every last claim is a lie, so its player drinks."""

    def __init__(self, bench, seed=0, twins=""):
        self.bench, self.random = bench, np.random.default_rng(seed)
        self.voices = {name: self.random.normal(0, 0.9, likeness.SIZE) for name in "ABCDEFZ"}
        self.voices |= dict.fromkeys(twins, self.voices[twins[:1] or "A"])
        self.told = []
        bench.inbox.report(Part.MICROPHONE, Status.OK)

    def say(self, name, heard, after=1.5):
        voice = self.voices[name] + self.random.normal(size=likeness.SIZE)
        self.bench.sense(replace(heard, voice=tuple(voice)), after)

    def throw(self, after=4):
        self.bench.sense(Cleared(), after)
        self.bench.land(1, 3)
        self.bench.sense(Looked(), after=1.5)

    def play(self, *rounds):
        """A letter for each turn, then a lift. Lower case is not made out, and a turn in brackets is missed whole."""
        for turns in rounds:
            for rung, name in zip(LADDER, turns.replace("(", "").replace(")", ""), strict=False):
                if f"({name})" not in turns:
                    self.throw()
                    self.say(name.upper(), Heard((), 0.6) if name.islower() else self.bench.said(rung))
            self.bench.sense(Pressed.BIG_TAP)
            self.told.append(self.board[-1])
            self.bench.run(5)
        return self

    @property
    def board(self):
        game = self.bench.table.keeper.game
        losers = (game.ledger.attribution(number).player for number in range(1, game.round))
        return "".join("?ABCDEF"[loser or 0] for loser in losers)


@pytest.fixture
def friends(tmp_path):
    with Bench(tmp_path) as bench:
        yield Friends(bench)


KNOWN = ("ABCDA", "ABCD", "DABC")  # everybody has been heard three times, and Caro opens


def test_plain_rounds_are_named_from_the_first(friends):
    assert "".join(friends.play(*KNOWN).told) == "ADC"


@pytest.mark.parametrize(
    "rounds",
    [("ABC",), ("CDBC",), ("CAB", "BCAB", "BCD"), ("C(D)AB",), ("CdAB",)],
    ids=["a wrong opener", "a skipped seat", "skipped and back", "a turn missed whole", "a claim not made out"],
)
def test_the_table_departs_from_the_rules_unannounced(friends, rounds):
    assert "".join(friends.play(*KNOWN, *rounds).told[3:]) == "".join(turns[-1] for turns in rounds)


def test_a_wrong_opener_after_an_undo_puts_no_earlier_name_in_doubt(friends):
    friends.play(*KNOWN).throw()
    friends.bench.tap("undo")
    assert not friends.bench.table.keeper.game.thrown
    assert friends.play("ABCD", "DAB").board == "ADCDB"


def test_a_skip_just_before_the_lift_is_asked_about_and_then_cleared_up(friends):
    friends.play(*KNOWN, "CDB", "BCD")
    assert (friends.told[3:], friends.board[3:]) == (["?", "D"], "BD")


@pytest.mark.parametrize(("next_round", "board"), [("ABC", "AC"), ("BCD", "BD")])
def test_a_lifted_claim_that_went_unheard_falls_on_its_player_or_the_next(friends, next_round, board):
    """Before any voice is known, so that only the order of play can tell."""
    friends.throw()
    friends.say("A", Heard((), 0.6))
    friends.bench.sense(Pressed.BIG_TAP, after=2)
    friends.bench.run(5)
    friends.play(next_round)
    assert friends.told[0] in ("?", board[1])
    assert friends.play(*(("CDAB", "BCDA") if board == "AC" else ("DABC", "CDAB"))).board[:2] == board


def test_a_round_with_no_claim_and_no_lift_is_never_named_by_the_cup(friends):
    friends.play(*KNOWN).throw()
    friends.bench.table.apply(actions.SetAside())
    assert friends.play("CDA", "ABC").board[3:] == "?AC"


def test_a_doubt_in_the_first_round_clears_and_its_round_is_named_afterwards(friends):
    friends.throw()
    friends.bench.sense(Heard((), 0.6), after=1)  # talk, with no voice to it, and then Ana throws again
    friends.throw(after=2)
    friends.say("A", friends.bench.said("siete"))
    friends.throw()
    friends.say("B", friends.bench.said("ocho"))
    friends.bench.sense(Pressed.BIG_TAP)
    friends.bench.run(5)
    assert friends.board == UNHEARD
    friends.bench.land(1, 3)
    friends.say("B", friends.bench.said("kinito para Caro"))
    friends.throw()
    friends.say("C", friends.bench.said("contrakinito"))
    friends.bench.sense(Pressed.BIG_TAP)
    friends.bench.run(5)
    assert friends.play("CDAB", "BCD").board == "BCBD"


@pytest.mark.parametrize(("last_round", "hit"), [("CDAB", 4), ("CAB", None)])
def test_a_ruleta_is_not_counted_past_a_seat_that_is_being_skipped(friends, last_round, hit):
    bench = friends.play(*KNOWN, last_round).bench
    bench.land(2, 3)
    bench.sense(Pressed.BIG_HOLD)
    bench.sense(Landed((2,)), after=5)
    played = bench.table.keeper.game.ledger.find(5)
    assert (played.player, played.drinker, played.is_open) == (2, hit, hit is None)


def test_a_ruleta_is_counted_again_when_a_seat_turns_out_to_have_been_empty(friends):
    friends.play(*KNOWN).throw()
    friends.say("C", friends.bench.said("siete"))
    friends.bench.sense(Cleared(), after=4)  # Dani has left, so this is Ana
    friends.bench.land(2, 3)
    friends.bench.sense(Pressed.BIG_HOLD)
    friends.bench.sense(Landed((3,)), after=5)
    played = friends.play("ABC", "CAB").bench.table.keeper.game.ledger.find(4)
    assert (played.player, played.drinker) == (1, 1)
    assert drinks(play_script(friends.bench.script(friends.bench.game["id"])).view) == drinks(friends.bench.game)


def test_a_hecklers_claim_gives_way_to_the_holders(friends):
    friends.play(*KNOWN).throw()
    friends.say("A", friends.bench.said("diez"))
    friends.say("C", friends.bench.said("siete"))
    friends.bench.sense(Pressed.BIG_TAP)
    assert (friends.bench.game["verdict"]["claim"], friends.board[-1]) == ("siete", "C")


def test_two_who_sound_alike_give_a_question_and_no_guess(tmp_path):
    with Bench(tmp_path) as bench:
        friends = Friends(bench, twins="BD").play(*KNOWN)
        assert friends.play("B").told[-1] in ("?", "B")
        assert friends.play("BC").told[-1] == "C"


def test_one_voice_for_everybody_is_followed_by_counting_seats(tmp_path):
    with Bench(tmp_path) as bench:
        friends = Friends(bench, twins="ABCD").play(*KNOWN, "CD", "DAB", "BCD")
        assert (friends.board, "".join(friends.told[2:])) == ("ADCDBD", "CDBD")
        assert friends.told[1] in ("?", "D")  # until it is plain that the voices tell nothing


def test_when_a_person_names_the_drinker_the_voices_still_say_who_claimed(friends):
    friends.play(*KNOWN, "CDA")  # Bea is away, so it is Caro who lifts
    for name, rung in zip("ACD", LADDER, strict=False):
        friends.throw()
        friends.say(name, friends.bench.said(rung))
    friends.bench.sense(Cleared(), after=4)
    friends.bench.land(4, 5)
    friends.bench.sense(Looked(), after=1.5)
    friends.say("A", friends.bench.said("nueve"))
    friends.bench.sense(Pressed.BIG_TAP)
    friends.bench.tap("name_drinker", player=3, round=5)
    told = friends.bench.table.keeper.game.ledger.attribution(5)
    assert (told.player, told.other) == (3, 1)


def test_one_answer_settles_every_round_that_it_explains(friends):
    friends.play("BCDAB", "BCDA", "ABCD")  # Bea opened, and nothing could show it
    assert friends.board == "ADC"
    friends.bench.tap("name_drinker", player=3, round=2)
    assert friends.board == "DCB"
    friends.bench.tap("undo")
    assert friends.board == "ADC"


@pytest.mark.parametrize("names", ["ABC", "ABCD", "ABCDEF"])
def test_a_numbered_game_finds_out_how_many_are_playing(tmp_path, names):
    with Bench(tmp_path, names=None) as bench:
        friends, rounds, opener = Friends(bench), [], 0
        for _ in range(8):
            rounds.append((names * 3)[opener : opener + 5])
            opener = names.index(rounds[-1][-1])
        friends.play(*rounds)
        assert friends.board == "".join(turns[-1] for turns in rounds)
        assert all(told in ("?", turns[-1]) for told, turns in zip(friends.told, rounds, strict=True))
        assert len(bench.table.keeper.game.seated) == len(names)


def test_after_a_restart_the_voices_are_learnt_again(tmp_path):
    with Bench(tmp_path) as bench:
        Friends(bench).play(*KNOWN)
    with Bench(tmp_path, names=None) as bench:
        assert Friends(bench, seed=1).play("CDAB", "BCDA", "ABCD", "BC").board == "ADCBADC"


def test_no_voice_is_stored_or_served(friends, tmp_path):
    friends.voices = {name: np.full(likeness.SIZE, 7654321.0) for name in friends.voices}
    friends.play("AB")
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"76543" not in stored + json.dumps(friends.bench.view).encode()
