"""Whether the pips show through the glowing cup, beside one thin wall that must fail. Everything is path-traced.

The largest die leans on the wall, in the palest filament. One tracing gives a picture for each face that could be
outwards. The pips' contrast is the greatest difference between any two of them, in detail the size of a pip, as a
share of the brightness there. The tracing's own grain counts against the cup.
"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np

from benchmarks.light import outside, scenes

# People just see a difference of 1 to 2% between two patches side by side.
SECRET, PLAIN = 0.02, 0.05
THIN_WALL = 0.8
STRETCH = 3  # of the contrast, in the picture
DICE = {"white": (0.85, 0.03), "black": (0.03, 0.85)}
PIP, PIP_SPACING, SHADOW = 0.9, 2.6, 3.0  # the blurs that keep each, in millimetres: half a radius, half a step


def in_each_light(leaning, count):
    return {
        "lamp, dark room": leaning.by_lamp(count),
        "torch, far side": leaning.by_torch(4 * count, 180),
        "torch, near side": leaning.by_torch(count // 2, 60),
        "daylight": leaning.by_day(count // 2),
    }


def _blurred(pictures, millimetres):
    return cv2.GaussianBlur(pictures, (0, 0), millimetres / outside.PIXEL, borderType=cv2.BORDER_REFLECT)


def _greatest_difference(detail, faces):
    return float((np.ptp(detail, axis=2) / _blurred(faces, SHADOW).mean(axis=2)).max())


def pip_contrast(faces):
    return _greatest_difference(_blurred(faces, PIP) - _blurred(faces, PIP_SPACING), faces)


def shadow_change(faces):
    """A six sends back less light than a one, so the die's whole shadow is a little deeper."""
    return _greatest_difference(_blurred(faces, SHADOW), faces)


def draw(rows, target):
    """A row for each cup: under the lamp and the torch, the wall as seen, and then what sets three faces apart."""
    tile, step, left = 120, 124, 84
    sheet = np.full((len(rows) * 150 + 24, 8 * step + left + 20), 255, np.uint8)

    def write(words, x, y):
        cv2.putText(sheet, words, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 0, 1, cv2.LINE_AA)

    for row, (name, found) in enumerate(rows.items()):
        write(name, 4, 90 + 150 * row)
        for half, light in enumerate(list(found)[:2]):
            smooth = _blurred(found[light], PIP)[:, 10:-10]
            seen = np.minimum(smooth[..., 5] / np.percentile(smooth, 95), 1) ** (1 / 2.2)
            tiles = {"as seen": seen}
            for face in (1, 4, 6):
                tiles[f"a {face}, x{STRETCH}"] = 0.6 + STRETCH * (smooth[..., face - 1] / smooth.mean(axis=2) - 1)
            x, y = left + half * (4 * step + 16), 28 + 150 * row
            if row == 0:
                write(light, x, 18)
            for number, (words, shown) in enumerate(tiles.items()):
                at = x + number * step
                sheet[y : y + tile, at : at + tile] = 255 * cv2.resize(shown, (tile, tile)).clip(0, 1)
                write(words, at + 28, y + tile + 17)
    cv2.imwrite(str(target), sheet)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paths", type=int, default=3_000_000, help="from the lamp; the other lights in proportion")
    parser.add_argument("--picture", type=Path, help="where to draw the guide's picture")
    args = parser.parse_args()
    sizes, rows, contrasts = scenes.model_sizes(), {}, {}
    for name, cup, sleeve in (("one wall", sizes | {"skin": THIN_WALL}, False), ("the cup", sizes, True)):
        for dice, colours in DICE.items():
            found = in_each_light(outside.Leaning(cup, sleeve, *colours), args.paths // (1 if sleeve else 2))
            rows.setdefault(name, found)
            for light, faces in found.items():
                contrasts.setdefault(name, []).append(contrast := pip_contrast(faces))
                print(f"traced, {name}, {dice} die, {light}: pips {contrast:.1%}, shadow {shadow_change(faces):.1%}")
    moved = outside.Leaning(sizes, True, *DICE["white"], away=2).by_lamp(args.paths)
    pair = np.dstack([moved[..., 0], rows["the cup"]["lamp, dark room"][..., 0]])
    print(f"traced, the cup, the white die 2 mm further in, lamp: shadow {shadow_change(pair):.1%}")
    if args.picture:
        draw(rows, args.picture)
    return int(max(contrasts["the cup"]) >= SECRET or min(contrasts["one wall"]) < PLAIN)


if __name__ == "__main__":
    sys.exit(main())
