"""The real model, from samples to phrases. The benchmark measures how often; these show that each kind works."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kinito.engine.phrases import UNKNOWN_NAME, Intent, Phrase, parse_phrase
from kinito.engine.rule_files import load_rules
from kinito.engine.talk.grammar import Grammar, literal
from kinito.firmware.voice.chances import LIKELY
from kinito.firmware.voice.listener import Context, Listener
from support.voice import real_recogniser, scene

ALIASES = {"doses": ("patitos",)}


@cache
def listener(rules):
    return Listener(real_recogniser(), ALIASES)


def hear(*parts, rules="sumas"):
    context = Context(load_rules(rules), ("ana", "caro", "maite", "el rubio"))
    said = listener(rules).hear_recording([scene(1.2, *parts, 1.5)], context)
    return [phrase for speech in said for phrase, chance in speech.chances if chance >= LIKELY]


def typed(text, rules="sumas"):
    return parse_phrase(text, load_rules(rules), ALIASES)


@pytest.mark.parametrize(
    "text",
    [
        "siete",
        "diez",
        "seises",
        "tengo pareja de cincos",
        "nueve y subiendo",
        "paso, ocho",
        "lo paso",
        "contrakinito",
        "kinito para Ana",
        "kinito para Maite",
        "kinito para el rubio",
        "me rindo",
        "¡ruleta!",
        "patitos",
    ],
)
def test_what_is_said_is_heard_as_it_would_be_typed(text):
    assert hear(text) == [typed(text)]


@pytest.mark.parametrize("text", ["cincuenta y cuatro", "seis tres", "sesenta y cinco", "cuatros y subiendo"])
def test_decenas(text):
    assert hear(text, rules="decenas") == [typed(text, "decenas")]


@pytest.mark.parametrize(
    "text",
    ["ha dicho ocho", "llevo siete vasos", "un poquito", "dieciocho", "cuatro", "mañana a las ocho"],
)
def test_table_talk_is_no_claim(text):
    assert hear(text) == []


@pytest.mark.parametrize("pause", [0.3, 0.7, 1.0])
def test_a_pause_does_not_lose_the_second_half(pause):
    assert replace(hear("ocho", pause, "y subiendo")[-1], correcting=False) == typed("ocho y subiendo")


def test_two_dice_read_out_slowly():
    assert hear("cinco", 0.8, "cuatro", rules="decenas") == [typed("54", "decenas")]


@pytest.mark.parametrize("rules", ["sumas", "decenas"])
def test_two_ones_are_no_kinito(rules):
    assert [hear(text, rules=rules) for text in ("dos unos", "dos uno")] == [[typed("pitos")], [typed("kinito")]]


def test_a_reply_does_not_lose_the_claim():
    assert hear("ocho", 0.9, "mentira") == [typed("ocho"), Phrase(Intent.LIFT)]


def test_two_claims_in_a_row_stay_two():
    assert hear("ocho", 0.9, "paso, nueve") == [typed("ocho"), typed("paso, nueve")]


def test_a_kinito_for_a_stranger_goes_to_no_player():
    assert [phrase.target for phrase in hear("kinito para Fernando")] == [UNKNOWN_NAME]


@pytest.mark.parametrize("level", [0, 0.3])
def test_noise_alone_gets_no_chance(level):
    sound = np.random.default_rng(0).normal(0, level, 20000).astype(np.float32)
    sayings = Grammar(map(literal, ("ocho", "seises", "diez")))
    assert sum(spot.chance for spot in real_recogniser().read(sound, sayings).spots) < 0.1


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("he sacado un nueve", typed("nueve")),
        ("mañana no trabajo. Venga, pareja de seises. Otra cerveza", typed("seises")),
        ("no, nueve", replace(typed("nueve"), correcting=True)),
        ("no me lo creo", Phrase(Intent.LIFT)),
        ("nueva ronda", Phrase(Intent.NEW_ROUND)),
    ],
)
def test_a_move_among_other_words(text, move):
    assert hear(text) == [move]
