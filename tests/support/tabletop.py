"""A drawn table as a webcam above it sees it: two dice, and a mug that is put over them, shaken and lifted."""

import math

import cv2
import numpy as np

SIZE, RATE = (640, 480), 30
_MIDDLE, _MUG_RADIUS, _DIE = np.array([320, 240]), 130, 56
_PIPS = ("4", "26", "246", "0268", "02468", "023568")  # places on a three-by-three grid


def table_with(*faces, side=_DIE):
    picture = np.full((SIZE[1], SIZE[0], 3), (70, 105, 140), np.uint8)
    for face, offset, degrees in zip(faces, ((-45, -15), (45, 20)), (12, -25), strict=False):
        centre, turn = _MIDDLE + offset, np.exp(1j * math.radians(degrees))
        for shift, colour in ((4, (45, 70, 95)), (0, (232, 236, 238))):  # its shadow, then itself
            corners = cv2.boxPoints(((centre + shift).tolist(), (side, side), degrees))
            cv2.fillConvexPoly(picture, corners.round().astype(np.int32), colour, cv2.LINE_AA)
        for place in map(int, _PIPS[face - 1]):
            pip = complex(place % 3 - 1, place // 3 - 1) * 0.27 * side * turn
            at = (centre + np.array([pip.real, pip.imag])).round().astype(int).tolist()
            cv2.circle(picture, at, round(side / 10.5), (25, 25, 25), -1, cv2.LINE_AA)
    return cv2.GaussianBlur(picture, (3, 3), 0)


def _under_the_mug(table, offset):
    picture, centre = table.copy(), (_MIDDLE + offset).astype(int).tolist()
    cv2.circle(picture, centre, _MUG_RADIUS, (120, 60, 40), -1, cv2.LINE_AA)
    cv2.circle(picture, centre, _MUG_RADIUS - 25, (150, 85, 60), -1, cv2.LINE_AA)
    return picture


def film_a_round(path, before, thrown):
    """Writes the video, and returns the frame at which each scene has come to rest."""
    away, circling = np.linspace(0, 420, 14), np.linspace(0, 6 * math.pi, 40)
    laid, lifted = table_with(*before), table_with(*thrown)
    scenes = {
        "bare": [table_with()],
        "laid": [laid],
        "covered": [_under_the_mug(laid, (0, far)) for far in away[::-1]],
        "shaken": [_under_the_mug(table_with(), (35 * math.sin(a), 35 - 35 * math.cos(a))) for a in circling],
        "lifted": [_under_the_mug(lifted, (0, far)) for far in away],
    }
    video, ends, frames = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, SIZE), {}, 0
    for name, pictures in scenes.items():
        for picture in pictures:
            video.write(picture)
        ends[name] = frames = frames + len(pictures)
    video.release()
    return ends


def banded(picture, at):
    """As a rolling shutter sees a lamp that flickers with the mains."""
    rows = 0.88 + 0.12 * np.sin(2 * math.pi * (3 * np.arange(len(picture)) / len(picture) + 7 * at))
    return cv2.multiply(picture, np.repeat(rows, picture[0].size).reshape(picture.shape), dtype=cv2.CV_8U)
