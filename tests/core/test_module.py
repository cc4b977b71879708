"""The committed module, its memory, and what happens when either fails."""

import gc
import multiprocessing
import resource
import runpy
import subprocess
import sys
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
import wasmtime
from click.testing import CliRunner

from leveleditor import LevelError, check, generate, load, save, simulate, solve
from leveleditor.analysis.graph import survey
from leveleditor.cli.main import command_line
from leveleditor.core import instance
from leveleditor.core.layout import MODULE
from leveleditor.locations import FIRST_SAMPLE
from leveleditor.play import world
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from tests.core.course import course, wander
from tests.levels import wall
from tests.runs import TO_THE_FINISH, corridor

ROOT = Path(__file__).parents[2]


def test_the_committed_module_was_built_from_these_kernels():
    assert not runpy.run_path(str(ROOT / "scripts" / "dev.py"))["is_core_stale"](), "run: python3 scripts/dev.py test"


def test_the_module_calls_nothing_of_its_host():
    imports = wasmtime.Module(wasmtime.Engine(), MODULE.read_bytes()).imports
    assert [each.name for each in imports] == ["__linear_memory", "__stack_pointer"]


def test_a_trap_is_a_clear_error_and_spoils_no_other_game(monkeypatch):
    def corrupt(low, high, tree_of=world.tree_of):
        nodes = tree_of(low, high)
        nodes["box"] = 10_000_000
        return nodes

    other = Game(corridor())
    with monkeypatch.context() as patch:
        patch.setattr(world, "tree_of", corrupt)
        with pytest.raises(LevelError, match=r"physics stopped .*out of bounds.*The level is unharmed"):
            simulate(corridor(), TO_THE_FINISH)
    other.step(Controls((0, 1)))
    assert other.feet[2] < 6 and simulate(corridor(), TO_THE_FINISH).outcome == "finished"


def test_a_level_too_large_for_the_core_is_refused_by_name_and_the_next_is_checked(monkeypatch, tmp_path):
    save(generate(150, 150), tmp_path / "vast.json")
    save(corridor(), tmp_path / "small.json")
    monkeypatch.setattr(instance, "_MAX_BYTES", 17_000_000)
    result = CliRunner().invoke(command_line, ["check", "-j1", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code == 2 and "vast.json: the level is too large: it needs" in result.stderr
    assert "0 errors and 1 warning in 1 other file" in result.stdout


def test_a_search_that_outgrows_the_memory_is_undecided(monkeypatch):
    monkeypatch.setattr(instance, "_MAX_BYTES", 25_000_000)
    solution = solve(generate(70, 70, seed=2))
    assert (solution.verdict, solution.reason) == ("undecided", "The search ran out of memory before it could tell.")


def test_tables_that_grow_keep_what_they_held(monkeypatch):
    level = generate(20, 20, seed=2, keys=2)
    roomy = solve(level)
    monkeypatch.setattr(survey, "_FIRST_ROWS", dict.fromkeys(survey._FIRST_ROWS, 0))
    assert solve(level).length == pytest.approx(roomy.length, rel=0.01)


def test_memory_is_given_back_as_soon_as_a_game_or_a_search_ends(monkeypatch):
    stores = []

    def watched(size, instantiate=instance._instantiate):
        made = instantiate(size)
        stores.append(weakref.ref(made[0]))
        return made

    monkeypatch.setattr(instance, "_instantiate", watched)
    gc.disable()
    try:
        level = load(FIRST_SAMPLE)
        kept = (
            solve(level),
            check(level),
            check(corridor(wall(length=16))),
            simulate(level, wander(9)),
            Game(level).contacts,
        )
        assert kept[0] and len(stores) > 5 and not any(store() for store in stores)
    finally:
        gc.enable()


def under_4_gb(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, preexec_fn=limit)


def test_levels_play_and_prove_in_4_gb_of_address_space():
    program = """
import sys, leveleditor as le
from leveleditor.core.facade import Simulator
from leveleditor.play.game import Game
level = le.load(sys.argv[1])
games = [Game(level) for _ in range(20)]
print(le.simulate(level, le.solve(level).inputs).outcome, le.check(level))
try:
    Simulator(games[0]._compiled.world, 4_200_000_000)
except le.LevelError as error:
    print(error)
"""
    done = under_4_gb("-c", program, FIRST_SAMPLE)
    assert done.stdout.startswith("finished []\nthe level is too large") and "refused" in done.stdout
    assert not done.stderr


def ends_at(count):
    return simulate(course(), wander(count)).positions[-1].tolist()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forked_processes_play_side_by_side():
    expected = [ends_at(count) for count in (300, 400)]
    for pool in (ThreadPoolExecutor(2), ProcessPoolExecutor(2, multiprocessing.get_context("fork"))):
        with pool:
            assert list(pool.map(ends_at, (300, 400))) == expected
