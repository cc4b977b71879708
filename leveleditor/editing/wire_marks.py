"""Marks for how a level works: wires, teleporters' links, the paths of movers and the reach of springs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice, product

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.editing.marks import TRIGGER, Lines, Mark
from leveleditor.editing.overlays import Overlays
from leveleditor.geometry.arrays import AXES, UP, Floats, norm, unit, vector
from leveleditor.geometry.motion import waypoints
from leveleditor.geometry.outlines import circle, outlines, polyline
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.presets import paint_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import NOT, LevelObject
from leveleditor.model.wiring import TARGET_ROLES, target_of, wires_of

# Of each kind of mark. More would hide the level, and slow each edit.
_MAX_DRAWN = 300
_DRAWN_ROLES = frozenset({*TARGET_ROLES, "switch", "spring"})
_ARC = np.linspace(0, 1, 25)
# In metres.
_ARROW = 0.35


def arc(start: Floats, end: Floats) -> Floats:
    """The segments of an arrow that bows up and a little sideways, so that two opposite ones differ on the plan."""
    way = end - start
    bulge = UP * min(float(norm(way)) / 2, 6) + np.cross(way, UP) / 4
    points = start + np.outer(_ARC, way) + np.outer(_ARC * (1 - _ARC), bulge)
    tip, back = points[-4], unit(points[-5] - points[-4]) * _ARROW
    side = np.cross(back, UP) / 2
    return np.concatenate([polyline(points), [[tip, tip + back + side], [tip, tip + back - side]]])


def path_marks(item: LevelObject, pawn: Pawn, with_ghosts: bool = True) -> list[Lines]:
    """Its path, and its outline at the last point."""
    if not item.motion or not item.motion.path:
        return []
    marks = [Lines(polyline(waypoints(item.motion) + item.position), TRIGGER, 2, dashed=True)]
    ghost = outlines(volumes_of([item], pawn))[0] + item.motion.path[-1] if with_ghosts else None
    return marks if ghost is None else [*marks, Lines(ghost, TRIGGER + "80", 1)]


def spring_marks(spring: LevelObject, pawn: Pawn, with_range: bool) -> list[Lines]:
    """A line up to where the feet get, and rings for how far a running pawn has come by then and on landing."""
    foot, color = vector(spring.position), paint_of(spring)
    top, reach = (
        foot + UP * spring.launch,
        max(pawn.walk_speed, pawn.run_speed) * math.sqrt(2 * spring.launch / pawn.gravity),
    )

    def ring(centre: Floats, radius: float) -> Floats:
        return polyline(circle(centre, AXES[0] * radius, AXES[2] * radius, 48))

    marks = [Lines(np.concatenate([[[foot, top]], ring(top, pawn.radius)]), color, 2, dashed=True)]
    if with_range:
        share = np.linspace(0, 2, 33)[:, None]
        flights = [
            polyline(foot + way * reach * share + UP * spring.launch * share * (2 - share))
            for way in (*AXES[::2], *-AXES[::2])
        ]
        marks.append(Lines(np.concatenate([ring(top, reach), ring(foot, 2 * reach), *flights]), color + "a0", 1.5))
    return marks


def link_marks(objects: Sequence[LevelObject], by_id: Mapping[str, LevelObject]) -> list[Lines]:
    """A wire is solid to what its signal brings, and dashed to what that takes away."""
    marks = []
    for wire in wires_of(item for item in objects if item.signal_names):
        for switch, user in islice(product(wire.sources, wire.users), _MAX_DRAWN if wire.kind == "signal" else 0):
            segments = arc(vector(switch.position), vector(user.position))
            marks.append(Lines(segments, wire.color, 2.5, dashed=NOT + wire.name in user.when))
    for item in objects:
        if item.role == "teleporter" and (target := target_of(item, by_id)):
            marks.append(Lines(arc(vector(item.position), vector(target.position)), paint_of(item), 2.5))
    return marks[:_MAX_DRAWN]


def _merged(marks: Iterable[Lines]) -> list[Mark]:
    alike: defaultdict[tuple[str, float, bool], list[Floats]] = defaultdict(list)
    for mark in marks:
        alike[mark.color, mark.width, mark.dashed].append(mark.segments)
    return [Lines(np.concatenate(parts), *style) for style, parts in alike.items()]


def _is_drawn(item: LevelObject) -> bool:
    return bool(item.motion or item.when or item.role in _DRAWN_ROLES)


class WireOverlay:
    """Keeps these marks in both views, for the objects that are not hidden."""

    def __init__(self, document: Document, overlays: Overlays, hidden: Callable[[], frozenset[str]]) -> None:
        self._document, self._overlays, self._hidden, self._is_on = document, overlays, hidden, True
        document.changed.connect(self._follow)

    def set_on(self, is_on: bool) -> None:
        if is_on != self._is_on:
            self._is_on = is_on
            self.refresh()

    def refresh(self) -> None:
        document, hidden = self._document, self._hidden()
        objects = [item for item in document.wired if item.id not in hidden] if self._is_on else []
        marks = link_marks(objects, document.objects)
        # The members of a group that moves as one share a single line.
        paths: set[object] = set()
        for item in islice((each for each in objects if each.motion), _MAX_DRAWN):
            own = path_marks(item, document.pawn, item.blocks)
            marks += own[(item.group, item.motion) in paths and bool(item.group) :]
            paths.add((item.group, item.motion))
        for spring in islice((each for each in objects if each.role == "spring"), _MAX_DRAWN):
            marks += spring_marks(spring, document.pawn, with_range=False)
        self._overlays.show("wires", _merged(marks), through_walls=True, order=5)

    def _follow(self, change: Change) -> None:
        is_unseen = change.fields is not None and change.fields <= {"name", "layer", "group"}
        if change.reset or (not is_unseen and any(map(_is_drawn, chain(change.old, change.new)))):
            self.refresh()
