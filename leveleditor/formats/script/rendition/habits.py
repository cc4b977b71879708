"""Writes an object's place and look into a row, in the way of the rows around it."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from leveleditor.formats.script.backgrounds import Look, image_in, look_of
from leveleditor.formats.script.dialect import Dialect
from leveleditor.formats.script.objects import background_of, look_in, opacity_place
from leveleditor.formats.script.rendition.css import image_like, paint_like
from leveleditor.formats.script.rendition.pieces import Piece
from leveleditor.formats.script.rows import Cell, Row, background_place
from leveleditor.model.shapes import Marker

# Half a step of a two-digit hex alpha, and a little.
_SAME_OPACITY = 0.0025
_MOST_COMPARED = 2000


def look_of_piece(piece: Piece) -> Look:
    return Look(piece.color, piece.opacity, None if piece.texture else piece.gradient, piece.texture)


def _image(look: Look) -> str | None:
    return look.texture and posixpath.normpath(look.texture)


def _family(look: Look) -> object:
    """The same for looks that show the same image, or with none, the same colours."""
    return _image(look) or (look.color, look.gradient, round(look.opacity, 2))


def image_place(row: Row) -> int | None:
    if look_of(background_of(row)).texture:
        return background_place(row)
    return next((place for place, cell in enumerate(row.cells) if isinstance(cell, str) and image_in(cell)), None)


def _with_cell(row: Row, place: int, cell: Cell) -> Row:
    return row._replace(cells=(*row.cells[:place], cell, *row.cells[place + 1 :]))


def _with_background(row: Row, text: str) -> Row:
    if (place := background_place(row)) is not None:
        return _with_cell(row, place, text)
    if row.keys is None:
        return row._replace(cells=(*row.cells, text))
    return Row(row.numbers, (text, *row.cells), ("background", *row.keys))


class Habits:
    """The ways of some rows: how long they are, and how and where they spell colours and images."""

    def __init__(self, rows: Sequence[Row], dialect: Dialect) -> None:
        self._rows, self._dialect = rows, dialect
        self._styles: dict[tuple[Row, Look], Row] = {}

    def fitted(self, row: Row, piece: Piece) -> Row:
        """The row, changed no more than it must be to stand for the piece."""
        numbers = self._dialect.numbers_of(piece, row.numbers or None)
        if isinstance(piece, Marker):
            return row._replace(numbers=numbers)
        key = row._replace(numbers=()), look_of_piece(piece)
        if key not in self._styles:
            self._styles[key] = self._restyled(*key)
        return self._styles[key]._replace(numbers=numbers)

    def neighbour(self, piece: Piece) -> int:
        """Which row a new one takes after: of those most like it in look, then in slope, the nearest."""
        look, own = look_of_piece(piece), self._dialect.numbers_of(piece)
        alike = self._by_family.get(_family(look)) or self._by_kind.get(bool(look.texture)) or range(len(self._rows))
        places = np.array(alike[-_MOST_COMPARED:])
        others = self._centres_and_slopes[places]
        distances = np.linalg.norm(others[:, :3] - own[:3], axis=1)
        return int(places[np.lexsort((distances, (others[:, 3] - own[3]) % 180 != 0))[0]])

    @cached_property
    def _centres_and_slopes(self) -> np.ndarray:
        return np.array([row.numbers[:4] or (0, 0, 0, 0) for row in self._rows])

    @cached_property
    def _by_family(self) -> dict[object, list[int]]:
        return _places(_family(look_in(row, self._dialect)) for row in self._rows)

    @cached_property
    def _by_kind(self) -> dict[object, list[int]]:
        return _places(bool(look_in(row, self._dialect).texture) for row in self._rows)

    @property
    def has_only_images(self) -> bool:
        """Then the game may take every background for an image's address."""
        return bool(self._rows) and False not in self._by_kind and image_place(self._rows[0]) == 0

    def _example(self, look: Look) -> Row | None:
        places = self._by_family.get(_family(look)) or self._by_kind.get(bool(look.texture))
        return self._rows[places[-1]] if places else None

    def _restyled(self, row: Row, look: Look) -> Row:
        old = look_in(row, self._dialect)
        if _image(old) != _image(look):
            row = self._with_image(row, look) if look.texture else self._without_image(row, look)
        if (place := opacity_place(row, self._dialect)) is not None:
            if abs(look_in(row, self._dialect).opacity - look.opacity) > _SAME_OPACITY:
                row = _with_cell(row, place, look.opacity)
            share = row.cells[place]
            look = replace(look, opacity=look.opacity / share if isinstance(share, float) and share else 1.0)
        elif self._dialect.opacity_cell and row.keys is None and len(row.cells) == 1 and self._needs_cell(row, look):
            row, look = row._replace(cells=(*row.cells, look.opacity)), replace(look, opacity=1.0)
        return self._with_paint(row, look, must_show=old.texture is not None)

    def _needs_cell(self, row: Row, look: Look) -> bool:
        return abs(look_in(row, self._dialect).opacity - look.opacity) > _SAME_OPACITY

    def _with_image(self, row: Row, look: Look) -> Row:
        assert look.texture is not None
        own, example = image_place(row), self._example(look)
        if own is not None:
            return _with_cell(row, own, image_like(look.texture, str(row.cells[own])))
        place = image_place(example) if example else None
        if example is None or place is None:
            return _with_background(row, image_like(look.texture, ""))
        text = image_like(look.texture, str(example.cells[place]))
        if place == background_place(example) or (row.keys is None) != (example.keys is None):
            return _with_background(row, text)
        if row.keys is None or example.keys is None:
            return _with_cell(row._replace(cells=row.cells + example.cells[len(row.cells) : place]), place, text)
        if (key := example.keys[place]) in row.keys:
            return _with_cell(row, row.keys.index(key), text)
        return Row(row.numbers, (*row.cells, text), (*row.keys, key))

    def _without_image(self, row: Row, look: Look) -> Row:
        example = self._example(look)
        while (place := image_place(row)) is not None:
            is_alike = example and example.keys == row.keys and background_place(row) != place < len(example.cells)
            row = _with_cell(row, place, example.cells[place] if example and is_alike else "")
        return row

    def _with_paint(self, row: Row, look: Look, must_show: bool) -> Row:
        written = background_of(row)
        old = look_of(written)
        if look.texture:
            # An image hides the colour, so that is written only where the row has a cell for it.
            has_cell = written and not old.texture
            look = Look(look.color)
            if not has_cell or old.color == look.color:
                return row
        is_same = (old.color, old.gradient) == (look.color, look.gradient)
        if is_same and abs(old.opacity - look.opacity) <= _SAME_OPACITY and (written or not must_show):
            return row
        example = background_of(self._example(look) or row)
        if _family(look_of(example)) == _family(look):
            return _with_background(row, example)
        return _with_background(row, paint_like(look, written or ("" if look_of(example).texture else example)))


def _places(keys: Iterable[object]) -> dict[object, list[int]]:
    places: dict[object, list[int]] = {}
    for place, key in enumerate(keys):
        places.setdefault(key, []).append(place)
    return places
