"""Finds gaps, steps, ceilings, slopes and jumps that the pawn only just fails at.

Each is confirmed by playing it with a pawn that is slightly smaller or stronger.
"""

import math
from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Problem, ids_of, replacing
from leveleditor.analysis.explain.obstacles import gaps_to
from leveleditor.analysis.findings import metres, named, place
from leveleditor.analysis.graph.nav_graph import HUGE_COST
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.route.bot import Bot
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.reach import Reach
from leveleditor.core.records import Record
from leveleditor.core.survey_records import (
    ARRIVED,
    HIGH_LEDGE,
    HIGH_STEP,
    LOW_CEILING,
    NARROW_GAP,
    NEAR_MISS_CLIMB,
    NO_JUMP,
    NO_ROOM,
)
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3, dot, norm, unit, vector
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.flights import is_too_steep
from leveleditor.geometry.pairs import components, meeting_pairs
from leveleditor.geometry.pieces import Panel, hole_between, hole_bounds, to_local, with_hole_at
from leveleditor.geometry.start import top_faces
from leveleditor.model.errors import LevelError
from leveleditor.model.settings import PAWN_LIMITS, Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle, Stairs
from leveleditor.play.simulation import simulate

# In pawn heights. An obstacle does not matter if another walk reaches its far side within this distance.
_SHORT_DETOUR = 3
# The smaller pawn is followed this far under a ceiling or along a gap, to see whether it comes out.
_MAX_PASSAGE_CELLS = 24
# In metres. A fix leaves this much room to spare.
_FIX_MARGIN = 0.05
# A suspect is one kind of near miss at one object or pair. It is played from about this many places.
_TRIES_PER_SUSPECT = 4
# Only this many suspects are played, which bounds the time.
_MAX_SUSPECTS = 300

# Each solve with a stronger pawn gets this budget, about five seconds. A level that took half of it is not retried.
_RETRY_TICKS = 10_000_000


def near_misses(reach: Reach) -> Iterator[Problem]:
    misses = reach.graph.survey["near_misses"]
    misses = misses[reach.reached[misses["place"]]]
    # A ledge that cannot be climbed is a wall, unless something is out of reach.
    if reach.solution.verdict != "no-route" or not reach.graph.finishes:
        misses = misses[misses["kind"] != HIGH_LEDGE]
    owners = np.append(reach.graph.survey.world.boxes["owner"], -1)
    pairs = np.sort([owners[misses["box"]], owners[misses["other"]]], axis=0)
    # The best tries are those that head for the middle of the obstacle, so they are sorted first.
    aside = norm(misses["point"] - reach.graph.survey.world.boxes["centre"][misses["box"]])
    order = np.lexsort((aside, *pairs, misses["kind"])).tolist()
    suspects = groupby(order, lambda row: (misses["kind"][row], *pairs[:, row]))
    gaps = []
    for _, rows in islice(suspects, _MAX_SUSPECTS):
        some = list(rows)
        tries = (misses[row] for row in some[:: math.ceil(len(some) / _TRIES_PER_SUSPECT)])
        if (miss := next((miss for miss in tries if _matters(reach, miss)), None)) is not None:
            item = reach.owner_of(miss["box"])
            if (
                miss["kind"] in (HIGH_STEP, HIGH_LEDGE)
                and isinstance(item, Stairs)
                and is_too_steep(item, reach.level.pawn)
            ):
                continue  # That is `steep-stairs`.
            if miss["kind"] == NARROW_GAP:
                gaps.append(_problem(reach, miss))
            else:
                yield _problem(reach, miss)
    yield from _merged_rows(gaps, _SHORT_DETOUR * reach.level.pawn.height)


def _merged_rows(gaps: list[Problem], within: float) -> Iterator[Problem]:
    """Merges a row of gaps, as between pillars, into one problem at the middle gap."""
    points = np.array([gap.position for gap in gaps], float).reshape(-1, 3)
    first, second = np.nonzero(norm(points[:, None] - points) < within)
    shares = [not set(gaps[a].object_ids).isdisjoint(gaps[b].object_ids) for a, b in zip(first, second, strict=True)]
    labels = components(len(gaps), first[shares], second[shares])
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        gap = gaps[rows[norm(points[rows] - points[rows].mean(axis=0)).argmin()]]
        ids = dict.fromkeys([*gap.object_ids, *(key for row in rows for key in gaps[row].object_ids)])
        more = f" It is one of {len(rows)} narrow gaps in a row." if len(rows) > 1 else ""
        yield replace(gap, message=gap.message + more, object_ids=tuple(ids))


def _pawn_that_fits(pawn: Pawn, kind: int, size: float) -> Pawn:
    """Returns a pawn that passes an obstacle of this size, with a few per cent to spare."""
    if kind == NARROW_GAP:
        return replace(pawn, radius=max(0.48 * size, 0.01))
    if kind == LOW_CEILING:
        return replace(pawn, height=max(0.99 * size, 0.02), radius=max(min(pawn.radius, 0.49 * size), 0.01))
    return replace(pawn, **{"step_height" if kind == HIGH_STEP else "jump_height": min(1.01 * size, 1000)})


def _matters(reach: Reach, miss: Record) -> bool:
    """Checks that a pawn that fits gets through to where the real one could stand, but has no short walk to."""
    graph, kind, pawn = reach.graph, miss["kind"], reach.level.pawn
    # A high step does not matter where the pawn has already had to jump, unless it is on the route.
    is_aside = norm(reach.solution.positions - miss["point"]).min(initial=np.inf) > pawn.height
    if kind == HIGH_STEP and is_aside and reach.by_fewest_jumps.cost[miss["place"]] > HUGE_COST:
        return False
    bot = Bot(graph.survey.compiled, graph.budget, _pawn_that_fits(pawn, kind, float(miss["size"])))
    snapshot = bot.at(graph.feet[miss["place"]])
    if kind == NARROW_GAP:
        snapshot = bot.go(snapshot, miss["point"])
    for cells in range(1, _MAX_PASSAGE_CELLS if kind in (NARROW_GAP, LOW_CEILING) else 2):
        aim = miss["point"] + miss["heading"] * cells * graph.survey.cell
        snapshot = bot.go(snapshot, aim, jump_at=0 if kind == HIGH_LEDGE else NO_JUMP)
        if snapshot.end != ARRIVED:
            return False
        there = int(graph.survey.places_at(snapshot.feet[None])[0])
        if there != NO_ROOM:
            detour = _SHORT_DETOUR * pawn.height + cells * graph.survey.cell
            nearby = graph.around(int(miss["place"]), detour, reach.walks)
            apart = np.abs(graph.feet[list(nearby)] - snapshot.feet)
            is_beside = (norm(apart[:, ::2]) < 1.2 * graph.survey.cell) & (apart[:, 1] < pawn.step_height)
            is_reached = there >= 0 and reach.reached[there]
            return not (is_beside.any() or there in nearby or (kind == HIGH_LEDGE and is_reached))
    return False


def _problem(reach: Reach, miss: Record) -> Problem:
    pawn, kind, size, item = reach.level.pawn, miss["kind"], float(miss["size"]), reach.owner_of(miss["box"])
    objects, position = [item], as_vec3(miss["point"].round(3))
    if kind == NARROW_GAP:
        objects.append(reach.owner_of(miss["other"]))
        boxes = volumes_in(reach.graph.survey.world.boxes[[miss["box"], miss["other"]]])
        smaller = int(norm(boxes.half).argmin())
        away = unit(np.cross(miss["heading"], UP))
        away *= np.sign(dot(away, boxes.centre[smaller] - miss["point"]))
        wanted = 2 * pawn.radius + _FIX_MARGIN
        code, title, fixed = "narrow-gap", "Widen", _pushed(objects[smaller], away, wanted - size, miss["point"], pawn)
        message = f"The gap beside {named(item)} is {metres(size, 3)} wide, and the pawn {metres(2 * pawn.radius, 3)}."
    elif kind == LOW_CEILING:
        wanted = pawn.height + _FIX_MARGIN
        code, title, fixed = "low-ceiling", "Raise", _pushed(item, UP, wanted - size, miss["point"], pawn)
        message = (
            f"There is {metres(size, 3)} of room under {named(item)}, and the pawn is {metres(pawn.height, 3)} tall."
        )
    else:
        wanted, verb = (pawn.step_height, "steps") if kind == HIGH_STEP else (pawn.jump_height, "jumps")
        code, title, fixed = "high-step", "Lower", _pushed(item, -UP, size - wanted, miss["point"], pawn)
        message = f"The step onto {named(item)} is {metres(size, 3)} high, and the pawn {verb} {metres(wanted, 3)}."
    fix = replacing(f"{title} it to {metres(wanted, 3)}", fixed) if fixed else None
    aim = miss["point"] + miss["heading"] * pawn.height
    replay = reach.attempt(reach.graph.feet[miss["place"]], aim, jumps=kind == HIGH_LEDGE)
    return Problem(code, message, ids_of(objects), position, fix, replay)


def _pushed(item: LevelObject, direction: Floats, distance: float, point: Floats, pawn: Pawn) -> LevelObject | None:
    """Pushes one side of an object in if it is deep enough, so that its other side stays. Otherwise it moves it.

    Where the pawn stopped at an opening, that is made larger instead.
    """
    if item.holes and isinstance(item, Rectangle | Box):
        return _opened_wider(item, direction, distance, point, pawn.height)
    if isinstance(item, Rectangle | Box) and not item.collider:
        squareness = np.abs(direction @ rotation.matrix(item.rotation))
        axis, size = int(squareness.argmax()), list(item.size)
        if squareness[axis] > 0.999 and axis < len(size) and size[axis] > 2 * distance:
            size[axis] -= distance
            return replace(item, size=size, position=as_vec3(vector(item.position) + direction * distance / 2))
    return replace(item, position=as_vec3(vector(item.position) + direction * distance))


def _opened_wider(item: Panel, direction: Floats, distance: float, point: Floats, reach: float) -> Panel | None:
    spot, way = to_local(item, point), direction @ rotation.matrix(item.rotation)
    gaps = [float(norm(spot - np.clip(spot, *hole_bounds(hole)))) for hole in item.holes]
    place, axis = int(np.argmin(gaps)), int(np.abs(way).argmax())
    ends = hole_bounds(item.holes[place])
    ends[int(way[axis] > 0), axis] += np.sign(way[axis]) * distance
    try:
        return with_hole_at(item, place, hole_between(*ends)) if gaps[place] < reach else None
    except LevelError:  # Nothing would be left of it.
        return None


def slopes_and_jumps(reach: Reach) -> Iterator[Problem]:
    """Finds the slope or the jump that only just keeps a level from being finished, by solving it again."""
    graph = reach.graph
    if reach.solution.verdict == "no-route" and graph.finishes and graph.survey.ticks < _RETRY_TICKS // 2:
        yield from _steep_slope(reach, graph.survey.solids)
        yield from _long_jump(reach, graph.survey.solids)


def _steep_slope(reach: Reach, solids: Volumes) -> Iterator[Problem]:
    pawn, boost = reach.level.pawn, _boosted(reach, "max_slope")
    faces = top_faces(solids, boost["max_slope"])
    faces = faces[faces.axes[:, 1, 2] < reach.graph.survey.world.pawn["min_floor_y"][0]]
    if not len(faces) or (stride := _first_new_ground(reach, boost)) is None:
        return
    gaps = gaps_to(faces, pawn, stride[-1:])[:, 0]
    if gaps.min() < pawn.radius:
        item, slope = reach.level.objects[faces.owner[gaps.argmin()]], math.acos(faces.axes[gaps.argmin(), 1, 2])
        message = f"{named(item, 'The')} is {math.degrees(slope):.3g}° steep, and the pawn climbs {pawn.max_slope:g}°."
        yield Problem(
            "steep-slope", message, (item.id,), as_vec3(stride[-1].round(3)), replay=reach.attempt(stride[-1])
        )


def _long_jump(reach: Reach, solids: Volumes) -> Iterator[Problem]:
    if not reach.graph.places["drops"][reach.reached[:-1]].any():
        return
    flight = _first_new_ground(reach, _boosted(reach, "walk_speed", "run_speed"))
    if flight is not None and len(flight) > 2 and len(solids):
        ends = flight[[0, -1]]
        message = f"The jump from {place(ends[0])} to {place(ends[1])} is too long; a pawn a quarter faster makes it."
        ids, replay = ids_of(_nearest(reach, solids, ends)), reach.attempt(*ends, jumps=True)
        yield Problem("long-jump", message, ids, as_vec3(ends[0].round(3)), replay=replay)


def _boosted(reach: Reach, *fields: str) -> dict[str, float]:
    return {name: min(NEAR_MISS_CLIMB * getattr(reach.level.pawn, name), PAWN_LIMITS[name][1]) for name in fields}


def _first_new_ground(reach: Reach, boost: dict[str, float]) -> Floats | None:
    """Solves the level with a boosted pawn, and returns its feet as it first gets where the real one cannot stand.

    The rows begin where it last stood before that, so there are more than two only if it came through the air.
    """
    graph, pawn = reach.graph, reach.level.pawn
    level = replace(reach.level, pawn=replace(pawn, **boost))
    played = simulate(level, RouteFinder(level, graph.budget.part(_RETRY_TICKS)).solve(for_people=False).inputs)
    ticks = np.flatnonzero(played.on_ground)
    stood, known = played.positions[ticks], graph.feet[reach.reached[:-1]]
    half = np.outer(graph.places["span"][reach.reached[:-1]] // 2, 1 - UP) * graph.survey.cell
    near = np.array([graph.survey.cell, max(pawn.step_height, pawn.radius), graph.survey.cell])
    is_new = np.ones(len(stood), bool)
    is_new[meeting_pairs((stood - near, stood + near), (known - half, known + half))[0]] = False
    first = int(is_new.argmax()) if is_new.any() else 0
    return played.positions[ticks[first - 1] : ticks[first] + 1] if first else None


def _nearest(reach: Reach, solids: Volumes, feet: Floats) -> list[LevelObject]:
    return [reach.level.objects[row] for row in solids.owner[solids.distances(feet).argmin(axis=0)].tolist()]
