"""Turns rows, in a browser's pixels with Y down, into objects."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from leveleditor.formats.base import Source
from leveleditor.formats.script.backgrounds import Look, image_in, look_of
from leveleditor.formats.script.folding.values import Unknown
from leveleditor.formats.script.rows import LAYOUT, PIXELS_PER_METRE, Row, code_of, has_background
from leveleditor.geometry import rotation
from leveleditor.model.shapes import Marker, Rectangle

_PLAYER_CENTRE_HEIGHT = 50
_FLIP_Y = np.array([1, -1, 1])


def placements(rows: list[Row]) -> Iterator[dict[str, Any]]:
    """The position, rotation and size of each row's rectangle."""
    numbers = np.array([row.numbers for row in rows]).reshape(-1, 8)
    # Mirroring Y, in the world and in the rectangle, reverses the turns about X and Z and keeps its top on top.
    turns = numbers[:, 3:6] % 360 * -_FLIP_Y
    x, y, z = (rotation.matrix(turns * axis) for axis in np.eye(3))
    positions, sizes = numbers[:, :3] * _FLIP_Y / PIXELS_PER_METRE, numbers[:, 6:] / PIXELS_PER_METRE
    for position, angles, size in zip(
        positions.tolist(), rotation.angles(x @ y @ z).tolist(), sizes.tolist(), strict=True
    ):
        yield {"position": position, "rotation": angles, "size": size}


def start_marker(row: Row, **fields: Any) -> Marker:
    x, y, z, _, yaw = row.numbers
    feet = (x / PIXELS_PER_METRE, -(y + _PLAYER_CENTRE_HEIGHT) / PIXELS_PER_METRE, z / PIXELS_PER_METRE)
    return Marker(position=feet, rotation=(0, yaw, 0), **fields)


class Painter:
    """Gives rectangles the look of their rows, and remarks on each doubtful background once."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._looks: dict[tuple[str, ...], Look] = {}
        self._remarks: set[str] = set()

    def rectangle(self, row: Row, line: int, **fields: Any) -> Rectangle:
        texts = (self._background(row, line), *(cell for cell in row.cells if isinstance(cell, str)))
        if (look := self._looks.get(texts)) is None:
            look = self._looks[texts] = self._look(texts, line)
        opacity = row.cells[row.keys.index("opacity")] if "opacity" in row.keys else None
        fields["opacity"] = look.opacity * (opacity if isinstance(opacity, float) and 0 <= opacity <= 1 else 1)
        return Rectangle(color=look.color, gradient=look.gradient, texture=look.texture, **fields)

    def _background(self, row: Row, line: int) -> str:
        background = row.cells[0] if has_background(row) else None
        if isinstance(background, float) and not row.keys:
            self._source.warn(line, f"this row has a number too many, so its first 8 were used; write it as {LAYOUT}")
            background = next((cell for cell in row.cells if isinstance(cell, str)), None)
        elif isinstance(background, Unknown):
            self._remark(line, f"`{code_of(background)}` is known only when the game runs; write the colour or image")
        return background if isinstance(background, str) else ""

    def _look(self, texts: tuple[str, ...], line: int) -> Look:
        look = look_of(texts[0])
        if texture := look.texture or next(filter(None, map(image_in, texts[1:])), None):
            return replace(look, texture=texture, opacity=1.0, gradient=None)
        if look.remark:
            self._remark(line, f'"{texts[0][:60]}" {look.remark}')
        return look

    def _remark(self, line: int, remark: str) -> None:
        if remark not in self._remarks:
            self._remarks.add(remark)
            self._source.warn(line, f"the background {remark}")
