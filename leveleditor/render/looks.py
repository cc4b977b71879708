"""Turns objects into rows of vertex data, sorted by how they are drawn."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple, Protocol

import numpy as np
from PIL import Image

from leveleditor.core.records import Records
from leveleditor.editing.operations.appearance import has_image
from leveleditor.formats.images import placeholder_tint
from leveleditor.geometry import panels
from leveleditor.geometry.arrays import UP, Floats, Ints, stacked
from leveleditor.geometry.meshes import BILLBOARD, CUBE, MeshKey, cylinder
from leveleditor.geometry.shapes import back_mesh, mesh_and_scale
from leveleditor.geometry.volumes import frames, volumes_of
from leveleditor.model.presets import ink_on, mixed, paint_of
from leveleditor.model.roles import (
    BUILTIN,
    ROLES,
)
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import WHOLE_IMAGE, LevelObject, Marker, back_side
from leveleditor.render.signs import sign_name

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
# As object.frag numbers them.
_PATTERNS = (None, "stripes", "chequer", "keyhole", "glow")
_GLOWING = 128
# The share of a glowing object's colour that is its light's.
_GLOW_TINT = 0.85
# In metres: how far a sign's text stands from each of its faces.
_TEXT_LIFT = 0.004
# In metres.
BADGE_SIZE = 0.5
_MARKER_OPACITY = 0.45
# The width of the texture that holds the objects' states. OpenGL 3.3 and WebGL 2 guarantee this much.
STATE_COLUMNS = 1024
# In a state, the flags take the bits below this, and each face's rank four of those above.
FIRST_RANK_BIT = 8
_WHITE = "#ffffff"
_TEXT_MESH: MeshKey = (panels.sheet, (1.0, 1.0), (), "front")
_SURFACE_FIELDS = attrgetter("__class__", "color", "role", "key", "opacity", "gradient", "texture", "effect", "glow")


class Picture(Protocol):
    @property
    def is_cutout(self) -> bool: ...

    @property
    def is_translucent(self) -> bool: ...


class Pictures(Protocol):
    def texture(self, name: str) -> Picture | None: ...


class Look(NamedTuple):
    """What objects must share to be drawn in one call."""

    mesh: MeshKey
    texture: str = ""
    style: str = ""
    blended: bool = False
    cutout: bool = False

    @property
    @lru_cache(maxsize=1024)  # noqa: B019 (a look is a small value)
    def defines(self) -> tuple[str, ...]:
        is_ring = self.mesh[0] is cylinder and self.mesh[2]
        switches = {
            "BILLBOARD" if self.mesh == BILLBOARD else "PLANAR" if panels.is_planar(self.mesh) else "ROUND": True,
            "SHEET": panels.is_sheet(self.mesh),
            "ONE_SIDED": self.mesh[0] is panels.sheet and self.mesh[-1] != "all",
            "BLOCK": self.mesh == CUBE,
            "RING": is_ring,
            "TEXTURED": self.texture,
            "BLENDED": self.blended,
            "CUTOUT": self.cutout,
            self.style: self.style,
        }
        return tuple(name for name, is_on in switches.items() if is_on)


@lru_cache(maxsize=4096)
def rgba(color: str, alpha: int = 255) -> bytes:
    """#rrggbb, or #rrggbbaa with its own alpha, as four bytes."""
    return (bytes.fromhex(color[1:]) + bytes([alpha]))[:4]


def _surface(item: LevelObject, assets: Pictures) -> tuple[Look, bytes]:
    """The look, but for its mesh, and eight bytes: the colour at the top, then at the bottom."""
    top = paint_of(item)
    bottom, texture = item.gradient or top, assets.texture(item.texture) if item.texture else None
    if item.texture and not texture:
        top = bottom = placeholder_tint(item.texture)
    elif has_image(item):
        top = bottom = _WHITE
    if item.glow and item.glow.color:
        top, bottom = (mixed(each, mixed(item.glow.color, _WHITE, 0.3), _GLOW_TINT) for each in (top, bottom))
    opacity = item.opacity * (_MARKER_OPACITY if isinstance(item, Marker) else 1)
    spec = ROLES[item.role]
    # A textured door would otherwise look like a wall.
    pattern = _PATTERNS.index(spec.pattern) if not texture or spec.blocks else 0
    style = "WAVE" if item.effect else "PATTERN" if pattern else ""
    blended = opacity < 1 or bool(item.effect) or bool(texture and texture.is_translucent)
    look = Look(
        (), item.texture or "" if texture else "", style, blended, bool(texture and texture.is_cutout) and not blended
    )
    return look, rgba(top, round(opacity * 255)) + rgba(bottom, pattern | _GLOWING * bool(item.glow))


def _surfaces(objects: Sequence[LevelObject], assets: Pictures) -> tuple[list[Look], Records, Ints]:
    """The looks and the colours of the few distinct surfaces, and which of them each object has."""
    keys = list(map(_SURFACE_FIELDS, objects))
    examples = dict(zip(keys, objects, strict=True))
    looks, colors = zip(*(_surface(item, assets) for item in examples.values()), strict=True)
    numbers = {key: number for number, key in enumerate(examples)}
    kinds = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
    return list(looks), np.frombuffer(b"".join(colors), np.uint8).reshape(-1, 2, 4), kinds


class Rows:
    """A row for each object, each back, each badge and each face of a sign, and which of the rows have each look."""

    def __init__(
        self, objects: Sequence[LevelObject], slots: Ints, origin: Floats, pawn: Pawn, assets: Pictures
    ) -> None:
        self._backed = [row for row, item in enumerate(objects) if item.back]
        shapes = [mesh_and_scale(item, pawn) for item in objects]
        shapes += [(back_mesh(objects[row]), shapes[row][1]) for row in self._backed]
        meshes, scales = zip(*shapes, strict=True)
        objects, slots = self._with_backs(objects), np.concatenate([slots, slots[self._backed]])
        looks, colors, kinds = _surfaces(objects, assets)
        builds: defaultdict[tuple[MeshKey, int], list[int]] = defaultdict(list)
        for row, build in enumerate(zip(meshes, kinds.tolist(), strict=True)):
            builds[build].append(row)
        members: defaultdict[Look, list[int]] = defaultdict(list)
        self._badged: list[int] = []
        for (mesh, kind), chosen in builds.items():
            members[looks[kind]._replace(mesh=mesh)] += chosen
            spec = ROLES[objects[chosen[0]].role]
            # A pickup with a picture of its own says what it is.
            if spec.has_badge and not (looks[kind].texture and spec.vanishes) and mesh[-1] != "back":
                first = len(objects) + len(self._badged)
                members[Look(BILLBOARD, BUILTIN + spec.name, cutout=True)] += range(first, first + len(chosen))
                self._badged += chosen
        self._signs = [row for row, item in enumerate(objects[: len(slots) - len(self._backed)]) if item.text]
        for place, row in enumerate(2 * self._signs, len(objects) + len(self._badged)):
            members[Look(_TEXT_MESH, sign_name(objects[row]), blended=True)].append(place)
        self.members = {look: np.array(chosen) for look, chosen in members.items()}
        self.records = _placed(objects, stacked(scales, 3), slots, origin)
        if self._badged:
            badges = _badges([objects[row] for row in self._badged], slots[self._badged], origin, pawn)
            self.records = np.concatenate([self.records, badges])
        if self._signs:
            self.records = np.concatenate([self.records, _texts(self.records[self._signs])])
        self._set_colors(objects, colors[kinds])

    def repaint(self, objects: Sequence[LevelObject], assets: Pictures) -> None:
        """For the same objects, when nothing but their colours has changed."""
        objects = self._with_backs(objects)
        _, colors, kinds = _surfaces(objects, assets)
        self._set_colors(objects, colors[kinds])

    def largest_face(self, chosen: Ints) -> float:
        """Returns its area. Looks are drawn in this order, so that walls hide floors before those are shaded."""
        sides = self.records["scale"][chosen, :3]
        return float((sides * np.roll(sides, 1, axis=1)).max())

    def _with_backs(self, objects: Sequence[LevelObject]) -> list[LevelObject]:
        return [*objects, *(back_side(objects[row]) for row in self._backed)]

    def _set_colors(self, objects: Sequence[LevelObject], colors: Records) -> None:
        badges = np.frombuffer(b"".join(2 * rgba(paint_of(objects[row])) for row in self._badged), np.uint8)
        faces = [*(objects[row] for row in self._signs), *(back_side(objects[row]) for row in self._signs)]
        inks = b"".join(rgba(ink := ink_on(paint_of(face))) + rgba(ink, _GLOWING * bool(face.glow)) for face in faces)
        others = np.append(badges, np.frombuffer(inks, np.uint8)).reshape(-1, 2, 4)
        self.records["color"], self.records["foot"] = np.vstack([colors, others]).swapaxes(0, 1)


def _placed(objects: Sequence[LevelObject], scales: Floats, slots: Ints, origin: Floats) -> Records:
    position, axes = frames(objects)
    rows = np.zeros(len(objects), ROW)
    rows["centre"], rows["right"], rows["up"], rows["slot"] = position - origin, axes[:, :, 0], axes[:, :, 1], slots
    rows["scale"][:, :3], rows["scale"][:, 3] = scales, [item.blocks and not item.collider for item in objects]
    if textured := [row for row, item in enumerate(objects) if item.texture]:
        tile = np.array([objects[row].texture_size or 0.0 for row in textured])[:, None]
        among_tiles = np.einsum("ni,nij->nj", position[textured], axes[textured]) / np.where(tile, tile, 1) % 1
        crops = stacked([objects[row].texture_crop or WHOLE_IMAGE for row in textured], 4)
        stretched = np.hstack([crops[:, :2], (crops[:, 2:] - crops[:, :2]) * [1, -1]])
        rows["tiling"][textured] = np.where(tile, np.hstack([among_tiles, tile]), stretched)
    return rows


def _badges(objects: Sequence[LevelObject], slots: Ints, origin: Floats, pawn: Pawn) -> Records:
    """The icon of each object's role, floating over it."""
    low, high = volumes_of(objects, pawn, colliders=False).owner_bounds()
    rows = np.zeros(len(objects), ROW)
    rows["centre"] = (low + high) / 2 + UP * ((high - low) / 2 + 0.6 * BADGE_SIZE) - origin
    rows["right"], rows["up"], rows["scale"], rows["slot"] = (1, 0, 0), UP, (BADGE_SIZE, BADGE_SIZE, 1, 0), slots
    rows["tiling"] = 0, 0, 1, -1
    return rows


def _texts(signs: Records) -> Records:
    """Returns the text on the front of each sign, and then on each back."""
    rows = np.concatenate([signs, signs])
    rows["right"][len(signs) :] *= -1
    rows["centre"] += _TEXT_LIFT * np.cross(rows["right"], rows["up"])
    rows["tiling"] = 0, 0, 1, -1
    return rows


def texture_pixels(image: Image.Image) -> Records:
    """Returns an RGBA image's pixels. Filtering mixes in the colour of clear ones, so that must not be black."""
    pixels = np.array(image)
    clear = pixels[..., 3] == 0
    if clear.any() and not clear.all():
        pixels[clear, :3] = pixels[~clear, :3].mean(axis=0)
    return pixels
