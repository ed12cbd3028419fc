"""Runs Whisper's three graphs. `search.py` chooses which tokens to ask about."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from kinito.engine.talk.grammar import Grammar
from kinito.engine.talk.transcript import Transcript
from kinito.firmware.voice.recogniser import Voice
from kinito.firmware.voice.sound import RATE, Samples, log_mel
from kinito.firmware.voice.timbre import voice_of
from kinito.firmware.voice.whisper.search import Answers, Decoding, Tree

ENCODER, DECODER, EMBEDDINGS, TOKENS = "encoder.onnx", "decoder.onnx", "embeddings.npy", "tokens.json"
TIMBRE = "timbre.onnx"
HEAD = 64  # the width of an attention head
_UNSEEN = -1e9
_RESTING_STEPS = 3


def _session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The camera needs the other cores.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Every window has its own length, so memory kept for reuse would only pile up.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _prominence(mel: NDArray[np.float32]) -> NDArray[np.float32]:
    """How likely each step of the encoder is to hold a word. An idle head looks at the silence at the start."""
    levels = np.log10(np.mean(10 ** (4 * mel[:, ::2]), axis=0))
    low, high = np.percentile(levels, [15, 85])
    weights = np.clip((levels - low) / (high - low + 1e-6), 0.1, 1)
    weights[:_RESTING_STEPS] = 0.01
    return np.asarray(weights, np.float32)


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._decoder, self._encoder = _session(folder / DECODER), _session(folder / ENCODER)
        self._timbre = _session(folder / TIMBRE)
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        self._preamble: list[int] = json.loads((folder / TOKENS).read_text("utf-8"))["preamble"]
        self._tree = Tree(Grammar())

    def read(self, sound: Samples, sayings: Grammar) -> Transcript:
        if sayings is not self._tree.sayings:
            self._tree = Tree(sayings)
        mel, state = log_mel(sound), {}
        for number, heard in enumerate(self._encoder.run(None, {"mel": mel[None]})):
            state[f"sound{number}"], state[f"past{number}"] = heard, np.zeros((len(heard), 0, HEAD), np.float32)
        search = Decoding(self._tree, self._preamble, len(sound) / RATE)
        prominence = _prominence(mel)

        def advance(tokens: list[int], histories: list[tuple[int, ...]]) -> Answers:
            chances, looks = self._advance(state, tokens, histories)
            return chances, looks * prominence

        return search.run(advance)

    def voice(self, sound: Samples) -> Voice | None:
        return voice_of(sound, self.early_stages)

    def early_stages(self, mel: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        return list(self._timbre.run(None, {"mel": mel[None]}))

    def _advance(
        self, state: dict[str, NDArray[np.float32]], tokens: list[int], histories: list[tuple[int, ...]]
    ) -> Answers:
        """Add tokens to the past in `state`, each seeing only its own history."""
        known = state["past0"].shape[1]
        mask = np.full((len(tokens), known + len(tokens)), _UNSEEN, np.float32)
        for row, history in enumerate(histories):
            mask[row, [*history, known + row]] = 0
        places = np.array([len(history) for history in histories], np.int64)
        given = {"tokens": self._embeddings[tokens].astype(np.float32), "places": places, "mask": mask}
        *past, chances, looks = self._decoder.run(None, given | state)
        state.update({f"past{number}": value for number, value in enumerate(past)})
        return chances, looks
