"""All that the scoreboard may ask of the cup. Nothing here can carry hidden dice."""

from typing import Protocol

from kinito.engine.codec import Json


class Cup(Protocol):
    """Any thread may call any method."""

    @property
    def code(self) -> str:
        """The table's code, which lets a phone act."""

    def snapshot(self) -> tuple[int, bytes]:
        """The revision, and the public view as JSON."""

    def wait(self, revision: int, timeout: float) -> tuple[int, bytes] | None:
        """A snapshot, once there is a newer revision or the time is up. None when the cup is stopping."""

    def act(self, request: Json) -> int:
        """The new state id. Raises `Refused`, or another `KinitoError` for a malformed request."""

    def games(self) -> list[Json]:
        """The newest first."""

    def summary(self, game_id: int) -> Json | None: ...

    def rounds(self, game_id: int) -> Json | None:
        """Each finished round with who did what, and the drinks that people gave."""

    def script(self, game_id: int) -> str | None:
        """The game as a script, with unrevealed dice masked."""

    def photo(self, game_id: int, throw: int) -> bytes | None:
        """A JPEG, only of dice that were revealed."""
