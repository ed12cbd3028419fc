"""Each entry stays what the cup told at that moment, and `final` has what differs at the end."""

import pytest

from kinito.engine import actions
from kinito.firmware.replay.account import Account
from support.bench import Bench


class Watched(Bench):
    def __init__(self, data):
        super().__init__(data, names=None)
        self.account = Account(lambda: 0)
        self.table.subscribe(self.account.follow)
        self.tap("new_game", players=[{"name": name} for name in ("Ana", "Bea", "Caro", "Dani")])

    def do(self, *moves):
        """Straight to the referee, past the follower. Text is a tapped claim, and a pair is a throw."""
        for move in moves:
            if isinstance(move, str):
                assert self.tap("claim", claim=move) is None
            else:
                self.table.apply(actions.Throw(move) if isinstance(move, tuple) else move)
                self.run()

    def told(self, key, *fields):
        return [(*(entry[field] for field in fields), entry.get("final")) for entry in self.account.as_json()[key]]


@pytest.fixture
def table(tmp_path):
    with Watched(tmp_path) as watched:
        yield watched


LIE, TRUTH = ((2, 3), "ocho", actions.Lift()), ((4, 5), "ocho", actions.Lift())


def test_what_never_changed_has_no_final(table):
    table.do(*LIE, *TRUTH)
    assert table.told("verdicts", "claimant", "loser") == [("Ana", "Ana", None), ("Ana", "Bea", None)]


@pytest.mark.parametrize(("round_", "claimant"), [(LIE, "Caro"), (TRUTH, "Bea")])
@pytest.mark.parametrize("by_the_cup", [True, False])
def test_a_verdict_that_is_named_later(table, round_, claimant, by_the_cup):
    other = 4 if round_ is LIE else 2
    table.do(actions.DoubtTurn(), *round_, actions.Attribute(1, 3, other) if by_the_cup else actions.NameDrinker(3))
    assert table.told("verdicts", "claimant", "loser") == [(None, None, {"claimant": claimant, "loser": "Caro"})]
    assert table.account.as_json()["drinks"] == {"Ana": 0, "Bea": 0, "Caro": 1, "Dani": 0}


def test_a_name_that_changes_and_changes_back(table):
    table.do(*LIE, actions.NameDrinker(2, 1))
    assert table.told("verdicts", "loser") == [("Ana", {"claimant": "Bea", "loser": "Bea"})]
    assert "Ana is let off 1" in "".join(table.account.lines)
    table.do(actions.Undo())
    assert table.told("verdicts", "loser") == [("Ana", None)]
    table.do(actions.EditPlayer(1, actions.Profile("Eva")))
    assert table.told("verdicts", "loser") == [("Ana", {"claimant": "Eva", "loser": "Eva"})]


def test_corrected_dice_change_the_verdict_and_add_none(table):
    table.do(*LIE, actions.CorrectDice((4, 5)))
    assert table.told("verdicts", "dice") == [([2, 3], {"loser": "Bea", "dice": [4, 5], "truth": True})]


def test_a_verdict_that_was_undone_names_nobody(table):
    gone = {"claimant": None, "loser": None, "drinks": 0, "undone": True}
    table.do(*LIE, actions.Undo())
    assert table.told("verdicts", "loser") == [("Ana", gone)]
    table.do(actions.Lift())
    assert table.told("verdicts", "loser") == [("Ana", gone), ("Ana", None)]


def test_a_round_that_the_table_settled(table):
    table.do((2, 3), "ocho", actions.SetAside(), actions.NameDrinker(2))
    table.do((2, 3), "ocho", actions.SetAside(), actions.NameDrinker(None))
    assert table.told("set_aside", "loser") == [(None, {"loser": "Bea"}), (None, {"drinks": 0})]


def test_a_ruleta_follows_its_shower(table):
    table.do(actions.DoubtTurn(), (2, 3), actions.Show(), actions.Ruleta(2))
    table.do(actions.NameShower(2, 1))
    assert table.told("specials", "player") == [(None, {"player": "Bea"})]
    assert (table.told("ruletas", "loser"), table.told("set_aside")) == ([(None, {"loser": "Dani"})], [])


def test_owning_up_fines_and_hand_outs_are_told_and_counted(table):
    table.do(
        (2, 3), "ocho", (2, 4), actions.OwnUp(), actions.Fine(4), (1, 3), actions.Show(), actions.HandOut((2, 2, 3))
    )
    table.do(actions.MoveDrink(4, 1))
    assert table.told("verdicts", "ending", "claimant", "loser") == [("owned_up", "Ana", "Bea", None)]
    assert table.told("given", "why", "player") == [
        *(("fine", "Dani", None), ("hand_out", "Bea", None), ("hand_out", "Bea", None)),
        ("hand_out", "Caro", {"player": "Ana"}),
    ]
    assert table.account.as_json()["drinks"] == {"Ana": 1, "Bea": 3, "Caro": 0, "Dani": 1}
    lines = {line.split(maxsplit=1)[1] for line in table.account.lines}
    assert {"Bea owns up", "Dani drinks 1, as a fine", "Bea drinks 2, handed out"} <= lines


def test_each_game_keeps_its_own_rounds(table):
    table.do(*LIE)
    table.tap("new_game", players=[{"name": "Eva"}, {"name": "Fer"}])
    table.do(*TRUTH)
    table.tap("open_game", game=1)
    table.do(actions.NameDrinker(2, 1))
    assert table.told("verdicts", "loser") == [("Ana", {"claimant": "Bea", "loser": "Bea"}), ("Fer", None)]
    assert [sum(game["drinks"].values()) for game in table.account.as_json()["games"]] == [1, 1]
