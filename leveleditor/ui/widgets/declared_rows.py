"""Makes a form's rows from the model's declarations, so that a field's title, tooltip and limits stand once."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, get_args, get_origin

from leveleditor.editing.marks import AXIS_COLORS
from leveleditor.model import fields, values
from leveleditor.ui.widgets.editors import ChoiceEditor, ColorEditor, Editor, FlagEditor, TextEditor
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.number_editor import NumberEditor

# In metres. Scrubbing stops here, because anything smaller could not be seen or grabbed again.
_LEAST_SCRUBBED = 0.01


def _editor(field: fields.Field, accent: str, empty: str) -> Editor:
    options = [field.kind, *get_args(field.kind)]
    if choices := next((get_args(option) for option in options if get_origin(option) is Literal), ()):
        titled = [("None", None)] * (field.default is None) + [(each.capitalize(), each) for each in choices]
        return ChoiceEditor(lambda: titled)
    if field.check is values.color:
        return ColorEditor(empty)
    if field.limits is None:
        return FlagEditor() if field.kind is bool else TextEditor()
    low, high, unit, step = field.limits
    limits = _LEAST_SCRUBBED if low == values.MIN_LENGTH else low, high
    return NumberEditor(step, limits, accent, empty, "" if accent else unit)


def editors_for(field: fields.Field, prefix: str = "", write: Callable[[Any, Any], Any] | None = None) -> list[Field]:
    """One for each number of a vector, and otherwise one. `prefix` is the path to the field's record."""
    path, empty = prefix + field.name, (field.unset or "none") * (field.default is None)
    if field.width:
        return [Field(f"{path}.{axis}", _editor(field, AXIS_COLORS[axis], "")) for axis in range(field.width)]
    return [Field(path, _editor(field, "", empty), write)]


def rows_for(
    record: type[fields.Record],
    names: Iterable[str] = (),
    prefix: str = "",
    applies: Callable[[Any], object] = lambda _: True,
    writers: Mapping[str, Callable[[Any, Any], Any]] | None = None,
) -> list[Row]:
    """A row for each named field, or for all. `writers` set those fields that bear on others."""
    declared = fields.fields_of(record)
    return [
        Row(field.title, field.tip, editors_for(field, prefix, (writers or {}).get(field.name)), applies)
        for field in map(declared.__getitem__, names or declared)
    ]
