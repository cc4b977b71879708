"""The texture browser: built-in textures, those that the level uses, and the images near its file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QLineEdit, QListView, QListWidget, QListWidgetItem, QPushButton, QWidget

from leveleditor.editing.workspace import Workspace
from leveleditor.formats import images
from leveleditor.formats.disk import files_in
from leveleditor.formats.texture_paths import texture_for
from leveleditor.model.presets import is_picture
from leveleditor.model.roles import BUILTIN
from leveleditor.ui.widgets.basics import column, ok_and_cancel, row
from leveleditor.ui.widgets.dialogs import Dialog, FileDialog
from leveleditor.ui.widgets.theme import icon, plain_tip

_THUMBNAIL_PIXELS = 84
_TEXTURE = Qt.ItemDataRole.UserRole
# Looking for images stops here, in case the level lies in a folder such as the user's home.
_MAX_IMAGES, _MAX_FILES, _MAX_FOLDER_DEPTH = 400, 10_000, 2


def _images_under(top: Path) -> Iterator[Path]:
    files = islice(files_in(top, _MAX_FOLDER_DEPTH), _MAX_FILES)
    return (file for file in files if file.name.lower().endswith(images.IMAGE_SUFFIXES))


class TextureBrowser(Dialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, workspace: Workspace, current: str | None) -> None:
        super().__init__(parent, "Choose a Texture")
        document, self._home = workspace.document, workspace.home
        self._folder = document.folder
        # It is made from a pixmap, because a font icon turns white when it is selected.
        self._blank = QIcon(
            icon("image-off-outline").pixmap(QSize(_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS), self.devicePixelRatioF())
        )
        self._waiting: list[QListWidgetItem] = []
        self._listed: dict[str | None, QListWidgetItem] = {}
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.list = QListWidget()
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setIconSize(QSize(_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS))
        self.list.setGridSize(QSize(_THUMBNAIL_PIXELS + 26, _THUMBNAIL_PIXELS + 30))
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        other = QPushButton("Other Images…", autoDefault=False)
        other.setToolTip("Add images from anywhere to this list")
        self.setLayout(column(self.search, self.list, row(other, None, ok_and_cancel(self, "Use")), margin=8))
        self.resize(710, 480)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_next)
        used = sorted({item.texture for item in document.objects.values() if item.texture})
        near = (
            texture_for(file, self._folder)
            for file in islice(_images_under(self._home) if self._home else (), _MAX_IMAGES)
        )
        for texture in (None, *sorted(images.builtin_textures(), key=is_picture), *used, *near):
            self._add(texture)
        self.list.setCurrentItem(self._add(current))
        self.search.textChanged.connect(self._filter)
        self.list.itemDoubleClicked.connect(self.accept)
        other.clicked.connect(self._browse)

    def accept(self) -> None:
        self.chosen.emit(self.list.currentItem().data(_TEXTURE))
        super().accept()

    def _add(self, texture: str | None) -> QListWidgetItem:
        if texture not in self._listed:
            title = PurePosixPath(texture.removeprefix(BUILTIN)).name if texture else "None"
            item = self._listed[texture] = QListWidgetItem(self._blank, title, self.list)
            item.setData(_TEXTURE, texture)
            item.setToolTip(plain_tip(texture or "No texture"))
            if texture:
                self._waiting.append(item)
                self._timer.start()
        return self._listed[texture]

    def _draw_next(self) -> None:
        """Draws one thumbnail at a time, so that the dialog stays responsive while large images are read."""
        if not self._waiting:
            self._timer.stop()
            return
        item = self._waiting.pop(0)
        texture, ratio = item.data(_TEXTURE), self.devicePixelRatioF()
        side = round(_THUMBNAIL_PIXELS * ratio)
        image, thumbnail = images.decode(images.file_of(texture, self._folder), side), QPixmap(side, side)
        thumbnail.fill(QColor("#50808080" if image else images.placeholder_tint(texture)))
        with QPainter(thumbnail) as painter:
            if image:
                picture = QImage(image.tobytes(), *image.size, QImage.Format.Format_RGBA8888).copy()
                picture = picture.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
                painter.drawImage((side - picture.width()) // 2, (side - picture.height()) // 2, picture)
            else:
                painter.setPen(QColor("black"))
                painter.drawText(thumbnail.rect(), Qt.AlignmentFlag.AlignCenter, "missing\nor broken")
        thumbnail.setDevicePixelRatio(ratio)
        item.setIcon(QIcon(thumbnail))

    def _filter(self, text: str) -> None:
        for texture, item in self._listed.items():
            item.setHidden(text.casefold() not in (texture or "none").casefold())
        first = next((item for item in self._listed.values() if not item.isHidden()), None)
        if first is not None and self.list.currentItem().isHidden():
            self.list.setCurrentItem(first)

    def _browse(self) -> None:
        kinds = " ".join("*" + suffix for suffix in images.IMAGE_SUFFIXES)
        dialog = FileDialog(self, "Images", str(self._home or ""), f"Images ({kinds})")
        dialog.setFileMode(FileDialog.FileMode.ExistingFiles)
        for file in dialog.chosen():
            self.search.clear()
            self.list.setCurrentItem(self._add(texture_for(file.resolve(), self._folder)))
