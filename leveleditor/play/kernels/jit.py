"""How kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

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


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Files a function in its kernels' folder of the cache. numba's own locators go by the source's path."""

    def __init__(self, folder: Path, source: str) -> None:
        self._folder, self._py_file = folder, source

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator | None":
        folder = cache.prepared_folder(Path(source).resolve().parent)
        return None if folder is None else cls(folder, source)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "0"


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = (_Locator,)


def entry_point(function: Function) -> Function:
    """Callable from Python, and cached on disk together with every kernel that it calls."""
    compiled = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # no folder can be written to
        compiled._cache = _Cache(function)
    return cast(Function, compiled)
