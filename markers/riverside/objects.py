"""Boats, buildings and beach equipment, each with its base at the origin."""

from drawing.canvas import Canvas
from drawing.palette import BARK, CREAM, GOLD, INK, LEMON, PINK, RED, SOIL, TAN, WHITE
from drawing.shapes import format_point, from_polar, make_blob, make_ellipse, make_rectangle, make_scallops, sample_ring

from . import beach_objects
from .palette import AQUA, BASALT, COBALT, CORAL, DAMP, DRIFT, FOAM, LAGOON, MINT, NAVY, ROSE


def draw_steamer(canvas: Canvas) -> None:
    for x, y, radius in ((-92, -150, 17), (-52, -142, 13), (-22, -130, 9)):
        canvas.draw_shape(
            make_scallops(sample_ring(canvas.rng, x, y, radius * 1.3, radius * 0.8, 6)), WHITE, outline_width=2.4
        )
    with canvas.draw_patterned_shape("M-20 -70L-24 -116H8L10 -70Z", GOLD, 0):
        canvas.stroke_path("M-30 -102H20", RED, 10)
    canvas.draw_shape(make_rectangle(-70, -76, 134, 44), WHITE, 4)
    canvas.draw_shape(make_rectangle(-80, -84, 154, 11), AQUA)
    for x in (-46, -16, 14, 42):
        canvas.draw_shape(make_ellipse(x, -55, 9), canvas.choose_colour(NAVY, LAGOON, LEMON), outline_width=2.4)
    with canvas.draw_patterned_shape("M-112 -36H70L124 -48Q112 0 84 8H-92Q-112 -8 -112 -36Z", RED, 6):
        canvas.stroke_path("M-120 -26H72L126 -38", WHITE, 6)
    with canvas.push_transform(-48, -14, 0.62):
        draw_lifebelt(canvas, NAVY)
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, 0, 10, 118, 6, 18, 0.05), 0.62), FOAM, outline_width=2.4)


def draw_lifebelt(canvas: Canvas, colour: str) -> None:
    canvas.stroke_path(make_ellipse(0, 0, 30), INK, 25)
    canvas.stroke_path(make_ellipse(0, 0, 30), WHITE, 19)
    for i in range(4):
        canvas.draw_shape(
            f"M{format_point(from_polar(22, i * 90 + 10))}L{format_point(from_polar(39, i * 90 + 10))}A39 39 0 0 1 {format_point(from_polar(39, i * 90 + 48))}"
            f"L{format_point(from_polar(22, i * 90 + 48))}Z",
            colour,
            outline_width=2,
        )


def draw_yacht(canvas: Canvas) -> None:
    canvas.stroke_outlined("M0 -16V-150", BARK, 4)
    canvas.draw_shape("M2 -152l28 8l-28 9Z", ROSE, outline_width=2.4)
    with canvas.draw_patterned_shape("M-7 -138Q-54 -96 -76 -36H-7Z", WHITE, 0):
        canvas.stroke_path("M-90 -56H0M-90 -88H0", CORAL, 14)
    with canvas.draw_patterned_shape("M8 -126Q62 -86 62 -36H8Z", LEMON, 0), canvas.push_transform(30, -64, 0.6):
        beach_objects.draw_starfish(canvas, LAGOON, INK)
    with canvas.draw_patterned_shape("M-76 -24H80Q66 8 44 10H-52Q-72 0 -76 -24Z", MINT, 5):
        canvas.stroke_path("M-44 -9H50", NAVY, 6, "0 19")
    canvas.draw_shape(make_scallops(sample_ring(canvas.rng, 0, 12, 74, 5, 13, 0.05), 0.62), FOAM, outline_width=2.4)


def draw_lighthouse(canvas: Canvas) -> None:
    for side, extent in ((-1, 130), (1, 96)):
        canvas.fill_path(f"M0 -164L{side * extent} -196V-144Z", LEMON, 0.85)
    with canvas.draw_patterned_shape("M-40 0L-25 -138H25L40 0Z", WHITE, 0):
        canvas.stroke_path("M-60 -22L60 -44M-60 -84L60 -106", RED, 28)
    canvas.draw_shape("M-11 0V-22Q0 -38 11 -22V0Z", NAVY)
    canvas.draw_shape(make_ellipse(0, -68, 7), NAVY, outline_width=2.4)
    canvas.draw_shape(make_rectangle(-19, -178, 38, 34), GOLD)
    canvas.stroke_path("M-7 -178v34M7 -178v34", INK, 2.4)
    canvas.draw_shape(make_rectangle(-34, -146, 68, 11), NAVY)
    canvas.draw_shape("M-27 -178Q0 -214 27 -178Z", RED)
    for x, y, size in ((-52, 2, 26), (50, 4, 24), (-20, 14, 22), (18, 15, 19)):
        canvas.draw_shape(make_blob(canvas.rng, x, y, size, size * 0.62), canvas.choose_colour(BASALT, "#9aa0bd"), 4)


def draw_hut(canvas: Canvas, colour: str, door_colour: str, stripe_angle: float) -> None:
    with canvas.draw_patterned_shape("M-46 0V-84L0 -120L46 -84V0Z", WHITE, 0):
        for i in range(-3, 4):
            with canvas.push_transform(0, -60, rotation=stripe_angle):
                canvas.fill_path(make_rectangle(i * 26 - 6, -90, 13, 180), colour)
    canvas.draw_shape(make_rectangle(-19, -66, 38, 66), door_colour, 3)
    canvas.fill_circle(11, -30, 3, INK)
    canvas.draw_shape(make_ellipse(0, -88, 9), NAVY, outline_width=2.4)
    canvas.stroke_outlined("M-54 -80L0 -123L54 -80", colour, 8)


def draw_cart(canvas: Canvas) -> None:
    """Draws an ice cream cart."""
    canvas.stroke_outlined("M-54 -66V-124M54 -66V-124M-66 -56l-28 -14", WHITE, 4)
    for x, colour in ((-26, PINK), (2, MINT), (30, SOIL)):
        canvas.draw_shape(f"M{x - 10} -88l10 26l10 -26Z", TAN, outline_width=2.4)
        canvas.draw_shape(make_scallops(sample_ring(canvas.rng, x, -96, 10, 9, 6)), colour, outline_width=2.4)
    with canvas.draw_patterned_shape(
        "M-74 -124Q-60 -162 0 -162Q60 -162 74 -124" + "a14.8 10 0 0 1 -29.6 0" * 5 + "Z", WHITE, 0
    ):
        canvas.stroke_path("M-30 -170L-60 -110M0 -170V-110M30 -170L60 -110", ROSE, 21)
    with canvas.draw_patterned_shape(make_rectangle(-66, -66, 132, 52), AQUA, 5):
        canvas.stroke_path("M-66 -50q11 12 22 0t22 0t22 0t22 0t22 0t22 0", WHITE, 5)
    for x, radius in ((-34, 22), (42, 15)):
        canvas.draw_shape(make_ellipse(x, 6 - radius, radius), CREAM)
        canvas.stroke_path(
            "".join(f"M{x} {6 - radius}L{format_point(from_polar(radius, i * 60, (x, 6 - radius)))}" for i in range(6)),
            INK,
            2,
        )


def draw_sandcastle(canvas: Canvas) -> None:
    canvas.draw_shape(make_blob(canvas.rng, 0, -2, 92, 20), DAMP)
    for x, width, height, flag_colour in ((0, 54, 136, RED), (-52, 44, 84, LAGOON), (52, 42, 100, ROSE)):
        canvas.stroke_path(f"M{x} {-height}v-40")
        canvas.draw_shape(f"M{x} {-height - 42}l28 10l-28 11Z", flag_colour, outline_width=2.4)
        step = width / 5
        teeth = f"h{step}v10h{step}v-10" * 2 + f"h{step}"
        canvas.draw_shape(f"M{x - width / 2 - 5} 0L{x - width / 2} {-height}{teeth}l5 {height}Z", GOLD, 5)
        canvas.draw_shape(f"M{x - 6} {42 - height}v-11q6 -10 12 0v11Z", SOIL, outline_width=0)
        for _ in range(7):
            canvas.fill_circle(x + canvas.sample_uniform(-15, 15), canvas.sample_uniform(50 - height, -8), 1.8, DRIFT)
    canvas.draw_shape("M-15 0V-26Q0 -50 15 -26V0Z", SOIL)
    with canvas.push_transform(0, -62, 0.55):
        beach_objects.draw_scallop(canvas, WHITE, INK)


def draw_bucket(canvas: Canvas) -> None:
    with canvas.push_transform(22, -40, rotation=24):
        canvas.stroke_outlined("M0 0V-48M-10 -52H10", GOLD, 7)
    with canvas.draw_patterned_shape("M-34 -56H34L26 0H-26Z", COBALT, 5), canvas.push_transform(0, -24, 0.6):
        beach_objects.draw_starfish(canvas, WHITE, WHITE)
    canvas.draw_shape(make_rectangle(-38, -62, 76, 10), CORAL)


def draw_sandal(canvas: Canvas, colour: str) -> None:
    canvas.draw_shape("M0 -40C26 -40 20 -4 15 12C18 44 -18 44 -15 12C-14 -4 -26 -40 0 -40Z", colour, 3)
    canvas.stroke_outlined("M-14 6Q-10 -12 0 -22Q12 -12 15 6", WHITE, 4)


def draw_deckchair(canvas: Canvas) -> None:
    canvas.stroke_outlined("M-40 -116L-52 0M40 -116L52 0M-40 -112H40M-52 -20H52", TAN, 7)
    with canvas.draw_patterned_shape("M-34 -116H34Q30 -56 46 -22H-46Q-30 -56 -34 -116Z", WHITE, 5):
        canvas.stroke_path("M-22 -120Q-18 -56 -30 -16M0 -120V-16M22 -120Q18 -56 30 -16", CORAL, 12)
    with canvas.push_transform(0, -56, rotation=-12):
        canvas.draw_shape(make_ellipse(0, 0, 36, 13), LEMON)
        with canvas.draw_patterned_shape("M-18 0Q-20 -26 0 -26Q20 -26 18 0Q0 7 -18 0Z", LEMON, 0):
            canvas.stroke_path("M-20 -3Q0 4 20 -3", NAVY, 8)
