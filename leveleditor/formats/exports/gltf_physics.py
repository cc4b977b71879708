"""Bodies, colliders and triggers, as the extensions OMI_physics_body and OMI_physics_shape have them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leveleditor.formats.exports.baked import DIRECTION_DECIMALS, rounded
from leveleditor.formats.exports.gltf_file import Entry, GltfFile
from leveleditor.geometry.arrays import Floats, Ints, dot, matmul
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.ramps import step_ramps
from leveleditor.geometry.rotation import quaternions
from leveleditor.geometry.volumes import frames, local_volumes, volumes_of
from leveleditor.model.level import Level
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import Cylinder, LevelObject
from leveleditor.model.values import ZERO

BODY = "OMI_physics_body"
UNTURNED = [0, 0, 0, 1]
# In metres. An engine needs some thickness, which a rectangle lacks.
_LEAST_SIZE = 0.01
# In metres. A door's trigger reaches this far past it, so that the door opens before it stops anyone.
_DOOR_REACH = 0.1
# A closed cylinder with this many sides is one round shape, and not a fan of boxes.
_ROUND_SIDES = 24


class _Shape(NamedTuple):
    name: str
    centre: list[float]
    turn: list[float]
    half: list[float]
    radius: float


def placement(position: list[float], turn: list[float]) -> Entry:
    return ({"translation": position} if any(position) else {}) | ({"rotation": turn} if turn != UNTURNED else {})


def _shapes(name: str, volumes: Volumes) -> Iterator[tuple[int, _Shape]]:
    turns = rounded(quaternions(volumes.axes), DIRECTION_DECIMALS)
    columns = rounded(volumes.centre), turns, rounded(volumes.half), rounded(volumes.radius)
    for owner, *fields in zip(volumes.owner.tolist(), *columns, strict=True):
        yield owner, _Shape(name, *fields)


def _ramps(level: Level) -> Volumes:
    """Each is in the frame of its owner."""
    rows: Ints = np.flatnonzero([item.is_fixed_solid for item in level.objects])
    ramps = step_ramps(volumes_of([level.objects[row] for row in rows.tolist()], level.pawn), level.pawn)
    positions, axes = frames([level.objects[row] for row in rows[ramps.owner].tolist()])
    inverse: Floats = axes.transpose(0, 2, 1)
    centres = dot(inverse, (ramps.centre - positions)[:, None])
    return replace(ramps, centre=centres, axes=matmul(inverse, ramps.axes), owner=rows[ramps.owner])


class Physics:
    def __init__(self, file: GltfFile, level: Level) -> None:
        self._file, self._objects = file, level.objects
        self._shapes: defaultdict[int, list[_Shape]] = defaultdict(list)
        for name, volumes in (("Shape", local_volumes(level.objects, level.pawn)), ("Ramp", _ramps(level))):
            for owner, shape in _shapes(name, volumes):
                self._shapes[owner].append(shape)
        moving = [row for row, item in enumerate(level.objects) if item.motion and item.blocks]
        self._in_world: defaultdict[int, list[_Shape]] = defaultdict(list)
        for owner, shape in _shapes("Shape", volumes_of([level.objects[row] for row in moving], level.pawn)):
            self._in_world[moving[owner]].append(shape)

    def children_of(self, row: int) -> list[int]:
        """Returns the nodes that go under an object's own: its body if that stands still, and its trigger."""
        item, found = self._objects[row], []
        if item.blocks and not item.motion:
            shapes = self._shape_nodes(item, self._shapes[row], "collider")
            found += self._node("Body", shapes, {"motion": {"type": "static"}})
        if (ROLES[item.role].acts and item.role != "arrival") or item.message:
            shapes = self._shape_nodes(item, self._shapes[row], "trigger", _DOOR_REACH * item.blocks)
            found += self._node("Trigger", shapes, {"trigger": {"nodes": shapes}})
        return found

    def moving_body(self, row: int, name: str, own_node: int) -> int:
        """An engine moves a body only when the body itself is animated, so this one goes over the object's node."""
        shapes = self._shape_nodes(self._objects[row], self._in_world[row], "collider")
        return self._node(f"{name} Body", [own_node, *shapes], {"motion": {"type": "kinematic"}})[0]

    def _node(self, name: str, children: list[int], body: Entry) -> list[int]:
        if not children:  # Holes may take the whole of an object.
            return []
        self._file.extensions_used.add(BODY)
        return [self._file.add("nodes", {"name": name, "children": children, "extensions": {BODY: body}})]

    def _shape_nodes(self, item: LevelObject, shapes: list[_Shape], use: str, margin: float = 0.0) -> list[int]:
        described = [(shape, _described(shape, margin)) for shape in shapes]
        if (
            isinstance(item, Cylinder)
            and item.sides >= _ROUND_SIDES
            and not (item.open or item.collider or item.motion)
        ):
            cylinder = {"type": "cylinder", "cylinder": {"radius": item.radius + margin, "height": item.height}}
            ramps = [each for each in described if each[0].name == "Ramp"]
            described = [(_Shape("Shape", list(ZERO), list(UNTURNED), [], 0), cylinder), *ramps]
        nodes = []
        for shape, entry in described:
            extension = {BODY: {use: {"shape": self._file.shared("shapes", repr(entry), entry.copy)}}}
            node = {"name": shape.name, **placement(shape.centre, shape.turn), "extensions": extension}
            nodes.append(self._file.add("nodes", node))
        return nodes


def _described(shape: _Shape, margin: float) -> Entry:
    if not shape.radius:
        return {
            "type": "box",
            "box": {"size": [round(max(2 * each, _LEAST_SIZE) + 2 * margin, 6) for each in shape.half]},
        }
    radius = round(shape.radius + margin, 6)
    if not shape.half[1]:
        return {"type": "sphere", "sphere": {"radius": radius}}
    return {"type": "capsule", "capsule": {"radius": radius, "height": round(2 * (shape.half[1] + radius), 6)}}
