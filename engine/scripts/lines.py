"""One line of a game script, as an action."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kinito.engine import actions
from kinito.engine.actions import Action
from kinito.engine.claims import Claim
from kinito.engine.errors import KinitoError
from kinito.engine.phrases import Intent, Phrase
from kinito.engine.refusals import Reason, Refused
from kinito.engine.seating import find_player
from kinito.engine.specials import HANDED_OUT
from kinito.engine.state import Game
from kinito.engine.talk.names import other_names
from kinito.engine.talk.typed import understand
from kinito.engine.text import fold, nearest, quoted, tidy, words

MAX_LINE = 1000


class ScriptError(KinitoError):
    """A line cannot be understood."""


def split_line(line: str) -> tuple[str, str]:
    """The verb, folded, and the rest as it was typed. Both are empty for a blank line or a comment."""
    if line.lstrip().startswith("#"):
        return "", ""
    if len(line) > MAX_LINE:
        raise ScriptError(f"a line has at most {MAX_LINE} characters")
    text = tidy(line)
    parts = re.fullmatch(r"(?i)((?:se |le |no )?[^ :#]*):? ?(.*)", text)
    verb, rest = (words(parts[1]) or parts[1] or text, parts[2]) if parts else (text, "")
    # A rule is free text, in which # starts no comment.
    return verb, rest if verb in ("regla", "norma") else re.sub(r"(^| )#.*", "", rest)


def split_names(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,;]", text.rstrip(",; "))]


def parse_line(line: str, game: Game) -> Action | None:
    verb, rest = split_line(line)
    if not verb:
        return None
    if verb in _BARE:
        if words(rest):
            raise ScriptError(f'"{verb}" takes nothing after it')
        return _BARE[verb]
    if verb in _ON_A_PLAYER:
        return _ON_A_PLAYER[verb](_player(rest, game))
    if verb not in _OTHERS:
        raise ScriptError(f"{quoted(verb)} is not an action: {nearest(verb, VERBS)}")
    if not rest:
        raise ScriptError(f'"{verb}" needs something after it')
    return _OTHERS[verb](rest, game)


def _player(name: str, game: Game, even_if_gone: bool = False) -> int:
    if not name:
        raise ScriptError("a player's name is missing")
    player = find_player(game, name) or (find_player(game, name, game.players) if even_if_gone else None)
    if player is None:
        raise ScriptError(f"{quoted(name)} is not at the table")
    return player.id


_SEQUELS = {"tras pareja": "after_pair", "tras canto": "after_unheard", "de seguido": "continues"}
_THROW = re.compile(
    r"(?:(?P<one>[1-6])(?:(?: y |[ ,-]+)(?P<other>[1-6])|,? guarda (?P<kept>[1-6]))?|(?P<unseen>\?|nula))"
    r"(?: (?P<after>tras pareja|tras canto|de seguido))?\.?"
)


def _throw(text: str, _: Game) -> Action:
    parts = _THROW.fullmatch(fold(text))
    if not parts:
        raise ScriptError(f'{quoted(text)} is no throw: write faces from 1 to 6, as in "tira 3 5" or "tira 2 guarda 1"')
    how: dict[str, Any] = {_SEQUELS[parts["after"]]: True} if parts["after"] else {}
    if parts["unseen"]:
        return replace(actions.Throw(doubt="unclear" if parts["unseen"] == "nula" else None), **how)
    if not (parts["kept"] or parts["other"]):
        return actions.Ruleta(int(parts["one"]))
    dice = int(parts["kept"] or parts["other"]), int(parts["one"])
    return replace(actions.Throw(dice, keeps_first=bool(parts["kept"])), **how)


def _dice(text: str, game: Game) -> tuple[int, int]:
    throw = _throw(text, game)
    if not isinstance(throw, actions.Throw) or throw.dice is None:
        raise ScriptError(f'{quoted(text)} is not two faces, such as "3 5"')
    return throw.dice


def claim_of(phrase: Phrase, game: Game) -> Claim:
    if phrase.returning and not game.duel:
        raise Refused(Reason.NO_DUEL)
    if claim := phrase.claimed(game.rules, game.standing.claim if game.standing else None):
        return claim
    raise Refused(Reason.NOT_ON_LADDER if game.standing else Reason.THROW_FIRST)


def typed_claim(text: str, game: Game) -> actions.MakeClaim:
    phrase = understand(text[:MAX_LINE], game.rules, tuple(p.name for p in game.seated), other_names(game.seated))
    if phrase is None or phrase.intent not in (Intent.CLAIM, Intent.PASS_ON):
        raise ScriptError(f'{quoted(text)} is not a claim, such as "ocho y subiendo" or "pareja de ases"')
    target = None if phrase.target is None else _player(phrase.target, game)
    return actions.MakeClaim(claim_of(phrase, game), target)


def _in_round(text: str) -> tuple[str, int | None]:
    """Takes off a last ", ronda 3"."""
    parts = re.fullmatch(r"(?i)(.+?) ?[,;] ?ronda ([0-9]{1,9})", text)
    return (parts[1], int(parts[2])) if parts else (text, None)


def _numbered(text: str, usage: str) -> tuple[int, str]:
    parts = re.fullmatch(r"([0-9]{1,9}) ?[,;] ?(.*)", text)
    if not parts:
        raise ScriptError(usage)
    return int(parts[1]), parts[2]


def _anyone(name: str, game: Game) -> int | None:
    """Also a player who has left. No name is nobody."""
    return _player(name.strip(), game, even_if_gone=True) if name.strip() else None


def _hand_out(text: str, game: Game) -> Action:
    text, number = _in_round(text) if len(split_names(text)) > HANDED_OUT else (text, None)
    names = split_names(text)
    if len(names) != HANDED_OUT:
        raise ScriptError('"manda" takes three names, with commas between them')
    return actions.HandOut(tuple(_player(name, game) for name in names), round=number)


def _numbered_rule(text: str, _: Game) -> Action:
    number, rule = _numbered(text, '"norma" takes the round of its special and a rule, as in "norma 3, de pie"')
    return actions.SetRule(rule, round=number)


def _name_drinker(text: str, game: Game) -> Action:
    """Takes "Ana", "3, Ana" for round 3, or "3," when nobody drank."""
    if "," not in text:
        return actions.NameDrinker(_anyone(text, game))
    number, name = _numbered(text, '"bebe" takes a name, or a round and a name, as in "bebe 3, Ana"')
    return actions.NameDrinker(_anyone(name, game), number)


def _name_shower(text: str, game: Game) -> Action:
    usage = '"enseñó" takes a name, or a round and a name, as in "enseñó 3, Ana"'
    number, name = _numbered(text, usage) if "," in text else (None, text)
    return actions.NameShower(_player(name, game, even_if_gone=True), number)


def _move_rounds(text: str, _: Game) -> Action:
    parts = re.fullmatch(r"([0-9]{1,9})(?:(?: ?- ?| a )([0-9]{1,9}))? ?[,;] ?([-+]?[0-9]{1,2})", text)
    if not parts:
        raise ScriptError('"mueve" takes rounds and seats, as in "mueve 3-6, +1"')
    return actions.MoveRounds(int(parts[1]), int(parts[2] or parts[1]), int(parts[3]))


def _move_drink(text: str, game: Game) -> Action:
    number, name = _numbered(text, '"pasa" takes the number of a drink and a name, as in "pasa 2, Ana"')
    return actions.MoveDrink(number, _anyone(name, game))


def _attribute(text: str, game: Game) -> Action:
    """After the round: whom its result fell on, the other party, and each claimant. Any may be left empty."""
    number, rest = _numbered(text, '"deduce" takes a round and names, as in "deduce 3, Ana, Bea"')
    player, other, *claimants = (_anyone(name, game) for name in [*rest.split(","), *[""] * ("," not in rest)])
    return actions.Attribute(number, player, other, tuple(claimants))


def _correct_dice(text: str, game: Game) -> Action:
    faces, number = _in_round(text)
    return actions.CorrectDice(_dice(faces, game), number)


def _holder_and_claimant(text: str, game: Game) -> tuple[int, int | None]:
    """Takes "Dani", or "Dani, cantó Caro"."""
    if parts := re.fullmatch(r"(?i)(.+?) ?, ?cant[oó] (.+)", text):
        return _player(parts[1], game), _player(parts[2], game, even_if_gone=True)
    return _player(text, game), None


def _set_seats(text: str, game: Game) -> Action:
    seated = {fold(player.name): actions.Seat(player.name, player.id) for player in game.seated}
    return actions.SetSeats(tuple(seated.get(fold(name), actions.Seat(name)) for name in split_names(text)))


_BARE: dict[str, Action] = {
    "levanta": actions.Lift(),
    "ensena": actions.Show(),
    "se rinde": actions.GiveUp(),
    "no llega": actions.OwnUp(),
    "deshace": actions.Undo(),
    "anula": actions.Void(),
    "duda": actions.DoubtTurn(),
    "aparte": actions.SetAside(),
    "se ve": actions.SetAside(shown=True),
}
_ON_A_PLAYER: dict[str, Callable[[int], Action]] = {
    "redirige": actions.Redirect,
    "falta": actions.Breach,
    "multa": actions.Fine,
    "sale": actions.Leave,
    "ausente": actions.Away,
    "vuelve": actions.Back,
}
_OTHERS: dict[str, Callable[[str, Game], Action]] = {
    "tira": _throw,
    "canta": typed_claim,
    "manda": _hand_out,
    "bebe": _name_drinker,
    "enseno": _name_shower,
    "mueve": _move_rounds,
    "pasa": _move_drink,
    "le toca": lambda text, game: actions.GiveTurn(*_holder_and_claimant(text, game)),
    "parece": lambda text, game: actions.InferTurn(*_holder_and_claimant(text, game)),
    "quiza": lambda text, game: actions.InferTurn(*_holder_and_claimant(text, game), sure=False),
    "deduce": _attribute,
    "norma": _numbered_rule,
    "mesa": _set_seats,
    "regla": lambda text, _: actions.SetRule(text),
    "entra": lambda name, _: actions.Join(actions.Profile(name)),
    "dados": lambda text, game: actions.EnterDice(_dice(text, game)),
    "corrige": _correct_dice,
    "asientos": lambda text, game: actions.Reseat(tuple(_player(name, game) for name in split_names(text))),
}
VERBS = (*_BARE, *_ON_A_PLAYER, *_OTHERS)
