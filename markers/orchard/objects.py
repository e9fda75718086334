"""The orchard's animals and crates."""

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, GOLD, INK, ORANGE, PINK, RED, SLATE, TAN, WHITE
from drawing.shapes import make_ellipse, make_leaf, make_rectangle, make_scallops

from . import plants


def draw_hen(canvas: Canvas) -> None:
    canvas.stroke_path("M-8 34V54H2M14 34V52H24", ORANGE, 5)
    for heading in (-165, -140, -115):
        canvas.draw_shape(make_leaf((-26, 4), 56, heading, 0.35), CREAM)
    canvas.draw_shape(make_scallops([(18, -50), (24, -66), (38, -68), (48, -54)], 0.5), RED)
    canvas.draw_shape("M52 -42L72 -33L52 -25Z", GOLD)
    canvas.draw_shape("M-46 -4Q-10 -4 8 -22C8 -66 60 -62 56 -24C68 50 -46 62 -46 -4Z", WHITE, 6)
    canvas.draw_shape("M-22 6Q0 40 26 8Q4 0 -22 6Z", TAN)
    canvas.draw_eye(38, -36, 4.5)
    canvas.draw_cheek(32, -23, 6)


def draw_chick(canvas: Canvas) -> None:
    canvas.stroke_path("M-5 14V26M6 14V26", ORANGE, 4)
    canvas.draw_shape("M18 -18L32 -12L18 -6Z", ORANGE)
    canvas.draw_shape("M-24 -6L-6 -8C-6 -34 26 -30 21 -6C24 26 -24 26 -24 -6Z", GOLD)
    canvas.draw_eye(11, -14, 3)


def draw_cat(canvas: Canvas) -> None:
    """Draws a sleeping cat centred on the origin."""
    with canvas.draw_patterned_shape(make_ellipse(12, 0, 62, 42), WHITE):
        for x in (4, 30, 54):
            canvas.fill_path(make_leaf((x, -50), 52, 98, 0.2), SLATE)
    canvas.stroke_outlined("M68 12Q60 48 4 42", SLATE, 15)
    for ear in ("M-68 -6L-70 -42L-42 -24Z", "M-32 -24L-6 -42L-6 -4Z"):
        canvas.draw_shape(ear, PINK)
    canvas.draw_shape(make_ellipse(-37, 6, 39, 32), WHITE)
    canvas.stroke_path("M-60 4q7 8 14 0M-28 4q7 8 14 0M-44 18q4 5 7 -1q3 6 7 1", INK, 3)
    canvas.draw_cheek(-61, 17, 6)
    canvas.draw_cheek(-13, 17, 6)


def draw_crate(canvas: Canvas) -> None:
    for x, y in ((-22, -44), (20, -46), (-42, -24), (0, -22), (42, -24)):
        with canvas.push_transform(x, y, 0.9, canvas.sample_uniform(-30, 30)):
            plants.draw_pear(canvas)
    for y in (-14, 12):
        canvas.draw_shape(make_rectangle(-68, y, 136, 26), TAN)
    for x in (-72, 56):
        canvas.draw_shape(make_rectangle(x, -20, 16, 62), BARK)
