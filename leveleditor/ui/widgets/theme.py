"""The light and dark themes, and icons to match.

The icons come from the Material Design font that QtAwesome ships. QtAwesome itself is not imported: it would load
QtPy and eleven other fonts, which adds about 0.2 s of CPU time to every launch.
"""

import html
import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from leveleditor.locations import RESOURCES

Role = QPalette.ColorRole
# The font's size is this share of an icon's height.
_FILL = 0.875
# The application's icon is rendered at these sizes in pixels, and a window manager chooses the nearest.
_SIZES = (16, 24, 32, 48, 64, 128)


class Theme(NamedTuple):
    window: str
    base: str
    button: str
    border: str
    text: str
    faint: str
    accent: str
    notice: str
    link: str


THEMES = {
    "dark": Theme("#272a30", "#1c1e23", "#30343b", "#41464f", "#dfe2e7", "#868d99", "#3574d4", "#4d4220", "#74a9f7"),
    "light": Theme("#eceef1", "#ffffff", "#f8f9fa", "#c4c9d1", "#22262c", "#737b88", "#2f6fd0", "#fff1c2", "#1f5fc0"),
}
_STYLE = """
QToolTip {{ background: {base}; color: {text}; border: 1px solid {border}; padding: 4px; }}
QToolBar {{ border: none; spacing: 2px; padding: 2px; }}
QToolBar::separator {{ background: {border}; width: 1px; height: 1px; margin: 4px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px; }}
QToolButton:hover {{ background: {button}; border-color: {border}; }}
QToolButton:checked {{ background: {tinted}; border-color: {accent}; }}
QLineEdit {{ background: {base}; border: 1px solid {border}; border-radius: 3px; padding: 2px 3px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QCheckBox::indicator, QTreeView::indicator {{
    width: 12px; height: 12px; background: {base}; border: 1px solid {faint}; border-radius: 3px; }}
QCheckBox::indicator:checked, QTreeView::indicator:checked {{
    background: {accent}; border-color: {accent}; image: url("{icons}/check.svg"); }}
QCheckBox::indicator:indeterminate, QTreeView::indicator:indeterminate {{
    background: {faint}; image: url("{icons}/mixed.svg"); }}
QToolBarExtension {{ background: #aab0ba; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QDockWidget::title {{ padding: 5px; background: {window}; }}
QTabBar::tab {{ padding: 5px 6px; border: none; border-top: 2px solid transparent; color: {faint}; }}
QTabBar::tab:selected {{ color: {text}; border-top-color: {accent}; }}
QAbstractItemView {{ border: none; }}
QComboBox QAbstractItemView {{ border: 1px solid {faint}; }}
QStatusBar::item {{ border: none; }}
QMenu {{ border: 1px solid {border}; }}
QLabel#heading {{ color: {faint}; font-weight: bold; padding-top: 7px; }}
QLabel#faint {{ color: {faint}; }}
QFrame#notice {{ background: {notice}; }}
"""
_current = THEMES["dark"]


def is_light() -> bool:
    return _current is THEMES["light"]


def current() -> Theme:
    return _current


def apply_theme(name: str) -> None:
    global _current
    theme, application = THEMES.get(name, THEMES["dark"]), QApplication.instance()
    assert isinstance(application, QApplication)
    if theme is _current and application.styleSheet():
        return
    _current = theme
    icon.cache_clear()
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    for color, roles in (
        (theme.base, (Role.Base, Role.ToolTipBase)),
        (theme.window, (Role.AlternateBase,)),
        (theme.text, (Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText)),
        (theme.faint, (Role.PlaceholderText,)),
        (theme.accent, (Role.Highlight, Role.Accent)),
        (theme.link, (Role.Link,)),
        ("#ffffff", (Role.HighlightedText,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.faint))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(
        _STYLE.format(**theme._asdict(), tinted="#60" + theme.accent[1:], icons=(RESOURCES / "icons").as_posix())
    )


@cache
def icon(name: str, color: str | None = None) -> QIcon:
    """Returns a Material Design icon, drawn from its font at whatever size and scale it is shown."""
    letter = chr(int(_font()[1][name], 16))
    return QIcon(_Glyph(letter, QColor(color or _current.text), QColor("#70" + _current.faint[1:])))


def legible(color: str) -> str:
    """Darkens or lightens a colour that would not show on a list's background."""
    given = QColor(color)
    least, most = (0, 150) if QColor(_current.base).lightness() > 128 else (105, 255)
    return QColor.fromHsl(given.hslHue(), given.hslSaturation(), min(max(given.lightness(), least), most)).name()


def plain_tip(text: str) -> str:
    """Qt takes a tooltip that looks like HTML for HTML; this one shows as typed."""
    return "<p style='white-space: pre-wrap'>" + html.escape(text) + "</p>"


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Returns the icon font's family, and the code of each icon, in hexadecimal."""
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    folder = Path(next(iter(package.submodule_search_locations)), "fonts")
    font, codes = (max(folder.glob(f"materialdesignicons6-webfont*.{ending}")) for ending in ("ttf", "json"))
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return next(iter(families), ""), json.loads(codes.read_bytes())


class _Glyph(QIconEngine):
    def __init__(self, letter: str, color: QColor, disabled: QColor) -> None:
        super().__init__()
        self._letter, self._color, self._disabled = letter, color, disabled

    def clone(self) -> QIconEngine:
        return _Glyph(self._letter, self._color, self._disabled)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_font()[0])
        font.setPixelSize(max(round(_FILL * rect.height()), 1))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(
            {QIcon.Mode.Disabled: self._disabled, QIcon.Mode.Selected: QColor("white")}.get(mode, self._color)
        )
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._letter)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


def application_icon() -> QIcon:
    drawing, icon = QIcon(str(RESOURCES / "icons" / "leveleditor.svg")), QIcon()
    for size in _SIZES:
        icon.addPixmap(drawing.pixmap(size, size))
    return icon
