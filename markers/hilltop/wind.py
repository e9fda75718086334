"""Wind strokes and the cloud character."""

import math

from drawing.canvas import Canvas
from drawing.palette import INK, WHITE
from drawing.shapes import Point, from_polar, make_ellipse, make_polygon, make_scallops

from .palette import MIST, WINE


def draw_gust(canvas: Canvas, length: float, colour: str, width: float) -> None:
    """Draws a variable-width stroke that extends right from the origin and ends in a spiral."""
    steps = 70
    sway, curl = canvas.sample_uniform(14, 26), canvas.sample_uniform(400, 520)
    position: Point = (0, 0)
    left, right = [], []
    for step in range(steps + 1):
        t = step / steps
        curl_fraction = max(0, t - 0.55) / 0.45
        heading = sway * math.sin(t * 9 - 1.6) * (1 - curl_fraction) - curl * curl_fraction**1.7
        half_width = width / 2 * math.sin(math.pi * (0.02 + 0.9 * t))
        left.append(from_polar(half_width, heading - 90, position))
        right.append(from_polar(half_width, heading + 90, position))
        position = from_polar(length / steps * (1.5 - 0.6 * curl_fraction), heading, position)
    canvas.fill_path(make_polygon(left + right[::-1]), colour)


def draw_cloud(canvas: Canvas) -> None:
    outline_points = [
        (-128, 22),
        (-104, -18),
        (-62, -44),
        (-4, -56),
        (56, -42),
        (88, 0),
        (70, 48),
        (8, 58),
        (-44, 54),
        (-92, 50),
    ]
    with canvas.draw_patterned_shape(make_scallops(outline_points), WHITE, 0):
        canvas.stroke_path("M-150 50Q-60 84 90 62", MIST, 34)
    canvas.stroke_path("M-102 16q4 -20 22 -14q10 8 0 16M-58 -22q10 -16 26 -8", MIST, 4)
    canvas.stroke_path("M-6 -8q11 -15 23 -1M42 -12q10 -14 21 -1", INK, 4)
    canvas.draw_cheek(-2, 17, 16)
    canvas.draw_cheek(76, 8, 10)
    canvas.stroke_path("M24 10q9 12 0 25", INK, 2.6)
    canvas.draw_shape(make_ellipse(48, 20, 8, 10), WINE)
