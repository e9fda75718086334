"""Grass, paths and water, which the tracker resolves from a distance, and the plants scattered on them."""

import math
from collections.abc import Iterator

from drawing.canvas import Canvas
from drawing.palette import (
    BARK,
    CLEARING,
    CREAM,
    DEEP,
    FERN,
    GOLD,
    GRASS,
    INK,
    LEAF,
    LIME,
    NIGHT,
    PINE,
    PINK,
    SAND,
    SKY,
    SLATE,
    STONE,
    TAN,
    WATER,
    WHITE,
)
from drawing.shapes import (
    Point,
    contains_point,
    from_polar,
    make_blob,
    make_polygon,
    make_scallops,
    outline_ribbon,
    sample_ring,
    sample_spline,
)

from . import plants

GLADE = sample_spline(
    [(470, 520), (610, 384), (850, 350), (1090, 410), (1160, 560), (1030, 720), (790, 770), (570, 700)]
)
WOODS = [
    sample_spline(
        [(-60, -60), (560, -60), (585, 150), (540, 310), (400, 400), (250, 430), (160, 570), (-60, 640)], steps=4
    ),
    sample_spline(
        [(1660, 770), (1660, 1190), (1130, 1190), (1120, 1010), (1190, 850), (1320, 770), (1480, 780)], steps=4
    ),
    sample_spline([(1100, -60), (1660, -60), (1660, 420), (1500, 300), (1200, 120)], steps=4),
]
PATHS = [
    outline_ribbon(
        [(232, 430), (268, 506), (400, 566), (500, 664), (600, 780), (744, 858), (790, 980), (740, 1090), (760, 1200)],
        74,
    ),
    outline_ribbon([(1480, 546), (1560, 524), (1620, 530), (1700, 520)], 62),
]
WATERS = [
    sample_spline(
        [
            (1150, 170),
            (1250, 66),
            (1400, 52),
            (1540, 90),
            (1580, 240),
            (1540, 380),
            (1400, 420),
            (1260, 380),
            (1160, 290),
        ]
    ),
    outline_ribbon([(1440, 330), (1456, 450), (1440, 560), (1490, 668), (1600, 730), (1720, 750)], 112),
]
STEPPING_STONES = [
    (826, 796, 36),
    (904, 758, 27),
    (980, 770, 39),
    (1052, 722, 26),
    (1092, 662, 34),
    (1160, 618, 25),
    (1228, 612, 35),
    (1308, 580, 30),
]
BANK_STONES = [
    (1168, 350, 19),
    (1202, 380, 22),
    (1168, 386, 12),
    (1326, 426, 20),
    (1356, 444, 13),
    (1330, 40, 19),
    (1298, 46, 13),
    (1410, 660, 15),
    (1432, 692, 21),
]
CLOVER_BEDS = [(640, 462, 52), (1000, 566, 60), (790, 640, 36)]
# Circles (x, y, radius) reserved for larger objects, in which no flower is placed.
RESERVED_CIRCLES = [
    (230, 120, 200),
    (232, 330, 130),
    (380, 300, 84),
    (50, 310, 80),
    (80, 520, 80),
    (530, 80, 70),
    (490, 254, 46),
    (690, 170, 130),
    (810, 160, 130),
    (930, 160, 120),
    (1010, 270, 76),
    (1062, 80, 66),
    (560, 330, 50),
    (1050, 140, 40),
    (1572, 80, 44),
    (1556, 400, 46),
    (1260, 390, 36),
    (812, 40, 40),
    (150, 810, 140),
    (370, 780, 140),
    (400, 900, 140),
    (180, 950, 140),
    (290, 900, 150),
    (516, 1088, 46),
    (606, 1060, 44),
    (668, 1080, 26),
    (1340, 866, 132),
    (1560, 880, 100),
    (1500, 1056, 130),
    (1268, 1090, 106),
    (1030, 920, 84),
    (976, 1070, 66),
    (1054, 1066, 70),
    (1184, 974, 44),
    (640, 944, 66),
    (690, 940, 34),
    (1262, 710, 58),
    (250, 620, 36),
    (880, 872, 32),
    (930, 432, 24),
    (490, 474, 54),
    (1140, 482, 50),
    (690, 674, 32),
    (1150, 66, 44),
    (1146, 250, 50),
    (30, 1104, 80),
]


def _sample_position(canvas: Canvas) -> Point:
    return canvas.sample_uniform(0, canvas.width), canvas.sample_uniform(0, canvas.height)


def _is_in_any_area(areas: list[list[Point]], point: Point) -> bool:
    return any(contains_point(area, point) for area in areas)


def draw_grass(canvas: Canvas) -> None:
    for x, y, rx, ry in ((120, 1060, 330, 170), (800, 40, 420, 190), (1560, 560, 190, 240), (960, 1110, 200, 120)):
        canvas.fill_path(make_scallops(sample_ring(canvas.rng, x, y, rx, ry, 22), 0.7), LEAF)
    canvas.fill_path(make_scallops(sample_ring(canvas.rng, 230, 930, 310, 210, 24, 0.04), 0.7), FERN)
    canvas.fill_path(make_scallops(sample_ring(canvas.rng, 810, 570, 450, 290, 30, 0.05), 0.7), LIME)
    canvas.fill_path(make_scallops(GLADE[::3], 0.7), CLEARING)
    for wood in WOODS:
        canvas.stroke_path(make_scallops(wood), FERN, 36)
        canvas.fill_path(make_scallops(wood), NIGHT)
    _draw_blades(canvas)


def _draw_blades(canvas: Canvas) -> None:
    for _ in range(1500):
        x, y = _sample_position(canvas)
        colour = (
            canvas.choose_colour(PINE, FERN)
            if _is_in_any_area(WOODS, (x, y))
            else LIME
            if contains_point(GLADE, (x, y))
            else canvas.choose_colour(LEAF, LIME, CLEARING)
        )
        canvas.stroke_path(f"M{x} {y}l{canvas.sample_uniform(-3, 3)} {canvas.sample_uniform(-9, -3)}", colour, 3)


def draw_paths_and_water(canvas: Canvas) -> None:
    for path in PATHS:
        canvas.stroke_path(make_polygon(path), BARK, 7)
    for path in PATHS:
        canvas.fill_path(make_polygon(path), SAND)
    for x, y in _sample_free_positions(canvas, [], 10, 7000, PATHS):
        if canvas.sample_uniform(0, 1) < 0.3:
            canvas.draw_shape(
                make_blob(canvas.rng, x, y, canvas.sample_uniform(5, 13), canvas.sample_uniform(4, 8)),
                canvas.choose_colour(STONE, CREAM, TAN, BARK),
                outline_width=1.8,
            )
        else:
            canvas.fill_circle(x, y, canvas.sample_uniform(1.5, 3.2), canvas.choose_colour(TAN, BARK))
    for colour, width in ((BARK, 34), (CREAM, 28), (INK, 6)):
        for water in WATERS:
            canvas.stroke_path(make_polygon(water), colour, width)
    for water in WATERS:
        canvas.fill_path(make_polygon(water), WATER)
    canvas.fill_path(make_blob(canvas.rng, 1370, 236, 176, 138), DEEP)
    for x, y in _sample_free_positions(canvas, [], 20, 1400, WATERS):
        canvas.stroke_path(f"M{x - 10} {y}" + "q5 6 10 0" * canvas.rng.randint(1, 3), SKY, 2.4)
    for x, y, radius in BANK_STONES + STEPPING_STONES:
        canvas.draw_shadow(x + 3, y + 6, radius, radius * 0.72)
        with canvas.draw_patterned_shape(
            make_blob(canvas.rng, x, y, radius, radius * 0.74), canvas.choose_colour(STONE, SLATE, SLATE), 7, 2.6
        ):
            canvas.fill_path(
                make_scallops(
                    sample_ring(
                        canvas.rng,
                        *from_polar(radius * 0.9, canvas.sample_uniform(0, 360), (x, y)),
                        radius * 0.45,
                        radius * 0.4,
                        7,
                    )
                ),
                FERN,
            )
            canvas.stroke_path(
                f"M{x - radius * 0.62} {y - 2}q2 {-radius * 0.3} {radius * 0.45} {-radius * 0.38}", WHITE, 3
            )
            with canvas.push_transform(x, y, radius / 30, canvas.sample_uniform(0, 360)):
                canvas.stroke_path("M32 0l-12 3l-4 -6l-7 3", INK, 1.8)


def draw_clover_beds(canvas: Canvas) -> None:
    """Draws clover patches in the glade that are large enough to track from several metres."""
    for x, y, radius in CLOVER_BEDS:
        canvas.fill_path(make_scallops(sample_ring(canvas.rng, x, y, radius, radius * 0.6, radius // 5 + 2, 0.2)), LEAF)
        for i, position in enumerate(sample_ring(canvas.rng, x, y, radius * 0.56, radius * 0.3, radius // 10, 0.3)):
            with canvas.push_transform(*position, canvas.sample_uniform(0.6, 0.85), canvas.sample_uniform(0, 360)):
                if i % 3:
                    plants.draw_clover(canvas, PINE)
                else:
                    plants.draw_daisy(canvas)


def _sample_free_positions(
    canvas: Canvas,
    occupied_circles: list[tuple[float, float, float]],
    radius: float,
    attempt_count: int,
    areas: list[list[Point]] | None = None,
) -> Iterator[Point]:
    """Returns free positions inside `areas` (default: grass), sorted by y, and appends each to `occupied_circles`."""
    positions = []
    for _ in range(attempt_count):
        point = _sample_position(canvas)
        if any(math.dist(point, (x, y)) < radius + other_radius for x, y, other_radius in occupied_circles):
            continue
        rim = sample_ring(canvas.rng, *point, radius, radius, 5)
        if (
            all(_is_in_any_area(areas, p) for p in rim)
            if areas
            else not any(_is_in_any_area(PATHS + WATERS, p) for p in rim)
        ):
            occupied_circles.append((*point, radius))
            positions.append(point)
    return iter(sorted(positions, key=lambda point: point[1]))


def draw_flowers(canvas: Canvas) -> None:
    """Scatters flowers and tufts. Large flowers are excluded from the glade, where the toys stand."""
    occupied_circles: list[tuple[float, float, float]] = [
        *RESERVED_CIRCLES,
        *STEPPING_STONES,
        *BANK_STONES,
        *CLOVER_BEDS,
    ]
    glade = [(690, 550, 185), (810, 560, 200), (950, 550, 180)]
    occupied_circles += glade
    large_positions = list(_sample_free_positions(canvas, occupied_circles, 27, 2600))
    occupied_circles = [circle for circle in occupied_circles if circle not in glade]
    medium_positions = list(_sample_free_positions(canvas, occupied_circles, 17, 800))
    for x, y in _sample_free_positions(canvas, occupied_circles, 12, 1500):
        colours = (
            (LEAF, FERN)
            if _is_in_any_area(WOODS, (x, y))
            else (LEAF, FERN, GRASS)
            if contains_point(GLADE, (x, y))
            else (FERN, PINE)
        )
        with canvas.push_transform(x, y + 8, canvas.sample_uniform(0.7, 1.1), canvas.sample_uniform(-12, 12)):
            plants.draw_tuft(canvas, canvas.choose_colour(*colours))
    for x, y in medium_positions:
        with canvas.push_transform(x, y, canvas.sample_uniform(0.65, 1.0), canvas.sample_uniform(0, 360)):
            random_value = canvas.sample_uniform(0, 1)
            if random_value < 0.35:
                plants.draw_daisy(canvas)
            elif random_value < 0.55:
                plants.draw_blossom(canvas, canvas.choose_colour(PINK, SKY, GOLD), INK)
            elif random_value < 0.85:
                plants.draw_clover(canvas, FERN)
            else:
                plants.draw_fallen_leaf(canvas)
    for x, y in large_positions:
        random_value = canvas.sample_uniform(0, 1)
        if _is_in_any_area(WOODS, (x, y)) and random_value < 0.7:
            with canvas.push_transform(x, y + 34, canvas.sample_uniform(0.65, 0.85), canvas.sample_uniform(-25, 25)):
                plants.draw_frond(canvas, canvas.choose_colour(LEAF, GRASS))
        elif random_value < 0.45:
            with canvas.push_transform(x, y + 30, canvas.sample_uniform(0.9, 1.1), canvas.sample_uniform(-14, 14)):
                (plants.draw_tulip if random_value < 0.27 else plants.draw_lupin)(canvas)
        else:
            with canvas.push_transform(x, y, canvas.sample_uniform(0.9, 1.35)):
                plants.draw_wildflower(canvas)
