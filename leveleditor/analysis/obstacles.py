"""Says why a level has no route: how near the pawn comes, and what stands in its way."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from leveleditor.analysis.cuts import cut_between, leading_to, places_before
from leveleditor.analysis.findings import Cut, Obstacle
from leveleditor.analysis.naming import key_words, metres, named
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.ways import LAST_RESORT, START, Keys, Ways
from leveleditor.geometry.arrays import UP, Bools, Floats, as_vec3, norm
from leveleditor.geometry.volumes import Volumes, volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3

_SHORT_LIST = 64
_SPINE_SAMPLES = 9
_MOST_KEYS_TRIED = 3


def obstacle_in(ways: Ways, movers: Collection[int]) -> Obstacle:
    roamed = Planner(ways).roam()
    finishes = [item for _, item in ways.with_role("finish")]
    finish, nearest, distance = nearest_approach(ways, roamed.reached, finishes)
    how_near = _how_near(ways.survey.stage.level.pawn, finish, nearest, distance)
    objects: list[LevelObject]
    cut = None
    hazards = _hazards_by(ways, nearest)
    kill_height = ways.survey.stage.level.rules.kill_height
    if not ways.places["on_ground"].any() or (len(ways.places) == 1 and ways.places["harms"][0]):
        objects = hazards
        cause = f"The pawn touches {named(hazards[0])}" if hazards else "The pawn falls"
        cause += " from the start, before it finds anywhere to stand"
    elif (
        kill_height is not None
        and volumes_of(finishes, ways.survey.stage.level.pawn).bounds()[1][:, 1].max() < kill_height
    ):
        cause, objects = f"The finish lies under the level's kill height, {metres(kill_height)}", []
    elif lock := _first_lock(ways, roamed):
        cause, objects = _locked(ways, roamed, lock)
        cut = _cut_from_key(ways, roamed, lock, objects[1:])
        cause += f". {cut.message}" if cut else ""
        cut = cut or Cut(cause, "Locked", nearest_approach(ways, roamed.reached, [lock])[1], lock.position)
    elif movers:
        objects = [ways.actors[row] for row in sorted(movers)]
        verb = "gets past" if objects[0].role == "hazard" else "catches"
        cause = f"No timing {verb} {named(objects[0], 'the moving')}"
    elif hazards:
        cause, objects = f"{named(hazards[0], 'The')} is in the way", hazards
    else:
        cause, how_near, objects = f"{how_near}, but no walk or jump leads to it", "", []
        cause = cause if distance >= 0.05 else "The pawn gets right up to the finish, but cannot touch it unharmed"
        if cut := cut_between(ways, ways.places[roamed.reached[:-1]], leading_to(ways, finish)):
            cause += f". {cut.message}"
    ids = tuple(dict.fromkeys([*(cut.object_ids if cut else ()), *(item.id for item in (*objects, finish))]))
    return Obstacle(" ".join(f"{part}." for part in (cause, how_near) if part), ids, nearest, round(distance, 3), cut)


def nearest_approach(ways: Ways, reached: Bools, items: Sequence[LevelObject]) -> tuple[LevelObject, Vec3, float]:
    """The object that the standing pawn comes nearest to, where, and the gap that is left."""
    pawn, feet = ways.survey.stage.level.pawn, ways.feet[reached[:-1]]
    bottom, top = UP * pawn.radius, UP * (pawn.height - pawn.radius)
    best = items[0], as_vec3(feet[0]), np.inf
    for item in items[:_SHORT_LIST]:
        volumes = volumes_of([item], pawn)
        low, high = (corner[0] for corner in volumes.owner_bounds())
        roughly = norm(np.maximum(np.maximum(low - top - feet, feet + bottom - high), 0))
        near = feet[np.argpartition(roughly, min(_SHORT_LIST, len(feet) - 1))[:_SHORT_LIST]]
        gaps = gaps_to(volumes, pawn, near).min(axis=0)
        if (gap := max(float(gaps.min()), 0.0)) < best[2]:
            best = item, as_vec3(near[gaps.argmin()].round(3)), gap
    return best


def _how_near(pawn: Pawn, finish: LevelObject, feet: Vec3, distance: float) -> str:
    """It names the side, or a finish on another storey would sound all but reached."""
    low, high = (corner[0, 1] for corner in volumes_of([finish], pawn).owner_bounds())
    side = " from below" if low > feet[1] + pawn.height else " from above" if high < feet[1] else ""
    return f"The pawn gets within {metres(distance, 1)} of the finish{side}" if distance >= 0.05 else ""


def _hazards_by(ways: Ways, feet: Vec3) -> list[LevelObject]:
    """The still hazard that is nearest to the pawn standing there, if it is within a step."""
    pawn, still = ways.survey.stage.level.pawn, [item for _, item in ways.with_role("hazard") if not item.motion]
    volumes = volumes_of(still, pawn)
    gaps = gaps_to(volumes, pawn, np.array([feet]))[:, 0]
    return [still[volumes.owner[gaps.argmin()]]] if gaps.min(initial=np.inf) < ways.survey.cell else []


def gaps_to(volumes: Volumes, pawn: Pawn, feet: Floats) -> Floats:
    """(n, k): about how far each box is from the pawn at each of (k, 3) places."""
    spine = np.outer(np.linspace(pawn.radius, pawn.height - pawn.radius, _SPINE_SAMPLES), UP)
    distances = volumes.distances((feet[:, None] + spine).reshape(-1, 3))
    return distances.reshape(len(volumes), len(feet), len(spine)).min(axis=2) - pawn.radius


def _first_lock(ways: Ways, roamed: Planner) -> LevelObject | None:
    """The first door or finish, on the way that every key would open, that the pawn can never open."""
    costs = ways.costs(ways.all_keys)
    # The way goes through as few locks as it can that were never opened.
    costs[~roamed.usable] += LAST_RESORT
    flood, goals = ways.flood(START, costs), ways.finishing(ways.all_keys)
    totals = flood.cost[ways.source[goals]] + costs[goals]
    if not np.isfinite(totals).any():
        return None
    last = goals[totals.argmin()]
    path = np.array([*ways.path(flood, ways.source[last]), last])
    locks = [
        (int(met.argmax()), row)
        for row, item in ways.with_role("door", "finish")
        if item.key_names and (met := np.isin(path, ways.touching(row))).any()
    ]
    ordered = [(ways.actors[row], path[step]) for step, row in sorted(locks)]
    shut = (
        item for item, edge in ordered if not roamed.usable[edge] or not roamed.keys_found.issuperset(item.key_names)
    )
    return next(shut, ordered[-1][0] if ordered else None)


def _locked(ways: Ways, roamed: Planner, lock: LevelObject) -> tuple[str, list[LevelObject]]:
    lacking = sorted(set(lock.key_names) - roamed.keys_found)
    keys = list(_keys_named(ways, frozenset(lacking[:1] or lock.key_names)))
    needs = f"{named(lock, 'The')} needs {key_words(lacking[:1] or lock.key_names)}"
    if not lacking:
        return f"{needs}, but once the pawn has that, no way leads back there", [lock, *keys]
    if not keys:
        return f"{needs}, which is not in the level", [lock]
    edges = ways.keys[lacking[0]]
    if (ways.target[edges] != ways.nowhere).any():
        beyond = ways.flood(START, ways.costs(roamed.keys_found.union(lock.key_names))).reached
        is_its_own = lock.role == "door" and beyond[ways.source[edges]].any()
        where = "a door that needs it" if is_its_own else "a door that cannot be opened"
        return f"{needs}, which lies behind {where}", [lock, *keys]
    if len(edges):
        return f"{needs}, which cannot be taken unharmed", [lock, *keys]
    return f"{needs}, which is out of reach", [lock, *keys]


def _cut_from_key(ways: Ways, roamed: Planner, lock: LevelObject, keys: Sequence[LevelObject]) -> Cut | None:
    """What keeps the pawn from a lock's key, or else from bringing it back."""
    for key in keys[:_MOST_KEYS_TRIED]:
        takes = ways.touching(ways.actors.index(key))
        if not len(takes):
            near, far = ways.places[roamed.reached[:-1]], leading_to(ways, key)
        elif roamed.keys_found.issuperset(lock.key_names):
            costs = ways.costs(roamed.keys_found)
            after = ways.flood(ways.target[takes].astype(np.int64), costs).reached[:-1]
            if after[ways.source[ways.touching(ways.actors.index(lock))]].any():  # another key is the trouble
                continue
            near, far = ways.places[after], places_before(ways, lock, costs)
        else:
            continue
        if cut := cut_between(ways, near, far):
            return cut
    return None


def _keys_named(ways: Ways, names: Keys) -> Iterable[LevelObject]:
    return (item for _, item in ways.with_role("key") if item.key_names[0] in names)
