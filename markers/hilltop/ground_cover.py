"""Grass and leaves scattered on the hill, smaller and lower in contrast on the summit where the toys stand."""

import math
from collections.abc import Iterator

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, GOLD, LEMON, ORANGE, RED, SAND, SOIL
from drawing.shapes import Point, contains_point, from_polar, make_leaf, sample_ring

from . import leaves, wind
from .palette import AMBER, HUSK, OCHRE, OLIVE, RUST, THATCH, WINE
from .terrain import FIELD, HILL, PASTURE, POND_CENTRE, SUMMIT, TRACK, TREE_CENTRE

Circle = tuple[float, float, float]

# Circles (x, y, radius) reserved for larger objects, in which no leaf is placed.
RESERVED_CIRCLES: list[Circle] = [
    (*TREE_CENTRE, 150),
    (POND_CENTRE[0] - 50, POND_CENTRE[1], 96),
    (POND_CENTRE[0] + 50, POND_CENTRE[1], 96),
    (690, 270, 100),
    (460, 300, 74),
    (920, 280, 70),
    (1440, 330, 84),
    (130, 570, 92),
    (160, 770, 96),
    (130, 950, 84),
    (1480, 590, 110),
    (1470, 700, 40),
    (1450, 950, 126),
    (70, 420, 46),
    (330, 1010, 66),
    (726, 1070, 90),
    (1404, 764, 48),
    (1548, 784, 52),
    (1330, 1066, 50),
    (1556, 1086, 46),
    (1500, 110, 90),
]
# The x, y, length and rotation of each wind stroke on the summit.
GUSTS = [(370, 580, 300, -8), (890, 500, 250, 0), (400, 790, 240, -4), (950, 740, 290, -12)]
# The x, y and leaf count of each heap. Heaps are large enough to track from several metres.
HEAPS = [(380, 450, 5), (1276, 520, 5), (322, 830, 4), (1262, 866, 5), (1000, 402, 3)]


def _sample_free_positions(
    canvas: Canvas, occupied_circles: list[Circle], radius: float, attempt_count: int
) -> Iterator[Point]:
    """Yields positions on the hill by rejection sampling, and appends each to `occupied_circles`."""
    for _ in range(attempt_count):
        x, y = canvas.sample_uniform(0, canvas.width), canvas.sample_uniform(0, canvas.height)
        if all(
            math.dist((x, y), (a, b)) > radius + other_radius for a, b, other_radius in occupied_circles
        ) and contains_point(HILL, (x, y - 16)):
            occupied_circles.append((x, y, radius))
            yield x, y


def draw_tuft(canvas: Canvas, colour: str) -> None:
    for i in range(canvas.rng.randint(2, 4)):
        height = canvas.sample_uniform(14, 27) - i * 2
        canvas.fill_path(
            f"M{i * 7 - 10} 0q1 {-height * 0.8} {12 + i * 4} {-height}q-9 {height * 0.4} {-7 - i * 4} {height}Z", colour
        )


def draw_grass(canvas: Canvas) -> None:
    for position in _sample_free_positions(canvas, RESERVED_CIRCLES[:3], 19, 2600):
        if contains_point(FIELD, position) or contains_point(TRACK, position):
            continue
        if contains_point(SUMMIT, position):
            colour = canvas.choose_colour(THATCH, THATCH, AMBER, HUSK, HUSK)
        else:
            colour = (
                canvas.choose_colour(RUST, OCHRE)
                if contains_point(PASTURE, position)
                else canvas.choose_colour(RUST, BARK, LEMON)
            )
        with canvas.push_transform(
            position[0], position[1] + 10, canvas.sample_uniform(0.65, 1.05), canvas.sample_uniform(-6, 10)
        ):
            draw_tuft(canvas, colour)
    for x, y, length, rotation in GUSTS:
        with canvas.push_transform(x, y, rotation=rotation):
            wind.draw_gust(canvas, length, CREAM, 10)
        with (
            canvas.push_transform(x + 50, y + 20, rotation=rotation + 6),
            canvas.push_transform(0, 0, rotation=180, is_mirrored=True),
        ):
            wind.draw_gust(canvas, length * 0.5, CREAM, 6)


def draw_leaf_ring(canvas: Canvas) -> None:
    for radius, count in ((150, 21), (126, 16)):
        for position in sample_ring(canvas.rng, *TREE_CENTRE, radius, radius * 0.92, count, 0.07):
            with canvas.push_transform(*position, canvas.sample_uniform(0.7, 0.98), canvas.sample_uniform(0, 360)):
                leaves.draw_random_leaf(canvas, canvas.choose_colour(RED, ORANGE, GOLD, LEMON, LEMON, OLIVE))


def draw_fallen_leaves(canvas: Canvas) -> None:
    occupied_circles = [*RESERVED_CIRCLES, *((x, y, 44) for x, y, _ in HEAPS)]
    for x, y, length, rotation in GUSTS:
        occupied_circles += [
            (*from_polar(length * fraction, rotation, (x, y - 10)), 10) for fraction in (0.2, 0.5, 0.8, 0.9)
        ]
    for x, y, count in HEAPS:
        for i in range(count):
            heading = i * 360 / count + canvas.sample_uniform(-25, 25)
            with canvas.push_transform(
                *from_polar(canvas.sample_uniform(18, 30), heading, (x, y)),
                canvas.sample_uniform(0.75, 0.95),
                heading + 90,
            ):
                leaves.draw_random_leaf(canvas, (WINE, RUST, GOLD, RED, OLIVE)[i])
    for position in _sample_free_positions(canvas, occupied_circles, 29, 4000):
        if contains_point(TRACK, position):
            continue
        if contains_point(SUMMIT, position):
            if canvas.sample_uniform(0, 1) < 0.62:
                with canvas.push_transform(*position, canvas.sample_uniform(0.48, 0.76), canvas.sample_uniform(0, 360)):
                    leaves.draw_random_leaf(canvas, canvas.choose_colour(RUST, RUST, WINE, AMBER, SAND, CREAM), SOIL)
            continue
        is_on_dark_ground = contains_point(PASTURE, position) or contains_point(FIELD, position)
        with canvas.push_transform(*position, canvas.sample_uniform(0.8, 1.15), canvas.sample_uniform(0, 360)):
            if canvas.sample_uniform(0, 1) < 0.24:
                canvas.rng.choice((leaves.draw_acorn, leaves.draw_acorn, leaves.draw_conker))(canvas)
            else:
                leaves.draw_random_leaf(
                    canvas,
                    canvas.choose_colour(GOLD, LEMON, ORANGE)
                    if is_on_dark_ground
                    else canvas.choose_colour(RED, WINE, RUST, OLIVE, CREAM),
                )
    for position in _sample_free_positions(canvas, occupied_circles, 8, 900):
        colour = (
            canvas.choose_colour(BARK, CREAM)
            if contains_point(SUMMIT, position)
            else canvas.choose_colour(RED, CREAM, RUST)
        )
        canvas.fill_path(make_leaf(position, canvas.sample_uniform(10, 16), canvas.sample_uniform(0, 360), 0.5), colour)
