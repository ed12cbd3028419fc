"""Whisper in torch, with a low-rank change (LoRA) to its frozen weights. The sums are in 16 bits, for speed."""

import math
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from torch.nn import functional

from kinito.firmware.voice.whisper.convert import TIMING_HEADS
from kinito.firmware.voice.whisper.model import HEAD

PUBLISHED = "openai/whisper-base"
RANK, SAVED_RANK = 24, 64


class Network:
    def __init__(self, start: Path | None, tokens: list[int]) -> None:
        """With an adapter to start from, only the encoder learns."""
        published = load_file(hf_hub_download(PUBLISHED, "model.safetensors"))
        weights = {name.removeprefix("model."): tensor.float() for name, tensor in published.items()}
        self.start = {name: tensor.float() for name, tensor in load_file(start).items()} if start else {}
        self.layers = sum(name.startswith("encoder") and name.endswith("fc1.bias") for name in weights)
        self.adapter, self.is_adapted = {}, True
        for name, tensor in weights.items():
            if f"{name}.up" in self.start:
                tensor += self.start[f"{name}.up"] @ self.start[f"{name}.down"]
            if ".layers." in name and tensor.dim() == 2 and (not start or "encoder" in name):
                rows, columns = tensor.shape
                self.adapter[f"{name}.down"] = (torch.randn(RANK, columns) / math.sqrt(columns)).requires_grad_()
                self.adapter[f"{name}.up"] = torch.zeros(rows, RANK, requires_grad=True)
        self.weights = {name: tensor.bfloat16() for name, tensor in weights.items()}
        self.answers = self.weights["decoder.embed_tokens.weight"][tokens]

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """The start and the change as one adapter, which stays as small however often it is trained."""
        saved = {}
        for name in {name.rpartition(".")[0] for name in (*self.start, *self.adapter)}:
            parts = [part for part in (self.start, self.adapter) if f"{name}.up" in part]
            left, mixing = torch.linalg.qr(torch.cat([part[f"{name}.up"] for part in parts], dim=1))
            down = mixing @ torch.cat([part[f"{name}.down"] for part in parts])
            turn, sizes, right = torch.linalg.svd(down, full_matrices=False)
            saved[f"{name}.up"] = (left @ turn * sizes.sqrt())[:, :SAVED_RANK]
            saved[f"{name}.down"] = (sizes.sqrt()[:, None] * right)[:SAVED_RANK]
        save_file({name: tensor.half().contiguous() for name, tensor in saved.items()}, path)

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        flat = x.flatten(0, 1)
        y = functional.linear(flat, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))
        if self.is_adapted and f"{name}.weight.up" in self.adapter:
            down, up = (self.adapter[f"{name}.weight.{side}"].bfloat16() for side in ("down", "up"))
            y = y.addmm_(flat @ down.T, up.T)
        return y.unflatten(0, x.shape[:2])

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, scale.shape, scale, shift)

    def attend(
        self, x: torch.Tensor, name: str, to: torch.Tensor | None = None, mask: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Also returns where each head looked."""
        asking = self.norm(x, f"{name}_layer_norm")
        source = asking if to is None else to
        query, key, value = (
            self.linear(rows, f"{name}.{role}_proj").unflatten(2, (-1, HEAD)).transpose(1, 2)
            for role, rows in (("q", asking), ("k", source), ("v", source))
        )
        scores = (query * HEAD**-0.5) @ key.transpose(2, 3)
        shares = (scores if mask is None else scores + mask).softmax(-1)
        return x + self.linear((shares @ value).transpose(1, 2).flatten(2), f"{name}.out_proj"), shares

    def feed_forward(self, x: torch.Tensor, name: str) -> torch.Tensor:
        wide = functional.gelu(self.linear(self.norm(x, f"{name}.final_layer_norm"), f"{name}.fc1"))
        return x + self.linear(wide, f"{name}.fc2")

    def encode(self, mel: torch.Tensor) -> torch.Tensor:
        x = mel.bfloat16()
        for stride in (1, 2):
            kernel, bias = (self.weights[f"encoder.conv{stride}.{part}"] for part in ("weight", "bias"))
            x = functional.gelu(functional.conv1d(x, kernel, bias, stride, padding=1))
        x = x.transpose(1, 2).contiguous() + self.weights["encoder.embed_positions.weight"][: x.shape[2]]
        for layer in range(self.layers):
            x = self.feed_forward(self.attend(x, f"encoder.layers.{layer}.self_attn")[0], f"encoder.layers.{layer}")
        return self.norm(x, "encoder.layer_norm")

    @torch.no_grad()
    def encode_as_at_the_start(self, mel: torch.Tensor) -> torch.Tensor:
        self.is_adapted = False
        sound, self.is_adapted = self.encode(mel), True
        return sound

    def decode(self, sound: torch.Tensor, given: torch.Tensor, at: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """At the chosen places: the log chances of the next piece, and where in the sound the timing heads look."""
        places = given.shape[1]
        x = self.weights["decoder.embed_tokens.weight"][given] + self.weights["decoder.embed_positions.weight"][:places]
        future, looks = torch.full((places, places), -1e9).triu(1).bfloat16(), []
        for layer in range(self.layers):
            name = f"decoder.layers.{layer}"
            x, shares = self.attend(self.attend(x, f"{name}.self_attn", mask=future)[0], f"{name}.encoder_attn", sound)
            x = self.feed_forward(x, name)
            looks += [shares[:, head] for head in TIMING_HEADS.get(layer, ())]
        logits = functional.linear(self.norm(x[at], "decoder.layer_norm"), self.answers)
        return logits.float().log_softmax(1), torch.stack(looks).mean(0)[at].float()
