"""Draws the route finder's results: the route, where it is tight or broken, and the floor by its stages."""

from collections.abc import Mapping, Sequence

import numpy as np

from leveleditor.analysis.checks.problems import Problem
from leveleditor.analysis.findings import TIGHT_MARGIN, Stage, metres
from leveleditor.analysis.worker.messages import Decided, points_in
from leveleditor.editing.marks import BAD, GOOD, GUIDE, Dots, Fill, Label, Lines, Mark
from leveleditor.geometry.arrays import UP, Floats, norm, vector
from leveleditor.geometry.outlines import polyline
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3
from leveleditor.render.looks import rgba

# The route is drawn this many metres up, clear of the floor and of the edges of steps.
_LIFT = 0.12
# In seconds. A margin under this is marked on the route.
_NOTABLE_MARGIN = 3 * TIGHT_MARGIN
_CAUTION = "#e0a020"
_STAGE_COLORS = ("#3d9bf5", "#20d0c8", "#b45cf0", "#f5a623", "#f0609e", "#58c838", "#d8d83a", "#f0603c")
_STAGE_OPACITY = "68"
# Colours that are nearer than this in RGB, or whose channels span less than it, are hard to tell apart on a floor.
_DISTINCT = 70


def _stretches(decided: Decided) -> list[Floats]:
    return [points_in(part) + _LIFT * UP for part in decided.route if part]


def broken_route_marks(proved: Decided, broken_at: Vec3) -> list[Mark]:
    point, line = vector(broken_at) + _LIFT * UP, np.concatenate(list(map(polyline, _stretches(proved))))
    return [Lines(line, GUIDE, 2, dashed=True), Dots(point[None], BAD, 11), Label(point, "The route breaks here", True)]


def route_marks(decided: Decided) -> list[Mark]:
    stretches, obstacle = _stretches(decided), decided.obstacle
    if sum(map(len, stretches)) > 1:
        ends = np.concatenate([part[[0, -1]] for part in stretches])
        marks: list[Mark] = [Lines(np.concatenate(list(map(polyline, stretches))), GOOD, 3), Dots(ends, GOOD, 8)]
        for margin in (each for each in decided.margins[:1] if each.seconds < _NOTABLE_MARGIN):
            point, color = vector(margin.position) + _LIFT * UP, BAD if margin.seconds < TIGHT_MARGIN else _CAUTION
            marks += [Dots(point[None], color, 11), Label(point, margin.text, below=True)]
        return marks
    if obstacle and (cut := obstacle.cut):
        ends = np.array([cut.start, cut.end]) + _LIFT * UP
        return [Lines(ends[None], BAD, 3, dashed=True), Dots(ends[:1], BAD, 11), Label(ends[0], cut.label, below=True)]
    if obstacle and obstacle.nearest and obstacle.distance:
        point = vector(obstacle.nearest) + _LIFT * UP
        return [Dots(np.array([point]), BAD, 11), Label(point, f"Nearest: {metres(obstacle.distance, 1)} short")]
    return []


def problem_marks(problem: Problem | None) -> list[Mark]:
    """Where there is no route, the route's own marks show the place."""
    if problem is None or problem.position is None or problem.code == "no-route":
        return []
    point, color = vector(problem.position), BAD if problem.severity == "error" else _CAUTION
    return [Dots(point[None], color, 11), Label(point, problem.code.replace("-", " ").capitalize())]


def stage_colors(stages: Sequence[Stage], objects: Mapping[str, LevelObject]) -> list[str]:
    """Gives a stage the colour of its key or switch, unless that is grey or like another stage's."""
    colors: dict[int, str] = {}

    def is_distinct(color: str) -> bool:
        own = np.array(list(rgba(color)[:3]), float)
        return np.ptp(own) > _DISTINCT and all(norm(own - list(rgba(each)[:3])) > _DISTINCT for each in colors.values())

    for number, stage in enumerate(stages):
        if (item := objects.get(stage.object_id or "")) and is_distinct(item.color):
            colors[number] = item.color
    for number in range(len(stages)):
        spare = next(filter(is_distinct, _STAGE_COLORS), _STAGE_COLORS[number % len(_STAGE_COLORS)])
        colors.setdefault(number, spare)
    return [colors[number] for number in range(len(stages))]


def stage_marks(stages: Sequence[tuple[Stage, str]]) -> list[Mark]:
    return [
        Fill(points_in(each.floor).reshape(-1, 3, 3), color + _STAGE_OPACITY) for each, color in stages if each.floor
    ]
