"""The Flask app: its routes, and the headers that every answer gets."""

import mimetypes
import time

from flask import Flask, Response
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import IntegerConverter

from kinito.web.access import Door
from kinito.web.api import api_routes
from kinito.web.limits import MAX_BODY_BYTES, Clock
from kinito.web.packing import pack_text
from kinito.web.pages import page_routes
from kinito.web.port import Cup
from kinito.web.rejections import answer_errors_as_json
from kinito.web.stream import Streams

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _Id(IntegerConverter):
    """No longer than the journal can look up."""

    regex = r"[0-9]{1,15}"


class _Json(DefaultJSONProvider):
    sort_keys = False


def create_app(cup: Cup, *, simulated: bool = False, clock: Clock = time.monotonic) -> Flask:
    # Windows may have these registered as plain text, and browsers would then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.json = _Json(app)
    app.jinja_env.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    app.url_map.merge_slashes = False
    app.url_map.converters["id"] = _Id
    door = app.extensions["door"] = Door(cup, clock)
    app.before_request(door.count_request)
    app.after_request(_add_headers)
    pack_text(app)
    answer_errors_as_json(app)
    app.register_blueprint(page_routes(cup, simulated))
    app.register_blueprint(api_routes(cup, Streams(cup, clock)))
    return app


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # Files are revalidated and the rest never kept: an offline Pi's date is no ground for an expiry.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
