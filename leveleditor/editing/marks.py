"""What tools draw over a view: lines, fills and labels in the world, which every view shows in its own way."""

from dataclasses import dataclass, fields, replace

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.geometry.outlines import circle
from leveleditor.geometry.projection import Projection

AXIS_COLORS = ("#f0506a", "#7fd13b", "#3d9bf5")
SELECTION = "#ff8c28"
OVERLAP = "#ffe600"
VOLUME = "#2ee6d6"
TRIGGER = "#ff6ad5"
LINKED = "#b98cff"
GUIDE = "#ffffff"
GOOD = "#4fdc84"
BAD = "#ff5555"
SYMBOLS = ("plain", "cross", "text")


@dataclass(frozen=True, eq=False)
class Mark:
    """Colours are #rrggbb or #rrggbbaa."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(getattr(self, field.name), getattr(other, field.name)) for field in fields(self)
        )


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    segments: Floats  # (n, 2, 3)
    color: str
    width: float = 1.5
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Fill(Mark):
    triangles: Floats  # (n, 3, 3)
    color: str


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """Rimmed discs that keep their size in pixels. For overlays and the plan."""

    points: Floats  # (n, 3)
    color: str
    size: float = 9.0
    symbol: str = "plain"


@dataclass(frozen=True, eq=False)
class Label(Mark):
    point: Floats
    text: str
    # Under its point, and so clear of what stands there.
    below: bool = False


def corners_of(mark: Lines | Fill | Dots) -> Floats:
    """(n, corners, 3): a row for each segment, triangle or dot."""
    if isinstance(mark, Dots):
        return mark.points[:, None]
    return mark.segments if isinstance(mark, Lines) else mark.triangles


def part_of(mark: Lines | Fill | Dots, chosen: Bools) -> Mark:
    if isinstance(mark, Dots):
        return Dots(mark.points[chosen], mark.color, mark.size, mark.symbol)
    if isinstance(mark, Lines):
        return replace(mark, segments=mark.segments[chosen])
    return replace(mark, triangles=mark.triangles[chosen])


def fan(points: Floats) -> Floats:
    """The triangles between the first point and each pair of the others."""
    return np.stack([np.broadcast_to(points[0], points[2:].shape), points[1:-1], points[2:]], axis=1)


def dot_mark(view: Projection, point: Floats, color: str, pixels: float = 4.0) -> list[Mark]:
    """A disc that faces the view, rimmed so that it shows on any colour."""
    right, up = view.axes[:, :2].T * view.pixel_size(point)
    return [
        Fill(fan(circle(point, right * size, up * size, 16)), shade)
        for size, shade in ((pixels + 1.2, "#000000b0"), (pixels, color))
    ]


def metres(length: float) -> str:
    return f"{round(length, 3) + 0.0:.12g} m"


def degrees(angle: float) -> str:
    return f"{round(angle, 1) + 0.0:g}°"
