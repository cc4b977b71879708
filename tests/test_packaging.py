"""The sdist, the wheel made from it, and that wheel at work outside the checkout.

It is installed without its dependencies and borrows those of the tests.
"""

import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import leveleditor
from leveleditor.locations import FIRST_SAMPLE
from tests.processes import is_shown, running
from tests.ui.designer import wait_until

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
USE = """
import sys, leveleditor
assert leveleditor.__file__.startswith(sys.argv[1]), leveleditor.__file__
level = leveleditor.load(sys.argv[2])
assert leveleditor.simulate(level, leveleditor.solve(level).inputs).outcome == "finished"
leveleditor.export(level, "level.glb")
assert not {"numba", "llvmlite"} & set(sys.modules)
"""


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def stamps(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


def install_wheel(folder):
    python("-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    pip = "-m", "pip", "--isolated", "--disable-pip-version-check", "install", "--no-index", "--no-cache-dir"
    # pip builds the wheel from the sdist, so this tries both.
    python(*pip, "--no-deps", "--no-build-isolation", "--target", folder / "site", *folder.glob("*.tar.gz"))
    return folder / "site"


def test_the_wheel_works_elsewhere_and_neither_compiles_nor_writes_in_its_folder(tmp_path, qapp):
    site = install_wheel(tmp_path)
    package = site / "leveleditor"
    shipped = {
        name / path for name in map(Path, ("docs", "resources", "sample_levels")) for path in files_in(ROOT / name)
    }
    assert files_in(package) == files_in(ROOT / "leveleditor") | shipped

    before = stamps(site)
    settings = {"PYTHONPATH": str(site), "LEVELEDITOR_CACHE": str(tmp_path / "cache")}
    outside = {"cwd": tmp_path, "env": os.environ | settings}
    command, sample = site / "bin" / "leveleditor", package / "sample_levels" / FIRST_SAMPLE.name
    python("-c", USE, site, sample, **outside)
    assert (tmp_path / "level.glb").read_bytes().startswith(b"glTF")
    assert json.loads(python(command, "export", sample, "-o", "-", **outside))["objects"]
    python(command, "render", sample, "-o", "level.png", "--size", "64x64", **outside)
    (tmp_path / "installed.json").write_bytes(sample.read_bytes())
    with running(command, "installed.json", **outside) as editor:
        wait_until(lambda: editor.poll() is not None or is_shown("installed.json"))
        assert editor.poll() is None
    assert stamps(site) == before
    assert not (tmp_path / "cache").exists()


def test_the_version_is_that_of_the_command():
    assert leveleditor.__version__ in python("-m", "leveleditor", "--version")


def test_the_dependencies_are_just_what_the_package_imports():
    graph = grimp.build_graph("leveleditor", include_external_packages=True, cache_dir=None)
    imported = {module.partition(".")[0] for module in graph.modules} - sys.stdlib_module_names - {"leveleditor"}
    imported.add("qtawesome")  # Its icon font is loaded from its folder.
    providers = packages_distributions()
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}
    # Several distributions may share a module, as PySide6's do.
    needed = {module: set(map(canonicalize_name, providers[module])) for module in imported}
    assert [module for module, names in needed.items() if not names & declared] == []
    assert declared <= set().union(*needed.values())


@pytest.mark.parametrize("group", ["dependencies", *PROJECT["optional-dependencies"]])
def test_every_requirement_has_a_lower_bound_and_no_address(group):
    for requirement in map(Requirement, (PROJECT | PROJECT["optional-dependencies"])[group]):
        assert ("==" if group == "core" else ">=") in {bound.operator for bound in requirement.specifier}
        assert not requirement.url
