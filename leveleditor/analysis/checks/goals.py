"""Checks that the pawn can reach the finish and every pickup."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Fix, Problem, ids_of, replacing, verdict_problem
from leveleditor.analysis.explain.obstacles import MIN_REPORTED_GAP, nearest_approach
from leveleditor.analysis.findings import TIGHT_MARGIN, Obstacle, Replay, metres, named, place
from leveleditor.analysis.graph.nav_graph import START
from leveleditor.analysis.route.finder import finder_for
from leveleditor.analysis.route.reach import Reach
from leveleditor.geometry.arrays import UP, as_vec3, norm
from leveleditor.model import presets
from leveleditor.model.shapes import LevelObject, Marker
from leveleditor.model.values import ZERO

# Measuring a pickup against every place is slow, so only this many get a distance and a fix.
_MAX_MEASURED = 100
# In seconds. Timers are tried this much longer to see what they need, and a fix leaves at least the second to spare.
_TRIAL_SECONDS, _SECONDS_TO_SPARE = 30.0, 0.75
# In seconds. A longer timer is never taken to be too short.
_LONGEST_TIMER = 600
# Each of these roles has a problem code "unreachable-<role>".
_PICKUP_ROLES = ("key", "checkpoint", "coin")


def farthest_finish(reach: Reach) -> Fix | None:
    if not reach.is_open_floor.any():
        return None
    farthest = reach.graph.feet[np.where(reach.is_open_floor, reach.walked, -1).argmax()]
    return replacing("Add a finish at the farthest place", presets.finish(as_vec3(farthest.round(3))))


def no_route(reach: Reach) -> Iterator[Problem]:
    level, solution = reach.level, reach.solution
    if (obstacle := solution.obstacle) and any(item.role == "finish" for item in level.objects):
        problem, cut = verdict_problem(solution.verdict, obstacle), obstacle.cut
        if problem.position and not problem.replay:
            problem = replace(
                problem, replay=reach.attempt(problem.position, cut.end if cut else None, jumps=bool(cut))
            )
        problem = _with_more_time(reach, problem)
        yield replace(problem, fix=problem.fix or _switch_moved(reach, obstacle.object_ids))


def found_only_before(reach: Reach, obstacle: Obstacle) -> Problem:
    """Returns the problem for a level that an earlier route finishes, although the search has met this obstacle."""
    message = "The earlier route still finishes, but a new search finds none, so the saved level will not be proved. "
    problem = Problem("undecided", message + obstacle.message, obstacle.object_ids, obstacle.nearest)
    return _with_more_time(reach, problem)


def _switch_moved(reach: Reach, ids: tuple[str, ...]) -> Fix | None:
    """Returns the fix for a reason that names a switch which the pawn never gets to."""
    for row, item in reach.graph.with_role("switch") if reach.is_open_floor.any() else ():
        if item.id in ids and not reach.usable[reach.graph.touching(row)].any():
            height = presets.piece("switch", ZERO).position[1]
            return moved_within_reach(reach, item, height, "Move the switch within reach")
    return None


def _with_more_time(reach: Reach, problem: Problem) -> Problem:
    """Gives a fix to a problem that names timers, if the level can be finished with longer ones."""
    switches = [item for item in reach.graph.actors if 0 < (item.seconds or 0) < _LONGEST_TIMER]
    signals = {item.signal for item in switches if item.id in problem.object_ids}
    timers = {item.id: item for item in switches if item.signal in signals}
    longer = {key: replace(item, seconds=(item.seconds or 0) + _TRIAL_SECONDS) for key, item in timers.items()}
    if not longer:
        return problem
    margins = finder_for(reach.graph, (longer.get(item.id, item) for item in reach.level.objects)).solve().margins
    # The tightest come first, and so are written last.
    spare = {each.object_id: each.seconds - _TRIAL_SECONDS for each in reversed(margins)}
    fix = _lengthened([(item, spare[key]) for key, item in timers.items() if key in spare])
    # The reason tells of the first time that the pawn is late, but it may have to come back through the gate.
    used = [(timers[item.id].seconds or 0) - spare[item.id] for item in (fix.put if fix else ())]
    more = f" With a longer timer, the whole route uses {used[0]:.1f} s of it." if len(used) == 1 else ""
    return replace(problem, message=problem.message + more, fix=fix)


def _lengthened(timers: list[tuple[LevelObject, float]]) -> Fix | None:
    """Each timer comes with the seconds that it leaves to spare, which are negative if it is too short."""
    short = [
        replace(item, seconds=float(math.ceil((item.seconds or 0) - spare + _SECONDS_TO_SPARE)))
        for item, spare in timers
        if spare < _SECONDS_TO_SPARE
    ]
    if len(short) == 1:
        return replacing(f"Set the timer to {short[0].seconds:g} s", *short)
    return replacing(f"Lengthen {len(short)} timers", *short) if short else None


def tight_margins(reach: Reach) -> Iterator[Problem]:
    solution = reach.solution
    for margin in (each for each in solution.margins if each.seconds < TIGHT_MARGIN):
        if margin.end is None:
            switch = next(item for item in reach.graph.actors if item.id == margin.object_id)
            objects, what = [switch], f"leaves {margin.seconds:.2f} s to spare after {named(switch)}"
            fix = _lengthened([(switch, margin.seconds)])
        else:
            ends = np.array([norm(reach.graph.feet - each).argmin() for each in (margin.position, margin.end)])
            objects, fix = reach.floors_under(ends), None
            what = f"has a jump at {place(margin.position)} that must be timed to within {margin.seconds:.2f} s"
        message = f"Even the most forgiving route {what}."
        yield Problem("tight-margin", message, ids_of(objects), margin.position, fix, Replay.of(solution.inputs))


def unsurveyed(reach: Reach) -> Iterator[Problem]:
    if not reach.is_complete and reach.solution.verdict != "undecided":
        message = "The level is too large to explore whole, so it is not checked for traps or for things out of reach."
        yield Problem("undecided", message)


def out_of_reach(reach: Reach) -> Iterator[Problem]:
    graph = reach.graph
    pickups = graph.with_role(*_PICKUP_ROLES) if reach.is_complete and reach.is_open_floor.any() else []
    # A pickup that is touched while dying is kept, but only a pawn with a spare life can use it.
    takes = reach.usable & ((graph.target != graph.death_node) | (reach.level.rules.lives > 1))
    lost = [(row, item) for row, item in pickups if not takes[graph.touching(row)].any()]
    yield from _behind_finishes(reach, [(row, item) for row, item in pickups if takes[graph.touching(row)].any()])
    for count, (row, item) in enumerate(lost):
        message, fix, replay = f"{named(item, 'The')} is out of reach", None, None
        if count < _MAX_MEASURED:
            _, nearest, gap = nearest_approach(graph, reach.reached, [item])
            is_locked_in = (graph.target[graph.touching(row)] != graph.death_node).any() and not graph.banned.any()
            if is_locked_in:
                message += ", behind a door or a gate that cannot be opened"
            elif gap >= MIN_REPORTED_GAP:
                message += f": the pawn stands {metres(gap, 1)} from it at best"
            fix, replay = moved_within_reach(reach, item), reach.attempt(nearest, item.position, jumps=True)
        yield Problem(f"unreachable-{item.role}", message + ".", (item.id,), fix=fix, replay=replay)


def unreachable_mechanisms(reach: Reach) -> Iterator[Problem]:
    """With no route, one that matters is named in the reason."""
    graph = reach.graph
    led_to = {item.target for _, item in graph.with_role("teleporter")}
    for row, item in graph.with_role("switch", "teleporter", "spring") if reach.is_complete and reach.solution else ():
        if item.id not in led_to and not item.motion and not reach.usable[graph.touching(row)].any():
            yield Problem("unreachable-mechanism", f"{named(item, 'The')} is out of reach.", (item.id,))


def _behind_finishes(reach: Reach, pickups: list[tuple[int, LevelObject]]) -> Iterator[Problem]:
    """The survey walks through finishes. If that may matter, a second survey treats them as hazards."""
    graph, level = reach.graph, reach.level
    finishes = {row: item for row, item in graph.with_role("finish") if not item.key_names and not item.motion}
    if not pickups or not finishes:
        return
    continues = reach.usable.copy()
    for row in finishes:
        continues[graph.touching(row)] = False
    takes = reach.usable & graph.dijkstra(START, graph.lengths(continues)).reached[graph.source]
    if not (suspects := [(row, item) for row, item in pickups if not takes[graph.touching(row)].any()]):
        return
    hazards = {item.id: replace(item, role="hazard", key=None) for item in finishes.values()}
    finder = finder_for(graph, (hazards.get(item.id, item) for item in level.objects))
    avoiding = Reach(finder.complete_graph(), reach.solution)
    for count, (row, item) in enumerate(suspects if avoiding.is_complete else []):
        if not avoiding.usable[avoiding.graph.touching(row)].any():
            message = f"{named(item, 'The')} is out of reach, behind a finish that ends the run first."
            fix = moved_within_reach(avoiding, item) if count < _MAX_MEASURED and avoiding.is_open_floor.any() else None
            yield Problem(f"unreachable-{item.role}", message, (item.id,), fix=fix)


def moved_within_reach(
    reach: Reach, item: LevelObject, height: float | None = None, title: str = "Move it within reach"
) -> Fix:
    if height is None:
        height = 0 if type(item) is Marker else reach.level.pawn.height / 2
    spots = reach.graph.feet[reach.is_open_floor[:-1]] + UP * height
    spot = spots[norm(spots - item.position).argmin()].round(3)
    return replacing(title, replace(item, position=as_vec3(spot)))
