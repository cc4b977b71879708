"""A shape or a role is declared once. These tests name what another layer must add, and follow the manual's recipes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import leveleditor
from leveleditor.editing.tools.catalogue import TOOLS, icon_of
from leveleditor.formats.images import builtin_textures
from leveleditor.geometry.shapes import GEOMETRIES
from leveleditor.model.roles import BUILTIN, ROLES
from leveleditor.model.shapes import SHAPES
from leveleditor.play.actors import ROLE_CODES
from tests.levels import example_of

ROOT = Path(__file__).parents[1]


def lacking(needs):
    return [what for what, is_there in needs.items() if not is_there]


@pytest.mark.parametrize("kind", SHAPES.values(), ids=SHAPES)
def test_a_shape_has_all_its_parts(kind):
    try:
        has_tool = bool(icon_of(example_of(kind)))
    except IndexError:
        has_tool = False
    needs = {
        "an entry in GEOMETRIES, in geometry/shapes.py": kind in GEOMETRIES,
        "a ShapePreset in its class, or a tool of its name": has_tool,
        "its name in leveleditor.__all__": kind.__name__ in leveleditor.__all__,
    }
    assert not lacking(needs)


@pytest.mark.parametrize("spec", ROLES.values(), ids=ROLES)
def test_a_role_has_all_its_parts(spec):
    kernels = "".join(path.read_text("utf-8") for path in (ROOT / "leveleditor/core/kernels/play").glob("*.py"))
    needs = {
        f"the code {spec.name.upper()} in core/records.py": not spec.acts or spec.name in ROLE_CODES,
        "its effect in core/kernels/play": not spec.acts
        or spec.blocks
        or spec.only_on_markers
        or f"== {spec.name.upper()}" in kernels,
        "an icon and a hint for its tool": spec.is_scenery
        or spec.only_on_markers
        or (spec.icon and spec.name in TOOLS),
        "a symbol for the printed plan": spec.is_scenery or spec.symbol,
        f"resources/textures/{spec.name}.png": not spec.has_badge or BUILTIN + spec.name in builtin_textures(),
    }
    assert not lacking(needs)


def test_the_recipes_for_a_shape_and_a_role_work_from_the_file_to_the_window(tmp_path):
    for folder in ("leveleditor", "resources", "sample_levels"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    recipes = "".join(re.findall(r"```diff\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL))
    for name, hunk in re.findall(r"^--- (.*)\n((?:(?!--- ).*\n)+)", recipes, re.MULTILINE):
        old, new = ("\n".join(line[1:] for line in hunk.splitlines() if line[0] != sign) for sign in "+-")
        text = (tmp_path / name).read_text("utf-8")
        assert text.count(old) == 1, f"{name} has no single place for:\n{hunk}"
        (tmp_path / name).write_text(text.replace(old, new), "utf-8")
    paths = os.pathsep.join(map(str, (tmp_path, ROOT)))
    done = subprocess.run(
        [sys.executable, "-m", "tests.recipe_trial"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout) == (0, "all is there\n"), done.stderr
