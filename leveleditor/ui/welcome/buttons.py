"""The welcome's two kinds of button. They take no keys, and show their words as typed, shortened to fit."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton

from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.handlers import safe_handlers

_PICTURE = QSize(160, 90)
_PADDING = 4
_ICON = 16
_ROUNDING = 4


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
        """Gives the width that the text took."""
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
    """One line: an icon, a title, and a faint remark in the room that is left."""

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
