"""What is shown over a game: the score, hints, the minimap, the menu, and a flash for a lost life."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.marks import Fill, Mark, fan
from leveleditor.editing.overlays import Overlay
from leveleditor.editing.signal_display import Shown, SignalDisplay, bars
from leveleditor.geometry.projection import Projection
from leveleditor.model.presets import key_color, signal_color
from leveleditor.model.roles import ROLES
from leveleditor.model.wiring import is_present
from leveleditor.model.words import counted, counted_kind, kind_of
from leveleditor.play.briefing import key_phrase
from leveleditor.play.game import Game
from leveleditor.play.inputs import TICK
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
# The timers that will end soonest are shown.
_MAX_TIMERS_SHOWN = 3
# Each locked finish is looked at in every frame, so only this many get bars.
_MAX_CAGES = 50
# What a switch has changed is outlined for this many seconds.
_CHANGE_SECONDS = 1.5
# A message stays for this much longer for each of its letters.
_SECONDS_PER_LETTER = 0.04
_FLASH_SECONDS = 0.45
_HINT_SECONDS = 2.0
_GATE_HINT = "This gate is worked by a switch"


def clock_text(seconds: float) -> str:
    """Rounds to a tenth of a second in the same way as other times that are shown, so that they agree."""
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def change_hint(document: Document, before: frozenset[str], now: frozenset[str], has_lapsed: bool) -> str:
    """Says what a change of signals has done, such as "A gate opens"."""
    changed = [
        item for item in document.get(sorted(document.dynamic)) if is_present(item, before) != is_present(item, now)
    ]
    counts = Counter((kind_of(item), is_present(item, now)) for item in changed if item.role != "decor")
    parts = []
    for (kind, is_there), count in counts.most_common(2):
        verb = ("shut" if is_there else "open") if kind in ("gate", "door") else "appear" if is_there else "disappear"
        parts.append(f"a {kind} {verb}s" if count == 1 else f"{counted_kind(count, kind)} {verb}")
    return ("time is up: " * (has_lapsed and bool(parts)) + ", and ".join(parts)).capitalize()


def lock_hint(role: str, keys: tuple[str, ...], coins: int) -> str:
    needs = [key_phrase(keys[0]) if len(keys) == 1 else counted(len(keys), "more key")] if keys else []
    needs += [counted(coins, "more coin")] * bool(coins)
    return f"{'This door' if role == 'door' else 'The finish'} needs {' and '.join(needs)}"


class Hud:
    def __init__(self, parent: QWidget, document: Document, commands: dict[str, Callable[[], None]]) -> None:
        """`commands` are the menu's buttons, by title; the first resumes a paused game."""
        self._parent = parent
        self.minimap = Minimap(parent, document)
        self.minimap.hide()
        self.hint = overlay_label(parent, "font-size: 15px; padding: 7px 14px")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.score = game_panel(parent)
        self.score.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._slots = [(QLabel(), label()) for _ in range(3 + _MAX_KEYS_SHOWN + _MAX_TIMERS_SHOWN)]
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
        timers = sorted(game.timers.items(), key=lambda each: each[1])[:_MAX_TIMERS_SHOWN]
        entries += [("timer-sand", signal_color(name), f"{left:.1f} s") for name, left in timers]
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
            self.hint.setWordWrap(False)
            set_overlay_text(self.hint, text)
            if self.hint.width() > (room := min(self._parent.width() - 2 * _MARGIN, _NOTE_BOX_WIDTH)):
                self.hint.setWordWrap(True)
                self.hint.resize(room, self.hint.heightForWidth(room))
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
        self.hint.move((width - self.hint.width()) // 2, min(height * 3 // 4, height - self.hint.height() - _MARGIN))
        self.badge.move((width - self.badge.width()) // 2, _MARGIN)
        self.menu.move((width - self.menu.width()) // 2, max(height - self.menu.height(), 0) // 2)
        self.note_box.setFixedWidth(min(_NOTE_BOX_WIDTH, width))
        self.note_box.adjustSize()
        self.note_box.move((width - self.note_box.width()) // 2, height - self.note_box.height() - 4 * _MARGIN)


class Feedback:
    def __init__(self, hud: Hud, document: Document) -> None:
        self._hud, self._document, self._display = hud, document, SignalDisplay(document)

    def reset(self, game: Game) -> None:
        self._lives, self._lapses, self._checkpoint = game.lives, game.lapses, game.checkpoint_id
        self._hurt_at, self._gone, self._keys = -np.inf, game.gone, game.keys
        self._hint, self._lock_hint = ("", -np.inf), ""
        self._signals, self._changed = game.signals, (frozenset[str](), -np.inf)
        self._unseen: tuple[object, object, frozenset[str]] = None, None, frozenset()
        locked = (item for item in self._document.with_role("finish") if item.key_names or item.coins)
        self._cages = [(item, Overlay(tuple(bars(item, game.level.pawn)))) for item in islice(locked, _MAX_CAGES)]

    def say(self, text: str, seconds: float) -> None:
        self._hint = text, seconds

    def follow(self, playback: Playback, yaw: float, shows_minimap: bool) -> None:
        game, seconds, hud = playback.game, playback.seconds, self._hud
        if game.lives < self._lives:
            self._hurt_at = seconds
        if found := game.keys - self._keys:
            self.say(f"You have {key_phrase(min(found))}", seconds)
        elif game.gone is not self._gone and self._hint[0] == self._lock_hint:  # The lock may need less now.
            self._hint = "", -np.inf
        self._gone, self._keys = game.gone, game.keys
        if game.signals != self._signals:
            self.say(change_hint(self._document, self._signals, game.signals, game.lapses > self._lapses), seconds)
            self._signals, self._changed = game.signals, (game.signals ^ self._signals, seconds)
        elif text := lock_hint(*lock) if (lock := game.lock) else _GATE_HINT * game.touches_gate:
            # A lock is touched for as long as the pawn stands by it, and must not hide what else is said.
            if text == self._hint[0] or seconds - self._hint[1] > _HINT_SECONDS / 2:
                self.say(text, seconds)
                self._lock_hint = text
        elif game.checkpoint_id != self._checkpoint:
            self.say("Checkpoint", seconds)
        self._lives, self._lapses, self._checkpoint = game.lives, game.lapses, game.checkpoint_id
        hud.show_score(game, seconds)
        message, age = game.message or ("", np.inf)
        lines = [message] if age < _HINT_SECONDS + _SECONDS_PER_LETTER * len(message) else []
        lines += (
            [f"Life lost: {game.lives} left"] if game.lives and 0 <= seconds - self._hurt_at < _HINT_SECONDS else []
        )
        lines += [self._hint[0]] if seconds - self._hint[1] < _HINT_SECONDS else []
        hud.show_hint("\n".join(filter(None, lines)))
        hud.minimap.setVisible(shows_minimap)
        if shows_minimap:
            hud.minimap.follow(game.feet, yaw, game.on_ground, self.unseen(game), seconds)

    def unseen(self, game: Game) -> frozenset[str]:
        """Returns the ids that are not drawn. It is the same object until they change, so `is` can compare it."""
        absent = self.signals(game).absent
        if self._unseen[0] is not game.gone or self._unseen[1] is not absent:
            self._unseen = game.gone, absent, game.gone.union(absent, (item.id for item in self._document.markers))
        return self._unseen[2]

    def signals(self, game: Game) -> Shown:
        changed, since = self._changed
        shown = self._display.at(
            game.signals, game.timers, changed if game.ticks * TICK - since < _CHANGE_SECONDS else frozenset()
        )
        cages = (cage for item, cage in self._cages if any(game.lacking_for(item)) and item.id not in shown.absent)
        return shown._replace(overlays=(*shown.overlays, *cages))

    def flash(self, view: Projection, seconds: float) -> list[Mark]:
        """The view goes red for a moment when a life is lost."""
        strength = 1 - (seconds - self._hurt_at) / _FLASH_SECONDS
        if strength <= 0:
            return []
        corners = ((0, 0), (view.width, 0), (view.width, view.height), (0, view.height))
        return [
            Fill(fan(np.array([view.ray(x, y).at(100) for x, y in corners])), f"#e00000{round(120 * strength):02x}")
        ]
