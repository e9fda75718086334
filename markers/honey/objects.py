"""The honey pot and the objects around it, each centred on the origin."""

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, DEEP, GOLD, INK, LEMON, ORANGE, SAND, SKY, TAN, WATER, WHITE
from drawing.shapes import from_polar, make_ellipse, make_polygon

# The card covers few pixels in a camera frame, so its outlines are wider than the mat's.
OUTLINE_WIDTH = 6.5


def draw_honeycomb_cell(canvas: Canvas, x: float, y: float, radius: float, colour: str) -> None:
    canvas.draw_shape(
        make_polygon([from_polar(radius, rotation, (x, y)) for rotation in range(30, 390, 60)]),
        colour,
        outline_width=OUTLINE_WIDTH,
    )
    if colour in (GOLD, ORANGE):
        canvas.stroke_path(
            f"M{x - radius * 0.52} {y}v{-radius * 0.28}l{radius * 0.3} {-radius * 0.18}", WHITE, OUTLINE_WIDTH
        )


def draw_drop(canvas: Canvas) -> None:
    canvas.draw_shape("M0 -26C8 -10 18 -2 18 9C18 32 -18 32 -18 9C-18 -2 -8 -10 0 -26Z", GOLD, 4, OUTLINE_WIDTH * 0.8)
    canvas.stroke_path("M-8 6q0 8 5 10", WHITE, 4)


def draw_star(canvas: Canvas, colour: str) -> None:
    canvas.fill_path(
        make_polygon([from_polar(canvas.sample_uniform(22, 28) if i % 2 else 8, i * 45 + 45) for i in range(8)]), colour
    )


def draw_bee(canvas: Canvas) -> None:
    canvas.draw_shape(make_ellipse(-22, -48, 30, 18, 55), SKY, outline_width=OUTLINE_WIDTH * 0.8)
    canvas.draw_shape(make_ellipse(8, -54, 32, 20, -72), WHITE, outline_width=OUTLINE_WIDTH * 0.8)
    with canvas.draw_patterned_shape(make_ellipse(0, 0, 54, 39), LEMON, 7, OUTLINE_WIDTH):
        canvas.fill_path("M-12 -44Q-26 0 -12 44H6Q-8 0 6 -44ZM-44 -44Q-56 0 -44 44H-27Q-41 0 -27 -44Z", INK)
    canvas.stroke_path("M30 -32q2 -18 16 -22", INK, 5)
    canvas.fill_circle(47, -54, 6, INK)
    canvas.draw_eye(30, -7, 7)
    canvas.draw_cheek(17, 10, 8)
    canvas.stroke_path("M30 13q9 7 16 -2", INK, 4)


def draw_hive(canvas: Canvas) -> None:
    canvas.draw_shape(make_ellipse(0, -96, 14), TAN, outline_width=OUTLINE_WIDTH)
    for i, (y, extent) in enumerate(((-72, 36), (-42, 58), (-10, 70), (22, 74))):
        band = f"M{-extent} {y - 17}Q0 {y - 26} {extent} {y - 17}a17 17 0 0 1 0 34H{-extent}a17 17 0 0 1 0 -34Z"
        canvas.draw_shape(band, (CREAM, GOLD)[i % 2], 7, OUTLINE_WIDTH)
    canvas.fill_path("M-24 40V14a24 26 0 0 1 48 0V40Z", INK)


def draw_toast(canvas: Canvas) -> None:
    slice_of_bread = "M-50 56V-14C-84 -40 -50 -72 0 -62C50 -72 84 -40 50 -14V56Z"
    with canvas.draw_patterned_shape(slice_of_bread, CREAM, 0, OUTLINE_WIDTH):
        canvas.stroke_path(slice_of_bread, BARK, 24)
    canvas.draw_shape(
        "M-24 -26C-10 -44 34 -40 26 -14C22 0 34 10 26 24C16 38 6 20 -4 28C-30 42 -34 14 -24 4C-18 -6 -32 -14 -24 -26Z",
        GOLD,
        outline_width=4,
    )


def _draw_dipper(canvas: Canvas) -> None:
    canvas.draw_shape("M-10 0V-150a17 17 0 1 1 20 0V0Z", SAND, 5, OUTLINE_WIDTH)
    for y, extent in ((-50, 22), (-28, 33), (-6, 36)):
        canvas.draw_shape(
            f"M{-extent} {y - 11}H{extent}a11 11 0 0 1 0 22H{-extent}a11 11 0 0 1 0 -22Z", TAN, 5, OUTLINE_WIDTH
        )


def draw_pot(canvas: Canvas) -> None:
    canvas.draw_shape(
        "M-150 150C-170 190 -90 196 -40 198C10 222 120 214 130 190C196 186 190 146 130 140Z", GOLD, 7, OUTLINE_WIDTH
    )
    belly = "M-104 -92C-190 -40 -190 110 -96 164Q0 186 96 164C190 110 190 -40 104 -92Z"
    with canvas.draw_patterned_shape(belly, WATER, 20, OUTLINE_WIDTH * 1.3):
        canvas.fill_path(
            "M-150 120L-126 84L-104 150L-70 124L-44 176L-10 138L14 180L52 128L82 160L112 98L128 128L160 70L150 200H-150Z",
            CREAM,
        )
        canvas.stroke_path("M-142 -4q-10 26 -4 52", WHITE, 11)
    with canvas.push_transform(2, 66, rotation=-4):
        canvas.draw_shape("M-122 -44Q0 -28 122 -44L108 -2L122 38Q0 60 -122 38L-108 -2Z", WHITE, 6, OUTLINE_WIDTH)
        letters = (
            "M-88 -18v42M-62 -16v42M-88 4h26M-10 28v-41l25 41v-41M54 -15H33v42h21M33 6h17M68 -17l13 22l13 -24M81 5v20"
        )
        canvas.stroke_path(letters + make_ellipse(-36, 7, 13, 20), INK, 9)
    canvas.draw_shape("M-144 -118C-160 -70 -100 -58 0 -56C100 -58 160 -70 144 -118Z", DEEP, outline_width=OUTLINE_WIDTH)
    canvas.draw_shape(make_ellipse(0, -120, 145, 42), SKY, outline_width=OUTLINE_WIDTH)
    honey = (
        "M-106 -120C-90 -158 90 -158 106 -120C122 -96 108 -70 112 -30C114 0 76 0 78 -30C80 -56 52 -58 50 -36"
        "C48 -8 14 -10 12 -34C10 -56 -22 -54 -22 -26C-20 18 -68 18 -64 -24C-62 -56 -86 -62 -88 -46"
        "C-92 -22 -122 -28 -116 -56C-112 -80 -118 -100 -106 -120Z"
    )
    with canvas.draw_patterned_shape(honey, GOLD, 7, OUTLINE_WIDTH):
        canvas.fill_path(make_ellipse(4, -122, 84, 17), ORANGE)
        canvas.stroke_path("M-92 -98q18 12 44 15M-48 -30v20M92 -60v24", WHITE, 8)
    with canvas.push_clip("M-200 -400H260V-118H90Q40 -96 -10 -116H-200Z"), canvas.push_transform(38, -116, rotation=26):
        _draw_dipper(canvas)
