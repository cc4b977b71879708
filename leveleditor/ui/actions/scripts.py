"""The commands for script maps and grid mazes."""

from leveleditor.ui.actions.record import Action, has_selection, section

# fmt: off
IMPORT = section("File",
    Action("import", "Import…", "Open a script map or a grid maze, and choose how it is read",
        lambda w: w.scripts.choose_and_import(), "Ctrl+Shift+O", "import"),
    Action("import_again", "Import Again…", "Read the open script or grid with other options",
        lambda w: w.scripts.import_again(), enabled=lambda w: w.scripts.can_import_again),
    Action("update_script", "Update Script…", "Write the changed rows back into the script that the level came from",
        lambda w: w.scripts.update(), "Ctrl+Shift+U", "code-braces", lambda w: w.scripts.can_update),
)
COPY_ROWS = Action("copy_rows", "Copy as Rows", "Put the selection on the clipboard, as rows of a script map",
    lambda w: w.scripts.copy_rows(), "Ctrl+Alt+C", enabled=has_selection, context=True)
