"""Renders riverside.png."""

from pathlib import Path

from drawing.canvas import Canvas

from . import layout, terrain
from .palette import DUNE

canvas = Canvas(1600, 1130, DUNE, seed=7)
canvas.draw_layers(
    {
        "sand": terrain.draw_sand,
        "river": terrain.draw_river,
        "banks": terrain.draw_banks,
        "pond": terrain.draw_pond,
        "strandline": layout.draw_shells_and_flowers,
        "afloat": layout.draw_river_objects,
        "promenade": layout.draw_promenade,
        "boardwalk": terrain.draw_boardwalk,
        "towel": terrain.draw_towel,
        "pondside": layout.draw_pondside,
        "holiday": layout.draw_beach_scenes,
    }
)
canvas.save_png(Path(__file__).with_name("riverside.png"))
