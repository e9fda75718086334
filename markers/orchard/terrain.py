"""The lawn, lavender beds and paving. The lawn and paving have low contrast, because toys stand on them."""

import math
from collections.abc import Iterator
from itertools import pairwise

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, RED, WATER, WHITE
from drawing.shapes import (
    Point,
    contains_point,
    from_polar,
    make_blob,
    make_ellipse,
    make_polygon,
    make_scallops,
    outline_ribbon,
    sample_ring,
    sample_spline,
)

from . import plants
from .palette import BRICKS, DUSK, FLAGSTONES, LAVENDER, MORTAR, MOWN, PETAL, SHADE, YARD

FENCE_Y = 440
STAGE_CENTRE = (800, 850)
BUTTON_CENTRES = ((352, 205), (1248, 205))
SQUARE = sample_spline(
    [(60, 520), (330, 500), (620, 520), (800, 470), (990, 520), (1280, 500), (1540, 530), (1530, 760), (1400, 900)]
    + [(1160, 900), (800, 960), (440, 1000), (200, 960), (70, 800)]
)
BEDS = (
    sample_spline([(-60, -60), (1660, -60), (1640, 310), (1420, 240), (1200, 110), (400, 120), (190, 250), (-40, 300)]),
    sample_spline([(-80, 760), (50, 850), (190, 1000), (430, 1050), (640, 1090), (620, 1200), (-80, 1200)]),
    sample_spline([(1680, 680), (1680, 1200), (1000, 1200), (1000, 1080), (1200, 1010), (1440, 960), (1560, 810)]),
)


def sample_spaced_points(canvas: Canvas, min_distance: float, attempt_count: int) -> list[Point]:
    """Returns Poisson-disc samples of the mat at least `min_distance` apart, sorted by y."""
    positions: list[Point] = []
    for _ in range(attempt_count):
        position = canvas.sample_uniform(0, canvas.width), canvas.sample_uniform(0, canvas.height + 30)
        if all(math.dist(position, other_position) > min_distance for other_position in positions):
            positions.append(position)
    return sorted(positions, key=lambda position: position[1])


def draw_lawn(canvas: Canvas) -> None:
    for left in (-150, 130, 440, 700, 1010, 1270, 1560):
        canvas.fill_path(
            make_polygon(outline_ribbon([(left, 380), (left + 60, 640), (left + 90, 900), (left + 200, 1250)], 130)),
            MOWN,
        )
    hem_points = [
        (x + canvas.sample_uniform(-12, 12), FENCE_Y + canvas.sample_uniform(-6, 6)) for x in range(1660, -80, -58)
    ]
    canvas.fill_path(make_scallops([(-80, -80), (1680, -80), *hem_points], 0.7), YARD)
    for x, y in sample_spaced_points(canvas, 62, 900):
        with canvas.push_transform(x, y, canvas.sample_uniform(0.8, 1.2), canvas.sample_uniform(-15, 15)):
            canvas.stroke_path("M-9 -9L-4 3M1 -14V2M11 -8L6 3", SHADE if y < FENCE_Y else YARD, 4)


def draw_beds(canvas: Canvas) -> None:
    for bed in BEDS:
        canvas.draw_shape(make_polygon(bed), DUSK)
    for x, y in sample_spaced_points(canvas, 60, 2500):
        if any(contains_point(bed, (x, y - 14)) for bed in BEDS):
            with canvas.push_transform(x, y + 14, canvas.sample_uniform(0.85, 1.15), canvas.sample_uniform(-14, 14)):
                plants.draw_lavender(canvas, canvas.choose_colour(LAVENDER, LAVENDER, PETAL))


def _clip_voronoi_cell(
    outline_points: list[Point], seed: Point, other_seed: Point, gap_width: float
) -> Iterator[Point]:
    """Clips convex `outline_points` to `seed`'s side of the bisector with `other_seed`, leaving `gap_width`."""
    separation = math.dist(seed, other_seed)

    def signed_distance(point: Point) -> float:
        return (
            sum((p - s) * (r - s) for p, s, r in zip(point, seed, other_seed)) / separation
            - (separation - gap_width) / 2
        )

    for a, b in pairwise(outline_points + outline_points[:1]):
        if signed_distance(a) <= 0:
            yield a
        if signed_distance(a) * signed_distance(b) < 0:
            fraction = signed_distance(a) / (signed_distance(a) - signed_distance(b))
            yield a[0] + fraction * (b[0] - a[0]), a[1] + fraction * (b[1] - a[1])


def draw_paving(canvas: Canvas) -> None:
    """Draws Voronoi paving. A regular honeycomb would cause false feature matches."""
    seeds = sample_spaced_points(canvas, 74, 900)
    with canvas.draw_patterned_shape(make_polygon(SQUARE), MORTAR, shade_width=0, outline_width=4):
        for seed in seeds:
            if not 400 < seed[1] < 1080:
                continue
            outline_points = [from_polar(150, heading, seed) for heading in range(0, 360, 60)]
            for other_seed in seeds:
                if other_seed != seed:
                    outline_points = list(_clip_voronoi_cell(outline_points, seed, other_seed, 22))
            colour = canvas.choose_colour(*FLAGSTONES)
            canvas.fill_path(make_polygon(outline_points), colour)
            canvas.stroke_path(make_polygon(outline_points), colour, 16)


def draw_paths(canvas: Canvas) -> None:
    """Draws stepping stones from the gate to the door, and from the door to each button."""
    stones = [(800, 440, 62), (792, 378, 56), (690, 380, 38), (602, 366, 33), (522, 338, 36), (452, 302, 28)]
    for x, y, size in [*stones, (906, 384, 36), (992, 362, 39), (1078, 340, 31), (1146, 304, 30)]:
        canvas.draw_shape(make_blob(canvas.rng, x, y, size, size * 0.55), canvas.choose_colour(*FLAGSTONES), 4)
    for x, y in BUTTON_CENTRES:
        for heading in range(0, 360, 30):
            canvas.draw_shape(
                make_ellipse(
                    *from_polar(88, heading + canvas.sample_uniform(-3, 3), (x, y)),
                    canvas.sample_uniform(24, 32),
                    21,
                    heading,
                ),
                canvas.choose_colour(WHITE, PETAL),
            )
        canvas.draw_shape(make_ellipse(x, y, 80), CREAM)
        canvas.draw_shape(make_ellipse(x, y, 52), RED if x < 800 else WATER, 8)
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, 800, 165, 205, 150, 19, 0.02)), GOLD, 8)
    canvas.draw_shape(make_ellipse(800, 165, 176, 124), CREAM)
    canvas.stroke_path(make_ellipse(800, 165, 158, 106), MORTAR, 4, "14 16")
    with canvas.push_transform(795, 165, 2.3, 12):
        plants.draw_cherries(canvas)


def draw_stage(canvas: Canvas) -> None:
    """Draws the elliptical brick stage used by the story's planning scenes."""
    x, y = STAGE_CENTRE

    def compute_rim_point(radius: float, heading: float) -> Point:
        x_offset, y_offset = from_polar(radius, heading)
        return x + x_offset * 1.5, y + y_offset

    canvas.draw_shape(make_ellipse(x, y, 300, 200), CREAM)
    heading = 0.0
    while heading < 360:
        end = heading + canvas.sample_uniform(7, 13) if heading < 345 else 360
        canvas.draw_shape(
            make_polygon(
                [
                    compute_rim_point(178, heading),
                    compute_rim_point(212, heading),
                    compute_rim_point(212, end),
                    compute_rim_point(178, end),
                ]
            ),
            canvas.choose_colour(*BRICKS),
        )
        heading = end
    canvas.stroke_path(make_ellipse(x, y, 243, 158), MORTAR, 4, "14 16")
