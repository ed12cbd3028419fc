"""What the whole table reads after a verdict or a special: on a short phone, and in table mode."""

from playwright.sync_api import expect

from kinito.engine import actions
from kinito.firmware.health import Part, Status
from support.pages import LANDSCAPE, SHORT, check_in_sight, check_layout, press, put_to_the_referee, resize
from support.scenes import LONG_RULE
from support.two_phones import jpeg

PLAYERS = [{"name": "Ana"}, {"name": "Bea", "alcohol_free": True}, {"name": "Caro"}, {"name": "Dani"}]
TYPED = "No bebe el que tira, beben todos los demás"
SPECIALS = {"1-5": "todos", "2-4": {"text": TYPED}, "1-4": {"text": LONG_RULE}}


def show(cup, *dice):
    cup.land(*dice)
    cup.act("show")


def test_table_mode_tells_all_of_each_outcome_and_asks_what_the_cup_asks(cup, phone):
    cup.act("new_game", players=PLAYERS, rules={"specials": SPECIALS})
    page = phone(size=SHORT)
    page.evaluate("location.hash = 'table'")

    def shows(*texts):
        for text in texts:
            expect(page.locator(".table-face.near")).to_contain_text(text)
        check_layout(page)
        check_in_sight(page, ".near :is(.filling, .table-name .fitted)")

    show(cup, 1, 3)
    cup.act("hand_out", to=[2, 2, 3])
    shows("Bea bebe 2 vasos de agua", "Caro bebe 1 vaso")
    show(cup, 1, 5)
    shows("UNO PARA TODOS", "1 vaso por cabeza", "agua para Bea")
    for dice, text in (((2, 4), TYPED), ((1, 4), LONG_RULE.strip())):
        show(cup, *dice)
        for size in (LANDSCAPE, SHORT):
            resize(page, size)
            shows(text)

    cup.land(3, 4)
    cup.act("claim", claim="diez")
    cup.act("lift")
    cup.act("correct_dice", dice=[3, 5])
    cup.act("edit_player", player=1, profile={"name": "Anita"})
    shows("Anita", "MENTIRA", "bebe 1 vaso")

    cup.land(3, 4)
    cup.act("claim", claim="diez")
    put_to_the_referee(cup, actions.SetAside())
    shows("¿QUIÉN HA PERDIDO?")
    press(page, "La mesa resolvió la ronda 6: ¿quién bebió?")
    press(page, "Bea", ".sheet")
    shows("Bea", "bebe 1 vaso de agua")
    show(cup, 2, 3)
    put_to_the_referee(cup, actions.SetAside())
    shows("¿A QUIÉN LE TOCÓ?")


def test_nothing_covers_a_drinker_or_a_reason_on_a_short_phone(cup, phone):
    cup.act("new_game", players=PLAYERS, rules={"specials": SPECIALS})
    page = phone(size=SHORT)
    cup.inbox.report(Part.MICROPHONE, Status.DOWN, "no_microphone")
    expect(page.locator(".banner")).to_be_visible()

    def shows(text):
        expect(page.locator(".moment")).to_contain_text(text)
        check_layout(page)
        check_in_sight(page, ".drinkers li, .why, .go-on")

    show(cup, 1, 3)
    cup.act("hand_out", to=[2, 3, 4])
    shows("Danibebe 1 vaso")
    cup.land(3, 4, photo=jpeg())
    cup.act("claim", claim="ocho y subiendo")
    cup.act("lift")
    shows("y había siete")
    cup.act("correct_dice", dice=[4, 5])
    shows("no se lo creyó")

    show(cup, 1, 5)
    shows("UNO PARA TODOS")
    expect(page.locator(".drinkers li")).to_contain_text(["1 vaso", "1 vaso de agua", "1 vaso", "1 vaso"])
    cup.act("set_unit", unit="puntos")
    shows("PUNTO PARA TODOS")
    expect(page.locator(".moment")).not_to_contain_text("bebe", ignore_case=True)
