from random import Random

import pytest

from kinito.engine import load_rules
from kinito.engine.claims import Claim
from kinito.engine.phrases import Intent, Phrase, Relative, parse_phrase, parse_rung, spellings
from support.saving import mangled


@pytest.mark.parametrize(
    ("rules", "text", "claim"),
    [
        ("sumas", "¡OCHO… y subiendo!", "ocho y subiendo"),
        ("sumas", "8", "ocho"),
        ("sumas", "tengo un diez", "diez"),
        ("sumas", "ases", "pitos"),
        ("sumas", "una pareja de unos", "pitos"),
        ("sumas", "tengo pareja de cincos", "cincos"),
        ("sumas", "pareja de seis", "seises"),
        ("sumas", "par de doses", "doses"),
        ("sumas", "Quinito", "kinito"),
        ("sumas", "contra-kinito", "kinito"),
        ("sumas", "seis cinco", "kinito"),
        ("sumas", "cinco y cuatro", "nueve"),
        ("sumas", "un 2 y un 6", "ocho"),
        ("sumas", "54", "54"),
        ("sumas", "un ochito y sube", "ocho y subiendo"),
        ("sumas", "doble 6", "seises"),
        ("sumas", "cinco cinco", "cincos"),
        ("sumas", "patos", "doses"),
        ("decenas", "cinco y cuatro", "54"),
        ("decenas", "65", "kinito"),
        ("decenas", "cinco cuatro", "54"),
        ("decenas", "cuatro cinco", "54"),
        ("decenas", "5-4", "54"),
        ("decenas", "cincuenta y cuatro", "54"),
        ("decenas", "seis cinco", "kinito"),
        ("decenas", "veintiuno", "kinito"),
        ("decenas", "tres tres", "treses"),
        ("decenas", "ocho", "ocho"),
    ],
)
def test_claims_as_people_say_them(rules, text, claim):
    assert str(parse_phrase(text, load_rules(rules)).claim) == claim


@pytest.mark.parametrize("text", ["", "¿ocho? ni de coña", "llevo siete vasos", "un poquito", "y subiendo", "para Ana"])
def test_table_talk_is_no_phrase(text):
    assert parse_phrase(text, load_rules("sumas")) is None


def test_passing_names_and_other_intents():
    rules = load_rules("sumas")
    assert parse_phrase("paso, ocho", rules).passing
    assert not parse_phrase("ocho", rules).passing
    assert parse_phrase("kinito para Ana a secas", rules).target == "ana a secas"
    assert parse_phrase("Lo paso.", rules).intent is Intent.PASS_ON
    assert parse_phrase("me rindo", rules).intent is Intent.GIVE_UP
    assert parse_phrase("¡ruleta!", rules).intent is Intent.SPECIAL


@pytest.mark.parametrize("name", ["sumas", "decenas"])
def test_every_spelling_means_its_own_rung(name):
    rules = load_rules(name)
    for rung in rules.ladder:
        assert {parse_phrase(way, rules).claim.rung for way in spellings(rung, rules)} == {rung}


@pytest.mark.parametrize("name", ["sumas", "decenas"])
def test_a_mangled_phrase_is_table_talk_or_a_claim_that_can_be_stored(name):
    random, rules = Random(0), load_rules(name)
    ways = [way for rung in rules.ladder for way in spellings(rung, rules)]
    texts = (random.choice(["{}", "paso, {} y subiendo", "{} para Iñaki"]).format(way) for way in ways * 60)
    phrases = [parse_phrase(mangled(random, text), rules) for text in texts]
    claims = [phrase.claim for phrase in phrases if phrase and phrase.claim]
    assert 0 < len(claims) < len(phrases)
    assert all(Claim.from_text(str(claim)) == claim for claim in claims)


@pytest.mark.parametrize(
    ("rules", "standing", "relative", "claim"),
    [
        ("sumas", "ocho y subiendo", Relative.SAME, "ocho"),
        ("sumas", "diez", Relative.ONE_MORE, "pitos"),
        ("sumas", "ocho", Relative.LOWEST, "ocho"),
        ("sumas", "ocho y subiendo", Relative.LOWEST, "nueve"),
        ("decenas", "54", Relative.LOWEST, "61"),
        ("decenas", None, Relative.LOWEST, "31"),
        ("sumas", None, Relative.SAME, None),
        ("sumas", "kinito", Relative.ONE_MORE, None),
    ],
)
def test_a_relative_claim_leans_on_the_standing_one(rules, standing, relative, claim):
    claimed = Phrase(Intent.CLAIM, relative=relative).claimed(load_rules(rules), standing and Claim.from_text(standing))
    assert claimed == (claim and Claim(claim))


@pytest.mark.parametrize(("text", "rung"), [("5-4", "54"), ("Ases", "pitos"), ("9", "nueve"), ("ocho y sube", None)])
def test_in_a_settings_file_two_faces_are_that_throw_and_not_its_sum(text, rung):
    assert parse_rung(text, load_rules("sumas")) == rung
