"""Meshes of flat faces that fill a unit box: rectangles and boxes with holes or a back, and stairs.

An object with holes is one mesh over its grid of cells. Neighbouring quads share whole edges, so no crack or seam
shows, and an edge is drawn only where the surface ends.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.geometry.meshes import NO_EDGE, QUAD, Mesh, MeshKey, cube, flat_face, joined, quad
from leveleditor.model.holes import Hole, cells_of

# Which faces a mesh has. The back is the outside face towards -Z, and the front is all the others.
Faces = Literal["all", "front", "back"]
# The number of the +Z face, which is a rectangle's only one.
FRONT = 4


def _quads(axis: int, sign: int, corners: Floats, edges: Bools) -> Mesh:
    """One face of each of (n, 3, 2) boxes in the unit box. `edges` tells which sides of each box get a line."""
    whole = flat_face(axis, sign, 0.5)
    across = whole.vertices["span"][0, 1::2].astype(int)
    # For each corner of the face, whether it is at the least or the greatest end of each axis.
    ends = (whole.vertices["position"] > 0).astype(int)
    vertices = np.tile(whole.vertices, (len(corners), 1))
    vertices["position"] = position = corners[:, np.arange(3), ends]
    vertices["uv"] = position[..., across] * (2 * ends[-1, across] - 1) + 0.5
    vertices["edge"] = np.where(edges[:, across, ends[:, across]], whole.vertices["uv"], NO_EDGE)
    vertices["height"] = position[..., 1] + 0.5
    return Mesh(vertices.ravel(), (whole.triangles + 4 * np.arange(len(corners))[:, None, None]).reshape(-1, 3))


def _surface(size: tuple[float, ...], holes: tuple[Hole, ...], faces: Faces, sides: list[tuple[int, int]]) -> Mesh:
    cells = cells_of(size, holes)
    planes = [np.array(at) / side for at, side in zip(cells.planes, (*size, 1.0), strict=False)]
    # An empty layer on every side gives each cell six neighbours.
    solid = np.zeros([len(at) + 1 for at in planes], bool)
    for block in cells.blocks:
        solid[tuple(slice(first + 1, end + 1) for first, end in block)] = True

    def meshes() -> Iterator[Mesh]:
        for axis, sign in sides:
            is_exposed = solid & ~np.roll(solid, -sign, axis)
            shown = np.argwhere(is_exposed)
            if faces != "all":
                shown = shown[((shown[:, 2] == 1) & ((axis, sign) == (2, -1))) == (faces == "back")]
            corners = np.stack([at[row[:, None] + [-1, 0]] for at, row in zip(planes, shown.T, strict=True)], axis=1)
            beside = shown[:, None, None] + np.eye(3, dtype=int)[:, None] * np.array([[-1], [1]])
            yield _quads(axis, sign, corners, ~is_exposed[tuple(np.moveaxis(beside, -1, 0))])

    return joined(list(meshes()))


def sheet(size: tuple[float, ...], holes: tuple[Hole, ...], faces: Faces) -> Mesh:
    mesh = _surface(size, holes, faces, [(2, -1 if faces == "back" else 1)])
    mesh.vertices["face"] = FRONT
    return mesh


def block(size: tuple[float, ...], holes: tuple[Hole, ...], faces: Faces) -> Mesh:
    return _surface(size, holes, faces, [(axis, sign) for axis in range(3) for sign in (1, -1)])


def step_corners(steps: int) -> Floats:
    """(steps, 3, 2): the least and greatest coordinates of the column under each tread, in the unit box."""
    corners, shares = np.tile([-0.5, 0.5], (steps, 3, 1)), np.arange(steps + 1) / steps
    corners[:, 1, 1], corners[:, 2, 0], corners[:, 2, 1] = shares[1:] - 0.5, 0.5 - shares[1:], 0.5 - shares[:-1]
    return corners


def stairs(steps: int) -> Mesh:
    columns, edges = step_corners(steps), np.ones((steps, 3, 2), bool)
    risers, side_edges = columns.copy(), edges.copy()
    risers[1:, 1, 0] = columns[:-1, 1, 1]
    side_edges[1:, 2, 1] = side_edges[:-1, 2, 0] = False
    sides = [_quads(axis, sign, columns, side_edges) for axis, sign in ((0, 1), (0, -1), (1, -1))]
    ends = [_quads(2, 1, risers, edges), _quads(2, -1, columns[-1:], edges[-1:])]
    return joined([*sides, _quads(1, 1, columns, edges), *ends])


def is_sheet(mesh: MeshKey) -> bool:
    return mesh == QUAD or mesh[0] is sheet


def is_planar(mesh: MeshKey) -> bool:
    """Whether all its faces lie along its own axes, so that its tiles can keep their place in the world."""
    return mesh[0] in (quad, cube, sheet, block, stairs)
