"""Tools that stand a shape or a game piece on the surface under the pointer."""

from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import structs

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import GUIDE, Label, Lines, degrees, metres
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.editing.operations.transform import moved
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal, Rigid
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, UP, Floats, as_vec3, norm, vector
from leveleditor.geometry.outlines import circle, polyline
from leveleditor.geometry.rays import floor_below
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import presets
from leveleditor.model.roles import (
    CLEARANCE,
    ROLES,
    Role,
)
from leveleditor.model.shapes import Box, LevelObject, Marker, ShapePreset
from leveleditor.model.words import kind_of

# Pieces go to the middle of a cell as well as to its corners.
_STEPS_PER_CELL = 2
# In metres. A hazard in a pit lies at most this deep, which is clear of a ferry and of a pawn at the rim.
_PIT_DEPTH = 0.65
# In metres: how far from a click the edges of a pit are sought.
_WIDEST_PIT = 20.0
# The floor under a hazard is sought at these shares of its size from its middle.
_FLOOR_SAMPLES = np.array([(x, 0, z) for x in (-0.33, 0, 0.33) for z in (-0.33, 0, 0.33)])


def standing_point(workspace: Workspace, pointer: Pointer) -> Floats | None:
    """The snapped point on the surface under the pointer. It does not snap to objects: that would be into a wall."""
    footing = workspace.footing(pointer)
    if footing is None:
        return None
    snap = workspace.snap(pointer)
    snap = replace(snap, grid=snap.grid / _STEPS_PER_CELL)
    point = np.array([snap.length(footing[0]), footing[1], snap.length(footing[2])])
    # On a slope or on stairs, the surface is at another height there.
    reach, document = snap.grid, workspace.document
    solids = [item for item in document.in_box(point - UP * reach, point + UP * reach) if item.role == "solid"]
    floor = floor_below(point + UP * reach, volumes_of(solids, document.pawn, colliders=False), 2 * reach)
    return point if floor is None else floor


def _footprint(point: Floats, radius: float) -> Lines:
    return Lines(polyline(circle(point, np.array([radius, 0, 0]), np.array([0, 0, radius]), 32)), GUIDE + "b0")


class ShapeTool(Tool):
    """A click places the shape at a handy size; a drag sets its radius."""

    uses_color = draws_on_floor = True

    def __init__(self, workspace: Workspace, kind: type[LevelObject], preset: ShapePreset) -> None:
        super().__init__(workspace)
        self._kind, self._preset = kind, preset

    def hover(self, pointer: Pointer) -> Proposal:
        feet = standing_point(self.workspace, pointer)
        return NOTHING if feet is None else self._placed(feet, self._preset.radius)

    def drag(self, press: Pointer) -> Drag | None:
        feet = standing_point(self.workspace, press)
        if feet is None:
            return None

        def follow(pointer: Pointer) -> Proposal:
            snap, point = self.workspace.snap(pointer), pointer.on_level(feet[1])
            snap = replace(snap, grid=snap.grid / 4)
            radius = (0 if point is None else snap.length(float(norm(point - feet)))) or self._preset.radius
            placed = self._placed(feet, radius)
            return replace(placed, marks=[*placed.marks, Label(feet, f"radius {metres(radius)}")])

        return follow

    def _placed(self, feet: Floats, radius: float) -> Proposal:
        workspace = self.workspace
        fields = self._preset.fields(radius, workspace.block_height)
        item = workspace.finished(presets.standing(self._kind, as_vec3(feet), **fields))
        return Proposal(f"Place {kind_of(item)}", Edit([item]), select_result=True, marks=[_footprint(feet, radius)])


class PieceTool(Tool):
    """Places a game piece. A marker faces the way that the view does, or as it is dragged; a box is dragged out."""

    draws_on_floor = True

    def __init__(self, workspace: Workspace, role: Role) -> None:
        super().__init__(workspace)
        self._role = role

    def hover(self, pointer: Pointer) -> Proposal:
        point = self.workspace.footing(pointer) if self._role == "hazard" else None
        if point is not None and (filled := self._filling_pit(point)):
            return filled
        feet = standing_point(self.workspace, pointer)
        ahead = pointer.view.forward + pointer.view.axes[:, 1]  # defined even when looking straight down
        return NOTHING if feet is None else self._placed(feet, round(rotation.looking_along(ahead)[1] / 90) * 90)

    def drag(self, press: Pointer) -> Drag | None:
        feet = standing_point(self.workspace, press)
        if feet is None:
            return None
        item = self._piece(feet)
        if isinstance(item, Box):
            return lambda pointer: self._dragged_out(item, feet, pointer) or self.hover(press)
        if not isinstance(item, Marker):
            return None

        def follow(pointer: Pointer) -> Proposal:
            point = pointer.on_level(feet[1])
            if point is None:
                return self.hover(press)
            yaw = self.workspace.snap(pointer).turn(rotation.looking_along(point - feet)[1])
            marks = [Lines(np.array([[feet, point]]), GUIDE, dashed=True), Label(point, degrees(yaw))]
            return replace(self._placed(feet, yaw), marks=marks)

        return follow

    def _filling_pit(self, point: Floats) -> Proposal | None:
        """Reaches from a point that has no floor to the nearest floor, wall or hazard on each of four sides."""
        # Most points have a floor, which shows without a look at the surroundings.
        for reach in np.outer([TOUCH, _WIDEST_PIT], 1 - UP):
            near = self.document.in_box(point - reach - UP * _PIT_DEPTH, point + reach)
            rims = [item for item in near if item.is_fixed_solid or (item.role == "hazard" and not item.motion)]
            least, most = (each - point for each in volumes_of(rims, self.document.pawn, colliders=False).bounds())
            is_beside = (least < TOUCH) & (most > -TOUCH)
            if is_beside[:, ::2].all(axis=1).any():
                return None
        ends = np.zeros((2, 3))
        for axis, other in ((0, 2), (2, 0)):
            before, after = most[is_beside[:, other], axis], least[is_beside[:, other], axis]
            ends[:, axis] = before[before < 0].max(initial=-np.inf), after[after > 0].min(initial=np.inf)
        if not np.isfinite(ends).all():
            return None
        item = presets.piece(self._role, as_vec3(point + ends.mean(axis=0)))
        size = as_vec3(np.where(UP > 0, item.size, ends[1] - ends[0]))
        return self._laid(structs.replace(item, size=size), float(point[1]), [])

    def _laid(self, item: Box, height: float, marks: list[Label]) -> Proposal:
        edit = Edit([self.workspace.on_current_layer(self._clear_of_walls(self._sunk_into_pit(item, height)))])
        return Proposal(f"Place {item.role}", edit, select_result=True, marks=marks)

    def _piece(self, feet: Floats) -> LevelObject:
        if ROLES[self._role].key in ("gives", "needs"):
            return presets.key(as_vec3(feet), self.workspace.options.key_name, self._role)
        return presets.piece(self._role, as_vec3(feet))

    def _dragged_out(self, item: Box, first: Floats, pointer: Pointer) -> Proposal | None:
        """From one corner to the pointer; None while that is no area."""
        point, snap = pointer.on_level(first[1]), self.workspace.snap(pointer)
        if point is None:
            return None
        snap = replace(snap, grid=snap.grid / _STEPS_PER_CELL)
        width, depth = (snap.length(point[axis] - first[axis]) for axis in (0, 2))
        if min(abs(width), abs(depth)) < MIN_PIECE:
            return None
        position = as_vec3(item.position + np.array([width, 0, depth]) / 2)
        item = structs.replace(item, position=position, size=(abs(width), item.size[1], abs(depth)))
        return self._laid(item, first[1], [Label(point, f"{metres(abs(width))} × {metres(abs(depth))}")])

    def _placed(self, feet: Floats, yaw: float) -> Proposal:
        item = self.workspace.on_current_layer(self._piece(feet))
        if isinstance(item, Marker):
            item = structs.replace(item, rotation=(0, yaw, 0))
        elif isinstance(item, Box):
            item = self._clear_of_walls(self._sunk_into_pit(item, feet[1]))
        label = f"Place {item.role}"
        starts = self.workspace.visibility.touchable(self.document.with_role("start"))
        if item.role == "start" and starts and isinstance(starts[0], Marker):  # play has one beginning
            item, label = structs.replace(starts[0], position=item.position, rotation=item.rotation), "Move start"
        marks = [_footprint(feet, self.document.pawn.radius)]
        return Proposal(
            label, Edit([item]), select_result=True, marks=marks, finish=partial(self._warn_of_duplicate_key, item)
        )

    def _sunk_into_pit(self, item: Box, height: float) -> Box:
        """Lowers a hazard that is mostly over a pit. On top, it would be a lid, and cover any ferry there."""
        centre, size, pawn = np.where(UP > 0, height, item.position), vector(item.size) * (1 - UP), self.document.pawn
        reach = size / 2 + self.workspace.options.snap.grid * (1 - UP)
        near = self.document.in_box(centre - reach - UP * _PIT_DEPTH, centre + reach)
        solids = volumes_of([each for each in near if each.is_fixed_solid], pawn, colliders=False)
        floors = (floor_below(point + UP * pawn.step_height, solids) for point in centre + _FLOOR_SAMPLES * size)
        depth = np.median([_PIT_DEPTH if each is None else min(height - each[1], _PIT_DEPTH) for each in floors])
        # With nothing around it, its floor is still to be drawn.
        is_pit = len(solids) and depth > pawn.step_height
        return structs.replace(item, position=as_vec3(item.position - UP * depth)) if is_pit else item

    def _clear_of_walls(self, item: Box) -> Box:
        """A wall has no thickness, so what is flush with it would show in the next room, and could harm there."""
        low, high = (vector(item.position) + side * vector(item.size) / 2 for side in (-1, 1))
        walls = [each for each in self.document.in_box(low - TOUCH, high + TOUCH) if kind_of(each) in ("wall", "door")]
        least, most = volumes_of(walls, self.document.pawn, colliders=False).bounds()
        beside = (least < high - TOUCH) & (most > low + TOUCH)
        for axis, along in ((0, 2), (2, 0)):
            for corner, inward in ((low, CLEARANCE), (high, -CLEARANCE)):
                is_flush = np.maximum(abs(least - corner), abs(most - corner))[:, axis] < TOUCH
                if (is_flush & beside[:, 1] & beside[:, along]).any() and item.size[axis] > 3 * CLEARANCE:
                    corner[axis] += inward
        return structs.replace(item, position=as_vec3((low + high) / 2), size=as_vec3(high - low))

    def _warn_of_duplicate_key(self, item: LevelObject) -> None:
        if item.role == "key" and sum(key.key_names == item.key_names for key in self.document.with_role("key")) > 1:
            name = item.key_names[0]
            self.workspace.said.emit(f'There is a "{name}" key already. For another kind, change Key in the bar above.')


class PartTool(Tool):
    """Stands a copy of the part that is chosen in the Parts panel on the surface. A drag turns it."""

    draws_on_floor = True

    def hover(self, pointer: Pointer) -> Proposal:
        feet = standing_point(self.workspace, pointer)
        return NOTHING if feet is None else self._placed(feet, 0)

    def drag(self, press: Pointer) -> Drag | None:
        if (feet := standing_point(self.workspace, press)) is None:
            return None

        def follow(pointer: Pointer) -> Proposal:
            point = pointer.on_level(feet[1])
            yaw = 0 if point is None else self.workspace.snap(pointer).turn(rotation.looking_along(point - feet)[1])
            return replace(self._placed(feet, yaw), marks=[Label(feet, degrees(yaw))])

        return follow

    def _placed(self, feet: Floats, yaw: float) -> Proposal:
        if (part := self.workspace.part) is None:
            return Proposal(finish=lambda: self.workspace.said.emit("Choose a part in the Parts panel first."))
        objects = moved(part.objects, Rigid(feet, rotation.about(UP, yaw)))
        edit = copies(self.document, [list(map(self.workspace.on_current_layer, objects))], source=part)
        return Proposal(f"Place {part.name}", edit, select_result=True)
