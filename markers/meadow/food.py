"""Food, tableware and the picnic blanket."""

from drawing.canvas import Canvas
from drawing.palette import (
    BARK,
    CREAM,
    DEEP,
    FERN,
    GOLD,
    INK,
    LEAF,
    LEMON,
    LIME,
    ORANGE,
    PINE,
    PINK,
    PLUM,
    RED,
    SAND,
    SKY,
    SOIL,
    TAN,
    WHITE,
)
from drawing.shapes import (
    format_point,
    from_polar,
    make_blob,
    make_ellipse,
    make_leaf,
    make_polygon,
    make_rectangle,
    make_scallops,
    sample_ring,
)


def draw_apple(canvas: Canvas, skin_colour: str) -> None:
    canvas.draw_shape("M0 -12C20 -24 28 8 10 18Q5 20 0 18Q-5 20 -10 18C-28 8 -20 -24 0 -12Z", skin_colour, 4, 2.6)
    canvas.stroke_path("M0 -10Q0 -18 -4 -23", INK, 2.6)
    canvas.draw_shape(make_leaf((0, -16), 17, canvas.sample_uniform(-55, -15), 0.5), LIME, outline_width=2)
    canvas.stroke_path("M-13 0Q-13 -7 -8 -8", WHITE, 3)


def draw_strawberry(canvas: Canvas) -> None:
    with canvas.draw_patterned_shape("M0 -14C26 -20 18 12 0 21C-18 12 -26 -20 0 -14Z", RED, 3, 2.4):
        for x, y in ((-9, -2), (0, 0), (9, -2), (-5, 8), (5, 8), (0, 15)):
            canvas.fill_path(
                make_ellipse(x + canvas.sample_uniform(-1, 1), y + canvas.sample_uniform(-1, 1), 1.3, 2), LEMON
            )
    canvas.draw_shape("M0 -22L3 -16L13 -16L7 -11L8 -6L0 -10L-8 -6L-7 -11L-13 -16L-3 -16Z", LEAF, outline_width=2)


def draw_carrot(canvas: Canvas) -> None:
    for rotation in (-122, -58, -90):
        canvas.draw_shape(
            make_leaf((0, -2), canvas.sample_uniform(26, 38), rotation + canvas.sample_uniform(-9, 9), 0.32),
            canvas.choose_colour(LIME, LEAF),
            outline_width=2.2,
        )
    length = canvas.sample_uniform(46, 60)
    canvas.draw_shape(f"M-12 2C-12 -9 12 -9 12 2Q10 30 0 {length}Q-10 30 -12 2Z", ORANGE, 4, 2.6)
    canvas.stroke_path(f"M-10 {canvas.sample_uniform(6, 12)}h8M9 {canvas.sample_uniform(16, 22)}h-7M-6 30h5", INK, 2)


def draw_cabbage(canvas: Canvas, outer_colour: str, centre_colour: str) -> None:
    for x, y in sample_ring(canvas.rng, 0, 0, 19, 17, 6):
        canvas.draw_shape(make_blob(canvas.rng, x, y, 18, 17), outer_colour, 3, 2.4)
        canvas.stroke_path(f"M0 0L{x * 1.5} {y * 1.5}", centre_colour, 2.2)
    canvas.draw_shape(make_ellipse(0, 0, 19), centre_colour, 4, 2.4)
    canvas.stroke_path("M-14 -12Q8 -6 4 18M14 -12Q4 -10 0 -4M-17 5Q-6 0 3 4", INK, 2)


def draw_pumpkin(canvas: Canvas, skin_colour: str) -> None:
    canvas.stroke_outlined("M0 -26Q0 -42 10 -44", LEAF, 7)
    for x, rx in ((-24, 22), (24, 22), (0, 20)):
        canvas.draw_shape(make_ellipse(x, 0, rx, 32 - abs(x) * 0.1), skin_colour, 6)
    canvas.stroke_path("M-9 -6Q-9 -18 -3 -22M-37 -4Q-36 -14 -30 -19", CREAM, 3)


def draw_melon(canvas: Canvas) -> None:
    with canvas.draw_patterned_shape("M-46 -14H8a8 8 0 0 0 13 4a8 8 0 0 0 12 -4H46A46 46 0 0 1 -46 -14Z", FERN, 0):
        canvas.fill_circle(0, -14, 39, CREAM)
        canvas.fill_circle(0, -14, 34, RED)
        for rotation in (48, 78, 108, 136, 162):
            canvas.fill_path(
                make_leaf(from_polar(canvas.sample_uniform(14, 20), rotation, (0, -14)), 10, rotation, 0.5), INK
            )


def draw_plate(canvas: Canvas, radius: float, rim_colour: str) -> None:
    canvas.draw_shadow(4, 7, radius, radius * 0.8)
    canvas.draw_shape(make_ellipse(0, 0, radius, radius * 0.8), WHITE, 4)
    canvas.stroke_path(make_ellipse(0, 0, radius - 9, radius * 0.8 - 8), rim_colour, 3.5, "1 8")


def draw_cake(canvas: Canvas) -> None:
    with canvas.draw_patterned_shape("M-48 -26V14C-44 42 44 42 48 14V-26Z", SOIL):
        canvas.stroke_path("M-50 0C-40 28 40 28 50 0", CREAM, 6)
    drips = "C52 -4 40 -2 37 -10C34 10 20 10 18 -2C12 6 4 6 0 -1C-4 14 -20 12 -21 -3C-28 4 -36 0 -37 -9C-44 0 -52 -6 -50 -26Z"
    canvas.draw_shape("M-50 -26C-48 -58 48 -58 50 -26" + drips, PINK, 4)
    for x, y in sample_ring(canvas.rng, 0, -28, 35, 13, 7, 0.05):
        canvas.draw_shape(make_ellipse(x, y, 5.5), WHITE, outline_width=1.8)
    with canvas.push_transform(0, -44, 0.85, 172):
        draw_strawberry(canvas)


def draw_sandwich(canvas: Canvas) -> None:
    canvas.draw_shape("M-38 20L2 -22L40 20V28H-38Z", TAN, outline_width=2.6)
    canvas.draw_shape(
        make_scallops([(-38, 14), (0, -20), (40, 14), (26, 18), (12, 17), (-1, 18), (-14, 17), (-27, 18)], 2), RED
    )
    canvas.stroke_outlined("M-39 15q6 7 13 0t13 0t13 0t13 0t13 0t13 0", LEAF, 3)
    canvas.draw_shape("M-38 6L2 -34L40 6V12H-38Z", TAN, outline_width=2.6)
    canvas.draw_shape("M-38 5L2 -34L40 5Z", CREAM, outline_width=2.4)
    for x, y in ((0, -16), (-12, -3), (11, -4)):
        canvas.fill_circle(x, y, 1.8, BARK)


def draw_cheese(canvas: Canvas) -> None:
    with canvas.draw_patterned_shape("M-28 -4L14 -24Q28 -18 28 -4V20H-28Z", GOLD, 3):
        canvas.draw_shape("M-28 -4L14 -24Q28 -18 28 -4Z", LEMON, outline_width=2)
        for x, y, radius in ((-15, 7, 4.5), (3, 15, 6), (17, 4, 4), (10, -13, 3)):
            canvas.fill_circle(x, y, radius, BARK)


def draw_lemonade(canvas: Canvas, drink_colour: str) -> None:
    canvas.draw_shadow(4, 26, 20, 7)
    with canvas.draw_patterned_shape("M-19 -24H19L14 24Q0 30 -14 24Z", WHITE, 4):
        canvas.fill_path(make_rectangle(-20, -10, 40, 44), drink_colour)
        for _ in range(4):
            canvas.fill_circle(canvas.sample_uniform(-9, 9), canvas.sample_uniform(-4, 20), 2.2, WHITE)
    canvas.draw_shape(make_ellipse(0, -24, 19, 6), SKY, outline_width=2.4)
    canvas.stroke_outlined("M2 -23L8 -46L21 -50", WHITE, 3.5)


def draw_basket(canvas: Canvas) -> None:
    canvas.draw_shadow(6, 44, 66, 16)
    canvas.stroke_outlined("M-52 -14C-56 -104 56 -104 52 -14", TAN, 8)
    canvas.draw_shape(make_ellipse(0, -16, 62, 18), SOIL)
    canvas.draw_shape(make_ellipse(-20, -36, 44, 14, 62), SAND, 4)
    canvas.stroke_path("M-38 -54l12 -7M-32 -42l13 -7M-26 -30l13 -7", BARK, 3)
    with canvas.push_transform(32, -24, 1.05, 14):
        draw_apple(canvas, LIME)
    for x, y in ((4, -34), (-3, -23), (11, -22), (3, -12)):
        canvas.draw_shape(make_ellipse(x, y, 7.5), PLUM, outline_width=2)
        canvas.fill_circle(x - 2, y - 2, 2, WHITE)
    with canvas.draw_patterned_shape("M-62 -14Q0 8 62 -14L50 40Q0 58 -50 40Z", BARK, 8):
        for row in range(4):
            for x in range(-64 + row % 2 * 11, 60, 22):
                canvas.stroke_path(
                    f"M{x} {7 + row * 12 - x * x / 300 + canvas.sample_uniform(-1, 1)}h{canvas.sample_uniform(8, 12)}",
                    canvas.choose_colour(TAN, SAND),
                    7,
                )
    canvas.stroke_outlined("M-62 -14Q0 8 62 -14", TAN, 7)


def _draw_fabric_pattern(canvas: Canvas, pattern_index: int, pattern_colour: str) -> None:
    """Fills a square of about 130 units around the origin with fabric `pattern_index`, from 0 to 4."""
    step = canvas.sample_uniform(21, 30)
    with canvas.push_transform(0, 0, rotation=canvas.sample_uniform(0, 90)):
        for row in range(-4, 5):
            y = row * step + canvas.sample_uniform(-3, 3)
            if pattern_index == 0:
                canvas.stroke_path(f"M-99 {y}H99", pattern_colour, canvas.sample_uniform(4, 11))
            elif pattern_index == 1:
                canvas.stroke_path(f"M-99 {y}" + "l12 -9l12 9" * 9, pattern_colour, 4)
            for column in range(-4, 5):
                x = (column + row % 2 / 2) * step + canvas.sample_uniform(-3, 3)
                if pattern_index == 2:
                    canvas.fill_circle(x, y, canvas.sample_uniform(3, 7), pattern_colour)
                elif pattern_index == 3:
                    canvas.stroke_path(f"M{x - 4} {y}h8M{x} {y - 4}v8", pattern_colour, 3)
                elif pattern_index == 4:
                    canvas.fill_path(
                        make_polygon(
                            [from_polar(canvas.sample_uniform(6, 9), rotation, (x, y)) for rotation in (0, 120, 240)]
                        ),
                        pattern_colour,
                    )


def draw_blanket(canvas: Canvas) -> None:
    """Draws a patchwork blanket. A periodic pattern such as gingham would cause false feature matches."""
    fabrics = [
        [(RED, 2, CREAM), (CREAM, 0, PINK), (DEEP, 3, SKY), (RED, 1, PINK)],
        [(GOLD, 1, CREAM), (RED, 3, PINK), (CREAM, 4, ORANGE), (PINK, 2, WHITE)],
        [(DEEP, 0, SKY), (CREAM, 2, RED), (RED, 0, ORANGE), (PINE, 4, LEMON)],
    ]
    outline_path = (
        "M-222 -168Q-90 -156 0 -168T222 -166Q212 -60 224 10T220 168Q100 158 0 170T-224 166Q-214 60 -224 -10T-222 -168Z"
    )
    with canvas.push_transform(7, 10):
        canvas.fill_path(outline_path, PINE, 0.5)
    for y in range(-156, 165, 17):
        for x in (-220, 220):
            canvas.stroke_outlined(
                f"M{x} {y}L{format_point((x * canvas.sample_uniform(1.07, 1.1), y + canvas.sample_uniform(-5, 5)))}",
                CREAM,
                3.5,
            )
    grid_points = [
        [(x + canvas.sample_uniform(-10, 10), y + canvas.sample_uniform(-8, 8)) for x in (-240, -108, 6, 104, 240)]
        for y in (-185, -58, 62, 185)
    ]
    with canvas.draw_patterned_shape(outline_path, CREAM, 0):
        for row, strip in enumerate(fabrics):
            for column, (cloth_colour, pattern_index, pattern_colour) in enumerate(strip):
                corners = [*grid_points[row][column : column + 2], *grid_points[row + 1][column : column + 2][::-1]]
                with (
                    canvas.draw_patterned_shape(make_polygon(corners), cloth_colour, 0, 2.2),
                    canvas.push_transform(corners[0][0] + 60, corners[0][1] + 60),
                ):
                    _draw_fabric_pattern(canvas, pattern_index, pattern_colour)
        canvas.stroke_path(outline_path, INK, 29)
        canvas.stroke_path(outline_path, CREAM, 24)
        with canvas.push_transform(0, 0, 0.968):
            canvas.stroke_path(outline_path, RED, 2.4, "7 8")
