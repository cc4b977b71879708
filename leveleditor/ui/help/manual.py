"""Shows the manual's Markdown pages in a window."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QKeySequence, QShortcut, QTextBlock, QTextCursor, QTextTable
from PySide6.QtWidgets import QLineEdit, QPushButton, QTextBrowser, QWidget

from leveleditor.locations import MANUAL
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import column, row
from leveleditor.ui.widgets.dialogs import Dialog

_CONTENTS = QUrl("index.md")
# In pixels.
_SIZE, _PICTURE_WIDTH, _MARGIN = (920, 680), 820, 24


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """The layout asks for each picture as it measures it, so the picture gets the room that it needs."""
        picture, ratio = QImage(str(MANUAL / QUrl(name).path())), self.devicePixelRatioF()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        self.document().addResource(kind, QUrl(name), picture)
        return picture


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Manual")
        self.browser = _Browser(openLinks=False)
        self.browser.anchorClicked.connect(self.go_to)
        self.back, self.contents = QPushButton("Back", autoDefault=False), QPushButton("Contents", autoDefault=False)
        self.back.clicked.connect(self._go_back)
        self.contents.clicked.connect(lambda: self.go_to(_CONTENTS))
        self.search = QLineEdit(placeholderText="Find on this page", clearButtonEnabled=True)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self, self.search.setFocus)
        # Each page that was seen, with how far it was scrolled when it was left.
        self._history: list[tuple[Path, int]] = []
        self.page = MANUAL / _CONTENTS.path()
        self.setLayout(column(row(self.back, self.contents, None, self.search, spacing=6), self.browser, margin=8))
        self.resize(*_SIZE)
        self._show(self.page)

    def go_to(self, link: QUrl) -> None:
        page = MANUAL / link.path() if link.path() else self.page
        if page.suffix != ".md" or not page.is_file():
            return
        self._history.append((self.page, self.browser.verticalScrollBar().value()))
        self._show(page)
        for block in self._blocks():
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment():
                top = self.browser.document().documentLayout().blockBoundingRect(block).top()
                self.browser.verticalScrollBar().setValue(round(top))

    def _go_back(self) -> None:
        page, scrolled = self._history.pop()
        self._show(page)
        self.browser.verticalScrollBar().setValue(scrolled)

    def _find(self) -> None:
        if not self.browser.find(self.search.text()):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())

    def _blocks(self) -> list[QTextBlock]:
        document = self.browser.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]

    def _show(self, page: Path) -> None:
        self.page, document = page, self.browser.document()
        document.setMarkdown(page.read_text("utf-8"))
        document.setDocumentMargin(_MARGIN)
        self._space_out()
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)  # The view scrolls to the cursor when it is shown.
        document.pageCount()  # This lays the whole page out, so that it can be scrolled at once.
        self.browser.verticalScrollBar().setValue(0)
        self.back.setEnabled(bool(self._history))

    def _space_out(self) -> None:
        for block in self._blocks():
            if (style := block.blockFormat()).headingLevel() > 1:
                style.setTopMargin(_MARGIN)
                style.setBottomMargin(_MARGIN / 4)
                QTextCursor(block).setBlockFormat(style)
        for frame in self.browser.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                table = frame.format()
                table.setCellPadding(5)
                table.setBorderBrush(QColor(theme.current().border))
                table.setBottomMargin(_MARGIN / 2)
                frame.setFormat(table)


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
