"""The figures that describe a level as a maze: its route, its reachable floor and its dead ends."""

import math
from contextlib import suppress

import msgspec
import numpy as np

from leveleditor.analysis.findings import Figures
from leveleditor.analysis.graph.budget import BudgetExhausted
from leveleditor.analysis.graph.nav_graph import HUGE_COST, START, NavGraph
from leveleditor.analysis.route.driver import Driver, TooSlow
from leveleditor.analysis.route.planner import Leg, Planner
from leveleditor.analysis.route.reach import Reach
from leveleditor.core.survey_records import NO_ROOM
from leveleditor.geometry.arrays import UP, Bools, Floats, Ints, norm, unit
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.rays import slab_span
from leveleditor.geometry.start import top_faces

# The reachable share is estimated from this many points on the floor.
_FLOOR_SAMPLES = 20_000
# This is the step of the R2 low-discrepancy sequence, which spreads points evenly over a square.
_R2_STEP = np.array([0.7548776662466927, 0.5698402909980532])

# In pawn radii. Anything wider is a room.
_WIDEST_PASSAGE = 16
# In pawn radii. A dead end is sought at these distances out from a corner.
_STEPS_OUT = np.array([1, 3.3, 5.6, 8])
# A ray is cast every 10 degrees. The offset keeps rays from running exactly along a wall.
_ANGLES = np.radians(np.arange(2.5, 360, 10))
_RAYS = np.stack([np.cos(_ANGLES), 0 * _ANGLES, np.sin(_ANGLES)], axis=1)
# More rays than this escape from the corner of a room.
_MAX_OPEN_RAYS = 11
_PAIRS_PER_BATCH = 20_000


def figures_of(reach: Reach) -> Figures:
    figures, solution = Figures(), reach.solution
    if reach.is_complete:
        figures = Figures(reachable_share=_reachable_share(reach), dead_ends=len(_dead_ends(reach)))
    if solution.verdict != "solved":
        return figures
    return msgspec.structs.replace(
        figures,
        route_length=round(solution.length, 2),
        straight_line=round(math.dist(solution.positions[0], solution.positions[-1]), 2),
        seconds=solution.seconds,
        jumps_needed=_jumps_needed(reach),
        margin=solution.margin,
    )


def _jumps_needed(reach: Reach) -> int:
    """Counts the jumps in a plan that avoids them, because the route also jumps for short cuts."""
    graph, inputs = reach.graph, reach.solution.inputs
    begins = np.cumsum([0, *(held["ticks"] for held in inputs)])[:-1]
    takeoffs = reach.solution.positions[begins[[bool(held.get("jump")) for held in inputs]]]
    if not (len(takeoffs) and (legs := _plan_with_fewest_jumps(graph))):
        return len(takeoffs)
    edges = np.array([edge for leg in legs for edge in leg.edges], np.int64)
    needed = int(graph.jumps[edges].sum())
    in_danger = np.zeros(len(graph.edges), bool)
    for row in (row for row, item in graph.with_role("hazard") if item.motion):
        in_danger[graph.crossing(row)] = True
    if in_danger[edges].any():  # Only the route has the hops over moving hazards.
        swept = graph.feet[np.unique(graph.source[in_danger])]
        needed += sum(bool(norm(swept - feet).min() < reach.level.pawn.height) for feet in takeoffs)
    return min(needed, len(takeoffs))


def _plan_with_fewest_jumps(graph: NavGraph) -> tuple[Leg, ...] | None:
    """A plan counts no time for a ride, so one that races past movers counts only if it can be played."""
    with suppress(BudgetExhausted, TooSlow):
        legs = (planner := Planner(graph, penalties=HUGE_COST * graph.jumps)).plan() or ()
        is_doubtful = any(leg.is_race and graph.is_swept[leg.edges].any() for leg in legs)
        if not is_doubtful or Driver(graph.copy()).drive(legs, planner.space):
            return legs
    return None


def _reachable_share(reach: Reach) -> float | None:
    """Measures the floor that the pawn fits on. What lies above everything reached or placed is roof."""
    graph, pawn = reach.graph, reach.level.pawn
    faces = top_faces(graph.survey.solids, pawn.max_slope)
    placed = graph.survey.compiled.actors.table["position"][:, 1]
    highest = max(graph.feet[reach.reached[:-1], 1].max(), (placed - pawn.height / 2).max(initial=-np.inf))
    faces = faces[faces.bounds()[0][:, 1] <= highest + pawn.step_height]
    areas = np.cumsum(faces.half[:, 0] * faces.half[:, 1])
    if not len(areas) or not areas[-1]:
        return None
    numbers = np.arange(_FLOOR_SAMPLES) + 0.5
    chosen = faces[np.searchsorted(areas, numbers / _FLOOR_SAMPLES * areas[-1])]
    spots = np.pad(np.outer(numbers, _R2_STEP) % 1 * 2 - 1, ((0, 0), (0, 1))) * chosen.half
    places = graph.survey.places_at(chosen.to_world(spots[:, None])[:, 0])
    places = places[places != NO_ROOM]
    return round(float(reach.reached[places].mean()), 2) if len(places) else None


def _dead_ends(reach: Reach) -> Floats:
    """Finds the spots that are open in only one direction, and hold neither the start nor a finish."""
    graph, pawn = reach.graph, reach.level.pawn
    eye = UP * min(pawn.jump_height + pawn.radius, pawn.height)
    feet = _candidates(reach, eye)
    sights = _sight_lines(reach, feet + eye, _WIDEST_PASSAGE * pawn.radius)
    width = (sights + np.roll(sights, len(_RAYS) // 2, axis=1)).min(axis=1, initial=np.inf)
    is_open = sights > width[:, None]
    openings = (is_open & ~np.roll(is_open, 1, axis=1)).sum(axis=1)
    is_end = (openings == 1) & (is_open.sum(axis=1) <= _MAX_OPEN_RAYS) & (width <= _WIDEST_PASSAGE * pawn.radius)
    feet, sights, width = feet[is_end], sights[is_end], width[is_end]

    # Nearby spots that see each other count as one, and as none if they see a start or a finish.
    ends = graph.feet[np.unique(np.append(graph.source[graph.finishing(graph.all_keys)], START))]
    points = np.concatenate([ends, feet])
    rows, others = meeting_pairs((feet - width[:, None], feet + width[:, None]), (points, points))
    offset = points[others] - feet[rows]
    sees = (norm(offset) < np.minimum(sights[rows, _ray_along(offset)], width[rows])) & (
        np.abs(offset[:, 1]) < pawn.height / 2
    )
    return np.delete(feet, rows[sees & (others < len(ends) + rows)], axis=0)


def _candidates(reach: Reach, eye: Floats) -> Floats:
    """Returns points in front of each corner that is farther from the start than all its neighbours."""
    graph, radius = reach.graph, reach.level.pawn.radius
    source, target = graph.source[reach.walks], graph.target[reach.walks]
    is_peak: Bools = reach.reached.copy()
    is_peak[source[reach.walked[target] > reach.walked[source]]] = False
    corners = graph.feet[is_peak[:-1]]
    sights = _sight_lines(reach, corners + eye, _WIDEST_PASSAGE * radius)
    outward = unit(np.minimum(sights, 2 * radius) @ _RAYS)
    room = sights[np.arange(len(corners)), _ray_along(outward)] - radius
    rows, steps = np.nonzero(_STEPS_OUT * radius < room[:, None])
    return corners[rows] + outward[rows] * _STEPS_OUT[steps, None] * radius


def _ray_along(directions: Floats) -> Ints:
    return (directions @ _RAYS.T).argmax(axis=1)


def _sight_lines(reach: Reach, eyes: Floats, farthest: float) -> Floats:
    """Returns how far each horizontal ray goes from each eye. Doors are open, and round things count as boxes."""
    solids = reach.graph.survey.solids
    rows, columns = meeting_pairs((eyes - farthest * (1 - UP), eyes + farthest * (1 - UP)), solids.bounds())
    sights = np.full((len(eyes), len(_RAYS)), 2 * farthest)
    for first in range(0, len(rows), _PAIRS_PER_BATCH):
        some, near = rows[first : first + _PAIRS_PER_BATCH], solids[columns[first : first + _PAIRS_PER_BATCH]]
        half = (near.half + near.radius[:, None]).T[:, :, None]
        origins, directions = near.to_local(eyes[some, None]), _RAYS @ near.axes
        enter, leave = slab_span(np.moveaxis(origins, 2, 0), np.moveaxis(directions, 2, 0), -half, half)
        np.minimum.at(sights, some, np.where((enter <= leave) & (enter >= 0), enter, np.inf))
    return sights
