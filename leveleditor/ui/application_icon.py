"""The icon of the editor's window, and of the game's."""

from PySide6.QtGui import QIcon

from leveleditor.locations import RESOURCES

# Window managers are handed pictures, and choose the nearest in size.
_SIZES = (16, 24, 32, 48, 64, 128)


def application_icon() -> QIcon:
    drawing, icon = QIcon(str(RESOURCES / "icons" / "leveleditor.svg")), QIcon()
    for size in _SIZES:
        icon.addPixmap(drawing.pixmap(size, size))
    return icon
