"""The Runs menu."""

from pathlib import Path

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import PAGE
from leveleditor.formats.runs.files import RUN_ENDING
from leveleditor.ui.background import run_task
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.review.review import Review
from leveleditor.ui.widgets.basics import deleted_on_close, reveal
from leveleditor.ui.widgets.dialogs import FileDialog


def review_actions(review: Review, files: Files) -> MenuEntries:
    library = review.library

    def add(title: str, mode: FileDialog.FileMode) -> None:
        folder = library.entries[-1].file.parent if library.entries else files.folder()
        dialog = FileDialog(review.dock.parentWidget(), title, str(folder))
        dialog.setFileMode(mode)
        if mode == FileDialog.FileMode.ExistingFiles:
            dialog.setNameFilters([f"Runs (*{RUN_ENDING} *.json *.zip)", "All files (*)"])
        dialog.filesSelected.connect(lambda names: review.load(map(Path, names)))
        deleted_on_close(dialog).open()

    def export_summary() -> None:
        if path := files.ask_where("Export the Summary", [PAGE], "-summary"):
            write_atomically(path, run_task(review.dock.parentWidget(), f"Writing {path.name}", review.summary_page))
            review.say(f"Saved {path}")

    def toggle_replay() -> None:
        if review.replayer.film:
            review.stop()
        elif review.subject:
            review.replay(review.subject)

    def toggle_panel() -> None:
        if review.dock.isVisible():
            review.dock.hide()
        else:
            reveal(review.dock)

    def shows_trails() -> bool:
        return review.shows_trails and review.is_open

    def shows_heat() -> bool:
        return review.shows_heat and review.is_open

    # fmt: off
    return [
        *section("Runs",
            Action("runs", "Runs Panel", "Show or hide the list of runs, and with it their trails", toggle_panel, "F8",
                "run", checked=lambda: review.is_open, toolbar=True),
            Action("add_runs", "Add Runs…", "List the run files that testers have sent",
                lambda: add("Add Runs", FileDialog.FileMode.ExistingFiles), icon="file-plus-outline"),
            Action("add_run_folder", "Add Folder of Runs…", "List every run in a folder, and in the folders in it",
                lambda: add("Add Folder of Runs", FileDialog.FileMode.Directory), icon="folder-plus-outline"),
            Action("remove_runs", "Remove Runs", "Take the chosen runs, or else all, off the list. Their files stay",
                lambda: library.remove(library.chosen or library.entries), icon="playlist-remove",
                enabled=lambda: bool(library.entries)),
        ),
        *section("Runs",
            Action("replay", "Replay Run", "Watch the chosen run, or else the last one; Esc comes back", toggle_replay,
                "Shift+F8", "movie-play-outline", lambda: bool(review.subject or review.replayer.film),
                lambda: review.replayer.film is not None, keeps_icon=True),
            Action("trails", "Trails", "Show where the chosen runs went, lost lives and left notes",
                lambda: review.show_trails(not shows_trails()), icon="map-marker-path", checked=shows_trails),
            Action("heat_map", "Heat Map", "Colour the plan by the time that the chosen runs spent in each place",
                lambda: review.show_heat(not shows_heat()), icon="fire", checked=shows_heat),
            Action("export_summary", "Export the Summary…", "Write one page that sums up the runs of each level",
                export_summary, icon="file-chart-outline", enabled=lambda: bool(library.entries)),
        ),
    ]
    # fmt: on
