"""Picks an opening, and slides and resizes it by dragging."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import AXIS_COLORS, SELECTION, Label, Lines, Mark, dot_mark, metres
from leveleditor.editing.openings import Opening, openings_of
from leveleditor.editing.picking import Hit, Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.handles import KNOB_REACH, Handle, travel_of
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, TOUCH, Floats
from leveleditor.geometry.boxes import BOX_EDGES
from leveleditor.geometry.pieces import half_size, to_local, to_world
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.rays import slab_span
from leveleditor.model.words import kind_of

# In metres. Anything smaller could not be grabbed again.
MIN_OPENING = 0.05
# An opening is picked from this near its rim, whatever is seen through it.
_RIM_PIXELS = 4
# Only so many of the objects along the line of sight are searched for openings.
_MAX_SEARCHED = 200


def opening_at(workspace: Workspace, pointer: Pointer) -> Opening | None:
    """The opening that the pointer is on or looks through, unless it is on some thing that is seen through that."""
    document, ray, hit = workspace.document, pointer.ray, workspace.target(pointer)
    margin = _RIM_PIXELS * float(pointer.view.pixel_size(hit.point if hit else ray.origin))
    slots = document.index.along(ray, margin)[0]
    objects = document.in_slots(slots[document.index.within_heights(slots, *pointer.band)][:_MAX_SEARCHED])
    found = []
    for opening in (each for item in workspace.visibility.touchable(objects) for each in openings_of(item)):
        direction = ray.direction @ rotation.matrix(opening.owner.rotation)
        is_edge_on = abs(direction[opening.axes[2]]) < 0.03
        low, high = opening.bounds + np.outer([-margin, margin], AXES[opening.axes[2]] * is_edge_on)
        enter, leave = slab_span(to_local(opening.owner, ray.origin), direction, low, high)
        point = ray.at(float(enter + leave) / 2)
        if not 0 < enter <= leave or opening.is_notch or not pointer.band[0] <= point[1] <= pointer.band[1]:
            continue
        ahead = float((hit.point - ray.origin) @ ray.direction - enter) if hit else np.inf
        if hit and hit.item is opening.owner:
            is_meant = is_edge_on or ahead > -TOUCH
        else:
            is_bare = hit is None or kind_of(hit.item) in ("wall", "floor")
            is_meant = ahead > 10 * TOUCH and (is_bare or pointer.pixels_to(outline_of(opening)) < _RIM_PIXELS)
        found += [(float(enter), opening)] if is_meant else []
    return min(found, key=lambda each: each[0])[1] if found else None


def thing_at(workspace: Workspace, pointer: Pointer, hit: Hit | None) -> Hit | None:
    """From above, a wall hides its doors and gates. Returns the one under the pointer in place of such a hit."""
    opening = opening_at(workspace, pointer) if hit and hit.item.holes and hit.normal[1] > 0.99 else None
    doors = workspace.visibility.touchable(opening.doors(workspace.document.in_box)) if opening else []
    return replace(hit, item=doors[0]) if hit and doors else hit


def outline_of(opening: Opening) -> Floats:
    return opening.corners[BOX_EDGES]


def opening_marks(opening: Opening, color: str) -> list[Mark]:
    return [Lines(outline_of(opening), "#00000080", 4.5), Lines(outline_of(opening), color, 2.5)]


def opening_handles(workspace: Workspace, opening: Opening, view: Projection) -> list[Handle]:
    """A dot on each of its four sides."""
    handles = []
    for which, end in product((0, 1), (0, 1)):
        axis = opening.axes[which]
        knob = to_world(opening.owner, np.where(AXES[axis] > 0, opening.bounds[end], opening.bounds.mean(axis=0)))
        if not (view.is_orthographic and abs(opening.direction(which) @ view.forward) > 0.98):
            begin = partial(_resize, workspace, opening, which, end, knob)
            # The middle of a small opening stays free, to slide it by.
            reach = min(KNOB_REACH, float(opening.size[which] / view.pixel_size(knob)) / 4)
            draw = partial(dot_mark, view, knob, pixels=5.5)
            handles.append(Handle(np.array([[knob, knob]]), AXIS_COLORS[which], draw, begin, reach))
    return handles


def slide(workspace: Workspace, opening: Opening, press: Pointer) -> Drag:
    """A doorway keeps to the floor, and so does any opening that is seen edge on. It selects its doors, or itself."""
    is_level = opening.is_doorway or abs(press.ray.direction @ opening.direction(2)) < 0.15
    axes = [opening.direction(which) for which in ((0,) if is_level else (0, 1))]
    doors = frozenset(item.id for item in workspace.visibility.touchable(opening.doors(workspace.document.in_box)))
    return _dragging(workspace, opening, press, opening.centre, axes, "Move", opening.slid, doors or None)


def _resize(workspace: Workspace, opening: Opening, which: int, end: int, knob: Floats, press: Pointer) -> Drag:
    axis, direction, half = opening.axes[which], opening.direction(which), half_size(opening.owner)

    def resized(shift: Floats) -> Opening:
        bounds = opening.bounds.copy()
        limits = (bounds[0, axis] + MIN_OPENING, half[axis]) if end else (-half[axis], bounds[1, axis] - MIN_OPENING)
        bounds[end, axis] = np.clip(bounds[end, axis] + shift @ direction, *limits)
        return opening.reshaped(bounds)

    return _dragging(workspace, opening, press, knob, [direction], "Resize", resized, None)


def _dragging(
    workspace: Workspace,
    opening: Opening,
    press: Pointer,
    anchor: Floats,
    axes: list[Floats],
    verb: str,
    change: Callable[[Floats], Opening],
    selection: frozenset[str] | None,
) -> Drag:
    chosen = (opening.owner.id, opening.place) if selection is None else None

    def follow(pointer: Pointer) -> Proposal:
        if (travel := travel_of(press, pointer, anchor, axes)) is None:
            return NOTHING
        snap = workspace.snap(pointer).on_walls
        now = change(np.array([snap.length(float(travel @ axis)) for axis in axes]) @ axes)
        moved = float(np.linalg.norm(now.centre - opening.centre))
        text = metres(moved) if verb == "Move" else " × ".join(map(metres, now.size))
        marks = [*opening_marks(now, SELECTION), Label(now.centre, text)]
        return Proposal(f"{verb} {opening.kind}", Edit([now.owner]), selection=selection, opening=chosen, marks=marks)

    return follow
