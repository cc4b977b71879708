"""Reads a tile layer of Tiled, or an integer grid of LDtk."""

import base64
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from xml.etree import ElementTree

import msgspec
import numpy as np
from pytiled_parser import TileLayer
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.tmx import layer as tmx_layer

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.grids.cells import Cells, plan_of_cells
from leveleditor.formats.grids.lines import text_of
from leveleditor.formats.grids.plan import Plan, chosen_layer, require_size
from leveleditor.formats.limits import MAX_GRID_CELLS
from leveleditor.geometry.arrays import Ints
from leveleditor.model.errors import LevelError

_WALL_NAME = re.compile("wall|colli|solid|block|obstac|maze", re.IGNORECASE)
# The higher bits of a tile's number say how it is flipped.
_TILE_BITS = 0x0FFFFFFF
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, AssertionError, RecursionError)


class _Layer(NamedTuple):
    name: str
    numbers: Callable[[], Ints]


def read_plan(source: Source, options: ReadOptions) -> Plan:
    text = text_of(source).strip()
    try:
        layers = list(_xml_layers(source, text) if text[0] == "<" else _json_layers(source, msgspec.json.decode(text)))
        if not layers:
            raise source.error(
                None, "this seems to be a map of Tiled or LDtk, but it has no tile layer or integer grid"
            )
        names = [layer.name for layer in layers]
        named = [at for at, name in enumerate(names) if _WALL_NAME.search(name.rpartition("/")[2])]
        # The lowest layer is usually the ground.
        usual = named[0] if named else min(1, len(layers) - 1)
        index = chosen_layer(source, options, names, usual, "layers", is_sure=len(named) == 1)
        cells = Cells.of_numbers(layers[index].numbers())
    except LevelError:
        raise
    except ElementTree.ParseError as error:
        raise source.error(
            error.position[0], f"this seems to be a map of Tiled, but its XML is broken: {error}"
        ) from None
    except (*_MALFORMED, zlib.error, OSError, EOFError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise source.error(None, f"this seems to be a map of Tiled or LDtk, but it is damaged: {cause}") from None
    plan = plan_of_cells(source, cells, options)
    guesses = [*plan.guesses, *[f'the layer is "{names[index]}"'] * (len(names) > 1 and not options.layer)]
    return replace(plan, guesses=guesses, layers=names, layer=names[index])


def _xml_layers(source: Source, text: str) -> Iterator[_Layer]:
    if "<!ENTITY" in text:
        raise source.error(None, "this map declares XML entities, which Tiled never writes; save it from Tiled")
    root = ElementTree.fromstring(text)
    _require_squares(source, root.get("orientation"))

    def numbers(layer: ElementTree.Element) -> Ints:
        for data in layer.iter("data"):
            if not data.get("encoding"):
                raise source.error(None, "this map has an XML element for each tile; in Tiled, set its format to CSV")
            _require_bounded_size(source, data.get("compression"), data.itertext())
        return _numbers(source, tmx_layer.parse(layer, "utf-8"))

    return (_Layer(layer.get("name", ""), partial(numbers, layer)) for layer in root.iter("layer"))


def _json_layers(source: Source, entry: dict[str, Any], prefix: str = "") -> Iterator[_Layer]:
    """Walks the worlds, the levels and the groups of either program."""

    def tiles() -> Ints:
        _require_bounded_size(
            source, entry.get("compression"), (each["data"] for each in entry.get("chunks") or [entry])
        )
        whole: Any = {"name": "", "opacity": 1, "visible": True, "compression": "", **entry}
        if whole.get("encoding") == "csv":
            del whole["encoding"]
        return _numbers(source, json_layer.parse(whole, "utf-8"))

    _require_squares(source, entry.get("orientation"))
    if entry.get("type") == "tilelayer":
        yield _Layer(str(entry.get("name", "")), tiles)
    elif entry.get("__type") == "IntGrid":
        shape = entry["__cHei"], entry["__cWid"]
        yield _Layer(f"{prefix}{entry['__identifier']}", lambda: np.array(entry["intGridCsv"], int).reshape(shape))
    elif entry.get("externalRelPath") and not entry.get("layerInstances"):
        raise source.error(None, f"this LDtk project keeps its levels apart; open {entry['externalRelPath']}")
    for key in ("worlds", "levels", "layerInstances", "layers"):
        for child in entry.get(key) or ():
            yield from _json_layers(source, child, f"{entry['identifier']}/" if "identifier" in entry else prefix)


def _require_squares(source: Source, orientation: str | None) -> None:
    if orientation in ("hexagonal", "staggered"):
        raise source.error(None, f"this is a {orientation} map of Tiled; only square cells can be read")


def _require_bounded_size(source: Source, compression: str | None, parts: Iterable[str]) -> None:
    """Refuses a layer that decompresses to too many cells, because pytiled_parser has no limit of its own."""
    if compression not in (None, "", "zlib", "gzip"):
        raise source.error(None, f"this map is compressed with {compression}; in Tiled, set its format to CSV or zlib")
    room = 4 * MAX_GRID_CELLS  # A tile takes four bytes.
    for part in filter(str.strip, parts if compression else ()):
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # The 32 accepts a header of either zlib or gzip.
        room -= len(unpacker.decompress(base64.b64decode(part), room + 1))
        if room < 0 or unpacker.unused_data:
            raise source.error(None, f"this layer unpacks to more than {MAX_GRID_CELLS:,} cells; crop it")


def _numbers(source: Source, layer: object) -> Ints:
    assert isinstance(layer, TileLayer)
    if not layer.chunks:
        if (
            not layer.data
            or not layer.size
            or [*map(len, layer.data)] != [layer.size.width] * min(int(layer.size.height), MAX_GRID_CELLS)
        ):
            raise ValueError(f'the layer "{layer.name}" has not as many tiles as its width and height say')
        return np.array(layer.data, np.int64) & _TILE_BITS
    # An infinite map is cropped to its tiles.
    corners = np.array([chunk.coordinates[::-1] for chunk in layer.chunks], np.int64)
    corners -= corners.min(axis=0)
    rows, columns = (corners + [np.shape(chunk.data) for chunk in layer.chunks]).max(axis=0).tolist()
    require_size(source, columns, rows)
    whole = np.zeros((rows, columns), np.int64)
    for (top, left), chunk in zip(corners.tolist(), layer.chunks, strict=True):
        whole[top : top + len(chunk.data), left : left + len(chunk.data[0])] = chunk.data
    down, across = np.nonzero(whole)
    return whole[down.min() : down.max() + 1, across.min() : across.max() + 1] & _TILE_BITS
