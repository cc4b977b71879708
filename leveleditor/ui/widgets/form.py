"""A form that edits immutable values, one or many at once, from a table of rows."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from dataclasses import replace as replace_field
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from leveleditor.model.errors import LevelError
from leveleditor.ui.widgets import basics
from leveleditor.ui.widgets.editors import MIXED, Editor, TextEditor, Update, ValuesBeforeGesture

# Titles are at least this wide, so that forms above each other line up.
_TITLE_PIXELS = 68


@dataclass(frozen=True)
class Field:
    """Ties an editor to the value at `path`, such as "collider.size.0". `read` and `write` override the access."""

    path: str
    editor: Editor
    write: Callable[[Any, Any], Any] | None = None
    # This narrows its row's targets.
    applies: Callable[[Any], object] = lambda _: True
    read: Callable[[Any], Any] | None = None

    def values(self, targets: Iterable[Any]) -> Any:
        if self.read:
            return map(self.read, targets)
        names, _, last = self.path.rpartition(".")
        if last.isdigit():
            return map(itemgetter(int(last)), map(attrgetter(names), targets))
        return map(attrgetter(self.path), targets)

    def updated(self, targets: Sequence[Any], update: Update) -> list[Any]:
        path = self.path.split(".")
        write = self.write or (lambda target, value: _with(target, path, value))
        return list(map(write, targets, map(update, self.values(targets))))


def _with(owner: Any, path: list[str], value: Any) -> Any:
    step, *rest = path
    if step.isdigit():
        return (*owner[: int(step)], value, *owner[int(step) + 1 :])
    change = {step: _with(getattr(owner, step), rest, value) if rest else value}
    return replace_field(owner, **change) if is_dataclass(owner) else replace(owner, **change)  # type: ignore[type-var]


@dataclass(frozen=True)
class Row:
    """A row with no fields is a heading. A row shows if it `applies` to any target, and edits just those."""

    title: str
    tip: str = ""
    fields: Sequence[Field] = ()
    applies: Callable[[Any], object] = lambda _: True


class Form(QWidget):
    """`apply` is given the changed targets, the name of the step, and the gesture."""

    done = Signal()
    refused = Signal(str)

    def __init__(
        self,
        rows: Sequence[Row],
        apply: Callable[[list[Any], str, Hashable | None], object],
        kind: Callable[[Any], Hashable] = type,
    ) -> None:
        """Targets of one `kind` must agree on which rows apply to them."""
        super().__init__()
        self.rows, self._apply, self._kind = rows, apply, kind
        self._kinds: list[list[Any]] = []
        self._originals: ValuesBeforeGesture[list[Any]] = ValuesBeforeGesture()
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(8, 2, 8, 6)
        self._layout.setVerticalSpacing(4)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for row in rows:
            self._add(row)

    def editor(self, path: str) -> Editor:
        editors = [field.editor for row in self.rows for field in row.fields if field.path == path]
        return next((editor for editor in editors if editor.isVisibleTo(self)), editors[0])

    def show_targets(self, targets: Sequence[Any], only: Container[str] | None = None) -> None:
        """`only` names the attributes in which the targets differ from the last ones, which were of the same kinds."""
        kinds: defaultdict[Hashable, list[Any]] = defaultdict(list)
        for kind, alike in groupby(targets, self._kind):
            kinds[kind] += alike
        self._kinds = list(kinds.values())
        for place, row in enumerate(self.rows):
            chosen = any(row.applies(alike[0]) for alike in self._kinds)
            if self._layout.isRowVisible(place) != chosen:
                self._layout.setRowVisible(place, chosen)
            for field in row.fields if chosen else ():
                if only is not None and not field.read and field.path.partition(".")[0] not in only:
                    continue
                # Two different values are enough to show that they are mixed.
                values = [value for value, _ in islice(groupby(field.values(self._targets_of(row, field))), 2)]
                field.editor.setVisible(bool(values))
                if values:
                    field.editor.show_value(values[0] if len(values) == 1 else MIXED)

    def _targets_of(self, row: Row, field: Field) -> Iterator[Any]:
        return chain.from_iterable(alike for alike in self._kinds if row.applies(alike[0]) and field.applies(alike[0]))

    def _add(self, row: Row) -> None:
        if not row.fields:
            self._layout.addRow(basics.label(row.title, "heading"))
            return
        title = basics.label(row.title)
        self._layout.addRow(title, basics.widget_with(basics.row(*(field.editor for field in row.fields), spacing=3)))
        title.setToolTip(row.tip)
        title.setMinimumWidth(_TITLE_PIXELS)
        for field in row.fields:
            field.editor.setToolTip(row.tip)
            field.editor.setAccessibleName(field.path)
            field.editor.edited.connect(partial(self._edit, row, field))
            if isinstance(field.editor, TextEditor):
                field.editor.done.connect(self.done)

    def _edit(self, row: Row, field: Field, update: Update | None, gesture: Hashable | None) -> None:
        """An update of None restores the values from before the gesture."""
        originals = self._originals.of(gesture, lambda: list(self._targets_of(row, field)))
        try:
            changed = field.updated(originals, update) if update else originals
            self._apply(changed, f"Change {(row.title or field.path).lower()}", gesture)
        except LevelError as error:
            self.refused.emit(str(error))
            if isinstance(field.editor, TextEditor) and gesture is None:
                field.editor.refuse(str(error))
