"""Gets the kernels ready before play needs them. Importing this does not load numba."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache as once
from pathlib import Path

import numpy as np

from leveleditor.geometry.start import Start
from leveleditor.model.level import Level
from leveleditor.model.values import ZERO
from leveleditor.play import cache
from leveleditor.play.kernels.layout import INPUT, TOUCHING
from leveleditor.play.world import Stage

_LOADING = threading.Lock()


def command_for(module: str, function: str) -> list[str]:
    """Runs a function of this very copy of the package, which a new process might not find by itself."""
    program = f"import sys; sys.path.insert(0, sys.argv[1]); from {module} import {function}; {function}()"
    return [sys.executable, "-P", "-c", program, str(Path(__file__).resolve().parents[2])]


COMPILE_COMMAND = command_for(__name__, "load_kernels")


def is_compiled() -> bool:
    """Whether `load_kernels` would find its work on disk, and not have to compile."""
    return cache.is_complete()


def load_kernels() -> None:
    """Loads the kernels from the cache, or compiles them into it. Any thread may call it, any number of times."""
    load_through(_call_entry_points, cache.SOURCES)


def load_through(call_entry_points: Callable[[], None], sources: Path) -> None:
    """The same for the kernels in another folder."""
    with _LOADING:
        _load(call_entry_points, sources)


@once
def _load(call_entry_points: Callable[[], None], sources: Path) -> None:
    try:
        call_entry_points()
    except Exception:  # a damaged cache file can fail in any way that unpickling can
        cache.discard(sources)
        with suppress(OSError):  # a full disk loses the cache, but not what was compiled
            call_entry_points()
    cache.mark_complete(sources)


def _call_entry_points() -> None:
    from leveleditor.play.kernels import entry

    stage = Stage(Level(), Start(ZERO, 0.0))
    states, bits = stage.new_state()
    entry.play(stage.arrays, states, bits, np.zeros(0, INPUT), np.zeros((0, 3)), np.zeros(0, bool))
    entry.touching(stage.arrays, states, bits, np.zeros(0, TOUCHING))
