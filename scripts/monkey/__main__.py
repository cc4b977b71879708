"""Works the real window with random clicks, drags and keys, play included, and reports what goes wrong.

Nothing may raise, and undoing everything must give the first bytes. It writes only in a temporary folder, and starts
no other program. With no display, it runs itself under xvfb-run.
"""

import argparse
import os
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
    os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, *sys.argv])
os.environ["LEVELEDITOR_DEBUG"] = "1"

from driver import Monkey
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
)
from sandbox import sandboxed

from leveleditor.locations import FIRST_SAMPLE, SAMPLE_LEVELS
from leveleditor.ui.graphics import create_application
from leveleditor.ui.window.main_window import MainWindow

MORE_FILES = {
    "map.js": 'var map = [\n  [0, 100, 0, 90, 0, 0, 900, 900, "red"],\n  [0, 0, -40, 0, 0, 0, 90, 200, "tan"],\n];',
    "grid.txt": "#####\n#S..#\n#.#G#\n#####\n",
    "damaged.json": '{"format": "leveleditor", "version": 1, "objects": [{"shape": "marker"}, {"shape": "box"}]}',
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(SAMPLE_LEVELS, Path(name, "levels")))
        for file, text in MORE_FILES.items():
            (folder / file).write_text(text)
        os.environ["LEVELEDITOR_CONFIG"] = os.environ["XDG_CONFIG_HOME"] = os.environ["TMPDIR"] = name
        tempfile.tempdir, home = name, Path.cwd()
        os.chdir(folder)
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        application = create_application()
        window = MainWindow()
        monkey = Monkey(window, folder, options.seed, options.steps)
        window.files.open(folder / FIRST_SAMPLE.name)
        window.present()
        window.checker.begin()
        with sandboxed([name]):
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
