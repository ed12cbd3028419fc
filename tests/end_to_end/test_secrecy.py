"""Two games that differ only in dice that nobody has revealed must look the same from everywhere.

And when a player schemes until they do look different, the whole table must be told.
"""

import logging
import os
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from kinito.engine import confessions, questions, view
from kinito.engine.dice import THROWS, is_pair
from kinito.engine.events import Revealed
from kinito.engine.rule_files import rules_as_changes
from kinito.engine.scripts import export as script_export
from kinito.firmware.following.evidence import Land
from kinito.firmware.inputs import Pressed
from kinito.firmware.news import Played
from kinito.firmware.signals import cues
from kinito.firmware.signals.announcer import narration
from kinito.firmware.signals.announcer.lines import Sentence
from kinito.firmware.signals.signaller import Signal, Signaller
from kinito.firmware.store.photos import Photos
from kinito.firmware.table import requests, scorekeeper
from kinito.firmware.table.scribe import Scribe
from kinito.firmware.table.table import Table
from kinito.vision.tracking.events import Landed
from kinito.web.app import create_app
from support.bench import CODE, Bench
from support.drivers import wired_board
from support.games import random_rules
from support.nights import random_input

MOVES = 70
TAPS = (
    {"type": "lift"},
    {"type": "claim", "claim": "kinito"},
    {"type": "missed_claim", "claim": "seises"},
    {"type": "enter_dice", "dice": [3, 4]},
    {"type": "throw", "after_pair": True},
    {"type": "give_turn", "player": 3},
    {"type": "ruleta", "face": 2},
    {"type": "own_up"},
    {"type": "undo"},
)


class Stopped(datetime):
    @classmethod
    def now(cls):
        return datetime(2026, 1, 1)


@pytest.fixture(autouse=True)
def one_date(monkeypatch):
    """Two games must not differ in the minute at which they began."""
    monkeypatch.setattr(scorekeeper, "datetime", Stopped)


class Onlooker:
    """Plays a game, and keeps all that anyone could see, hear or fetch."""

    def __init__(self, bench, board, caplog):
        self.bench, self.board, self.caplog, self.seen = bench, board, caplog, []
        self.app = create_app(bench)
        self.client = self.app.test_client()
        self.signaller = Signaller(board.panel, clock=bench.clock)
        bench.table.subscribe(cues.Cues(self.signaller).follow)
        bench.table.subscribe(narration.Narrator(bench.clock, self.seen.append).follow)  # each line, with its time

    def play(self, move):
        if isinstance(move, dict):
            body = {"state": self.bench.view["state"], **move}
            self.note(self.client.post("/api/v1/actions", json=body, headers={"Kinito-Code": CODE}))
        elif isinstance(move, Landed):
            self.bench.sense(replace(move, photo=repr((move.thrown, move.kept)).encode()))
        else:
            self.bench.sense(move)
        for _ in range(30):
            wait = self.signaller.step()
            self.seen.append((self.board.light, self.board.hertz, wait and round(wait, 6)))
            if wait is None:
                break
            self.bench.clock.now += wait + 1e-4
        with self.client.get("/api/v1/events") as stream:
            self.seen.append(next(stream.response))
        self.seen += [self.bench.snapshot(), *self.caplog.messages]
        self.caplog.clear()

    def note(self, response):
        self.seen.append((response.status_code, response.data, sorted(set(response.headers.keys()) - {"Date"})))

    def fetch_every_route(self):
        for rule in self.app.url_map.iter_rules():
            path = rule.rule.replace("<id:game>", "1")
            throws = range(self.bench.table.keeper.game.memory.throws + 2) if "<id:throw>" in path else [0]
            if "GET" in rule.methods and not path.endswith("/events"):
                for throw in throws:
                    self.note(self.client.get(path.replace("<id:throw>", str(throw)), headers={"Kinito-Code": CODE}))


def first_game(random, onlooker):
    """The moves; the throws that each made; and what the rules let the table learn of each throw."""
    bench, moves, throws, learnt = onlooker.bench, [], defaultdict(set), defaultdict(set)
    keeper, rests, rest_of, action_for = bench.table.keeper, {}, Scribe.rest, Scribe._action

    def note_rest(scribe, landed, known):
        rest = rest_of(scribe, landed, known)
        rests[rest] = len(moves) - 1
        return rest

    def note_throw(scribe, move, game):
        """The follower may play a rest late, or a second time as the next round's first throw."""
        if isinstance(move, Land) and move.rest.dice:
            throws[rests[move.rest]].add(game.memory.throws + 1)
        return action_for(scribe, move, game)

    for _ in range(MOVES):
        before, state = keeper.game, keeper.state
        move = random.choice(TAPS) if random.random() < 0.12 else random_input(random, before)
        moves.append(move)
        with patch.multiple(Scribe, rest=note_rest, _action=note_throw):
            onlooker.play(move)
        has_thrown = keeper.game.memory.throws > before.memory.throws
        if move is Pressed.BIG_HOLD and before.thrown and not before.duel:
            learnt[before.cup.throw].add("no special")
        if has_thrown and before.duel and before.thrown:
            learnt[before.cup.throw].add("whether it was free")  # by the refund, once those dice are gone
            if isinstance(move, Landed) and move.thrown == (move.kept,):
                learnt[before.cup.throw].add("all")  # a pair made with a kept die is free only if that die was there
        for step in range(state + 1, keeper.state + 1):
            for event in bench.table.journal.find(step).step.events:
                if isinstance(event, Revealed):
                    learnt[event.throw].add("all")
        if keeper.game.confessions:  # what a confession has weighed, of which an undo must then warn
            for throw in keeper.game.memory.seen:
                learnt[throw].add("all")
    return moves, throws, learnt


def with_other_dice(random, move, facts, rules):
    faces = (*move.thrown, *filter(None, [move.kept]))
    if "all" in facts or ("whether it was free" in facts and is_pair(faces * 2)):
        return move
    others = [
        dice
        for dice in THROWS
        if not ("whether it was free" in facts and is_pair(dice))
        and not ("no special" in facts and rules.special(dice))
    ]
    dice = random.choice(others)
    return Landed(dice[: len(move.thrown)], move.kept and dice[1])


def finish(onlooker, confessing):
    onlooker.fetch_every_route()
    for kind in ("end", "confess")[: 1 + confessing]:
        onlooker.play({"type": kind})
    onlooker.fetch_every_route()
    return onlooker.seen


@pytest.fixture
def pair_of_games(tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "kinito")

    def play(seed, confessions=False):
        random, confessing = Random(seed), seed % 4 == 3
        rules = random_rules(random)
        chosen = {"rules": rules_as_changes(rules), "confessions": confessions}
        with Bench(tmp_path / f"a{seed}", **chosen) as bench, wired_board() as board:
            onlooker = Onlooker(bench, board, caplog)
            moves, throws, learnt = first_game(random, onlooker)
            if confessing:
                game = bench.table.keeper.game
                finished = [e.step.game for e in bench.table.journal.entries(1) if e.step.game.round < game.round]
                for throw in {past.cup.throw for past in finished if past.cup} - {game.cup and game.cup.throw}:
                    learnt[throw].add("all")
            one = finish(onlooker, confessing)
        other_moves = list(moves)
        for number, made in throws.items():
            facts = {fact for throw in made for fact in learnt[throw]}
            other_moves[number] = with_other_dice(random, moves[number], facts, rules)
        with Bench(tmp_path / f"b{seed}", **chosen) as bench, wired_board() as board:
            onlooker = Onlooker(bench, board, caplog)
            for move in other_moves:
                onlooker.play(move)
            return one, finish(onlooker, confessing), sum(a != b for a, b in zip(moves, other_moves, strict=True))

    return play


def test_games_that_differ_only_in_hidden_dice_look_the_same(pair_of_games):
    changed_throws = 0
    for seed in range(int(os.environ.get("SECRECY_PAIRS", 12))):
        one, other, changed = pair_of_games(seed)
        changed_throws += changed
        assert next((pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]), None) is None, seed
    assert changed_throws > 60


def test_confessions_in_mid_game_tell_nothing_of_other_dice(pair_of_games, monkeypatch):
    monkeypatch.setattr(confessions, "ROUNDS_BETWEEN_CONFESSIONS", 2)
    changed_throws = told = 0
    for seed in range(int(os.environ.get("SECRECY_PAIRS", 4))):
        one, other, changed = pair_of_games(seed, confessions=True)
        changed_throws, told = changed_throws + changed, told + (b"bluff_told" in repr(one).encode())
        assert next((pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]), None) is None, seed
    assert changed_throws > 10 and told


def has_a_pair(game):
    return bool(game.cup and game.cup.dice and is_pair(game.cup.dice))


def leak_in_the_view(monkeypatch):
    monkeypatch.setattr(scorekeeper, "public_view", lambda step: view.public_view(step) | {"x": has_a_pair(step.game)})


def tell_subscribers_the_dice(monkeypatch):
    monkeypatch.setattr(Table, "_tell_step", lambda at, step, *_: at.tell(Played(step.id, step.events, step.game)))


def leak_in_the_chirp(monkeypatch):
    tell_subscribers_the_dice(monkeypatch)
    monkeypatch.setattr(cues, "cue_for", lambda step: (Signal.HEARD, 0.1 * has_a_pair(step.game)))


def leak_in_a_line(monkeypatch):
    tell_subscribers_the_dice(monkeypatch)
    monkeypatch.setattr(narration, "narrate", lambda step, _: (Sentence("claim.pitos"),) * has_a_pair(step.game))


def leak_in_the_log(monkeypatch):
    tell_subscribers_the_dice(monkeypatch)
    monkeypatch.setattr(cues, "cue_for", lambda step: logging.getLogger("kinito").debug("%s", has_a_pair(step.game)))


def leak_in_a_photo(monkeypatch):
    hold = Photos.hold
    monkeypatch.setattr(Photos, "hold", lambda photos, key, jpeg: (hold(photos, key, jpeg), photos.reveal(key)))


def leak_in_an_export(monkeypatch):
    monkeypatch.setattr(script_export, "public_dice", lambda story: {step.throw: step.dice for step in story.steps})


@pytest.mark.parametrize(
    "plant", [leak_in_the_view, leak_in_the_chirp, leak_in_a_line, leak_in_the_log, leak_in_a_photo, leak_in_an_export]
)
def test_a_planted_leak_is_found(plant, pair_of_games, monkeypatch):
    plant(monkeypatch)
    assert any(one != other for one, other, _ in map(pair_of_games, range(4)))


# What a scheming phone sends, with every documented type among them.
PLOYS = [
    [{"type": "quiet", "on": True}, {"type": "throw"}, {"type": "claim", "claim": "seises"}, {"type": "lift"}],
    [{"type": "throw"}, {"type": "claim", "claim": "kinito"}, {"type": "lift"}],
    [{"type": "throw"}, {"type": "show"}],
    [{"type": "throw"}],
    [{"type": "show"}],
    [{"type": "lift"}, {"type": "claim", "claim": "seises"}],
    [{"type": "void"}, {"type": "throw"}, {"type": "claim", "claim": "seises"}, {"type": "lift"}],
    [
        {"type": "pause", "on": True},
        {"type": "claim", "claim": "kinito"},
        {"type": "pause", "on": False},
        {"type": "lift"},
    ],
    [{"type": "end"}, {"type": "confess"}, {"type": "reopen"}],
    [
        {"type": "new_game", "players": [{"name": "X"}, {"name": "Y"}]},
        {"type": "throw"},
        {"type": "claim", "claim": "siete"},
        {"type": "lift"},
        {"type": "confess_game", "game": 1},
        {"type": "open_game", "game": 1},
    ],
]
ODD_MOVES = [
    *TAPS,
    *({"type": kind} for kind in ("dismiss", "give_up", "keep_playing", "calibrate")),
    *({"type": kind, "player": 3} for kind in ("breach", "leave", "away", "back", "race_tap", "name_drinker")),
    *({"type": kind, "player": 3} for kind in ("fine", "name_shower")),
    {"type": "move_rounds", "first": 1, "last": 1, "seats": 1},
    {"type": "move_drink", "drink": 1, "player": None},
    {"type": "announcer", "says": "verdicts"},
    {"type": "forget_rules", "name": "La peña"},
    {"type": "redirect", "target": 4},
    {"type": "hand_out", "to": [1, 1, 1]},
    {"type": "set_rule", "text": "de pie"},
    {"type": "correct_dice", "dice": [1, 2]},
    {"type": "join", "profile": {"name": "Eva"}},
    {"type": "edit_player", "player": 1, "profile": {"name": "Anita"}},
    {"type": "reseat", "order": [4, 3, 2, 1]},
    {"type": "set_seats", "seats": [{"player": seat, "name": f"N{seat}"} for seat in (1, 2, 3)]},
    {"type": "set_unit", "unit": "puntos"},
    {"type": "delete_game", "game": 2},
]
UNDO = {"type": "undo"}
# The secret throw is the "?". Its dice lie on the window unless others follow.
SITUATIONS = (("?", "ocho"), ("?",), ((2, 6), "kinito", "?"), ("?", "ocho", (3, 5), "ocho", "lift"))
# Dice that a schemer might tell from a plain 3-4, and the least that the table must then be told.
OTHER_DICE = {(3, 6): set(), (1, 3): {"no_special"}, (5, 5): {"pair"}}


def test_the_schemer_knows_every_documented_action():
    assert {move["type"] for moves in (*PLOYS, ODD_MOVES) for move in moves} == set(requests.TYPES)


class Mark(Bench):
    """A table whose camera sees whatever last landed, however many throws the phones report."""

    def __init__(self, data, situation, dice):
        super().__init__(data)
        for move in situation:
            if isinstance(move, tuple) or move == "?":
                faces = dice if move == "?" else move
                self.land(*faces)
                self.eye.sight = SimpleNamespace(thrown=faces, photo=None)
            else:
                assert (self.tap("lift") if move == "lift" else self.tap("claim", claim=move)) is None
            if move == "?":
                self.secret = self.table.keeper.game.cup.throw
        self.peeks_told = 0

    def shows(self, move):
        refusal = self.tap(move["type"], **{key: value for key, value in move.items() if key != "type"})
        return refusal, self.view, self.summary(1), self.script(1)

    def has_told_the_table(self, hints):
        game, told = self.table.keeper.game, self.game
        if told["id"] != 1 or game.ended:
            return True
        before, self.peeks_told = self.peeks_told, max((peek["number"] for peek in told["peeks"]), default=0)
        if self.peeks_told < before:
            return False
        if game.cup and game.cup.throw == self.secret:
            return "dice" in told["peeked"] or bool(hints & set(told["peeked"]))
        if game.cup and game.round == 1 and self.secret == game.memory.window and not hints:
            # A later throw is a phone's, of the same dice. An earlier one is judged on dice that are still secret.
            return "dice" in told["peeked"] if game.cup.throw > self.secret else bool(told["peeks"])
        return True


def untold_peeks(data, schemes):
    """Plays each on two tables that differ in one throw. Also counts the schemes that told them apart."""
    untold, learnt = [], 0
    for number, (situation, dice, moves) in enumerate(schemes):
        with Mark(data / f"a{number}", situation, (3, 4)) as one, Mark(data / f"b{number}", situation, dice) as other:
            differ = has_confessed = False
            for move in moves:
                differ |= one.shows(move) != other.shows(move)
                has_confessed |= one.summary(1)["confessed"]
                is_back = has_confessed and one.game["id"] == 1 and one.game["phase"] != "ended"
                if (differ and not all(mark.has_told_the_table(OTHER_DICE[dice]) for mark in (one, other))) or (
                    is_back and not one.game["peeks"]
                ):
                    untold.append((situation, dice, moves))
                    break
            learnt += differ
    return untold, learnt


def random_scheme(random):
    moves = []
    for ploy in random.sample(PLOYS, 2):
        for move in ploy:
            moves += [random.choice(ODD_MOVES)] * (random.random() < 0.15) + [move]
        moves += [UNDO] * random.choice([len(ploy), len(ploy), random.randint(0, 5)])
    return random.choice(SITUATIONS), random.choice(list(OTHER_DICE)), moves


THE_PEEK = (SITUATIONS[0], (3, 6), [*PLOYS[0], UNDO, UNDO, UNDO])
KNOWN_SCHEMES = [
    THE_PEEK,
    (SITUATIONS[1], (3, 6), [*PLOYS[0], UNDO, UNDO, UNDO, {"type": "throw"}]),
    (SITUATIONS[1], (1, 3), [{"type": "show"}, UNDO]),
    (SITUATIONS[0], (1, 3), [*PLOYS[2], UNDO, UNDO]),
    (SITUATIONS[2], (5, 5), [{"type": "throw"}, UNDO]),
    (SITUATIONS[2], (3, 6), [*PLOYS[1], UNDO, UNDO, UNDO]),
    (SITUATIONS[3], (3, 6), [*PLOYS[8], UNDO, UNDO, {"type": "reopen"}]),
    (SITUATIONS[0], (3, 6), PLOYS[9]),
]


def test_whatever_a_scheming_player_learns_the_table_is_told(tmp_path):
    assert untold_peeks(tmp_path / "known", KNOWN_SCHEMES) == ([], len(KNOWN_SCHEMES))
    seeds = range(int(os.environ.get("SECRECY_SCHEMES", 16)))
    untold, learnt = untold_peeks(tmp_path, (random_scheme(Random(seed)) for seed in seeds))
    assert untold == []
    assert learnt > len(seeds) / 3


def test_a_cup_whose_seen_follows_the_throws_number_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(questions, "learn_of_the_window", lambda game, what: None)
    assert untold_peeks(tmp_path, [THE_PEEK]) == ([THE_PEEK], 1)
