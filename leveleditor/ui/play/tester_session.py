"""Plays the levels of a pack in order, with the cards that a tester sees, and saves the tries."""

import math
import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs
from platformdirs import user_documents_path
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QInputDialog, QMenu, QMessageBox

from leveleditor.editing.document import Document
from leveleditor.editing.marks import GUIDE
from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.pack import Pack
from leveleditor.formats.runs.bundles import BUNDLE_ENDING, encoded_bundle, open_runs
from leveleditor.formats.runs.files import OpenedRun
from leveleditor.geometry.arrays import UP, vector
from leveleditor.geometry.start import start_of
from leveleditor.model.level import description_of
from leveleditor.model.words import counted
from leveleditor.play.briefing import goal_of
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.replay import fingerprint
from leveleditor.render.camera import first_person
from leveleditor.render.chase import ghost
from leveleditor.render.frame import Display, Frame
from leveleditor.ui.background import errors_shown
from leveleditor.ui.play.game_session import GameSession
from leveleditor.ui.play.hud import clock_text
from leveleditor.ui.play.menu import Heading
from leveleditor.ui.play.recorder import Recorder, recorded_runs
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.views.viewport import Viewport
from leveleditor.ui.widgets.basics import message_box
from leveleditor.ui.widgets.dialogs import FileDialog
from leveleditor.ui.widgets.keyboard import key_name

# The level's description is wrapped to this many characters.
_COLUMNS = 64
# These are the heights of the menu with no description, of each line of one, and of a button that a pack may add.
_BARE_MENU_PIXELS, _LINE_PIXELS, _BUTTON_PIXELS = 440, 19, 43
_RACE, _STOP_RACING = "Race the Ghost", "Hide the Ghost"
# The best times of this many levels are remembered.
_MAX_BEST_TIMES = 500


class TesterSession(GameSession):
    """It starts paused, on the first level that has not been finished."""

    def __init__(
        self, viewport: Viewport, document: Document, folder: Path, pack: Pack, window: dict[str, Callable[[], None]]
    ):
        """`window` has the window's own buttons, by title."""
        commands = {"Resume": self._go_on, "Levels": self._choose_level, _RACE: self._toggle_ghost}
        super().__init__(viewport, document, folder, commands | {"Save My Tries": self.save_tries} | window)
        self.pack, self.number, self.races_ghost, self.shows_minimap = pack, 0, False, pack.has_minimap
        self._fingerprints = [fingerprint(entry.level) for entry in pack.levels]
        # Two levels of a game may differ only in their looks, which a fingerprint leaves out.
        self._keys = [f"{mark} {entry.title}" for mark, entry in zip(self._fingerprints, pack.levels, strict=True)]
        self._best = {
            key: ticks for key, ticks in Preferences().get("best_ticks", dict[str, int]()).items() if type(ticks) is int
        }
        # These are the runs recorded since the window opened, in order.
        self.recorded: list[Path] = []
        self.run_recorded.connect(self._list_run)
        self.hud.menu.buttons["Levels"].setVisible(len(pack.levels) > 1)
        viewport.resized.connect(lambda: None if self.hud.menu.isHidden() else self._show_menu())

    def begin_game(self, name: str) -> None:
        """`name` goes into the names of the run files."""
        self._name = name
        self.open(next((number for number, key in enumerate(self._keys) if key not in self._best), 0))

    def open(self, number: int) -> None:
        self.leave()
        self.number, entry = number, self.pack.levels[number]
        self._level_title = entry.title if len(self.pack.levels) > 1 else ""
        self._document.open(entry.level)
        self._first_place = start_of(entry.level.objects, entry.level.pawn)
        self.hud.menu.buttons[_RACE].setVisible(bool(entry.route))
        self.begin(name=self._name)

    def toggle_minimap(self) -> None:
        self.shows_minimap = self.pack.has_minimap and not self.shows_minimap

    def save_tries(self) -> None:
        """Writes every try of this game that the folder holds, also those of earlier days."""
        if self.recorder and self.recorder.close():
            self.run_recorded.emit(self.recorder.path)
        window, preferences = self._viewport.window(), Preferences()
        question = "Your name, if you like:"
        tester, is_accepted = QInputDialog.getText(
            window, "Save My Tries", question, text=preferences.get("tester", "")
        )
        if not is_accepted:
            return
        preferences.set("tester", tester := tester.strip())
        name = re.sub(r"\W+", "-", f"{self.pack.title[:60]} {tester}").strip("-") or "tries"
        dialog = FileDialog(window, "Save My Tries", str(user_documents_path() / f"{name}{BUNDLE_ENDING}"))
        dialog.setAcceptMode(FileDialog.AcceptMode.AcceptSave)
        for path in dialog.chosen():
            opened = (each for file in recorded_runs(self._folder, self._name) for each in open_runs(file))
            runs = [
                each.run
                for each in opened
                if isinstance(each, OpenedRun) and each.run.origin.fingerprint in self._fingerprints
            ]
            with errors_shown(window):
                write_atomically(
                    path,
                    encoded_bundle(replace(run, origin=structs.replace(run.origin, tester=tester)) for run in runs),
                )
                text = f"Saved {counted(len(runs), 'try', 'tries')}. Please send the file to the designer."
                message_box(window, QMessageBox.Icon.Information, text).open()

    def controls(self) -> list[tuple[str, str]]:
        has_minimap = self.pack.has_minimap and not self.player_input.settings.action_of("n")
        return [*super().controls(), *[("N", "Minimap")] * has_minimap, ("M", "Mute"), ("Esc", "Pause")]

    def frame(self) -> Frame:
        if self.playback is None:
            pawn, place = self._document.pawn, self._first_place
            eye, hidden = vector(place.position) + UP * pawn.eye_height, (item.id for item in self._document.markers)
            view = first_person(eye, place.yaw, 0, pawn, *self._viewport.size().toTuple())
            return Frame(view, Display(light=True), self._viewport.devicePixelRatioF(), hidden=frozenset(hidden))
        frame = super().frame()
        if "ghost" not in self._aids():
            return frame
        trail = self.pack.levels[self.number].ghost
        feet = trail[min(round(self.playback.seconds / TICK), len(trail) - 1)]
        return replace(frame, proposed=ghost(feet, self._document.pawn, frame.view.eye))

    def _aids(self) -> set[str]:
        return super()._aids() | ({"ghost"} if self.races_ghost and self.pack.levels[self.number].route else set())

    def _toggle_ghost(self) -> None:
        self.races_ghost = not self.races_ghost
        self.hud.menu.buttons[_RACE].setText(_STOP_RACING if self.races_ghost else _RACE)

    def _go_on(self) -> None:
        if self.playback and self.playback.game.outcome == "finished":
            self.open(self.number + 1)
        else:
            self.resume()

    def _choose_level(self) -> None:
        menu, button = QMenu(self.hud.menu), self.hud.menu.buttons["Levels"]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for number, (entry, key) in enumerate(zip(self.pack.levels, self._keys, strict=True)):
            best = f"\t✓ {clock_text(self._best[key] * TICK)}" if key in self._best else ""
            title = " ".join(entry.title.split())[:_COLUMNS].replace("&", "&&")
            menu.addAction(f"{number + 1}. {title}{best}", partial(self.open, number))
        menu.popup(button.mapToGlobal(button.rect().topRight()))

    def _other_key(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._is_waiting:
            self._is_waiting = False
        elif event.key() == Qt.Key.Key_Escape or key_name(event) == "p":
            self.toggle_pause()
        elif key_name(event) == "n":
            self.toggle_minimap()

    def _list_run(self, path: Path) -> None:
        if path not in self.recorded:
            self.recorded.append(path)
            print(f"Recorded {path}", flush=True)

    def _save(self, recorder: Recorder) -> None:
        super()._save(recorder)
        game, key = recorder.recording.game, self._keys[self.number]
        if game.outcome == "finished" and game.ticks < self._best.get(key, math.inf):
            self._best[key] = game.ticks
            Preferences().set("best_ticks", dict(list(self._best.items())[-_MAX_BEST_TIMES:]))

    def _heading(self, recorder: Recorder) -> Heading:
        game, entry, total = recorder.recording.game, self.pack.levels[self.number], len(self.pack.levels)
        if not game.ticks:
            notes = len(recorder.recording.notes)
            place = [f"{self.pack.title} · Level {self.number + 1} of {total}"] * (total > 1)
            lines = [
                *place,
                goal_of(entry.level),
                *self._description(),
                *[f"{counted(notes, 'note')} pinned"] * bool(notes),
            ]
            return Heading(entry.title, GUIDE, lines, "Play", False)
        heading, best = super()._heading(recorder), self._best.get(self._keys[self.number])
        if game.outcome == "playing":
            return heading._replace(summary=[goal_of(entry.level), *heading.summary])
        has_next = game.outcome == "finished" and self.number + 1 < total
        summary = [*heading.summary, *([f"Best: {clock_text(best * TICK)}"] if best else [])]
        return heading._replace(summary=summary, resume_title="Next Level" if has_next else None)

    def _description(self) -> list[str]:
        """Returns as many lines of the description as fit in the window, with the designer's line breaks kept."""
        added = sum(not self.hud.menu.buttons[title].isHidden() for title in ("Levels", _RACE))
        room = max((self._viewport.height() - _BARE_MENU_PIXELS - added * _BUTTON_PIXELS) // _LINE_PIXELS, 1)
        paragraphs = description_of(self._document.settings)[: 2 * room * _COLUMNS].splitlines()
        lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, _COLUMNS)]
        return lines if len(lines) <= room else [*lines[: room - 1], lines[room - 1] + " …"]

    def _footer(self, recorder: Recorder) -> list[str]:
        return (
            super()._footer(recorder) if recorder.problem else ["Your tries are recorded, and stay on this computer."]
        )

    @property
    def _starts_paused(self) -> bool:
        return True
