"""Colours and texture coordinates, worked out here as the editor's shaders work them out on the GPU."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from leveleditor.geometry.arrays import UP, Floats
from leveleditor.geometry.meshes import MeshKey, mesh_for
from leveleditor.geometry.panels import is_planar, is_sheet
from leveleditor.model.presets import paint_of
from leveleditor.model.roles import (
    BUILTIN,
)
from leveleditor.model.shapes import WHOLE_IMAGE, Crop, LevelObject
from leveleditor.model.values import DECIMALS, ZERO, Vec3

WHITE = "#ffffff"


def tints_of(item: LevelObject) -> tuple[str, str]:
    """The colours at the top and at the bottom. They multiply a built-in texture, and leave an image as it is."""
    if item.texture and not item.texture.startswith(BUILTIN):
        return WHITE, WHITE
    top = paint_of(item)
    return top, item.gradient or top


# All that texture coordinates depend on: the mesh, the crop, and for tiles their size, the scale and the phase.
Mapping = tuple[MeshKey, Crop, float | None, Vec3, Vec3]


def tile_phases(objects: Sequence[LevelObject], positions: Floats, axes: Floats) -> list[list[float]]:
    """How far each object's centre is into a tile, along its own axes: tiles keep their place in the world."""
    tiles = np.array([item.texture_size or 1.0 for item in objects])[:, None]
    return ((np.einsum("ni,nij->nj", positions, axes) / tiles).round(DECIMALS) % 1).round(DECIMALS).tolist()


def mapping_of(item: LevelObject, mesh: MeshKey, scale: Vec3, phase: Sequence[float]) -> Mapping:
    if not item.texture or not item.texture_size:
        return mesh, item.texture_crop or WHOLE_IMAGE, None, ZERO, ZERO
    x, y, z = phase if is_planar(mesh) else ZERO
    return mesh, WHOLE_IMAGE, item.texture_size, scale, (x, y, 0.0 if is_sheet(mesh) else z)


def texture_coordinates(mapping: Mapping) -> Floats:
    """(u, v) for each vertex of the mesh, with v up."""
    mesh, (left, bottom, right, top), tile, scale, phase = mapping
    vertices = mesh_for(mesh).vertices
    if tile is None:
        return vertices["uv"] * np.array([right - left, top - bottom]) + [left, bottom]
    if not is_planar(mesh):
        span = vertices["span"]
        return vertices["uv"] * (span[:, ::2] * np.array(scale)[span[:, 1::2].astype(int)]) / tile
    place = vertices["position"] * np.array(scale) / tile + phase
    return np.einsum("ni,nij->nj", place, _face_axes(mesh))


@lru_cache(maxsize=128)
def _face_axes(mesh: MeshKey) -> Floats:
    """(n, 3, 2): what is to the right and what is up, on the face of each vertex."""
    normals = mesh_for(mesh).vertices["normal"].astype(float)
    ups = np.where(normals[:, 1:2] != 0, normals[:, 1:2] * [0, 0, -1], UP)
    return np.stack([np.cross(ups, normals), ups], axis=-1)
