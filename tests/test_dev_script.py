"""The set-up script, in an empty project, with every command that it would run recorded instead."""

import importlib.util
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts" / "dev.py"
PYTEST = "python -m pytest -n 2 --dist worksteal"


@pytest.fixture
def dev(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("dev", SCRIPT)
    dev = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(dev)
    dev.ROOT, dev.VENV, dev.calls, dev.failing = tmp_path, tmp_path / ".venv", [], set()
    (tmp_path / "pyproject.toml").write_text("first")
    dev.CORE = tmp_path / "core.wasm"
    dev.CORE.write_text(dev.core_digest())

    def call(command, folder=None):
        words = [str(word) for word in command]
        line = " ".join([Path(words[0]).stem, *words[1:]])
        dev.calls.append(line)
        if "venv" in words:
            dev.in_venv("pip").parent.mkdir(parents=True)
            dev.in_venv("pip").touch()
            dev.in_venv("python").touch()
        return int(any(word in line for word in dev.failing))

    dev.call, dev.can_load, dev.installed_packages = call, lambda library: True, lambda: set(dev.PACKAGES)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(dev.shutil, "which", lambda program: program)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return dev


def installs(dev):
    return [command.split()[-1] for command in dev.calls if "pip install" in command]


def test_the_project_is_installed_once_and_again_when_its_dependencies_change(dev):
    for command in ("run", "run", "test", "run", "bench", "test"):
        assert dev.main([command]) == 0
    (dev.ROOT / "pyproject.toml").write_text("second")
    dev.main(["test"])
    assert installs(dev) == [".", ".[dev]", ".[bench]", ".[dev]"]


def test_a_failed_install_is_explained_and_tried_again(dev, capsys):
    dev.failing = {"pip install"}
    assert [dev.main(["run"]), dev.main(["run"])] == [2, 2]
    assert installs(dev) == [".", "."]
    assert "pip could not install" in capsys.readouterr().err


def test_arguments_are_passed_on(dev):
    dev.main(["run", "levels/a.json"])
    dev.main(["test", "-k", "maze"])
    assert {"python -m leveleditor levels/a.json", f"{PYTEST} -k maze"} <= set(dev.calls)


@pytest.mark.parametrize("arguments", [[], ["maps/cellar.js"]])
def test_with_no_display_run_exports_and_renders(dev, monkeypatch, capsys, arguments):
    monkeypatch.delenv("DISPLAY")
    assert dev.main(["run", *arguments]) == 0
    level = Path(arguments[0]) if arguments else dev.ROOT / "sample_levels" / "courtyard.json"
    result = dev.ROOT / "build" / level.stem
    assert dev.calls[-2:] == [
        f"python -m leveleditor export {level} -o {result}.json",
        f"python -m leveleditor render {level} -o {result}.png",
    ]
    said = capsys.readouterr().err
    assert "no display" in said and f"{result}.png" in said


def test_missing_system_packages_are_installed_after_an_update(dev, monkeypatch):
    dev.can_load, dev.as_root = lambda library: "icccm" not in library, list
    monkeypatch.setattr(dev.shutil, "which", lambda program: None if program == "Xvfb" else program)
    dev.main(["test"])
    assert dev.calls[0].startswith("apt-get update")
    assert dev.calls[1].endswith("apt-get install -y --no-install-recommends libxcb-icccm4 xvfb")


def test_without_the_right_to_install_the_one_command_is_printed(dev, capsys):
    dev.can_load, dev.as_root = lambda library: "icccm" not in library, lambda: None
    dev.main(["run"])
    assert not any("apt-get" in command for command in dev.calls)
    assert (
        "sudo apt-get update && sudo apt-get install -y --no-install-recommends libxcb-icccm4"
        in capsys.readouterr().err
    )


def test_a_python_without_venv_asks_for_its_package(dev, monkeypatch):
    monkeypatch.setattr(dev.importlib.util, "find_spec", lambda name: None)
    assert dev.missing_packages(for_tests=False) == [f"python3.{sys.version_info.minor}-venv"]


def test_check_runs_everything_and_fails_if_anything_does(dev, capsys):
    dev.failing = {"mypy"}
    assert dev.main(["check"]) == 1
    assert dev.calls[-5:] == ["ruff check", "ruff format --check", "mypy", "lint-imports", PYTEST]
    assert "failed: mypy" in capsys.readouterr().err


@pytest.mark.parametrize(("command", "builds"), [("run", True), ("test", True), ("check", False)])
def test_the_core_is_built_again_only_when_a_kernel_has_changed(dev, command, builds):
    def has_built():
        assert dev.main([command]) == 0
        return any(line.endswith("build_core.py") for line in dev.calls)

    assert not has_built()
    kernel = dev.ROOT / "leveleditor" / "core" / "kernels" / "play" / "step.py"
    kernel.parent.mkdir(parents=True)
    kernel.write_text("changed")
    assert has_built() == builds
    assert any("core" in extras for extras in installs(dev)) == builds


def test_bench_leaves_out_helper_modules(dev):
    (dev.ROOT / "benchmarks").mkdir()
    for name in ("_shared.py", "tick.py"):
        (dev.ROOT / "benchmarks" / name).touch()
    dev.main(["bench"])
    assert [Path(command).name for command in dev.calls if command.endswith(".py")] == ["tick.py"]


def test_windows_keeps_its_programs_elsewhere_and_always_has_a_display(dev, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delenv("DISPLAY")
    assert (dev.in_venv("python"), dev.has_display()) == (dev.VENV / "Scripts" / "python.exe", True)
