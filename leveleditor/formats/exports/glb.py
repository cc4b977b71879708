"""Writes `glb`: a node for each object, unscaled, with what it does in play as extras and its physics as children."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from msgspec.structs import asdict, replace

from leveleditor.formats.exports.baked import DIRECTION_DECIMALS, baked_motion, head_of, rounded
from leveleditor.formats.exports.gltf_file import Entry, GltfFile, plain_name
from leveleditor.formats.exports.gltf_materials import Materials, Surface, linear
from leveleditor.formats.exports.gltf_patterns import PATTERN_METRES
from leveleditor.formats.exports.gltf_physics import Physics, placement
from leveleditor.formats.exports.surfaces import Mapping, mapping_of, texture_coordinates, tile_phases
from leveleditor.formats.exports.writer import Job
from leveleditor.geometry.arrays import AXES, Floats, Ints, norm, unit
from leveleditor.geometry.light import sun_direction
from leveleditor.geometry.meshes import MeshKey, mesh_for
from leveleditor.geometry.motion import keyframes
from leveleditor.geometry.rotation import looking_along, matrix, quaternions
from leveleditor.geometry.shapes import back_mesh, mesh_and_scale
from leveleditor.geometry.volumes import frames
from leveleditor.model.fields import fields_of
from leveleditor.model.groups import GroupTree
from leveleditor.model.presets import glow_color, paint_of
from leveleditor.model.progress import reporting
from leveleditor.model.roles import BUILTIN, ROLES
from leveleditor.model.settings import Environment, Pawn
from leveleditor.model.shapes import SHAPES, Box, LevelObject, Marker, Motion, Rectangle, back_side, dimension_fields
from leveleditor.model.values import MIN_LENGTH, ZERO, Vec3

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
# The width of a door's keyhole plate, and how far it stands out.
_LOCK_METRES, _LOCK_LIFT = 0.52, 0.01
# In candela, for a glow of strength 1. The sun has 1 lux, which suits viewers that do not adjust their exposure.
_LAMP_INTENSITY = 4


def write(job: Job) -> bytes:
    level, file = job.level, GltfFile()
    objects, materials, physics = level.objects, Materials(file, job), Physics(file, level)
    positions, axes = frames(objects)
    shown = [_as_shown(item) for item in objects]
    turns, phases = rounded(quaternions(axes), DIRECTION_DECIMALS), tile_phases(shown, positions, axes)
    members: defaultdict[str, list[int]] = defaultdict(list)
    movers: defaultdict[Motion, list[tuple[int, Vec3]]] = defaultdict(list)
    for row, item in reporting("Making meshes", enumerate(objects), len(objects)):
        name = plain_name(item.name or f"{item.shape if item.role == 'solid' else item.role}_{item.id}")
        node: Entry = {"name": name, **placement(list(item.position), turns[row])}
        if not isinstance(item, Marker):
            node["mesh"] = _mesh(file, materials, shown[row], level.pawn, phases[row])
        if children := [*physics.children_of(row), *_lamp(file, item), *_locks(file, materials, item, level.pawn)]:
            node["children"] = children
        index = file.add("nodes", node | {"extras": _extras(item, name)})
        if item.motion:
            index = physics.moving_body(row, name, index) if item.blocks else index
            movers[item.motion].append((index, ZERO if item.blocks else item.position))
        members[item.group].append(index)
    for number, (motion, nodes) in enumerate(movers.items(), 1):
        _animate(file, f"Motion {number}-loop", motion, nodes)
    tree = GroupTree(level.groups)
    chains = (tree.chain(group) for group in list(members))
    # A node lists its children, so the innermost groups come first.
    depths = {group: len(chain) - place for chain in chains for place, group in enumerate(chain)}
    for group in (tree[key] for key in sorted(depths, key=lambda key: -depths[key])):
        node = {"name": plain_name(group.name or f"group_{group.id}"), "children": members[group.id]}
        members[group.parent].append(file.add("nodes", node | ({"extras": {"part": group.part}} if group.part else {})))
    head = asdict(head_of(level))
    settings = {name: head[name] for name in _LEVEL_EXTRAS}
    # Godot and Panda3D drop a scene's extras, and keep a node's.
    root = file.add("nodes", {"name": "Level", "extras": settings | {"name": level.name, "music": level.music}})
    roots = [*members[""], root, *_sun(file, level.environment)]
    file.add("scenes", {"name": plain_name(level.name or "Level"), "extras": settings, "nodes": roots})
    return file.packed()


def _as_shown(item: LevelObject) -> LevelObject:
    """The editor's shaders draw a role's pattern. Here it is a texture."""
    pattern = ROLES[item.role].pattern
    if pattern not in PATTERN_METRES or item.texture or item.effect:
        return item
    return replace(item, texture=BUILTIN + pattern, texture_size=PATTERN_METRES[pattern])


def _locks(file: GltfFile, materials: Materials, item: LevelObject, pawn: Pawn) -> list[int]:
    """Returns a plate with a keyhole for each broad face of a door."""
    if ROLES[item.role].pattern != "keyhole" or not isinstance(item, Rectangle | Box):
        return []
    size = (*item.size, 0.0)[:3]
    axis = size.index(min(size))
    side = min(_LOCK_METRES, sorted(size)[1] / 2)
    plate = Rectangle(size=(max(side, MIN_LENGTH),) * 2, color=paint_of(item), texture=BUILTIN + "keyhole")
    mesh, nodes = _mesh(file, materials, plate, pawn, ZERO), []
    for sign in (1, -1):
        turn = rounded(quaternions(matrix(looking_along(-sign * AXES[axis]))[None]), DIRECTION_DECIMALS)[0]
        place = rounded(sign * AXES[axis] * (size[axis] / 2 + _LOCK_LIFT))
        nodes.append(file.add("nodes", {"name": "Lock", "mesh": mesh, **placement(place, turn)}))
    return nodes


def _light_node(file: GltfFile, name: str, light: Entry, **more: object) -> list[int]:
    extension = {"KHR_lights_punctual": {"light": file.shared("lights", repr(light), light.copy)}}
    return [file.add("nodes", {"name": name, "extensions": extension, **more})]


def _lamp(file: GltfFile, item: LevelObject) -> list[int]:
    if not (item.glow and item.glow.range and item.glow.strength):
        return []
    strength = {"intensity": _LAMP_INTENSITY * item.glow.strength, "range": item.glow.range}
    return _light_node(file, "Light", {"type": "point", "color": linear(glow_color(item)).tolist(), **strength})


def _sun(file: GltfFile, environment: Environment) -> list[int]:
    if not (color := linear(environment.sun)).any():
        return []
    axes = matrix(looking_along(-sun_direction(environment)))
    turn = rounded(quaternions(axes[None]), DIRECTION_DECIMALS)[0]
    return _light_node(file, "Sun", {"type": "directional", "color": color.tolist(), "intensity": 1}, rotation=turn)


def _animate(file: GltfFile, name: str, motion: Motion, nodes: list[tuple[int, Vec3]]) -> None:
    """Godot loops an animation whose name ends in "-loop"."""
    times, offsets = keyframes(motion)
    # Two times may fall together in 32 bits.
    kept = np.unique(times.astype(np.float32), return_index=True)[1]
    if len(kept) > 1:
        when = file.add("accessors", file.keyframes(times[kept]))
        places = [file.add("accessors", file.keyframes(offsets[kept] + position)) for _, position in nodes]
        targets = [{"node": node, "path": "translation"} for node, _ in nodes]
        channels = [{"sampler": number, "target": target} for number, target in enumerate(targets)]
        samplers = [{"input": when, "output": each} for each in places]
        file.add("animations", {"name": name, "channels": channels, "samplers": samplers})


def _extras(item: LevelObject, node_name: str) -> Entry:
    extras = {name: getattr(item, name) for name in _ALWAYS[item.shape]}
    extras.update({name: value for name in _IF_SET[item.role] if (value := getattr(item, name))})
    if item.key_names:
        extras["keys"] = item.key_names
    if item.motion:
        extras["motion"] = baked_motion(item, item.motion)
        extras["keyframes"] = rounded(np.column_stack(keyframes(item.motion)))
    if item.name not in ("", node_name):
        extras["name"] = item.name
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
