"""Checks what the designer meant: that `required` objects cannot be avoided, and that each key and switch matters."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Problem, ids_of
from leveleditor.analysis.findings import Replay, Solution, named
from leveleditor.analysis.graph.nav_graph import START, NavGraph
from leveleditor.analysis.graph.static_world import Condition
from leveleditor.analysis.route.finder import finder_for
from leveleditor.analysis.route.planner import Planner
from leveleditor.analysis.route.reach import Reach
from leveleditor.core.records import NONE
from leveleditor.geometry.arrays import TOUCH, Bools, as_vec3, norm
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.shapes import RESTRICTED_FIELDS, Box, LevelObject, Marker
from leveleditor.model.wiring import wires_of
from leveleditor.play.simulation import simulate


def skipped_objects(reach: Reach) -> Iterator[Problem]:
    """A route avoids an object exactly if it is still a route when a hazard lies where the object does."""
    level, solution = reach.level, reach.solution
    for item in (each for each in level.objects if each.required and solution):
        others, inputs = [each for each in level.objects if each is not item], solution.inputs
        guarded = (*others, *[item] * (item.role != "finish"), _hazard_at(item, level))
        played = simulate(replace(level, objects=guarded), inputs)
        if (played.outcome, played.lives) != ("finished", level.rules.lives):
            # A route that never touches an object would also be one with the object gone, which is quicker to rule out.
            if item.blocks and _solved(reach, others).verdict == "no-route":
                continue
            if (found := _solved(reach, guarded)).verdict == "undecided" and (
                item.blocks or _solved(reach, others).verdict != "no-route"
            ):
                message = f"{named(item, 'The')} is required, but the search cannot tell whether a route avoids it."
                yield Problem("undecided", f"{message} {found.reason}", (item.id,))
            inputs = found.inputs
        if inputs:
            message = f"{named(item, 'The')} is required, but a route to the finish avoids it."
            yield Problem("required-skipped", message, (item.id,), replay=Replay.of(inputs))


def _solved(reach: Reach, objects: Iterable[LevelObject]) -> Solution:
    return finder_for(reach.graph, objects).solve(for_people=False)


def _hazard_at(item: LevelObject, level: Level) -> LevelObject:
    """A gate counts as touched by a pawn that goes through it while it is open."""
    if isinstance(item, Marker):
        box = volumes_of([item], level.pawn)
        size, turn = as_vec3(2 * (box.half[0] + box.radius[0])), (0, item.rotation[1], 0)
        return Box(role="hazard", position=as_vec3(box.centre[0]), rotation=turn, size=size, motion=item.motion)
    changes = {"id": "", "member": "", "key": None, "fragile": False, "when": () if item.blocks else item.when}
    return replace(item, role="hazard", **RESTRICTED_FIELDS | changes)


def needless_keys(reach: Reach) -> Iterator[Problem]:
    """Finds the keys, and the switches of a signal, without which the pawn gets everywhere that it does with them."""
    graph = reach.graph
    if not (reach.is_complete and reach.solution):
        return
    touched = {
        item.id: row for row, item in graph.with_role("key", "switch") if reach.usable[graph.touching(row)].any()
    }
    for wire in wires_of(reach.level.objects):
        items, users = {touched[item.id]: item for item in wire.sources if item.id in touched}, wire.users
        if not items:
            continue
        closed = _opened_by_key(graph, wire.name) if wire.kind == "key" else _opened_by_signal(graph, wire.name, users)
        # A door that may be skipped on purpose makes its key needless on purpose.
        if closed is None or any("door-skipped" in item.ignore for item in users):
            continue
        # One search with everything else open clears most keys. The planner knows in which order things open.
        usable = reach.usable & ~closed
        reached = graph.dijkstra(START, graph.lengths(usable)).reached
        if _loses_anything(reach, reached, usable & reached[graph.source]):
            continue
        found = Planner(reach.wary_graph, without=items).reachable()
        if not _loses_anything(reach, found.reached, found.usable) and _finishes_without(reach, items):
            first = next(iter(items.values()))
            why = f"the pawn gets past {named(users[0])} without it" if users else "nothing needs it"
            is_skipped = {step.object_id for step in reach.solution.steps}.isdisjoint(ids_of(items.values()))
            replay = Replay.of(reach.solution.inputs) if users and is_skipped else None
            message = f"{named(first, 'The')} is needless: {why}."
            yield Problem("needless-key", message, ids_of([*users, *items.values()]), replay=replay)


def _finishes_without(reach: Reach, items: dict[int, LevelObject]) -> bool:
    """A plan gives timers the benefit of the doubt, so with a timer only a played route counts."""
    if not Planner(reach.wary_graph, without=items).plan():
        return False
    ids, objects = {item.id for item in items.values()}, reach.level.objects
    has_timer = any(item.seconds for _, item in reach.graph.with_role("switch"))
    return not has_timer or bool(_solved(reach, (item for item in objects if item.id not in ids)))


def _opened_by_key(graph: NavGraph, name: str) -> Bools | None:
    """Marks edges that need a key. It is None if a finish does."""
    if any(name in keys for keys in graph.finishes):
        return None
    return ~np.isfinite(graph.costs(graph.all_keys - {name}))


def _opened_by_signal(graph: NavGraph, name: str, users: list[LevelObject]) -> Bools | None:
    """Marks edges that need a signal. It is None unless all that the signal does is to open gates and bring bridges."""
    if not users or any(not item.blocks or item.motion for item in users):
        return None
    # A second way to open a gate that can shut again may be what saves the pawn from a trap.
    others = {each for item in users for each in item.signal_names} - {name}
    if any(item.signal in others and (item.seconds or item.action != "on") for _, item in graph.with_role("switch")):
        return None
    closed = np.zeros(len(graph.edges), bool)
    for terms in {frozenset(item.when) for item in users}:
        bit = graph.variables[Condition(terms)]
        if name in terms and bit not in graph.floor_bits:
            return None
        closed[graph.needing(~bit if name in terms else bit)] |= name in terms or len(terms) == 1
    return closed


def _loses_anything(reach: Reach, reached: Bools, usable: Bools) -> bool:
    """Checks for any floor, or anything to touch, that is not among these. Doors and bridges do not count."""
    graph = reach.graph
    under = graph.actors_under(graph.places)
    is_floor = graph.places["on_ground"] & ~graph.places["in_door"] & ((under == NONE) | (graph.frame[:-1] != NONE))
    lost = graph.feet[(reach.reached & ~reached)[:-1] & is_floor]
    # A place may have been found only through a door, although it lies on this side: nearer than the pawn is wide.
    kept, width = graph.feet[reached[:-1]], 2 * reach.level.pawn.radius
    if any(norm(kept - feet).min() >= width - TOUCH for feet in lost[::-1]):
        return True
    touched = (graph.touching(row) for row, item in enumerate(graph.actors) if not item.blocks)
    return any(reach.usable[edges].any() and not usable[edges].any() for edges in touched)
