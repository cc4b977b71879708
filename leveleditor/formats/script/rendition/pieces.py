"""Breaks a level into what rows can hold, rectangles and a start, and lists what they cannot."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from leveleditor.formats.script.rows import PAWN, PIXELS_PER_METRE, SMALLEST_SIZE
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, Floats
from leveleditor.geometry.start import start_of
from leveleditor.geometry.volumes import local_volumes
from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.settings import Environment, Rules
from leveleditor.model.shapes import BUILTIN, DEFAULT_KEY, Box, Cylinder, LevelObject, Marker, Rectangle, Sprite
from leveleditor.model.words import listed

# A piece has the id of its object.
Piece = Rectangle | Marker

_MOST_NAMED = 5
# The game counts a row of these as one thing.
_SINGLE_ROLES = ("coin", "key", "finish")
_KEPT_FIELDS = ("id", "role", "color", "opacity", "gradient", "texture", "source")
# The turn of each face of a box, the axes that its width and height lie along, and the way that it faces.
_FACES = (
    ((0, 0, 0), 0, 1, AXES[2]),
    ((0, 180, 0), 0, 1, -AXES[2]),
    ((0, 90, 0), 2, 1, AXES[0]),
    ((0, -90, 0), 2, 1, -AXES[0]),
    ((-90, 0, 0), 0, 2, AXES[1]),
    ((90, 0, 0), 0, 2, -AXES[1]),
)
_UNWRITABLE: dict[str, Callable[[LevelObject], object]] = {
    "motion": lambda item: item.motion,
    "colliders": lambda item: item.collider,
    "effects": lambda item: item.effect,
    "built-in textures": lambda item: item.texture and item.texture.startswith(BUILTIN),
    "tile sizes": lambda item: item.texture_size and item.texture and not item.texture.startswith(BUILTIN),
    "parts of images": lambda item: item.texture_crop and item.texture and not item.texture.startswith(BUILTIN),
    "fragility": lambda item: item.fragile,
    "properties": lambda item: item.properties is not None,
    "names": lambda item: item.name,
    "layers or groups": lambda item: item.layer or item.group,
    "ignored problems": lambda item: item.ignore,
}


class Losses:
    """What rows could not express, and what they did but the game may not: a line for each cause."""

    def __init__(self) -> None:
        self._lost: dict[str, dict[str, None]] = {}
        self._doubted: dict[str, dict[str, None]] = {}

    def add(self, cause: str, item: LevelObject | None = None) -> None:
        self._lost.setdefault(cause, {}).update({item.id: None} if item else {})

    def caution(self, cause: str, item: LevelObject | None = None) -> None:
        self._doubted.setdefault(cause, {}).update({item.id: None} if item else {})

    def lines(self) -> list[str]:
        return [_line(cause, list(ids)) for cause, ids in self._lost.items()]

    def cautions(self) -> list[str]:
        return [_line(cause, list(ids)) for cause, ids in self._doubted.items()]


def _line(cause: str, ids: list[str]) -> str:
    return f"{cause}: {listed(ids, _MOST_NAMED)}" if ids else cause


def pieces_of(level: Level, losses: Losses, key_names: Sequence[str] = (DEFAULT_KEY,)) -> list[Piece]:
    """`key_names` are those that the game gives its keys anyway."""
    pieces: list[Piece] = []
    starts = [item for item in level.objects if item.role == "start"]
    known_keys = set(key_names)
    for item in progress.reporting("Making rows", level.objects, len(level.objects)):
        if starts and item is starts[0]:
            start = start_of(level.objects, level.pawn)
            pieces.append(Marker(id=item.id, position=start.position, rotation=(0, start.yaw, 0), source=item.source))
            if not isinstance(item, Marker):
                losses.add("a start is only a point, so its shape was left out", item)
        elif item.role == "start":
            losses.add("a script has one start, so the others were left out", item)
        elif isinstance(item, Marker):
            losses.add("rows have no checkpoint markers, so these were left out", item)
        else:
            pieces += _drawable(item, list(_rectangles(item, losses)), losses)
        for what in (what for what, has in _UNWRITABLE.items() if has(item)):
            losses.add(f"rows hold no {what}; written without", item)
        if not known_keys.issuperset(item.key_names):
            losses.add("rows hold no key names; written without", item)
    return pieces


def note_settings(level: Level, losses: Losses) -> None:
    usual = {"pawn": PAWN, "rules": Rules(), "environment": Environment(), "properties": None}
    if changed := [name for name, value in usual.items() if getattr(level, name) != value]:
        losses.add(f"rows do not hold the level's {', '.join(changed)}; the game keeps its own")


def _drawable(item: LevelObject, rectangles: list[Rectangle], losses: Losses) -> list[Rectangle]:
    large = [each for each in rectangles if min(each.size) * PIXELS_PER_METRE >= SMALLEST_SIZE]
    if len(large) < len(rectangles):
        losses.add(f"faces under {SMALLEST_SIZE:g} px wide were left out", item)
    if item.texture and item.texture.startswith(BUILTIN):
        return [replace(each, texture=None) for each in large]
    if item.texture and item.gradient:
        losses.add("a row has an image or a gradient, so the gradient was left out", item)
    return large


def _rectangles(item: LevelObject, losses: Losses) -> Iterator[Rectangle]:
    if isinstance(item, Rectangle):
        yield item
    elif isinstance(item, Sprite):
        losses.add("rows do not face the camera, so sprites became upright rectangles", item)
        yield _face(replace(item, rotation=(0, item.rotation[1], 0)), np.zeros(3), AXES, item.size)
    elif item.role in _SINGLE_ROLES:
        losses.add(f"the game counts each row as one {item.role}, so these became one rectangle each", item)
        low, high = (corner[0] for corner in local_volumes([item], PAWN, colliders=False).owner_bounds())
        turn, across, up, _ = max(_FACES[::2], key=lambda face: round(np.prod((high - low)[list(face[1:3])]), 6))
        yield _face(item, (low + high) / 2, rotation.matrix(turn), (high - low)[[across, up]])
    elif isinstance(item, Box):
        yield from _box_faces(item, np.zeros(3), AXES, np.array(item.size), _FACES)
    elif isinstance(item, Cylinder):
        yield from _cylinder_faces(item)
    else:
        losses.add(f"a {item.shape.replace('_', ' ')} cannot be made of rectangles, so these were left out", item)


def _box_faces(
    item: LevelObject,
    centre: Floats,
    axes: Floats,
    size: Floats,
    faces: Sequence[tuple[tuple[int, ...], int, int, Floats]],
) -> Iterator[Rectangle]:
    for turn, across, up, outward in faces:
        face = _face(item, centre + axes @ (outward * size / 2), axes @ rotation.matrix(turn), size[[across, up]])
        if item.gradient and outward[1]:  # a top or a bottom lies at one end of the gradient
            face = replace(face, color=item.color if outward[1] > 0 else item.gradient, gradient=None)
        yield face


def _cylinder_faces(item: Cylinder) -> Iterator[Rectangle]:
    half_angle = np.pi / item.sides
    for side in range(item.sides):
        axes = rotation.matrix((0, (side + 0.5) * 360 / item.sides, 0))
        size = 2 * item.radius * np.sin(half_angle), item.height
        yield _face(item, axes[:, 2] * item.radius * np.cos(half_angle), axes, size)
    if not item.open:  # the boxes that make its volume cover each end exactly
        fan = local_volumes([item], PAWN, colliders=False)
        for centre, axes, half in zip(fan.centre, fan.axes, fan.half, strict=True):
            yield from _box_faces(item, centre, axes, 2 * half, _FACES[4:])


def _face(item: LevelObject, centre: Floats, axes: Floats, size: Sequence[float] | Floats) -> Rectangle:
    """A rectangle given in the object's own frame."""
    turn = rotation.matrix(item.rotation)
    return Rectangle(
        position=tuple(turn @ centre + item.position),
        rotation=tuple(rotation.angles(turn @ axes)),
        size=(max(size[0], 1e-6), max(size[1], 1e-6)),
        **{field: getattr(item, field) for field in _KEPT_FIELDS},
    )
