"""Turns Whisper's published weights and our adapter into three 8-bit ONNX graphs, without torch.

The encoder takes sound of any length, where the published one always takes 30 s. The decoder takes a mask, so that one
call can advance several rival spellings, and tells where in the sound it looked. The third is the start
of the encoder, which still knows who is speaking.
"""

import json
import shutil
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from kinito.firmware.voice.whisper.model import DECODER, EMBEDDINGS, ENCODER, HEAD, TIMBRE, TOKENS
from kinito.firmware.voice.whisper.pieces import pieces

PREAMBLE = ["<|startoftranscript|>", "<|es|>", "<|transcribe|>", "<|notimestamps|>"]
# Seven bits: on x86 without VNNI, sums of full 8-bit products overflow.
_LARGEST_WEIGHT = 63
_RUNTIME_OPERATORS = "com.microsoft"
# The heads of the decoder that follow the words in time, by layer, as OpenAI lists them.
TIMING_HEADS = {3: [1], 4: [2, 3, 7], 5: [1, 2, 4, 6]}

Array = NDArray[Any]


class _Weights:
    """Read one at a time, to spare a small Pi's memory."""

    def __init__(self, published: Path, adapter: Path | None = None) -> None:
        self._file = cast(Any, safe_open(published, "numpy"))
        self._adapter = load_file(adapter) if adapter else {}
        names = self._file.keys()
        self.layers = sum(name.startswith("model.encoder") and name.endswith("fc1.bias") for name in names)
        self.heads = len(self["encoder.layer_norm.bias"]) // HEAD

    def __getitem__(self, name: str) -> Array:
        tensor: Array = self._file.get_tensor(f"model.{name}").astype(np.float32, copy=False)
        if f"{name}.up" in self._adapter:
            return np.asarray(tensor + self._adapter[f"{name}.up"].astype(np.float32) @ self._adapter[f"{name}.down"])
        return tensor


class _Graph:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self._graph = graph

    def given(self, name: str, kind: int = onnx.TensorProto.FLOAT) -> str:
        self._graph.input.append(onnx.helper.make_tensor_value_info(name, kind, None))
        return name

    def answer(self, value: str) -> None:
        self._graph.output.append(onnx.helper.make_tensor_value_info(value, onnx.TensorProto.FLOAT, None))

    def do(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Add a step. An array among the inputs becomes a constant."""
        result = f"step{len(self._graph.node)}"
        names = [value if isinstance(value, str) else f"{result}.{place}" for place, value in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if not isinstance(value, str):
                self._graph.initializer.append(onnx.numpy_helper.from_array(value, name))
        self._graph.node.append(onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def answer_with_looks(self) -> None:
        """Add what the timing heads look at. Each layer attends twice: to the tokens, and then to the sound."""
        shares = [node.output[0] for node in self._graph.node if node.op_type == "Softmax"][1::2]
        chosen = [self.do("Gather", shares[n], np.array(heads, np.int64)) for n, heads in TIMING_HEADS.items()]
        self.answer(self.do("ReduceMean", self.do("Concat", *chosen, axis=0), axes=[0], keepdims=0))

    def save(self, path: Path) -> None:
        sets = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
        # Weights in a file of their own are loaded without the copy that parsing would make.
        model = onnx.helper.make_model(self._graph, opset_imports=sets, ir_version=8)
        weights = path.with_name(f"{path.name}.weights")
        onnx.save(model, path, save_as_external_data=True, location=weights.name)
        shutil.copymode(path, weights)  # onnx makes it private, and the cup may run as another user


class _Layers(_Graph):
    def __init__(self, weights: _Weights) -> None:
        super().__init__(onnx.GraphProto(name="whisper"))
        self.weights = weights

    def linear(self, x: str, name: str, *, biased: bool = True) -> str:
        y = self.product(x, self.weights[f"{name}.weight"])
        return self.do("Add", y, self.weights[f"{name}.bias"]) if biased else y

    def product(self, x: str, matrix: Array) -> str:
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / _LARGEST_WEIGHT
        whole = np.rint(matrix.T / steps).astype(np.int8)
        # The runtime picks one scale for all of x, and a single outlying row would then flatten the others.
        peaks = self.do("Max", self.do("ReduceMax", self.do("Abs", x), axes=[-1]), np.array(1e-6, np.float32))
        levelled = self.do("Div", x, peaks)
        zeros = np.zeros(len(steps), np.int8)
        y = self.do("DynamicQuantizeMatMul", levelled, whole, steps, zeros, domain=_RUNTIME_OPERATORS)
        return self.do("Mul", y, peaks)

    def norm(self, x: str, name: str) -> str:
        return self.do("LayerNormalization", x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def gelu(self, x: str) -> str:
        return self.do("Gelu", x, domain=_RUNTIME_OPERATORS)

    def by_head(self, x: str, name: str) -> str:
        """Rows by width in; heads by rows by HEAD out."""
        projected = self.linear(x, name, biased=not name.endswith("k_proj"))
        split = self.do("Reshape", projected, np.array([-1, self.weights.heads, HEAD], np.int64))
        return self.do("Transpose", split, perm=[1, 0, 2])

    def keys_and_values(self, x: str, name: str) -> list[str]:
        return [self.by_head(x, f"{name}.{role}_proj") for role in "kv"]

    def attend(self, x: str, name: str, keys: str, values: str, mask: str | None = None) -> str:
        queries = self.by_head(x, f"{name}.q_proj")
        scores = self.do("FusedMatMul", queries, keys, transB=1, alpha=HEAD**-0.5, domain=_RUNTIME_OPERATORS)
        shares = self.do("Softmax", self.do("Add", scores, mask) if mask else scores)
        mixed = self.do("Transpose", self.do("MatMul", shares, values), perm=[1, 0, 2])
        return self.linear(self.do("Flatten", mixed), f"{name}.out_proj")

    def feed_forward(self, x: str, layer: str) -> str:
        wide = self.gelu(self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.do("Add", x, self.linear(wide, f"{layer}.fc2"))


def _encoding(graph: _Layers, layers: int) -> tuple[str, str, str]:
    """The sound as it enters the first layer, the places that are added to it, and both as they leave the last."""
    weights, x, first_axis = graph.weights, graph.given("mel"), np.zeros(1, np.int64)
    for stride in (1, 2):
        kernel, bias = (weights[f"encoder.conv{stride}.{part}"] for part in ("weight", "bias"))
        x = graph.gelu(graph.do("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = graph.do("Transpose", graph.do("Squeeze", x, first_axis))
    places = graph.do("Slice", weights["encoder.embed_positions.weight"], first_axis, graph.do("Shape", x, end=1))
    entering, x = x, graph.do("Add", x, places)
    for number in range(layers):
        layer = f"encoder.layers.{number}"
        normed = graph.norm(x, f"{layer}.self_attn_layer_norm")
        attended = graph.attend(normed, f"{layer}.self_attn", *graph.keys_and_values(normed, f"{layer}.self_attn"))
        x = graph.feed_forward(graph.do("Add", x, attended), layer)
    return entering, places, x


def _timbre(weights: _Weights) -> _Graph:
    """Answers with the sound before and after one layer. It has no adapter, so a new one leaves voices as they were."""
    graph = _Layers(weights)
    entering, places, leaving = _encoding(graph, 1)
    graph.answer(entering)
    graph.answer(graph.do("Sub", leaving, places))  # whose mean would tell only how long the sound is
    return graph


def _encoder(weights: _Weights) -> _Graph:
    """Answers with the keys and values that each layer of the decoder listens to."""
    graph = _Layers(weights)
    x = graph.norm(_encoding(graph, weights.layers)[-1], "encoder.layer_norm")
    for number in range(weights.layers):
        for value in graph.keys_and_values(x, f"decoder.layers.{number}.encoder_attn"):
            graph.answer(value)
    return graph


def _decoder(weights: _Weights) -> _Graph:
    """Answers with the longer past, then for each new token the chances of the next piece, and its looks."""
    graph = _Layers(weights)
    places = graph.do(
        "Gather", weights["decoder.embed_positions.weight"], graph.given("places", onnx.TensorProto.INT64)
    )
    x, mask = graph.do("Add", graph.given("tokens"), places), graph.given("mask")
    for number in range(weights.layers):
        layer = f"decoder.layers.{number}"
        normed = graph.norm(x, f"{layer}.self_attn_layer_norm")
        keys, values = (
            graph.do("Concat", graph.given(f"past{2 * number + role}"), new, axis=1)
            for role, new in enumerate(graph.keys_and_values(normed, f"{layer}.self_attn"))
        )
        graph.answer(keys)
        graph.answer(values)
        x = graph.do("Add", x, graph.attend(normed, f"{layer}.self_attn", keys, values, mask))
        heard = [graph.given(f"sound{2 * number + role}") for role in range(2)]
        normed = graph.norm(x, f"{layer}.encoder_attn_layer_norm")
        x = graph.feed_forward(graph.do("Add", x, graph.attend(normed, f"{layer}.encoder_attn", *heard)), layer)
    answers = weights["decoder.embed_tokens.weight"][pieces().tokens]
    graph.answer(graph.do("Softmax", graph.product(graph.norm(x, "decoder.layer_norm"), answers)))
    graph.answer_with_looks()
    return graph


def convert(published: Path, tokenizer: Path, adapter: Path, folder: Path) -> None:
    weights = _Weights(published, adapter)
    _encoder(weights).save(folder / ENCODER)
    _decoder(weights).save(folder / DECODER)
    _timbre(_Weights(published)).save(folder / TIMBRE)
    np.save(folder / EMBEDDINGS, weights["decoder.embed_tokens.weight"].astype(np.float16))
    special = {token["content"]: token["id"] for token in json.loads(tokenizer.read_text("utf-8"))["added_tokens"]}
    (folder / TOKENS).write_text(json.dumps({"preamble": [special[name] for name in PREAMBLE]}), "utf-8")
