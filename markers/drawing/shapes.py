"""Geometry helpers that produce point lists and SVG path data."""

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random

Point = tuple[float, float]


def format_point(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def from_polar(radius: float, angle_degrees: float, centre: Point = (0, 0)) -> Point:
    angle = math.radians(angle_degrees)
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def make_ellipse(x: float, y: float, rx: float, ry: float | None = None, rotation: float = 0) -> str:
    start, end = format_point(from_polar(rx, rotation, (x, y))), format_point(from_polar(-rx, rotation, (x, y)))
    arc = f"A{rx:.1f} {rx if ry is None else ry:.1f} {rotation:.1f} 0 1"
    return f"M{start}{arc} {end}{arc} {start}Z"


def make_rectangle(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}Z"


def make_polygon(points: Sequence[Point]) -> str:
    return "M" + "L".join(map(format_point, points)) + "Z"


def sample_spline(points: Sequence[Point], closed: bool = True, steps: int = 10) -> list[Point]:
    """Returns `steps` samples per segment of the Catmull-Rom spline through `points`."""
    padded = [points[-1], *points, *points[:2]] if closed else [points[0], *points, points[-1]]
    samples = []
    for span in zip(padded, padded[1:], padded[2:], padded[3:]):
        for step in range(steps):
            t = step / steps
            x, y = (
                b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
                for a, b, c, d in zip(*span)
            )
            samples.append((x, y))
    return samples


def sample_ring(rng: Random, x: float, y: float, rx: float, ry: float, count: int, jitter: float = 0.1) -> list[Point]:
    """Returns `count` clockwise points on an ellipse, with random angular offsets and radial `jitter`."""
    start = rng.uniform(0, 360)
    unit_offsets = (
        from_polar(1 + rng.uniform(-jitter, jitter), start + (i + rng.uniform(-0.22, 0.22)) * 360 / count)
        for i in range(count)
    )
    return [(x + rx * dx, y + ry * dy) for dx, dy in unit_offsets]


def make_blob(rng: Random, x: float, y: float, rx: float, ry: float) -> str:
    return make_polygon(sample_spline(sample_ring(rng, x, y, rx, ry, 7, 0.13)))


def make_scallops(points: Sequence[Point], radius_ratio: float = 0.58) -> str:
    """Returns a closed path of arcs through clockwise `points`. A larger `radius_ratio` gives flatter arcs."""
    path = f"M{format_point(points[-1])}"
    for previous_point, point in zip([points[-1], *points], points):
        radius = math.dist(previous_point, point) * radius_ratio
        path += f"A{radius:.1f} {radius:.1f} 0 0 1 {format_point(point)}"
    return path + "Z"


def make_spikes(rng: Random, points: Sequence[Point], depth: float) -> str:
    """Returns a polygon with spikes of about `depth` pixels outside clockwise `points`."""
    outline_points: list[Point] = []
    for (ax, ay), (bx, by) in zip([points[-1], *points], points):
        spike_scale = depth * rng.uniform(0.6, 1.3) / max(math.hypot(bx - ax, by - ay), 1)
        outline_points += [(ax, ay), (ax + (by - ay) * spike_scale, ay - (bx - ax) * spike_scale)]
    return make_polygon(outline_points)


def make_leaf(base: Point, length: float, angle_degrees: float, width_ratio: float = 0.4) -> str:
    centre = from_polar(length * 0.45, angle_degrees, base)
    left, right = (format_point(from_polar(length * width_ratio, angle_degrees + side, centre)) for side in (-90, 90))
    return f"M{format_point(base)}Q{left} {format_point(from_polar(length, angle_degrees, base))}Q{right} {format_point(base)}Z"


def outline_ribbon(points: Sequence[Point], width: float) -> list[Point]:
    """Returns the outline of a band along the spline through `points`, varying around `width`."""
    centre = sample_spline(points, closed=False)
    left, right = [], []
    for i, (position, next_position) in enumerate(pairwise(centre)):
        heading = math.degrees(math.atan2(next_position[1] - position[1], next_position[0] - position[0]))
        left.append(from_polar(width * (0.5 + 0.07 * math.sin(i * 0.43)), heading - 90, position))
        right.append(from_polar(width * (0.5 + 0.07 * math.sin(i * 0.31 + 2)), heading + 90, position))
    return left + right[::-1]


def contains_point(outline_points: Sequence[Point], point: Point) -> bool:
    x, y = point
    crossings = sum(
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in zip([outline_points[-1], *outline_points], outline_points)
    )
    return crossings % 2 == 1
