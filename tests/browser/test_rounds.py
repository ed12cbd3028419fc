"""Putting any drink right. The players are Ana, Bea, Caro and Dani, with ids from 1."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from kinito.engine import actions
from kinito.engine.scripts.playing import play_script
from kinito.firmware.inputs import Pressed
from support.pages import SHORT, catch_up, check_axe, check_layout, from_menu, open_seat, press, put_to_the_referee
from support.pages import tap as tap_on

LIE, TRUTH = (3, 4), (4, 5)  # of a claim of eight or nine


@pytest.fixture
def page(phone):
    return phone(size=SHORT)


@pytest.fixture
def tap(cup, page):
    return lambda *names, within=None: tap_on(cup, page, *names, within=within)


def play(cup, *throws, in_doubt=False):
    for dice, claim in zip(throws, ("ocho", "nueve"), strict=False):
        cup.land(*dice)
        cup.act("claim", claim=claim)
    if in_doubt:
        put_to_the_referee(cup, actions.DoubtTurn())
    cup.act("lift")


def score(cup):
    return [player["drinks"] for player in cup.game()["players"]]


def line(text):
    return re.compile(f"^{text}")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_text("utf-8-sig")


def test_four_rounds_one_seat_out_are_put_right_in_four_taps(cup, page, tap):
    # Bea opened, and the cup took her for Ana. Bea and Dani bluff; Caro, Dani, Dani and Ana lose.
    cup.new_game()
    for throws in ((LIE, LIE), (TRUTH,), (LIE,), (LIE, LIE)):
        play(cup, *throws)
    cup.land(*LIE)
    assert score(cup) == [0, 1, 2, 1]

    tap("Rondas")
    expect(page.locator(".rounds .name-tag")).to_have_text(["Dani", "Caro", "Caro", "Bea"])
    check_layout(page)
    tap(line("1 Mentira"))
    check_layout(page)
    tap("Caro", within=".sheet")
    expect(page.locator(".moved [aria-checked=true]")).to_have_text(["2CaroDani", "3CaroDani", "4DaniAna"])
    expect(page.locator(".result li")).to_have_text(["Ana0 → 1", "Caro3 → 1", "Dani1 → 2"])
    assert score(cup) == [0, 0, 3, 1]
    check_layout(page)
    check_axe(page)
    tap("Mover 3 rondas")

    assert score(cup) == [1, 0, 1, 2]
    assert cup.game()["turn"] == 1
    cup.act("end")
    tap("Volver", "Que confiese")
    expect(page.locator(".ranking li")).to_have_text(["1Bea0 vasos", "2Ana1 vaso", "2Caro1 vaso", "4Dani2 vasos"])
    expect(page.locator(".awards b")).to_have_text(["Bea y Dani", "Ana, Bea y Dani"])
    expect(page.locator(".confessions .name-tag")).to_have_text(["Bea", "Dani"])
    stairs = page.locator(".chart g").evaluate_all(
        "lines => lines.map((g) => [g.textContent, g.firstChild.getAttribute('d').split('V').length - 1])"
    )
    assert dict(stairs) == {"Ana": 1, "Bea": 0, "Caro": 1, "Dani": 2}
    rows = csv.DictReader(io.StringIO(downloaded(page, "CSV")))
    assert [row["player"] for row in rows if row["record"] == "drink"] == ["Caro", "Dani", "Dani", "Ana"]
    assert play_script(downloaded(page, "Guion")).as_json()["drinks"] == dict(stairs)


def test_the_offer_can_be_narrowed_and_dice_fines_and_hand_outs_can_be_mended(cup, page, tap):
    cup.new_game()
    for _ in range(3):
        play(cup, LIE)
    tap("Fue otro")
    tap("Bea", within=".sheet")
    page.get_by_role("switch").first.click()
    expect(page.locator(".result li")).to_have_text(["Ana2 → 1", "Bea1 → 2"])
    tap("Mover 1 ronda")
    expect(page.locator(".drinkers")).to_have_text("Beabebe 1 vaso")
    assert score(cup) == [1, 2, 0, 0]

    tap("Seguir")
    open_seat(page, "Dani", "Multa de 1 vaso")
    expect(page.locator(".moment")).to_contain_text("¡MULTA!Danibebe 1 vaso")
    cup.land(1, 3)
    cup.act("show")
    cup.act("hand_out", to=[1, 3, 4])
    cup.act("leave", player=3)
    tap("Rondas", line(r"\+ Multa"))
    check_layout(page)
    tap("Retirarlo", line(r"\+ Mandado Ana"))
    tap(line("Caro"), within=".sheet")
    tap(line("1 Mentira"), "Otros dados")
    page.get_by_role("group", name="Primer dado").get_by_role("button", name="5").click()
    tap("Son estos")
    expect(page.locator(".rounds li").last).to_have_text("1Verdadocho · 4-5Bea1 vaso")
    check_layout(page)
    check_axe(page)
    assert score(cup) == [0, 3, 2, 1]


@pytest.mark.usefixtures("no_second_thoughts")
def test_the_cup_says_what_it_changes_and_the_end_asks_about_open_rounds(cup, page, tap):
    cup.new_game()
    play(cup, LIE)
    for _ in range(3):
        play(cup, LIE, in_doubt=True)
    put_to_the_referee(cup, actions.Attribute(4, None, likely=(3, 1)))
    tap("¿Quién bebe?")
    expect(page.locator(".sheet .player > span")).to_have_text(["Caro", "Ana", "Bea", "Dani"])
    check_layout(page)
    press(page, "Cerrar", ".sheet")

    put_to_the_referee(cup, actions.Attribute(4, 3, 4))
    expect(page.locator(".moment")).to_contain_text("Caro dijo «ocho» y había siete.Carobebe 1 vaso")
    put_to_the_referee(cup, actions.Attribute(1, 2, 3))
    cup.land(*LIE)
    expect(page.locator(".banner")).to_contain_text("la ronda 4 fue para Caro")
    expect(page.locator(".banner")).to_contain_text("la ronda 1 fue para Bea, no para Ana")
    check_layout(page)

    from_menu(page, "Terminar")
    expect(page.locator(".sheet")).to_contain_text("Quedan 2 rondas sin nombre")
    check_layout(page)
    tap("¿Quién bebió en la ronda 3?", "Nadie", "Terminar así", within=".sheet")
    expect(page.locator(".summary")).to_contain_text("Falta una ronda")
    tap("Corregir una ronda o una multa", line("2 Mentira"))
    tap("Dani", within=".sheet")
    assert score(cup) == [0, 1, 1, 1]


@pytest.mark.usefixtures("no_second_thoughts")
def test_in_doubt_nobody_is_named_and_everybody_is_offered(cup, page, tap):
    cup.new_game()
    put_to_the_referee(cup, actions.DoubtTurn())
    cup.land(2, 3)
    tap("Enseñar especial", "2")
    expect(page.locator(".moment")).to_contain_text("¿A quién le tocó?")
    check_layout(page)
    assert score(cup) == [0, 0, 0, 0]

    cup.land(1, 3)
    tap("Enseñar especial", "Repartir")
    expect(page.locator(".sheet h2")).to_have_text("Alguien manda 3 vasos")
    tap("Ana", "Ana", "Ana", within=".sheet .players")
    tap("Mandar")
    expect(page.locator(".moment")).to_have_text("MANDAS 3Anabebe 3 vasosSeguir")

    cup.land(1, 2)
    tap("kinito")
    expect(page.locator(".sheet .player")).to_have_text(["Ana", "Bea", "Caro", "Dani"])
    tap("Ana", within=".sheet")
    expect(page.locator(".stage .said")).to_have_text("Duelo")
    check_layout(page)


def test_a_numbered_game_offers_last_weeks_names(cup, page, tap):
    cup.act("new_game", players=[{"name": "Eva", "alcohol_free": True}, {"name": "Iñaki"}, {"name": "Jo"}])
    cup.act("end")
    cup.sense(Pressed.BOTH_TAP)
    cup.land(*LIE)
    tap("Poner nombres")
    check_layout(page)
    tap("Jo", "Eva")
    expect(page.get_by_role("textbox").nth(1)).to_have_value("Eva")
    tap("Cerrar", within=".sheet")
    tap("Poner nombres", "Los mismos de la última vez", "Guardar")
    expect(page.locator(".seat-name")).to_have_text(["Evaagua", "Iñaki", "Jo"])


def test_owning_up_costs_one_and_shows_no_dice(cup, page, tap):
    cup.new_game()
    cup.land(*TRUTH)
    cup.act("claim", claim="nueve")
    cup.land(*LIE)
    catch_up(cup, page)
    check_layout(page)
    tap("No llego")
    expect(page.locator(".moment")).to_contain_text("NO LLEGABea no llega, y lo reconoce.Beabebe 1 vaso")
    expect(page.locator(".die")).to_have_count(0)
    check_layout(page)
