"""A real table and its conversation, with a clock that a test moves."""

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.engine.phrases import Phrase
from kinito.engine.rule_files import load_rules
from kinito.firmware.conversation.conversation import Conversation
from kinito.firmware.health import Health, Part, Status
from kinito.firmware.inputs import Candidate, Heard
from kinito.firmware.news import Reply
from kinito.firmware.settings import Settings
from kinito.firmware.table.table import Table


def _raise(error):
    raise error


class Talking:
    def __init__(self, data, names=("Ana", "Bea", "Caro", "Dani")):
        self.now, self.news, self.enrolled = 100.0, [], {}
        self.table = Table(Settings(), data, Health(), lambda: self.now, {}, _raise)
        self.table.health.report(Part.CAMERA, Status.OK)
        self.conversation = Conversation(self.table, self)
        self.table.subscribe(self.conversation.follow, self.news.append)
        self.table.start(load_rules("sumas"), actions.Start(tuple(map(actions.Profile, names))))

    def speaker(self, voice):
        return next((player for player, known in self.enrolled.items() if known == voice), None)

    def enrol(self, player, voice):
        self.enrolled[player] = voice

    @property
    def game(self):
        return self.table.keeper.game

    @property
    def drinks(self):
        return {player.name: player.drinks for player in self.game.players if player.drinks}

    @property
    def replies(self):
        return [(news.topic, *news.players) for news in self.news if isinstance(news, Reply)]

    def wait(self, seconds):
        for _ in range(round(seconds * 2)):
            self.now += 0.5
            self.conversation.tick()

    def do(self, *moves):
        for move in moves:
            self.table.apply(move)

    def claim(self, rung="nueve", dice=(2, 5)):
        self.do(actions.Throw(dice), actions.MakeClaim(Claim(rung)))

    def lie(self, sure=True):
        """The holder is caught. Unless `sure`, the cup asks who that was."""
        self.do(*[actions.InferTurn(self.game.holder, sure=False)] * (not sure))
        self.claim()
        self.do(actions.Lift())

    def hear(self, chances, after=3.0, loudness=15.0, voice=None, seconds=0.6):
        self.wait(after)
        candidates = tuple(Candidate(*one) for one in chances.items())
        return self.conversation.hear(Heard(candidates, seconds, loudness, voice), self.now)

    def say(self, intent, target=None, chance=0.95, correcting=False, targets=(), **how):
        return self.hear({Phrase(intent, target=target, correcting=correcting, targets=targets): chance}, **how)
