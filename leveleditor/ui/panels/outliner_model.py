"""The level's objects as a Qt item model.

It is a flat list with groups folded by hand: a tree view lays out every row, which takes seconds at 100,000.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain, compress, count, filterfalse
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from leveleditor.editing.edit import Change, Edit
from leveleditor.editing.operations.organise import group_renamed
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.images import overall_color
from leveleditor.model.kinds import kind_of
from leveleditor.model.shapes import LevelObject
from leveleditor.ui import theme

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
_TOOL_FOR_KIND = {"slope": "ramp", "torus knot": "knot"}
# The first ranks of the ungrouped game pieces, and of the ungrouped solids.
_PIECES, _SOLIDS = 1 << 40, 2 << 40
# For more objects than this, one pass over the list is quicker than a search for each.
_MOST_PLACED = 500


@dataclass(frozen=True)
class GroupRow:
    id: str


# An object's id, or the head of a group.
Entry = str | GroupRow


class OutlinerModel(QAbstractListModel):
    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workspace, self._document = workspace, workspace.document
        self.entries: list[Entry] = []
        # Numbers that rise along the list, so that an entry's row is found by halving.
        self._ranks: dict[Entry, int] = {}
        self._later_ranks = count()
        self._unfolded: set[str] = set()
        self._words: list[str] = []
        self._group_names: dict[str, str] = {}
        self._document.changed.connect(self._follow)
        workspace.visibility.changed.connect(self._repaint)
        self._rebuild()

    def search(self, text: str) -> None:
        """Shows the objects that match every word."""
        self._words = text.casefold().split()
        self._rebuild()

    @property
    def is_searching(self) -> bool:
        return bool(self._words)

    def toggle(self, group: str) -> None:
        self._unfolded ^= {group}
        self._rebuild()

    def rows_of(self, wanted: Set[Entry]) -> list[int]:
        if len(wanted) > _MOST_PLACED:
            return list(compress(count(), map(wanted.__contains__, self.entries)))
        return sorted(self._first_at(self._ranks[entry]) for entry in wanted if entry in self._ranks)

    def ids_in(self, entries: Iterable[Entry]) -> set[str]:
        ids: set[str] = set()
        for entry in entries:
            ids.add(entry) if isinstance(entry, str) else ids.update(self._document.by_group[entry.id])
        return ids

    def is_member(self, row: int) -> bool:
        entry = self.entries[row]
        return isinstance(entry, str) and bool(self._document.objects[entry].group) and not self._words

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        entry = self.entries[index.row()]
        if isinstance(entry, GroupRow):
            return self._group_data(entry, role)
        item = self._document.objects[entry]
        match role:
            case ItemRole.DisplayRole:
                return item.name or _description(item)
            case ItemRole.EditRole:
                return item.name
            case ItemRole.DecorationRole:
                kind = kind_of(item)
                return theme.icon(
                    TOOLS[_TOOL_FOR_KIND.get(kind, kind)].icon, overall_color(item, self._document.folder)
                )
            case ItemRole.ToolTipRole:
                return theme.plain_tip(f"{_description(item)}\nid {item.id}\nlayer {item.layer or 'Default'}")
            case ItemRole.ForegroundRole if entry in self._workspace.visibility.untouchable:
                return QColor(theme.current().faint)
            case ItemRole.BackgroundRole if entry in self._document.selection:
                return QColor(theme.current().accent)
        return None

    def setData(self, index: Index, value: Any, role: int = ItemRole.EditRole) -> bool:
        if not index.isValid() or role != ItemRole.EditRole:
            return False
        entry, document = self.entries[index.row()], self._document
        if isinstance(entry, GroupRow):
            return document.apply(group_renamed(document, entry.id, str(value)), "Rename group")
        return document.apply(Edit([replace(document.objects[entry], name=str(value))]), "Rename")

    def _group_data(self, group: GroupRow, role: int) -> Any:
        name = self._group_names.get(group.id) or group.id
        match role:
            case ItemRole.DisplayRole:
                return f"{name}  ({len(self._document.by_group[group.id]):,})"
            case ItemRole.EditRole:
                return name
            case ItemRole.DecorationRole:
                return theme.icon("chevron-down" if group.id in self._unfolded else "chevron-right")
        return None

    def _follow(self, change: Change) -> None:
        objects, groups = self._document.objects, self._document.settings.groups
        if change.reset or (change.settings and self._group_names != {group.id: group.name for group in groups}):
            self._rebuild()
        elif self._words:
            self._follow_search(change)
        elif not change.touches(["group", "role"]):
            self._repaint()
        elif len(change.added) + len(change.removed) > _MOST_PLACED or any(
            _part(objects.get(old.id, old)) != _part(old) for old in change.old
        ):
            self._rebuild()
        elif change.added or change.removed:
            self._place(change)
        else:
            self._repaint()

    def _follow_search(self, change: Change) -> None:
        found = set(self._matching(change.new))
        lost = {item.id for item in change.old if item.id in self._ranks} - found
        if lost or not self._ranks.keys() >= found:
            self._show([*filterfalse(lost.__contains__, self.entries), *sorted(found - self._ranks.keys())])
        else:
            self._repaint()

    def _place(self, change: Change) -> None:
        """Takes out and puts in a few rows, with no look at the other objects."""
        entries, ranks, objects = self.entries, self._ranks, self._document.objects
        came, went = self._document.get(change.added), [item for item in change.old if item.id not in objects]
        self.beginResetModel()
        if any(item.group for item in (*came, *went)):
            end, heads = self._first_at(_PIECES), self._heads()
            for entry in entries[:end]:
                del ranks[entry]
            entries[:end] = heads
            ranks.update(zip(heads, count()))
        for item in went:
            if not item.group:
                del entries[self._first_at(ranks[item.id])], ranks[item.id]
        for item in came:
            if not item.group:
                ranks[item.id] = (_SOLIDS if item.role == "solid" else _PIECES) + next(self._later_ranks)
                entries.insert(self._first_at(ranks[item.id]), item.id)
        self.endResetModel()

    def _first_at(self, rank: int) -> int:
        return bisect_left(self.entries, rank, key=self._ranks.__getitem__)

    def _repaint(self) -> None:
        if self.entries:
            self.dataChanged.emit(self.index(0), self.index(len(self.entries) - 1))

    def _rebuild(self) -> None:
        self._group_names = {group.id: group.name for group in self._document.settings.groups}
        objects = self._document.objects.values()
        if self._words:
            self._show([*self._matching(objects)])
            return
        # Groups and game pieces first: there are few of them, and they are what a designer looks for.
        loose = [item for item in objects if not item.group]
        pieces = [item.id for item in loose if item.role != "solid"]
        self._show(self._heads(), pieces, [item.id for item in loose if item.role == "solid"])

    def _show(self, *parts: Sequence[Entry]) -> None:
        entries = list(chain(*parts))
        self._ranks, self._later_ranks = {}, count(len(entries))
        for part, first in zip(parts, (0, _PIECES, _SOLIDS), strict=False):
            self._ranks.update(zip(part, count(first)))
        if entries == self.entries:
            self._repaint()
            return
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def _matching(self, objects: Iterable[LevelObject]) -> Iterator[str]:
        """A colour must be typed from its #, and an id in full, or any letter would find everything."""
        for item in objects:
            group = self._group_names.get(item.group, item.group)
            text = f"{item.name} {kind_of(item)} {item.shape} {item.role} {item.layer} {group} {item.texture or ''}"
            text = f"{text} {' '.join(item.key_names)}".casefold()
            if all(word in text or item.color.startswith(word) or word == item.id.casefold() for word in self._words):
                yield item.id

    def _heads(self) -> list[Entry]:
        members = self._document.by_group
        groups = sorted(members.keys() - {""}, key=lambda group: (self._group_names.get(group, group), group))
        return [entry for g in groups for entry in (GroupRow(g), *(sorted(members[g]) if g in self._unfolded else ()))]


def _part(item: LevelObject) -> str | bool:
    """Which part of the list it is in."""
    return item.group or item.role == "solid"


def _description(item: LevelObject) -> str:
    kind = kind_of(item).capitalize()
    if item.key_names:
        return f"{kind}: {', '.join(item.key_names)}"
    size = getattr(item, "size", ()) if item.role in ("solid", "decor") else ()
    return f"{kind}  {' × '.join(f'{round(side, 2):g}' for side in size)}".rstrip()
