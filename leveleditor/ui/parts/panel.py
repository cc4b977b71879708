"""The Parts panel: pictures of the level's parts, the user's own, and those that ship. Drag one into a view."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QIcon, QMouseEvent, QPaintEvent, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QToolButton, QWidget

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.part_library import SHIPPED_PARTS, own_parts_folder, part_level, read_part
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL
from leveleditor.formats.disk import files_in, make_folder, state_folder
from leveleditor.formats.writing import WriteOptions, export_level, save
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import Group, unused_names
from leveleditor.model.level import Level
from leveleditor.model.words import counted
from leveleditor.ui.background import errors_shown
from leveleditor.ui.thumbnails import Thumbnails
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import column, debounced, label, reveal, row
from leveleditor.ui.widgets.editors import ChoiceEditor
from leveleditor.ui.widgets.handlers import safe_handlers

_PICTURE = QSize(88, 50)
# More would take minutes to draw.
_MAX_LISTED = 200
# The pictures of the level's parts are drawn again once editing has paused for this long.
_REST_MILLISECONDS = 400
_SHELVES = {"level": "In this level", "own": "My parts", "shipped": "Built in"}
_IF_EMPTY = {
    "level": "Select something, and choose Edit › Parts › Make Part.",
    "own": "Select a part, and choose Edit › Parts › Save to My Parts. Any level file in the folder is listed too.",
    "shipped": "",
}
# The file that a picture is drawn from, and for one of the level's parts, its id.
_FILE, _PART = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


@safe_handlers
class _Shelf(QListWidget):
    """A click takes up the part tool. A drag into a view places one copy, and shows it on the way."""

    def __init__(self, interaction: Interaction, views: ViewArea, choose: Callable[[QListWidgetItem], bool]) -> None:
        super().__init__()
        self._interaction, self._views, self._choose = interaction, views, choose
        self._is_held = False
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setIconSize(_PICTURE)
        self.setGridSize(_PICTURE + QSize(6, self.fontMetrics().height() + 10))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        item = self.itemAt(event.position().toPoint())
        self._is_held = item is not None and event.button() == Qt.MouseButton.LeftButton and self._choose(item)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_held and (pointer := self._views.pointer_at(event.globalPosition())):
            self._interaction.move(pointer)
        elif self._is_held:
            self._interaction.leave()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        was_held, self._is_held = self._is_held, False
        if (
            was_held
            and self._interaction.tool_name == "part"
            and (pointer := self._views.pointer_at(event.globalPosition()))
        ):
            self._interaction.press(pointer)
            self._interaction.release(pointer)
            self._interaction.use(DEFAULT_TOOL)
        self._views.viewport.setFocus()


@safe_handlers
class PartsPanel(QWidget):
    def __init__(self, interaction: Interaction, views: ViewArea) -> None:
        super().__init__()
        self._interaction, self._workspace, self._document = (
            interaction,
            interaction.workspace,
            interaction.workspace.document,
        )
        self.shelf, self._shown = "shipped", list[object]()
        self._written: dict[str, Level] = {}
        self.chooser = ChoiceEditor(lambda: [(title, name) for name, title in _SHELVES.items()])
        self.chooser.setToolTip("Which parts to show")
        self.list = _Shelf(interaction, views, self._choose)
        self.note = label(style="faint", wraps=True)
        self.thumbnails = Thumbnails(self)
        self._folder_button = QToolButton()
        self._folder_button.setToolTip("Open the folder of your own parts")
        self._folder_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(row(self.chooser, self._folder_button), self.list, self.note, margin=4))

        self._is_stale, self._refresh_soon = True, debounced(self, self.refresh)
        self.chooser.edited.connect(lambda update, _: self.show_shelf(update(None)))
        self._folder_button.clicked.connect(self._open_folder)
        self.thumbnails.ready.connect(self._show_picture)
        at_rest = debounced(self, self.refresh, _REST_MILLISECONDS)
        self._document.changed.connect(lambda _: at_rest() if self.shelf == "level" else None)
        interaction.tool_changed.connect(self._follow_tool)

    def show_shelf(self, shelf: str) -> None:
        self.shelf = shelf
        self.refresh()

    def save_part(self, copy: Group) -> None:
        """It takes the place of the file that holds this part already, and of no other."""
        folder, level = own_parts_folder(), part_level(self._document, copy)
        make_folder(folder)
        stem = re.sub(r"[^\w -]+", "_", copy.stem)[:60].strip() or "Part"
        files = (folder / f"{name}.json" for name in chain([stem], unused_names(stem, ())))
        file = next(
            each
            for each in files
            if not each.exists() or f'"part": "{copy.part}"' in each.read_text("utf-8", "replace")
        )
        export_level(level, file, WriteOptions(copy_textures=True, all_layers=True, force=True))
        self._workspace.said.emit(f"Saved {file}")
        reveal(self)
        self.show_shelf("own")

    def paintEvent(self, event: QPaintEvent) -> None:
        """A dock that comes out from behind another's tab gets no show event."""
        if self._is_stale:
            self._refresh_soon()

    def refresh(self) -> None:
        self.chooser.show_value(self.shelf)
        self._folder_button.setIcon(theme.icon("folder-open-outline"))
        self._is_stale = self.visibleRegion().isEmpty()
        if self._is_stale:
            return
        entries = self._level_parts() if self.shelf == "level" else self._files()
        self.note.setText("Drag one into a view, or click it and then the level." if entries else _IF_EMPTY[self.shelf])
        shown: list[object] = [(*entry, entry[1].stat().st_mtime_ns if entry[1].exists() else 0) for entry in entries]
        if shown == self._shown:
            return
        self._shown, blank = shown, QPixmap(_PICTURE)
        blank.fill(Qt.GlobalColor.transparent)
        self.list.clear()
        for title, file, part, tip in entries:
            item = QListWidgetItem(QIcon(blank), title, self.list)
            item.setData(_FILE, str(file))
            item.setData(_PART, part)
            item.setToolTip(theme.plain_tip(tip))
        self.thumbnails.fetch([file for _, file, _, _ in entries])

    def _files(self) -> list[tuple[str, Path, str, str]]:
        folder = own_parts_folder() if self.shelf == "own" else SHIPPED_PARTS
        files = islice((file for file in files_in(folder, 1) if file.suffix.lower() == ".json"), _MAX_LISTED)
        return [(title := file.stem.replace("_", " ").capitalize(), file, "", title) for file in files]

    def _level_parts(self) -> list[tuple[str, Path, str, str]]:
        """Another process draws the pictures, so each part is written to a file for it."""
        tree, entries = self._document.groups, []
        for part, ids in islice(((part, ids) for part, ids in tree.copies.items() if ids), _MAX_LISTED):
            file = state_folder("part-pictures") / f"{hashlib.sha256(part.encode()).hexdigest()[:16]}.json"
            with suppress(OSError, LevelError):  # It then has no picture.
                make_folder(file.parent)
                if self._written.get(part) != (level := part_level(self._document, tree[ids[0]])):
                    save(level, file)
                    self._written[part] = level
            title = tree[ids[0]].stem
            entries.append((title, file, part, f"{title}: {counted(len(ids), 'copy', 'copies')}"))
        return sorted(entries)

    def _show_picture(self, file: Path, picture: QPixmap) -> None:
        for item in map(self.list.item, range(self.list.count())):
            if item.data(_FILE) == str(file):
                item.setIcon(QIcon(picture))

    def _choose(self, item: QListWidgetItem) -> bool:
        document, chosen = self._document, None
        with errors_shown(self):
            if not item.data(_PART):
                chosen = read_part(Path(item.data(_FILE)), document.folder)
            elif ids := document.groups.copies.get(item.data(_PART)):
                chosen = part_level(document, document.groups[ids[0]])
        if chosen:
            self._workspace.part = chosen
            self._interaction.use("part")
        return chosen is not None

    def _follow_tool(self) -> None:
        if self._interaction.tool_name == "part":
            reveal(self)
        else:
            self.list.clearSelection()

    def _open_folder(self) -> None:
        with errors_shown(self):
            make_folder(own_parts_folder())
            QDesktopServices.openUrl(QUrl.fromLocalFile(own_parts_folder()))
