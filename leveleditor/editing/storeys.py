"""Storeys: the heights that a designer works at, and the defaults for new walls and floors on each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import KIND_FIELDS, PHYSICAL_FIELDS, Change
from leveleditor.editing.signal import Signal
from leveleditor.geometry.arrays import UP, Ints, vector
from leveleditor.geometry.floors import SLACK, floor_top, is_one_storey, lies_flat, suggested_storeys
from leveleditor.geometry.rays import Ray, floor_below
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import Back, Box, LevelObject, Rectangle
from leveleditor.model.values import DECIMALS
from leveleditor.model.words import kind_of

# In metres. These three hold until a storey has walls and floors to copy.
DEFAULT_WALL_HEIGHT = 2.5
DEFAULT_WALL_PAINT = Back(color="#cdbfa6")
DEFAULT_FLOOR_PAINT = Back(color="#6f7885")
# A sample of this many objects gives the same defaults as all of them.
_SAMPLE_SIZE = 2000
# A floor sunk by this many metres still belongs to its storey.
_MAX_SUNKEN_DEPTH = 0.25

T = TypeVar("T")


def wall_span(item: LevelObject) -> tuple[float, float] | None:
    """The base and the height of an upright solid rectangle or box; None for anything else."""
    if item.role != "solid" or not isinstance(item, Rectangle | Box) or item.rotation[0] or item.rotation[2] % 90:
        return None
    height = item.size[0 if item.rotation[2] % 180 else 1]
    return item.position[1] - height / 2, height


class Storeys:
    """The working height, and the storeys to choose it from: those saved, or else those that the floors suggest."""

    def __init__(self, document: Document) -> None:
        self.changed: Signal[[]] = Signal()
        self.heights: tuple[float, ...] = ()
        self.height = 0.0
        # A storey is as high as its walls, but never too low for the pawn: a parapet or a kerb does not change it.
        self.wall_height = self.storey_height = DEFAULT_WALL_HEIGHT
        self.wall_paint, self.floor_paint = DEFAULT_WALL_PAINT, DEFAULT_FLOOR_PAINT
        self._document = document
        self.wall_thickness = self.floor_thickness = 0.0
        self._floor_areas: Counter[float] = Counter()
        # For each height, how many floors of each thickness have their tops there.
        self._slabs: defaultdict[float, Counter[float]] = defaultdict(Counter)
        document.changed.connect(self._follow)
        self._follow(Change(new=list(document.objects.values()), reset=True))

    @property
    def above(self) -> float | None:
        return next((height for height in self.heights if height > self.height + SLACK), None)

    @property
    def below(self) -> float | None:
        return next((height for height in reversed(self.heights) if height < self.height - SLACK), None)

    @property
    def is_under_roof(self) -> bool:
        """Whether a roof with nothing on it covers most of this storey, which leaves little to see from above."""
        extent, areas = self._document.index.extent(), self._floor_areas
        if extent is None or self.above is None or extent[1][1] > self.above + self._document.pawn.step_height:
            return False
        return 2 * areas[self.above] > areas[self.height]

    @property
    def band(self) -> tuple[float, float]:
        """The heights that this storey shows: from its floor to just under its ceiling. The lowest has its pits too."""
        room = self.storey_height if self.above is None else min(self.storey_height, self.above - self.height)
        ceiling = round(self.height + room, DECIMALS)
        slab = max((each for each, count in self._slabs.get(ceiling, {}).items() if count > 0), default=0.0)
        bottom = -np.inf if self.below is None else self.height - SLACK
        return bottom, self.height + max(room - min(slab, room / 3) - SLACK, SLACK)

    @property
    def span(self) -> tuple[float, float]:
        """The heights that count as this storey's when the storeys share all heights out between them."""
        return (
            -np.inf if self.below is None else self.height - _MAX_SUNKEN_DEPTH,
            np.inf if self.above is None else self.above - _MAX_SUNKEN_DEPTH,
        )

    def storey_at(self, height: float) -> float:
        """The height of the storey that another height counts to."""
        lowest = min(self.heights, default=self.height)
        return max((floor for floor in self.heights if floor - _MAX_SUNKEN_DEPTH <= height), default=lowest)

    def objects(self) -> list[LevelObject]:
        """What stands on this storey or hangs in it, with its floor."""
        index = self._document.index
        top = np.inf if self.above is None else self.above - SLACK
        slots = index.in_box(vector([-np.inf, self.height - SLACK, -np.inf]), vector([np.inf, top, np.inf]))
        low, high = index.bounds(slots)
        return [
            item
            for item, base, ceiling in zip(self._document.in_slots(slots), low[:, 1], high[:, 1], strict=True)
            if (ceiling <= top if floor_top(item) else base >= self.height - SLACK)
        ]

    def at_height(self, height: float) -> list[LevelObject]:
        """All that reaches a height, or lies at it."""
        return self._document.in_slots(self._slots_at(height))

    def work_at(self, height: float) -> None:
        self.height = height
        self._adopt_defaults()
        self.changed.emit()

    def set_wall_height(self, height: float) -> None:
        self.wall_height = height
        if height >= self._document.pawn.height:
            self.storey_height = height
        self.changed.emit()

    def _slots_at(self, height: float) -> Ints:
        low, high = vector([-np.inf, height - SLACK, -np.inf]), vector([np.inf, height + SLACK, np.inf])
        return self._document.index.in_box(low, high)

    def _follow(self, change: Change) -> None:
        document = self._document
        if change.reset:
            self._floor_areas.clear()
            self._slabs.clear()
        for objects, sign in (
            ((change.old, -1), (change.new, 1)) if change.touches(PHYSICAL_FIELDS | KIND_FIELDS) else ()
        ):
            for item in filter(floor_top, objects):
                height, area = floor_top(item) or (0, 0)
                self._floor_areas[height] += sign * round(area * 1e4)  # whole numbers cancel exactly
                if isinstance(item, Box) and item.rotation[0]:
                    self._slabs[height][item.size[2]] += sign
        was = self.heights
        self.heights = document.settings.storeys or suggested_storeys(self._floor_areas, document.pawn)
        if change.reset:
            self.wall_height, self.storey_height = DEFAULT_WALL_HEIGHT, max(DEFAULT_WALL_HEIGHT, document.pawn.height)
            self.wall_paint, self.floor_paint = DEFAULT_WALL_PAINT, DEFAULT_FLOOR_PAINT
            floor = self._floor_under_start()
            self.work_at(next((height for height in self.heights if is_one_storey(height, floor)), floor))
        elif change.settings and self.height in was and self.height not in self.heights and self.heights:
            self.work_at(min(self.heights, key=lambda height: abs(height - self.height)))
        elif self.heights != was:
            self.changed.emit()

    def _floor_under_start(self) -> float:
        document = self._document
        feet = vector(document.start.position)
        ray = Ray(feet + UP * document.pawn.height / 2, -UP)
        solids = [item for item in document.in_slots(document.index.along(ray)[0]) if item.role == "solid"]
        floor = floor_below(ray.origin, volumes_of(solids, document.pawn))
        return round(float((feet if floor is None else floor)[1]), DECIMALS) + 0.0

    def _adopt_defaults(self) -> None:
        """New walls and floors copy the most common height, thickness, colour and texture on this storey."""
        document, here = self._document, self._slots_at(self.height)
        flat = here[lies_flat(*document.index.bounds(here))]
        sample, floors = (document.in_slots(slots[:: len(slots) // _SAMPLE_SIZE + 1]) for slots in (here, flat))
        spans = [
            (item, span) for item in sample if (span := wall_span(item)) and span[1] > self._document.pawn.step_height
        ]
        walls = [(item, span[1]) for item, span in spans if abs(span[0] - self.height) <= SLACK]
        sheets = [(item, height) for item, height in walls if kind_of(item) == "wall"] or walls
        self.wall_height = _most_common((height for _, height in sheets), self.wall_height)
        self.storey_height = _most_common((h for _, h in sheets if h >= document.pawn.height), self.storey_height)
        self.wall_thickness = _most_common((_thickness(item) for item, _ in walls if kind_of(item) == "wall"), 0.0)
        self.floor_thickness = _most_common((_thickness(item) for item in floors if item.rotation[0]), 0.0)
        self.wall_paint = _usual_paint((item for item, _ in sheets), self.wall_paint)
        self.floor_paint = _usual_paint(filter(floor_top, floors), self.floor_paint)


def _thickness(item: LevelObject) -> float:
    return min(item.size) if isinstance(item, Box) else 0.0


def _usual_paint(objects: Iterable[LevelObject], default: Back) -> Back:
    """A stretched picture, or anything that is seen through, is no pattern for new walls."""
    plain = (
        item for item in objects if (item.texture_size or not item.texture) and not item.effect and item.opacity == 1
    )
    paints = ((item.color, item.texture, item.texture_size) for item in plain)
    color, texture, tile = _most_common(paints, (default.color, default.texture, default.texture_size))
    return Back(color=color, texture=texture, texture_size=tile)


def _most_common(values: Iterable[T], default: T) -> T:
    return next((value for value, _ in Counter(values).most_common(1)), default)
