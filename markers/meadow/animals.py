"""The larger animals, each centred on the origin and facing right or forward."""

from drawing.canvas import Canvas
from drawing.palette import (
    BARK,
    CREAM,
    GOLD,
    INK,
    LIME,
    ORANGE,
    PINK,
    RED,
    SAND,
    SKY,
    SLATE,
    SOIL,
    STONE,
    TAN,
    WATER,
    WHITE,
)
from drawing.shapes import from_polar, make_ellipse, make_leaf, make_scallops, make_spikes, sample_ring

from .food import draw_apple, draw_carrot


def draw_duck(canvas: Canvas, feather_colour: str, head_scale: float) -> None:
    canvas.stroke_path("M-66 16Q-50 36 -8 37M10 37Q50 35 58 16M-84 24Q-74 36 -58 41", SKY, 3.5)
    canvas.draw_shape(
        "M-58 -28C-42 -12 -28 -22 -8 -22L22 -22C54 -18 54 24 14 27L-14 27C-46 24 -60 0 -58 -28Z", feather_colour, 7
    )
    canvas.draw_shape("M12 -4C10 18 -24 18 -34 -6Q-26 -3 -22 -7Q-2 -16 12 -4Z", feather_colour, 4, 2.4)
    with canvas.push_transform(24, -18, head_scale, canvas.sample_uniform(-12, 8)):
        canvas.draw_shape("M18 -28C28 -28 32 -25 43 -28C44 -15 28 -11 18 -15Z", ORANGE, 3)
        canvas.draw_shape(
            "M-4 -44Q-14 -52 -10 -55Q-3 -55 1 -46C30 -46 30 0 0 0C-28 0 -30 -40 -4 -44Z", feather_colour, 3
        )
        canvas.draw_eye(9, -27, 4)
        canvas.draw_cheek(2, -15, 6)


def draw_frog(canvas: Canvas) -> None:
    for is_mirrored in (False, True):
        with canvas.push_transform(0, 0, is_mirrored=is_mirrored):
            canvas.draw_shape(make_ellipse(27, 8, 19, 12, -55), LIME, 4)
            canvas.draw_shape("M18 20L44 16L39 22L46 27L36 27L36 32Z", LIME)
    canvas.draw_shape(make_ellipse(0, 5, 23, 24), LIME, 4)
    canvas.fill_path(make_ellipse(0, 10, 13, 15), CREAM)
    canvas.draw_shape(
        "M-28 -34C-34 -58 -6 -60 -5 -41H5C6 -60 34 -58 28 -34C46 -12 20 -3 0 -3C-20 -3 -46 -12 -28 -34Z", LIME, 4
    )
    for x in (-17, 17):
        canvas.fill_circle(x, -41, 8, WHITE)
        canvas.draw_eye(x, -41, 5)
        canvas.draw_cheek(x * 1.4, -22, 5.5)
    canvas.draw_shape("M-13 -25Q0 -21 13 -25C9 -8 -9 -8 -13 -25Z", RED, outline_width=2.4)


def draw_fish(canvas: Canvas, body_colour: str) -> None:
    canvas.draw_shape("M-18 0Q-30 -18 -42 -16Q-34 0 -42 15Q-28 16 -18 0Z", body_colour, outline_width=2.4)
    with canvas.draw_patterned_shape("M-24 0C-8 -22 24 -20 30 0C24 20 -8 20 -24 0Z", body_colour, 4, 2.4):
        canvas.stroke_path(f"M{canvas.sample_uniform(-4, 6)} -20q-8 20 0 40", WHITE, 7)
    canvas.draw_eye(18, -3, 3)


def draw_fox(canvas: Canvas) -> None:
    canvas.draw_shadow(4, 50, 112, 26)
    canvas.draw_shape("M-70 20C-76 -50 -10 -72 40 -60C100 -44 112 20 70 48L-40 48Z", ORANGE, 8)
    canvas.stroke_path("M36 -24C62 -30 78 -12 74 8M20 -48l9 4M42 -46l10 6M66 -36l7 7", SOIL, 2.6)
    with canvas.push_transform(-42, -6, rotation=-12):
        for is_mirrored in (False, True):
            with canvas.push_transform(0, 0, is_mirrored=is_mirrored):
                canvas.draw_shape("M10 -34Q24 -62 46 -70Q56 -44 44 -16Z", ORANGE)
                canvas.fill_path("M24 -34Q31 -50 41 -56Q46 -42 41 -26Z", INK)
        face = "M0 -40C30 -40 46 -26 52 -6L64 4L54 8L58 16C36 32 16 34 0 40C-16 34 -36 32 -58 16L-54 8L-64 4L-52 -6"
        with canvas.draw_patterned_shape(face + "C-46 -26 -30 -40 0 -40Z", ORANGE, 3):
            canvas.fill_path("M-70 0C-36 -14 -12 0 0 32C12 0 36 -14 70 0V50H-70Z", WHITE)
            canvas.draw_cheek(-39, 16, 7)
            canvas.draw_cheek(39, 16, 7)
        canvas.stroke_path("M-35 5Q-26 15 -16 9M35 5Q26 15 16 9", INK, 3.4)
        canvas.fill_path(make_ellipse(0, 33, 8, 6.5), INK)
    tail = "M92 -12C124 40 70 82 4 78C-40 76 -70 68 -92 44C-56 50 -30 32 6 28C44 24 84 34 92 -12Z"
    with canvas.draw_patterned_shape(tail, ORANGE, 8):
        canvas.fill_path("M-14 20L-28 42L-8 48L-26 58L-10 66L-30 86L-100 80V20Z", WHITE)
        canvas.stroke_path("M30 52q14 2 26 -4M58 58q16 -4 26 -16", SOIL, 2.6)


def draw_hedgehog(canvas: Canvas) -> None:
    canvas.draw_shadow(8, 42, 74, 13)
    for x in (-30, 28):
        canvas.draw_shape(make_ellipse(x, 39, 13, 7), PINK)
    with canvas.draw_patterned_shape(
        make_spikes(canvas.rng, sample_ring(canvas.rng, -8, -2, 56, 39, 24, 0.03), 15), SOIL, 0
    ):
        for x in range(-56, 40, 15):
            for y in range(-32, 36, 17):
                canvas.fill_path(
                    make_leaf(
                        (x + canvas.sample_uniform(0, 12), y + canvas.sample_uniform(0, 9)),
                        17,
                        canvas.sample_uniform(195, 230),
                        0.24,
                    ),
                    canvas.choose_colour(TAN, SAND, BARK),
                )
    canvas.draw_shape("M22 -20C48 -26 52 0 80 2C78 30 50 41 22 38C2 34 2 -12 22 -20Z", CREAM, 5)
    canvas.draw_shape(make_ellipse(20, -15, 9), CREAM)
    canvas.fill_circle(20, -15, 4, PINK)
    canvas.draw_eye(45, 6, 4.6)
    canvas.draw_cheek(34, 19, 7.5)
    canvas.stroke_path("M49 22Q57 28 65 21", INK, 2.4)
    canvas.fill_circle(80, 3, 7, INK)
    with canvas.push_transform(-16, -52, 1.1, -18):
        draw_apple(canvas, RED)


def draw_rabbit(canvas: Canvas) -> None:
    canvas.draw_shadow(0, 52, 54, 12)
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, -38, 30, 13, 13, 7)), WHITE, 3)
    canvas.draw_shape(make_ellipse(0, 16, 34, 36), WHITE, 7)
    for x, rotation in ((-20, -15), (22, 12)):
        canvas.draw_shape(make_ellipse(x, 48, 17, 9, rotation), WHITE, 3)
    for ear, lining in (
        ("M-20 -50C-44 -90 -30 -116 -20 -114C-4 -110 0 -80 -4 -52Z", "M-14 -60Q-28 -86 -21 -102Q-10 -88 -14 -60Z"),
        ("M6 -54C8 -100 50 -112 64 -80C52 -72 36 -82 24 -48Z", "M17 -62C22 -94 44 -96 51 -85Q30 -88 17 -62Z"),
    ):
        canvas.draw_shape(ear, WHITE, 3)
        canvas.fill_path(lining, PINK)
    canvas.draw_shape(
        "M0 -60C28 -60 36 -38 37 -24C36 -4 16 0 0 0C-16 0 -36 -4 -37 -24C-36 -38 -28 -60 0 -60Z", WHITE, 4
    )
    for x in (-13, 17):
        canvas.draw_eye(x, -31, 4.6)
        canvas.draw_cheek(x * 1.55, -19, 6.5)
    canvas.draw_shape("M-2 -25H7L2.5 -20Z", RED, outline_width=2)
    canvas.stroke_path("M-5 -15Q0 -11 2.5 -19Q5 -11 10 -15", INK, 2)
    with canvas.push_transform(26, 8, 0.95, 66):
        draw_carrot(canvas)
    canvas.draw_shape(make_ellipse(-12, 17, 11, 8, 25), WHITE)
    canvas.draw_shape(make_ellipse(21, 22, 9, 8), WHITE)


def draw_owl(canvas: Canvas) -> None:
    body = "M-32 -54L-14 -44Q0 -48 14 -44L32 -54C46 -10 44 42 0 42C-44 42 -46 -10 -32 -54Z"
    with canvas.draw_patterned_shape(body, TAN):
        canvas.fill_path(make_ellipse(0, 22, 23, 26), CREAM)
        canvas.stroke_path("M-13 12q4 6 8 0M4 11q4 6 8 0M-5 21q4 6 8 0M-14 29q4 6 8 0M6 29q4 6 8 0", BARK, 2.4)
    canvas.draw_shape(make_leaf((-33, -4), 42, 84), BARK)
    canvas.draw_shape(make_leaf((33, -2), 44, -28), BARK)
    for x in (-15, 15):
        canvas.draw_shape(make_ellipse(x, -21, 15.5), WHITE, outline_width=2.4)
        canvas.draw_eye(x + 2, -20, 7.5)
        canvas.draw_shape(make_ellipse(x * 0.8, 43, 7, 4.5), GOLD, outline_width=2.4)
    canvas.draw_shape("M-6 -11Q0 -16 6 -11L0 1Z", ORANGE, outline_width=2.4)


def draw_mole(canvas: Canvas) -> None:
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, 0, 14, 48, 19, 12), 0.7), BARK, 6)
    canvas.fill_path(make_ellipse(0, 7, 32, 11), INK)
    canvas.draw_shape("M-25 12C-32 -52 32 -52 25 12Q0 19 -25 12Z", SLATE, 4)
    for x in (-11, 11):
        canvas.draw_shape(make_ellipse(x, -16, 9), WHITE, outline_width=2.2)
        canvas.draw_eye(x, -16, 3.4)
        canvas.draw_shape(
            make_scallops([from_polar(8, rotation, (x * 2.3, 13)) for rotation in range(0, 360, 60)]),
            PINK,
            outline_width=2.2,
        )
    canvas.stroke_path("M-7 5Q0 11 7 5", INK, 2.2)
    canvas.draw_shape(make_ellipse(0, -3, 7, 5), PINK, outline_width=2.2)
    for x, y in ((-38, 20), (-8, 27), (16, 26), (38, 16)):
        canvas.fill_circle(x, y, canvas.sample_uniform(2, 3.5), SAND)


def draw_bluebird(canvas: Canvas) -> None:
    canvas.stroke_path("M-4 16v14M7 16v14")
    canvas.draw_shape("M-16 4L-44 -8L-38 -14L-40 -22L-12 -10Z", WATER)
    canvas.draw_shape("M22 -20L37 -20L27 -14L35 -8L22 -10Z", GOLD, outline_width=2.2)
    with canvas.draw_patterned_shape("M-22 -6Q-10 -8 -8 -18C0 -40 30 -30 26 -8C28 24 -20 30 -22 -6Z", WATER, 4):
        canvas.fill_circle(19, 12, 20, SAND)
    canvas.draw_shape(make_leaf((4, -2), 26, 165, 0.55), SKY, outline_width=2.2)
    canvas.draw_eye(14, -18, 3.4)


def draw_mouse(canvas: Canvas) -> None:
    canvas.draw_shadow(0, 27, 30, 7)
    canvas.stroke_outlined("M-16 20C-46 26 -34 -6 -52 -6", PINK, 2.5)
    canvas.draw_shape("M-20 24C-26 -14 20 -20 18 24Q0 29 -20 24Z", STONE, 5)
    canvas.fill_path(make_ellipse(4, 12, 8, 11), WHITE)
    canvas.draw_shape(make_ellipse(12, -36, 11), STONE)
    canvas.draw_shape("M-12 -18C-12 -40 18 -34 34 -17C22 -2 -10 2 -12 -18Z", STONE, 3)
    canvas.draw_shape(make_ellipse(-12, -33, 14), STONE)
    canvas.fill_circle(-12, -33, 8, PINK)
    canvas.draw_eye(13, -20, 3.4)
    canvas.draw_cheek(5, -11, 4.5)
    canvas.draw_shape(make_ellipse(34, -17, 3.5), PINK, outline_width=2)
