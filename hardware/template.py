"""Draw the cardboard build's template at true scale, from the model's sizes: template.py FACTS TARGET"""

import json
import math
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

DOTS = 10  # to the millimetre
A4 = (210, 297)
MIDDLE = A4[0] / 2
LEFT = 12
LID_THICKNESS = 2
TAB = 7

Sizes = dict[str, float]


class Page:
    """A sheet drawn on in millimetres from its top left corner. All of it also fits on US Letter."""

    def __init__(self, title: str) -> None:
        self.image = Image.new("1", (A4[0] * DOTS, A4[1] * DOTS), 1)
        self._pen = ImageDraw.Draw(self.image)
        self.write(LEFT, 16, title, size=6)
        self.write(LEFT, 23, "Print at 100%, not fitted to the page. Cut on solid lines; dashed ones are guides.")
        self.line(LEFT, 30, LEFT + 100, 30)
        for x in range(LEFT, LEFT + 101, 10):
            self.line(x, 28, x, 30)
        self.write(LEFT + 104, 29, "This rule must measure 100 mm.")

    def write(self, x: float, y: float, words: str, size: float = 3.4, anchor: str = "lm") -> None:
        self._pen.text((x * DOTS, y * DOTS), words, font=ImageFont.load_default(size * DOTS), anchor=anchor, fill=0)

    def line(self, *ends: float) -> None:
        self._pen.line([round(end * DOTS) for end in ends], fill=0, width=3)

    def circle(self, y: float, radius: float, words: str = "", dashed: bool = False) -> None:
        for start in range(0, 360, 3):
            turns = (math.radians(start), math.radians(start + (1.5 if dashed else 3)))
            self.line(*(end for a in turns for end in (MIDDLE + radius * math.cos(a), y + radius * math.sin(a))))
        if words:
            for dot in range(0, 55, 2):
                self.line(MIDDLE + dot, y - radius, MIDDLE + dot + 0.4, y - radius)
            self.write(MIDDLE + 56, y - radius, words, size=3)

    def cross(self, y: float) -> None:
        self.line(MIDDLE - 3, y, MIDDLE + 3, y)
        self.line(MIDDLE, y - 3, MIDDLE, y + 3)

    def strip(self, y: float, length: float, height: float, words: str, tab: float = 0) -> None:
        right, bottom = LEFT + length + tab, y + height
        self.line(LEFT, y, right, y, right, bottom, LEFT, bottom, LEFT, y)
        self.write(LEFT + 3, y + height / 2, words)
        for dash in range(0, int(height), 2) if tab else ():
            self.line(LEFT + length, y + dash, LEFT + length, y + dash + 1)


def lid_page(sizes: Sizes) -> Page:
    page, y = Page("Kinito template 1: the lid and the white wall"), 100
    page.cross(y)
    page.circle(y, sizes["window_radius"])
    page.write(MIDDLE, y + 12, f"Window, {2 * sizes['window_radius']:g} mm: cut it out of the lid", anchor="mm")
    page.circle(y, 45, "90 mm, to centre the dock", dashed=True)
    page.circle(y, sizes["lamp_radius"], "White wall, under the lid", dashed=True)
    height = sizes["shelf_below_lid"] - LID_THICKNESS
    for half in (0, 1):
        words = (
            f"White wall, half {half + 1}: white card. For a lid {LID_THICKNESS} mm thick; trim it for a thicker one."
        )
        page.strip(168 + half * (height + 4), math.pi * sizes["lamp_radius"], height, words, TAB)
    depth, pi_depth = sizes["lens_below_lid"], sizes["pi_lens_below_lid"]
    page.strip(236, depth, 14, f"Gauge, {depth:g} mm: from beside the lens's tip to the lid's top")
    page.line(LEFT + pi_depth, 247, LEFT + pi_depth, 250)
    page.write(LEFT + pi_depth, 254, f"Cut it here, at {pi_depth:g} mm, for the Pi's wide camera", anchor="mm")
    return page


def shelf_page(sizes: Sizes) -> Page:
    page, y = Page("Kinito template 2: the shelf and the shield"), 105
    page.cross(y)
    page.circle(y, sizes["baffle_radius"])
    page.write(MIDDLE, y + 10, "Cut out", anchor="mm")
    page.circle(y, sizes["shield_radius"], "Shield stands here", dashed=True)
    page.circle(y, sizes["lamp_radius"], "White wall stands here", dashed=True)
    page.circle(y, sizes["lamp_radius"] + 5)
    page.write(MIDDLE, y + sizes["baffle_radius"] + 7, "Shelf: black card", anchor="mm")
    for half in (0, 1):
        words = f"Shield, half {half + 1}: black card. The LEDs go along its foot, on the outside."
        page.strip(180 + half * 18, math.pi * sizes["shield_radius"], sizes["shield_height"], words, TAB)
    return page


def read_sizes(facts: str) -> Sizes:
    return dict(json.loads(facts.partition("ECHO: template = ")[2].partition("\n")[0]))


def save(sizes: Sizes, target: Path) -> None:
    """The file's subject records the sizes. It has no date, so the same sizes give the same bytes."""
    first, second = lid_page(sizes).image, shelf_page(sizes).image
    about = {"title": "Kinito template", "subject": json.dumps(sizes), "creationDate": None, "modDate": None}
    first.save(target, save_all=True, append_images=[second], resolution=DOTS * 25.4, **about)


if __name__ == "__main__":
    save(read_sizes(Path(sys.argv[1]).read_text(encoding="utf-8")), Path(sys.argv[2]))
