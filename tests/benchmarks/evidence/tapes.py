"""A tape is every call that one sense made on the table's inbox, with its time. Playing it takes no sensing."""

import hashlib
import pickle
from functools import cache
from pathlib import Path

import kinito.firmware
import kinito.vision
from kinito.engine import phrases, talk

FIRMWARE, VISION = Path(kinito.firmware.__file__).parent, Path(kinito.vision.__file__).parent
SOURCES = {
    "sight": [VISION, FIRMWARE / "senses/eye.py"],
    "hearing": [FIRMWARE / "voice", FIRMWARE / "senses/ear.py", Path(phrases.__file__), Path(talk.__file__).parent],
    "voices": [FIRMWARE / "voice/timbre.py", FIRMWARE / "voice/data/voice_space.safetensors"],
}


class Taping:
    """Stands between a sense and the inbox."""

    def __init__(self, inbox):
        self._inbox, self._reported, self.tape = inbox, None, []

    def note(self, call, *details):
        self.tape.append((self._inbox.clock(), call, *details))

    def expect(self, since):
        ticket = self._inbox.expect(since)
        self.note("expect", since, ticket)
        return ticket

    def withdraw(self, ticket):
        self.note("withdraw", ticket)
        self._inbox.withdraw(ticket)

    def put(self, message, began, ticket=None):
        self.note("put", message, began, ticket)
        return self._inbox.put(message, began, ticket)

    def report(self, *health):
        if health != self._reported:
            self._reported = health
            self.note("report", *health)
        self._inbox.report(*health)


class Repeating:
    """Stands in for the sense that made a tape."""

    calibration_progress = None

    def __init__(self, tape, inbox):
        self._tape, self._inbox, self._tickets, self._in_view = tape, inbox, {}, None

    def cues(self):
        for at, *call in self._tape:
            yield at, lambda call=call: self._repeat(*call)

    def follow(self, news):
        """A tape cannot heed the game."""

    def look(self):
        return self._in_view

    def _repeat(self, *call):
        match call:
            case "expect", since, ticket:
                self._tickets[ticket] = self._inbox.expect(since)
            case "withdraw", ticket:
                self._inbox.withdraw(self._tickets.pop(ticket, 0))
            case "put", message, began, ticket:
                self._inbox.put(message, began, self._tickets.pop(ticket, None))
            case "report", *health:
                self._inbox.report(*health)
            case "in view", landed:
                self._in_view = landed


@cache
def fingerprint(part):
    """Of the code and the weights that this part of the senses runs on."""
    files = [file for source in SOURCES[part] for file in (sorted(source.rglob("*")) or [source]) if file.is_file()]
    used = [file for file in files if not {"training", "__pycache__"} & set(file.parts) and file.suffix != ".md"]
    return hashlib.sha256(b"".join(file.read_bytes() for file in used)).hexdigest()[:8]


def load(folder, name, part, stale=False):
    """What today's code made, or None. With `stale`, the newest will do, whichever code made it."""
    kept = sorted(folder.glob(f"{name}-{'?' * 8}.pickle"), key=lambda file: -file.stat().st_mtime)
    found = [file for file in kept if file.stem.endswith(fingerprint(part))] or kept * stale
    return pickle.loads(found[0].read_bytes()) if found else None


def save(folder, name, part, kept):
    unfinished = folder / f"{name}.part"
    unfinished.write_bytes(pickle.dumps(kept))
    unfinished.replace(folder / f"{name}-{fingerprint(part)}.pickle")


class Remembering:
    """A recogniser that does not read the same sound twice. It is for one table, whose phrases do not change."""

    def __init__(self, recogniser, readings):
        self._recogniser, self._readings, self.voice = recogniser, readings, recogniser.voice

    def read(self, sound, *phrases):
        key = hashlib.sha256(sound.tobytes()).digest()
        if key not in self._readings:
            self._readings[key] = self._recogniser.read(sound, *phrases)
        return self._readings[key]
