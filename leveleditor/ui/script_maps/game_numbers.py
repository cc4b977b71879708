"""A script level's objects in their game's own numbers: in the inspector, and as rows to copy."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.marks import AXIS_COLORS
from leveleditor.formats.script.conventions import Numbers, RowConventions
from leveleditor.formats.script.record import ScriptRecord, is_from_script
from leveleditor.formats.script.rows import PIXELS_PER_METRE
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import LevelObject, Marker, Rectangle
from leveleditor.model.values import MAX_LENGTH
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.number_editor import NumberEditor

# For a larger selection, converting every object would be slow, so the rows are hidden.
_MAX_SELECTED = 500
_SIZES = (1, MAX_LENGTH * PIXELS_PER_METRE)


class GameNumbers:
    """One rotation can be written with several sets of angles, so it remembers those that were read or typed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._source: object = None
        self._conventions = RowConventions()
        self._spelt: dict[str, Numbers] = {}

    @property
    def conventions(self) -> RowConventions:
        self._follow_source()
        return self._conventions

    def spelling(self, object_id: str) -> Numbers | None:
        self._follow_source()
        return self._spelt.get(object_id)

    def rows(self) -> list[Row]:
        def fields(places: Sequence[int], step: float, limits: tuple[float, float] | None = None) -> list[Field]:
            return [self._field(place, NumberEditor(step, limits, AXIS_COLORS[place % 3])) for place in places]

        def is_rectangle(item: LevelObject) -> bool:
            return isinstance(item, Rectangle) and self._applies(item)

        def is_start(item: LevelObject) -> bool:
            return isinstance(item, Marker) and self._applies(item)

        return [
            Row("In the script", applies=self._applies),
            Row("x, y, z", "Its centre, in the game's pixels: 100 to a metre", fields((0, 1, 2), 5), self._applies),
            Row("rx, ry, rz", "rotateX, rotateY and rotateZ, in degrees", fields((3, 4, 5), 1), is_rectangle),
            Row("ry", "The player's heading, in degrees", fields((4,), 1), is_start),
            Row("Size, px", "The row's seventh and eighth numbers", fields((6, 7), 5, _SIZES), is_rectangle),
        ]

    def _applies(self, item: LevelObject) -> bool:
        has_row = isinstance(item, Rectangle) or (isinstance(item, Marker) and item.role == "start")
        document = self._document
        return has_row and is_from_script(document.settings.source) and len(document.selection) <= _MAX_SELECTED

    def _field(self, place: int, editor: NumberEditor) -> Field:
        def write(item: Rectangle | Marker, value: float) -> LevelObject:
            old = self._numbers(item)
            numbers = (*old[:place], float(value), *old[place + 1 :])
            is_start = isinstance(item, Marker)
            placement = (
                self.conventions.start_placement(numbers) if is_start else next(self.conventions.placements([numbers]))
            )
            part = ("position", "rotation", "size")[place // 3]
            changed = replace(item, **{part: placement[part]})
            self._spelt[item.id] = numbers
            return changed

        return Field(f"game.{place}", editor, write, read=lambda item: self._numbers(item)[place])

    def _numbers(self, item: Rectangle | Marker) -> Numbers:
        return self.conventions.numbers_of(item, self.spelling(item.id))

    def _follow_source(self) -> None:
        source = self._document.settings.source
        if source != self._source:
            self._source, self._conventions, self._spelt = source, RowConventions(), {}
            with suppress(LevelError):
                record = ScriptRecord.of(source)
                self._conventions = record.conventions
                self._spelt = {key: row.numbers for links in record.links.values() for key, row in links}
