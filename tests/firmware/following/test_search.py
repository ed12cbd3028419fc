"""The beam and the seats agree with trying everything."""

from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

from kinito.engine import actions, load_rules
from kinito.engine.claims import Claim
from kinito.engine.phrases import Intent, Phrase
from kinito.engine.seating import new_game
from kinito.firmware import odds
from kinito.firmware.following import said, search, seen
from kinito.firmware.following.evidence import Rest
from kinito.firmware.following.follower import future_of
from kinito.firmware.following.hypothesis import Deed, Hypothesis
from kinito.firmware.following.scene import Scene
from kinito.firmware.inputs import Candidate, Heard
from kinito.firmware.odds import Habit
from kinito.firmware.seats.evening import Seats
from kinito.firmware.seats.marks import Ended, Passed, Placed, Spoke, Way
from kinito.firmware.seats.ways import SeatOrder
from kinito.firmware.voice import likeness
from kinito.vision.tracking.events import Cleared, Looked, Skidded


def random_evidence(random, rules, number, at):
    phrases = [Phrase(Intent.CLAIM, Claim(rung)) for rung in random.sample(rules.ladder, 2)] + [Phrase(Intent.PASS_ON)]
    random.shuffle(phrases)
    first = random.random()
    heard = Heard((Candidate(phrases[0], first), Candidate(phrases[1], (1 - first) * random.random())), 0.5)
    return random.choice([Rest(number, at, 2), Rest(number, at, 2), heard, heard, Looked(), Skidded(), Cleared()])


def beliefs(weighed):
    shares = Counter()
    for one, its_odds in weighed:
        shares[one.state] += its_odds
    return {state: share / shares.total() for state, share in shares.items()}


@pytest.mark.parametrize(("width", "error"), [(10_000, 0.001), (search.WIDTH, 0.01)])
def test_the_beam_believes_what_brute_force_does(width, error):
    most_paths = 0
    for seed in range(40):
        random = Random(seed)
        rules = load_rules(random.choice(["sumas", "decenas"]))
        game = new_game(rules, actions.Start(tuple(map(actions.Profile, "ABCD"))))
        scene, at = Scene(odds.BELOW, odds.BELOW.look_missed), 0.0
        beam = paths = [(Hypothesis(game), 1.0)]
        for number in range(8):
            at += random.choice([1, 2, 4])
            evidence = random_evidence(random, rules, number, at) if number else Rest(0, at, 2)
            options = said.options if isinstance(evidence, Heard) else seen.options

            def children(one, options=options, evidence=evidence, at=at, scene=scene):
                return one.children(options(one, evidence, at, scene), at)

            paths = [(child, so_far * step) for one, so_far in paths for child, step in children(one)]
            beam = search.advance(beam, children, future_of, lambda _: 1, width)
            scene = scene.after(evidence, at)
        exact, found = beliefs(paths), beliefs(beam)
        assert max(abs(share - found.get(state, 0)) for state, share in exact.items()) < error, seed
        most_paths = max(most_paths, len(paths))
    assert most_paths > 10 * search.WIDTH


@pytest.mark.parametrize("seed", range(10))
def test_the_seats_believe_what_trying_every_speaker_does(seed):
    random, players = np.random.default_rng(seed), (1, 2, 3, 4)
    voices, seats = random.normal(0, 0.4, (5, likeness.SIZE)), Seats(SeatOrder(players), is_counted=True)
    for player in players:
        seats.enrol(player, tuple(voices[player] + random.normal(size=likeness.SIZE)))
    first, second = (
        Spoke(at, tuple(voices[random.choice(players)] + random.normal(size=likeness.SIZE))) for at in (1, 2)
    )
    circuit = seats.circuit

    exact = np.zeros(5)
    for seating, one, two in product(range(2), players, players):
        hears, after = not circuit.seatings.deaf[seating], lambda player, seats=1: (player + seats - 1) % 4 + 1
        opened = hears * Habit.WRONG_FIRST_OPENER / 4 + (one == 1) * (1 - hears * Habit.WRONG_FIRST_OPENER)
        went_on = hears * (Habit.STRAY / 4 + Habit.SKIP * (two == after(one, 2)))
        went_on += (two == after(one)) * (1 - hears * (Habit.STRAY + Habit.SKIP))
        sounded = circuit.voice(first)[seating, one] * circuit.voice(second)[seating, two]
        exact[two] += circuit.seatings.odds[seating] * opened * went_on * sounded

    found = circuit.pairs([((Placed(1), first, Passed(Way.NEXT), second), 1)]).sum(axis=1)
    assert found[:5] == pytest.approx(exact / exact.sum(), abs=1e-6)


def test_an_account_that_ended_an_earlier_round_too_does_not_give_up_twice():
    game = new_game(load_rules("sumas"), actions.Start(tuple(map(actions.Profile, "ABCD"))))
    give_up, next_throw = Deed(actions.GiveUp(), 9), Deed(actions.Throw(), 12)
    deeds = (Deed(actions.SetAside(), 3), Deed(actions.Throw(), 3), give_up, next_throw)
    marks = (Ended(None), Passed(Way.NEXT), Ended(True))
    before, after = Hypothesis(game, marks, deeds).split_at(give_up)
    assert (before, after.marks, after.deeds) == (marks[:2], (), (next_throw,))
