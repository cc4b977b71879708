"""A picture of the part of a storey that a view from above shows, and the cache that keeps it between paints."""

from collections.abc import Callable, Collection

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from leveleditor.editing.document import Document
from leveleditor.geometry.arrays import TOUCH, Bounds, Floats, Ints, ranges, vector
from leveleditor.geometry.index import shows_between
from leveleditor.geometry.projection import Projection
from leveleditor.model.roles import BADGED_ROLES
from leveleditor.ui.views.plan_painter import paint_objects, view_from_above
from leveleditor.ui.views.plan_symbols import DARK, Sheet

# With more objects than this in view, each is a few pixels, and its bounds draw it well enough.
MAX_IN_DETAIL = 5000
_SKETCH_COLOR = "#b9c2d0"
# A wall is less thick than this share of its height.
_THIN = 0.25


def _box_in_view(view: Projection, band: tuple[float, float]) -> Bounds:
    reach = vector([view.width, 0, view.height]) / 2 * view.pixel_size(view.eye) + 1
    low, high = view.eye - reach, view.eye + reach
    low[1], high[1] = band
    return low, high


def is_crowded(document: Document, view: Projection, band: tuple[float, float]) -> bool:
    """Returns whether there is too much in view to paint it in detail."""
    return len(document.index.in_box(*_box_in_view(view, band))) > MAX_IN_DETAIL


def slots_in_view(document: Document, view: Projection, band: tuple[float, float], without: Collection[str]) -> Ints:
    index = document.index
    slots = index.in_box(*_box_in_view(view, band))
    slots = slots[index.within_heights(slots, *band)]
    return slots[~np.isin(slots, index.slots_of(index.slots.keys() & without))] if without else slots


def slots_among(document: Document, ids: Collection[str], view: Projection, band: tuple[float, float]) -> Ints:
    """Returns the index slots of the given objects that are in view."""
    slots = np.sort(document.index.slots_of(ids))
    (low, high), (least, most) = document.index.bounds(slots), _box_in_view(view, band)
    return slots[np.all((low <= most + TOUCH) & (high >= least - TOUCH), axis=1) & shows_between(low, high, *band)]


def walls_and_pieces(document: Document, slots: Ints) -> tuple[Ints, Ints]:
    """Returns the slots of thin walls and of game pieces, which an image laid over the floor would hide."""
    low, high = document.index.bounds(slots)
    size = high - low
    thin = size[:, ::2].min(axis=1) < _THIN * size[:, 1]
    if len(slots) <= MAX_IN_DETAIL:  # Bounds do not tell a diagonal wall from a block.
        thin |= np.array(
            [item.shape == "rectangle" and not item.rotation[0] for item in document.in_slots(slots)], bool
        )
    pieces = [each for role in (*BADGED_ROLES, "door") for each in document.by_role.get(role, ())]
    is_piece = np.isin(slots, document.index.slots_of(pieces))
    return slots[thin & ~is_piece], slots[is_piece]


def paint_storey(
    painter: QPainter,
    document: Document,
    slots: Ints,
    view: Projection,
    floor: float,
    tint: str | None = None,
    sketched: bool = False,
    sheet: Sheet = DARK,
) -> None:
    """Very many objects are drawn only as their bounds. `sketched` forces that, to match the rest of a picture."""

    def in_detail(chosen: Ints) -> None:
        objects = document.in_slots(chosen[:MAX_IN_DETAIL])
        paint_objects(painter, objects, view, floor, document.pawn, document.folder, tint, sheet)

    if len(slots) <= MAX_IN_DETAIL and not sketched:
        in_detail(slots)
        return
    low, high = document.index.bounds(slots)
    standing = high[:, 1] > floor + document.pawn.step_height
    in_detail(slots[~standing])
    painter.drawImage(
        0, 0, _sketch(low[standing, ::2], high[standing, ::2], view, tint or sheet.legible(_SKETCH_COLOR))
    )
    ends = document.index.slots_of(item.id for item in document.with_role("start", "finish"))
    in_detail(ends[np.isin(ends, slots, kind="table")])


def _sketch(low: Floats, high: Floats, view: Projection, tint: str) -> QImage:
    """Fills rectangles in X and Z by scanlines in numpy, which is far faster than asking Qt for each."""
    width, height = int(view.width), int(view.height)
    scale = view.pixel_size(view.eye)
    # The nudge keeps a wall that lies just between two pixels on the same side as the view pans.
    corner = view.eye[::2] / scale - [view.width / 2 + 1e-6, view.height / 2 + 1e-6]
    (left, top), (right, bottom) = (
        np.clip(ends / scale - corner, 0, [width - 1, height - 1]).astype(np.int64).T for ends in (low, high)
    )
    counts = bottom - top + 1
    rows = ranges(top, counts) * (width + 1)
    edges = np.bincount(rows + np.repeat(left, counts), minlength=height * (width + 1))
    edges -= np.bincount(rows + np.repeat(right + 1, counts), minlength=height * (width + 1))
    covered = edges.reshape(height, width + 1).cumsum(axis=1)[:, :width]
    color = QColor(tint).rgb() & 0xFFFFFF
    pixels = (np.minimum(covered * 110, 255) << 24 | color).astype(np.uint32)
    return QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()


# An icon or a wide line shows this many pixels from where its object is.
_MARGIN = 20
# The picture slides only if the pan is within this of a whole number of pixels.
_WHOLE_PIXEL = 0.01


class CachedPicture:
    """When the view pans, the picture slides, and only its new edges are painted."""

    def __init__(self, paint: Callable[[QPainter, Projection], None], background: QColor | Qt.GlobalColor) -> None:
        self._paint, self.background = paint, background
        self._kept: tuple[object, Projection, QPixmap] | None = None

    def forget(self) -> None:
        self._kept = None

    def of(self, view: Projection, ratio: float, contents: object) -> QPixmap:
        """`contents` is whatever else the picture depends on."""
        scale = float(view.pixel_size(view.eye))
        key = f"{scale:.9g}", view.width, view.height, ratio, contents
        if self._kept is not None and self._kept[0] == key:
            _, before, picture = self._kept
            shift = (before.eye - view.eye)[::2] / scale * ratio
            if np.abs(shift - shift.round()).max() < _WHOLE_PIXEL and (np.abs(shift) < picture.size().toTuple()).all():
                right, down = map(int, shift.round())
                picture.scroll(right, down, picture.rect())
                whole = picture.rect()
                beside = whole.translated(right + (-1 if right > 0 else 1) * whole.width(), 0)
                beyond = whole.translated(0, down + (-1 if down > 0 else 1) * whole.height())
                for part in (whole & beside, whole & beyond):
                    if not part.isEmpty():
                        self._paint_part(picture, part, view)
                self._kept = key, view, picture
                return picture
        picture = QPixmap(round(view.width * ratio), round(view.height * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(self.background)
        self._paint_part(picture, picture.rect(), view)
        self._kept = key, view, picture
        return picture

    def _paint_part(self, picture: QPixmap, part: QRect, view: Projection) -> None:
        """`part` is in the picture's own pixels."""
        ratio, scale = picture.devicePixelRatio(), float(view.pixel_size(view.eye))
        shown = QRectF(*(each / ratio for each in (part.x(), part.y(), part.width(), part.height())))
        area = shown.toAlignedRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toRectF()
        offset = vector([area.center().x() - view.width / 2, 0, area.center().y() - view.height / 2])
        x, _, z = view.eye + offset * scale
        with QPainter(picture) as painter:
            painter.setClipRect(shown)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(shown, self.background)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(area.topLeft())
            self._paint(painter, view_from_above(x, z, area.width(), area.height(), scale))
