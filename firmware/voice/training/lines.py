"""What the synthetic speakers say: moves, words that sound like moves, table talk and any Spanish at all.

The model learns to write all of it down. It is never told which lines are moves, so the game's vocabulary can change
without new training.
"""

import random
from functools import cache

from wordfreq import top_n_list

DIGITS = ["uno", "dos", "tres", "cuatro", "cinco", "seis"]
TENS = ["treinta", "cuarenta", "cincuenta", "sesenta"]
SUMS = ["siete", "ocho", "nueve", "diez"]
PAIRS = ["pitos", "ases", "doses", "treses", "cuatros", "cincos", "seises"]


def _list(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(";")]


NAMES = _list("""
    Ana; Bea; Caro; Dani; Eva; Fran; Gema; Hugo; Inés; Javi; Lucía; Luis; Marta; Nacho; Olga; Pablo; Quique; Rosa;
    Sergio; Toño; Álvaro; Carmen; Chema; Elena; Iker; Jorge; Laura; Manu; María; Mario; Nerea; Paula; Pepe; Raúl; Sara;
    Diego; Irene; Juan; Lola; Miguel; Noelia; Óscar; Pilar; Rubén; Silvia; Teresa; Víctor; Yago; ti; todos
""")
OTHER_NUMBERS = _list("""
    cero; once; doce; trece; catorce; quince; dieciséis; diecisiete; dieciocho; diecinueve; veinte; veintiuno;
    veintidós; veintisiete; veintiocho; veintinueve; setenta; ochenta; noventa; cien; doscientos; trescientos;
    cuatrocientos; quinientos; seiscientos; setecientos; mil; diecisiete; dieciocho; diecinueve; doce; trece
""")
SOUND_ALIKES = _list("""
    un poquito; poquito; bonito; chiquito; quinto; finito; mosquito; Benito; quietito; aquí mismo; a veces; meses;
    veces; peces; clases; gases; bases; pases; frases; gracias; así es; dosis; dioses; voces; entonces; roces; creces;
    intereses; tres veces; dos veces; seis meses; países; seis euros; cuadros; cuartos; cuarto; cuántos; cuánto; teatro;
    platos; chicos; circo; cinta; discos; ricos; picos; gritos; litros; puntos; pisos; fritos; pito; siente; siempre;
    siéntate; suerte; fiesta; aceite; billete; mucho; coche; noche; ojo; otro; ocio; bizcocho; hecho; nuevo; nueva;
    nieve; mueve; llueve; jueves; nube; bebe; bien; pies; días; Dios; quién es; tienes; vaso; pasa; lindo; pareja;
    subiendo; sufriendo; contra; contrato; cuenta; maleta; sesión; ochos; nueves; sietes
""")
BEFORE = _list("""
    tengo; tengo un; un; pues; pues un; venga,; bueno,; mira,; hala,; va,; eh,; oye,; ahí va un; llevo un; saco un;
    digo; canto; yo digo; esto es un; es un; hay; me sale; ha salido; te doy un; te dejo un; ahí tienes; ojo,; nada,;
    otro; creo que; lo siento,; para ti,; anda, un; subo a; voy con un; que sea un; ahora; claro,; no,; no,; perdón,;
    digo,; paso,; paso,; lo paso,; paso con; te lo paso,; sin mirar,; qué suerte,; esta vez; he tirado un; y; vamos,;
    fácil,
""")
AFTER = _list("""
    chaval; colega; guapa; majo; amigo; hombre; eh; venga; toma; de verdad; en serio; te toca; otra vez; y paso; seguro;
    créetelo; tú verás; como mínimo; por lo menos; ahí va; todo tuyo; sin trampa; claro; vale; mira; a ver qué haces
""")
CRIES = _list("""
    mentira; mentira; eso es mentira; levanto; levanto; te levanto; yo levanto; no me lo creo; no te creo; mientes;
    mentiroso; nueva ronda; nueva ronda; ronda nueva; lo paso; te lo paso; paso; me rindo; ruleta; mando tres vasos;
    pongo una regla; y subiendo; y subiendo
""")
ORDERS = _list("""
    lo mismo; igual; lo tuyo; uno más; la mínima; un ochito; doble seis; patos; tal cual; sin mirar; sin tirar; contra;
    te lo devuelvo; de vuelta; recontrakinito; a ver; destapo; lo veo; no cuela; farol; bebo; me lo bebo; no llego;
    tres vasos; pongo norma; beben todos; deshaz; eso no vale; qué ha dicho; cómo vamos; bebo yo; nadie; {name}; {name};
    {name}; {name}; {name}, kinito; bebe {name}; bebe {name}; no, bebe {name}; ha bebido {name}; abre {name};
    le toca a {name}; {name} no está; ha vuelto {name}; dos para {name}; falta de {name}; multa para {name}; soy {name}
""")
COUNTED = _list("""
    vasos; euros; años; cañas; días; horas; meses; veces; personas; kilos; copas; puntos; semanas; amigos; metros;
    tapas; goles; grados; botellas; pisos; mil; y media; y cuarto; de la tarde; de mayo; por ciento; o más
""")
COUNTING = _list("""
    a las; son las; hasta las; sobre las; desde las; el día; la mesa; el número; somos; éramos; hace; faltan; quedan;
    cuesta; tiene; unos; unas; los; de; en; con; llevo; tengo; dame; pide; casi; más de; el; línea; capítulo
""")
TALK = _list("""
    ni de coña; te toca a ti; tira ya; venga va; otra cerveza por favor; bebe tú; salud; qué dices; vale; sí; no;
    anda ya; madre mía; otra ronda; dale; espera un momento; pásame el vaso; tengo sed; qué pasó ayer; le toca a {name};
    dónde está {name}; mañana tengo que madrugar; no me acuerdo de nada; quién paga esto; voy un momento al baño;
    qué frío hace fuera; has visto el partido; mi hermana viene el sábado; está lloviendo otra vez; no te oigo nada;
    la música está muy alta; pide unas rabas; me voy a casa; eso no vale; qué mala suerte tienes; siempre igual;
    no sé qué hacer; déjame pensar; cuánto has dicho; se me ha caído el móvil; estoy muy cansado; vamos a otro sitio;
    el jefe me tiene harto; este verano nos vamos al pueblo; hay que llamar a un taxi; no tengo dinero suelto;
    tienes fuego; me lo contó {name}; ya te lo dije; qué va; claro que sí; pues yo no lo veo; a mí me da igual;
    tiene coche nuevo; mucho gusto; buenas noches; lo siento mucho; de nuevo aquí; muy bien hecho; ayer por la noche;
    se siente fatal; no se mueve nadie; qué bonito es; ponme un poquito más; dios mío; buenos días; a veces pasa;
    hacen buena pareja; vino con su pareja; están subiendo los precios; paso de todo; me levanto muy pronto;
    parece mentira; no pasa nada; cierra la puerta; dame un trago; esto está buenísimo; qué hora es; nos vemos luego;
    cómo se llama tu amiga; el otro día le vi; no puedo más; estás de broma; mira quién viene; cállate ya;
    qué quieres tomar; hace mucho que no salgo; tengo un examen el lunes; se ha roto la tele; es la última; hasta luego;
    yo creo que sí; no tengo ni idea; ha dicho {claim}; cómo que {claim}; {claim} ni de coña; no tienes {claim}
""")


@cache
def common_words() -> list[str]:
    return [word for word in top_n_list("es", 9000) if word.isalpha() and (len(word) > 1 or word in "aeoy")]


def _two_dice(rng: random.Random) -> str:
    if rng.random() < 0.45:
        return rng.choice(DIGITS) + rng.choice([" ", " ", " ", ", ", " y "]) + rng.choice(DIGITS)
    high = rng.choice([3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6])
    low = DIGITS[rng.randrange(high - (rng.random() < 0.9))]
    return f"{TENS[high - 3]} y {low}"


def _claim(rng: random.Random) -> str:
    kind = rng.random()
    if kind < 0.32:
        return rng.choice(SUMS)
    if kind < 0.54:
        return rng.choice(PAIRS)
    if kind < 0.65:
        return "pareja de " + rng.choice([*PAIRS, *PAIRS, *PAIRS, "unos", *DIGITS[1:]])
    if kind < 0.73:
        return rng.choice(["kinito", "kinito", "kinito", "contrakinito", f"kinito para {rng.choice(NAMES)}"])
    return _two_dice(rng)


def _any_words(rng: random.Random, count: int) -> str:
    """Short common words between the rarer ones, as in a sentence."""
    reaches = [rng.choice([600, 3000, 9000]) if (count - n) % 2 else 50 for n in range(count)]
    return " ".join(rng.choice(common_words()[:reach]) for reach in reaches)


def move(rng: random.Random) -> str:
    if rng.random() < 0.13:
        return rng.choice(CRIES)
    said = _claim(rng)
    if "kinito" not in said and rng.random() < 0.14:
        said += " y subiendo"
    if rng.random() < 0.36:
        before = rng.choice(BEFORE) if rng.random() < 0.8 else _any_words(rng, 2) + rng.choice([" un", ","])
        said = f"{before} {said}"
    return f"{said}, {rng.choice(AFTER + NAMES[:8])}" if rng.random() < 0.15 else said


def order(rng: random.Random) -> str:
    return rng.choice(ORDERS).format(name=rng.choice(NAMES[:-2]))


def talk(rng: random.Random) -> str:
    kind = rng.random()
    if kind < 0.2:
        number = rng.choice([*SUMS, *SUMS, *DIGITS[1:], _two_dice(rng), _two_dice(rng), rng.choice(OTHER_NUMBERS)])
        counted = rng.choice(COUNTED) if rng.random() < 0.7 else _any_words(rng, 1)
        return f"{rng.choice(COUNTING)} {number} {counted * (rng.random() < 0.75)}".strip()
    if kind < 0.34:
        return rng.choice(SOUND_ALIKES)
    if kind < 0.46:
        big = f"{rng.choice([*TENS, 'setenta', 'ochenta', 'noventa'])} y {rng.choice(DIGITS[2:] + SUMS[:3])}"
        return rng.choice([big, *rng.sample(OTHER_NUMBERS, 2), *rng.sample(DIGITS, 4)])
    if kind < 0.76:
        return rng.choice(TALK).format(claim=_claim(rng), name=rng.choice(NAMES))
    return _any_words(rng, rng.choice([1, 2, 3, 4, 5, 6]))


def bare_word(rng: random.Random) -> str:
    """A bare claim, or a word that could be taken for one. With nothing around them, these are the hardest to hear."""
    near = rng.choice([*DIGITS, rng.choice(OTHER_NUMBERS), *rng.sample(SOUND_ALIKES, 4)])
    return rng.choices([rng.choice(SUMS), rng.choice([*PAIRS, "kinito"]), _two_dice(rng), near], [38, 15, 24, 23])[0]
