"""Paints objects as seen from above. The plan, the minimap and the generator's preview share it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from leveleditor.editing.building.wall import Wall, wall_of
from leveleditor.editing.edit import with_field
from leveleditor.editing.marks import Dots, Fill, Lines, Mark
from leveleditor.formats.images import builtin_textures, overall_color
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import Floats, true_runs, vector
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.floors import SLACK
from leveleditor.geometry.outlines import shadows
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.presets import mixed, paint_of
from leveleditor.model.roles import BADGED_ROLES, BUILTIN
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject, Marker
from leveleditor.model.words import kind_of
from leveleditor.ui.views.plan_symbols import DARK, Sheet, Symbols

# The eye is this many metres up, so that all of any level is in front of it.
_EYE_HEIGHT = 2e6
_ICON_METRES = 0.9
# In pawn heights. What is sunk deeper than this is drawn no fainter.
_FAINTEST_RISE = -0.3
_INK = "#14171a"
# These are measured in radii of their dot, and match what dot.frag draws.
_SYMBOL_STROKES = {
    "plain": np.zeros((0, 2, 2)),
    "cross": np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]]) * 0.31,
    "text": np.array([[[-0.36, y], [0.36, y]] for y in (-0.32, 0, 0.32)]),
}


def view_from_above(x: float, z: float, width: float, height: float, metres_per_pixel: float) -> Projection:
    axes, span = rotation.matrix((-90, 0, 0)), metres_per_pixel * max(height, 1)
    return Projection(vector([x, _EYE_HEIGHT, z]), axes, max(width, 1), max(height, 1), span=span, near=0)


@lru_cache(maxsize=4096)
def qcolor(color: str) -> QColor:
    """Reads #rrggbb or #rrggbbaa. Qt's own format has the alpha first."""
    return QColor("#" + color[7:] + color[1:7])


def _pen(color: QColor, width: float, dashed: bool = False, cap: Qt.PenCapStyle = Qt.PenCapStyle.SquareCap) -> QPen:
    return QPen(color, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine, cap)


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def _lines(segments: Floats) -> list[QLineF]:
    return [QLineF(*ends) for ends in segments.reshape(-1, 4).tolist()]


def _outlines(volumes: Volumes, view: Projection) -> tuple[Floats, Floats, Floats]:
    """Returns the six corners of each box's outline from above, its area and its longest diagonal, in pixels."""
    corners, area, spine = shadows(volumes)
    middle, pixel = view.project(volumes.centre)[:, None], view.pixel_size(view.eye)
    return corners / pixel + middle, area / pixel**2, spine / pixel + middle


def paint_objects(
    painter: QPainter,
    objects: Sequence[LevelObject],
    view: Projection,
    floor: float,
    pawn: Pawn,
    folder: Path | None,
    tint: str | None = None,
    sheet: Sheet = DARK,
) -> None:
    """Paints floors faint, other things stronger the higher they stand, walls solid, and game pieces as icons.

    With a `tint`, they are only outlined in it.
    """
    scale = 1 / float(view.pixel_size(view.eye))
    # A wall that only lines a pit must not be drawn over the floor.
    walls = {row: wall for row, item in enumerate(objects) if (wall := _as_wall(item)) and wall.top > floor + SLACK}
    volumes = volumes_of(objects, pawn, colliders=False)
    corners, area, spine = _outlines(volumes, view)
    (low, high), colors = volumes.bounds(), [tint or overall_color(item, folder) for item in objects]
    overhead = low[:, 1] >= floor + pawn.height
    compound = np.bincount(volumes.owner)[volumes.owner] > 1
    for row in np.lexsort((-area, high[:, 1].round(3))).tolist():
        item, color = objects[volumes.owner[row]], colors[volumes.owner[row]]
        if volumes.owner[row] in walls or (
            item.role in BADGED_ROLES and item.shape in ("sprite", "marker") and not tint
        ):
            continue
        rise = min(max((high[row, 1] - floor) / pawn.height, _FAINTEST_RISE), 1)
        strength = round(0.38 + 0.55 * rise if item.is_fixed_solid else 0.9 if rise > _FAINTEST_RISE / 3 else 0.55, 2)
        fill = qcolor(mixed(sheet.paper, color, strength) + ("46" if tint or overhead[row] else ""))
        if volumes.radius[row]:
            painter.setPen(_pen(fill, 2 * volumes.radius[row] * scale, cap=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(*spine[row, 0], *spine[row, 1] + 1e-3))
            continue
        is_sheet = area[row] < 1e-6
        edge = tint or (sheet.legible(color) if is_sheet else mixed(mixed(sheet.paper, color, strength), _INK, 0.4))
        painter.setPen(
            _pen(fill if compound[row] and not (tint or is_sheet) else qcolor(edge), 2 if tint or is_sheet else 1)
        )
        painter.setBrush(Qt.BrushStyle.NoBrush if tint else fill)
        painter.drawPolygon(_polygon(corners[row]))
    symbols = Symbols(floor, pawn, scale, sheet, folder, tint)
    for row, item in enumerate(objects):
        symbols.add(item, walls.get(row))
    for (_, color, width, dashed), ends in sorted(symbols.lines.items()):
        painter.setPen(_pen(qcolor(color), width, dashed, Qt.PenCapStyle.FlatCap))
        points = np.array(ends)
        painter.drawLines(_lines(view.project(np.stack([points.real, np.zeros(points.shape), points.imag], axis=-1))))
    if not tint:
        _paint_icons(painter, [item for item in objects if item.role in BADGED_ROLES], view, scale)


def _as_wall(item: LevelObject) -> Wall | None:
    """A door has the form of a wall too."""
    if item.role == "door":
        return wall_of(with_field(item, "role", "solid"))
    return wall_of(item) if kind_of(item) == "wall" else None


@lru_cache(maxsize=256)
def role_picture(role: str, color: str) -> QImage:
    """Returns the built-in picture of a role, tinted."""
    picture = QImage(str(builtin_textures()[BUILTIN + role])).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    tinted = picture.copy()
    with QPainter(tinted) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        painter.fillRect(tinted.rect(), QColor(color))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.drawImage(0, 0, picture)
    smooth = Qt.TransformationMode.SmoothTransformation
    return tinted.scaled(48, 48, Qt.AspectRatioMode.KeepAspectRatio, smooth)


def _paint_icons(painter: QPainter, objects: Sequence[LevelObject], view: Projection, scale: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for item in objects:
        size = min(max(_ICON_METRES * scale, 12), 26) * (0.65 if item.role == "coin" else 1)
        painter.save()
        painter.translate(*view.project(vector(item.position)))
        if isinstance(item, Marker) and item.role == "start":
            painter.rotate(-90 - item.rotation[1])  # Its arrow shows the heading.
        painter.drawImage(QRectF(-size / 2, -size / 2, size, size), role_picture(item.role, paint_of(item)))
        painter.restore()


def paint_dot(painter: QPainter, place: QPointF, color: str, size: float, symbol: str) -> None:
    painter.setPen(_pen(qcolor(_INK), 1.3, cap=Qt.PenCapStyle.RoundCap))
    painter.setBrush(qcolor(color))
    painter.drawEllipse(place, size / 2 - 0.5, size / 2 - 0.5)
    if strokes := _lines(_SYMBOL_STROKES[symbol] * size / 2 + place.toTuple()):
        painter.drawLines(strokes)


def _draw_polylines(painter: QPainter, segments: Floats) -> Floats:
    """Draws the segments that join up, and returns the others. Apart, each short one would be a single dash."""
    joins = np.abs(segments[1:, 0] - segments[:-1, 1]).max(axis=1, initial=0) < 0.01
    is_alone = np.ones(len(segments), bool)
    for _, first, last in true_runs(joins[None]).tolist():
        painter.drawPolyline(_polygon(np.concatenate([segments[first, :1], segments[first : last + 1, 1]])))
        is_alone[first : last + 1] = False
    return segments[is_alone]


def paint_marks(painter: QPainter, marks: Sequence[Mark], view: Projection) -> None:
    for mark in marks:
        if isinstance(mark, Lines):
            painter.setPen(_pen(qcolor(mark.color), mark.width, mark.dashed, Qt.PenCapStyle.FlatCap))
            segments = view.project(mark.segments)
            if mark.dashed:
                segments = _draw_polylines(painter, segments)
            painter.drawLines(_lines(segments))
        elif isinstance(mark, Dots):
            for place in view.project(mark.points):
                paint_dot(painter, QPointF(*place), mark.color, mark.size, mark.symbol)
        elif isinstance(mark, Fill):
            # Smoothing each triangle on its own would show the seams between them.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolor(mark.color))
            for triangle in view.project(mark.triangles):
                painter.drawPolygon(_polygon(triangle))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
