"""The floor that the pawn can reach, as triangles to draw."""

import numpy as np

from leveleditor.analysis.reach import Reach
from leveleditor.analysis.stages import volumes_in
from leveleditor.geometry.arrays import Floats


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
