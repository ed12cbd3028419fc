"""What following an evening costs: with twelve players in the bar, over 200 rounds, and from a press to its verdict."""

import argparse
import json
import resource
import statistics
import sys
import time

import numpy as np

from benchmarks.evidence import drawn, pool
from benchmarks.material import SAMPLES
from benchmarks.recordings.cache import add_keeping_options, kept_in
from benchmarks.recordings.night.company import Voices
from benchmarks.recordings.night.evening import Evening, make_evening
from benchmarks.recordings.night.plan import EVENING
from benchmarks.recordings.night.script import TAP
from benchmarks.scoring.command import add_kinito_option
from benchmarks.scoring.replay import replay
from kinito.engine import events
from kinito.firmware.news import Played

MOST = {"share of a core": 0.4, "MB": 450, "CPU ms to a verdict, 95%": 50, "a round of 200 against one of 20": 1.2}
SENSED_IN_THE_BAR = {Voices.REAL: 1001, Voices.SYNTHETIC: 1000}  # seeds
DRAWN_IN_THE_BAR = {Voices.REAL: 902, Voices.SYNTHETIC: 904}
LONG = 10 * EVENING
ITS_PRESS = 2  # seconds within which a verdict is taken to answer a press


def whole_cup(kinito, folder):
    """`kinito replay`, which decodes the video too. The wait is on the recording's clock, for words being read."""
    [sitting], cost = replay(kinito, [folder])
    ups = [beat["at"] + TAP for beat in sitting.truth["timeline"] if beat["what"] == "press" and beat["seconds"] == TAP]
    waits = [told["at"] - up for up in ups for told in sitting.answer["verdicts"] if 0 <= told["at"] - up < ITS_PRESS]
    return cost | {"ms waited after each press": sorted(round(1000 * wait) for wait in waits)}


def table_alone(evening, vectors, voices):
    """The CPU seconds of a round, and those of each step that gave a verdict."""
    playback, _, _ = drawn.draw(evening, vectors, voices)
    verdicts, step_began = [], 0.0

    def note_step(_):
        nonlocal step_began
        step_began = time.thread_time()

    def note_verdict(news):
        if isinstance(news, Played) and any(isinstance(e, events.Verdict | events.OpenVerdict) for e in news.events):
            verdicts.append(time.thread_time() - step_began)

    playback.subscribers.append(note_verdict)
    began = time.thread_time()
    playback.play(note_step)
    return (time.thread_time() - began) / evening.rounds, verdicts


def long_evening(voices, players, vectors, material):
    """The short evening is played before and after the long one, whose first rounds it shares."""
    short, long = (Evening(DRAWN_IN_THE_BAR[voices], voices, rounds, players) for rounds in (EVENING, LONG))
    before, megabytes = table_alone(short, vectors, material)[0], _megabytes()
    a_round, verdicts = table_alone(long, vectors, material)
    usual = statistics.mean([before, table_alone(short, vectors, material)[0]])
    return {
        "CPU ms a round": round(1000 * a_round),
        "a round of 200 against one of 20": round(a_round / usual, 2),
        "more MB after 200, with their evidence": _megabytes() - megabytes,
        "CPU ms to a verdict, 95%": round(1000 * np.percentile(verdicts, 95), 1),
        "CPU ms to a verdict, most": round(1000 * max(verdicts), 1),
    }


def _megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_keeping_options(parser)
    add_kinito_option(parser)
    parser.add_argument("--rounds", type=int, default=8, help="of the evening that goes through the senses; 0 for none")
    args = parser.parse_args()
    voices, players = (Voices.SYNTHETIC, 6) if args.voice.is_relative_to(SAMPLES) else (Voices.REAL, 12)
    out, figures = kept_in(args, "evenings"), {"players": players}
    if args.rounds:
        evening = Evening(SENSED_IN_THE_BAR[voices], voices, args.rounds, players)
        figures |= whole_cup(args.kinito, make_evening(out, evening, args.voice))
    figures |= long_evening(voices, players, pool.vectors(out, args.voice), args.voice)
    print(json.dumps(figures))
    sys.exit(any(figures.get(name, 0) > most for name, most in MOST.items()))


if __name__ == "__main__":
    main()
