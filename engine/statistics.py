"""The end of the night. Places and awards are for those who stayed."""

from collections import Counter
from collections.abc import Iterator

from kinito.engine.codec import Json, encode
from kinito.engine.confessions import as_confession, as_they_stand, bluffs, boldest
from kinito.engine.disclosure import public_dice
from kinito.engine.events import BluffTold, Ending
from kinito.engine.ledger.book import Serving
from kinito.engine.ledger.entries import Result
from kinito.engine.ledger.naming import Attribution
from kinito.engine.seating import is_numbered
from kinito.engine.state import Game
from kinito.engine.story import Story


def summarise(story: Story) -> Json:
    game, ledger = story.last, story.last.ledger
    servings = sorted(ledger.servings(), key=lambda serving: (serving.round, serving.second))
    stayed = {player.id for player in game.seated}
    courses = [*(played.course for played in ledger.rounds), ledger.course]
    caught = list(_lies_caught(game))
    return {
        "rules": game.rules.name,
        "unit": game.unit.value,
        "ended": game.ended,
        "confessed": game.confessed,
        "seconds": story.steps[-1].second,
        "rounds": game.round - 1,
        "voided": sum(played.kind is Result.VOID for played in ledger.rounds),
        "ranking": list(_ranking(game, servings, caught)),
        "drinks": [serving._asdict() | {"why": serving.why.value} for serving in servings],
        "unheard_claims": sum(not said.claim for course in courses for said in course.said),
        "open_verdicts": [{"round": played.number, "drinks": played.drinks} for played in ledger.open_rounds],
        "table_rules": encode(game.table_rules),
        "best_catchers": _leaders([names.other for names in caught], stayed),
        "longest_duels": _longest_duels(game, stayed),
        **_confessions(story, stayed),
    }


def _lies_caught(game: Game) -> Iterator[Attribution]:
    for played in game.ledger.rounds:
        is_caught = played.on_holder is False and played.ending is not Ending.OPEN_KINITO
        if is_caught and played.player and (names := game.ledger.attribution(played.number)):
            yield names


def _ranking(game: Game, servings: list[Serving], caught: list[Attribution]) -> Iterator[Json]:
    catches, lies = Counter(names.other for names in caught), Counter(names.player for names in caught)
    for player in sorted(game.players, key=lambda player: (player.drinks, player.left)):
        if player.left and is_numbered(player) and not player.drinks:
            continue  # a seat that nobody sat in
        yield {
            "id": player.id,
            "name": player.name,
            "colour": player.colour,
            "left": player.left,
            "place": None if player.left else 1 + sum(other.drinks < player.drinks for other in game.seated),
            "drinks": player.drinks,
            "water": sum(serving.water for serving in servings if serving.player == player.id),
            "catches": catches[player.id],
            "caught": lies[player.id],
        }


def _longest_duels(game: Game, stayed: set[int]) -> list[Json]:
    duels: list[Json] = []
    for played in game.ledger.rounds:
        if played.duel and played.player and (names := game.ledger.attribution(played.number)):
            pair = (names.player, names.other) if played.on_holder is False else (names.other, names.player)
            if (players := [player for player in pair if player]) and stayed.issuperset(players):
                duels.append({"stake": played.drinks, "players": players, "loser": names.player})
    stake = max((duel["stake"] for duel in duels), default=0)
    return [duel for duel in duels if duel["stake"] == stake]


def _confessions(story: Story, stayed: set[int]) -> Json:
    game = story.last
    if not game.confessed:
        said = (event for step in story.steps for event in step.events if isinstance(event, BluffTold))
        best = as_confession(boldest(game, as_they_stand(game, said)))
        return {"best_liars": None, "confessions": None, "unjudged": None, "best_bluff": best}
    judged = list(bluffs(game, game.ledger.rounds, public_dice(story)))
    told = [bluff for bluff in judged if bluff]
    return {
        "best_liars": _leaders([bluff.player for bluff in told], stayed),
        "confessions": [as_confession(bluff) for bluff in told],
        "unjudged": len(judged) - len(told),
        "best_bluff": as_confession(boldest(game, told)),
    }


def _leaders(players: list[int | None], stayed: set[int]) -> list[int]:
    counts = Counter(player for player in players if player is not None and player in stayed)
    return sorted(player for player, count in counts.items() if count == max(counts.values()))
