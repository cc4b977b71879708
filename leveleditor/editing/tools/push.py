"""The push tool: drag a wall or a corner, and the room stretches."""

import cmath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from leveleditor.editing.building.pushing import passed_by, push
from leveleditor.editing.building.rooms import FEW_SIDES, Room, Side, next_corner, sides_of
from leveleditor.editing.building.site import Site, ways_from
from leveleditor.editing.building.wall import Wall, in_space, on_plan, wall_of
from leveleditor.editing.marks import GUIDE, SELECTION, Fill, Label, Lines, Mark, dot_mark, fan, metres
from leveleditor.editing.openings import opening_around
from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.tools.gizmo import sliding_axes
from leveleditor.editing.tools.handles import travel_of
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.outlines import polyline
from leveleditor.model.errors import LevelError
from leveleditor.model.words import counted_kind, kind_of, listed

# A corner is grabbed from this near.
_CORNER_PIXELS = 11


@dataclass(frozen=True)
class _Grip:
    """One side of a room, or the two that meet at a corner. A wall's free end has one side and a corner."""

    wall: Wall
    point: Floats
    sides: Sequence[Side]
    corner: complex | None = None


class PushTool(Tool):
    def hover(self, pointer: Pointer) -> Proposal:
        grip = self._grip(pointer)
        if grip is None:
            return NOTHING
        # Two rooms may have different stretches of one wall, so the outline tells whose this is.
        room = Room.beside(self._site(grip.wall), grip.sides[0], FEW_SIDES)
        corners = [in_space(side.start, grip.wall.top) for side in (room.sides if room else ())]
        outline = [Lines(polyline(np.array([*corners, corners[0]])), SELECTION, 2, dashed=True)] if corners else []
        return Proposal(marks=[*outline, *_marks(grip, grip.sides, pointer, GUIDE)])

    def click(self, pointer: Pointer) -> Proposal:
        return Proposal(finish=lambda: self.workspace.said.emit("Drag a wall to push it, or a corner to move it."))

    def drag(self, press: Pointer) -> Drag | None:
        if (grip := self._grip(press)) is None:
            return None
        axes = [in_space(grip.sides[0].inward, 0)] if grip.corner is None else sliding_axes(press.view, grip.point)

        @cache
        def proposal(shift: complex) -> Proposal:
            site = self._site(grip.wall)
            sides = _moved(site, grip, shift)
            label, edit = "Push wall" if grip.corner is None else "Move corner", site.edit(checked=True)
            passed = {item.id: item for pair in zip(grip.sides, sides, strict=True) for item in passed_by(site, *pair)}
            passed = {key: item for key, item in passed.items() if item == self.document.objects.get(key)}
            text = metres(abs(shift)) if grip.corner is None else f"{metres(shift.real)},  {metres(shift.imag)}"
            finish = None
            if passed:
                kinds = Counter(map(kind_of, passed.values()))
                what = listed(
                    [f"the {kind}" if count == 1 else counted_kind(count, kind) for kind, count in kinds.items()], 3
                )
                text += f" · passes {what}"
                finish = partial(self.workspace.said.emit, f"Passed by the wall, and not moved: {what}.")
            marks = [*_marks(grip, sides, press, SELECTION, shift), Label(grip.point + in_space(shift, 0), text)]
            return Proposal(label, edit, hovered=frozenset(passed), marks=marks, finish=finish)

        def follow(pointer: Pointer) -> Proposal:
            if (travel := travel_of(press, pointer, grip.point, axes)) is None:
                raise LevelError("The pointer is past the horizon.")
            snap = self.workspace.snap(pointer)
            return proposal(on_plan(np.array([snap.length(float(travel @ axis)) for axis in axes]) @ axes))

        return follow

    def _site(self, wall: Wall) -> Site:
        return self.workspace.site_around(wall.base, wall.top, wall.item)

    def _grip(self, pointer: Pointer) -> _Grip | None:
        hit = self.workspace.target(pointer)
        opening = opening_around(hit.item, self.document.in_box) if hit else None
        if hit is None or (box := wall_of(opening.owner if opening else hit.item)) is None:
            return None
        site = self._site(box)
        if (wall := site.line_of(box.item.id)) is None:
            return None
        beside = on_plan(hit.point + hit.normal * 0.02)
        facing, other = sides_of(site, wall, beside)
        corner = min(facing.start, facing.end, other.start, other.end, key=lambda each: abs(each - beside))
        edge = np.array([[in_space(corner, wall.base), in_space(corner, wall.top)]])
        if pointer.pixels_to(edge) < _CORNER_PIXELS or abs(corner - beside) < wall.thickness * 0.75:
            return _Grip(wall, in_space(corner, hit.point[1]), _sides_at(site, corner, beside), corner)
        is_outside = not Room.beside(site, facing, FEW_SIDES) and Room.beside(site, other, FEW_SIDES)
        return _Grip(wall, hit.point, [other if is_outside else facing])


def _sides_at(site: Site, corner: complex, beside: complex) -> list[Side]:
    """The sides that arrive at a corner and leave it, round the room that a point is in, or else round the nearest."""
    ways = sorted({round(cmath.phase(way), 6): way for way, _ in ways_from(site.walls_at(corner), corner)}.items())
    pairs = [(way, other) for (_, way), (_, other) in zip(ways, [*ways[1:], ways[0]], strict=True)]
    inner = [(way, other) for way, other in pairs if (other / way).imag > MIN_PIECE]
    if not inner:
        way = ways[0][1]
        return [Side(corner, next_corner(site, corner, way, way * 1j))]
    way, other = max(inner, key=lambda pair: ((beside - corner) / sum(pair)).real * abs(sum(pair)))
    return [
        Side(next_corner(site, corner, other, -other * 1j), corner),
        Side(corner, next_corner(site, corner, way, way * 1j)),
    ]


def _moved(site: Site, grip: _Grip, shift: complex) -> list[Side]:
    first = push(site, grip.sides[0], (shift / grip.sides[0].inward).real)
    if len(grip.sides) == 2:
        if ((grip.sides[1].end - first.end) / grip.sides[1].along).real < MIN_PIECE:
            raise LevelError("The corner would pass the next one.")
        second = Side(first.end, grip.sides[1].end)
        second = push(site, second, (shift / second.inward).real)
        return [Side(first.start, second.start), second]
    if grip.corner is not None and len(walls := site.walls_at(first.start)) == 1:
        end, far = grip.corner + shift, walls[0].other_end(first.start)
        if ((far - end) / first.along).real < MIN_PIECE:
            raise LevelError("The wall would be left with no length.")
        site.merge(site.put(walls[0].stretched(far, end)))
        return [Side(end, first.end)]
    return [first]


def _marks(grip: _Grip, sides: Sequence[Side], pointer: Pointer, color: str, shift: complex = 0) -> list[Mark]:
    marks: list[Mark] = []
    for side in sides:
        ends = (
            (side.start, grip.wall.base),
            (side.end, grip.wall.base),
            (side.end, grip.wall.top),
            (side.start, grip.wall.top),
        )
        ring = np.array([in_space(*end) for end in (*ends, ends[0])])
        marks += [Fill(fan(ring[:4]), color + "30"), Lines(polyline(ring), color, 3)]
    return marks + (
        dot_mark(pointer.view, grip.point + in_space(shift, 0), color, 6) if grip.corner is not None else []
    )
