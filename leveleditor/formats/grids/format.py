"""Recognises the grid formats. Their readers are imported on use, since they need numpy."""

import re
from collections.abc import Callable
from importlib import import_module

from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.model.level import Level

WALL_LETTERS = "#*\u2588"

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP|II\*\0|MM\0\*|P[1-6]\s+(#.*\n\s*)?\d", re.DOTALL
)
_MOVING_AI = re.compile(r"^[ \t]*+(type[ \t]++octile|(height|width)[ \t]++\d++\s++map)[ \t]*+$", re.I | re.MULTILINE)
_MICROMOUSE_ROW = re.compile(r"\s*+(?:[o+][-\s]++[o+]|\|).*", re.I)
_BLOCK_ROW = re.compile(rf"[ \t.,;SPGEF]*+[{WALL_LETTERS}][ \t.,;SPGEF{WALL_LETTERS}]*+", re.I)


def _mostly(row: re.Pattern[str], source: Source) -> bool:
    """Tells whether most lines are rows. A few such lines may be a drawing in a script's comment."""
    lines = [line for line in source.head.split("\n") if line.strip()]
    return 2 * sum(bool(row.fullmatch(line)) for line in lines) > len(lines)


def _reader(module: str) -> Callable[[Source, ReadOptions], Level]:
    def read(source: Source, options: ReadOptions) -> Level:
        from leveleditor.formats.grids.plan import level_of

        return level_of(import_module(f"{__package__}.{module}").read_plan(source), source, options)

    return read


BITMAP_FORMAT = Format(
    name="bitmap",
    title="Maze picture",
    suffixes=(".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".pbm", ".pgm", ".ppm"),
    recognises=lambda source: bool(_PICTURE.match(source.data[:1024])),
    read=_reader("bitmap"),
    options=("cell", "wall_height", "start", "finish"),
)
MOVING_AI_FORMAT = Format(
    name="movingai",
    title="Moving AI map",
    suffixes=(".map",),
    recognises=lambda source: bool(_MOVING_AI.search(source.head[:1024])),
    read=_reader("moving_ai"),
    options=("cell", "wall_height", "start", "finish"),
)
MICROMOUSE_FORMAT = Format(
    name="micromouse",
    title="Micromouse maze",
    suffixes=(".txt",),
    recognises=lambda source: "-" in source.head and _mostly(_MICROMOUSE_ROW, source),
    read=_reader("micromouse"),
    options=("cell", "wall_height", "start", "finish"),
)
BLOCK_FORMAT = Format(
    name="blocks",
    title="Block text maze",
    suffixes=(".txt", ".maze"),
    recognises=lambda source: _mostly(_BLOCK_ROW, source),
    read=_reader("blocks"),
    options=("cell", "wall_height", "start", "finish"),
)
GRID_FORMATS = (BITMAP_FORMAT, MOVING_AI_FORMAT, MICROMOUSE_FORMAT, BLOCK_FORMAT)
