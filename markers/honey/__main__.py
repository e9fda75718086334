"""Renders honey.png: a central pot, and a different high-contrast shape in each corner."""

from pathlib import Path

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, LEMON, ORANGE, PINK, PLUM, RED, SOIL, WHITE
from drawing.shapes import from_polar, make_polygon

from . import objects

canvas = Canvas(640, 640, PLUM, seed=3)

rays = [
    from_polar(
        canvas.sample_uniform(262, 320) if i % 2 else canvas.sample_uniform(204, 222),
        i * 360 / 26 + canvas.sample_uniform(-4, 4),
        (326, 344),
    )
    for i in range(26)
]
canvas.draw_shape(make_polygon(rays), CREAM, outline_width=objects.OUTLINE_WIDTH)
canvas.draw_shape(
    "M660 380L590 420L612 470L520 500L540 560L440 590L470 660H660Z", RED, outline_width=objects.OUTLINE_WIDTH
)

comb = [[GOLD, LEMON, SOIL, GOLD], [ORANGE, SOIL, LEMON], [LEMON, GOLD], [ORANGE]]
for row, colours in enumerate(comb):
    for column, colour in enumerate(colours):
        with canvas.push_transform(14, 26, rotation=-7):
            objects.draw_honeycomb_cell(canvas, (column + row % 2 / 2) * 72.7, row * 63, 42, colour)

with canvas.push_transform(322, 366, 0.98, -4):
    objects.draw_pot(canvas)
with canvas.push_transform(88, 574, 0.92, -7):
    objects.draw_hive(canvas)
with canvas.push_transform(560, 564, 0.92, 18):
    objects.draw_toast(canvas)

canvas.stroke_path("M606 150C640 190 620 230 574 240", WHITE, 7, "9 16")
for x, y, scale, rotation, is_mirrored in ((556, 100, 1.1, -16, True), (78, 384, 0.8, -22, False)):
    with canvas.push_transform(x, y, scale, rotation, is_mirrored):
        objects.draw_bee(canvas)
for x, y, scale in ((36, 290, 0.8), (270, 150, 0.9), (240, 606, 0.8)):
    with canvas.push_transform(x, y, scale, canvas.sample_uniform(-12, 12)):
        objects.draw_drop(canvas)
for x, y, scale, colour in (
    (350, 34, 1.0, WHITE),
    (450, 30, 0.7, PINK),
    (24, 466, 0.7, LEMON),
    (222, 190, 0.7, PLUM),
    (506, 296, 0.9, RED),
    (612, 456, 0.7, WHITE),
):
    with canvas.push_transform(x, y, scale, canvas.sample_uniform(0, 90)):
        objects.draw_star(canvas, colour)

canvas.save_png(Path(__file__).with_name("honey.png"))
