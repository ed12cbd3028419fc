import pytest

from kinito.firmware.seats.naming import Naming
from support.cup import start_cup
from support.pages import PLAIN_HOST, PORTRAIT, chromium

PATIENCE_MS = 20_000


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Opens each page as a phone of its own. A console error fails the test, unless it contains one of `expected`."""
    contexts, errors = [], []

    def open_page(url, size=PORTRAIT, expected=(), before=None, **options):
        def complain(text):
            if not any(words in text for words in expected):
                errors.append(text)

        options = {"has_touch": True, "reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: message.type == "error" and complain(message.text))
        page.on("pageerror", lambda error: complain(str(error.stack)))
        if before:
            before(page)
        page.goto(url)
        return page

    yield open_page
    seen = list(errors)  # the cup may be gone by now, and closing is no part of the test
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def cup(tmp_path):
    with start_cup(tmp_path) as running:
        yield running


@pytest.fixture
def no_second_thoughts(monkeypatch):
    """For a test that puts the cup's doubts and guesses in by hand, which the cup would otherwise overrule."""
    monkeypatch.setattr(Naming, "corrections", lambda *_: [])


@pytest.fixture
def phone(cup, open_page):
    """Scans the table's QR, or with `joined=False` only types the address."""

    def phone(joined=True, **options):
        return open_page(f"http://{PLAIN_HOST}:{cup.port}/" + f"?code={cup.code}" * joined, **options)

    return phone
