"""The Tools and Level menus."""

from itertools import groupby

from leveleditor.editing.operations.organise import storey_removed
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.ui.actions.record import Action, Window, section
from leveleditor.ui.dialogs.arrays import StoreyDialog
from leveleditor.ui.dialogs.generator import GeneratorDialog, Recipe

_SUBMENUS = {"Shapes": "Tools/Shapes", "Game": "Tools/Game Pieces"}


def _tool(name: str) -> Action:
    tool = TOOLS[name]
    return Action(
        f"tool_{name}",
        tool.title,
        tool.hint,
        lambda window: window.interaction.use(name),
        tool.key,
        tool.icon,
        checked=lambda window: window.interaction.tool_name == name,
    )


def _generate(window: Window) -> None:
    # A sample that is only being looked at has nothing of the designer's to keep, not even its name.
    is_borrowed = window.files.is_sample and not window.document.history.has_edits
    dialog = GeneratorDialog(window, window.workspace, window.last_recipe or Recipe(), keeps_settings=not is_borrowed)

    def generated() -> None:
        window.last_recipe = dialog.value
        if dialog.value.replaces:
            window.workspace.visibility.reveal()
            window.workspace.storeys.work_at(0.0)
            if is_borrowed:
                window.files.forget_name()
        window.views.frame_ids(frozenset())

    dialog.accepted.connect(generated)
    dialog.open()


def _add_storey(window: Window) -> None:
    StoreyDialog(window, window.workspace).open()


def _go_to(window: Window, height: float | None) -> None:
    if height is not None:
        window.go_to_storey(height)


# fmt: off
BUILD = [
    *(entry for part, names in groupby(TOOLS, lambda name: TOOLS[name].section)
        for entry in section(_SUBMENUS.get(part, "Tools"), *map(_tool, names))),
    *section("Level",
        Action("generate", "Generate Maze…", "Make a maze of ordinary objects, with a live preview", _generate,
            "Ctrl+M", "auto-fix", toolbar=True),
        Action("level_settings", "Level Settings", "The name, the pawn, the rules, the sky and the fog",
            lambda w: w.docks.reveal("level"), icon="tune"),
        Action("reload_textures", "Reload Textures", "Read the images again, after changing them",
            lambda w: w.views.reload_textures(), "Ctrl+R", "refresh"),
    ),
    *section("Level",
        Action("add_storey", "Add Storey…", "Add a storey above, empty or as a copy of this one", _add_storey,
            "Ctrl+U", "layers-plus"),
        Action("remove_storey", "Remove Storey", "Forget this storey's height; its objects stay",
            lambda w: w.document.apply(storey_removed(w.document, w.workspace.storeys), "Remove storey"), "",
            "layers-minus", lambda w: w.workspace.storeys.height in w.document.settings.storeys),
        Action("storey_up", "Storey Up", "Work on the storey above", lambda w: _go_to(w, w.workspace.storeys.above),
            "Ctrl+Up", "arrow-up", lambda w: w.workspace.storeys.above is not None),
        Action("storey_down", "Storey Down", "Work on the storey below", lambda w: _go_to(w, w.workspace.storeys.below),
            "Ctrl+Down", "arrow-down", lambda w: w.workspace.storeys.below is not None),
    ),
]
