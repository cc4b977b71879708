"""Prepares what the page draws: the same rows and meshes as the editor's renderer uploads."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from leveleditor.core.image import Contents
from leveleditor.core.light_records import LIGHT_HEAD, light_sizes
from leveleditor.core.records import Records
from leveleditor.editing.marks import Fill, Lines, corners_of
from leveleditor.editing.signal_display import absent_outlines, bars, changed_outlines, lamp
from leveleditor.geometry.arrays import Bounds, Ints, stacked
from leveleditor.geometry.coplanar import FaceRanks
from leveleditor.geometry.meshes import BILLBOARD, VERTEX, MeshKey, mesh_for
from leveleditor.geometry.panels import is_planar, is_sheet
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject, Marker
from leveleditor.render.camera import first_person
from leveleditor.render.casters import baker_settings, casters_of, environment_uniforms
from leveleditor.render.chase import ghost
from leveleditor.render.frame import DEPTH_STEP, FOG_ONSET, NO_CUT
from leveleditor.render.looks import FIRST_RANK_BIT, ROW, STATE_COLUMNS, Look, Rows, rgba
from leveleditor.render.partition import drawn_bounds, spatial_partition
from leveleditor.web.packing import Json, layout_of, packed, rounded_floats
from leveleditor.web.pictures import PagePictures

# A chunk has at most this many objects. Smaller chunks are culled more closely, and take more calls to draw.
_CHUNK_SIZE = 256
# These are bounds that every view meets.
_EVERYWHERE = np.full((1, 3), -1e9), np.full((1, 3), 1e9)
# As flat.vert reads them.
_MARK_VERTEX = np.dtype([("position", "f4", 3), ("color", "u1", 4)])


def scene_of(level: Level, actors: Sequence[LevelObject], pictures: PagePictures) -> tuple[Json, Contents]:
    """Also returns the light baker's arrays. Actor n has the slot n in the table of states, and the ghost the next."""
    pictures.folder, pawn = level.folder, level.pawn
    seen = [item for item in level.objects if not isinstance(item, Marker)]
    slot_of, others = {item.id: row for row, item in enumerate(actors)}, count(len(actors) + 1)
    slots = np.array([slot_of[item.id] if item.id in slot_of else next(others) for item in seen], np.int64)
    chunks = _Chunks(pawn, pictures)
    low, high = drawn_bounds(seen, *volumes_of(seen, pawn, colliders=False).owner_bounds(), pawn)
    for rows in spatial_partition(stacked([item.position for item in seen], 3), _CHUNK_SIZE) if seen else ():
        progress.report("Preparing the picture")
        rows.sort()
        chunks.add([seen[row] for row in rows.tolist()], slots[rows], (low[rows], high[rows]))
    capsule = ghost(np.zeros(3), pawn)
    chunks.add(capsule, np.full(len(capsule), len(actors)), _EVERYWHERE)
    view = first_person(np.zeros(3), 0, 0, pawn, 1, 1)
    states = _states(seen, slots, next(others))
    scene = {
        **chunks.json(),
        **_marks(actors, pawn),
        "states": packed(states),
        "stateColumns": STATE_COLUMNS,
        "uniforms": _uniforms(level),
        "fogDepth": level.environment.fog or None,
        "lens": {"angle": view.field_of_view, "near": view.near, "far": view.far},
    }
    return scene, _light(level, casters_of(seen, slots, pawn, pictures), len(states))


def _light(level: Level, casters: Records, states: int) -> Contents:
    head = np.zeros(1, LIGHT_HEAD)
    for name, value in {**baker_settings(level.environment), "cut_height": NO_CUT, "casters": len(casters)}.items():
        head[name] = value
    return {**light_sizes(len(casters), states), "head": head, "casters": rounded_floats(casters)}


class _Chunks:
    def __init__(self, pawn: Pawn, pictures: PagePictures) -> None:
        self._pawn, self._pictures = pawn, pictures
        self._looks: dict[Look, int] = {}
        self._areas: dict[Look, float] = {}
        self._rows: list[Records] = []
        self._chunks: list[Json] = []
        self._count = 0

    def add(self, objects: Sequence[LevelObject], slots: Ints, bounds: Bounds) -> None:
        origin, batches = np.array(objects[len(objects) // 2].position), []
        rows = Rows(objects, slots, origin, self._pawn, self._pictures)
        for look, chosen in rows.members.items():
            batches.append([self._looks.setdefault(look, len(self._looks)), self._count, len(chosen)])
            self._areas[look] = max(self._areas.get(look, 0), rows.largest_face(chosen))
            self._rows.append(rows.records[chosen])
            self._count += len(chosen)
        low, high = bounds[0].min(axis=0).round(2).tolist(), bounds[1].max(axis=0).round(2).tolist()
        self._chunks.append({"origin": origin.tolist(), "low": low, "high": high, "batches": batches})

    def json(self) -> Json:
        meshes = {key: mesh_for(key) for key in dict.fromkeys(look.mesh for look in self._looks)}
        places: dict[MeshKey, Json] = {}
        vertices = indices = 0
        for key, mesh in meshes.items():
            half = np.abs(mesh.vertices["position"]).max(axis=0, initial=0).tolist()
            places[key] = {"vertex": vertices, "index": indices, "count": mesh.triangles.size, "half": half}
            vertices, indices = vertices + len(mesh.vertices), indices + mesh.triangles.size
        return {
            "chunks": self._chunks,
            "looks": [self._described(look) | places[look.mesh] for look in self._looks],
            "rows": packed(np.concatenate(self._rows)),
            "vertices": packed(
                np.concatenate(
                    [mesh.vertices if is_planar(key) else rounded_floats(mesh.vertices) for key, mesh in meshes.items()]
                )
            ),
            "indices": packed(np.concatenate([mesh.triangles.ravel() for mesh in meshes.values()]).astype(np.uint32)),
            "layouts": {"row": layout_of(ROW), "vertex": layout_of(VERTEX), "mark": layout_of(_MARK_VERTEX)},
        }

    def _described(self, look: Look) -> Json:
        picture = self._pictures.texture(look.texture) if look.texture else None
        return {
            "defines": look.defines,
            "picture": picture.source if picture else None,
            "area": round(self._areas[look], 2),
            "isBlended": look.blended,
            "isFlat": look.mesh == BILLBOARD or is_sheet(look.mesh),
        }


def _states(objects: Sequence[LevelObject], slots: Ints, slot_count: int) -> Records:
    table, faces = np.zeros((-(-slot_count // STATE_COLUMNS) * STATE_COLUMNS, 4), np.uint32), FaceRanks()
    slot_of = dict(zip((item.id for item in objects), slots.tolist(), strict=True))
    faces.update((), objects, ())
    for (key, face), rank in faces.ranks.items():
        table[slot_of[key], 3] |= rank << FIRST_RANK_BIT + 4 * face
    return table


def _uniforms(level: Level) -> dict[str, list[float]]:
    """Returns the fields of the shaders' `Frame` block that never change in play."""
    environment, fog = level.environment, level.environment.fog or 0.0
    return {
        "sky_color": [each / 255 for each in rgba(environment.sky)],
        "horizon_color": [each / 255 for each in rgba(environment.horizon)],
        "fog_start": [FOG_ONSET * fog],
        "fog_density": [fog and 1 / (fog - FOG_ONSET * fog)],
        "cut_height": [NO_CUT],
        **environment_uniforms(environment),
        "depth_step": [DEPTH_STEP],
    }


def _marks(actors: Sequence[LevelObject], pawn: Pawn) -> Json:
    """Returns the marks that show signals and locks. Each is drawn while its actor is in some state."""
    marks, parts, first = [], [np.zeros(0, _MARK_VERTEX)], 0
    for row, item in enumerate(actors):
        for state, mark in _marks_of(item, pawn):
            corners = (corners_of(mark) - item.position).reshape(-1, 3)
            parts.append(part := np.zeros(len(corners), _MARK_VERTEX))
            part["position"], part["color"] = corners, list(rgba(mark.color))
            marks.append(
                {"actor": row, "state": state, "isFill": isinstance(mark, Fill), "first": first, "count": len(part)}
            )
            marks[-1]["origin"], first = item.position, first + len(part)
    return {"marks": marks, "markVertices": packed(np.concatenate(parts))}


def _marks_of(item: LevelObject, pawn: Pawn) -> Iterator[tuple[str, Fill | Lines]]:
    if item.when:
        yield from (("absent", mark) for mark in absent_outlines([item], pawn))
        yield from (("changed", mark) for mark in changed_outlines([item], pawn))
    if item.role == "switch":
        yield from (("lit", mark) for mark in lamp(item, pawn))
    if item.role == "finish":
        yield from (("locked", mark) for mark in bars(item, pawn))
