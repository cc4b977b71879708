"""The route finder's way through a level, as a line for a printed plan."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.values import Vec3


def route_through(
    level: Level, warn: Callable[[str], None], proved: Sequence[Mapping[str, Any]] | None = None
) -> list[list[Vec3]]:
    """Returns the feet at each tick, split at teleports. It warns, and returns nothing, if no route was found.

    `proved` holds inputs that are known to finish the level, which saves a search.
    """
    progress.report("Finding the route")
    from leveleditor.analysis.route.finder import solve  # Other exports start sooner without it.
    from leveleditor.analysis.route.proof import solution_from

    solution = solve(level) if proved is None else solution_from(level, proved)
    if solution.verdict != "solved":
        warn(f'the plan has no route, because the verdict is "{solution.verdict}"; `leveleditor solve` says why')
        return []
    return [part.tolist() for part in solution.stretches]
