"""Whether plain Whisper understands the announcer's clips. It is another model than the one that chose them.

It needs PyTorch, transformers and ctranslate2, which the project does not install.
"""

import argparse
from collections import defaultdict
from random import Random

from kinito.firmware.signals.announcer.clips import sound_of
from kinito.firmware.signals.announcer.rendering.dictation import Dictation, sounded
from kinito.firmware.signals.announcer.rendering.wanted import in_use, is_a_player, leads_to_a_player, wanted_clips
from kinito.firmware.signals.announcer.script import LANGUAGES

KINDS = ("claims", "names", "others")


def lines(language):
    """Every clip at least once, with each name, colour and seat after one of the sentences that take it."""
    keys = [key for key in wanted_clips(language) if key not in leads_to_a_player(language)]
    return [in_use(key, language, number) for number, key in enumerate(sorted(keys, key=is_a_player))]


def kind_of(line):
    return "names" if line.names_a_player else "claims" if line.key.startswith(("claim.", "rising.")) else "others"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai/whisper-small")
    parser.add_argument("--language", choices=LANGUAGES)
    parser.add_argument("--seed", type=int, default=0, help="of the lines' order")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS)
    args = parser.parse_args()
    for language in [args.language] if args.language else LANGUAGES:
        results, said = defaultdict(list), [line for line in lines(language) if kind_of(line) in args.only]
        Random(args.seed).shuffle(said)
        for numbers, text in Dictation(args.model, language).hear([sound_of((line,), language) for line in said]):
            left, missed = sounded(text, language), []
            for line in (said[number] for number in numbers):
                wanted = sounded(line.text(language), language)
                results[kind_of(line)].append(wanted in left)
                missed += [line.text(language)] * (wanted not in left)
                left = left.replace(wanted, "|", 1)
            print(f"heard: {text}\n  missed: {missed}", flush=True)
        print(language, {kind: f"{sum(found)} of {len(found)}" for kind, found in results.items()})


if __name__ == "__main__":
    main()
