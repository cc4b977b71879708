"""The welcome page: samples as pictures, ways to begin, and recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPalette, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QFrame,
    QGridLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QWidget,
)

from leveleditor.ui.commands import Commands
from leveleditor.ui.files.files import Files
from leveleditor.ui.files.opening import samples, templates
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.thumbnails import Thumbnails
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import column, label, row, widget_with
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.theme import application_icon

# These are in pixels.
_PICTURE = QSize(208, 117)
_PADDING = 4
_ICON = 16
_ROUNDING = 4
_CARDS_ACROSS = 3
_MAX_RECENT = 4
_BEGINNINGS = {
    "new": "Empty level",
    "generate": "Generate a maze…",
    "open": "Open…",
    "manual": "Manual",
    "key_sheet": "Key sheet",
}
_STYLE = "QScrollArea {{ border: 1px solid {faint}; }} QLabel#title {{ font-size: 17px; font-weight: bold; }}"


@safe_handlers
class _Choice(QAbstractButton):
    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self.title = title
        self.setAccessibleName(title)
        self.setToolTip(theme.plain_tip(tip) if tip else "")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            if self.underMouse():
                painter.fillPath(_rounded(self.rect()), QColor("#50" + theme.current().accent[1:]))
            self._paint(painter, self.rect().adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING))

    def _paint(self, painter: QPainter, inside: QRect) -> None:
        raise NotImplementedError

    def _write(self, painter: QPainter, box: QRect, text: str, color: str, align: Qt.AlignmentFlag) -> int:
        """Returns the width that the text took."""
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        painter.setPen(QColor(color))
        painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, text)
        return self.fontMetrics().horizontalAdvance(text)


class Card(_Choice):
    """A picture with a caption."""

    picture: QPixmap | None = None

    def show_picture(self, picture: QPixmap | None) -> None:
        self.picture = picture
        self.update()

    def sizeHint(self) -> QSize:
        return _PICTURE + QSize(2 * _PADDING, 3 * _PADDING + self.fontMetrics().height())

    def _paint(self, painter: QPainter, inside: QRect) -> None:
        colors, frame = theme.current(), QRect(inside.topLeft(), _PICTURE)
        caption = inside.adjusted(0, _PICTURE.height() + _PADDING, 0, 0)
        self._write(painter, caption, self.title, colors.text, Qt.AlignmentFlag.AlignLeft)
        painter.setClipPath(_rounded(frame))
        if self.picture is None:
            painter.fillRect(frame, QColor(colors.window))
            theme.icon("image-outline", colors.border).paint(painter, frame.adjusted(0, 28, 0, -28))
        else:
            size, mode = _PICTURE * self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            painter.drawPixmap(frame, self.picture.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode))


class Link(_Choice):
    """Shows an icon, a title and a faint remark, on one line."""

    def __init__(self, title: str, icon: str, tip: str, remark: str = "") -> None:
        super().__init__(title, tip)
        self._icon, self.remark = icon, remark

    def sizeHint(self) -> QSize:
        return QSize(_ICON + 2 * _PADDING, max(self.fontMetrics().height(), _ICON) + 2 * _PADDING)

    def _paint(self, painter: QPainter, inside: QRect) -> None:
        colors = theme.current()
        theme.icon(self._icon, colors.link).paint(painter, QRect(inside.topLeft(), QSize(_ICON, inside.height())))
        words = inside.adjusted(_ICON + 6, 0, 0, 0)
        taken = self._write(painter, words, self.title, colors.text, Qt.AlignmentFlag.AlignLeft)
        self._write(painter, words.adjusted(taken + 8, 0, 0, 0), self.remark, colors.faint, Qt.AlignmentFlag.AlignLeft)


def _rounded(box: QRect) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(box, _ROUNDING, _ROUNDING)
    return path


class Page(QScrollArea):
    """It scrolls only in a window too small for it."""

    # A button was clicked, and its command is about to run.
    chosen = Signal()

    def __init__(
        self, window: QWidget, views: QWidget, files: Files, commands: Commands, preferences: Preferences
    ) -> None:
        """It floats in the window, centred over the views."""
        super().__init__(window)
        self._views, self._files, self._commands, self._preferences = views, files, commands, preferences
        self.buttons: dict[str, QAbstractButton] = {}
        self._cards: dict[Path, Card] = {}
        self._pictures: dict[Path, QPixmap] = {}
        self.thumbnails = Thumbnails(self)
        self.thumbnails.ready.connect(self._show_picture)
        self.setAccessibleName("Welcome")
        self.setFrameShape(QFrame.Shape.Box)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.thumbnails.fetch([sample.path for sample in samples()])

    def present(self) -> None:
        """Rebuilds the page, because the recent files, the keys and the theme may all have changed."""
        self.buttons.clear()
        self.setStyleSheet(_STYLE.format(**theme.current()._asdict()))
        lists = QGridLayout()
        lists.setHorizontalSpacing(12)
        for place, part in enumerate((self._beginnings(), self._templates(), self._recent())):
            lists.addLayout(part, 0, place)
            lists.setColumnStretch(place, 1)
        content = widget_with(column(self._head(), self._samples(), lists, self._foot(), margin=14, spacing=6))
        content.setBackgroundRole(QPalette.ColorRole.Base)
        self.setWidget(content)
        self.place()
        self.show()
        self.raise_()

    def place(self) -> None:
        window, content = self.window(), self.widget()
        assert content is not None
        size = (content.size() + QSize(2, 2) * self.frameWidth()).boundedTo(window.size())
        box = QRect(window.rect().topLeft(), size)
        box.moveCenter(self._views.mapTo(window, self._views.rect().center()))
        box.moveLeft(max(min(box.left(), window.width() - size.width()), 0))
        box.moveTop(max(min(box.top(), window.height() - size.height()), 0))
        self.setGeometry(box)

    def _head(self) -> QLayout:
        logo = label()
        logo.setPixmap(application_icon().pixmap(QSize(40, 40), self.devicePixelRatioF()))
        words = "Build a 3D maze, have it proved, and walk it"
        keys = self._commands.keys_of("play")
        names = column(label("leveleditor", "title"), label(words + f" with {keys}." if keys else words + ".", "faint"))
        names.setSpacing(0)
        close = self._offer("Close", Link("", "close", "Close; Esc or a click beside it does too"), lambda: None)
        close.setAccessibleName("Close")
        record = self._commands.records["play_game"]
        game = QPushButton(theme.icon(record.icon), " Play the sample game")
        game.setToolTip(theme.plain_tip(record.tip))
        game.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._offer(record.title, game, self._commands["play_game"].trigger)
        return row(logo, names, None, game, column(close, None), spacing=10)

    def _samples(self) -> QLayout:
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, sample in enumerate(samples()):
            card = self._cards[sample.path] = Card(sample.title, sample.description)
            card.show_picture(self._pictures.get(sample.path))
            self._offer(sample.title, card, partial(self._files.open_sample, sample.path))
            grid.addWidget(card, *divmod(place, _CARDS_ACROSS))
        return column(_heading("Samples"), grid)

    def _beginnings(self) -> QLayout:
        commands = self._commands
        links = []
        for name, title in _BEGINNINGS.items():
            record = commands.records[name]
            link = Link(title, record.icon, record.tip, commands.keys_of(name))
            links.append(self._offer(title, link, self._generate if name == "generate" else commands[name].trigger))
        return column(_heading("Begin"), *links, None, spacing=0)

    def _generate(self) -> None:
        """Starts a new level first, or the maze would take the name, the sky and the rules of the open one."""
        if self._files.new():
            self._commands["generate"].trigger()

    def _templates(self) -> QLayout:
        begin = self._files.new_from
        links = [
            self._offer(each.title, Link(each.title, "file-plus-outline", each.description), partial(begin, each.path))
            for each in templates()
        ]
        return column(_heading("New from a template"), *links, None, spacing=0)

    def _recent(self) -> QLayout:
        files = self._files
        links: list[QWidget] = [
            self._offer(str(path), Link(path.name, "history", str(path), path.parent.name), partial(files.open, path))
            for path in files.recent[:_MAX_RECENT]
        ]
        nothing = label("The files that you open and save will be here.", "faint", wraps=True)
        nothing.setContentsMargins(4, 4, 4, 4)
        return column(_heading("Recent"), *(links or [nothing]), None, spacing=0)

    def _foot(self) -> QLayout:
        self.greets = QCheckBox("Show this at the start")
        self.greets.setChecked(self._preferences.get("welcome", True))
        self.greets.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.greets.toggled.connect(partial(self._preferences.set, "welcome"))
        return row(self.greets, None, label("Esc closes it, and Help › Welcome brings it back", "faint"), margin=4)

    def _offer(self, name: str, button: QAbstractButton, command: Callable[[], object]) -> QAbstractButton:
        def chosen() -> None:
            self.chosen.emit()
            command()

        button.clicked.connect(chosen)
        self.buttons[name] = button
        return button

    def _show_picture(self, level: Path, picture: QPixmap) -> None:
        self._pictures[level] = picture
        if card := self._cards.get(level):
            card.show_picture(picture)


def _heading(text: str) -> QWidget:
    heading = label(text, "heading")
    heading.setIndent(4)
    return heading
