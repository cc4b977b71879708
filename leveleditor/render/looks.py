"""Turns objects into rows of vertex data, sorted by how they are drawn."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from leveleditor.editing.operations.appearance import has_image
from leveleditor.formats.images import paint_of, placeholder_tint
from leveleditor.geometry.arrays import UP, Floats, Ints, stacked
from leveleditor.geometry.meshes import BILLBOARD, CUBE, QUAD, MeshKey, mesh_and_scale
from leveleditor.geometry.volumes import frames, volumes_of
from leveleditor.model.presets import PICTURED_ROLES
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import BUILTIN, WHOLE_IMAGE, LevelObject, Marker
from leveleditor.render.assets import Assets
from leveleditor.render.gl import Records

# As object.vert reads them.
ROW = np.dtype(
    [
        ("centre", "f4", 3),
        ("right", "f4", 3),
        ("up", "f4", 3),
        ("scale", "f4", 4),
        ("color", "u1", 4),
        ("foot", "u1", 4),
        ("tiling", "f4", 4),
        ("slot", "u4"),
    ]
)
# As object.frag numbers them: stripes, chequer, keyhole, glow.
_PATTERNS = {"hazard": 1, "finish": 2, "door": 3, "coin": 4, "key": 4}
_FORMS = {BILLBOARD: ("BILLBOARD",), QUAD: ("PLANAR", "SHEET"), CUBE: ("PLANAR",)}
BADGE_SIZE = 0.5
_MARKER_OPACITY = 0.45
_WHITE = "#ffffff"


class Look(NamedTuple):
    """What objects must share to be drawn in one call."""

    mesh: MeshKey
    texture: str = ""
    style: str = ""
    blended: bool = False
    cutout: bool = False

    @property
    def defines(self) -> tuple[str, ...]:
        is_ring = self.mesh[0] == "cylinder" and self.mesh[2]
        switches = {"TEXTURED": self.texture, "BLENDED": self.blended, "CUTOUT": self.cutout, "RING": is_ring}
        wanted = [name for name, is_on in {**switches, self.style: self.style}.items() if is_on]
        return *_FORMS.get(self.mesh, ("ROUND",)), *wanted


@lru_cache(maxsize=4096)
def rgba(color: str, alpha: int = 255) -> bytes:
    """#rrggbb, or #rrggbbaa with its own alpha, as four bytes."""
    return (bytes.fromhex(color[1:]) + bytes([alpha]))[:4]


def _surface(item: LevelObject, mesh: MeshKey, assets: Assets) -> tuple[Look, bytes]:
    """The look, and eight bytes: the colour at the top, then at the bottom."""
    top = paint_of(item)
    bottom, texture = item.gradient or top, assets.texture(item.texture) if item.texture else None
    if item.texture and not texture:
        top = bottom = placeholder_tint(item.texture)
    elif has_image(item):
        top = bottom = _WHITE
    opacity = item.opacity * (_MARKER_OPACITY if isinstance(item, Marker) else 1)
    pattern = _PATTERNS.get(item.role, 0) if not texture or item.role == "door" else 0
    style = "WAVE" if item.effect else "PATTERN" if pattern else ""
    blended = opacity < 1 or bool(item.effect) or bool(texture and texture.is_translucent)
    look = Look(
        mesh, item.texture or "" if texture else "", style, blended, bool(texture and texture.is_cutout) and not blended
    )
    return look, rgba(top, round(opacity * 255)) + rgba(bottom, pattern)


def rows_by_look(
    objects: Sequence[LevelObject], slots: Ints, origin: Floats, pawn: Pawn, assets: Assets
) -> dict[Look, Records]:
    members: defaultdict[Look, list[int]] = defaultdict(list)
    surfaces: dict[tuple[object, ...], tuple[Look, bytes]] = {}
    scales, colors, badged = [], [], []
    for row, item in enumerate(objects):
        mesh, scale = mesh_and_scale(item, pawn)
        key = (mesh, item.color, item.role, item.key, item.opacity, item.gradient, item.texture, item.effect)
        look, color = surfaces.get(key) or surfaces.setdefault(key, _surface(item, mesh, assets))
        members[look].append(row)
        scales.append(scale)
        colors.append(color)
        # A pickup with a picture of its own says what it is.
        if item.role in PICTURED_ROLES and not (look.texture and item.role in ("coin", "key")):
            badged.append(row)
    position, axes = frames(objects)
    tile = np.array([item.texture_size or 0.0 for item in objects])[:, None]
    rows = np.zeros(len(objects), ROW)
    rows["centre"], rows["right"], rows["up"], rows["slot"] = position - origin, axes[:, :, 0], axes[:, :, 1], slots
    rows["scale"][:, :3] = stacked(scales, 3)
    rows["color"], rows["foot"] = np.frombuffer(b"".join(colors), np.uint8).reshape(-1, 2, 4).transpose(1, 0, 2)
    rows["tiling"] = np.hstack([np.einsum("ni,nij->nj", position, axes) / np.where(tile, tile, 1) % 1, tile])
    for row, item in enumerate(objects):
        if item.texture and not item.texture_size:
            left, bottom, right, top = item.texture_crop or WHOLE_IMAGE
            rows["tiling"][row] = left, bottom, right - left, bottom - top
    found = {look: rows[chosen] for look, chosen in members.items()}
    for role in {objects[row].role for row in badged}:
        chosen = [row for row in badged if objects[row].role == role]
        look = Look(BILLBOARD, BUILTIN + role, cutout=True)
        badges = _badges([objects[row] for row in chosen], slots[chosen], origin, pawn)
        found[look] = np.concatenate([found[look], badges]) if look in found else badges
    return found


def _badges(objects: Sequence[LevelObject], slots: Ints, origin: Floats, pawn: Pawn) -> Records:
    """The icon of each object's role, floating over it."""
    low, high = volumes_of(objects, pawn, colliders=False).owner_bounds()
    rows = np.zeros(len(objects), ROW)
    rows["centre"] = (low + high) / 2 + UP * ((high - low) / 2 + 0.6 * BADGE_SIZE) - origin
    rows["right"], rows["up"], rows["scale"], rows["slot"] = (1, 0, 0), UP, (BADGE_SIZE, BADGE_SIZE, 1, 0), slots
    rows["tiling"] = 0, 0, 1, -1
    rows["color"] = rows["foot"] = [list(rgba(paint_of(item))) for item in objects]
    return rows
