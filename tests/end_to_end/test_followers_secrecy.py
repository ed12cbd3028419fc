"""The follower, given every kind of evidence at every pace, acts the same whatever the hidden dice are."""

import os
from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
import pytest

from kinito.engine import events
from kinito.engine.phrases import Intent, Phrase
from kinito.engine.rule_files import rules_as_changes
from kinito.firmware.following.evidence import Land
from kinito.firmware.health import Part, Status
from kinito.firmware.inputs import Candidate, Counted, Heard, Pressed
from kinito.firmware.news import Played, Published
from kinito.firmware.settings import CameraSettings, Settings
from kinito.firmware.table.scribe import Scribe
from kinito.firmware.voice import likeness
from kinito.vision.tracking.events import Cleared, Covered, Landed, Looked, Shaken, Skidded, Uncovered
from support.bench import Bench
from support.games import random_rules
from support.nights import random_input

PAIRS = int(os.environ.get("SECRECY_PAIRS", 8))
MOVES = 120
FINAL = events.Revealed | events.Verdict | events.OpenVerdict
VOICES = np.random.default_rng(0).normal(size=(4, likeness.SIZE))
CRIES = [Phrase(Intent.LIFT)] * 4 + [Phrase(Intent.NEW_ROUND)]
SEEN = [Looked()] * 4 + [Uncovered()] * 3 + [Cleared(), Cleared(), Covered(), Shaken(), Skidded(), Skidded()]
SEEN += [Pressed.BOTH_TAP, Counted(2)]


def random_evidence(random, game):
    message = random.choice(SEEN) if random.random() < 0.35 else random_input(random, game)
    if not isinstance(message, Heard) or random.random() < 0.5:
        return message
    phrase = replace(message.candidates[0].phrase, correcting=random.random() < 0.3)
    candidates = [(), (Candidate(phrase, random.random()),), (Candidate(random.choice(CRIES), 0.95),)]
    return Heard(random.choice(candidates), 0.5, voice=tuple(VOICES[random.randrange(len(VOICES))]))


def night(folder, seed, moves=None):
    """The moves, all that the table was told, and which moves' dice it may have learnt something of."""
    random, told, landings, learnt = Random(seed), [], {}, set()
    settings = Settings(camera=CameraSettings(view=("below", "above")[seed % 3 == 2]))
    is_new, moves, rests, rest_of, action_for = moves is None, moves or [], {}, Scribe.rest, Scribe._action

    def note_rest(scribe, landed, known):
        rest = rest_of(scribe, landed, known)
        rests[rest] = number
        return rest

    def note_throw(scribe, move, game):
        if isinstance(move, Land):
            landings[game.memory.throws + 1] = rests[move.rest]
        return action_for(scribe, move, game)

    def follow(news):
        told.append((bench.clock(), news.view if isinstance(news, Published) else news))
        for event in news.events if isinstance(news, Played) else ():
            if isinstance(event, events.Revealed | events.Peeked) or (hasattr(event, "throw") and news.game.duel):
                learnt.add(landings.get(event.throw))
            if isinstance(event, events.Revised):
                assert not any(isinstance(undone, FINAL) for undone in event.events), "it took back a result"

    with (
        patch.multiple(Scribe, rest=note_rest, _action=note_throw),
        Bench(folder, settings=settings, rules=rules_as_changes(random_rules(random))) as bench,
    ):
        bench.inbox.report(Part.MICROPHONE, Status.OK)
        bench.table.subscribe(follow)
        for number in range(MOVES):
            if is_new:
                moves.append((random.choice([0.3, 1, 2, 3, 6]), random_evidence(random, bench.table.keeper.game)))
            wait, message = moves[number]
            bench.run(wait)
            bench.sense(message, after=0)
    return moves, told, learnt


def differences(tmp_path, seed):
    moves, told, learnt = night(tmp_path / f"a{seed}", seed)
    random, other_moves = Random(seed), list(moves)
    for number, (wait, move) in enumerate(moves):
        if isinstance(move, Landed) and len(move.thrown) == 2 and number not in learnt:
            other_moves[number] = wait, Landed((random.randint(1, 6), random.randint(1, 6)))
    changed = sum(one != other for one, other in zip(moves, other_moves, strict=True))
    return changed, night(tmp_path / f"b{seed}", seed, other_moves)[1] != told


@pytest.mark.parametrize("seed", range(PAIRS))
def test_nights_that_differ_only_in_hidden_dice_are_followed_alike(tmp_path, seed):
    changed, differs = differences(tmp_path, seed)
    assert changed and not differs


def test_a_follower_that_could_tell_a_pair_would_be_found(tmp_path, monkeypatch):
    rest = Scribe.rest

    def peeking(scribe, landed, known):
        is_pair = landed is not None and len(set(landed.thrown)) < len(landed.thrown)
        return rest(scribe, landed, known + 2 * is_pair)

    monkeypatch.setattr(Scribe, "rest", peeking)
    assert any(differences(tmp_path, seed)[1] for seed in range(PAIRS))
