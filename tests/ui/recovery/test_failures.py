import importlib
import pkgutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from leveleditor import ui
from leveleditor.editing.safety.journal import read_header, recover
from leveleditor.formats.disk import state_folder
from leveleditor.render.renderer import Renderer
from leveleditor.ui.recovery.errors import log
from leveleditor.ui.widgets.handlers import unguarded_handlers
from tests.levels import saved, wall, yard
from tests.ui.designer import dialog, settle, wait_until


@pytest.fixture
def guarded(own_window, designer, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    designer.window.errors.install()
    return designer.open(yard(wall()))


def fail(*_):
    raise ZeroDivisionError("<b>oops")


def logged():
    return (state_folder("logs") / "errors.log").read_text()


def test_the_edit_is_taken_back_the_work_kept_the_cause_logged_and_the_editor_goes_on(guarded):
    guarded.keys("Ctrl+A", "Right", "Esc")
    before, picture = saved(guarded.document), guarded.picture()
    guarded.tool("wall")
    guarded.document.changed.connect(fail)
    guarded.drag((-3, 0, 3), (3, 0, 3))
    text = dialog().text()
    guarded.document.changed.disconnect(fail)
    assert "ZeroDivisionError: <b>oops" in text and "errors.log" in text and "Traceback" not in text
    assert "in fail" in logged()
    path = guarded.window.recovery.autosave.file.path
    assert recover(path, read_header(path)).level == guarded.document.level
    assert (saved(guarded.document), len(guarded.steps)) == (before, 1)
    guarded.keys("Return")
    guarded.back_in_window()
    guarded.tool("move")
    assert abs(guarded.picture() - picture).mean() < 1
    guarded.keys("Ctrl+A", "Del")
    assert not guarded.document.objects


def test_a_failure_in_every_frame_gets_one_dialog_and_one_entry_and_then_comes_to_rest(guarded, monkeypatch):
    frames = []
    guarded.draw_frames()
    with monkeypatch.context() as patch:
        patch.setattr(Renderer, "draw", lambda *_: fail(frames.append(1)))
        guarded.viewport.update()
        dialog()
        guarded.keys("Return")
        for _ in range(10):
            guarded.viewport.update()
            settle()
        assert "went wrong again" in guarded.alert("failure").text
        wait_until(lambda: len(frames) == (settle() or len(frames)))
        assert QApplication.activeModalWidget() is None
    assert logged().count("ZeroDivisionError: ") == 1


def test_failures_on_threads_share_one_dialog_even_with_no_place_for_a_log(guarded):
    state_folder("logs").touch()
    for work in (fail, lambda: fail(), lambda: {}["key"]):
        threading.Thread(target=work).start()
    assert "errors.log" not in dialog().text()
    assert guarded.alert("failure")
    guarded.keys("Return")
    assert QApplication.activeModalWidget() is None


FAILING_HANDLERS = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from leveleditor.ui.graphics import start_application
from leveleditor.ui.widgets.handlers import safe_handlers
application = start_application()
sys.excepthook = lambda kind, *_: (print(kind.__name__), application.exit())
@safe_handlers
class View(QOpenGLWidget):
    def event(self, event): return super().event(event)
    def paintGL(self): 1 / 0
view = View()
QTimer.singleShot(0, view.show)
application.exec()
"""


def test_a_failing_handler_does_not_crash_the_real_event_loop():
    done = subprocess.run([sys.executable, "-c", FAILING_HANDLERS], capture_output=True, timeout=120, check=False)
    assert (done.returncode, done.stdout.split()[0]) == (0, b"ZeroDivisionError")


def test_every_qt_class_guards_its_event_handlers(qapp):
    modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(ui.__path__, "leveleditor.ui.")]
    classes = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    own = [each for each in classes if issubclass(each, QObject) and each.__module__.startswith("leveleditor.")]
    assert len(own) > 50
    assert [each.__name__ for each in own if unguarded_handlers(each)] == []


def test_a_full_log_is_set_aside_and_a_new_one_begun():
    path = log(ValueError("first"))
    path.write_text("x" * 2_000_000)
    log(ValueError("second"))
    assert logged().endswith("ValueError: second\n\n")
    assert (len(logged()) < 1000, len(list(path.parent.iterdir()))) == (True, 2)
