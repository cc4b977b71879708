"""Merges three states of an array: the record, the level's objects, and the script as it is now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from leveleditor.formats.script.dialect import Dialect
from leveleditor.formats.script.record import Link
from leveleditor.formats.script.rendition.habits import Habits
from leveleditor.formats.script.rendition.pieces import Losses, Piece
from leveleditor.formats.script.rows import Code, Row
from leveleditor.formats.script.updating.matching import differences, edited_rows, same_rows, with_parts
from leveleditor.formats.script.writer import note_look, plain_row
from leveleditor.model.shapes import Marker


@dataclass
class Changes:
    """What to do to an array. Rows are known by their places in it."""

    changed: dict[int, Row] = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)
    # Each with the place of the row that it takes after.
    added: list[tuple[Row, int | None]] = field(default_factory=list)
    conflicts: list[tuple[int | None, str]] = field(default_factory=list)
    # The record from now on. It follows the level, so that others' edits go on counting as theirs.
    links: list[Link] = field(default_factory=list)
    # How many rows of the record were found again, and how many rows only the script has, or lacks.
    recognised: int = 0
    foreign: int = 0

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed or self.added)

    def applied_to(self, rows: list[Row]) -> list[Row]:
        kept = [self.changed.get(place, row) for place, row in enumerate(rows) if place not in self.removed]
        return kept + [row for row, _ in self.added]


class Merge:
    def __init__(self, name: str, links: list[Link], rows: list[Row], dialect: Dialect, losses: Losses) -> None:
        self._name, self._links, self._rows, self._dialect, self._losses = name, links, rows, dialect, losses
        self._old = [row for _, row in links]
        self.habits = Habits(rows or self._old, dialect)

    def of(self, pieces: list[Piece]) -> Changes:
        owners, new = self._owners(pieces)
        wanted = {place: self.habits.fitted(self._old[place], piece) for place, piece in owners.items()}
        places = same_rows(self._old, self._rows)
        result = Changes(recognised=len(places))
        # What an earlier update wrote, if the record is older than that.
        spare = self._by_position(set(range(len(self._rows))).difference(places.values()), self._rows)
        for place, piece in owners.items():
            if place not in places and (found := self._claimed(spare, self._rows, piece)) is not None:
                places[place], wanted[place] = found, self._rows[found]
                result.recognised += 1
        written = [self._claimed(spare, self._rows, piece) for piece in new]
        known = places | {-1 - count: place for count, place in enumerate(written) if place is not None}
        edited, doubtful = edited_rows(self._old, self._rows, known)
        if len(self._old) == len(self._rows) == 1 and len(self._old[0].numbers) < 8 and not known:
            edited, doubtful = {0: 0}, set()  # there is one start, however it has changed
        result.recognised += sum(len(differences(self._old[a], self._rows[b])) == 1 for a, b in edited.items())
        result.foreign = len(self._rows) - len(known)
        for place, (object_id, old) in enumerate(self._links):
            now = places.get(place, edited.get(place))
            if place in owners:
                row = self._kept(result, owners[place], old, wanted[place], now, place in doubtful)
                result.links.append((owners[place].id, row))
            elif place in places:
                result.removed.add(places[place])
            elif now is not None or place in doubtful:
                result.conflicts.append((now, f"{self._row_of(object_id)} was changed here, and deleted in the level"))
        for piece, now in zip(new, written, strict=True):
            if now is None:
                result.added.append(self._new_row(piece))
            result.links.append((piece.id, result.added[-1][0] if now is None else self._rows[now]))
        return result

    def _row_of(self, object_id: str) -> str:
        return f"the row of {object_id} in {self._name}"

    def _owners(self, pieces: list[Piece]) -> tuple[dict[int, Piece], list[Piece]]:
        """The piece that each row of the record stands for, and the pieces that have none."""
        by_id: defaultdict[str, list[int]] = defaultdict(list)
        for place, (object_id, _) in reversed(list(enumerate(self._links))):
            by_id[object_id].append(place)
        owners: dict[int, Piece] = {}
        strays, new = list[Piece](), list[Piece]()
        for piece in pieces:
            if isinstance(piece, Marker) and self._links:
                owners[0] = piece
            elif by_id.get(piece.id):
                owners[by_id[piece.id].pop()] = piece
            else:
                strays.append(piece)
        # An object that was cut and pasted in place has a new id, and the same row.
        orphans = self._by_position(set(range(len(self._old))).difference(owners), self._old)
        for piece in strays:
            if (orphan := self._claimed(orphans, self._old, piece)) is None:
                new.append(piece)
            else:
                owners[orphan] = piece
        return owners, new

    @staticmethod
    def _by_position(places: Iterable[int], rows: list[Row]) -> dict[tuple[float, ...], list[int]]:
        index: dict[tuple[float, ...], list[int]] = {}
        for place in sorted(places):
            index.setdefault(_rough(rows[place].numbers), []).append(place)
        return index

    def _claimed(self, index: dict[tuple[float, ...], list[int]], rows: list[Row], piece: Piece) -> int | None:
        """Takes out of the index a row that stands for the piece as it is."""
        places = index.get(_rough(self._dialect.numbers_of(piece)), []) if index else []
        place = next((place for place in places if self.habits.fitted(rows[place], piece) == rows[place]), None)
        if place is not None:
            places.remove(place)
        return place

    def _kept(self, result: Changes, piece: Piece, old: Row, wanted: Row, now: int | None, in_doubt: bool) -> Row:
        """Carries an object's changes over to its row, and gives what to record for it."""
        self._note_look(wanted, piece, old)
        ours = differences(old, wanted)
        if now is None:
            result.foreign += not in_doubt
            if ours:
                fate = "cannot be told from the others any more" if in_doubt else "was deleted here"
                result.conflicts.append((None, f"{self._row_of(piece.id)} was changed in the level, and {fate}"))
            return old
        if not ours:
            return old
        row = self._rows[now]
        fitted = self.habits.fitted(row, piece)
        if both := ours & differences(old, row) & differences(row, fitted):
            what = " and ".join(sorted(both))
            result.conflicts.append((now, f"the {what} of {self._row_of(piece.id)} changed both here and in the level"))
        elif (merged := with_parts(row, fitted, ours)) != row:
            result.changed[now] = merged
        return with_parts(old, fitted, ours)

    def _new_row(self, piece: Piece) -> tuple[Row, int | None]:
        if isinstance(piece, Marker):
            return Row(self._dialect.numbers_of(piece)), None
        place = self.habits.neighbour(piece) if self._rows else None
        model = plain_row(piece) if place is None else self._rows[place]
        turns = self._dialect.numbers_of(piece, model.numbers or None)[3:6]
        # A neighbour's angles are a guide only where they are the piece's too.
        start = model if turns == model.numbers[3:6] else model._replace(numbers=())
        row = self.habits.fitted(self._with_own_cells(start, piece), piece)
        self._note_look(row, piece, None)
        return row, place

    def _with_own_cells(self, model: Row, piece: Piece) -> Row:
        """An object that comes back, as after an undo, brings its further cells along."""
        source = piece.source if isinstance(piece.source, dict) else {}
        own = Row.of(model.numbers, source.get("cells"))
        is_alike = source.get("array") == self._name and (own.keys, len(own.cells)) == (model.keys, len(model.cells))
        fits = is_alike if self._rows else own.keys is None
        # Code is copied only from the script itself.
        return own if fits and own.cells and not any(isinstance(cell, Code) for cell in own.cells) else model

    def _note_look(self, row: Row, piece: Piece, old: Row | None) -> None:
        note_look(row, piece, self._dialect, self._losses)
        is_new_look = old is None or old.cells != row.cells
        if is_new_look and not piece.texture and not isinstance(piece, Marker) and self.habits.has_only_images:
            self._losses.caution(f"the other rows of {self._name} are images, so the game may not show a colour", piece)


def _rough(numbers: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(round(number, 2) for number in numbers[:3])
