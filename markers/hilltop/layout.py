"""Object placement in image pixels. The summit stays clear for the toys."""

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, LEMON, ORANGE, RED, WHITE
from drawing.shapes import make_ellipse

from . import animals, farm, ground_cover, leaves, wind
from .palette import BRAMBLE, MIST, OLIVE, RUST, TEAL, WINE


def draw_background(canvas: Canvas) -> None:
    canvas.fill_path("M-20 150Q200 90 420 140T900 90T1620 60V320H-20Z", TEAL)
    with canvas.draw_patterned_shape("M1260 200Q1420 70 1620 120V320H1260Z", WINE, 0):
        canvas.stroke_path("M1400 170Q1500 150 1610 180M1450 200Q1530 190 1610 214M1520 232L1610 246", RUST, 9)
    for x, y, scale, roof_colour in ((1466, 122, 0.9, RED), (1550, 128, 1.1, GOLD)):
        with canvas.push_transform(x, y, scale):
            farm.draw_cottage(canvas, roof_colour)
    for x, y, scale in ((1270, 42, 0.85), (1366, 62, 1.0), (1470, 42, 0.9)):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(-14, 0)):
            animals.draw_swallow(canvas)


def draw_mill(canvas: Canvas) -> None:
    with canvas.push_transform(690, 146):
        farm.draw_windmill(canvas)
    with canvas.push_transform(920, 280, rotation=3):
        farm.draw_signpost(canvas)


def draw_pondside(canvas: Canvas) -> None:
    with canvas.push_transform(462, 298, 1.0, 32):
        farm.draw_umbrella(canvas)
    for x, y, scale in ((104, 352, 1.2), (128, 378, 0.9), (300, 392, 1.1), (330, 262, 1.1), (118, 258, 1.0)):
        with canvas.push_transform(x, y, scale):
            ground_cover.draw_tuft(canvas, OLIVE)
            with canvas.push_transform(-8, 3, 0.8):
                ground_cover.draw_tuft(canvas, LEMON)
    for x, y, colour in ((268, 304, RED), (190, 356, GOLD), (176, 280, LEMON)):
        with canvas.push_transform(x, y, 0.6, canvas.sample_uniform(0, 360)):
            leaves.draw_random_leaf(canvas, colour)
    for x, y, rotation in ((48, 410, -6), (88, 426, 5)):
        with canvas.push_transform(x, y, rotation=rotation):
            farm.draw_boot(canvas)


def draw_pasture(canvas: Canvas) -> None:
    for x, y, scale, has_scarf, is_mirrored in ((112, 574, 1.1, True, False), (156, 770, 1.15, False, True)):
        canvas.fill_path(make_ellipse(x, y + 68 * scale, 70, 12), BRAMBLE)
        with canvas.push_transform(x, y, scale, is_mirrored=is_mirrored):
            animals.draw_sheep(canvas, has_scarf, is_asleep=is_mirrored)
    canvas.fill_path(make_ellipse(124, 996, 56, 10), BRAMBLE)
    with canvas.push_transform(124, 936, 0.78, -14):
        animals.draw_sheep(canvas)


def draw_harvest_scene(canvas: Canvas) -> None:
    with canvas.push_transform(1440, 326, 1.1, is_mirrored=True):
        animals.draw_squirrel(canvas)
    with canvas.push_transform(1478, 600, 1.02, 4):
        farm.draw_scarecrow(canvas)
    with canvas.push_transform(1416, 561, 0.9):
        animals.draw_crow(canvas)
    for x, y, scale in ((1404, 780, 1.0), (1548, 800, 1.15), (1330, 1082, 1.0), (1556, 1100, 0.9)):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(2, 12)):
            farm.draw_sheaf(canvas)
    with canvas.push_transform(1456, 966, 1.1, -5, is_mirrored=True):
        farm.draw_tractor(canvas)


def draw_boundary_wall(canvas: Canvas) -> None:
    """Draws the wall and gate below the row of the story's props."""
    with canvas.push_transform(330, 1016, 0.95):
        animals.draw_badger(canvas)
    with canvas.push_transform(0, 1040, rotation=1):
        farm.draw_wall(canvas, -20, 640)
    with canvas.push_transform(810, 1054, rotation=-0.6):
        farm.draw_wall(canvas, 0, 450)
    with canvas.push_transform(726, 1044):
        farm.draw_gate(canvas)
    for x in (292, 368):
        with canvas.push_transform(x, 1053):
            animals.draw_paw(canvas)


def draw_sky_details(canvas: Canvas) -> None:
    gusts = ((250, 96, 250, -3, WHITE), (256, 116, 170, 8, MIST), (836, 78, 170, 0, WHITE), (1020, 56, 130, 0, MIST))
    for x, y, length, rotation, colour in gusts:
        with canvas.push_transform(x, y, rotation=rotation):
            wind.draw_gust(canvas, length, colour, 9)
    with canvas.push_transform(146, 84, 1.05):
        wind.draw_cloud(canvas)
    flying_leaves = ((330, 36, GOLD), (496, 140, ORANGE), (556, 36, LEMON), (858, 30, ORANGE), (880, 112, CREAM))
    for x, y, colour in (*flying_leaves, (1190, 34, RED), (1566, 40, ORANGE), (30, 176, OLIVE)):
        with canvas.push_transform(x, y, canvas.sample_uniform(0.7, 0.9), canvas.sample_uniform(0, 360)):
            leaves.draw_random_leaf(canvas, colour)
