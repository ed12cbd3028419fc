"""Train the reader's networks: python -m vision.training --cache DIR [--only NETWORK]."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from .. import inputs
from ..finder import Finder
from . import examples, models
from .corpus import load_scenes

BATCH = 64


def _logistic(logits, wanted):
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")


def _peaks_loss(logits, wanted):
    """Cross-entropy that dwells on the cells it gets wrong, as nearly all of them are empty."""
    return (_logistic(logits, wanted) * (0.15 + (logits.sigmoid().detach() - wanted).abs())).sum() / len(logits)


def finder_losses(model, picture, wanted, weight, below):
    maps = functional.pixel_shuffle(model(picture).float(), 2)
    error = (maps - wanted).abs()
    box = error[:, inputs.RIGHT] + error[:, inputs.DOWN] + 4 * error[:, inputs.LOG_SIZE]
    return {
        "heat": _peaks_loss(maps[:, inputs.HEAT], wanted[:, inputs.HEAT]) / 3,
        "box": (box * weight).sum() / len(maps) / 8,
        "cover": (_logistic(maps[:, inputs.COVER], wanted[:, inputs.COVER]).mean((1, 2)) * below).mean() * 20,
    }


def examiner_losses(model, crop, place, kind, wanted, counts, pips):
    verdict, pip_map = (output.float() for output in model(crop, place))
    flags, measures = [inputs.COCKED, inputs.STACKED], slice(inputs.SHIFT.start, None)
    misses = functional.smooth_l1_loss(verdict, wanted, reduction="none", beta=0.2) * counts
    return {
        "kind": functional.cross_entropy(verdict[:, inputs.KIND], kind),
        "flags": (_logistic(verdict[:, flags], wanted[:, flags]) * counts[:, flags]).mean(0) @ torch.tensor([2.0, 0.7]),
        "measures": misses[:, measures].mean() * 2,
        "pips": _peaks_loss(functional.pixel_shuffle(pip_map, 2)[:, 0], pips) / 12,
    }


def stack_losses(model, crop, place, stacked):
    return {"stacked": _logistic(model(crop, place).float()[:, 0], stacked).mean()}


def fit(model, make_example, losses_of, steps, path, rate=4e-3):
    model = model.to(memory_format=torch.channels_last)
    weights = [
        {"params": [p for p in model.parameters() if (p.ndim > 1) == decays], "weight_decay": 0.05 * decays}
        for decays in (True, False)
    ]
    optimiser = torch.optim.AdamW(weights, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.06, anneal_strategy="linear"
    )
    recent = []
    for step in range(1, steps + 1):
        batch = [torch.from_numpy(np.stack(part)) for part in zip(*(make_example() for _ in range(BATCH)), strict=True)]
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            losses = losses_of(model, *batch)
        optimiser.zero_grad()
        sum(losses.values()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 4)
        optimiser.step()
        schedule.step()
        recent.append([loss.item() for loss in losses.values()])
        if step % 250 == 0:
            means = " ".join(f"{name} {mean:.3f}" for name, mean in zip(losses, np.mean(recent, 0), strict=True))
            print(f"{path.stem} {step}/{steps} {time.process_time():.0f} s: {means}", flush=True)
            recent.clear()
        if step % 2000 == 0 or step == steps:
            models.export(model, path)


def false_alarms(finder, scene):
    """What the finder takes for dice and is wrong about: the examiner's hardest negatives."""
    found = finder.search(scene.picture, 136 if scene.below else 176).spots
    return [(np.array(s.centre), s.size) for s in found if examples.framed_label(scene, s.centre, s.size)[0] is None]


def train_finder(rng, cache, into):
    scenes = load_scenes(cache, 20_000)

    def example():
        return examples.finder_example(rng, scenes[rng.integers(len(scenes))])

    fit(models.FinderNet(), example, finder_losses, 5_000, into / "finder.onnx")


def train_examiner(rng, cache, into):
    scenes = load_scenes(cache, 20_000)
    finder = Finder(into / "finder.onnx")
    alarms = [false_alarms(finder, scene) for scene in scenes]

    def example():
        index = rng.integers(len(scenes))
        return examples.examiner_example(rng, scenes[index], alarms[index])

    fit(models.ExaminerNet(), example, examiner_losses, 18_000, into / "examiner.onnx")


def refine_examiner(rng, cache, into):
    """Carry on from the examiner in `into`, for a tenth of the time that it takes to train one."""
    scenes = load_scenes(cache, 6_000)
    finder = Finder(into / "finder.onnx")
    alarms = [false_alarms(finder, scene) for scene in scenes]

    def example():
        index = rng.integers(len(scenes))
        return examples.examiner_example(rng, scenes[index], alarms[index])

    path = into / "examiner.onnx"
    fit(models.load(models.ExaminerNet(), path), example, examiner_losses, 2_000, path, rate=3e-4)


def train_stacks(rng, cache, into):
    scenes = load_scenes(cache, 6_000, lone=True)

    def example():
        return examples.stack_example(rng, scenes[rng.integers(len(scenes))])

    fit(models.StackSpotterNet(), example, stack_losses, 6_000, into / "stacks.onnx")


def main():
    networks = {"finder": train_finder, "examiner": train_examiner, "stacks": train_stacks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the generated scenes")
    parser.add_argument("--into", type=Path, default=Path(__file__).parents[1] / "data")
    parser.add_argument("--only", choices=networks)
    parser.add_argument("--refine", action="store_true", help="only carry on training the examiner that is in --into")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    args.into.mkdir(parents=True, exist_ok=True)
    if args.refine:
        networks = {"examiner": refine_examiner}
    for seed, (name, train) in enumerate(networks.items()):
        if args.only in (None, name):
            torch.manual_seed(seed)
            train(np.random.default_rng(seed), args.cache, args.into)


if __name__ == "__main__":
    main()
