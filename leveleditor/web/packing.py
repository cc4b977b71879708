"""Puts arrays into the page's JSON, and describes their records to the player."""

import zlib
from typing import Any

import numpy as np

from leveleditor.core.records import Records

Json = dict[str, Any]


def packed(array: Records | bytes) -> Json:
    """The first bytes of all rows come first, then the second bytes, and so on. That deflates several times better."""
    rows = np.frombuffer(array, np.uint8) if isinstance(array, bytes) else _without_padding(array)
    table = rows.view(np.uint8).reshape(-1, rows.itemsize)
    return {"stride": rows.itemsize, "data": zlib.compress(table.T.tobytes())}


def rounded_floats(records: Records) -> Records:
    """Rounds the floats of records that are only drawn. Their last bits would not deflate."""
    rounded = records.copy()
    for name in records.dtype.names or ():
        if records.dtype[name].base.kind == "f":
            steps = 2.0 ** (12 if records.dtype[name].base.itemsize == 4 else 15)
            rounded[name] = np.round(records[name] * steps) / steps + 0.0
    return rounded


def _without_padding(array: Records) -> Records:
    """numpy leaves the gaps in a copied record as they were, so the same level could give other bytes."""
    clean = np.zeros(array.size, array.dtype)
    for name in array.dtype.names or (slice(None),):
        clean[name] = array.reshape(-1)[name]
    return clean


def layout_of(dtype: np.dtype[Any]) -> Json:
    """An array of plain numbers has one field, with an empty name."""
    fields = dtype.fields or {"": (dtype, 0)}
    return {
        "stride": dtype.itemsize,
        "fields": {
            name: {"type": kind.base.str[1:], "count": kind.itemsize // kind.base.itemsize, "offset": offset}
            for name, (kind, offset, *_) in fields.items()
        },
    }
