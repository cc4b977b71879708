"""Works the real window with random clicks, drags and keys, play included, and reports what goes wrong.

Nothing may raise, and undoing everything must give the first bytes. It writes only in a temporary folder, and starts
no other program. With no display, it runs itself under xvfb-run.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter, deque
from contextlib import contextmanager
from pathlib import Path

if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
    os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, *sys.argv])
os.environ["LEVELEDITOR_DEBUG"] = "1"

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QProcess, Qt, QThread, QTimer
from PySide6.QtGui import QDesktopServices, QKeySequence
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

from leveleditor.formats.writing import encoded
from leveleditor.locations import FIRST_SAMPLE, SAMPLE_LEVELS
from leveleditor.play import cache, warmup
from leveleditor.ui.safety.shield import shield_handlers
from leveleditor.ui.tasks import TaskDialog
from leveleditor.ui.window import MainWindow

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
MORE_FILES = {
    "map.js": 'var map = [\n  [0, 100, 0, 90, 0, 0, 900, 900, "red"],\n  [0, 0, -40, 0, 0, 0, 90, 200, "tan"],\n];',
    "grid.txt": "#####\n#S..#\n#.#G#\n#####\n",
    "damaged.json": '{"format": "leveleditor", "version": 1, "objects": [{"shape": "marker"}, {"shape": "box"}]}',
}
MOST_OBJECTS = 2000
SHARE_DRAWN = 0.04
STEPS_BETWEEN_CHECKS = 250
LONGEST_TASK_SECONDS = 3
# For each audit event that changes a file, which of its arguments are the paths changed.
CHANGING = {"os.mkdir": (0,), "os.remove": (0,), "os.rename": (0, 1), "os.rmdir": (0,), "os.chmod": (0,)}


@contextmanager
def fenced_in(folders):
    """Writing anywhere else is refused, and the commands that start another program do nothing."""
    allowed = [Path(folder).resolve() for folder in folders]

    def audit(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        for path in (arguments[place] for place in ((0,) if writes else CHANGING.get(event, ()))):
            if not allowed or isinstance(path, int) or path == os.devnull:
                continue
            if not any(Path(os.path.realpath(os.fsdecode(path))).is_relative_to(folder) for folder in allowed):
                raise PermissionError(f"the monkey may not change {path}")

    sys.addaudithook(audit)
    QProcess.startDetached = QDesktopServices.openUrl = staticmethod(lambda *_: False)
    try:
        yield
    finally:
        allowed.clear()  # a hook cannot be removed


class Monkey(QObject):
    """A timer sends one event at a time, so that it goes on inside dialogs that block."""

    def __init__(self, window, folder, seed, steps):
        super().__init__(window)
        self.window, self.document, self.folder, self.dice = window, window.document, folder, random.Random(seed)
        self.steps, self.done, self.counts, self.faults = steps, 0, Counter(), {}
        self.recent = deque(maxlen=8)
        self._events, self._busy_levels, self._unchecked = self._all_events(), [], 0
        self._history = self._first = None
        self._loop, self._may_draw, self._wants_frame = QEventLoop(), False, False
        self.document.changed.connect(self._follow)
        window.installEventFilter(self)
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda failure: self.report(failure.exc_value)

    def run(self):
        QTimer.singleShot(0, self._tick)
        self._loop.exec()
        self.window.removeEventFilter(self)

    def report(self, error):
        place = "".join(traceback.format_tb(error.__traceback__)[-2:])
        if self.faults.setdefault(place, error) is error:
            print(f"step {self.done}, after {', '.join(self.recent)}:", file=sys.stderr)
            traceback.print_exception(error)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Close:
            event.ignore()
            return True
        # In software, a frame for every event would take most of the time.
        if event.type() == QEvent.Type.UpdateRequest:
            self._wants_frame = not self._may_draw
            return not self._may_draw
        return False

    def _follow(self, change):
        self.counts["changes"] += 1
        if self.document.history is not self._history:
            self._history, self._first = self.document.history, encoded(self.document.level)
            self.counts["levels"] += 1

    def _tick(self):
        QTimer.singleShot(1, self._tick)
        level = QThread.currentThread().loopLevel()
        if level in self._busy_levels:
            return
        self._busy_levels.append(level)
        try:
            next(self._events, self._loop.quit)()
            self._draw_at_times()
        except Exception as error:
            self.report(error)
        finally:
            self._busy_levels.pop()

    def _draw_at_times(self):
        if self.dice.random() < SHARE_DRAWN and self._wants_frame:
            self._may_draw = True
            try:
                QApplication.sendEvent(self.window, QEvent(QEvent.Type.UpdateRequest))
            finally:
                self._may_draw = False

    def _all_events(self):
        """Each is a function that sends it."""
        while self.done < self.steps:
            self.done, self._unchecked = self.done + 1, self._unchecked + 1
            gesture = self._choose(self.front)
            self.counts[gesture.__name__] += 1
            yield from gesture(self.front)
            if self._unchecked >= STEPS_BETWEEN_CHECKS or len(self.document.objects) > MOST_OBJECTS:
                yield from self._checking()
        yield from self._checking()

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def _choose(self, front):
        modal = QApplication.activeModalWidget()
        if modal and any(isinstance(each, QFileDialog) for each in (modal, modal.parent())):
            return self.name_a_file
        if isinstance(front, TaskDialog):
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
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def _checking(self):
        self._unchecked = 0
        print(f"step {self.done}", end="\r", file=sys.stderr)
        while self.front is not self.window or len(self._busy_levels) > 1:
            yield self.front.close if self.front is not self.window else _nothing
        yield self._check

    def _check(self):
        document, history = self.document, self.document.history
        self.window.views.viewport.setFocus()
        position, last = history.position, encoded(document.level)
        document.go_to(0)
        assert encoded(document.level) == self._first, "undoing everything did not give the first bytes"
        document.go_to(position)
        assert encoded(document.level) == last, "redoing everything did not give the last bytes"
        self.counts["steps undone"] += position
        while len(document.objects) > MOST_OBJECTS and history.position:
            document.undo()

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
            if not isinstance(QApplication.activeModalWidget(), QFileDialog):  # where a key can delete a file
                keys = QKeySequence(chord)[0]
                QTest.keyEvent(action, self.front.windowHandle(), keys.key(), keys.keyboardModifiers())

        self.recent.append(chord)
        if not QApplication.activePopupWidget() and not self.front.isActiveWindow():
            self.front.activateWindow()
        return send

    def _spot(self, widget):
        size = widget.size()
        return widget.mapToGlobal(QPoint(*(self.dice.randrange(max(1, side)) for side in size.toTuple())))

    def _view(self):
        views = self.window.views
        return self.dice.choice([view for view in (views.viewport, views.plan) if view and view.isVisible()])

    def _clicking(self, widget, buttons=BUTTONS):
        place, button, held = self._spot(widget), self.dice.choice(buttons), self.dice.choice(MODIFIERS)
        name = widget.text() if isinstance(widget, QAbstractButton) else type(widget).__name__
        self.recent.append(f"click on {name}")
        action, top = Mouse.MouseDClick if self.dice.random() < 0.08 else Mouse.MouseClick, widget.window()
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
        yield from self._clicking(self.dice.choice(self._controls(front, CONTROLS) or [front]))

    def drag(self, front):
        dice, view = self.dice, self._view()
        place, button, held = self._spot(view), dice.choice(BUTTONS), dice.choice(MODIFIERS)
        tool, projection = self.window.interaction.tool, self.window.views.editing.projection
        if view is self.window.views.viewport and tool.selects and self.document.selection and dice.random() < 0.7:
            ends = [each.segments[0, 1] for each in tool.handles(projection) if len(each.segments)]
            if ends and projection.in_front(end := dice.choice(ends)):
                place = view.mapToGlobal(QPoint(*map(int, projection.project(end).clip(0, view.size().toTuple()))))
        self.recent.append(f"drag with {self.window.interaction.tool_name}")
        yield self._mouse(Mouse.MouseMove, place, held=held)
        yield self._mouse(Mouse.MousePress, place, button, held)
        for _ in range(dice.randint(1, 3)):
            place += QPoint(dice.randint(-150, 150), dice.randint(-150, 150))
            yield self._mouse(Mouse.MouseMove, place, held=held)
            if dice.random() < 0.05:
                yield from self.shortcut(front)
        if isinstance(self.front, QFileDialog):
            yield self.front.reject
        yield self._mouse(Mouse.MouseRelease, place, button, held)

    def scroll(self, front):
        place, turn = front.mapFromGlobal(self._spot(self._view())), QPoint(0, self.dice.choice([-360, -120, 120, 360]))
        yield lambda: QTest.wheelEvent(front.windowHandle(), place, turn)

    def shortcut(self, front):
        chords = [keys.toString() for action in self.window.commands.values() for keys in action.shortcuts()]
        yield self._key(self.dice.choice([*chords, *["Ctrl+Z", "F"] * 4]))

    def pick_from_menu(self, front):
        menu = self.dice.choice(list(self.window.commands.menus.values()))
        yield lambda: menu.popup(front.mapToGlobal(QPoint(40, 0)))
        if menu.isVisible() and menu.actions():
            action = self.dice.choice(menu.actions())
            self.recent.append(f"menu {action.text()}")
            place = menu.mapToGlobal(menu.actionGeometry(action).center())
            yield self._mouse(Mouse.MouseMove, place)
            yield self._mouse(Mouse.MouseClick, place, Button.LeftButton)

    def press_plain_key(self, front):
        yield self._key(self.dice.choice(PLAIN_KEYS))

    def type_text(self, front):
        if fields := self._controls(front, QLineEdit):
            yield from self._clicking(self.dice.choice(fields), [Button.LeftButton])
        if isinstance(QApplication.focusWidget(), QLineEdit) and not isinstance(self.front, QFileDialog):
            text = self.dice.choice(TEXTS)
            yield self._key("Ctrl+A")
            self.recent.append(f"type {text!r}")
            yield lambda: QTest.keyClicks(QApplication.focusWidget() or self.front, text)
            yield self._key(self.dice.choice(["Return", "Return", "Tab", "Esc"]))

    def begin_play(self, front):
        yield self._key(self.dice.choice(["F5", "Shift+F5"]))

    def play(self, front):
        key = self.dice.choice(PLAY_KEYS)
        yield self._key(key, Key.Press)
        yield from [_nothing] * self.dice.randrange(6)
        yield self._key(key, Key.Release)

    def name_a_file(self, front):
        """File dialogs get no random input, since they can delete and rename files."""
        if not isinstance(front, QFileDialog) or self.dice.random() < 0.3:
            yield front.close
            return
        files = sorted(path for path in self.folder.iterdir() if path.is_file())
        is_saving = front.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        path = self.folder / f"new-{self.done}" if is_saving else self.dice.choice(files)
        wants_folder = front.fileMode() == QFileDialog.FileMode.Directory
        self.recent.append(f"choose {path.name}")
        front.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder if wants_folder else path))
        yield front.accept

    def wait_or_cancel(self, front):
        deadline = time.monotonic() + self.dice.uniform(0, LONGEST_TASK_SECONDS)
        while self.front is front and time.monotonic() < deadline:
            yield _nothing
        if self.front is front:
            yield self._key("Esc")

    def change_the_file(self, front):
        """As another program would."""
        if path := self.window.files.path:
            self.recent.append("change the file")
            data = self.dice.choice([FIRST_SAMPLE.read_bytes()] * 3 + [b"<<<<<<< HEAD"])
            yield lambda: path.write_bytes(data)


def _nothing():
    pass


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("error", RuntimeWarning)
    warmup.load_kernels()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(SAMPLE_LEVELS, Path(name, "levels")))
        for file, text in MORE_FILES.items():
            (folder / file).write_text(text)
        os.environ["LEVELEDITOR_CONFIG"] = os.environ["XDG_CONFIG_HOME"] = os.environ["TMPDIR"] = name
        tempfile.tempdir, home = name, Path.cwd()
        os.chdir(folder)
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        shield_handlers()
        application = QApplication([])
        window = MainWindow()
        monkey = Monkey(window, folder, options.seed, options.steps)
        window.files.open(folder / FIRST_SAMPLE.name)
        window.present()
        window.warm_up()
        with fenced_in([name, cache.prepared_folder() or name]):
            monkey.run()
        window.document.history.mark_saved()
        window.close()
        application.quit()
        os.chdir(home)
    print(", ".join(f"{count} {what.replace('_', ' ')}" for what, count in monkey.counts.most_common()))
    print(f"{monkey.done} steps, {len(monkey.faults)} faults")
    return int(bool(monkey.faults))


if __name__ == "__main__":
    sys.exit(main())
