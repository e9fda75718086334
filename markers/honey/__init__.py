"""The honey card, which uses the meadow mat's palette and none of its motifs."""
