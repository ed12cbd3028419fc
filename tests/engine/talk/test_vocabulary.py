from functools import cache

import pytest

from kinito.engine.claims import Claim
from kinito.engine.phrases import UNKNOWN_NAME, Intent, Phrase, parse_phrase, spellings
from kinito.engine.rule_files import load_rules
from kinito.engine.talk.spelling import sound_of, sounds_of_piece
from kinito.engine.talk.transcript import HeardWord
from kinito.engine.talk.vocabulary import Vocabulary
from support.voice import reading, timed
from support.wordings import TALK, described, wordings

ALIASES = {"pitos": ("ojos de serpiente", "🐍")}


@cache
def vocabulary(rules="sumas", names=("Ana", "Caro", "José Luis", "🍺"), nicknames=(), guests=()):
    return Vocabulary(load_rules(rules), names, nicknames, guests, ALIASES)


def claim(text, target=None):
    return Phrase(Intent.CLAIM, Claim.from_text(text), target)


def chances(text, **table):
    finds = vocabulary(**table).finds(reading(timed(text), vocabulary(**table).sayings))
    return [{phrase: round(chance, 2) for phrase, chance in find.chances.items() if chance > 0.015} for find in finds]


def moves(text, bar=0.5, **table):
    return [phrase for find in chances(text, **table) for phrase, chance in find.items() if chance >= bar]


@pytest.mark.parametrize(
    ("one", "other"), [("kinito", "Quinito"), ("ases", "haces"), ("Bea", "vea"), ("Txema", "Chema"), ("5, 4", "54")]
)
def test_spellings_of_one_sound_are_one_word(one, other):
    assert sound_of(one) == sound_of(other)


@pytest.mark.parametrize(("one", "other"), [("ocho", "oco"), ("Guille", "Gille"), ("cuatro", "cuatros")])
def test_other_sounds_are_other_words(one, other):
    assert sound_of(one) != sound_of(other)


def test_a_word_may_be_split_after_a_letter_that_depends_on_the_next():
    assert sounds_of_piece(" c") >= {sound_of("cinco")[0], sound_of("cuatro")[0], sound_of("chico")[0]}


@pytest.mark.parametrize("name", ["sumas", "decenas", "decenas-hasta-54"])
def test_every_way_to_name_a_rung_means_what_it_would_if_typed(name):
    rules = load_rules(name)
    for rung in rules.ladder:
        for way in spellings(rung, rules):
            assert moves(way, rules=name, names=()) == [parse_phrase(way, rules)], way


@pytest.mark.parametrize(("rules", "text"), [("sumas", "cuatro"), ("sumas", "cincuenta y cuatro"), ("decenas", "ocho")])
def test_numbers_that_are_no_claim_at_this_table_are_not_listened_for(rules, text):
    assert moves(text, rules=rules) == []


@pytest.mark.parametrize("commas", [",", ""])
def test_every_wording_to_tune_on_is_understood(commas):
    def understood(wording):
        text = wording.text.lower().replace(",", commas).replace("¿", "").replace("?", ".")
        return {described(move) for move in moves(text, rules=wording.rules, names=wording.names, bar=0.7)} or {TALK}

    assert [(one.text, understood(one)) for one in wordings(held_out=False) if understood(one) != {one.meaning}] == []


@pytest.mark.parametrize(
    "text",
    [
        "venga, ocho",
        "he sacado un ocho",
        "los dados dicen que ocho, majete",
        "ocho para ti",
        "subo a ocho",
        "llevo ocho",
        "mañana a las. ocho. vasos no quedan",
        "un ocho de verdad",
    ],
)
def test_a_claim_is_found_whatever_leads_into_it(text):
    assert moves(text) == [claim("ocho")]


@pytest.mark.parametrize(
    "text",
    [
        "llevo siete vasos",
        "mañana a las ocho",
        "mi pareja no bebe",
        "treinta y ocho",
        "diez mil",
        "treinta y cuatros",
        "nueve y media",
        "el ocho de mayo",
        "la mesa siete",
        "somos nueve",
        "ha dicho pareja de treses",
        "parece mentira",
        "me levanto pronto",
        "lo paso bien",
        "la regla es esa",
    ],
)
def test_talk_with_a_games_word_in_it_stays_talk(text):
    assert moves(text) == []


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("pues ocho, y subiendo", claim("ocho y subiendo")),
        ("una pareja de cuatros", claim("cuatros")),
        ("toma, kinito para Caro", claim("kinito", "Caro")),
        ("kinito para ti", claim("kinito")),
        ("dos y uno para Caro", claim("kinito", "Caro")),
        ("dos uno, para Ana", claim("kinito", "Ana")),
        ("lo paso, ocho", Phrase(Intent.CLAIM, Claim("ocho"), passing=True)),
        ("no, nueve", Phrase(Intent.CLAIM, Claim("nueve"), correcting=True)),
        ("perdón, quería decir un nueve", Phrase(Intent.CLAIM, Claim("nueve"), correcting=True)),
        ("que no. nueve", claim("nueve")),
        ("ocho, ni de coña", Phrase(Intent.LIFT)),
        ("eso es mentira", Phrase(Intent.LIFT)),
        ("pues no me lo creo", Phrase(Intent.LIFT)),
        ("venga, nueva ronda", Phrase(Intent.NEW_ROUND)),
    ],
)
def test_the_whole_move_is_one_move(text, move):
    assert moves(text) == [move]


def test_the_last_word_of_one_turn_does_not_take_the_first_of_the_next():
    assert moves("mesa cuatro. tres uno", rules="decenas") == [claim("31")]
    assert moves("cuatro. tres", rules="decenas") == [claim("43")]


def test_synonyms_add_up_and_nothing_is_scaled_to_one():
    assert chances("pareja de doses=.3/dos=.35/treses=.1") == [{claim("doses"): 0.67, claim("treses"): 0.11}]


def test_a_bare_pair_must_be_surer_than_one_that_is_called_a_pair():
    assert chances("cuatros=.9") == [{claim("cuatros"): 0.57}]
    assert chances("pareja de cuatros=.9")[0][claim("cuatros")] >= 0.9


def test_a_longer_saying_takes_its_chance_from_the_shorter():
    assert chances("ocho y subiendo=.7") == [{claim("ocho y subiendo"): 0.54, claim("ocho"): 0.46}]


def test_an_alias_needs_less_than_a_word_that_the_model_knows():
    assert moves("ojos de serpiente=.3") == [claim("pitos")]
    assert moves("ojos de serpiente=.001") == []


def test_a_bare_paso_is_never_sure():
    assert chances("paso") == [{Phrase(Intent.PASS_ON): 0.6}]
    assert chances("lo paso") == [{Phrase(Intent.PASS_ON): 1}]


def test_a_seated_name_needs_less_than_a_claim_does_and_nobodys_goes_to_no_player():
    assert moves("kinito para Caro=.1") == [claim("kinito", "Caro")]
    assert moves("kinito para Fernando=.99/Ana=.0003") == [claim("kinito", UNKNOWN_NAME)]


def test_two_names_that_sound_the_same_share_the_chance():
    shared = {claim("kinito", "Caro"): 0.5, claim("kinito", "Karo"): 0.5}
    assert chances("kinito para Caro=.95/Karo=.95", names=("Caro", "Karo")) == [shared]


@pytest.mark.parametrize(("silence", "is_claim"), [(0.1, False), (0.8, True)])
def test_a_word_said_a_breath_earlier_does_not_lead_into_the_number(silence, is_claim):
    words = [HeardWord("mesa", 0, 0.4), HeardWord("ocho", 0.4 + silence, 0.8 + silence)]
    (find,) = vocabulary().finds(reading(words, vocabulary().sayings))
    assert (find.chances.get(claim("ocho"), 0) > 0.5) is is_claim


@pytest.mark.parametrize(("since", "began"), [(0.5, 0), (0.7, None)])
def test_half_a_saying_is_waited_for_only_while_it_is_recent(since, began):
    assert vocabulary().may_go_on(reading(timed("pareja de"), vocabulary().sayings), since) == began


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("coder=.6 no llego", ["give_up"]),
        ("hoy=.6 cómo va el marcado", ["ask_score"]),
        ("no no desar eso", ["undo"]),
        ("tenga=.6 nueve", ["nueve"]),
        ("me lo pevo", ["give_up"]),
        ("poder no llego", []),
        ("mañana=.6 no llego", []),
        ("dile=.6 lo mismo", []),
    ],
)
def test_one_weak_sound_misheard_does_not_turn_a_move_into_talk(text, meanings):
    assert [*map(described, moves(text))] == meanings
