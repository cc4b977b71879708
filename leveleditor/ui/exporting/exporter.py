"""Exports from the window: through the dialog, again as before, on every save, and for many files."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from leveleditor.analysis.route.line import route_through
from leveleditor.editing.operations.organise import layer_set
from leveleditor.editing.visibility import layers_of
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.disk import is_same_file, make_folder
from leveleditor.formats.exports.batch import export_each, summary
from leveleditor.formats.exports.catalogue import stem_of
from leveleditor.formats.exports.writer import exported_part
from leveleditor.formats.files import open_level
from leveleditor.formats.schemas import SCHEMAS
from leveleditor.formats.writing import WouldReplace, WriteOptions, export_level, require_replaceable
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.progress import Cancelled
from leveleditor.model.values import Vec3
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.checks.checker import Checker
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.exporting.dialogs import BatchDialog, ExportDialog
from leveleditor.ui.exporting.targets import Target, file_digest, remember_targets, remembered_targets
from leveleditor.ui.files.files import Answer, Files
from leveleditor.ui.files.opening import without_folder
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.widgets.alerts import Alerts
from leveleditor.ui.widgets.dialogs import FileDialog

Inputs = list[dict[str, Any]]


class Exporter(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        files: Files,
        checker: Checker,
        alerts: Alerts,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._files, self._checker = window, workspace.document, files, checker
        self._preferences, self._say, self._warn = preferences, workspace.said.emit, alerts.warn
        # The latest export comes first.
        self.targets: list[Target] = []
        # The targets belong to this level file. A script or an untitled level has none yet.
        self._saved_as: Path | None = None
        files.opened.connect(self._opened)
        files.saved.connect(self._saved)

    def choose(self) -> None:
        folder, document = self._files.folder().absolute(), self._document
        target = self.targets[0] if self.targets else Target(stem_of(Path(self._files.name)) + ".glb")
        layers = layers_of(document)
        lines = [(layer.title, layer.exported) for layer in layers]
        others = [each for each in self.targets[1:] if each.repeats]
        dialog = ExportDialog(self._window, target, folder, self._files.origin, lines, others)
        dialog.may_accept = lambda: self._may_replace(dialog.target)
        if not dialog.run():
            return
        gesture = object()
        for layer, exported in zip(layers, dialog.layers.chosen, strict=True):
            if exported != layer.exported:
                edit = layer_set(document, replace(layer, exported=exported))
                document.apply(edit, "Choose layers to export", gesture=gesture)
        stopped = [each for each, goes_on in zip(others, dialog.repeated.chosen, strict=True) if not goes_on]
        self._keep([replace(each, repeats=False) if each in stopped else each for each in self.targets])
        self._export_and_say(dialog.target)

    def again(self) -> None:
        if not self.targets:
            self.choose()
        elif self._may_replace(self.targets[0]):
            self._export_and_say(self.targets[0])

    def stop_repeating(self) -> None:
        self._keep([replace(each, repeats=False) for each in self.targets])
        self._say("Saving no longer exports this level.")

    def choose_many(self) -> None:
        chooser = FileDialog(self._window, "Files to Export", str(self._files.folder()))
        chooser.setFileMode(FileDialog.FileMode.ExistingFiles)
        if not (files := chooser.chosen()):
            return
        dialog = BatchDialog(self._window, Target("exports"), files[0].parent, files)
        if not dialog.run():
            return
        target, lines = dialog.target, list[str]()
        files = [file for file, is_wanted in zip(files, dialog.files.chosen, strict=True) if is_wanted]

        def export_one(file: Path, path: Path) -> None:
            opened = open_level(file)
            lines.extend([*opened.warnings, *_export(opened.level, replace(target, path=str(path)), file, force=False)])

        folder = Path(target.path)
        work = export_each(dict.fromkeys(files, Path()), folder, target.writer, export_one)
        outcomes = run_task(self._window, f"Exporting to {folder.name}", lambda: list(work))
        self._warn([_without_flags(outcome.error) for outcome in outcomes if outcome.error] + lines)
        self._say(summary(outcomes, folder))

    def save_schema(self, format_name: str) -> None:
        dialog = FileDialog(self._window, "Save Schema", str(self._files.folder() / f"{format_name}.schema.json"))
        dialog.setAcceptMode(FileDialog.AcceptMode.AcceptSave)
        for path in dialog.chosen():
            write_atomically(path, json.dumps(SCHEMAS[format_name](), indent=2).encode() + b"\n")
            self._say(f"Saved {path}")

    def _may_replace(self, target: Target) -> bool:
        """Asks the user, unless the file is new or unchanged since it was exported."""
        path, what = Path(target.path), "there already"
        if not file_digest(path) or self._is_ours(target):
            return True
        try:
            require_replaceable(path, target.writer)
        except WouldReplace as refusal:
            what = refusal.what
        question = f"{path.name} is {what}, and all that it holds would be lost. Replace it?"
        return self._files.ask(question, Answer.Yes | Answer.No, Answer.No) == Answer.Yes

    def _is_ours(self, target: Target) -> bool:
        return any(each.path == target.path and each.is_as_written() for each in self.targets)

    def _export_and_say(self, target: Target) -> None:
        with errors_shown(self._window):
            done, warnings = self._run(target, lambda: True)
            self._keep([done, *(each for each in self.targets if each.path != done.path)])
            self._warn(warnings)
            self._say(f"Exported {done.path}" + (", and will again on every save" if done.repeats else ""))

    def _run(self, target: Target, force: Callable[[], bool]) -> tuple[Target, list[str]]:
        level, origin, path = self._document.level, self._files.origin, Path(target.path)
        checker = self._checker
        proved = checker.decided.inputs if checker.decided and checker.route_seconds is not None else None

        def work() -> tuple[Target, list[str]]:
            make_folder(path.parent)
            warnings = _export(level, target, origin, force() and not is_same_file(path, origin), proved)
            return replace(target, digest=file_digest(path)), without_folder(warnings, path)

        return run_task(self._window, f"Exporting {path.name}", work)

    def _opened(self) -> None:
        origin, self._saved_as = self._files.origin, self._files.path
        self.targets = remembered_targets(self._preferences, origin) if origin else []

    def _saved(self, path: Path) -> None:
        if self._saved_as not in (None, path):  # A copy must not overwrite the original's exports.
            self.targets = remembered_targets(self._preferences, path)
        self._saved_as = self._files.path
        targets, names, failures = list(self.targets), [], []
        for place, target in enumerate(targets):
            if target.repeats:
                try:
                    targets[place], warnings = self._run(target, target.is_as_written)
                    names.append(Path(target.path).name + (" (with warnings)" if warnings else ""))
                except LevelError as error:
                    failures.append(f"Saved, but not exported. {_without_flags(str(error))}")
                except Cancelled:
                    break
        if targets:
            self._keep(targets)
        if failures:
            self._warn(failures)
        if names:
            self._say(f"Saved {path.name}, and exported {', '.join(names)}")

    def _keep(self, targets: list[Target]) -> None:
        self.targets = targets
        if self._files.origin:
            remember_targets(self._preferences, self._files.origin, targets)


def _export(level: Level, target: Target, origin: Path | None, force: bool, proved: Inputs | None = None) -> list[str]:
    said: list[str] = []
    route = _route(level, proved, said.append) if target.route and target.writer.draws_route else []
    options = WriteOptions(target.format, target.copy_textures, route=route, force=force)
    return [f"{target.path}: {line}" for line in said] + export_level(level, Path(target.path), options, origin)


def _route(level: Level, proved: Inputs | None, warn: Callable[[str], None]) -> list[list[Vec3]]:
    """A proof of the whole level is played again, because the line that the views draw is simplified."""
    part = exported_part(level)
    return route_through(part, warn, proved if len(part.objects) == len(level.objects) else None)


def _without_flags(message: str) -> str:
    return message.removesuffix(", or use --force")


def export_actions(exporter: Exporter) -> MenuEntries:
    def again_title() -> str:
        return f"Export {Path(exporter.targets[0].path).name} Again" if exporter.targets else "Export Again"

    schema_tip = "Save its JSON Schema, for text editors and validators"
    # fmt: off
    return [
        *section("File",
            Action("export", "Export…", "Write the level for a game, an engine or a printer", exporter.choose,
                "Ctrl+E", "export"),
            Action("export_again", "Export Again", "Repeat this level's last export, without the dialog",
                exporter.again, "Ctrl+Shift+E", retitle=again_title),
        ),
        *section("File/More Exports",
            Action("stop_repeating_exports", "Stop Exporting on Save", "Saving this level no longer repeats any export",
                exporter.stop_repeating, enabled=lambda: any(target.repeats for target in exporter.targets)),
            Action("export_many", "Export Many Files…", "Convert levels and maps on disk into one folder",
                exporter.choose_many),
        ),
        *section("File/More Exports",
            Action("level_schema", "Schema of the Level File…", schema_tip, lambda: exporter.save_schema("level")),
            Action("baked_schema", "Schema of Baked JSON…", schema_tip, lambda: exporter.save_schema("baked")),
            Action("run_schema", "Schema of Run Files…", schema_tip, lambda: exporter.save_schema("run")),
        ),
    ]
    # fmt: on
