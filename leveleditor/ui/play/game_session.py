"""Directs the viewport while a level is played, and records each try. The editor and the game alone build on it."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from leveleditor.editing.document import Document
from leveleditor.editing.marks import BAD, GOOD, GUIDE, dot_mark
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.start import Start
from leveleditor.model.words import counted
from leveleditor.play.game import Game
from leveleditor.play.inputs import TICK
from leveleditor.play.playback import Playback
from leveleditor.render.camera import first_person
from leveleditor.render.frame import Display, Frame
from leveleditor.ui.background import Task
from leveleditor.ui.play.feedback import Feedback
from leveleditor.ui.play.hud import Hud, clock_text
from leveleditor.ui.play.menu import Heading
from leveleditor.ui.play.mouse_look import MouseLook
from leveleditor.ui.play.player_input import Steering
from leveleditor.ui.play.recorder import Recorder
from leveleditor.ui.play.settings import DEEDS, PlaySettings, load_settings
from leveleditor.ui.play.settings_dialog import SettingsDialog
from leveleditor.ui.views.viewport import Viewport

_ENDINGS = {"playing": ("Paused", GUIDE), "finished": ("Finished!", GOOD), "failed": ("Game Over", BAD)}
_MENU_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Tab: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Backtab: -1}
# Seconds for which the window waits for a game to be built. A frame drawn meanwhile would only slow that down.
_PATIENCE = 0.5


class GameSession(QObject):
    state_changed = Signal()
    # The path of a run file that has just been completed. A note pinned after the end completes it again.
    run_recorded = Signal(object)

    def __init__(self, viewport: Viewport, document: Document, folder: Path, commands: dict[str, Callable[[], None]]):
        """`folder` takes the runs, and `commands` are further buttons for the menu."""
        super().__init__(viewport)
        self.is_active = self.is_paused = False
        self.shows_minimap = True
        self.playback: Playback | None = None
        self.recorder: Recorder | None = None
        self.mouse = MouseLook(viewport)
        self.steering = Steering(self.mouse, load_settings())
        own = {"Resume": self.resume, "Restart": self.restart, "Pin a Note": self.begin_note}
        self.hud = Hud(viewport, document, own | {"Settings": self.edit_settings} | commands)
        self._feedback = Feedback(self.hud, document)
        self._viewport, self._document, self._folder = viewport, document, folder
        self._building: Task[Playback] | None = None
        self._start: Start | None = None
        self._name = ""
        self._clock = self._first_pitch = 0.0
        # Paused, but not at the player's wish: a click or a step goes on.
        self._is_waiting = self._plays_on_after_note = False
        viewport.resized.connect(self.hud.arrange)
        self.mouse.clicked.connect(lambda: self.resume() if self._is_waiting else None)
        self.mouse.refused.connect(self.state_changed)
        self.hud.note_box.done.connect(self._note_done)

    def begin(self, start: Start | None = None, pitch: float = 0.0, name: str = "") -> None:
        """`name` goes into the names of the run files."""
        level = self._document.level
        self._building = Task(lambda: Playback(Game(level, start)))
        self._start, self._first_pitch, self._name, self.is_active = start, pitch, name, True
        self.steering.settings = load_settings()  # another window may have changed them
        self._viewport.director = self
        self._viewport.setFocus()
        self._announce_with_new_layout()
        self._building.wait(_PATIENCE)
        self._await_game()

    def leave(self) -> None:
        if self.is_active:
            self._close_run()
            self.is_active = self.is_paused = self._is_waiting = False
            self.playback = self._building = None
            self.steering.let_go()
            self.hud.hide()
            self._announce_with_new_layout()

    def restart(self) -> None:
        if self.playback:
            self._new_try(self.playback)
            self.resume()

    def pause(self) -> None:
        self.steering.let_go()
        if self.playback and self.recorder and not self.is_paused:
            self.is_paused = True
            self._save(self.recorder)
            self.hud.show_hint("")
            self._show_menu()
            self.state_changed.emit()

    def resume(self) -> None:
        self._end_note(keep=True)
        if self.playback and self.playback.game.outcome == "playing":
            self.is_paused = self._is_waiting = False
            self._clock = time.perf_counter()
            self.hud.menu.hide()
            self.mouse.capture()
            self._announce()

    def toggle_pause(self) -> None:
        if self.is_paused:
            self.resume()
        else:
            self.pause()

    def toggle_minimap(self) -> None:
        self.shows_minimap = not self.shows_minimap

    def begin_note(self) -> None:
        if self.playback and self.hud.note_box.isHidden():
            self._plays_on_after_note, self._is_waiting = not self.is_paused, False
            self.pause()
            self.hud.menu.hide()
            self.hud.note_box.open()
            self.hud.arrange()

    def edit_settings(self) -> None:
        self.pause()
        SettingsDialog(self._viewport.window(), self.steering.settings, self._apply).open()

    def controls(self) -> list[tuple[str, str]]:
        return self.steering.settings.card(self.mouse.can_warp)

    @property
    def yaw(self) -> float:
        return self.steering.yaw

    @property
    def pitch(self) -> float:
        return self.steering.pitch

    @property
    def is_animated(self) -> bool:
        return not self.is_paused

    def advance(self) -> None:
        if self.playback is None or self.recorder is None:
            self._await_game()
        elif not self.is_paused:
            now = time.perf_counter()
            seconds, self._clock = now - self._clock, now
            self.steering.drive(self.playback, seconds)
            self.recorder.keep_up()
            self._feedback.follow(self.playback, self.steering.yaw, self.shows_minimap)
            self.hud.show_badge(self._badge(self.recorder))
            if self.playback.game.outcome != "playing":
                self.pause()

    def claims(self, event: QKeyEvent) -> bool:
        return self.steering.claims(event) or event.key() in (Qt.Key.Key_Escape, *_MENU_STEPS)

    def key(self, event: QKeyEvent) -> None:
        self.advance()  # the keys held until now count until now
        deed = self.steering.follow(event)
        if event.type() != QKeyEvent.Type.KeyPress or event.isAutoRepeat():
            return
        menu = self.hud.menu
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not menu.isHidden():
            menu.chosen.click()
        elif event.key() in _MENU_STEPS and not menu.isHidden() and not (self._is_waiting and deed in DEEDS):
            menu.step(_MENU_STEPS[event.key()])
        elif deed == "note":
            self.begin_note()
        elif deed is None:
            self._other_key(event)
        elif self._is_waiting:
            self.resume()
        elif deed == "jump" and self.playback and not self.is_paused:
            self.playback.press_jump()

    def focus_lost(self) -> None:
        self._is_waiting |= self.playback is not None and not self.is_paused
        self.pause()

    def frame(self) -> Frame:
        assert self.playback is not None
        view, seconds = self._view(self.playback), self.playback.seconds
        marks = [*dot_mark(view, view.eye + view.forward, GUIDE + "c0", 1.5), *self._feedback.flash(view, seconds)]
        ratio, hidden = self._viewport.devicePixelRatioF(), self._feedback.unseen(self.playback.game)
        return Frame(view, Display(), ratio, seconds, hidden=hidden, in_motion=True, marks=marks)

    def _new_try(self, playback: Playback) -> None:
        self._close_run()
        playback.restart()
        self.recorder = Recorder(playback.record(self._start), self._folder, self._name)
        self.steering.look(playback.game.yaw, self._first_pitch)
        self._feedback.reset(playback.game)

    def _other_key(self, event: QKeyEvent) -> None:
        """A press that is none of the player's own keys."""

    def _view(self, playback: Playback) -> Projection:
        steering, pawn = self.steering, playback.game.level.pawn
        view = first_person(playback.eye, steering.yaw, steering.pitch, pawn, *self._viewport.size().toTuple())
        # A wider picture has corners that reach further, and they must stay inside the pawn too.
        angle = steering.settings.field_of_view
        return replace(view, field_of_view=angle, near=view.near * min(view.field_of_view / angle, 1) ** 2)

    def _badge(self, recorder: Recorder) -> str:
        return recorder.trouble and f"Not being recorded: {recorder.trouble}"

    def _heading(self, recorder: Recorder) -> Heading:
        game, notes = recorder.recording.game, len(recorder.recording.notes)
        parts = [clock_text(game.ticks * TICK)]
        parts += [f"{game.coins} of {game.coin_total} coins"] * bool(game.coin_total)
        parts += [f"{counted(notes, 'note')} pinned"] * bool(notes)
        return Heading(*_ENDINGS[game.outcome], [" · ".join(parts)], "Resume" if game.outcome == "playing" else None)

    def _footer(self, recorder: Recorder) -> list[str]:
        return [f"This run is recorded as {recorder.path.name}"]

    def _show_menu(self) -> None:
        if recorder := self.recorder:
            footer = ["This run cannot be recorded:", recorder.trouble] if recorder.trouble else self._footer(recorder)
            self.hud.menu.show_controls(self.controls())
            self.hud.menu.present(self._heading(recorder), [*footer, f"in {recorder.path.parent}"])
            self.hud.arrange()

    def _announce(self) -> None:
        self.state_changed.emit()
        self._viewport.refresh()

    def _announce_with_new_layout(self) -> None:
        """Each panel that comes or goes resizes the view, and Qt would draw a frame at every size."""
        self._viewport.setUpdatesEnabled(False)
        try:
            self._announce()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        finally:
            self._viewport.setUpdatesEnabled(True)

    def _apply(self, settings: PlaySettings) -> None:
        self.steering.settings = settings
        self._show_menu()
        self._announce()

    def _save(self, recorder: Recorder) -> None:
        if recorder.recording.game.outcome == "playing":
            recorder.keep_up(at_once=True)
        elif recorder.close():
            self.run_recorded.emit(recorder.path)

    def _close_run(self) -> None:
        self._end_note(keep=True)
        recorder, self.recorder = self.recorder, None
        if recorder and recorder.close():
            self.run_recorded.emit(recorder.path)

    def _note_done(self, keep: bool) -> None:
        self._end_note(keep, even_empty=True)
        self.resume() if self._plays_on_after_note else None
        self._show_menu() if self.is_paused else None

    def _end_note(self, keep: bool, even_empty: bool = False) -> None:
        """Whatever interrupts a note keeps what has been typed."""
        box = self.hud.note_box
        if self.playback and self.recorder and not box.isHidden():
            self._viewport.setFocus()
            box.hide()
            if keep and ((text := box.editor.text().strip()) or even_empty):
                self.recorder.recording.pin(text, self._view(self.playback).eye, self.yaw, self.pitch)
                self._feedback.say("Note pinned", self.playback.seconds)
                self._save(self.recorder)

    def _await_game(self) -> None:
        task = self._building
        try:
            self.playback = task.result() if task and task.wait(0) else None
        except Exception:
            self.leave()
            raise
        if self.playback is None:
            self.hud.show_hint("Starting…")
            return
        self.hud.arrange()
        self._new_try(self.playback)
        # One who must wait keeps the pointer: taken and given back, it would land on some button of the menu.
        self.focus_lost() if self._must_wait else self.resume()
        self._viewport.refresh()

    @property
    def _must_wait(self) -> bool:
        return self._viewport.window().focusWidget() is not self._viewport or not self._viewport.isActiveWindow()
