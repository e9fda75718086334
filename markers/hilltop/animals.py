"""Animals, each centred on the origin and facing right or forward."""

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, INK, PINK, SLATE, STONE, WHITE
from drawing.shapes import make_ellipse, make_leaf, make_scallops, sample_ring

from .leaves import draw_acorn
from .palette import CHARCOAL, MIST, RUST, TEAL

FACE_COLOUR = "#f0cfae"


def draw_scarf(canvas: Canvas, colour: str, stripe_colour: str) -> None:
    """Draws a scarf whose collar is at the origin and whose tail extends to the right."""
    with canvas.draw_patterned_shape("M14 -6C36 -22 52 4 78 -18L86 0C56 24 40 -2 18 10Z", colour, 0, 2.6):
        canvas.stroke_path("M36 -20l-2 36M54 -16l2 36M68 -22l10 34", stripe_colour, 6)
    canvas.stroke_path("M80 -15l8 -6M83 -9l9 -5M86 -3l9 -4", stripe_colour, 3)
    with canvas.draw_patterned_shape("M-26 -10Q0 2 26 -10Q31 -2 26 7Q0 20 -26 7Q-31 -2 -26 -10Z", colour, 0, 2.6):
        canvas.stroke_path("M-15 -10l-2 30M1 -10v30M16 -10l2 30", stripe_colour, 6)


def draw_sheep(canvas: Canvas, has_scarf: bool = False, is_asleep: bool = False) -> None:
    for x in (-40, -20, 14, 34):
        foot_x = x + canvas.sample_uniform(-4, 4)
        canvas.stroke_outlined(f"M{x} 30L{foot_x} 62", FACE_COLOUR, 8)
        canvas.stroke_path(f"M{foot_x} 62v3", INK, 13)
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, -68, -14, 10, 10, 5)), WHITE)
    with canvas.draw_patterned_shape(make_scallops(sample_ring(canvas.rng, -4, 0, 60, 40, 13, 0.05)), WHITE, 7):
        for curl in sample_ring(canvas.rng, -18, 2, 28, 20, 5, 0.2):
            with canvas.push_transform(*curl, rotation=canvas.sample_uniform(0, 360)):
                canvas.stroke_path("M-6 2a6 6 0 1 1 7 5", SLATE, 2.4)
    with canvas.push_transform(44, -18, rotation=canvas.sample_uniform(-12, 12)):
        if has_scarf:
            with canvas.push_transform(0, 31, 0.85):
                draw_scarf(canvas, TEAL, CREAM)
        for x, heading in ((-18, 165), (18, -5)):
            canvas.draw_shape(make_leaf((x, -10), 30, heading, 0.55), FACE_COLOUR, outline_width=2.6)
            canvas.fill_path(make_leaf((x, -10), 23, heading, 0.3), PINK)
        canvas.draw_shape("M-24 -10C-24 -34 24 -34 24 -10C28 16 14 29 0 29C-14 29 -28 16 -24 -10Z", FACE_COLOUR)
        canvas.draw_shape(make_scallops(sample_ring(canvas.rng, 0, -25, 22, 10, 7)), WHITE, outline_width=2.6)
        for x in (-11, 11):
            if is_asleep:
                canvas.stroke_path(f"M{x - 5} 0q5 6 10 0", INK, 2.6)
            else:
                canvas.draw_eye(x, 1, 4)
            canvas.draw_cheek(x * 1.5, 11, 5)
        canvas.stroke_path("M-3 10l3 3l3 -3M0 13v3M-6 17q3 4 6 -1q3 5 6 1", INK, 2.2)


def draw_squirrel(canvas: Canvas) -> None:
    tail = "M-14 54C-76 56 -84 8 -62 -20C-56 -30 -66 -36 -78 -24C-98 -50 -66 -86 -34 -72C0 -56 -14 -10 -8 20Z"
    with canvas.draw_patterned_shape(tail, RUST, 6):
        canvas.stroke_path("M-28 40C-64 26 -36 -14 -38 -40C-42 -62 -68 -62 -74 -44", FACE_COLOUR, 8)
    with canvas.draw_patterned_shape("M-2 -8C-30 10 -32 56 4 58C44 60 46 14 28 -8Z", RUST, 5):
        canvas.fill_path(make_ellipse(25, 28, 16, 26), CREAM)
    canvas.stroke_path("M-12 30C8 22 16 42 8 54")
    canvas.draw_shape(make_ellipse(16, 57, 19, 6), RUST)
    for x, heading in ((0, -108), (22, -82)):
        canvas.draw_shape(make_leaf((x, -38), 38, heading, 0.45), RUST)
        canvas.fill_path(make_leaf((x, -42), 24, heading, 0.3), PINK)
    with canvas.draw_patterned_shape("M-14 -24C-12 -56 34 -56 42 -30L52 -20C44 6 -16 10 -14 -24Z", RUST, 0):
        canvas.fill_path(make_ellipse(32, -5, 28, 15), CREAM)
    canvas.fill_circle(24, -29, 8, CREAM)
    canvas.draw_eye(25, -29, 5)
    canvas.draw_cheek(13, -13, 6)
    canvas.fill_circle(51, -21, 4, INK)
    canvas.stroke_path("M30 -12q6 5 12 0", INK, 2.2)
    with canvas.push_transform(48, 20, 1.05, 14):
        draw_acorn(canvas)
    canvas.stroke_outlined("M10 13Q22 26 36 23", RUST, 8)


def draw_badger(canvas: Canvas) -> None:
    """Draws a badger's head and shoulders, for a ledge at y = 40."""
    canvas.draw_shape("M-52 60C-56 -16 56 -16 52 60Z", SLATE, 6)
    for x in (-32, 32):
        canvas.draw_shape(make_ellipse(x, -40, 13), WHITE)
        canvas.fill_circle(x, -39, 7, CHARCOAL)
    with canvas.draw_patterned_shape(
        "M0 -46C34 -46 48 -22 48 -4C44 16 18 30 0 32C-18 30 -44 16 -48 -4C-48 -22 -34 -46 0 -46Z", WHITE, 3
    ):
        for is_mirrored in (False, True):
            with canvas.push_transform(0, 0, is_mirrored=is_mirrored):
                canvas.fill_path("M11 -50C8 -20 6 0 10 12C26 8 36 -14 38 -50Z", CHARCOAL)
    for x in (-19, 19):
        canvas.fill_circle(x, -10, 7.5, WHITE)
        canvas.draw_eye(x, -10, 4.8)
        canvas.draw_cheek(x * 1.8, 5, 6)
    canvas.fill_path(make_ellipse(0, 13, 8, 6), INK)
    canvas.stroke_path("M-7 22q7 6 14 0", INK, 2.2)


def draw_paw(canvas: Canvas) -> None:
    canvas.draw_shape(make_ellipse(0, 0, 14, 11), CHARCOAL)
    canvas.stroke_path("M-6 3v5M0 4v5M6 3v5", STONE, 2)


def draw_crow(canvas: Canvas) -> None:
    canvas.stroke_path("M-4 14v14M6 14v14", GOLD, 3)
    canvas.draw_shape("M20 -22l18 6l-18 6Z", GOLD, outline_width=2.2)
    canvas.draw_shape("M-40 -8L-14 -6C-4 -8 -6 -32 12 -31C30 -28 24 -8 22 0C16 24 -20 22 -36 2Z", SLATE)
    canvas.draw_shape("M6 -4C4 14 -16 12 -24 0Z", CHARCOAL, outline_width=2.2)
    canvas.fill_circle(13, -19, 6, WHITE)
    canvas.draw_eye(14, -19, 3.2)


def draw_swallow(canvas: Canvas) -> None:
    """Draws a small swallow in flight, facing right."""
    canvas.draw_shape(f"M-2 -2Q-6 -18 {canvas.sample_uniform(-34, -24)} -32Q12 -28 14 -2Z", MIST, outline_width=2)
    canvas.draw_shape("M27 -7l10 3l-10 4Z", GOLD, outline_width=1.6)
    with canvas.draw_patterned_shape(
        "M-46 -12L-18 -3Q0 -7 12 -9C26 -18 36 0 22 6Q4 14 -18 5L-46 12L-28 1Z", WHITE, 0, 2
    ):
        canvas.fill_circle(25, 4, 7, RUST)
    canvas.draw_shape(f"M-4 4Q-8 16 {canvas.sample_uniform(-32, -22)} 30Q10 26 12 4", MIST, outline_width=2)
    canvas.fill_circle(21, -6, 2, INK)
