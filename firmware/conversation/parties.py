"""What the conversation needs of the rest of the cup."""

from collections.abc import Callable
from typing import Protocol

from kinito.engine.actions import Action
from kinito.engine.history import Step
from kinito.firmware.news import News
from kinito.firmware.voice.recogniser import Voice


class SpokenTable(Protocol):
    """The table, as far as a spoken order can reach it."""

    @property
    def clock(self) -> Callable[[], float]: ...

    def apply(self, action: Action, photo: bytes | None = None, aloud: bool = False) -> Step: ...

    def tell(self, news: News) -> None: ...


class Voices(Protocol):
    def speaker(self, voice: Voice) -> int | None:
        """The seated player who surely said it."""

    def enrol(self, player: int, voice: Voice) -> None: ...
