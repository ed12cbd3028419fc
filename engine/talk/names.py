"""What friends may call a player, worked out from the name as it was typed."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from kinito.engine.phrases import in_words
from kinito.engine.seating import COLOURS
from kinito.engine.state import Player
from kinito.engine.talk.spelling import sound_of
from kinito.engine.text import words

# How much a way counts beside the name itself.
_PART, _FAMILIAR, _MISHEARD = 0.5, 0.1, 0.02

# In the order of the engine's colours: the announcer's word, and then what others would say.
_COLOURS = (
    "azul", "fucsia", "cian", "blanco", "violeta morado lila", "lima amarillo",
    "salmón", "menta verde", "celeste", "rosa", "arena marrón", "turquesa",
)  # fmt: skip
# Names that are one person's, where no rule gets from one to the other.
_ONE_PERSON_EACH = """
    francisco paco curro fran; jose pepe; josefa pepa; ignacio nacho; enrique quique; jesus chus suso;
    antonio toño toni; antonia toñi; manuel manolo lolo; dolores lola loli; concepcion concha conchi;
    rosario charo; mercedes merche; guillermo guille; alberto berto; fernando nando fer; gregorio goyo;
    alejandro alex; alejandra alex; montserrat montse; consuelo chelo; ramon moncho; cristina cris;
    carolina carol; daniel dani; daniela dani; javier javi; beatriz bea; rafael rafa; eduardo edu; isabel isa;
    santiago santi; gabriel gabi; nicolas nico; sebastian sebas; maria mari"""
_SAME_PERSON = [group.split() for group in _ONE_PERSON_EACH.split(";")]
# Other languages' spellings, as a Spaniard reads them out.
_READ_AS = [
    (re.compile(written), said)
    for written, said in [
        (r"\bj(?=en|ess|o[hnr]|a[cm][ke]|im|oan|oel)", "y"),
        (r"\bx|sh", "s"),
        ("ph", "f"),
        (r"\bw", "u"),
        (r"\bchr", "cr"),
        ("ck", "k"),
        (r"ike\b", "aik"),
        (r"\bs(?=[ptk])", "es"),
    ]
]
# The model has never met most names, and takes one of these letters for another.
_ALIKE = ("dlr", "mn", "bvd", "ptk", "ei", "ou")
_LONG_NAME = 5  # letters; a shorter one with a letter changed is too often another word
_NO_NAME = {"el", "la", "los", "las", "del", "don", "jugador", "jugadora", "player"}


def other_names(players: Iterable[Player]) -> tuple[tuple[str, str], ...]:
    """Each nickname and colour, with its player's name."""
    return tuple((way, player.name) for player in players for way in (*player.nicknames, *_colours_of(player)))


def _colours_of(player: Player) -> list[str]:
    distances = [math.dist(bytes.fromhex(player.colour[1:]), bytes.fromhex(colour[1:])) for colour in COLOURS]
    return [f"el {colour}" for colour in _COLOURS[distances.index(min(distances))].split()]


def _diminutives(name: str) -> Iterator[str]:
    if name[-1] in "ao":
        stem = re.sub("i$", "", re.sub("c$", "qu", re.sub("g$", "gu", name[:-1])))
        yield from (stem + ending + name[-1] for ending in ("it", "ill", "in"))
        yield from (stem + "in", stem + "i", f"{name[:-1]}uc{name[-1]}")
    else:
        stems = [name.removesuffix("e").removesuffix("i"), name + "c", name.removesuffix("os")]
        yield from (stem + ending for stem in stems for ending in ("ito", "ita", "in"))
        yield from [name[:-2] + "itos"] * name.endswith("os")


def _familiar(name: str) -> Iterator[str]:
    yield from _diminutives(name)
    if clipped := re.match(r"([^aeiou]*[aeiou]+[^aeiou]+[aeiou]).{2}", name):  # "Patri" for Patricia
        yield clipped[1]
    yield from (other for group in _SAME_PERSON if sound_of(name) in map(sound_of, group) for other in group)


def _misheard(name: str) -> Iterator[str]:
    for at, letter in enumerate(name):
        others = {other for group in _ALIKE if letter in group for other in group}
        yield from (name[:at] + other + name[at + 1 :] for other in sorted(others))


def _ways(typed: str) -> Iterator[tuple[str, float]]:
    name = re.sub(r"\b[1-6]?[0-9]\b", lambda figures: in_words(int(figures[0])), words(typed.replace("ñ", "ni")))
    read = name = re.sub(r"([^\Wrl])\1", r"\1", name)
    for written, said in _READ_AS:
        read = written.sub(said, read)
    for way in dict.fromkeys((typed.casefold(), name, read)):
        yield way, 1
    first, *others = name.split() or [""]
    if first in ("jugador", "player") and others:
        yield from ((f"{before} {' '.join(others)}", 1) for before in ("el", "la", "número", "jugador", "jugadora"))
    elif first in ("el", "la") and others:
        yield " ".join(others), _PART
    else:
        parts = [part for part in (*words(typed).split(), *read.split()) if len(part) > 2 and part not in _NO_NAME]
        yield from ((part, _PART) for part in parts)
        yield from ((way, _FAMILIAR) for part in parts[:1] for way in _familiar(part))
        yield from ((way, _MISHEARD) for way in _misheard(read) if len(read) >= _LONG_NAME)


def ways_to_call(
    names: Iterable[str], nicknames: Iterable[tuple[str, str]] = (), of_the_game: Container[str] = ()
) -> list[tuple[str, str, float]]:
    """Each way, whose name it stands for, and how much it counts. It goes to all who have the best right to it."""
    rights: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)
    for typed, name in (*((name, name) for name in names), *nicknames):
        for way, weight in _ways(typed):
            # "Mando" is a word of the game before it is a misheard "Nando".
            if (sounds := sound_of(way)) and (weight > _MISHEARD or sounds not in of_the_game):
                rights[sounds][name] = max((weight, way), rights[sounds].get(name, (0, "")))
    return [
        (way, name, weight)
        for holders in rights.values()
        for name, (weight, way) in holders.items()
        if weight == max(holders.values())[0]
    ]
