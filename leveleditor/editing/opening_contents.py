"""Keeps openings together with what is in them: doors and gates, and the hazards and ferries of pits."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.draft import Draft
from leveleditor.editing.openings import DOOR_SLACK, InBox, Opening, fitted, opening_around, openings_of
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, as_vec3
from leveleditor.geometry.pieces import Panel, half_size, to_local, to_world
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import Box, LevelObject, Motion, Rectangle
from leveleditor.model.values import MIN_LENGTH
from leveleditor.model.words import kind_of

# In metres. A hazard fills a pit, and a ferry docks, this near to its edges. A hazard lies no deeper than the second.
_PIT_SLACK, _PIT_DEPTH = 0.55, 1.5


def follow_openings(draft: Draft) -> None:
    """What is in an opening follows it, and an opening follows its door, unless the edit names both."""
    before, named = draft.before, set(draft.changes)
    # The ids are read in their own order, which is several times as quick as a set's.
    olds = filter(None, map(before.objects.get, draft.changes))
    for old in sorted((item for item in olds if item.holes or item.is_door_or_gate), key=lambda item: item.id):
        new = draft.changes[old.id]
        if not isinstance(new, Rectangle | Box) or _form(new) == _form(old):
            continue
        for was, now in _counterparts(old, new):
            for item in contents_of(was, before.in_box):
                if item.id not in named:
                    draft.put(_following(item, was, now))
        if (opening := opening_around(old, before.in_box)) and opening.owner.id not in named:
            _follow_door(draft, opening, old, new)


def _form(item: LevelObject) -> tuple[object, ...]:
    return item.position, item.rotation, item.holes, getattr(item, "size", None)


def _counterparts(old: LevelObject, new: Panel) -> Iterable[tuple[Opening, Opening]]:
    """Each opening that has moved or changed its size, as it was and as it is."""
    olds, news = ([each for each in openings_of(item) if not each.is_notch] for item in (old, new))
    if len(olds) != len(news):
        return ()
    if old.holes != new.holes:  # Cutting a hole again changes its place in the list.
        same = set(map(_place_of, olds)).intersection(map(_place_of, news))
        olds, news = ([each for each in openings if _place_of(each) not in same] for openings in (olds, news))
    return zip(olds, news, strict=False)


def _place_of(opening: Opening) -> tuple[float, ...]:
    """A pit is placed by its rim, which stays where it is when its floor is thickened."""
    point = opening.centre if opening.is_upright else opening.corners.max(axis=0)
    return tuple(np.concatenate([point, opening.size, np.abs(opening.direction(2))]).round(4).tolist())


def _follow_door(draft: Draft, opening: Opening, old: Any, new: Panel) -> None:
    """A door that is taken out of its wall leaves the opening where it is."""
    flat, half = list(opening.axes[:2]), half_size(opening.owner)
    margins = opening.bounds - opening.bounds_of(old)
    ends = opening.bounds_of(new) + margins
    is_in_wall = opening.is_in_plane(new) and np.all(np.abs(ends.mean(axis=0))[flat] < half[flat])
    owner = draft.get(opening.owner.id)
    if is_in_wall and np.abs(margins[:, flat]).max() < DOOR_SLACK and isinstance(owner, Rectangle | Box):
        with suppress(LevelError):  # The door has grown as large as the wall.
            draft.put(Opening(owner, opening.place).reshaped(ends).owner)


def contents_of(opening: Opening, in_box: InBox) -> list[Panel]:
    found = opening.doors(in_box)
    if opening.is_upright:
        return found
    flat, (low, high) = list(opening.axes[:2]), opening.bounds
    for item in in_box(opening.corners.min(axis=0) - UP * _PIT_DEPTH, opening.corners.max(axis=0) + UP * _PIT_SLACK):
        if not isinstance(item, Box):
            continue
        if item.motion and kind_of(item) == "ferry":
            stops = _stops(item, item.motion, opening)
            found += [item] if np.all(((low < stops) & (stops < high))[:, flat]) else []
        elif item.role == "hazard" and not item.motion:
            # A pit that is no rectangle has several openings, and may have several hazards.
            is_at_edge = np.abs((ends := opening.bounds_of(item)) - opening.bounds)[:, flat] < _PIT_SLACK
            is_over = np.all((np.minimum(ends[1], high) - np.maximum(ends[0], low))[flat] > _PIT_SLACK)
            found += [item] if is_at_edge.all() or (is_over and is_at_edge.any()) else []
    return found


def _stops(ferry: Panel, motion: Motion, pit: Opening) -> Floats:
    """In the frame of the pit's floor."""
    return to_local(pit.owner, np.array([(0, 0, 0), *motion.path]) + ferry.position)


def _following(item: Panel, old: Opening, new: Opening) -> Panel:
    """In a pit, whatever lay against an edge keeps to it. All else moves only as far as both edges do."""
    turned = fitted(item, old, new)
    if item.is_door_or_gate or old.is_upright:
        return turned
    # A floor that grows gets a new middle, so the edges are compared in the frame that it had, unless it was turned.
    frame = old.owner if old.owner.rotation == new.owner.rotation else new.owner
    shifts, ends = to_local(frame, to_world(new.owner, new.bounds)) - old.bounds, old.bounds_of(item)
    common, is_flat = np.median([*shifts, np.zeros(3)], axis=0), AXES[old.axes[2]] == 0
    if not item.motion:
        ends += np.where(is_flat & (np.abs(ends - old.bounds) < _PIT_SLACK), shifts, common)
        own = np.abs(rotation.matrix(old.owner.rotation).T @ rotation.matrix(item.rotation))
        size = np.maximum(item.size + (ends[1] - ends[0] - np.ptp(old.bounds_of(item), axis=0)) @ own, MIN_LENGTH)
        return replace(turned, position=as_vec3(to_world(frame, ends.mean(axis=0))), size=as_vec3(size))
    stops, reach = _stops(item, item.motion, old), np.ptp(ends, axis=0) / 2
    at_low, at_high = stops - reach - old.bounds[0] < _PIT_SLACK, old.bounds[1] - reach - stops < _PIT_SLACK
    first, *others = to_world(frame, stops + np.where(is_flat & (at_low != at_high), np.where(at_low, *shifts), common))
    motion = replace(item.motion, path=tuple(as_vec3(point - first) for point in others))
    return replace(item, position=as_vec3(first), rotation=turned.rotation, motion=motion)
