"""Draws what can be seen through, from far to near."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from leveleditor.geometry.arrays import AXES, TOUCH, Bools, Floats, Ints, norm
from leveleditor.geometry.boxes import Volumes, boxes
from leveleditor.geometry.meshes import BILLBOARD, MeshKey, mesh_for
from leveleditor.geometry.panels import is_sheet
from leveleditor.geometry.projection import Projection
from leveleditor.render import states
from leveleditor.render.batch import FIRST_ROW_LOCATION
from leveleditor.render.chunk import Chunk
from leveleditor.render.frame import Frame
from leveleditor.render.gl import GL, Buffer, Records, VertexArray
from leveleditor.render.looks import Look
from leveleditor.render.scene import Scene

# Sorting by planes compares every pair, so only this many, those that look largest, get it.
_MAX_SORTED_BY_PLANES = 96


class Blender:
    def __init__(self) -> None:
        self._rows, self._array = Buffer(), VertexArray()

    def runs(self, scene: Scene, chunks: Sequence[Chunk], frame: Frame) -> list[tuple[Look, int, int]]:
        """Uploads the blended objects in the order to draw them; gives each run's look, first row and length."""
        looks = sorted({look for chunk in chunks for look in chunk.blended}, key=_order)
        if not looks:
            return []
        parts, kinds = [], []
        for chunk in chunks:
            for look, own in chunk.blended.items():
                # A solid is drawn as its far side, then its near side, with whatever it holds in between.
                for side in (0,) if look.mesh == BILLBOARD or is_sheet(look.mesh) else (-1, 1):
                    part = own.copy()
                    part["centre"] += chunk.origin - frame.view.eye
                    part["scale"][:, 3] = side
                    parts.append(part)
                    kinds.append(np.full(len(part), looks.index(look)))
        rows, kind = np.concatenate(parts), np.concatenate(kinds)
        shown = scene.states.flags_of(rows["slot"]) & states.HIDDEN == 0
        rows, kind = rows[shown], kind[shown]
        order = far_to_near(_bounding_boxes(rows, kind, looks, scene, frame), rows["scale"][:, 3], frame.view)
        self._rows.upload(rows[order])
        firsts = np.flatnonzero(np.diff(kind[order], prepend=-1)).tolist()
        ends = [*firsts[1:], len(order)]
        return [(looks[kind[order[first]]], first, end - first) for first, end in zip(firsts, ends, strict=False)]

    def draw(self, scene: Scene, look: Look, first: int, count: int) -> None:
        mesh = scene.assets.mesh(look.mesh)
        mesh.attach_to(self._array)
        self._array.attach(self._rows, FIRST_ROW_LOCATION, per_instance=True, first_row=first)
        GL.glDrawElementsInstanced(GL.GL_TRIANGLES, mesh.index_count, GL.GL_UNSIGNED_INT, None, count)

    def release(self) -> None:
        self._rows.release()
        self._array.release()


@lru_cache(maxsize=128)
def _unit_box(mesh: MeshKey) -> Floats:
    """A mesh's middle and half size."""
    points = mesh_for(mesh).vertices["position"]
    if not len(points):  # Holes may take the whole of a back.
        return np.zeros((2, 3))
    return np.array([points.max(axis=0) + points.min(axis=0), np.ptp(points, axis=0)]) / 2


def _bounding_boxes(rows: Records, kind: Ints, looks: Sequence[Look], scene: Scene, frame: Frame) -> Volumes:
    """Where each row is drawn, in the world."""
    axes = np.stack([rows["right"], rows["up"], np.cross(rows["right"], rows["up"])], axis=-1).astype(float)
    middle, half = (np.array([_unit_box(look.mesh) for look in looks])[kind] * rows["scale"][:, None, :3]).swapaxes(
        0, 1
    )
    centre = (
        rows["centre"] + frame.view.eye + np.einsum("nij,nj->ni", axes, middle) + scene.states.offsets_of(rows["slot"])
    )
    if frame.move:
        lifted = scene.states.flags_of(rows["slot"]) & states.LIFTED != 0
        centre[lifted], axes[lifted] = frame.move.apply(centre[lifted]), frame.move.turn @ axes[lifted]
    axes[np.array([look.mesh == BILLBOARD for look in looks])[kind]] = frame.view.axes
    return boxes(half, 0.0, centre, axes)


def far_to_near(volumes: Volumes, sides: Floats, view: Projection) -> Ints:
    """An order to draw boxes in: by depth, corrected where a plane between two says otherwise."""
    reach = np.einsum("nj,nj->n", np.abs(view.forward @ volumes.axes), volumes.half)
    order = np.argsort(sides * reach - view.depth(volumes.centre), kind="stable")
    looming = norm(volumes.half[order]) / view.pixel_size(volumes.centre[order])
    places = np.sort(np.argsort(-looming, kind="stable")[:_MAX_SORTED_BY_PLANES])
    chosen = order[places]
    before = _hides(volumes[chosen], view).T
    waiting, blockers = np.ones(len(chosen), bool), before.sum(axis=0)
    for place in places.tolist() if before.any() else ():
        free = waiting & (blockers == 0)
        row = int((free if free.any() else waiting).argmax())  # in a cycle, the furthest goes first
        order[place], waiting[row] = chosen[row], False
        blockers -= before[row]
    return order


def _hides(volumes: Volumes, view: Projection) -> Bools:
    """[i, j]: whether box i is in front of box j where they share pixels."""
    own = volumes.axes.transpose(0, 2, 1)
    offset = np.einsum("iak,ijk->ija", own, volumes.centre - volumes.centre[:, None])
    reach = np.einsum("ijab,jb->ija", np.abs(own[:, None] @ volumes.axes), volumes.half)
    eye = volumes.to_local((view.eye - view.forward * 1e9 * view.is_orthographic)[None])
    half = volumes.half[:, None]
    beyond = np.abs(offset) - reach >= half - 10 * TOUCH  # j lies wholly past one of i's faces
    with_eye = eye * np.sign(offset) > half
    in_plane = (np.abs(offset) + reach + half < 10 * TOUCH) @ AXES[2] > 0
    covers = (beyond & ~with_eye).any(axis=2) | (beyond & with_eye).any(axis=2).T
    area = volumes.half[:, 0] * volumes.half[:, 1]
    covers = np.where(in_plane, area[:, None] < area, covers & ~covers.T)
    corners = volumes.corners()
    pixels, whole = view.project(corners), view.in_front(corners).all(axis=1, keepdims=True)
    low, high = np.where(whole, pixels.min(axis=1), -np.inf), np.where(whole, pixels.max(axis=1), np.inf)
    return covers & np.all((low[:, None] < high) & (high[:, None] > low), axis=2)


def _order(look: Look) -> str:
    """Any order will do that is the same in every process."""
    return repr((look.mesh[0].__name__, *look.mesh[1:], *look[1:]))
