"""The bench, with the owner's routes on it and a camera that shows what the test puts on the window."""

from types import SimpleNamespace

from kinito.engine import actions
from kinito.engine.rule_files import load_rules
from kinito.firmware.devices.camera import Frame
from kinito.firmware.doctor.meter import Meter
from kinito.firmware.health import Part, Status
from kinito.firmware.owner.senses import Senses
from kinito.firmware.owner.trials import Trials
from kinito.firmware.owner.workshop import Workshop
from kinito.web.app import create_app
from kinito.web.owner import owner_routes
from support.bench import CODE, Bench
from support.tabletop import table_with


class OwnersBench(Bench):
    def __init__(self, data, camera=None, **options):
        super().__init__(data, **options)
        table, inbox = self.table, self.inbox
        self.picture, self.eye.calibration, self.presses = table_with(), None, []
        self.eye.flaws = []
        self.film()
        self.meter = Meter(self.clock)
        self.trials = Trials(load_rules("sumas"), self.earshot, self._expose, data, self.clock)
        inbox.divert(self.trials.take)
        inbox.report(Part.MICROPHONE, Status.OK)
        table.subscribe(self.trials.follow)
        table._facts["owner"] = self.trials.view
        senses = Senses(table.settings, table.health, camera, self.eye, self.meter)
        workshop = Workshop(
            senses, self.trials, data, inbox, self.loop.refresh, lambda: None, self.clock, self.film, self._record
        )
        self.app = create_app(self)
        self.app.register_blueprint(owner_routes(workshop, CODE))
        self.client = self.app.test_client()
        self.loop.refresh()
        self.run()

    def film(self, seconds=0):
        """Time passes, and the camera gives a frame."""
        self.clock.now += seconds
        self.eye.latest = Frame(self.picture, self.clock())

    def get(self, name):
        return self.client.get(f"/owner/{name}", headers={"Kinito-Code": CODE})

    def post(self, name):
        """The reason it was refused, or None."""
        answer = self.client.post(f"/owner/{name}", headers={"Kinito-Code": CODE}).json
        self.run()
        return answer.get("error")

    def look(self, after=0.1):
        """The picture's drawing, or the reason that there is none."""
        self.film(after)
        answer = self.get("picture").json
        return answer.get("error") or answer["picture"]

    def _record(self, button, began, seconds):
        self.presses.append((button, round(self.clock() - began, 2), seconds))

    def _expose(self):
        """There is no table's thread, so waiting for it is taking its turns."""
        answer = self.loop.ask(0, actions.Expose())
        return SimpleNamespace(result=lambda: self.run() or answer.result(0))
