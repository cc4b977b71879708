"""The route finder's way through a level, as a line for a printed plan."""

from collections.abc import Callable

from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.values import Vec3


def route_through(level: Level, warn: Callable[[str], None]) -> list[Vec3]:
    """Returns the pawn's feet at each tick, or warns and returns nothing if no route was found."""
    progress.report("Finding the route")
    from leveleditor.analysis.route.finder import solve  # Other exports start sooner without it.

    solution = solve(level)
    if solution.verdict != "solved":
        warn(f'the plan has no route, because the verdict is "{solution.verdict}"; `leveleditor solve` says why')
        return []
    return solution.positions.tolist()
