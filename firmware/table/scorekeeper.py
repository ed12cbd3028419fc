"""The game on the table: each action is refereed, then written down, and only then stands."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from kinito.engine import actions
from kinito.engine.codec import Json, encode
from kinito.engine.events import Known, Revealed, Thrown
from kinito.engine.history import Step, first_step, next_step
from kinito.engine.ledger.book import Ledger
from kinito.engine.rule_files import rules_to_table
from kinito.engine.rules import RuleSet
from kinito.engine.seating import is_numbered
from kinito.engine.state import Game
from kinito.engine.story import LEDGERS_KEPT, Story
from kinito.engine.text import fold
from kinito.engine.totals import with_ledger
from kinito.engine.view import public_view
from kinito.firmware.store.journal import Journal
from kinito.firmware.store.photos import Photos
from kinito.firmware.store.records import Entry
from kinito.firmware.table.refusals import refusal
from kinito.firmware.table.stopwatch import Stopwatch

_RECENT = 30

Move = tuple[actions.Action, bytes | None]  # with the photo of the dice that it brings


class Scorekeeper:
    def __init__(self, journal: Journal, photos: Photos, clock: Callable[[], float]) -> None:
        self._journal, self._photos, self._stopwatch = journal, photos, Stopwatch(clock)
        self._entry: Entry | None = None
        self._ledgers: dict[int, Ledger] = {}  # after the game's latest steps, since the journal holds none
        self._salvages = 0  # of the journal, when they were made
        self._recent: deque[Json] = deque(maxlen=_RECENT)
        self._last_played = latest = journal.resumable
        self._last_named = latest if latest and _has_names(latest) else self._find_last_named()
        if latest and isinstance(latest.step.action, actions.Confess):  # perhaps while another game was being played
            latest = next((entry for entry in journal.games() if not entry.step.game.ended), None)
        if latest and not latest.step.game.ended:
            self._take_up(latest)
        # Games whose dice may still lie on the window, unseen. Another game could be used to look at them.
        self._unexposed = {latest.game} if latest else set()

    @property
    def state(self) -> int:
        return self._journal.last_id

    @property
    def entry(self) -> Entry | None:
        return self._entry

    @property
    def game(self) -> Game | None:
        return self._entry.step.game if self._entry else None

    @property
    def is_numbered(self) -> bool:
        return self._entry is not None and self._entry.numbered

    @property
    def step(self) -> Step | None:
        return self._entry.step if self._entry else None

    @property
    def last_game_id(self) -> int | None:
        return self._last_played.game if self._last_played else None

    def stop_the_clock(self, on: bool) -> None:
        self._stopwatch.stop(on)

    def require_game(self) -> Game:
        if self.game is None:
            raise refusal("no_game")
        return self.game

    def apply(self, action: actions.Action, photo: bytes | None = None) -> Step:
        return self.apply_all([(action, photo)])[0]

    def apply_all(self, moves: Iterable[Move]) -> list[Step]:
        """All of them, in one transaction, or none."""
        played: list[tuple[Entry, bytes | None]] = []
        for action, photo in moves:
            played.append((self._follow(action, [entry.step for entry, _ in played]), photo))
        self._journal.append(*(entry for entry, _ in played))
        for entry, photo in played:
            if isinstance(entry.step.action, actions.EnterDice) and entry.step.action.from_window:
                self._unexposed.clear()
            for event in entry.step.events:
                if photo and isinstance(event, Thrown | Revealed):
                    self._photos.hold((entry.game, event.throw), photo)
                if isinstance(event, Revealed):
                    self._photos.reveal((entry.game, event.throw))
            self._advance(entry)
        return [entry.step for entry, _ in played]

    def since(self, state: int) -> Iterator[Step]:
        """The steps that stand and came after that state, the latest first, as far back as an undo is quick."""
        step = self.step
        while step and step.id > state and step.id in self._ledgers:
            yield step
            step = None if step.base is None else self.stored_step(step.base)

    def maintain(self) -> None:
        """Takes in the older rounds, once a damaged journal has given them up."""
        if self._entry and self._salvages != self._journal.salvages:
            self._take_up_ledger(self._entry)

    def expose(self, action: actions.Expose) -> Step | None:
        """There is no step for what the table already knew."""
        if action.what is Known.DICE:
            self._unexposed.clear()
        if self.game is None or self._follow(action).step.game.memory == self.game.memory:
            return None
        return self.apply(action)

    def start(self, rules: RuleSet, start: actions.Start, numbered: bool = False) -> Step:
        ending = self._ending()
        step = first_step(self.state + len(ending) + 1, rules, start)
        entry = Entry(step.id, datetime.now().isoformat(timespec="minutes"), numbered, step)
        self._journal.append(*ending, entry)
        self._recent.clear()
        self._stopwatch.set(0)
        self._advance(entry)
        return step

    def reopen(self, game_id: int) -> Step:
        last, is_exposed = self._last_entry(game_id), False
        if not (self._entry and self._entry.game == game_id):
            self._journal.append(*self._ending())
            self._take_up(last)
            is_exposed = game_id not in self._unexposed
        if not last.step.game.ended:
            self.apply(actions.End())
        if is_exposed:
            self.apply(actions.Expose())
        return self.apply(actions.Reopen())

    def confess(self, game_id: int) -> Step | None:
        """The step, if that game is the one on the table. Any other confesses without being put there."""
        if self._entry and self._entry.game == game_id:
            return self.apply(actions.Confess())
        last = self._last_entry(game_id)
        step = next_step(self.state + 1, last.step, actions.Confess(), self.stored_step)
        self._journal.append(replace(last, step=replace(step, second=last.step.second)))
        return None

    def delete(self, game_id: int) -> None:
        self._last_entry(game_id)
        if not self._journal.delete(game_id):
            raise refusal("not_saving")
        self._photos.delete_game(game_id)
        self._last_named = self._find_last_named()
        if self._last_played and self._last_played.game == game_id:
            self._entry = self._last_played = None
            self._recent.clear()

    def view(self) -> Json:
        entry, game = self._entry, None
        if entry:
            verdict = entry.step.game.verdict or next(reversed(entry.step.game.ledger.open_rounds), None)
            photo = self.photo_address(entry.game, verdict.throw if verdict else None)
            game = {"id": entry.game, "numbered": entry.numbered, "photo": photo, **public_view(entry.step)}
        return {"state": self.state, "game": game, "recent": list(self._recent)}

    def photo_address(self, game_id: int, throw: int | None) -> str | None:
        return f"/api/v1/games/{game_id}/photos/{throw}.jpg" if throw and self._photos.has((game_id, throw)) else None

    def last_table(self) -> Json | None:
        """What set-up offers again: the last table that had names."""
        if self._last_named is None:
            return None
        game = self._last_named.step.game
        chosen = {"rules": rules_to_table(game.rules), "unit": game.unit.value, "confessions": game.confessions}
        return {"players": encode(self._regulars()), **chosen}

    def regulars_to_seat(self) -> dict[str, actions.Profile]:
        """By folded name: those of the last table who are not yet in this game."""
        playing = {fold(player.name) for player in self.require_game().players}
        return {name: profile for profile in self._regulars() if (name := fold(profile.name)) not in playing}

    def _regulars(self) -> list[actions.Profile]:
        players = self._last_named.step.game.seated if self._last_named else []
        return [actions.Profile(p.name, p.colour, p.nicknames, p.alcohol_free, p.limit) for p in players]

    def _find_last_named(self) -> Entry | None:
        return max(filter(_has_names, self._journal.games()), key=lambda entry: entry.step.id, default=None)

    def _last_entry(self, game_id: int) -> Entry:
        entries = self._journal.entries(game_id, latest=1)
        if not entries:
            raise refusal("unknown_game")
        return entries[0]

    def _follow(self, action: actions.Action, unsaved: Sequence[Step] = ()) -> Entry:
        if self._entry is None:
            raise refusal("no_game")
        at_hand, last = {step.id: step for step in unsaved}, unsaved[-1] if unsaved else self._entry.step
        step = next_step(
            self.state + len(unsaved) + 1, last, action, lambda key: at_hand.get(key) or self.find_step(key)
        )
        if last.game.ended:  # time spent on the summary is no play
            self._stopwatch.set(last.second)
        return replace(self._entry, step=replace(step, second=int(self._stopwatch.seconds)))

    def stored_step(self, step_id: int) -> Step | None:
        """Perhaps without its ledger. Any thread may ask."""
        entry = self._journal.find(step_id)
        return entry.step if entry else None

    def story(self, last: Entry) -> Story:
        """Any thread may ask."""
        return Story.read(last.step, self._journal.outlines(last.game), self.stored_step)

    def find_step(self, step_id: int) -> Step | None:
        entry = self._journal.find(step_id)
        if entry is None or step_id not in self._ledgers:
            return self._whole(entry).step if entry else None
        if entry.step.game.ledger is self._ledgers[step_id]:
            return entry.step
        return replace(entry.step, game=with_ledger(entry.step.game, self._ledgers[step_id]))

    def _whole(self, entry: Entry) -> Entry:
        """With its ledger, and with those of the steps before it at hand."""
        story = self.story(entry)
        self._ledgers |= story.latest_ledgers
        return replace(entry, step=replace(entry.step, game=story.last))

    def _ending(self) -> list[Entry]:
        """For the game on the table, which is about to make way for another."""
        if self._entry:
            self._unexposed.add(self._entry.game)
        return [self._follow(actions.End())] if self.game and not self.game.ended else []

    def _take_up_ledger(self, entry: Entry) -> None:
        self._ledgers, self._salvages = {}, self._journal.salvages
        self._entry = self._last_played = self._whole(entry)

    def _take_up(self, entry: Entry) -> None:
        self._take_up_ledger(entry)
        self._stopwatch.set(entry.step.second)
        self._recent.clear()
        for earlier in self._journal.entries(entry.game, latest=_RECENT):
            self._recent.extend(_public_events(earlier.step))

    def _advance(self, entry: Entry) -> None:
        self._entry = self._last_played = entry
        self._ledgers[entry.step.id] = entry.step.game.ledger
        while len(self._ledgers) > 2 * LEDGERS_KEPT:
            del self._ledgers[next(iter(self._ledgers))]
        self._recent.extend(_public_events(entry.step))
        if _has_names(entry):
            self._last_named = entry


def _has_names(entry: Entry) -> bool:
    """While a game's seats are being named one by one, the table before it stays on offer."""
    named = [not is_numbered(player) for player in entry.step.game.seated]
    return any(named) if entry.step.game.ended else all(named)


def _public_events(step: Step) -> list[Json]:
    return [{"state": step.id, **encode(event)} for event in step.events]
