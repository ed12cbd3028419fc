"""Whatever the senses have told, plain play is refereed again, with no phone and no gesture."""

from dataclasses import replace
from random import Random

import pytest

from kinito.engine.claims import Claim
from kinito.engine.phrases import Intent, Phrase, Relative
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Candidate, Heard, Pressed
from kinito.firmware.notices import Kind
from kinito.firmware.settings import CameraSettings, Settings
from kinito.firmware.voice import likeness
from kinito.vision.tracking.events import Cleared, Covered, Landed, Looked, Shaken, Skidded, Uncovered
from support.bench import Bench
from support.cup import PLAYERS
from support.nights import random_input

HOUSES = ({}, {"duel_goes": "anywhere", "special_cuts": False})
SEEN = (Cleared(), Covered(), Looked(), Looked(), Skidded(), Uncovered())
CRIES = (Intent.LIFT, Intent.SPECIAL, Intent.NEW_ROUND, Intent.GIVE_UP, Intent.PASS_ON)


def any_evidence(random, game, view):
    if random.random() < 0.3:
        return random.choice((*SEEN, *[Shaken()] * 3 * (view == "above")))
    message = random_input(random, game)
    if random.random() < 0.15:
        phrases = [Phrase(random.choice(CRIES)), Phrase(Intent.CLAIM, relative=Relative.SAME)]
        phrases += [Phrase(Intent.CLAIM, Claim(random.choice(game.rules.ladder)), correcting=True)]
        message = Heard(tuple(Candidate(one, random.random() / 2) for one in random.sample(phrases, 2)), 0.5)
    if isinstance(message, Heard):
        return replace(message, voice=tuple(random.gauss(0, 1) for _ in range(likeness.SIZE)))
    return message


@pytest.mark.parametrize("seed", range(16))
def test_no_evidence_jams_the_cup(seed, tmp_path):
    random, view, preset = Random(seed), ("below", "above")[seed % 4 == 3], ("sumas", "decenas")[seed // 4 % 2]
    settings, rules = Settings(camera=CameraSettings(view=view)), {"based_on": preset, **HOUSES[seed // 8 % 2]}
    with Bench(tmp_path, PLAYERS, settings, rules=rules) as bench:
        bench.inbox.report(Part.MICROPHONE, Status.OK)
        for _ in range(3):
            for _ in range(random.randint(5, 40)):
                message, notice = any_evidence(random, bench.table.keeper.game, view), bench.table.notice
                bench.sense(message, after=random.choice([0.3, 1, 2, 5]))
                is_refused = bench.table.notice not in (None, notice) and bench.table.notice.kind is Kind.REFUSED
                assert not (is_refused and isinstance(message, Landed | Shaken)), "a throw was lost"
            # The first rounds may go on ending the one that was left, and a duel has several throws.
            assert any(is_refereed(bench) for _ in range(4))


def is_refereed(bench):
    """One plain round: a throw, a look, the highest plain claim and a lift."""
    game = bench.table.keeper.game
    claim = game.rules.ladder[-2]
    bench.sense(Cleared(), after=8)
    bench.land(3, 5)
    bench.sense(Looked(), after=1)
    bench.say(claim, after=1.5)
    bench.sense(Pressed.BIG_TAP)
    played = bench.table.keeper.game.ledger.find(bench.game["round"] - 1)
    is_judged = bench.game["round"] > game.round and played.truth is not None and played.claim
    return is_judged and (played.claim.rung, sorted(played.dice)) == (claim, [3, 5])
