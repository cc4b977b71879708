"""The inspector: every field of the selected objects."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from leveleditor.analysis.checks.problems import SEVERITIES
from leveleditor.editing.document import Document
from leveleditor.editing.edit import DIMENSION_FIELDS, Change, Edit, differing_fields
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.marks import AXIS_COLORS, metres
from leveleditor.editing.operations.appearance import fitted_collider, paint_on, with_paint, with_role, with_texture
from leveleditor.editing.operations.grouping import Units, copies_among
from leveleditor.editing.operations.transform import standing_as_before
from leveleditor.editing.visibility import layers_of
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.images import is_missing
from leveleditor.geometry.arrays import TOUCH
from leveleditor.geometry.flights import is_too_steep, step_rise
from leveleditor.geometry.proximity import least_distance
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.fields import fields_of
from leveleditor.model.presets import KEY_COLORS, with_keys
from leveleditor.model.roles import LOCKED_ROLES, MARKER_ROLES, ROLES, roles_where
from leveleditor.model.shapes import (
    SHAPES,
    Back,
    Box,
    Collider,
    Glow,
    LevelObject,
    Marker,
    Motion,
    Rectangle,
    Stairs,
    back_side,
    dimension_fields,
)
from leveleditor.model.words import counted, described, kind_of
from leveleditor.ui.inspector.mechanisms import NamesEditor, behaviour_rows, mechanism_rows
from leveleditor.ui.inspector.placement import GroupForm, OpeningForm
from leveleditor.ui.tools.textures import TextureBrowser
from leveleditor.ui.widgets.basics import column, debounced, label, set_note
from leveleditor.ui.widgets.declared_rows import editors_for, rows_for
from leveleditor.ui.widgets.editors import ButtonEditor, ChoiceEditor, ColorEditor, FlagEditor, TextEditor, Update
from leveleditor.ui.widgets.form import Field, Form, Row
from leveleditor.ui.widgets.number_editor import NumberEditor
from leveleditor.ui.widgets.properties import properties_editor
from leveleditor.ui.widgets.theme import plain_tip

# Up to this many selected objects, the numbers follow a drag.
_MAX_FOLLOWED = 200
# For a larger selection, only the values that an edit has changed are read again.
_MAX_READ_WHOLE = 1000
# A change to one of these fields can change which rows show, so every row is read again.
_STRUCTURAL = ("role", "key", "texture", "collider", "motion", "back", "action", "glow")
# The gap between two objects is measured only up to this many pairs of volumes, which keeps selecting quick.
_MAX_PAIRS_MEASURED = 1100
_LINE_BREAK = "\\n"
_FIRST_PATH = Motion(path=((0, 0, -4),))


class _SignEditor(TextEditor):
    def text_of(self, value: Any) -> str:
        return value.replace("\n", _LINE_BREAK)

    def update_for(self, text: str) -> Update:
        return lambda _: text.replace(_LINE_BREAK, "\n")


def _dimension_rows(is_loose: Callable[[LevelObject], bool]) -> list[Row]:
    """Shapes share the editor of a field that they have in common, and fields with one title share a row."""
    editors: dict[str, dict[str, Field]] = defaultdict(dict)
    shapes_with: defaultdict[str, set[type]] = defaultdict(set)
    tips: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for kind in SHAPES.values():
        for field in map(fields_of(kind).__getitem__, dimension_fields(kind)):
            tips[field.title].setdefault(field.name, field.description)
            for each in editors_for(field):
                editors[field.title].setdefault(each.path, each)
                shapes_with[each.path].add(kind)

    def has(*paths: str) -> Callable[[LevelObject], bool]:
        return lambda item: any(type(item) in shapes_with[path] for path in paths)

    return [
        Row(
            title,
            " ".join(tips[title].values()).removesuffix("."),
            [dataclasses.replace(each, applies=has(path)) for path, each in by_path.items()],
            lambda item, paths=tuple(by_path): is_loose(item) and has(*paths)(item),  # type: ignore[misc]
        )
        for title, by_path in editors.items()
    ]


def _is_seen(item: LevelObject) -> bool:
    return not isinstance(item, Marker)


def _ignore_editor() -> ButtonEditor:
    """Returns a button with a menu of the problem codes. A click adds a code to each object, or removes it."""

    def toggled(code: str, wanted: bool) -> Update:
        return lambda old: tuple(dict.fromkeys([*old, code])) if wanted else tuple(each for each in old if each != code)

    def ask(current: Any, accept: Callable[[Update], None]) -> None:
        ignored = current if isinstance(current, tuple) else ()
        menu = QMenu(editor)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Nothing", lambda: accept(lambda _: ()))
        menu.addSeparator()
        for code in dict.fromkeys([*SEVERITIES, *ignored]):
            entry = menu.addAction(code.replace("&", "&&"), partial(accept, toggled(code, code not in ignored)))
            entry.setCheckable(True)
            entry.setChecked(code in ignored)
        menu.popup(editor.mapToGlobal(editor.rect().bottomLeft()))

    editor = ButtonEditor(lambda codes: ", ".join(codes) or "Nothing", ask)
    return editor


def _rows(workspace: Workspace, parent: QWidget, script_rows: Sequence[Row]) -> list[Row]:
    document = workspace.document

    def is_loose(_: LevelObject) -> bool:
        """Whole groups are named and placed in a form of their own."""
        return not workspace.units.groups

    def with_back(item: LevelObject, wanted: bool) -> LevelObject:
        return replace(item, back=(item.back or paint_on(item)) if wanted else None)

    def on_back(write: Callable[[LevelObject, Any], LevelObject]) -> Callable[[LevelObject, Any], LevelObject]:
        return lambda item, value: replace(item, back=paint_on(write(back_side(item), value)))

    def browse(current: Any, accept: Callable[[Update], None]) -> None:
        browser = TextureBrowser(parent.window(), workspace, current if isinstance(current, str) else None)
        browser.chosen.connect(lambda texture: accept(lambda _: texture))
        browser.open()

    def with_collider(item: LevelObject, wanted: bool) -> LevelObject:
        return replace(item, collider=(item.collider or fitted_collider(item, document.pawn)) if wanted else None)

    def with_motion(item: LevelObject, wanted: bool) -> LevelObject:
        return replace(item, motion=(item.motion or _FIRST_PATH) if wanted else None)

    def with_glow(item: LevelObject, wanted: bool) -> LevelObject:
        return replace(item, glow=(item.glow or Glow()) if wanted else None)

    def roles() -> list[tuple[str, str]]:
        seen = roles_where(lambda spec: not spec.only_on_markers)
        return [(role.capitalize(), role) for role in (seen if any(map(_is_seen, document.selected)) else MARKER_ROLES)]

    def texture_title(name: str | None) -> str:
        if not name:
            return "None"
        return PurePosixPath(name).name + (" (missing)" if is_missing(name, document.folder) else "")

    texture = ButtonEditor(texture_title, browse)
    layers = ChoiceEditor(lambda: [(layer.title, layer.name) for layer in layers_of(document)])
    # fmt: off
    return [
        Row("Name", "Shown in the outliner", [Field("name", TextEditor())], is_loose),
        Row("Role", "What it does in play", [Field("role", ChoiceEditor(roles), with_role)]),
        Row("Key", f"The name of the key that it gives: any, but these bring a colour: {', '.join(KEY_COLORS)}",
            [Field("key_names", NamesEditor("key"), with_keys)], lambda item: ROLES[item.role].key == "gives"),
        Row("Needs", "The keys that open it, with commas between",
            [Field("key_names", NamesEditor("no key"), with_keys)], lambda item: item.role in LOCKED_ROLES),
        *mechanism_rows(document),
        *rows_for(LevelObject, ["fragile"], applies=lambda item: ROLES[item.role].may_be_fragile),
        *rows_for(LevelObject, ["position"], applies=is_loose),
        Row("Rotation", "Pitch, yaw and roll, in degrees",
            [Field(f"rotation.{axis}", NumberEditor(1, accent=AXIS_COLORS[axis])) for axis in range(3)], is_loose),
        *_dimension_rows(is_loose),
        *script_rows,
        Row("Surface"),
        Row("Colour", "Any CSS colour. It takes an image off, and tints a built-in texture",
            [Field("color", ColorEditor(), with_paint)]),
        *rows_for(LevelObject, ["gradient", "opacity"], applies=_is_seen),
        Row("Texture", "An image, or a built-in texture", [Field("texture", texture, with_texture)], _is_seen),
        *rows_for(LevelObject, ["texture_size"], applies=lambda item: item.texture),
        *rows_for(LevelObject, ["effect"], applies=_is_seen),
        Row("Text", f"Makes it a sign. Type {_LINE_BREAK} to break a line", [Field("text", _SignEditor("none"))],
            lambda item: isinstance(item, Rectangle)),
        Row("Glow", "It shines, and lights its surroundings. Walls stop the light",
            [Field("glow", FlagEditor("Gives light"), with_glow, read=lambda item: item.glow is not None)], _is_seen),
        *rows_for(Glow, prefix="glow.", applies=lambda item: item.glow),
        Row("Back", "Its own -Z face. The paint brush paints whichever side is clicked",
            [Field("back", FlagEditor("Another look"), with_back, read=lambda item: item.back is not None)],
            lambda item: isinstance(item, Rectangle | Box)),
        Row("Back colour", "Any CSS colour", [Field("back.color", ColorEditor(), on_back(with_paint))],
            lambda item: item.back),
        Row("Back texture", "An image, or a built-in texture",
            [Field("back.texture", ButtonEditor(texture_title, browse), on_back(with_texture))],
            lambda item: item.back),
        *rows_for(Back, ["texture_size"], "back.", lambda item: item.back and item.back.texture),
        Row("Behaviour"),
        Row("Collider", "A box that stands in for its shape. The resize tool has handles for it",
            [Field("collider", FlagEditor("A custom box"), with_collider)], _is_seen),
        *rows_for(Collider, prefix="collider.", applies=lambda item: item.collider),
        Row("Motion", "Edit the path with the Motion Path tool", [Field("motion", FlagEditor("Moves"), with_motion)],
            _is_seen),
        *rows_for(Motion, ["speed", "mode", "pause", "phase"], "motion.", lambda item: item.motion),
        *behaviour_rows(),
        Row("More"),
        Row("Layer", "The layer that it is on", [Field("layer", layers)]),
        Row("Ignores", "Problems that are not reported for it", [Field("ignore", _ignore_editor())]),
        Row("Properties", "Your own JSON, kept as it is", [Field("properties", properties_editor(parent))]),
    ]
    # fmt: on


def _kind(item: LevelObject) -> Hashable:
    back = item.back and item.back.texture is None
    unset = item.texture is None, item.collider is None, item.motion is None, item.glow is None
    return type(item), item.role, unset, item.action, back


def _link_note(workspace: Workspace) -> str:
    """Says that an edit here will reach further than the selection."""
    tree = workspace.document.groups
    copies = copies_among(workspace.document, workspace.units) if tree.copies else []
    count = len(tree.copies[copies[0].part]) if len({copy.part for copy in copies}) == 1 else 0
    return f'Part "{copies[0].stem[:60]}": {counted(count, "copy", "linked copies")}' if count else ""


def _steep_stairs_warning(selected: list[LevelObject], document: Document) -> str:
    stairs = [
        item for item in selected[:_MAX_FOLLOWED] if isinstance(item, Stairs) and is_too_steep(item, document.pawn)
    ]
    if not stairs:
        return ""
    rise, pawn = step_rise(stairs[0]), document.pawn
    return f"Each step is {metres(rise)} high, and the pawn steps {metres(pawn.step_height)}. Add more steps."


def _heading(selected: list[LevelObject], workspace: Workspace) -> str:
    pawn, units = workspace.document.pawn, workspace.units
    if opening := workspace.opening:
        return f"{opening.kind.capitalize()}  ·  in a {kind_of(opening.owner)}"
    if units.groups and not units.objects:
        title = units.groups[0].title[:60] if len(units.groups) == 1 else counted(len(units.groups), "group")
        return f"{title}  ·  {described(selected)}"
    if len(selected) == 1:
        kind, shape = kind_of(selected[0]), selected[0].shape.replace("_", " ")
        return kind.capitalize() if shape == kind else f"{kind.capitalize()}  ·  {shape}"
    pair = [volumes_of([item], pawn) for item in selected] if len(selected) == 2 else []
    if pair and len(pair[0]) * len(pair[1]) <= _MAX_PAIRS_MEASURED:
        gap = least_distance(*pair)
        return f"2 objects  ·  {metres(gap)} apart" if gap > TOUCH else "2 objects, which meet"
    return described(selected) if selected else "Nothing selected"


def _unmatched_key_warning(document: Document) -> str:
    """Returns a warning if a selected lock has no key, or a selected key no lock."""
    for roles, partners, text in (
        (LOCKED_ROLES, ("key",), "No key is named"),
        (("key",), LOCKED_ROLES, "Nothing needs the key"),
    ):
        chosen = (each for role in roles for each in document.selection.intersection(document.by_role.get(role, ())))
        names = {name for item in document.get(chosen) for name in item.key_names}
        if names and (unmatched := names.difference(*(item.key_names for item in document.with_role(*partners)))):
            return f'{text} "{min(unmatched)}".'
    return ""


class Inspector(QWidget):
    def __init__(self, interaction: Interaction, script_rows: Sequence[Row]) -> None:
        """`script_rows` show an object of a script map in the numbers of its game."""
        super().__init__()
        workspace = interaction.workspace
        self._interaction, self._document = interaction, workspace.document
        self._shows_drag = False
        # These are the selection that is shown, and the fields that have changed since. None stands for any field.
        self._shown: frozenset[str] = frozenset()
        self._changed: set[str] | None = None
        self.heading, self.warning = label(style="heading", wraps=True), label(wraps=True)
        self.link_note = label(style="faint", wraps=True)
        for text in (self.heading, self.link_note, self.warning):
            text.setContentsMargins(8, 0, 8, 2)
        self.form = Form(_rows(workspace, self, script_rows), self._apply, _kind)
        self.group_form, self.opening_form = GroupForm(self._document), OpeningForm(workspace)
        self.forms = self.group_form, self.opening_form, self.form
        self.setLayout(column(self.heading, self.link_note, self.warning, *self.forms, None))
        later = debounced(self, self.refresh)
        self._document.changed.connect(self._note)
        self._document.changed.connect(later)
        self._document.selection_changed.connect(later)
        interaction.changed.connect(lambda: later() if self._shows_drag or self._follows_drag else None)
        workspace.opening_changed.connect(later)
        for form in self.forms:
            form.refused.connect(workspace.said.emit)
            form.refused.connect(lambda _: self._note(Change()))
            form.refused.connect(later)
        self.refresh()

    @property
    def _follows_drag(self) -> bool:
        return self._interaction.is_dragging and 0 < len(self._document.selection) <= _MAX_FOLLOWED

    def refresh(self) -> None:
        self._shows_drag = self._follows_drag
        selected = self._interaction.previewed_selection(_MAX_FOLLOWED) if self._shows_drag else self._document.selected
        workspace, opening = self._interaction.workspace, self._interaction.workspace.opening
        self.heading.setText(_heading(selected, workspace))
        self.link_note.setText(_link_note(workspace))
        self.link_note.setVisible(bool(self.link_note.text()))
        self.opening_form.show_targets([opening] if opening else [])
        self.group_form.show_units(
            workspace.units if not opening and len(workspace.units.holders) <= _MAX_READ_WHOLE else Units([], [])
        )
        self.opening_form.setVisible(opening is not None)
        self.group_form.setVisible(bool(workspace.units.groups) and not opening)
        self.form.setVisible(opening is None)
        self.heading.setToolTip(plain_tip(f"id {selected[0].id}") if len(selected) == 1 else "")
        set_note(
            self.warning,
            _unmatched_key_warning(self._document) or _steep_stairs_warning(selected, self._document),
            is_error=True,
        )
        self.warning.setVisible(bool(self.warning.text()))
        is_same = self._shown is self._document.selection and len(selected) > _MAX_READ_WHOLE
        self.form.show_targets(selected, self._changed if is_same else None)
        self._shown, self._changed = self._document.selection, set()

    def _note(self, change: Change) -> None:
        if self._changed is None or change.fields is None or change.settings or change.touches(_STRUCTURAL):
            self._changed = None
        else:
            self._changed |= change.fields

    def _apply(self, objects: list[LevelObject], step: str, gesture: Hashable | None) -> None:
        old = self._document.get(item.id for item in objects)
        if not DIMENSION_FIELDS.isdisjoint(differing_fields(old, objects) or ()):
            objects = standing_as_before(old, objects, self._document.pawn)
        if not self._document.apply(Edit(objects), step, gesture=gesture):
            self._changed = None  # Nothing changed, so the real value must replace what was typed.
        if gesture is None:  # It refreshes at once, because the next key may edit again.
            self.refresh()
