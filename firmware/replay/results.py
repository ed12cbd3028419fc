"""Each result of a replay: as the cup told it at that moment, and with whatever differs on the final scoreboard."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from kinito.engine import events
from kinito.engine.codec import Json
from kinito.engine.ledger.entries import Result
from kinito.engine.state import Game

KEYS = ("verdicts", "set_aside", "specials", "ruletas", "given")
_TAKEN_BACK: Json = {"claimant": None, "loser": None, "player": None, "drinks": 0}


class _About(StrEnum):
    VERDICT = "verdict"
    SPECIAL = "special"
    RULETA = "ruleta"
    DRINK = "drink"


@dataclass(frozen=True)
class _Told:
    key: str  # one of KEYS
    about: _About
    number: int  # of its round; or of the drink, among those that people gave
    entry: Json


class Results:
    def __init__(self) -> None:
        self._told: list[tuple[int, _Told]] = []  # each with its game's id

    def note(self, happened: tuple[events.Event, ...], game_id: int, game: Game, at: float) -> None:
        """A verdict on corrected dice is no new result: it changes the one that was told."""
        if not any(isinstance(event, events.Corrected) for event in happened):
            self._told += [(game_id, told) for event in happened for told in _told(event, game, at)]

    def as_json(self, games: Mapping[int, Game]) -> dict[str, list[Json]]:
        """`games` are as they stand now, by id. Of two results in one place, the first was taken back."""
        standing = {(game_id, told.about, told.number): told for game_id, told in self._told}
        found: dict[str, list[Json]] = {key: [] for key in KEYS}
        for game_id, told in self._told:
            now = _now(told, games[game_id]) if standing[game_id, told.about, told.number] is told else None
            changed = (now or _TAKEN_BACK).items()
            final = {key: value for key, value in changed if key in told.entry and told.entry[key] != value}
            final |= {} if now else {"undone": True}
            found[told.key].append(told.entry | {"final": final} if final else told.entry)
        return found


def _name(game: Game, player: int | None) -> str | None:
    return next((one.name for one in game.players if one.id == player), None)


def _told(event: events.Event, game: Game, at: float) -> Iterator[_Told]:
    ended = game.ledger.course.number - 1
    match event:
        case events.SpecialShown(player=player, dice=dice, unsure=unsure):
            entry = {"at": at, "player": None if unsure else _name(game, player), "dice": list(dice)}
            yield _Told("specials", _About.SPECIAL, ended, entry)
        case events.RuletaSpun(landed_on=loser):
            yield _Told("ruletas", _About.RULETA, ended, {"at": at, "loser": _name(game, loser)})
        case events.OpenVerdict(origin=events.Origin.RULETA, face=int()):
            yield _Told("ruletas", _About.RULETA, ended, {"at": at, "loser": None})
        case events.Verdict() | events.OpenVerdict():
            yield _told_verdict(event, game, at)
        case events.HandedOut(to=players):
            yield from _told_drinks(players, events.Why.HAND_OUT, game, at)
        case events.Drank(player=player, why=events.Why.FINE | events.Why.BREACH as why):
            yield from _told_drinks((player,), why, game, at)


def _told_verdict(event: events.Verdict | events.OpenVerdict, game: Game, at: float) -> _Told:
    entry = {
        "at": at,
        "claim": event.claim and str(event.claim),
        "claimant": _name(game, event.claimant) if isinstance(event, events.Verdict) else None,
        "loser": _name(game, event.loser) if isinstance(event, events.Verdict) else None,
        "dice": event.dice and list(event.dice),
        "truth": event.truth,
        "drinks": event.drinks,
        "ending": event.ending and event.ending.value,
    }
    is_a_ruleta = isinstance(event, events.OpenVerdict) and event.origin is events.Origin.RULETA
    about = _About.RULETA if is_a_ruleta else _About.VERDICT
    return _Told("verdicts" if event.ending else "set_aside", about, event.round, entry)


def _told_drinks(players: tuple[int, ...], why: events.Why, game: Game, at: float) -> Iterator[_Told]:
    for number, player in enumerate(players, len(game.ledger.loose) - len(players)):
        yield _Told("given", _About.DRINK, number, {"at": at, "why": why.value, "player": _name(game, player)})


def _now(told: _Told, game: Game) -> Json | None:
    """What the ledger says of it, or None if it is no longer there."""
    ledger = game.ledger
    if told.about is _About.DRINK:
        return {"player": _name(game, ledger.loose[told.number].player)} if told.number < len(ledger.loose) else None
    played, named = ledger.find(told.number), ledger.attribution(told.number)
    kind = Result.VERDICT if told.about is _About.VERDICT else Result.SPECIAL
    if played is None or named is None or played.kind is not kind:
        return None
    if told.about is _About.SPECIAL:
        return {"player": _name(game, named.player)}
    drinks = played.drinks if named.drinker or played.is_open else 0  # somebody said that nobody drank
    drinker = {"loser": _name(game, named.drinker), "drinks": drinks}
    if told.about is _About.RULETA:
        return drinker if played.drinks else None
    claimant = None if played.on_holder is None else named.other if played.on_holder else named.player
    return {
        "claimant": _name(game, claimant),
        **drinker,
        "dice": played.dice and list(played.dice),
        "truth": played.truth,
    }
