"""The Compare menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import edit_towards
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.files import open_level
from leveleditor.model.level import Level
from leveleditor.model.words import counted
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.recovery.recovery import versions_menu
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets.dialogs import FileDialog, choose_levels

if TYPE_CHECKING:
    from leveleditor.ui.versions.comparison import Comparison


class Versions:
    def __init__(self, window: QWidget, workspace: Workspace, views: ViewArea, files: Files) -> None:
        self._window, self._workspace, self._views, self._files = window, workspace, views, files
        self.comparison: Comparison | None = None
        files.opened.connect(self._close)

    def compare_with(self, path: Path, title: str) -> None:
        # It loads the route finder, which the window starts sooner without.
        from leveleditor.ui.versions.comparison import Comparison

        with errors_shown(self._window):
            old = self._read(path)
            self._close()
            self.comparison = Comparison(self._window, self._workspace, self._views, old, title)
            self.comparison.finished.connect(lambda: setattr(self, "comparison", None))
            self.comparison.show()

    def compare_with_saved(self) -> None:
        if origin := self._files.origin:
            self.compare_with(origin, f"{origin.name} was saved")

    def compare_with_file(self) -> None:
        for path in self._choose("Compare With"):
            self.compare_with(path, path.name)

    def merge_file(self) -> None:
        from leveleditor.versions.merge import merge

        theirs = self._choose("Merge: the Version to Take Changes From")
        base = self._choose("Merge: the Version That Both Began As") if theirs else []
        if not base:
            return
        with errors_shown(self._window):
            document, (before, other) = self._workspace.document, map(self._read, (base[0], theirs[0]))
            level = document.level
            merged = run_task(self._window, "Merging", lambda: merge(before, level, other))
            document.apply(edit_towards(document.objects, document.folder, merged.ours), "Merge", exact=True)
            document.select(each.object_id or "" for each in merged.conflicts)
            self._files.warned.emit([f"Your side is kept in {each.message}" for each in merged.conflicts])
            self._files.said.emit(f"Merged {theirs[0].name}, with {counted(len(merged.conflicts), 'conflict')}.")

    def _choose(self, title: str) -> list[Path]:
        return choose_levels(self._window, title, self._files.folder(), FileDialog.FileMode.ExistingFile)

    def _read(self, path: Path) -> Level:
        options = self._files.options
        return run_task(self._window, f"Reading {path.name}", lambda: open_level(path, options).level)

    def _close(self, *_: object) -> None:
        if self.comparison:
            self.comparison.close()


def version_actions(versions: Versions, files: Files) -> MenuEntries:
    # fmt: off
    return [
        *section("File/Compare",
            Action("compare_saved", "Compare with the Saved File", "List the changes, and what they do to play",
                versions.compare_with_saved, enabled=lambda: files.origin is not None, aliases="diff changes"),
            Action("compare_file", "Compare with a File…", "List and mark how this level differs from any other",
                versions.compare_with_file, aliases="diff changes"),
            Action("merge_file", "Merge a File…", "Take in what someone else has changed in a copy of this level",
                versions.merge_file, aliases="git combine"),
        ),
        versions_menu("File/Compare/Compare with an Earlier Version", files,
            lambda version, when: versions.compare_with(version, f"the version of {when}"),
            "List and mark what has changed since this version"),
    ]
    # fmt: on
