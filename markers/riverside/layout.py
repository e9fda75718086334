"""Object placement in image pixels. The central sand and the middle of the pond stay clear for the toys."""

import math

from drawing.canvas import Canvas
from drawing.palette import CREAM, GOLD, INK, LEMON, LILAC, ORANGE, PINK, RED, WHITE
from drawing.shapes import Point, contains_point, from_polar, make_blob, make_ellipse

from . import animals, beach_objects, objects
from .palette import AQUA, BASALT, COBALT, COCOA, CORAL, DRIFT, LAGOON, MINT, PEACH, ROSE
from .terrain import CLEARING, EAST_BANK, POND_CENTRE, WEST_BANK, compute_boardwalk_y

# Circles (x, y, radius) reserved for larger objects, in which no shell or flower is placed.
RESERVED_CIRCLES = [
    (*POND_CENTRE, 272),
    (976, 1010, 124),
    (1196, 350, 96),
    (1500, 380, 92),
    (1496, 1030, 88),
    (1250, 1050, 84),
    (90, 880, 84),
    (92, 1040, 64),
    (70, 460, 56),
    (950, 816, 78),
    (80, 640, 70),
]
# The positions of the puffin's footprints across the sand.
FOOTPRINTS = [(170 + i * 47, 560 - 70 * math.sin(i * 0.42) + i % 2 * 20) for i in range(18)]


def _sample_free_positions(canvas: Canvas, min_distance: float, attempt_count: int) -> list[Point]:
    positions: list[Point] = []
    for _ in range(attempt_count):
        position = x, y = canvas.sample_uniform(10, 1590), canvas.sample_uniform(250, 1125)
        is_on_towel = 165 < x < 890 and y > 755
        is_free = all(math.dist(position, (tx, ty)) > radius + 16 for tx, ty, radius in RESERVED_CIRCLES)
        if (
            is_free
            and not is_on_towel
            and y > compute_boardwalk_y(x) + 70
            and all(math.dist(position, other_position) > min_distance for other_position in positions)
        ):
            positions.append(position)
    return positions


def draw_shells_and_flowers(canvas: Canvas) -> None:
    for x, y in FOOTPRINTS:
        with canvas.push_transform(x, y, rotation=canvas.sample_uniform(-110, -70)):
            canvas.stroke_path("M0 8V-9M0 5L-8 -5M0 5L8 -5", DRIFT, 3)
    shells = (
        beach_objects.draw_starfish,
        beach_objects.draw_scallop,
        beach_objects.draw_scallop,
        beach_objects.draw_whelk,
        beach_objects.draw_sand_dollar,
    )
    for position in sorted(_sample_free_positions(canvas, 68, 2400), key=lambda position: position[1]):
        if contains_point(WEST_BANK, position) or contains_point(EAST_BANK, position):
            with canvas.push_transform(position[0], position[1] + 26, canvas.sample_uniform(0.85, 1.1)):
                beach_objects.draw_thrift(canvas, canvas.choose_colour(PINK, ROSE, WHITE, LEMON))
            continue
        if any(math.dist(position, footprint) < 32 for footprint in FOOTPRINTS):
            continue
        is_in_clearing = contains_point(CLEARING, position)
        with canvas.push_transform(
            *position,
            canvas.sample_uniform(0.55, 0.95) if is_in_clearing else canvas.sample_uniform(0.85, 1.15),
            canvas.sample_uniform(0, 360),
        ):
            outline_colour = COCOA if is_in_clearing else INK
            if canvas.sample_uniform(0, 1) < 0.14:
                beach_objects.draw_seaweed(canvas, MINT, outline_colour)
            else:
                canvas.rng.choice(shells)(
                    canvas, canvas.choose_colour(WHITE, PINK, PEACH, AQUA, CORAL, LILAC, GOLD), outline_colour
                )


def draw_river_objects(canvas: Canvas) -> None:
    with canvas.push_transform(146, 190, 1.08, -3):
        objects.draw_steamer(canvas)
    with canvas.push_transform(436, 128, 1.05, -6):
        animals.draw_otter(canvas)
    with canvas.push_transform(700, 196, 1.14, 4):
        objects.draw_yacht(canvas)
    with canvas.push_transform(566, 44, 0.72, 20):
        objects.draw_lifebelt(canvas, CORAL)
    with canvas.push_transform(966, 200, 0.96):
        objects.draw_lighthouse(canvas)


def draw_promenade(canvas: Canvas) -> None:
    for x, y, colour in ((1170, 70, PINK), (1290, 52, LEMON), (1404, 44, WHITE), (1500, 50, ROSE), (1590, 70, PINK)):
        with canvas.push_transform(x, y, 0.8):
            beach_objects.draw_thrift(canvas, colour)
    huts = ((1176, 1.04, RED, LEMON, 0), (1298, 1.14, LAGOON, CORAL, 90), (1420, 1.0, GOLD, COBALT, 0))
    for x, scale, colour, door_colour, stripe_angle in (*huts, (1536, 1.06, ROSE, MINT, 45)):
        with canvas.push_transform(x, compute_boardwalk_y(x) - 34, scale, -3):
            objects.draw_hut(canvas, colour, door_colour, stripe_angle)


def draw_pondside(canvas: Canvas) -> None:
    for heading, size in ((-62, 30), (-50, 22), (-39, 28), (8, 24), (19, 30), (72, 24), (83, 31), (96, 21), (140, 22)):
        canvas.draw_shape(
            make_blob(canvas.rng, *from_polar(252, heading, POND_CENTRE), size, size * 0.72),
            canvas.choose_colour(BASALT, "#9aa0bd", CREAM),
            4,
        )
    with canvas.push_transform(1396, 806, 0.9, -38):
        animals.draw_turtle(canvas)
    with canvas.push_transform(1140, 780, 1.15, -8):
        animals.draw_seahorse(canvas)
    with canvas.push_transform(1400, 560, 0.9, 30):
        beach_objects.draw_starfish(canvas, ORANGE, INK)
    with canvas.push_transform(1196, 428, 0.98, -2):
        objects.draw_cart(canvas)
    with canvas.push_transform(1500, 400, 1.02, is_mirrored=True):
        animals.draw_flamingo(canvas)
    with canvas.push_transform(1250, 1046, 1.05, -4):
        animals.draw_octopus(canvas)
    canvas.draw_shape(make_blob(canvas.rng, 1490, 1084, 104, 34), BASALT, 6)
    with canvas.push_transform(1490, 1030, 1.1, is_mirrored=True):
        animals.draw_seal(canvas)


def draw_beach_scenes(canvas: Canvas) -> None:
    canvas.draw_shape(make_ellipse(66, 516, 44, 14), BASALT, 4)
    with canvas.push_transform(66, 460):
        animals.draw_puffin(canvas)
    with canvas.push_transform(70, 700, 1.0, -6):
        objects.draw_bucket(canvas)
    with canvas.push_transform(92, 944, 1.1, -4):
        objects.draw_deckchair(canvas)
    for x, y, rotation in ((62, 1050, -18), (120, 1040, 12)):
        with canvas.push_transform(x, y, rotation=rotation):
            objects.draw_sandal(canvas, GOLD)
    with canvas.push_transform(976, 1084, 1.04):
        objects.draw_sandcastle(canvas)
    with canvas.push_transform(950, 830, 0.84, -8):
        animals.draw_crab(canvas, RED)
