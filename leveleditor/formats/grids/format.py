"""Recognises the grid formats. Their readers are imported on use, since they need numpy."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

if TYPE_CHECKING:
    from leveleditor.formats.grids.plan import Plan

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP|II\*\0|MM\0\*|P[1-6]\s+(#.*\n\s*)?\d", re.DOTALL
)
_MOVING_AI = re.compile(r"^[ \t]*+(type[ \t]++octile|(height|width)[ \t]++\d++\s++map)[ \t]*+$", re.I | re.MULTILINE)
_TILE_MAP = re.compile(r'<map\s[^>]{0,500}\btilewidth\b|"tilelayer"|"tiledversion"|"layerInstances"|"LDtk Project')
# A level, a run or an export has lists of numbers too.
_OWN_FILE = re.compile(r'"leveleditor[-"]|"objects"\s*+:')


def plan_of(module: str, source: Source, options: ReadOptions) -> "Plan":
    """Reads the plan with the `read_plan` of a module in this package, which has the same name as its format."""
    plan: Plan = import_module(f"{__package__}.{module}").read_plan(source, options)
    return plan


def _format(name: str, title: str, suffixes: str, recognises: Callable[[Source], bool], *options: str) -> Format:
    def read(source: Source, options: ReadOptions) -> Level:
        from leveleditor.formats.grids.plan import level_of

        return level_of(plan_of(name, source, options), source, options)

    common = "cell", "wall_height", "start", "finish"
    return Format(name, title, tuple(suffixes.split()), recognises, read, options=(*common, *options))


def _holds_a_maze(source: Source) -> bool:
    from leveleditor.formats.grids.search import find_mazes

    try:
        return not _OWN_FILE.search(source.text) and bool(find_mazes(source))
    except LevelError:
        return False


TEXT_FORMAT = _format("text", "Text maze", ".txt .maze .csv .tsv .cub .ber", _holds_a_maze, "wall", "layer")
BITMAP_FORMAT = _format(
    "bitmap", "Maze picture", ".png .gif .bmp .jpg .jpeg .webp .tif .tiff .pbm .pgm .ppm",
    lambda source: bool(_PICTURE.match(source.data[:1024])), "wall",
)  # fmt: skip
# These have a signature. A text maze has none, so it is tried after every other format.
SIGNED_GRID_FORMATS = (
    BITMAP_FORMAT,
    _format("moving_ai", "Moving AI map", ".map", lambda source: bool(_MOVING_AI.search(source.head[:1024]))),
    _format(
        "tile_maps", "Tiled or LDtk map", ".tmx .tmj .ldtk .ldtkl", lambda source: bool(_TILE_MAP.search(source.text)),
        "wall", "layer",
    ),
)  # fmt: skip
GRID_FORMATS = (*SIGNED_GRID_FORMATS, TEXT_FORMAT)
