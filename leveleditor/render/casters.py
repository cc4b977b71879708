"""Turns objects and the environment into what the light baker and the shaders take."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from leveleditor.core.light_records import CASTER, LAMP, OCCLUDER, SHADOW_ONLY
from leveleditor.core.records import Records
from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.geometry.boxes import Volumes, boxes
from leveleditor.geometry.light import sun_direction
from leveleditor.geometry.volumes import frames, local_volumes, volumes_of
from leveleditor.model.presets import glow_color
from leveleditor.model.roles import ROLES
from leveleditor.model.settings import Environment, Pawn
from leveleditor.model.shapes import LevelObject, Marker, Sprite
from leveleditor.render.looks import Pictures, rgba

# White sunlight adds this much to a surface that faces it.
_SUN_GAIN = 0.45
# In metres. Decor that is slimmer than this darkens no corner, and neither does a lamp that is smaller than this.
_SLIM_DECOR, _SMALL_LAMP = 0.3, 1.0
# A ball's mesh lies a little inside it, and must not be in its own shadow. A sprite is much less than its ball.
_ROUND_SHARE, _SPRITE_SHARE = 0.9, 0.65


def _unit_rgb(color: str) -> list[float]:
    return [each / 255 for each in rgba(color)[:3]]


def environment_uniforms(environment: Environment) -> dict[str, list[float]]:
    """Returns the environment's fields of the shaders' `Frame` block, in the block's order."""
    ambient = np.array(_unit_rgb(environment.ambient))
    return {
        "sun_direction": [*sun_direction(environment).tolist(), 0],
        "sun_color": [*(_SUN_GAIN * each for each in _unit_rgb(environment.sun)), 0],
        "indoor_light": [*(ambient * environment.indoors).tolist(), 0],
        "open_sky_light": [*(ambient * (1 - environment.indoors)).tolist(), 0],
    }


def baker_settings(environment: Environment) -> dict[str, Any]:
    """Returns the environment's arguments for `Baker.plan`."""
    return {
        "sun": sun_direction(environment).tolist(),
        "has_sun": any(_unit_rgb(environment.sun)),
        "ambient": _unit_rgb(environment.ambient),
        "indoors": environment.indoors,
    }


def casters_of(objects: Sequence[LevelObject], slots: Ints, pawn: Pawn, pictures: Pictures) -> Records:
    """`slots` are the objects' rows in the table of states."""
    solid = [row for row, item in enumerate(objects) if _casts_a_shadow(item, pictures)]
    lamps = [row for row, item in enumerate(objects) if item.glow and item.glow.range and item.glow.strength]
    return np.concatenate(
        [
            build([objects[row] for row in rows], slots[rows], pawn)
            for build, rows in ((_solids, solid), (_lamps, lamps))
        ]
    )


def _casts_a_shadow(item: LevelObject, pictures: Pictures) -> bool:
    if isinstance(item, Marker) or item.effect or item.opacity <= 0.5:
        return False
    if isinstance(item, Sprite):
        return ROLES[item.role].vanishes
    picture = pictures.texture(item.texture) if item.texture else None
    return not (picture and (picture.is_cutout or picture.is_translucent))


def _records(volumes: Volumes, slots: Ints) -> Records:
    rows = np.zeros(len(volumes), CASTER)
    rows["centre"], rows["half"], rows["slot"] = volumes.centre, volumes.half, slots[volumes.owner]
    rows["x"], rows["y"], rows["z"] = np.moveaxis(volumes.axes, 2, 0)
    return rows


def _solids(objects: Sequence[LevelObject], slots: Ints, pawn: Pawn) -> Records:
    volumes = volumes_of(objects, pawn, colliders=False)
    rows, (low, high) = _records(volumes, slots), volumes.owner_bounds()
    shares = np.array([_SPRITE_SHARE if isinstance(item, Sprite) else _ROUND_SHARE for item in objects])
    rows["radius"] = volumes.radius * shares[volumes.owner]
    occludes = np.array(list(map(_occludes, objects, np.sort(high - low).tolist())), bool)
    rows["kind"] = np.where(occludes[volumes.owner], OCCLUDER, SHADOW_ONLY)
    return rows


def _occludes(item: LevelObject, sorted_size: list[float]) -> bool:
    """Whether it stops the light of lamps and of the sky, and not only the sun's."""
    if item.motion or isinstance(item, Sprite) or (item.glow and sorted_size[2] < _SMALL_LAMP):
        return False
    return item.blocks or (not ROLES[item.role].vanishes and sorted_size[1] >= _SLIM_DECOR)


def _lamps(objects: Sequence[LevelObject], slots: Ints, pawn: Pawn) -> Records:
    """A lamp is its object's own bounding box."""
    low, high = local_volumes(objects, pawn, colliders=False).owner_bounds()
    positions, axes = frames(objects)
    centres: Floats = positions + np.einsum("nij,nj->ni", axes, (low + high) / 2)
    rows = _records(boxes((high - low) / 2, 0.0, centres, axes), slots)
    for row, item in zip(rows, objects, strict=True):
        assert item.glow is not None
        row["kind"], row["reach"] = LAMP, item.glow.range
        row["color"] = np.multiply(_unit_rgb(glow_color(item)), item.glow.strength)
    return rows
