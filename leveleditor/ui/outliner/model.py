"""The level's objects as a Qt item model.

It is a flat list with groups folded by hand: a tree view lays out every row, which takes seconds at 100,000.
Groups come first, by name, then the rest by role, kind and id. So a level is always listed alike.
"""

from bisect import bisect_left
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import chain, compress, count
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from leveleditor.editing.edit import KIND_FIELDS, Change, Edit
from leveleditor.editing.marks import LINKED
from leveleditor.editing.operations.grouping import renamed
from leveleditor.editing.tools.catalogue import icon_of
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.images import overall_color
from leveleditor.model.groups import Group
from leveleditor.model.roles import ROLES, SCENERY_ROLES
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted, kind_of
from leveleditor.ui.widgets import theme

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
# For more objects than this, one pass over the list is quicker than a search for each.
_MAX_PLACED = 500


@dataclass(frozen=True)
class GroupRow:
    id: str


# A row holds an object's id, or the header of a group.
Entry = str | GroupRow
# Objects are sorted by the rank of their role, then their kind, then their id.
Order = tuple[int, str, str]


class OutlinerModel(QAbstractListModel):
    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workspace, self._document = workspace, workspace.document
        self.entries: list[Entry] = []
        # The groups and their unfolded members take the first rows. This gives the row of each.
        self._group_rows: dict[Entry, int] = {}
        self._unfolded: set[str] = set()
        self._words: list[str] = []
        # The name and the parent of each group.
        self._outline: dict[str, tuple[str, str]] = {}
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
        if len(wanted) > _MAX_PLACED:
            return list(compress(count(), map(wanted.__contains__, self.entries)))
        return sorted(row for row in map(self._row_of, wanted) if row is not None)

    def ids_in(self, entries: Iterable[Entry]) -> set[str]:
        ids: set[str] = set()
        for entry in entries:
            if isinstance(entry, str):
                ids.add(entry)
            else:
                ids.update(self._document.ids_in(entry.id))
        return ids

    def depth(self, row: int) -> int:
        """How many groups a row is shown under."""
        entry, tree = self.entries[row], self._document.groups
        holder = self._document.objects[entry].group if isinstance(entry, str) else tree[entry.id].parent
        return 0 if self._words else len(tree.chain(holder))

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
                return theme.icon(icon_of(item), theme.legible(overall_color(item, self._document.folder)))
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
            return document.apply(renamed(document, entry.id, str(value)), "Rename group")
        return document.apply(Edit([replace(document.objects[entry], name=str(value))]), "Rename")

    def _group_data(self, group: GroupRow, role: int) -> Any:
        record = self._document.groups[group.id]
        name = record.title
        match role:
            case ItemRole.DisplayRole:
                return f"{name}  ({len(self._document.ids_in(group.id)):,})"
            case ItemRole.ForegroundRole if record.part:
                return QColor(theme.legible(LINKED))
            case ItemRole.ToolTipRole if record.part:
                return (
                    f"One of {counted(len(self._document.groups.copies[record.part]), 'linked copy', 'linked copies')}"
                )
            case ItemRole.EditRole:
                return name
            case ItemRole.DecorationRole:
                return theme.icon("chevron-down" if group.id in self._unfolded else "chevron-right")
        return None

    def _follow(self, change: Change) -> None:
        old_outline = self._outline
        if change.settings:
            self._outline = {group.id: (group.name, group.parent) for group in self._document.settings.groups}
        if change.reset or (self._words and self._outline != old_outline):
            self._rebuild()
        elif self._outline is not old_outline and self._outline != old_outline:
            self._place(change, regroups=True)
        elif not self._words and not change.touches(KIND_FIELDS | {"group"}):
            self._repaint()
        else:
            self._place(change)

    def _place(self, change: Change, regroups: bool = False) -> None:
        """Removes and inserts a few rows, without visiting the other objects."""
        removed = {_order(item) for item in self._top_level(change.old)}
        added = {_order(item) for item in self._top_level(change.new)}
        regroups |= not self._words and _members(change.old) != _members(change.new)
        if removed == added and not regroups:
            self._repaint()
        elif len(removed ^ added) > _MAX_PLACED:
            self._rebuild()
        else:
            self._move_rows(change, removed - added, added - removed, regroups)

    def _move_rows(self, change: Change, removed: set[Order], added: set[Order], regroups: bool) -> None:
        then = ChainMap({item.id: item for item in change.old}, self._document.objects)
        self.beginResetModel()
        for order in removed:
            del self.entries[self._find(order, then)[0]]
        for order in added:
            self.entries.insert(self._find(order, self._document.objects)[0], order[-1])
        if regroups:
            heads = self._heads()
            self.entries[: len(self._group_rows)] = heads
            self._group_rows = dict(zip(heads, count()))
        self.endResetModel()

    def _row_of(self, entry: Entry) -> int | None:
        if entry in self._group_rows or isinstance(entry, GroupRow):
            return self._group_rows.get(entry)
        row, is_there = self._find(_order(self._document.objects[entry]), self._document.objects)
        return row if is_there else None

    def _find(self, order: Order, objects: Mapping[str, LevelObject]) -> tuple[int, bool]:
        """Returns the row where an object belongs, by binary search, and whether it is there."""
        row = bisect_left(self.entries, order, len(self._group_rows), key=lambda entry: _order(objects[str(entry)]))
        return row, self.entries[row : row + 1] == [order[-1]]

    def _repaint(self) -> None:
        if self.entries:
            self.dataChanged.emit(self.index(0), self.index(len(self.entries) - 1))

    def _rebuild(self) -> None:
        # Objects go into buckets first, because sorting bare ids is several times as fast as sorting tuples.
        buckets: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        for item in self._top_level(self._document.objects.values()):
            buckets[ROLES[item.role].rank, kind_of(item)].append(item.id)
        heads = [] if self._words else self._heads()
        entries = list(chain(heads, *(sorted(buckets[bucket]) for bucket in sorted(buckets))))
        self._group_rows = dict(zip(heads, count()))
        if entries == self.entries:
            self._repaint()
            return
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def _top_level(self, objects: Iterable[LevelObject]) -> Iterable[LevelObject]:
        """Returns the objects whose rows are not under a group."""
        return filter(self._matches, objects) if self._words else [item for item in objects if not item.group]

    def _matches(self, item: LevelObject) -> bool:
        """A colour must be typed from its #, and an id in full, or any letter would find everything."""
        tree = self._document.groups
        group = " ".join(tree[key].title for key in tree.chain(item.group))
        text = f"{item.name} {kind_of(item)} {item.shape} {item.role} {item.layer} {group} {item.texture or ''}"
        text = f"{text} {' '.join(item.key_names)}".casefold()
        return all(word in text or item.color.startswith(word) or word == item.id.casefold() for word in self._words)

    def _heads(self) -> list[Entry]:
        tree, members = self._document.groups, self._document.by_group
        used = tree.in_use(members)

        def rows(groups: Iterable[str]) -> Iterator[Entry]:
            for key in sorted(used.intersection(groups), key=lambda key: _name_order(tree[key])):
                yield GroupRow(key)
                if key in self._unfolded:
                    yield from rows(tree.children.get(key, ()))
                    yield from sorted(members.get(key, ()))

        return list(rows(key for key in used if not tree[key].parent))


def _name_order(group: Group) -> tuple[str, int, str, str]:
    """Pillar 9 comes before Pillar 10."""
    return group.stem, len(group.title), group.title, group.id


def _order(item: LevelObject) -> Order:
    return ROLES[item.role].rank, kind_of(item), item.id


def _members(objects: Iterable[LevelObject]) -> set[tuple[str, str]]:
    return {(item.group, item.id) for item in objects if item.group}


def _description(item: LevelObject) -> str:
    kind = kind_of(item).capitalize()
    if names := item.key_names or item.signal_names:
        return f"{kind}: {', '.join(dict.fromkeys(names))}"
    size = getattr(item, "size", ()) if item.role in SCENERY_ROLES else ()
    return f"{kind}  {' × '.join(f'{round(side, 2):g}' for side in size)}".rstrip()
