"""All that the route finder can say of one level. A new check that needs it is one more entry in `BY_REACH`."""

from collections.abc import Callable, Iterable
from functools import cached_property

from msgspec.structs import replace

from leveleditor.analysis.budget import DEFAULT_TICKS
from leveleditor.analysis.checks.catalogue import NO_FINISH, problems_by_sight, reported
from leveleditor.analysis.checks.doors import skipped_doors
from leveleditor.analysis.checks.goals import farthest_finish, no_route, out_of_reach, unsurveyed
from leveleditor.analysis.checks.leaks import leaks
from leveleditor.analysis.checks.long_shots import long_shots
from leveleditor.analysis.checks.near_misses import near_misses
from leveleditor.analysis.checks.pitfalls import falls, traps
from leveleditor.analysis.findings import Solution
from leveleditor.analysis.problems import Problem
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.model.level import Level

BY_REACH: tuple[Callable[[Reach], Iterable[Problem]], ...] = (
    unsurveyed,
    out_of_reach,
    skipped_doors,
    leaks,
    traps,
    falls,
    near_misses,
    long_shots,
)


class Study:
    def __init__(self, level: Level, budget: int = DEFAULT_TICKS) -> None:
        self.level, self._finder = level, RouteFinder(level, budget)

    @cached_property
    def solution(self) -> Solution:
        return self._finder.solve()

    @cached_property
    def reach(self) -> Reach:
        solution = self.solution
        return Reach(self._finder.explored(), solution)

    def problems(self, by_sight: list[Problem] | None = None) -> list[Problem]:
        found = problems_by_sight(self.level) if by_sight is None else by_sight
        found = [replace(each, fix=farthest_finish(self.reach)) if each is NO_FINISH else each for each in found]
        found += no_route(self.level, self.solution)
        return reported(self.level, [*found, *(problem for look in BY_REACH for problem in look(self.reach))])
