"""Stairs and ramps from one height to another, and the wells that they need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.cutting import MIN_PIECE, cut_through, replaced_by
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit
from leveleditor.geometry.flights import STEP_RISE, steps_for
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.pieces import half_size
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle, Stairs

# Over the pawn's head, so that it neither scrapes going up nor bumps coming down.
_SPARE_HEADROOM = 0.3
# A landing overlaps the floor, and would flicker in its plane.
UNDER_THE_FLOOR = 0.003


@dataclass(frozen=True)
class Flight:
    """A way up, along the middle line from `foot` to `head`."""

    foot: Floats
    head: Floats
    width: float

    @property
    def rise(self) -> float:
        return float(self.head[1] - self.foot[1])

    @property
    def run(self) -> float:
        return float(norm((self.head - self.foot) * [1, 0, 1]))

    @property
    def ahead(self) -> Floats:
        return unit((self.head - self.foot) * [1, 0, 1])

    @property
    def yaw(self) -> float:
        return rotation.looking_along(self.ahead)[1]

    @property
    def slope(self) -> float:
        return math.degrees(math.atan2(self.rise, self.run))

    def footprint(self, start: float, end: float, height: float) -> Floats:
        """The corners of the part between two distances from the foot."""
        side = np.cross(self.ahead, UP) * self.width / 2
        base = self.foot + UP * (height - self.foot[1])
        return np.array(
            [base + self.ahead * out + side * sign for out, sign in ((start, -1), (start, 1), (end, 1), (end, -1))]
        )


def steps(flight: Flight, pawn: Pawn) -> Stairs:
    centre, size = as_vec3((flight.foot + flight.head) / 2), (flight.width, flight.rise, flight.run)
    return Stairs(position=centre, rotation=(0, flight.yaw, 0), size=size, steps=steps_for(flight.rise, pawn))


def ramp(flight: Flight, pawn: Pawn) -> Rectangle:
    centre, length = as_vec3((flight.foot + flight.head) / 2), math.hypot(flight.run, flight.rise)
    return Rectangle(position=centre, rotation=(flight.slope - 90, flight.yaw, 0), size=(flight.width, length))


def well_bounds(flight: Flight, pawn: Pawn) -> tuple[Floats, Floats]:
    corners = flight.footprint(-2 * pawn.radius, flight.run, flight.foot[1])
    return corners.min(axis=0), corners.max(axis=0) + UP * (flight.rise + pawn.height + _SPARE_HEADROOM)


def well(nearby: Sequence[LevelObject], flight: Flight, pawn: Pawn) -> Edit:
    """Opens each floor or ceiling over the flight, and adds a landing if it needs one."""
    cuts = [(item, result) for item in nearby if (result := opened(item, flight, pawn)) is not item]
    return sum((replaced_by(*cut) for cut in cuts), Edit(landing([item for item, _ in cuts], flight)))


def opened(item: LevelObject, flight: Flight, pawn: Pawn) -> LevelObject | None:
    """A floor, cut from where the pawn's head would reach it, or as it is if it is not in the way. None if all goes."""
    if not isinstance(item, Rectangle | Box) or item.motion or (top := floor_top(item)) is None:
        return item
    through = 2 if item.rotation[0] else 1
    underside = top[0] - 2 * half_size(item)[through]
    clear_rise = underside - flight.foot[1] - pawn.height - _SPARE_HEADROOM
    if underside <= flight.foot[1] + MIN_PIECE or clear_rise >= flight.rise:
        return item
    # The pawn is on a step while its middle is still a radius short of it.
    start = max((clear_rise - STEP_RISE) / flight.rise * flight.run, 0) - 2 * pawn.radius
    return cut_through(item, flight.footprint(start, flight.run, top[0]), through)


def landing(floors: Sequence[LevelObject], flight: Flight) -> list[LevelObject]:
    """One or none. A hole follows the floor's sides, so a flight at an angle to these ends short of its edge."""
    for item in floors:
        turn, top = flight.yaw - item.rotation[1], floor_top(item)
        if min(turn % 90, -turn % 90) > 1e-3 and top and abs(top[0] - flight.head[1]) < MIN_PIECE:
            centre = as_vec3(flight.head + flight.ahead * flight.width / 2 - UP * UNDER_THE_FLOOR)
            turned, size = (-90, flight.yaw, 0), (flight.width, flight.width)
            return [Rectangle(position=centre, rotation=turned, size=size, color=item.color, layer=item.layer)]
    return []
