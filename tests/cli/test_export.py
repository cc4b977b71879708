import json
from functools import partial

import pytest

from leveleditor import load

SCRIPT = """var map = [[0, 100, 0, 90, 0, 0, 1200, 1200, "url(img/sand.png)"]];
var ghosts = [[0, 0, -600, 0, 0, 0, 1200, 200, "white"]];
"""


@pytest.fixture
def export(leveleditor, tmp_path):
    (tmp_path / "map.js").write_text(SCRIPT)
    return partial(leveleditor, "export")


def test_the_level_goes_to_stdout_and_warnings_to_stderr(export):
    done = export("map.js", "-o", "-")
    assert (done.returncode, len(json.loads(done.stdout)["objects"])) == (0, 1)
    assert done.stderr.startswith("map.js:2: ghosts was left out")


def test_named_arrays_are_exported_with_textures_that_still_resolve(export, tmp_path):
    (tmp_path / "out").mkdir()
    done = export("map.js", "-o", "out/map.json", "--array", "map=solid", "--array", "ghosts=hazard")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    objects = load(tmp_path / "out" / "map.json").objects
    assert [(item.role, item.texture) for item in objects] == [("solid", "../img/sand.png"), ("hazard", None)]


def test_a_script_is_replaced_only_by_force(export, tmp_path):
    refused = export("map.js", "-o", "map.js", "--format", "level")
    assert (refused.returncode, (tmp_path / "map.js").read_text()) == (2, SCRIPT)
    assert "--force" in refused.stderr
    assert export("map.js", "-o", "map.js", "--format", "level", "--force").returncode == 0
    assert json.loads((tmp_path / "map.js").read_text())["format"] == "leveleditor"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.js"], "absent.js: cannot read it"),
        (["map.js", "--array", "map"], "must be NAME=ROLE"),
        (["map.js", "--array", "map=wall"], 'unknown role "wall"'),
        (["map.js", "--level", "3"], "map.js: the script has no level 3"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(export, tmp_path, arguments, cause):
    done = export(*arguments, "-o", "out.json")
    assert (done.returncode, done.stdout, (tmp_path / "out.json").exists()) == (2, "", False)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
