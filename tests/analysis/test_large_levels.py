"""Levels that are too large to be surveyed cell by cell."""

import numpy as np
import pytest

from leveleditor import Level, Marker, check, generate, solve
from leveleditor.analysis.checks.stages import stages_of
from leveleditor.analysis.route import finder
from leveleditor.analysis.route.finder import RouteFinder
from tests.analysis.halls import box, item, placed
from tests.play.scenes import floor


def field(*objects, side=400):
    return Level(objects=[floor(size=(side, side), ignore=["fall-out"]), Marker(position=(3, 0, 7)), *objects])


@pytest.mark.parametrize("turn", [0, 37])
def test_open_floor_costs_its_outline_and_is_checked_whole(turn):
    level = placed(field(item("finish", 150, 0, -90), item("coin", -120, 5, 60)), turn, (0, 0, 0))
    reach = RouteFinder(level).reach()
    assert reach.is_complete and len(reach.graph.places) < 800 * 800 / 15
    assert reach.solution.length < 1.02 * np.hypot(147, 97)
    a, b, c = np.frombuffer(stages_of(reach)[0].floor).reshape(-1, 3, 3).transpose(1, 0, 2)
    assert np.abs(np.cross(b - a, c - a)[:, 1]).sum() / 2 == pytest.approx(400 * 400, rel=0.02)


def test_what_stands_on_open_floor_is_measured_exactly():
    assert "within 3.8 m" in solve(field(item("finish", 40, 5, -30), side=120)).reason
    assert solve(field(box((40, 0.5, -30), (1, 1, 1)), item("finish", 40, 2.7, -30), side=120))
    assert [problem.code for problem in check(field(side=120))] == ["no-finish"]


def test_a_huge_maze_is_proved_on_a_wider_grid(monkeypatch):
    monkeypatch.setattr(finder, "_PLACES_BEFORE_COARSE", 1000)
    found = RouteFinder(generate(110, 110, seed=2))
    assert found.solve() and not len(found.graph.finishing(found.graph.all_keys))


def test_storeys_cost_no_more_for_the_storeys_under_them():
    low, high = (RouteFinder(generate(6, 6, seed=1, storeys=storeys)).reach().graph.survey.ticks for storeys in (3, 12))
    assert high < 6 * low
