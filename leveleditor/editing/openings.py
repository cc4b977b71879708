"""Openings: the holes in walls and floors, and the doors and gates that fill them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from msgspec.structs import replace

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, TOUCH, Bools, Floats, as_vec3
from leveleditor.geometry.pieces import Panel, half_size, hole_between, hole_bounds, to_local, to_world, with_hole_at
from leveleditor.model.shapes import Box, LevelObject, Rectangle
from leveleditor.model.values import MIN_LENGTH

# In metres. A door may be this far from fitting its opening.
DOOR_SLACK = 0.03

# Gives the objects whose bounds meet a box.
InBox = Callable[[Floats, Floats], list[LevelObject]]


@dataclass(frozen=True)
class Opening:
    owner: Panel
    place: int  # in the owner's list of holes

    @cached_property
    def bounds(self) -> Floats:
        """The least and the greatest corner of what it cuts, in its owner's frame."""
        half = half_size(self.owner)
        return np.clip(hole_bounds(self.owner.holes[self.place]), -half, half)

    @cached_property
    def axes(self) -> tuple[int, int, int]:
        """Which of its owner's axes run across it, up it and through it."""
        half = half_size(self.owner)
        through = int(np.lexsort((half, 2 * half - np.ptp(self.bounds, axis=0) > TOUCH))[0])
        rise = np.abs(rotation.matrix(self.owner.rotation)[1]).round(6)
        across, up = sorted({0, 1, 2} - {through}, key=lambda axis: rise[axis])
        return across, up, through

    @property
    def is_upright(self) -> bool:
        return bool(abs(self.direction(1)[1]) > 0.99)

    @property
    def is_doorway(self) -> bool:
        """Whether it reaches down to the foot of its wall."""
        return self.is_upright and self.margins[1] < TOUCH

    @property
    def at_edge(self) -> Bools:
        """Whether it reaches its owner's edge, along each of its two axes."""
        flat = list(self.axes[:2])
        return np.abs(self.bounds).max(axis=0)[flat] > half_size(self.owner)[flat] - TOUCH

    @property
    def is_notch(self) -> bool:
        """Whether it only takes a corner off a floor, and so is part of that one's outline."""
        return not self.is_upright and bool(self.at_edge.all())

    @property
    def kind(self) -> str:
        return "doorway" if self.is_doorway else "window" if self.is_upright else "hole"

    @property
    def size(self) -> Floats:
        """Its width and its height."""
        return np.ptp(self.bounds, axis=0)[list(self.axes[:2])]

    @property
    def margins(self) -> list[float]:
        """How far it is from its owner's left side, and from its foot."""
        half, (across, up, _) = half_size(self.owner), self.axes
        foot = -self.bounds[1, up] if self.direction(1)[1] < -0.99 else self.bounds[0, up]
        return [float(self.bounds[0, across] + half[across]), float(foot + half[up])]

    @property
    def centre(self) -> Floats:
        return to_world(self.owner, self.bounds.mean(axis=0))

    @property
    def corners(self) -> Floats:
        return to_world(self.owner, np.array(list(product(*self.bounds.T))))

    def direction(self, which: int) -> Floats:
        """In the world: 0 is across it, 1 up it, and 2 through it."""
        return rotation.matrix(self.owner.rotation)[:, self.axes[which]]

    def reshaped(self, bounds: Floats) -> "Opening":
        """With other corners, but as deep as it was."""
        ends = np.where(AXES[self.axes[2]] > 0, hole_bounds(self.owner.holes[self.place]), bounds)
        return Opening(with_hole_at(self.owner, self.place, hole_between(*ends)), self.place)

    def slid(self, shift: Floats) -> "Opening":
        """Moved along its owner by a shift in the world, as far as it stays inside."""
        half, step = half_size(self.owner), shift @ rotation.matrix(self.owner.rotation)
        return self.reshaped(self.bounds + np.clip(step, -half - self.bounds[0], half - self.bounds[1]))

    def doors(self, in_box: InBox) -> list[Panel]:
        near = in_box(self.corners.min(axis=0) - DOOR_SLACK, self.corners.max(axis=0) + DOOR_SLACK)
        return [
            item for item in near if item.is_door_or_gate and isinstance(item, Rectangle | Box) and self._holds(item)
        ]

    def _holds(self, door: Panel) -> bool:
        ends, (across, up, _) = self.bounds_of(door), self.axes
        is_inside = (ends[0] > self.bounds[0] - DOOR_SLACK) & (ends[1] < self.bounds[1] + DOOR_SLACK)
        return bool(is_inside[across] and is_inside[up]) and self.is_in_plane(door) and door.id != self.owner.id

    def is_in_plane(self, door: Panel) -> bool:
        through = self.axes[2]
        is_square = np.abs(self.direction(2) @ rotation.matrix(door.rotation))[half_size(door).argmin()] > 0.9999
        return bool(
            is_square and abs(self.bounds_of(door).mean(axis=0)[through]) < half_size(self.owner)[through] + DOOR_SLACK
        )

    def bounds_of(self, other: Panel) -> Floats:
        """The box round another object, in this one's owner's frame."""
        reach = np.abs(rotation.matrix(self.owner.rotation).T @ rotation.matrix(other.rotation)) @ half_size(other)
        return to_local(self.owner, np.array(other.position)) + np.outer([-1, 1], reach)


def openings_of(item: LevelObject | None) -> list[Opening]:
    return [Opening(item, place) for place in range(len(item.holes))] if isinstance(item, Rectangle | Box) else []


def opening_around(door: LevelObject, in_box: InBox) -> Opening | None:
    if not door.is_door_or_gate:
        return None
    centre = np.array(door.position)
    near = (each for item in in_box(centre - DOOR_SLACK, centre + DOOR_SLACK) for each in openings_of(item))
    return next((opening for opening in near if door in opening.doors(in_box)), None)


def fitted(door: Panel, old: Opening, new: Opening) -> Panel:
    """A door that stood in one opening, as it stands in the other."""
    flat = AXES[old.axes[2]] == 0
    scale = np.where(flat, np.ptp(new.bounds, axis=0) / np.maximum(np.ptp(old.bounds, axis=0), MIN_LENGTH), 1)
    spot = (to_local(old.owner, np.array(door.position)) - old.bounds.mean(axis=0)) * scale + new.bounds.mean(axis=0)
    own = rotation.matrix(old.owner.rotation).T @ rotation.matrix(door.rotation)
    size = np.maximum((scale @ np.abs(own))[: len(door.size)] * door.size, MIN_LENGTH)
    turn = as_vec3(rotation.angles(rotation.matrix(new.owner.rotation) @ own))
    return replace(door, position=as_vec3(to_world(new.owner, spot)), rotation=turn, size=size)
