"""The rule sets that tables have made, each under its name, so that next week's game need not be set up again."""

import json
from contextlib import suppress
from pathlib import Path

from kinito.engine.codec import Json, decode, encode
from kinito.engine.errors import KinitoError
from kinito.engine.rule_files import SHIPPED, RulesError, rules_as_changes
from kinito.engine.rules import RuleSet
from kinito.engine.text import fold, nearest, quoted
from kinito.firmware.disk import replace_file
from kinito.firmware.store.records import seal, unseal
from kinito.firmware.store.spares import Spares

HOUSE_RULES_FILE = "house-rules.json"
MOST_REMEMBERED = 12


class HouseRules:
    def __init__(self, folder: Path) -> None:
        self._path = folder / HOUSE_RULES_FILE
        try:
            self._sets = decode(tuple[RuleSet, ...], json.loads(unseal(self._path.read_bytes())))
        except (OSError, KinitoError):
            self._sets = ()

    def view(self) -> list[Json]:
        """The one last played comes first."""
        return [rules_as_changes(rules) for rules in self._sets]

    def find(self, name: str) -> RuleSet:
        for rules in self._sets:
            if fold(rules.name) == fold(name):
                return rules
        names = (*SHIPPED, *(rules.name for rules in self._sets))
        raise RulesError(f"rules cannot be {quoted(name)}: {nearest(name, names)}")

    def remember(self, rules: RuleSet) -> None:
        if rules.name not in SHIPPED:
            self._keep((rules, *self._others(rules.name))[:MOST_REMEMBERED])

    def forget(self, name: str) -> None:
        self._keep(self._others(name))

    def _others(self, name: str) -> tuple[RuleSet, ...]:
        return tuple(rules for rules in self._sets if fold(rules.name) != fold(name))

    def _keep(self, sets: tuple[RuleSet, ...]) -> None:
        if sets != self._sets:
            self._sets = sets
            with suppress(OSError):  # they then last until the cup is switched off
                replace_file(self._path, seal(json.dumps(encode(sets)).encode()))
                Spares(self._path.parent).keep(self._path)
