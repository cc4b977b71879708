"""Changing objects' fields, where one field bears on others."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from leveleditor.editing.edit import with_field
from leveleditor.geometry.arrays import as_vec3
from leveleditor.geometry.volumes import local_volumes
from leveleditor.model import values
from leveleditor.model.presets import is_picture
from leveleditor.model.roles import (
    BUILTIN,
    LOCKED_ROLES,
    MARKER_ROLES,
    ROLES,
    Role,
)
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import DEFAULT_COLOR, Back, Collider, LevelObject, Marker, with_changes

# In metres: the tile size that the built-in surfaces are drawn for.
_BUILTIN_TILE = 2.0
_COLORS = values.Memoized(values.color, "color")


def has_image(item: LevelObject) -> bool:
    return item.texture is not None and not item.texture.startswith(BUILTIN)


def painted(objects: Sequence[LevelObject], color: str) -> list[LevelObject]:
    return [with_paint(item, color) for item in objects]


def with_paint(item: LevelObject, color: str) -> LevelObject:
    """An image would hide the paint, so it comes off; a built-in texture takes the colour, and stays."""
    if item.texture and has_image(item):
        return replace(item, color=color, texture=None, texture_size=None, texture_crop=None)
    return with_field(item, "color", _COLORS[color])


def with_role(item: LevelObject, role: Role) -> LevelObject:
    """Drops what the new role cannot have. An object that has only its old role's colour takes the new one's."""
    if isinstance(item, Marker):
        return replace(item, role=role) if role in MARKER_ROLES else item
    if ROLES[role].only_on_markers:
        return item
    fields: dict[str, Any] = {"role": role, "fragile": item.fragile and ROLES[role].may_be_fragile}
    if role not in LOCKED_ROLES:
        fields["key"] = next(iter(item.key_names), None) if ROLES[role].key else None
    if item.color in (DEFAULT_COLOR, ROLES[item.role].color):
        fields["color"] = ROLES[role].color
    return with_changes(item, **fields)


def with_texture(item: LevelObject, texture: str | None) -> LevelObject:
    """A built-in surface starts out tiled, and a built-in picture stretched; an image goes on as the last one was."""
    if texture is None or is_picture(texture):
        return replace(item, texture=texture, texture_size=None, texture_crop=None)
    size = item.texture_size or (_BUILTIN_TILE if texture.startswith(BUILTIN) else None)
    return replace(item, texture=texture, texture_size=size)


def paint_on(item: LevelObject) -> Back:
    """Its colour and its texture, in the form that a back has."""
    return Back(color=item.color, texture=item.texture, texture_size=item.texture_size)


def with_finish(item: LevelObject, color: str | None, texture: str | None) -> LevelObject:
    """With the colour and the texture that are chosen. A texture of "" takes the old one off."""
    item = with_paint(item, color) if color else item
    return item if texture is None or isinstance(item, Marker) else with_texture(item, texture or None)


def look_of(item: LevelObject) -> str | None:
    """What selecting by colour compares: the colour, or the image that hides it."""
    return None if isinstance(item, Marker) else item.texture if has_image(item) else item.color


def fitted_collider(item: LevelObject, pawn: Pawn) -> Collider:
    """The box round the object's shape, in its own frame."""
    low, high = (corner[0] for corner in local_volumes([replace(item, holes=())], pawn, colliders=False).owner_bounds())
    return Collider(size=as_vec3(high - low), offset=as_vec3((high + low) / 2))
