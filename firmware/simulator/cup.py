"""The virtual cup: a camera that films what it is told to do, on a board of mock pins."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Protocol

from kinito.firmware.devices.camera import Frame
from kinito.firmware.settings import Pins
from kinito.firmware.simulator import motions
from kinito.firmware.simulator.motions import Hands, Motion
from kinito.firmware.simulator.pins import Board
from kinito.firmware.simulator.renderer import Renderer
from kinito.firmware.simulator.scene import Look, Tableau

FRAME_SECONDS = 1 / 30
_SHUTTER = (-0.010, -0.005, 0.0)  # the instants that one frame blurs together
_PAUSE_AFTER_THROW = 0.5  # nobody moves again sooner, however fast the page is tapped
_UNLIT = 0.08


class Clock(Protocol):
    """The `time` module is one."""

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class VirtualCup:
    """Any thread may ask for a move. Moves queue up, and the calls return at once. Faces are top faces."""

    def __init__(
        self,
        pins: Pins | None = None,
        *,
        seed: int | None = None,
        look: Look | None = None,
        clock: Clock = time,
        catches_up: bool = False,
    ) -> None:
        """With `catches_up`, the frames of a move that a busy machine had no time for come late, and none is lost."""
        look = look or Look()
        self.factory = Board(pins or Pins())
        self._random = Random(seed)
        self.hands = Hands(self._random, look.side)
        self._renderer = Renderer(look)
        self._clock, self._catches_up = clock, catches_up
        self._lock = threading.RLock()
        self._queue: deque[tuple[float, Motion]] = deque()
        self.scene = Tableau()  # once every move asked for is over
        self._still_at = self._next_frame = clock.monotonic()

    def open(self) -> None:
        self._next_frame = self._clock.monotonic()

    def capture(self) -> Frame:
        self._clock.sleep(max(0.0, self._next_frame - self._clock.monotonic()))
        now = self._clock.monotonic()
        with self._lock:
            if self._catches_up and self._queue:
                now = min(now, max(self._next_frame, self._queue[0][0]))
            self._next_frame = now + FRAME_SECONDS
            while self._queue and self._queue[0][0] + self._queue[0][1].seconds <= now:
                self._queue.popleft()
            instants = [self.scene]
            if self._queue:
                start, motion = self._queue[0]
                instants = [motion.scene_at(max(0.0, now + lag - start) / motion.seconds) for lag in _SHUTTER]
        if instants[0].dice == instants[-1].dice:
            del instants[:-1]
        if self.factory.lamp_is_off:
            instants[-1] = replace(instants[-1], light=_UNLIT)
        return Frame(self._renderer.draw(*instants), now)

    def close(self) -> None:
        """There is nothing to let go of."""

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.top for die in self.scene.dice)

    @property
    def busy_for(self) -> float:
        """Seconds until every move asked for is over."""
        return max(0.0, self._still_at - self._clock.monotonic())

    @property
    def is_moving(self) -> bool:
        """Whether any move has yet to be filmed to its end."""
        return bool(self._queue)

    @property
    def light(self) -> tuple[float, ...]:
        return self.factory.outputs()[0].light

    def perform(self, move: Callable[[Tableau], Motion]) -> None:
        with self._lock:
            motion = move(self.scene)
            start = max(self._still_at, self._clock.monotonic())
            self._queue.append((start, motion))
            self.scene, self._still_at = motion.end, start + motion.seconds

    def throw(self, faces: Sequence[int] | None = None) -> None:
        self._throw(lambda scene: self.hands.throw(scene, self._roll(2) if faces is None else faces))

    def throw_one(self, face: int | None = None) -> None:
        self.throw([face] if face else self._roll(1))

    def throw_keeping(self, index: int, face: int | None = None) -> None:
        """The die at that index of `faces` stays, and becomes the first."""
        self._throw(lambda scene: self.hands.slam(scene, [face] if face else self._roll(1), keep=index))

    def swirl(self, faces: Sequence[int] | None = None) -> None:
        self._throw(lambda scene: self.hands.swirl(scene, faces or self._roll(len(scene.dice))))

    def peek(self, looking: bool) -> None:
        self.perform(lambda scene: motions.tilt(scene, 0.45 if looking else 0.0, 0.15))

    def lift(self) -> None:
        """Take the cup right off the dice."""
        self.perform(lambda scene: motions.tilt(scene, 1.0))

    def slide(self) -> None:
        self.perform(self.hands.slide)

    def knock(self) -> None:
        self.perform(self.hands.knock)

    def remove(self) -> None:
        self.perform(motions.undock)

    def push(self, button: str, down: bool) -> None:
        """Press or release the "big" or the "small" button."""
        self.factory.push(button, down)

    def _roll(self, dice: int) -> list[int]:
        return [self._random.randint(1, 6) for _ in range(dice)]

    def _throw(self, move: Callable[[Tableau], Motion]) -> None:
        self.perform(lambda scene: move(scene).then(lambda landed: motions.wait(landed, _PAUSE_AFTER_THROW)))
