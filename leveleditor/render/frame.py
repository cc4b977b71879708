"""What to draw: everything that one picture depends on, beside the level itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from leveleditor.editing.marks import Mark
from leveleditor.editing.overlaps import Overlapping
from leveleditor.editing.overlays import Overlay
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.projection import Projection
from leveleditor.model.shapes import LevelObject

# The share of the fog's depth that stays clear.
FOG_ONSET = 0.15
# A height over everything that still fits a 32-bit float.
NO_CUT = 1e30
# In clip space, an offset that a depth buffer of 24 bits surely tells apart.
DEPTH_STEP = 2.0**-21


@dataclass(frozen=True)
class Display:
    """The View menu's switches."""

    grid: bool = True
    fog: bool = True
    volumes: bool = False
    bounding_boxes: bool = False
    margin: bool = False
    volumes_alone: bool = False
    cutaway: bool = False
    animate: bool = False
    wires: bool = True
    # Without it, the light is plain and even.
    light: bool = False
    frame_rate: bool = False

    @property
    def shows_volumes(self) -> bool:
        return self.volumes or self.volumes_alone


@dataclass(frozen=True)
class Grid:
    height: float
    step: float
    # The point looked at: the grid is finest and strongest round it.
    focus: Floats


@dataclass(frozen=True)
class Frame:
    view: Projection
    display: Display = field(default_factory=Display)
    pixel_ratio: float = 1.0
    seconds: float = 0.0
    grid: Grid | None = None
    # Fog begins only this far away, so that a level seen from afar is not lost in it.
    clear_distance: float = 0.0
    cut_height: float | None = None
    # The share of the width and the height that is drawn, and then stretched.
    scale: float = 1.0
    # Light is baked round this point, or else round the eye.
    focus: Floats | None = None
    # Where the pawn's shadow falls from.
    feet: Floats | None = None
    hidden: frozenset[str] = frozenset()
    selected: frozenset[str] = frozenset()
    hovered: frozenset[str] = frozenset()
    touched: frozenset[str] = frozenset()
    overlapping: Overlapping = field(default_factory=Overlapping)
    # How the selection is being dragged.
    move: Rigid | None = None
    # Whether objects with a motion are where `seconds` has taken them, rather than at their positions.
    in_motion: bool = False
    # Objects that are not in the level yet. Those that they would replace are in `hidden`.
    proposed: Sequence[LevelObject] = ()
    overlays: Sequence[Overlay] = ()
    marks: Sequence[Mark] = ()

    @property
    def light_focus(self) -> Floats:
        return self.view.eye if self.focus is None else self.focus
