"""What a pipeline does with a folder of levels and a folder of runs."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema_rs
import numpy as np
import pytest

from leveleditor import Game, LevelError, load, load_runs, save, save_run, simulate, solve
from tests.analysis.halls import barrier, hall, item

AHEAD = [{"ticks": 900, "move": [0, 1]}]


@pytest.fixture
def levels(leveleditor):
    Path("levels").mkdir()
    save(hall(name="Open"), "levels/open.json")
    save(hall(barrier(-8, name="50%\n::x"), name="Shut"), "levels/shut,1.json")


def test_check_works_on_all_cores_and_reports_in_order(leveleditor, levels):
    Path("levels/bad.json").write_text("{")
    alone, together = (leveleditor("check", "levels", "--json", "--cell", 3, "--jobs", jobs) for jobs in (1, 2))
    assert together == alone and together.returncode == 2
    files = json.loads(together.stdout)["files"]
    assert [each["verdict"] for each in files] == [None, "solved", "no-route"]
    assert files[1]["figures"]["route_length"] == pytest.approx(16.7, abs=0.1)


def test_an_option_that_does_not_apply_is_told_but_fails_nothing(leveleditor, levels):
    done = leveleditor("check", "levels/open.json", "--strict", "--no-route", "--wall-height", 3)
    assert done.returncode == 0 and "warning: --wall-height does not apply to this level" in done.stderr


def test_annotations_cannot_be_broken_by_a_level_s_text(leveleditor, levels):
    first, *rest = leveleditor("check", "levels/shut,1.json", "--github").stdout.splitlines()
    assert first.startswith("::error file=levels/shut%2C1.json,line=") and "title=no-route::" in first
    assert "50%25" in first and not any(line.startswith("::x") for line in rest)


def test_runs_find_their_levels_and_strays_fail(leveleditor, levels):
    assert leveleditor("solve", "levels", "-o", "runs/", "--jobs", 1).stdout.endswith("1 of 2 levels solved\n")
    assert leveleditor("replay", "levels", "runs").returncode == 0
    save(hall(item("coin", 0, 0, -3), name="Open"), "levels/open.json")
    Path("runs/open").mkdir()
    Path("runs/open/typed.run.json").write_text(
        json.dumps({"format": "leveleditor-run", "version": 1, "inputs": AHEAD})
    )
    save_run(hall(finish=(0, 0, -5), name="Deleted"), AHEAD, "runs/open/stray.run.json")
    done = leveleditor("replay", "levels", "runs", "-r", "--json")
    found = {Path(each["file"]).name: (each["ok"], each["level"]) for each in json.loads(done.stdout)["runs"]}
    passed = True, str(Path("levels/open.json"))
    assert found == {"open.run.json": passed, "typed.run.json": passed, "stray.run.json": (False, None)}
    assert done.returncode == 1 and "belongs to none of the levels (it names 'Deleted')" in done.stderr


def test_export_reports_json_and_render_fills_a_folder(leveleditor, levels):
    report = json.loads(
        leveleditor("export", "levels", "gone.json", "-o", "out/", "--format", "godot", "--json").stdout
    )
    assert [each["ok"] for each in report["files"]] == [True, True, False] and Path("out/open-godot/main.tscn").exists()
    assert leveleditor("export", "levels/open.json", "-o", "game/", "--format", "godot").returncode == 0
    assert Path("game/project.godot").exists()
    done = subprocess.run(
        [sys.executable, "-m", "leveleditor", "render", "levels", "-o", "out", "--size", "16", "--plain"]
    )
    assert (done.returncode, len(list(Path("out").glob("*.png")))) == (0, 2)


def test_a_script_steps_copies_saves_and_loads_a_run(leveleditor, levels):
    level = hall(item("coin", 0, 0, -2))
    game, inputs = Game(level), [{"ticks": 30, "move": [0, 1], "jump": True}, {"ticks": 50, "move": [0, 1], "yaw": 5}]
    game.step(inputs[0])
    twin = game.copy()
    game.step(inputs[1])
    assert np.array_equal(twin.position, simulate(level, inputs).positions[30]) and not twin.on_ground
    assert (game.coins, twin.coins, game.ticks) == (1, 0, 80)
    twin.step(inputs[1])
    assert np.array_equal(twin.position, game.position)
    with pytest.raises(LevelError, match="jmup"):
        game.step({"ticks": 1, "jmup": True})
    save_run(level, inputs, "a.run.json")
    (run,) = load_runs("a.run.json")
    assert np.array_equal(simulate(level, run.inputs).positions[-1], game.position) and run.outcome == "playing"
    with pytest.raises(LevelError, match="not a run file"):
        save_run(level, inputs, "levels/open.json")
    assert solve(load("levels/open.json")).figures.jumps_needed == 0
    validator = jsonschema_rs.validator_for(json.loads(leveleditor("schema", "--format", "run").stdout))
    document = json.loads(Path("a.run.json").read_text())
    assert validator.is_valid(document) and not validator.is_valid(document | {"inputs": [{"tick": 1}]})
