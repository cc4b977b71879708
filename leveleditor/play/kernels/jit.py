"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from leveleditor.play import cache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """For compiled callers only. It allocates nothing, so it needs neither reference counts nor a Python wrapper."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def entry_point(function: Function) -> Function:
    """Callable from Python, and cached on disk together with every kernel that it calls."""
    folder = cache.prepared_folder()
    compiled = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True)(function)
    if folder is not None:
        # numba reads this setting only here, so a script's own use of numba keeps its own cache.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)
