"""Writes a level as bare rows, or as a new script map."""

from collections.abc import Callable, Iterable, Sequence

from leveleditor.formats.script.dialect import Dialect, Numbers
from leveleditor.formats.script.objects import look_in
from leveleditor.formats.script.rendition.css import paint_like
from leveleditor.formats.script.rendition.habits import Habits, look_of_piece
from leveleditor.formats.script.rendition.literals import literal
from leveleditor.formats.script.rendition.pieces import Losses, Piece, note_settings, pieces_of
from leveleditor.formats.script.rows import LAYOUT, Code, Row
from leveleditor.model.level import Level
from leveleditor.model.shapes import Marker, Role

Warn = Callable[[str], object]

_READ_BY_NAME: dict[Role, str] = {"solid": "map", "coin": "coins", "key": "keys", "finish": "finish", "start": "start"}
_OTHER_ARRAYS: dict[Role, str] = {"decor": "decor", "door": "doors", "hazard": "hazards", "checkpoint": "checkpoints"}
_HEADER = f"""// Each row is {LAYOUT}: the centre in pixels with Y down,
// then rotateX(rx) rotateY(ry) rotateZ(rz). The start is [x, y, z, rx, ry], at the player's centre.
"""


def rows_json(level: Level, warn: Warn) -> bytes:
    """The solid objects, as one JSON array of rows."""
    losses = Losses()
    pieces = pieces_of(level, losses)
    for piece in pieces:
        if piece.role != "solid":
            losses.add(f'bare rows are all solid, so the role "{piece.role}" was left out; js keeps roles', piece)
    rows = rows_for([piece for piece in pieces if piece.role == "solid"], Dialect(), losses)
    _report(level, losses, warn)
    return f"{_array(rows)}\n".encode()


def new_script(level: Level, warn: Warn) -> bytes:
    """A script with an array for each role."""
    losses, statements = Losses(), []
    pieces = pieces_of(level, losses)
    for role, name in (_READ_BY_NAME | _OTHER_ARRAYS).items():
        chosen = [piece for piece in pieces if piece.role == role]
        if chosen or role in _READ_BY_NAME:
            statements.append(f"var {name} = {_array(rows_for(chosen, Dialect(), losses))};\n")
        if chosen and role in _OTHER_ARRAYS:
            losses.add(f"script maps have no {role} role; its rows are in `{name}`, read by --array {name}={role}")
    _report(level, losses, warn)
    return (_HEADER + "".join(statements)).encode()


def rows_text(level: Level, dialect: Dialect, old: Callable[[str], Numbers | None]) -> tuple[str, list[str]]:
    """A line for each row, to paste into an array, and what the rows leave out."""
    losses = Losses()
    rows = rows_for(pieces_of(level, losses), dialect, losses, old)
    return "".join(f"{row_text(row)},\n" for row in rows), losses.lines()


def _report(level: Level, losses: Losses, warn: Warn) -> None:
    note_settings(level, losses)
    for line in losses.lines():
        warn(line)


def rows_for(
    pieces: Sequence[Piece], dialect: Dialect, losses: Losses, old: Callable[[str], Numbers | None] = lambda _: None
) -> list[Row]:
    """An imported object keeps its further cells, and a new one takes a neighbour's. `old` gives numbers by id."""
    own = [_own_row(piece, dialect) for piece in pieces]
    imported = [row for row in own if row is not None]
    habits, rows = Habits(imported, dialect), []
    for piece, row in zip(pieces, own, strict=True):
        if isinstance(piece, Marker):
            row = Row(())
        elif row is None:
            row = imported[habits.neighbour(piece)] if imported else plain_row(piece)
        rows.append(habits.fitted(row._replace(numbers=old(piece.id) or ()), piece))
        note_look(rows[-1], piece, dialect, losses)
    return rows


def note_look(row: Row, piece: Piece, dialect: Dialect, losses: Losses) -> None:
    if piece.texture and abs(look_in(row, dialect).opacity - piece.opacity) > 0.01:
        losses.add("these rows have no cell for an image's opacity; written without", piece)


def plain_row(piece: Piece) -> Row:
    return Row((), ("" if piece.texture else paint_like(look_of_piece(piece), ""),))


def _own_row(piece: Piece, dialect: Dialect) -> Row | None:
    cells = piece.source.get("cells") if isinstance(piece.source, dict) else None
    if not isinstance(cells, list) or not cells or isinstance(piece, Marker):
        return None
    row = Row.of(dialect.numbers_of(piece), cells)
    # Code would mean nothing away from its script, and a level's text must not become code.
    cells = [None if isinstance(cell, Code) else cell for cell in row.cells]
    return row._replace(cells=tuple(cells)) if isinstance(cells[0], str) else None


def row_text(row: Row) -> str:
    return f"[{', '.join(map(literal, (*row.numbers, *row.cells)))}]"


def _array(rows: Iterable[Row]) -> str:
    lines = ",\n".join(f"  {row_text(row)}" for row in rows)
    return f"[\n{lines}\n]" if lines else "[]"
