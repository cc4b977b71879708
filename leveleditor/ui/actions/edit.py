"""The Edit and Select menus."""

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from leveleditor.editing.edit import Edit
from leveleditor.editing.history import Step
from leveleditor.editing.operations import organise
from leveleditor.editing.operations.appearance import look_of
from leveleditor.editing.operations.arrange import stood_on
from leveleditor.editing.operations.copies import clipboard_text, copies, from_clipboard
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL
from leveleditor.editing.tools.placing import standing_point
from leveleditor.editing.tools.select import behind_selection
from leveleditor.editing.visibility import layers_of
from leveleditor.geometry.arrays import UP
from leveleditor.model.errors import LevelError
from leveleditor.model.kinds import described
from leveleditor.model.settings import Layer
from leveleditor.ui.actions.record import Action, Window, has_selection, section
from leveleditor.ui.actions.scripts import COPY_ROWS


def _cancel(window: Window) -> None:
    """One thing at a time: the gesture, then the measures, then the tool, then the selection."""
    if window.interaction.cancel():
        return
    if window.workspace.pinned:
        window.workspace.pinned.clear()
        window.interaction.cancel()
    elif not window.interaction.tool.selects or window.interaction.tool.animates:
        window.interaction.use(DEFAULT_TOOL)
    else:
        window.document.select(())


def _copy(window: Window) -> None:
    QGuiApplication.clipboard().setText(clipboard_text(window.document, window.document.selected))
    window.status.say(f"Copied {described(window.document.selected)}")


def _delete(window: Window, verb: str = "Delete") -> None:
    document = window.document
    document.apply(organise.deleted(document, document.selected), f"{verb} {described(document.selected)}")


def _cut(window: Window) -> None:
    _copy(window)
    _delete(window, "Cut")


def _paste(window: Window, at_pointer: bool = False) -> None:
    document, workspace, pointer = window.document, window.workspace, window.interaction.pointer
    try:
        level = from_clipboard(QGuiApplication.clipboard().text(), document.folder)
    except LevelError as error:
        window.status.say(f"Nothing was pasted. {error}")
        return
    objects = [replace(item, layer=workspace.options.layer) for item in level.objects]
    if objects and at_pointer and pointer and (feet := standing_point(workspace, pointer)) is not None:
        objects = stood_on(objects, feet, workspace.options.snap, document.pawn)
    document.apply(copies(document.settings, [objects], level.groups), f"Paste {described(objects)}", select=True)


def _duplicate(window: Window) -> None:
    document = window.document
    beside = shifted(document.selected, (1 - UP) * window.workspace.options.snap.grid)
    document.apply(copies(document.settings, [beside]), f"Duplicate {described(beside)}", select=True)


def _move_to_layer(window: Window) -> None:
    objects = [replace(item, layer=window.workspace.options.layer) for item in window.document.selected]
    window.document.apply(Edit(objects), "Move to layer")


def _add_layer(window: Window) -> None:
    document = window.document
    name = organise.unused_name("Layer", {layer.name for layer in layers_of(document)})
    document.apply(organise.layer_set(document, Layer(name=name)), "Add layer")
    window.workspace.set_options(layer=name)
    window.status.say("What you draw now goes on the new layer. Click another layer to draw on that.")
    _rename_layer(window)


def _rename_layer(window: Window) -> None:
    window.docks.reveal("layers")
    window.docks.layers.rename()


def _on_a_named_layer(window: Window) -> bool:
    return bool(window.workspace.options.layer)


def _select_behind(window: Window) -> None:
    if window.interaction.pointer:
        window.document.select(behind_selection(window.workspace, window.interaction.pointer))


def _find(window: Window) -> None:
    window.docks.reveal("outliner")
    window.docks.outliner.search.setFocus()
    window.docks.outliner.search.selectAll()


def _titled(verb: str, step: Step | None) -> str:
    return f"{verb} {step.label[0].lower()}{step.label[1:]}" if step else verb


# fmt: off
EDIT = [
    *section("Edit",
        Action("undo", "Undo", "Take back the last step", lambda w: w.interaction.undo(), "Ctrl+Z", "undo",
            retitle=lambda w: _titled("Undo", w.document.history.last_done),
            enabled=lambda w: bool(w.document.history.last_done),
            toolbar=True, repeats=True),
        Action("redo", "Redo", "Do the step again", lambda w: w.document.redo(), "Ctrl+Shift+Z Ctrl+Y", "redo",
            retitle=lambda w: _titled("Redo", w.document.history.next_undone),
            enabled=lambda w: bool(w.document.history.next_undone), toolbar=True, repeats=True),
        Action("cancel", "Cancel", "Give up the drag; or else clear the measures, leave the tool, or deselect", _cancel,
            "Esc"),
    ),
    *section("Edit",
        Action("cut", "Cut", "Copy the selection, and delete it", _cut, "Ctrl+X", "content-cut", has_selection,
            context=True),
        Action("copy", "Copy", "Put the selection on the clipboard, as level JSON", _copy, "Ctrl+C", "content-copy",
            has_selection, context=True),
        COPY_ROWS,
        Action("paste", "Paste", "Add the objects on the clipboard where they were", _paste, "Ctrl+V", "content-paste"),
        Action("paste_here", "Paste at Pointer", "Stand the objects on the clipboard where the pointer is",
            lambda w: _paste(w, at_pointer=True), "Ctrl+Shift+V", context=True),
        Action("duplicate", "Duplicate", "Add a copy, one grid step away", _duplicate, "Ctrl+D", "content-duplicate",
            has_selection, context=True),
        Action("delete", "Delete", "Remove the selection", _delete, "Del Backspace", "delete-outline", has_selection,
            context=True),
    ),
    *section("Edit",
        Action("group", "Group", "Make the selection one thing to click",
            lambda w: w.document.apply(organise.grouped(w.document, w.document.selected), "Group"),
            "Ctrl+G", "group", has_selection, context=True),
        Action("ungroup", "Ungroup", "Take the selection out of its groups",
            lambda w: w.document.apply(organise.ungrouped(w.document, w.document.selected), "Ungroup"),
            "Ctrl+Shift+G", "ungroup", lambda w: not w.document.selection <= w.document.by_group.get("", set()),
            context=True),
        Action("choose_color", "Choose Colour…", "Pick the current colour, and paint the selection in it",
            lambda w: w.docks.colors.editor.choose(), "Ctrl+K", "palette-outline", context=True),
    ),
    *section("Edit/Layers",
        Action("add_layer", "New Layer", "Add a layer, and draw on it", _add_layer, icon="plus"),
        Action("rename_layer", "Rename Layer", "Rename the current layer", _rename_layer, icon="form-textbox",
            enabled=_on_a_named_layer),
        Action("remove_layer", "Remove Layer", "Remove the current layer; its objects go to the default one",
            lambda w: w.document.apply(organise.layer_removed(w.document, w.workspace.options.layer), "Remove layer"),
            icon="minus", enabled=_on_a_named_layer),
        Action("move_to_layer", "Move to Current Layer", "Put the selection on the current layer", _move_to_layer,
            icon="layers-plus", enabled=has_selection),
    ),
    *section("Select",
        Action("select_all", "Select All", "Select all that is neither hidden nor locked",
            lambda w: w.document.select(w.document.objects), "Ctrl+A", "select-all"),
        Action("select_none", "Select None", "Deselect everything", lambda w: w.document.select(()), "Ctrl+Shift+A",
            enabled=has_selection),
        Action("select_inverse", "Invert Selection", "Select what is not selected",
            lambda w: w.document.select(w.document.objects.keys() - w.document.selection), "Ctrl+I"),
    ),
    *section("Select",
        Action("select_behind", "Select What Is Behind", "Select the next object under the pointer; Alt+click does too",
            _select_behind, "X", context=True),
        Action("select_color", "Select by Colour", "Select all that has one of the selection's colours",
            lambda w: w.workspace.select_looks(list(map(look_of, w.document.selected))), "Shift+C",
            enabled=has_selection, context=True),
        Action("select_storey", "Select Storey", "Select all that is on the current storey",
            lambda w: w.document.select(item.id for item in w.workspace.storeys.objects())),
        Action("select_layer", "Select Layer", "Select all that is on the current layer",
            lambda w: w.document.select(w.document.by_layer.get(w.workspace.options.layer, ())), icon="select"),
        Action("find", "Find…", "Search the outliner", _find, "Ctrl+F", "magnify"),
    ),
]
