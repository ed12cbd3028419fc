"""Takes the pictures in docs/images/ from the real page: `.venv/bin/python tests/browser/screenshots.py`."""

import io
import random
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))

from kinito.firmware.app import LowestLayer
from kinito.firmware.cli.demo import simulated
from kinito.firmware.health import Part, Status
from kinito.firmware.simulator.cup import VirtualCup
from support.cup import start_cup
from support.pages import DESKTOP, PORTRAIT, catch_up, chromium, resize, tap
from support.shared import ROOT

NAMES = ("Ana", "Iñaki", "Caro", "Dani", "Bea", "José Luis")
GAP = 16


def picture(cup, page, selector):
    catch_up(cup, page)
    page.wait_for_selector(selector)
    page.wait_for_timeout(500)  # for the photo
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(image, name):
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1000).save(ROOT / "docs" / "images" / name, optimize=True)


def bluff_for_a_while(cup, rounds):
    chance = random.Random(4)
    for _ in range(rounds):
        for claim in ("siete", "ocho", "nueve")[: chance.randint(1, 3)]:
            cup.land(chance.randint(2, 6), chance.randint(2, 6))
            cup.act("claim", claim=claim)
        cup.act("lift")


def throw(cup, dice, faces):
    dice.throw(faces)
    cup.until(lambda view: view["game"]["thrown"])


def phones(page, data):
    dice = VirtualCup(seed=3, catches_up=True)
    with start_cup(data, LowestLayer(camera=dice)) as cup:
        cup.new_game(NAMES)
        bluff_for_a_while(cup, 24)
        resize(page, PORTRAIT)
        page.goto(f"{cup.url}/?code={cup.code}")
        cup.act("give_turn", player=1)
        throw(cup, dice, (2, 5))
        cup.act("claim", claim="diez y subiendo")
        tap(cup, page, "Cerrar")
        shots = [picture(cup, page, ".rising")]
        cup.act("lift")
        shots.append(picture(cup, page, ".moment img"))
        for target in (3, 1):
            cup.land(6, 5)
            cup.act("claim", claim="kinito", target=target)
        cup.act("give_up")
        page.evaluate("location.hash = 'rounds'")
        shots.append(picture(cup, page, ".rounds li"))
        page.go_back()
        for action in ("end", "confess"):
            cup.act(action)
        shots.append(picture(cup, page, ".confessions"))
        page.goto("about:blank")
    width, height = shots[0].size
    row = Image.new("RGB", (len(shots) * (width + GAP) - GAP, height), "#574a75")
    for index, shot in enumerate(shots):
        row.paste(shot, (index * (width + GAP), 0))
    save(row, "scoreboard.png")


def demo(page, data):
    dice = VirtualCup(seed=3, catches_up=True)
    with start_cup(data, simulated(dice)) as cup:
        cup.new_game()
        resize(page, DESKTOP)
        page.goto(cup.url)
        cup.until(lambda view: view["health"][Part.CAMERA]["status"] == Status.OK)
        throw(cup, dice, (2, 5))
        cup.act("claim", claim="nueve")
        save(picture(cup, page, ".claim"), "demo.png")


if __name__ == "__main__":
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for take in (phones, demo):
            take(browser.new_page(reduced_motion="reduce"), Path(folder) / take.__name__)
