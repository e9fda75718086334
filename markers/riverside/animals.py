"""Animals, each centred on the origin and facing right or forward."""

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, INK, LILAC, ORANGE, PINK, PLUM, RED, WHITE
from drawing.shapes import make_ellipse, make_leaf, make_polygon, sample_ring

from . import beach_objects
from .palette import BASALT, COCOA, CORAL, FOAM, JADE, MINT, NAVY, PEACH, ROSE


def _draw_face(canvas: Canvas, eye_offset: float, size: float = 4.4) -> None:
    for x in (-eye_offset, eye_offset):
        canvas.draw_eye(x, 0, size)
        canvas.draw_cheek(x * 1.55, size * 2.2, size * 1.25)
    canvas.stroke_path(f"M-6 {size * 1.8}q6 7 12 0", INK, 2.4)


def draw_crab(canvas: Canvas, colour: str) -> None:
    for is_mirrored, claw_angle in ((False, canvas.sample_uniform(-14, 0)), (True, canvas.sample_uniform(0, 22))):
        with canvas.push_transform(0, 0, is_mirrored=is_mirrored):
            for y in (2, 12, 21):
                canvas.stroke_outlined(f"M28 {y}q{30 - y / 2} -4 {36 - y * 0.7} 17", colour, 5)
            with canvas.push_transform(30, -6, rotation=claw_angle):
                canvas.stroke_outlined("M0 0Q22 -6 24 -26", colour, 7)
                canvas.draw_shape("M24 -22C0 -26 4 -56 18 -60L24 -40L36 -58C50 -48 44 -22 24 -22Z", colour, 3)
            canvas.stroke_outlined("M13 -20v-14", colour, 5)
            canvas.draw_shape(make_ellipse(13, -38, 9.5), WHITE, outline_width=2.4)
            canvas.draw_eye(13, -38, 4.6)
    canvas.draw_shape(make_ellipse(0, 2, 43, 28), colour, 5)
    canvas.draw_shape("M-12 -2Q0 20 12 -2Z", PLUM, outline_width=2.2)
    for x in (-25, 25):
        canvas.draw_cheek(x, 0, 7)


def draw_otter(canvas: Canvas) -> None:
    """Draws an otter floating on its back and holding a shell."""
    canvas.stroke_path(make_ellipse(-10, 20, 112, 24), FOAM, 3.4, "80 14 30 18")
    canvas.draw_shape("M-54 0Q-90 8 -116 -12Q-104 28 -50 26Z", COCOA)
    with canvas.draw_patterned_shape(make_ellipse(-8, 6, 62, 28), "#a86c44", 5):
        canvas.fill_path(make_ellipse(-4, -6, 44, 20), PEACH)
    for x, rotation in ((-58, 60), (-40, 80)):
        canvas.draw_shape(make_ellipse(x, -18, 17, 9, rotation), COCOA)
    with canvas.push_transform(0, -20, 0.85, -14):
        beach_objects.draw_scallop(canvas, PINK, INK)
    canvas.stroke_outlined("M26 8Q12 8 6 -2", COCOA, 10)
    with canvas.push_transform(60, -14, rotation=12):
        for x in (-28, 28):
            canvas.draw_shape(make_ellipse(x, -19, 8), COCOA)
        with canvas.draw_patterned_shape(make_ellipse(0, 0, 35, 30), "#a86c44", 0):
            canvas.fill_path(make_ellipse(0, 14, 34, 24), CREAM)
        for x in (-14, 14):
            canvas.draw_eye(x, -1, 4.4)
            canvas.stroke_path(f"M{x * 1.5} 11l{x * 1.5} -2M{x * 1.5} 16l{x * 1.4} 4", INK, 1.8)
        canvas.fill_path(make_ellipse(0, 7, 6, 4.4), INK)
        canvas.stroke_path("M-8 15q4 5 8 -2q4 7 8 2", INK, 2.2)


def draw_seal(canvas: Canvas) -> None:
    canvas.draw_shape("M-52 26L-92 -8Q-70 -14 -66 0Q-62 -22 -46 -22L-38 20Z", WHITE)
    with canvas.draw_patterned_shape(
        "M-62 12C-30 10 -6 4 0 -34C6 -78 74 -74 70 -28C70 10 66 44 20 46C-20 48 -56 44 -62 12Z", WHITE, 7
    ):
        for x, y in ((-34, 24), (-20, 18), (-22, 32), (-6, 10), (-46, 22)):
            canvas.fill_path(make_ellipse(x, y, canvas.sample_uniform(3, 5), 3), BASALT)
    canvas.draw_shape("M14 22Q-2 46 4 56Q30 54 36 26", WHITE)
    with canvas.push_transform(38, -36, rotation=-8):
        _draw_face(canvas, 15, 5)
        canvas.fill_path(make_ellipse(0, 5, 5, 3.6), INK)


def draw_turtle(canvas: Canvas) -> None:
    for base, length, heading in (
        ((22, -22), 56, -104),
        ((22, 22), 56, 110),
        ((-30, -18), 36, -146),
        ((-30, 18), 36, 150),
    ):
        canvas.draw_shape(make_leaf(base, length, heading, 0.42), MINT)
    canvas.draw_shape(make_ellipse(60, 0, 24, 20), MINT, 3)
    with canvas.push_transform(64, -3):
        _draw_face(canvas, 9, 3.4)
    with canvas.draw_patterned_shape(make_ellipse(0, 0, 46, 37), GOLD, 5):
        for x, y in [(0.0, 0.0), *sample_ring(canvas.rng, 0, 0, 31, 26, 7, 0.04)]:
            canvas.draw_shape(make_polygon(sample_ring(canvas.rng, x, y, 13, 12, 6, 0.04)), COCOA, outline_width=0)


def draw_octopus(canvas: Canvas) -> None:
    arms = ("M-22 14Q-62 34 -70 4q0 -14 12 -10", "M-14 22Q-28 64 -52 50", "M0 24Q-8 62 12 66", "M14 22Q30 58 52 46")
    for arm in (*arms, "M24 12Q66 22 66 -18q2 -14 14 -12"):
        canvas.stroke_outlined(arm, LILAC, 14)
        canvas.stroke_path(arm, WHITE, 4, "0 12")
    with canvas.draw_patterned_shape("M-34 18C-62 -62 62 -62 34 18Q0 36 -34 18Z", LILAC, 4):
        for x, y, radius in ((-16, -28, 5), (-4, -34, 3), (-25, -18, 3)):
            canvas.fill_circle(x, y, radius, WHITE)
    with canvas.push_transform(0, -3):
        _draw_face(canvas, 15, 5.2)
    with canvas.push_transform(14, -42, rotation=16):
        canvas.draw_shape("M-16 2Q-18 -20 0 -20Q18 -20 16 2Z", WHITE)
        canvas.draw_shape("M-22 -4H22L18 7H-18Z", NAVY)


def draw_puffin(canvas: Canvas) -> None:
    for x in (-10, 12):
        canvas.draw_shape(f"M{x} 36l-10 18h26Z", ORANGE, outline_width=2.4)
    with canvas.draw_patterned_shape(
        "M-44 34C-28 10 -30 -10 -24 -34C-14 -66 32 -62 28 -24C44 20 24 46 -6 44Z", NAVY, 0
    ):
        canvas.fill_path(make_ellipse(20, 18, 26, 30), WHITE)
        canvas.fill_path(make_ellipse(10, -32, 20, 17), WHITE)
    with canvas.draw_patterned_shape("M24 -46Q48 -42 54 -26Q42 -14 24 -16Q20 -32 24 -46Z", RED, 0, 2.4):
        canvas.stroke_path("M27 -48q-3 16 0 34", GOLD, 9)
    canvas.draw_eye(10, -35, 4.2)
    canvas.draw_cheek(5, -24, 5)
    canvas.stroke_path("M-14 -2Q4 14 -22 30", FOAM, 2.4)


def draw_flamingo(canvas: Canvas) -> None:
    canvas.stroke_outlined("M-4 26V104l14 3M8 26L34 58L-2 70", CORAL, 4)
    canvas.stroke_outlined("M30 0C66 -18 4 -54 26 -84", PINK, 14)
    canvas.draw_shape("M-62 -14Q-40 -8 -22 -22C10 -40 50 -14 38 12C22 42 -46 42 -62 -14Z", PINK, 5)
    canvas.draw_shape("M16 -6C10 26 -30 22 -42 -2Q-14 -18 16 -6Z", ROSE, outline_width=2.4)
    with canvas.draw_patterned_shape("M46 -98Q76 -94 70 -62Q60 -78 44 -78Z", WHITE, 0, 2.4):
        canvas.fill_circle(74, -68, 14, INK)
    canvas.draw_shape(make_ellipse(36, -90, 17, 15), PINK)
    canvas.draw_eye(39, -92, 3.8)


def draw_seahorse(canvas: Canvas) -> None:
    canvas.draw_shape("M-8 -2L-28 -10L-26 14Z", JADE, outline_width=2.2)
    canvas.stroke_outlined("M0 14Q-8 40 6 44Q18 42 12 32", GOLD, 6)
    canvas.draw_shape("M-14 -30l-6 -10l10 1l2 -10l9 7Z", JADE, outline_width=2.2)
    with canvas.draw_patterned_shape(
        "M-6 -14C-26 -40 8 -52 14 -32L30 -30V-20L8 -17C26 0 14 22 -2 24Q-16 6 -6 -14Z", GOLD, 0, 2.6
    ):
        canvas.stroke_path("M6 -6h14M6 2h14M4 10h14", ORANGE, 2.6)
    canvas.draw_eye(3, -30, 3.2)
