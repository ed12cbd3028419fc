"""The same text, as different editors and keyboards leave it."""

import re
import unicodedata


def _without_accents(text):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


SAVED_AS = {
    "utf-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, high byte first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
}
# These also change names and free text, which keep the form in which they were typed.
TYPED_AS = {
    "upper case": lambda text: text.upper().encode(),
    "no accents": lambda text: _without_accents(text).encode(),
    "curly quotes": lambda text: re.sub(r'"([^"]*)"', r"“\1”", text).encode(),
}


def mangled(random, text):
    """A few slips, splices and stray characters."""
    strays = [
        "\0",
        "\ud800",
        '"',
        "[",
        "]",
        "{",
        "=",
        "\n",
        "#",
        ",",
        "-1",
        "9" * 5000,
        "🎲",
        "²",
        "1e99",
        ".",
        "\\",
        "?",
    ]
    for _ in range(random.randint(1, 4)):
        at, length = random.randrange(len(text) + 1), random.randint(0, 8)
        start = random.randrange(len(text) + 1)
        text = text[:at] + random.choice(["", random.choice(strays), text[start : start + 12]]) + text[at + length :]
    return text
