"""What tools put on the selection to be grabbed, and how far a grab has gone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from leveleditor.editing.marks import Mark
from leveleditor.editing.picking import Pointer
from leveleditor.editing.tools.base import Drag
from leveleditor.geometry.arrays import Floats

LINE_REACH, KNOB_REACH = 9.0, 11.0


@dataclass(frozen=True)
class Handle:
    """Something to grab by its (n, 2, 3) `segments`. `draw` gives its marks in a colour."""

    segments: Floats
    color: str
    draw: Callable[[str], list[Mark]]
    begin: Callable[[Pointer], Drag | None]
    # From how many pixels away it is grabbed.
    reach: float = LINE_REACH


def travel_of(press: Pointer, pointer: Pointer, anchor: Floats, axes: Sequence[Floats]) -> Floats | None:
    """How far the pointer has gone since the press, along one axis or in the plane of two."""
    if len(axes) == 1:
        start, end = press.along(anchor, axes[0]), pointer.along(anchor, axes[0])
        return None if start is None or end is None else axes[0] * (end - start)
    normal = np.cross(axes[0], axes[1])
    first, second = press.on_plane(anchor, normal), pointer.on_plane(anchor, normal)
    return None if first is None or second is None else second - first
