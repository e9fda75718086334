"""Object placement in image pixels. The paving and the stage stay clear for the toys."""

import math
from functools import partial

from drawing.canvas import Canvas
from drawing.palette import FERN, PINE, WHITE
from drawing.shapes import contains_point, make_leaf

from . import objects, plants
from .palette import BLOSSOM, CERISE, PETAL
from .terrain import BEDS, BUTTON_CENTRES, SQUARE, STAGE_CENTRE, sample_spaced_points


def draw_fallen_blossom(canvas: Canvas) -> None:
    for position in sample_spaced_points(canvas, 84, 900):
        x, y = position
        is_on_stage = math.hypot((x - STAGE_CENTRE[0]) / 1.5, y - STAGE_CENTRE[1]) < 226
        is_on_path = y < 470 and 420 < x < 1180
        is_in_bed = any(contains_point(bed, position) for bed in BEDS)
        is_on_button = any(math.dist(position, button) < 135 for button in BUTTON_CENTRES)
        if is_on_stage or is_on_path or is_in_bed or is_on_button or y > 1000:
            continue
        with canvas.push_transform(x, y, canvas.sample_uniform(0.8, 1.15), canvas.sample_uniform(0, 360)):
            if not contains_point(SQUARE, position):
                plants.draw_blossom(canvas, canvas.choose_colour(WHITE, PETAL))
            elif canvas.sample_uniform(0, 1) < 0.5:
                plants.draw_blossom(canvas, BLOSSOM, CERISE)
            else:
                canvas.fill_path(make_leaf((0, 0), 24, 0, 0.5) + make_leaf((-8, 12), 19, 110, 0.5), CERISE)
    for x, y in ((660, 770), (905, 742), (990, 880), (745, 958), (616, 890), (872, 950), (790, 820)):
        with canvas.push_transform(x, y, canvas.sample_uniform(0.7, 1), canvas.sample_uniform(0, 72)):
            plants.draw_blossom(canvas, PETAL, CERISE)


def draw_trees(canvas: Canvas) -> None:
    for x, y, radius, colours, draw_fruit in (
        (85, 85, 145, (BLOSSOM, PETAL), partial(plants.draw_cherries, canvas)),
        (500, 20, 96, (PINE, FERN), partial(plants.draw_pear, canvas)),
        (1100, 0, 96, (BLOSSOM, PETAL), partial(plants.draw_plum, canvas)),
        (1515, 100, 140, (PINE, FERN), partial(plants.draw_pear, canvas)),
        (30, 1100, 128, (BLOSSOM, PETAL), partial(plants.draw_cherries, canvas)),
        (1560, 1080, 140, (CERISE, BLOSSOM), partial(plants.draw_blossom, canvas, WHITE)),
    ):
        with canvas.push_transform(x, y):
            plants.draw_crown(canvas, radius, colours, draw_fruit)


def draw_animals_and_crates(canvas: Canvas) -> None:
    for x, y, scale, draw in (
        (1110, 1066, 0.95, objects.draw_hen),
        (1006, 1092, 1.0, objects.draw_chick),
        (936, 1100, 0.85, objects.draw_chick),
        (540, 1072, 1.0, objects.draw_cat),
        (1320, 1080, 0.95, objects.draw_crate),
        (100, 370, 0.9, objects.draw_crate),
        (1490, 366, 0.9, objects.draw_hen),
        (1400, 400, 0.9, objects.draw_chick),
        (700, 1098, 1.0, plants.draw_cherries),
        (816, 1100, 0.9, plants.draw_plum),
    ):
        with canvas.push_transform(x, y, scale, canvas.sample_uniform(-8, 8)):
            draw(canvas)
