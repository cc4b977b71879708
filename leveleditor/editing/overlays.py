"""Marks that stay in the views until they are taken away: routes, trails, shaded floor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from leveleditor.editing.marks import Dots, Label, Mark
from leveleditor.editing.picking import Pointer
from leveleditor.editing.signal import Signal
from leveleditor.geometry.arrays import Floats, norm

# A pin can be clicked this far outside its disc.
_REACH_PIXELS = 2


@dataclass(frozen=True, eq=False)
class Pins(Dots):
    """Dots that show a text under the pointer, and answer a click with their row."""

    texts: Sequence[str] = ()
    clicked: Callable[[int], object] | None = None


@dataclass(frozen=True, eq=False)
class Overlay:
    """It never changes, so views keep what they have made of it for as long as it is shown."""

    marks: tuple[Mark, ...]
    # Whether what walls hide shows dimly, rather than not at all.
    through_walls: bool = False
    # Higher ones are drawn over lower ones.
    order: int = 0
    in_plan: bool = True


class Overlays:
    def __init__(self) -> None:
        self.changed: Signal[[]] = Signal()
        self._by_name: dict[str, Overlay] = {}

    def show(
        self, name: str, marks: Sequence[Mark], *, through_walls: bool = False, order: int = 0, in_plan: bool = True
    ) -> None:
        """Replaces the overlay of this name. With no marks, hides it."""
        if marks:
            self._by_name[name] = Overlay(tuple(marks), through_walls, order, in_plan)
            self.changed.emit()
        else:
            self.hide(name)

    def hide(self, name: str) -> None:
        if self._by_name.pop(name, None):
            self.changed.emit()

    def get(self, name: str) -> Overlay | None:
        return self._by_name.get(name)

    def __iter__(self) -> Iterator[Overlay]:
        """Back to front."""
        return iter(sorted(self._by_name.values(), key=lambda overlay: overlay.order))

    @property
    def labels(self) -> list[Label]:
        return [mark for overlay in self for mark in overlay.marks if isinstance(mark, Label)]

    def pin_at(self, pointer: Pointer) -> tuple[Pins, int] | None:
        """The pins under the pointer, and the row of the nearest; the overlay in front comes first."""
        for pins in reversed([mark for overlay in self for mark in overlay.marks if isinstance(mark, Pins)]):
            pixels = _pixels_to(pins.points, pointer)
            if pixels.min(initial=np.inf) <= pins.size / 2 + _REACH_PIXELS:
                return pins, int(pixels.argmin())
        return None


def _pixels_to(points: Floats, pointer: Pointer) -> Floats:
    shown = pointer.view.in_front(points) & (points[:, 1] <= pointer.band[1])
    return np.where(shown, norm(pointer.view.project(points) - [pointer.x, pointer.y]), np.inf)
