"""A window that lists how the level differs from another version. The views mark the same, and both follow edits."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QTreeWidgetItem, QWidget

from leveleditor.editing.marks import Lines, Mark
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.atomic import write_atomically
from leveleditor.geometry.outlines import outlines
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject
from leveleditor.ui.background import LatestTask, errors_shown, run_task
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import close_button, column, debounced, label, row, table
from leveleditor.ui.widgets.dialogs import Dialog, FileDialog
from leveleditor.versions.diff import KIND_COLORS, Difference, Kind, ObjectChange, difference
from leveleditor.versions.effects import effects, played
from leveleditor.versions.plan import marked_plan

_OVERLAY = "changes"
_ICONS = {"added": "plus", "removed": "minus", "moved": "arrow-all", "changed": "pencil"}
_MAX_LISTED = 500
_DELAY_MILLISECONDS = 300


class Comparison(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, views: ViewArea, old: Level, title: str) -> None:
        super().__init__(parent, "Changes")
        self.setWindowFlag(Qt.WindowType.Tool)
        self._workspace, self._views, self._old = workspace, views, old
        self.found, self._listed = Difference([], []), list[ObjectChange]()
        self.summary, self.play, self.list = label(style="heading", wraps=True), label(wraps=True), table(1)
        self._comparing, self._playing = LatestTask(self.summary.setText), LatestTask(self.play.setText)
        self._played = cache(lambda: played(old))
        plan = QPushButton("Save a Plan…", autoDefault=False)
        plan.setToolTip("Draw the level from above, with the changes marked")
        plan.clicked.connect(self._save_plan)
        heading = label(f"Since {title}", "faint", wraps=True)
        self.setLayout(column(heading, self.summary, self.play, self.list, row(plan, close_button(self)), margin=8))
        self.resize(400, 400)
        self.move(parent.mapToGlobal(parent.rect().topRight()) - self.rect().topRight() + self.rect().bottomLeft() / 4)
        self.list.currentItemChanged.connect(self._go_to)
        self._refresh_soon = debounced(self, self.refresh, _DELAY_MILLISECONDS)
        workspace.document.changed.connect(self._refresh_soon)
        self.finished.connect(self._end)
        self.refresh()

    def refresh(self) -> None:
        level = self._workspace.document.level
        self._playing.cancel()
        self._comparing.start(lambda: difference(self._old, level), lambda found: self._show(level, found))

    def _show(self, level: Level, found: Difference) -> None:
        self.found, self._listed = found, [each for kind in KIND_COLORS for each in found.of_kind(kind)][:_MAX_LISTED]
        self.summary.setText(found.summary)
        self.list.clear()
        lines: list[tuple[Kind, str]] = [(each.kind, each.text) for each in self._listed]
        lines += [("changed", each.text) for each in found.settings]
        for kind, text in lines:
            item = QTreeWidgetItem(self.list, [f"{kind.capitalize()} {text}"])
            item.setIcon(0, theme.icon(_ICONS[kind], KIND_COLORS[kind]))
            item.setToolTip(0, theme.plain_tip(text))
        self._workspace.overlays.show(_OVERLAY, list(self._marks(level)), through_walls=True)
        self.play.setText("Playing both versions…" if found else "")
        if found:
            self._playing.start(lambda: self._effects_in(level), self._show_play)

    def _effects_in(self, level: Level) -> list[str]:
        return effects(self._played().play, played(level, earlier=self._played()).play)

    def _show_play(self, lines: list[str]) -> None:
        self.play.setText(f"Play: {'; '.join(lines)}")

    def _marks(self, level: Level) -> Iterator[Mark]:
        """Where a thing was is dashed."""

        def outlined(objects: list[LevelObject], color: str, dashed: bool) -> Iterator[Mark]:
            if objects:
                yield Lines(outlines(volumes_of(objects, level.pawn, colliders=False))[0], color, 2.5, dashed)

        for kind, group in groupby(self._listed, lambda each: each.kind):
            some, color = list(group), KIND_COLORS[kind]
            moved = [
                (each.old, each.new)
                for each in some
                if each.old and each.new and each.old.position != each.new.position
            ]
            yield from outlined([each.new for each in some if each.new], color, False)
            yield from outlined([each.item for each in some if not each.new] + [old for old, _ in moved], color, True)
            if moved:
                yield Lines(np.array([[old.position, new.position] for old, new in moved]), color, 1.5)

    def _go_to(self, item: QTreeWidgetItem | None) -> None:
        if item and (place := self.list.indexOfTopLevelItem(item)) < len(self._listed):
            change, document = self._listed[place], self._workspace.document
            document.select([change.item.id] if change.new else [])
            low, high = volumes_of([each for each in (change.old, change.new) if each], document.pawn).bounds()
            self._views.editing.frame_box((low.min(axis=0), high.max(axis=0)), around=4)

    def _save_plan(self) -> None:
        level = self._workspace.document.level
        dialog = FileDialog(self, "Save a Plan", str(self._workspace.document.folder / "changes.svg"), "Plan (*.svg)")
        dialog.setAcceptMode(FileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("svg")
        for path in dialog.chosen():
            with errors_shown(self):
                data = run_task(self, "Drawing the plan", lambda: marked_plan(level, difference(self._old, level)))
                write_atomically(path, data)
                self._workspace.said.emit(f"Saved {path}")

    def _end(self) -> None:
        self._workspace.document.changed.disconnect(self._refresh_soon)
        self._comparing.cancel()
        self._playing.cancel()
        self._workspace.overlays.hide(_OVERLAY)
