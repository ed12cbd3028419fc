"""What the cup made of a recording, for a program and for a person. It holds hidden dice: the recording shows them."""

from collections.abc import Callable

from kinito.engine import events
from kinito.engine.codec import Json
from kinito.engine.state import Game
from kinito.firmware.inputs import Input
from kinito.firmware.news import News, Played, Published
from kinito.firmware.notices import Notice
from kinito.vision.tracking.events import Landed

_QUESTIONS = {
    "claim": "what was claimed?",
    "dice": "which dice were they?",
    "second_throw": "thrown again, or a claim missed?",
    "dice_changed": "other dice lie there: void the round?",
}


class Account:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._game: Game | None = None
        self._throws: list[Json] = []
        self._verdicts: list[Json] = []
        self._set_aside: list[Json] = []
        self._specials: list[Json] = []
        self._ruletas: list[Json] = []
        self._games: dict[int, Json] = {}  # by id
        self.lines: list[str] = []
        self.warnings: list[str] = []
        self.is_cut_short = False

    def as_json(self) -> Json:
        game = self._game
        question = game.question.kind.value if game and game.question else None
        return {
            "throws": self._throws,
            "verdicts": self._verdicts,
            "set_aside": self._set_aside,
            "specials": self._specials,
            "ruletas": self._ruletas,
            "question": question or ("drinker" if game and game.open_verdicts else None),
            "drinks": _score(game) if game else {},
            "games": list(self._games.values()),
            "cut_short": self.is_cut_short,
            "warnings": self.warnings,
        }

    def note_input(self, message: Input, _: float) -> bool:
        if isinstance(message, Landed):
            top = sorted([*message.thrown, *filter(None, [message.kept])]) if message.thrown else None
            self._throws.append({"at": self._now(), "top": top})
            self._write(f"dice at rest: {_faces(top) if top else f'unreadable ({message.doubt})'}")
        return False

    def follow(self, news: News) -> None:
        if isinstance(news, Notice):
            self._write(f"asks again: {' '.join([news.reason or news.kind, *news.claims])}")
        elif isinstance(news, Published) and news.view["game"]:
            game = self._game = news.game or self._game
            if game:
                told = self._games.setdefault(news.view["game"]["id"], {"at": self._now()})
                told |= {"rules": game.rules.name, "drinks": _score(game)}
        elif isinstance(news, Played):
            self._game = news.game
            for event in news.events:
                self._keep(event, news.game)
                if line := _told(event, news.game):
                    self._write(line)

    def _keep(self, event: events.Event, game: Game) -> None:
        match event:
            case events.SpecialShown(player=player, dice=dice, unsure=unsure):
                name = None if unsure else game.player(player).name
                self._specials.append({"at": self._now(), "player": name, "dice": list(dice)})
            case events.RuletaSpun(landed_on=loser):
                self._ruletas.append({"at": self._now(), "loser": game.player(loser).name})
            case events.Verdict() | events.OpenVerdict():
                self._keep_verdict(event, game)

    def _keep_verdict(self, event: events.Verdict | events.OpenVerdict, game: Game) -> None:
        told = {
            "at": self._now(),
            "claim": event.claim and str(event.claim),
            "claimant": game.player(event.claimant).name if isinstance(event, events.Verdict) else None,
            "loser": game.player(event.loser).name if isinstance(event, events.Verdict) else None,
            "dice": event.dice and list(event.dice),
            "truth": event.truth,
            "drinks": event.drinks,
            "ending": event.ending and event.ending.value,
        }
        (self._verdicts if event.ending else self._set_aside).append(told)

    def _now(self) -> float:
        return round(self._clock(), 2)

    def _write(self, line: str) -> None:
        self.lines.append(f"{minutes_and_seconds(self._clock())}  {line}")


def minutes_and_seconds(at: float) -> str:
    minutes, seconds = divmod(round(at, 1), 60)
    return f"{minutes:2.0f}:{seconds:04.1f}"


def _score(game: Game) -> dict[str, int]:
    return {player.name: player.drinks for player in game.players}


def _faces(dice: list[int] | tuple[int, ...]) -> str:
    return " and ".join(map(str, dice))


def _told(event: events.Event, game: Game) -> str | None:
    def name(player: int) -> str:
        return game.player(player).name

    match event:
        case events.Thrown(player=player, continues=False):
            return f"{name(player)} throws"
        case events.Claimed(player=player, claim=claim, to=to, passed=passed):
            return f"{name(player)} {'passes' if passed else 'claims'} {claim} to {name(to)}"
        case events.ClaimUnheard(player=player):
            return f"{name(player)}'s claim went unheard"
        case events.TurnDoubted():
            return "the cup is no longer sure whose turn it is"
        case events.Verdict() | events.OpenVerdict() if event.truth is not None and event.dice:
            ending = "" if isinstance(event, events.Verdict) else "; who drinks?"
            return f"{'VERDAD' if event.truth else 'MENTIRA'}: {event.claim}, with {_faces(event.dice)}{ending}"
        case events.OpenVerdict():
            return "the table settled that by itself: who drank?"
        case events.Drank(player=player, drinks=drinks):
            return f"{name(player)} drinks {drinks}"
        case events.KinitoSent(stake=stake):
            return f"a duel, for {stake}"
        case events.SpecialShown(player=player, effect=effect, unsure=unsure):
            return f"{'somebody' if unsure else name(player)} shows a special: {effect}"
        case events.Asked(question=question):
            return f"asks: {_QUESTIONS.get(question, question)}"
        case events.Undone():
            return "takes that back"
        case events.Voided():
            return "a new round"
    return None
