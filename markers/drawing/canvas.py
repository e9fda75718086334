"""An SVG canvas for the markers' shared style: flat fills, crescent shading and dark outlines."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from .palette import INK, PINK, PLUM, WHITE
from .shapes import make_ellipse, make_rectangle

DEFAULT_LINE_WIDTH = 3.0


class Canvas:
    def __init__(self, width: int, height: int, background: str, seed: int) -> None:
        self.width, self.height = width, height
        self.rng = Random(seed)
        self._elements: list[str] = []
        self._scale = 1.0
        self.fill_path(make_rectangle(-10, -10, width + 20, height + 20), background)

    def draw_layers(self, layers: dict[str, Callable[["Canvas"], None]]) -> None:
        """Draws `layers` back to front. Each key seeds its layer's generator, so editing a layer changes no other.

        Changing a key changes the image.
        """
        for seed, draw_layer in layers.items():
            self.rng.seed(seed)
            draw_layer(self)

    def sample_uniform(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high)

    def choose_colour(self, *colours: str) -> str:
        return self.rng.choice(colours)

    @contextmanager
    def push_transform(
        self, x: float, y: float, scale: float = 1, rotation: float = 0, is_mirrored: bool = False
    ) -> Iterator[None]:
        """Applies a transform within the block. Stroke widths scale by only `scale ** 0.4`, to look uniform."""
        outer_scale = self._scale
        self._scale *= scale
        x_scale = -scale if is_mirrored else scale
        self._elements.append(f'<g transform="translate({x} {y}) rotate({rotation}) scale({x_scale} {scale})">')
        yield
        self._elements.append("</g>")
        self._scale = outer_scale

    @contextmanager
    def push_clip(self, path: str) -> Iterator[None]:
        clip_id = f"clip{len(self._elements)}"
        self._elements.append(f'<clipPath id="{clip_id}"><path d="{path}"/></clipPath><g clip-path="url(#{clip_id})">')
        yield
        self._elements.append("</g>")

    @contextmanager
    def draw_patterned_shape(
        self, path: str, colour: str, shade_width: float = 6, outline_width: float = DEFAULT_LINE_WIDTH
    ) -> Iterator[None]:
        """Fills `path`, clips the block's drawing to it, then adds shading and an outline on top."""
        self.fill_path(path, colour)
        with self.push_clip(path):
            yield
            if shade_width:
                with self.push_transform(-shade_width * 0.6, -shade_width):
                    self.fill_path(make_rectangle(-2000, -2000, 4000, 4000) + path, PLUM, 0.2, "evenodd")
        if outline_width:
            self.stroke_path(path, INK, outline_width)

    def draw_shape(
        self, path: str, colour: str, shade_width: float = 0, outline_width: float = DEFAULT_LINE_WIDTH
    ) -> None:
        if shade_width:
            with self.draw_patterned_shape(path, colour, shade_width, outline_width):
                return
        self.fill_path(path, colour)
        self.stroke_path(path, INK, outline_width)

    def fill_path(self, path: str, colour: str, opacity: float = 1, fill_rule: str = "nonzero") -> None:
        self._elements.append(f'<path d="{path}" fill="{colour}" fill-opacity="{opacity}" fill-rule="{fill_rule}"/>')

    def stroke_path(
        self, path: str, colour: str = INK, width: float = DEFAULT_LINE_WIDTH, dash_array: str = "none"
    ) -> None:
        width /= self._scale**0.6
        self._elements.append(
            f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.2f}" stroke-dasharray="{dash_array}"/>'
        )

    def stroke_outlined(self, path: str, colour: str, width: float) -> None:
        """Strokes `path` at `width` with a dark outline on both sides."""
        self.stroke_path(path, INK, width + 2 * DEFAULT_LINE_WIDTH)
        self.stroke_path(path, colour, width)

    def fill_circle(self, x: float, y: float, radius: float, colour: str) -> None:
        self.fill_path(make_ellipse(x, y, radius), colour)

    def draw_shadow(self, x: float, y: float, rx: float, ry: float) -> None:
        self.fill_path(make_ellipse(x, y, rx, ry), "#10352f", 0.3)

    def draw_eye(self, x: float, y: float, radius: float) -> None:
        self.fill_path(make_ellipse(x, y, radius, radius * 1.15), INK)
        self.fill_circle(x + radius * 0.3, y - radius * 0.42, radius * 0.38, WHITE)

    def draw_cheek(self, x: float, y: float, radius: float) -> None:
        self.fill_path(make_ellipse(x, y, radius, radius * 0.75), PINK)

    def save_png(self, output_path: Path) -> None:
        """Rasterises with rsvg-convert and quantises to 256 colours, which more than halves the file size."""
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'stroke-linecap="round" stroke-linejoin="round">{"".join(self._elements)}</svg>'
        )
        image_bytes = svg.encode()
        for command in (["rsvg-convert"], ["pngquant", "--nofs", "--speed", "1", "--strip", "-"]):
            image_bytes = subprocess.run(command, input=image_bytes, stdout=subprocess.PIPE, check=True).stdout
        output_path.write_bytes(image_bytes)
