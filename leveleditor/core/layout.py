"""The layout of the core's memory, which the build script and the loader share.

From address 0 come the module's constants, its stack, a directory, and the arrays. The directory has the address and
the row count of each array of each part, so an entry point needs no arguments.
"""

from functools import cache
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from leveleditor.core.light_records import Light
from leveleditor.core.records import Ears, Poses, Record, Run, World
from leveleditor.core.survey_records import Attempt, Graph, StateSearch, Tables
from leveleditor.locations import RESOURCES

MODULE = RESOURCES / "core.wasm"
# The stack grows down from here. No kernel is recursive, and the deepest call takes a few kilobytes.
DIRECTORY = 1 << 17
# An entry point can take any of these as a parameter.
PARTS: tuple[type[tuple[Any, ...]], ...] = (World, Run, Poses, Attempt, Tables, StateSearch, Graph, Ears, Light)


class Field(NamedTuple):
    name: str
    dtype: np.dtype[Any]  # of one row
    is_single: bool  # the kernels get its one record, and not the array
    entry: int  # its row in the directory


@cache
def fields_of(part: type[tuple[Any, ...]]) -> list[Field]:
    first = sum(len(other.__annotations__) for other in PARTS[: PARTS.index(part)])
    hints = get_type_hints(part, include_extras=True).items()
    return [
        Field(name, np.dtype(hint.__metadata__[0]), hint.__origin__ is Record, entry)
        for entry, (name, hint) in enumerate(hints, first)
    ]
