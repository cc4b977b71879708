"""Controls the viewport while a level is played, and records each run. The editor and the game alone build on it."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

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
from leveleditor.render.quality import QUALITIES, AutomaticScale
from leveleditor.ui.background import Task
from leveleditor.ui.play.hud import Feedback, Hud, clock_text
from leveleditor.ui.play.menu import Heading
from leveleditor.ui.play.mouse_look import MouseLook
from leveleditor.ui.play.player_input import PlayerInput
from leveleditor.ui.play.recorder import Recorder
from leveleditor.ui.play.settings import (
    PLAYER_ACTIONS,
    PlaySettings,
    SettingsDialog,
    SettingsPage,
    load_settings,
    save_settings,
)
from leveleditor.ui.views.viewport import Viewport
from leveleditor.ui.widgets.keyboard import key_name

if TYPE_CHECKING:
    from leveleditor.ui.play.speaker import Speaker

_ENDINGS = {"playing": ("Paused", GUIDE), "finished": ("Finished!", GOOD), "failed": ("Game Over", BAD)}
_MENU_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Tab: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Backtab: -1}
# The window blocks this long for a game to be built, because drawing frames meanwhile would slow that down.
_BUILD_WAIT_SECONDS = 0.5


class GameSession(QObject):
    state_changed = Signal()
    # It carries the path of a run file that was just completed. A note pinned after the end completes it again.
    run_recorded = Signal(object)

    def __init__(self, viewport: Viewport, document: Document, folder: Path, commands: dict[str, Callable[[], None]]):
        """`folder` takes the runs, and `commands` are further buttons for the menu."""
        super().__init__(viewport)
        self.is_active = self.is_paused = False
        self.shows_minimap = True
        self.playback: Playback | None = None
        self.recorder: Recorder | None = None
        self.mouse = MouseLook(viewport)
        self.player_input = PlayerInput(self.mouse, load_settings())
        own = {"Resume": self.resume, "Restart": self.restart, "Pin a Note": self.begin_note}
        self.hud = Hud(viewport, document, own | {"Settings": self.edit_settings} | commands)
        self._feedback = Feedback(self.hud, document)
        self.automatic = AutomaticScale()
        self._drawn_at: float | None = None
        self._viewport, self._document, self._folder = viewport, document, folder
        self._building: Task[Playback] | None = None
        self._start: Start | None = None
        self._name = self._level_title = ""
        self._clock = self._first_pitch = 0.0
        # A waiting game is paused, but not by the player, so a click or a movement key resumes it.
        self._is_waiting = self._plays_on_after_note = False
        viewport.resized.connect(self.hud.arrange)
        self.mouse.clicked.connect(lambda: self.resume() if self._is_waiting else None)
        self.mouse.refused.connect(self.state_changed)
        self.hud.note_box.done.connect(self._note_done)

    @cached_property
    def speaker(self) -> "Speaker":
        from leveleditor.ui.play.speaker import Speaker  # The audio library is slow to import.

        return Speaker(self._show_sound_problems)

    def begin(self, start: Start | None = None, pitch: float = 0.0, name: str = "") -> None:
        """`name` goes into the names of the run files."""
        level = self._document.level
        self._building = Task(lambda: Playback(Game(level, start)))
        self._start, self._first_pitch, self._name, self.is_active = start, pitch, name, True
        self.player_input.settings = load_settings()  # Another window may have changed them.
        self.speaker.begin(level)
        self._viewport.controller = self
        self._viewport.setFocus()
        self._announce_with_new_layout()
        self._building.wait(_BUILD_WAIT_SECONDS)
        self._await_game()

    def leave(self) -> None:
        if self.is_active:
            self._close_run()
            self.is_active = self.is_paused = self._is_waiting = False
            self.playback = self._building = None
            self.player_input.release_all()
            self.hud.hide()
            self.speaker.end()
            self._announce_with_new_layout()

    def restart(self) -> None:
        if self.playback:
            self._new_run(self.playback)
            self.resume()

    def pause(self) -> None:
        self.player_input.release_all()
        if self.playback and self.recorder and not self.is_paused:
            self.is_paused, self.speaker.mixer.plays_music = True, False
            self._save(self.recorder)
            self.hud.show_hint("")
            self._show_menu()
            self.state_changed.emit()

    def resume(self) -> None:
        self._end_note(keep=True)
        if self.playback and self.playback.game.outcome == "playing":
            self.is_paused = self._is_waiting = False
            self._clock, self.speaker.mixer.plays_music = time.perf_counter(), True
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

    def settings_page(self) -> SettingsPage:
        self.pause()
        return SettingsPage(self.player_input.settings, self._apply)

    def edit_settings(self) -> None:
        SettingsDialog(self._viewport.window(), self.settings_page()).open()

    def controls(self) -> list[tuple[str, str]]:
        return self.player_input.settings.controls(self.mouse.can_warp)

    @property
    def yaw(self) -> float:
        return self.player_input.yaw

    @property
    def pitch(self) -> float:
        return self.player_input.pitch

    @property
    def is_animated(self) -> bool:
        return not self.is_paused

    def advance(self) -> None:
        if self.playback is None or self.recorder is None:
            self._await_game()
        elif not self.is_paused:
            now = time.perf_counter()
            seconds, self._clock = now - self._clock, now
            self.player_input.drive(self.playback, seconds)
            self.recorder.recording.aids |= self._aids()
            self.recorder.write_journal()
            self.speaker.mixer.volume = self.player_input.settings.gain
            self.speaker.mixer.start(self.playback.game.hear())
            self._feedback.follow(self.playback, self.player_input.yaw, self.shows_minimap)
            self.hud.show_badge(self._badge(self.recorder))
            if self.playback.game.outcome != "playing":
                self.pause()

    def claims(self, event: QKeyEvent) -> bool:
        return self.player_input.claims(event) or event.key() in (Qt.Key.Key_Escape, *_MENU_STEPS)

    def key(self, event: QKeyEvent) -> None:
        self.advance()  # The time up to this event is played with the keys that were held before it.
        action = self.player_input.follow(event)
        if event.type() != QKeyEvent.Type.KeyPress or event.isAutoRepeat():
            return
        menu = self.hud.menu
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not menu.isHidden():
            menu.chosen.click()
        elif event.key() in _MENU_STEPS and not menu.isHidden() and not (self._is_waiting and action in PLAYER_ACTIONS):
            menu.step(_MENU_STEPS[event.key()])
        elif action == "note":
            self.begin_note()
        elif action is None and key_name(event) == "m":
            self.toggle_mute()
        elif action is None:
            self._other_key(event)
        elif self._is_waiting:
            self.resume()
        elif action == "jump" and self.playback and not self.is_paused:
            self.playback.press_jump()

    def focus_lost(self) -> None:
        self._is_waiting |= self.playback is not None and not self.is_paused
        self.pause()

    def frame(self) -> Frame:
        assert self.playback is not None
        view, seconds = self._view(self.playback), self.playback.seconds
        marks = [*dot_mark(view, view.eye + view.forward, GUIDE + "c0", 1.5), *self._feedback.flash(view, seconds)]
        ratio, hidden = self._viewport.devicePixelRatioF(), self._feedback.unseen(self.playback.game)
        overlays = self._feedback.signals(self.playback.game).overlays
        frame = Frame(view, Display(light=True), ratio, seconds, hidden=hidden, overlays=overlays, marks=marks)
        return replace(frame, in_motion=True, feet=self.playback.feet, scale=self._scale())

    def _scale(self) -> float:
        """Also times the frame. A paused game is drawn in full."""
        now, renderer = time.perf_counter(), self._viewport.renderer
        before, self._drawn_at = self._drawn_at, None if self.is_paused else now
        if fixed := 1.0 if self.is_paused else QUALITIES[self.player_input.settings.quality]:
            return fixed
        if before and renderer and not renderer.lighting.is_hurrying:
            self.automatic.note(now - before)
        return self.automatic.scale

    def toggle_mute(self) -> None:
        self._apply(replace(self.player_input.settings, is_muted=not self.player_input.settings.is_muted))
        save_settings(self.player_input.settings)

    def _new_run(self, playback: Playback) -> None:
        self._close_run()
        playback.restart()
        self.recorder = Recorder(playback.record(self._start), self._folder, self._name, self._level_title)
        self.player_input.look(playback.game.yaw, self._first_pitch)
        self._feedback.reset(playback.game)
        playback.game.hear()

    def _aids(self) -> set[str]:
        return {"minimap"} if self.shows_minimap else set()

    def _other_key(self, event: QKeyEvent) -> None:
        """Handles a press of a key that has no binding."""

    def _view(self, playback: Playback) -> Projection:
        player_input, pawn = self.player_input, playback.game.level.pawn
        view = first_person(playback.eye, player_input.yaw, player_input.pitch, pawn, *self._viewport.size().toTuple())
        # A wider field of view needs a nearer clip plane, so that its corners stay inside the pawn's capsule.
        angle = player_input.settings.field_of_view
        return replace(view, field_of_view=angle, near=view.near * min(view.field_of_view / angle, 1) ** 2)

    def _badge(self, recorder: Recorder) -> str:
        return recorder.problem and f"Not being recorded: {recorder.problem}"

    def _heading(self, recorder: Recorder) -> Heading:
        game, notes = recorder.recording.game, len(recorder.recording.notes)
        parts = [clock_text(game.ticks * TICK)]
        if game.coin_total:
            parts.append(f"{game.coins} of {game.coin_total} coins")
        if notes:
            parts.append(f"{counted(notes, 'note')} pinned")
        return Heading(*_ENDINGS[game.outcome], [" · ".join(parts)], "Resume" if game.outcome == "playing" else None)

    def _footer(self, recorder: Recorder) -> list[str]:
        if recorder.problem:
            return ["This run cannot be recorded:", recorder.problem, f"in {recorder.path.parent}"]
        return [f"This run is recorded as {recorder.path.name}", f"in {recorder.path.parent}"]

    def _show_menu(self) -> None:
        if recorder := self.recorder:
            self.hud.menu.show_controls(self.controls())
            self.hud.menu.present(self._heading(recorder), [*self._footer(recorder), *self.speaker.problems])
            self.hud.arrange()

    def _show_sound_problems(self) -> None:
        if self.speaker.problems and not self.hud.menu.isHidden():
            self._show_menu()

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
        self.player_input.settings, self.speaker.mixer.volume = settings, settings.gain
        if self.is_paused:
            self._show_menu()
        self._announce()

    def _save(self, recorder: Recorder) -> None:
        if recorder.recording.game.outcome == "playing":
            recorder.write_journal(at_once=True)
        elif recorder.close():
            self.run_recorded.emit(recorder.path)

    def _close_run(self) -> None:
        self._end_note(keep=True)
        recorder, self.recorder = self.recorder, None
        if recorder and recorder.close():
            self.run_recorded.emit(recorder.path)

    def _note_done(self, keep: bool) -> None:
        self._end_note(keep, even_empty=True)
        if self._plays_on_after_note:
            self.resume()
        if self.is_paused:
            self._show_menu()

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
        self._new_run(self.playback)
        # A game that starts paused must not capture the pointer, which would come back over a button of the menu.
        if self._starts_paused:
            self.focus_lost()
        else:
            self.resume()
        self._viewport.refresh()

    @property
    def _starts_paused(self) -> bool:
        return self._viewport.window().focusWidget() is not self._viewport or not self._viewport.isActiveWindow()
