"""A stretch of time that ends by itself, because the phone that began it may walk away."""

import math
from collections.abc import Callable


class Span:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.began = self.ends = -math.inf

    @property
    def is_on(self) -> bool:
        return self._clock() < self.ends

    def last_for(self, seconds: float) -> None:
        """From now. One that has ended begins again."""
        if not self.is_on:
            self.began = self._clock()
        self.ends = self._clock() + seconds

    def end(self) -> None:
        self.ends = min(self.ends, self._clock())

    def covers(self, moment: float) -> bool:
        return self.began <= moment < self.ends
