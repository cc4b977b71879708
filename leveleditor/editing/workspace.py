"""The document, with the editing state that tools and commands need: options, storeys and visibility."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from msgspec import structs

from leveleditor.editing import picking
from leveleditor.editing.building.rooms import Room, sides_of
from leveleditor.editing.building.site import MAX_THICKNESS, Site
from leveleditor.editing.building.wall import on_plan, wall_of
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change, Edit
from leveleditor.editing.marks import Mark
from leveleditor.editing.openings import Opening, openings_of
from leveleditor.editing.operations.appearance import look_of, with_finish
from leveleditor.editing.operations.grouping import Units, units_of
from leveleditor.editing.operations.transform import moved
from leveleditor.editing.overlaps import Overlaps
from leveleditor.editing.overlays import Overlays
from leveleditor.editing.picking import Hit, Pointer
from leveleditor.editing.preview import Preview
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.signal import Signal
from leveleditor.editing.snapping import Snap, Snapper, point_volume
from leveleditor.editing.storeys import Storeys
from leveleditor.editing.visibility import Visibility, layers_of
from leveleditor.editing.wire_marks import WireOverlay
from leveleditor.geometry.arrays import AXES, UP, Floats
from leveleditor.geometry.floors import SLACK
from leveleditor.model.level import Level
from leveleditor.model.shapes import Back, LevelObject, back_side
from leveleditor.model.values import DECIMALS
from leveleditor.model.words import kind_of

ObjectT = TypeVar("ObjectT", bound=LevelObject)


# These count objects. With more, what follows from a drag shows only when it ends, so that the drag stays smooth.
_MAX_COMPLETED, _MAX_PREVIEWED = 50, 500


@dataclass(frozen=True)
class ToolOptions:
    snap: Snap = field(default_factory=Snap)
    local_axes: bool = False
    # Until these are chosen, new walls and floors take what is usual on their storey. A texture of "" is none.
    color: str | None = None
    texture: str | None = None
    wall_thickness: float = 0.0
    floor_thickness: float = 0.0
    # Of boxes, cylinders and upright rectangles. Until it is set, it is that of the walls.
    block_height: float | None = None
    upright: bool = False
    both_sides: bool = False
    layer: str = ""
    ceiling: bool = False
    stair_width: float = 2.0
    key_name: str = "red"
    # "timer" is the action "on" with `timer_seconds`.
    switch_kind: str = "on"
    timer_seconds: float = 5.0


class Workspace:
    def __init__(self, document: Document | None = None) -> None:
        self.document = document or Document()
        self.visibility = Visibility(self.document)
        self.storeys = Storeys(self.document)
        self.overlaps = Overlaps(self.document)
        self.overlays = Overlays()
        self.preview = Preview(self.document)
        self.wires = WireOverlay(self.document, self.overlays, lambda: self.visibility.hidden)
        self.visibility.changed.connect(self.wires.refresh)
        self.options = ToolOptions()
        self.options_changed: Signal[[]] = Signal()
        # What the ruler and the ghost leave in the views, by tool.
        self.pinned: dict[str, list[Mark]] = {}
        self.said: Signal[str] = Signal()
        self.opening_changed: Signal[[]] = Signal()
        # The selected opening: its owner's id, and its place among that one's holes.
        self._opening: tuple[str, int] | None = None
        # What the part tool places.
        self.part: Level | None = None
        self._units: tuple[list[LevelObject], Units] | None = None
        self.document.selection_changed.connect(lambda: self.select_opening(None))
        # The folder of the level's file, if it has one: where to look for images.
        self.home: Path | None = None
        self.document.changed.connect(self._follow)

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.options_changed.emit()

    @property
    def wall_color(self) -> str:
        return self.options.color or self.storeys.wall_paint.color

    @property
    def block_height(self) -> float:
        return self.options.block_height or self.storeys.storey_height

    def finished(self, item: ObjectT, usual: Back | None = None) -> ObjectT:
        """A new object on the current layer, in the chosen colour and texture, or else in the `usual` ones."""
        item = structs.replace(item, **structs.asdict(usual or Back(color=self.wall_color)))
        return self.on_current_layer(self.painted(item))

    def painted(self, item: ObjectT) -> ObjectT:
        return with_finish(item, self.options.color, self.options.texture)  # type: ignore[return-value]

    @property
    def opening(self) -> Opening | None:
        """While an opening is selected, so is its wall, but commands and handles act on the opening."""
        key, place = self._opening or ("", 0)
        return next(iter(openings_of(self.document.objects.get(key))[place:]), None)

    def select_opening(self, chosen: tuple[str, int] | None) -> None:
        if chosen:
            self.document.select([chosen[0]])
        if chosen != self._opening:
            self._opening = chosen
            self.opening_changed.emit()

    @property
    def units(self) -> Units:
        """The selection, as whole groups and single objects."""
        if self._units is None or self._units[0] is not self.document.selected:
            self._units = self.document.selected, units_of(self.document, self.document.selected)
        return self._units[1]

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

    def on_grid(self, pointer: Pointer, height: float | None = None, *, centre_lines: bool = False) -> Floats | None:
        """The snapped point under the pointer, on the working plane or at another height.

        With `centre_lines`, it snaps to the middle of a thick wall and not to its faces, as walls and floors should.
        """
        height = self.storeys.height if height is None else height
        point = pointer.on_level(height)
        if point is None:
            return None
        stand_ins = Site(self.document, height, height).as_sheets if centre_lines else list
        snapper = Snapper(
            self.document, self.visibility.hidden, point_volume(UP * height), [AXES[0], AXES[2]], stand_ins
        )
        return snapper.snapped(point, self.snap(pointer), pointer)[0].round(DECIMALS) + UP * height

    def footing(self, pointer: Pointer) -> Floats | None:
        """The point under the pointer on a surface that the pawn can walk, or else on the working plane."""
        steepest = math.cos(math.radians(self.document.pawn.max_slope)) - 1e-9
        for hit in picking.hits(self.document, pointer, self.visibility.hidden):
            # A wall's top edge, picked from above, is too thin to stand on.
            is_edge = hit.item.shape == "rectangle" and abs(hit.item.rotation[0]) < 1
            is_edge |= hit.distance == 0 and kind_of(hit.item) == "wall"  # The view's cut through a wall is no top.
            if hit.item.role == "solid" and hit.normal[1] >= steepest and not is_edge:
                return hit.point.round(DECIMALS)
        return pointer.on_level(self.storeys.height)

    def site_around(self, height: float, top: float = -math.inf, beside: LevelObject | None = None) -> Site:
        """The walls of the storey that a height belongs to, and at least up to `top`."""
        storeys = self.storeys
        base = storeys.storey_at(height)
        ceiling = next((each for each in storeys.heights if each > base + SLACK), base + storeys.storey_height)
        if not base - SLACK <= height < ceiling - SLACK:
            base, ceiling = height, height + storeys.storey_height
        return Site(self.document, base, max(ceiling, top), self.visibility.untouchable, beside)

    def room_at(self, hit: Hit) -> Room | None:
        """The room that a point on a wall faces, or that stands on a point of a floor, or that a ceiling covers."""
        if wall := wall_of(hit.item):
            site, beside = self.site_around(wall.base, wall.top, hit.item), on_plan(hit.point + hit.normal * SLACK)
            line = site.line_of(hit.item.id)
            return Room.beside(site, sides_of(site, line, beside)[0]) if line else None
        below = self.document.pawn.height if hit.normal[1] < 0 else 0
        return Room.around(
            self.site_around(round(float(hit.point[1]) - below, DECIMALS), beside=hit.item), on_plan(hit.point)
        )

    def editable_in_box(self, low: Floats, high: Floats) -> list[LevelObject]:
        return self.visibility.touchable(self.document.in_box(low, high))

    def with_groups(self, objects: Iterable[LevelObject]) -> frozenset[str]:
        """The ids of the objects and of the rest of their outermost groups, but for the groups that are open.

        A group is open while the selection is a part of it, so that its other members can be clicked one by one.
        """
        document, objects = self.document, list(objects)
        opened = self._open_groups()
        chains = (
            [key for key in document.groups.chain(group) if key not in opened]
            for group in {item.group for item in objects}
        )
        ids = frozenset(item.id for item in objects).union(
            *map(document.ids_in, {chain[-1] for chain in chains if chain})
        )
        return ids - self.visibility.untouchable

    def _open_groups(self) -> set[str]:
        document = self.document
        first = document.objects[next(iter(document.selection))].group if document.selection else ""
        return {
            key
            for key in document.groups.chain(first)
            if document.selection < document.ids_in(key) - self.visibility.untouchable
        }

    def one_deeper(self, item: LevelObject) -> frozenset[str] | None:
        """The next group inside the selected one, or the object itself. None unless its group is selected."""
        document = self.document
        levels = [
            {item.id},
            *(document.ids_in(key) - self.visibility.untouchable for key in document.groups.chain(item.group)),
        ]
        inner = [ids for ids in levels if ids < document.selection]
        return frozenset(inner[-1]) if inner and document.selection in levels else None

    def select_looks(self, looks: Collection[str | None]) -> None:
        """Selects by colour, or by image."""
        wanted = set(looks) - {None}
        self.document.select(
            item.id
            for item in self.document.objects.values()
            if look_of(item) in wanted or (item.back and look_of(back_side(item)) in wanted)
        )

    def on_current_layer(self, item: ObjectT) -> ObjectT:
        return structs.replace(item, layer=self.options.layer) if self.options.layer else item

    def commit(self, proposal: Proposal) -> None:
        if proposal.selection is not None:
            self.document.select(proposal.selection)
        edit = Edit(moved(self.document.selected, proposal.move)) if proposal.move else proposal.edit
        self.document.apply(edit, proposal.label, select=proposal.select_result)
        if proposal.opening or proposal.selection is not None:
            self.select_opening(proposal.opening)
        if proposal.finish:
            proposal.finish()

    def previewed(self, proposal: Proposal) -> Proposal:
        """The proposal as the views show it, with the doors and the linked copies that would follow."""
        document = self.document
        objects = document.selected if proposal.move else proposal.edit.put
        if len(objects) > _MAX_COMPLETED or not any(
            item.holes or item.member or item.is_door_or_gate for item in objects
        ):
            return proposal
        edit = Edit(moved(objects, proposal.move)) if proposal.move else proposal.edit
        whole = document.completed(edit)
        return (
            replace(proposal, edit=whole, move=None) if len(edit.put) < len(whole.put) <= _MAX_PREVIEWED else proposal
        )

    def _hole_count(self, objects: Iterable[LevelObject]) -> int | None:
        return next((len(item.holes) for item in objects if self._opening and item.id == self._opening[0]), None)

    def _follow(self, change: Change) -> None:
        self._units = None
        if self._opening and (
            self.opening is None or self._hole_count(change.old) not in (None, self._hole_count(change.new))
        ):
            self.select_opening(None)
        if change.reset:
            self.pinned.clear()
            self.part = None  # Its texture paths start from the last level's folder.
            usual = {
                name: min(getattr(self.storeys, name), MAX_THICKNESS) for name in ("wall_thickness", "floor_thickness")
            }
            self.set_options(layer="", color=None, texture=None, block_height=None, **usual)
        # What is drawn on a hidden or locked layer would vanish under the designer's hand.
        usable = [layer.name for layer in layers_of(self.document) if not layer.hidden and not layer.locked]
        if self.options.layer not in usable:
            self.set_options(layer=usable[0] if usable else "")
        starts = self.document.by_role.get("start", set())
        if len(starts) > 1 and not change.reset and not starts.isdisjoint(change.added):
            self.said.emit(f"The level has {len(starts)} starts now, and play begins at only one of them.")
