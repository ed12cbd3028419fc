"""Does in a replay what a logbook says that the phones, the owner and the cup's own parts did."""

import bisect
import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from kinito.engine.errors import KinitoError
from kinito.engine.rule_files import SHIPPED
from kinito.firmware.health import Status
from kinito.firmware.inputs import Heard, Input
from kinito.firmware.news import News, Published
from kinito.firmware.owner.trials import TrialTimes
from kinito.firmware.replay import logbook
from kinito.firmware.replay.account import minutes_and_seconds
from kinito.firmware.replay.logbook import EARLIER_STEPS, Logged, numbered
from kinito.firmware.senses.calibration import CALIBRATION_FILE
from kinito.firmware.senses.eye import Eye
from kinito.firmware.settings import Settings
from kinito.firmware.store.journal import Journal
from kinito.firmware.store.records import unpack
from kinito.firmware.table import requests
from kinito.firmware.table.inbox import TableInbox
from kinito.firmware.table.loop import Loop

Cue = tuple[float, Callable[[], object]]
T = TypeVar("T", bound=Logged)

_SAME_ONSET = 0.15  # seconds: the ear cuts a recording's sound a little differently


class Reenactment:
    def __init__(self, folder: Path, logged: Sequence[Logged], inbox: TableInbox, data: Path) -> None:
        """`data` is the scratch game's folder."""
        self._folder, self._logged, self._inbox, self._data = folder, logged, inbox, data
        self._trials = TrialTimes(inbox.clock)
        self._own_lines = [line.at for line in self._all(logbook.OwnLineHeard)]
        self._earlier: set[int] = set()
        self._live_games = [began.game for began in self._all(logbook.GameBegan)]
        self._games: list[int] = []  # the same ones, by their ids in the replay
        self._scores: dict[int, dict[str, int]] = {}
        self._refusals: list[str] = []
        inbox.divert(self._withholds)

    def settings(self, usual: Settings) -> Settings:
        for config in self._all(logbook.Configured):
            rules = config.rules if config.rules in SHIPPED else str(self._folder / config.rules)
            table = replace(usual.table, seats=config.seats, rules=rules)
            return replace(usual, table=table, voice=replace(usual.voice, aliases=config.aliases))
        return usual

    def restore_earlier_games(self) -> None:
        """The table then takes up the unfinished one, as the live table did."""
        if not (path := self._folder / EARLIER_STEPS).exists():
            return
        lines = logbook.whole_lines(path)
        try:
            entries = sorted(map(unpack, lines), key=lambda entry: entry.step.id)
        except KinitoError as error:
            raise KinitoError(f"{path}: {error}") from error
        self._earlier = {entry.game for entry in entries}
        with closing(Journal(self._data)) as journal:
            journal.append(*entries)

    def cues(self, loop: Loop, eye: Eye | None) -> Iterator[Cue]:
        for logged in self._logged:
            yield logged.at, partial(self._enact, logged, loop, eye)

    def follow(self, news: News) -> None:
        if isinstance(news, Published) and (game := news.view["game"]):
            if game["id"] not in self._scores and game["id"] not in self._earlier:
                self._games.append(game["id"])
            self._scores[game["id"]] = logbook.score_in(news.view)

    @property
    def was_cut_short(self) -> bool:
        return not any(stop.why is None for stop in self._all(logbook.Stopped))

    def warnings(self) -> Iterator[str]:
        """Why the recording stopped early, and where the replay has parted from the night that was played."""
        yield from (f"the recording stopped because {stop.why}" for stop in self._all(logbook.Stopped) if stop.why)
        yield from self._refusals
        for game, live in {scored.game: scored.drinks for scored in self._all(logbook.Scored)}.items():
            if self._scores.get(self._replayed(game)) != live:
                score = ", ".join(f"{name} {drinks}" for name, drinks in live.items())
                yield f"the live cup ended a game with another score: {score}"

    def _enact(self, logged: Logged, loop: Loop, eye: Eye | None) -> None:
        match logged:
            case logbook.Tapped(asked=asked):
                if isinstance(asked, requests.OpenGame | requests.DeleteGame | requests.ConfessGame):
                    asked = replace(asked, game=self._replayed(asked.game))
                loop.ask(None, asked).add_done_callback(partial(self._note_answer, logged))
            case logbook.TrialTurned(trial=trial, on=on):
                self._trials[trial].end()
                if on:
                    self._trials[trial].last_for(math.inf)
            case logbook.SenseTurned(part=part, works=works):
                self._inbox.report(part, Status.OK if works else Status.OFF)
            case logbook.LookedAfresh(calibration=number) if eye:
                with suppress(OSError):  # the eye then does without, as it does live
                    shutil.copyfile(self._folder / numbered(CALIBRATION_FILE, number), self._data / CALIBRATION_FILE)
                eye.start_afresh()

    def _note_answer(self, tap: logbook.Tapped, answer: Future[int]) -> None:
        failure = answer.exception()
        if not logbook.moved_the_game(failure):
            when = minutes_and_seconds(tap.at).strip()
            self._refusals.append(f"the tap at {when} ({tap.asked.tag}) worked live, but not here: {failure}")

    def _withholds(self, message: Input, began: float) -> bool:
        own = bisect.bisect(self._own_lines, began + _SAME_ONSET) - bisect.bisect(self._own_lines, began - _SAME_ONSET)
        return (isinstance(message, Heard) and own > 0) or self._trials.withholds(message, began)

    def _replayed(self, game: int) -> int:
        """A game that the replay never began gets an id that none has."""
        if game not in self._live_games:
            return game
        return dict(zip(self._live_games, self._games, strict=False)).get(game, 0)

    def _all(self, kind: type[T]) -> list[T]:
        return [logged for logged in self._logged if isinstance(logged, kind)]
