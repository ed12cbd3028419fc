"""The owner's page on a phone, against the simulated cup."""

import time
import zipfile
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from kinito.firmware.cli.demo import simulated
from kinito.firmware.senses.ear import Ear
from kinito.firmware.settings import VoiceSettings
from kinito.firmware.simulator.cup import VirtualCup
from support.cup import BARE, start_cup
from support.pages import LANDSCAPE, PLAIN_HOST, catch_up, check_axe, check_layout, from_menu, press, resize
from support.voice import ScriptedMicrophone, ScriptedRecogniser

CLOSED_MEANWHILE = ("409",)
HOTSPOT = "10.42.0.1"  # only printed on the card


@pytest.fixture
def base():
    return VirtualCup(seed=1, catches_up=True)


@pytest.fixture
def microphone():
    return ScriptedMicrophone()


@pytest.fixture
def cup(tmp_path, base, microphone):
    def ear(_, inbox, context, wrap):
        return Ear(wrap(microphone), lambda: ScriptedRecogniser("ocho", "ocho"), inbox, context)

    settings = replace(BARE, voice=VoiceSettings(), server=replace(BARE.server, url=HOTSPOT))
    with start_cup(tmp_path, replace(simulated(base), ear=ear), settings) as running:
        running.until(lambda view: view["health"]["camera"]["status"] == "ok")
        running.new_game()
        yield running


def offered(page, name):
    return page.locator("main").get_by_role("button", name=name, exact=True)


def test_the_owner_aims_checks_and_takes_the_report_and_the_card(cup, base, phone, open_page):
    owner = phone(expected=CLOSED_MEANWHILE)
    watcher = open_page(f"http://{PLAIN_HOST}:{cup.port}/#owner")
    expect(watcher.locator("main")).to_contain_text("necesita el código")
    from_menu(owner, "Puesta a punto")
    press(owner, "Ver la imagen")
    expect(watcher.locator(".banners")).to_contain_text("Alguien ve la imagen")
    base.throw((2, 5))
    expect(owner.locator(".outcome.good")).to_contain_text("Leo dos dados")
    assert [die.get_attribute("aria-label") for die in owner.locator(".outcome .die").all()] == ["2", "5"]
    expect(owner.locator(".viewfinder rect.sure")).to_have_count(2)
    assert owner.locator(".viewfinder img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
    assert not cup.game()["thrown"]

    press(owner, "Revisarlo todo")
    expect(owner.locator(".checks .ok", has_text="Dados")).to_contain_text("Se han leído dos")
    expect(owner.get_by_text("Kinito, versión 0.")).to_be_visible()
    expect(owner.locator(".checks .skipped", has_text="Botón grande")).to_contain_text("Púlsalo")
    check_layout(owner)
    check_axe(owner)
    with owner.expect_download() as report:
        press(owner, "Descargar el informe")
    with zipfile.ZipFile(report.value.path()) as archive:
        assert (report.value.suggested_filename, archive.testzip()) == ("kinito-report.zip", None)
    with owner.expect_download() as card:
        press(owner, "Descargar la tarjeta para imprimir")
    assert HOTSPOT in card.value.path().read_text(encoding="utf-8")
    assert owner.locator(".invitation img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    check_layout(owner)
    resize(owner, LANDSCAPE)
    check_layout(owner)

    press(owner, "Volver")
    expect(watcher.locator(".banners")).not_to_contain_text("Alguien ve la imagen")


def test_calibration_warns_can_be_cancelled_and_waits_for_a_claim(cup, phone):
    owner = phone(expected=CLOSED_MEANWHILE)
    from_menu(owner, "Puesta a punto")
    cup.land(3, 4)
    expect(owner.locator(".viewfinder")).to_contain_text("Hay dados ocultos")
    catch_up(cup, owner)
    press(owner, "Calibrar")
    expect(owner.locator(".sheet")).to_contain_text("Ana tendrá que volver a tirar")
    press(owner, "Cancelar", ".sheet")
    assert cup.game()["thrown"]
    press(owner, "Calibrar")
    press(owner, "Anular y calibrar")
    press(owner, "Cancelar la calibración")
    expect(owner.locator("main")).to_contain_text("Se interrumpió")
    assert not cup.game()["thrown"]

    cup.act("throw")
    cup.act("claim", claim="ocho")
    expect(owner.locator("main")).to_contain_text("cuando acabe la ronda")
    expect(offered(owner, "Ver la imagen")).to_have_count(0)
    press(owner, "Menú")
    expect(owner.locator(".sheet .tiles")).to_be_visible()
    expect(owner.get_by_role("button", name="Calibrar", exact=True, include_hidden=True)).to_have_count(0)


def test_a_claim_said_to_try_the_microphone_moves_nothing(cup, phone, microphone):
    owner = phone()
    from_menu(owner, "Puesta a punto")
    state = cup.land(3, 4)["state"]
    expect(offered(owner, "Probar un cante")).to_be_visible()
    catch_up(cup, owner)
    press(owner, "Probar un cante")
    expect(owner.locator("main")).to_contain_text("Di «ocho y subiendo»")
    microphone.play(1, "ocho", 2, at=time.monotonic() - 1)
    expect(owner.locator(".outcome.good")).to_contain_text("He oído «ocho»")
    check_layout(owner)
    press(owner, "Volver")
    view = cup.until(lambda view: not view["owner"]["listening"])
    assert (view["state"], view["game"]["claim"]) == (state, None)
