"""The paint brush and the eyedropper."""

import math
from dataclasses import replace

import numpy as np

from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.appearance import painted
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.geometry.floors import floor_top
from leveleditor.model.shapes import LevelObject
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
        color = hit.item.color
        return Proposal(hovered=frozenset([hit.item.id]), finish=lambda: self.workspace.set_options(color=color))


class PaintBrush(Eyedropper):
    """With Ctrl, it picks a colour up. A stroke keeps to floors, or off them, as it began."""

    uses_color = True

    def click(self, pointer: Pointer) -> Proposal:
        return self.hover(pointer) if pointer.ctrl else self._stroke(pointer)(pointer)

    def drag(self, press: Pointer) -> Drag | None:
        return None if press.ctrl else self._stroke(press)

    def _stroke(self, press: Pointer) -> Drag:
        touched: dict[str, LevelObject] = {}
        last = press

        def follow(pointer: Pointer) -> Proposal:
            nonlocal last
            samples = min(math.ceil(pointer.pixels_from(last) / _SAMPLE_PIXELS), _MAX_SAMPLES) + 1
            for x, y in np.linspace((last.x, last.y), (pointer.x, pointer.y), samples):
                hit = self.workspace.target(replace(pointer, x=x, y=y))
                if hit and _is_floor(hit.item) == _is_floor(next(iter(touched.values()), hit.item)):
                    touched[hit.item.id] = hit.item
            last = pointer
            objects = painted(list(touched.values()), self.workspace.wall_color)
            return Proposal(f"Paint {described(objects)}", Edit(objects))

        return follow


def _is_floor(item: LevelObject) -> bool:
    return floor_top(item) is not None
