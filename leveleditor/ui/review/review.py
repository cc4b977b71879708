"""Connects the list of runs, the replay, the overlays and the charts."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDockWidget, QWidget

from leveleditor.editing.interaction import Interaction
from leveleditor.formats.runs.summary_page import summary_page
from leveleditor.geometry.arrays import vector
from leveleditor.model.values import Vec3
from leveleditor.play.inputs import held_of
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.run import Death, Note, Run
from leveleditor.play.runs.summary import Summary, summaries_of
from leveleditor.ui.play.session import PlaySession
from leveleditor.ui.review.entries import RunEntry
from leveleditor.ui.review.films import FilmCache
from leveleditor.ui.review.library import Library
from leveleditor.ui.review.overlays import RunOverlays, drawable, parting_text
from leveleditor.ui.review.panel import RunsPanel
from leveleditor.ui.review.replayer import FIRST_PERSON, Replayer
from leveleditor.ui.review.timeline import Captions, ReplayBar
from leveleditor.ui.views.area import PLAN_SHARE, ViewArea
from leveleditor.ui.widgets.basics import debounced, reveal

# A replay of a death, or of the point where a run diverges, begins this long before it.
_LEAD_TICKS = 300
# The panel is refreshed once editing has paused for this long.
_REST_MILLISECONDS = 250
# This much is framed around a spot, such as where a replay diverges from its trail.
_FRAMED_METRES = 5.0


class Review(QObject):
    """The views show runs only while the panel is open."""

    changed = Signal()

    def __init__(self, parent: QWidget, interaction: Interaction, views: ViewArea, play: PlaySession) -> None:
        super().__init__(parent)
        workspace = interaction.workspace
        self._interaction, self._workspace, self._views, self._play = interaction, workspace, views, play
        self.say = workspace.said.emit
        self.library = Library(self, workspace.document, workspace.said.emit)
        self.replayer = Replayer(views, workspace)
        self.bar, self.captions = ReplayBar(self.replayer), Captions(views.viewport, self.replayer)
        self.panel = RunsPanel(self.library)
        self.overlays = RunOverlays(workspace, views, self.go_to_note, self._go_to_death)
        self.dock = QDockWidget("Runs", parent)
        self.dock.setObjectName("runs")
        self.dock.setWidget(self.panel)
        self.dock.hide()
        self.shows_trails, self.shows_heat = True, False
        # This is the run that is being replayed. It is None for the route finder's run, which is not listed.
        self.watched: RunEntry | None = None
        self._films = FilmCache(workspace.document, workspace.said.emit)
        self._route_seconds: float | None = None
        self._refresh_soon = debounced(self, self.refresh)
        self._connect()

    @property
    def is_open(self) -> bool:
        return not self.dock.isHidden()

    @property
    def is_busy(self) -> bool:
        """Whether runs are being read or simulated in the background."""
        return self.library.is_busy or self._films.is_busy

    @property
    def subject(self) -> RunEntry | None:
        """Returns the run that Replay and the charts are about."""
        library = self.library
        return self.watched or next(iter([*library.chosen, *reversed(library.of_this_level), *library.entries]), None)

    def load(self, paths: Iterable[Path]) -> None:
        """Loads run files, and folders of them."""
        self._play.leave()
        reveal(self.dock)
        self.library.load(paths)

    def watch(self, inputs: Iterable[Mapping[str, Any]], title: str) -> None:
        """Replays inputs in first person, without listing them as a run."""
        self.replayer.set_camera(FIRST_PERSON)
        self._begin(Run(held_of(inputs)), None, title)

    def replay(self, entry: RunEntry, tick: float = 0, running: bool = True) -> None:
        if entry is self.watched:
            self.replayer.set_running(running)
            self.replayer.seek(tick)
            return
        if self.library.chosen and entry not in self.library.chosen:
            self.library.choose([entry])
        self._begin(entry.run_as_read, entry, entry.name, tick, running)

    def stop(self) -> None:
        """Ends the replay, or the wait for one."""
        self._films.stop_waiting()
        self.replayer.leave()

    def go_to_note(self, entry: RunEntry, note: Note) -> None:
        self.panel.notes.point_at(entry, note)
        if self.replayer.film:
            self.replayer.set_camera(FIRST_PERSON)
            self.replay(entry, note.tick, running=False)
        else:
            self._work_at(note.position[1])
            self._views.editing.look_as(vector(note.eye), note.yaw, note.pitch)
            self._workspace.said.emit(f"{entry.name}: {note.text}")

    def go_to_parting(self) -> None:
        entry = self.subject
        if entry is None or (film := self._films.of(entry.run_as_read)) is None or film.parting is None:
            return
        if entry is self.watched:
            self.replay(entry, film.parting.tick - _LEAD_TICKS)
        else:
            self._frame(film.parting.recorded)

    def _frame(self, position: Vec3) -> None:
        place = vector(position)
        self._views.go_to_storey(self._workspace.storeys.storey_at(place[1]))
        self._views.frame_box((place - _FRAMED_METRES, place + _FRAMED_METRES))

    @property
    def summaries(self) -> list[Summary]:
        return summaries_of(entry.run for entry in self.library.entries)

    def summary_page(self) -> bytes:
        return summary_page(self.summaries, {self.library.level_name: self._workspace.document.level})

    def show_trails(self, shown: bool) -> None:
        self.shows_trails = shown
        reveal(self.dock)
        self.refresh()

    def show_heat(self, shown: bool) -> None:
        self.shows_heat = shown
        if shown:
            reveal(self.dock)
            self._views.show_plan(True)
        self.refresh()

    def show_route_time(self, seconds: float | None) -> None:
        if seconds != self._route_seconds:
            self._route_seconds = seconds
            self._refresh_soon()

    def shut_down(self) -> None:
        """Hides the panel before the layout is saved, because the next launch has no runs to show."""
        self.stop()
        self.dock.hide()
        self.library.cancel_tasks()
        self._films.forget()

    def refresh(self) -> None:
        library, panel, is_open = self.library, self.panel, self.is_open
        if self.watched and self.watched not in library.shown:
            self.stop()
        if is_open != library.is_watched:
            library.is_watched = is_open
            library.compare_with_level()
        shown = library.shown if is_open else []
        shows_heat = self.shows_heat and is_open
        drawn = []
        if self.shows_trails and is_open:
            drawn = [self.watched] if self.watched else shown
        # Trails would hide the heat map.
        self.overlays.trails(drawn, in_plan=not shows_heat)
        self.overlays.heat(shown if shows_heat else None)
        fitting = len(drawable(drawn))
        panel.show_count(library, fitting if fitting < len(drawn) else 0)
        self._show_parting(self.watched or (shown[0] if len(shown) == 1 else None))
        if is_open and (subject := self.subject):
            panel.make_charts()
            assert panel.motion and panel.times
            panel.notes.show_notes(shown)
            panel.motion.show_run(subject.run)
            panel.name_charts(subject.name)
            if panel.times is panel.tabs.currentWidget():
                panel.times.show_times(library.of_this_level, library.chosen, self._route_seconds)
            if panel.summary is panel.tabs.currentWidget():
                panel.summary.show_summaries(self.summaries, library.level_name)
        self._show_time()
        self.changed.emit()

    def _connect(self) -> None:
        panel, library, replayer = self.panel, self.library, self.replayer
        for signal in (library.changed, library.chosen_changed, self.dock.visibilityChanged):
            signal.connect(self._refresh_soon)
        self._workspace.storeys.changed.connect(self._refresh_soon)
        self._films.made.connect(self.refresh)
        library.warned.connect(panel.alerts.warn)
        self._play.run_recorded.connect(lambda path: library.load([path]))
        # Whatever else wants the 3D view ends a replay.
        self._play.state_changed.connect(self.stop)
        self._views.editing.camera_moved.connect(lambda: self.stop() if replayer.film else None)
        self._interaction.tool_changed.connect(self.stop)
        refresh_at_rest = debounced(self, self.refresh, _REST_MILLISECONDS)
        self._workspace.document.changed.connect(lambda _: self._forget_films())
        self._workspace.document.changed.connect(lambda _: refresh_at_rest() if library.entries else None)
        replayer.state_changed.connect(self._follow_replay)
        self.bar.used.connect(self._views.viewport.setFocus)
        replayer.moved.connect(self._show_time)
        panel.table.replay_requested.connect(self.replay)
        panel.notes.picked.connect(self.go_to_note)
        panel.notes.replay_requested.connect(lambda entry, note: self.replay(entry, note.tick - _LEAD_TICKS))
        panel.summary.picked.connect(self._frame)
        panel.show_parting.clicked.connect(self.go_to_parting)
        panel.tabs.currentChanged.connect(self._refresh_soon)
        panel.dropped.connect(self.load)
        panel.charts_made.connect(self._connect_charts)
        panel.restyled.connect(debounced(self, self._restyle))

    def _connect_charts(self) -> None:
        assert self.panel.motion and self.panel.times
        self.panel.motion.seek_requested.connect(self._seek)
        self.panel.times.picked.connect(lambda entry: self.library.choose([entry]))

    def _seek(self, tick: float) -> None:
        if self.subject:
            self.replay(self.subject, tick, running=False)
            self._views.viewport.setFocus()

    def _restyle(self) -> None:
        for chart in (self.panel.motion, self.panel.times):
            if chart is not None:
                chart.repaint_theme()
        self.bar.refresh()
        self.refresh()

    def _show_time(self) -> None:
        if self.panel.motion is not None:
            self.panel.motion.show_time(self.replayer.tick if self.watched else None)

    def _show_parting(self, entry: RunEntry | None) -> None:
        if entry and entry.may_diverge:
            self._films.request(entry.run_as_read)
        film = self._films.of(entry.run_as_read) if entry else None
        waiting = f"{entry.played_on} Replaying its inputs…" if entry and entry.is_older else ""
        self.panel.show_report(parting_text(entry, film) if entry and film else waiting, bool(film and film.parting))
        self.overlays.parting(film if self.shows_trails else None)

    def _forget_films(self) -> None:
        self.stop()
        self._films.forget()
        self.overlays.parting(None)

    def _begin(self, run: Run, entry: RunEntry | None, title: str, tick: float = 0, running: bool = True) -> None:
        def show(film: Film) -> None:
            self._interaction.cancel()
            self.watched, self.captions.title = entry, title
            self.replayer.begin(film, tick, running)
            self.refresh()

        self._play.leave()
        self._films.request(run, show)

    def _follow_replay(self) -> None:
        self._views.camera_move_changed.emit("replay" if self.replayer.film else "")
        if not self._play.is_active:
            # A tester's run is followed on the plan too. The route is drawn there already.
            self._views.limit_plan(1 if self.replayer.film is None else PLAN_SHARE if self.watched else 0)
        if self.replayer.film is None:
            self.watched = None
            self._refresh_soon()

    def _go_to_death(self, entry: RunEntry, death: Death) -> None:
        self.replay(entry, death.tick - _LEAD_TICKS)

    def _work_at(self, height: float) -> None:
        storeys = self._workspace.storeys
        if (floor := storeys.storey_at(height)) != storeys.height:
            storeys.work_at(floor)
