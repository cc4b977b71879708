"""The dialog for choosing files: the system's own, or else Qt's, dressed to match the window."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QHeaderView, QToolButton, QTreeView

from leveleditor.ui import theme
from leveleditor.ui.widgets.basics import transient

# Qt's own are black whatever the theme.
_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "format-list-bulleted",
}
_LEAST_WIDTH = 760


class FileDialog(QFileDialog):
    def chosen(self) -> list[Path]:
        """Runs the dialog; none if it is cancelled."""
        files: list[Path] = []
        self.accepted.connect(lambda: files.extend(map(Path, self.selectedFiles())))
        transient(self).exec()
        return files

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        for name, icon in _ICONS.items():
            if button := self.findChild(QToolButton, name):
                button.setIcon(theme.icon(icon))
        if details := self.findChild(QTreeView, "treeView"):
            details.header().setStretchLastSection(False)
            details.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            details.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.resize(max(self.width(), min(_LEAST_WIDTH, self.screen().availableGeometry().width())), self.height())
