"""Says over a view what a new level needs next, until it has been played."""

from PySide6.QtCore import QObject, Qt

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.ui.commands import Commands
from leveleditor.ui.play.session import PlaySession
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.review.replayer import Replayer
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.views.labels import fit_overlay, overlay_label

# A floor and a start are still a new level.
_NEW_LEVEL_OBJECTS = 2
# Whoever has made this many objects needs no guide.
_MAX_GUIDED_OBJECTS = 200
_MARGIN_PIXELS = 10
# Each step has its text, and the commands that do it.
_STEPS = {
    "floor": ("This level is empty. Drag out a floor or a room.", ("tool_floor", "tool_room", "generate")),
    "walls": ("Next, some walls: take a tool, and drag on the floor.", ("tool_wall", "tool_room", "generate")),
    "start": ("Next, say where play begins.", ("tool_start",)),
    "finish": ("Next, a finish, and what stands in its way.", ("tool_finish", "tool_door", "tool_key", "tool_hazard")),
    "play": ("The status bar tells whether it can be finished. When it can, walk it.", ("play", "save", "key_sheet")),
}


def next_step(document: Document) -> str:
    solids = len(document.by_role.get("solid", ()))
    if solids <= 1:
        return "walls" if solids else "floor"
    return next((role for role in ("start", "finish") if not document.by_role.get(role)), "play")


class Guide(QObject):
    def __init__(
        self,
        views: ViewArea,
        document: Document,
        play: PlaySession,
        replayer: Replayer,
        commands: Commands,
        preferences: Preferences,
    ) -> None:
        super().__init__(views)
        self._views, self._document, self._play = views, document, play
        self._commands, self._preferences = commands, preferences
        self.is_on: bool = preferences.get("guide", True)
        self._is_new_level = False
        self.hint = overlay_label(views.viewport, "padding: 7px 12px")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        document.changed.connect(self._level_changed)
        play.state_changed.connect(self._play_changed)
        replayer.state_changed.connect(self.refresh)
        commands.keys_changed.connect(self.refresh)
        views.resized.connect(self.refresh)

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._preferences.set("guide", self.is_on)
        self.refresh()

    def refresh(self) -> None:
        hint, view = self.hint, self._views.first_view
        if hint.parent() is not view:
            hint.setParent(view)
        hint.setVisible(self.is_on and self._is_new_level and self._views.is_editing)
        if hint.isHidden():
            return
        words, names = _STEPS[next_step(self._document)]
        hint.setText(words + "\n" + "   ·   ".join(map(self._mention, names)))
        room = view.width() - 2 * _MARGIN_PIXELS
        fit_overlay(hint, room)
        hint.move(_MARGIN_PIXELS + (room - hint.width()) // 2, _MARGIN_PIXELS)

    def _mention(self, name: str) -> str:
        title, keys = self._commands.records[name].plain_title, self._commands.keys_of(name)
        return (f"{title}: {keys}" if keys else title).replace(" ", "\N{NO-BREAK SPACE}")

    def _level_changed(self, change: Change) -> None:
        count = len(self._document.objects)
        self._is_new_level = count <= _NEW_LEVEL_OBJECTS or (
            self._is_new_level and not change.reset and count < _MAX_GUIDED_OBJECTS
        )
        self.refresh()

    def _play_changed(self) -> None:
        if self._play.is_active and next_step(self._document) == "play":
            self._is_new_level = False
        self.refresh()
