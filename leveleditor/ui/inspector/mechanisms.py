"""The inspector's rows for switches, teleporters, springs, conditions and coins."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from msgspec.structs import replace

from leveleditor.analysis.findings import named
from leveleditor.editing.document import Document
from leveleditor.model.fields import fields_of
from leveleditor.model.shapes import LevelObject, with_changes
from leveleditor.model.wiring import TARGET_ROLES, with_signals
from leveleditor.ui.widgets.declared_rows import rows_for
from leveleditor.ui.widgets.editors import ChoiceEditor, TextEditor, Update
from leveleditor.ui.widgets.form import Field, Row

_MAX_TARGETS_LISTED = 200


class NamesEditor(TextEditor):
    """Edits names with commas between them."""

    def text_of(self, value: Any) -> str:
        return ", ".join(value)

    def update_for(self, text: str) -> Update:
        return lambda _: tuple(filter(None, map(str.strip, text.split(","))))


class _CoinsEditor(TextEditor):
    def text_of(self, value: Any) -> str:
        return "" if value is None else str(value)

    def update_for(self, text: str) -> Update:
        word = text.strip().lower()
        return lambda _: int(word) if word.isdecimal() else word or None


def _accepts(name: str) -> Callable[[LevelObject], bool]:
    return lambda item: not item.refusal_of(name)


def _row(name: str, field: Field) -> Row:
    declared = fields_of(LevelObject)[name]
    return Row(declared.title, declared.tip, [field], _accepts(name))


def _declared(name: str) -> list[Row]:
    writers = {name: lambda item, value: with_changes(item, **{name: value})}
    return rows_for(LevelObject, [name], applies=_accepts(name), writers=writers)


def _with_signal(item: LevelObject, name: str) -> LevelObject:
    return replace(with_signals(item, {item.signal: name.strip()}), when=item.when)


def mechanism_rows(document: Document) -> list[Row]:
    """Those that only some roles have."""

    def targets() -> list[tuple[str, str]]:
        chosen = [item.target for item in document.selected[:1] if item.target]
        others = (item for item in document.with_role(*TARGET_ROLES) if {item.id} != document.selection)
        titles = {item.id: named(item, "The") for item in islice(others, _MAX_TARGETS_LISTED)}
        return [("Nowhere", ""), *((title, key) for key, title in (dict.fromkeys(chosen, "Missing") | titles).items())]

    return [
        _row("coins", Field("coins", _CoinsEditor("none"))),
        _row("signal", Field("signal", TextEditor(), _with_signal)),
        *_declared("action"),
        *_declared("seconds"),
        _row("target", Field("target", ChoiceEditor(targets))),
        *_declared("launch"),
    ]


def behaviour_rows() -> list[Row]:
    return [_row("when", Field("when", NamesEditor("always"))), *_declared("message"), *_declared("required")]
