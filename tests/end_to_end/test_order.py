"""Things count in the order in which they began, however slow the recogniser is."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from kinito.firmware.app import LowestLayer
from kinito.firmware.senses.ear import Ear
from kinito.firmware.settings import Pins
from kinito.firmware.table import sequencer
from kinito.vision.tracking.events import Landed, Looked
from support.cup import PATIENCE, start_cup
from support.pins import WatchedBoard
from support.voice import ScriptedMicrophone, ScriptedRecogniser, scene


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Ana has thrown two fours, looked and just said "ocho", which the recogniser is slow to make out."""
    monkeypatch.setattr(sequencer, "PATIENCE", PATIENCE)  # a busy test machine is not a slow recogniser
    queued, put = threading.Semaphore(0), sequencer.Sequencer.put
    board, microphone = WatchedBoard(Pins()), ScriptedMicrophone()
    recogniser = ScriptedRecogniser("ocho", "ocho")  # windows that have piled up are joined, and get a closer look
    layer = LowestLayer(
        pins=board, ear=lambda _, inbox, context, wrap: Ear(wrap(microphone), lambda: recogniser, inbox, context)
    )
    with start_cup(tmp_path, layer) as cup:
        cup.until(lambda view: view["health"]["microphone"]["status"] == "ok")
        # The recording ends now, so the throw, which also starts the game, has to be dated before it.
        thrown = time.monotonic() - len(scene(1, "ocho")) / 16000
        cup.land(4, 4, began=thrown)
        cup.inbox.put(Looked(), thrown + 0.1)
        recogniser.ready.clear()
        microphone.play(1, "ocho")
        monkeypatch.setattr(sequencer.Sequencer, "put", lambda *args: (put(*args), queued.release())[0])

        def finish_recognising():
            assert queued.acquire(timeout=PATIENCE), "the later input never reached the table"
            assert recogniser.busy.wait(PATIENCE)
            assert cup.game()["claim"] is None
            recogniser.ready.set()

        yield SimpleNamespace(cup=cup, board=board, microphone=microphone, finish_recognising=finish_recognising)


def happened(view):
    return [event["type"] for event in view["recent"][2:]]


def test_a_claim_then_an_instant_press(table):
    table.board.tap("big")  # the press itself ends the utterance
    table.finish_recognising()
    view = table.cup.until(lambda view: view["game"]["verdict"])
    assert happened(view) == ["claimed", "revealed", "verdict", "drank"]
    assert view["game"]["verdict"]["loser"] == 2


def test_a_claim_then_the_next_players_quick_throw(table):
    table.microphone.play(1.5)
    table.cup.inbox.put(Landed((1, 5)), time.monotonic())
    table.finish_recognising()
    view = table.cup.until(lambda view: len(view["recent"]) >= 4)
    assert happened(view) == ["claimed", "thrown"]
    assert (view["game"]["turn"], view["game"]["thrown"], view["game"]["question"]) == (2, True, None)


def test_the_same_claim_spoken_and_tapped(table):
    with ThreadPoolExecutor() as pool:
        tap = {"state": table.cup.state()["state"], "type": "claim", "claim": "ocho"}
        table.microphone.play(1.5)
        answer = pool.submit(table.cup.request, "/api/v1/actions", tap)
        table.finish_recognising()
        assert json.loads(answer.result()[1])["error"] == "stale"
    view = table.cup.state()
    assert (happened(view), view["game"]["turn"]) == (["claimed"], 2)
