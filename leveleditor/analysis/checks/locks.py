"""Checks that each lock's key is in the level, and that each door keeps the pawn out."""

from collections.abc import Iterator

import numpy as np

from leveleditor.analysis.checks.problems import Fix, Problem, replacing
from leveleditor.analysis.findings import key_words, named
from leveleditor.analysis.graph.nav_graph import START, Keys
from leveleditor.analysis.graph.static_world import Lock
from leveleditor.analysis.route.planner import Planner
from leveleditor.analysis.route.reach import Reach
from leveleditor.geometry.arrays import UP, Bools, Floats, Ints, as_vec3
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.start import start_of
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.roles import LOCKED_ROLES
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import kind_of
from leveleditor.play.simulation import simulate

# In pawn heights, beyond the door's width. A way round that is no longer than this is a leak beside the door.
_SHORT_DETOUR = 4
# Each door costs a search of the graph, so only this many are checked.
_MAX_DOORS = 100
# The walls over and under the pawn are sought at this many heights.
_COLUMN_SAMPLES = 60


def missing_keys(level: Level) -> Iterator[Problem]:
    locks = [item for item in level.objects if item.role in LOCKED_ROLES]
    given = {item.key_names[0] for item in level.objects if item.role == "key"}
    spare = sorted(given.difference(*(lock.key_names for lock in locks)))
    lacking = [(lock, names) for lock in locks if (names := [name for name in lock.key_names if name not in given])]
    if not lacking:
        return
    feet = start_of(level.objects, level.pawn).position
    for lock, names in lacking:
        if len(spare) == len(names) == 1:
            fix = _rekeyed(lock, names[0], spare[0])
        else:
            fix = replacing(f"Add {key_words(names)} at the start", *(presets.key(feet, name) for name in names))
        message = f"{named(lock, 'The')} needs {key_words(names)}, which the level does not have."
        yield Problem("missing-key", message, (lock.id,), fix=fix)


def _rekeyed(lock: LevelObject, old: str, new: str) -> Fix:
    names = [new if name == old else name for name in lock.key_names]
    return replacing(f'Give it the spare key "{new}"', presets.with_keys(lock, names))


def skipped_doors(reach: Reach) -> Iterator[Problem]:
    """Finds doors that the pawn can pass without the key, either close by or in a way that saves fetching it.

    A long way round a door that is not on the route to the finish is taken to be intended.
    """
    graph, doors = reach.graph, [(row, item) for row, item in reach.graph.with_role("door") if item.key_names]
    with_door_shut: dict[Keys, Planner] = {}
    through_doors = _open_route(reach) if doors else np.zeros(0, np.int64)
    for row, door in doors[:_MAX_DOORS]:
        keys = frozenset(door.key_names)
        if keys not in with_door_shut:
            with_door_shut[keys] = Planner(graph, shut=keys, penalties=np.where(_rides_through(reach, keys), np.inf, 0))
            with_door_shut[keys].reachable()
        reachable, edges = with_door_shut[keys].found, graph.touching(row)
        near, far, width = _sides(reach, door, edges)
        near, far = near[reachable.reached[near]], far[reachable.reached[far]]
        if not len(near) or not len(far):
            continue
        if reach.walked[far].min() < reach.walked[near].min():
            near, far = far, near
        paths = graph.dijkstra(near, graph.lengths(reachable.usable))
        end = int(far[paths.cost[far].argmin()])
        saves_key = (
            np.isin(edges, through_doors).any() and reachable.usable[graph.finishing(reachable.keys_found)].any()
        )
        if paths.cost[end] < width + _SHORT_DETOUR * reach.level.pawn.height or (saves_key and paths.reached[end]):
            path = graph.path(paths, end)
            replay = reach.demonstrations.run(with_door_shut[keys].space, np.array([end]), graph.feet[end])
            trail = simulate(reach.level, replay.inputs).positions if replay else graph.feet[graph.target[path]]
            (how, leak), takeoff = _way_past(reach, door, trail), reach.jumped_from(path)
            message = f"The pawn can go {how} {named(door)} without {key_words(door.key_names)}"
            message += f", by jumping from {named(takeoff)}." if takeoff else "."
            yield Problem("door-skipped", message, (door.id,), as_vec3(leak.round(3)), replay=replay)


def _rides_through(reach: Reach, keys: Keys) -> Bools:
    """Marks the ends of the rides across which stands a door with these keys."""
    graph, found = reach.graph, np.zeros(len(reach.graph.edges), bool)
    for bit in (bit for each, bit in graph.variables.items() if isinstance(each, Lock) and each.keys == keys):
        found[np.setdiff1d(reach.wary_graph.needing(bit), graph.needing(bit))] = True
    return found


def _way_past(reach: Reach, door: LevelObject, trail: Floats) -> tuple[str, Floats]:
    """Says how a trail last crosses the plane of a door. Also returns where."""
    pawn, box, solids = reach.level.pawn, volumes_of([door], reach.level.pawn)[:1], reach.graph.survey.solids
    depth, (low, high) = int(box.half[0].argmin()), (corner[0] for corner in box.bounds())
    sides = box.to_local(trail + UP * pawn.height / 2)[0][:, depth]
    if not len(crossings := np.flatnonzero((sides[:-1] > 0) != (sides[1:] > 0))):
        return "round", trail[len(trail) // 2]
    row = crossings[-1]
    feet = trail[row] + (trail[row + 1] - trail[row]) * sides[row] / (sides[row] - sides[row + 1])
    # A wall in the door's plane may have no thickness, so it is sought with the pawn's width.
    column = feet + np.outer(np.linspace(low[1] - feet[1], pawn.height + pawn.jump_height + 1, _COLUMN_SAMPLES), UP)
    near = solids[meeting_pairs((column[:1] - pawn.radius, column[-1:] + pawn.radius), solids.bounds())[1]]
    is_wall = [kind_of(reach.level.objects[owner]) == "wall" for owner in near.owner.tolist()]
    meets = (near.distances(column) < pawn.radius / 2) & np.array(is_wall, bool)[:, None]
    is_above = column[:, 1] > feet[1] + pawn.height / 2
    lintels, sills = (near.owner[meets[:, rows].any(axis=1)].tolist() for rows in (is_above, ~is_above))
    is_level = (np.abs(feet - feet.clip(low, high))[::2] < pawn.radius).all()
    if is_level and feet[1] > high[1] - pawn.radius:
        return "over", feet
    for owners, words in ((lintels, "through an opening in"), (sills, "over")):
        for wall in (reach.level.objects[owner] for owner in owners[:1]):
            return f"{words} {named(wall)}, and so past", feet
    return "under" if is_level and feet[1] + pawn.height < low[1] + pawn.radius else "round", feet


def _open_route(reach: Reach) -> Ints:
    """Returns the shortest path to the finish if every door were open."""
    graph = reach.graph
    paths, ends = graph.dijkstra(START, graph.costs(graph.all_keys)), graph.source[graph.finishing(graph.all_keys)]
    return np.array(graph.path(paths, ends[paths.cost[ends].argmin()]) if len(ends) else [], np.int64)


def _sides(reach: Reach, door: LevelObject, edges: Ints) -> tuple[Ints, Ints, float]:
    """Returns the places just in front of each face of a door, and its width."""
    graph, box = reach.graph, volumes_of([door], reach.level.pawn)[:1]
    edges = edges[~graph.jumps[edges]]
    places = np.unique(np.concatenate([graph.source[edges], graph.target[edges]]))
    places = places[places != graph.death_node].astype(np.int64)
    depth = int(box.half[0].argmin())
    local = box.to_local(graph.feet[places] + [0, reach.level.pawn.height / 2, 0])[0]
    tilts = np.abs(box.axes[0, 1])
    is_level = (tilts < 0.5) | (tilts == tilts.min())  # A door that stands on its corner has no level axis.
    is_before = ((np.abs(local) <= box.half[0]) | ~is_level | (np.arange(3) == depth)).all(axis=1)
    if is_level[depth]:
        # A place on top of the door, or of the wall beside it, is on neither side.
        low, high = box.bounds()
        heights = graph.feet[places, 1]
        is_before &= (heights < high[0, 1] - reach.level.pawn.radius) & (heights + reach.level.pawn.height > low[0, 1])
    side = np.where(is_before & ~graph.places["in_door"][places], local[:, depth], 0)
    return places[side > box.half[0, depth]], places[side < -box.half[0, depth]], 2 * float(box.half[0][is_level].max())
