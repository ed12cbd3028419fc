"""From frames to the table: what is seen and heard after a throw is the same whatever it landed on."""

import cmath
from dataclasses import replace
from functools import partial

import pytest

from kinito.firmware.news import Published
from kinito.firmware.senses.eye import Eye
from kinito.firmware.simulator import motions
from kinito.firmware.simulator.cup import VirtualCup
from kinito.firmware.simulator.scene import Pose, lying
from kinito.vision import View
from kinito.vision.tracking import whereabouts
from kinito.vision.tracking.events import Looked
from support.bench import Bench

OLD, OTHER = (3, 5), (6, 6)
FPS = 15


def laid(faces, yaw=0.0):
    places = ((-14 + 5j, 0.3), (12 - 9j, 1.1))
    return [
        Pose(at * cmath.rect(1, yaw), lying(face, turn + yaw)) for face, (at, turn) in zip(faces, places, strict=True)
    ]


def into_the_same_places(scene, hands, faces):
    """The shaker is rattled out of sight, and by chance its dice come back where they were."""
    return motions.undock(scene).then(partial(motions.wait, seconds=0.4)).then(partial(motions.dock, dice=laid(faces)))


def swirled_back_to_the_same_places(scene, hands, faces):
    swirl = hands.swirl(scene, faces, seconds=0.8)
    return motions.Motion(0.8, lambda u: swirl.scene_at(u) if u < 1 else replace(scene, dice=tuple(laid(faces))))


THROWS = {
    "on the shaker": lambda scene, hands, faces: hands.throw(scene, faces, shake=0.4),
    "on the shaker, into the same places": into_the_same_places,
    "a short toss": lambda scene, hands, faces: hands.swirl(scene, faces, seconds=0.35),
    "a swirl, into the same places": swirled_back_to_the_same_places,
}


class FilmedTable(Bench):
    """Ana has thrown `OLD`, and the real eye has watched."""

    def __init__(self, folder):
        super().__init__(folder)
        self.cup = VirtualCup(seed=2, clock=self.clock)
        self.camera = Eye(self.cup, self.inbox, View.BELOW, folder / "calibration.json")
        self.eye.look, self.told = self.camera.look, []
        self.table.subscribe(self.note)
        self.film(partial(motions.wait, seconds=0.1))
        self.film(partial(motions.dock, dice=laid(OLD)))
        self.run(3)

    def note(self, news):
        """Of a view, what the phones are sent: one that has not changed is not sent again."""
        told = self.snapshot() if isinstance(news, Published) else news
        if not self.told or told != self.told[-1][1]:
            self.told.append((self.clock(), told))

    def film(self, move):
        self.cup.perform(move)
        until = self.clock() + self.cup.busy_for + 0.5
        while self.clock() < until:
            self.run(1 / FPS)
            self.camera.see(self.cup.capture())
        self.run()


def told_and_shown(folder, throw, faces, claims_first):
    with FilmedTable(folder) as table:
        if claims_first:
            table.sense(Looked(), after=0)
            table.say("siete")
        table.film(partial(THROWS[throw], hands=table.cup.hands, faces=faces))
        if "same places" not in throw:  # which the camera takes for the look
            table.sense(Looked(), after=1)
        table.say("nueve")
        told = [*table.told, table.signals.played.copy()]
        table.tap("lift")
        return told, tuple(sorted(table.game["verdict"]["dice"]))


@pytest.mark.parametrize(
    ("throw", "claims_first"),
    [
        ("on the shaker", True),
        ("a short toss", True),
        ("on the shaker, into the same places", True),
        ("on the shaker, into the same places", False),
        ("a swirl, into the same places", False),
    ],
)
def test_the_same_faces_again_are_told_like_any_others_and_both_are_judged_right(tmp_path, throw, claims_first):
    same, other = (told_and_shown(tmp_path / str(faces), throw, faces, claims_first) for faces in (OLD, OTHER))
    assert same[0] == other[0]
    assert (same[1], other[1]) == (OLD, OTHER)


def test_a_special_that_passed_for_a_look_can_be_shown(tmp_path):
    with FilmedTable(tmp_path) as table:
        special = table.table.keeper.game.rules.specials[0].dice
        table.film(partial(into_the_same_places, hands=None, faces=special))
        assert table.tap("show") is None
        assert "special_shown" in [event["type"] for event in table.view["recent"]]


def test_a_tracker_that_knew_a_look_by_its_faces_would_be_found(tmp_path, monkeypatch):
    def by_faces(pairs, window):
        return all(mark.top == die.mark.top for mark, die in pairs)

    monkeypatch.setattr(whereabouts, "_turned_as_a_whole", by_faces)
    same, other = (told_and_shown(tmp_path / str(faces), "on the shaker", faces, True) for faces in (OLD, OTHER))
    assert same[0] != other[0]
