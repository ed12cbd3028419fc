"""The truth of a recording beside what the cup made of it, for finding out why it went wrong."""

from benchmarks.scoring.evenings import VIEWS, judge
from kinito.firmware.inputs import Heard
from kinito.vision.tracking.events import Landed

AROUND = 3  # seconds shown before and after a round


def print_rounds(sitting, faults_only=False):
    truth = sitting.truth
    print(f"{sitting.name}: {truth['rules']}, {truth['room']}, {truth['habit']}; {', '.join(truth['players'])}")
    judged = judge(truth, sitting.answer)
    for number, each in enumerate(truth["rounds"]):
        its = [one for one in judged if one.round == number]
        if faults_only and all(one.fate(view) in ("right", None) for one in its for view in VIEWS):
            continue
        happenings = "; ".join([each["ending"], *each["incidents"]])
        print(f"{number:3} {each['began']:6.1f} s  {each['opener']} opens; {happenings}")
        for one in its:
            fates = "/".join(one.fate(view) or "-" for view in VIEWS)
            print(f"      {fates:14} was {_details(one.result)}\n{'':21}told {_details(one.entry)}")


def print_timeline(sitting, number):
    """What was done, at its start; what was sensed, at its onset; and what the cup did, when it did it."""
    rounds = sitting.truth["rounds"]
    first = rounds[number]["began"] - AROUND
    last = rounds[number + 1]["began"] + AROUND if number + 1 < len(rounds) else float("inf")
    rows = [(beat["at"], 0, _beat(beat)) for beat in sitting.truth["timeline"]]
    rows += [(began, 1, f"{_input(message)} (+{arrived - began:.1f} s)") for began, arrived, message in sitting.inputs]
    for line in sitting.lines:
        time, text = line.split(maxsplit=1)
        minutes, seconds = time.split(":")
        rows.append((60 * int(minutes) + float(seconds), 2, f"CUP: {text}"))
    print(f"{sitting.name}, round {number}: the table | the senses | the cup")
    for at, column, text in sorted(row for row in rows if first <= row[0] <= last):
        print(f"{at:7.2f} {' ' * 24 * column}{text}")


def _details(told):
    shown = {key: value for key, value in (told or {}).items() if key not in ("until", "kind", "truth") and value}
    return " ".join(f"{key}={value}" for key, value in shown.items()) or "nothing"


def _beat(beat):
    details = [f"{key}={beat[key]}" for key in ("dice", "kept", "face", "to", "role") if key in beat]
    return " ".join([beat["player"], beat["what"], *details, *[f'"{beat.get("text")}"'] * ("text" in beat)])


def _input(message):
    if isinstance(message, Landed):
        return f"Landed {message.thrown} kept={message.kept} doubt={message.doubt}"
    if not isinstance(message, Heard):
        return getattr(message, "value", type(message).__name__)
    candidates = ", ".join(f"{_phrase(one.phrase)} {one.probability:.2f}" for one in message.candidates[:3])
    return f"Heard {candidates or 'talk'}; {message.seconds:.1f} s, {message.loudness:.0f} dB"


def _phrase(phrase):
    said = [key if value is True else str(value) for key, value in vars(phrase).items() if value]
    return " ".join(said[1:] if phrase.claim else said)
