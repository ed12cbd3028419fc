import pytest

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.firmware.news import Reply, Topic
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.script import LANGUAGES
from support.narrated import Narrated

ANA, BEA, CARO = 1, 2, 3
ANA_LOSES = (3, 4), "ocho", "lift"


def reply(table, topic, *players):
    table.table.tell(Reply(topic, table.table.keeper.game.blinded(), players))
    return table.play()[0]


@pytest.mark.parametrize(
    ("moves", "action", "said"),
    [
        ((), actions.GiveTurn(CARO), "Juega Caro."),
        ((), actions.Away(CARO), "Seguimos sin Caro."),
        ((), actions.Fine(BEA), "¡Multa! Bebe Bea."),
        (((1, 3), "show"), actions.HandOut((BEA, BEA, CARO)), "Bebe Bea. Van dos. Bebe Caro."),
        (((1, 3), "show"), actions.NameShower(CARO), "Lo ha sacado Caro."),
        (ANA_LOSES, actions.NameDrinker(CARO), "Corrección. Bebe Caro."),
        (ANA_LOSES, actions.NameDrinker(ANA), "Bebe Ana."),
        (ANA_LOSES, actions.NameDrinker(None), "Corrección. No cuenta para nadie."),
        (((3, 4), "ocho"), actions.Undo(), "Jugada deshecha."),
        (((3, 4), (3, 5)), actions.Dismiss(), "Apuntado."),
    ],
)
@pytest.mark.parametrize("says", ["all", "verdicts"])
def test_an_order_is_said_back(tmp_path, moves, action, said, says):
    with Narrated(tmp_path) as table:
        table.play(*moves)
        table.tap("announcer", says=says)
        assert table.apply(action, aloud=True) == said


def test_a_tap_that_moves_no_drink_is_not_said_back_and_one_that_does_is(tmp_path):
    with Narrated(tmp_path) as table:
        assert table.apply(actions.Away(CARO)) is None
        assert table.apply(actions.Back(CARO), aloud=True) == "Ha vuelto Caro."
        table.apply(actions.Fine(ANA))
        assert table.apply(actions.MoveDrink(1, BEA)) == "Corrección. Bebe Bea."
        assert table.apply(actions.MoveDrink(1, None)) == "Corrección. No cuenta para nadie."


def test_a_round_that_the_cup_names_late_is_not_spoken(tmp_path):
    with Narrated(tmp_path) as table:
        table.apply(actions.DoubtTurn())
        table.play(*ANA_LOSES, (3, 4))
        assert table.apply(actions.Attribute(1, BEA, CARO, (BEA,), ())) is None
        assert [player["drinks"] for player in table.game["players"]] == [0, 1, 0]


@pytest.mark.parametrize(("rung", "said"), [("ocho", []), ("siete", ["Siete.", "Corrección. ¡Verdad! Bebe Bea."])])
def test_of_a_revision_only_what_has_changed_is_spoken(tmp_path, rung, said):
    with Narrated(tmp_path) as table:
        table.play((3, 4))
        thrown = table.table.keeper.state
        table.play("ocho", "lift")
        before = len(table.lines)
        table.table.revise(thrown, [actions.MakeClaim(Claim(rung)), actions.Lift()])
        assert [line.text("es") for line in table.lines[before:]] == said


def test_the_three_questions(tmp_path):
    with Narrated(tmp_path) as table:
        assert reply(table, Topic.CLAIM) == "No he oído ningún cante."
        assert reply(table, Topic.SCORE) == "Vais todos empatados."
        table.play(*ANA_LOSES, *ANA_LOSES, (3, 4), "ocho y subiendo")
        assert reply(table, Topic.CLAIM) == "Han cantado ocho y subiendo."
        assert reply(table, Topic.SCORE) == "Quien más lleva es Ana. Van dos. Quien menos, Bea. Y también Caro."
        assert reply(table, Topic.TURN) == "Juega Bea."
        table.apply(actions.DoubtTurn())
        assert reply(table, Topic.TURN) == "Creo que juega Bea."
        table.apply(actions.Lift())
        assert reply(table, Topic.SCORE).endswith("Quedan rondas sin nombre.")


def test_the_roll_call(tmp_path):
    with Narrated(tmp_path, ("Marta", "Eustaquio")) as table:
        assert reply(table, Topic.ROLL_NEXT, 1) == "Te llamaré Marta. ¿Quién sigue?"
        assert reply(table, Topic.ROLL_NEXT, 2) == "Te llamaré el fucsia. ¿Quién sigue, o ya estamos?"
        assert reply(table, Topic.ROLL_DONE) == "Somos dos. Empieza Marta."


def test_every_topic_has_clips(tmp_path):
    with Narrated(tmp_path) as table:
        for topic in Topic:
            reply(table, topic, ANA, BEA)
        assert len({line.sentences for line in table.lines[1:]}) == len(Topic)
        assert all(sound_of(line.sentences, language).any() for line in table.lines for language in LANGUAGES)
