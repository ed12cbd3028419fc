"""A table with no phone out seats itself: each player says their name, in the order of play."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from kinito.engine import actions, events
from kinito.engine.phrases import UNKNOWN_NAME, Intent
from kinito.engine.seating import is_numbered
from kinito.engine.state import MAX_SEATS, MIN_SEATS, Game, Player
from kinito.engine.talk.names import other_names
from kinito.engine.text import fold
from kinito.firmware.conversation.parties import SpokenTable, Voices
from kinito.firmware.inputs import Heard
from kinito.firmware.news import Guests, Played, Reply, Topic
from kinito.firmware.signals.announcer.script import names as known_names
from kinito.firmware.voice import likeness
from kinito.firmware.voice.recogniser import Voice

_CLEAR = 0.6  # the chance that a name or a request needs
_SAME_VOICE, _OTHER_VOICE = 2.0, -2.0  # log odds

# All in seconds.
_OFFER_AFTER = 1.5  # the start of the game, which is announced first
_LINE = {Topic.ROLL_OFFER: 2.0, Topic.ROLL_FIRST: 2.0, Topic.ROLL_NEXT: 3.0, Topic.ROLL_AGAIN: 1.2}  # the cup speaks
_LONGEST_NAME = 1.4
_SILENCE = 20.0  # ends it


@dataclass(frozen=True)
class _Guest:
    name: str | None  # None for one that the cup does not know
    voice: Voice | None


class RollCall:
    def __init__(self, table: SpokenTable, voices: Voices) -> None:
        self._table, self._voices = table, voices
        self._offer_at = math.inf
        self._game: Game | None = None  # while it lasts
        self._guests: list[_Guest] = []
        self._unclear: _Guest | None = None  # who has been asked to say it again
        self._speaks_until = -math.inf
        self._is_seating = False

    def follow(self, step: Played) -> None:
        if self._game:
            is_reseated = _names(step.game) != _names(self._game) and not self._is_seating
            self._game = step.game
            if is_reseated or any(isinstance(event, events.TableChanged) for event in step.events):
                self._close()  # a phone or the buttons have taken over
        if events.TableChanged("started") in step.events:
            self._offer_at = self._table.clock() + _OFFER_AFTER

    def tick(self, game: Game) -> None:
        now = self._table.clock()
        if self._game and (not game.is_between_rounds or now - self._speaks_until > _SILENCE):
            self.end(aloud=game.is_between_rounds)
        elif now >= self._offer_at:
            self._offer_at = math.inf
            if _can_begin(game):
                self._say(Topic.ROLL_OFFER, game)

    def hear(self, heard: Heard, began: float, game: Game, is_faint: bool) -> bool:
        """While it lasts, it takes all speech."""
        chances: dict[tuple[Intent, str | None], float] = defaultdict(float)
        for one in heard.candidates:
            chances[one.phrase.intent, one.phrase.target] += one.probability
        intent, name = next((said for said, chance in chances.items() if chance >= _CLEAR), (None, None))
        may_be_the_cup = began < self._speaks_until
        if self._game is None:
            if intent is Intent.ROLL_CALL and not (is_faint or may_be_the_cup):
                self._begin(game)
            return intent is Intent.ROLL_CALL
        taken = [fold(player.name) for player in game.seated]
        if is_faint:
            return True
        if intent is Intent.INTRODUCTION and name and name != UNKNOWN_NAME and fold(name) not in taken:
            self._admit(_Guest(name, heard.voice), game)
        elif intent is Intent.UNDO and self._guests:
            self._guests.pop()
            self._say(Topic.ROLL_AGAIN, self._seat(game))
        elif may_be_the_cup:
            pass
        elif intent is Intent.ALL_HERE:
            self.end(aloud=True)
        elif not any(_log_odds(heard.voice, guest.voice) > _SAME_VOICE for guest in self._guests):
            self._hear_a_stranger(heard, intent, game)
        return True

    def end(self, aloud: bool = False) -> None:
        """Whoever has answered is the table, if that makes one."""
        game, guests, self._offer_at = self._game, self._guests, math.inf
        if game is None:
            return
        self._close()
        if len(guests) >= MIN_SEATS:
            seats = tuple(actions.Seat(player.name, player.id) for player in game.seated[: len(guests)])
            game = self._table.apply(actions.SetSeats(seats)).game.blinded()
            for player, guest in zip(game.seated, guests, strict=True):
                if guest.voice:
                    self._voices.enrol(player.id, guest.voice)
        if aloud:
            self._table.tell(Reply(Topic.ROLL_DONE, game))

    def _begin(self, game: Game) -> None:
        if not _can_begin(game):
            self._table.tell(Reply(Topic.CANNOT, game))
            return
        if game.holder != game.seated[0].id:
            game = self._table.apply(actions.GiveTurn(game.seated[0].id)).game.blinded()
        self._game, self._guests, self._unclear, self._offer_at = game, [], None, math.inf
        self._table.tell(Guests(tuple(name for name, _ in known_names().values())))
        self._say(Topic.ROLL_FIRST, game)

    def _close(self) -> None:
        self._game = None
        self._table.tell(Guests(()))

    def _hear_a_stranger(self, heard: Heard, intent: Intent | None, game: Game) -> None:
        """A bare name that the cup does not know sounds like any talk, so it counts once it has been said twice."""
        if intent is Intent.INTRODUCTION:
            self._admit(_Guest(None, heard.voice), game)
        elif intent in (None, Intent.NAME) and heard.seconds <= _LONGEST_NAME:
            if self._unclear and _log_odds(heard.voice, self._unclear.voice) > _OTHER_VOICE:
                self._admit(_Guest(None, heard.voice), game)
            else:
                self._unclear = _Guest(None, heard.voice)
                self._say(Topic.ROLL_AGAIN, game)

    def _admit(self, guest: _Guest, game: Game) -> None:
        self._guests.append(guest)
        game = self._seat(game)
        if len(self._guests) == MAX_SEATS:
            self.end(aloud=True)
        else:
            self._say(Topic.ROLL_NEXT, game, game.seated[len(self._guests) - 1].id)

    def _seat(self, game: Game) -> Game:
        """The seats of those who have not answered yet keep their numbers."""
        self._unclear, self._is_seating = None, True
        try:
            if len(self._guests) > len(game.seated):
                game = self._table.apply(actions.Join(actions.Profile(f"Jugador {len(self._guests)}"))).game
            names = [f"Jugador {place + 1}" for place in range(len(game.seated))]
            for place, guest in enumerate(self._guests):
                names[place] = guest.name or _colour_of(game.seated[place])
            seats = tuple(actions.Seat(name, player.id) for name, player in zip(names, game.seated, strict=True))
            return self._table.apply(actions.SetSeats(seats)).game.blinded()
        finally:
            self._is_seating = False

    def _say(self, topic: Topic, game: Game, *players: int) -> None:
        self._speaks_until = self._table.clock() + _LINE[topic]
        self._table.tell(Reply(topic, game, players))


def _can_begin(game: Game) -> bool:
    return game.round == 1 and game.is_between_rounds and all(map(is_numbered, game.seated))


def _names(game: Game) -> list[str]:
    return [player.name for player in game.seated]


def _colour_of(player: Player) -> str:
    """ "El azul", which is never somebody's name as "Rosa" is."""
    return other_names([player])[len(player.nicknames)][0].capitalize()


def _log_odds(voice: Voice | None, earlier: Voice | None) -> float:
    if voice is None or earlier is None:
        return 0.0
    sums = np.asarray(earlier, np.float32)
    return float(likeness.log_odds(voice, sums, 1, likeness.centre(sums + voice, 2)))
