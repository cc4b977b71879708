"""The view from behind the pawn, and the body that it shows."""

from collections.abc import Container
from dataclasses import replace

import numpy as np
from msgspec import structs

from leveleditor.editing.document import Document
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3, unit, vector
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.roles import (
    BLOCKING_ROLES,
    SCENERY_ROLES,
)
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, Cylinder, LevelObject, Sphere, Sprite
from leveleditor.model.values import MAX_LENGTH, MIN_LENGTH
from leveleditor.render.camera import eye_clearance

# In the view's frame: behind, and high enough for the crosshair to clear the head.
_BOOM = unit(vector((0, 0.17, 1)))
# How far behind the pawn the eye is, in the pawn's heights.
_BOOM_IN_HEIGHTS = 2.5
_SCENERY = (*SCENERY_ROLES, *BLOCKING_ROLES)
_GHOST_OPACITY = 0.4
_BODY_COLOR, _VISOR_COLOR = "#3d9bf5", "#14161a"


def behind(document: Document, eye: Floats, yaw: float, pitch: float, unseen: Container[str] = ()) -> Floats:
    """An eye for `first_person` behind the pawn's own, drawn in as far as keeps it out of walls."""
    pawn = document.pawn
    ray, length = Ray(eye, rotation.matrix((pitch, yaw, 0)) @ _BOOM), _BOOM_IN_HEIGHTS * pawn.height
    # Room for the near plane's corners, and still less than the pawn's own eye has.
    room = 0.55 * eye_clearance(pawn)
    ends = np.array([eye, ray.at(length)])
    near = document.in_box(ends.min(axis=0) - room, ends.max(axis=0) + room)
    walls = [item for item in near if item.role in _SCENERY and item.id not in unseen and type(item) is not Sprite]
    if walls:
        volumes = volumes_of(walls, pawn, colliders=False)
        is_round = volumes.radius > 0
        padded = replace(
            volumes, half=volumes.half + room * ~is_round[:, None], radius=volumes.radius + room * is_round
        )
        # A ray that starts inside the padding does not hit it, so the bare volumes are asked too.
        length = min(length, cast(ray, padded)[0].min(), cast(ray, volumes)[0].min() - room)
    return ray.at(max(length, 0.0))


def body(feet: Floats, yaw: float, pawn: Pawn, seen_from: Floats | None = None) -> list[LevelObject]:
    """The pawn's capsule, with a visor in front. Nothing, for an eye so near that it would fill the view."""
    radius, spine = pawn.radius, max(pawn.height - 2 * pawn.radius, MIN_LENGTH)
    head = feet + UP * (radius + spine)
    is_in_the_way = seen_from is not None and np.linalg.norm(seen_from - head) < 2 * radius
    if is_in_the_way or np.abs(feet).max() > MAX_LENGTH - 2 * pawn.height:
        return []
    visor = head + rotation.matrix((0, yaw, 0)) @ (0, 0, -0.65 * radius)
    return [
        Sphere(position=as_vec3(feet + UP * radius), radius=radius, color=_BODY_COLOR),
        Cylinder(position=as_vec3(head - UP * spine / 2), radius=radius, height=spine, color=_BODY_COLOR),
        Sphere(position=as_vec3(head), radius=radius, color=_BODY_COLOR),
        Box(position=as_vec3(visor), rotation=(0, yaw, 0), size=(1.3 * radius, radius / 2, radius), color=_VISOR_COLOR),
    ]


def ghost(feet: Floats, pawn: Pawn, seen_from: Floats | None = None) -> list[LevelObject]:
    """The capsule of a pawn that a player races."""
    return [structs.replace(item, opacity=_GHOST_OPACITY) for item in body(feet, 0, pawn, seen_from)[:3]]
