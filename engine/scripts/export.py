"""A stored game as a script that plays to the same result. Dice that are still secret are written `?`."""

import json
from collections.abc import Sequence

from kinito.engine import events
from kinito.engine.actions import NameDrinker
from kinito.engine.dice import is_pair
from kinito.engine.disclosure import public_dice, revealed_dice
from kinito.engine.ledger.book import Ledger
from kinito.engine.refusals import Refused
from kinito.engine.rule_files import SHIPPED, load_rules, rules_as_changes
from kinito.engine.rules import Effect, RuleSet
from kinito.engine.state import Game
from kinito.engine.story import Outline, Story
from kinito.engine.totals import with_ledger
from kinito.engine.transitions import apply

# Lookalikes that fold to the same name, but neither split a list nor start a comment.
_SAFE_IN_NAMES = str.maketrans("#,;", "＃，；")
_ENDINGS: dict[events.Ending | None, str] = {
    events.Ending.LIFT: "levanta",
    events.Ending.GAVE_UP: "se rinde",
    events.Ending.OWNED_UP: "no llega",
}
_PLAYER_VERBS = {"joined": "entra", "left": "sale", "away": "ausente", "back": "vuelve"}


def write_script(story: Story) -> str:
    writer, first = _Writer(story), story.first
    lines = [f"reglas {_rules(first.rules)}", f"jugadores {writer.list_names([p.id for p in first.seated])}"]
    if first.holder != first.seated[0].id:
        lines.append(f"le toca {writer.names[first.holder]}")
    for step, before in zip(story.steps[1:], story.ledgers(), strict=False):
        writer.add(step, before)
    return "\n".join([*lines, *(line for _, line in writer.lines), ""])


def _rules(rules: RuleSet) -> str:
    if rules.name in SHIPPED and load_rules(rules.name) == rules:
        return rules.name
    return json.dumps(rules_as_changes(rules), ensure_ascii=False)


def _sequel(event: events.Thrown, step: Outline) -> str:
    if isinstance(step.events[0], events.ClaimUnheard):
        return " tras canto"
    return " tras pareja" * event.refunded + " de seguido" * event.continues


def _seats(game: Game) -> tuple[int, int | None, bool]:
    return game.holder, game.standing.by if game.standing else None, game.doubted_in is None


class _Writer:
    def __init__(self, story: Story) -> None:
        self.names = {player.id: player.name.translate(_SAFE_IN_NAMES) for player in story.last.players}
        self.lines: list[tuple[int | None, str]] = []  # with the throw that each is about
        self._dice = public_dice(story)
        self._revealed = revealed_dice(story)
        self._unread: set[int] = set()
        self._ledger = story.last.ledger
        self._lookup = story.lookup
        self._step_before = story.steps[0].id
        self._last_throw = 0
        self._throw_line = 0  # where that throw began

    def list_names(self, players: Sequence[int | None]) -> str:
        return ", ".join(self.names[player] if player else "" for player in players)

    def _numbered(self, verb: str, number: int, *players: int | None) -> str:
        return f"{verb} {number}, {self.list_names(players)}".strip()

    def _placed(self, verb: str, holder: int, claimant: int | None) -> str:
        return f"{verb} {self.names[holder]}" + (f", cantó {self.names[claimant]}" if claimant else "")

    def add(self, step: Outline, before: Ledger) -> None:
        self._ledger = before
        self._write(step)
        self._step_before = step.id

    def _write(self, step: Outline) -> None:
        written = len(self.lines)
        for event in step.events:
            if isinstance(event, events.Thrown):
                self._write_throw(event, f"tira {self._faces(event, step)}{_sequel(event, step)}")
            elif line := self._line(event, step):
                self.lines.append((None, line))
                if isinstance(event, events.Corrected):
                    return  # the rest follows from it
        for event in step.events:
            if isinstance(event, events.Revealed) and event.throw in self._unread:
                # With no line of its own it is an open duel's throw, which counts from when it is known.
                verb = "dados" if len(self.lines) > written else "tira"
                self.lines.append((None, f"{verb} {event.dice[0]} {event.dice[1]}"))
                self._unread.remove(event.throw)

    def _write_throw(self, event: events.Thrown, line: str) -> None:
        if event.throw <= self._last_throw:
            # A missed claim gives a throw that is already written to the next player, with its earlier rests.
            tail = self.lines[self._throw_line :]
            self.lines[self._throw_line :] = [(about, text) for about, text in tail if about is None]
        if not event.continues:
            self._throw_line = len(self.lines)
        self._last_throw = event.throw
        self.lines.append((event.throw, line))

    def _faces(self, event: events.Thrown, step: Outline) -> str:
        if event.doubt or step.asks_dice:
            self._unread.add(event.throw)
            return "nula"
        dice = self._dice.get(event.throw)
        # Whether a replaced pair was free hung on which die was kept, so the next line's "tras pareja" tells it.
        if dice is None or (step.in_duel and is_pair(dice) and event.throw not in self._revealed):
            return "?"
        return f"{dice[0]} {dice[1]}"

    def _seats_as_stored(self, event: events.DrinkerNamed, step: Outline) -> str:
        """A name may move the turn or end a doubt, and a stored game may have gone on as if it had not."""
        before, stored = self._lookup(self._step_before), self._lookup(step.id)
        if not (before and stored) or event.round != step.round - 1:
            return ""
        try:
            replayed, _ = apply(with_ledger(before.game, self._ledger), NameDrinker(event.player, event.round))
        except Refused:  # a damaged journal has lost that round
            return ""
        holder, claimant, is_sure = seats = _seats(stored.game)
        if seats == _seats(replayed):
            return ""
        return "\n" + self._placed("parece" if is_sure else "quizá", holder, claimant)

    def _unnamed_receiver(self, event: events.Claimed) -> int:
        course = self._ledger.course
        return course.claimant.player if course.claimant and course.in_duel else self._ledger.circle.after(event.player)

    def _are_several_owed(self, effect: Effect) -> bool:
        return sum(debt.effect is effect for debt in self._ledger.debts) > 1

    def _line(self, event: events.Event, step: Outline) -> str | None:
        match event:
            case events.Claimed(claim=claim, to=receiver, named=named):
                is_named = named or (claim.is_kinito and receiver != self._unnamed_receiver(event))
                return f"canta {claim}" + f" para {self.names[receiver]}" * is_named
            case events.Verdict(misread=None) | events.OpenVerdict(origin=events.Origin.CUP):
                return _ENDINGS.get(event.ending)
            case events.OpenVerdict(dice=dice, face=face):
                return f"tira {face}" if face else "se ve" if dice else "aparte"
            case events.TurnDoubted():
                return "duda"
            case events.DrinkerNamed(round=number, player=drinker):
                return self._numbered("bebe", number, drinker) + self._seats_as_stored(event, step)
            case events.ShowerNamed(round=number, player=player):
                return self._numbered("enseñó", number, player)
            case events.Attributed():
                return self._numbered("deduce", event.round, event.player, event.other, *event.claimants)
            case events.TurnInferred():
                return self._placed("parece" if event.sure else "quizá", event.holder, event.claimant)
            case events.RoundsMoved():
                return f"mueve {event.first}-{event.last}, {event.seats:+}"
            case events.DrinkMoved(drink=number, player=player):
                return self._numbered("pasa", number, player)
            case events.SpecialShown():
                return "enseña"
            case events.Redirected(to=receiver):
                return f"redirige {self.names[receiver]}"
            case events.RuletaSpun(face=face, player=player):
                shown = self._ledger.latest
                if shown and shown.player != player:  # a guess, in a game stored before those were left open
                    return f"{self._numbered('deduce', shown.number, player)}\ntira {face}"
                return f"tira {face}"
            case events.HandedOut(to=drinkers, round=number):
                suffix = f", ronda {number}" if number and self._are_several_owed(Effect.HAND_OUT) else ""
                return f"manda {self.list_names(drinkers)}{suffix}"
            case events.RuleMade(text=text, round=number):
                return f"norma {number}, {text}" if number and self._are_several_owed(Effect.RULE) else f"regla {text}"
            case events.Drank(player=player, why=events.Why.BREACH | events.Why.FINE as why):
                return f"{'falta' if why is events.Why.BREACH else 'multa'} {self.names[player]}"
            case events.TurnGiven(player=player, claimant=claimant):
                return self._placed("le toca", player, claimant)
            case events.Corrected(dice=dice, round=number):
                is_older = number and number < self._ledger.course.number - 1
                return f"corrige {dice[0]} {dice[1]}" + (f", ronda {number}" if is_older else "")
            case events.Voided() if event is step.events[0]:
                return "anula"
            case events.PlayerChanged(player=player, change=change) if change in _PLAYER_VERBS:
                return f"{_PLAYER_VERBS[change]} {self.names[player]}"
            case events.TableChanged(change="reseated") if whole := self._lookup(step.id):
                return f"asientos {self.list_names([player.id for player in whole.game.seated])}"
            case events.SeatsSet(order=order):
                return f"mesa {self.list_names(order)}"
        return None
