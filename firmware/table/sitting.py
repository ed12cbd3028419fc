"""How the table is sitting, apart from the game: paused, silenced, racing, or just back from a restart."""

from collections.abc import Callable
from pathlib import Path

from kinito.engine import events
from kinito.engine.codec import Json
from kinito.firmware.settings import Says, Settings
from kinito.firmware.store.switches import read_switches, write_switches
from kinito.firmware.table.race import Race
from kinito.firmware.table.scorekeeper import Scorekeeper


class Sitting:
    def __init__(self, keeper: Scorekeeper, data: Path, settings: Settings, clock: Callable[[], float]) -> None:
        self._keeper, self._data, self._settings, self._clock = keeper, data, settings, clock
        self._saved = read_switches(data)
        self.resumed = keeper.game is not None
        self.quiet = self._saved.get("quiet", settings.table.quiet)
        self.says = next((says for says in Says if self._saved.get(f"says_{says}")), settings.announcer.says)
        self.paused = self.resumed and self._saved.get("paused", False)
        self.race: Race | None = None
        self._race_off = "restart" if self.resumed and self._saved.get("racing") else None
        keeper.stop_the_clock(self.paused)

    def pause(self, on: bool) -> None:
        self.paused = on
        self._keeper.stop_the_clock(on)
        self._save()

    def silence(self, on: bool) -> None:
        self.quiet = on
        self._save()

    def announce(self, says: Says) -> None:
        self.says = says
        self._save()

    def keep_playing(self) -> None:
        self.resumed = False
        if self._race_off == "restart":
            self.call_race()

    def game_moved(self) -> None:
        game, happened = self._keeper.game, self._keeper.step.events if self._keeper.step else ()
        self.resumed = False
        if not (happened and all(map(_leaves_the_race_on, happened))):
            was_thrown = self.race and any(isinstance(event, events.Thrown) for event in happened)
            self.race, self._race_off = None, "throw" if was_thrown else None
        self.pause(self.paused and game is not None and not game.ended)

    def call_race(self) -> None:
        self.race, self._race_off = Race(self._clock), None
        self._save()

    def start_race_if_due(self) -> bool:
        return self.race is not None and self.race.signal_if_due()

    def view(self) -> Json:
        return {
            "paused": self.paused,
            "quiet": self.quiet,
            "announcer": self.says.value,
            "resumed": self.resumed,
            "race": self.race.stage if self.race else None,
            "false_starts": self.race.false_starts if self.race else [],
            "race_off": self._race_off,
        }

    def _save(self) -> None:
        switches = {"paused": self.paused, "racing": self.race is not None or self._race_off == "restart"}
        switches = {name: on for name, on in switches.items() if on}
        if self.quiet != self._settings.table.quiet:  # otherwise the config goes on deciding
            switches["quiet"] = self.quiet
        if self.says is not self._settings.announcer.says:
            switches[f"says_{self.says}"] = True
        if switches != self._saved:
            self._saved = switches
            write_switches(self._data, switches)


def _leaves_the_race_on(event: events.Event) -> bool:
    if isinstance(event, events.TableChanged):
        return event.change in ("reseated", "unit")
    return isinstance(event, events.PlayerChanged)
