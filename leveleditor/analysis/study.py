"""The route and the reach of one level, for the `solve` command."""

from functools import cached_property

from leveleditor.analysis.budget import DEFAULT_TICKS
from leveleditor.analysis.findings import Solution
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.reach import Reach
from leveleditor.model.level import Level


class Study:
    def __init__(self, level: Level, budget: int = DEFAULT_TICKS) -> None:
        self._finder = RouteFinder(level, budget)

    @property
    def solution(self) -> Solution:
        return self._finder.solve()

    @cached_property
    def reach(self) -> Reach:
        return self._finder.reach()
