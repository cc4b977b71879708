"""The colour panel: the current colour and texture, a palette, the level's own colours, and textures."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QToolTip, QWidget

from leveleditor.editing.edit import Change, Edit
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.operations.appearance import has_image, painted, with_finish
from leveleditor.formats.images import builtin_textures, decode, file_of, placeholder_tint
from leveleditor.model.presets import is_picture
from leveleditor.model.roles import BUILTIN
from leveleditor.model.shapes import LevelObject, Marker, back_side
from leveleditor.model.words import described
from leveleditor.ui.commands import Action, MenuEntries
from leveleditor.ui.tools.textures import TextureBrowser
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import column, debounced, label, row
from leveleditor.ui.widgets.editors import ColorEditor, Update, ValuesBeforeGesture
from leveleditor.ui.widgets.handlers import safe_handlers

_COLUMNS = 12
# It stands in the strip of textures for the button that opens the browser. No path has this character.
MORE_TEXTURES = "\0"
# These are in pixels.
_MARGIN, _ROW_HEIGHT = 6, 20
# fmt: off
PALETTE = (
    "#e5484d", "#f5862c", "#f2c230", "#8fc73e", "#30b565", "#2cc5b4",
    "#35a7e8", "#3e6bfa", "#8a5ce0", "#d457c4", "#ffffff", "#b4b4b4",
    "#eba9a4", "#f2c59b", "#efe0a3", "#c6dca0", "#a3d6b4", "#a0d8d0",
    "#a9cde6", "#aab9ec", "#c3b5e4", "#e3b3d9", "#cdbfa6", "#6f7885",
    "#8f3a36", "#a0562b", "#8d7433", "#5a7238", "#35664a", "#2d6a68",
    "#33607f", "#374785", "#56427f", "#7a3c6e", "#5c4636", "#24272d",
)
# fmt: on


@safe_handlers
class Swatches(QWidget):
    chosen = Signal(str)
    right_clicked = Signal(str)

    def __init__(self, colors: Sequence[str], rows: int) -> None:
        super().__init__()
        self.colors, self.current = colors, ""
        self.setFixedHeight(rows * _ROW_HEIGHT)

    def cell(self, place: int) -> QRect:
        width = self.width() / _COLUMNS
        return QRectF(place % _COLUMNS * width, place // _COLUMNS * _ROW_HEIGHT, width, _ROW_HEIGHT).toRect()

    def brush(self, color: str, cell: QRect) -> QBrush:
        return QBrush(QColor(color))

    def tip(self, color: str) -> str:
        return f"{color}\nClick: paint the selection, and draw in it\nRight-click: select by this colour"

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for place, color in enumerate(self.colors):
                is_current = color == self.current
                painter.setPen(
                    QPen(QColor(theme.current().text if is_current else "#40000000"), 2 if is_current else 1)
                )
                painter.setBrush(self.brush(color, self.cell(place)))
                painter.drawRoundedRect(QRectF(self.cell(place)).adjusted(1.5, 1.5, -1.5, -1.5), 3, 3)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent | QMouseEvent):
            spot = event.pos() if isinstance(event, QHelpEvent) else event.position().toPoint()
            color = next((each for place, each in enumerate(self.colors) if self.cell(place).contains(spot)), None)
            if color is not None and isinstance(event, QHelpEvent):
                QToolTip.showText(event.globalPos(), theme.plain_tip(self.tip(color)), self)
                return True
            if color is not None and isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
                (self.right_clicked if event.button() == Qt.MouseButton.RightButton else self.chosen).emit(color)
                return True
        return super().event(event)


class TextureSwatches(Swatches):
    """No texture, the built-in surfaces, the level's own tiled images, and a way to all others."""

    def __init__(self, folder: Callable[[], Path]) -> None:
        super().__init__((), 1)
        self._folder = folder

    def show_textures(self, images: Sequence[str], current: str) -> None:
        surfaces = [name for name in builtin_textures() if not is_picture(name)]
        listed = dict.fromkeys(["", *surfaces, current, *sorted(images)])
        self.colors, self.current = [*list(listed)[: 2 * _COLUMNS - 1], MORE_TEXTURES], current
        self.setFixedHeight(math.ceil(len(self.colors) / _COLUMNS) * _ROW_HEIGHT)
        self.update()

    def brush(self, color: str, cell: QRect) -> QBrush:
        icon = {"": "cancel", MORE_TEXTURES: "dots-horizontal"}.get(color)
        picture = theme.icon(icon).pixmap(QSize(32, 32), 1) if icon else _small_picture(color, self._folder())
        brush = QBrush(picture)
        brush.setTransform(
            QTransform(cell.width() / picture.width(), 0, 0, cell.height() / picture.height(), cell.x(), cell.y())
        )
        return brush

    def tip(self, color: str) -> str:
        name = {"": "No texture", MORE_TEXTURES: "Other textures…"}.get(color, color.removeprefix(BUILTIN))
        return f"{name}\nClick: put it on the selection, and draw with it"


@lru_cache(maxsize=64)
def _small_picture(texture: str, folder: Path) -> QImage:
    image = decode(file_of(texture, folder), 64) or Image.new("RGBA", (1, 1), placeholder_tint(texture))
    if texture.startswith(BUILTIN):  # These are pale, since a colour tints them, and would be all alike at this size.
        corner = image.convert("L").crop((0, 0, image.width // 2, image.height // 2))
        image = ImageOps.autocontrast(corner).point(lambda value: 70 + value * 0.6).convert("RGBA")
    return QImage(image.tobytes(), *image.size, QImage.Format.Format_RGBA8888).copy()


class ColorPanel(QWidget):
    def __init__(self, interaction: Interaction) -> None:
        super().__init__()
        workspace = interaction.workspace
        self._interaction, self._workspace, self._document = interaction, workspace, workspace.document
        self._images: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()
        self._originals: ValuesBeforeGesture[tuple[list[LevelObject], str | None]] = ValuesBeforeGesture()
        self.editor = ColorEditor()
        self.editor.setToolTip("The current colour: type any CSS colour, or click the swatch for the picker")
        self.standard, self.own = Swatches(PALETTE, len(PALETTE) // _COLUMNS), Swatches((), 2)
        self._own_title = label(style="faint")
        self.textures = TextureSwatches(lambda: self._document.folder)
        self.textures.chosen.connect(self._choose_texture)
        current = row(label("Current"), self.editor, spacing=8)
        self.setLayout(column(current, self.standard, self.textures, self._own_title, self.own, None, margin=_MARGIN))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.editor.edited.connect(self._edited)
        for swatches in (self.standard, self.own):
            swatches.chosen.connect(lambda color: self._edited(lambda _: color, None))
            swatches.right_clicked.connect(lambda color: workspace.select_looks([color]))
        self._later = debounced(self, self._refresh)
        self._document.changed.connect(self._count)
        workspace.options_changed.connect(self._later)
        workspace.storeys.changed.connect(self._later)

    def height_to_palette(self) -> int:
        """Returns the height that is enough for the current colour and the standard ones."""
        return self.editor.sizeHint().height() + self.standard.height() + 3 * _MARGIN

    def _edited(self, update: Update | None, gesture: Hashable | None) -> None:
        """Paints the selection, and makes the colour the current one. An update of None reverts the gesture."""
        workspace = self._workspace
        originals, before = self._originals.of(gesture, lambda: (self._painted_objects(), workspace.options.color))
        color = update(None) if update else before
        workspace.set_options(color=color)
        objects = painted(originals, color) if update and color else originals
        self._document.apply(Edit(objects), f"Paint {described(objects)}", gesture=gesture)
        if update and (covered := [item for item in originals if item.texture and has_image(item)]):
            workspace.said.emit(
                f"An image would hide the paint, so it came off: {described(covered)}. Undo puts it back."
            )
        elif update and any(item.key_names for item in originals):
            workspace.said.emit("Paint changes only the look. What opens what is set in the inspector.")

    def _painted_objects(self) -> list[LevelObject]:
        """While a tool draws, what it drew last is selected, but a colour is meant for what it will draw next."""
        return self._document.selected if self._interaction.tool.selects else []

    def browse_textures(self) -> None:
        browser = TextureBrowser(self.window(), self._workspace, self._workspace.options.texture or None)
        browser.chosen.connect(lambda texture: self._choose_texture(texture or ""))
        browser.open()

    def _choose_texture(self, texture: str) -> None:
        if texture == MORE_TEXTURES:
            self.browse_textures()
            return
        self._workspace.set_options(texture=texture)
        objects = [with_finish(item, None, texture) for item in self._painted_objects()]
        self._document.apply(Edit(objects), f"Texture {described(objects)}")

    def _count(self, change: Change) -> None:
        if change.reset:
            self._counts.clear()
            self._images.clear()
        if change.touches(["texture"]):
            for objects, count in ((change.old, self._images.subtract), (change.new, self._images.update)):
                count([item.texture for item in objects if item.texture_size and item.texture and has_image(item)])
        if change.touches(["color", "texture", "back"]):
            self._counts.subtract(_plain_colors(change.old))
            self._counts.update(_plain_colors(change.new))
            self._later()

    def _refresh(self) -> None:
        commonest = [color for color, count in self._counts.most_common(2 * _COLUMNS) if count > 0]
        # They are sorted by hue, so that a swatch stays where it is while the counts change.
        self.own.colors = sorted(commonest, key=lambda color: (QColor(color).hsvHue(), color))
        self._own_title.setText("In this level" if self.own.colors else "")
        self.editor.show_value(self._workspace.wall_color)
        chosen, usual = self._workspace.options.texture, self._workspace.storeys.wall_paint.texture
        self.textures.show_textures(list(+self._images), usual or "" if chosen is None else chosen)
        for swatches in (self.standard, self.own):
            swatches.current = self._workspace.wall_color
            swatches.update()


def _plain_colors(objects: Sequence[LevelObject]) -> Counter[str]:
    """Counts colours, without those of markers and of objects that an image covers."""
    fronts = [item.color for item in objects if type(item) is not Marker and not (item.texture and has_image(item))]
    return Counter(fronts + [item.back.color for item in objects if item.back and not has_image(back_side(item))])


def color_actions(panel: ColorPanel) -> MenuEntries:
    # fmt: off
    return [
        Action("choose_color", "Choose Colour…", "Pick the current colour, and paint the selection in it",
            panel.editor.choose, "Ctrl+K", "palette-outline", context=True, after="add_to_group"),
        Action("choose_texture", "Choose Texture…", "Pick the current texture, and put it on the selection",
            panel.browse_textures, "Ctrl+Shift+K", "texture", after="choose_color", aliases="material image picture"),
    ]
    # fmt: on
