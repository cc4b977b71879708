"""The Runs menu."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from leveleditor.formats.runs.files import RUN_ENDING
from leveleditor.ui.actions.record import Action, Window, section
from leveleditor.ui.widgets.basics import transient
from leveleditor.ui.widgets.file_dialog import FileDialog


def _add(window: Window, title: str, mode: FileDialog.FileMode) -> None:
    entries = window.review.library.entries
    dialog = FileDialog(window, title, str(entries[-1].path.parent if entries else window.files.folder()))
    dialog.setFileMode(mode)
    if mode == FileDialog.FileMode.ExistingFiles:
        dialog.setNameFilters([f"Runs (*{RUN_ENDING} *.json)", "All files (*)"])
    dialog.filesSelected.connect(lambda names: window.review.load(map(Path, names)))
    transient(dialog).open()


def _replay(window: Window) -> None:
    review = window.review
    if review.replayer.film:
        review.stop()
    elif review.subject:
        review.replay(review.subject)


def _toggle_panel(window: Window) -> None:
    window.review.dock.hide() if window.review.dock.isVisible() else window.docks.reveal("runs")


def _shows_trails(window: Window) -> bool:
    return window.review.shows_trails and window.review.is_open


def _shows_heat(window: Window) -> bool:
    return window.review.shows_heat and window.review.is_open


# fmt: off
RUNS = [
    *section("Runs",
        Action("runs", "Runs Panel", "Show or hide the list of runs, and with it their trails", _toggle_panel, "F8",
            "run", checked=lambda w: w.review.is_open, toolbar=True),
        Action("add_runs", "Add Runs…", "List the run files that testers have sent",
            lambda w: _add(w, "Add Runs", QFileDialog.FileMode.ExistingFiles), icon="file-plus-outline"),
        Action("add_run_folder", "Add Folder of Runs…", "List every run in a folder, and in the folders in it",
            lambda w: _add(w, "Add Folder of Runs", QFileDialog.FileMode.Directory), icon="folder-plus-outline"),
        Action("remove_runs", "Remove Runs", "Take the chosen runs, or else all, off the list. Their files stay",
            lambda w: w.review.library.remove(w.review.library.chosen or w.review.library.entries),
            icon="playlist-remove", enabled=lambda w: bool(w.review.library.entries)),
    ),
    *section("Runs",
        Action("replay", "Replay Run", "Watch the chosen run, or else the last one; Esc comes back", _replay,
            "Shift+F8", "movie-play-outline", lambda w: bool(w.review.subject or w.review.replayer.film),
            lambda w: w.review.replayer.film is not None),
        Action("trails", "Trails", "Show where the chosen runs went, lost lives and left notes",
            lambda w: w.review.show_trails(not _shows_trails(w)), icon="map-marker-path",
            checked=_shows_trails),
        Action("heat_map", "Heat Map", "Colour the plan by the time that the chosen runs spent in each place",
            lambda w: w.review.show_heat(not _shows_heat(w)), icon="fire", checked=_shows_heat),
    ),
]
