"""One step of a game as it is stored: self-contained JSON with a checksum, which can be found even in a wreck."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypedDict, TypeVar, cast

import msgspec

from kinito.engine.codec import decode, encode
from kinito.engine.errors import KinitoError
from kinito.engine.history import Step
from kinito.engine.story import Skimmed

T = TypeVar("T")

# Quotes inside JSON text are escaped, so nothing that a player types can look like this.
HEAD = re.compile(rb'\{"crc":"([0-9a-f]{8})","size":(\d{1,8}),"entry":')


class _SkimmedEntry(TypedDict):
    step: Skimmed


class _StepId(TypedDict):
    id: int


class _Ids(TypedDict):
    game: int
    step: _StepId


_SKIMMER, _IDS = msgspec.json.Decoder(_SkimmedEntry), msgspec.json.Decoder(_Ids)


class DamagedRecord(KinitoError):
    pass


@dataclass(frozen=True)
class Entry:
    game: int  # the id of its first step
    started: str  # by a clock that may be wrong: shown, and never used for order
    numbered: bool  # begun with no phone
    step: Step


class Row(NamedTuple):
    """An entry as the journal's table holds it. Moving rows about is a hundred times as fast as decoding them."""

    id: int
    game: int
    record: bytes


def seal(body: bytes) -> bytes:
    return b'{"crc":"%08x","size":%d,"entry":%s}' % (zlib.crc32(body), len(body), body)


def unseal(record: object) -> bytes:
    if isinstance(record, bytes) and (head := HEAD.match(record)):
        body = record[head.end() : head.end() + int(head[2])]
        if zlib.crc32(body) == int(head[1], 16):
            return body
    raise DamagedRecord("a stored step fails its checksum")


def pack(entry: Entry) -> Row:
    return Row(entry.step.id, entry.game, seal(json.dumps(encode(entry), separators=(",", ":")).encode()))


def unpack(record: object) -> Entry:
    return decode(Entry, json.loads(unseal(record)))


def _parts(decoder: msgspec.json.Decoder[T], body: bytes) -> T:
    try:
        return decoder.decode(body)
    except msgspec.ValidationError as error:
        raise DamagedRecord("a stored record is not a step") from error
    except msgspec.DecodeError:  # an action keeps its text as typed, and half an emoji is more than msgspec takes
        return cast(T, json.loads(body))


def skim(record: object) -> Skimmed:
    """Passes over most of the step's game, which a long night repeats thousands of times."""
    return _parts(_SKIMMER, unseal(record))["step"]


def row_of(record: object) -> Row:
    body = unseal(record)
    ids = _parts(_IDS, body)
    return Row(ids["step"]["id"], ids["game"], seal(body))


def carve(data: bytes) -> Iterator[Row]:
    """Every whole record in these bytes, whatever lies round them."""
    for head in HEAD.finditer(data):
        with suppress(DamagedRecord):
            yield row_of(data[head.start() : head.end() + int(head[2])])
