"""Which light and sound each piece of news gets."""

from kinito.engine import events
from kinito.engine.rules import Effect
from kinito.firmware.news import Alert, News, Played, Published, Reply, Topic
from kinito.firmware.notices import Notice
from kinito.firmware.signals.signaller import Signal, Signaller

_SPECIALS = {Effect.HAND_OUT: Signal.HAND_OUT, Effect.RULE: Signal.RULE, Effect.RULETA: Signal.RULETA}


class Cues:
    def __init__(self, signaller: Signaller, sound_faults: bool = True) -> None:
        self._signaller, self._sound_faults = signaller, sound_faults

    def follow(self, news: News) -> None:
        signaller = self._signaller
        match news:
            case Played() if cue := cue_for(news):
                signaller.play(*cue)
            case Notice() | Reply(topic=Topic.CANNOT | Topic.WHO | Topic.WHICH | Topic.ROLL_AGAIN):
                signaller.play(Signal.AGAIN)
            case Alert() if self._sound_faults or news is not Alert.FAULT:
                signaller.play(Signal(news))
            case Published(view, game, paused, quiet):
                signaller.quiet = quiet
                signaller.rest(game.player(game.holder).colour if game and not paused else None)
                signaller.attention(bool(game and (game.question or view["game"]["doubt"])))


def cue_for(step: Played) -> tuple[Signal, float] | None:
    """The signal of the last event that has one, and how high on the ladder a claim is, from 0 to 1."""
    rules = step.game.rules
    for event in reversed(step.events):
        if isinstance(event, events.Claimed):
            return Signal.HEARD, rules.height(event.claim.rung) / max(1, len(rules.ladder) - 1)
        if signal := _signal(event):
            return signal, 0
    return None


def _signal(event: events.Event) -> Signal | None:
    match event:
        case events.OpenVerdict(truth=None, ending=None):
            return Signal.ATTENTION
        case events.Verdict(truth=None) | events.OpenVerdict(truth=None):
            return Signal.DUEL_LOST
        case events.Verdict(truth=truth) | events.OpenVerdict(truth=truth):
            return Signal.TRUTH if truth else Signal.LIE
        case events.KinitoSent() | events.Redirected():
            return Signal.KINITO
        case events.SpecialShown(effect=effect):
            return _SPECIALS.get(effect, Signal.SPECIAL)
        case events.RuletaSpun():
            return Signal.RULETA
        case events.Thrown(doubt=doubt) if doubt:
            return Signal.ATTENTION
        case events.Thrown(continues=False):
            return Signal.THROWN
        case events.Asked() | events.Peeked():
            return Signal.ATTENTION
        case events.NothingToShow():
            return Signal.AGAIN
        case events.Undone() | events.Dismissed() | events.TurnGiven():
            return Signal.UNDONE
        case events.Voided():
            return Signal.NEW_ROUND
        case events.PlayerChanged(change="joined" | "left") | events.SeatsSet() | events.DrinkerNamed():
            return Signal.SEATS
        case events.ShowerNamed() | events.HandedOut() | events.DrinkMoved() | events.RoundsMoved():
            return Signal.SEATS
        case events.PlayerChanged(change="away" | "back") | events.Drank(why=events.Why.FINE | events.Why.BREACH):
            return Signal.SEATS
        case events.TableChanged(change="started"):
            return Signal.READY
    return None
