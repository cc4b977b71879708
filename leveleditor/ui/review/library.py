"""The runs that are loaded, and which of them are chosen."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.play.game import Game
from leveleditor.play.runs.replay import fingerprint, replay
from leveleditor.play.runs.run import Run, level_name_in
from leveleditor.ui.background import LatestTask
from leveleditor.ui.review.entries import RunEntry, read_entries, run_files
from leveleditor.ui.widgets.basics import debounced

# None is near the selection's orange, an overlap's yellow, a death's red or the route's green.
_COLORS = ("#38bdf8", "#f472b6", "#a78bfa", "#2dd4bf", "#6b8cff", "#e879f9", "#a5e4f3", "#fdb5c0")
# A frame loses the GIL to the reading thread at each OpenGL call. So a task stops after the file that takes it
# past this time, and the next begins only between frames.
_TASK_SECONDS = 0.02
# What has been read joins the list this often, since that draws the trails and the charts anew.
_LISTING_SECONDS = 2.0
# Runs are compared with the level again once editing has paused for this long.
_REST_MILLISECONDS = 250


class Library(QObject):
    # Entries came, went, or changed their marks.
    changed = Signal()
    chosen_changed = Signal()
    # It carries warnings about files that were damaged or could not be read.
    warned = Signal(list)

    def __init__(self, parent: QObject, document: Document, refused: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.entries: list[RunEntry] = []
        self.chosen: list[RunEntry] = []
        # Comparing runs with a large level takes a while, and is not done while nobody looks.
        self.is_watched = False
        # This is the name that runs of the open level carry.
        self.level_name = ""
        self._document = document
        self._searching, self._reading, self._comparing = self._tasks = [LatestTask(refused) for _ in range(3)]
        self._colors = cycle(_COLORS)
        self._unsearched: list[Path] = []
        self._unread: list[Path] = []
        self._unlisted: list[RunEntry | str] = []
        self._listed_at = 0.0
        self._remarks: list[str] = []
        self._fingerprinted: tuple[Level, str] | None = None
        self._compare_soon = debounced(self, self.compare_with_level, _REST_MILLISECONDS)
        document.changed.connect(self._follow)

    @property
    def shown(self) -> list[RunEntry]:
        """Returns the chosen runs, or all the runs of this level if none is chosen."""
        return self.chosen or self.of_this_level

    @property
    def of_this_level(self) -> list[RunEntry]:
        """A tester's folder may hold the runs of other levels too."""
        return [entry for entry in self.entries if not entry.is_of_another_level]

    @property
    def is_loading(self) -> bool:
        return bool(self._unsearched or self._unread)

    @property
    def is_busy(self) -> bool:
        return any(task.is_pending for task in self._tasks)

    @property
    def unread_count(self) -> int:
        return len(self._unread)

    def load(self, paths: Iterable[Path]) -> None:
        """Reads files and folders, a few files at a time, while the window goes on."""
        if not self.is_loading:
            self._remarks = []
        wanted = self._unsearched = [*self._unsearched, *paths]
        self._searching.start(lambda: run_files(wanted), self._found)
        self.changed.emit()

    def stop_loading(self) -> None:
        self._searching.cancel()
        self._reading.cancel()
        self._unsearched = []
        self._unread.clear()
        self._list()

    def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    def choose(self, entries: Sequence[RunEntry]) -> None:
        if list(entries) != self.chosen:
            self.chosen = list(entries)
            self.chosen_changed.emit()

    def remove(self, entries: Collection[RunEntry]) -> None:
        """Removes runs from the list. Their files stay."""
        gone = set(entries)
        self.entries = [entry for entry in self.entries if entry not in gone]
        self.chosen = [entry for entry in self.chosen if entry not in gone]
        self.changed.emit()

    def compare_with_level(self) -> None:
        """Marks the runs of other versions of the level, and plays those that are only inputs."""
        if not self.is_watched or not self.entries:
            return
        level, known = self._document.level, self._fingerprinted
        mark = known[1] if known and known[0] is level else None
        bare = [each for each in self.entries if each.has_only_inputs and not (mark and len(each.run.trail))]
        if mark and not bare:
            self._mark(mark)
            return
        runs = [entry.run_as_read for entry in bare]

        def finish(result: tuple[str, list[Run]]) -> None:
            self._fingerprinted = level, result[0]
            for entry, run in zip(bare, result[1], strict=True):
                entry.set_run(run)
            self._mark(result[0], always=bool(bare))

        self._comparing.start(lambda: (mark or fingerprint(level), _played(level, runs)), finish)

    def _mark(self, mark: str, always: bool = False) -> None:
        before = [entry.marks for entry in self.entries]
        self.level_name = name = level_name_in(
            (entry.run for entry in self.entries), self._document.settings.name, mark
        )
        for entry in self.entries:
            entry.is_older = entry.run.is_older_than(mark)
            entry.is_of_another_level = entry.run.is_of_another_level(name, mark)
        if always or before != [entry.marks for entry in self.entries]:
            self.changed.emit()

    def _follow(self, change: Change) -> None:
        self._comparing.cancel()
        self._fingerprinted = None
        if change.reset:
            # Runs may be brought in before their level is opened. Those of other games go.
            name = self._document.settings.name
            files = {entry.file for entry in self.entries if name and entry.run.origin.level == name}
            self.remove([entry for entry in self.entries if entry.file not in files])
        if self.entries:
            self._compare_soon()

    def _found(self, result: tuple[list[Path], list[str]]) -> None:
        self._unsearched = []
        waiting = set(self._unread)
        self._unread.extend(path for path in result[0] if path not in waiting)
        self._remark(result[1])
        if not self._reading.is_pending:
            self._read_more()
        self.changed.emit()

    def _read_more(self) -> None:
        if paths := list(self._unread):
            self._reading.start(lambda: _read_some(paths), self._take)

    def _take(self, results: list[list[RunEntry | str]]) -> None:
        self._unlisted += [each for some in results for each in some]
        del self._unread[: len(results)]
        self._read_more()
        if not self._unread or time.perf_counter() > self._listed_at + _LISTING_SECONDS:
            self._list()

    def _list(self) -> None:
        results, self._unlisted, self._listed_at = self._unlisted, [], time.perf_counter()
        known, remarks = {entry.identity: entry for entry in self.entries}, []
        for result in results:
            remarks += [result] if isinstance(result, str) else result.warnings
            if isinstance(result, RunEntry):
                old = known.get(result.identity)
                result.color = old.color if old else next(self._colors)
                # A tester's earlier save must not replace a later one. A file that is loaded again does.
                if not old or result.identity == result.path or not old.run.goes_beyond(result.run):
                    known[result.identity] = result
        self.entries, self.chosen = list(known.values()), [known[entry.identity] for entry in self.chosen]
        self._remark(remarks)
        self.compare_with_level()
        self.changed.emit()

    def _remark(self, lines: list[str]) -> None:
        self._remarks = [*self._remarks, *lines]
        self.warned.emit(self._remarks)


def _read_some(paths: Sequence[Path]) -> list[list[RunEntry | str]]:
    results, end = [], time.perf_counter() + _TASK_SECONDS
    for path in paths:
        results.append(read_entries(path))
        if time.perf_counter() > end:
            break
    return results


def _played(level: Level, runs: Sequence[Run]) -> list[Run]:
    if not runs:
        return []
    game, played = Game(level), []
    for run in runs:
        progress.report("Playing runs")
        played.append(replay(level, run, game).run)
    return played
