"""The paint brush and the eyedropper."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from leveleditor.editing.building.painting import painted_room, shows_back, with_both_sides_painted, with_side_painted
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.appearance import with_finish
from leveleditor.editing.picking import Hit, Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.floors import floor_top
from leveleditor.model.shapes import LevelObject, back_side
from leveleditor.model.words import described

# A quick stroke is sampled this often, in pixels, so that it skips nothing.
_SAMPLE_PIXELS = 6
# For one move of the mouse, since each sample is a ray cast.
_MAX_SAMPLES = 40


class Eyedropper(Tool):
    def hover(self, pointer: Pointer) -> Proposal:
        hit = self.workspace.surface(pointer)
        if hit is None:
            return NOTHING
        side = back_side(hit.item) if shows_back(hit.item, hit.normal) else hit.item
        texture = side.texture if side.texture and side.texture_size else ""
        pick_up = partial(self.workspace.set_options, color=side.color, texture=texture)
        return Proposal(hovered=frozenset([hit.item.id]), finish=pick_up)


class PaintBrush(Eyedropper):
    """Paints the side that is clicked, or with Shift its room. A stroke keeps to floors, or off them, as it began."""

    uses_color = True

    def click(self, pointer: Pointer) -> Proposal:
        if pointer.shift and not pointer.ctrl and (hit := self.workspace.target(pointer)):
            return painting_room(self.workspace, hit)
        return self.hover(pointer) if pointer.ctrl else self._stroke(pointer)(pointer)

    def drag(self, press: Pointer) -> Drag | None:
        return None if press.ctrl or press.shift else self._stroke(press)

    def _stroke(self, press: Pointer) -> Drag:
        touched: dict[str, LevelObject] = {}
        last = press

        def follow(pointer: Pointer) -> Proposal:
            nonlocal last
            samples = min(math.ceil(pointer.pixels_from(last) / _SAMPLE_PIXELS), _MAX_SAMPLES) + 1
            for x, y in np.linspace((last.x, last.y), (pointer.x, pointer.y), samples):
                hit = self.workspace.target(replace(pointer, x=x, y=y))
                if hit and _is_floor(hit.item) == _is_floor(next(iter(touched.values()), hit.item)):
                    touched[hit.item.id] = self._painted(touched.get(hit.item.id, hit.item), hit)
            last = pointer
            objects = list(touched.values())
            return Proposal(f"Paint {described(objects)}", Edit(objects))

        return follow

    def _painted(self, item: LevelObject, hit: Hit) -> LevelObject:
        paint = partial(_with_current_finish, self.workspace)
        # A floor is nearly always meant as a whole, unless its underside has been painted as a ceiling.
        if self.workspace.options.both_sides or (_is_floor(item) and hit.normal[1] > 0 and not item.back):
            return with_both_sides_painted(item, paint)
        return with_side_painted(item, hit.normal, paint)


def _with_current_finish(workspace: Workspace, item: LevelObject) -> LevelObject:
    return with_finish(item, workspace.wall_color, workspace.options.texture)


def painting_room(workspace: Workspace, hit: Hit) -> Proposal:
    """From a wall, it paints the room's walls. From the floor or the ceiling, it paints those two as well."""
    if (room := workspace.room_at(hit)) is None:
        return Proposal(
            finish=lambda: workspace.said.emit("There is no room here: its walls must go all the way round.")
        )
    paint = partial(_with_current_finish, workspace)
    return Proposal("Paint room", painted_room(room, paint, with_floors=_is_floor(hit.item)))


def _is_floor(item: LevelObject) -> bool:
    return floor_top(item) is not None
