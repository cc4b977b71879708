"""The public `solve`, whose result can also give the level's figures."""

from dataclasses import dataclass, field
from functools import cached_property

from leveleditor.analysis.checks.figures import figures_of
from leveleditor.analysis.findings import Figures, Solution
from leveleditor.analysis.graph.budget import DEFAULT_TICKS
from leveleditor.analysis.route import finder
from leveleditor.model.level import Level


@dataclass(frozen=True, eq=False, kw_only=True)
class MeasuredSolution(Solution):
    _level: Level = field(repr=False)
    _budget: int = field(repr=False)

    @cached_property
    def figures(self) -> Figures:
        """It surveys the level again, because keeping the survey would hold on to all its memory."""
        return figures_of(finder.RouteFinder(self._level, self._budget).reach())


def solve(level: Level, *, budget: int = DEFAULT_TICKS) -> MeasuredSolution:
    """Looks for a way to finish the level without losing a life. The `budget` is in ticks of simulated play."""
    return MeasuredSolution(**vars(finder.solve(level, budget=budget)), _level=level, _budget=budget)
