"""The same bits on every machine, and with the kernels as plain Python."""

import json
import math
import os
import platform
import runpy
import subprocess
import sys
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from leveleditor import Box, Level, Marker, Sphere, simulate
from leveleditor.analysis.route.bot import Bot
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.core.instance import Instance
from leveleditor.core.survey_records import GROWING_TABLES
from leveleditor.geometry.portable import atan2, modulo, sin_cos
from leveleditor.geometry.start import Start
from leveleditor.play.game import Game
from leveleditor.play.runs.run import PHYSICS_REVISION
from tests.core.course import course, digests, wander
from tests.levels import floor, yard

ROOT = Path(__file__).parents[2]
# If "run" changes, increase PHYSICS_REVISION. The others also change with the records' fields or the route finder.
PINNED = {
    2: {
        "world": "80a0985548b07f5a",
        "run": "e3313cd7ee33c0d3",
        "state": "664ed72f9bd86ed2",
        "proof": "e8258c723b58522d",
    },
}


def test_a_long_run_has_the_pinned_bits_without_the_systems_maths_library(monkeypatch):
    for owner, names in ((math, "sin cos tan atan2 hypot exp pow"), (np, "sin cos tan arctan2 hypot einsum geomspace")):
        for name in names.split():
            monkeypatch.delattr(owner, name)
    assert digests() == PINNED[PHYSICS_REVISION]


def test_an_older_processor_gives_the_same_bits():
    """numpy, its BLAS and the C library choose their code by the processor, unless they are told otherwise."""
    older = {
        "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
        "OPENBLAS_CORETYPE": "Nehalem" if platform.machine() in ("x86_64", "AMD64") else "ARMV8",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
    }
    program = "import json; from tests.core.course import digests; print(json.dumps(digests()))"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=os.environ | older)
    assert json.loads(output) == PINNED[PHYSICS_REVISION]


def played():
    level = course()
    run, buried = simulate(level, wander(40)), Game(yard(Sphere(radius=0.6)), Start((0.1, 0, 0), 30))
    return run.positions.tobytes(), run.lives, run.coins, [part.tobytes() for part in buried.saved()], buried.contacts


def searched():
    """A gap to jump, with a key before it and a finish behind."""
    finder = RouteFinder(
        Level(
            objects=[
                floor(size=(1, 1)),
                floor(id="far", size=(1, 1), z=-2.5),
                Marker(),
                Box(role="key", position=(0, 1, -0.5), size=(0.1, 0.1, 0.1)),
                Box(role="finish", key="key", position=(0, 1, -2.7), size=(0.1, 0.1, 0.1)),
            ],
            pawn={"radius": 0.6},
        )
    )
    finder.survey.explore(finder.budget, 2_000, fine_pass=True)
    graph = finder.graph
    assert graph.jumps.any()
    bot = Bot(finder.survey.compiled, finder.budget)
    move = bot.go(bot.at(), (0, 0, -2.5), jump_at=5)
    found = graph.dijkstra(0, graph.costs(frozenset())).cost, finder.survey.places_at(graph.feet), move.states
    return [table.tobytes() for table in (*(finder.survey[name] for name in GROWING_TABLES), *found)], move.input_log


@pytest.mark.parametrize("work", [played, searched])
def test_the_kernels_give_the_same_bits_as_plain_python(work, monkeypatch):
    compiled = work()
    monkeypatch.setattr(Instance, "call", runpy.run_path(str(ROOT / "scripts" / "plain_kernels.py"))["call"])
    assert work() == compiled


def exact_sine(angle):
    with localcontext(prec=80):
        total = term = Decimal(angle)
        for power in range(3, 120, 2):
            term *= -(Decimal(angle) ** 2) / (power * (power - 1))
            total += term
        return float(total)


def test_sine_is_correctly_rounded_nearly_always():
    angles = np.radians(np.arange(-720, 720.1, 0.75))
    sines = sin_cos(angles)[0]
    assert np.mean(sines == [exact_sine(angle) for angle in angles.tolist()]) > 0.998
    assert sines.tolist() == [sin_cos(angle)[0] for angle in angles.tolist()]


def test_the_portable_functions_agree_with_the_systems():
    rng = np.random.default_rng(1)
    numbers = rng.uniform(-1, 1, 3000) * 10.0 ** rng.integers(-12, 6, 3000) * 4
    np.testing.assert_array_max_ulp(np.array(sin_cos(numbers)), np.array([np.sin(numbers), np.cos(numbers)]), 1)
    edges = [(y, x) for y in (0.0, -0.0, 1.0, -1.0) for x in (0.0, -0.0, 1.0, -1.0)]
    assert [repr(atan2(*pair)) for pair in edges] == [repr(math.atan2(*pair)) for pair in edges]
    for y, x in numbers.reshape(-1, 2).tolist():
        assert abs(atan2(y, x) - math.atan2(y, x)) <= 2 * math.ulp(math.atan2(y, x))
        assert modulo(y, abs(x)) == y % abs(x)
    assert modulo(1e308, 360.0) == 1e308 % 360 and math.isnan(modulo(math.inf, 1.0))


def test_a_huge_yaw_is_a_heading_like_any_other():
    huge, plain = (simulate(yard(), [{"ticks": 50, "move": [0, 1], "yaw": yaw}]) for yaw in (1e300, 1e300 % 360))
    assert huge.positions.tolist() == plain.positions.tolist()
