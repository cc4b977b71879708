"""Gaps, steps and ceilings that the pawn only just fails at. Each is confirmed by a pawn that is a little luckier."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.moment import Player
from leveleditor.analysis.naming import metres, named
from leveleditor.analysis.problems import Problem, ids_of, replacing
from leveleditor.analysis.reach import Reach, components
from leveleditor.analysis.stages import volumes_in
from leveleditor.analysis.ways import LAST_RESORT
from leveleditor.core.records import Record
from leveleditor.core.survey_records import (
    ARRIVED,
    HIGH_LEDGE,
    HIGH_STEP,
    LOW_CEILING,
    NARROW_GAP,
    NO_JUMP,
    NO_ROOM,
)
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3, dot, norm, unit, vector
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle

# In the pawn's heights: if the far side is no farther than this by another walk, nothing is lost.
_NO_DETOUR = 3
# In cells: how far a luckier pawn is followed under a ceiling or along a gap, to see whether it comes out.
_FARTHEST = 24
# In metres, left over by a fix.
_MARGIN = 0.05
_TRIES_EACH = 4
_MOST_SUSPECTS = 300


def near_misses(reach: Reach) -> Iterator[Problem]:
    snags = reach.ways.survey["snags"]
    snags = snags[reach.reached[snags["place"]]]
    # A ledge that cannot be climbed is a wall, unless something is out of reach.
    if reach.solution.verdict != "no-route" or not reach.ways.finishes:
        snags = snags[snags["kind"] != HIGH_LEDGE]
    owners = np.append(reach.ways.survey.world.boxes["owner"], -1)
    pairs = np.sort([owners[snags["box"]], owners[snags["other"]]], axis=0)
    # The best tries are those from squarely in front, towards the middle of the thing.
    aside = norm(snags["point"] - reach.ways.survey.world.boxes["centre"][snags["box"]])
    order = np.lexsort((aside, *pairs, snags["kind"])).tolist()
    suspects = groupby(order, lambda row: (snags["kind"][row], *pairs[:, row]))
    gaps = []
    for _, rows in islice(suspects, _MOST_SUSPECTS):
        some = list(rows)
        tries = (snags[row] for row in some[:: -(-len(some) // _TRIES_EACH)])
        if (snag := next((snag for snag in tries if _matters(reach, snag)), None)) is not None:
            if snag["kind"] == NARROW_GAP:
                gaps.append(_problem(reach, snag))
            else:
                yield _problem(reach, snag)
    yield from _row_by_row(gaps, _NO_DETOUR * reach.level.pawn.height)


def _row_by_row(gaps: list[Problem], within: float) -> Iterator[Problem]:
    """Gaps that follow one another, as between pillars, are one problem. The one in the middle stands for all."""
    points = np.array([gap.position for gap in gaps], float).reshape(-1, 3)
    first, second = np.nonzero(norm(points[:, None] - points) < within)
    shares = [not set(gaps[a].object_ids).isdisjoint(gaps[b].object_ids) for a, b in zip(first, second, strict=True)]
    labels = components(len(gaps), first[shares], second[shares])
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        gap = gaps[rows[norm(points[rows] - points[rows].mean(axis=0)).argmin()]]
        ids = dict.fromkeys([*gap.object_ids, *(key for row in rows for key in gaps[row].object_ids)])
        more = f" It is one of {len(rows)} narrow gaps in a row." * (len(rows) > 1)
        yield replace(gap, message=gap.message + more, object_ids=tuple(ids))


def _luckier(pawn: Pawn, kind: int, size: float) -> Pawn:
    if kind == NARROW_GAP:
        return replace(pawn, radius=max(0.48 * size, 0.01))
    if kind == LOW_CEILING:
        return replace(pawn, height=max(0.99 * size, 0.02), radius=max(min(pawn.radius, 0.49 * size), 0.01))
    return replace(pawn, **{"step_height" if kind == HIGH_STEP else "jump_height": min(1.01 * size, 1000)})


def _matters(reach: Reach, snag: Record) -> bool:
    """Whether a luckier pawn gets past to where this one could stand, but cannot walk nearly as soon."""
    ways, kind, pawn = reach.ways, snag["kind"], reach.level.pawn
    # One more jump is nothing to a pawn that has jumped to get here, unless it is on the way to the finish.
    is_aside = norm(reach.solution.positions - snag["point"]).min(initial=np.inf) > pawn.height
    if kind == HIGH_STEP and is_aside and reach.by_fewest_jumps.cost[snag["place"]] > LAST_RESORT:
        return False
    player = Player(ways.survey.stage, ways.budget, _luckier(pawn, kind, float(snag["size"])))
    moment = player.at(ways.feet[snag["place"]])
    moment = player.go(moment, snag["point"]) if kind == NARROW_GAP else moment
    for cells in range(1, _FARTHEST if kind in (NARROW_GAP, LOW_CEILING) else 2):
        aim = snag["point"] + snag["heading"] * cells * ways.survey.cell
        moment = player.go(moment, aim, jump_at=0 if kind == HIGH_LEDGE else NO_JUMP)
        if moment.end != ARRIVED:
            return False
        there = int(ways.survey.places_at(moment.feet[None])[0])
        if there != NO_ROOM:
            nearby = ways.around(int(snag["place"]), _NO_DETOUR * pawn.height + cells * ways.survey.cell, reach.walks)
            apart = np.abs(ways.feet[list(nearby)] - moment.feet)
            is_beside = (norm(apart[:, ::2]) < 1.2 * ways.survey.cell) & (apart[:, 1] < pawn.step_height)
            is_reached = there >= 0 and reach.reached[there]
            return not (is_beside.any() or there in nearby or (kind == HIGH_LEDGE and is_reached))
    return False


def _problem(reach: Reach, snag: Record) -> Problem:
    pawn, kind, size, item = reach.level.pawn, snag["kind"], float(snag["size"]), reach.owner_of(snag["box"])
    objects, position = [item], as_vec3(snag["point"].round(3))
    if kind == NARROW_GAP:
        objects.append(reach.owner_of(snag["other"]))
        boxes = volumes_in(reach.ways.survey.world.boxes[[snag["box"], snag["other"]]])
        smaller = int(norm(boxes.half).argmin())
        away = unit(np.cross(snag["heading"], UP))
        away *= np.sign(dot(away, boxes.centre[smaller] - snag["point"]))
        wanted = 2 * pawn.radius + _MARGIN
        code, title, fixed = "narrow-gap", "Widen", _pushed(objects[smaller], away, wanted - size)
        message = f"The gap beside {named(item)} is {metres(size, 3)} wide, and the pawn {metres(2 * pawn.radius, 3)}."
    elif kind == LOW_CEILING:
        wanted = pawn.height + _MARGIN
        code, title, fixed = "low-ceiling", "Raise", _pushed(item, UP, wanted - size)
        message = (
            f"There is {metres(size, 3)} of room under {named(item)}, and the pawn is {metres(pawn.height, 3)} tall."
        )
    else:
        wanted, verb = (pawn.step_height, "steps") if kind == HIGH_STEP else (pawn.jump_height, "jumps")
        code, title, fixed = "high-step", "Lower", _pushed(item, -UP, size - wanted)
        message = f"The step onto {named(item)} is {metres(size, 3)} high, and the pawn {verb} {metres(wanted, 3)}."
    return Problem(code, message, ids_of(objects), position, replacing(f"{title} it to {metres(wanted, 3)}", fixed))


def _pushed(item: LevelObject, direction: Floats, distance: float) -> LevelObject:
    """With one side pushed in, if it has the depth for that, so that its other side stays; or else moved whole."""
    if isinstance(item, Rectangle | Box) and not item.collider:
        squareness = np.abs(direction @ rotation.matrix(item.rotation))
        axis, size = int(squareness.argmax()), list(item.size)
        if squareness[axis] > 0.999 and axis < len(size) and size[axis] > 2 * distance:
            size[axis] -= distance
            return replace(item, size=size, position=as_vec3(vector(item.position) + direction * distance / 2))
    return replace(item, position=as_vec3(vector(item.position) + direction * distance))
