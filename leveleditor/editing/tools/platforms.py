"""The lift and ferry tools. Each finds the edges of the floors that it joins, and fits its platform to them."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import Label, metres
from leveleditor.editing.operations.cutting import cut_through, replaced_by
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool, cursor_marks
from leveleditor.editing.tools.placing import standing_point
from leveleditor.editing.wire_marks import path_marks
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, UP, Floats, as_vec3, norm, unit
from leveleditor.geometry.boxes import CORNER_SIGNS
from leveleditor.geometry.floors import SLACK, floor_top
from leveleditor.geometry.pieces import half_size, to_world
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import Box, LevelObject, Motion, Rectangle

# In metres. A platform lies on top of its floors, as a low step, and keeps clear of their edges.
_THICKNESS, _CLEARANCE = 0.12, 0.02
_LOOK: dict[str, Any] = {"color": "#e8b339", "texture": "builtin:metal", "texture_size": 2.0}
_PAUSE_SECONDS = 1.5
# An edge is first looked for at this many points of the drag, and then found by bisection.
_SAMPLES, _BISECTIONS = 200, 16


def _pools_in(objects: Iterable[LevelObject]) -> list[LevelObject]:
    return [item for item in objects if item.role == "hazard" and not item.motion]


class _PlatformTool(Tool):
    draws_on_floor = True

    @property
    def _width(self) -> float:
        return self.workspace.options.stair_width

    def drag(self, press: Pointer) -> Drag | None:
        if (start := standing_point(self.workspace, press)) is None:
            return None
        joined = cache(lambda end: self._joined(start, np.array(end)))

        def follow(pointer: Pointer) -> Proposal:
            end = standing_point(self.workspace, pointer)
            return NOTHING if end is None else joined(as_vec3(end))

        return follow

    def _joined(self, start: Floats, end: Floats) -> Proposal:
        raise NotImplementedError

    def _around(self, height: float, *points: Floats) -> list[LevelObject]:
        """What lies between some points, from a floor at this height to a step above it."""
        low, high = np.min(points, axis=0), np.max(points, axis=0)
        low[1], high[1] = height - SLACK, height + self.document.pawn.step_height
        return self.document.in_box(low, high)

    def _floor_test(self, height: float, *points: Floats) -> tuple[Callable[[Floats], bool], list[LevelObject]]:
        """Returns a test of whether a point is over safe floor at this height, and the objects that it looks at."""
        near, pawn = self._around(height, *points), self.document.pawn
        solids, hazards = [item for item in near if item.is_fixed_solid], _pools_in(near)
        floors, pools = volumes_of(solids, pawn), volumes_of(hazards, pawn)
        floors = floors[np.abs(floors.bounds()[1][:, 1] - height) < SLACK]

        def is_floor(point: Floats) -> bool:
            is_over_pool = (pools.distances(np.where(UP > 0, pools.centre, point)).diagonal() < TOUCH).any()
            return bool((floors.distances(np.where(UP > 0, height, point)[None]) < TOUCH).any() and not is_over_pool)

        return is_floor, [*(solids[row] for row in np.unique(floors.owner).tolist()), *hazards]

    def _edge(self, inside: Floats, outside: Floats) -> tuple[Floats, Floats] | None:
        """Returns where the floor at one point ends on the way to another, and the way out, square to its edge."""
        is_floor, floors = self._floor_test(float(inside[1]), inside, outside)
        line = np.linspace(inside, np.where(UP > 0, inside, outside), _SAMPLES)
        row = next((row for row, point in enumerate(line) if not is_floor(point)), 0)
        if not row:
            return None
        on, off = line[row - 1 : row + 1]
        for _ in range(_BISECTIONS):
            on, off = (middle, off) if is_floor(middle := (on + off) / 2) else (on, middle)
        # Of the floors' own directions, the way out is one that leaves them at once, and is nearest to the drag's.
        ways = [
            way
            for item in floors
            for axis in rotation.matrix(item.rotation).T
            if abs(axis[1]) < 1e-6
            for way in (axis, -axis)
        ]
        ways = [way for way in ways if not is_floor(on + way * 0.01) and is_floor(on - way * 0.01)]
        ahead = unit(line[-1] - line[0])
        return on.round(3), max(ways, key=lambda way: float(way @ ahead), default=ahead)

    def _platform(self, base: Floats, ahead: Floats, travel: Floats, speed: float) -> Box:
        """`base` is the middle of its underside."""
        motion = Motion(path=(as_vec3(travel),), speed=speed, pause=_PAUSE_SECONDS)
        centre, yaw = base + UP * _THICKNESS / 2, rotation.looking_along(ahead)[1] % 90
        size = (self._width, _THICKNESS, self._width)
        return self.workspace.on_current_layer(
            Box(position=as_vec3(centre), rotation=(0, yaw, 0), size=size, motion=motion, **_LOOK)
        )

    def _proposal(self, label: str, platform: Box, travel: Floats, cuts: Edit) -> Proposal:
        marks = [
            *path_marks(platform, self.document.pawn),
            Label(platform.position + travel, metres(round(float(norm(travel)), 2))),
        ]
        return Proposal(label, Edit([platform]) + cuts, marks=marks, select_result=not cuts)


class LiftTool(_PlatformTool):
    """Goes up beside the ledge that is dragged to. Otherwise it goes up a storey, through a hole in the floor there."""

    def hover(self, pointer: Pointer) -> Proposal:
        feet = standing_point(self.workspace, pointer)
        return NOTHING if feet is None else self._joined(feet, feet)

    def _joined(self, start: Floats, end: Floats) -> Proposal:
        foot, head = (start, end) if end[1] >= start[1] else (end, start)
        ahead, top = np.array([0.0, 0, -1]), float(head[1])
        if top - foot[1] <= self.document.pawn.step_height:
            storeys, foot = self.workspace.storeys, start
            top = min(
                (each for each in storeys.heights if each > foot[1] + SLACK), default=foot[1] + storeys.storey_height
            )
        elif edge := self._edge(head, foot):
            point, ahead = edge
            foot = np.where(UP > 0, foot, point + ahead * (self._width / 2 + _CLEARANCE))
        travel = UP * (top - foot[1])
        platform = self._platform(foot, ahead, travel, 2.0)
        return self._proposal("Place lift", platform, travel, self._shaft(platform, float(foot[1]), top))

    def _shaft(self, platform: Box, base: float, top: float) -> Edit:
        corners, edit = to_world(platform, CORNER_SIGNS * (half_size(platform) + _CLEARANCE / 2)), Edit()
        low, high = (
            np.where(UP > 0, base + 2 * SLACK, corners.min(axis=0)),
            np.where(UP > 0, top + SLACK, corners.max(axis=0)),
        )
        for item in self.workspace.editable_in_box(low, high):
            if isinstance(item, Rectangle | Box) and item.is_fixed_scenery and floor_top(item):
                edit += replaced_by(item, cut_through(item, corners, 2 if item.rotation[0] else 1))
        return edit


class FerryTool(_PlatformTool):
    """Goes from the edge of the floor that the drag begins on to that of the one that it ends on. A hazard is a gap."""

    def hover(self, pointer: Pointer) -> Proposal:
        feet = standing_point(self.workspace, pointer)
        return NOTHING if feet is None else Proposal(local_marks=cursor_marks(pointer, feet))

    def click(self, pointer: Pointer) -> Proposal:
        return Proposal(finish=lambda: self.workspace.said.emit("Drag across a gap, from one side to the other."))

    def _joined(self, start: Floats, end: Floats) -> Proposal:
        near, far, reach = self._edge(start, end), self._edge(end, start), self._width / 2 + _CLEARANCE
        first = start if near is None else near[0] + near[1] * reach
        last = end if far is None else far[0] + far[1] * reach
        if (last - first) @ (end - start) <= 0:  # The gap is no wider than the ferry.
            first, last = start, end
        if norm(last - first) < SLACK:
            return NOTHING
        # It floats on a hazard that it crosses, if the pawn can still step onto it.
        pools = volumes_of(_pools_in(self._around(float(first[1]), first, last)), self.document.pawn)
        depths = pools.bounds()[1][:, 1] - first[1]
        rise = UP * depths[depths < self.document.pawn.step_height - _THICKNESS].max(initial=0)
        first, last = first + rise, last + rise
        platform = self._platform(first, unit(end - start) if near is None else near[1], last - first, 2.5)
        return self._proposal("Place ferry", platform, last - first, Edit())
