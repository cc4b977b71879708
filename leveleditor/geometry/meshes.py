"""The triangles that show each shape. Similar objects share a unit mesh, and differ in its scale."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from leveleditor.geometry import curves
from leveleditor.geometry.arrays import AXES, UP, Floats, Ints, norm, unit
from leveleditor.geometry.boxes import Volumes

# A function that builds a mesh, then its arguments.
MeshKey = tuple[Any, ...]

VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("uv", "f4", 2),  # a stretched texture, v up
        ("edge", "f4", 2),  # an edge is drawn where either is 0 or 1
        # The metres that u and v span: (length in the unit mesh, the axis whose scale applies) for each.
        ("span", "f4", 4),
        ("height", "f4"),  # from 0 at the bottom to 1 at the top
        ("face", "f4"),  # which of an object's six flat faces this is: 2 * axis, and 1 more on the negative side
    ]
)
# The value of `edge` that is farthest from both 0 and 1.
NO_EDGE = 0.5
# With more sides than this, a cylinder is shaded as round.
_MAX_FLAT_SIDES = 16
# Around the tube of a torus or a knot.
_TUBE_SIDES = 16


@dataclass(frozen=True)
class Mesh:
    vertices: np.ndarray[Any, Any]
    triangles: Ints  # (n, 3), anticlockwise from outside


def _sheet(
    position: Floats, normal: Floats, span: tuple[float, ...], edges: tuple[bool, bool], face: int = 0, **given: Floats
) -> Mesh:
    """A mesh from a (rows, columns, 3) grid, with u along the columns and v along the rows."""
    rows, columns = position.shape[:2]
    grid = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1)
    vertices = np.zeros((rows, columns), VERTEX)
    fields = {"position": position, "normal": normal, "uv": grid, "edge": np.where(edges, grid, NO_EDGE)}
    for name, value in {**fields, "span": span, "face": face, **given}.items():
        vertices[name] = value
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return Mesh(vertices.ravel(), (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3))


def joined(meshes: list[Mesh]) -> Mesh:
    firsts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(triangles))


def flat_face(axis: int, sign: int, out: float) -> Mesh:
    normal = AXES[axis] * sign
    up = -sign * AXES[2] if axis == 1 else UP
    right = np.cross(up, normal)
    steps = np.array([-0.5, 0.5])
    position = normal * out + steps[:, None, None] * up + steps[:, None] * right
    span = (1, int(np.argmax(np.abs(right))), 1, int(np.argmax(np.abs(up))))
    return _sheet(position, normal, span, (True, True), 2 * axis + (sign < 0))


def _lathe(profile: Floats, normals: Floats) -> Mesh:
    """Turns (radius, y) points, from the bottom up, about Y."""
    around = curves.polygon(32)
    position, normal = (p[:, :1, None] * around + p[:, 1:, None] * UP for p in (profile, normals))
    return _sheet(position, normal, (2 * np.pi, 0, norm(np.diff(profile, axis=0)).sum(), 1), (False, False))


def capsule(half_length: float) -> Mesh:
    """Its radius is 1. With no length, it is a sphere."""
    angles = np.linspace(-np.pi / 2, np.pi / 2, 17)
    shift = np.zeros(17)
    if half_length:
        angles, shift = np.insert(angles, 8, 0), np.repeat([-half_length, half_length], 9)
    normals = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return _lathe(normals + np.outer(shift, [0, 1]), normals)


def cylinder(sides: int, is_open: bool) -> Mesh:
    corners = curves.polygon(sides)
    span = (norm(np.diff(corners, axis=0)).sum(), 0, 1, 1)
    wall = corners + np.array([-0.5, 0.5])[:, None, None] * UP
    if sides > _MAX_FLAT_SIDES:
        parts = [_sheet(wall, corners, span, (False, True))]
    else:
        panel_uv = np.array([[[0, 0], [1, 0]], [[0, 1], [1, 1]]])
        parts = [
            _sheet(
                wall[:, side : side + 2],
                unit(corners[side] + corners[side + 1]),
                span,
                (True, True),
                uv=(panel_uv + np.array([side, 0])) / [sides, 1],
            )
            for side in range(sides)
        ]
    for sign in () if is_open else (1, -1):
        disc = np.array([1.0, 0.0])[:, None, None] * corners[::sign]
        rim = np.array([[[NO_EDGE, 0]], [[NO_EDGE, NO_EDGE]]])
        uv = disc[..., ::2] * [0.5, -0.5 * sign] + 0.5
        parts.append(
            _sheet(disc + UP * sign / 2, UP * sign, (2, 0, 2, 2), (True, True), 2 + (sign < 0), uv=uv, edge=rim)
        )
    return joined(parts)


def _tube(line: Floats, tube: float) -> Mesh:
    """A tube round a closed line that circles the Z axis."""
    closed = line[:-1]
    along = unit(np.roll(closed, -1, axis=0) - np.roll(closed, 1, axis=0))[np.arange(len(line)) % len(closed)]
    outward = unit(np.cross(along, AXES[2]))
    around = curves.ring(_TUBE_SIDES)
    normal = around[:, :1, None] * outward + around[:, 1:2, None] * np.cross(outward, along)
    span = (norm(np.diff(line, axis=0)).sum(), 0, 2 * np.pi * tube, 0)
    return _sheet(line + normal * tube, normal, span, (False, False))


def marker(radius: float, height: float) -> Mesh:
    """The pawn's capsule standing on the origin, with a nose that shows its heading."""
    body = capsule(height / 2 / radius - 1)
    body.vertices["position"] = body.vertices["position"] * radius + UP * height / 2
    nose = _lathe(np.array([[0.45, 0], [0, 1]]) * radius, np.array([[0.9, 0.4]] * 2))
    for field in ("position", "normal"):
        nose.vertices[field] = nose.vertices[field][:, [0, 2, 1]] * [1, 1, -1]
    nose.vertices["position"] += [0, height - radius, -0.9 * radius]
    return joined([body, nose])


def quad() -> Mesh:
    return flat_face(2, 1, 0)


def billboard() -> Mesh:
    """A quad that the shaders turn towards the camera."""
    return quad()


def cube() -> Mesh:
    return joined([flat_face(axis, sign, 0.5) for axis in range(3) for sign in (1, -1)])


def torus(tube: float) -> Mesh:
    return _tube(curves.ring(2 * curves.RING_SEGMENTS), tube)


def knot(tube: float, p: int, q: int) -> Mesh:
    return _tube(curves.knot(p, q), tube)


def of_boxes(build: Callable[..., Volumes], *arguments: Any) -> Mesh:
    """For a shape that looks just like its collision boxes, none of which is rounded."""
    volumes, parts = build(*arguments), []
    for centre, axes, half in zip(volumes.centre, volumes.axes, volumes.half, strict=True):
        parts.append(part := cube())
        part.vertices["position"] = (part.vertices["position"] * 2 * half) @ axes.T + centre
        part.vertices["normal"] = part.vertices["normal"] @ axes.T
        part.vertices["span"][:, ::2] = 2 * half[part.vertices["span"][:, 1::2].astype(int)]
    return joined(parts)


QUAD: MeshKey = (quad,)
BILLBOARD: MeshKey = (billboard,)
CUBE: MeshKey = (cube,)


@lru_cache(maxsize=128)
def mesh_for(key: MeshKey) -> Mesh:
    mesh = key[0](*key[1:])
    y = mesh.vertices["position"][:, 1]
    if len(y) and not mesh.vertices["height"].any():
        mesh.vertices["height"] = (y - y.min()) / np.ptp(y)
    return mesh
