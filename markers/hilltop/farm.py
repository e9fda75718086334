"""Farm buildings and equipment, each centred on the origin."""

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, GOLD, INK, LEMON, RED, SAND, SLATE, SOIL, STONE, TAN, WHITE
from drawing.shapes import make_ellipse, make_leaf, make_polygon, make_rectangle, sample_spline

from .animals import FACE_COLOUR, draw_scarf
from .palette import CHARCOAL, DUSK, MIST, OCHRE, RUST, TEAL, THATCH, WINE


def draw_windmill(canvas: Canvas) -> None:
    """Draws a windmill with the hub of its sails at the origin."""
    canvas.fill_path(make_ellipse(14, 204, 96, 17), RUST)
    with canvas.draw_patterned_shape("M-42 10H42L70 200Q0 216 -70 200Z", CREAM, 9):
        canvas.fill_path("M-80 160Q0 178 80 160V220H-80Z", WINE)
        for x, y in ((-38, 116), (-46, 140), (28, 104), (36, 138), (-22, 54), (-52, 180), (32, 186), (-40, 193)):
            canvas.fill_path(make_rectangle(x, y, canvas.sample_uniform(13, 20), 7), TAN)
    canvas.draw_shape("M-20 208V150H20V208Z", TEAL)
    canvas.stroke_path("M-20 178H20M-20 178L20 206M20 178L-20 206", INK, 2.2)
    canvas.draw_shape("M-27 150L0 132L27 150Z", RED)
    canvas.draw_shape(make_rectangle(-12, 82, 24, 30), DUSK)
    canvas.stroke_path("M0 84v26M-10 97h20", CREAM, 2.4)
    canvas.draw_shape("M-54 24C-54 -18 -20 -38 0 -46C20 -38 54 -18 54 24Q0 36 -54 24Z", RED, 7)
    for rotation, cloth_colour in ((28, WHITE), (118, LEMON), (208, WHITE), (298, LEMON)):
        with canvas.push_transform(0, 0, rotation=rotation):
            extent = canvas.sample_uniform(126, 134)
            with canvas.draw_patterned_shape(
                make_polygon([(32, 0), (extent, 0), (extent, 42), (32, 28)]), cloth_colour, 0
            ):
                bars = "".join(f"M{x + canvas.sample_uniform(-3, 3)} 0v44" for x in (56, 81, 106))
                canvas.stroke_path(bars + "M32 14L140 22", RUST, 2.6)
            canvas.stroke_outlined(f"M0 0H{extent + 5}", BARK, 5)
    canvas.draw_shape(make_ellipse(0, 0, 13), GOLD, 3)
    canvas.fill_circle(0, 0, 4, INK)


def draw_cottage(canvas: Canvas, roof_colour: str) -> None:
    canvas.draw_shape(make_rectangle(8, -44, 8, 18), CREAM, outline_width=2.2)
    canvas.draw_shape(make_rectangle(-22, -16, 44, 30), CREAM, outline_width=2.2)
    canvas.draw_shape("M-28 -14L-14 -36H16L28 -14Z", roof_colour, outline_width=2.2)
    canvas.fill_path(make_rectangle(-14, -5, 10, 19) + make_rectangle(4, -6, 11, 10), CHARCOAL)


def draw_scarecrow(canvas: Canvas) -> None:
    canvas.stroke_outlined("M0 60V150", TAN, 10)
    for x, y, heading in ((-76, 8, 180), (76, 0, 0), (-18, 84, 100), (18, 84, 75)):
        for spread in (-36, -12, 14, 38):
            canvas.draw_shape(
                make_leaf((x, y), canvas.sample_uniform(26, 36), heading + spread, 0.24), LEMON, outline_width=1.8
            )
    with canvas.draw_patterned_shape(
        "M-80 -6L-20 -12H20L80 -16L82 16L32 22L42 88L12 82L0 90L-38 86L-30 24L-80 24Z", TEAL, 6
    ):
        canvas.stroke_path("M2 0V90", INK, 2.4)
        for x, y, colour in ((-30, 50, GOLD), (46, -6, RUST)):
            canvas.fill_path(make_rectangle(x, y, 21, 19), colour)
            canvas.stroke_path(make_rectangle(x, y, 21, 19), CREAM, 2, "3 5")
        for y in (30, 48, 66):
            canvas.draw_shape(make_ellipse(12, y, 4), CREAM, outline_width=1.6)
    with canvas.push_transform(0, -8):
        draw_scarf(canvas, RED, CREAM)
    with canvas.push_transform(0, -42, rotation=8):
        canvas.draw_shape(make_ellipse(0, 0, 34, 31), FACE_COLOUR, 4)
        for x in (-13, 13):
            canvas.draw_eye(x, -2, 4.4)
            canvas.draw_cheek(x * 1.7, 9, 6)
        canvas.draw_shape("M0 0l5 9h-10Z", RUST, outline_width=1.8)
        canvas.stroke_path("M-12 15q12 11 24 0", INK, 2.4)
        with canvas.draw_patterned_shape("M-28 -22L-20 -58Q2 -66 22 -56L28 -22Z", GOLD, 5):
            canvas.stroke_path("M-30 -32H30", WINE, 11)
        canvas.draw_shape("M-54 -12Q-30 -32 0 -28Q34 -28 56 -32Q40 -10 0 -16Q-30 -16 -54 -12Z", GOLD)


def _draw_wheel(canvas: Canvas, x: float, y: float, radius: float) -> None:
    canvas.draw_shape(make_ellipse(x, y, radius), CHARCOAL)
    canvas.stroke_path(make_ellipse(x, y, radius * 0.82), STONE, 3, "1 11")
    canvas.draw_shape(make_ellipse(x, y, radius * 0.58), LEMON, 4)
    canvas.draw_shape(make_ellipse(x, y, radius * 0.2), RED, outline_width=2.2)


def draw_tractor(canvas: Canvas) -> None:
    canvas.stroke_outlined("M56 -20V-56q0 -8 -8 -10", STONE, 7)
    for x, y, radius in ((34, -78, 7), (18, -98, 10)):
        canvas.fill_circle(x, y, radius, CREAM)
    canvas.draw_shape("M-72 30L-66 -70H-2L8 -22H72Q92 -22 92 0V34Z", RED, 7)
    with canvas.draw_patterned_shape("M-55 -58H-12L-4 -20H-57Z", MIST, 0):
        canvas.stroke_path("M-46 -30l18 -20M-34 -28l10 -11", WHITE, 4)
    canvas.draw_shape("M-78 -68Q-78 -82 -60 -82H-8Q10 -82 10 -68Z", CREAM)
    canvas.stroke_path("M30 -8v16M42 -8v16M54 -8v16", WINE, 4)
    canvas.draw_shape(make_ellipse(88, -6, 8, 10), LEMON)
    _draw_wheel(canvas, -42, 32, 46)
    _draw_wheel(canvas, 60, 50, 28)


def draw_sheaf(canvas: Canvas) -> None:
    for rotation in (-30, 32, -15, 16, 0):
        with canvas.push_transform(0, 0, rotation=rotation + canvas.sample_uniform(-3, 3)):
            canvas.stroke_outlined("M0 32V-30", GOLD, 4)
            with canvas.draw_patterned_shape(
                make_leaf((0, -20), canvas.sample_uniform(40, 50), -90, 0.38), LEMON, 0, 2.2
            ):
                canvas.stroke_path("M-8 -38l8 6l8 -6M-8 -47l8 6l8 -6M-8 -56l8 6l8 -6", OCHRE, 2)
    canvas.stroke_outlined("M-10 2H10", RED, 6)


def draw_umbrella(canvas: Canvas) -> None:
    canvas.stroke_outlined("M0 -60V46q0 16 -13 16q-11 0 -11 -12", BARK, 5)
    with canvas.draw_patterned_shape(
        "M-68 4C-64 -68 64 -68 68 4Q52 -10 34 4Q18 -10 0 4Q-18 -10 -34 4Q-52 -10 -68 4Z", CREAM, 5
    ):
        canvas.draw_shape("M0 -51Q-32 -36 -34 6H-80V-60Z", DUSK, outline_width=2.2)
        canvas.draw_shape("M0 -51Q32 -36 34 6H0Z", DUSK, outline_width=2.2)


def draw_boot(canvas: Canvas) -> None:
    with canvas.draw_patterned_shape("M-16 -34H14L13 2C36 4 40 14 38 26H-16Z", RED, 4):
        canvas.stroke_path("M-20 -30H20", CREAM, 9)
        canvas.stroke_path("M-20 24H40", INK, 8)
        canvas.stroke_path("M-8 -16V6", WHITE, 3)


def draw_signpost(canvas: Canvas) -> None:
    """Draws a signpost with icons instead of text, for children who cannot read."""
    canvas.fill_path(make_ellipse(6, 70, 32, 8), RUST)
    canvas.draw_shape("M-7 70V-66L0 -74L7 -66V70Z", BARK, 4)
    with canvas.push_transform(0, -42, rotation=-7):
        canvas.draw_shape("M-40 -18H42L62 0L42 18H-40Z", CREAM, 4)
        canvas.stroke_path("M-26 0H0", WINE, 4, "1 9")
        canvas.stroke_path("M22 0V13", SOIL, 5)
        canvas.fill_path(make_ellipse(22, -3, 9) + make_ellipse(13, 1, 6) + make_ellipse(31, 1, 6), RUST)
    with canvas.push_transform(0, 4, rotation=6):
        canvas.draw_shape("M40 -17H-42L-62 0L-42 17H40Z", DUSK, 4)
        canvas.stroke_path("M28 0H2", CREAM, 4, "1 9")
        canvas.stroke_path("M-44 -6q5 6 10 0q5 6 10 0q5 6 10 0M-44 5q5 6 10 0q5 6 10 0q5 6 10 0", MIST, 3)


def draw_wall(canvas: Canvas, left: float, right: float) -> None:
    """Draws a dry-stone wall from x = `left` to x = `right`, with its top at y = 0."""
    canvas.fill_path(make_rectangle(left + 6, 10, right - left - 12, 120), INK)
    for y, min_width, max_width in ((84, 44, 84), (52, 40, 80), (18, 24, 44)):
        x = left
        while x < right:
            width = canvas.sample_uniform(min_width, max_width)
            if right - x - width < min_width * 0.7:
                width = right - x
            corners = ((0.03, -13), (0.5, -18), (0.97, -13), (0.97, 12), (0.5, 16), (0.03, 12))
            outline_points = [
                (x + width * fraction + canvas.sample_uniform(-2, 2), y + y_offset + canvas.sample_uniform(-4, 4))
                for fraction, y_offset in corners
            ]
            canvas.draw_shape(
                make_polygon(sample_spline(outline_points, steps=3)),
                canvas.choose_colour(STONE, STONE, CREAM, SAND, THATCH, SLATE),
                5,
                2.6,
            )
            x += width + 0.01


def draw_gate(canvas: Canvas) -> None:
    canvas.stroke_outlined("M-76 18H76M-76 42H76M-76 66H76", TEAL, 9)
    canvas.stroke_outlined("M-72 66L72 18", MIST, 8)
    for x in (-82, 82):
        canvas.draw_shape(f"M{x - 10} 110V0q10 -12 20 0V110Z", BARK, 4)
        canvas.fill_circle(x, 18, 3, CREAM)
