"""Writes pieces as rows, in the style of the rows around them, and a level as bare rows or as a new script."""

import json
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from leveleditor.formats.script import backgrounds as css
from leveleditor.formats.script.backgrounds import Look, image_index, look_in, look_of
from leveleditor.formats.script.conventions import Numbers, RowConventions
from leveleditor.formats.script.pieces import Piece, Warnings, pieces_of, warn_of_settings
from leveleditor.formats.script.rows import LAYOUT, Cell, Code, Row, as_json
from leveleditor.model.level import Level
from leveleditor.model.roles import Role
from leveleditor.model.shapes import Marker

# The reader knows these arrays by their names. Any other role's array needs `--array`, and is named `<role>s`.
_USUAL_ARRAYS: dict[Role, str] = {"solid": "map", "coin": "coins", "key": "keys", "finish": "finish", "start": "start"}
_OTHER_ARRAYS: dict[Role, str] = {"decor": "decor", "door": "doors", "hazard": "hazards", "checkpoint": "checkpoints"}
_HEADER = f"""// Each row is {LAYOUT}: the centre in pixels with Y down,
// then rotateX(rx) rotateY(ry) rotateZ(rz). The start is [x, y, z, rx, ry], at the player's centre.
"""
# These would end a string, a line or a page's script.
_NEEDS_ESCAPE = r"""[\\\x00-\x1f\x7f\u2028\u2029]|<(?=/|!--)"""
_ESCAPES = {"'": r"\'", "`": r"\`", "$": r"\$", "<": r"\u003c", "\x7f": r"\u007f"}
# This is a little over half a step of a two-digit hex alpha.
_OPACITY_TOLERANCE = 0.0025
# A new row is compared with at most this many others, so that adding many rows does not take quadratic time.
_MAX_TEMPLATE_CANDIDATES = 2000


def rows_json(level: Level, warn: Callable[[str], object]) -> bytes:
    """Writes the solid objects as one JSON array of rows."""
    losses = Warnings()
    pieces = pieces_of(level, losses)
    for piece in pieces:
        if piece.role != "solid":
            losses.add(f'bare rows are all solid, so the role "{piece.role}" was left out; js keeps roles', piece)
    text = _array_text([piece for piece in pieces if piece.role == "solid"], losses)
    _report(level, losses, warn)
    return f"{text}\n".encode()


def new_script(level: Level, warn: Callable[[str], object]) -> bytes:
    """Writes a script with an array for each role."""
    losses, text = Warnings(), _HEADER
    pieces = pieces_of(level, losses)
    names = _USUAL_ARRAYS | _OTHER_ARRAYS
    for role in dict.fromkeys([*names, *(piece.role for piece in pieces)]):
        name = names.get(role) or re.sub(r"\W", "_", f"{role}s")
        chosen = [piece for piece in pieces if piece.role == role]
        if chosen or role in _USUAL_ARRAYS:
            text += f"var {name} = {_array_text(chosen, losses)};\n"
        if chosen and role not in _USUAL_ARRAYS:
            losses.add(f"script maps have no {role} role; its rows are in `{name}`, read by --array {name}={role}")
    _report(level, losses, warn)
    return text.encode()


def rows_text(
    level: Level, conventions: RowConventions, old_numbers: Callable[[str], Numbers | None]
) -> tuple[str, list[str]]:
    """Returns a line for each row, to paste into an array, and what the rows leave out."""
    losses = Warnings()
    rows = _rows(pieces_of(level, losses), conventions, losses, old_numbers)
    return "".join(f"{row_literal(row)},\n" for row in rows), losses.lines()


def _report(level: Level, losses: Warnings, warn: Callable[[str], object]) -> None:
    warn_of_settings(level, losses)
    for line in losses.lines():
        warn(line)


def _array_text(pieces: Sequence[Piece], losses: Warnings) -> str:
    lines = ",\n".join(f"  {row_literal(row)}" for row in _rows(pieces, RowConventions(), losses, lambda _: None))
    return f"[\n{lines}\n]" if lines else "[]"


def _rows(
    pieces: Sequence[Piece], conventions: RowConventions, losses: Warnings, old_numbers: Callable[[str], Numbers | None]
) -> list[Row]:
    """An imported object keeps its further cells, and a new one takes those of a similar row."""
    originals = [_imported_row(piece, conventions) for piece in pieces]
    imported = [row for row in originals if row is not None]
    style, rows = RowStyle(imported, conventions), []
    for piece, row in zip(pieces, originals, strict=True):
        if isinstance(piece, Marker):
            row = Row(())
        elif row is None:
            row = imported[style.template_for(piece)] if imported else plain_row(piece)
        rows.append(style.fit(row._replace(numbers=old_numbers(piece.id) or ()), piece))
        style.check_opacity(rows[-1], piece, losses)
    return rows


def _imported_row(piece: Piece, conventions: RowConventions) -> Row | None:
    cells = piece.source.get("cells") if isinstance(piece.source, dict) else None
    if not isinstance(cells, list) or not cells or not isinstance(cells[0], str) or isinstance(piece, Marker):
        return None
    # Code would mean nothing away from its script, and a level's text must not become code.
    return Row.from_json(conventions.numbers_of(piece), [None if isinstance(cell, dict) else cell for cell in cells])


def plain_row(piece: Piece) -> Row:
    """Returns the template for a row that has no other to take after."""
    return Row((), ("" if piece.texture else css.format_paint(_look_of_piece(piece)),))


def row_literal(row: Row, quote: str = '"', *, ascii_only: bool = False) -> str:
    return f"[{', '.join(literal(cell, quote, ascii_only=ascii_only) for cell in (*row.numbers, *row.cells))}]"


def literal(cell: Cell, quote: str = '"', *, ascii_only: bool = False) -> str:
    """Writes a cell as JavaScript."""
    if isinstance(cell, Code):
        return cell.text or "null"
    if isinstance(cell, float):
        text = repr(as_json(cell))
        return f"{cell:.10f}".rstrip("0") if "e-" in text and round(cell, 10) == cell else text
    if not isinstance(cell, str):
        return json.dumps(cell)
    unsafe = f"{_NEEDS_ESCAPE}|{quote}"
    if quote == "`":
        unsafe += r"|\$(?=\{)"
    if ascii_only:
        unsafe += r"|[^\x00-\x7f]"
    return quote + re.sub(unsafe, lambda match: _ESCAPES.get(match[0]) or json.dumps(match[0])[1:-1], cell) + quote


def _look_of_piece(piece: Piece) -> Look:
    return Look(piece.color, piece.opacity, None if piece.texture else piece.gradient, piece.texture)


def _image(look: Look) -> str | None:
    return look.texture and posixpath.normpath(look.texture)


def _material(look: Look) -> object:
    """Returns a key that is equal for looks with the same image, or with no image and the same colours."""
    return _image(look) or (look.color, look.gradient, round(look.opacity, 2))


class RowStyle:
    """How some existing rows are written: which cells they have, and how they write colours and images."""

    def __init__(self, rows: Sequence[Row], conventions: RowConventions) -> None:
        self._rows, self._conventions = rows, conventions
        self._repainted: dict[tuple[Row, Look], Row] = {}

    def fit(self, row: Row, piece: Piece) -> Row:
        """Changes a row as little as it takes to make it stand for the piece."""
        numbers = self._conventions.numbers_of(piece, row.numbers or None)
        if isinstance(piece, Marker):
            return row._replace(numbers=numbers)
        key = row._replace(numbers=()), _look_of_piece(piece)
        if key not in self._repainted:
            self._repainted[key] = self._with_look(*key)
        return self._repainted[key]._replace(numbers=numbers)

    def template_for(self, piece: Piece) -> int:
        """Picks the row that a new one copies: the most similar in look, then in slope, and then the nearest."""
        own = self._conventions.numbers_of(piece)
        indices = np.array((self._similar(_look_of_piece(piece)) or range(len(self._rows)))[-_MAX_TEMPLATE_CANDIDATES:])
        others = self._centres_and_slopes[indices]
        distances = np.linalg.norm(others[:, :3] - own[:3], axis=1)
        return int(indices[np.lexsort((distances, (others[:, 3] - own[3]) % 180 != 0))[0]])

    def check_opacity(self, row: Row, piece: Piece, losses: Warnings) -> None:
        if piece.texture and abs(look_in(row, self._conventions).opacity - piece.opacity) > 0.01:
            losses.add("these rows have no cell for an image's opacity; written without", piece)

    @property
    def has_only_images(self) -> bool:
        """If so, the game may take every background for an image's address."""
        return bool(self._rows) and False not in self._indices and image_index(self._rows[0]) == 0

    @cached_property
    def _centres_and_slopes(self) -> np.ndarray:
        return np.array([row.numbers[:4] or (0, 0, 0, 0) for row in self._rows])

    @cached_property
    def _indices(self) -> dict[object, list[int]]:
        """Lists the rows of each material. Under True are all rows with an image, and under False all without."""
        indices: dict[object, list[int]] = {}
        for index, row in enumerate(self._rows):
            look = look_in(row, self._conventions)
            for key in (_material(look), bool(look.texture)):
                indices.setdefault(key, []).append(index)
        return indices

    def _similar(self, look: Look) -> list[int]:
        return self._indices.get(_material(look)) or self._indices.get(bool(look.texture), [])

    def _example(self, look: Look) -> Row | None:
        similar = self._similar(look)
        return self._rows[similar[-1]] if similar else None

    def _with_look(self, row: Row, look: Look) -> Row:
        old = look_in(row, self._conventions)
        if _image(old) != _image(look):
            example = self._example(look)
            row = _with_image(row, look.texture, example) if look.texture else _without_image(row, example)
        opacity_differs = abs(look_in(row, self._conventions).opacity - look.opacity) > _OPACITY_TOLERANCE
        if (index := css.opacity_index(row, self._conventions)) is not None:
            if opacity_differs:
                row = row.with_cell(index, look.opacity)
            factor = row.cells[index]
            look = replace(look, opacity=look.opacity / factor if isinstance(factor, float) and factor else 1.0)
        elif self._conventions.opacity_cell and row.keys is None and len(row.cells) == 1 and opacity_differs:
            row, look = row.with_cell(1, look.opacity), replace(look, opacity=1.0)
        return self._with_paint(row, look, had_image=old.texture is not None)

    def _with_paint(self, row: Row, look: Look, *, had_image: bool) -> Row:
        written, old = row.background, look_of(row.background)
        if look.texture:
            # An image hides the colour, so the colour is written only where the row has a cell for it.
            if not written or old.texture or old.color == look.color:
                return row
            look = Look(look.color)
        is_same = (old.color, old.gradient) == (look.color, look.gradient)
        if is_same and abs(old.opacity - look.opacity) <= _OPACITY_TOLERANCE and (written or not had_image):
            return row
        example = (self._example(look) or row).background
        if _material(look_of(example)) == _material(look):
            return row.with_background(example)
        return row.with_background(css.format_paint(look, written or ("" if look_of(example).texture else example)))


def _with_image(row: Row, texture: str, example: Row | None) -> Row:
    """Puts an image where the row has one, or else where the example does."""
    if (index := image_index(row)) is not None:
        return row.with_cell(index, css.format_image(texture, str(row.cells[index])))
    if example is None or (index := image_index(example)) is None:
        return row.with_background(css.format_image(texture))
    text = css.format_image(texture, str(example.cells[index]))
    if index == example.background_index or (row.keys is None) != (example.keys is None):
        return row.with_background(text)
    if row.keys is None or example.keys is None:
        return row._replace(cells=row.cells + example.cells[len(row.cells) : index]).with_cell(index, text)
    if (key := example.keys[index]) in row.keys:
        return row.with_cell(row.keys.index(key), text)
    return Row(row.numbers, (*row.cells, text), (*row.keys, key))


def _without_image(row: Row, example: Row | None) -> Row:
    while (index := image_index(row)) is not None:
        has_same_cell = example and example.keys == row.keys and row.background_index != index < len(example.cells)
        row = row.with_cell(index, example.cells[index] if example and has_same_cell else "")
    return row
