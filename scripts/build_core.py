"""Compiles the kernels to resources/core.wasm. `dev.py` runs this whenever one of them has changed.

numba turns each entry point into LLVM IR, unoptimised, so that nothing in it depends on this machine. LLVM then
optimises them together for WebAssembly. Its object file is a valid module as it is, so no linker is needed.
"""

import importlib
import inspect
import os
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any

os.environ["NUMBA_OPT"] = "0"

import llvmlite.binding as llvm
import numba
from dev import core_digest
from llvmlite import ir
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from leveleditor.core import kernels
from leveleditor.core.kernels import entry
from leveleditor.core.layout import DIRECTORY, MODULE, Field, fields_of
from leveleditor.geometry import portable

TRIPLE = "wasm32-unknown-unknown"
# Browsers have had all of these since 2021.
FEATURES = "+bulk-memory,+mutable-globals,+nontrapping-fptoint,+sign-ext"
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# An exported function calls numba's, and traps if that reports an exception.
EXPORT = """
declare i32 @"{compiled}"(ptr, ptr)
define void @{name}() "wasm-export-name"="{name}" {{
  %result = alloca ptr
  %exception = alloca ptr
  %status = call i32 @"{compiled}"(ptr %result, ptr %exception)
  %failed = icmp sgt i32 %status, 0
  br i1 %failed, label %trap, label %done
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}}
"""


def jit(function: Callable[..., Any]) -> Any:
    """Compiles a kernel once. By default numba makes a copy for each constant and integer width that is passed."""
    compiled = numba.njit(**OPTIONS)(function)
    resolve = compiled.get_call_template

    def widened(kind: Any) -> Any:
        return numba.int64 if isinstance(kind, numba.types.Integer) else numba.types.unliteral(kind)

    compiled.get_call_template = lambda arguments, named: resolve([widened(kind) for kind in arguments], named)
    return compiled


def jit_kernels() -> None:
    """Replaces every kernel with its compiled form, wherever another kernel looks it up."""
    names = [found.name for found in pkgutil.walk_packages(kernels.__path__, f"{kernels.__name__}.")]
    compiled: dict[object, object] = {}
    for module in [portable, *map(importlib.import_module, names)]:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__.startswith("leveleditor."):
                setattr(module, name, compiled.setdefault(function, jit(function)))


def type_of(field: Field) -> Any:
    item = numba.from_dtype(field.dtype.base)
    return item if field.is_single else numba.types.Array(item, 1 + field.dtype.ndim, "C")


def load_field(context: Any, builder: Any, field: Field) -> Any:
    """Emits the IR that makes a record or an array from its row of the directory."""
    word, kind = ir.IntType(64), type_of(field)
    address, rows = (builder.load(word(DIRECTORY + 16 * field.entry + at).inttoptr(word.as_pointer())) for at in (0, 8))
    if field.is_single:
        return builder.inttoptr(address, context.get_value_type(kind))
    array, size = context.make_array(kind)(context, builder), field.dtype.base.itemsize
    shape = [rows, *map(word, field.dtype.shape)]
    strides = [word(field.dtype.itemsize), word(size)][: len(shape)]
    populate_array(array, builder.inttoptr(address, array.data.type), shape, strides, size, None)
    return array._getvalue()


def module_of(name: str, kernel: Any) -> Iterator[llvm.ModuleRef]:
    """Yields the IR of an entry point and of its export. The entry point's annotations name its parameters."""
    parts = [parameter.annotation for parameter in inspect.signature(kernel.py_func).parameters.values()]
    kinds = numba.types.Tuple([numba.types.NamedTuple([*map(type_of, fields_of(part))], part) for part in parts])

    def load_parts(context: Any, builder: Any, *_: object) -> Any:
        values = [[load_field(context, builder, field) for field in fields_of(part)] for part in parts]
        return context.make_tuple(
            builder, kinds, [context.make_tuple(builder, *each) for each in zip(kinds, values, strict=True)]
        )

    arguments = intrinsic(lambda _: (kinds(), load_parts))
    wrapper = numba.njit((), **OPTIONS)(lambda: kernel(*arguments()))
    yield llvm.parse_assembly(wrapper.inspect_llvm(()))
    yield llvm.parse_assembly(EXPORT.format(name=name, compiled=wrapper.overloads[()].fndesc.mangled_name))


def without_custom_sections(module: bytes) -> bytes:
    """Strips the sections that only a linker would need."""
    kept, start = module[:8], 8
    while start < len(module):
        digits = next(count for count in range(1, 6) if module[start + count] < 128)
        size = sum((byte & 127) << 7 * place for place, byte in enumerate(module[start + 1 : start + 1 + digits]))
        end = start + 1 + digits + size
        kept += module[start:end] if module[start] else b""
        start = end
    return kept


def build() -> bytes:
    names = [name for name, function in vars(entry).items() if getattr(function, "__module__", "") == entry.__name__]
    jit_kernels()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine("mvp", FEATURES, opt=3)
    whole = llvm.parse_assembly("")
    whole.triple, whole.data_layout = TRIPLE, str(machine.target_data)
    for name in names:
        for module in module_of(name, getattr(entry, name)):
            module.triple, module.data_layout = whole.triple, whole.data_layout
            whole.link_in(module)
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in names:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    # The name of a last, empty section says which sources the module was built from.
    stamp = core_digest().encode()
    return without_custom_sections(machine.emit_object(whole)) + bytes([0, len(stamp) + 1, len(stamp)]) + stamp


if __name__ == "__main__":
    MODULE.write_bytes(build())
