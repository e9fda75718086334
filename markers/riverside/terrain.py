"""The river, sand, pond, boardwalk and towel: large shapes that the tracker resolves from a distance."""

import math

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, GOLD, INK, SAND, SOIL, TAN, WHITE
from drawing.shapes import (
    Point,
    from_polar,
    make_ellipse,
    make_polygon,
    make_rectangle,
    make_scallops,
    sample_ring,
    sample_spline,
)

from . import beach_objects
from .palette import AQUA, AZURE, BEACH, COBALT, CORAL, DAMP, DRIFT, FOAM, JADE, KELP, LAGOON, NAVY, PEACH

# Pixel positions of the story's pond and towel: (0.3, 0.08) and (-0.17, 0.235) mat widths from the centre.
POND_CENTRE = (1280, 693)
TOWEL_CENTRE = (528, 941)

CLEARING = sample_spline(
    [(130, 470), (260, 372), (620, 352), (960, 350), (1030, 560), (980, 760), (560, 770), (170, 730)]
)
WEST_BANK = sample_spline(
    [(-90, 330), (110, 340), (92, 470), (84, 640), (170, 790), (300, 960), (260, 1200), (-90, 1200)]
)
EAST_BANK = sample_spline(
    [(1700, 200), (1330, 230), (1330, 400), (1380, 700), (1160, 900), (1090, 1030), (1010, 1200), (1700, 1200)]
)


def compute_boardwalk_y(x: float) -> float:
    """Returns the y coordinate of the boardwalk's centreline at `x`."""
    return 309 - 96 * x / 1600


def draw_sand(canvas: Canvas) -> None:
    canvas.fill_path(
        make_scallops(
            [(x + canvas.sample_uniform(-7, 7), y + canvas.sample_uniform(-9, 9)) for x, y in CLEARING[::2]], 0.9
        ),
        BEACH,
    )
    for i in range(60):
        with canvas.push_transform(
            i % 10 * 124 + canvas.sample_uniform(60, 120),
            i // 10 * 130 + canvas.sample_uniform(350, 460),
            canvas.sample_uniform(0.7, 1.3),
            canvas.sample_uniform(-16, 8),
        ):
            canvas.stroke_path(f"M0 0q12 -9 24 0t{canvas.sample_uniform(18, 30):.0f} 0", DAMP, 3)
    for _ in range(420):
        canvas.fill_circle(
            canvas.sample_uniform(0, 1600),
            canvas.sample_uniform(300, 1130),
            canvas.sample_uniform(1.4, 3),
            canvas.choose_colour(DAMP, DAMP, DRIFT, WHITE),
        )


def draw_river(canvas: Canvas) -> None:
    outline_points = sample_spline(
        [(-90, 300), (400, 280), (900, 250), (1060, 170), (1090, 60), (1200, -60), (500, -200), (-90, -60)]
    )
    canvas.stroke_path(make_polygon(outline_points), DAMP, 46)
    canvas.stroke_path(make_polygon(outline_points), WHITE, 20)
    with canvas.draw_patterned_shape(make_polygon(outline_points), AZURE, 0, 0):
        canvas.fill_path("M-20 190Q180 140 380 186T760 170Q980 170 1030 -20H-20Z", COBALT)
        canvas.fill_path("M-20 70Q160 110 340 60T700 66Q860 60 900 -20H-20Z", NAVY)
        for i in range(78):
            x, y = i % 13 * 84 + i // 13 % 2 * 42, i // 13 * 44 + 18
            with canvas.push_transform(
                x + canvas.sample_uniform(-18, 18),
                y + canvas.sample_uniform(-12, 12),
                canvas.sample_uniform(0.6, 1.2),
                canvas.sample_uniform(-8, 8),
            ):
                canvas.stroke_path("M-18 4Q-6 2 0 -7Q4 3 18 4", canvas.choose_colour(FOAM, AQUA, AQUA), 3.2)


def draw_banks(canvas: Canvas) -> None:
    dunes = sample_spline([(1110, 230), (1150, 90), (1250, -40), (1700, -40), (1700, 220)])
    for outline_points in (dunes, WEST_BANK, EAST_BANK):
        canvas.stroke_path(make_polygon(outline_points), JADE, 34)
        for position in outline_points:
            with canvas.push_transform(
                position[0] + canvas.sample_uniform(-12, 12),
                position[1] + canvas.sample_uniform(-4, 14),
                canvas.sample_uniform(0.5, 0.8),
            ):
                beach_objects.draw_marram(canvas, JADE)
        canvas.fill_path(make_polygon(outline_points), KELP)
        with canvas.push_clip(make_polygon(outline_points)):
            for _ in range(420):
                with canvas.push_transform(
                    canvas.sample_uniform(0, 1600), canvas.sample_uniform(0, 1160), canvas.sample_uniform(0.4, 0.75)
                ):
                    beach_objects.draw_marram(canvas, JADE)


def draw_pond(canvas: Canvas) -> None:
    """Draws the pond, leaving its centre clear for the story's floating props."""
    outline_points = sample_ring(canvas.rng, 0, 0, 240, 238, 11, 0.035)

    def make_inset(scale: float, y_offset: float) -> list[Point]:
        return [
            (x * scale * canvas.sample_uniform(0.93, 1.07), y * scale * canvas.sample_uniform(0.93, 1.07) + y_offset)
            for x, y in outline_points
        ]

    with canvas.push_transform(*POND_CENTRE):
        canvas.draw_shape(make_polygon(sample_spline([(x * 1.11, y * 1.11) for x, y in outline_points])), DAMP)
        with canvas.draw_patterned_shape(make_polygon(sample_spline(outline_points)), WHITE, 0):
            canvas.fill_path(make_scallops(sample_ring(canvas.rng, 0, 2, 220, 218, 34, 0.02), 0.66), AQUA)
            canvas.fill_path(make_polygon(sample_spline(make_inset(0.76, 6))), LAGOON)
            canvas.fill_path(make_polygon(sample_spline(make_inset(0.44, 12))), "#1786a6")
            for i in range(30):
                x, y = from_polar(196 * math.sqrt((i + 0.5) / 30), i * 137.5 + canvas.sample_uniform(-14, 14))
                with canvas.push_transform(x, y, canvas.sample_uniform(0.7, 1.2), canvas.sample_uniform(-10, 10)):
                    if i % 3:
                        canvas.stroke_path("M-18 4Q-6 2 0 -7Q4 3 18 4", FOAM, 3.2)
                    else:
                        canvas.stroke_path(
                            make_ellipse(0, 0, 7)
                            + make_ellipse(13, -12, 4)
                            + make_ellipse(canvas.sample_uniform(-4, 6), -22, 2.5),
                            WHITE,
                            2.4,
                        )


def draw_boardwalk(canvas: Canvas) -> None:
    canvas.stroke_path(f"M-20 {compute_boardwalk_y(-20) + 8}L1620 {compute_boardwalk_y(1620) + 8}", SOIL, 62)
    x = -14.0
    while x < 1610:
        width, back, front = canvas.sample_uniform(22, 44), canvas.sample_uniform(32, 41), canvas.sample_uniform(34, 45)
        with canvas.push_transform(x, compute_boardwalk_y(x), rotation=canvas.sample_uniform(-6, -1)):
            canvas.draw_shape(
                make_rectangle(0, -back, width, back + front),
                canvas.choose_colour(TAN, TAN, SAND, PEACH, DAMP, CREAM, BARK),
                outline_width=2.4,
            )
            canvas.stroke_path(
                f"M{width * canvas.sample_uniform(0.25, 0.75):.1f} {canvas.sample_uniform(-18, 0):.1f}v{canvas.sample_uniform(8, 22):.1f}",
                DRIFT,
                2,
            )
            for y in (8 - back, front - 8):
                canvas.fill_circle(width / 2, y, 2, SOIL)
        x += width + canvas.sample_uniform(1, 5)


def draw_towel(canvas: Canvas) -> None:
    """Draws the placement area for paper tiles. It has no faces or border, so it is not mistaken for a tile."""
    with canvas.push_transform(*TOWEL_CENTRE):
        for side in (-1, 1):
            y = -152.0
            while y < 158:
                canvas.stroke_outlined(
                    f"M{side * 318} {y:.0f}l{side * canvas.sample_uniform(14, 22):.0f} {canvas.sample_uniform(-6, 6):.0f}",
                    WHITE,
                    4,
                )
                y += canvas.sample_uniform(13, 19)
        with canvas.draw_patterned_shape(make_rectangle(-320, -160, 640, 320), COBALT, 0, 4):
            for x in range(-236, 250, 30):
                for y in (-144, 144):
                    canvas.fill_circle(
                        x + canvas.sample_uniform(-4, 4),
                        y,
                        canvas.sample_uniform(3.5, 7),
                        canvas.choose_colour(WHITE, AQUA, GOLD, CORAL),
                    )
            for x, width, colour in ((-304, 14, WHITE), (-284, 22, CORAL), (258, 12, GOLD), (276, 24, WHITE)):
                canvas.fill_path(make_rectangle(x, -160, width, 320), colour)
        stitches = "M-210 -128H210q30 0 30 30V98q0 30 -30 30H-210q-30 0 -30 -30V-98q0 -30 30 -30ZM0 -112V112"
        canvas.fill_path(stitches, NAVY)
        canvas.stroke_path(stitches, WHITE, 6, "20 15")
        pips = (
            (-184, -70, beach_objects.draw_scallop, PEACH),
            (-120, 2, beach_objects.draw_starfish, GOLD),
            (-58, 70, beach_objects.draw_whelk, FOAM),
            (70, 58, beach_objects.draw_sand_dollar, CREAM),
            (170, -54, beach_objects.draw_starfish, CORAL),
        )
        for x, y, draw_shell, colour in pips:
            with canvas.push_transform(x, y, 1.55, canvas.sample_uniform(-30, 30)):
                draw_shell(canvas, colour, INK)
