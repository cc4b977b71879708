"""The Edit and Select menus."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from leveleditor.editing.edit import Edit
from leveleditor.editing.history import Step
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.operations.appearance import look_of
from leveleditor.editing.operations.arrange import placed_on
from leveleditor.editing.operations.copies import clipboard_text, copies, from_clipboard
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.tools import opening_edits
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL
from leveleditor.editing.tools.placing import standing_point
from leveleditor.editing.tools.select import behind_selection
from leveleditor.geometry.arrays import UP
from leveleditor.model.errors import LevelError
from leveleditor.model.words import described
from leveleditor.ui.building.actions import pointed_or_selected
from leveleditor.ui.commands import Action, MenuEntries, section


def _cancel(interaction: Interaction) -> None:
    """Cancels one thing at a time: the drag, then the measurements, then the tool, then the selection."""
    if interaction.cancel():
        return
    if interaction.workspace.pinned:
        interaction.workspace.pinned.clear()
        interaction.cancel()
    elif not interaction.tool.selects or interaction.tool.animates:
        interaction.use(DEFAULT_TOOL)
    else:
        interaction.workspace.document.select(())


def _paste(interaction: Interaction, at_pointer: bool) -> None:
    """Pastes the objects at the pointer, or where they were copied from. An opening goes into a wall."""
    workspace, document, pointer = interaction.workspace, interaction.workspace.document, interaction.pointer
    text = QGuiApplication.clipboard().text()
    try:
        if copied := opening_edits.from_clipboard(text):
            workspace.commit(opening_edits.pasted(workspace, copied, pointer))
            return
        level = from_clipboard(text, document.folder)
    except LevelError as error:
        workspace.said.emit(f"Nothing was pasted. {error}")
        return
    objects = [replace(item, layer=workspace.options.layer) for item in level.objects]
    if objects and at_pointer and pointer and (feet := standing_point(workspace, pointer)) is not None:
        objects = placed_on(objects, feet, workspace.options.snap, document.pawn)
    document.apply(copies(document, [objects], source=level), f"Paste {described(objects)}", select=True)


def _titled(verb: str, step: Step | None) -> str:
    return f"{verb} {step.label[0].lower()}{step.label[1:]}" if step else verb


def edit_actions(interaction: Interaction) -> MenuEntries:
    workspace, document = interaction.workspace, interaction.workspace.document

    def has_selection() -> bool:
        return bool(document.selection)

    def copy() -> None:
        if opening := workspace.opening:
            QGuiApplication.clipboard().setText(opening_edits.clipboard_text(opening))
            workspace.said.emit(f"Copied the {opening.kind}. Point at a wall, and paste.")
        else:
            QGuiApplication.clipboard().setText(clipboard_text(document, document.selected))
            workspace.said.emit(f"Copied {described(document.selected)}")

    def delete(verb: str = "Delete") -> None:
        if opening := workspace.opening:
            document.apply(opening_edits.closed(document, opening), f"{verb} {opening.kind}")
            document.select(())
        else:
            document.apply(Edit(remove=document.selected_ids), f"{verb} {described(document.selected)}")

    def cut() -> None:
        copy()
        delete("Cut")

    def duplicate() -> None:
        if opening := workspace.opening:
            workspace.commit(opening_edits.duplicated(workspace, opening))
            return
        beside = shifted(document.selected, (1 - UP) * workspace.options.snap.grid)
        document.apply(copies(document, [beside], stay_in_groups=True), f"Duplicate {described(beside)}", select=True)

    # fmt: off
    return [
        *section("Edit",
            Action("undo", "Undo", "Take back the last step", interaction.undo, "Ctrl+Z", "undo",
                retitle=lambda: _titled("Undo", document.history.last_done),
                enabled=lambda: bool(document.history.last_done), toolbar=True, repeats=True),
            Action("redo", "Redo", "Do the step again", document.redo, "Ctrl+Shift+Z Ctrl+Y", "redo",
                retitle=lambda: _titled("Redo", document.history.next_undone),
                enabled=lambda: bool(document.history.next_undone), toolbar=True, repeats=True),
            Action("cancel", "Cancel", "Give up the drag; or else clear the measures, leave the tool, or deselect",
                lambda: _cancel(interaction), "Esc"),
        ),
        *section("Edit",
            Action("cut", "Cut", "Copy the selection, and delete it", cut, "Ctrl+X", "content-cut", has_selection,
                context=True),
            Action("copy", "Copy", "Put the selection on the clipboard, as level JSON", copy, "Ctrl+C", "content-copy",
                has_selection, context=True),
            Action("paste", "Paste", "Add the objects on the clipboard where they were",
                lambda: _paste(interaction, False), "Ctrl+V", "content-paste"),
            Action("paste_here", "Paste at Pointer", "Stand the objects on the clipboard where the pointer is",
                lambda: _paste(interaction, True), "Ctrl+Shift+V", context=True),
            Action("duplicate", "Duplicate", "Add a copy, one grid step away", duplicate, "Ctrl+D",
                "content-duplicate", has_selection, context=True, aliases="clone repeat"),
            Action("delete", "Delete", "Remove the selection", delete, "Del Backspace", "delete-outline",
                has_selection, context=True, aliases="remove erase"),
        ),
    ]
    # fmt: on


def select_actions(interaction: Interaction, listed: Callable[[], Iterable[str]]) -> MenuEntries:
    """`listed` gives all ids, or while the outliner is filtered and has the keyboard, those that it shows."""
    workspace, document = interaction.workspace, interaction.workspace.document

    def has_selection() -> bool:
        return bool(document.selection)

    def select_room() -> None:
        if (hit := pointed_or_selected(interaction)) and (room := workspace.room_at(hit)):
            document.select([hit.item.id, *room.ids()])
        else:
            workspace.said.emit("Select a floor or a wall of a room first. Its walls must go all the way round.")

    def select_behind() -> None:
        if interaction.pointer:
            document.select(behind_selection(workspace, interaction.pointer))

    # fmt: off
    return [
        *section("Select",
            Action("select_all", "Select All", "Select all that is neither hidden nor locked, or all that is found",
                lambda: document.select(listed()), "Ctrl+A", "select-all"),
            Action("select_none", "Select None", "Deselect everything", lambda: document.select(()), "Ctrl+Shift+A",
                enabled=has_selection),
            Action("select_inverse", "Invert Selection", "Select what is not selected",
                lambda: document.select(set(listed()) - document.selection), "Ctrl+I"),
        ),
        *section("Select",
            Action("select_behind", "Select What Is Behind",
                "Select the next object under the pointer; Alt+click does too", select_behind, "X", context=True),
            Action("select_color", "Select by Colour", "Select all that has one of the selection's colours",
                lambda: workspace.select_looks(list(map(look_of, document.selected))), "Shift+C",
                enabled=has_selection, context=True),
            Action("select_room", "Select Room", "Select the room at the pointer; double-clicking its floor does too",
                select_room, context=True),
            Action("select_storey", "Select Storey", "Select all that is on the current storey",
                lambda: document.select(item.id for item in workspace.storeys.objects())),
        ),
    ]
    # fmt: on
