"""Plants. Upright plants have their base at the origin; flower heads and bushes are centred on it."""

from collections.abc import Callable

from drawing.canvas import Canvas
from drawing.palette import (
    BARK,
    CREAM,
    FERN,
    GOLD,
    GRASS,
    INK,
    LEAF,
    LEMON,
    LILAC,
    LIME,
    NIGHT,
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
from drawing.shapes import format_point, from_polar, make_ellipse, make_leaf, make_scallops, sample_ring


def draw_daisy(canvas: Canvas, petal_colour: str = WHITE, centre_colour: str = GOLD) -> None:
    count, start = canvas.rng.randint(6, 10), canvas.sample_uniform(0, 90)
    for i in range(count):
        rotation = start + i * 360 / count + canvas.sample_uniform(-5, 5)
        x, y = from_polar(canvas.sample_uniform(12, 14.5), rotation)
        canvas.draw_shape(make_ellipse(x, y, 9.5, 44 / count, rotation), petal_colour, outline_width=1.9)
    canvas.draw_shape(make_ellipse(0, 0, 7), centre_colour, outline_width=1.9)
    canvas.fill_circle(-2, -2, 1.8, CREAM)


def draw_blossom(canvas: Canvas, petal_colour: str, centre_colour: str) -> None:
    points = sample_ring(canvas.rng, 0, 0, 12, 12, canvas.rng.randint(4, 6), 0.08)
    canvas.draw_shape(make_scallops(points, 0.5), petal_colour, outline_width=2.2)
    for x, y in points:
        canvas.stroke_path(f"M{x} {y}L{x * 0.6} {y * 0.6}", INK, 1.6)
    canvas.fill_circle(0, 0, 5, centre_colour)


def draw_wildflower(canvas: Canvas) -> None:
    """Draws a random flower head over one to three leaves."""
    for _ in range(canvas.rng.randint(1, 3)):
        canvas.draw_shape(
            make_leaf((0, 0), canvas.sample_uniform(30, 40), canvas.sample_uniform(0, 360)),
            canvas.choose_colour(FERN, PINE, LEAF),
            outline_width=2,
        )
    if canvas.sample_uniform(0, 1) < 0.45:
        draw_daisy(canvas, *canvas.rng.choice([(WHITE, GOLD), (WHITE, ORANGE), (LEMON, SOIL), (PINK, PLUM)]))
    else:
        draw_blossom(canvas, *canvas.rng.choice([(RED, INK), (RED, LEMON), (LILAC, CREAM), (GOLD, RED), (SKY, PLUM)]))


def _draw_stem(canvas: Canvas, height: float) -> None:
    canvas.stroke_path(f"M0 0Q{canvas.sample_uniform(-7, 7)} {-height / 2} 0 {-height}", NIGHT, 3.4)
    for rotation in (-130, -50):
        canvas.draw_shape(
            make_leaf((0, -2), canvas.sample_uniform(22, 34), rotation + canvas.sample_uniform(-12, 12), 0.33),
            canvas.choose_colour(FERN, LEAF),
            outline_width=2,
        )


def draw_tulip(canvas: Canvas) -> None:
    height = canvas.sample_uniform(30, 42)
    _draw_stem(canvas, height)
    with canvas.push_transform(0, -height):
        canvas.draw_shape(
            "M-14 -26L-6 -18L0 -29L6 -18L14 -26C20 8 -20 8 -14 -26Z",
            canvas.choose_colour(RED, PINK, GOLD, WHITE),
            4,
            2.3,
        )


def draw_lupin(canvas: Canvas) -> None:
    _draw_stem(canvas, 40)
    petal_colour, row_count = canvas.choose_colour(LILAC, PLUM, PINK, SKY), canvas.rng.randint(4, 6)
    for row in range(row_count):
        for side in (-1, 1):
            canvas.draw_shape(
                make_ellipse(side * (row_count - row) * 1.3, -28 - row * 8.5, 6.5, 4.8, side * -30),
                petal_colour,
                outline_width=1.7,
            )


def draw_sunflower(canvas: Canvas, height: float) -> None:
    canvas.stroke_outlined(f"M0 0Q-10 {-height / 2} 0 {-height}", LEAF, 5)
    for y, rotation in ((0.2, -160), (0.36, -20)):
        canvas.draw_shape(make_leaf((-4, -height * y), 46, rotation, 0.55), FERN, 4, 2.4)
    with canvas.push_transform(0, -height):
        for petal_colour, start in ((ORANGE, 0), (LEMON, 15)):
            for rotation in range(start, 360, 30):
                canvas.draw_shape(
                    make_leaf(
                        from_polar(12, rotation), canvas.sample_uniform(28, 36), rotation + canvas.sample_uniform(-6, 6)
                    ),
                    petal_colour,
                    outline_width=2,
                )
        canvas.draw_shape(make_ellipse(0, 0, 19), SOIL, 4)
        for seed_index in range(1, 17):
            canvas.fill_circle(*from_polar(3.6 * seed_index**0.5, seed_index * 137.5), 1.6, TAN)


def draw_tuft(canvas: Canvas, colour: str) -> None:
    blade_count = canvas.rng.randint(2, 5)
    for i in range(blade_count):
        tilt = i - (blade_count - 1) / 2
        canvas.fill_path(
            make_leaf(
                (tilt * 3.5, 0), canvas.sample_uniform(13, 26), -90 + tilt * 22 + canvas.sample_uniform(-9, 9), 0.2
            ),
            colour,
        )


def draw_clover(canvas: Canvas, colour: str) -> None:
    canvas.stroke_path("M0 0Q2 12 9 17", colour, 2.4)
    for rotation in (0, 112, 248):
        with canvas.push_transform(0, 0, canvas.sample_uniform(0.85, 1.15), rotation):
            canvas.fill_path("M0 0C-14 -8 -6 -19 0 -12C6 -19 14 -8 0 0Z", colour)


def draw_frond(canvas: Canvas, colour: str) -> None:
    point, heading, bend = (0.0, 0.0), -90.0, canvas.sample_uniform(-7, 7)
    for step in range(8):
        next_position = from_polar(11, heading, point)
        canvas.stroke_path(f"M{format_point(point)}L{format_point(next_position)}", colour, 2.6)
        for side in (-58, 58):
            canvas.fill_path(make_leaf(next_position, 28 - step * 2.4, heading + side, 0.3), colour)
        point, heading = next_position, heading + bend
    canvas.fill_path(make_leaf(point, 14, heading), colour)


def draw_fallen_leaf(canvas: Canvas) -> None:
    canvas.draw_shape(
        make_leaf((-15, 0), 32, 0, canvas.sample_uniform(0.4, 0.65)),
        canvas.choose_colour(ORANGE, GOLD, LEAF, RED),
        outline_width=2,
    )
    canvas.stroke_path("M-21 1L8 0M-6 0l6 -5M-2 0l6 4", INK, 1.6)


def draw_toadstool(canvas: Canvas, cap_colour: str = RED) -> None:
    canvas.draw_shadow(3, 1, 24, 7)
    canvas.draw_shape("M-8 -34Q-9 -16 -14 -3Q0 6 14 -3Q9 -16 8 -34Z", CREAM, 5)
    top = canvas.sample_uniform(-82, -64)
    with canvas.draw_patterned_shape(f"M-36 -32C-34 {top} 34 {top} 36 -32C30 -20 -30 -20 -36 -32Z", cap_colour, 5):
        for x, y in ((-23, -38), (-9, -54), (2, -36), (15, -54), (25, -37)):
            canvas.fill_circle(
                x + canvas.sample_uniform(-4, 4), y + canvas.sample_uniform(-3, 3), canvas.sample_uniform(3.2, 7), WHITE
            )


def draw_reeds(canvas: Canvas) -> None:
    for rotation in (-128, -108, -72, -52):
        canvas.draw_shape(
            make_leaf((0, 0), canvas.sample_uniform(48, 76), rotation + canvas.sample_uniform(-6, 6), 0.15),
            canvas.choose_colour(LEAF, LIME, FERN),
            outline_width=2.2,
        )
    for tilt in (canvas.sample_uniform(-16, -5), canvas.sample_uniform(5, 16)):
        with canvas.push_transform(0, 0, canvas.sample_uniform(0.8, 1.1), tilt):
            canvas.stroke_path("M0 0V-104")
            canvas.stroke_outlined("M0 -68V-92", BARK, 9)


def draw_lily_pad(canvas: Canvas) -> None:
    canvas.draw_shape("M0 0L30 -10A32 30 0 1 0 30 10Z", canvas.choose_colour(LEAF, GRASS), 4, 2.6)
    for rotation in range(60, 320, 48):
        canvas.stroke_path(
            f"M{format_point(from_polar(7, rotation))}L{format_point(from_polar(canvas.sample_uniform(17, 24), rotation))}",
            PINE,
            1.8,
        )


def draw_water_lily(canvas: Canvas) -> None:
    for rotation, petal_colour in (
        (-185, PINK),
        (5, PINK),
        (-152, WHITE),
        (-28, WHITE),
        (-120, PINK),
        (-60, PINK),
        (-90, WHITE),
    ):
        canvas.draw_shape(
            make_leaf((0, 6), canvas.sample_uniform(28, 34), rotation, 0.45), petal_colour, outline_width=2
        )
    canvas.draw_shape(make_ellipse(0, 3, 8, 5), GOLD, outline_width=2)


def draw_berries(canvas: Canvas, berry_colour: str) -> None:
    for x, y in sample_ring(canvas.rng, 0, 0, 11, 11, canvas.rng.randint(2, 4), 0.15):
        canvas.draw_shape(make_ellipse(x, y, canvas.sample_uniform(8, 10.5)), berry_colour, outline_width=2.2)
        canvas.fill_circle(x - 3, y - 3, 2.4, WHITE)


def draw_bush(
    canvas: Canvas, rx: float, ry: float, colours: tuple[str, str], draw_fruit: Callable[[], None] | None = None
) -> None:
    body_colour, leaf_colour = colours
    with canvas.draw_patterned_shape(
        make_scallops(sample_ring(canvas.rng, 0, 0, rx, ry, int((rx + ry) / 15) + 3, 0.07)), body_colour, 14
    ):
        for i in range(int(rx * ry / 190)):
            x, y = from_polar((i * 215 / (rx * ry)) ** 0.5, i * 137.5 + canvas.sample_uniform(-12, 12))
            canvas.fill_path(
                make_leaf(
                    (x * rx, y * ry), canvas.sample_uniform(13, 23), i * 137.5 + canvas.sample_uniform(-40, 40), 0.45
                ),
                leaf_colour,
            )
    if draw_fruit:
        count = int(rx * ry / 1500) + 1
        for i in range(count):
            x, y = from_polar(0.85 * ((i + 0.5) / count) ** 0.5, i * 137.5 + rx + canvas.sample_uniform(-14, 14))
            with canvas.push_transform(
                x * rx,
                y * ry,
                canvas.sample_uniform(0.75, 1.2),
                canvas.sample_uniform(-40, 40),
                canvas.sample_uniform(0, 1) < 0.5,
            ):
                draw_fruit()


def draw_fir(canvas: Canvas, needle_colour: str, tip_colour: str) -> None:
    canvas.draw_shadow(4, 0, 52, 12)
    canvas.draw_shape("M-10 -30L-12 2H12L10 -30Z", BARK, 4)
    for width, y in ((66, -26), (52, -68), (36, -108)):
        hem_points = [
            (width * (1 - i / 2), y + canvas.sample_uniform(-4, 4) + (6 if 0 < i < 4 else 0)) for i in range(5)
        ]
        with canvas.draw_patterned_shape(_make_fir_tier(hem_points, y), needle_colour, 8):
            for x in range(-width + 18, width - 12, 15):
                canvas.fill_path(
                    make_leaf((x * 0.8, y - canvas.sample_uniform(14, 26)), 18, 90 - x * 0.6, 0.25), tip_colour
                )


def _make_fir_tier(hem_points: list[tuple[float, float]], y: float) -> str:
    width = hem_points[0][0]
    lobes = "".join(f"A22 22 0 0 1 {format_point(point)}" for point in hem_points[1:])
    return (
        f"M0 {y - 74}Q{width * 0.4} {y - 26} {format_point(hem_points[0])}{lobes}Q{-width * 0.4} {y - 26} 0 {y - 74}Z"
    )


def draw_log(canvas: Canvas) -> None:
    canvas.draw_shadow(4, 30, 104, 14)
    canvas.draw_shape("M-30 -24L-44 -52L-22 -58L-2 -24Z", BARK, 4)
    with canvas.draw_patterned_shape("M-84 -28Q0 -22 80 -30V30Q0 26 -84 30C-106 24 -106 -22 -84 -28Z", BARK, 10):
        canvas.stroke_path("M-84 -12q30 -5 56 0M-6 -12h50M-92 6h28M-44 4q40 6 70 -1M-70 18h46M14 17h36", SOIL, 3)
    canvas.draw_shape(make_ellipse(80, 0, 22, 30), SAND)
    canvas.stroke_path(make_ellipse(80, 0, 14, 20) + make_ellipse(81, 1, 6, 10), BARK, 2.4)
