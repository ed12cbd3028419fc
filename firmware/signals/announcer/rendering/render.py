"""Renders a language's clips that are new or have changed, and keeps the take of each that is best understood."""

import argparse
import io
import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

import numpy as np
import soundfile

from kinito.firmware.devices.loudspeaker import RATE
from kinito.firmware.signals.announcer.rendering.dictation import Dictation, sounded
from kinito.firmware.signals.announcer.rendering.kokoro import Kokoro, Take
from kinito.firmware.signals.announcer.rendering.wanted import RENDERED, in_use, leads_to_a_player, wanted_clips
from kinito.firmware.signals.announcer.script import CLIPS, LANGUAGES, clip_path

CHOOSER = "openai/whisper-base"  # `benchmarks.clips` checks with another
TAKES = (
    Take(),
    Take(run_up=True),
    Take(0.9, style=50, run_up=True, seseo=True),
    Take(1.1, trim=1.5, seseo=True),
    Take(0.95, style=20, run_up=True, mark="!", trim=1.2),
    Take(1.1, style=100, run_up=True, seseo=True),
    Take(0.9, style=30, mark="!", trim=1.5),
    Take(0.85, run_up=True, trim=2, seseo=True),
)
_NOISES = (0.0, 0.02)  # each take is heard in quiet, and 18 dB above a hiss
_LEAD_HEARINGS = 2  # a lead's fault spoils every name after it


def _errors(pieces: list[str], written: str) -> list[int]:
    """How many letters of each piece were lost, changed or added."""
    owners, errors = [number for number, piece in enumerate(pieces) for _ in piece], [0] * len(pieces)
    for change, start, end, *_ in SequenceMatcher(None, "".join(pieces), written, autojunk=False).get_opcodes():
        if change != "equal":
            for owner in owners[start : max(end, start + 1)]:
                errors[owner] += 1
    return errors


class Audition:
    """Counts a take's errors in a sentence that uses it, beside the clips that have been kept so far."""

    def __init__(self, language: str) -> None:
        self._language, self._dictation, self._random = language, Dictation(CHOOSER, language), Random(1)
        self._wanted = wanted_clips(language)

    def errors(self, takes: dict[str, bytes]) -> dict[str, int]:
        errors = dict.fromkeys(takes, 0)
        for noise in _NOISES:
            for key, count in self._hear(takes, noise):
                errors[key] += count
        return errors

    def _hear(self, takes: dict[str, bytes], noise: float) -> Iterator[tuple[str, int]]:
        language, leads = self._language, leads_to_a_player(self._language)
        keys = [key for key in takes for _ in range(_LEAD_HEARINGS if key in leads else 1)]
        self._random.shuffle(keys)
        lines = [in_use(key, language, self._random.randrange(1000)).keys for key in keys]
        sounds = [
            np.concatenate([self._sound(part, takes[key] if part == key else None) for part in line])
            for key, line in zip(keys, lines, strict=True)
        ]
        for numbers, written in self._dictation.hear(sounds, noise):
            parts = [(part, part == keys[number]) for number in numbers for part in lines[number]]
            pieces = [sounded(self._wanted[part][0], language) for part, _ in parts]
            for (part, is_tried), count in zip(parts, _errors(pieces, sounded(written, language)), strict=True):
                if is_tried:
                    yield part, count

    def _sound(self, key: str, take: bytes | None) -> np.ndarray:
        return soundfile.read(io.BytesIO(take) if take else clip_path(key, self._language), dtype="float32")[0]


def _encoded(sound: np.ndarray) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, sound, RATE, "OPUS", format="OGG")
    return file.getvalue()


def _write_record(record: Path, texts: dict[str, str]) -> None:
    record.write_text(json.dumps(texts, ensure_ascii=False, indent=0, sort_keys=True) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--voices", type=Path, required=True, help="the voices folder of the npm package kokoro-js")
    parser.add_argument("--again", nargs="+", default=[], metavar="KEY", help="also try to better these, or `name.`…")
    parser.add_argument("--takes", type=int, nargs="+", default=range(len(TAKES)), choices=range(len(TAKES)))
    args = parser.parse_args()
    language, record = args.language, CLIPS / args.language / RENDERED
    wanted, rendered = wanted_clips(language), json.loads(record.read_bytes())
    voice = Kokoro(args.voices, language)

    for key in rendered.keys() - wanted.keys():
        clip_path(key, language).unlink(missing_ok=True)
    new = [key for key, (text, _) in wanted.items() if rendered.get(key) != text]
    for key in new:
        clip_path(key, language).write_bytes(_encoded(voice.say(*wanted[key], TAKES[0])))
        rendered[key] = wanted[key][0]
        _write_record(record, rendered)  # so that a run that is stopped goes on from here
    _write_record(record, {key: rendered[key] for key in wanted})

    audition = Audition(language)
    tried = [key for key in wanted if key in new or key.startswith(tuple(args.again))]
    fewest = audition.errors({key: clip_path(key, language).read_bytes() for key in tried})
    print("As they stand, misheard:", *(key for key in tried if fewest[key]), flush=True)
    for number in args.takes:
        due = [key for key, count in fewest.items() if count and (number or key not in new)]
        takes = {key: _encoded(voice.say(*wanted[key], TAKES[number])) for key in due}
        for key, count in audition.errors(takes).items():
            if count < fewest[key]:
                fewest[key] = count
                clip_path(key, language).write_bytes(takes[key])
        print(f"After take {number} of {len(due)} clips, misheard:", *(key for key in due if fewest[key]), flush=True)


if __name__ == "__main__":
    main()
