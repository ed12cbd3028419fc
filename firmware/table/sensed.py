"""Takes each input of the senses to whoever it is for: the gestures, the conversation or the follower.

Nobody waits for an answer, so a refusal is a signal and a notice.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from kinito.engine import actions
from kinito.engine.refusals import Refused
from kinito.engine.state import Asking, Game
from kinito.engine.transitions import apply
from kinito.firmware.conversation.conversation import Conversation
from kinito.firmware.following.evidence import Lapse
from kinito.firmware.following.follower import Follower
from kinito.firmware.health import Part
from kinito.firmware.inputs import Counted, Heard, Input, Pressed
from kinito.firmware.news import News, Played
from kinito.firmware.notices import Kind
from kinito.firmware.odds import Habit
from kinito.firmware.seats.naming import Naming
from kinito.firmware.senses.eye import Eye
from kinito.firmware.table import gestures, prompts
from kinito.firmware.table.scribe import Scribe, contradicts
from kinito.firmware.table.table import Table
from kinito.vision import View
from kinito.vision.tracking import events as camera


class Sensed:
    def __init__(self, table: Table, eye: Eye | None, known_until: Callable[[], float]) -> None:
        self._table, self._eye, self._known_until = table, eye, known_until
        self._from_above = View(table.settings.camera.view) is View.ABOVE
        self._scribe = Scribe(table)
        self._game_id: int | None = None
        self._follower: Follower | None = None
        self._naming: Naming | None = None
        self._others_steps: deque[Played] = deque()
        self._overtaken_at = -math.inf
        self._conversation = Conversation(table, self)
        table.subscribe(self._note, self._conversation.follow)

    @property
    def dice_are_away(self) -> bool:
        return self._follower is not None and self._follower.scene.is_empty

    def speaker(self, voice: tuple[float, ...]) -> int | None:
        return self._naming.speaker(voice) if self._naming else None

    def enrol(self, player: int, voice: tuple[float, ...]) -> None:
        if self._catch_up(self._table.clock()) and self._naming:
            self._naming.enrol(player, voice)

    def note_tap(self, began: float) -> None:
        """A phone has changed the game."""
        self._catch_up(began)

    def handle(self, message: Input, began: float, known: float) -> None:
        message = gestures.meant(self._table, message)
        with self._telling_refusals(began):
            if gestures.take(self._table, message):
                self._catch_up(began, is_counted=isinstance(message, Counted))
            elif self._playing() and not self._is_for_the_referee(message, began):
                follower, game = self._catch_up(began), self._table.keeper.require_game()
                assert follower
                self._follow(follower, message, began, known, game)

    def tick(self) -> None:
        with self._telling_refusals(self._table.clock()):
            if self._follower and self._playing():
                self._follower.tick(self._known_until())
                self._conversation.tick()
                self._read_again(self._table.keeper.require_game())

    @contextmanager
    def _telling_refusals(self, at: float) -> Iterator[None]:
        self._catch_up(at)
        try:
            yield
        except Refused as refusal:
            self._table.ask_again(Kind.REFUSED, refusal.reason)
        self._catch_up(at)

    def _note(self, news: News) -> None:
        if isinstance(news, Played) and not self._scribe.is_writing:
            self._others_steps.append(news)

    def _catch_up(self, at: float, is_counted: bool = False) -> Follower | None:
        """Tells the follower of the steps that were not its own. Each game has a new one, which knows no voices."""
        keeper, steps = self._table.keeper, list(self._others_steps)
        self._others_steps.clear()
        if keeper.game is None:
            self._game_id = self._follower = self._naming = None
        elif self._follower is None or keeper.last_game_id != self._game_id:
            self._game_id, self._overtaken_at = keeper.last_game_id, at
            self._naming = Naming(keeper.game.blinded(), is_counted or not keeper.is_numbered)
            self._follower = Follower(self._scribe, self._naming, self._from_above)
        elif steps:
            if any([self._follower.follow(step, at) for step in steps]):  # noqa: C419 (it must follow them all)
                self._overtaken_at = max(self._overtaken_at, at)
            self._follower.name()
        return self._follower

    def _playing(self) -> Game | None:
        game = self._table.keeper.game
        return None if game is None or game.ended or self._table.sitting.paused else game

    def _is_for_the_referee(self, message: Input, began: float) -> bool:
        if isinstance(message, camera.Landed | camera.Shaken):
            self._conversation.dice_moved()
        return isinstance(message, Heard) and self._conversation.hear(message, began)

    def _follow(self, follower: Follower, message: Input, began: float, known: float, game: Game) -> None:
        table, state = self._table, self._table.keeper.state
        follower.scene = replace(follower.scene, hears=table.health.works(Part.MICROPHONE))
        match message:
            case camera.Landed(thrown=()) if game.ruleta:
                table.ask_again(Kind.THROW_AGAIN, message.doubt)
            case camera.Landed():
                follower.sense(self._scribe.rest(message, known), began)
            case camera.Shaken():
                follower.sense(self._scribe.rest(None, known), began)
            case camera.Tipped() if game.cup and not game.cup.disturbed:
                table.apply(actions.Knock())
            case camera.Swapped():  # only the faces tell so, and so the follower may not know
                table.dice_are_stale = True
            case camera.Found():
                if self._from_above:  # no cup is over them, and nobody has just taken one off
                    follower.scene = replace(follower.scene.after(camera.Uncovered(), began), lapsed=frozenset(Lapse))
                if contradicts(message, game):
                    table.apply(actions.DoubtDice())
            case camera.Looked() | camera.Uncovered() | camera.Covered() | camera.Cleared() | camera.Skidded():
                follower.sense(message, began)
            case Heard():
                if began >= self._overtaken_at:
                    follower.sense(message, began)
                if table.keeper.state == state:
                    prompts.after_speech(table, message, game.blinded(), began < self._overtaken_at)
            case Pressed.SMALL_TAP:
                table.apply(actions.Dismiss() if game.question else actions.Undo())
            case Pressed():
                follower.sense(message, began)
                is_pounding = began - follower.scene.lifted < Habit.STILL_LIFTING
                if table.keeper.state == state and not is_pounding and message is not Pressed.BOTH_TAP:
                    apply(game.blinded(), actions.Lift())  # for the reason that it is refused

    def _read_again(self, game: Game) -> None:
        """Dice that the referee needs are in plain view by now, unless they have been thrown over."""
        table = self._table
        if game.is_asking(Asking.DICE) and game.cup and not game.cup.gone:
            sight = self._eye and self._eye.look()
            if sight and len(sight.thrown) == 2:
                try:
                    table.apply(actions.EnterDice((sight.thrown[0], sight.thrown[1]), from_window=True), sight.photo)
                except Refused:  # the move that waited for them can no longer be made
                    table.apply(actions.Dismiss())
                    raise
        elif game.ruleta and table.notice and table.notice.kind is Kind.THROW_AGAIN:
            sight = self._eye and self._eye.look()
            if sight and len(sight.thrown) == 1:
                table.apply(actions.Ruleta(sight.thrown[0]))
