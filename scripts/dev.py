#!/usr/bin/env python3
"""Sets the project up in .venv, then runs, tests or checks it. Needs only Python.

python3 scripts/dev.py run [FILE]          open the editor
python3 scripts/dev.py test [PYTEST ARGS]  run the tests
python3 scripts/dev.py check               run the tests, the linters and the type checker
python3 scripts/dev.py bench               run the benchmarks
python3 scripts/dev.py bundle              build an app that needs no Python, in dist/
python3 scripts/dev.py godot [FILE...]     export levels to Godot 4, and steer its character through them
"""

# Older Pythons must get as far as being told that they are too old.
from __future__ import annotations

import hashlib
import importlib.util
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
MIN_PYTHON = (3, 11)

# This file is run and not imported, since the package's dependencies may not be installed yet.
_SYSTEM = runpy.run_path(str(ROOT / "leveleditor" / "ui" / "libraries.py"))
LIBRARIES, PACKAGES, can_load = _SYSTEM["LIBRARIES"], _SYSTEM["PACKAGES"], _SYSTEM["can_load"]
TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "xauth": "xauth",
    "setxkbmap": "x11-xkb-utils",
    "chromium": "chromium",
}
LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
# These check the page's player. package.json pins them.
WEB_LINTERS = (("biome", "ci", "--error-on-warnings"), ("tsc",))
CORE = ROOT / "resources" / "core.wasm"
# The core is built from these files, by the compiler that pyproject.toml pins.
CORE_SOURCES = (
    "leveleditor/core/kernels/**/*.py",
    "leveleditor/core/*records.py",
    "leveleditor/core/layout.py",
    "leveleditor/geometry/portable.py",
    "scripts/build_core.py",
)


class SetUpError(Exception):
    """Says what could not be set up, and what to do about it."""


def say(message: str) -> None:
    print(f"dev.py: {message}", file=sys.stderr, flush=True)


def call(command: Sequence[str | Path], folder: Path | None = None) -> int:
    return subprocess.run([str(word) for word in command], cwd=folder, check=False).returncode


def in_venv(program: str) -> Path:
    return VENV / "Scripts" / f"{program}.exe" if sys.platform == "win32" else VENV / "bin" / program


def installed_packages() -> set[str]:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return {line.split()[1] for line in lines if line.startswith("installed ")}


def missing_packages(for_tests: bool) -> list[str]:
    missing = [package for library, package in LIBRARIES.items() if not can_load(library)]
    missing += sorted(set(PACKAGES) - installed_packages())
    if for_tests:
        missing += [package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)]
    if not in_venv("pip").exists() and not importlib.util.find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def as_root() -> list[str] | None:
    """Returns the prefix that runs a command as root, or None if there is no way to."""
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    if subprocess.run(["sudo", "-n", "true"], capture_output=True, check=False).returncode == 0:
        return ["sudo", "-n"]
    return ["sudo"] if sys.stdin.isatty() else None


def install_system_packages(for_tests: bool) -> None:
    if not sys.platform.startswith("linux"):
        return
    if not shutil.which("apt-get"):
        wanted = [library for library in LIBRARIES if not can_load(library)]
        wanted += [program for program in TEST_PROGRAMS if for_tests and not shutil.which(program)]
        if wanted:
            say(f"install these with your package manager, or the window may not open: {' '.join(wanted)}")
        return
    if missing := missing_packages(for_tests):
        install_with_apt(missing)


def install_with_apt(missing: list[str]) -> None:
    say(f"missing system packages: {' '.join(missing)}")
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    if (root := as_root()) is not None:
        call([*root, "apt-get", "update", "-qq"])  # One broken source need not stop the install.
        if call([*root, "env", "DEBIAN_FRONTEND=noninteractive", *install]) == 0:
            return
    # Much works without them, so this is no reason to stop.
    say(f"could not install them. To do so, run:\n\n    sudo apt-get update && sudo {shlex.join(install)}\n")


def create_venv() -> None:
    if in_venv("python").exists() and in_venv("pip").exists():
        return
    say(f"creating {VENV}")
    stamp().unlink(missing_ok=True)
    if call([sys.executable, "-m", "venv", VENV]):
        raise SetUpError("could not create .venv; on Debian and Ubuntu, run: sudo apt-get install python3-venv")


def stamp() -> Path:
    return VENV / "installed.txt"


def install_project(extras: Sequence[str]) -> None:
    """Does nothing if this pyproject.toml was installed from this folder with these extras."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    recorded = stamp().read_text().split() if stamp().exists() else []
    if digest not in recorded:
        recorded = [digest]
    elif set(extras) <= set(recorded):
        return
    say("installing the project; the first time, this takes a few minutes")
    target = f".[{','.join(extras)}]" if extras else "."
    if call([in_venv("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target], ROOT):
        raise SetUpError("pip could not install the project; see above. To start afresh, delete .venv")
    stamp().write_text(" ".join([*recorded, *extras]))


def core_digest() -> str:
    """The core ends with this text if it was built from the sources as they are now."""
    texts = re.findall(r"(?:numba|llvmlite)==[\d.]+", (ROOT / "pyproject.toml").read_text("utf-8"))
    for pattern in CORE_SOURCES:
        texts += [path.read_text("utf-8") for path in sorted(ROOT.glob(pattern), key=Path.as_posix)]
    return "sources-" + hashlib.sha256("\0".join(texts).encode()).hexdigest()


def is_core_stale() -> bool:
    return not CORE.exists() or not CORE.read_bytes().endswith(core_digest().encode())


def set_up(*extras: str, builds: bool = True) -> None:
    install_system_packages(for_tests=bool({"dev", "bench"} & set(extras)))
    create_venv()
    must_build = builds and is_core_stale()
    install_project([*extras, "core"] if must_build else extras)
    if must_build:
        say("a kernel has changed, so the core is being built; this takes about two minutes")
        if call([in_venv("python"), ROOT / "scripts" / "build_core.py"], ROOT):
            raise SetUpError("the core could not be built; see above")


def install_web_linters() -> str:
    """Returns the path of npm. It installs nothing if this package.json was installed."""
    if not shutil.which("npm") and shutil.which("apt-get"):
        install_with_apt(["npm"])
    if not (npm := shutil.which("npm")):
        raise SetUpError("the page's linters need Node.js and npm; install them with your package manager")
    wanted, installed = (ROOT / "package.json").read_bytes(), ROOT / "node_modules" / "installed.json"
    if not installed.exists() or installed.read_bytes() != wanted:
        if call([npm, "install", "--no-package-lock", "--no-audit", "--no-fund"], ROOT):
            raise SetUpError("npm could not install the page's linters; see above")
        installed.write_bytes(wanted)
    return npm


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def run(arguments: list[str]) -> int:
    """Stays in the caller's folder, where a relative FILE starts from."""
    set_up()
    editor: list[str | Path] = [in_venv("python"), "-m", "leveleditor"]
    # Anything but a file is one of the program's own commands or options.
    if has_display() or (arguments and not Path(arguments[0]).suffix and not Path(arguments[0]).is_file()):
        return call([*editor, *arguments])
    say("there is no display, so the editor cannot open; exporting and rendering the level instead")
    level = Path(arguments[0]) if arguments else ROOT / "sample_levels" / "courtyard.json"
    (ROOT / "build").mkdir(exist_ok=True)
    for command, suffix in (("export", ".json"), ("render", ".png")):
        result = ROOT / "build" / (level.stem + suffix)
        if status := call([*editor, command, level, "-o", result, *arguments[1:]]):
            return status
        say(f"wrote {result}")
    return 0


def pytest_command(arguments: list[str]) -> list[str | Path]:
    """A later `-n` among the arguments wins."""
    return [in_venv("python"), "-m", "pytest", "-n", "2", "--dist", "worksteal", *arguments]


def test(arguments: list[str]) -> int:
    set_up("dev")
    return call(pytest_command(arguments), ROOT)


def failures(commands: dict[str, list[str | Path]]) -> list[str]:
    """Goes on after a failure, so that one run reports them all."""
    failed = []
    for title, command in commands.items():
        say(title)
        if call(command, ROOT):
            failed.append(title)
    return failed


def conclude(failed: list[str]) -> int:
    say(f"failed: {', '.join(failed)}" if failed else "all passed")
    return int(bool(failed))


def check(arguments: list[str]) -> int:
    set_up("dev", builds=False)  # A stale core must fail its test, not be rebuilt.
    npm = install_web_linters()
    failed = failures({" ".join(words): [in_venv(words[0]), *words[1:]] for words in LINTERS})
    failed += failures({" ".join(words): [npm, "exec", "--no", "--", *words] for words in WEB_LINTERS})
    return conclude(failed + failures({"pytest": pytest_command(arguments)}))


def bench(arguments: list[str]) -> int:
    set_up("bench")
    scripts = sorted((ROOT / "benchmarks").glob("[!_]*.py"))
    return conclude(failures({script.name: [in_venv("python"), script, *arguments] for script in scripts}))


def bundle(arguments: list[str]) -> int:
    set_up("bundle")
    if sys.platform == "linux" and not shutil.which("objdump") and shutil.which("apt-get"):
        install_with_apt(["binutils"])
    return call([in_venv("python"), ROOT / "scripts" / "bundle" / "build.py", *arguments])


def godot(arguments: list[str]) -> int:
    set_up()
    return call([in_venv("python"), ROOT / "scripts" / "godot" / "trial.py", *arguments])


COMMANDS = {"run": run, "test": test, "check": check, "bench": bench, "bundle": bundle, "godot": godot}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    if sys.version_info < MIN_PYTHON:
        say("leveleditor needs Python {}.{} or later; run this script with one".format(*MIN_PYTHON))
        return 2
    try:
        return COMMANDS[arguments[0]](arguments[1:])
    except SetUpError as error:
        say(str(error))
    except OSError as error:
        say(f"{error}; check that this folder can be written to, or delete .venv to start afresh")
    except KeyboardInterrupt:
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
