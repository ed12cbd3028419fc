"""A line as sound: its clips, end to end."""

import logging
from functools import lru_cache
from itertools import accumulate

import numpy as np
import soundfile

from kinito.firmware.devices.loudspeaker import RATE
from kinito.firmware.signals.announcer.lines import Sentence, Sentences
from kinito.firmware.signals.announcer.script import clip_path
from kinito.firmware.voice.sound import Samples

log = logging.getLogger(__name__)

_PAUSE = np.zeros(RATE // 10, np.float32)  # between sentences


def sound_of(sentences: Sentences, language: str) -> Samples:
    """At the loudspeaker's rate. Every voice plays these very samples, which is what lets the cup know them again."""
    return np.concatenate([_after_a_pause(sentence, language) for sentence in sentences])[len(_PAUSE) :]


def ends_of(sentences: Sentences, language: str) -> list[float]:
    """How many seconds into the line each sentence ends."""
    lengths = (len(_after_a_pause(sentence, language)) for sentence in sentences)
    return [(end - len(_PAUSE)) / RATE for end in accumulate(lengths)]


@lru_cache(maxsize=24)
def _after_a_pause(sentence: Sentence, language: str) -> Samples:
    """A sentence that lacks a clip is left out whole, and the rest of its line is said."""
    try:
        clips = [soundfile.read(clip_path(key, language), dtype="float32")[0] for key in sentence.keys]
    except soundfile.LibsndfileError as error:
        log.warning("The announcer cannot say %s: %s", " ".join(sentence.keys), error)
        clips = []
    return np.concatenate([_PAUSE, *clips])
