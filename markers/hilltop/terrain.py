"""The hill, fields, pond and roots: large shapes that the tracker resolves from a distance."""

import math
from itertools import pairwise

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, INK, SOIL, TAN
from drawing.shapes import (
    Point,
    format_point,
    from_polar,
    make_blob,
    make_ellipse,
    make_polygon,
    outline_ribbon,
    sample_ring,
    sample_spline,
)

from .palette import AMBER, BRAMBLE, DUSK, HAY, HUSK, MIST, OAT, OCHRE, RUST, STUBBLE, TEAL, THATCH, TIMBER, WINE

# Pixel positions of the story's tree and pond: (0.24, -0.2) and (-0.36, -0.16) mat widths from the centre.
TREE_CENTRE = (1184, 245)
POND_CENTRE = (224, 309)

SKYLINE = [(-80, 250), (150, 196), (430, 196), (700, 190), (950, 126), (1190, 84), (1400, 160), (1680, 300)]
HILL = [*sample_spline(SKYLINE, closed=False), (1700, 1200), (-80, 1200)]
SLOPE = sample_spline(
    [(60, 400), (110, 240), (700, 220), (1190, 120), (1420, 290), (1400, 700), (1270, 1040), (480, 1070), (250, 760)]
)
SUMMIT = sample_spline(
    [(310, 520), (470, 390), (800, 376), (1180, 410), (1316, 590), (1280, 850), (1080, 990), (560, 990), (330, 820)]
)
PASTURE = sample_spline([(-80, 470), (110, 470), (236, 570), (262, 780), (330, 960), (480, 1180), (-80, 1200)])
FIELD = sample_spline([(1700, 380), (1470, 440), (1372, 590), (1352, 830), (1270, 1010), (1150, 1200), (1700, 1200)])
HUMMOCKS = [(470, 660, 112, 36), (1090, 570, 124, 38), (1040, 850, 104, 32), (560, 480, 72, 22), (540, 900, 76, 22)]
TRACK_CENTRELINE = [
    (730, 1170),
    (724, 1040),
    (670, 920),
    (730, 800),
    (860, 720),
    (880, 610),
    (770, 520),
    (700, 430),
    (690, 320),
]
TRACK = outline_ribbon(TRACK_CENTRELINE, 68)


def _fill_grassy_area(canvas: Canvas, outline_points: list[Point], colour: str) -> None:
    """Fills the polygon `outline_points` and fringes it with grass blades that bend to the right."""
    canvas.fill_path(make_polygon(outline_points), colour)
    for x, y in outline_points:
        for _ in range(2):
            height = canvas.sample_uniform(14, 30)
            start = format_point((x + canvas.sample_uniform(-16, 4), y + canvas.sample_uniform(0, 9)))
            canvas.fill_path(
                f"M{start}q2 {-height * 0.7} {height * 0.8} {-height}q-9 {height * 0.5} -7 {height}Z", colour
            )


def draw_hill(canvas: Canvas) -> None:
    canvas.draw_shape(make_polygon(HILL), OCHRE, outline_width=4)
    with canvas.push_clip(make_polygon(HILL)):
        _fill_grassy_area(canvas, SLOPE, AMBER)
    _fill_grassy_area(canvas, [(800 + (x - 800) * 1.05, 690 + (y - 690) * 1.07) for x, y in SUMMIT], STUBBLE)
    _fill_grassy_area(canvas, SUMMIT, OAT)
    for x, y, rx, ry in HUMMOCKS:
        _fill_grassy_area(canvas, sample_ring(canvas.rng, x, y, rx, ry, rx // 4, 0.08), HAY)


def draw_track(canvas: Canvas) -> None:
    """Draws the track from the gate to the mill, without a dark outline that would distract from the toys."""
    canvas.fill_path(make_polygon(TRACK), HUSK)
    canvas.stroke_path(make_polygon(TRACK), THATCH, 3, "46 14 5 12 70 22 18 10")
    for i, (position, next_position) in enumerate(pairwise(sample_spline(TRACK_CENTRELINE, closed=False, steps=4))):
        heading = math.degrees(math.atan2(next_position[1] - position[1], next_position[0] - position[0]))
        with canvas.push_transform(
            *from_polar(9, heading + (90 if i % 2 else -90), position),
            rotation=heading + canvas.sample_uniform(-14, 14),
        ):
            canvas.fill_path(make_ellipse(4, 0, 7.5, 5) + make_ellipse(-9, 0, 3.4, 4.2), THATCH)


def draw_fields(canvas: Canvas) -> None:
    _fill_grassy_area(canvas, [(x + 18, y - 24) for x, y in PASTURE], RUST)
    _fill_grassy_area(canvas, PASTURE, WINE)
    _fill_grassy_area(canvas, [(x - 16, y - 22) for x, y in FIELD], RUST)
    with canvas.draw_patterned_shape(make_polygon(FIELD), BRAMBLE, 0):
        y = 410.0
        while y < 1260:
            furrow = f"M1150 {y + 30}Q1400 {y - 80} 1640 {y - 20}"
            canvas.stroke_path(furrow, SOIL, canvas.sample_uniform(13, 19))
            canvas.stroke_path(
                furrow,
                BARK,
                3,
                " ".join(f"{canvas.sample_uniform(3, 16):.0f} {canvas.sample_uniform(14, 50):.0f}" for _ in range(7)),
            )
            y += canvas.sample_uniform(32, 46)


def draw_pond(canvas: Canvas) -> None:
    shore_points = [(-128, 6), (-104, -50), (-36, -72), (30, -62), (98, -58), (128, -4), (100, 54), (24, 76), (-70, 62)]
    with canvas.push_transform(*POND_CENTRE):
        bank_points = [
            (x * canvas.sample_uniform(1.08, 1.17), y * canvas.sample_uniform(1.12, 1.28) + 3) for x, y in shore_points
        ]
        canvas.fill_path(make_polygon(sample_spline(bank_points)), TIMBER)
        with canvas.draw_patterned_shape(make_polygon(sample_spline(shore_points)), DUSK, 0):
            canvas.fill_path(make_polygon([(x, y + 16) for x, y in sample_spline(shore_points)]), TEAL)
            for x, y, radius in ((-58, 8, 42), (52, 34, 32), (58, -22, 22)):
                canvas.stroke_path(
                    make_ellipse(x, y, radius, radius * 0.42), MIST, 3, f"{radius * 1.4} 9 {radius * 0.5} 12"
                )
                canvas.stroke_path(make_ellipse(x, y, radius * 0.5, radius * 0.18), CREAM, 2.6)


def _build_root_paths(canvas: Canvas, start: Point, heading: float, length: float, width: float) -> list[str]:
    """Returns the SVG paths of a curved, tapering root from `start` and of its branches."""
    steps, phase = 20, canvas.sample_uniform(0, 6.3)
    position, left, right, branch_paths = start, [], [], []
    for step in range(steps + 1):
        t = step / steps
        bearing = heading + 30 * t**0.6 * math.sin(t * 7 + phase)
        half_width = 1.5 + width / 2 * (1 - t) ** 1.4
        left.append(from_polar(half_width, bearing - 90, position))
        right.append(from_polar(half_width, bearing + 90, position))
        if width > 20 and step == 9:
            branch_paths += _build_root_paths(
                canvas,
                position,
                bearing + canvas.rng.choice((-36, 36)),
                length * canvas.sample_uniform(0.3, 0.42),
                half_width * 1.3,
            )
        position = from_polar(length / steps, bearing, position)
    return [*branch_paths, make_polygon(left + right[::-1])]


def draw_roots(canvas: Canvas) -> None:
    """Draws the tree's roots. The trunk and crown are a 3D toy placed on them."""
    with canvas.push_transform(*TREE_CENTRE):
        _fill_grassy_area(canvas, sample_ring(canvas.rng, 0, 4, 146, 128, 44, 0.04), RUST)
        _fill_grassy_area(canvas, sample_ring(canvas.rng, 0, 6, 106, 96, 34, 0.05), OCHRE)
        headings = [i * 40 + canvas.sample_uniform(-7, 7) for i in range(9)]
        shapes = [
            shape
            for heading in headings
            for shape in _build_root_paths(canvas, (0, 0), heading, canvas.sample_uniform(100, 132), 34)
        ]
        for shape in shapes:
            canvas.stroke_path(shape, INK, 5)
        for shape in shapes:
            canvas.fill_path(shape, BARK)
        for heading in headings:
            canvas.stroke_path(
                f"M{format_point(from_polar(36, heading))}L{format_point(from_polar(canvas.sample_uniform(44, 52), heading))}",
                TIMBER,
                2.4,
            )
        # Without the toy, the printed centre looks like a stump.
        canvas.draw_shape(make_blob(canvas.rng, 0, 0, 30, 29), TAN, outline_width=2.4)
        canvas.stroke_path(make_blob(canvas.rng, 0, 0, 19, 18) + make_blob(canvas.rng, 1, 0, 8, 8), BARK, 2.2)
