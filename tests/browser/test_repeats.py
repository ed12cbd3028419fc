"""One thing that is asked for twice, by one finger or by two phones, is done once."""

from playwright.sync_api import expect

from support.pages import PORTRAIT, SHORT, catch_up, check_layout, open_seat, press
from support.two_phones import TwoPhones


def test_a_repeated_tap_never_plays_the_next_players_move(cup, phone):
    cup.new_game()
    page = phone(size=SHORT)
    page.clock.install()

    def tap_and_again(name, within="main"):
        catch_up(cup, page)
        page.clock.fast_forward(5000)
        box = page.locator(within).get_by_role("button", name=name, exact=True).bounding_box()
        press(page, name, within)
        catch_up(cup, page)
        state = cup.state()["state"]
        for across, down in ((0.5, 0.5), (0.1, 0.1), (0.9, 0.9), (0.5, 0.5)):
            page.clock.fast_forward(1000)
            page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
        catch_up(cup, page)
        assert (cup.state()["state"], page.locator(".sheet").is_visible()) == (state, False)

    for rung in ("siete", "ocho y subiendo", "seises"):
        cup.land(3, 4)
        tap_and_again(rung)
    cup.land(1, 2)
    catch_up(cup, page)
    press(page, "kinito")
    tap_and_again("Caro", ".sheet")
    cup.land(5, 6)
    tap_and_again("¡Contrakinito!")
    expect(page.locator(".receipt")).to_have_text("¡Contrakinito!", ignore_case=True)
    check_layout(page)

    page.clock.fast_forward(2000)
    page.get_by_role("button", name="Me rindo").click()
    expect(page.locator(".drinkers")).to_have_text("Danibebe 2 vasos")


def test_what_two_phones_set_out_to_enter_counts_once(cup, phone):
    table = TwoPhones(cup, phone, PORTRAIT)
    one, two = table.phones
    cup.new_game()
    for dice in ((1, 3), (1, 3), (1, 4), (1, 4)):
        cup.land(*dice)
        cup.act("show")

    def second_is_told(text):
        expect(two.get_by_role("alert").first).to_contain_text(f"Ya está apuntado: {text}")
        expect(two.locator(".sheet")).to_be_hidden()

    for page in table.phones:
        table.tap(page, "Seguir", "Ana manda 6 vasos")
        table.tap(page, "Bea", "Bea", "Caro", within=".sheet .players")
    table.tap(one, "Mandar")
    second_is_told("Ana manda a Bea y Caro")

    for page in table.phones:
        table.tap(page, "Seguir", "Ana pone 2 reglas")
        page.get_by_role("textbox").fill("De pie")
    table.tap(one, "Poner la regla")
    expect(two.locator(".sheet .problem")).to_contain_text("Ya está apuntado: Regla de Ana: De pie")
    press(two, "Cerrar", ".sheet")

    table.tap(one, "Seguir", "Falta")
    table.tap(two, "Seguir", "Falta")
    table.tap(one, "Caro", within=".sheet")
    second_is_told("Falta: Caro")
    press(two, "Seguir")
    open_seat(two, "Caro")
    cup.act("breach", player=3)
    second_is_told("Falta: Caro")
    table.score_is(0, 2, 3, 0)
