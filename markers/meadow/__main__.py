"""Renders meadow.png."""

from pathlib import Path

from drawing.canvas import Canvas
from drawing.palette import GRASS

from . import layout, terrain

canvas = Canvas(1600, 1130, GRASS, seed=7)
canvas.draw_layers(
    {
        "grass": terrain.draw_grass,
        "paths_and_water": terrain.draw_paths_and_water,
        "clover_beds": terrain.draw_clover_beds,
        "flowers": terrain.draw_flowers,
        "wood": layout.draw_wood,
        "garden": layout.draw_garden,
        "pond": layout.draw_pond,
        "picnic": layout.draw_picnic,
        "thicket": layout.draw_thicket,
        "wanderers": layout.draw_small_animals,
    }
)
canvas.save_png(Path(__file__).with_name("meadow.png"))
