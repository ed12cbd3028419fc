import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest

from kinito.engine.actions import DoubtTurn, Lift, MakeClaim, NameDrinker, Throw
from kinito.engine.claims import Claim
from kinito.engine.dice import RUNGS
from kinito.engine.rule_files import rules_as_changes
from kinito.engine.rules import Effect
from kinito.engine.seating import COLOURS
from kinito.engine.state import MAX_SEATS, Asking
from kinito.firmware.notices import Kind
from kinito.firmware.settings import CameraSettings, Settings
from kinito.firmware.signals.announcer import clips
from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.lines import Line, Sentence
from kinito.firmware.signals.announcer.rendering.wanted import RENDERED, wanted_clips
from kinito.firmware.signals.announcer.script import CLIPS, LANGUAGES, clip_path, sentences
from kinito.firmware.signals.announcer.voices import Announcer
from support.bench import PLAYERS
from support.games import random_rules
from support.narrated import Narrated
from support.nights import random_input

FIRST_ES, FIRST_EN = "El primer farol de la noche.", "The first bluff of the night."


@pytest.mark.parametrize(
    ("moves", "spanish", "english"),
    [
        ([], "Empieza Ana.", "You start, Ana."),
        ([(3, 4), "ocho y subiendo"], "Ocho y subiendo.", "Eight and rising."),
        ([(3, 4), "ocho", "lift"], f"¡Mentira! Bebe Ana. {FIRST_ES}", f"It's a lie! The drink goes to Ana. {FIRST_EN}"),
        ([(3, 4), "ocho", (3, 4), "own_up"], "No llega. Bebe Bea.", "It falls short. The drink goes to Bea."),
        ([(3, 4), "cincos"], "Doble cinco.", "Double fives."),
        ([(3, 5), "ocho", "lift"], "¡Verdad! Bebe Bea.", "It's true! The drink goes to Bea."),
        ([(3, 4), "kinito"], "Kinito para Bea.", "Kinito for Bea."),
        ([(3, 4), "kinito", (3, 4), "kinito"], "Contrakinito. Van dos.", "Kinito returned. That's two."),
        (
            [(3, 4), "kinito", (3, 4), "kinito", "give_up"],
            "Duelo abandonado. Bebe Ana. Van dos.",
            "The duel is given up. The drink goes to Ana. That's two.",
        ),
        ([(2, 3), "show"], "¡Ruleta! Tira un dado.", "Roulette! Throw one die."),
        ([(3, 4), (3, 5)], "¿Otra tirada?", "A second throw?"),
        ([(3, 4), "lift"], "¿Qué se cantó?", "What was the claim?"),
        ([(3, 4), "lift", "siete"], "¡Verdad! Bebe Bea.", "It's true! The drink goes to Bea."),
        (
            [(3, 4), "ocho", "lift", "undo"],
            "Jugada deshecha. Ojo: estos dados ya se han visto.",
            "Move undone. Careful: these dice have been seen.",
        ),
        ([(3, 4), "ocho", "undo"], "Jugada deshecha.", "Move undone."),
    ],
)
def test_what_is_said(tmp_path, moves, spanish, english):
    with Narrated(tmp_path) as table:
        assert table.play(*moves) == (spanish, english)


@pytest.mark.parametrize(
    ("players", "called"),
    [
        (["  ÁLVARO ", "Bea"], "Álvaro"),
        (["alvaro!", "Bea"], "Álvaro"),
        (["Ana G.", "Bea"], "Ana"),
        ([{"name": "Eustaquio", "nicknames": ["Pepe"]}, "Bea"], "Pepe"),
        (["Jugador 1", "Jugador 2"], "el uno"),
        (["Eustaquio", "Bea"], "el azul"),
        (["🎲", "Bea"], "el azul"),
        (["Ana G.", "Ana M."], "el azul"),
        ([{"name": "Eustaquio", "colour": "#fefefe"}, "Bea"], "el blanco"),
        ([{"name": "Eustaquio", "colour": "#fefefe"}, {"name": "Bea", "colour": "#ffffff"}], "el uno"),
    ],
)
def test_a_player_is_called_what_can_mean_nobody_else(tmp_path, players, called):
    with Narrated(tmp_path, players) as table:
        assert table.play()[0] == f"Empieza {called}."


@pytest.mark.parametrize(
    ("ana", "game", "said"),
    [
        ({"alcohol_free": True}, {}, "Agua para Ana. Van dos."),
        ({"limit": 1}, {}, "Bebe Ana. El resto, agua."),
        ({}, {"unit": "puntos"}, "Pierde Ana. Van dos."),
    ],
)
def test_nobody_is_told_to_drink_what_the_page_would_not_pour(tmp_path, ana, game, said):
    with Narrated(tmp_path, [{"name": "Ana", **ana}, "Bea"], **game) as table:
        assert table.play((3, 4), "kinito", (1, 2), "kinito", "lift")[0] == f"¡Verdad! {said}"


def test_nothing_is_said_over_the_claim_that_follows_an_unheard_one(tmp_path):
    with Narrated(tmp_path) as table:
        table.play((3, 4))
        assert table.apply(Throw((2, 6), after_unheard=True)) is None
        assert table.table.keeper.game.holder == 2


def test_an_open_verdict_names_nobody_until_the_table_does(tmp_path):
    with Narrated(tmp_path) as table:
        table.play((3, 4), "ocho")
        table.apply(DoubtTurn())
        assert table.apply(Lift()) == "¡Mentira! ¿Quién bebe?"
        assert table.apply(NameDrinker(3)) == "Bebe Caro."


@pytest.mark.parametrize(
    ("on_water", "unit", "said"),
    [
        (0, "vasos", "¡Beben todos!"),
        (1, "puntos", "¡Un punto para todos!"),
        (2, "vasos", "¡Ronda para todos! Agua para Ana. Agua para Bea."),
        (3, "vasos", "¡Ronda para todos! Agua para quien va con agua."),
        (4, "vasos", "¡Agua para todos!"),
    ],
)
def test_everyone_drinks_only_if_everyone_does(tmp_path, on_water, unit, said):
    players = [{"name": name, "alcohol_free": seat < on_water} for seat, name in enumerate(PLAYERS)]
    with Narrated(tmp_path, players, unit=unit, rules={"based_on": "sumas", "specials": {"1-3": "todos"}}) as table:
        assert table.play((1, 3), "show")[0] == said


def test_house_rules_are_called_as_they_are_played(tmp_path):
    rules = {"duel_goes": "anywhere", "duel_stake": "doubles", "kinitos": ["2-1"], "special_cuts": False}
    with Narrated(tmp_path, rules={"based_on": "sumas", **rules}) as table:
        assert table.play((3, 4), "once")[0] == "Once."
        assert table.play((1, 3), "show")[0] == "Mandas tres. Han cantado once."
        table.play((3, 4), "kinito", (3, 4))
        assert table.apply(MakeClaim(Claim("kinito"), 1)) == "Contrakinito para Ana. Van dos."
        stakes = [table.play((3, 4), "kinito")[0].partition("Van ")[2] for _ in range(6)]
        assert stakes == ["cuatro.", "ocho.", "dieciséis.", "treinta y dos.", "sesenta y cuatro.", "más de veinte."]


def test_in_doubt_a_kinito_names_only_whom_the_player_named(tmp_path):
    with Narrated(tmp_path) as table:
        table.apply(DoubtTurn())
        assert table.play((3, 4), "kinito")[0] == "Kinito."
        table.play("undo")
        assert table.apply(MakeClaim(Claim("kinito"), 3)) == "Kinito para Caro."


def test_a_camera_above_asks_only_to_be_shown_the_dice(tmp_path):
    with Narrated(tmp_path, settings=Settings(CameraSettings(view="above"))) as table:
        table.tap("throw")
        assert table.play("ocho", "lift")[0] == "Destapa los dados."


def test_quiet_mode_stops_the_line_and_says_no_more(tmp_path):
    with Narrated(tmp_path) as table:
        table.tap("quiet", on=True)
        table.throw(3, 4)
        table.tap("claim", claim="ocho")
        assert table.lines[1:] == [None]
        table.tap("quiet", on=False)
        assert table.play("lift")[0].startswith("¡Mentira! Bebe Ana.")


def test_a_notice_neither_interrupts_nor_nags(tmp_path):
    with Narrated(tmp_path) as table:
        spoke = []
        for seconds in (1, 2, 3, 6):
            table.run(seconds)
            before = len(table.lines)
            table.table.ask_again(Kind.UNSURE)
            spoke.append(len(table.lines) > before)
        assert spoke == [False, True, False, True]


def test_any_night_has_clips_for_its_lines_and_they_are_short(tmp_path):
    said = set()
    for seed in range(4):
        random = Random(seed)
        with Narrated(tmp_path / str(seed), rules=rules_as_changes(random_rules(random))) as table:
            for _ in range(120):
                table.sense(random_input(random, table.table.keeper.game))
            said |= {line.sentences for line in table.lines}
    assert len(said) > 25
    assert max(len(sound_of(line, language)) for line in said for language in LANGUAGES) < 7 * 24000


@pytest.mark.parametrize("damage", [Path.unlink, lambda clip: clip.write_bytes(b"OggS")])
def test_a_sentence_with_a_lost_clip_is_left_out_of_its_line(tmp_path, monkeypatch, damage):
    lie, drinks = Sentence("verdict.lie"), Sentence("penalty.drinks", "name.ana")
    (tmp_path / "xx").mkdir()
    for key in (*lie.keys, *drinks.keys):
        shutil.copy(clip_path(key, "es"), tmp_path / "xx")
    alone = sound_of((lie,), "es")
    monkeypatch.setattr("kinito.firmware.signals.announcer.script.CLIPS", tmp_path)
    monkeypatch.setattr(clips, "_after_a_pause", clips._after_a_pause.__wrapped__)
    damage(clip_path("name.ana", "xx"))
    announcer = Announcer(None, "xx", lambda: 0)
    said = announcer.hand_over(Line(1, 0, (lie, drinks)), "xx")
    assert np.array_equal(np.trim_zeros(said), np.trim_zeros(alone))
    assert not announcer.hand_over(Line(2, 0, (drinks,)), "xx").any()


def test_every_code_has_its_sentence():
    wanted = [
        *(f"claim.{rung}" for rung in RUNGS),
        *(f"special.{effect}" for effect in Effect),
        *(f"question.{kind}" for kind in Asking),
        *(f"colour.{number + 1}" for number in range(len(COLOURS))),
        *(f"seat.{number + 1}" for number in range(MAX_SEATS)),
    ]
    assert [key for key in wanted if key not in sentences("es")] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shipped_clips_were_rendered_from_todays_words(language):
    wanted = {key: text for key, (text, _) in wanted_clips(language).items()}
    assert json.loads((CLIPS / language / RENDERED).read_bytes()) == wanted
    assert set((CLIPS / language).glob("*.opus")) == {clip_path(key, language) for key in wanted}
    assert sum(path.stat().st_size for path in (CLIPS / language).iterdir()) < 3_000_000
    assert 0.1 < abs(sound_of((Sentence("claim.ocho"),), language)).max() < 1.1
