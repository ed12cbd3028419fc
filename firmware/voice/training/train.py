"""Step 2: teach Whisper short windows, bar noise and turns."""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from bar import GAME_WORDS, TURN, Bar, TimedWord
from huggingface_hub import hf_hub_download
from network import PUBLISHED, Network
from tokenizers import Tokenizer
from torch.nn import functional

from kinito.firmware.voice.whisper.convert import PREAMBLE
from kinito.firmware.voice.whisper.pieces import pieces

BATCH = 16
FRAMES_A_SECOND = 50
# The claims whose first pieces begin little else.
TELLING = ["siete", "ocho", "nueve", "diez", "pitos", "doses", "sesenta", "kinito"]
TIMING_WEIGHT, NOISE_WEIGHT = 0.2, 12
# How much the very words of talk count, beside those of the game: in the main line, and around it. For the rest of
# their weight it is enough that they are not taken for the game's.
MAIN_TALK, OTHER_TALK, TURN_WEIGHT = 0.5, 0.15, 0.5


def losses(
    model: Network, mels: torch.Tensor, given: torch.Tensor, wanted: torch.Tensor, openings: list[int]
) -> torch.Tensor:
    """For the words, their times and the noise. `wanted` has a piece, a weight, a start and an end at each place.

    An adapter that can already read learns only to hear through noise. Our real voices seldom say the game's words, so
    more lessons in words would teach it that a real voice is never a claim.
    """
    noisy, clean = mels
    sound, scored = model.encode(noisy), wanted[..., 1] > 0
    times = (torch.arange(sound.shape[1]) + 0.5) / FRAMES_A_SECOND
    # A window has a few words but a hundred steps, and each step can be compared with the same voice in silence.
    spoken = ((times > wanted[..., 2, None] - 0.04) & (times < wanted[..., 3, None])).any(1)[..., None] + 0.1
    target = model.encode_as_at_the_start(clean).float()
    noise = ((sound - target) ** 2 * spoken).sum() / (spoken.sum() * target.var((0, 1)).sum())
    if model.start:
        return functional.pad(noise[None], (2, 0))
    logs, looks = model.decode(sound, given, scored)
    piece, weight, start, end = wanted[scored].T
    not_in_game = (1.0001 - logs[:, openings].exp().sum(1)).log() * ~torch.isin(piece, torch.tensor(openings))
    words = functional.nll_loss(logs, piece.long(), reduction="none") @ weight - not_in_game @ (1 - weight)
    inside = (times > start[:, None] - 0.06) & (times < end[:, None] + 0.06)
    timing = -((looks * inside).sum(1) + 1e-3).log() @ (weight * (end > start))
    return torch.stack([words / len(noisy), timing / len(noisy), noise])


def as_tokens(
    tokenizer: Tokenizer, numbers: dict[int, int], windows: list[list[TimedWord]]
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


def train(model: Network, tokenizer: Tokenizer, bar: Bar, steps: int, rate: float) -> Iterator[torch.Tensor]:
    """The losses of each step."""
    numbers = {token: n for n, token in enumerate(pieces().tokens)}
    openings = sorted({numbers[tokenizer.encode(f" {word}", add_special_tokens=False).ids[0]] for word in TELLING})
    optimiser = torch.optim.AdamW(model.adapter.values(), rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 15, 1.02 - n / steps))
    for mels, windows in islice(bar.batches(BATCH), steps):
        parts = losses(model, torch.from_numpy(mels), *as_tokens(tokenizer, numbers, windows), openings)
        optimiser.zero_grad()
        (parts @ torch.tensor([1, TIMING_WEIGHT, NOISE_WEIGHT])).backward()
        torch.nn.utils.clip_grad_norm_(model.adapter.values(), 1)
        optimiser.step()
        schedule.step()
        yield parts.detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speech", type=Path, required=True, help="the folder that speak.py and people.py filled")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, default=5e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="an adapter to go on from, in place of plain Whisper")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    tokenizer = Tokenizer.from_file(hf_hub_download(PUBLISHED, "tokenizer.json"))
    model, seen = Network(args.start, pieces().tokens), []
    for step, parts in enumerate(train(model, tokenizer, Bar(args.speech, args.seed), args.steps, args.rate), 1):
        seen.append(parts)
        if step % 100 == 0 or step == args.steps:
            words, timing, noise = torch.stack(seen[-100:]).mean(0)
            print(f"step {step}: words {words:.2f}, times {timing:.2f}, noise {noise:.3f}", flush=True)
            model.save(args.out)


if __name__ == "__main__":
    main()
