"""Tells the player what is happening in the game: the score, hints, the minimap, and a flash for a lost life."""

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.marks import Fill, Mark, fan
from leveleditor.geometry.projection import Projection
from leveleditor.play.game import Game
from leveleditor.play.playback import Playback
from leveleditor.ui.play.hud import Hud, lock_hint

_FLASH_SECONDS = 0.45
_HINT_SECONDS = 2.0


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
        """The same set for as long as nothing more goes, so that nobody need compare it."""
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
