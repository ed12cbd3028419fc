"""The routes of the owner's page, a laptop's first screen and its keys. They are no part of the API.

Every one takes the table's code, also those that only read.
"""

from typing import Protocol
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, jsonify, request

from kinito.engine.codec import Json
from kinito.web.access import require_code
from kinito.web.card import card_page

# Not both buttons together: held, they switch a Pi off, and no phone may do that.
GESTURES = ("big_tap", "big_hold", "small_tap")
_LONGEST_PRESS_MS = 2500


class OwnersPort(Protocol):
    """All that these routes may ask of the cup. Any thread may call any method, and any may raise `Refused`."""

    def senses(self) -> Json:
        """The camera's and the microphone's faults, the sound's level, and what a trial last heard."""

    def open_picture(self) -> None:
        """Refused while hidden dice are in play."""

    def picture(self) -> Json | None:
        """Refused unless it is open, which asking keeps it. None while the camera gives no frame."""

    def listen(self) -> None:
        """For a short while, what is heard goes to `senses` and not to the game."""

    def end_trials(self) -> None: ...

    def switch_camera(self) -> None: ...

    def cancel_calibration(self) -> None: ...

    def chirp(self) -> None:
        """The light and the sound that answer a press."""

    def press(self, gesture: str, seconds_ago: float) -> None:
        """One of `GESTURES`, as the base's buttons would report it."""

    def checks(self) -> list[Json]: ...

    def report(self) -> bytes:
        """A zip file."""

    def invitation(self, port: int, code: str) -> tuple[str, str, str]:
        """The link that joins a phone, and the Wi-Fi's name and password, which may be empty."""


def owner_routes(workshop: OwnersPort, code: str) -> Blueprint:
    owner = Blueprint("owner", __name__, url_prefix="/owner")
    owner.before_request(require_code)
    commands = {
        "open_picture": workshop.open_picture,
        "listen": workshop.listen,
        "end_trials": workshop.end_trials,
        "switch_camera": workshop.switch_camera,
        "cancel_calibration": workshop.cancel_calibration,
        "chirp": workshop.chirp,
    }

    def invitation() -> tuple[str, str, str]:
        return workshop.invitation(int(request.environ["SERVER_PORT"]), code)

    @owner.post(f"/<any({','.join(commands)}):name>")
    def command(name: str) -> Response:
        commands[name]()
        return jsonify({})

    @owner.post(f"/press/<any({','.join(GESTURES)}):gesture>")
    def press(gesture: str) -> Response:
        held = request.args.get("held_ms", 0, type=int)
        workshop.press(gesture, min(max(held, 0), _LONGEST_PRESS_MS) / 1000)
        return jsonify({})

    @owner.get("/senses")
    def senses() -> Response:
        return jsonify(workshop.senses())

    @owner.get("/picture")
    def picture() -> Response:
        return jsonify(picture=workshop.picture())

    @owner.get("/checks")
    def checks() -> Response:
        return jsonify(checks=workshop.checks())

    @owner.get("/report.zip")
    def report() -> Response:
        return Response(workshop.report(), mimetype="application/zip")

    @owner.get("/card.html")
    def card() -> Response:
        url, network, password = invitation()
        return Response(card_page(url, code, network, password), mimetype="text/html")

    @owner.get("/invitation")
    def link() -> Response:
        url, network, password = invitation()
        qr = segno.make(url, micro=False).svg_data_uri(omitsize=True, border=3, light="#fff")
        return jsonify(qr=qr, address=urlsplit(url).netloc, network=network, password=password)

    return owner
