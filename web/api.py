"""`/api/v1/`, as docs/api.md describes it."""

import json
from typing import TypeVar

from flask import Blueprint, Response, jsonify, request

from kinito.engine.codec import Json
from kinito.web.access import require_code
from kinito.web.port import Cup
from kinito.web.rejections import Rejected
from kinito.web.spreadsheet import summary_as_csv
from kinito.web.stream import Streams

T = TypeVar("T")

_MAX_DEPTH = 8


def api_routes(cup: Cup, streams: Streams) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api/v1")

    @api.get("/state")
    def state() -> Response:
        return Response(cup.snapshot()[1], mimetype="application/json")

    @api.get("/events")
    def events() -> Response:
        return streams.open()

    @api.post("/actions")
    def actions() -> Response:
        require_code()
        return jsonify(state=cup.act(_read_action()))

    @api.get("/games")
    def games() -> Response:
        return jsonify(games=cup.games())

    @api.get("/games/<id:game>")
    def summary(game: int) -> Response:
        return jsonify(_found(cup.summary(game), "game"))

    @api.get("/games/<id:game>/rounds")
    def rounds(game: int) -> Response:
        return jsonify(_found(cup.rounds(game), "game"))

    @api.get("/games/<id:game>/scores.csv")
    def scores(game: int) -> Response:
        return _download(summary_as_csv(_found(cup.summary(game), "game")), "text/csv", f"kinito-{game}.csv")

    @api.get("/games/<id:game>/script.txt")
    def script(game: int) -> Response:
        return _download(_found(cup.script(game), "game").encode(), "text/plain", f"kinito-{game}.txt")

    @api.get("/games/<id:game>/photos/<id:throw>.jpg")
    def photo(game: int, throw: int) -> Response:
        # One answer for a hidden throw and for one that never was.
        return Response(_found(cup.photo(game, throw), "photo of revealed dice"), mimetype="image/jpeg")

    return api


def _read_action() -> Json:
    """Whatever the Content-Type says, so that a bare `curl -d` will do."""
    try:
        action = json.loads(request.get_data())
    except RecursionError as error:
        raise Rejected("bad_request", "the JSON is nested too deeply") from error
    except ValueError as error:
        raise Rejected("bad_request", f"the body is not JSON: {error}") from error
    if not isinstance(action, dict):
        raise Rejected("bad_request", 'an action is a JSON object, such as {"state": 4, "type": "lift"}')
    _check_depth(action, _MAX_DEPTH)
    return action


def _check_depth(value: object, levels_left: int) -> None:
    if isinstance(value, dict | list):
        if not levels_left:
            raise Rejected("bad_request", "the JSON is nested too deeply")
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, levels_left - 1)


def _found(thing: T | None, what: str) -> T:
    if thing is None:
        raise Rejected("not_found", f"there is no such {what}")
    return thing


def _download(content: bytes, mimetype: str, name: str) -> Response:
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'})
