"""The script that an update writes to: which of its arrays are the level's, and where it names its images from."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from leveleditor.formats.base import Source
from leveleditor.formats.disk import is_file
from leveleditor.formats.script.arrays import RowArray, Rows, Script, best_of, label, words
from leveleditor.formats.script.backgrounds import look_in
from leveleditor.formats.script.pieces import Piece, Warnings
from leveleditor.formats.script.record import PLAYER, ScriptRecord
from leveleditor.formats.script.rows import Row
from leveleditor.formats.script.writer import RowStyle
from leveleditor.formats.texture_paths import image_file
from leveleditor.model.level import Level
from leveleditor.model.roles import Role
from leveleditor.model.shapes import Marker

# Only this many of the likeliest folders are looked for on the disk.
_MAX_FOLDERS_TRIED = 8


class TargetScript(Script):
    """A script as it is now, whose arrays are looked up by the names that a level's record has for them."""

    def __init__(self, source: Source, record: ScriptRecord) -> None:
        super().__init__(source, record.roles, with_empty=True)
        self.text = (self.tree.prefix + source.text).encode()
        self._level = record.level
        self._looked_up: dict[str, Rows] = {}

    def rows(self, name: str, role: Role) -> Rows:
        """Returns no rows if the array is gone. From here on, the array counts as one of the level's own."""
        if name not in self._looked_up:
            named = [array for array in self.arrays if name in map(label, array.names)]
            named = [array for array in named if array.items] or named
            array = best_of(named, self._level) or next(iter(named), None)
            self._looked_up[name] = self.player() if name == PLAYER else Rows.of(array, role) if array else Rows()
        return self._looked_up[name]

    def _own_arrays(self) -> list[RowArray]:
        return [rows.array for rows in self._looked_up.values() if rows.array]

    def unused_array_for(self, role: Role) -> str | None:
        """Names an array that the level was not read from, but whose name gives it this role in the same level."""
        own = self._own_arrays()
        fitting = [
            array
            for array in self.arrays
            if array.role == role and array not in own and array.level == self._level and array.ranks
            # With no index, `keysArray` holds levels, not rows.
            if array.items or array.level is not None or not words(array.name)[-1].lower().endswith("array")
            if not any(map(array.has_other_owner_than, own))
        ]
        best = max(fitting, key=lambda array: (bool(array.items), -array.rank), default=None)
        return best.label if best else None

    def unrelated_arrays(self) -> list[RowArray]:
        """Lists the arrays that must not change: all but the level's own, their parts, and those that contain them."""
        own = self._own_arrays()
        row_ids = {array: set(map(id, array.items)) for array in self.arrays}
        own_ids = set().union(*(row_ids[array] for array in own))

        def is_related(array: RowArray) -> bool:
            contains_own = any(row_ids[each] <= row_ids[array] for each in own if each.items)
            return array.level in (None, self._level) and (row_ids[array] <= own_ids or contains_own)

        return [array for array in self.arrays if array.items and array not in own and not is_related(array)]

    def contents(self, names: Collection[str]) -> dict[str, Counter[Row]]:
        contents = {name: Counter[Row]() for name in names}
        for array in self.arrays:
            if array.label in contents:
                contents[array.label].update(Rows.of(array, array.role).rows)
        return contents


class ArrayChooser:
    """Decides which array each piece belongs in. For a role that the level has gained, it adds one to the record."""

    def __init__(self, script: TargetScript, record: ScriptRecord, losses: Warnings) -> None:
        self._script, self._record, self._losses = script, record, losses
        # For each role, this has the rows that a new piece is compared with, and the array that each of them is in.
        self._candidates: dict[Role, tuple[RowStyle, list[str]]] = {}

    def pieces_by_array(self, pieces: list[Piece]) -> dict[str, list[Piece]]:
        record, warn = self._record, self._losses.add
        start = next((name for name, links in record.links.items() if links and record.role_of(name) == "start"), None)
        array_of = {key: name if name != start else None for name, links in record.links.items() for key, _ in links}
        chosen: dict[str, list[Piece]] = {}
        for piece in pieces:
            former = start if isinstance(piece, Marker) else array_of.get(piece.id)
            name = former if former and record.role_of(former) == piece.role else self._new_array_for(piece)
            if name is None and former:
                name = former
                warn(f"the script has no array for the role {piece.role}, so these stay in {name}", piece)
            elif name is None:
                warn(f"the script has no array to take a new {piece.role}, so these were left out", piece)
                continue
            chosen.setdefault(name, []).append(self._for_player_call(piece) if name == PLAYER else piece)
        if start and start not in chosen:
            warn("the level has no start, so the script keeps its own")
            key, row = record.links[start][0]
            chosen[start] = [Marker(id=key, **record.conventions.start_placement(row.numbers))]
        return {name: chosen.get(name, []) for name in record.links}

    def _for_player_call(self, start: Piece) -> Piece:
        columns, (_, old) = self._script.rows(PLAYER, "start").columns, self._record.links[PLAYER][0]
        if not columns or "ry" in columns or start.rotation[1] == old.numbers[4]:
            return start
        self._losses.add("`new player` is given no heading, so the start was not turned", start)
        return replace(start, rotation=(0, old.numbers[4], 0))

    def _new_array_for(self, piece: Piece) -> str | None:
        """Of the arrays for its role, picks the one that it was imported from, or the one with the most similar row."""
        role, record, rows_of = piece.role, self._record, self._script.rows
        if role not in self._candidates:
            self._adopt_array_for(role)
            names = [name for name, each in record.roles.items() if each == role and rows_of(name, role).is_list]
            rows = [(name, row) for name in names for row in rows_of(name, role).rows]
            style = RowStyle([row for _, row in rows], record.conventions)
            self._candidates[role] = style, [name for name, _ in rows] or names[:1]
        style, names = self._candidates[role]
        origin = piece.source.get("array") if isinstance(piece.source, dict) else None
        if isinstance(origin, str) and record.roles.get(origin) == role and rows_of(origin, role).is_list:
            return origin
        if not names or names[0] == names[-1]:
            return next(iter(names), None)
        return names[style.template_for(piece)]

    def _adopt_array_for(self, role: Role) -> None:
        record = self._record
        if role not in record.roles.values() and (name := self._script.unused_array_for(role)):
            has_other_start = self._script.rows(name, role).rows and role == "start"
            if name not in record.roles and not has_other_start:
                record.roles, record.links[name] = {**record.roles, name: role}, []


def _images(level: Level, record: ScriptRecord) -> Counter[tuple[str, Path]]:
    """Counts the rows by the image that they named, and the file that their object names now."""
    now = {item.id: item.texture for item in level.objects if item.texture}
    links = (link for links in record.links.values() for link in links)
    pairs = Counter((look_in(row, record.conventions).texture, now[key]) for key, row in links if key in now)
    files = ((old, image_file(new, level.folder), count) for (old, new), count in pairs.items())
    return Counter({(old, file): count for old, file, count in files if old and file})


def homes(level: Level, record: ScriptRecord) -> list[Path]:
    """Lists the folders that the level's images point back to, and that hold a file with the script's name."""
    folders: Counter[Path] = Counter()
    for (old, file), count in _images(level, record).items():
        steps = PurePosixPath(old).parts
        if file.parts[-len(steps) :] == steps:
            folders[Path(*file.parts[: -len(steps)])] += count
    return [folder for folder, _ in folders.most_common(_MAX_FOLDERS_TRIED) if is_file(folder / record.file)]


def images_folder(level: Level, record: ScriptRecord, script_folder: Path) -> Path:
    """Rows name images from the script's folder, unless it or the level was moved and the paths were not updated."""
    images = _images(level, record)

    def matches(folder: Path) -> int:
        return sum(count for (old, file), count in images.items() if image_file(old, folder) == file)

    return max([script_folder, level.folder or Path.cwd(), *homes(level, record)], key=matches)
