"""Draws a car's surroundings from above, with the car pointing up."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Point: TypeAlias = Sequence[float]
Quad: TypeAlias = Sequence[Point]

SIZE_PX = 400
CAR_AT_PX = (200, 280)
PIXELS_PER_METRE = 4.0

OUTSIDE = (34, 62, 42)
VERGE = (86, 130, 76)
ROAD = (84, 86, 92)
MARKING = (226, 226, 220)
WALL = (16, 16, 18)
OWN_CAR = (236, 72, 48)
OTHER_CAR = (72, 160, 244)


def draw(first: int, samples: Sequence[Quad], cars: Sequence[Quad]) -> NDArray[np.uint8]:
    """Return an RGB image. Points are metres ahead of the car and to its left.

    A sample crosses the track, with the right wall, right edge, left edge and left wall; they are
    numbered from `first`. The first of the cars is the learner's.
    """
    image = Image.new("RGB", (SIZE_PX, SIZE_PX), OUTSIDE)
    pen = ImageDraw.Draw(image)
    rows = [_pixels(sample) for sample in samples]
    for right, left, colour in [(0, 3, VERGE), (1, 2, ROAD)]:
        for near, far in pairwise(rows):
            pen.polygon([near[right], near[left], far[left], far[right]], colour)
    for column, colour in enumerate([WALL, MARKING, MARKING, WALL]):
        pen.line([row[column] for row in rows], colour, width=2)
    middles = [((right[0] + left[0]) / 2, (right[1] + left[1]) / 2) for _, right, left, _ in rows]
    for dash in list(pairwise(middles))[-first % 4 :: 4]:
        pen.line(dash, MARKING)
    for number, outline in enumerate(cars):
        pen.polygon(_pixels(outline), OTHER_CAR if number else OWN_CAR, WALL)
    return np.array(image)


def _pixels(points: Iterable[Point]) -> list[tuple[float, float]]:
    x, y = CAR_AT_PX
    return [(x - PIXELS_PER_METRE * left, y - PIXELS_PER_METRE * ahead) for ahead, left in points]
