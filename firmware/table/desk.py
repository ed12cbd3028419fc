"""The cup as the scoreboard sees it (`kinito.web.port.Cup`). Called from the server's threads."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from kinito.engine.codec import Json
from kinito.engine.listing import list_rounds
from kinito.engine.scripts.export import write_script
from kinito.engine.statistics import summarise
from kinito.engine.story import Story
from kinito.firmware.store.records import Entry
from kinito.firmware.table.broadcast import Broadcast
from kinito.firmware.table.loop import Loop
from kinito.firmware.table.requests import parse_request
from kinito.firmware.table.table import Table

T = TypeVar("T")

_GAMES_KEPT = 3


class _Shelf(Generic[T]):
    """What has been made of the latest few games, each good until that game moves."""

    def __init__(self, table: Table, make: Callable[[Entry, Story], T]) -> None:
        self._table, self._make = table, make
        self._made: dict[int, tuple[int, T]] = {}

    def get(self, game_id: int) -> T | None:
        journal, kept = self._table.journal, self._made.pop(game_id, None)
        is_whole = not journal.is_salvaging  # otherwise its older steps may still be on their way
        last = next(iter(journal.entries(game_id, latest=1)), None)
        if last is None:
            return None
        if kept is None or kept[0] != last.step.id:
            story = self._table.keeper.story(last)
            kept = last.step.id, self._make(last, story)
        if is_whole:
            self._made = dict([*self._made.items(), (game_id, kept)][-_GAMES_KEPT:])
        return kept[1]


def _summary(last: Entry, story: Story) -> Json:
    return {"id": last.game, "started": last.started, **summarise(story)}


class Desk:
    def __init__(self, table: Table, loop: Loop, broadcast: Broadcast, code: str) -> None:
        self.code = code
        self._table, self._loop, self._broadcast = table, loop, broadcast
        # Every phone asks for the same summary at once, and a whole night is slow to read: one reads it for all.
        self._reading = threading.Lock()
        self._summaries, self._scripts = _Shelf(table, _summary), _Shelf(table, lambda _, story: write_script(story))
        self._rounds = _Shelf(table, lambda _, story: list_rounds(story.last))

    def snapshot(self) -> tuple[int, bytes]:
        return self._broadcast.snapshot()

    def wait(self, revision: int, timeout: float) -> tuple[int, bytes] | None:
        return self._broadcast.wait(revision, timeout)

    def act(self, request: Json) -> int:
        return self._loop.ask(*parse_request(request)).result()

    def games(self) -> list[Json]:
        return [
            {
                "id": entry.game,
                "started": entry.started,
                "rules": entry.step.game.rules.name,
                "players": [player.name for player in entry.step.game.players],
                "ended": entry.step.game.ended,
            }
            for entry in self._table.journal.games()
        ]

    def summary(self, game_id: int) -> Json | None:
        with self._reading:
            return self._summaries.get(game_id)

    def rounds(self, game_id: int) -> Json | None:
        entry = self._table.keeper.entry
        listed = list_rounds(entry.step.game) if entry and entry.game == game_id else None
        if listed is None:
            with self._reading:
                listed = self._rounds.get(game_id)
        if listed is None:
            return None
        rows = [row | {"photo": self._table.keeper.photo_address(game_id, row["throw"])} for row in listed["rounds"]]
        return listed | {"rounds": rows}

    def script(self, game_id: int) -> str | None:
        with self._reading:
            return self._scripts.get(game_id)

    def photo(self, game_id: int, throw: int) -> bytes | None:
        return self._table.photos.read((game_id, throw))
