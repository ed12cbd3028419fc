import pytest

from kinito.engine.rule_files import load_rules
from kinito.engine.talk.typed import understand
from support.games import referee, refusal
from support.wordings import described

NAMES = ("Ana", "Caro", "José Luis", "Jugador 4", "🍺")


def meant(text, rules="sumas"):
    return described(understand(text, load_rules(rules), NAMES, (("el azul", "Ana"),)))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("¡Pues un 8, majo!", "ocho"),
        ("Lo mismo… y subiendo", "same y subiendo"),
        ("CARO: kinito", "kinito Caro"),
        ("kinito para la Carito", "kinito Caro"),
        ("kinito para el azul", "kinito Ana"),
        ("kinito para el 4", "kinito Jugador 4"),
        ("kinito para 🍺", "kinito 🍺"),
        ("tengo kinito y se lo mando a José Luis", "kinito José Luis"),
        ("contra para Ana", "kinito Ana returning"),
        ("2 para Ana y 1 para Caro", "hand_out Ana Ana Caro"),
    ],
)
def test_typed_words_mean_what_spoken_ones_do(text, meaning):
    assert meant(text) == meaning


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        *((f"{advice} un nueve", "talk") for advice in ("pásale", "métele", "invéntate", "ponle", "espero que sea")),
        *((f"{lead} un nueve", "nueve") for lead in ("venga chavales", "o sea", "vale", "dale", "cómete")),
        ("mándale un kinito a Ana", "talk"),
        ("devuélveselo", "talk"),
        ("a ver, un nueve", "nueve"),
        ("a ver ese nueve", "lift"),
        ("como saques… kinito, te mato", "talk"),
        ("tienes que sacar un… nueve", "talk"),
        ("tengo un… nueve", "nueve"),
        ("echamos un kinito", "talk"),
        ("nueve es más que ocho", "talk"),
        ("diez a secas", "diez"),
        ("ni lo miro, diez", "diez passing"),
    ],
)
def test_telling_another_to_do_it_is_not_doing_it(text, meaning):
    assert meant(text) == meaning


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("un cinco con un tres", "ocho"),
        ("me han salido dos cincos", "cincos"),
        ("te supero por uno", "one_more"),
        ("ni miro ni tiro", "pass_on"),
        ("que lo enseñe", "lift"),
        ("no apuntes eso", "undo"),
        ("no no deshaz eso", "undo"),
        ("como sea un diez me muero", "talk"),
        ("fijo que es un siete", "talk"),
        ("un nueve estaría bien", "talk"),
        ("uno más y nos vamos", "talk"),
    ],
)
def test_a_guess_or_a_wish_is_no_move_and_a_roundabout_move_is_one(text, meaning):
    assert meant(text) == meaning


@pytest.mark.parametrize(
    ("text", "intent"),
    [("Ana ya ha salido del baño", "back"), ("Ana es la siguiente", "turn"), ("Ana, te toca beber", "drinker")],
)
def test_an_order_is_not_taken_for_a_shorter_one_inside_it(text, intent):
    phrase = understand(text, load_rules("sumas"), ("Ana", "Bea"))
    assert (phrase.intent, phrase.target) == (intent, "Ana")


def test_a_word_of_the_game_is_not_taken_for_a_name_that_sounds_like_it():
    assert understand("le mando un kinito a Ana", load_rules("sumas"), ("Nando", "Ana")).target == "Ana"


def test_what_the_table_has_to_refuse_is_kept():
    assert (meant("54"), meant("kinito para Zoe")) == ("54", "kinito zoe")


@pytest.mark.parametrize(
    "text", ["", "…", "tienes que sacar un nueve", "le pasó un ocho", "ocho. nueve", "pues " * 60 + "ocho", "x" * 900]
)
def test_talk_two_moves_and_a_speech_are_nothing(text):
    assert meant(text) == "talk"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("ha sido Caro la que ha bebido", "drinker Caro"),
        ("no, el trago se lo pones a Caro", "drinker Caro correcting"),
        ("Ana, es tu turno", "turn Ana"),
        ("Ana ahora mismo no está", "away Ana"),
        ("Caro se ha ganado una multa", "fine Caro"),
        ("a Ana le toca pagar", "talk"),
        ("Caro no tiene que beber", "talk"),
        ("si pierde bebe Ana", "talk"),
        ("Ana ha vuelto con su ex", "talk"),
    ],
)
def test_words_in_any_order_are_a_move_unless_one_is_from_outside_the_game(text, meaning):
    assert meant(text) == meaning


@pytest.mark.parametrize(
    ("name", "text", "meaning"),
    [("sumas", "un once", "once"), ("sumas", "pues seis y cinco", "once"), ("decenas", "va, sesenta y cinco", "65")],
)
def test_six_and_five_is_a_plain_rung_where_it_is_no_kinito(tmp_path, name, text, meaning):
    (file := tmp_path / "bar.toml").write_text(f'format = 1\nbased_on = "{name}"\nkinitos = ["2-1"]')
    assert (meant(text, str(file)), meant("pues dos y uno", str(file))) == (meaning, "kinito")


def test_a_script_takes_the_same_wordings():
    playing = referee("tira 3 5; canta un ochito; tira 1 3; canta pues uno más")
    assert playing.view()["claim"] == referee("tira 3 5; canta nueve").view()["claim"]
    assert refusal(playing, "canta te lo devuelvo") == "no_duel"
    assert referee("tira 1 2; canta Caro, toma kinito").view() == referee("tira 1 2; canta kinito para Caro").view()
