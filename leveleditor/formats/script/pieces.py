"""Breaks a level into the pieces that rows can hold, which are rectangles and a start, and lists what is lost.

Whatever this module does not know of gets a warning, so that a new shape or field is never dropped silently.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from msgspec.structs import fields, replace

from leveleditor.formats.script.rows import MIN_SIZE, PAWN, PIXELS_PER_METRE
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, Floats
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.geometry.start import start_of
from leveleditor.geometry.volumes import local_volumes
from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.roles import BUILTIN
from leveleditor.model.settings import Environment, Rules
from leveleditor.model.shapes import DEFAULT_KEY, Back, Box, Cylinder, LevelObject, Marker, Rectangle, Sprite, back_side
from leveleditor.model.words import listed

# A piece becomes one row. It has the id of the object that it is a part of.
Piece = Rectangle | Marker

# A warning names this many objects, so that it fits on a line.
_MAX_NAMED_OBJECTS = 5
# The game counts each row of these roles as one thing.
_SINGLE_ROW_ROLES = ("coin", "key", "finish")
_INHERITED_FIELDS = ("id", "role", "color", "opacity", "gradient", "source")
# Rows hold these fields. Any other that is not at its default gets a warning. Keys and textures are held in part.
_HELD_FIELDS = {*_INHERITED_FIELDS, "position", "rotation", "key", "holes", "size", "radius", "height", "sides", "open"}
# These are what warnings call the other fields, in the order that they are listed. The rest go by their own names.
_FIELD_WORDS = {
    "motion": "motion",
    "collider": "colliders",
    "effect": "effects",
    "glow": "lights",
    "text": "text on signs",
    "texture": "built-in textures",
    "texture_size": "tile sizes",
    "texture_crop": "parts of images",
    "back": "second looks for the backs of rectangles",
    "fragile": "fragility",
    "when": "conditions of gates and bridges",
    "signal": "signals",
    "action": "signals",
    "seconds": "timers",
    "target": "targets of teleporters",
    "launch": "heights of springs",
    "coins": "counts of coins",
    "message": "messages",
    "required": "claims that objects are required",
    "properties": "properties",
    "name": "names",
    "layer": "layers or groups",
    "group": "layers or groups",
    "member": "layers or groups",
    "ignore": "ignored problems",
}
# Each face of a box has a rotation, the axes that its width and height lie along, and a normal.
_Face = tuple[tuple[int, int, int], list[int], Floats]
_FACES: tuple[_Face, ...] = (
    ((0, 0, 0), [0, 1], AXES[2]),
    ((0, 180, 0), [0, 1], -AXES[2]),
    ((0, 90, 0), [2, 1], AXES[0]),
    ((0, -90, 0), [2, 1], -AXES[0]),
    ((-90, 0, 0), [0, 2], AXES[1]),
    ((90, 0, 0), [0, 2], -AXES[1]),
)


class Warnings:
    """Collects a line for each cause, with the ids of the objects that it applies to."""

    def __init__(self) -> None:
        self._ids: dict[str, dict[str, None]] = {}

    def add(self, cause: str, item: LevelObject | None = None) -> None:
        self._ids.setdefault(cause, {}).update({item.id: None} if item else {})

    def lines(self) -> list[str]:
        return [f"{why}: {listed(list(ids), _MAX_NAMED_OBJECTS)}" if ids else why for why, ids in self._ids.items()]


def pieces_of(level: Level, losses: Warnings, key_names: Sequence[str] = (DEFAULT_KEY,)) -> list[Piece]:
    """`key_names` are the names that the game gives its keys anyway, so they are no loss."""
    pieces: list[Piece] = []
    first_start = next((item for item in level.objects if item.role == "start"), None)
    known_keys = set(key_names)
    for item in progress.reporting("Making rows", level.objects, len(level.objects)):
        plain = [item] if item.role in _SINGLE_ROW_ROLES else plain_pieces(item)
        if item is first_start:
            start = start_of(level.objects, level.pawn)
            pieces.append(Marker(id=item.id, position=start.position, rotation=(0, start.yaw, 0), source=item.source))
            if not isinstance(item, Marker):
                losses.add("a start is only a point, so its shape was left out", item)
        elif item.role == "start":
            losses.add("a script has one start, so the others were left out", item)
        elif isinstance(item, Marker):
            losses.add(f"rows have no {item.role} markers, so these were left out", item)
        else:
            pieces += _drawable(item, [face for each in plain for face in _rectangles(each, losses)], losses)
        for what in _lost_from(plain[0], known_keys):
            losses.add(f"rows hold no {what}; written without", item)
    return pieces


def warn_of_settings(level: Level, losses: Warnings) -> None:
    usual = {"pawn": PAWN, "rules": Rules(), "environment": Environment(), "music": "", "properties": None}
    if changed := [name for name, value in usual.items() if getattr(level, name) != value]:
        losses.add(f"rows do not hold the level's {', '.join(changed)}; the game keeps its own")


def _has_builtin_texture(item: LevelObject | Back) -> bool:
    return (item.texture or "").startswith(BUILTIN)


@cache
def _unheld_fields(shape: type[LevelObject]) -> dict[str, Any]:
    """Returns the default of each field of a shape that rows do not hold."""
    # The dimensions of a shape with no case of its own reach the rows through its collision boxes.
    checked = shape if issubclass(shape, Rectangle | Sprite | Box | Cylinder | Marker) else LevelObject
    defaults = {each.name: each.default for each in fields(checked) if each.name not in _HELD_FIELDS}
    return {name: defaults[name] for name in (*_FIELD_WORDS, *defaults) if name in defaults}


def _lost_from(item: LevelObject, known_keys: set[str]) -> Iterator[str]:
    # A row does hold an image file. Without one, tiling and cropping have nothing to apply to and are no further loss.
    has_image = item.texture and not _has_builtin_texture(item)
    exempt = ["texture"] if has_image else ["texture_size", "texture_crop"]
    if isinstance(item, Box):  # Each face is a row, with a look of its own.
        exempt.append("back")
    for name, default in _unheld_fields(type(item)).items():
        if getattr(item, name) != default and name not in exempt:
            yield _FIELD_WORDS.get(name, name.replace("_", " "))
    if item.holes:
        yield "holes in what the game counts as one row"
    if item.back and _has_builtin_texture(item.back):
        yield _FIELD_WORDS["texture"]
    if not known_keys.issuperset(item.key_names):
        yield "key names"


def _drawable(item: LevelObject, rectangles: list[Rectangle], losses: Warnings) -> list[Rectangle]:
    large = [each for each in rectangles if min(each.size) * PIXELS_PER_METRE >= MIN_SIZE]
    if len(large) < len(rectangles):
        losses.add(f"faces under {MIN_SIZE:g} px wide were left out", item)
    if item.texture and item.gradient and not _has_builtin_texture(item):
        losses.add("a row has an image or a gradient, so the gradient was left out", item)
    return [replace(each, texture=None) if _has_builtin_texture(each) else each for each in large]


def _rectangles(item: LevelObject, losses: Warnings) -> Iterator[Rectangle]:
    if isinstance(item, Rectangle):
        yield item
        return
    volumes = local_volumes([item], PAWN, colliders=False)
    if isinstance(item, Sprite):
        losses.add("rows do not face the camera, so sprites became upright rectangles", item)
        yield _rectangle(replace(item, rotation=(0, item.rotation[1], 0)), np.zeros(3), AXES, item.size)
    elif item.role in _SINGLE_ROW_ROLES:
        losses.add(f"the game counts each row as one {item.role}, so these became one rectangle each", item)
        low, high = (corner[0] for corner in volumes.owner_bounds())
        angles, spans, _ = max(_FACES[::2], key=lambda face: round(np.prod((high - low)[face[1]]), 6))
        yield _rectangle(item, (low + high) / 2, rotation.matrix(angles), (high - low)[spans])
    elif isinstance(item, Cylinder):
        yield from _cylinder_sides(item)
        if not item.open:  # Its collision boxes cover each end exactly.
            yield from _box_faces(item, volumes, _FACES[4:])
    elif volumes.radius.any() or not len(volumes):
        losses.add(f"a {item.shape.replace('_', ' ')} cannot be made of rectangles, so these were left out", item)
    else:
        yield from _box_faces(item, volumes, _FACES)


def _box_faces(item: LevelObject, boxes: Volumes, faces: Sequence[_Face]) -> Iterator[Rectangle]:
    for centre, axes, half in zip(boxes.centre, boxes.axes, boxes.half, strict=True):
        # A flat box is one rectangle.
        own_faces = faces if half.all() else [face for face in faces[::2] if half[face[1]].all()]
        for angles, spans, normal in own_faces:
            face = _rectangle(
                back_side(item) if normal[2] < 0 else item,
                centre + axes @ (normal * half),
                axes @ rotation.matrix(angles),
                2 * half[spans],
            )
            if item.gradient and normal[1]:  # A top or a bottom lies at one end of the gradient.
                face = replace(face, color=item.color if normal[1] > 0 else item.gradient, gradient=None)
            yield face


def _cylinder_sides(item: Cylinder) -> Iterator[Rectangle]:
    half_angle = np.pi / item.sides
    size = 2 * item.radius * np.sin(half_angle), item.height
    for side in range(item.sides):
        axes = rotation.matrix((0, (side + 0.5) * 360 / item.sides, 0))
        yield _rectangle(item, axes[:, 2] * item.radius * np.cos(half_angle), axes, size)


def _rectangle(item: LevelObject, centre: Floats, axes: Floats, size: Sequence[float] | Floats) -> Rectangle:
    """Makes a piece from a rectangle that is given in the object's own frame."""
    frame = rotation.matrix(item.rotation)
    return Rectangle(
        position=tuple(frame @ centre + item.position),
        rotation=tuple(rotation.angles(frame @ axes)),
        size=(max(size[0], 1e-6), max(size[1], 1e-6)),
        texture=item.texture,
        **{field: getattr(item, field) for field in _INHERITED_FIELDS},
    )
