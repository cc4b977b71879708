import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from leveleditor import generate, save
from leveleditor.model import progress
from leveleditor.ui import background
from leveleditor.ui.files import opening
from leveleditor.ui.level import generator
from tests.levels import saved, wall, yard
from tests.ui.designer import dialog, wait_until


class SlowWork:
    """Stands in for a function, and holds it up until it is let go or cancelled."""

    def __init__(self, monkeypatch, module, name):
        self.go, self.stopped, self._work = threading.Event(), threading.Event(), getattr(module, name)
        monkeypatch.setattr(module, name, self)
        monkeypatch.setattr(background, "PATIENCE_SECONDS", 0.01)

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
        if not isinstance(front, background.ProgressDialog) or not front.maximum():
            QTimer.singleShot(1, watch)
            return
        frames = designer.viewport.frames_drawn
        designer.viewport.update()
        wait_until(lambda: designer.viewport.frames_drawn > frames)
        shares.append((front.labelText().splitlines()[1], front.value() / front.maximum()))
        act(front)

    shares = []
    designer.draw_frames()
    watch()
    return shares


@pytest.mark.parametrize("cancels", [False, True])
def test_a_long_open_shows_progress_and_can_be_cancelled(designer, tmp_path, monkeypatch, cancels):
    save(yard(wall()), tmp_path / "yard.json")
    slow = SlowWork(monkeypatch, opening, "open_level")
    shares = during_progress(
        designer, lambda box: designer.click_on(box.findChild(QPushButton)) if cancels else slow.go.set()
    )
    designer.window.files.open(tmp_path / "yard.json")
    assert shares == [("Half way", 0.5)]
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


def test_work_that_is_past_stopping_is_waited_for_in_spite_of_cancel(qapp, monkeypatch):
    monkeypatch.setattr(background, "PATIENCE_SECONDS", 0.01)
    committed, go = threading.Event(), threading.Event()
    task = background.Task(lambda: (progress.commit(), committed.set(), go.wait(), "written")[-1])
    assert committed.wait(60)
    QTimer.singleShot(0, lambda: (QApplication.activeModalWidget().reject(), go.set()))
    assert task.result_with_progress(None, "Saving") == "written"


def test_only_the_latest_task_delivers_and_it_does_so_on_the_windows_thread(qapp):
    results = []
    latest = background.LatestTask(results.append)
    for number in range(3):
        latest.start(lambda number=number: number, lambda got: results.append((got, threading.current_thread())))
        latest.task.wait()
    wait_until(lambda: not latest.is_pending)
    assert results == [(2, threading.main_thread())]


QUITS_BESIDE_TASKS = """
import threading, time
from PySide6.QtCore import QCoreApplication
from leveleditor.ui.background import Task
application = QCoreApplication()
Task(threading.Event().wait).cancel()
for number in range(200):
    Task(lambda seconds=number / 2000: time.sleep(seconds), print)
"""


def test_the_program_quits_cleanly_while_work_is_ending_or_never_ends():
    done = subprocess.run([sys.executable, "-c", QUITS_BESIDE_TASKS], capture_output=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
