"""Keeps the graphics card in step with a document. An edit uploads only the chunks that it touches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.geometry.arrays import TOUCH, Floats, Ints, ascending, norm, stacked
from leveleditor.geometry.coplanar import FaceStack
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.projection import boxes_reach_inside
from leveleditor.geometry.volumes import CORNER_SIGNS
from leveleditor.model.shapes import LevelObject
from leveleditor.render import states
from leveleditor.render.assets import QUADS_A_MESH, Assets
from leveleditor.render.chunk import Chunk
from leveleditor.render.frame import Frame
from leveleditor.render.gl import GL
from leveleditor.render.looks import BADGE_SIZE
from leveleditor.render.states import States

# A region is split when it outgrows one mesh of quads, into parts of at most this many.
_REGION_SIZE = QUADS_A_MESH // 2
# Lines, and sheets that are tipped, reach this many pixels past their objects.
_SPILL = 8
# A change to these alone leaves a chunk its shape and its looks.
_PAINT = frozenset({"color", "name", "layer", "group"})


@dataclass(eq=False)
class Region:
    """The ids that share a chunk. The chunk is built when it first comes into view."""

    ids: set[str]
    # The lowest and highest corners of two boxes: one round all that is drawn, and one round the objects' middles.
    boxes: Floats
    chunk: Chunk | None = None
    needs_paint: bool = False

    def discard_chunk(self) -> None:
        if self.chunk:
            self.chunk.release()
            self.chunk = None


class Scene:
    """Changes are noted as they come, and acted on in `update`, when the context is current."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.assets = Assets()
        self.regions: list[Region] = []
        self.culls = True
        # A level of more objects has specks. Multisampling would not smooth them, and a card that has it needs none.
        self.most_in_full = math.inf if GL.glGetIntegerv(GL.GL_SAMPLES) > 1 else 2000
        # A larger level is taken in over several frames, so that the window goes on answering. 0 for all at once.
        self.most_a_frame = 0
        self._parts_to_come: list[list[str]] = []
        self._to_come: set[str] = set()
        self._stacked: Floats | None = None
        self._lifted: tuple[frozenset[str], Ints] | None = None
        self.states = States(document.index)
        self._region_of: dict[str, Region] = {}
        self._faces = FaceStack()
        self._proposed: list[Chunk] = []
        self._shown_proposal: tuple[Sequence[LevelObject], frozenset[int]] = (), frozenset()
        self._stale: set[str] = set()
        self._slots_changed_hands = self._may_have_spare_assets = False
        self._needs_reset = True
        self._pawn = document.pawn
        document.changed.connect(self._note)

    @property
    def is_whole(self) -> bool:
        """False while a level needs further frames to come in."""
        return not self._to_come

    def reload(self) -> None:
        """Reads every image again at the next frame."""
        self._needs_reset = True

    def update(self, frame: Frame) -> None:
        if self._needs_reset:
            self._reset(frame.view.eye)
        if self._to_come:
            self._stale |= self._to_come.intersection(self._parts_to_come.pop())
        if self._pawn != self.document.pawn:  # outlines show its radius
            self._pawn = self.document.pawn
            for region in self.regions:
                region.discard_chunk()
        if self._stale:
            self._absorb_changes()
        self._propose(frame)
        for bit, ids in (
            (states.HIDDEN, frame.hidden),
            (states.SELECTED, frame.selected),
            (states.HOVERED, frame.hovered),
            (states.OVERLAPS, frame.overlapping.ids),
            (states.LIFTED, frame.selected if frame.move else frozenset()),
            (states.TOUCHED, frame.touched),
        ):
            self.states.flag(bit, ids)
        self.states.set_offsets(*self.document.offsets_at(frame.seconds) if frame.in_motion else ([], np.zeros((0, 3))))

    def visible(self, frame: Frame, reach: float) -> list[Chunk]:
        """The chunks in view within `reach` of the eye, nearest first, each told how large a pixel is there."""
        view, (bounds, middles) = frame.view, self._boxes(frame)
        low, high = bounds[:, 0], bounds[:, 1]
        distance = norm(np.clip(view.eye, low, high) - view.eye)
        planes = view.side_planes(-_SPILL, -_SPILL, view.width + _SPILL, view.height + _SPILL)
        seen = boxes_reach_inside(planes, low, high) & (distance < reach) | (not self.culls)
        order = np.flatnonzero(seen)[np.argsort(distance[seen], kind="stable")]
        chunks = [self._chunk_of(self.regions[row]) for row in order.tolist()]
        nearest = np.where(view.forward > 0, middles[order, 0], middles[order, 1])
        is_simplified = len(self.document.objects) > self.most_in_full
        for chunk, size in zip(chunks, (view.pixel_size(nearest) * is_simplified).tolist(), strict=True):
            chunk.pixel_size = size
        if self._may_have_spare_assets:
            self._free_spare_assets()
        return [*self._proposed, *chunks]

    def release(self) -> None:
        self.document.changed.disconnect(self._note)
        self._empty()

    def _boxes(self, frame: Frame) -> Floats:
        """(2, regions, 2, 3): each region's `boxes`, grown to hold where its selected objects are being dragged to."""
        if self._stacked is None:
            self._stacked = np.array([region.boxes for region in self.regions]).reshape(-1, 2, 2, 3).swapaxes(0, 1)
            self._lifted = None
        if not frame.move:
            return self._stacked
        if self._lifted is None or self._lifted[0] is not frame.selected:
            self._lifted = (
                frame.selected,
                np.flatnonzero([not each.ids.isdisjoint(frame.selected) for each in self.regions]),
            )
        boxes, rows = self._stacked.copy(), self._lifted[1]
        corners = np.where(CORNER_SIGNS > 0, boxes[:, rows, 1:], boxes[:, rows, :1])
        corners = np.concatenate([corners, frame.move.apply(corners)], axis=2)
        boxes[:, rows] = np.stack([corners.min(axis=2), corners.max(axis=2)], axis=2)
        return boxes

    def _note(self, change: Change) -> None:
        self._needs_reset |= change.reset
        self._slots_changed_hands |= bool(change.added or change.removed)
        if self._needs_reset:
            return
        if change.fields is not None and change.fields <= _PAINT:
            for region in set(map(self._region_of.get, change.changed)):
                if region:  # one that has none yet is stale anyway
                    region.needs_paint = True
        else:
            self._stale.update(change.added, change.changed, change.removed)

    def _empty(self) -> None:
        for region in self.regions:
            region.discard_chunk()
        for chunk in self._proposed:
            chunk.release()
        self.regions, self._region_of, self._proposed, self._shown_proposal = [], {}, [], ((), frozenset())
        self._stacked = None
        self.assets.keep_only((), ())
        self.states.release()

    def _reset(self, eye: Floats) -> None:
        self._empty()
        self.states, self._faces = States(self.document.index), FaceStack()
        self.assets.folder = self.document.folder
        self._stale, self._to_come, self._needs_reset = set(self.document.objects), set(), False
        if 0 < self.most_a_frame < len(self._stale):
            index = self.document.index
            slots = index.slots_among(self._stale)
            low, high = index.bounds(slots)
            parts = list(_clusters(low + high, self.most_a_frame))
            parts.sort(key=lambda rows: -float(norm(np.clip(eye, low[rows].min(axis=0), high[rows].max(axis=0)) - eye)))
            self._parts_to_come = [index.ids_of(slots[rows]) for rows in parts]
            self._stale, self._to_come = set(), self._stale

    def _absorb_changes(self) -> None:
        document, stale, self._stale = self.document, self._stale, set()
        self._to_come -= stale
        present = sorted(stale & document.objects.keys())
        touched = {self._region_of[each] for each in stale if each in self._region_of}
        for each in stale:
            if region := self._region_of.pop(each, None):
                region.ids.remove(each)
        touched |= self._settle(present)
        for region in touched:
            region.discard_chunk()
            self.regions.remove(region)
            self.regions += self._divided(list(region.ids), QUADS_A_MESH)
        self.states.renew(present, self._slots_changed_hands)
        ranked = self._faces.update(stale, document.get(present), self._neighbours(present, stale))
        self.states.set_ranks({face: self._faces.ranks[face] for face in ranked})
        self._slots_changed_hands, self._may_have_spare_assets, self._stacked = False, True, None

    def _settle(self, ids: list[str]) -> set[Region]:
        """Puts each object in the region whose middle is nearest; a great many get regions of their own."""
        if len(ids) > _REGION_SIZE or not self.regions:
            self.regions += self._divided(ids, _REGION_SIZE)
            return set()
        middles = np.array([region.boxes[1] for region in self.regions]).mean(axis=1)
        places = stacked([item.position for item in self.document.get(ids)], 3)
        homes = [self.regions[row] for row in norm(places[:, None] - middles).argmin(axis=1)]
        for each, region in zip(ids, homes, strict=True):
            region.ids.add(each)
            self._region_of[each] = region
        return set(homes)

    def _divided(self, ids: list[str], most: int) -> Iterator[Region]:
        """One region for these ids, or several if they are more than `most`."""
        if not ids:
            return
        low, high = self._reach_of(ids)
        places = stacked([item.position for item in self.document.get(ids)], 3)
        for rows in [np.arange(len(ids))] if len(ids) <= most else _clusters(places, _REGION_SIZE):
            boxes = [
                [least[rows].min(axis=0), greatest[rows].max(axis=0)]
                for least, greatest in ((low, high), (places,) * 2)
            ]
            region = Region({ids[row] for row in rows.tolist()}, np.array(boxes))
            self._region_of.update(dict.fromkeys(region.ids, region))
            yield region

    def _reach_of(self, ids: list[str]) -> tuple[Floats, Floats]:
        """Bounds that hold each object's badge, its margin, and its whole path."""
        low, high = self.document.index.bounds(self.document.index.slots_of(ids))
        spare = max(2 * BADGE_SIZE, self._pawn.radius) + 0.21 * (high - low).min(axis=1, keepdims=True)
        low, high = low - spare, high + spare
        for row, item in enumerate(self.document.get(ids)):
            if item.motion and item.motion.path:
                low[row] += np.minimum(np.min(item.motion.path, axis=0), 0)
                high[row] += np.maximum(np.max(item.motion.path, axis=0), 0)
        return low, high

    def _neighbours(self, ids: list[str], stale: set[str]) -> list[LevelObject]:
        index = self.document.index
        if not ids or len(ids) == len(index.slots):
            return []
        low, high = index.bounds(index.slots_of(ids))
        low, high = low - 2 * TOUCH, high + 2 * TOUCH
        near = index.in_box(low.min(axis=0), high.max(axis=0))
        near = near[ascending(meeting_pairs((low, high), index.bounds(near))[1])]
        return self.document.get(each for each in index.ids_of(near) if each not in stale and each not in self._to_come)

    def _chunk_of(self, region: Region) -> Chunk:
        if region.chunk is None:
            ids = sorted(region.ids)
            region.chunk = Chunk(self.document.get(ids), self.states.rows_of(ids), self._pawn, self.assets)
        elif region.needs_paint:
            region.chunk.repaint(self.document.get([item.id for item in region.chunk.objects]))
        region.needs_paint = False
        return region.chunk

    def _propose(self, frame: Frame) -> None:
        objects, overlapping = frame.proposed, frame.overlapping.proposed
        if objects is self._shown_proposal[0] and overlapping == self._shown_proposal[1]:
            return
        self._may_have_spare_assets |= bool(self._proposed)
        for chunk in self._proposed:
            chunk.release()
        rows = np.array(
            [states.proposed_row(item.id in frame.selected, n in overlapping) for n, item in enumerate(objects)]
        )
        parts = [slice(begin, begin + QUADS_A_MESH) for begin in range(0, len(objects), QUADS_A_MESH)]
        self._proposed = [Chunk(objects[part], rows[part], self._pawn, self.assets) for part in parts]
        self._shown_proposal = objects, overlapping

    def _free_spare_assets(self) -> None:
        chunks = [*self._proposed, *(region.chunk for region in self.regions if region.chunk)]
        meshes = {key for chunk in chunks for key in chunk.meshes}
        self.assets.keep_only(meshes, {name for chunk in chunks for name in chunk.textures})
        self._may_have_spare_assets = False


def _clusters(points: Floats, most: int) -> Iterator[Ints]:
    """Cuts the points in two across their longest extent until no part has more than `most`."""
    waiting = [np.arange(len(points))]
    while waiting:
        rows = waiting.pop()
        if len(rows) <= most:
            yield rows
        else:
            along = points[rows, int(np.ptp(points[rows], axis=0).argmax())]
            parts = math.ceil(len(rows) / most)
            waiting += np.split(rows[np.argsort(along, kind="stable")], [len(rows) * (parts // 2) // parts])
