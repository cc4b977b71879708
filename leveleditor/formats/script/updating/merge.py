"""The three-way merge of one array. The base is the level's record, and the two sides are the level and the script."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence

from leveleditor.formats.script.conventions import Numbers
from leveleditor.formats.script.pieces import Piece, Warnings
from leveleditor.formats.script.record import Link, ScriptRecord
from leveleditor.formats.script.rows import COLUMNS, Code, Row
from leveleditor.formats.script.writer import RowStyle, plain_row
from leveleditor.model.shapes import Marker

# Each of these parts of a row is merged as a whole.
_PARTS = ("position", "rotation", "size", "look")
# Comparing more pairs of rows than this would take seconds, so the rows count as ambiguous.
_MAX_COMPARISONS = 2_000_000


class Merge:
    """The changes that an array needs in order to hold the pieces. Rows are known by their indices in `rows`."""

    def __init__(self, name: str, record: ScriptRecord, rows: list[Row], pieces: list[Piece], losses: Warnings) -> None:
        self.changed: dict[int, Row] = {}
        self.removed: set[int] = set()
        # Each new row comes with the index of its template, if it has one.
        self.added: list[tuple[Row, int | None]] = []
        self.conflicts: list[tuple[int | None, str]] = []
        self.cautions = Warnings()
        # The new record follows the level, so that edits made elsewhere still count as such in the next update.
        self.links: list[Link] = []
        # These count the base's rows that were found again, and the rows that were edited elsewhere.
        self.recognised = self.foreign = 0
        self._name, self._rows, self._conventions, self._losses = name, rows, record.conventions, losses
        self._base_ids = [key for key, _ in record.links[name]]
        self._base = [row for _, row in record.links[name]]
        self._style = RowStyle(rows or self._base, record.conventions)
        self._merge(*self._match_pieces(pieces))

    def result(self) -> list[Row]:
        kept = [self.changed.get(index, row) for index, row in enumerate(self._rows) if index not in self.removed]
        return kept + [row for row, _ in self.added]

    def _merge(self, linked: dict[int, Piece], new: list[Piece]) -> None:
        base, rows = self._base, self._rows
        wanted = {index: self._style.fit(base[index], piece) for index, piece in linked.items()}
        matched = _match_unchanged(base, rows)
        # If the record is older than the last update, the script already has the rows that the update wrote.
        spare = _by_position(rows, but=matched.values())
        for index, piece in linked.items():
            if index not in matched and (found := self._take_row_of(piece, spare, rows)) is not None:
                matched[index], wanted[index] = found, rows[found]
        written = [self._take_row_of(piece, spare, rows) for piece in new]
        taken = {*matched.values(), *(index for index in written if index is not None)}
        edited, ambiguous = _match_edited(base, rows, matched, taken)
        if len(base) == len(rows) == 1 and len(base[0].numbers) < len(COLUMNS) and not taken:
            edited, ambiguous = {0: 0}, set()  # There is only one start, however much it has changed.
        self.recognised = len(matched) + sum(len(_differences(base[a], rows[b])) == 1 for a, b in edited.items())
        self.foreign = len(rows) - len(taken)
        for index, object_id in enumerate(self._base_ids):
            now = matched.get(index, edited.get(index))
            if index in linked:
                row = self._merge_row(linked[index], base[index], wanted[index], now, index in ambiguous)
                self.links.append((linked[index].id, row))
            elif index in matched:
                self.removed.add(matched[index])
            elif now is not None or index in ambiguous:
                self.conflicts.append((now, f"{self._describe(object_id)} was changed here, and deleted in the level"))
        for piece, now in zip(new, written, strict=True):
            self.links.append((piece.id, self._add_row(piece) if now is None else rows[now]))

    def _describe(self, object_id: str) -> str:
        return f"the row of {object_id} in {self._name}"

    def _match_pieces(self, pieces: list[Piece]) -> tuple[dict[int, Piece], list[Piece]]:
        """Returns the piece that each row of the base stands for, and the pieces that have no row there."""
        by_id: defaultdict[str, deque[int]] = defaultdict(deque)
        for index, object_id in enumerate(self._base_ids):
            by_id[object_id].append(index)
        linked: dict[int, Piece] = {}
        unlinked, new = list[Piece](), list[Piece]()
        for piece in pieces:
            if isinstance(piece, Marker) and self._base:
                linked[0] = piece
            elif by_id.get(piece.id):
                linked[by_id[piece.id].popleft()] = piece
            else:
                unlinked.append(piece)
        # An object that was cut and pasted in place has a new id, and the same row.
        orphans = _by_position(self._base, but=linked)
        for piece in unlinked:
            if (orphan := self._take_row_of(piece, orphans, self._base)) is None:
                new.append(piece)
            else:
                linked[orphan] = piece
        return linked, new

    def _take_row_of(self, piece: Piece, free: dict[Numbers, list[int]], rows: list[Row]) -> int | None:
        """Finds a free row that already stands for the piece, and removes it from `free`."""
        indices = free.get(_position_key(self._conventions.numbers_of(piece)), []) if free else []
        index = next((index for index in indices if self._style.fit(rows[index], piece) == rows[index]), None)
        if index is not None:
            indices.remove(index)
        return index

    def _merge_row(self, piece: Piece, base: Row, wanted: Row, now: int | None, is_ambiguous: bool) -> Row:
        """Carries an object's changes over to its row, which is at `now`. Returns the row to record for it."""
        self._check_look(wanted, piece, is_new=base.cells != wanted.cells)
        ours = _differences(base, wanted)
        if now is None:
            self.foreign += not is_ambiguous
            if ours:
                fate = "cannot be told from the others any more" if is_ambiguous else "was deleted here"
                self.conflicts.append((None, f"{self._describe(piece.id)} was changed in the level, and {fate}"))
        if now is None or not ours:
            return base
        row = self._rows[now]
        fitted = self._style.fit(row, piece)
        if both := ours & _differences(base, row) & _differences(row, fitted):
            what = " and ".join(sorted(both))
            self.conflicts.append((now, f"the {what} of {self._describe(piece.id)} changed both here and in the level"))
        elif (merged := _with_parts(row, fitted, ours)) != row:
            self.changed[now] = merged
        return _with_parts(base, fitted, ours)

    def _add_row(self, piece: Piece) -> Row:
        if isinstance(piece, Marker):
            row, index = Row(self._conventions.numbers_of(piece)), None
        else:
            index = self._style.template_for(piece) if self._rows else None
            template = plain_row(piece) if index is None else self._rows[index]
            # A template's numbers are a guide only if it has the same rotation as the piece.
            if self._conventions.numbers_of(piece, template.numbers or None)[3:6] != template.numbers[3:6]:
                template = template._replace(numbers=())
            row = self._style.fit(self._with_own_cells(template, piece), piece)
            self._check_look(row, piece, is_new=True)
        self.added.append((row, index))
        return row

    def _with_own_cells(self, template: Row, piece: Piece) -> Row:
        """An object that comes back, as after an undo, brings its further cells along."""
        source = piece.source if isinstance(piece.source, dict) else {}
        own = Row.from_json(template.numbers, source.get("cells"))
        has_same_layout = (own.keys, len(own.cells)) == (template.keys, len(template.cells))
        fits = source.get("array") == self._name and has_same_layout if self._rows else own.keys is None
        # Code is copied only from the script itself.
        return own if fits and own.cells and not any(isinstance(cell, Code) for cell in own.cells) else template

    def _check_look(self, row: Row, piece: Piece, *, is_new: bool) -> None:
        self._style.check_opacity(row, piece, self._losses)
        if is_new and not piece.texture and not isinstance(piece, Marker) and self._style.has_only_images:
            self.cautions.add(f"the other rows of {self._name} are images, so the game may not show a colour", piece)


def _parts(row: Row) -> tuple[object, ...]:
    return row.numbers[:3], row.numbers[3:6], row.numbers[6:], (row.cells, row.keys)


def _differences(first: Row, second: Row) -> set[str]:
    return {name for name, a, b in zip(_PARTS, _parts(first), _parts(second), strict=True) if a != b}


def _with_parts(row: Row, other: Row, names: set[str]) -> Row:
    position, rotation, size, look = (other if name in names else row for name in _PARTS)
    return Row(position.numbers[:3] + rotation.numbers[3:6] + size.numbers[6:], look.cells, look.keys)


def _position_key(numbers: Numbers) -> Numbers:
    return tuple(round(number, 2) for number in numbers[:3])


def _by_position(rows: list[Row], but: Iterable[int]) -> dict[Numbers, list[int]]:
    indices: dict[Numbers, list[int]] = {}
    for index in sorted(set(range(len(rows))).difference(but)):
        indices.setdefault(_position_key(rows[index].numbers), []).append(index)
    return indices


def _match_unchanged(old: Sequence[Row], new: Sequence[Row]) -> dict[int, int]:
    """Finds the new index of each unchanged row. Equal rows keep their order, counted from the nearer unchanged end."""
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    tail = next((back for back in range(most - head) if old[-1 - back] != new[-1 - back]), most - head)
    matched = {index: index for index in range(head)}
    matched |= {len(old) - 1 - back: len(new) - 1 - back for back in range(tail)}
    if len(old) == len(new):
        matched |= {index: index for index in range(head, most - tail) if old[index] == new[index]}
    free: defaultdict[Row, deque[int]] = defaultdict(deque)
    for index in sorted(set(range(len(new))).difference(matched.values())):
        free[new[index]].append(index)
    for index, row in enumerate(old):
        if index not in matched and free.get(row):
            matched[index] = free[row].popleft()
    return matched


def _match_edited(
    old: Sequence[Row], new: Sequence[Row], matched: dict[int, int], taken: set[int]
) -> tuple[dict[int, int], set[int]]:
    """Finds the new index of each row that was edited in the script, and the rows for which that is ambiguous.

    A row is identified by its place between matched rows, or by being the only similar one. Any other was deleted.
    """
    edited, ambiguous = dict[int, int](), set[int]()
    old_gaps, new_gaps = _gaps(len(old), matched), _gaps(len(new), {index: index for index in taken})
    for after, olds in old_gaps.items():
        if len(olds) == len(news := new_gaps[after]):
            pairs = dict(zip(olds, news, strict=True))
            at_position = {new[index].numbers[:3]: index for index in news}
            is_shifted = any(at_position.get(old[a].numbers[:3], b) != b for a, b in pairs.items())
            if not is_shifted and all(len(_differences(old[a], new[b])) <= 2 for a, b in pairs.items()):
                edited |= pairs
    # Each row that is still missing has the new rows that lie in its gap.
    missing = {index: new_gaps[after] for after, olds in old_gaps.items() for index in olds if index not in edited}
    free = set(range(len(new))) - taken - set(edited.values())
    if len(missing) * len(free) > _MAX_COMPARISONS:
        return edited, set(missing)
    similar = {index: _similar_rows(old[index], new, free, gap) for index, gap in missing.items()}
    claims = Counter(candidate for candidates in similar.values() for candidate in candidates)
    for index, candidates in similar.items():
        if len(candidates) == 1 and claims[candidates[0]] == 1:
            edited[index] = candidates[0]
        elif candidates or free.intersection(missing[index]):
            ambiguous.add(index)
    return edited, ambiguous


def _gaps(count: int, matched: dict[int, int]) -> defaultdict[int, list[int]]:
    """Groups the unmatched rows by the new index of the matched row before them."""
    gaps, after = defaultdict[int, list[int]](list), -1
    for index in range(count):
        if index in matched:
            after = matched[index]
        else:
            gaps[after].append(index)
    return gaps


def _similar_rows(row: Row, new: Sequence[Row], free: set[int], gap: list[int]) -> list[int]:
    """Many walls differ only in position, so a moved one counts only if it is still in the same gap of the array."""
    changes = {index: _differences(row, new[index]) for index in free}
    unmoved = [index for index, parts in changes.items() if "position" not in parts and len(parts) <= 2]
    return unmoved or [index for index in gap if changes.get(index) == {"position"}]
