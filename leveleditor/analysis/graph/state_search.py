"""Adds to a survey the ways out of some places that only a search of the pawn's real states finds."""

import math

import numpy as np

from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.core.facade import StateTree
from leveleditor.core.records import DOOR, INPUT, NONE, SOLID, Records
from leveleditor.geometry.arrays import Bools, Floats, Ints, norm
from leveleditor.geometry.portable import atan2, sin_cos
from leveleditor.model.settings import Pawn

# One search has this many ticks, over all its rounds.
_MAX_TICKS = 3_000_000
_TICKS_PER_BATCH = 50_000
_MAX_STATES = 100_000
# A way between hazards may be narrower than the states lie apart, so such a search is made up to this many times.
_TRIES = 3
# A round makes edges of at most this many landings, which are at least two cells of the grid apart.
_MAX_LANDINGS = 32
# In pawn radii: how far outside the level the pawn may fly.
_MARGIN = 4


class StateSearch:
    """Searches in rounds, one for each call of `leave`. No place is searched from twice, so the rounds end."""

    def __init__(self) -> None:
        self._ticks_left = _MAX_TICKS
        self._searched = np.zeros(0, np.int64)

    def leave(self, graph: NavGraph, known: Bools) -> bool:
        """Searches from the edge of the known places for landings elsewhere. Returns True if the survey has grown."""
        survey, places = graph.survey, graph.places
        rows = np.flatnonzero(known[:-1] & places["on_ground"] & (places["owner"] == NONE) & (places["jumpable"] != 0))
        rows = np.setdiff1d(rows, self._searched)
        if not len(rows) or self._ticks_left <= 0 or not survey.speed:
            return False
        self._searched = np.union1d(self._searched, rows)
        if len(goals := survey.goals()[:8]):
            rows = rows[np.argsort(norm(graph.feet[rows, None] - goals).min(axis=1), kind="stable")]
        for _ in range(_TRIES):
            nodes, states = self._grown(graph, rows)
            landings = _new_landings(graph, known, nodes, states)
            if len(landings) or not nodes["is_tight"].any():
                break
            rows = np.append(rows[0], rows)  # One more root turns every state's headings.
        for landing in landings.tolist():
            script = _script_to(nodes, states, landing, graph.level.pawn)
            survey.try_script(graph.budget, int(rows[nodes["root"][landing]]), script)
        return len(survey["edges"]) > len(graph.edges)

    def _grown(self, graph: NavGraph, roots: Ints) -> tuple[Records, Records]:
        survey = graph.survey
        tree = StateTree(survey.world, len(survey.static.start_bits), graph.places[roots], *_bounds(graph), _MAX_STATES)
        while self._ticks_left > 0 and (ticks := tree.grow(min(_TICKS_PER_BATCH, graph.budget.left))):
            self._ticks_left -= ticks
            graph.budget.spend(ticks, "Searching the pawn's states")
        return tree.found()


def _bounds(graph: NavGraph) -> tuple[Floats, Floats]:
    """Returns the box that the pawn keeps within. Under the lowest surface, it can never land again."""
    world, radius = graph.survey.world, graph.level.pawn.radius
    solids = volumes_in(
        world.boxes[np.isin(np.append(world.actors["role"], SOLID)[world.boxes["actor"]], (SOLID, DOOR))]
    )
    low, high = solids.bounds()
    least, most = low.min(axis=0) - _MARGIN * radius, high.max(axis=0) + _MARGIN * radius
    least[1], most[1] = np.where(solids.are_upright(), high[:, 1], low[:, 1]).min() - radius, np.inf
    return least, most


def _new_landings(graph: NavGraph, known: Bools, nodes: Records, states: Records) -> Ints:
    """Returns nodes that have landed on no known place. Those far from any come first."""
    rows = np.flatnonzero(nodes["has_left"] & states["on_ground"])
    found = graph.survey.places_at(states["feet"][rows])
    rows = rows[(found < 0) | ~known[np.maximum(found, 0)]]
    side = 2 * graph.survey.cell
    cells, firsts = np.unique(np.rint(states["feet"][rows] / side), axis=0, return_index=True)
    old = set(map(tuple, np.rint(graph.feet[known[:-1]] / side).tolist()))
    is_near = np.array([tuple(cell) in old for cell in cells.tolist()], bool)
    return rows[firsts[np.lexsort((firsts, is_near))]][:_MAX_LANDINGS]


def _script_to(nodes: Records, states: Records, last: int, pawn: Pawn) -> Records:
    """Returns the `INPUT`s that lead to a node from its root, with the pawn looking towards the end."""
    path = [last]
    while nodes["parent"][path[-1]] != NONE:
        path.append(int(nodes["parent"][path[-1]]))
    runs, (x, _, z) = nodes[path[-2::-1]], (states["feet"][last] - states["feet"][path[-1]]).tolist()
    script = inputs_along(runs["x"], runs["z"], round(math.degrees(atan2(-x, -z))), pawn)
    script["ticks"], script["jump"] = runs["ticks"], runs["jump"]
    return script


def inputs_along(x: Floats, z: Floats, yaw: float, pawn: Pawn) -> Records:
    """Returns `INPUT`s of one tick each that ask for these velocities, in shares of the top speed."""
    inputs, (sin, cos) = np.zeros(len(x), INPUT), sin_cos(math.radians(yaw))
    inputs["right"], inputs["forward"] = x * cos - z * sin, -x * sin - z * cos
    inputs["ticks"], inputs["yaw"], inputs["run"] = 1, yaw, pawn.run_speed > pawn.walk_speed
    return inputs
