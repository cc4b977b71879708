"""Keeps the GPU in step with a document. An edit uploads only the chunks that it touches."""

import math
from collections.abc import Sequence

import numpy as np

from leveleditor.core.light_records import CASTER_REACH
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.geometry.arrays import TOUCH, Floats, ascending, norm
from leveleditor.geometry.coplanar import FaceRanks
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.projection import boxes_reach_inside
from leveleditor.model.shapes import LevelObject
from leveleditor.render import states
from leveleditor.render.assets import QUADS_PER_MESH, Assets, Lettering
from leveleditor.render.chunk import Chunk
from leveleditor.render.frame import Frame
from leveleditor.render.gl import GL
from leveleditor.render.partition import spatial_partition
from leveleditor.render.regions import Region, Regions
from leveleditor.render.states import States

# Lines, and sheets that are tipped, reach this many pixels past their objects.
_MARGIN_PIXELS = 8
# A change to these alone leaves a chunk its shape and its looks.
_PAINT = frozenset({"color", "name", "layer", "group", "member"})


class Scene:
    """Changes are noted as they come, and acted on in `update`, when the context is current."""

    def __init__(self, document: Document, lettering: Lettering) -> None:
        self.document = document
        self.assets = Assets(lettering)
        self.regions = Regions(document)
        # A level of more objects has specks. Multisampling would not smooth them, and a GPU that has it needs none.
        self.most_in_full = math.inf if GL.glGetIntegerv(GL.GL_SAMPLES) > 1 else 2000
        # A larger level is taken in over several frames, so that the window goes on answering. 0 for all at once.
        self.most_a_frame = 0
        self._parts_to_come: list[list[str]] = []
        self._to_come: set[str] = set()
        self.states = States(document.index)
        self._faces = FaceRanks()
        self._proposed: list[Chunk] = []
        self._shown_proposal: tuple[Sequence[LevelObject], frozenset[int]] = (), frozenset()
        self._stale: set[str] = set()
        self._slots_changed_hands = self._may_have_spare_assets = False
        self._needs_reset = True
        # Whether the document has changed since the last frame.
        self.is_edited = False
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
        self.is_edited = False
        if self._needs_reset:
            self._reset(frame.view.eye)
        if self._to_come:
            self._stale |= self._to_come.intersection(self._parts_to_come.pop())
        if self._pawn != self.document.pawn:  # outlines show its radius
            self._pawn = self.document.pawn
            self.regions.discard_chunks()
        if self._stale:
            self._apply_changes()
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
        view, (bounds, middles) = frame.view, self.regions.boxes(frame.selected, frame.move)
        low, high = bounds[:, 0], bounds[:, 1]
        distance = norm(np.clip(view.eye, low, high) - view.eye)
        planes = view.side_planes(
            -_MARGIN_PIXELS, -_MARGIN_PIXELS, view.width + _MARGIN_PIXELS, view.height + _MARGIN_PIXELS
        )
        seen = boxes_reach_inside(planes, low, high) & (distance < reach)
        order = np.flatnonzero(seen)[np.argsort(distance[seen], kind="stable")]
        chunks = [self._chunk_of(self.regions[row]) for row in order.tolist()]
        nearest = np.where(view.forward > 0, middles[order, 0], middles[order, 1])
        is_simplified = len(self.document.objects) > self.most_in_full
        sizes, focus = view.pixel_size(nearest) * is_simplified, frame.light_focus
        is_far = np.abs(np.clip(focus, low[order], high[order]) - focus)[:, ::2].max(axis=1) >= CASTER_REACH
        for chunk, size, is_unbaked in zip(chunks, sizes.tolist(), is_far.tolist(), strict=True):
            chunk.pixel_size, chunk.is_unbaked = size, is_unbaked
        if self._may_have_spare_assets:
            self._free_spare_assets()
        return [*self._proposed, *chunks]

    def release(self) -> None:
        self.document.changed.disconnect(self._note)
        self._empty()

    def _note(self, change: Change) -> None:
        self._needs_reset |= change.reset
        self.is_edited = True
        self._slots_changed_hands |= bool(change.added or change.removed)
        if self._needs_reset:
            return
        if change.fields is not None and change.fields <= _PAINT:
            for region in self.regions.holding(change.changed):  # an object that has none yet is stale anyway
                region.needs_paint, region.casters = True, None
        else:
            self._stale.update(change.added, change.changed, change.removed)

    def _empty(self) -> None:
        self.regions.discard_chunks()
        for chunk in self._proposed:
            chunk.release()
        self.regions, self._proposed, self._shown_proposal = Regions(self.document), [], ((), frozenset())
        self.assets.keep_only((), ())
        self.states.release()

    def _reset(self, eye: Floats) -> None:
        self._empty()
        self.states, self._faces = States(self.document.index), FaceRanks()
        self.assets.folder = self.document.folder
        self._stale, self._to_come, self._needs_reset = set(self.document.objects), set(), False
        if 0 < self.most_a_frame < len(self._stale):
            index = self.document.index
            slots = index.slots_among(self._stale)
            low, high = index.bounds(slots)
            parts = list(spatial_partition(low + high, self.most_a_frame))
            parts.sort(key=lambda rows: -float(norm(np.clip(eye, low[rows].min(axis=0), high[rows].max(axis=0)) - eye)))
            self._parts_to_come = [index.ids_of(slots[rows]) for rows in parts]
            self._stale, self._to_come = set(), self._stale

    def _apply_changes(self) -> None:
        document, stale, self._stale = self.document, self._stale, set()
        self._to_come -= stale
        present = sorted(stale & document.objects.keys())
        self.regions.reassign(stale, present)
        self.states.renew(present, self._slots_changed_hands)
        ranked = self._faces.update(stale, document.get(present), self._neighbours(present, stale))
        self.states.set_ranks({face: self._faces.ranks[face] for face in ranked})
        self._slots_changed_hands, self._may_have_spare_assets = False, True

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
        parts = [slice(begin, begin + QUADS_PER_MESH) for begin in range(0, len(objects), QUADS_PER_MESH)]
        self._proposed = [Chunk(objects[part], rows[part], self._pawn, self.assets) for part in parts]
        self._shown_proposal = objects, overlapping

    def _free_spare_assets(self) -> None:
        chunks = [*self._proposed, *(region.chunk for region in self.regions if region.chunk)]
        meshes = {key for chunk in chunks for key in chunk.meshes}
        self.assets.keep_only(meshes, {name for chunk in chunks for name in chunk.textures})
        self._may_have_spare_assets = False
