"""Shells and beach plants, each centred on the origin, about 50 pixels wide, and randomly varied."""

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, WHITE
from drawing.shapes import (
    format_point,
    from_polar,
    make_ellipse,
    make_leaf,
    make_polygon,
    make_scallops,
    sample_ring,
    sample_spline,
)

from .palette import MINT


def draw_starfish(canvas: Canvas, colour: str, outline_colour: str) -> None:
    arms = [(i * 72 + canvas.sample_uniform(-10, 10), canvas.sample_uniform(23, 29)) for i in range(5)]
    outline_points = [
        point
        for heading, extent in arms
        for point in (from_polar(extent, heading - 5), from_polar(extent, heading + 5), from_polar(11, heading + 36))
    ]
    canvas.fill_path(make_polygon(sample_spline(outline_points)), colour)
    canvas.stroke_path(make_polygon(sample_spline(outline_points)), outline_colour, 2.4)
    for heading, extent in arms:
        canvas.fill_circle(*from_polar(extent * 0.35, heading), 2.2, WHITE)
        canvas.fill_circle(*from_polar(extent * 0.65, heading), 1.6, WHITE)


def draw_scallop(canvas: Canvas, colour: str, outline_colour: str) -> None:
    rib_count = canvas.rng.randint(4, 6)
    rim = [from_polar(canvas.sample_uniform(31, 34), -140 + 100 * i / rib_count, (0, 14)) for i in range(rib_count + 1)]
    fan = f"M0 18L{format_point(rim[0])}" + "".join(f"A8 8 0 0 1 {format_point(point)}" for point in rim[1:]) + "Z"
    for part in ("M-9 9L-11 20H11L9 9Z", fan):
        canvas.fill_path(part, colour)
        canvas.stroke_path(part, outline_colour, 2.4)
    canvas.stroke_path(
        "".join(f"M{format_point(point)}L{point[0] * 0.3:.1f} 7" for point in rim[1:-1]), outline_colour, 1.8
    )


def draw_whelk(canvas: Canvas, colour: str, outline_colour: str) -> None:
    tip_y = canvas.sample_uniform(-34, -26)
    shell = f"M0 {tip_y:.0f}Q18 -4 15 12Q10 26 -4 22Q-20 14 -13 -2Z"
    canvas.fill_path(shell, colour)
    canvas.stroke_path(shell, outline_colour, 2.4)
    canvas.stroke_path("M-6 -16l11 -3M-11 -6l22 -4M-15 5l29 -5", outline_colour, 2)
    canvas.fill_path(make_ellipse(3, 13, 8, 5, -24), outline_colour)


def draw_sand_dollar(canvas: Canvas, colour: str, outline_colour: str) -> None:
    canvas.fill_circle(0, 0, 20, colour)
    canvas.stroke_path(make_ellipse(0, 0, 20), outline_colour, 2.4)
    for i in range(5):
        heading = i * 72 + canvas.sample_uniform(-6, 6)
        canvas.fill_path(
            make_leaf(from_polar(3, heading), canvas.sample_uniform(11, 15), heading, 0.36), outline_colour
        )


def draw_seaweed(canvas: Canvas, colour: str, outline_colour: str) -> None:
    sprigs = "M0 24Q-4 0 2 -26" + "".join(
        f"M0 {y}q{side * canvas.sample_uniform(10, 18):.0f} 0 {side * canvas.sample_uniform(12, 20):.0f} {canvas.sample_uniform(-20, -12):.0f}"
        for y, side in ((16, -1), (8, 1), (-2, -1), (-8, 1))
    )
    canvas.stroke_path(sprigs, outline_colour, 9)
    canvas.stroke_path(sprigs, colour, 4.6)


def draw_marram(canvas: Canvas, colour: str) -> None:
    """Draws dune grass with its base at the origin."""
    for i in range(5):
        canvas.fill_path(
            make_leaf(
                (i * 3 - 6, 0), canvas.sample_uniform(34, 62), -134 + i * 22 + canvas.sample_uniform(-8, 8), 0.12
            ),
            colour,
        )


def draw_thrift(canvas: Canvas, colour: str) -> None:
    """Draws sea thrift flowers with their base at the origin."""
    count = canvas.rng.randint(2, 3)
    heads = [
        from_polar(canvas.sample_uniform(34, 56), -90 + (i - (count - 1) / 2) * 38 + canvas.sample_uniform(-6, 6))
        for i in range(count)
    ]
    for head in heads:
        canvas.stroke_path(f"M0 0Q0 -20 {format_point(head)}", MINT, 3.4)
    with canvas.push_transform(0, 2, 0.5):
        draw_marram(canvas, MINT)
    for x, y in heads:
        canvas.draw_shape(make_scallops(sample_ring(canvas.rng, x, y, 11, 10, 8)), colour, outline_width=2)
        for position in sample_ring(canvas.rng, x, y, 5, 4.5, 4, 0.3):
            canvas.fill_circle(*position, 1.7, GOLD if colour == WHITE else CREAM)
