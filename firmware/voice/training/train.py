"""Step 2: teach Whisper short windows, bar noise and turns, as a low-rank change (LoRA) to its frozen weights."""

import argparse
import math
import time
from pathlib import Path

import torch
from bar import GAME_WORDS, TURN, Bar, Word
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn import functional

from kinito.firmware.voice.whisper.convert import PREAMBLE, TIMING_HEADS
from kinito.firmware.voice.whisper.model import HEAD
from kinito.firmware.voice.whisper.models import REPOSITORY
from kinito.firmware.voice.whisper.pieces import pieces

RANK = 16
BATCH = 12
FRAMES_A_SECOND = 50
# The claims whose first pieces begin little else.
TELLING = ["siete", "ocho", "nueve", "diez", "pitos", "doses", "sesenta", "kinito"]
TIMING_WEIGHT = 0.35
# How much the very words of talk count, beside those of the game: in the main line, and around it. For the rest of
# their weight it is enough that they are not taken for the game's.
MAIN_TALK, OTHER_TALK, TURN_WEIGHT = 0.4, 0.12, 0.5


class Frozen(torch.autograd.Function):
    """A product with a matrix that is not trained. NumPy's is half as fast again as torch's on AMD processors."""

    @staticmethod
    def forward(context, x: torch.Tensor, matrix: torch.Tensor) -> torch.Tensor:
        context.matrix = matrix.numpy()
        return torch.from_numpy(x.detach().numpy() @ context.matrix.T)

    @staticmethod
    def backward(context, slope: torch.Tensor) -> tuple[torch.Tensor, None]:
        return torch.from_numpy(slope.contiguous().numpy() @ context.matrix), None


class Whisper:
    def __init__(self, frozen_layers: int, tokens: list[int], openings: list[int]) -> None:
        published = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
        self.weights = {name.removeprefix("model."): tensor.float() for name, tensor in published.items()}
        self.layers = sum(name.startswith("encoder") and name.endswith("fc1.bias") for name in self.weights)
        self.openings = openings  # the pieces that begin the game's words
        self.timing_heads = TIMING_HEADS
        self.answers = self.weights["decoder.embed_tokens.weight"][tokens]
        # The first layers know what real voices sound like, which synthetic ones could only make them forget.
        frozen = tuple(f"encoder.layers.{layer}." for layer in range(frozen_layers))
        self.adapter = {}
        for name, tensor in self.weights.items():
            if ".layers." in name and tensor.dim() == 2 and not name.startswith(frozen):
                rows, columns = tensor.shape
                self.adapter[f"{name}.down"] = (torch.randn(RANK, columns) / math.sqrt(columns)).requires_grad_()
                self.adapter[f"{name}.up"] = torch.zeros(rows, RANK, requires_grad=True)

    def resume(self, adapter: Path) -> None:
        """Its rank may be lower."""
        for name, tensor in load_file(adapter).items():
            self.adapter[name].data[: len(tensor), : tensor.shape[1]] = tensor

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        flat = x.flatten(0, 1)
        y = Frozen.apply(flat, self.weights[f"{name}.weight"])
        if f"{name}.bias" in self.weights:
            y = y.add_(self.weights[f"{name}.bias"])
        if f"{name}.weight.up" in self.adapter:
            y = y.addmm_(flat @ self.adapter[f"{name}.weight.down"].T, self.adapter[f"{name}.weight.up"].T)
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

    def encode(self, x: torch.Tensor) -> torch.Tensor:
        for stride in (1, 2):
            kernel, bias = (self.weights[f"encoder.conv{stride}.{part}"] for part in ("weight", "bias"))
            x = functional.gelu(functional.conv1d(x, kernel, bias, stride, padding=1))
        x = x.transpose(1, 2).contiguous() + self.weights["encoder.embed_positions.weight"][: x.shape[2]]
        for layer in range(self.layers):
            x = self.feed_forward(self.attend(x, f"encoder.layers.{layer}.self_attn")[0], f"encoder.layers.{layer}")
        return self.norm(x, "encoder.layer_norm")

    def losses(self, mel: torch.Tensor, given: torch.Tensor, wanted: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """For the words and for their times. `wanted` has a piece, a weight, a start and an end at each place."""
        sound, places = self.encode(mel), given.shape[1]
        x = self.weights["decoder.embed_tokens.weight"][given] + self.weights["decoder.embed_positions.weight"][:places]
        future, looks = torch.full((places, places), -1e9).triu(1), []
        for layer in range(self.layers):
            name = f"decoder.layers.{layer}"
            x, shares = self.attend(self.attend(x, f"{name}.self_attn", mask=future)[0], f"{name}.encoder_attn", sound)
            x = self.feed_forward(x, name)
            looks += [shares[:, head] for head in self.timing_heads.get(layer, ())]
        scored = wanted[..., 1] > 0
        piece, weight, start, end = wanted[scored].T
        logits = Frozen.apply(self.norm(x[scored], "decoder.layer_norm"), self.answers)
        logs, in_game = logits.log_softmax(1), torch.isin(piece, torch.tensor(self.openings))
        not_in_game = (1.0001 - logs[:, self.openings].exp().sum(1)).log()
        words = functional.nll_loss(logs, piece.long(), reduction="none") @ weight - not_in_game @ (
            (1 - weight) * ~in_game
        )
        times = (torch.arange(sound.shape[1]) + 0.5) / FRAMES_A_SECOND
        inside = (times > start[:, None] - 0.06) & (times < end[:, None] + 0.06)
        timing = -((torch.stack(looks).mean(0)[scored] * inside).sum(1) + 1e-3).log() @ (weight * (end > start))
        return words / len(mel), timing / len(mel)


def as_tokens(
    tokenizer: Tokenizer, numbers: dict[int, int], windows: list[list[Word]]
) -> tuple[torch.Tensor, torch.Tensor]:
    """What the decoder is given, and what it should answer at each place."""
    preamble, end = [tokenizer.token_to_id(token) for token in PREAMBLE], tokenizer.token_to_id("<|endoftext|>")
    lines = []
    for words in windows:
        line = []
        for word, following in zip(words, [*words[1:], None], strict=False):
            tokens = tokenizer.encode(f" {word.text.strip(',')}", add_special_tokens=False).ids
            step = (word.end - word.start) / len(tokens)
            weight = 1 if word.text.strip(",") in GAME_WORDS else OTHER_TALK if word.line else MAIN_TALK
            line += [(t, weight, word.start + n * step, word.start + (n + 1) * step) for n, t in enumerate(tokens)]
            if following and (mark := TURN if following.line != word.line else "," * word.text.endswith(",")):
                line.append((tokenizer.token_to_id(mark), TURN_WEIGHT, 0, 0))
        lines.append([*line, (end, TURN_WEIGHT, 0, 0)])
    given = torch.full((len(lines), len(preamble) - 1 + max(map(len, lines))), end)
    wanted = torch.zeros(*given.shape, 4)
    for row, line in enumerate(lines):
        known = [*preamble, *(token for token, *_ in line[:-1])]
        given[row, : len(known)] = torch.tensor(known)
        answers = [(numbers[token], *rest) if token in numbers else (0, 0, 0, 0) for token, *rest in line]
        wanted[row, len(preamble) - 1 : len(known)] = torch.tensor(answers)
    return given, wanted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speech", type=Path, required=True, help="the folder that speak.py and people.py filled")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--stop-at", type=int, help="stop at this step, before the learning rate has run down")
    parser.add_argument("--frozen-layers", type=int, default=2)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--last-rate", type=float, default=2e-5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resume", type=Path, help="an adapter to go on from")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    numbers = {token: n for n, token in enumerate(pieces().tokens)}
    openings = {numbers[tokenizer.encode(f" {word}", add_special_tokens=False).ids[0]] for word in TELLING}
    model = Whisper(args.frozen_layers, list(numbers), sorted(openings))
    if args.resume:
        model.resume(args.resume)
    optimiser = torch.optim.AdamW(model.adapter.values(), args.rate, betas=(0.9, 0.98), fused=True)
    fall = (1 - args.last_rate / args.rate) / args.steps
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 15, 1 - n * fall))
    batches, seen = Bar(args.speech, args.seed).batches(BATCH), []
    for step in range(1, (args.stop_at or args.steps) + 1):
        mels, windows = next(batches)
        words, timing = model.losses(torch.from_numpy(mels), *as_tokens(tokenizer, numbers, windows))
        optimiser.zero_grad()
        (words + TIMING_WEIGHT * timing).backward()
        torch.nn.utils.clip_grad_norm_(model.adapter.values(), 1)
        optimiser.step()
        schedule.step()
        seen.append([words.item(), timing.item()])
        if step % 25 == 0 or step in (args.steps, args.stop_at):
            words, timing = torch.tensor(seen[-25:]).mean(0)
            print(f"step {step}: words {words:.2f}, times {timing:.2f}, {time.process_time():.0f} s of CPU", flush=True)
            save_file({name: tensor.detach().half() for name, tensor in model.adapter.items()}, args.out)


if __name__ == "__main__":
    main()
