"""Each thing that is said to the referee, from its words to the score, through the real table and its follower."""

from dataclasses import replace

import numpy as np
import pytest

from kinito.engine.phrases import Intent, Phrase
from kinito.engine.talk.typed import understand
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Candidate, Heard, Pressed
from kinito.firmware.news import Reply, Topic
from kinito.firmware.voice import likeness
from kinito.vision.tracking.events import Cleared, Looked
from support.bench import Bench
from support.heard import said

LADDER = ("siete", "ocho", "nueve", "diez", "pitos")


class Party(Bench):
    """Players go by their initials, and each has a voice."""

    def __init__(self, data, names=("Ana", "Bea", "Caro", "Dani")):
        super().__init__(data, names)
        self._random, self.replies = np.random.default_rng(0), []
        self._voices = dict(zip("ABCD", self._random.normal(0, 0.9, (4, likeness.SIZE)), strict=True))
        self.inbox.report(Part.MICROPHONE, Status.OK)
        self.table.subscribe(lambda news: isinstance(news, Reply) and self.replies.append(news.topic))

    def speak(self, who, words, after=3.0):
        """Of an unknown voice if `who` is None."""
        context = self.earshot()
        phrase = understand(words, context.rules, context.names, context.nicknames)
        self.hear(who, said(phrase) if phrase else Heard((), 0.6), after)

    def hear(self, who, heard, after):
        voice = who and tuple(self._voices[who] + self._random.normal(size=likeness.SIZE))
        self.sense(replace(heard, voice=voice, loudness=15.0), after)
        self.run(1.5)

    def throw(self, *dice, is_read=True):
        self.sense(Cleared(), after=4)
        self.land(*dice or (2, 3)) if is_read else self.land()
        self.sense(Looked(), after=1.5)

    def turns(self, players, first=0):
        for who, rung in zip(players, LADDER[first:], strict=False):
            self.throw()
            self.speak(who, rung, after=1.5)

    def lift(self):
        self.sense(Pressed.BIG_TAP)
        self.run(2)

    def play(self, *rounds):
        """Every last claim is a lie."""
        for players in rounds:
            self.turns(players)
            self.lift()

    @property
    def drinks(self):
        return "".join(player.name[0] * player.drinks for player in self.table.keeper.game.players)

    @property
    def holder(self):
        game = self.table.keeper.game
        return "?ABCD"[game.holder]


@pytest.fixture
def party(tmp_path):
    with Party(tmp_path) as party:
        yield party


@pytest.fixture
def known(party):
    """Everybody has been heard three times. Ana, Caro and Dani have drunk, and Caro opens."""
    party.play("ABCDA", "ABCD", "DABC")
    assert (party.drinks, party.holder) == ("ACD", "C")
    return party


@pytest.mark.parametrize(
    ("words", "drinks"),
    [("Caro", "C"), ("bebe Caro", "C"), ("ha bebido Dani", "D"), ("la Bea", "B"), ("nadie", "")],
)
def test_who_drank_is_answered_though_the_next_round_has_begun(party, words, drinks):
    party.throw()
    party.lift()  # of a claim that was not heard
    party.run(6)
    party.throw(4, 4)
    party.speak(None, "ocho", after=1)
    assert party.game["open_verdicts"]
    party.speak("B", words)
    assert party.drinks == drinks and not party.game["open_verdicts"]


@pytest.mark.parametrize("lacks", ["claim", "dice"])
def test_the_table_says_who_drinks_when_the_cup_cannot_judge_a_lift(known, lacks):
    known.throw(is_read=lacks == "claim")
    if lacks == "dice":
        known.speak("C", "ocho")
    known.lift()
    assert known.game["question"] == lacks
    known.speak("A", "bebe Dani")
    assert (known.drinks, known.holder, known.game["question"]) == ("ACDD", "D", None)
    known.play("DAB")
    assert known.drinks == "ABCDD"


def test_a_bare_name_that_nobody_asked_for_changes_nothing(known):
    known.speak("A", "Bea")
    assert known.drinks == "ACD"


@pytest.mark.parametrize("words", ["no, bebe Bea", "ha bebido Bea"])
def test_the_last_verdict_is_corrected_and_play_goes_on_from_there(party, words):
    party.play("B")  # the cup cannot know that Ana did not open
    party.speak("A", words)
    assert (party.drinks, party.holder) == ("B", "B")
    party.play("BCD")
    assert party.drinks == "BD"


def test_bebo_yo_goes_by_the_voice_and_moves_only_that_drink(known):
    known.speak("D", "no, bebo yo")
    assert (known.drinks, known.holder) == ("ADD", "D")


@pytest.mark.parametrize("words", ["le toca a Bea", "abre Bea"])
@pytest.mark.parametrize("voices", ["BC", [None, None]], ids=["voices", "no voices"])
def test_the_turn_is_given(known, words, voices):
    known.speak("A", words)
    assert known.holder == "B"
    known.play(voices)
    assert known.drinks == "ACCD"


@pytest.mark.parametrize("words", ["Dani no está", "Dani está en el baño"])
@pytest.mark.parametrize("when", [0, 1, 2], ids=["between rounds", "with the cup", "after his claim"])
def test_away_and_back(known, words, when):
    players = "CDAB" if when == 2 else "CAB"
    known.turns(players[:when])
    known.speak("B", words)
    known.turns(players[when:], first=when)
    known.lift()
    known.play([None] * 3)
    assert known.drinks == "AABCD"
    known.speak("B", "ha vuelto Dani")
    known.play([None] * 4)
    assert known.drinks == "AABCDD"


@pytest.mark.parametrize(
    ("lines", "drinks"),
    [
        (["dos para Ana y uno para Bea"], "AAB"),
        (["los tres a Caro"], "CCC"),
        (["dos tragos para Dani", "y uno para Bea"], "BDD"),
    ],
)
@pytest.mark.parametrize("is_shown_first", [True, False])
def test_a_hand_out(party, lines, drinks, is_shown_first):
    party.throw(1, 3)
    if is_shown_first:
        party.sense(Pressed.BIG_HOLD)
    for words in lines:
        party.speak("A", words, after=1)
    if not is_shown_first:
        party.sense(Pressed.BIG_HOLD, after=1)
    party.run(1)
    assert party.drinks == drinks


@pytest.mark.parametrize(("words", "drinks"), [("falta de Ana", "AACD"), ("multa para Bea", "ABCD")])
def test_a_fine_in_the_middle_of_a_round_leaves_the_round_as_it_was(known, words, drinks):
    known.turns("C")
    known.throw()
    known.speak("C", words)
    assert known.drinks == drinks
    known.speak("D", "ocho")
    known.lift()
    assert known.drinks == drinks + "D"


@pytest.mark.parametrize("undo", ["deshaz", "eso no vale"])
@pytest.mark.parametrize("order", ["multa para Bea", "no, bebe Bea", "le toca a Bea", "Dani no está"])
def test_every_order_can_be_taken_back(known, order, undo):
    known.speak("A", order)
    known.speak("B", undo)
    assert (known.drinks, known.holder) == ("ACD", "C")
    known.play("CD")
    assert known.drinks == "ACDD"


@pytest.mark.parametrize("players", ["CD", "AB"], ids=["in order", "a wrong opener"])
def test_a_verdict_can_be_taken_back(known, players):
    known.play(players)
    known.speak("A", "deshaz")
    known.run(10)
    assert known.drinks == "ACD"


@pytest.mark.parametrize(
    ("words", "topic"),
    [("¿qué ha dicho?", Topic.CLAIM), ("¿a quién le toca?", Topic.TURN), ("¿cómo vamos?", Topic.SCORE)],
)
def test_a_question_is_answered_and_is_not_taken_for_the_claim(known, words, topic):
    known.turns("C")
    known.throw()
    known.speak("A", words)
    assert known.replies == [topic]
    known.speak("D", "ocho")
    known.lift()
    assert known.drinks == "ACDD"


@pytest.mark.parametrize("words", ["bebe el fucsia", "bebe el jugador dos"])
def test_a_numbered_game_goes_by_colours_and_numbers(tmp_path, words):
    with Party(tmp_path, [f"Jugador {seat}" for seat in range(1, 5)]) as party:
        party.play("A")
        party.speak("C", f"no, {words}")
        assert [player["drinks"] for player in party.game["players"]] == [0, 1, 0, 0]


def test_a_roll_call_names_the_table_and_its_voices(tmp_path):
    with Party(tmp_path, [f"Jugador {seat}" for seat in range(1, 5)]) as party:
        party.run(2)
        party.speak("A", "pasa lista", after=4)
        for who, name in zip("ABC", ("Ana", "Bea", "Carlos"), strict=True):
            party.hear(who, said(Phrase(Intent.INTRODUCTION, target=name)), after=4)
        party.play("BCAB", "BC")
        assert [player["name"] for player in party.game["players"] if not player["left"]] == ["Ana", "Bea", "Carlos"]
        assert party.drinks == "BC"


@pytest.mark.parametrize(("name", "drinker"), [("Caro", None), ("Ana", 1)])
def test_a_half_heard_turn_moves_nothing_but_leaves_a_doubt(tmp_path, name, drinker):
    with Party(tmp_path) as party:
        party.hear("B", Heard((Candidate(Phrase(Intent.TURN, target=name), 0.45),), 0.8), after=3)
        assert party.game["turn"] == 1
        party.play("A")
        assert party.table.keeper.game.ledger.find(1).drinker == drinker
