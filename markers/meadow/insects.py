"""Insects and other small animals, with randomly varied markings."""

import math

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, INK, LEAF, LEMON, LIME, PLUM, RED, SKY, WHITE
from drawing.shapes import format_point, from_polar, make_ellipse


def draw_ladybird(canvas: Canvas, spot_count: int) -> None:
    canvas.stroke_path("M-27 -12L27 14M-29 2H29M-26 17L26 -13M-5 -28q-2 -9 -9 -10M5 -28q2 -9 9 -10", INK, 2.6)
    canvas.fill_circle(0, -19, 13, INK)
    with canvas.draw_patterned_shape(make_ellipse(0, 3, 21, 22), RED, 4):
        canvas.stroke_path("M0 -20V26", INK, 2.4)
        for i in range(spot_count):
            x, y = from_polar(
                canvas.sample_uniform(11, 14), -50 + i * 360 / spot_count + canvas.sample_uniform(-10, 10), (0, 3)
            )
            canvas.fill_circle(x, y, canvas.sample_uniform(3.4, 5.4), INK)
        canvas.stroke_path("M-15 -4Q-12 -12 -6 -14", WHITE, 2.4)
    for x in (-5.5, 5.5):
        canvas.fill_circle(x, -24, 3.8, WHITE)
        canvas.fill_circle(x, -25, 1.8, INK)


def draw_butterfly(canvas: Canvas, wing_colour: str, trim_colour: str) -> None:
    extent, spot_radius = canvas.sample_uniform(40, 52), canvas.sample_uniform(6, 10)
    for is_mirrored in (False, True):
        with canvas.push_transform(0, 0, is_mirrored=is_mirrored):
            with canvas.draw_patterned_shape("M0 0C34 -6 44 22 30 32C14 42 2 20 0 0Z", trim_colour, 0):
                canvas.fill_circle(21, 18, 13 - spot_radius * 0.8, wing_colour)
            with canvas.draw_patterned_shape(
                f"M0 -2C8 -40 {extent} -52 {extent} -22C{extent} 0 20 6 0 -2Z", wing_colour, 0
            ):
                canvas.draw_shape(make_ellipse(extent * 0.6, -19, spot_radius), CREAM, outline_width=2)
                canvas.fill_circle(extent * 0.6, -19, spot_radius * 0.45, trim_colour)
                canvas.fill_circle(12, -9, 2.6, WHITE)
            canvas.stroke_path("M1 -20Q3 -36 11 -39", INK, 2.2)
            canvas.fill_circle(11, -39, 3, INK)
    canvas.draw_shape(make_ellipse(0, 4, 4, 19), PLUM)
    canvas.fill_circle(0, -17, 7, INK)


def draw_snail(canvas: Canvas, shell_colour: str) -> None:
    canvas.draw_shadow(0, 28, 60, 8)
    canvas.stroke_path("M40 -22L34 -42M50 -22L58 -41")
    canvas.draw_shape(make_ellipse(34, -43, 3.5), GOLD, outline_width=2.2)
    canvas.draw_shape(make_ellipse(58, -42, 3.5), GOLD, outline_width=2.2)
    canvas.draw_shape("M-60 26C-40 10 20 14 27 0C22 -34 66 -34 63 -4C60 22 48 28 30 28Z", CREAM, 5)
    with canvas.draw_patterned_shape(make_ellipse(-8, -12, 35, 33), shell_colour):
        for rotation in range(0, 360, 40):
            canvas.fill_circle(*from_polar(28, rotation, (-8, -12)), canvas.sample_uniform(2, 3.8), LEMON)
        canvas.stroke_path(
            "M" + "L".join(format_point(from_polar(2 + i * 0.42, i * 12 + 40, (-7, -11))) for i in range(62))
        )
    canvas.draw_eye(41, -12, 3)
    canvas.draw_eye(54, -12, 3)
    canvas.stroke_path("M43 -3Q48 2 53 -3", INK, 2)
    canvas.draw_cheek(35, -2, 4)


def draw_caterpillar(canvas: Canvas) -> None:
    for i in range(6):
        x, y = -62 + i * 19, -11 * math.sin(i * 1.05)
        canvas.stroke_path(f"M{x} {y}v21h4")
        canvas.draw_shape(make_ellipse(x, y, 12 + i * 0.5), (LEAF, LEMON)[i % 2], 4)
        canvas.fill_circle(x - 3, y - 4, 2.6, WHITE)
    canvas.stroke_path("M46 -20q-4 -14 -10 -15M58 -20q4 -14 10 -15")
    canvas.draw_shape(make_ellipse(52, -5, 18), LIME, 3)
    canvas.draw_eye(47, -8, 3)
    canvas.draw_eye(60, -8, 3)
    canvas.stroke_path("M48 1Q54 7 59 1", INK, 2)
    canvas.draw_cheek(41, 1, 4)


def draw_dragonfly(canvas: Canvas) -> None:
    for rotation in (-16, 18, 162, 196):
        x, y = from_polar(25, rotation)
        canvas.draw_shape(make_ellipse(x, y, 24, 8, rotation), canvas.choose_colour(WHITE, SKY), outline_width=2.2)
    canvas.stroke_outlined("M0 -8Q-1 24 6 48", RED, 6)
    for x in (-5, 5):
        canvas.draw_shape(make_ellipse(x, -16, 6), WHITE, outline_width=2)
        canvas.fill_circle(x, -17, 2.6, INK)


def draw_ant(canvas: Canvas) -> None:
    canvas.stroke_path(
        f"M0 0L{canvas.sample_uniform(-13, -8)} 13M0 0L{canvas.sample_uniform(-2, 2)} 14M0 0L{canvas.sample_uniform(8, 13)} 13M12 -8q0 -10 7 -11",
        INK,
        2,
    )
    canvas.fill_path(make_ellipse(-12, 0, 9, 6.5, -15) + make_ellipse(0, 0, 5) + make_ellipse(11, -4, 7), INK)
    canvas.fill_circle(13, -5, 2.2, WHITE)
