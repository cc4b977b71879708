"""A wall as a line on the plan, with a thickness and a height.

Points on the plan are complex numbers, x + zj. So multiplying by 1j gives the side of a direction that a wall's own
+Z faces, and dividing by a direction measures along it and across it at once.
"""

import cmath
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import asdict, astuple, replace

from leveleditor.editing.edit import with_fields
from leveleditor.editing.operations.cutting import MIN_PIECE, with_openings_of
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import Floats, as_vec3
from leveleditor.geometry.pieces import Panel, half_size, piece
from leveleditor.model.shapes import Back, Box, LevelObject, Rectangle, as_shape
from leveleditor.model.values import MAX_LENGTH
from leveleditor.model.words import is_panel

# The sine of the angle within which two walls are parallel.
PARALLEL = 1e-4


def on_plan(point: Sequence[float] | Floats) -> complex:
    return complex(point[0], point[2])


def in_space(point: complex, height: float) -> Floats:
    return np.array([point.real, height, point.imag])


@dataclass(frozen=True, eq=False)
class Wall:
    """`item` stands upright, with its own X from `start` to `end`."""

    item: Panel
    start: complex
    end: complex
    along: complex
    thickness: float
    base: float
    top: float

    @classmethod
    def of(cls, item: Panel) -> "Wall":
        length, height, thickness = (*item.size, 0.0)[:3]
        along, middle, y = cmath.rect(1, -math.radians(item.rotation[1])), on_plan(item.position), item.position[1]
        reach = along * length / 2
        return cls(item, middle - reach, middle + reach, along, thickness, y - height / 2, y + height / 2)

    @property
    def length(self) -> float:
        return self.item.size[0]

    def measure(self, point: complex) -> complex:
        """How far a point is along the wall from its start, and how far in front of it."""
        return (point - self.start) / self.along

    def touches(self, point: complex) -> bool:
        place = self.measure(point)
        return abs(place.imag) < MIN_PIECE and -MIN_PIECE < place.real < self.length + MIN_PIECE

    def ends_at(self, point: complex) -> bool:
        return min(abs(point - self.start), abs(point - self.end)) < MIN_PIECE

    def other_end(self, point: complex) -> complex:
        return max(self.start, self.end, key=lambda end: abs(end - point))

    def is_parallel(self, direction: complex) -> bool:
        return abs((direction / self.along).imag) < PARALLEL

    def span_on(self, origin: complex, direction: complex) -> tuple[float, float] | None:
        """Where it begins and ends along a line, if it stands in that line."""
        first, second = (self.start - origin) / direction, (self.end - origin) / direction
        if max(abs(first.imag), abs(second.imag)) >= MIN_PIECE:
            return None
        return min(first.real, second.real), max(first.real, second.real)

    def crossing(self, origin: complex, direction: complex) -> complex:
        """Where its line meets another, which is not parallel."""
        return origin - direction * self.measure(origin).imag / (direction / self.along).imag

    def shares_height(self, base: float, top: float) -> bool:
        return self.base < top - MIN_PIECE and self.top > base + MIN_PIECE

    def between(self, first: complex, second: complex) -> "Wall":
        """The wall from one point on its line to another. Its holes stay where they are, and those beyond it go."""
        low, high = self._corners(first, second)
        if self.item.texture_size is None and self.item.texture and max(-low[0], high[0]) > self.length / 2 + MIN_PIECE:
            return self.stretched(first, second)  # A picture has nothing beyond its edge.
        return Wall.of(piece(self.item, low, high))

    def stretched(self, first: complex, second: complex) -> "Wall":
        """As `between`, but it keeps all its holes and its whole picture."""
        low, high = self._corners(first, second)
        middle = in_space(self.start + self.along * (self.length + low[0] + high[0]) / 2, self.item.position[1])
        resized = replace(self.item, position=as_vec3(middle), size=(high[0] - low[0], *self.item.size[1:]), holes=())
        return Wall.of(with_openings_of(self.item, resized))

    def shifted(self, shift: complex) -> "Wall":
        return Wall.of(replace(self.item, position=as_vec3(in_space(shift, 0) + self.item.position)))

    def _corners(self, first: complex, second: complex) -> tuple[Floats, Floats]:
        low, high = -half_size(self.item), half_size(self.item)
        low[0], high[0] = sorted(self.measure(point).real - self.length / 2 for point in (first, second))
        return low, high


def wall_of(item: LevelObject, *, any_box: bool = False) -> Wall | None:
    """None for anything but an upright piece of scenery that is thin enough to be a wall.

    With `any_box`, it may be as squat as a lintel or a sill.
    """
    if not item.is_fixed_scenery or not isinstance(item, Rectangle | Box):
        return None
    if item.rotation[::2] == (0, 0) and is_panel(item):
        return Wall.of(item)
    axes = rotation.matrix(item.rotation)
    through = (
        2
        if isinstance(item, Rectangle) or item.back
        else int((half_size(item) + any_box * MAX_LENGTH * np.abs(axes[1])).argmin())
    )
    if np.abs(axes[1]).max() < 1 - 1e-9 or abs(axes[1, through]) > 1e-9:
        return None
    upright = turned_to(item, (0, math.degrees(math.atan2(axes[0, through], axes[2, through])), 0))
    return Wall.of(upright) if any_box or is_panel(upright) else None


def turned_to(item: Any, angles: tuple[float, float, float]) -> Any:
    """The same solid with its own axes in another order, given as a rotation that lies square to its own."""
    order = (rotation.matrix(angles).T @ rotation.matrix(item.rotation)).round()

    def turned(box: Any) -> Any:
        return replace(box, size=as_vec3(np.abs(order) @ box.size), offset=as_vec3(order @ box.offset))

    size = (np.abs(order) @ half_size(item) * 2)[: len(item.size)]
    collider = item.collider and turned(item.collider)
    return replace(item, rotation=angles, size=size, holes=list(map(turned, item.holes)), collider=collider)


def with_thickness(item: Panel, thickness: float) -> Panel:
    """A rectangle for no thickness, and otherwise a box. It keeps its middle."""
    size = (*item.size[:2], thickness) if thickness else item.size[:2]
    return with_openings_of(item, as_shape(Box if thickness else Rectangle, item, size=size, holes=()))


def wall_along(start: complex, end: complex, base: float, height: float, look: Panel) -> Wall:
    """A wall that has the look and the thickness of another object."""
    yaw = -math.degrees(cmath.phase(end - start))
    if look.back is None:  # It is the same from either end, and one spelling keeps files tidy.
        yaw = yaw - 180 if yaw > 90 + 1e-9 else yaw + 180 if yaw <= -90 + 1e-9 else yaw
    centre, size = as_vec3(in_space((start + end) / 2, base + height / 2)), (abs(end - start), height, *look.size[2:])
    return Wall.of(replace(look, position=centre, rotation=(0, yaw, 0), size=size, holes=()))


def finish_of(item: Panel) -> Hashable:
    """All that pieces must share to be one object: their look, their thickness, their layer and the like."""
    place = {"id": "", "member": "", "position": None, "rotation": None, "holes": (), "source": None}
    return astuple(with_fields(item, **place, size=item.size[2:], properties=repr(item.properties)))


def has_stretched_picture(item: LevelObject) -> bool:
    return any(side.texture and not side.texture_size for side in (item, item.back) if side)


def reversed_sides(item: Panel) -> Panel:
    """The same upright object, seen from its other side: its back is now its front."""
    turned = turned_to(item, (0, item.rotation[1] + 180, 0))
    if item.back is None:
        return turned
    return replace(
        turned, **asdict(item.back), back=Back(color=item.color, texture=item.texture, texture_size=item.texture_size)
    )
