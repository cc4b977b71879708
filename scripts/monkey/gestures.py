"""What the monkey does. A gesture yields functions, each of which sends one event."""

import time
from collections import deque
from itertools import count

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMenuBar,
    QTabBar,
    QWidget,
)

from leveleditor.locations import FIRST_SAMPLE
from leveleditor.ui.background import ProgressDialog

Button, Modifier, Mouse, Key = Qt.MouseButton, Qt.KeyboardModifier, QTest.MouseAction, QTest.KeyAction
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit, QMenuBar, QTabBar)
BUTTONS = [Button.LeftButton] * 10 + [Button.RightButton, Button.MiddleButton]
MODIFIERS = [Modifier.NoModifier] * 9 + [Modifier.ShiftModifier, Modifier.ControlModifier, Modifier.AltModifier]
PLAIN_KEYS = "Esc Return Return Tab Space Up Down Left Right Backspace Del Home End".split()  # noqa: SIM905
PLAY_KEYS = "W W W A S D Space Shift Left Right Up P V N C T Return".split()  # noqa: SIM905
TEXTS = [
    "0",
    "1",
    "2",
    "7",
    "-3",
    "0.5",
    "12",
    "1e9",
    "1e-9",
    "nan",
    "1/0",
    "2*3",
    "",
    "red",
    "#12ab9f",
    "<b>&",
    "wall",
]
MAX_TASK_SECONDS = 3


class Gestures:
    def __init__(self, window, folder, rng):
        self.window, self.document, self.folder, self.rng = window, window.document, folder, rng
        self.recent = deque(maxlen=8)
        self._names = count()

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def choose(self, front):
        modal = QApplication.activeModalWidget()
        if modal and any(isinstance(each, QFileDialog) for each in (modal, modal.parent())):
            return self.name_a_file
        if isinstance(front, ProgressDialog):
            return self.wait_or_cancel
        if isinstance(front, QMenu):
            weights = {self.click_anywhere: 5, self.press_plain_key: 2}
        elif front is not self.window:
            weights = {self.click_control: 5, self.click_anywhere: 1, self.type_text: 3, self.press_plain_key: 3}
        elif self.window.play.is_active:
            weights = {self.play: 8, self.drag: 2, self.click_control: 1, self.shortcut: 2, self.press_plain_key: 3}
        else:
            weights = {self.click_in_view: 22, self.drag: 22, self.shortcut: 22, self.pick_from_menu: 8}
            weights |= {self.click_control: 12, self.click_anywhere: 3, self.type_text: 6, self.press_plain_key: 3}
            weights |= {self.scroll: 2, self.begin_play: 1, self.change_the_file: 0.2}
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def _mouse(self, action, place, button=Button.NoButton, held=Modifier.NoModifier, top=None):
        """`place` is on the screen."""

        def send():
            target = top if top in QApplication.topLevelWidgets() and self.front is self.window else self.front
            spot = target.mapFromGlobal(place)
            inside = QPoint(min(spot.x(), target.width() - 1), min(spot.y(), target.height() - 1))
            QTest.mouseEvent(action, target.windowHandle(), button, held, inside)

        return send

    def _key(self, chord, action=Key.Click):
        def send():
            if not isinstance(QApplication.activeModalWidget(), QFileDialog):  # There, a key can delete a file.
                keys = QKeySequence(chord)[0]
                QTest.keyEvent(action, self.front.windowHandle(), keys.key(), keys.keyboardModifiers())

        self.recent.append(chord)
        if not QApplication.activePopupWidget() and not self.front.isActiveWindow():
            self.front.activateWindow()
        return send

    def _spot(self, widget):
        size = widget.size()
        return widget.mapToGlobal(QPoint(*(self.rng.randrange(max(1, side)) for side in size.toTuple())))

    def _view(self):
        views = self.window.views
        return self.rng.choice([view for view in (views.viewport, views.plan) if view and view.isVisible()])

    def _clicking(self, widget, buttons=BUTTONS):
        place, button, held = self._spot(widget), self.rng.choice(buttons), self.rng.choice(MODIFIERS)
        name = widget.text() if isinstance(widget, QAbstractButton) else type(widget).__name__
        self.recent.append(f"click on {name}")
        action, top = Mouse.MouseDClick if self.rng.random() < 0.08 else Mouse.MouseClick, widget.window()
        yield self._mouse(Mouse.MouseMove, place, held=held, top=top)
        if not isinstance(self.front, QFileDialog):
            yield self._mouse(action, place, button, held, top)

    def _controls(self, front, kinds):
        found = [each for each in front.findChildren(QWidget) if isinstance(each, kinds) and each.isEnabled()]
        return [each for each in found if not each.visibleRegion().isEmpty()]

    def click_in_view(self, front):
        yield from self._clicking(self._view())

    def click_anywhere(self, front):
        yield from self._clicking(front)

    def click_control(self, front):
        yield from self._clicking(self.rng.choice(self._controls(front, CONTROLS) or [front]))

    def drag(self, front):
        rng, view = self.rng, self._view()
        place, button, held = self._spot(view), rng.choice(BUTTONS), rng.choice(MODIFIERS)
        tool, projection = self.window.interaction.tool, self.window.views.editing.projection
        if view is self.window.views.viewport and tool.selects and self.document.selection and rng.random() < 0.7:
            ends = [each.segments[0, 1] for each in tool.handles(projection) if len(each.segments)]
            if ends and projection.in_front(end := rng.choice(ends)):
                place = view.mapToGlobal(QPoint(*map(int, projection.project(end).clip(0, view.size().toTuple()))))
        self.recent.append(f"drag with {self.window.interaction.tool_name}")
        yield self._mouse(Mouse.MouseMove, place, held=held)
        yield self._mouse(Mouse.MousePress, place, button, held)
        for _ in range(rng.randint(1, 3)):
            place += QPoint(rng.randint(-150, 150), rng.randint(-150, 150))
            yield self._mouse(Mouse.MouseMove, place, held=held)
            if rng.random() < 0.05:
                yield from self.shortcut(front)
        if isinstance(self.front, QFileDialog):
            yield self.front.reject
        yield self._mouse(Mouse.MouseRelease, place, button, held)

    def scroll(self, front):
        place, turn = front.mapFromGlobal(self._spot(self._view())), QPoint(0, self.rng.choice([-360, -120, 120, 360]))
        yield lambda: QTest.wheelEvent(front.windowHandle(), place, turn)

    def shortcut(self, front):
        chords = [keys.toString() for action in self.window.commands.values() for keys in action.shortcuts()]
        yield self._key(self.rng.choice([*chords, *["Ctrl+Z", "F"] * 4]))

    def pick_from_menu(self, front):
        menu = self.rng.choice(list(self.window.commands.menus.values()))
        yield lambda: menu.popup(front.mapToGlobal(QPoint(40, 0)))
        if menu.isVisible() and menu.actions():
            action = self.rng.choice(menu.actions())
            self.recent.append(f"menu {action.text()}")
            place = menu.mapToGlobal(menu.actionGeometry(action).center())
            yield self._mouse(Mouse.MouseMove, place)
            yield self._mouse(Mouse.MouseClick, place, Button.LeftButton)

    def press_plain_key(self, front):
        yield self._key(self.rng.choice(PLAIN_KEYS))

    def type_text(self, front):
        if fields := self._controls(front, QLineEdit):
            yield from self._clicking(self.rng.choice(fields), [Button.LeftButton])
        if isinstance(QApplication.focusWidget(), QLineEdit) and not isinstance(self.front, QFileDialog):
            text = self.rng.choice(TEXTS)
            yield self._key("Ctrl+A")
            self.recent.append(f"type {text!r}")
            yield lambda: QTest.keyClicks(QApplication.focusWidget() or self.front, text)
            yield self._key(self.rng.choice(["Return", "Return", "Tab", "Esc"]))

    def begin_play(self, front):
        yield self._key(self.rng.choice(["F5", "Shift+F5"]))

    def play(self, front):
        key = self.rng.choice(PLAY_KEYS)
        yield self._key(key, Key.Press)
        yield from [nothing] * self.rng.randrange(6)
        yield self._key(key, Key.Release)

    def name_a_file(self, front):
        """File dialogs get no random input, since they can delete and rename files."""
        if not isinstance(front, QFileDialog) or self.rng.random() < 0.3:
            yield front.close
            return
        files = sorted(path for path in self.folder.iterdir() if path.is_file())
        is_saving = front.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        path = self.folder / f"new-{next(self._names)}" if is_saving else self.rng.choice(files)
        wants_folder = front.fileMode() == QFileDialog.FileMode.Directory
        self.recent.append(f"choose {path.name}")
        front.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder if wants_folder else path))
        yield front.accept

    def wait_or_cancel(self, front):
        deadline = time.perf_counter() + self.rng.uniform(0, MAX_TASK_SECONDS)
        while self.front is front and time.perf_counter() < deadline:
            yield nothing
        if self.front is front:
            yield self._key("Esc")

    def change_the_file(self, front):
        """Changes the open file, as another program would."""
        if path := self.window.files.path:
            self.recent.append("change the file")
            data = self.rng.choice([FIRST_SAMPLE.read_bytes()] * 3 + [b"<<<<<<< HEAD"])
            yield lambda: path.write_bytes(data)


def nothing():
    pass
