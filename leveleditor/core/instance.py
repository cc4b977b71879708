"""Runs the core's module in wasmtime. Only this file handles addresses."""

import atexit
import sys
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from leveleditor.core.layout import DIRECTORY, MODULE, PARTS, fields_of
from leveleditor.core.records import Records
from leveleditor.model.errors import CoreError, OutOfMemory

if TYPE_CHECKING:
    import wasmtime

Part = TypeVar("Part", bound=tuple[Any, ...])
# Each field of a part gets an array to copy in, or a number of zeroed rows. A field that is left out gets one row.
Contents = Mapping[str, Records | int]

_PAGE_BYTES = 1 << 16
# A module's addresses have 32 bits.
_MAX_BYTES = (1 << 32) - _PAGE_BYTES
_CACHE_LINE_BYTES = 64
_DIRECTORY_ROWS = fields_of(PARTS[-1])[-1].entry + 1


class Instance:
    """The module with a memory of its own, for one thread at a time.

    The memory never grows or moves, so views of it stay valid. It is freed with the last of them.
    """

    def __init__(self, parts: Mapping[type[tuple[Any, ...]], Contents]) -> None:
        directory, end = directory_of(parts)
        self._store, self._exports, memory = _instantiate(end)
        copy_bytes(memory[DIRECTORY:], directory)
        self._parts = {}
        for part, contents in parts.items():
            views = {}
            for field in fields_of(part):
                address, rows = directory[field.entry]
                views[field.name] = view = np.ndarray(rows, field.dtype, memory, address)
                if not isinstance(given := contents.get(field.name, 1), int):
                    copy_bytes(view, np.ascontiguousarray(given, field.dtype.base))
            self._parts[part] = part(**views)

    def __getitem__(self, part: type[Part]) -> Part:
        """Returns views of the memory. A single record is an array of one row."""
        return cast(Part, self._parts[part])

    def call(self, entry_point: str) -> None:
        """Runs a function of `kernels/entry.py`. Other threads run meanwhile."""
        try:
            self._exports[entry_point](self._store)
        except Exception as trap:
            cause = str(trap).strip().splitlines()[-1].strip()
            raise CoreError(
                f"the physics stopped on a fault of leveleditor's own ({entry_point}: {cause}). "
                "The level is unharmed; please report this, with the level"
            ) from trap


def directory_of(parts: Mapping[type[tuple[Any, ...]], Contents]) -> tuple[Records, int]:
    """Returns the address and the row count of each array, and the bytes of memory that they all take."""
    directory = np.zeros((_DIRECTORY_ROWS, 2), np.int64)
    end = DIRECTORY + directory.nbytes
    for part, contents in parts.items():
        for field in fields_of(part):
            given = contents.get(field.name, 1)
            rows = given if isinstance(given, int) else len(given)
            end += -end % _CACHE_LINE_BYTES
            directory[field.entry] = end, rows
            end += rows * field.dtype.itemsize
    return directory, end


def copy_bytes(target: Records, source: Records) -> None:
    """Copies to the start of `target`. numpy would copy records a field at a time, which is many times slower."""
    target.view(np.uint8).ravel()[: source.nbytes] = source.view(np.uint8).ravel()


def _instantiate(size: int) -> tuple["wasmtime.Store", Mapping[str, Any], Records]:
    import wasmtime  # It is slow to import, and many commands play nothing.

    needs = f"the level is too large: it needs {size / 1e6:,.0f} MB of memory in one piece"
    if size > _MAX_BYTES:
        raise OutOfMemory(f"{needs}, and the physics can address {_MAX_BYTES / 1e6:,.0f} MB")
    engine, module = compiled_module()
    store, pages = wasmtime.Store(engine), -(-size // _PAGE_BYTES)
    try:
        memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(pages, pages)))
    except wasmtime.WasmtimeError as error:
        raise OutOfMemory(f"{needs}, which the system refused; close other programs, or raise its limit") from error
    stack = wasmtime.Global(store, wasmtime.GlobalType(wasmtime.ValType.i32(), True), DIRECTORY)
    exports = wasmtime.Instance(store, module, [memory, stack]).exports(store)
    buffer = memory.get_buffer_ptr(store)
    buffer.owner = store  # type: ignore[attr-defined]
    return store, dict(exports), np.frombuffer(memoryview(buffer), np.uint8)


@cache
def compiled_module() -> tuple["wasmtime.Engine", "wasmtime.Module"]:
    import wasmtime

    # Its finalisers print a traceback if they run while Python shuts down, when there is nothing left to free.
    atexit.register(setattr, wasmtime._managed.Managed, "__del__", lambda _: None)
    config = wasmtime.Config()
    # Neither a pool of threads nor a Mach port survives a fork, which scripts that use multiprocessing make.
    config.parallel_compilation = config.macos_use_mach_ports = False
    if _is_address_space_limited():
        # By default each memory reserves 4 GB, which saves checking each access.
        config.memory_reservation = config.memory_reservation_for_growth = 0
    engine = wasmtime.Engine(config)
    try:
        return engine, wasmtime.Module(engine, MODULE.read_bytes())
    except (OSError, wasmtime.WasmtimeError) as error:
        raise CoreError(f"{MODULE}: it is missing or damaged; install leveleditor again") from error


def _is_address_space_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
