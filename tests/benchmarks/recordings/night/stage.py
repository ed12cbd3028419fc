"""Acts out a script's beats on the tray. Nobody waits for the cup, or repeats anything for its sake."""

import numpy as np

from benchmarks.recordings import files, hands
from benchmarks.recordings.night import loaded
from benchmarks.recordings.shots import FPS, Shot

OUT_OF_SIGHT = 0.5  # metres from the window


class Stage:
    def __init__(self, tray, habit, speak):
        """`speak(beat, at)` gives the seconds that a saying takes, and its details for the timeline."""
        self._tray, self._speak = tray, speak
        self._hands_on_shaker, self._habit = habit == hands.HANDED_ON, "plate" if habit == hands.HANDED_ON else habit
        self._has_dice, self._shaker_is_away = True, False
        self.presses = []

    @property
    def now(self):
        return self._tray.now

    def act(self, beat):
        """The beat, with its times and whatever else the acting settled."""
        began = self._tray.now
        settled = getattr(self, "_" + beat["what"].replace(" ", "_"))(beat) or {}
        return {"at": round(began, 2), "until": round(self._tray.now, 2), **beat, **settled}

    def wait(self, shortest, longest):
        seconds = self._tray.rng.uniform(shortest, longest)
        if self._has_dice and not self._shaker_is_away:
            self._tray.run(seconds)
        else:
            hands.wait_empty(self._tray, seconds)

    def _throw(self, beat):
        tray, since = self._tray, len(self._tray.shots)
        if "kept" in beat:
            die = 1 - [loaded.top_face(turn) for turn, _ in tray.poses()].index(beat["kept"])
            self._until(lambda: self._throw_one(die), lambda: loaded.top_face(tray.poses()[1 - die][0]) == beat["kept"])
            loaded.load(tray, since, die, sum(beat["dice"]) - beat["kept"])
        else:
            self._until(self._throw_both)
            self._has_dice, self._shaker_is_away = True, False
            for die, face in enumerate(beat["dice"] or ()):
                loaded.load(tray, since, die, face)
            if beat["dice"] is None:
                loaded.cock(tray, since)
        rests_at = tray.now
        self.wait(0.4, 1.2)
        return {"rests_at": round(rests_at, 2)}

    def _throw_both(self):
        tray = self._tray
        if self._shaker_is_away:
            tray.cup_off = 0.0
            hands.bring_back(tray, shaken=True)
        elif not self._has_dice and self._habit == "slam":
            hands.slam(tray)
        elif not self._has_dice:
            hands.drop_and_cover(tray)
            hands.throw(tray, "plate" if self._habit == "plate" else "shake")
        else:
            if tray.cup_off and self._habit in ("plate", "shake"):
                hands.cover(tray, 0.3)
                self.wait(0.2, 0.6)
            hands.throw(tray, self._habit)

    def _throw_one(self, die):
        """The other die stays on the window, while this one is fished out and comes down again with the cup."""
        tray = self._tray
        hands.lift_cup(tray)
        poses = tray.poses()
        turn, centre = poses[die]
        for share in np.linspace(0, 1, 12):
            poses[die] = (turn, centre + np.array([0.03, 0.03, 0.14]) * share**2)
            tray.shots.append(Shot([list(poses)] * 2, 1.0, [poses[die][1] + np.array([0, tray.size, 0.005])]))
        kept = poses[1 - die]
        tray.shots += [Shot([[kept]] * 2, 1.0)] * round(tray.rng.uniform(0.8, 1.6) * FPS)
        tray.release(0.04, 0.4)
        tray.place(1 - die, *kept)
        tray.clicks.append((tray.now + 0.07, hands.SLAM))
        hands.cover(tray, 0.1)
        tray.settle()

    def _ruleta(self, beat):
        tray = self._tray
        self.wait(0.5, 1.5)
        hands.pick_up(tray)
        since = len(tray.shots)
        hands.wait_empty(tray, tray.rng.uniform(0.6, 1.2))
        if beat["on_window"]:
            self._until(self._drop_one)
            loaded.load(tray, since, 0, beat["face"])
            self.wait(2, 3.5)
            hands.pick_up(tray)
        else:
            tray.clicks += [(tray.now + 0.5 * (1 - 0.7**bounce), 0.5 * 0.7**bounce) for bounce in range(6)]
            hands.wait_empty(tray, tray.rng.uniform(2, 3.5))
        self._has_dice = False

    def _drop_one(self):
        self._tray.release(0.03, 0.3)
        self._tray.place(1, np.eye(3), np.array([OUT_OF_SIGHT, 0, self._tray.size / 2]))
        self._tray.settle()

    def _look(self, _):
        hands.look(self._tray, self._habit)
        self.wait(0.2, 1.5)

    def _say(self, beat):
        seconds, details = self._speak(beat, self._tray.now)
        if beat["role"] != "cry":  # a cry goes with the lift
            self.wait(seconds + 0.1, seconds + 0.6)
        return details

    def _hand_over(self, _):
        """A base is pushed across the table, but a shaker's base stays in the middle about half the time."""
        tray, dice = self._tray, self._tray.top()
        if self._hands_on_shaker:
            if not self._shaker_is_away:
                hands.take_away(tray)
            self._shaker_is_away = True
        elif self._habit != "plate" or tray.rng.random() < 0.5:
            self._until(lambda: hands.slide(tray), lambda: tray.top() == dice)
        self.wait(0.3, 2.0)

    def _press(self, beat):
        self.presses.append(files.press(self._tray.now, beat["seconds"]))

    def _uncover(self, _):
        self.wait(0.1, 0.6)
        if not self._shaker_is_away:
            hands.lift_cup(self._tray)
        self.wait(1.2, 2.2)

    def _distraction(self, _):
        self.wait(3, 6)

    def _until(self, move, holds=lambda: True):
        """Takes the move back and tries again, until both dice lie flat and `holds`."""
        before = self._tray.mark()
        while True:
            move()
            if self._tray.top() and holds():
                self._tray.stop()
                return
            self._tray.rewind(before)
