"""Import, Update Script and Copy as Rows. The script parser is imported on first use, to keep it out of the launch."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import Document
from leveleditor.formats.base import Format, ReadOptions, read_source
from leveleditor.formats.files import FORMATS, format_of
from leveleditor.formats.grids.format import BITMAP_FORMAT, GRID_FORMATS
from leveleditor.formats.script import SCRIPT_FORMAT
from leveleditor.formats.script.record import is_from_script
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.script_maps.game_numbers import GameNumbers

if TYPE_CHECKING:
    from leveleditor.ui.script_maps.updater import Updater

_IMPORTED = (SCRIPT_FORMAT, *GRID_FORMATS)


class ScriptMaps:
    def __init__(self, parent: QWidget, document: Document, files: Files, reload: Callable[[], None]) -> None:
        """`reload` reads the open file again."""
        self.game_numbers = GameNumbers(document)
        self._parent, self._document, self._files, self._reload = parent, document, files, reload
        self._updater: Updater | None = None
        # The script that the open level was read from.
        self._script: Path | None = None
        files.opened.connect(self._opened)
        files.save_without_path = self._save

    @property
    def can_import_again(self) -> bool:
        return self._files.origin is not None and self._files.format in _IMPORTED

    @property
    def can_update(self) -> bool:
        return is_from_script(self._document.settings.source)

    @property
    def updater(self) -> "Updater":
        """Each level that is opened gets a new one."""
        from leveleditor.ui.script_maps.updater import Updater

        if self._updater is None:
            self._updater = Updater(self._parent, self._document, self._files, self._reload, self._script)
        return self._updater

    def choose_and_import(self) -> None:
        if path := self._files.ask_for_map("Import", "Script maps and grid mazes", FORMATS):
            self.import_file(path, ReadOptions())

    def import_again(self) -> None:
        if self._files.origin:
            self.import_file(self._files.origin, self._files.options)

    def import_file(self, path: Path, options: ReadOptions) -> None:
        from leveleditor.formats.script.selection import Outline
        from leveleditor.ui.script_maps.import_dialog import ImportDialog
        from leveleditor.ui.script_maps.source_view import image_of

        def inspect() -> tuple[Format | None, Outline | QImage | str]:
            if (kind := format_of(path)) not in _IMPORTED:
                return None, ""
            source = read_source(path)
            if kind is SCRIPT_FORMAT:
                return kind, Outline(source, options)
            return kind, image_of(source) if kind is BITMAP_FORMAT else source.text

        with errors_shown(self._parent):
            kind, content = run_task(self._parent, f"Reading {path.name}", inspect)
            if kind is None or (isinstance(content, Outline) and content.is_empty):
                self._files.open(path)  # There is nothing to choose. Opening it reports any error.
            else:
                ImportDialog(self._parent, path, options, kind, content, partial(self._files.open, path)).open()

    def _opened(self) -> None:
        self._script = self._files.origin if self._files.format is SCRIPT_FORMAT else None
        self._updater = None

    def _save(self) -> bool:
        is_script = self.can_update and self._files.origin is not None and self._files.format is SCRIPT_FORMAT
        return self.updater.update() if is_script else self._files.save_as()


def script_map_actions(maps: ScriptMaps, document: Document) -> MenuEntries:
    # fmt: off
    return [
        *section("File",
            Action("import", "Import…", "Open a script map or a grid maze, and choose how it is read",
                maps.choose_and_import, "Ctrl+Shift+O", "import"),
            Action("import_again", "Import Again…", "Read the open script or grid with other options",
                maps.import_again, enabled=lambda: maps.can_import_again),
            Action("update_script", "Update Script…",
                "Write the changed rows back into the script that the level came from", lambda: maps.updater.update(),
                "Ctrl+Shift+U", "code-braces", lambda: maps.can_update),
        ),
        Action("copy_rows", "Copy as Rows", "Put the selection on the clipboard, as rows of a script map",
            lambda: maps.updater.copy_rows(maps.game_numbers), "Ctrl+Alt+C", enabled=lambda: bool(document.selection),
            context=True, after="copy"),
    ]
    # fmt: on
