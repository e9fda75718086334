"""The orchard mat's colours. The ground uses cool hues to contrast with the warm-coloured bees and fox."""

LAWN = "#7cc9a0"
MOWN = "#97d8ae"
YARD = "#3f9a86"
SHADE = "#27756c"
DUSK = "#35275e"
VIOLET = "#7a58c1"
LAVENDER = "#c3a8f2"
PETAL = "#ffdfe8"
BLOSSOM = "#fba9c6"
CERISE = "#dc5590"
CHERRY = "#b81f45"
MORTAR = "#ab93b8"
FLAGSTONES = ("#f6ebee", "#e9dcec", "#fdf3e3", "#ddd0e8")
BRICKS = ("#c9648a", "#e790a5", "#8d5aa8", "#f7c3c0")
