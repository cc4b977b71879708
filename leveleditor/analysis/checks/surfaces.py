"""Finds what would go wrong in an export: duplicates, z-fighting, missing images and layers that are left out."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import get_close_matches

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Fix, Problem, ids_of, replacing
from leveleditor.analysis.findings import named
from leveleditor.formats.images import builtin_textures, is_missing
from leveleditor.geometry.arrays import Bools, Floats, as_vec3, dot
from leveleditor.geometry.boxes import Volumes, boxes
from leveleditor.geometry.coplanar import coplanar_faces, is_wall_top_or_base
from leveleditor.geometry.proximity import overlapping_owners
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.roles import BUILTIN
from leveleditor.model.shapes import Back, Box, LevelObject, Rectangle, dimension_fields

# A face that lies within another and covers at most this share of it is a decal, such as a sign or a rug.
_MAX_DECAL_SHARE = 0.3
# Faces that look alike do not flicker visibly, but sheets that overlap by this share are still a mistake.
_REDUNDANT_SHARE = 0.25
# In metres. It is enough to separate two faces in a depth buffer, and too little to see or to trip on.
_SEPARATION = 0.003
# A pile of thousands of faces has millions of pairs, and the first ones are enough to report it.
_MAX_PAIRS = 20_000

# A built-in image's name must be this like a missing one to be offered. All of them share the prefix.
_LIKENESS = 0.85


def duplicates(level: Level) -> Iterator[Problem]:
    for first, *copies in _identical_groups(level.objects):
        copies = [item for item in copies if "duplicate" not in item.ignore]
        if copies and first.role != "start":
            count = "a copy" if len(copies) == 1 else f"{len(copies):,} copies"
            fix = Fix("Delete the copy" if len(copies) == 1 else "Delete the copies", remove=ids_of(copies))
            yield Problem(
                "duplicate", f"{named(first, 'The')} has {count} in the same place.", ids_of([first, *copies]), fix=fix
            )


def _identical_groups(objects: Sequence[LevelObject]) -> list[list[LevelObject]]:
    by_place: defaultdict[Hashable, list[LevelObject]] = defaultdict(list)
    for item in objects:
        by_place[item.position].append(item)
    groups: defaultdict[Hashable, list[LevelObject]] = defaultdict(list)
    for item in (item for some in by_place.values() if len(some) > 1 for item in some):
        form = item.shape, item.position, item.rotation, *(getattr(item, name) for name in dimension_fields(type(item)))
        groups[
            form,
            item.role,
            item.key,
            item.motion,
            item.collider,
            item.holes,
            item.back,
            _appearance(item),
            repr(item.properties),
        ].append(item)
    return [group for group in groups.values() if len(group) > 1]


def _appearance(item: LevelObject) -> Hashable:
    return item.color, item.opacity, item.gradient, item.texture, item.effect


def flicker(level: Level) -> Iterator[Problem]:
    copies = {item.id for group in _identical_groups(level.objects) for item in group[1:]}
    seen = [
        item
        for item in level.objects
        if type(item) in (Rectangle, Box) and item.opacity and not item.motion and item.id not in copies
    ]
    faces, _, first, second = coplanar_faces(seen, [])
    first, second = first[:_MAX_PAIRS], second[:_MAX_PAIRS]
    area = faces.half[:, 0] * faces.half[:, 1]
    is_smaller = area[first] < area[second]
    small, large = faces[np.where(is_smaller, first, second)], faces[np.where(is_smaller, second, first)]
    shared, middle = _overlap(small, large)
    is_decal = (shared > 1 - 1e-6) & (
        np.minimum(area[first], area[second]) <= _MAX_DECAL_SHARE * np.maximum(area[first], area[second])
    )
    is_box = np.array([type(item) is Box for item in seen], bool)
    are_boxes = is_box[small.owner] & is_box[large.owner]
    reported = set()
    for row in np.flatnonzero(
        ~is_decal & ~_is_buried(level, middle + small.axes[:, :, 2] * _SEPARATION, are_boxes)
    ).tolist():
        over, under = seen[small.owner[row]], seen[large.owner[row]]
        normal = small.axes[row, :, 2] if type(over) is Box or type(under) is not Box else large.axes[row, :, 2]
        if (over.id, under.id) not in reported and _shows(over, under, normal, shared[row]):
            reported.add((over.id, under.id))
            outward = -normal if type(over) is type(under) is Rectangle and normal[1] < 0 else normal
            moved = replace(over, position=as_vec3(over.position + outward * _SEPARATION))
            message = f"{named(over, 'The')} overlaps {named(under)} in one plane, and would flicker in a game engine."
            fix = replacing(f"Move it {_SEPARATION * 1000:g} mm out of the plane", moved)
            yield Problem("flicker", message, (over.id, under.id), as_vec3(middle[row]), fix)


def _is_buried(level: Level, points: Floats, asked: Bools) -> Bools:
    """Marks which of the `asked` points lie inside an opaque solid."""
    buried, rows = np.zeros(len(points), bool), np.flatnonzero(asked)
    if len(rows):
        opaque = [item for item in level.objects if item.role == "solid" and item.opacity == 1]
        probes = boxes(np.zeros((len(rows), 3)), _SEPARATION / 2, points[rows])
        buried[rows[overlapping_owners(probes, volumes_of(opaque, level.pawn, colliders=False))[0]]] = True
    return buried


def _overlap(small: Volumes, large: Volumes) -> tuple[Floats, Floats]:
    """Returns about what share of each small face the large one covers, and where."""
    corners = large.to_local(small.corners())[..., :2]
    low, high = corners.min(axis=1), corners.max(axis=1)
    least, most = np.maximum(low, -large.half[:, :2]), np.minimum(high, large.half[:, :2])
    middle = large.centre + dot(large.axes[:, :, :2], (least + most)[:, None] / 2)
    return (most - least).prod(axis=1) / (high - low).prod(axis=1), middle


def _shows(over: LevelObject, under: LevelObject, normal: Floats, shared: float) -> bool:
    are_sheets = type(over) is type(under) is Rectangle
    if _appearance(over) == _appearance(under) and not (over.texture or over.gradient or over.opacity < 1):
        return are_sheets and shared >= _REDUNDANT_SHARE
    if _appearance(over) == _appearance(under) and not are_sheets and shared < _REDUNDANT_SHARE:
        return False  # This is the corner where two thick walls meet.
    if is_wall_top_or_base(over, normal) != is_wall_top_or_base(under, normal):
        return False  # This is a thick wall under the floor that it carries, or on the one that it stands on.
    # A box that stands on a floor, or against a wall, hides its face there.
    is_hidden = normal[1] < -0.5 or (type(over) is Box and type(under) is Rectangle and normal[1] < 0.5)
    return are_sheets or not is_hidden


def missing_textures(level: Level) -> Iterator[Problem]:
    users: defaultdict[str, list[LevelObject]] = defaultdict(list)
    for item in level.objects:
        if (item.texture or item.back) and "missing-texture" not in item.ignore:
            for texture in set(item.textures):
                users[texture].append(item)
    for texture, objects in sorted(users.items()):
        if is_missing(texture, level.folder):
            who = named(objects[0]) if len(objects) == 1 else f"{len(objects):,} objects"
            names = builtin_textures() if texture.startswith(BUILTIN) else ()
            meant = next(iter(get_close_matches(texture, names, 1, _LIKENESS)), None)
            title = f'Use "{meant}"' if meant else "Take the image off"
            fix = replacing(title, *(_retextured(item, texture, meant) for item in objects))
            message = f'The image "{texture[:200]}", on {who}, is not found.'
            yield Problem("missing-texture", message, ids_of(objects), fix=fix)


def missing_music(level: Level) -> Iterator[Problem]:
    if level.music and is_missing(level.music, level.folder):
        yield Problem("missing-music", f'The music "{level.music[-200:]}" is not found.')


def _retextured(item: LevelObject, old: str, new: str | None) -> LevelObject:
    if item.back and item.back.texture == old:
        item = replace(item, back=replace(item.back, texture=new) if new else Back(color=item.back.color))
    if item.texture != old:
        return item
    return replace(item, texture=new) if new else replace(item, texture=None, texture_size=None, texture_crop=None)


def left_out_of_exports(level: Level) -> Iterator[Problem]:
    """Play uses every layer, so a level may be finished only thanks to objects that its exports lack."""
    for layer in (layer for layer in level.layers if not layer.exported):
        objects = [
            item
            for item in level.objects
            if item.layer == layer.name and item.role != "decor" and "not-exported" not in item.ignore
        ]
        if objects:
            who = f"{named(objects[0], 'The')} counts" if len(objects) == 1 else f"{len(objects):,} objects count"
            message = f'{who} in play and in this proof, but exports leave the layer "{layer.title[:60]}" out.'
            solids = [replace(item, role="decor") for item in objects if item.role == "solid"]
            fix = replacing("Make that decor", *solids) if len(solids) == len(objects) else None
            yield Problem("not-exported", message, ids_of(objects), fix=fix)
