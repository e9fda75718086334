"""Leaves and nuts, each centred on the origin, about 60 pixels long, and randomly varied."""

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, GOLD, INK, RED, SAND, SOIL, TAN
from drawing.shapes import (
    Point,
    format_point,
    from_polar,
    make_ellipse,
    make_leaf,
    make_polygon,
    make_spikes,
    sample_ring,
    sample_spline,
)

from .palette import OLIVE, RUST, WINE

OUTLINE_WIDTH = 2.2


def _choose_vein_colour(colour: str) -> str:
    return SAND if colour in (WINE, RUST, RED, BARK, OLIVE) else RUST


def draw_maple(canvas: Canvas, colour: str, outline_colour: str) -> None:
    outline_points: list[Point] = [(0, 14)]
    veins = ""
    for heading, extent in ((-196, 23), (-143, 32), (-90, 36), (-37, 32), (16, 23)):
        heading += round(canvas.sample_uniform(-5, 5))
        size = extent * canvas.sample_uniform(0.9, 1.08)
        lobe = ((-25, 0.5), (-19, 0.82), (-10, 0.74), (0, 1), (10, 0.74), (19, 0.82), (25, 0.5))
        outline_points += [
            from_polar(size * radius_ratio, heading + rotation, (0, 4)) for rotation, radius_ratio in lobe
        ]
        veins += f"M0 8L{format_point(from_polar(size * 0.6, heading, (0, 4)))}"
    canvas.stroke_path("M0 10q0 12 5 19", outline_colour, 3)
    canvas.fill_path(make_polygon(outline_points), colour)
    canvas.stroke_path(make_polygon(outline_points), outline_colour, OUTLINE_WIDTH)
    canvas.stroke_path(veins, _choose_vein_colour(colour), 1.8)


def draw_oak(canvas: Canvas, colour: str, outline_colour: str) -> None:
    side = ((3, 20), (11, 14), (7, 8), (17, 1), (15, -4), (8, -4), (15, -14), (12, -18), (6, -17), (5, -28))
    right = [(x * canvas.sample_uniform(0.9, 1.15), y + canvas.sample_uniform(-1, 1)) for x, y in side]
    left = [(-x * canvas.sample_uniform(0.9, 1.15), y + canvas.sample_uniform(-2, 2)) for x, y in reversed(side)]
    shape = make_polygon(sample_spline([*right, (0, -32), *left], steps=4))
    canvas.stroke_path("M0 18l-2 13", outline_colour, 3)
    canvas.fill_path(shape, colour)
    canvas.stroke_path(shape, outline_colour, OUTLINE_WIDTH)
    canvas.stroke_path("M0 18V-22M0 8l9 -8M0 6l-9 -7M0 -6l7 -7M0 -8l-7 -6", _choose_vein_colour(colour), 1.8)


def draw_ginkgo(canvas: Canvas, colour: str, outline_colour: str) -> None:
    shape = f"M0 14Q-6 2 -25 -6Q-20 -26 -3 -25L{canvas.sample_uniform(-2, 2):.1f} -14L4 -25Q22 -24 25 -5Q6 2 0 14Z"
    canvas.stroke_path("M0 12q1 9 -5 16", outline_colour, 3)
    canvas.fill_path(shape, colour)
    canvas.stroke_path(shape, outline_colour, OUTLINE_WIDTH)
    canvas.stroke_path("M-2 2L-14 -12M0 2V-8M2 2L14 -12", _choose_vein_colour(colour), 1.8)


def draw_rowan(canvas: Canvas, colour: str, outline_colour: str) -> None:
    canvas.stroke_path("M0 32V-14", outline_colour, 3)
    pairs = [((0, y), -90 + side * canvas.sample_uniform(48, 68)) for y in (18, 5, -8) for side in (-1, 1)]
    for base, heading in [*pairs, ((0, -11), -90)]:
        shape = make_leaf(base, canvas.sample_uniform(20, 25), heading, 0.42)
        canvas.fill_path(shape, colour)
        canvas.stroke_path(shape, outline_colour, 1.8)


def draw_random_leaf(canvas: Canvas, colour: str, outline_colour: str = INK) -> None:
    canvas.rng.choice((draw_maple, draw_maple, draw_maple, draw_oak, draw_oak, draw_oak, draw_ginkgo, draw_rowan))(
        canvas, colour, outline_colour
    )


def draw_acorn(canvas: Canvas) -> None:
    canvas.draw_shape("M-12 -4C-15 12 -6 19 0 23C6 19 15 12 12 -4Z", canvas.choose_colour(TAN, GOLD), 3, OUTLINE_WIDTH)
    canvas.stroke_path("M-6 4q0 6 3 9", CREAM, 2.4)
    canvas.stroke_path("M0 -14q0 -6 5 -9", INK, 4)
    canvas.draw_shape("M-16 -1C-18 -20 18 -20 16 -1Q0 3 -16 -1Z", SOIL, outline_width=OUTLINE_WIDTH)
    canvas.stroke_path("M-10 -6l2 2l2 -2M-2 -10l2 2l2 -2M5 -5l2 2l2 -2", TAN, 1.6)


def draw_conker(canvas: Canvas) -> None:
    """Draws a conker beside its husk, because a conker inside the husk looks like an eye."""
    canvas.draw_shape(
        make_spikes(canvas.rng, sample_ring(canvas.rng, -11, -7, 15, 14, 11, 0.03), 6),
        OLIVE,
        outline_width=OUTLINE_WIDTH,
    )
    with canvas.draw_patterned_shape(make_ellipse(8, 7, 17, 15), RUST, 4, OUTLINE_WIDTH):
        canvas.fill_path(make_ellipse(17, 15, 12, 8, -40), SAND)
    canvas.stroke_path("M-3 5q1 -7 9 -8", CREAM, 3)
