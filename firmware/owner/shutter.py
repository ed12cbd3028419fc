"""Decides when the camera's picture may leave the cup. It is the one way round the public view, so:

- it opens only while no hidden dice are in play, and only once every phone has been told;
- any move of the game closes it;
- dice that it may have shown are marked as seen, however they come back into play, until they are seen thrown again.
"""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future

from kinito.engine.events import Known
from kinito.engine.peeks import is_known
from kinito.engine.refusals import Refused
from kinito.engine.state import Game
from kinito.firmware.devices.camera import Frame
from kinito.firmware.news import News, Played, Published
from kinito.firmware.owner.shown import ShownDice
from kinito.firmware.owner.span import Span

UNWATCHED_SECONDS = 15.0  # since a picture was last asked for; a page gives a lost request six
LONGEST_SECONDS = 600.0
LEAST_SHOWN_SECONDS = 3.0  # on the phones, so that a quick look cannot pass unnoticed

Expose = Callable[[], Future[int]]  # tells the table that the dice on the window have been seen


class Shutter:
    """`follow` is the table's to call. Any thread may call the rest."""

    def __init__(self, expose: Expose, opening: Span, shown: ShownDice, clock: Callable[[], float]) -> None:
        self._expose, self._shown, self._clock = expose, shown, clock
        self._lock, self._opening = threading.Lock(), threading.Lock()
        self._open, self._announced = opening, Span(clock)
        self._dice_are_hidden = True  # until the table has said otherwise

    @property
    def is_open(self) -> bool:
        return self._open.is_on

    @property
    def is_announced(self) -> bool:
        return self._announced.is_on or self.is_open

    def open(self) -> None:
        """Raises Refused."""
        with self._opening:
            if self.is_open:
                return
            self._refuse_if_hidden()
            self._announced.last_for(math.inf)
            try:
                self._expose().result()  # answered once the phones have been told
                with self._lock:
                    self._refuse_if_hidden()
                    self._open.last_for(UNWATCHED_SECONDS)
            finally:
                self._announced.last_for(LEAST_SHOWN_SECONDS if self.is_open else 0)

    def close(self) -> None:
        with self._lock:
            self._open.end()

    def let_through(self, frame: Frame | None) -> Frame | None:
        """Raises Refused. A stalled camera's last frame may be of an old bluff, so only a newer one passes."""
        with self._lock:
            if not self.is_open:
                raise Refused("picture_closed", "the picture is not open")
            self._open.last_for(min(UNWATCHED_SECONDS, self._open.began + LONGEST_SECONDS - self._clock()))
            if frame is None or frame.at < self._open.began:
                return None
            self._shown.show(self._clock())
            return frame

    def note_throw(self, began: float) -> None:
        with self._lock:
            self._shown.throw(began)

    def follow(self, news: News) -> None:
        if not isinstance(news, Played | Published):
            return
        with self._lock:
            game = news.game
            self._dice_are_hidden = game is not None and not game.ended and not game.is_between_rounds
            has_moved = isinstance(news, Played) and bool(news.events)
            if has_moved or self._dice_are_hidden:
                self._open.end()
            must_tell = game is not None and self._plays_shown_dice(game)
        if must_tell:
            self._expose()

    def _refuse_if_hidden(self) -> None:
        if self._dice_are_hidden:
            raise Refused("dice_in_play", "the picture stays closed while hidden dice are in play")

    def _plays_shown_dice(self, game: Game) -> bool:
        """And the table has not been told."""
        return bool(self._shown and game.cup and not is_known(game, Known.DICE, game.cup.throw))
