"""What kind of maze a level is, in numbers."""

import math

import msgspec
import numpy as np

from leveleditor.analysis.dead_ends import dead_ends
from leveleditor.analysis.findings import Figures
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.ways import LAST_RESORT
from leveleditor.core.survey_records import NO_ROOM
from leveleditor.geometry.arrays import norm
from leveleditor.geometry.start import top_faces

_FLOOR_SAMPLES = 20_000
# Each step of a sequence that spreads points evenly over a square.
_PLASTIC_STEP = np.array([0.7548776662466927, 0.5698402909980532])


def figures_of(reach: Reach) -> Figures:
    figures, solution = Figures(), reach.solution
    if reach.is_whole:
        figures = Figures(reachable_share=_reachable_share(reach), dead_ends=len(dead_ends(reach)))
    if solution.verdict != "solved":
        return figures
    return msgspec.structs.replace(
        figures,
        route_length=round(solution.length, 2),
        straight_line=round(math.dist(solution.positions[0], solution.positions[-1]), 2),
        seconds=solution.seconds,
        jumps_needed=_jumps_needed(reach),
    )


def _jumps_needed(reach: Reach) -> int:
    """The route also jumps for short cuts, so this counts a plan that shuns jumps."""
    ways, inputs = reach.ways, reach.solution.inputs
    begins = np.cumsum([0, *(held["ticks"] for held in inputs)])[:-1]
    takeoffs = reach.solution.positions[begins[[bool(held.get("jump")) for held in inputs]]]
    if not len(takeoffs) or not (legs := Planner(ways, jump_toll=LAST_RESORT).plan()):
        return len(takeoffs)
    edges = np.array([edge for leg in legs for edge in leg.edges], np.int64)
    needed = int(ways.jumps[edges].sum())
    if ways.is_swept[edges].any():  # no plan shows the hops over a moving hazard, but the route does
        swept = ways.feet[np.unique(ways.source[ways.is_swept])]
        needed += sum(bool(norm(swept - feet).min() < reach.level.pawn.height) for feet in takeoffs)
    return min(needed, len(takeoffs))


def _reachable_share(reach: Reach) -> float | None:
    """Of the floor that the pawn has room on, but for roofs: what lies above all that is reached or placed."""
    ways, pawn = reach.ways, reach.level.pawn
    faces = top_faces(ways.survey.solids, pawn.max_slope)
    placed = ways.survey.stage.actors.table["position"][:, 1]
    highest = max(ways.feet[reach.reached[:-1], 1].max(), (placed - pawn.height / 2).max(initial=-np.inf))
    faces = faces[faces.bounds()[0][:, 1] <= highest + pawn.step_height]
    areas = np.cumsum(faces.half[:, 0] * faces.half[:, 1])
    if not len(areas) or not areas[-1]:
        return None
    numbers = np.arange(_FLOOR_SAMPLES) + 0.5
    chosen = faces[np.searchsorted(areas, numbers / _FLOOR_SAMPLES * areas[-1])]
    spots = np.pad(np.outer(numbers, _PLASTIC_STEP) % 1 * 2 - 1, ((0, 0), (0, 1))) * chosen.half
    places = ways.survey.places_at(chosen.to_world(spots[:, None])[:, 0])
    places = places[places != NO_ROOM]
    return round(float(reach.reached[places].mean()), 2) if len(places) else None
