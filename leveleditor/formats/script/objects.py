"""Gives rectangles the look of their rows."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from leveleditor.formats.base import Source
from leveleditor.formats.script.backgrounds import Look, image_in, look_of
from leveleditor.formats.script.dialect import Dialect
from leveleditor.formats.script.rows import LAYOUT, Code, Row, background_place, code_of, has_surplus
from leveleditor.model.shapes import Rectangle

_TENTH = 1


def opacity_place(row: Row, dialect: Dialect) -> int | None:
    """Which of the cells is the opacity."""
    if row.keys is None:
        place = _TENTH if dialect.opacity_cell and len(row.cells) > _TENTH else None
    else:
        place = row.keys.index("opacity") if "opacity" in row.keys else None
    cell = None if place is None else row.cells[place]
    return place if isinstance(cell, float) and 0 <= cell <= 1 else None


def background_of(row: Row) -> str:
    place = background_place(row)
    return cell if place is not None and isinstance(cell := row.cells[place], str) else ""


def look_in(row: Row, dialect: Dialect) -> Look:
    return _look_in(row._replace(numbers=()), dialect)


@lru_cache(maxsize=1024)
def _look_in(row: Row, dialect: Dialect) -> Look:
    look = look_of(background_of(row))
    images = (image_in(cell) for cell in row.cells if isinstance(cell, str))
    if texture := look.texture or next(filter(None, images), None):
        look = Look(look.color, texture=texture)
    if (place := opacity_place(row, dialect)) is not None and isinstance(share := row.cells[place], float):
        look = replace(look, opacity=look.opacity * share)
    return look


class Painter:
    """Makes the rectangles, and remarks on each doubtful background once."""

    def __init__(self, source: Source, dialect: Dialect) -> None:
        self._source, self._dialect = source, dialect
        self._remarks: set[str] = set()

    def rectangle(self, row: Row, line: int, **fields: Any) -> Rectangle:
        look = look_in(row, self._dialect)
        if has_surplus(row):
            self._source.warn(line, f"this row has a number too many, so its first 8 were used; write it as {LAYOUT}")
        elif background_place(row) == 0 and isinstance(code := row.cells[0], Code) and code.text[:1] not in "[{":
            self._remark(line, f"`{code_of(code)}` is known only when the game runs; write the colour or image")
        if look.remark:
            self._remark(line, f'"{background_of(row)[:60]}" {look.remark}')
        return Rectangle(color=look.color, opacity=look.opacity, gradient=look.gradient, texture=look.texture, **fields)

    def _remark(self, line: int, remark: str) -> None:
        if remark not in self._remarks:
            self._remarks.add(remark)
            self._source.warn(line, f"the background {remark}")
