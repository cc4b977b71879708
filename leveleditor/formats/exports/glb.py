"""Writes `glb`: a node for each object, unscaled, with what it does in play as extras. Twins share their mesh."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from msgspec.structs import asdict

from leveleditor.formats.exports.baked import DIRECTION_DECIMALS, baked_motion, head_of, rounded
from leveleditor.formats.exports.gltf_file import Entry, GltfFile
from leveleditor.formats.exports.gltf_materials import Materials, Surface, linear
from leveleditor.formats.exports.surfaces import Mapping, mapping_of, texture_coordinates, tile_phases
from leveleditor.formats.exports.writer import Job
from leveleditor.geometry.arrays import Floats, Ints, norm, unit
from leveleditor.geometry.meshes import MeshKey, mesh_for
from leveleditor.geometry.rotation import quaternions
from leveleditor.geometry.shapes import back_mesh, mesh_and_scale
from leveleditor.geometry.volumes import frames
from leveleditor.model.fields import fields_of
from leveleditor.model.groups import GroupTree
from leveleditor.model.progress import reporting
from leveleditor.model.roles import ROLES
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import SHAPES, LevelObject, Marker, back_side, dimension_fields
from leveleditor.model.values import ZERO, Vec3

_UNTURNED = [0, 0, 0, 1]
_LEVEL_EXTRAS = ("pawn", "rules", "environment", "start", "storeys", "properties")
_ALWAYS = {name: ("id", "shape", "role", "blocks", *dimension_fields(kind)) for name, kind in SHAPES.items()}
# A field that has no place of its own in glTF is an extra if it is set, so a new one cannot be lost.
_PLACED = (
    *("id", "name", "role", "position", "rotation", "color", "opacity", "gradient", "texture", "texture_size"),
    *("texture_crop", "back", "key", "motion", "properties"),
)
_IF_SET = {
    role: [
        name
        for name, field in fields_of(LevelObject).items()
        if name not in (*_PLACED, "ignore", "source") and role in (field.roles or ROLES)
    ]
    for role in ROLES
}
# A still picture of the wave effect: how opaque it is at its top and at its foot.
_WAVE_ALPHA = (0.05, 0.75)


def write(job: Job) -> bytes:
    level, file = job.level, GltfFile()
    objects, materials = level.objects, Materials(file, job)
    positions, axes = frames(objects)
    turns, phases = rounded(quaternions(axes), DIRECTION_DECIMALS), tile_phases(objects, positions, axes)
    members: defaultdict[str, list[int]] = defaultdict(list)
    for row, item in reporting("Making meshes", enumerate(objects), len(objects)):
        node: Entry = {"name": item.name or f"{item.shape if item.role == 'solid' else item.role}_{item.id}"}
        if item.position != ZERO:
            node["translation"] = item.position
        if turns[row] != _UNTURNED:
            node["rotation"] = turns[row]
        if not isinstance(item, Marker):
            node["mesh"] = _mesh(file, materials, item, level.pawn, phases[row])
        members[item.group].append(file.add("nodes", node | {"extras": _extras(item)}))
    tree = GroupTree(level.groups)
    chains = (tree.chain(group) for group in list(members))
    # A node lists its children, so the innermost groups come first.
    depths = {group: len(chain) - place for chain in chains for place, group in enumerate(chain)}
    for group in (tree[key] for key in sorted(depths, key=lambda key: -depths[key])):
        node = {"name": group.name or f"group_{group.id}", "children": members[group.id]}
        members[group.parent].append(file.add("nodes", node | ({"extras": {"part": group.part}} if group.part else {})))
    roots = members[""]
    head = asdict(head_of(level))
    scene = {"name": level.name or "Level", "extras": {name: head[name] for name in _LEVEL_EXTRAS}}
    file.add("scenes", scene | ({"nodes": roots} if roots else {}))
    return file.packed()


def _extras(item: LevelObject) -> Entry:
    extras = {name: getattr(item, name) for name in _ALWAYS[item.shape]}
    extras.update({name: value for name in _IF_SET[item.role] if (value := getattr(item, name))})
    if item.key_names:
        extras["keys"] = item.key_names
    if item.motion:
        extras["motion"] = baked_motion(item, item.motion)
    if item.properties is not None:
        extras["properties"] = item.properties
    return extras


def _mesh(file: GltfFile, materials: Materials, item: LevelObject, pawn: Pawn, phase: Sequence[float]) -> int:
    key, scale = mesh_and_scale(item, pawn)
    sides = [(item, key, phase)]
    if item.back and len(mesh_for(back_mesh(item)).triangles):
        back = back_side(item)
        sides.append((back, back_mesh(item), tile_phases([back], *frames([back]))[0]))
    primitives = []
    for side, mesh, at in sides:
        surface = materials.surface(side, bool(item.back))
        primitives.append((mesh, scale, mapping_of(side, mesh, scale, at) if surface.is_textured else None, surface))
    return file.shared(
        "meshes",
        tuple(primitives),
        lambda: {"name": item.shape, "primitives": [_primitive(file, *each) for each in primitives]},
    )


def _primitive(file: GltfFile, key: MeshKey, scale: Vec3, mapping: Mapping | None, surface: Surface) -> Entry:
    vertices = mesh_for(key).vertices
    wanted: dict[str, tuple[Hashable, Callable[[], Entry]]] = {
        "POSITION": (scale, lambda: file.vectors(vertices["position"] * np.array(scale), with_bounds=True)),
        "NORMAL": (None, lambda: file.vectors(unit(vertices["normal"].astype(float)))),
    }
    if mapping:
        # glTF's v runs down the image.
        wanted["TEXCOORD_0"] = mapping, lambda: file.vectors(texture_coordinates(mapping) * [1, -1] + [0, 1])
    if fade := surface.fade:
        wanted["COLOR_0"] = surface, lambda: file.vectors(_colors(vertices["height"], fade, surface.thins_upward))
    return {
        "attributes": {name: file.shared("accessors", (name, key, by), make) for name, (by, make) in wanted.items()},
        "indices": file.shared("accessors", key, lambda: file.indices(_triangles(key))),
        "material": surface.material,
    }


def _colors(heights: Floats, fade: tuple[str, str], thins_upward: bool) -> Floats:
    top, bottom = (
        np.append(linear(color), alpha if thins_upward else 1) for color, alpha in zip(fade, _WAVE_ALPHA, strict=True)
    )
    return np.clip(bottom + heights[:, None] * (top - bottom), 0, 1)


def _triangles(key: MeshKey) -> Ints:
    """Without those of no area, at a pole or in the middle of a cap, which upset engines that make colliders."""
    mesh = mesh_for(key)
    first, second, third = mesh.vertices["position"][mesh.triangles.T].astype(float)
    has_area = norm(np.cross(second - first, third - first)) > 1e-14
    return mesh.triangles[has_area] if has_area.any() else mesh.triangles
