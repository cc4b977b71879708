"""Play inside the editor, with a designer's aids: contacts, third person, no-clip, and editing on the spot."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from leveleditor.editing.document import Document
from leveleditor.editing.marks import BAD, Lines, dot_mark
from leveleditor.editing.picking import Pointer, hits
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.rays import cast
from leveleditor.geometry.start import Start
from leveleditor.geometry.volumes import volumes_of
from leveleditor.play.playback import Playback
from leveleditor.render.chase import behind, body
from leveleditor.render.frame import Frame
from leveleditor.ui.play.game_session import GameSession
from leveleditor.ui.play.recorder import Recorder, editor_runs_folder, prune
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets.keyboard import key_name


class PlaySession(GameSession):
    said = Signal(str)

    def __init__(self, views: ViewArea, document: Document) -> None:
        commands = {"Edit Here": self.edit_here, "Back to the Editor": self.leave}
        super().__init__(views.viewport, document, editor_runs_folder(), commands)
        self.is_third_person = False
        # These are the shortcuts of the window's commands that work in play, each with its title.
        self.shortcuts: list[tuple[str, str]] = []
        self._editing = views.editing
        document.changed.connect(lambda _: self.leave())
        self.run_recorded.connect(lambda path: prune(path.parent))

    def begin(self, start: Start | None = None, pitch: float = 0.0, name: str = "") -> None:
        self._editing.stop_framing()
        self._editing.mouse_input.stop_camera()
        self._editing.mouse_input.enabled = False
        super().begin(start, pitch, name)

    def leave(self) -> None:
        if not self.is_active:
            return
        recorder = self.recorder
        self._editing.mouse_input.enabled = True
        self._viewport.controller = self._editing
        super().leave()
        lines = self.speaker.take_news()
        if recorder and recorder.problem:
            lines.append(f"The run could not be recorded: {recorder.problem}")
        elif recorder and recorder.recording.game.ticks:
            lines.append(f"The run is recorded in {recorder.path}")
        if lines:
            self.said.emit(" ".join(lines))

    def edit_here(self) -> None:
        """Leaves with the view as it is, and with what is under the crosshair selected."""
        if self.playback:
            view = self._view(self.playback)
            aimed = self._aimed_at(self.playback, view)
            self.leave()
            self._editing.set_display(cutaway=False)
            self._editing.look_as(view.eye, self.yaw, self.pitch)
            self._document.select(aimed)

    @property
    def no_clip(self) -> bool:
        return self.recorder is not None and self.recorder.recording.no_clip

    def toggle_no_clip(self) -> None:
        if self.recorder:
            self.advance()
            self.recorder.recording.no_clip = not self.no_clip
            self.hud.show_badge(self._badge(self.recorder))

    def toggle_third_person(self) -> None:
        self.is_third_person = not self.is_third_person
        self._viewport.refresh()

    def controls(self) -> list[tuple[str, str]]:
        return [*super().controls(), *self.shortcuts, ("Esc", "Back to the editor")]

    @property
    def hint(self) -> str:
        """Lists the controls for the status bar. The bar may cut the end off, so the key that leaves comes first."""
        *others, way_out = self.controls()
        return " · ".join(f"{keys}: {action.lower()}" for keys, action in (way_out, *others)) if self.is_active else ""

    def frame(self) -> Frame:
        if self.playback is None:
            return replace(self._editing.frame(), marks=())
        frame, game, display = super().frame(), self.playback.game, self._editing.display
        view, marks, pawn = frame.view, list(frame.marks), game.level.pawn
        contacts = game.contacts if display.shows_volumes else []
        for contact in contacts:
            point = vector(contact.point)
            normal = np.array([[point, point + vector(contact.normal) * pawn.radius / 2]])
            marks += [Lines(normal, BAD, 3), *dot_mark(view, point, BAD, 5)] if view.in_front(point) else []
        return replace(
            frame,
            display=replace(display, fog=True, light=True),
            touched=frozenset(contact.object_id for contact in contacts),
            proposed=body(self.playback.feet, self.yaw, pawn, view.eye) if self.is_third_person else (),
            marks=marks,
        )

    def _other_key(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
        # These two come here only where their shortcuts miss them: with Shift held, or in another alphabet.
        elif key_name(event) == "p":
            self.toggle_pause()
        elif key_name(event) == "v":
            self._editing.set_display(volumes=not self._editing.display.volumes)

    def _view(self, playback: Playback) -> Projection:
        view = super()._view(playback)
        if not self.is_third_person:
            return view
        unseen = self._feedback.unseen(playback.game)
        return replace(view, eye=behind(self._document, view.eye, self.yaw, self.pitch, unseen))

    def _badge(self, recorder: Recorder) -> str:
        return super()._badge(recorder) or ("No-clip: this run is marked" if self.no_clip else "")

    def _aimed_at(self, playback: Playback, view: Projection) -> list[str]:
        document, unseen = self._document, self._feedback.unseen(playback.game)
        pointer = Pointer(view, view.width / 2, view.height / 2)
        movers, offsets = document.offsets_at(playback.seconds)
        still = next(hits(document, pointer, unseen.union(movers)), None)
        found = [(still.distance, still.item.id)] if still else []
        if movers:  # The index has movers at rest, so the ray is cast against where they are now.
            volumes = volumes_of(document.get(movers), document.pawn, colliders=False)
            distances = cast(pointer.ray, replace(volumes, centre=volumes.centre + offsets[volumes.owner]))[0]
            met = np.flatnonzero(np.isfinite(distances))
            found += [(distances[row], movers[volumes.owner[row]]) for row in met]
        return [object_id for _, object_id in sorted(found) if object_id not in unseen][:1]
