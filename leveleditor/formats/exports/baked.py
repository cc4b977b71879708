"""Writes `baked`: JSON for a game that wants no maths."""

import base64
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from leveleditor.formats.exports.baked_records import (
    BAKED_SHAPES,
    BakedBack,
    BakedLevel,
    BakedMotion,
    Bounds,
    Rules,
    Start,
    Volume,
)
from leveleditor.formats.exports.surfaces import Mapping, mapping_of, texture_coordinates, tile_phases, tints_of
from leveleditor.formats.exports.writer import Job
from leveleditor.formats.images import builtin_textures
from leveleditor.formats.texture_paths import textures_of
from leveleditor.geometry.arrays import Floats, norm
from leveleditor.geometry.meshes import CUBE
from leveleditor.geometry.motion import Motions, route
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.geometry.rotation import quaternions
from leveleditor.geometry.shapes import GEOMETRIES, back_mesh, mesh_and_scale
from leveleditor.geometry.start import start_of
from leveleditor.geometry.volumes import frames, volumes_of
from leveleditor.model.level import Level
from leveleditor.model.progress import reporting
from leveleditor.model.settings import KILL_DEPTH
from leveleditor.model.shapes import SHAPES, WHOLE_IMAGE, LevelObject, Motion, Rectangle, back_side
from leveleditor.model.values import DECIMALS

# Directions keep more decimals than lengths, since they get multiplied by them.
DIRECTION_DECIMALS = 9
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
# All other fields of the model are copied as they are.
_WORKED_OUT = ("texture", "texture_crop", "key", "motion", "source", "id", "back", "holes")
_COPIED = {
    name: ("blocks", *(field for field in kind.__struct_fields__ if field not in _WORKED_OUT))
    for name, kind in SHAPES.items()
}
# Bounds the memory that a very large level takes as Python lists.
_OBJECTS_AT_ONCE = 8192


def rounded(values: Floats, decimals: int = DECIMALS) -> Any:
    """As lists, without the last digits, in which machines differ, and without -0."""
    return (np.round(values, decimals) + 0.0).tolist()


def write(job: Job) -> bytes:
    """One line for each field of the level, and one for each object."""
    fields = asdict(head_of(job.level))
    del fields["objects"]
    fields["images"] = {
        texture: "data:image/png;base64," + base64.b64encode(builtin_textures()[texture].read_bytes()).decode()
        for texture in textures_of(job.level.objects)
        if texture in builtin_textures() and texture not in job.texture_names
    }
    encode, objects = msgspec.json.encode, job.level.objects
    baked = (
        item
        for first in range(0, len(objects), _OBJECTS_AT_ONCE)
        for item in _baked(objects[first : first + _OBJECTS_AT_ONCE], job)
    )
    lines = b",".join(b"\n    " + encode(item) for item in reporting("Baking objects", baked, len(objects)))
    head = b"".join(b'  "%s": %s,\n' % (name.encode(), encode(value)) for name, value in fields.items())
    return b'{\n%s  "objects": [%s\n  ]\n}\n' % (head, lines)


def head_of(level: Level) -> BakedLevel:
    """All but the objects and the images."""
    objects, rules = level.objects, level.rules
    low, high = volumes_of(objects, level.pawn, colliders=False).bounds()
    met = volumes_of(objects, level.pawn).bounds()[0] if any(item.collider for item in objects) else low
    movers = [item for item in objects if item.motion and item.blocks]
    sunk = volumes_of(movers, level.pawn).owner_bounds()[0][:, 1] + Motions([item.motion for item in movers]).low[:, 1]
    depth = rounded(sunk.min(initial=met[:, 1].min() if objects else 0.0) - KILL_DEPTH)
    start = start_of(objects, level.pawn)
    return BakedLevel(
        name=level.name,
        pawn=level.pawn,
        rules=Rules(**asdict(rules) | ({"kill_height": depth} if rules.kill_height is None else {})),
        environment=level.environment,
        music=level.music,
        start=Start(position=start.position, yaw=start.yaw),
        bounds=Bounds(min=rounded(low.min(axis=0)), max=rounded(high.max(axis=0))) if objects else None,
        storeys=level.storeys,
        layers=sorted({item.layer for item in objects} - {""}),
        groups=level.groups,
        properties=level.properties,
        images={},
        objects=[],
    )


def _baked(wholes: tuple[LevelObject, ...], job: Job) -> Iterator[Any]:
    pawn = job.level.pawn
    pieces = [(whole, number, piece) for whole in wholes for number, piece in enumerate(plain_pieces(whole), 1)]
    objects = tuple(piece for _, _, piece in pieces)
    positions, axes = frames(objects)
    columns = np.zeros((len(objects), 4, 4))
    columns[:, :3, :3], columns[:, 3, :3], columns[:, 3, 3] = axes.transpose(0, 2, 1), positions, 1
    matrices, turns = rounded(columns.reshape(-1, 16), DIRECTION_DECIMALS), _quaternions(axes)
    low, high = map(rounded, volumes_of(objects, pawn, colliders=False).owner_bounds())
    sizes = np.array([item.size if isinstance(item, Rectangle) else (0, 0) for item in objects])
    corners = rounded(positions[:, None] + (_CORNERS * sizes[:, None]) @ columns[:, :2, :3])
    volumes, phases, uv_ranges = _volumes(objects, job.level), tile_phases(objects, positions, axes), cache(_uv_ranges)
    for row, (whole, number, item) in enumerate(pieces):
        fields = {name: getattr(item, name) for name in _COPIED[item.shape]}
        if item is not whole and whole.collider:  # The collider is cut in its own way, so the first piece has it all.
            volumes[row] = _volumes((whole,), job.level)[0] if number == 1 else []
        if isinstance(item, Rectangle):
            fields.update(corners=corners[row], normal=matrices[row][8:11])
        yield BAKED_SHAPES[item.shape](
            id=item.id if item is whole else f"{whole.id}#{number}",
            part_of=None if item is whole else whole.id,
            back=_baked_back(item, job) if item.back else None,
            quaternion=turns[row],
            matrix=matrices[row],
            bounds=Bounds(min=low[row], max=high[row]),
            volumes=volumes[row],
            tints=tints_of(item),
            texture=job.texture_names.get(item.texture, item.texture) if item.texture else None,
            texture_crop=item.texture_crop or WHOLE_IMAGE,
            uv_ranges=uv_ranges(mapping_of(item, *GEOMETRIES[type(item)].mesh(item, pawn), phases[row]))
            if item.texture
            else [],
            key=item.key if item.key is not None else next(iter(item.key_names), None),
            keys=item.key_names,
            motion=baked_motion(item, item.motion) if item.motion else None,
            **fields,
        )


def _baked_back(item: LevelObject, job: Job) -> BakedBack:
    back = back_side(item)
    scale, phase = mesh_and_scale(item, job.level.pawn)[1], tile_phases([back], *frames([back]))[0]
    return BakedBack(
        color=back.color,
        tint=tints_of(back)[0],
        texture=back.texture and job.texture_names.get(back.texture, back.texture),
        texture_size=back.texture_size,
        uv_range=_uv_ranges(mapping_of(back, back_mesh(item), scale, phase))[0],
    )


def _quaternions(axes: Floats) -> Any:
    return rounded(quaternions(axes), DIRECTION_DECIMALS)


def _volumes(objects: tuple[LevelObject, ...], level: Level) -> list[list[Volume]]:
    volumes = volumes_of(objects, level.pawn)
    axes = rounded(volumes.axes.transpose(0, 2, 1), DIRECTION_DECIMALS)
    arrays = rounded(volumes.centre), _quaternions(volumes.axes), axes, rounded(volumes.half), rounded(volumes.radius)
    every = [
        Volume(centre=centre, quaternion=quaternion, axes=frame, half_size=half, radius=radius)
        for centre, quaternion, frame, half, radius in zip(*arrays, strict=True)
    ]
    return [every[first:last] for first, last in pairwise(np.searchsorted(volumes.owner, np.arange(len(objects) + 1)))]


def _uv_ranges(mapping: Mapping) -> Any:
    """What the texture coordinates span on each face of a box, or over all of any other shape."""
    faces = texture_coordinates(mapping).reshape(6 if mapping[0] == CUBE else 1, -1, 2)
    return rounded(np.hstack([faces.min(axis=1), faces.max(axis=1)]))


def baked_motion(item: LevelObject, motion: Motion) -> BakedMotion:
    points = route(motion) + item.position
    length, rests = float(norm(np.diff(points, axis=0)).sum()), len(points) - (motion.mode != "restart")
    seconds = length / motion.speed + rests * motion.pause if motion.speed and length else 0.0
    return BakedMotion(**asdict(motion), points=rounded(points), seconds=round(seconds, DECIMALS))
