"""How kernels are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from leveleditor.play import cache

Function = TypeVar("Function", bound=Callable[..., Any])


def _plain(kind: Any) -> Any:
    return numba.int64 if isinstance(kind, numba.types.Integer) else numba.types.unliteral(kind)


def kernel(function: Function) -> Function:
    """For compiled callers only. It allocates nothing, so it needs neither reference counts nor a Python wrapper."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(error_model="numpy", **options)(function)
    # Left alone, numba compiles a copy for each constant and each width of integer that a caller passes.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda arguments, named: resolve([_plain(each) for each in arguments], named)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A kernel that is compiled as part of its caller. numba compiles all that a kernel calls anew with it, so this
    saves a second or so for each that has one caller and leads to the step.
    """
    return cast(Function, numba.njit(inline="always")(function))


def entry_point(function: Function) -> Function:
    """Callable from Python, and cached on disk together with every kernel that it calls."""
    folder = cache.prepared_folder(Path(function.__code__.co_filename).resolve().parent)
    compiled = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True)(function)
    if folder is not None:
        # numba reads this setting only here, so a script's own use of numba keeps its own cache.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)
