from itertools import pairwise
from random import Random

import pytest

from kinito.engine.actions import DoubtTurn, MoveRounds, NameDrinker
from kinito.firmware.news import Reply, Topic
from kinito.firmware.signals.announcer.script import LANGUAGES, sentences, ways
from support.narrated import Narrated

LIE, TRUTH = ((3, 4), "nueve", "lift"), ((3, 6), "ocho", "lift")
BLUFF_THAT_PASSES = (3, 4), "pitos", (6, 6), "doses", "lift"


def remarks(table):
    said = (sentence for line in table.lines for sentence in line.sentences)
    return [sentence.text("es") for sentence in said if sentence.key.startswith("remark.")]


def test_in_forty_rounds_no_verdict_comes_again_soon_and_each_leads_its_line(tmp_path):
    random = Random(0)
    with Narrated(tmp_path, ("Ana", "Bea", "Caro", "Dani")) as table:
        verdicts = []
        for _ in range(40):
            table.play(*random.choice([LIE, TRUTH, ((1, 6), "kinito", "give_up"), ((3, 4), "ocho", (3, 4), "own_up")]))
            verdict, penalty, *rest = table.lines[-1].sentences
            assert (verdict.key[:8], penalty.key, len(rest) <= 1) == ("verdict.", "penalty.drinks", True)
            verdicts.append(verdict.key)
        assert all(len(set(verdicts[start : start + 3])) == 3 for start in range(38))
        assert 4 <= len(remarks(table)) <= 20
        assert all(one != other for one, other in pairwise(remarks(table)))


@pytest.mark.parametrize(
    ("moves", "remark"),
    [
        ((*TRUTH, *LIE), "El primer farol de la noche."),
        (LIE * 3, "Tercera pillada seguida para Bea."),
        (TRUTH * 3, "Qué mesa tan sincera."),
        ((*LIE, (3, 4), "cincos", "lift"), "Eso no era un farol, era un faro."),
        ((*LIE, *TRUTH, *TRUTH, (3, 4), "ocho", "lift"), "Por un pelo."),
        (((6, 6), "siete", "lift"), "Y todavía sobraba."),
        ((*((3, 4), "kinito") * 4, "give_up"), "Menudo duelo."),
        ((*LIE, *LIE, *TRUTH), "Ahora va ganando Caro."),
    ],
)
def test_what_a_commentator_notices(tmp_path, moves, remark):
    with Narrated(tmp_path, ("Ana", "Bea", "Caro")) as table:
        table.play(*moves)
        assert remarks(table)[-1] == remark


def test_a_question_is_the_last_thing_said(tmp_path):
    with Narrated(tmp_path, unit="puntos") as table:
        table.apply(DoubtTurn())
        assert table.play((3, 4), "seises", "lift")[0] == "¡Mentira! ¿Quién pierde?"


def test_no_remark_speaks_of_drink_and_every_verdict_holds_its_word():
    for language, truth, lie in zip(LANGUAGES, ("verdad", "true"), ("mentira", "lie"), strict=True):
        said = {key: text.lower() for key, text in sentences(language).items()}
        assert all(truth in said[key] for key in ways("verdict.truth"))
        assert all(lie in said[key] for key in ways("verdict.lie"))
        jokes = " ".join(text for key, text in said.items() if key.startswith(("remark.", "verdict.", "confession.")))
        assert [word for word in ("beb", "vaso", "trago", "copa", "drink", "glass") if word in jokes] == []


def test_verdicts_only_still_asks_and_answers_and_silent_says_nothing(tmp_path):
    with Narrated(tmp_path) as table:
        table.tap("announcer", says="verdicts")
        table.play((3, 4), "ocho")
        table.table.tell(Reply(Topic.CLAIM, table.table.keeper.game.blinded()))
        table.play((3, 4), "lift", "nueve")
        said = [line.text("es") for line in table.lines[1:]]
        assert said == ["Han cantado ocho.", "¿Qué se cantó?", "¡Mentira! Bebe Bea."]
        table.tap("announcer", says="silent")
        assert table.lines[-1] is None
        table.tap("fine", player=1)
        table.table.tell(Reply(Topic.TURN, table.table.keeper.game.blinded()))
        assert table.lines[-1] is None


CONFESSION = "Hora de confesar. Iba de farol Ana. Cantó pareja de pitos. Y tenía siete."


@pytest.mark.parametrize("chosen", [True, False])
def test_a_confession_follows_the_drinker_at_a_table_that_chose_it(tmp_path, chosen):
    with Narrated(tmp_path, confessions=chosen) as table:
        said = table.play(*BLUFF_THAT_PASSES, *LIE * 4)[0]
        assert said.endswith(f"Bebe Caro. {CONFESSION}") is chosen


def test_a_confession_waits_for_the_answer_to_a_question(tmp_path):
    with Narrated(tmp_path, confessions=True) as table:
        table.play(*BLUFF_THAT_PASSES, *LIE * 3)
        table.apply(DoubtTurn())
        assert table.play(*LIE)[0].endswith("¿Quién bebe?")
        assert table.apply(NameDrinker(3)) == f"Bebe Caro. {CONFESSION}"


def test_a_confession_that_waited_names_whoever_is_now_known_to_have_bluffed(tmp_path):
    with Narrated(tmp_path, confessions=True) as table:
        table.play(*BLUFF_THAT_PASSES, *LIE * 3)
        table.apply(DoubtTurn())
        table.play(*LIE)
        table.apply(MoveRounds(1, 1, 1))
        assert table.apply(NameDrinker(3, round=5)) == f"Bebe Caro. {CONFESSION.replace('Ana', 'Bea')}"
