import json
import os
import re
import subprocess
import sys
from pathlib import Path

from leveleditor import generate, save
from leveleditor.formats.exports.baked_records import BAKED_SHAPES
from leveleditor.formats.runs.files import write_run
from leveleditor.formats.schemas import baked_schema
from leveleditor.play.runs.replay import record
from tests.formats.exports.reading import Glb, routes_in
from tests.test_docs import blocks


def test_the_level_built_in_python_passes_the_ci_recipe(leveleditor, tmp_path, monkeypatch):
    (tmp_path / "runs" / "steps").mkdir(parents=True)
    (tmp_path / "levels").mkdir()
    monkeypatch.chdir(tmp_path / "levels")
    exec(blocks("scripting.md", "python")[0], {})
    assert (
        sum("id" in node.get("extras", {}) for node in Glb(Path("steps.glb"))["nodes"]),
        len(routes_in("steps.svg")),
    ) == (12, 1)
    assert leveleditor("solve", "steps.json", "-o", "../runs/steps/proof.json").returncode == 0
    prelude = 'leveleditor() { "$PYTHON" -m leveleditor "$@"; }\n'
    environment = os.environ | {"PYTHON": sys.executable}
    subprocess.run(["sh", "-ec", prelude + blocks("pipelines.md", "sh")[0]], cwd=tmp_path, env=environment, check=True)
    assert json.loads((tmp_path / "build" / "steps.baked.json").read_bytes())["name"] == "Steps"


def test_the_three_js_example_draws_every_shape_from_fields_that_exist():
    code, schema = blocks("formats.md", "html")[0], baked_schema()
    assert set(re.findall(r"(\w+): \(o\) =>", code)) == BAKED_SHAPES.keys() - {"marker"}
    of_objects = {name for kind in BAKED_SHAPES.values() for name in schema["$defs"][kind.__name__]["properties"]}
    assert set(re.findall(r"\bo\.(\w+)", code)) <= of_objects
    assert set(re.findall(r"\blevel\.(?!baked)(\w+)", code)) <= schema["properties"].keys()


def test_the_ci_recipe_gives_each_level_its_own_runs(tmp_path):
    for seed, world in enumerate(("World 1", "World 2", "World 3")):
        (tmp_path / "levels" / world).mkdir(parents=True)
        (tmp_path / "runs" / world / "first" / "tester").mkdir(parents=True)
        save(generate(3, 3, seed=seed), tmp_path / "levels" / world / "first.json")
    write_run(record(generate(3, 3, seed=1), [{"ticks": 9}]), tmp_path / "runs/World 2/first/tester/a.run.json")
    script = 'leveleditor() { "$PYTHON" -m leveleditor "$@"; }\n' + blocks("pipelines.md", "sh")[0]
    environment = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert done.stdout.count(b"a.run.json") == 1
