"""What Windows, macOS and scaled screens do otherwise, with a stand-in for each."""

import ctypes
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from leveleditor.analysis.worker import service
from leveleditor.render import gl
from leveleditor.ui import graphics, requirements
from leveleditor.ui.help.key_sheet import sections
from leveleditor.ui.play import mouse_look
from leveleditor.ui.play.mouse_look import MouseLook
from leveleditor.ui.widgets import keyboard
from tests.ui.designer import wait_until


def python(program, **environment):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_default_format_is_a_core_profile_before_the_application_exists():
    program = """
from PySide6.QtGui import QSurfaceFormat
from leveleditor.ui import graphics
def create(arguments, real=graphics.QApplication):
    print(QSurfaceFormat.defaultFormat().profile().name, *QSurfaceFormat.defaultFormat().version())
    return real(arguments)
create.instance, graphics.QApplication = graphics.QApplication.instance, create
graphics.start_application()
"""
    assert python(program) == ["CoreProfile", "3", "3"]


class Pointer:
    """A pointer whose warps take effect some frames late, or with a delay of None, never."""

    def __init__(self, delay):
        self.place, self.delay, self.waiting = QPoint(20, 20), delay, []

    def pos(self):
        return QPoint(self.place)

    def setPos(self, place):
        self.waiting += [] if self.delay is None else [[self.delay, place]]
        self.move(0, frames=0)

    def move(self, pixels, frames=1):
        for warp in list(self.waiting):
            warp[0] -= frames
            if warp[0] <= 0:
                self.place = QPoint(self.waiting.pop(0)[1])
        self.place += QPoint(pixels, 0)


@pytest.fixture
def look(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    widget.setGeometry(0, 0, 900, 600)
    widget.show()
    look = MouseLook(widget)
    yield look
    look.release()


@pytest.mark.parametrize("delay", [0, 1, 3])
@pytest.mark.parametrize("step", [1, -25, 25, 125])
def test_all_motion_counts_however_late_a_warp_is(look, monkeypatch, delay, step):
    monkeypatch.setattr(mouse_look, "QCursor", pointer := Pointer(delay))
    look.capture()
    turned = 0
    for _ in range(1000 // abs(step)):
        pointer.move(step)
        turned += look.take_motion().x()
    assert (turned, look.is_captured) == (1000 * step / abs(step), True)


def test_a_refused_warp_gives_way_to_dragging(designer, monkeypatch):
    monkeypatch.setattr(mouse_look, "QCursor", Pointer(None))
    designer.play()
    wait_until(lambda: "drag or arrows" in designer.window.status.hint.text().lower())
    assert (designer.window.play.yaw, QWidget.mouseGrabber()) == (0, None)


def test_macos_warps_through_core_graphics(monkeypatch):
    calls = []
    library = SimpleNamespace(
        CGWarpMouseCursorPosition=lambda point: calls.append((point.x, point.y)),
        CGAssociateMouseAndMouseCursorPosition=calls.append,
    )
    monkeypatch.setattr(mouse_look, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(mouse_look, "_core_graphics", lambda: library)
    mouse_look.warp_pointer(QPoint(30, 40))
    assert calls == [(30, 40), 1]


def test_at_200_percent_equal_motion_turns_equally_far_each_way():
    program = """
import subprocess, time
from PySide6.QtWidgets import QApplication, QWidget
from leveleditor.ui.play.mouse_look import MouseLook
application, widget = QApplication([]), QWidget()
widget.setGeometry(0, 0, 900, 600)
widget.show()
look = MouseLook(widget)
def moved(pixels):
    subprocess.run(["xdotool", "mousemove_relative", "--", str(pixels), "0"], check=True)
    application.processEvents()
    return look.take_motion().x()
while not widget.windowHandle().isExposed():
    moved(0)
look.capture()
moved(0)
print(*(sum(moved(step) for step in [3 * way] * 80 + [0]) for way in (1, -1)))
"""
    right, left = map(float, python(program, QT_SCALE_FACTOR="2"))
    assert (right, left) == pytest.approx((120, -120), abs=1)  # older Qts round the place of a warp


def test_play_is_timed_finely_even_where_the_monotonic_clock_is_coarse(designer, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    game = designer.play()
    wait_until(lambda: game.ticks > 5, 20)


def test_a_context_that_pyopengl_cannot_see_is_no_opengl(qapp, monkeypatch):
    monkeypatch.setattr(gl.GL, "glGetString", lambda name: None)
    with pytest.raises(gl.GraphicsError, match="no graphics driver"), graphics.offscreen_context():
        pass


@pytest.mark.parametrize(("system", "advice"), [("win32", "card's maker"), ("darwin", "Mac"), ("linux", "Mesa")])
def test_the_advice_on_opengl_fits_the_system(monkeypatch, system, advice):
    monkeypatch.setattr(requirements, "sys", SimpleNamespace(platform=system))
    message = requirements.cannot_start_message(requirements.no_opengl())
    assert advice in message and ("Mesa" in message or "EGL" in message) == (system == "linux")


def test_on_macos_no_key_is_the_systems_and_hints_name_its_modifiers(open_window, monkeypatch):
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="darwin"))
    window = open_window().window
    keys = [keys for action in window.commands.values() for keys in action.shortcuts()]
    assert not {*map(QKeySequence, ("Ctrl+F5", "Ctrl+Alt+D", "F11", "Ctrl+H", "Ctrl+M", "Ctrl+Space"))} & set(keys)
    assert window.commands.keys_of("watch_route") and window.commands.keys_of("generate")
    hints = [window.status.hint.text(), window.status.camera_hint.text()]
    hints += [record.tip for record in window.commands.records.values()]
    assert "Command: toggle · Option+click" in hints[0] and not any("Ctrl" in hint or "Alt" in hint for hint in hints)
    # Command-Option, held for looking, would make flying right toggle the Dock.
    assert ("Look", "Control+drag") in sections(window.commands)["Camera"]
    assert keyboard.default_keys("F11") == "Ctrl+Meta+F"


def test_on_windows_the_route_finder_runs_below_normal_priority(monkeypatch):
    classes = []
    kernel = SimpleNamespace(SetPriorityClass=lambda process, priority: classes.append(priority))
    monkeypatch.setattr(service, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    service.lower_priority()
    assert classes == [0x4000]
