"""What kind of maze a level is, in numbers."""

import math

import msgspec
import numpy as np

from leveleditor.analysis.dead_ends import dead_ends
from leveleditor.analysis.findings import Figures
from leveleditor.analysis.kernels.layout import NO_ROOM
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.stages import volumes_in
from leveleditor.analysis.ways import LAST_RESORT
from leveleditor.geometry.start import top_faces
from leveleditor.play.kernels.layout import NONE

_FLOOR_SAMPLES = 20_000
# Each step of a sequence that spreads points evenly over a square.
_PLASTIC_STEP = np.array([0.7548776662466927, 0.5698402909980532])


def figures_of(reach: Reach) -> Figures:
    figures, solution, ways = Figures(), reach.solution, reach.ways
    if reach.is_whole:
        figures = Figures(reachable_share=_reachable_share(reach), dead_ends=len(dead_ends(reach)))
    if solution.verdict != "solved":
        return figures
    jumps = sum(bool(held.get("jump")) for held in solution.inputs)
    if jumps and not ways.is_swept.any() and (legs := Planner(ways, jump_toll=LAST_RESORT).plan()):
        jumps = min(jumps, sum(int(ways.jumps[leg.edges].sum()) for leg in legs))
    return msgspec.structs.replace(
        figures,
        route_length=round(solution.length, 2),
        straight_line=round(math.dist(solution.positions[0], solution.positions[-1]), 2),
        seconds=solution.seconds,
        jumps_needed=jumps,
    )


def _reachable_share(reach: Reach) -> float | None:
    """Of the floor that the pawn has room on, but for roofs: what lies above all that is reached or placed."""
    ways, pawn = reach.ways, reach.level.pawn
    boxes = ways.survey.world.boxes
    faces = top_faces(volumes_in(boxes[boxes["actor"] == NONE]), pawn.max_slope)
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
