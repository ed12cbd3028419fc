"""The meaning of a few words that fit no saying, from the cues in data/gists.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kinito.engine.claims import Claim
from kinito.engine.dice import KINITO
from kinito.engine.phrases import Intent, Phrase, Relative
from kinito.engine.talk.wording import A_NAME, anywhere, is_here_and_now, says_something

# A "no" that no cue takes up turns the meaning round, unless it opens the turn as an answer.
_DENIAL = re.compile(r"(?<=\w )no\b(?! ,| no\b)|^no (?!,|que\b|no\b)")


class _Gist(NamedTuple):
    phrase: Phrase
    cues: list[re.Pattern[str]]
    others: re.Pattern[str]  # the words that may go with them
    has_target: bool


@cache
def _gists() -> list[_Gist]:
    written = tomllib.loads((Path(__file__).parent / "data/gists.toml").read_text("utf-8"))
    return [
        _Gist(
            Phrase(
                Intent(gist["intent"]),
                Claim(KINITO) if "returning" in gist else None,
                relative=Relative(gist["relative"]) if "relative" in gist else None,
                returning="returning" in gist,
            ),
            [*map(anywhere, gist["cues"])],
            anywhere(f"{gist.get('also', '')} {written['plain']}"),
            A_NAME in gist["cues"],
        )
        for gist in written["gist"]
    ]


def gist_of(words: Sequence[str]) -> tuple[Phrase, bool] | None:
    """Also whether it is about the one player whom the words name."""
    said = " ".join(words)
    for gist in _gists():
        if words.count(A_NAME) <= 1 and all(cue.search(said) for cue in gist.cues):
            spans = [found.span() for cue in gist.cues for found in cue.finditer(said)]
            rest = "".join("#" if any(a <= at < b for a, b in spans) else c for at, c in enumerate(said))
            is_meant = is_here_and_now(rest.replace("#", "x")) and not _DENIAL.search(rest.replace("#", "x"))
            if is_meant and not says_something(gist.others.sub("", rest.replace("#", " "))):
                return gist.phrase, gist.has_target
    return None
