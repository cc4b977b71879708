"""Says why a level has no route: how near the pawn comes, and what stands in its way."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from leveleditor.analysis.explain.barriers import (
    Barrier,
    barrier_on,
    shut_between,
    too_few_coins,
    way_through,
    why_barred,
)
from leveleditor.analysis.explain.cuts import cut_between, leading_to, places_before
from leveleditor.analysis.findings import Cut, Obstacle, Replay, key_words, metres, named, place
from leveleditor.analysis.graph.nav_graph import START, Keys, NavGraph, Reachable
from leveleditor.analysis.graph.rides import crossings
from leveleditor.core.records import NONE
from leveleditor.geometry.arrays import TOUCH, UP, Bools, Floats, Ints, as_vec3, norm
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import ZERO, Vec3
from leveleditor.model.wiring import coins_needed
from leveleditor.model.words import kind_of
from leveleditor.play.game import Game
from leveleditor.play.inputs import held_of, steps_of
from leveleditor.play.simulation import simulate

# Exact distances are measured to this many objects, each from this many of the nearest places.
_SHORT_LIST = 64
# The distance to the capsule is sampled at this many points of its axis.
_SPINE_SAMPLES = 9
# Each key that is looked into costs a survey of its own.
_MAX_KEYS_TRIED = 3
# In metres. A smaller gap rounds to 0 in a message, so it is not mentioned.
MIN_REPORTED_GAP = 0.05
# In pawn heights. A spring or a teleporter that is this near to where the way ends is mentioned.
_NEAR_MECHANISM = 2


def obstacle_in(graph: NavGraph, reachable: Reachable, movers: Collection[int]) -> Obstacle:
    """Reports the first cause that applies. `movers` are the actors for which the driver found no timing."""
    finishes = [item for _, item in graph.with_role("finish")]
    finish, nearest, distance = nearest_approach(graph, reachable.reached, finishes)
    how_near = _how_near(graph.level.pawn, finish, nearest, distance)
    objects: list[LevelObject]
    cut = None
    hazards = _hazards_by(graph, nearest)
    kill_height = graph.level.rules.kill_height
    path = way_through(graph, reachable.usable, START, graph.finishing(graph.all_keys))
    lock = None if path is None else _first_lock(graph, reachable, path)
    if not graph.places["on_ground"].any() or (len(graph.places) == 1 and graph.places["harms"][0]):
        objects = hazards
        cause = f"The pawn touches {named(hazards[0])}" if hazards else "The pawn falls"
        cause += " from the start, before it finds anywhere to stand"
    elif kill_height is not None and volumes_of(finishes, graph.level.pawn).bounds()[1][:, 1].max() < kill_height:
        cause, objects = f"The finish lies under the level's kill height, {metres(kill_height)}", []
    elif path is not None and (barred := _first_barrier(graph, reachable, path)):
        barrier, way, keys = barred
        cause, objects = why_barred(graph, reachable, barrier, way)
        cause += f". That keeps the pawn from {named(keys[-1])}" if keys else ""
        cut = Cut(
            cause,
            "Shut" if barrier.must_go else "Missing",
            as_vec3(graph.feet[graph.source[barrier.edge]].round(3)),
            barrier.item.position,
        )
    elif lock and (lacking := too_few_coins(graph, reachable, lock)):
        cause, objects = lacking
    elif lock:
        cause, objects = _locked(graph, reachable, lock)
        if lock.key_names and reachable.keys_found.issuperset(lock.key_names):
            fetched, goals = graph.keys[lock.key_names[0]], graph.touching(graph.actors.index(lock))
            why, others = shut_between(graph, reachable.usable, fetched, goals)
            cause, objects = cause + why, [*objects, *others]
        cut = _cut_from_key(graph, reachable, lock, [item for item in objects if item.role == "key"])
        cause += f". {cut.message}" if cut else ""
        cut = cut or Cut(cause, "Locked", nearest_approach(graph, reachable.reached, [lock])[1], lock.position)
    elif movers:
        objects = [graph.actors[row] for row in sorted(movers)]
        verb = "gets past" if objects[0].role == "hazard" or objects[0].blocks else "catches"
        cause = f"No timing {verb} {named(objects[0], 'the' if objects[0].role == 'solid' else 'the moving')}"
    elif path is not None and (absent := [item for item in finishes if item.when]):
        cause, objects = f"{named(absent[0], 'The')} is never there when the pawn is", []
    elif hazards:
        cut = cut_between(graph, graph.standing(reachable.reached), leading_to(graph, finish))
        cut = cut if cut and hazards[0].id in cut.object_ids else None
        cause, objects = cut.message if cut else f"{named(hazards[0], 'The')} is in the way", hazards
    else:
        cause, how_near, objects = f"{how_near}, but no walk or jump leads to it", "", []
        cause = (
            cause
            if distance >= MIN_REPORTED_GAP
            else "The pawn gets right up to the finish, but cannot touch it unharmed"
        )
        if short := _mechanism_by(graph, reachable, nearest):
            cause, objects = f"{cause}. {short[0]}", [short[1]]
        if cut := cut_between(graph, graph.standing(reachable.reached), leading_to(graph, finish)):
            cause += f". {cut.message}"
    if cut and (covered := _mover_covered_by(graph, cut.object_ids)):
        cause, objects = f"{cause}. It covers {named(covered)}, so the pawn cannot ride that", [*objects, covered]
    ids = tuple(dict.fromkeys([*(cut.object_ids if cut else ()), *(item.id for item in (*objects, finish))]))
    return Obstacle(" ".join(f"{part}." for part in (cause, how_near) if part), ids, nearest, round(distance, 3), cut)


def cost_of(graph: NavGraph, inputs: list[dict[str, Any]]) -> Obstacle | None:
    """Says where a run that finishes loses its first life. Returns None if it does not finish."""
    level, game = graph.level, Game(graph.level)
    if (played := simulate(level, inputs)).outcome != "finished":
        return None
    held, tick, has_fallen = steps_of(held_of(inputs)), (np.empty((1, 3)), np.empty(1, bool)), False
    feet = stood = as_vec3(game.feet)
    while game.lives == level.rules.lives and game.outcome == "playing":
        feet, has_fallen = as_vec3(game.feet.round(3)), game.is_about_to_fall_out
        stood = feet if game.on_ground else stood
        game.play(held, *tick)
    hazards, lost = [] if has_fallen else _hazards_by(graph, feet), level.rules.lives - played.lives
    where = (
        f"in a fall from {place(stood)}"
        if has_fallen
        else f"on {named(hazards[0])}"
        if hazards
        else f"at {place(feet)}"
    )
    cost = "a life," if lost == 1 else f"{lost} lives, the first"
    message = f"The finish can be reached only by losing {cost} {where}."
    ids = tuple(item.id for item in hazards)
    return Obstacle(message, ids, stood if has_fallen else feet, replay=Replay.of(inputs)) if lost else None


def nearest_approach(graph: NavGraph, reached: Bools, items: Sequence[LevelObject]) -> tuple[LevelObject, Vec3, float]:
    """Returns the object that the standing pawn comes nearest to, where it does, and the gap that is left."""
    pawn, feet = graph.level.pawn, graph.standing(reached)["feet"]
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
    """Says how near the pawn comes and from which side, or a finish on another storey would sound almost reached."""
    low, high = (corner[0, 1] for corner in volumes_of([finish], pawn).owner_bounds())
    side = " from below" if low > feet[1] + pawn.height else " from above" if high < feet[1] else ""
    return f"The pawn gets within {metres(distance, 1)} of the finish{side}" if distance >= MIN_REPORTED_GAP else ""


def _hazards_by(graph: NavGraph, feet: Vec3) -> list[LevelObject]:
    """Returns the static hazard that is nearest to a pawn standing there, if one is within a cell."""
    pawn, still = graph.level.pawn, [item for _, item in graph.with_role("hazard") if not item.motion]
    volumes = volumes_of(still, pawn)
    gaps = gaps_to(volumes, pawn, np.array([feet]))[:, 0]
    return [still[volumes.owner[gaps.argmin()]]] if gaps.min(initial=np.inf) < graph.survey.cell else []


def wall_across_ride(graph: NavGraph, movers: Collection[int]) -> tuple[LevelObject, LevelObject] | None:
    """Returns a ferry or a lift among some actors, and a fixed solid through which it would carry its rider."""
    solids = [item for item in graph.level.objects if item.is_fixed_solid]
    return next(crossings([graph.actors[row] for row in sorted(movers)], solids, graph.level.pawn), None)


def _mover_covered_by(graph: NavGraph, ids: Collection[str]) -> LevelObject | None:
    """Returns a ferry or a lift whose top lies inside one of these objects that is a hazard, on some of its way."""
    pawn = graph.level.pawn
    hazards = volumes_of([item for _, item in graph.with_role("hazard") if item.id in ids], pawn)
    for item in graph.actors if len(hazards) else ():
        if item.motion and kind_of(item) in ("ferry", "lift"):
            top = np.where(UP > 0, volumes_of([item], pawn).owner_bounds()[1][0], item.position)
            stops = top + np.array([ZERO, *item.motion.path])
            if hazards.distances(np.concatenate([stops, (stops[1:] + stops[:-1]) / 2])).min() < TOUCH:
                return item
    return None


def gaps_to(volumes: Volumes, pawn: Pawn, feet: Floats) -> Floats:
    """Returns an (n, k) array of about how far each box is from the pawn at each of k positions."""
    spine = np.outer(np.linspace(pawn.radius, pawn.height - pawn.radius, _SPINE_SAMPLES), UP)
    distances = volumes.distances((feet[:, None] + spine).reshape(-1, 3))
    return distances.reshape(len(volumes), len(feet), len(spine)).min(axis=2) - pawn.radius


def _mechanism_by(graph: NavGraph, reachable: Reachable, feet: Vec3) -> tuple[str, LevelObject] | None:
    """Tells of the lift, the spring or the teleporter at which the pawn's way ends, if there is one."""
    places = graph.standing(reachable.reached)
    if (nearest := places[norm(places["feet"] - feet).argmin()])["owner"] > NONE:
        mover = graph.actors[int(graph.actors_under(nearest))]
        return f"{named(mover, 'The')} goes no nearer", mover
    for row, item in graph.with_role("spring", "teleporter"):
        around = graph.feet[graph.source[graph.touching(row)]]
        if norm(around - feet).min(initial=np.inf) < _NEAR_MECHANISM * graph.level.pawn.height:
            what = f"throws it only {metres(item.launch, 1)} up" if item.role == "spring" else "does not lead on"
            return f"{named(item, 'The')} {what}", item
    return None


def _first_barrier(graph: NavGraph, reachable: Reachable, path: Ints) -> tuple[Barrier, Ints, list[LevelObject]] | None:
    """Finds the gate or the bridge that stops a path, or else the way to the key of its first lock, and so on.

    Also returns the path that it lies on, and the keys that were sought.
    """
    keys: list[LevelObject] = []
    while not (barrier := barrier_on(graph, path, reachable.usable)):
        lock = _first_lock(graph, reachable, path)
        lacking = frozenset(sorted(set(lock.key_names if lock else ()) - reachable.keys_found)[:1])
        key = next(iter(_keys_named(graph, lacking)), None)
        if key is None or key in keys:
            return None
        if (way := way_through(graph, reachable.usable, START, graph.keys[key.key_names[0]])) is None:
            return None
        path, keys = way, [*keys, key]
    return barrier, path, keys


def _first_lock(graph: NavGraph, reachable: Reachable, path: Ints) -> LevelObject | None:
    """Returns the first door or finish that can never be opened, on a path."""
    locks = [
        (int(met.argmax()), row)
        for row, item in graph.with_role("door", "finish")
        if (item.key_names or item.coins) and (met := np.isin(path, graph.touching(row))).any()
    ]
    ordered = [(graph.actors[row], path[step]) for step, row in sorted(locks)]
    shut = (
        item
        for item, edge in ordered
        if not reachable.usable[edge]
        or not reachable.keys_found.issuperset(item.key_names)
        or reachable.most_coins < coins_needed(item, len(graph.with_role("coin")))
    )
    return next(shut, ordered[-1][0] if ordered else None)


def _locked(graph: NavGraph, reachable: Reachable, lock: LevelObject) -> tuple[str, list[LevelObject]]:
    lacking = sorted(set(lock.key_names) - reachable.keys_found)
    keys = list(_keys_named(graph, frozenset(lacking[:1] or lock.key_names)))
    needs = f"{named(lock, 'The')} needs {key_words(lacking[:1] or lock.key_names)}"
    if not lacking:
        return f"{needs}, but once the pawn has that, no way leads back there", [lock, *keys]
    if not keys:
        return f"{needs}, which is not in the level", [lock]
    edges = graph.keys[lacking[0]]
    safe = edges[~graph.banned[edges] & (graph.target[edges] != graph.death_node)]
    if graph.dijkstra(START, graph.costs(graph.all_keys)).reached[graph.source[safe]].any():
        beyond = graph.dijkstra(START, graph.costs(reachable.keys_found.union(lock.key_names))).reached
        is_its_own = lock.role == "door" and beyond[graph.source[edges]].any()
        where = "a door that needs it" if is_its_own else "a door that cannot be opened"
        return f"{needs}, which lies behind {where}", [lock, *keys]
    if len(edges):
        return f"{needs}, which cannot be taken unharmed", [lock, *keys]
    return f"{needs}, which is out of reach", [lock, *keys]


def _cut_from_key(graph: NavGraph, reachable: Reachable, lock: LevelObject, keys: Sequence[LevelObject]) -> Cut | None:
    """Finds what keeps the pawn from a lock's key, or else from bringing it back."""
    for key in keys[:_MAX_KEYS_TRIED]:
        takes = graph.touching(graph.actors.index(key))
        if not len(takes):
            near, far = graph.places[reachable.reached[:-1]], leading_to(graph, key)
        elif reachable.keys_found.issuperset(lock.key_names):
            costs = graph.costs(reachable.keys_found)
            after = graph.dijkstra(graph.target[takes].astype(np.int64), costs).reached[:-1]
            if after[graph.source[graph.touching(graph.actors.index(lock))]].any():  # Another key is the problem.
                continue
            near, far = graph.places[after], places_before(graph, lock, costs)
        else:
            continue
        if cut := cut_between(graph, near, far):
            return cut
    return None


def _keys_named(graph: NavGraph, names: Keys) -> Iterable[LevelObject]:
    return (item for _, item in graph.with_role("key") if item.key_names[0] in names)
