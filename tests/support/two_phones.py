"""Two phones at one table."""

import io

from PIL import Image
from playwright.sync_api import expect

from support.pages import LANDSCAPE, catch_up, tap

LOST_WIFI = ("ERR_INTERNET_DISCONNECTED", "ERR_NETWORK_CHANGED")


class TwoPhones:
    def __init__(self, cup, phone, second=LANDSCAPE, expected=()):
        self.cup = cup
        self.one, self.two = self.phones = (
            phone(expected=expected),
            phone(size=second, expected=(*LOST_WIFI, *expected)),
        )

    def set_up(self, names, *choices):
        for name in names:
            self.one.get_by_role("textbox").fill(name)
            self.one.keyboard.press("Enter")
        for choice in (*choices, "¡A jugar!"):
            self.one.get_by_role("button", name=choice).click()
        self.both_show(".holder-name", names[0])

    def tap(self, page, *names, within=None):
        tap(self.cup, page, *names, within=within)
        catch_up(self.cup, *self.phones)

    def pick_dice(self, page, first, second):
        for row, face in (("Primer dado", first), ("Segundo dado", second)):
            page.get_by_role("group", name=row).get_by_role("button", name=str(face)).click()
        self.tap(page, "Son estos")

    def both_show(self, selector, text):
        for page in self.phones:
            expect(page.locator(selector)).to_contain_text(text)

    def score_is(self, *drinks):
        assert [player["drinks"] for player in self.cup.game()["players"]] == list(drinks)


def jpeg():
    picture = io.BytesIO()
    Image.new("RGB", (32, 32), "grey").save(picture, "JPEG")
    return picture.getvalue()
