"""The File menu's exports."""

from pathlib import Path

from leveleditor.ui.actions.record import Action, Window, section


def _again(window: Window) -> str:
    latest = window.exporting.targets[:1]
    return f"Export {Path(latest[0].path).name} Again" if latest else "Export Again"


# fmt: off
EXPORT = [
    *section("File",
        Action("export", "Export…", "Write the level for a game, an engine or a printer",
            lambda w: w.exporting.choose(), "Ctrl+E", "export"),
        Action("export_again", "Export Again", "Repeat this level's last export, without the dialog",
            lambda w: w.exporting.again(), "Ctrl+Shift+E", retitle=_again),
    ),
    *section("File/More Exports",
        Action("stop_repeating_exports", "Stop Exporting on Save", "Saving this level no longer repeats any export",
            lambda w: w.exporting.stop_repeating(), enabled=lambda w: any(t.repeats for t in w.exporting.targets)),
        Action("export_many", "Export Many Files…", "Convert levels and maps on disk into one folder",
            lambda w: w.exporting.choose_many()),
    ),
    *section("File/More Exports",
        Action("level_schema", "Schema of the Level File…", "Save its JSON Schema, for text editors and validators",
            lambda w: w.exporting.save_schema("level")),
        Action("baked_schema", "Schema of Baked JSON…", "Save its JSON Schema, for text editors and validators",
            lambda w: w.exporting.save_schema("baked")),
    ),
]
