"""Rule sets as data: the shipped files, a table's own, and the same keys sent from a phone."""

import re
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

from kinito.engine.codec import Json, ShapeError, decode, encode
from kinito.engine.dice import KINITO, KINITOS, PAIRS, RUNGS, SIX_FIVE, Dice, ordered
from kinito.engine.errors import KinitoError
from kinito.engine.files.toml import read_toml, without_format
from kinito.engine.phrases import parse_rung
from kinito.engine.rules import Effect, RuleSet, Special
from kinito.engine.text import fold, nearest, quoted, tidy

SHIPPED = ("sumas", "decenas", "decenas-especiales", "decenas-hasta-54", "decenas-cuatro-parejas")
MAX_DUEL_THROWS = 9
MAX_TEXT = 200
MAX_NAME = 40

_KEYS = ("format", "based_on", "kinitos", *(f.name for f in fields(RuleSet) if f.name != "kinito_throws"))
_NO_EFFECT = "nada"
_EFFECTS = [effect.value for effect in Effect if effect is not Effect.TEXT]


class RulesError(KinitoError):
    """A rule set cannot be found, read or played."""


def load_rules(source: str | Path, folder: Path = Path()) -> RuleSet:
    """A shipped rule set by name, or a TOML file, whose path may be relative to `folder`."""
    if isinstance(source, str) and (name := _shipped_name(source)):
        return _shipped(name)
    path = folder / source
    if not path.suffix and path.name == str(source) and not _is_file(path):
        raise RulesError(f"no rule set is called {quoted(source)}: {nearest(str(source), SHIPPED)}")
    try:
        return rules_from_table({"name": path.stem[:MAX_NAME], **read_toml(path)})
    except (ShapeError, RulesError) as error:
        raise RulesError(f"{path}: {error}") from error
    except KinitoError as error:
        raise RulesError(str(error)) from error


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _shipped_name(text: str) -> str | None:
    name = fold(text).replace(" ", "-")
    return name if name in SHIPPED else None


@cache
def _shipped(name: str) -> RuleSet:
    table = read_toml(Path(__file__).parent / "data" / f"{name}.toml")
    return rules_from_table(table) if "based_on" in table else _resolve(table)


def rules_from_table(table: Json) -> RuleSet:
    """A rule file's keys. What they leave out comes from `based_on`, by default sumas. Never opens a user's file."""
    try:
        changes = without_format(table)
        for key in changes.keys() - _KEYS:
            raise RulesError(f"unknown key {quoted(key)}: {nearest(key, _KEYS)}")
        based_on = decode(str, changes.pop("based_on", SHIPPED[0]), "based_on")
        if not (name := _shipped_name(based_on)):
            raise RulesError(f"based_on cannot be {quoted(based_on)}: {nearest(based_on, SHIPPED)}")
        base = rules_to_table(_shipped(name))
        specials = changes.get("specials", {})
        if not isinstance(specials, dict):
            raise RulesError('specials must be a table, such as [specials] "1-3" = "manda"')
        table = base | changes | {"specials": base["specials"] | _by_throw(specials)}
        return _resolve(table, has_own_ladder="ladder" in changes)
    except ShapeError as error:
        raise RulesError(str(error)) from error


def rules_to_table(rules: RuleSet) -> Json:
    """The keys of a rule file that gives these rules."""
    specials = {
        _key(special.dice): {"text": special.text} if special.effect is Effect.TEXT else special.effect.value
        for special in rules.specials
    }
    table = {key: value for key, value in encode(rules).items() if key != "kinito_throws"}
    return table | {"kinitos": [f"{high}-{low}" for low, high in rules.kinito_throws], "specials": specials}


def rules_as_changes(rules: RuleSet) -> Json:
    """As `rules_to_table`, complete whatever it is based on: specials that sumas has are turned off by name."""
    table = rules_to_table(rules)
    inherited = dict.fromkeys(rules_to_table(_shipped(SHIPPED[0]))["specials"], _NO_EFFECT)
    return table | {"specials": inherited | table["specials"]}


def _key(dice: Dice) -> str:
    return f"{dice[0]}-{dice[1]}"


def _throw(key: str, where: str = "specials") -> Dice:
    faces = re.fullmatch(r"([1-6])\W*([1-6])", key)
    if not faces:
        raise RulesError(f'{where}: {quoted(key)} is not a throw, such as "1-3"')
    return ordered(int(faces[1]), int(faces[2]))


def _by_throw(specials: Json) -> Json:
    by_throw = {_key(_throw(key)): effect for key, effect in specials.items()}
    if len(by_throw) < len(specials):
        raise RulesError("specials: the same throw is given twice")
    return by_throw


def _resolve(table: Json, has_own_ladder: bool = True) -> RuleSet:
    plain = {key: value for key, value in table.items() if key != "kinitos"}
    rules = decode(RuleSet, plain | {"ladder": [], "specials": []})
    if "kinitos" in table:
        rules = replace(rules, kinito_throws=_kinitos(table["kinitos"]))
    given = (_special(key, effect, rules) for key, effect in sorted(table["specials"].items()))
    specials = tuple(filter(None, given))
    if not 1 <= rules.duel_throws <= MAX_DUEL_THROWS:
        raise RulesError(f"duel_throws must be from 1 to {MAX_DUEL_THROWS}: a duellist has to be able to throw")
    if not 0 < len(tidy(rules.name)) <= MAX_NAME:
        raise RulesError(f"name must have from 1 to {MAX_NAME} characters")
    taken = {special.dice for special in specials}
    # A rung whose every throw is a special can never be true, so it leaves the ladder.
    rungs = _ladder(table["ladder"], rules)
    if not has_own_ladder and rules.kinito_throws != KINITOS:
        rungs.insert(min(rungs.index(rung) for rung in rungs if rung in PAIRS), SIX_FIVE[rungs[0].isdigit()])
    ladder = tuple(rung for rung in rungs if not taken.issuperset(rules.throws(rung)))
    return replace(rules, name=tidy(rules.name), ladder=ladder, specials=specials)


def _kinitos(given: object) -> tuple[Dice, ...]:
    throws = tuple(sorted({_throw(key, "kinitos") for key in decode(tuple[str, ...], given, "kinitos")}))
    if throws not in (KINITOS, KINITOS[:1]):
        raise RulesError('kinitos must be ["2-1", "6-5"] or ["2-1"]')
    return throws


def _special(key: str, effect: object, rules: RuleSet) -> Special | None:
    dice = _throw(key)
    if isinstance(effect, str) and fold(effect) == _NO_EFFECT:
        return None
    if dice in rules.kinito_throws:
        raise RulesError(f"specials: {key} is a kinito, which no special may replace")
    if isinstance(effect, dict) and list(effect) == ["text"]:
        text = tidy(decode(str, effect["text"], f"specials.{key}.text"))
        if not 0 < len(text) <= MAX_TEXT:
            raise RulesError(f"specials.{key}.text must have from 1 to {MAX_TEXT} characters")
        return Special(dice, Effect.TEXT, text)
    if isinstance(effect, str) and fold(effect) in _EFFECTS:
        return Special(dice, Effect(fold(effect)))
    hint = nearest(str(effect), [*_EFFECTS, _NO_EFFECT])
    raise RulesError(f'specials.{key} cannot be {quoted(effect)}: {hint} (free text is {{ text = "…" }})')


def _ladder(given: object, rules: RuleSet) -> list[str]:
    if not isinstance(given, list) or len(given) > len(RUNGS):
        raise RulesError(f"ladder must be a list of at most {len(RUNGS)} rungs, the lowest first")
    ladder: list[str] = []
    for word in given:
        rung = str(word) if str(word) in RUNGS else parse_rung(str(word)[:MAX_TEXT], rules)
        if rung is None or rung not in RUNGS:
            raise RulesError(f"ladder: {quoted(word)} is not a rung: {nearest(str(word), RUNGS)}")
        if clash := next((other for other in ladder if set(rules.throws(other)) & set(rules.throws(rung))), None):
            hint = ': add kinitos = ["2-1"]' if {clash, rung} - set(SIX_FIVE) == {KINITO} and clash != rung else ""
            raise RulesError(f'ladder: "{clash}" and "{rung}" are made by the same throw{hint}')
        ladder.append(rung)
    if ladder[-1:] != [KINITO]:
        raise RulesError("ladder must end with kinito: whoever throws after the top rung would have nothing to claim")
    return ladder
