"""Blossom, fruit and tree crowns."""

from collections.abc import Callable

from drawing.canvas import Canvas
from drawing.palette import BARK, GOLD, INK, LEAF, LIME, WHITE
from drawing.shapes import from_polar, make_ellipse, make_leaf, make_scallops, sample_ring

from .palette import CERISE, CHERRY, LAWN, VIOLET


def draw_lavender(canvas: Canvas, colour: str) -> None:
    """Draws three lavender stems with their base at the origin."""
    for heading in (-122, -90, -60):
        heading += round(canvas.sample_uniform(-7, 7))
        length = canvas.sample_uniform(40, 54)
        x, y = from_polar(length * 0.6, heading)
        canvas.stroke_path(f"M0 0L{x:.1f} {y:.1f}", LAWN, 3)
        for y_offset, width in ((0, 4), (9, 6.5), (19, 8)):
            canvas.fill_path(make_ellipse(*from_polar(length - y_offset, heading), 5, width, heading), colour)


def draw_blossom(canvas: Canvas, colour: str, outline_colour: str = INK) -> None:
    canvas.fill_path(outline := make_scallops([from_polar(13, heading) for heading in range(0, 360, 72)], 0.5), colour)
    canvas.stroke_path(outline, outline_colour, 2.5)
    canvas.fill_circle(0, 0, 5, CERISE)


def draw_cherries(canvas: Canvas) -> None:
    canvas.stroke_path("M-13 8Q-10 -14 4 -26Q12 -10 14 12", INK, 3)
    canvas.draw_shape(make_leaf((4, -26), 28, -8), LEAF)
    for x, y in ((-14, 12), (14, 17)):
        canvas.draw_shape(make_ellipse(x, y, 13), CHERRY)
        canvas.fill_circle(x - 4, y - 4, 3.5, WHITE)


def draw_pear(canvas: Canvas) -> None:
    canvas.stroke_path("M0 -24L3 -35", BARK, 5)
    canvas.draw_shape(
        "M0 -26C12 -26 9 -10 17 -1C28 14 16 27 0 27C-16 27 -28 14 -17 -1C-9 -10 -12 -26 0 -26Z",
        canvas.choose_colour(LIME, GOLD),
        5,
    )
    canvas.draw_shape(make_leaf((2, -29), 24, -20), LEAF)


def draw_plum(canvas: Canvas) -> None:
    canvas.draw_shape(make_ellipse(0, 0, 18, 22), VIOLET)
    canvas.stroke_path("M2 -20Q10 0 2 20", INK, 2)
    canvas.fill_path(make_ellipse(-8, -6, 3, 6), WHITE)
    canvas.draw_shape(make_leaf((0, -21), 22, -40), LIME)


def draw_crown(canvas: Canvas, radius: float, colours: tuple[str, str], draw_fruit: Callable[[], None]) -> None:
    """Draws a tree crown seen from above, calling `draw_fruit` at each fruit position."""
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, 0, 0, radius, radius * 0.92, 12, 0.06)), colours[0], 12)
    canvas.fill_path(make_scallops(sample_ring(canvas.rng, -8, -12, radius * 0.62, radius * 0.56, 8)), colours[1])
    for x, y in [
        *sample_ring(canvas.rng, 0, 0, radius * 0.74, radius * 0.68, 8),
        *sample_ring(canvas.rng, 0, -6, radius * 0.28, radius * 0.28, 3),
    ]:
        with canvas.push_transform(x, y, canvas.sample_uniform(0.85, 1.15), canvas.sample_uniform(-35, 35)):
            draw_fruit()
