"""The page's voice and table mode, on plain http."""

import pytest
from playwright.sync_api import expect

from kinito.firmware.app import LowestLayer
from support.cup import start_cup
from support.pages import LANDSCAPE, PORTRAIT, catch_up, check_axe, check_layout, from_menu, press, resize
from support.speakers import KeptSound

TELEVISION = (1920, 1080)


@pytest.fixture
def kept():
    return KeptSound()


@pytest.fixture
def cup(tmp_path, kept):
    with start_cup(tmp_path, LowestLayer(loudspeaker=kept)) as running:
        yield running


def test_one_tap_and_the_phone_says_what_the_cup_says_until_quiet_mode(cup, kept, phone):
    cup.new_game()
    page, fetched = phone(joined=False), []
    page.on("request", lambda request: "/announcer/" in request.url and fetched.append(request.url))
    cup.land(3, 4)
    cup.act("claim", claim="ocho")
    catch_up(cup, page)
    assert fetched == []
    press(page, "Voz")
    cup.act("lift")
    expect(page.locator("html")).to_have_attribute("data-said", "¡Mentira! Bebe Ana. El primer farol de la noche.")
    assert kept.has_said("verdict.lie", ("penalty.drinks", "name.ana"))
    line = cup.state()["line"]
    assert cup.request(f"/announcer/es/{line['id'] - 1}.wav") == (204, b"")
    cup.act("quiet", on=True)
    cup.land(3, 4)
    cup.act("claim", claim="nueve")
    catch_up(cup, page)
    assert (len(fetched), cup.state()["line"]) == (1, None)


def test_table_mode_faces_every_side_and_keeps_a_video_playing(cup, phone):
    cup.new_game(["Ana", "María del Carmen Ruiz"])
    page = phone()
    catch_up(cup, page)
    from_menu(page, "Modo mesa")
    page.wait_for_selector("video.night-light", state="attached")
    page.locator(".table-face.near").click()
    video = page.locator("video.night-light")
    expect(video).to_have_js_property("paused", False)
    expect(video).to_have_js_property("readyState", 4)
    sides = page.locator(".table-face, .table-edge")
    cup.land(3, 4)
    for kind, fields, words in [
        ("claim", {"claim": "cuatros y subiendo"}, ["CUATROS", "María del Carmen Ruiz"]),
        ("lift", {}, ["MENTIRA", "Ana"]),
    ]:
        cup.act(kind, **fields)
        for word in words:
            expect(sides).to_contain_text([word] * 4)
        for size in (LANDSCAPE, TELEVISION, PORTRAIT):
            resize(page, size)
            check_layout(page)
    check_axe(page)
    press(page, "De frente")
    expect(sides).to_have_count(1)
    page.go_back()
    expect(video).to_have_count(0)
