"""The level's objects as a Qt item model.

It is a flat list with groups folded by hand: a tree view lays out every row, which takes seconds at 100,000.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import compress, count, filterfalse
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
        return list(compress(count(), map(wanted.__contains__, self.entries))) if wanted else []

    def ids_of(self, entry: Entry) -> set[str]:
        return self._document.by_group[entry.id] if isinstance(entry, GroupRow) else {entry}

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
                return f"{name}  ({len(self.ids_of(group)):,})"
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
            touched = {*change.added, *change.changed, *change.removed}
            found = set(self._matching(self._document.get(touched & objects.keys())))
            kept = [entry for entry in self.entries if entry not in touched or entry in found]
            self._show([*kept, *sorted(found.difference(kept))])
        elif not change.changed and all(map(_is_plain, [*change.old, *self._document.get(change.added)])):
            # The commonest change needs no look at the other objects.
            gone = set(change.removed)
            self._show([*(filterfalse(gone.__contains__, self.entries) if gone else self.entries), *change.added])
        elif change.added or change.removed or any(objects[old.id].group != old.group for old in change.old):
            self._rebuild()
        else:
            self._repaint()

    def _repaint(self) -> None:
        if self.entries:
            self.dataChanged.emit(self.index(0), self.index(len(self.entries) - 1))

    def _rebuild(self) -> None:
        self._group_names = {group.id: group.name for group in self._document.settings.groups}
        self._show([*self._matching(self._document.objects.values())] if self._words else self._folded())

    def _show(self, entries: list[Entry]) -> None:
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

    def _folded(self) -> list[Entry]:
        """Groups and game pieces first: there are few of them, and they are what a designer looks for."""
        document = self._document
        grouped = sorted(
            document.by_group.keys() - {""}, key=lambda group: (self._group_names.get(group, group), group)
        )
        members: defaultdict[str, list[Entry]] = defaultdict(list)
        pieces: list[Entry] = []
        solids: list[Entry] = []
        for item in document.objects.values():
            (members[item.group] if item.group else solids if item.role == "solid" else pieces).append(item.id)
        heads = [entry for g in grouped for entry in (GroupRow(g), *(members[g] if g in self._unfolded else ()))]
        return [*heads, *pieces, *solids]


def _is_plain(item: LevelObject) -> bool:
    return item.role == "solid" and not item.group


def _description(item: LevelObject) -> str:
    kind = kind_of(item).capitalize()
    if item.key_names:
        return f"{kind}: {', '.join(item.key_names)}"
    size = getattr(item, "size", ()) if item.role in ("solid", "decor") else ()
    return f"{kind}  {' × '.join(f'{round(side, 2):g}' for side in size)}".rstrip()
