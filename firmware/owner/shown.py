"""Whether somebody has been shown the dice that lie in the camera's view. A restart does not move them, so it lasts."""

import math
import os
from contextlib import suppress
from pathlib import Path

from kinito.firmware.disk import replace_file

_MARK = "dice-shown"


class ShownDice:
    """They stay shown until the camera has seen them thrown again. A throw that only a phone reports is not enough."""

    def __init__(self, data: Path) -> None:
        self._mark = data / _MARK
        self._last_shown = -math.inf if os.path.exists(self._mark) else None  # noqa: PTH110 (never raises)

    def __bool__(self) -> bool:
        return self._last_shown is not None

    def show(self, at: float) -> None:
        if not self:
            with suppress(OSError):  # it then lasts until the cup is switched off
                replace_file(self._mark, b"")
        self._last_shown = at

    def throw(self, began: float) -> None:
        """Both dice were seen thrown. One that was under way in the last picture may have been seen at rest."""
        if self._last_shown is not None and began > self._last_shown:
            self._last_shown = None
            with suppress(OSError):
                self._mark.unlink()
