"""The scoreboard's page, and the private routes that only it uses."""

from functools import cache
from pathlib import Path

from flask import Blueprint, Response, jsonify, render_template

from kinito.engine import rule_files, seating, state
from kinito.engine.codec import Json
from kinito.engine.dice import RUNGS
from kinito.web.access import CODE_HEADER, is_from_this_machine, require_code
from kinito.web.messages import LANGUAGES, messages
from kinito.web.port import Cup

_STATIC = Path(__file__).parent / "static"
_SCRIPTS = _STATIC / "js"


def page_routes(cup: Cup, simulated: bool) -> Blueprint:
    pages = Blueprint("pages", __name__)

    @pages.get("/")
    def scoreboard() -> str:
        code = cup.code if simulated and is_from_this_machine() else None
        return render_template(
            "scoreboard.html",
            facts=_facts() | {"code": code, "codeLength": len(cup.code)},
            simulated=simulated,
            modules=_first_modules(),
            styles=sorted(path.name for path in (_STATIC / "css").glob("*.css")),
        )

    @pages.get(f"/messages/<any({','.join(LANGUAGES)}):language>.json")
    def catalogue(language: str) -> Response:
        return jsonify(messages(language))

    @pages.post("/join")
    def join() -> Response:
        require_code()
        return jsonify(joined=True)

    return pages


def _first_modules() -> list[str]:
    """Those in `on_demand/` are fetched when they are first used."""
    paths = (path.relative_to(_SCRIPTS) for path in _SCRIPTS.rglob("*.js"))
    return sorted(path.as_posix() for path in paths if path.parts[0] != "on_demand")


@cache
def _facts() -> Json:
    """What the page would otherwise have to repeat from the engine."""
    return {
        "languages": LANGUAGES,
        "messages": messages(LANGUAGES[0]),
        "codeHeader": CODE_HEADER,
        "ruleSets": [rule_files.rules_to_table(rule_files.load_rules(name)) for name in rule_files.SHIPPED],
        "rungs": list(RUNGS.items()),
        "colours": seating.COLOURS,
        "limits": {
            "minSeats": state.MIN_SEATS,
            "maxSeats": state.MAX_SEATS,
            "name": seating.MAX_NAME,
            "nicknames": seating.MAX_NICKNAMES,
            "drinks": seating.MAX_LIMIT,
            "text": rule_files.MAX_TEXT,
            "rulesName": rule_files.MAX_NAME,
            "duelThrows": rule_files.MAX_DUEL_THROWS,
        },
    }
