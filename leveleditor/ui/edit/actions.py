"""The Edit and Select menus."""

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from leveleditor.editing.history import Step
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.operations import organise
from leveleditor.editing.operations.appearance import look_of
from leveleditor.editing.operations.arrange import placed_on
from leveleditor.editing.operations.copies import clipboard_text, copies, from_clipboard
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.picking import Pointer
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL
from leveleditor.editing.tools.placing import standing_point
from leveleditor.editing.tools.select import behind_selection
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import UP
from leveleditor.model.errors import LevelError
from leveleditor.model.words import described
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


def _paste(workspace: Workspace, pointer: Pointer | None = None) -> None:
    """Pastes the objects at the pointer, or where they were copied from if there is none."""
    document = workspace.document
    try:
        level = from_clipboard(QGuiApplication.clipboard().text(), document.folder)
    except LevelError as error:
        workspace.said.emit(f"Nothing was pasted. {error}")
        return
    objects = [replace(item, layer=workspace.options.layer) for item in level.objects]
    if objects and pointer and (feet := standing_point(workspace, pointer)) is not None:
        objects = placed_on(objects, feet, workspace.options.snap, document.pawn)
    document.apply(copies(document.settings, [objects], level.groups), f"Paste {described(objects)}", select=True)


def _titled(verb: str, step: Step | None) -> str:
    return f"{verb} {step.label[0].lower()}{step.label[1:]}" if step else verb


def edit_actions(interaction: Interaction) -> MenuEntries:
    workspace, document = interaction.workspace, interaction.workspace.document

    def has_selection() -> bool:
        return bool(document.selection)

    def copy() -> None:
        QGuiApplication.clipboard().setText(clipboard_text(document, document.selected))
        workspace.said.emit(f"Copied {described(document.selected)}")

    def delete(verb: str = "Delete") -> None:
        document.apply(organise.deleted(document, document.selected), f"{verb} {described(document.selected)}")

    def cut() -> None:
        copy()
        delete("Cut")

    def duplicate() -> None:
        beside = shifted(document.selected, (1 - UP) * workspace.options.snap.grid)
        document.apply(copies(document.settings, [beside]), f"Duplicate {described(beside)}", select=True)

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
            Action("paste", "Paste", "Add the objects on the clipboard where they were", lambda: _paste(workspace),
                "Ctrl+V", "content-paste"),
            Action("paste_here", "Paste at Pointer", "Stand the objects on the clipboard where the pointer is",
                lambda: _paste(workspace, interaction.pointer), "Ctrl+Shift+V", context=True),
            Action("duplicate", "Duplicate", "Add a copy, one grid step away", duplicate, "Ctrl+D",
                "content-duplicate", has_selection, context=True),
            Action("delete", "Delete", "Remove the selection", delete, "Del Backspace", "delete-outline",
                has_selection, context=True),
        ),
        *section("Edit",
            Action("group", "Group", "Make the selection one thing to click",
                lambda: document.apply(organise.grouped(document, document.selected), "Group"),
                "Ctrl+G", "group", has_selection, context=True),
            Action("ungroup", "Ungroup", "Take the selection out of its groups",
                lambda: document.apply(organise.ungrouped(document, document.selected), "Ungroup"),
                "Ctrl+Shift+G", "ungroup", lambda: not document.selection <= document.by_group.get("", set()),
                context=True),
        ),
    ]
    # fmt: on


def select_actions(interaction: Interaction) -> MenuEntries:
    workspace, document = interaction.workspace, interaction.workspace.document

    def has_selection() -> bool:
        return bool(document.selection)

    def select_behind() -> None:
        if interaction.pointer:
            document.select(behind_selection(workspace, interaction.pointer))

    # fmt: off
    return [
        *section("Select",
            Action("select_all", "Select All", "Select all that is neither hidden nor locked",
                lambda: document.select(document.objects), "Ctrl+A", "select-all"),
            Action("select_none", "Select None", "Deselect everything", lambda: document.select(()), "Ctrl+Shift+A",
                enabled=has_selection),
            Action("select_inverse", "Invert Selection", "Select what is not selected",
                lambda: document.select(document.objects.keys() - document.selection), "Ctrl+I"),
        ),
        *section("Select",
            Action("select_behind", "Select What Is Behind",
                "Select the next object under the pointer; Alt+click does too", select_behind, "X", context=True),
            Action("select_color", "Select by Colour", "Select all that has one of the selection's colours",
                lambda: workspace.select_looks(list(map(look_of, document.selected))), "Shift+C",
                enabled=has_selection, context=True),
            Action("select_storey", "Select Storey", "Select all that is on the current storey",
                lambda: document.select(item.id for item in workspace.storeys.objects())),
        ),
    ]
    # fmt: on
