"""The document, with the editing state that tools and commands need: options, storeys and visibility."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from msgspec import structs

from leveleditor.editing import picking
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change, Edit
from leveleditor.editing.marks import Mark
from leveleditor.editing.operations.appearance import look_of
from leveleditor.editing.operations.transform import moved
from leveleditor.editing.overlaps import Overlaps
from leveleditor.editing.overlays import Overlays
from leveleditor.editing.picking import Hit, Pointer
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.signal import Signal
from leveleditor.editing.snapping import Snap, Snapper, point_volume
from leveleditor.editing.storeys import Storeys
from leveleditor.editing.visibility import Visibility, layers_of
from leveleditor.geometry.arrays import AXES, UP, Floats
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import DECIMALS

ObjectT = TypeVar("ObjectT", bound=LevelObject)


@dataclass(frozen=True)
class ToolOptions:
    snap: Snap = field(default_factory=Snap)
    local_axes: bool = False
    # Until a colour is chosen, new walls and floors take the one that is usual on their storey.
    color: str | None = None
    layer: str = ""
    ceiling: bool = False
    stair_width: float = 2.0
    key_name: str = "red"


class Workspace:
    def __init__(self, document: Document | None = None) -> None:
        self.document = document or Document()
        self.visibility = Visibility(self.document)
        self.storeys = Storeys(self.document)
        self.overlaps = Overlaps(self.document)
        self.overlays = Overlays()
        self.options = ToolOptions()
        self.options_changed: Signal[[]] = Signal()
        # What the ruler and the ghost leave in the views, by tool.
        self.pinned: dict[str, list[Mark]] = {}
        self.said: Signal[str] = Signal()
        # The folder of the level's file, if it has one: where to look for images.
        self.home: Path | None = None
        self.document.changed.connect(self._follow)

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.options_changed.emit()

    @property
    def wall_color(self) -> str:
        return self.options.color or self.storeys.wall_color

    @property
    def floor_color(self) -> str:
        return self.options.color or self.storeys.floor_color

    def snap(self, pointer: Pointer) -> Snap:
        return self.options.snap.under(pointer)

    def hits(self, pointer: Pointer) -> Iterator[Hit]:
        """What can be selected or changed under the pointer, nearest first."""
        return picking.hits(self.document, pointer, self.visibility.untouchable)

    def target(self, pointer: Pointer) -> Hit | None:
        """The nearest of `hits`."""
        return next(self.hits(pointer), None)

    def surface(self, pointer: Pointer) -> Hit | None:
        """What is seen under the pointer, even on a locked layer."""
        return next(picking.hits(self.document, pointer, self.visibility.hidden), None)

    def on_grid(self, pointer: Pointer, height: float | None = None) -> Floats | None:
        """The snapped point under the pointer, on the working plane or at another height."""
        height = self.storeys.height if height is None else height
        point = pointer.on_level(height)
        if point is None:
            return None
        snapper = Snapper(self.document, self.visibility.hidden, point_volume(UP * height), [AXES[0], AXES[2]])
        return snapper.snapped(point, self.snap(pointer), pointer)[0].round(DECIMALS) + UP * height

    def footing(self, pointer: Pointer) -> Floats | None:
        """The point under the pointer on a surface that the pawn can walk, or else on the working plane."""
        steepest = math.cos(math.radians(self.document.pawn.max_slope)) - 1e-9
        for hit in picking.hits(self.document, pointer, self.visibility.hidden):
            # A wall's top edge, picked from above, is too thin to stand on.
            is_edge = hit.item.shape == "rectangle" and abs(hit.item.rotation[0]) < 1
            if hit.item.role == "solid" and hit.normal[1] >= steepest and not is_edge:
                return hit.point.round(DECIMALS)
        return pointer.on_level(self.storeys.height)

    def editable_in_box(self, low: Floats, high: Floats) -> list[LevelObject]:
        return self.visibility.touchable(self.document.in_box(low, high))

    def with_groups(self, objects: Iterable[LevelObject]) -> frozenset[str]:
        """The ids of the objects, and of the rest of their groups."""
        objects = list(objects)
        groups = {item.group for item in objects} - {""}
        ids = frozenset(item.id for item in objects).union(*(self.document.by_group[group] for group in groups))
        return ids - self.visibility.untouchable

    def select_looks(self, looks: Collection[str | None]) -> None:
        """Selects by colour, or by image."""
        wanted = set(looks) - {None}
        self.document.select(item.id for item in self.document.objects.values() if look_of(item) in wanted)

    def on_current_layer(self, item: ObjectT) -> ObjectT:
        return structs.replace(item, layer=self.options.layer) if self.options.layer else item

    def commit(self, proposal: Proposal) -> None:
        if proposal.selection is not None:
            self.document.select(proposal.selection)
        edit = Edit(moved(self.document.selected, proposal.move)) if proposal.move else proposal.edit
        self.document.apply(edit, proposal.label, select=proposal.select_result)
        if proposal.finish:
            proposal.finish()

    def _follow(self, change: Change) -> None:
        if change.reset:
            self.pinned.clear()
            self.set_options(layer="", color=None)
        # What is drawn on a hidden or locked layer would vanish under the designer's hand.
        usable = [layer.name for layer in layers_of(self.document) if not layer.hidden and not layer.locked]
        if self.options.layer not in usable:
            self.set_options(layer=usable[0] if usable else "")
        starts = self.document.by_role.get("start", set())
        if len(starts) > 1 and not change.reset and not starts.isdisjoint(change.added):
            self.said.emit(f"The level has {len(starts)} starts now, and play begins at only one of them.")
