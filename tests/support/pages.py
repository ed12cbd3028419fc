"""A real browser on the scoreboard, and the checks that every screen must pass."""

import os
import shutil
from contextlib import contextmanager

import pytest

PORTRAIT, LANDSCAPE, DESKTOP = (360, 640), (640, 360), (1280, 800)
SHORT = (360, 560)  # under a browser's own bars
# Under this name the page is plain http to the browser, as it is to a phone. `localhost` would be trusted like https.
PLAIN_HOST = "cup.test"

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = ("--disable-gpu", "--disable-quic", "--no-proxy-server", f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1")

_HURRY = "document.body.classList.remove('settling'); dispatchEvent(new Event('resize'))"

# Playwright's own wait looks only now and then, which adds up over a night of taps.
_UNTIL = """(selector) => new Promise((resolve, reject) => {
  const look = () => document.querySelector(selector) && resolve(watcher.disconnect());
  const watcher = new MutationObserver(look);
  watcher.observe(document.body, { attributes: true, subtree: true });
  setTimeout(() => reject(new Error(`nothing matched ${selector}`)), 20000);
  look();
})"""

_LAYOUT_FAULTS = """() => {
  for (const animation of document.getAnimations()) animation.finish();
  const faults = [];
  const fault = (what, element) => faults.push(`${what}: ${element.outerHTML.slice(0, 160)}`);
  const root = document.documentElement;
  if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) faults.push("the page itself scrolls");
  for (const element of document.querySelectorAll("body *")) {
    const box = element.getBoundingClientRect();
    if (element instanceof SVGElement || !box.width || !box.height || !element.checkVisibility()) continue;
    if (box.left < -1 || box.right > innerWidth + 1) fault("off the screen", element);
    const cutOnPurpose = getComputedStyle(element).textOverflow === "ellipsis";
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const isBox = element.matches("main, .sheet-body, button, li");
    if ((hasText || isBox) && !cutOnPurpose && element.clientWidth && element.scrollWidth > element.clientWidth + 1) {
      fault("too wide for its box", element);
    }
    if (element.matches("button") && element.scrollHeight > element.clientHeight + 2) fault("too tall", element);
    if (element.matches("button, a, input, select") && Math.min(box.width, box.height) < 43.9) {
      fault(`a target of ${box.width} by ${box.height}`, element);
    }
  }
  return faults;
}"""

_OUT_OF_SIGHT = """(elements) => elements.filter((element) => {
  document.body.classList.remove("settling");
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return [top + 2, bottom - 2].some((y) => !element.contains(document.elementFromPoint((left + right) / 2, y)));
}).map((element) => element.outerHTML.slice(0, 160))"""


@contextmanager
def chromium():
    """The browser on PATH. Without one the test is skipped, though never in CI."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need Chromium or Chrome on PATH: `sudo apt install chromium`")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


def press(page, name, within=None):
    """Cuts short the moment for which the page ignores taps after a change: a night of them would add up."""
    page.evaluate(_HURRY)
    (page.locator(within) if within else page).get_by_role("button", name=name, exact=True).click()


def from_menu(page, *names):
    press(page, "Menú")
    for name in names:
        press(page, name, ".sheet")


def open_seat(page, name, *names):
    page.evaluate(_HURRY)
    page.locator(".seat", has_text=name).click()
    for one in names:
        press(page, one, ".sheet")


def catch_up(cup, *pages):
    """Waits until these pages show the cup's state, and have no action on its way."""
    for page in pages:
        page.evaluate(_UNTIL, "body:not(.sending)")
    for page in pages:
        page.evaluate(_UNTIL, f'#app[data-state="{cup.state()["state"]}"]')


def tap(cup, page, *names, within=None):
    """Each in turn, on a page that shows the cup's state."""
    for name in names:
        catch_up(cup, page)
        press(page, name, within)
    catch_up(cup, page)


def put_to_the_referee(cup, action):
    """Skips the senses and what the cup makes of them, which depends on timing."""
    cup.desk._loop.ask(cup.state()["state"], action).result()


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    # The page is told of its new size just before the next frame.
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")


def check_layout(page):
    """Nothing overflows sideways, and every target is at least 44 px."""
    faults = page.evaluate(_LAYOUT_FAULTS)
    assert not faults, faults


def check_in_sight(page, selector):
    """Each of these is wholly on the screen, with nothing over it."""
    assert page.locator(selector).count()
    hidden = page.locator(selector).evaluate_all(_OUT_OF_SIGHT)
    assert not hidden, hidden


def check_axe(page):
    from axe_playwright_python.sync_playwright import Axe

    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((results) => results.violations)")
    serious = [
        (violation["id"], [(node["html"][:120], node["failureSummary"]) for node in violation["nodes"]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious == []
