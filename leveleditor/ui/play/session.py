"""Directs the viewport while a level is played. It reads the document, and never changes it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from leveleditor.editing.document import Document
from leveleditor.editing.marks import BAD, GOOD, GUIDE, Fill, Lines, Mark, dot_mark, fan
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.start import Start
from leveleditor.play.inputs import Controls
from leveleditor.render.camera import first_person
from leveleditor.render.frame import Frame
from leveleditor.ui.play.hud import Hud, clock_text, lock_hint
from leveleditor.ui.play.mouse_look import MouseLook
from leveleditor.ui.play.preparing import Preparer
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.views.keys import HeldKeys, key_name

if TYPE_CHECKING:
    from leveleditor.play.playback import Playback

_DEGREES_A_PIXEL = 0.14
_ARROW_DEGREES_A_SECOND = 130
_STEEPEST_LOOK = 89
_FLASH_SECONDS = 0.45
_NOTE_SECONDS = 2.0
_MOVING_KEYS = ("w", "a", "s", "d", "space", "shift", "up", "down", "left", "right")


class PlaySession(QObject):
    state_changed = Signal()
    # The path of a run file that has just been completed.
    run_recorded = Signal(object)

    def __init__(self, views: ViewArea, document: Document) -> None:
        super().__init__(views)
        self.is_active = self.is_paused = False
        self.shows_minimap = True
        self.playback: Playback | None = None
        self.yaw = self.pitch = 0.0
        self.preparer = Preparer(self)
        self.mouse = MouseLook(views.viewport)
        commands = {"Resume": self.resume, "Restart": self.restart, "Back to the Editor": self.leave}
        self.hud = Hud(views.viewport, document, commands)
        self._editing, self._viewport, self._document = views.editing, views.viewport, document
        self._poll: Callable[[], Playback | None] | None = None
        self._held = HeldKeys()
        self._clock = self._first_pitch = 0.0
        self._hurt_at = -np.inf
        self._note = "", -np.inf
        self._unseen: tuple[frozenset[str] | None, frozenset[str]] = None, frozenset()
        self._paused_by_focus = False
        views.viewport.resized.connect(self.hud.arrange)
        self.mouse.clicked.connect(lambda: self.resume() if self._paused_by_focus else None)
        document.changed.connect(lambda _: self.leave())

    def begin(self, start: Start | None = None, pitch: float = 0.0) -> None:
        self._poll = self.preparer.prepare(self._document.level, start)
        self._first_pitch, self.is_active = pitch, True
        self._editing.hold_still()
        self._editing.pointing.stop_camera()
        self._editing.pointing.enabled = False
        self._viewport.director = self
        self._viewport.setFocus()
        self.state_changed.emit()
        self._viewport.refresh()

    def leave(self) -> None:
        if not self.is_active:
            return
        self.is_active = self.is_paused = self._paused_by_focus = False
        self.playback = self._poll = None
        self._held.clear()
        self.mouse.release()
        self.hud.hide()
        self._editing.pointing.enabled = True
        self._viewport.director = self._editing
        self.state_changed.emit()
        self._viewport.refresh()

    def restart(self) -> None:
        if self.playback:
            self.playback.restart()
            self.yaw, self.pitch = self.playback.game.yaw, self._first_pitch
            self._hurt_at, self._note, self._unseen = -np.inf, ("", -np.inf), (None, frozenset())
            self.resume()

    def pause(self) -> None:
        self._held.clear()
        self.mouse.release()
        if self.playback and not self.is_paused:
            self.is_paused = True
            game = self.playback.game
            title, color = {
                "playing": ("Paused", GUIDE),
                "finished": ("Finished!", GOOD),
                "failed": ("Game Over", BAD),
            }[game.outcome]
            coins = f" · {game.coins} of {game.coin_total} coins" if game.coin_total else ""
            self.hud.show_hint("")
            self.hud.show_menu(title, color, clock_text(self.playback.seconds) + coins, game.outcome == "playing")
            self.state_changed.emit()

    def resume(self) -> None:
        if self.playback and self.playback.game.outcome == "playing":
            self.is_paused = self._paused_by_focus = False
            self._clock = time.monotonic()
            self.hud.menu.hide()
            self.mouse.capture()
            self.state_changed.emit()
            self._viewport.refresh()

    def toggle_pause(self) -> None:
        (self.resume if self.is_paused else self.pause)()

    @property
    def is_animated(self) -> bool:
        return not self.is_paused

    def advance(self) -> None:
        if self.playback is None:
            self._await_game()
        elif not self.is_paused:
            self._play(self.playback)

    def claims(self, event: QKeyEvent) -> bool:
        chord = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier)
        return not chord and (key_name(event) in _MOVING_KEYS or event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Tab))

    def key(self, event: QKeyEvent) -> None:
        self.advance()  # the keys held until now count until now
        name, pressed = self._held.follow(event), event.type() == QKeyEvent.Type.KeyPress and not event.isAutoRepeat()
        if not pressed:
            return
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.playback and self.is_paused:
            (self.resume if self.playback.game.outcome == "playing" else self.restart)()
        elif name in _MOVING_KEYS and self._paused_by_focus:
            self.resume()
        elif name == "space" and self.playback and not self.is_paused:
            self.playback.press_jump()
        # These two come here only where their shortcuts miss them: with Shift held, or in another alphabet.
        elif name == "p":
            self.toggle_pause()
        elif name == "v":
            self._editing.set_display(volumes=not self._editing.display.volumes)

    def focus_lost(self) -> None:
        self._paused_by_focus |= self.playback is not None and not self.is_paused
        self.pause()

    def frame(self) -> Frame:
        if self.playback is None:
            return replace(self._editing.frame(), marks=())
        game, seconds, display = self.playback.game, self.playback.seconds, self._editing.display
        view = first_person(self.playback.eye, self.yaw, self.pitch, game.level.pawn, *self._viewport.size().toTuple())
        contacts = game.contacts if display.shows_volumes else []
        marks = dot_mark(view, view.eye + view.forward, GUIDE + "c0", 1.5)
        for contact in contacts:
            point = vector(contact.point)
            normal = np.array([[point, point + vector(contact.normal) * game.level.pawn.radius / 2]])
            marks += [Lines(normal, BAD, 3), *dot_mark(view, point, BAD, 5)] if view.in_front(point) else []
        return Frame(
            view,
            replace(display, fog=True),
            self._viewport.devicePixelRatioF(),
            seconds,
            hidden=self._unseen_ids(game.gone),
            touched=frozenset(contact.object_id for contact in contacts),
            in_motion=True,
            marks=[*marks, *self._flash(view, seconds)],
        )

    def _await_game(self) -> None:
        try:
            self.playback = self._poll() if self._poll else None
        except Exception:
            self.leave()
            raise
        if self.playback is None:
            first_time = "Compiling the physics, which happens only once…   Esc cancels"
            self.hud.show_hint(first_time if self.preparer.is_compiling else "Starting…")
            return
        self.hud.arrange()
        self.restart()
        if self._focus_went_away:
            self.focus_lost()

    @property
    def _focus_went_away(self) -> bool:
        return self._viewport.window().focusWidget() is not self._viewport or not self._viewport.isActiveWindow()

    def _play(self, playback: "Playback") -> None:
        now, held, game = time.monotonic(), self._held, playback.game
        seconds, self._clock = now - self._clock, now
        moved, turn = self.mouse.take_motion() * _DEGREES_A_PIXEL, _ARROW_DEGREES_A_SECOND * min(seconds, 0.25)
        self.yaw += held.axis("right", "left") * turn - moved.x()
        self.pitch = min(max(self.pitch + held.axis("down", "up") * turn - moved.y(), -_STEEPEST_LOOK), _STEEPEST_LOOK)
        lives, respawns, checkpoint = game.lives, game.respawns, game.checkpoint_id
        move = held.axis("a", "d"), held.axis("s", "w")
        playback.advance(seconds, Controls(move, self.yaw, self.pitch, "space" in held, "shift" in held))
        if game.respawns != respawns:
            self.yaw, self.pitch = game.yaw, 0.0
        if game.lives < lives:
            self._hurt_at = playback.seconds
        if missing := game.missing_keys:
            self._note = lock_hint(*missing), playback.seconds
        elif game.checkpoint_id != checkpoint:
            self._note = "Checkpoint", playback.seconds
        self.hud.show_score(game, playback.seconds)
        self.hud.show_hint(self._note[0] if playback.seconds - self._note[1] < _NOTE_SECONDS else "")
        self.hud.minimap.setVisible(self.shows_minimap)
        if self.shows_minimap:
            self.hud.minimap.follow(game.feet, self.yaw, game.on_ground, self._unseen_ids(game.gone), playback.seconds)
        if game.outcome != "playing":
            self.pause()

    def _unseen_ids(self, gone: frozenset[str]) -> frozenset[str]:
        """The same set for as long as nothing more goes, so that nobody need compare it."""
        if self._unseen[0] is not gone:
            self._unseen = gone, gone.union(item.id for item in self._document.markers)
        return self._unseen[1]

    def _flash(self, view: Projection, seconds: float) -> list[Mark]:
        """The view goes red for a moment when a life is lost."""
        strength = 1 - (seconds - self._hurt_at) / _FLASH_SECONDS
        if strength <= 0:
            return []
        corners = ((0, 0), (view.width, 0), (view.width, view.height), (0, view.height))
        return [
            Fill(fan(np.array([view.ray(x, y).at(100) for x, y in corners])), f"#e00000{round(120 * strength):02x}")
        ]
