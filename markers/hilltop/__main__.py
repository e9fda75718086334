"""Renders hilltop.png."""

from pathlib import Path

from drawing.canvas import Canvas

from . import ground_cover, layout, terrain
from .palette import DUSK

canvas = Canvas(1600, 1130, DUSK, seed=11)
canvas.draw_layers(
    {
        "distance": layout.draw_background,
        "hill": terrain.draw_hill,
        "track": terrain.draw_track,
        "fields": terrain.draw_fields,
        "pond": terrain.draw_pond,
        "roots": terrain.draw_roots,
        "grass": ground_cover.draw_grass,
        "leaf_ring": ground_cover.draw_leaf_ring,
        "windfall": ground_cover.draw_fallen_leaves,
        "mill": layout.draw_mill,
        "pondside": layout.draw_pondside,
        "pasture": layout.draw_pasture,
        "harvest": layout.draw_harvest_scene,
        "boundary": layout.draw_boundary_wall,
        "weather": layout.draw_sky_details,
    }
)
canvas.save_png(Path(__file__).with_name("hilltop.png"))
