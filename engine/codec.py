"""Dataclasses to JSON values and back, checking every type on the way in.

Field names and tags are stored in journals and sent to phones: a rename is a new format, and a new field needs a
default. A class lists in `retired` the fields that it no longer has, which are then passed over.
"""

import dataclasses
import types
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache, partial
from typing import Any, ClassVar, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from kinito.engine.claims import Claim
from kinito.engine.errors import KinitoError
from kinito.engine.text import fold, nearest, quoted

Json = dict[str, Any]
T = TypeVar("T")
Decoder = Callable[[object], Any]
UNSTORED = {"stored": False}  # as the metadata of a field

_DESCRIBED: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a table of names and values",
}


class ShapeError(KinitoError):
    """A value is not of the form that its place takes."""


class Tagged:
    """A family of dataclasses told apart by `"type"`: `class Lift(Action, tag="lift")`."""

    tag: ClassVar[str]
    family: ClassVar[dict[str, type[Any]]]

    def __init_subclass__(cls, tag: str | None = None) -> None:
        if tag is None:
            cls.family = {}
        else:
            cls.tag = tag
            cls.family[tag] = cls


@cache
def _fields(kind: type) -> dict[str, tuple[Any, bool]]:
    """Each field's type, and whether it must be given."""
    hints, missing = get_type_hints(kind), dataclasses.MISSING
    stored = [field for field in dataclasses.fields(kind) if field.metadata != UNSTORED]
    return {f.name: (hints[f.name], f.default is f.default_factory is missing) for f in stored}


def encode(value: Any) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Claim):
        return str(value)
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    tag = {"type": value.tag} if isinstance(value, Tagged) else {}
    return tag | {name: encode(getattr(value, name)) for name in _fields(cast(type, type(value)))}


def decoder(kind: type[T]) -> Callable[[object], T]:
    return _decoder(cast(type, kind), "")


def decode(kind: type[T], value: object, where: str = "") -> T:
    return cast(T, _decoder(cast(type, kind), where)(value))


@cache
def _decoder(kind: Any, where: str) -> Decoder:
    """Worked out once for each place, since a night's summary decodes thousands of steps."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        members = [_decoder(part, where) for part in parts if part is not types.NoneType]
        return partial(_decode_union, members, types.NoneType in parts)
    if origin is tuple:
        return partial(_decode_tuple, _decoder(parts[0], where), None if parts[-1] is ... else len(parts), where)
    if origin is not None:
        inner = _decoder(parts[1], f"each of {where}")
        return lambda value: {key: inner(item) for key, item in _expect(dict, where, value).items()}
    if kind is float:
        return lambda value: value if type(value) is int else _expect(float, where, value)
    if kind in _DESCRIBED:
        return partial(_expect, kind, where)
    if kind is Claim:
        return lambda value: _claim(_expect(str, where, value))
    if issubclass(kind, Enum):
        return partial(_choose, {member.value: member for member in kind}, where)
    prefix = f"{where}." if where else ""
    if issubclass(kind, Tagged) and not dataclasses.is_dataclass(kind):
        return partial(_decode_tagged, kind, {}, where, prefix)
    return _RecordDecoder(kind, where, prefix).decode


_claim = lru_cache(maxsize=256)(Claim.from_text)


def _expect(kind: type[T], where: str, value: object) -> T:
    if type(value) is not kind:
        raise ShapeError(f"{where or 'this'} must be {_DESCRIBED[kind]}, not {quoted(value)}")
    return value


def _choose(choices: dict[str, T], where: str, value: object) -> T:
    word = _expect(str, where, value)
    if word not in choices and (word := fold(word)) not in choices:
        raise ShapeError(f"{where} cannot be {quoted(value)}: {nearest(word, choices)}")
    return choices[word]


def _decode_union(members: list[Decoder], optional: bool, value: object) -> Any:
    if value is None and optional:
        return None
    for member in members[:-1]:
        with suppress(ShapeError):
            return member(value)
    return members[-1](value)


def _decode_tuple(inner: Decoder, length: int | None, where: str, value: object) -> tuple[Any, ...]:
    items = _expect(list, where, value)
    if length not in (None, len(items)):
        raise ShapeError(f"{where} must be a list of {length}")
    return tuple(map(inner, items))


def _decode_tagged(family: type[Tagged], known: dict[str, Decoder], where: str, prefix: str, value: object) -> Any:
    tag = _expect(dict, where, value).get("type")
    if type(tag) is not str or tag not in known:
        kind = _choose(family.family, f"{prefix}type", tag)
        known[tag := kind.tag] = _decoder(cast(type, kind), where)
    return known[tag](value)


class _RecordDecoder:
    def __init__(self, kind: type, where: str, prefix: str) -> None:
        self._kind, self._where, self._prefix = kind, where, prefix
        fields = _fields(kind)
        self._decoders = {name: _decoder(hint, prefix + name) for name, (hint, _) in fields.items()}
        self._as_they_are = {name: _plain_types(hint) for name, (hint, _) in fields.items()}
        self._required = {name for name, (_, is_required) in fields.items() if is_required}
        self._passed_over = {*getattr(kind, "retired", ()), *["type"] * issubclass(kind, Tagged)}

    def decode(self, value: object) -> Any:
        given, fields, as_they_are = _expect(dict, self._where, value), {}, self._as_they_are
        for key, item in given.items():
            if key in as_they_are:
                fields[key] = item if type(item) in as_they_are[key] else self._decoders[key](item)
            elif key not in self._passed_over:
                hint = nearest(key, self._decoders) if self._decoders else "there are none here"
                raise ShapeError(f"unknown key {quoted(self._prefix + key)}: {hint}")
        if len(fields) < len(as_they_are) and (missing := self._required - given.keys()):
            raise ShapeError(f"{self._prefix}{min(missing)} is missing")
        return self._kind(**fields)


def _plain_types(hint: Any) -> set[type]:
    """Those of its values that JSON holds as they are."""
    return {bool, int, str, types.NoneType} & set(get_args(hint) if get_origin(hint) is types.UnionType else [hint])
