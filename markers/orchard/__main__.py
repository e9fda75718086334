"""Renders orchard.png."""

from pathlib import Path

from drawing.canvas import Canvas

from . import layout, terrain
from .palette import LAWN

canvas = Canvas(1600, 1130, LAWN, seed=8)
canvas.draw_layers(
    {
        "lawn": terrain.draw_lawn,
        "beds": terrain.draw_beds,
        "paving": terrain.draw_paving,
        "paths": terrain.draw_paths,
        "stage": terrain.draw_stage,
        "windfall": layout.draw_fallen_blossom,
        "trees": layout.draw_trees,
        "visitors": layout.draw_animals_and_crates,
    }
)
canvas.save_png(Path(__file__).with_name("orchard.png"))
