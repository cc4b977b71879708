"""Describes the core's memory at the start of a game, for a host other than Python."""

from typing import Any, NamedTuple

import numpy as np

from leveleditor.core.instance import Contents as Contents
from leveleditor.core.instance import directory_of
from leveleditor.core.layout import DIRECTORY, MODULE, fields_of
from leveleditor.core.light_records import Light
from leveleditor.core.records import SOUNDS, Bits, Ears, Poses, Records, Run, World

# One call plays at most this many ticks.
_BATCH_ROWS = 1024


class Table(NamedTuple):
    address: int
    rows: int
    dtype: np.dtype[Any]


class MemoryImage(NamedTuple):
    """`contents` go to their addresses, and the rest of the `size` bytes is zero. `tables` are named as "Run.state"."""

    size: int
    stack: int
    tables: dict[str, Table]
    contents: list[tuple[int, Records]]


def module_bytes() -> bytes:
    return MODULE.read_bytes()


def memory_image(world: World, state: Records, bits: Bits, light: Contents) -> MemoryImage:
    run: Contents = {"state": state, "bits": len(bits), "touching": len(world.boxes)}
    parts: dict[type[tuple[Any, ...]], Contents] = {
        World: {**world._asdict(), "slots": len(world.slots), "log": len(world.log)},
        Run: {**run, "feet": _BATCH_ROWS, "on_ground": _BATCH_ROWS},
        Poses: {"poses": len(world.actors)},
        Ears: {"was_shown": len(world.actors), "gains": len(SOUNDS)},
        Light: light,
    }
    directory, size = directory_of(parts)
    image = MemoryImage(size, DIRECTORY, {}, [(DIRECTORY, directory.ravel())])
    for part, contents in parts.items():
        for field in fields_of(part):
            address, rows = directory[field.entry].tolist()
            image.tables[f"{part.__name__}.{field.name}"] = Table(address, rows, field.dtype)
            if not isinstance(given := contents.get(field.name, 1), int):
                image.contents.append((address, given))
    return image
