"""The hole tool, and the door tool, which fills the hole that it cuts."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from msgspec import structs

from leveleditor.editing.doorways import doorway_at
from leveleditor.editing.edit import Edit, with_field
from leveleditor.editing.marks import GUIDE, Fill, Label, Lines, fan, metres
from leveleditor.editing.openings import Opening, opening_around, openings_of
from leveleditor.editing.operations.cutting import MIN_PIECE, hole
from leveleditor.editing.picking import Hit, Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.tools.opening_handles import opening_at
from leveleditor.editing.tools.wires import new_switch
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, as_vec3, norm, unit, vector
from leveleditor.geometry.outlines import polyline
from leveleditor.geometry.pieces import half_size
from leveleditor.model import presets
from leveleditor.model.roles import (
    SCENERY_ROLES,
)
from leveleditor.model.shapes import NOT, Box, LevelObject, Rectangle
from leveleditor.model.wiring import wires_of
from leveleditor.model.words import is_panel

# In metres: a doorway is this much wider, and this much taller, than the pawn.
_SPARE_WIDTH = 0.4
_SPARE_HEIGHT = 0.3
# In metres. A drag that strays this far from a wall is not along it.
_AWAY_FROM_WALL = 1.5
# In metres. Under this, a doorway goes up to the top of its wall.
_MIN_LINTEL = 0.15
# In metres: two sheets this near are the two sides of one wall, and are cut together.
_MAX_WALL_THICKNESS = 0.5
# In metres: how far a cut in the floor can reach from where it begins.
_MAX_DRAG = 1000


def _is_flooring(item: LevelObject, thickness: float) -> bool:
    """Whether it is a floor of this thickness, and not a block under one, such as the top step of a flight."""
    if not isinstance(item, Box):
        return True
    height = item.size[np.abs(rotation.matrix(item.rotation)[1]).argmax()]
    return bool(height <= max(thickness, min(item.size)) + MIN_PIECE)


# In metres: how far in front of a new gate its switch lies.
_SWITCH_DISTANCE = 2.0
# A face is seen edge on if the cosine between its normal and the line of sight is less than this.
_EDGE_ON = 0.05


@dataclass(frozen=True)
class _Face:
    """A flat face, measured from its corner along `axes`, whose second row points up if the face stands upright."""

    corner: Floats
    axes: Floats
    size: Floats
    # That of the object which it belongs to.
    thickness: float
    # To the middle of a thick wall, where a door stands.
    inward: Floats = field(default_factory=lambda: np.zeros(3))

    @classmethod
    def of(cls, hit: Hit) -> "_Face | None":
        item = hit.item
        if not isinstance(item, Rectangle | Box) or item.role not in SCENERY_ROLES:
            return None
        own, half = rotation.matrix(item.rotation).T, half_size(item)
        # A box that is a wall is cut through its thickness, even when it is seen from above.
        is_wall = hit.normal[1] > 0.99 and np.abs(own[:, 1]) @ half > 2 * half.min()
        through = int(half.argmin() if isinstance(item, Rectangle) or is_wall else np.abs(own @ hit.normal).argmax())
        across = sorted({0, 1, 2} - {through}, key=lambda axis: abs(own[axis, 1]))
        axes = own[across] * np.where(own[across, 1:2] < -1e-9, -1, 1)
        out = own[through] * half[through] * np.sign(own[through] @ hit.normal)
        corner = vector(item.position) + out - half[across] @ axes
        return cls(corner, axes, 2 * half[across], 2 * half[through], -out if is_panel(item) else np.zeros(3))

    @classmethod
    def level_through(cls, point: Floats, grid: float, thickness: float) -> "_Face":
        """The level plane through a point, measured along the grid."""
        reach = (1 - UP) * np.ceil(_MAX_DRAG / grid) * grid
        return cls(np.where(UP > 0, point, np.round(point / grid) * grid) - reach, AXES[::2], 2 * reach[::2], thickness)

    @property
    def normal(self) -> Floats:
        return np.cross(*self.axes)

    @property
    def lies_along_grid(self) -> bool:
        return bool(np.all(np.abs(self.axes[:, ::2]).max(axis=1) > 1 - 1e-9))

    @property
    def is_upright(self) -> bool:
        return bool(self.axes[1] @ UP > 0.99)

    def measure(self, point: Floats) -> Floats:
        return np.clip(self.axes @ (point - self.corner), 0, self.size)

    def ring(self, low: Floats, high: Floats) -> Floats:
        return self.corner + np.array([low, [high[0], low[1]], high, [low[0], high[1]], low]) @ self.axes


def _corners_of(opening: Opening) -> Floats:
    """The lower left and the upper right one."""
    return opening.centre + np.outer([-0.5, 0.5], opening.size @ [opening.direction(0), UP])


class OpeningTool(Tool):
    """A click cuts a doorway in a wall, or a pit of one cell in a floor. A drag cuts any rectangle."""

    def __init__(self, workspace: Workspace, filling: Literal["door", "gate"] | None = None) -> None:
        super().__init__(workspace)
        self._filling, self._with_door = filling, filling is not None
        self._sight = -UP
        advice = "Nothing was cut. Drag across one wall, or across the floor, from corner to corner of the opening."
        self._missed = Proposal(finish=lambda: workspace.said.emit(advice))

    def hover(self, pointer: Pointer) -> Proposal:
        return replace(self.click(pointer), edit=Edit())

    def click(self, pointer: Pointer) -> Proposal:
        opening, self._sight = self._opening_at(pointer) if self._with_door else None, pointer.ray.direction
        if opening and opening.doors(self.document.in_box):
            return Proposal(finish=lambda: self.workspace.said.emit("This doorway has a door already."))
        if (
            self._with_door
            and (doorway := _corners_of(opening) if opening else doorway_at(self.workspace, pointer)) is not None
        ):
            along, rise = (doorway[1] - doorway[0]) * (1 - UP), doorway[1, 1] - doorway[0, 1]
            face = _Face(doorway[0], np.array([unit(along), UP]), vector([float(norm(along)), rise]), 0)
            return self._opening(face, np.zeros(2), face.size)
        if (found := self._face_at(pointer)) is None:
            return NOTHING
        face, spot = found
        if face.is_upright:
            width = min(max(1.0, 2 * self.document.pawn.radius + _SPARE_WIDTH), face.size[0])
            left = min(max(self._snapped(face, spot - width / 2, pointer)[0], 0), face.size[0] - width)
            return self._doorway(face, left, left + width)
        grid = self.workspace.options.snap.grid
        low = np.floor(spot / grid) * grid
        return self._opening(face, low, np.minimum(low + grid, face.size))

    def drag(self, press: Pointer) -> Drag | None:
        if (found := self._face_to_drag_on(press)) is None:
            return None
        wall, on_face = found[0], self._drag_on(found, press)
        if self._with_door or not wall.is_upright or abs(wall.normal @ press.ray.direction) >= _EDGE_ON:
            return on_face
        # From above, a drag from wall to wall begins on one of them, but means the floor.
        floor = self._level_face(press, self.workspace.storeys.height, 0)
        on_floor = self._drag_on(floor, press) if floor else on_face

        def follow(pointer: Pointer) -> Proposal:
            point = pointer.on_level(wall.corner[1])
            is_away = point is not None and abs((point - wall.corner) @ wall.normal) > _AWAY_FROM_WALL
            return (on_floor if is_away else on_face)(pointer)

        return follow

    def _drag_on(self, found: tuple[_Face, Floats], press: Pointer) -> Drag:
        face, start, self._sight = found[0], self._snapped(*found, press), press.ray.direction
        edge_on = abs(face.normal @ press.ray.direction) < _EDGE_ON

        def follow(pointer: Pointer) -> Proposal:
            point = pointer.on_level(face.corner[1]) if edge_on else pointer.on_plane(face.corner, face.normal)
            if point is None:
                return self._missed
            end = self._snapped(face, face.measure(point), pointer)
            low, high = np.minimum(start, end), np.maximum(start, end)
            if face.is_upright and (edge_on or self._with_door or high[1] - low[1] < MIN_PIECE):
                return self._doorway(face, low[0], high[0])
            return self._opening(face, low, high)

        return follow

    def _opening_at(self, pointer: Pointer) -> Opening | None:
        """The opening in a wall that the pointer is in or over, or whose door it is on."""
        hit = self.workspace.target(pointer)
        found = [opening_at(self.workspace, pointer), hit and opening_around(hit.item, self.document.in_box)]
        for opening in openings_of(hit.item) if hit else ():
            found += (
                [opening]
                if hit and abs((hit.point - opening.centre) @ opening.direction(0)) < opening.size[0] / 2
                else []
            )
        return next((opening for opening in found if opening and opening.is_upright), None)

    def _face_at(self, pointer: Pointer) -> tuple[_Face, Floats] | None:
        hit = self.workspace.target(pointer)
        face = _Face.of(hit) if hit else None
        if hit is None or face is None or (self._with_door and not self._has_room_for_a_door(face)):
            return None
        return face, face.measure(hit.point)

    def _has_room_for_a_door(self, face: _Face) -> bool:
        """A lintel, which hangs over the pawn's head, has none."""
        is_overhead = face.corner[1] >= self.workspace.storeys.height + self.document.pawn.height
        return face.is_upright and not (is_overhead and face.size[1] < self.document.pawn.height)

    def _face_to_drag_on(self, press: Pointer) -> tuple[_Face, Floats] | None:
        """A floor may be many pieces, and a cut from wall to wall may well begin beside it."""
        found = self._face_at(press)
        if self._with_door or (found and not found[0].lies_along_grid):
            return found
        height, thickness = (found[0].corner[1], found[0].thickness) if found else (self.workspace.storeys.height, 0)
        return self._level_face(press, height, thickness)

    def _level_face(self, press: Pointer, height: float, thickness: float) -> tuple[_Face, Floats] | None:
        if (point := press.on_level(height)) is None:
            return None
        face = _Face.level_through(point, self.workspace.options.snap.grid, thickness)
        return face, face.measure(point)

    def _snapped(self, face: _Face, spot: Floats, pointer: Pointer) -> Floats:
        snap = self.workspace.snap(pointer)
        snap = snap.on_walls if face.is_upright else snap
        # A thick wall's ends lie off the grid, so an upright face is measured from the world's origin where it can be.
        start = [face.corner @ face.axes[0], 0] if face.thickness and face.is_upright else np.zeros(2)
        return np.clip(np.array([snap.length(value) for value in spot + start]) - start, 0, face.size)

    def _doorway(self, face: _Face, left: float, right: float) -> Proposal:
        """It starts at the working floor where a wall runs on below that."""
        sill = self.workspace.storeys.height - face.corner[1]
        sill = sill if 0 < sill < face.size[1] - self.document.pawn.height else 0.0
        top = sill + max(self.document.pawn.height + _SPARE_HEIGHT, 1.5)
        top = face.size[1] if top > face.size[1] - _MIN_LINTEL else top
        return self._opening(face, vector([left, sill]), vector([right, top]))

    def _opening(self, face: _Face, low: Floats, high: Floats) -> Proposal:
        ring, (width, height) = face.ring(low, high), high - low
        if min(width, height) < MIN_PIECE:
            return self._missed
        # A wall may be two skins with a gap between them, which is any gap too narrow for the pawn.
        reach = min(2 * self.document.pawn.radius - MIN_PIECE, _MAX_WALL_THICKNESS)
        nearby = self.workspace.editable_in_box(ring.min(axis=0) - reach, ring.max(axis=0) + reach)
        if abs(face.normal[1]) > 0.99:
            nearby = [item for item in nearby if _is_flooring(item, face.thickness)]
        edit = hole(nearby, ring[:4], reach)
        color = presets.key_color(self.workspace.options.key_name) if self._filling == "door" else GUIDE
        marks = [
            Fill(fan(ring[:4]), color + "50"),
            Lines(polyline(ring), color, 2.5),
            Label(ring[2], f"{metres(width)} × {metres(height)}"),
        ]
        if not self._with_door:
            return replace(Proposal("Cut hole", edit) if edit else self._missed, marks=marks)
        turn = (0.0, rotation.yaw_along(face.axes[0]), 0.0)
        door = presets.door(
            as_vec3((ring[0] + ring[2]) / 2 + face.inward), turn, (width, height), self.workspace.options.key_name
        )
        # In the wall of a part, each copy gets the door with the opening.
        group = next((item.group for item in edit.put if self.document.groups.copies_around(item.group)), "")
        fillings = [door] if self._filling == "door" else self._gate_and_switch(door, face.normal)
        edit += Edit([self.workspace.on_current_layer(with_field(item, "group", group)) for item in fillings])
        return Proposal(f"Place {self._filling}", edit, select_result=True, marks=marks, finish=self._select_one)

    def _gate_and_switch(self, door: Rectangle, normal: Floats) -> list[LevelObject]:
        """It takes the signal of a switch that works nothing yet. Failing that, it gets a switch on the near side."""
        idle = [wire.sources[0] for wire in wires_of(self.document.wired) if wire.kind == "signal" and not wire.users]
        foot = door.position - UP * door.size[1] / 2
        # From straight above, neither side is nearer to the eye, so it is the side of the start.
        starts = [item.position - foot for item in self.document.with_role("start")]
        towards = starts[0] if starts and abs(self._sight @ normal) < _EDGE_ON else -self._sight
        near_side = normal if towards @ normal >= 0 else -normal
        added = [] if idle else [new_switch(self.workspace, foot + near_side * _SWITCH_DISTANCE)]
        # Signals begin off, so a new switch that turns its own off would do nothing.
        added = [structs.replace(each, action="on") if each.action == "off" else each for each in added]
        switch = min(idle or added, key=lambda item: float(norm(foot - item.position)))
        term, color = NOT * (switch.action != "off") + switch.signal, presets.signal_color(switch.signal)
        gate = structs.replace(
            door, role="solid", key=None, when=(term,), color=color, texture="builtin:metal", texture_size=1.0
        )
        return [gate, *added]

    def _select_one(self) -> None:
        """A new switch is what is moved next, and would lie under an arrow of its gate if that were selected."""
        switches = [item.id for item in self.document.selected if item.role == "switch"]
        self.document.select(switches or [item.id for item in self.document.selected if item.is_door_or_gate])
