"""Divides the reachable floor by the stage at which it opens: from the start, after the first key, and so on."""

import numpy as np

from leveleditor.analysis.findings import Stage, named
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.route.reach import Reach
from leveleditor.core.records import Records
from leveleditor.geometry.arrays import Floats, as_vec3, norm
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted

# In cells. A stage with less floor than this is only a doorway or the top of a switch, and joins the one before.
_SMALLEST_STAGE = 12


def stages_of(reach: Reach) -> list[Stage]:
    graph, parts = reach.graph, dict[str, tuple[str | None, list[int]]]()
    areas = np.bincount(reach.stage[reach.reached], np.square(graph.places["span"][reach.reached[:-1]], dtype=float))
    for number in np.flatnonzero(areas).tolist():
        if areas[number] >= _SMALLEST_STAGE or not parts:
            opener, coins = reach.stage_openers[number]
            item = None if opener is None else graph.actors[opener]
            title, key = _title(item, coins), item.id if item else None
        parts.setdefault(title, (key, []))[1].append(number)
    stages = []
    for title, (key, numbers) in parts.items():
        places = graph.places[(reach.reached & np.isin(reach.stage, numbers))[:-1]]
        middle = places["feet"][norm(places["feet"] - places["feet"].mean(axis=0)).argmin()]
        stages.append(Stage(title, key, as_vec3(middle.round(3)), _floor_of(reach, places).tobytes()))
    return stages


def _title(item: LevelObject | None, coins: int) -> str:
    if item is None:
        return "From the start"
    return f"After {counted(coins, 'coin') if item.role == 'coin' else named(item)}"


def _floor_of(reach: Reach, places: Records) -> Floats:
    """Returns (n, 3, 3) triangles over the floor at some places. A row of level cells is one quad."""
    graph, cell = reach.graph, reach.graph.survey.cell
    places = places[places["on_ground"] & (places["ground_normal"][:, 1] >= graph.survey.world.pawn["min_floor_y"][0])]
    # The rim of a floor has a leaning normal, and is drawn as level as the floor.
    is_level = np.append(volumes_in(graph.survey.world.boxes).are_upright(), True)[places["floor"]]
    heights = np.where(is_level, places["ground_height"], places["feet"][:, 1])
    keys = np.column_stack([np.round(heights / cell * 4), places["column"][:, ::-1]]).astype(np.int64)
    keys, rows = np.unique(keys, axis=0, return_index=True)
    places, heights, is_level = places[rows], heights[rows], is_level[rows]
    continues_row = (np.diff(keys, axis=0) == (0, 0, 1)).all(axis=1) & is_level[1:] & is_level[:-1]
    continues_row &= (places["span"][1:] == 1) & (places["span"][:-1] == 1)
    firsts = np.flatnonzero(np.append(True, ~continues_row | (np.abs(np.diff(heights)) > 1e-3))[: len(keys)])
    places, counts = places[firsts], np.diff(firsts, append=len(keys))
    spans = places["span"][:, None].astype(np.int64)
    x = (places["column"][:, :1] - spans // 2 + spans * np.outer(counts, [0, 1, 1, 0, 1, 0])) * cell
    z = (places["column"][:, 1:] - spans // 2 + spans * [0, 0, 1, 0, 1, 1]) * cell
    normal, feet = np.where(is_level[firsts, None], [0, 1, 0], places["ground_normal"]), places["feet"]
    hover = reach.level.pawn.radius * (1 / normal[:, 1:2] - 1)
    rise = -((x - feet[:, :1]) * normal[:, :1] + (z - feet[:, 2:]) * normal[:, 2:]) / normal[:, 1:2]
    return np.stack([x, heights[firsts, None] - hover + rise, z], axis=-1).reshape(-1, 3, 3)
