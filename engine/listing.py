"""The ledger as a table sees it: its rounds, and the offer to move those that the cup counted from a wrong seat."""

from itertools import islice

from kinito.engine.actions import CorrectDice, NameDrinker, NameShower
from kinito.engine.codec import Json, encode
from kinito.engine.events import Why
from kinito.engine.ledger import slips
from kinito.engine.ledger.book import Ledger
from kinito.engine.ledger.entries import Result, Round
from kinito.engine.state import Game

_FACTS = ("drinks", "origin", "ending", "claim", "truth", "dice", "worth", "misread", "duel", "throw", "effect", "text")
_NAMES = ("round", "kind", "player", "word", "other", "drinker", "drinker_word", "likely")
_OFFERED = 20  # rounds before the one that was put right


def list_rounds(game: Game) -> Json:
    ledger, water = game.ledger, _water_by_round(game.ledger)
    return {
        "rounds": [_row(game, played, water) for played in ledger.rounds],
        "drinks": [
            {"id": number, "round": drink.round, "why": drink.why.value, "player": drink.player}
            for number, drink in enumerate(ledger.loose, 1)
        ],
    }


def last_round(game: Game) -> Json | None:
    if not game.ledger.rounds:
        return None
    played = game.ledger.rounds[-1]
    may_be_water = played.drinker in dict(played.circle.limits)  # only then is the whole night counted
    return _row(game, played, _water_by_round(game.ledger) if may_be_water else {})


def _water_by_round(ledger: Ledger) -> dict[int, int]:
    return {one.round: one.water for one in ledger.servings() if one.why in (Why.VERDICT, Why.CORRECTION, Why.RULETA)}


def _row(game: Game, played: Round, water: dict[int, int]) -> Json:
    names = game.ledger.attribution(played.number)
    is_judged = played.dice and not played.effect
    can = {NameDrinker.tag: played.drinks, NameShower.tag: played.effect, CorrectDice.tag: is_judged}
    return {
        **{key: encode(getattr(names, key)) for key in _NAMES},
        **{key: encode(getattr(played, key)) for key in _FACTS},
        "face": played.face,
        "open": played.is_open,
        "water": water.get(played.number, 0),
        "can": [tag for tag, is_possible in can.items() if is_possible],
    }


def offer(game: Game) -> Json | None:
    """The slip is taken to begin at the round that was put right, unless no round follows it."""
    ledger, slip = game.ledger, game.ledger.slip
    if slip is None or slip.during != game.round:
        return None
    mended = ledger.find(slip.round)
    course = mended.course if mended else ledger.course._replace(anchored=False)
    earlier = _movable(list(islice(slips.counted_before(ledger, course), _OFFERED))[::-1], slip.seats)
    later = _movable(list(slips.counted_after(ledger, slip.round)), slip.seats)
    suggested = later or earlier[-slips.SUSPECTED :]
    if not suggested:
        return None
    numbers = [played.number for played, _ in suggested] + [slip.round] * bool(mended)
    score = {player.id: player.drinks for player in game.players}
    for played, moved in suggested:
        for drinker, drinks in ((played.drinker, -played.drinks), (moved.drinker, played.drinks)):
            if drinker:
                score[drinker] += drinks
    return {
        "seats": slip.seats,
        "round": mended and mended.number,
        "first": min(numbers),
        "last": max(numbers),
        "rounds": [_change(*pair) for pair in (*earlier, *later)],
        "score": {str(player): drinks for player, drinks in score.items()},
    }


def _movable(rounds: list[Round], seats: int) -> list[tuple[Round, Round]]:
    pairs = ((played, slips.moved(played, seats)) for played in rounds if played.kind is not Result.VOID)
    return [(played, moved) for played, moved in pairs if moved.player != played.player]


def _change(played: Round, moved: Round) -> Json:
    names = {"was": played.player, "now": moved.player, "drinker_was": played.drinker, "drinker_now": moved.drinker}
    return {"round": played.number, "drinks": played.drinks, **names}
