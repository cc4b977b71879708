import threading
import time

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from leveleditor import generate, save
from leveleditor.model import progress
from leveleditor.ui import opening, tasks
from leveleditor.ui.dialogs import generator
from tests.levels import saved, wall, yard
from tests.ui.designer import dialog, wait_until


class SlowWork:
    """Stands in for a function, and holds it up until it is let go or cancelled."""

    def __init__(self, monkeypatch, module, name):
        self.go, self.stopped, self._work = threading.Event(), threading.Event(), getattr(module, name)
        monkeypatch.setattr(module, name, self)
        monkeypatch.setattr(tasks, "PATIENCE", 0.01)

    def __call__(self, *arguments, **named):
        try:
            while not self.go.is_set():
                progress.report("Half way", 0.5)
                time.sleep(0.002)
        finally:
            self.stopped.set()
        return self._work(*arguments, **named)


def during_progress(designer, act):
    """Acts once the progress shows, and the window behind it has drawn a frame."""

    def watch():
        front = QApplication.activeModalWidget()
        if not isinstance(front, tasks.TaskDialog) or front.stage.text() != "Half way":
            QTimer.singleShot(1, watch)
            return
        frames = designer.viewport.frames_drawn
        designer.viewport.update()
        wait_until(lambda: designer.viewport.frames_drawn > frames)
        shares.append(front.bar.value() / front.bar.maximum())
        act(front)

    shares = []
    watch()
    return shares


@pytest.mark.parametrize("cancels", [False, True])
def test_a_long_open_shows_progress_and_can_be_cancelled(designer, tmp_path, monkeypatch, cancels):
    save(yard(wall()), tmp_path / "yard.json")
    slow = SlowWork(monkeypatch, opening, "open_level")
    shares = during_progress(
        designer, lambda box: designer.click_on(box.buttons.buttons()[0]) if cancels else slow.go.set()
    )
    designer.window.files.open(tmp_path / "yard.json")
    assert shares == [0.5]
    assert ("wall" in designer.document.objects) != cancels
    assert slow.stopped.wait(60)


def test_a_cancelled_maze_changes_nothing_and_can_be_asked_for_again(designer, monkeypatch):
    slow, before = SlowWork(monkeypatch, generator, "generate"), saved(designer.document)
    designer.keys("Ctrl+M")
    form = dialog()
    wait_until(lambda: form.picture.stage == "Half way… 50%")
    during_progress(designer, lambda _: designer.keys("Esc"))
    designer.click_on(form.buttons.buttons()[0])
    assert slow.stopped.wait(60)
    assert (saved(designer.document), form.isVisible()) == (before, True)
    slow.go.set()
    designer.click_on(form.buttons.buttons()[0])
    assert designer.document.level == generate(10, 10, 1, loops=0.1)
