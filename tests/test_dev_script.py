"""The set-up script, in an empty project on a simulated Debian machine."""

import importlib.util
import re
import shlex
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from leveleditor import Level, Marker, load, save
from leveleditor.cli.main import command_line

SCRIPT = Path(__file__).parents[1] / "scripts" / "dev.py"


class Machine:
    """Stands in for the programs that the script starts, and keeps what they would have changed."""

    def __init__(self, dev):
        self.dev = dev
        self.missing_packages, self.has_package_lists = set(), False
        # This holds the extras of each `pip install`.
        self.installs = []
        # This maps each program, module or script that was started to its last arguments.
        self.started = {}
        self.failing = set()

    def call(self, command, folder=None):
        program, *arguments = map(str, command)
        while Path(program).stem.startswith("python") or program in ("-m", "env", "sudo") or "=" in program:
            program, *arguments = arguments
        name = Path(program).stem
        self.started[name] = arguments
        if name == "apt-get":
            return self.apt_get(*arguments)
        if name == "venv":
            self.dev.in_venv("pip").parent.mkdir(parents=True)
            self.dev.in_venv("pip").touch()
            self.dev.in_venv("python").touch()
        if name == "npm" and arguments[0] == "install":
            (self.dev.ROOT / "node_modules").mkdir()
        elif name == "npm":
            return self.call(arguments[arguments.index("--") + 1 :])
        if name == "pip":
            self.installs.append(set(re.findall(r"\w+", arguments[-1])))
        if name == "leveleditor" and set(arguments[:1]) & set(command_line.commands):
            return CliRunner().invoke(command_line, arguments, catch_exceptions=False).exit_code
        return int(name in self.failing)

    def apt_get(self, action, *arguments):
        self.has_package_lists |= action == "update"
        if action == "install" and self.has_package_lists:
            self.missing_packages -= set(arguments)
        return int(not self.has_package_lists)

    def can_load(self, library):
        return self.dev.LIBRARIES[library] not in self.missing_packages

    def which(self, program):
        return self.dev.TEST_PROGRAMS.get(program) not in self.missing_packages and program


@pytest.fixture
def dev(tmp_path):
    spec = importlib.util.spec_from_file_location("dev", SCRIPT)
    dev = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(dev)
    dev.ROOT, dev.VENV, dev.CORE = tmp_path, tmp_path / ".venv", tmp_path / "core.wasm"
    (tmp_path / "pyproject.toml").write_text("first")
    (tmp_path / "package.json").write_text("{}")
    dev.CORE.write_text(dev.core_digest())
    return dev


@pytest.fixture(autouse=True)
def machine(dev, monkeypatch):
    machine = Machine(dev)
    dev.call, dev.can_load, dev.installed_packages = machine.call, machine.can_load, lambda: set(dev.PACKAGES)
    dev.as_root = lambda: ["sudo"]
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(shutil, "which", machine.which)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return machine


def test_the_project_is_installed_once_and_again_when_its_dependencies_change(dev, machine):
    for command in ("run", "run", "test", "run", "bench", "test"):
        assert dev.main([command]) == 0
    (dev.ROOT / "pyproject.toml").write_text("second")
    dev.main(["test"])
    assert machine.installs == [set(), {"dev"}, {"bench"}, {"dev"}]


def test_a_failed_install_is_explained_and_tried_again(dev, machine, capsys):
    machine.failing = {"pip"}
    assert [dev.main(["run"]), dev.main(["run"])] == [2, 2]
    assert len(machine.installs) == 2
    assert "pip could not install" in capsys.readouterr().err


def test_arguments_are_passed_on(dev, machine):
    dev.main(["run", "levels/a.json"])
    dev.main(["test", "-k", "maze"])
    assert machine.started["leveleditor"] == ["levels/a.json"]
    assert machine.started["pytest"][-2:] == ["-k", "maze"]


@pytest.mark.parametrize("file", ["sample_levels/courtyard.json", "maps/cellar.json"])
def test_with_no_display_run_exports_and_renders(dev, monkeypatch, capsys, file):
    monkeypatch.delenv("DISPLAY")
    # Drawing has tests of its own, and would take this process's OpenGL context away from the window tests.
    monkeypatch.setattr("leveleditor.cli.render._context", nullcontext)
    monkeypatch.setattr("leveleditor.render.picture.picture", lambda level, size, *_: Image.new("RGB", size))
    level, path = Level(name="Mine", objects=[Marker()]), dev.ROOT / file
    path.parent.mkdir()
    save(level, path)
    assert dev.main(["run"] if "sample" in file else ["run", str(path)]) == 0
    result = dev.ROOT / "build" / path.name
    assert load(result) == level
    assert result.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    said = capsys.readouterr().err
    assert "no display" in said and str(result.with_suffix(".png")) in said


def test_missing_system_packages_are_installed_on_a_machine_with_no_package_lists(dev, machine):
    machine.missing_packages = {"libxcb-icccm4", "xvfb"}
    dev.main(["run"])
    assert machine.missing_packages == {"xvfb"}
    dev.main(["test"])
    assert not machine.missing_packages


def test_without_the_right_to_install_a_command_that_does_it_is_printed(dev, machine, capsys):
    machine.missing_packages, dev.as_root = {"libxcb-icccm4"}, lambda: None
    dev.main(["run"])
    assert "apt-get" not in machine.started
    for command in re.search("sudo .*", capsys.readouterr().err)[0].split("&&"):
        assert machine.call(shlex.split(command)) == 0
    assert not machine.missing_packages


def test_a_python_without_venv_asks_for_its_package(dev, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert dev.missing_packages(for_tests=False) == [f"python3.{sys.version_info.minor}-venv"]


@pytest.mark.parametrize("failing", ["ruff", "mypy", "lint-imports", "biome", "tsc", "pytest"])
def test_check_runs_everything_and_fails_if_anything_does(dev, machine, capsys, failing):
    machine.failing = {failing}
    assert dev.main(["check"]) == 1
    assert {"ruff", "mypy", "lint-imports", "biome", "tsc", "pytest"} <= set(machine.started)
    assert f"failed: {failing}" in capsys.readouterr().err


@pytest.mark.parametrize(("command", "builds"), [("run", True), ("test", True), ("check", False)])
def test_the_core_is_built_again_only_when_a_kernel_has_changed(dev, machine, command, builds):
    assert dev.main([command]) == 0
    assert "build_core" not in machine.started
    kernel = dev.ROOT / "leveleditor" / "core" / "kernels" / "play" / "step.py"
    kernel.parent.mkdir(parents=True)
    kernel.write_text("changed")
    assert dev.main([command]) == 0
    assert ("build_core" in machine.started) == builds
    assert ("core" in machine.installs[-1]) == builds


def test_bench_leaves_out_helper_modules(dev, machine):
    (dev.ROOT / "benchmarks").mkdir()
    for name in ("_shared.py", "tick.py"):
        (dev.ROOT / "benchmarks" / name).touch()
    dev.main(["bench"])
    assert "tick" in machine.started and "_shared" not in machine.started


def test_windows_keeps_its_programs_elsewhere_and_always_has_a_display(dev, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delenv("DISPLAY")
    assert (dev.in_venv("python"), dev.has_display()) == (dev.VENV / "Scripts" / "python.exe", True)
