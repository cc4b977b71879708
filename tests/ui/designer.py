"""Works the real window as a person does: by mouse and keys, sent through Qt's window system layer."""

import time
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.formats.files import OpenedLevel
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.geometry.arrays import vector
from leveleditor.ui.background import ProgressDialog
from leveleditor.ui.widgets.basics import reveal

Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier
NONE, SHIFT, CTRL, ALT = Modifier.NoModifier, Modifier.ShiftModifier, Modifier.ControlModifier, Modifier.AltModifier


def settle():
    for _ in range(3):
        QApplication.processEvents()


def wait_until(condition, seconds=90):
    """The limit only keeps a failure from hanging."""
    deadline = time.perf_counter() + seconds
    while not (result := condition()):
        assert time.perf_counter() < deadline, "timed out"
        QApplication.processEvents()
        time.sleep(0.003)
    settle()
    return result


def activate(window):
    """X ignores a request that is stamped before the last change of focus, as after another process has had it."""

    def is_active():
        window.activateWindow()
        QApplication.sync()
        return window.isActiveWindow()

    wait_until(is_active)


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def question():
    """The modal dialog, unless it only shows progress, as it may for any task on a busy machine."""
    front = QApplication.activeModalWidget()
    return None if isinstance(front, ProgressDialog) else front


def dialog():
    """The dialog or menu in front, once it has the keyboard."""
    front = wait_until(lambda: QApplication.activePopupWidget() or question())
    if front is not QApplication.activePopupWidget():
        activate(front)
    return front


class FrameSkipper(QObject):
    """Drops a window's requests to repaint. Drawing in software after every event would take most of a test's time."""

    def __init__(self, window):
        super().__init__(window)
        self.is_on = False
        window.installEventFilter(self)

    def eventFilter(self, watched, event):
        return self.is_on and event.type() == QEvent.Type.UpdateRequest


class Designer:
    def __init__(self, window):
        self.window, self.document, self.workspace = window, window.document, window.workspace
        self.viewport, self.camera = window.views.viewport, window.views.editing.camera
        self.in_plan = False
        self._skipper = FrameSkipper(window)

    def skip_frames(self):
        """From now on, the views are drawn only for `picture`, and when the window system exposes them."""
        self._skipper.is_on = True

    def draw_frames(self):
        """Draws what is waiting, and from now on whatever the window asks for."""
        self._skipper.is_on = False
        QApplication.sendEvent(self.window, QEvent(QEvent.Type.UpdateRequest))

    def draw_one_frame(self):
        self.draw_frames()
        self.skip_frames()

    def prepare_frame(self):
        """Brings the GPU's copy of the level up to date, which is all of a frame but the drawing."""
        self.viewport.makeCurrent()
        self.viewport.renderer.prepare(self.viewport.controller.frame())

    def open(self, level):
        self.window.files.adopt(OpenedLevel(level, LEVEL_FORMAT, []), None)
        settle()
        self.first_ids = set(self.document.objects)
        return self

    @property
    def new(self):
        return [item for item in self.document.objects.values() if item.id not in self.first_ids]

    @property
    def steps(self):
        return [step.label for step in self.document.history.steps[: self.document.history.position]]

    def __getitem__(self, object_id):
        return self.document.objects[object_id]

    def use_plan(self):
        self.keys("F3")
        self.in_plan = True

    @property
    def view(self):
        return self.window.views.plan.projection if self.in_plan else self.window.views.editing.projection

    def place_of(self, point):
        """A point of the world as a place in the window. A place stays as it is."""
        if isinstance(point, QPoint):
            return point
        pixel, plan = QPointF(*self.view.project(vector(point))), self.window.views.plan
        widget, corner = (plan.viewport(), plan.corner) if self.in_plan else (self.viewport, QPointF())
        assert widget.rect().contains((pixel + corner).toPoint()), f"{point} is out of view"
        return widget.mapTo(self.window, (pixel + corner).toPoint())

    def _mouse(self, action, point, button, held, widget=None):
        handle = (widget or self.window).window().windowHandle()
        QTest.mouseEvent(action, handle, button, held, self.place_of(point))
        settle()

    def hover(self, point, held=NONE):
        self._mouse(QTest.MouseAction.MouseMove, point, Button.NoButton, held)

    def press(self, point, held=NONE, button=Button.LeftButton):
        self.hover(point, held)
        self._mouse(QTest.MouseAction.MousePress, point, button, held)

    def release(self, point, held=NONE, button=Button.LeftButton):
        self._mouse(QTest.MouseAction.MouseRelease, point, button, held)

    def click(self, point, held=NONE, button=Button.LeftButton):
        place = self.place_of(point)
        self.press(place, held, button)
        self.release(place, held, button)

    def double_click(self, point):
        self._mouse(QTest.MouseAction.MouseDClick, point, Button.LeftButton, NONE)

    def drag(self, *points, held=NONE, button=Button.LeftButton, release=True):
        places = [self.place_of(point) for point in points]
        self.press(places[0], held, button)
        for start, end in pairwise(places):
            self.hover((start + end) / 2, held)
            self.hover(end, held)
        if release:
            self.release(places[-1], held, button)

    def on(self, widget, spot=None):
        """The place of a widget's middle, or of a spot in it."""
        assert widget.isVisible()
        return widget.mapTo(widget.window(), widget.rect().center() if spot is None else spot)

    def click_on(self, widget, spot=None, held=NONE, button=Button.LeftButton):
        self._mouse(QTest.MouseAction.MouseClick, self.on(widget, spot), button, held, widget)

    def keys(self, *chords, action=QTest.KeyAction.Click):
        for chord in chords:
            front = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
            combination = QKeySequence(chord)[0]
            QTest.keyEvent(action, front.windowHandle(), combination.key(), combination.keyboardModifiers())
            settle()

    def hold(self, *chords):
        self.keys(*chords, action=QTest.KeyAction.Press)

    def let_go(self, *chords):
        self.keys(*chords, action=QTest.KeyAction.Release)

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        settle()

    def fill(self, editor, text, enter="Return"):
        self.click_on(editor)
        self.keys("Ctrl+A", "Backspace")
        self.type(text)
        self.keys(enter)

    def choose(self, combo, title):
        self.click_on(combo)
        view = combo.view()
        wait_until(view.isVisible)
        view.setCurrentIndex(view.model().index(combo.findText(title), 0))
        self.keys("Return")

    def field(self, path, panel="inspector"):
        reveal(self.window.docks[panel])
        settle()
        editor = getattr(self.window, panel).form.editor(path)
        self.window.docks[panel].widget().ensureWidgetVisible(editor)
        return editor

    def tool(self, name):
        """Takes a tool up by its button."""
        action = self.window.commands[f"tool_{name}"]
        self.click_on(next(each for each in action.associatedObjects() if each.inherits("QToolButton")))
        assert TOOLS[name].hint in self.window.status.hint.text()

    def command(self, title):
        """Runs a command through the palette."""
        self.keys("Ctrl+Shift+P")
        dialog()
        self.type(title)
        self.keys("Return")

    def preferences(self, tab="General"):
        """Opens the Preferences dialog on a tab, and returns it."""
        self.keys("Ctrl+,")
        box = dialog()
        bar = box.tabs.tabBar()
        place = [bar.tabText(each) for each in range(bar.count())].index(tab)
        self.click_on(bar, bar.tabRect(place).center())
        return box

    def answering(self, *replies):
        """Queues a function for each blocking dialog that is about to open; each is given its dialog."""

        def reply():
            front = dialog()
            if replies[1:]:
                front.finished.connect(lambda: self.answering(*replies[1:]))
            try:
                replies[0](front)
            except BaseException:
                front.reject()
                raise

        QTimer.singleShot(0, lambda: reply() if question() else self.answering(*replies))

    def naming(self, path):
        """A reply to a file dialog."""

        def reply(_):
            self.keys("Ctrl+A")
            self.type(str(path))
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)

        return reply

    def back_in_window(self):
        """With no window manager, the window must take the keyboard back by itself."""
        wait_until(self.window.isActiveWindow)

    def picture(self):
        settle()
        return pixels_of(
            self.window.views.plan.viewport().grab().toImage() if self.in_plan else self.viewport.grabFramebuffer()
        )

    def color_at(self, point):
        widget = self.window.views.plan.viewport() if self.in_plan else self.viewport
        spot = widget.mapFrom(self.window, self.place_of(point)) * widget.devicePixelRatioF()
        return self.picture()[spot.y(), spot.x()]

    def gizmo(self, *offset):
        """The point that far from the selection's middle, in lengths of a gizmo's arm."""
        tool = self.window.interaction.tool
        return tool.pivot + vector(offset) * tool.size_in(self.view)

    def play(self, key="F5"):
        self.keys(key)
        return wait_until(lambda: self.window.play.playback).game

    def play_for(self, game, ticks):
        end = game.ticks + ticks
        wait_until(lambda: game.ticks >= end)

    def saying(self, answer):
        """A reply to a question."""
        return lambda box: self.click_on(box.button(answer))

    def alert(self, topic):
        """The banner above the views that is about this, once it is there."""
        return wait_until(lambda: self.window.alerts.shown.get(topic))
