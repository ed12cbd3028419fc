"""What one stretch of speech asks of the referee, and how sure that is."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from kinito.engine.phrases import NOBODY, SPEAKER, Intent, Phrase
from kinito.engine.seating import find_player
from kinito.engine.state import Game
from kinito.firmware.inputs import Heard

NO_ONE, SOMEONE = 0, -1  # in place of a player's id: "nadie", and a name or a voice that was not made out
MOVES = (Intent.CLAIM, Intent.PASS_ON, Intent.GIVE_UP, Intent.SPECIAL, Intent.LIFT, Intent.NEW_ROUND)

_ONE_READING = 0.8  # of an order's chance, for its names to be taken without a question


@dataclass(frozen=True)
class Order:
    intent: Intent
    chance: float
    players: tuple[int, ...] = ()  # whom it names; of a hand-out, one for each drink
    rival: tuple[int, ...] | None = None  # other names that it may as well have been
    correcting: bool = False
    of_speaker: bool = False  # "yo"

    @property
    def is_in_doubt(self) -> bool:
        return self.rival is not None or SOMEONE in self.players

    @property
    def unclear_place(self) -> int:
        """Of the first name that is in doubt."""
        differ = (one != other for one, other in zip(self.players, self.rival or self.players, strict=True))
        return next(place for place, differs in enumerate(differ) if differs or self.players[place] == SOMEONE)


def order_in(heard: Heard, game: Game, speaker: Callable[[], int | None], names_mean: Intent) -> Order | None:
    """The likeliest, unless a move is likelier. A bare name counts towards the intent `names_mean`."""

    def intent_of(phrase: Phrase) -> Intent:
        return names_mean if phrase.intent is Intent.NAME else phrase.intent

    def player(name: str) -> int:
        if name == SPEAKER:
            return speaker() or SOMEONE
        found = find_player(game, name)
        return found.id if found else NO_ONE if name == NOBODY else SOMEONE

    intents: dict[Intent, float] = defaultdict(float)
    for one in heard.candidates:
        intents[intent_of(one.phrase)] += one.probability
    intent = max(intents, key=intents.__getitem__, default=None)
    if intent is None or intent in MOVES:
        return None
    meant = [one for one in heard.candidates if intent_of(one.phrase) is intent]
    readings: dict[tuple[int, ...], float] = defaultdict(float)
    for one in meant:
        names = one.phrase.targets or filter(None, [one.phrase.target])
        readings[tuple(map(player, names))] += one.probability / intents[intent]
    best, *others = sorted(readings, key=lambda players: -readings[players])
    # Readings of another length differ in a count, where no name would settle it: they only make it less sure.
    rivals = [players for players in others if len(players) == len(best)]
    share = sum(readings[players] for players in (best, *rivals))
    rival = rivals[0] if readings[best] < _ONE_READING * share else None
    phrase = meant[0].phrase
    return Order(intent, intents[intent] * share, best, rival, phrase.correcting, phrase.target == SPEAKER)
