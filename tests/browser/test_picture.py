"""The picture of the night."""

import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from support.pages import SHORT, check_layout, press
from support.scenes import CROWD, PAIR


@pytest.mark.parametrize("names", [PAIR, CROWD], ids=["2", "12"])
def test_one_tap_saves_a_picture_with_every_player_in_it(cup, phone, names):
    cup.new_game(names)
    for claims in (["ocho", "seises", "seises"], ["siete"], ["nueve", "diez"], ["siete", "siete", "siete"]):
        for claim in claims:
            cup.land(3, 4)
            cup.act("claim", claim=claim)
        cup.act("lift")
    for _ in range(3):
        cup.land(1, 2)
        cup.act("claim", claim="kinito")
    for action in ("give_up", "end"):
        cup.act(action)
    written = "window.written = []; const fill = CanvasRenderingContext2D.prototype.fillText;"
    written += "CanvasRenderingContext2D.prototype.fillText = function (...all) {"
    written += "  written.push(all[0]); fill.apply(this, all); };"
    page = phone(size=SHORT, before=lambda page: page.add_init_script(written))
    expect(page.locator(".ranking")).to_be_visible()
    check_layout(page)
    with page.expect_download():
        press(page, "La foto de la noche")
    assert "EL MEJOR FAROL" not in page.evaluate("written")
    check_layout(page)
    with page.expect_download() as download:
        press(page, "Que confiese, y añadir el mejor farol")
    picture = Image.open(download.value.path()).convert("RGB")
    expect(page.locator(".sheet img")).to_have_js_property("naturalWidth", picture.width)
    check_layout(page)

    colours = {colour for _, colour in picture.getcolors(picture.width * picture.height)}
    assert {ImageColor.getrgb(player["colour"]) for player in cup.game()["players"]} <= colours
    assert max(picture.size) < 2.4 * min(picture.size)
    headings = {"MIENTE MEJOR", "CAZA MÁS MENTIRAS", "EL DUELO MÁS LARGO", "EL MEJOR FAROL", "CÓMO FUE LA NOCHE"}
    assert {*names, *headings} <= set(page.evaluate("written"))
