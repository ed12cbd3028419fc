"""The catalogue against every code that the cup can send, and every key that the pages ask for."""

import re
from collections import Counter

import pytest

from kinito.engine.actions import Unit
from kinito.engine.events import Ending, Event, Known, Origin
from kinito.engine.refusals import Reason
from kinito.engine.rule_files import SHIPPED, load_rules
from kinito.engine.rules import Effect, Passing, Rising
from kinito.engine.seating import COLOURS
from kinito.engine.state import Asking
from kinito.engine.talk.vocabulary import Vocabulary
from kinito.firmware.health import Part
from kinito.firmware.notices import Kind
from kinito.firmware.senses.calibration import Stage
from kinito.firmware.table.refusals import MESSAGES
from kinito.vision import Doubt
from kinito.web.messages import FILES, LANGUAGES, entries, messages
from kinito.web.rejections import STATUSES
from support.shared import ROOT
from support.voice import reading, timed

SPANISH = messages("es")


def found_in(pattern, *globs):
    sources = [path.read_text(encoding="utf-8") for glob in globs for path in ROOT.glob(glob)]
    found = {match for source in sources for match in re.findall(pattern, source)}
    assert found, f"nothing looks like {pattern} any more"
    return found


def events():
    changes = {
        "player_changed": found_in(r'PlayerChanged\(.*, "(\w+)"\)', "engine/*.py"),
        "table_changed": found_in(r'TableChanged\("(\w+)"\)', "engine/*.py"),
        "peeked": list(Known),
        "open_verdict": list(Origin),
    }
    return [f"{tag}_{change}" if change else tag for tag in Event.family for change in changes.get(tag, [""])]


def health_reasons():
    """They are plain strings, given where each fault is met."""
    reported = found_in(r'Status\.(?:DOWN|WARNING)\b[^"\n]*(?:"pi"[^"\n]*)?"([a-z_]{3,})"', "firmware/**/*.py")
    return {*reported, "no_camera", "camera_stalled", "no_microphone", "no_model"}


CODES = {
    "refusal": [*Reason, *MESSAGES, *STATUSES],
    "event": events(),
    "doubt": list(Doubt),
    "health": [*Part, *health_reasons()],
    "calibration": [*Stage, *found_in(r'(?:CalibrationFailed\(|failure = )"(\w+)"', "firmware/senses/*.py")],
    "peek": [what for what in Known if what is not Known.CONFESSIONS],
    "unsure": [f"{word}_{origin}" for origin in Origin for word in ("who", "why")],
    "notice": list(Kind),
    "question": [f"{kind}{suffix}" for kind in Asking for suffix in ("", "_why")],
    "special": list(Effect),
    "moment": [effect for effect in Effect if effect is not Effect.RULETA],
    "verdict": [f"{why}{ending}" for ending in (Ending.GAVE_UP, Ending.OUT_OF_THROWS) for why in ("", "why_")],
    "house": [*Rising, *Passing],
    "unit": [form for unit in Unit for form in (unit, f"{unit}_one", f"name_{unit}")],
    "rule_set": SHIPPED,
    "colour": range(1, len(COLOURS) + 1),
    "language": LANGUAGES,
}


@pytest.mark.parametrize("section", CODES)
def test_every_code_has_its_words(section):
    assert [str(code) for code in CODES[section] if f"{section}.{code}" not in SPANISH] == []


def test_no_words_outlive_their_refusal():
    known = {*CODES["refusal"], "offline", "fault"}
    assert [key for key in SPANISH if key.startswith("refusal.") and key.split(".")[1] not in known] == []


def test_a_game_for_points_has_its_own_words_for_drinking():
    def has_them(key):
        return key.removesuffix("_one") + "_points" in SPANISH

    of_drinking = [key for key, text in SPANISH.items() if re.search(r"\bbeb", text, re.IGNORECASE)]
    unshown = ("penalty.", "talk.who_say", "owner.")  # never on the page of such a game, or quoted speech
    assert [key for key in of_drinking if not has_them(key) and not key.startswith(unshown)] == []


def test_the_ear_understands_all_that_the_help_says_to_say():
    ear = Vocabulary(load_rules("sumas"), ("Ana", "Bea", "Caro", "Dani"), (), (), {})

    def is_understood(text):
        finds = ear.finds(reading(timed(text.lower().replace("¿", "").replace("?", ".")), ear.sayings))
        return any(chance >= 0.7 for find in finds for chance in find.chances.values())

    examples = [one for key, text in SPANISH.items() if key.endswith("_say") for one in text.split(" · ")]
    assert examples
    assert [one for one in examples if not is_understood(one)] == []


def test_no_file_overrides_the_words_of_another():
    given = Counter(key for path in FILES for key in entries(path))
    assert [key for key, times in given.items() if times > 1] == []


def test_every_key_that_a_script_names_is_there():
    sections = "|".join({key.split(".")[0] for key in SPANISH})
    assert (
        found_in(rf'"((?:{sections})\.(?!html)\w+)"', "web/static/**/*.js", "firmware/**/static/**/*.js") - set(SPANISH)
        == set()
    )


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_each_language_has_the_same_blanks_to_fill(language):
    for key, text in messages(language).items():
        assert text, key
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", SPANISH[key])), key
