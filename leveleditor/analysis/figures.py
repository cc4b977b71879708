"""What kind of maze a level is, in numbers."""

import math

import msgspec
import numpy as np

from leveleditor.analysis.dead_ends import dead_ends
from leveleditor.analysis.kernels.layout import NO_ROOM
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.stages import volumes_in
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.start import top_faces
from leveleditor.play.kernels.layout import NONE

_FLOOR_SAMPLES = 20_000
# Each step of a sequence that spreads points evenly over a square.
_PLASTIC_STEP = np.array([0.7548776662466927, 0.5698402909980532])
# In metres: more than any way round.
_LAST_RESORT = 1e6


class Figures(msgspec.Struct, frozen=True):
    """None stands for a figure that has no meaning with no route, or that a survey cut short cannot give."""

    route_length: float | None = None
    straight_line: float | None = None
    seconds: float | None = None
    jumps_needed: int | None = None
    reachable_share: float | None = None
    dead_ends: int | None = None


def figures_of(reach: Reach) -> Figures:
    figures, solution, ways = Figures(), reach.solution, reach.ways
    if reach.is_whole:
        figures = Figures(reachable_share=_reachable_share(reach), dead_ends=len(dead_ends(reach)))
    if solution.verdict != "solved":
        return figures
    jumps = sum(bool(held.get("jump")) for held in solution.inputs)
    if jumps and not ways.is_swept.any() and (legs := Planner(ways, jump_toll=_LAST_RESORT).plan()):
        jumps = min(jumps, sum(int(ways.jumps[leg.edges].sum()) for leg in legs))
    return msgspec.structs.replace(
        figures,
        route_length=round(solution.length, 2),
        straight_line=round(math.dist(solution.positions[0], solution.positions[-1]), 2),
        seconds=solution.seconds,
        jumps_needed=jumps,
    )


def _reachable_share(reach: Reach) -> float | None:
    """Of the floor that the pawn has room on. Roofs and the tops of walls, above all that is reached or placed, are none."""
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


def reachable_floor(reach: Reach) -> Floats:
    """(n, 3, 3) triangles over the floor that the pawn can stand on. Level cells in a row are drawn as one."""
    ways, cell = reach.ways, reach.ways.survey.cell
    places = ways.places[reach.reached[:-1]]
    places = places[places["on_ground"] & (places["ground_normal"][:, 1] >= ways.survey.world.pawn["min_floor_y"][0])]
    # The rim of a floor has a leaning normal, and is drawn as level as the floor.
    floors = volumes_in(ways.survey.world.boxes)
    is_level = np.append((np.abs(floors.axes[:, 1]).max(axis=1) > 1 - 1e-9) & (floors.radius == 0), True)[
        places["floor"]
    ]
    heights = np.where(is_level, places["ground_height"], places["feet"][:, 1])
    keys = np.column_stack([np.round(heights / cell * 4), places["column"][:, ::-1]]).astype(np.int64)
    keys, rows = np.unique(keys, axis=0, return_index=True)
    places, heights, is_level = places[rows], heights[rows], is_level[rows]
    goes_on = (np.diff(keys, axis=0) == (0, 0, 1)).all(axis=1) & is_level[1:] & is_level[:-1]
    firsts = np.flatnonzero(np.append(True, ~goes_on | (np.abs(np.diff(heights)) > 1e-3))[: len(keys)])
    places, counts = places[firsts], np.diff(firsts, append=len(keys))
    x = (places["column"][:, :1] + np.outer(counts, [0, 1, 1, 0, 1, 0])) * cell
    z = (places["column"][:, 1:] + [0, 0, 1, 0, 1, 1]) * cell
    normal, feet = np.where(is_level[firsts, None], [0, 1, 0], places["ground_normal"]), places["feet"]
    hover = reach.level.pawn.radius * (1 / normal[:, 1:2] - 1)
    rise = -((x - feet[:, :1]) * normal[:, :1] + (z - feet[:, 2:]) * normal[:, 2:]) / normal[:, 1:2]
    return np.stack([x, heights[firsts, None] - hover + rise, z], axis=-1).reshape(-1, 3, 3)
