"""An architect's symbols for walls, openings, doors and stairs, as lines on the plan."""

import cmath
import math
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QColor

from leveleditor.editing.building.wall import Wall, on_plan
from leveleditor.editing.openings import openings_of
from leveleditor.formats.images import overall_color
from leveleditor.geometry.arrays import TOUCH
from leveleditor.model.holes import cells_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject, Stairs, back_side

# In metres. A wall with no thickness is drawn as if it had this, within the range of pixels below.
_LEAST_THICKNESS = 0.2
_SHEET_PIXELS = (1.5, 7.0)
# With fewer pixels to a metre, symbols would be blots, and only the walls are drawn.
_DETAIL_SCALE = 6
# From the bottom up.
_OUTLINE, _FILL, _SYMBOL = range(3)


class Sheet(NamedTuple):
    """The colours of a plan."""

    paper: str
    ink: str
    # The range of brightness, out of 255, in which a colour stands out on the paper.
    brightness: tuple[int, int]

    @lru_cache(maxsize=4096)  # noqa: B019 (there are only two sheets)
    def legible(self, color: str) -> str:
        shade = QColor(color[:7])
        value = min(max(shade.value(), self.brightness[0]), self.brightness[1])
        return QColor.fromHsv(shade.hsvHue(), shade.hsvSaturation(), value).name()


DARK, LIGHT = Sheet("#1b1f27", "#ffffff", (140, 255)), Sheet("#fbfaf7", "#1c2028", (0, 190))


class Symbols:
    """Collects lines, as pairs of points x + zj, by their layer, colour, width in pixels and dashes."""

    def __init__(
        self, floor: float, pawn: Pawn, scale: float, sheet: Sheet, folder: Path | None, tint: str | None
    ) -> None:
        self.lines: defaultdict[tuple[int, str, float, bool], list[tuple[complex, complex]]] = defaultdict(list)
        self._floor, self._pawn, self._scale, self._sheet, self._folder, self._tint = (
            floor,
            pawn,
            scale,
            sheet,
            folder,
            tint,
        )
        self._least_width = min(max(_LEAST_THICKNESS * scale, _SHEET_PIXELS[0]), _SHEET_PIXELS[1])
        self._is_detailed = scale >= _DETAIL_SCALE

    def add(self, item: LevelObject, wall: Wall | None) -> None:
        if wall and item.role == "door":
            self._door(item, wall)
        elif wall:
            self._wall(wall)
        elif isinstance(item, Stairs) and item.rotation[::2] == (0, 0) and self._is_detailed:
            self._stairs(item)
        elif item.holes and self._is_detailed:
            self._voids(item)

    def _thin(self, *points: complex, dashed: bool = False, color: str = "") -> None:
        self.lines[_SYMBOL, self._tint or color or self._sheet.ink + "c0", 1.0, dashed] += pairwise(points)

    def _color(self, item: LevelObject) -> str:
        return self._tint or self._sheet.legible(overall_color(item, self._folder))

    def _wall(self, wall: Wall) -> None:
        width = max(wall.thickness * self._scale, self._least_width)
        out, cut = wall.along * 1j * width / self._scale / 2, min(self._floor + self._pawn.height, wall.top)
        # What stands in each stretch along the wall: from how low to how high.
        stretches: defaultdict[tuple[float, float], list[tuple[float, float]]] = defaultdict(list)
        if wall.item.holes:
            cells, y = cells_of(wall.item.size, wall.item.holes), wall.item.position[1]
            for (first, last), (low, high), _ in cells.blocks:
                for span in pairwise(cells.planes[0][first : last + 1]):
                    stretches[span].append((y + cells.planes[1][low], y + cells.planes[1][high]))
        else:
            stretches[-wall.length / 2, wall.length / 2].append((wall.base, wall.top))
        for span, heights in stretches.items():
            start, end = (wall.start + wall.along * (wall.length / 2 + each) for each in span)
            if any(low < self._floor + self._pawn.height / 2 and cut <= high + TOUCH for low, high in heights):
                self._solid(wall, start, end, width, out)
            elif any(low < cut and high > self._floor + self._pawn.step_height for low, high in heights):
                for side in (-out, 0j, out):  # A window.
                    self._thin(start + side, end + side)
            else:  # A doorway, under its lintel.
                for side in (-out, out) if self._is_detailed else ():
                    self._thin(start + side, end + side, dashed=True, color=self._color(wall.item) + "90")

    def _solid(self, wall: Wall, start: complex, end: complex, width: float, out: complex) -> None:
        # A sheet is drawn a little past its ends, which closes its corners.
        before, after = (
            0 if wall.thickness or abs(at - own) > TOUCH else out * -1j
            for at, own in ((start, wall.start), (end, wall.end))
        )
        start, end = start - before, end + after
        if self._is_detailed and not self._tint:
            rim = wall.along / self._scale
            self.lines[_OUTLINE, self._sheet.ink, width + 2, False].append((start - rim, end + rim))
        if wall.item.back and not self._tint:
            for item, side in ((wall.item, out / 2), (back_side(wall.item), -out / 2)):
                self.lines[_FILL, self._color(item), width / 2 + 0.3, False].append((start + side, end + side))
        else:
            self.lines[_FILL, self._color(wall.item), width, False].append((start, end))

    def _door(self, item: LevelObject, door: Wall) -> None:
        """The closed leaf, and the quarter circle through which it would swing."""
        self.lines[_SYMBOL, self._color(item), max(self._least_width * 0.7, 2.5), False].append((door.start, door.end))
        reach = min(door.length, self._pawn.height * 0.7)
        for hinge, way in ((door.start, 1), (door.end, -1))[: 1 + (door.length > reach)] if self._is_detailed else ():
            leaf = door.along * way * min(reach, door.length / (1 + (door.length > reach)))
            self._thin(
                *(hinge + leaf * cmath.rect(1, way * step * math.pi / 16) for step in range(9)),
                hinge,
                color=self._color(item),
            )

    def _stairs(self, stairs: Stairs) -> None:
        """The edge of each tread, and an arrow that points up the flight."""
        across = cmath.rect(1, -math.radians(stairs.rotation[1]))
        side, run = across * stairs.size[0] / 2, across * -1j * stairs.size[2]
        foot, ink = on_plan(stairs.position) - run / 2, "#1c2028b0"
        count = stairs.steps if abs(run) * self._scale > 3 * stairs.steps else 1
        for step in range(count + 1):
            self._thin(foot + run * step / count - side, foot + run * step / count + side, color=ink)
        for edge in (-side, side):
            self._thin(foot + edge, foot + run + edge, color=ink)
        tip, barb = foot + run * 0.92, run / abs(run) * min(abs(side) / 2, abs(run) / 4)
        shaft = [(foot + run * 0.08, tip), *((tip, tip - barb * turn) for turn in (1 + 0.6j, 1 - 0.6j))]
        self.lines[_SYMBOL, self._tint or "#1c2028", 1.6, False] += shaft

    def _voids(self, item: LevelObject) -> None:
        """A hole in a floor is outlined and crossed out. One at the edge already shows in the outline."""
        for opening in openings_of(item):
            if abs(opening.direction(2)[1]) > 0.99 and not opening.at_edge.any():
                middle = on_plan(opening.centre)
                a, b = (on_plan(opening.direction(which) * opening.size[which] / 2) for which in (0, 1))
                self._thin(*(middle + each for each in (a + b, a - b, -a - b, b - a, a + b)))
                for diagonal in (a + b, a - b):
                    self._thin(middle - diagonal, middle + diagonal, dashed=True, color=self._sheet.ink + "60")
