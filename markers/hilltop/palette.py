"""Colours that the hilltop mat adds to the shared palette."""

# Ground colours are less saturated than any toy, so that orange, yellow and green toys contrast with them.
OAT = "#c9a66c"
HUSK = "#e6cf9f"
HAY = "#bc965b"
THATCH = "#9c7844"

STUBBLE = "#ddae5a"
AMBER = "#eeb04a"
OCHRE = "#d58a35"
RUST = "#b5502c"
WINE = "#7d2c35"
TIMBER = "#7d4a2e"
BRAMBLE = "#47243a"
OLIVE = "#8a8a3c"

DUSK = "#2c6672"
TEAL = "#4d9497"
MIST = "#bfe0d8"
CHARCOAL = "#4b4048"
