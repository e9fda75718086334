"""Object placement in image pixels."""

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
    ORANGE,
    PINE,
    PINK,
    PLUM,
    RED,
    SAND,
    SKY,
    SOIL,
    STONE,
    TAN,
    WATER,
    WHITE,
)
from drawing.shapes import make_blob, make_ellipse, make_polygon, sample_spline

from . import animals, food, insects, plants


def _draw_tree_house(canvas: Canvas) -> None:
    canvas.draw_shadow(6, 2, 130, 22)
    canvas.stroke_outlined("M40 -150Q110 -140 196 -168", BARK, 17)
    trunk = (
        "M-70 -270C-52 -170 -60 -60 -92 -22Q-108 -6 -128 2Q-92 14 -66 0Q0 12 62 0Q96 16 124 4C66 -24 52 -110 72 -270Z"
    )
    with canvas.draw_patterned_shape(trunk, BARK, 16):
        canvas.stroke_path(
            "M-44 -220q8 40 2 76M-52 -110q-4 40 -22 76M42 -210q-6 40 -3 60M50 -90q4 36 22 64M-24 -128v-14", SOIL
        )
    canvas.draw_shape("M-43 2V-62C-43 -122 43 -122 43 -62V2Z", SAND)
    with canvas.draw_patterned_shape("M-33 2V-62C-33 -108 33 -108 33 -62V2Z", RED):
        canvas.stroke_path("M-17 -100V2M0 -100V2M17 -100V2", SOIL, 1.8)
    canvas.draw_shape("M0 -52C-26 -68 -10 -86 0 -74C10 -86 26 -68 0 -52Z", CREAM, outline_width=2.4)
    canvas.draw_shape(make_ellipse(21, -36, 5), GOLD, outline_width=2.2)
    canvas.draw_shape(make_ellipse(4, -152, 23), SAND)
    canvas.draw_shape(make_ellipse(4, -152, 16), LEMON, outline_width=2.4)
    canvas.stroke_path("M4 -168v32M-12 -152h32", INK, 2.6)
    canvas.draw_shape(make_ellipse(0, 12, 46, 12), STONE, 4)
    canvas.stroke_path("M112 -150V-52M166 -156V-55", INK, 6)
    canvas.stroke_path("M112 -150V-52M166 -156V-55", CREAM, 2.6)
    canvas.stroke_outlined("M102 -50L176 -54", GOLD, 8)
    with canvas.push_transform(140, -82, 0.85):
        animals.draw_mouse(canvas)


def draw_wood(canvas: Canvas) -> None:
    for x, y, scale, rotation in ((146, 340, 1.1, -12), (10, 490, 0.8, 20), (440, 392, 0.8, 8), (446, 110, 0.9, 4)):
        with canvas.push_transform(x, y, scale, rotation):
            plants.draw_frond(canvas, canvas.choose_colour(LEAF, GRASS))
    with canvas.push_transform(530, 150, 1.0, 3):
        plants.draw_fir(canvas, FERN, LIME)
    with canvas.push_transform(48, 400, 1.1, -3):
        plants.draw_fir(canvas, FERN, GRASS)
    with canvas.push_transform(232, 440):
        _draw_tree_house(canvas)
    with canvas.push_transform(70, 96):
        plants.draw_bush(
            canvas, 120, 104, (PINE, FERN), lambda: plants.draw_blossom(canvas, canvas.choose_colour(PINK, WHITE), RED)
        )
    with canvas.push_transform(262, 108):
        plants.draw_bush(
            canvas, 178, 112, (LEAF, LIME), lambda: food.draw_apple(canvas, canvas.choose_colour(RED, RED, RED, ORANGE))
        )
    with canvas.push_transform(392, 228, 1.0, -6):
        animals.draw_owl(canvas)
    for x, y, scale, rotation, cap_colour in (
        (62, 560, 1.55, -8, RED),
        (132, 574, 0.9, 12, RED),
        (112, 470, 0.65, -6, GOLD),
        (488, 276, 0.9, 4, RED),
        (532, 268, 0.55, 16, ORANGE),
    ):
        with canvas.push_transform(x, y, scale, rotation):
            plants.draw_toadstool(canvas, cap_colour)


def draw_garden(canvas: Canvas) -> None:
    canvas.stroke_outlined("M622 50L1010 34M622 78L1010 62", TAN, 7)
    for i, x in enumerate((634, 668, 706, 738, 778, 846, 880, 920, 952, 992)):
        with canvas.push_transform(x, 100 - i * 1.8, 1, canvas.sample_uniform(-7, 7)):
            top = canvas.sample_uniform(-72, -56)
            canvas.draw_shape(f"M-11 0V{top}L0 {top - 14}L11 {top}V0Z", canvas.choose_colour(WHITE, WHITE, CREAM), 4)
            canvas.fill_circle(0, -48, 2, INK)
    with canvas.push_transform(812, 40, 0.85):
        animals.draw_bluebird(canvas)
    bed = sample_spline(
        [(612, 118), (790, 104), (984, 96), (1010, 180), (984, 262), (800, 280), (630, 290), (598, 210)]
    )
    with canvas.draw_patterned_shape(make_polygon(bed), SOIL, 0):
        for _ in range(110):
            canvas.fill_path(
                make_ellipse(
                    canvas.sample_uniform(600, 1010), canvas.sample_uniform(96, 290), canvas.sample_uniform(2, 6), 2
                ),
                canvas.choose_colour(BARK, BARK, INK),
            )
    for x, y, scale, outer_colour, centre_colour in (
        (654, 160, 1.0, LEAF, LIME),
        (734, 150, 0.85, LILAC, PINK),
        (806, 152, 1.0, GRASS, CREAM),
    ):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(0, 360)):
            food.draw_cabbage(canvas, outer_colour, centre_colour)
    for x in (642, 686, 724, 772, 812):
        with canvas.push_transform(
            x,
            234 - (x - 640) * 0.06 + canvas.sample_uniform(-5, 5),
            canvas.sample_uniform(0.75, 0.95),
            canvas.sample_uniform(-22, 22),
        ):
            food.draw_carrot(canvas)
    canvas.stroke_path("M870 130c20 -30 50 10 30 14s0 -34 36 -16M850 250c-16 -20 10 -40 14 -20", GRASS, 3.5)
    for x, y, scale, rotation, skin_colour in ((960, 146, 0.66, 14, LEMON), (908, 216, 1.12, -7, ORANGE)):
        with canvas.push_transform(x, y, scale, rotation):
            food.draw_pumpkin(canvas, skin_colour)
    with canvas.push_transform(1010, 290, 1.0, 5, is_mirrored=True):
        animals.draw_rabbit(canvas)
    for x, y, height, rotation in ((1062, 160, 108, 4), (560, 402, 78, -3)):
        with canvas.push_transform(x, y, 0.95, rotation):
            plants.draw_sunflower(canvas, height)


def draw_pond(canvas: Canvas) -> None:
    for x, y, scale in ((1212, 160, 1.1), (1262, 104, 0.7), (1500, 330, 1.25), (1440, 372, 0.7), (1452, 128, 1.75)):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(0, 360)):
            plants.draw_lily_pad(canvas)
    for x, y, scale in ((1210, 154, 0.95), (1502, 322, 1.1)):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(-14, 14)):
            plants.draw_water_lily(canvas)
    with canvas.push_transform(1452, 116, 1.05, 6):
        animals.draw_frog(canvas)
    with canvas.push_transform(1276, 268, 1.2, 2, is_mirrored=True):
        animals.draw_duck(canvas, WHITE, 1.0)
    for x, y, scale, rotation in ((1394, 276, 0.52, -6), (1462, 238, 0.48, -14), (1530, 216, 0.43, 5)):
        with canvas.push_transform(x, y, scale, rotation, is_mirrored=True):
            animals.draw_duck(canvas, LEMON, 1.35)
    for x, y, scale, rotation, body_colour in (
        (1336, 366, 0.9, 24, ORANGE),
        (1340, 138, 0.75, -150, GOLD),
        (1452, 462, 0.7, 100, PINK),
    ):
        with canvas.push_transform(x, y, scale, rotation):
            animals.draw_fish(canvas, body_colour)
    with canvas.push_transform(1540, 688, 0.9, 16):
        canvas.stroke_path("M-50 22q24 14 50 8t48 -6", SKY, 3.5)
        canvas.draw_shape("M-24 0L0 -44L24 0Z", CREAM, 5)
        canvas.draw_shape("M-48 -12L0 0L48 -12L28 22H-28Z", WHITE, 5)
        canvas.draw_shape("M0 -44V-64L20 -57L0 -51Z", RED, outline_width=2.2)
    for x, y, rx in ((1392, 566, 25), (1442, 556, 22), (1488, 540, 24)):
        canvas.draw_shape(make_blob(canvas.rng, x, y, rx, rx * 0.85), canvas.choose_colour(STONE, CREAM), 6)
    for x, y, scale in ((1146, 300, 1.0), (1572, 136, 1.05), (1556, 452, 0.95), (1260, 424, 0.7)):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(-8, 8)):
            plants.draw_reeds(canvas)
    with canvas.push_transform(1150, 66, 0.95, 130):
        insects.draw_dragonfly(canvas)


def draw_picnic(canvas: Canvas) -> None:
    with canvas.push_transform(268, 868, 1, -11):
        food.draw_blanket(canvas)
    with canvas.push_transform(128, 764, 1.1, -8):
        food.draw_basket(canvas)
    with canvas.push_transform(304, 838):
        food.draw_plate(canvas, 76, WATER)
        food.draw_cake(canvas)
    with canvas.push_transform(160, 962, rotation=-10):
        food.draw_plate(canvas, 66, RED)
        with canvas.push_transform(0, -2, 1.05):
            food.draw_melon(canvas)
    with canvas.push_transform(404, 934, rotation=-14):
        food.draw_plate(canvas, 58, GOLD)
        food.draw_sandwich(canvas)
    for x, y, drink_colour in ((408, 742, ORANGE), (280, 982, LEMON)):
        with canvas.push_transform(x, y, 1.1, canvas.sample_uniform(-8, 8)):
            food.draw_lemonade(canvas, drink_colour)
    with canvas.push_transform(254, 740, 0.95, -8):
        food.draw_cheese(canvas)
    for x, y, rotation in ((490, 1096, -14), (548, 1082, -12), (608, 1072, -4), (668, 1082, 14)):
        with canvas.push_transform(x, y, canvas.sample_uniform(1.05, 1.25), rotation):
            insects.draw_ant(canvas)
    with canvas.push_transform(606, 1044, 1.15, -80):
        food.draw_strawberry(canvas)


def draw_thicket(canvas: Canvas) -> None:
    for x, y, scale, rotation in (
        (1236, 860, 0.9, -28),
        (1400, 830, 0.85, 24),
        (1376, 1050, 0.95, -8),
        (1166, 1120, 0.9, -14),
    ):
        with canvas.push_transform(x, y, scale, rotation):
            plants.draw_frond(canvas, canvas.choose_colour(LEAF, GRASS))
    with canvas.push_transform(1560, 880):
        plants.draw_bush(
            canvas, 96, 84, (FERN, GRASS), lambda: plants.draw_berries(canvas, canvas.choose_colour(RED, GOLD))
        )
    with canvas.push_transform(1340, 866, 1.15):
        animals.draw_fox(canvas)
    with canvas.push_transform(1500, 1056):
        plants.draw_bush(
            canvas,
            130,
            92,
            (PINE, LEAF),
            lambda: food.draw_strawberry(canvas) if canvas.sample_uniform(0, 1) < 0.65 else plants.draw_daisy(canvas),
        )
    with canvas.push_transform(1268, 1090):
        plants.draw_bush(canvas, 112, 68, (GRASS, FERN), lambda: plants.draw_berries(canvas, PLUM))
    with canvas.push_transform(1040, 930, 1.05, -3, is_mirrored=True):
        animals.draw_hedgehog(canvas)
    with canvas.push_transform(1010, 1084, 0.95, 4, is_mirrored=True):
        plants.draw_log(canvas)
    with canvas.push_transform(986, 1038, 0.72, 4):
        insects.draw_caterpillar(canvas)
    for x, y, scale, cap_colour in ((1170, 1000, 0.9, RED), (1208, 1004, 0.55, GOLD)):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(-12, 12)):
            plants.draw_toadstool(canvas, cap_colour)


def draw_small_animals(canvas: Canvas) -> None:
    with canvas.push_transform(640, 952, 1.05, -4):
        insects.draw_snail(canvas, ORANGE)
    with canvas.push_transform(1262, 712, 1.1):
        animals.draw_mole(canvas)
    with canvas.push_transform(30, 1104):
        plants.draw_bush(canvas, 84, 52, (PINE, LEAF), lambda: plants.draw_berries(canvas, ORANGE))
    for x, y, scale, rotation, spot_count in (
        (250, 620, 1.0, 60, 6),
        (880, 872, 0.85, -35, 4),
        (930, 432, 0.62, -120, 5),
    ):
        with canvas.push_transform(x, y, scale, rotation):
            insects.draw_ladybird(canvas, spot_count)
    for x, y, scale, rotation, wing_colour, trim_colour in (
        (490, 480, 1.0, 22, ORANGE, PLUM),
        (1140, 486, 0.9, -28, WATER, PINK),
        (690, 676, 0.55, -14, PLUM, GOLD),
    ):
        with canvas.push_transform(x, y, scale, rotation):
            insects.draw_butterfly(canvas, wing_colour, trim_colour)
