"""Takes what is said to the referee: it acts, asks back or lets it pass as talk.

`orders.py` reads an order from the ear's candidates, and `meanings.py` says what it would do to the game. This file
keeps what depends on time: the cup's open question, orders that must wait, and what has only just been said.
"""

import math
from dataclasses import dataclass, replace

from kinito.engine import actions, events
from kinito.engine.phrases import Intent
from kinito.engine.refusals import Refused
from kinito.engine.specials import HANDED_OUT
from kinito.engine.state import Game
from kinito.engine.transitions import apply
from kinito.firmware.conversation.meanings import Ages, Unmoved, hand_out_owed, meaning
from kinito.firmware.conversation.orders import SOMEONE, Order, order_in
from kinito.firmware.conversation.parties import SpokenTable, Voices
from kinito.firmware.conversation.roll_call import RollCall
from kinito.firmware.inputs import Heard
from kinito.firmware.news import News, Played, Published, Reply, Topic
from kinito.firmware.voice.nearness import Nearness

# The chance that speech needs: to be asked for again, to be answered or taken as an answer, and to move something.
_WORTH_ASKING, _EXPECTED, _UNPROMPTED = 0.2, 0.5, 0.75
_HALF_HEARD = 0.3
_MOST_ASKED = 2  # times in a row

# All in seconds.
_ANSWER = 12.0  # from the start of the cup's question
_STILL_ASKING = 4.0  # a claim as soon as this after the question has crossed with it, and leaves it open
_EITHER_OR = 2.2  # in which the cup itself is saying the two names
_ECHO = 5.0  # in which the same order again is the cup's reply, or a chorus
_BREATH = 2.0  # between the parts of a hand-out
_PATIENCE = {Intent.HAND_OUT: 8.0, Intent.AWAY: 120.0}  # of an order that cannot be carried out yet

_QUESTIONS = {Intent.ASK_CLAIM: Topic.CLAIM, Intent.ASK_TURN: Topic.TURN, Intent.ASK_SCORE: Topic.SCORE}
_SEATING = (Intent.TURN, Intent.AWAY, Intent.BACK)
_WHO_DRANK = Order(Intent.DRINKER, 1, (SOMEONE,))
_DRINKS = (events.Verdict, events.OpenVerdict, events.RuletaSpun, events.SpecialShown, events.HandedOut)
_INFERENCES = (events.TurnInferred, events.Attributed)


@dataclass(frozen=True)
class _Asked:
    """The cup wants a name, to complete this order."""

    order: Order
    at: float
    since: float  # when the order was first given
    times: int = 0  # that it has asked back
    is_answered: bool = False  # "no, Ana" may still follow


class Conversation:
    def __init__(self, table: SpokenTable, voices: Voices) -> None:
        self._table, self._voices = table, voices
        self._game: Game | None = None  # blinded; None while nothing is played
        self._roll_call = RollCall(table, voices)
        self._forget()

    def _forget(self) -> None:
        self._nearness = Nearness()
        self._asked: _Asked | None = None
        self._waiting: list[tuple[Order, float]] = []
        self._shares: tuple[int, ...] = ()  # of a hand-out that is not whole
        self._echoes: dict[tuple[Intent, tuple[int, ...]], float] = {}
        self._drink_at = self._move_at = self._shared_at = -math.inf

    def follow(self, news: News) -> None:
        if isinstance(news, Published):
            self._game = None if news.paused else news.game
        if not isinstance(news, Played):
            return
        now, self._game = self._table.clock(), None if news.game.ended else news.game
        self._roll_call.follow(news)
        for event in news.events:
            if event == events.TableChanged("started"):
                self._forget()
            is_fine = isinstance(event, events.Drank) and event.why in (events.Why.FINE, events.Why.BREACH)
            if is_fine or isinstance(event, (*_DRINKS, events.DrinkerNamed)):
                self._drink_at = now
            if isinstance(event, events.OpenVerdict):
                self._asked = _Asked(_WHO_DRANK, now, now)
            elif isinstance(event, events.Claimed) and self._asked and now - self._asked.at < _STILL_ASKING:
                pass
            elif isinstance(event, (*_DRINKS, events.DrinkerNamed, events.Claimed, events.Undone)):
                self._asked = None
            if isinstance(event, events.HandedOut | events.Undone):
                self._shares, self._waiting = (), []
        if news.events and not isinstance(news.events[0], _INFERENCES):
            self._move_at = now

    def dice_moved(self) -> None:
        self._roll_call.end()

    def tick(self) -> None:
        if (game := self._game) is None:
            return
        now = self._table.clock()
        self._roll_call.tick(game)
        waiting, self._waiting = self._waiting, []
        for order, since in waiting:
            if now - since < _PATIENCE[order.intent]:
                self._carry_out(order, since)
        if self._shares and now - self._shared_at > _ANSWER + _BREATH:
            self._shares = ()
        is_unasked = not (self._asked and self._asked.at > self._shared_at)
        if self._shares and is_unasked and now - self._shared_at > _BREATH and hand_out_owed(game) is not None:
            self._asked = _Asked(Order(Intent.HAND_OUT, 1, (SOMEONE,)), now, now)
            self._reply(Topic.WHO_ELSE, *self._shares)

    def hear(self, heard: Heard, began: float) -> bool:
        """Whether it was said to the referee, and so is no part of the play."""
        if (game := self._game) is None:
            return False
        self._nearness.note(heard)
        is_faint = self._nearness.is_faint(heard)
        if self._roll_call.hear(heard, began, game, is_faint):
            return True
        asked = self._asked if self._asked and 0 <= began - self._asked.at < _ANSWER else None
        is_correcting = any(one.phrase.correcting for one in heard.candidates[:1])
        if asked and asked.is_answered and not is_correcting:
            asked = None

        def speaker() -> int | None:
            return self._voices.speaker(heard.voice) if heard.voice else None

        order = order_in(heard, game, speaker, asked.order.intent if asked else Intent.NAME)
        if order is None:
            return False
        if self._is_an_echo(order, began):
            return order.chance >= _EXPECTED
        if asked and order.intent is asked.order.intent:
            return self._answer(asked, order, began, is_faint)
        if is_faint:
            return False
        if order.chance < (_EXPECTED if self._is_to_be_expected(order, began) else _UNPROMPTED):
            self._doubt_the_turn(order, began)
            return False
        if topic := _QUESTIONS.get(order.intent):
            self._expect_an_echo(order.intent)
            self._expect_an_echo(Intent.TURN, *[game.holder] * (topic is Topic.TURN))
            self._reply(topic)
            return True
        return self._take(_as_a_share(order, game), began)

    def _is_to_be_expected(self, order: Order, began: float) -> bool:
        """It costs nothing, or a drink has just been told. Talk hardly ever sounds even half like these."""
        is_about_a_drink = order.intent in (Intent.DRINKER, Intent.UNDO, Intent.HAND_OUT)
        return order.intent in (*_QUESTIONS, Intent.BACK) or (is_about_a_drink and began - self._drink_at < _ANSWER)

    def _doubt_the_turn(self, order: Order, began: float) -> None:
        """A half-heard order moves nothing, but the table may have obeyed it."""
        game = self._playing()
        is_likely = order.intent in _SEATING and order.chance >= _HALF_HEARD and not order.of_speaker
        if is_likely and not order.is_in_doubt and isinstance(meaning(order, game, self._ages(began)), list):
            self._table.apply(actions.DoubtTurn())

    def _answer(self, asked: _Asked, answer: Order, began: float, is_faint: bool) -> bool:
        wanted = asked.order
        if wanted.rival and began - asked.at < _EITHER_OR:
            return answer.chance >= _EXPECTED
        if answer.chance < _WORTH_ASKING or is_faint:
            return False
        if answer.chance < _EXPECTED:
            if not asked.is_answered:
                self._ask(wanted, asked.since, asked.times)
            return False
        if len(wanted.players) > len(answer.players) == 1:  # one name of a hand-out
            place = wanted.unclear_place
            before, after = wanted.players[:place], wanted.players[place + 1 :]
            alike = wanted.players[place]
            after = tuple(answer.players[0] if one == alike != SOMEONE else one for one in after)
            rival = answer.rival and (*before, *answer.rival, *after)
            answer = replace(answer, players=(*before, *answer.players, *after), rival=rival)
        self._asked = None
        answer = replace(answer, correcting=answer.correcting or wanted.correcting)
        is_taken = self._take(answer, asked.since, asked.times)
        if self._asked is None and answer.intent is not Intent.HAND_OUT:
            self._asked = _Asked(Order(answer.intent, 1, (SOMEONE,)), self._table.clock(), began, is_answered=True)
        return is_taken

    def _take(self, order: Order, began: float, times_asked: int = 0) -> bool:
        if not order.is_in_doubt:
            return self._carry_out(self._with_earlier_shares(order), began)
        game = self._playing()
        meanings = [meaning(replace(order, players=one), game, self._ages(began)) for one in _readings(order, game)]
        if not any(isinstance(one, list) for one in meanings):
            return False
        if order.of_speaker and order.intent in _SEATING:
            return False  # "me toca" and "voy al baño" are said to friends, and the order of play will show it
        # "Ana" or "Hanna", where it is Ana already: that is somebody agreeing.
        if not (order.rival and Unmoved.ALREADY_SO in meanings and not order.correcting):
            self._ask(order, began, times_asked)
        return True

    def _ask(self, order: Order, began: float, times_asked: int) -> None:
        if times_asked >= _MOST_ASKED:
            return
        place = order.unclear_place
        names = order.players[place], (order.rival or order.players)[place]
        self._asked = _Asked(order, self._table.clock(), began, times_asked + 1)
        if min(names) > 0:
            self._reply(Topic.WHICH, *names)
        else:
            self._reply(Topic.WHO)

    def _with_earlier_shares(self, order: Order) -> Order:
        earlier = self._shares
        is_said_again = len(order.players) > len(earlier) and order.players[: len(earlier)] == earlier
        if order.intent is not Intent.HAND_OUT or order.correcting or is_said_again:
            return order
        return replace(order, players=(*earlier, *order.players)[:HANDED_OUT])

    def _carry_out(self, order: Order, began: float) -> bool:
        game = self._playing()
        meant = meaning(order, game, self._ages(began))
        if meant is Unmoved.TALK:
            return False
        if order.intent is Intent.HAND_OUT and len(order.players) < HANDED_OUT:
            self._shares, self._shared_at = order.players, self._table.clock()
        elif meant is Unmoved.NOT_YET:
            self._waiting.append((order, began))
        elif isinstance(meant, list):
            self._play(meant, game)
            self._expect_an_echo(order.intent, *order.players)
        return True

    def _play(self, moves: list[actions.Action], game: Game) -> None:
        """All or none."""
        try:
            for move in moves if len(moves) > 1 else ():
                game = apply(game, move)[0]
            for move in moves:
                self._table.apply(move, aloud=True)
        except Refused:
            self._reply(Topic.CANNOT)

    def _expect_an_echo(self, intent: Intent, *players: int) -> None:
        now = self._table.clock()
        self._echoes = {said: at for said, at in self._echoes.items() if now - at < _ECHO}
        self._echoes[_echo_of(intent, players)] = now

    def _is_an_echo(self, order: Order, began: float) -> bool:
        return began - self._echoes.get(_echo_of(order.intent, order.players), -math.inf) < _ECHO

    def _ages(self, began: float) -> Ages:
        return Ages(began - self._drink_at, began - self._move_at)

    def _reply(self, topic: Topic, *players: int) -> None:
        self._table.tell(Reply(topic, self._playing(), players))

    def _playing(self) -> Game:
        assert self._game is not None
        return self._game


def _echo_of(intent: Intent, players: tuple[int, ...]) -> tuple[Intent, tuple[int, ...]]:
    return Intent.FINE if intent is Intent.BREACH else intent, players


def _readings(order: Order, game: Game) -> list[tuple[int, ...]]:
    """All that an order in doubt may have named."""
    either = [order.players, *filter(None, [order.rival])]
    return [tuple(who.id if one == SOMEONE else one for one in names) for names in either for who in game.seated]


def _as_a_share(order: Order, game: Game) -> Order:
    """Just after "mandas tres", "bebe Ana" gives one of the three."""
    is_due = game.is_between_rounds and hand_out_owed(game) == game.round - 1
    is_share = is_due and order.intent is Intent.DRINKER and not order.correcting
    return replace(order, intent=Intent.HAND_OUT) if is_share else order
