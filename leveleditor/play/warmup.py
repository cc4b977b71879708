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

# Names this copy of the package, since another path may lead the new process to another copy, or to none.
COMPILE_COMMAND: list[str] = [
    sys.executable,
    "-P",
    "-c",
    "import sys; sys.path.insert(0, sys.argv[1]); from leveleditor.play.warmup import load_kernels; load_kernels()",
    str(Path(__file__).resolve().parents[2]),
]
_LOADING = threading.Lock()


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
