"""A table whose announcer's lines are kept."""

from kinito.engine.actions import Throw
from kinito.engine.dice import RUNGS
from kinito.firmware.signals.announcer.narration import Narrator
from kinito.firmware.signals.announcer.script import LANGUAGES
from support.bench import Bench


class Narrated(Bench):
    def __init__(self, data, players=("Ana", "Bea", "Caro"), settings=None, **game):
        super().__init__(data, None, settings)
        self.lines = []
        self.table.subscribe(Narrator(self.clock, self.lines.append).follow)
        self.table.publish()
        self.tap("new_game", players=[{"name": one} if isinstance(one, str) else one for one in players], **game)

    def throw(self, *dice):
        self.table.apply(Throw(dice))
        self.table.publish()

    def play(self, *moves):
        """Dice, or the type of an action, or a claim. Returns the last line in both languages."""
        for move in moves:
            if isinstance(move, tuple):
                self.throw(*move)
            else:
                assert (self.tap("claim", claim=move) if move.split()[0] in RUNGS else self.tap(move)) is None
        return tuple(self.lines[-1].text(language) for language in LANGUAGES)

    def apply(self, action, aloud=False):
        """What is said of it in Spanish, if anything."""
        before = len(self.lines)
        self.table.apply(action, aloud=aloud)
        self.table.publish()
        return self.lines[-1].text("es") if len(self.lines) > before else None
