"""Decides which of a script's arrays each piece of a level belongs in."""

from msgspec.structs import replace

from leveleditor.formats.script.record import PLAYER, Record
from leveleditor.formats.script.rendition.habits import Habits
from leveleditor.formats.script.rendition.pieces import Losses, Piece
from leveleditor.formats.script.updating.script import Rows, Script
from leveleditor.model.shapes import Marker, Role


class Sorter:
    """Adds to the record any array that it finds for a role that the level has gained."""

    def __init__(self, script: Script, record: Record, arrays: dict[str, Rows], losses: Losses) -> None:
        self._script, self._record, self._arrays, self._losses = script, record, arrays, losses
        self._homes: dict[Role, tuple[list[str], Habits]] = {}

    def sort(self, pieces: list[Piece]) -> dict[str, list[Piece]]:
        record = self._record
        linked = {key: name for name, links in record.links.items() for key, _ in links}
        start = next((name for name, links in record.links.items() if links and record.role_of(name) == "start"), None)
        sorted_: dict[str, list[Piece]] = {}
        for piece in pieces:
            former = start if isinstance(piece, Marker) else linked.get(piece.id)
            former = None if former == start and not isinstance(piece, Marker) else former
            name = former if former and record.role_of(former) == piece.role else self._home(piece)
            if name is None and former:
                name = former
                self._losses.add(f"the script has no array for the role {piece.role}, so these stay in {name}", piece)
            elif name is None:
                self._losses.add(f"the script has no array to take a new {piece.role}, so these were left out", piece)
                continue
            sorted_.setdefault(name, []).append(self._with_yaw(piece) if name == PLAYER else piece)
        if start and start not in sorted_:
            self._losses.add("the level has no start, so the script keeps its own")
            key, row = record.links[start][0]
            sorted_[start] = [Marker(id=key, **record.dialect.start_placement(row.numbers))]
        return {name: sorted_.get(name, []) for name in record.links}

    def _with_yaw(self, start: Piece) -> Piece:
        columns, (_, old) = self._arrays[PLAYER].columns, self._record.links[PLAYER][0]
        if not columns or "ry" in columns or start.rotation[1] == old.numbers[4]:
            return start
        self._losses.add("`new player` is given no heading, so the start was not turned", start)
        return replace(start, rotation=(0, old.numbers[4], 0))

    def _home(self, piece: Piece) -> str | None:
        """Of the arrays for its role: the one that it came from, or else the one with the row most like it."""
        if piece.role not in self._homes:
            names = self._names_for(piece.role)
            rows = [(name, row) for name in names for row in self._arrays[name].rows]
            owners = [name for name, _ in rows] or names[:1]
            self._homes[piece.role] = owners, Habits([row for _, row in rows], self._record.dialect)
        owners, habits = self._homes[piece.role]
        former = piece.source.get("array") if isinstance(piece.source, dict) else None
        if isinstance(former, str) and self._record.roles.get(former) == piece.role and self._arrays[former].takes_rows:
            return former
        if not owners or owners[0] == owners[-1]:
            return next(iter(owners), None)
        return owners[habits.neighbour(piece)]

    def _names_for(self, role: Role) -> list[str]:
        record = self._record
        if role not in record.roles.values() and (name := self._script.name_for(role)):
            rows = self._script.rows(name, role)
            if rows and name not in record.roles and not (role == "start" and rows.rows):
                record.roles, record.links[name], self._arrays[name] = {**record.roles, name: role}, [], rows
        return [name for name, each in record.roles.items() if each == role and self._arrays[name].takes_rows]
