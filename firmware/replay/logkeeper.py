"""Keeps the logbook of a recording that is being made."""

import math
import os
import shutil
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from kinito.engine import actions
from kinito.firmware.health import Part, Status
from kinito.firmware.news import News, Published
from kinito.firmware.owner.trials import Trial, TrialTimes
from kinito.firmware.replay import logbook
from kinito.firmware.replay.logbook import EARLIER_STEPS, LOGBOOK, MAX_SECONDS, Logged
from kinito.firmware.settings import Settings
from kinito.firmware.store.records import pack
from kinito.firmware.table import requests
from kinito.firmware.table.inbox import Request
from kinito.firmware.table.table import Table

_RULES = "rules.toml"


class Logkeeper:
    """`write` and `close` are the recorder's thread's. Any thread may call the rest, which only queue a line."""

    def __init__(self, folder: Path, settings: Settings, clock: Callable[[], float], began: float) -> None:
        self._folder, self._clock, self._began = folder, clock, began
        rules = settings.table.rules
        if Path(rules).is_file():
            shutil.copyfile(rules, folder / (rules := _RULES))
        self._waiting = deque[Logged]([logbook.Configured(0, settings.table.seats, rules, settings.voice.aliases)])
        self._is_open = True
        self._table: Table | None = None
        self._trials = TrialTimes(clock)
        self._trial_began = dict.fromkeys(Trial, -math.inf)
        self._trials_on: set[Trial] = set()
        self._working: set[Part] = set()
        self._scores: dict[int, dict[str, int]] = {}
        self._first_state = 0
        self._earlier_games: deque[int] = deque()
        self.write()

    def sit_at(self, table: Table, trials: TrialTimes) -> None:
        self._table, self._trials, self._first_state = table, trials, table.keeper.state
        if table.sitting.paused:
            self._note(logbook.Tapped(0, requests.Pause(True)))

    def note_request(self, request: Request, began: float) -> None:
        request.answer.add_done_callback(partial(self._note_answer, request.asked, began))

    def note_own_line(self, began: float) -> None:
        self._note(logbook.OwnLineHeard(self._time(began)))

    def note_fresh_look(self, at: float, calibration: int) -> None:
        self._note(logbook.LookedAfresh(self._time(at), calibration))

    def follow(self, news: News) -> None:
        if not isinstance(news, Published):
            return
        now = self._time(self._clock())
        for part in (Part.CAMERA, Part.MICROPHONE):
            works = news.view["health"][part]["status"] in (Status.OK, Status.WARNING)
            if works != (part in self._working):
                self._working ^= {part}
                self._note(logbook.SenseTurned(now, part, works))
        if game := news.view["game"]:
            number, score = game["id"], logbook.score_in(news.view)
            if number not in self._scores and number <= self._first_state:
                self._earlier_games.append(number)
            elif number not in self._scores:
                self._note(logbook.GameBegan(now, number, game["rules"]["name"], tuple(score)))
            if score != self._scores.get(number):
                self._scores[number] = score
                self._note(logbook.Scored(now, number, score))

    def write(self) -> None:
        while self._table and self._earlier_games:
            entries = self._table.journal.entries(self._earlier_games.popleft())
            self._append(EARLIER_STEPS, [pack(e).record + b"\n" for e in entries if e.step.id <= self._first_state])
        self._note_trials()
        self._append(LOGBOOK, [logbook.line_of(self._waiting.popleft()) for _ in range(len(self._waiting))])

    def close(self, why: str | None) -> None:
        self._note(logbook.Stopped(self._time(self._clock()), why))
        try:
            self.write()
        finally:
            self._is_open = False

    def _note_answer(self, asked: actions.Action | requests.Command, began: float, answer: Future[int]) -> None:
        if logbook.moved_the_game(answer.exception()) and (replayable := self._replayable(asked)):
            self._note(logbook.Tapped(self._time(began), replayable))

    def _replayable(self, asked: actions.Action | requests.Command) -> actions.Action | requests.Command | None:
        match asked:
            case requests.NewGame() if self._table:  # a race's signal comes at random, so only its winner is kept
                return replace(asked, race=False, remembered=None, rules=self._table.keeper.require_game().rules)
            case requests.ForgetRules():
                return None
            case requests.RaceTap(player):
                return actions.GiveTurn(player)
            case requests.DeleteGame(game) | requests.ConfessGame(game) if game not in self._scores:
                return None
            case actions.Confess() if not self._scores:
                return None
        return asked

    def _note_trials(self) -> None:
        for trial, span in self._trials.items():
            began, ends = span.began, span.ends
            if began > self._trial_began[trial]:
                self._trial_began[trial] = began
                self._trials_on.add(trial)
                self._note(logbook.TrialTurned(self._time(began), trial, True))
            if trial in self._trials_on and began <= ends <= self._clock():
                self._trials_on.remove(trial)
                self._note(logbook.TrialTurned(self._time(ends), trial, False))

    def _note(self, logged: Logged) -> None:
        if self._is_open:
            self._waiting.append(logged)

    def _time(self, moment: float) -> float:
        return round(min(max(0, moment - self._began), MAX_SECONDS), 3)

    def _append(self, name: str, lines: list[bytes]) -> None:
        if lines:
            with (self._folder / name).open("ab") as file:
                file.writelines(lines)
                file.flush()
                os.fsync(file)
