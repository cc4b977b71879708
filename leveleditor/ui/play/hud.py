"""What is shown over a game: the score, hints, the minimap, the menu, and a flash for a lost life."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.marks import Fill, Mark, fan
from leveleditor.geometry.projection import Projection
from leveleditor.model.presets import key_color
from leveleditor.model.roles import ROLES
from leveleditor.play.game import Game
from leveleditor.play.playback import Playback
from leveleditor.ui.play.menu import Menu, NoteBox, game_panel
from leveleditor.ui.play.minimap import Minimap
from leveleditor.ui.views.labels import overlay_label, set_overlay_text
from leveleditor.ui.widgets.basics import label, row
from leveleditor.ui.widgets.theme import icon

# These are in pixels.
_MARGIN, _NOTE_BOX_WIDTH = 12, 620
# More keys than this are shown as a count.
_MAX_KEYS_SHOWN = 6
_FLASH_SECONDS = 0.45
_HINT_SECONDS = 2.0


def clock_text(seconds: float) -> str:
    """Rounds to a tenth of a second in the same way as other times that are shown, so that they agree."""
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def lock_hint(role: str, keys: tuple[str, ...]) -> str:
    names = [f"the {name} key" if name != "key" else "a key" for name in keys]
    listed = names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
    return f"{'This door' if role == 'door' else 'The finish'} needs {listed}"


class Hud:
    def __init__(self, parent: QWidget, document: Document, commands: dict[str, Callable[[], None]]) -> None:
        """`commands` are the menu's buttons, by title; the first resumes a paused game."""
        self._parent = parent
        self.minimap = Minimap(parent, document)
        self.minimap.hide()
        self.hint = overlay_label(parent, "font-size: 15px; padding: 7px 14px")
        self.score = game_panel(parent)
        self.score.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._slots = [(QLabel(), label()) for _ in range(3 + _MAX_KEYS_SHOWN)]
        self.score.setLayout(row(*(widget for slot in self._slots for widget in slot), margin=8, spacing=5))
        self._shown: list[tuple[str, str, str]] = []
        self.menu = Menu(parent, commands)
        self.note_box = NoteBox(parent)
        # The badge shows what is unusual about this run, such as no-clip.
        self.badge = overlay_label(parent, "font-size: 13px; color: #ffd166")

    @property
    def score_texts(self) -> list[str]:
        return [text for _, _, text in self._shown]

    def show_score(self, game: Game, seconds: float) -> None:
        entries = [("timer-outline", "#ffffff", clock_text(seconds)), ("heart", ROLES["hazard"].color, str(game.lives))]
        if game.coin_total:
            entries.append(("star-circle", ROLES["coin"].color, f"{game.coins} / {game.coin_total}"))
        keys = sorted(game.keys)
        if len(keys) > _MAX_KEYS_SHOWN:
            entries.append(("key-variant", ROLES["key"].color, f"{len(keys)} keys"))
        else:
            entries += [("key-variant", key_color(name), name[:16]) for name in keys]
        if entries == self._shown:
            return
        for place, (picture, text) in enumerate(self._slots):
            for widget in (picture, text):
                widget.setVisible(place < len(entries))
            if place < len(entries) and entries[place] not in self._shown[place : place + 1]:
                name, color, words = entries[place]
                picture.setPixmap(icon(name, color).pixmap(QSize(20, 20), self._parent.devicePixelRatioF()))
                text.setText(words + "  ")
        self._shown = entries
        self.score.adjustSize()
        self.score.show()

    def show_hint(self, text: str) -> None:
        if text != self.hint.text() or self.hint.isHidden() == bool(text):
            set_overlay_text(self.hint, text)
            self.arrange()

    def show_badge(self, text: str) -> None:
        if text != self.badge.text() or self.badge.isHidden() == bool(text):
            set_overlay_text(self.badge, text)
            self.arrange()

    def hide(self) -> None:
        self._shown = []
        self.minimap.forget()
        for widget in (self.minimap, self.hint, self.score, self.menu, self.note_box, self.badge):
            widget.hide()

    def arrange(self) -> None:
        width, height = self._parent.width(), self._parent.height()
        self.score.move(_MARGIN, _MARGIN)
        self.minimap.move(width - self.minimap.width() - _MARGIN, _MARGIN)
        self.hint.move((width - self.hint.width()) // 2, height * 3 // 4)
        self.badge.move((width - self.badge.width()) // 2, _MARGIN)
        self.menu.move((width - self.menu.width()) // 2, max(height - self.menu.height(), 0) // 2)
        self.note_box.setFixedWidth(min(_NOTE_BOX_WIDTH, width))
        self.note_box.adjustSize()
        self.note_box.move((width - self.note_box.width()) // 2, height - self.note_box.height() - 4 * _MARGIN)


class Feedback:
    def __init__(self, hud: Hud, document: Document) -> None:
        self._hud, self._document = hud, document

    def reset(self, game: Game) -> None:
        self._lives, self._checkpoint = game.lives, game.checkpoint_id
        self._hurt_at = -np.inf
        self._hint = "", -np.inf
        self._unseen: tuple[frozenset[str] | None, frozenset[str]] = None, frozenset()

    def say(self, text: str, seconds: float) -> None:
        self._hint = text, seconds

    def follow(self, playback: Playback, yaw: float, shows_minimap: bool) -> None:
        game, seconds, hud = playback.game, playback.seconds, self._hud
        if game.lives < self._lives:
            self._hurt_at = seconds
        if missing := game.missing_keys:
            self.say(lock_hint(*missing), seconds)
        elif game.checkpoint_id != self._checkpoint:
            self.say("Checkpoint", seconds)
        self._lives, self._checkpoint = game.lives, game.checkpoint_id
        hud.show_score(game, seconds)
        hud.show_hint(self._hint[0] if seconds - self._hint[1] < _HINT_SECONDS else "")
        hud.minimap.setVisible(shows_minimap)
        if shows_minimap:
            hud.minimap.follow(game.feet, yaw, game.on_ground, self.unseen(game), seconds)

    def unseen(self, game: Game) -> frozenset[str]:
        """Returns the ids that are not drawn. It is the same object until they change, so `is` can compare it."""
        if self._unseen[0] is not game.gone:
            self._unseen = game.gone, game.gone.union(item.id for item in self._document.markers)
        return self._unseen[1]

    def flash(self, view: Projection, seconds: float) -> list[Mark]:
        """The view goes red for a moment when a life is lost."""
        strength = 1 - (seconds - self._hurt_at) / _FLASH_SECONDS
        if strength <= 0:
            return []
        corners = ((0, 0), (view.width, 0), (view.width, view.height), (0, view.height))
        return [
            Fill(fan(np.array([view.ray(x, y).at(100) for x, y in corners])), f"#e00000{round(120 * strength):02x}")
        ]
