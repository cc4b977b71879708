"""What a tool would do if the button were clicked or released now. The level changes only when one is committed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import Mark
from leveleditor.geometry.arrays import AXES, Floats


@dataclass(frozen=True, eq=False)
class Rigid:
    """A turn about the origin, then a shift."""

    shift: Floats
    turn: Floats = field(default_factory=lambda: AXES)

    @classmethod
    def about(cls, pivot: Floats, turn: Floats) -> "Rigid":
        return cls(pivot - turn @ pivot, turn)

    def apply(self, points: Floats) -> Floats:
        return points @ self.turn.T + self.shift

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rigid) and np.array_equal([self.shift, *self.turn], [other.shift, *other.turn])


@dataclass(frozen=True)
class Proposal:
    label: str = ""
    edit: Edit = field(default_factory=Edit)
    # In place of an edit: moves the selection as one body. No object is made until that is committed, and the
    # renderer shows it for nothing, however many objects it is.
    move: Rigid | None = None
    select_result: bool = False
    # A selection to make.
    selection: frozenset[str] | None = None
    # An opening to select afterwards: its owner's id, and its place among that one's holes.
    opening: tuple[str, int] | None = None
    hovered: frozenset[str] = frozenset()
    marks: Sequence[Mark] = ()
    # Shown only in the view that the pointer is in.
    local_marks: Sequence[Mark] = ()
    # Anything else to do on committing.
    finish: Callable[[], object] | None = field(default=None, compare=False)


NOTHING = Proposal()
