"""A newcomer on the demo's page. Throws go through the renderer and the reader, and presses through the pins."""

import pytest
from playwright.sync_api import expect

from kinito.firmware.cli.demo import seat_players, simulated
from kinito.firmware.simulator.cup import VirtualCup
from support.cup import start_cup
from support.pages import (
    DESKTOP,
    LANDSCAPE,
    PLAIN_HOST,
    PORTRAIT,
    SHORT,
    check_axe,
    check_in_sight,
    check_layout,
    resize,
)

RECORD_TONES = """
  window.tones = [];
  const set = AudioParam.prototype.setValueAtTime;
  AudioParam.prototype.setValueAtTime = function (value, when) {
    tones.push(value);
    return set.call(this, value, when);
  };
"""


class LoadedCup(VirtualCup):
    next_faces = None

    def _roll(self, dice):
        assert len(self.next_faces) == dice
        return self.next_faces


@pytest.fixture
def virtual():
    return LoadedCup(seed=4, catches_up=True)


@pytest.fixture
def cup(tmp_path, virtual):
    with start_cup(tmp_path, simulated(virtual)) as running:
        seat_players(running.running)
        running.until(lambda view: view["health"]["camera"]["status"] == "ok")
        yield running


@pytest.fixture
def page(cup, open_page):
    return open_page(f"http://localhost:{cup.port}/", before=lambda page: page.add_init_script(RECORD_TONES))


@pytest.fixture
def shake(page, cup, virtual):
    def shake(*faces, button="#sim-shake"):
        virtual.next_faces, before = faces, cup.state()["state"]
        page.click(button)
        return cup.until(lambda view: view["state"] > before)["game"]

    return shake


def hint(page, words):
    expect(page.locator(".sim-hint")).to_contain_text(words)


def peek(page):
    page.hover("#sim-peek")
    page.mouse.down()
    dice = page.locator(".sim-dice .die")
    expect(dice).to_have_count(2)
    faces = [int(die.get_attribute("aria-label")) for die in dice.all()]
    page.mouse.up()
    return faces


def check_every_size(page):
    for size in (LANDSCAPE, DESKTOP, PORTRAIT):
        resize(page, size)
        check_layout(page)
        assert page.evaluate("simulator.scrollHeight <= simulator.clientHeight + 1"), size


def test_shake_peek_claim_and_levantar(page, cup, virtual, shake):
    expect(page.locator("#simulator")).to_contain_text("Cubilete simulado")
    hint(page, "Ana: agita")
    shake(3, 4)
    hint(page, "Ana: mira")
    expect(page.locator(".sim-dice .die")).to_have_count(0)
    assert peek(page) == [3, 4]
    check_every_size(page)
    check_axe(page)
    expect(page.locator(".sim-dice .die")).to_have_count(0)

    page.get_by_role("button", name="diez", exact=True).click()
    hint(page, "Bea: ¿miente?")
    page.click("#sim-big")
    expect(page.locator(".sim-light")).to_have_css("background-color", "rgb(255, 0, 0)")
    assert [player["drinks"] for player in cup.game()["players"]] == [1, 0, 0, 0]
    resize(page, SHORT)
    expect(page.locator(".moment img")).to_be_visible()
    check_layout(page)
    check_in_sight(page, ".why, .drinkers li, .go-on")
    heard = set(page.evaluate("tones"))
    assert len(heard) > 2
    assert heard <= {output.hertz for output in virtual.factory.outputs(0)}

    page.focus("#sim-small")
    page.keyboard.press("Enter")
    cup.until(lambda view: view["game"]["claim"] == "diez")


def test_a_special_is_shown_by_holding_and_the_ruleta_has_one_die(page, cup, shake):
    shake(3, 2)
    peek(page)
    hint(page, "Especial")
    page.hover("#sim-big")
    page.mouse.down()
    expect(page.locator("#sim-shake")).to_have_text("Tirar un dado")
    page.mouse.up()
    assert [player["drinks"] for player in shake(2)["players"]] == [0, 0, 1, 0]


def test_a_die_is_kept_in_a_duel(page, cup, shake):
    shake(3, 4)
    cup.act("claim", claim="kinito")
    expect(page.locator("#sim-keep_right")).to_have_count(0)
    shake(4, 6)
    expect(page.locator("#sim-keep_right")).to_be_visible()
    check_every_size(page)
    assert shake(5, button="#sim-keep_right")["duel"]["throws"] == 2
    assert peek(page) == [6, 5]


def test_a_watcher_is_told_how_to_join_in_its_own_language(cup, open_page):
    def in_english(page):
        page.add_init_script("localStorage.setItem('kinito.language', '\"en\"')")

    page = open_page(f"http://{PLAIN_HOST}:{cup.port}/", before=in_english)
    hint(page, "Scan the table's QR")
    expect(page.locator("#sim-peek")).to_be_disabled()
