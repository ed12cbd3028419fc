"""A laptop and a mug: the running program, with a video under its webcam driver, from the first screen to a verdict."""

import os
import stat
import subprocess
import threading
import time
from dataclasses import replace

import cv2
from playwright.sync_api import expect

from kinito.firmware.app import LowestLayer
from kinito.firmware.senses.ear import Ear
from kinito.firmware.settings import CameraSettings, VoiceSettings
from support.cup import BARE, start_cup
from support.pages import DESKTOP, PORTRAIT, catch_up, check_axe, check_layout, press, resize
from support.process import launched
from support.speakers import KeptSound
from support.tabletop import banded, film_a_round, table_with
from support.voice import PATIENCE, ScriptedMicrophone, need_model, real_recogniser
from support.webcams import Webcams

LAPTOP = replace(BARE, camera=CameraSettings("webcam", "above"), voice=VoiceSettings())
WITH_A_MOUSE = {"size": DESKTOP, "has_touch": False, "expected": ("409",)}


class Projector:
    """Plays the video a frame at a time up to a scene's end, and holds that frame."""

    def __init__(self, path, ends):
        self._video, self._ends = cv2.VideoCapture(str(path)), ends
        self._shown, self._end, self._picture = 0, 1, None
        self._has_ended = threading.Event()
        self.spoil = lambda picture: picture

    def __call__(self):
        if self._shown < self._end:
            self._shown, self._picture = self._shown + 1, self._video.read()[1]
            if self._shown == self._end:
                self._has_ended.set()
        return self.spoil(self._picture)

    def play(self, scene):
        self._has_ended.clear()
        self._end = self._ends[scene]
        assert self._has_ended.wait(PATIENCE), "nothing is reading the webcam"


def test_from_the_first_screen_to_a_spoken_verdict_by_the_space_bar(tmp_path, monkeypatch, open_page):
    need_model()
    video = tmp_path / "table.avi"
    projector = Projector(video, film_a_round(video, before=(3, 5), thrown=(2, 4)))
    webcams, microphone, loudspeaker = Webcams(monkeypatch, tmp_path), ScriptedMicrophone(), KeptSound()
    webcams.plug(0, "denied")
    layer = LowestLayer(
        ear=lambda _, inbox, context, wrap: Ear(wrap(microphone), real_recogniser, inbox, context),
        loudspeaker=loudspeaker,
    )
    with start_cup(tmp_path / "data", layer, LAPTOP) as cup:
        page = open_page(f"http://localhost:{cup.port}/?code={cup.code}#start", **WITH_A_MOUSE)
        screen = page.locator("main")
        expect(screen).to_contain_text("El sistema no deja usar la cámara")
        expect(screen).to_contain_text("El micro solo da silencio")
        webcams.plug(0, film=projector)
        expect(screen).to_contain_text("No veo los dados")
        projector.play("laid")
        expect(screen).to_contain_text("Leo dos dados")
        assert [die.get_attribute("aria-label") for die in page.locator(".outcome .die").all()] == ["3", "5"]
        projector.spoil = lambda picture: banded(picture // 2, time.monotonic())
        expect(screen).to_contain_text("La imagen es demasiado oscura: acerca una lámpara")
        expect(screen).to_contain_text("La luz parpadea")
        check_layout(page)
        projector.spoil = lambda picture: picture
        expect(screen).not_to_contain_text("demasiado oscura")
        expect(screen).to_contain_text("Di «ocho y subiendo»")
        microphone.play(1, "ocho y subiendo", 2, at=time.monotonic() - 1)
        expect(screen).to_contain_text("He oído «ocho y subiendo»")
        expect(page.locator(".fault")).to_have_count(0)
        check_layout(page)
        check_axe(page)
        assert cup.game() is None

        press(page, "A jugar")
        for name in ("Ana", "Bea"):
            page.get_by_role("textbox").press_sequentially(name)
            page.keyboard.press("Enter")
        press(page, "¡A jugar!")
        expect(page.get_by_role("button", name="He tirado")).to_be_visible()
        projector.play("shaken")
        cup.until(lambda view: view["game"]["phase"] != "between_rounds")  # on a busy machine the shake is told late
        microphone.play(1, "nueve", 2, at=time.monotonic() - 1)  # so that the word begins after the shake
        game = cup.until(lambda view: view["game"]["claim"])["game"]
        assert (game["claim"], game["claimant"], game["dice_seen"]) == ("nueve", 1, False)

        catch_up(cup, page)
        page.keyboard.press("Space")
        cup.until(lambda view: view["game"]["question"] == "dice")  # so it was the key that lifted
        projector.play("lifted")
        view = cup.until(lambda view: view["game"]["verdict"])
        assert (view["game"]["verdict"]["dice"], view["game"]["verdict"]["loser"]) == ([2, 4], 1)
        expect(page.locator(".moment.lie")).to_contain_text("Ana")
        assert loudspeaker.has_said("verdict.lie", ("penalty.drinks", "name.ana"))


def test_the_keys_leave_fields_and_focused_controls_alone(cup, phone):
    cup.new_game()
    page, presses = phone(**WITH_A_MOUSE), []
    cup.inbox.divert(lambda message, _: presses.append(str(message)) or True)
    catch_up(cup, page)
    page.clock.install()

    def key(name, held_ms=0):
        with page.expect_response("**/owner/press/**"):
            page.keyboard.down(name)
            page.keyboard.down(name)  # the keyboard repeats it
            page.clock.run_for(held_ms)
            page.keyboard.up(name)

    press(page, "He tirado")  # and it keeps the focus
    catch_up(cup, page)
    state = cup.state()["state"]
    key("Space")
    key("Space", held_ms=1400)
    key("Backspace")
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Menú").focus()
    page.keyboard.press("Space")
    expect(page.locator(".sheet .tiles")).to_be_visible()
    page.keyboard.press("Backspace")
    assert (presses, cup.state()["state"]) == (["big_tap", "big_hold", "small_tap"], state)


def test_one_command_opens_the_first_screen(tmp_path, open_page):
    cv2.imwrite(str(picture := tmp_path / "table.png"), table_with(1, 6))
    os.mkfifo(asked := tmp_path / "asked")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{asked}"\n')
    browser.chmod(stat.S_IRWXU)
    words = ("play", "--webcam", "--camera", str(picture), "--microphone", "none")
    with launched(tmp_path / "data", words, env={**os.environ, "BROWSER": str(browser)}):
        url = subprocess.run(["cat", asked], capture_output=True, text=True, timeout=PATIENCE, check=True).stdout
        page = open_page(url.strip(), **WITH_A_MOUSE)
        expect(page.locator(".outcome.good")).to_contain_text("Leo dos dados")
        assert [die.get_attribute("aria-label") for die in page.locator(".outcome .die").all()] == ["1", "6"]
        expect(page.locator("main")).to_contain_text("se arrancó sin micro")
        resize(page, PORTRAIT)
        check_layout(page)
        page.close()
