"""What the cup made of a recording, for a program and for a person. It holds hidden dice: the recording shows them."""

from collections.abc import Callable

from kinito.engine import events
from kinito.engine.codec import Json
from kinito.engine.state import Game
from kinito.firmware.inputs import Input
from kinito.firmware.news import News, Played, Published
from kinito.firmware.notices import Notice
from kinito.firmware.replay.results import Results
from kinito.vision.tracking.events import Landed

_QUESTIONS = {
    "claim": "what was claimed?",
    "dice": "which dice were they?",
    "second_throw": "thrown again, or a claim missed?",
    "dice_changed": "other dice lie there: void the round?",
}
_WHY = {events.Why.FINE: ", as a fine", events.Why.BREACH: ", for a breach", events.Why.HAND_OUT: ", handed out"}


class Account:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._game: Game | None = None
        self._game_id = 0
        self._games: dict[int, Game] = {}  # by id, each as it last stood
        self._began: dict[int, float] = {}
        self._throws: list[Json] = []
        self._results = Results()
        self.lines: list[str] = []
        self.warnings: list[str] = []
        self.is_cut_short = False

    def as_json(self) -> Json:
        game = self._game
        question = game.question.kind.value if game and game.question else None
        return {
            "throws": self._throws,
            **self._results.as_json(self._games),
            "question": question or ("drinker" if game and game.open_verdicts else None),
            "drinks": _score(game) if game else {},
            "games": [
                {"at": self._began[game_id], "rules": each.rules.name, "drinks": _score(each)}
                for game_id, each in self._games.items()
            ],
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
        elif isinstance(news, Published) and news.view["game"] and (game := news.game or self._game):
            self._seat(news.view["game"]["id"], game)
        elif isinstance(news, Played):
            self._follow_step(news)

    def _follow_step(self, step: Played) -> None:
        self._game = step.game
        if events.TableChanged("started") in step.events:
            if self._games:
                self._write(f"a new game: {', '.join(player.name for player in step.game.players)}")
            self._seat(step.state, step.game)
        self._results.note(step.events, self._game_id, step.game, self._now())
        for line in filter(None, (_in_words(event, step.game) for event in step.events)):
            self._write(line)

    def _seat(self, game_id: int, game: Game) -> None:
        """Only the view says which game is on the table, since an older one may be opened again."""
        self._game_id, self._game, self._games[game_id] = game_id, game, game
        self._began.setdefault(game_id, self._now())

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


def _in_words(event: events.Event, game: Game) -> str | None:
    def name(player: int | None) -> str:
        return next((one.name for one in game.players if one.id == player), "nobody")

    match event:
        case events.Thrown(player=player, continues=False):
            return f"{name(player)} throws"
        case events.Claimed(player=player, claim=claim, to=to, passed=passed):
            return f"{name(player)} {'passes' if passed else 'claims'} {claim} to {name(to)}"
        case events.ClaimUnheard(player=player):
            return f"{name(player)}'s claim went unheard"
        case events.TurnDoubted():
            return "the cup is no longer sure whose turn it is"
        case events.Verdict(ending=events.Ending.OWNED_UP, loser=loser):
            return f"{name(loser)} owns up"
        case events.OpenVerdict(ending=events.Ending.OWNED_UP):
            return "somebody owns up; who drinks?"
        case events.Verdict() | events.OpenVerdict() if event.truth is not None and event.dice:
            ending = "" if isinstance(event, events.Verdict) else "; who drinks?"
            return f"{'VERDAD' if event.truth else 'MENTIRA'}: {event.claim}, with {_faces(event.dice)}{ending}"
        case events.OpenVerdict(ending=None, face=None):
            return "the table settled that by itself: who drank?"
        case events.OpenVerdict():
            return "who drinks?"
        case events.Drank(player=player, drinks=drinks) if drinks < 0:
            return f"{name(player)} is let off {-drinks}"
        case events.Drank(player=player, drinks=drinks, why=why):
            return f"{name(player)} drinks {drinks}{_WHY.get(why, '')}"
        case events.DrinkerNamed(round=number, player=player):
            return f"is told that {name(player)} drank in round {number}"
        case events.TurnGiven(player=player):
            return f"is told that {name(player)} has the cup"
        case events.Attributed(round=number, was=was, drinker=drinker) if drinker != was:
            return f"now thinks that {name(drinker) if drinker else 'somebody else'} drank in round {number}"
        case events.TurnInferred(holder=holder, moved=True):
            return f"now thinks that {name(holder)} has the cup"
        case events.Corrected(dice=dice):
            return f"is told that the dice were {_faces(dice)}"
        case events.Revised():
            return "thinks again"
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
