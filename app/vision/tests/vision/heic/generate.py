"""Writes the HEIC fixtures into this directory. Needs `pip install pillow-heif`."""

from pathlib import Path

import pillow_heif
from PIL import Image

DIRECTORY = Path(__file__).parent
ARTIST, ORIENTATION, GPS_IFD, GPS_AREA = 0x013B, 0x0112, 0x8825, 0x001C

pillow_heif.register_heif_opener()


def create_image(mode: str) -> Image.Image:
    """Returns 200 by 100 light pixels. The top left quadrant is black, and transparent in RGBA."""
    image = Image.new(mode, (200, 100), (230, 230, 230, 255))
    image.paste((0, 0, 0, 0), (0, 0, 100, 50))
    return image


# As a phone that is held upright saves it: tiles, a rotation and private metadata.
exif = Image.Exif()
exif[ARTIST], exif[ORIENTATION] = "PRIVATE author", 6
exif.get_ifd(GPS_IFD)[GPS_AREA] = b"PRIVATE location"
create_image("RGB").save(DIRECTORY / "rotated-grid.heic", exif=exif.tobytes(), tile_size=64)
create_image("RGBA").save(DIRECTORY / "transparent.heic")
samples = b"".join(bytes([0, value]) for value in create_image("RGB").tobytes())
pillow_heif.encode("RGB;16", (200, 100), samples, DIRECTORY / "ten-bit.heic")
