"""Takes the manual's screenshots in the real window: python scripts/make_screenshots.py [SCENE...]. Needs Xvfb."""

import math
import os
import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
# On a screen of its own, so that the pictures are of one size, and no window or pointer gets in the way.
# ruff: noqa: E402
if "SCREENSHOT_DISPLAY" not in os.environ:
    settings = os.environ | {"SCREENSHOT_DISPLAY": "1", "QT_QPA_PLATFORM": "xcb"}
    os.execvpe("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, *sys.argv], settings)

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from PySide6.QtWidgets import QApplication

import leveleditor
from leveleditor import Level
from leveleditor.editing.part_library import SHIPPED_PARTS, read_part
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.runs.files import write_run
from leveleditor.locations import FIRST_SAMPLE, GAME, SAMPLE_LEVELS, TEMPLATES
from leveleditor.model import presets
from leveleditor.play.runs.replay import record
from leveleditor.play.runs.run import Note
from leveleditor.ui.graphics import start_application
from leveleditor.ui.play.settings import PlaySettings, save_settings
from leveleditor.ui.widgets.basics import reveal
from leveleditor.ui.window.main_window import MainWindow
from tests.formats.grids.test_bitmaps import carved, picture
from tests.ui.designer import SHIFT, Designer, pixels_of, settle, wait_until
from tests.ui.first_level import build, verdict

IMAGES = ROOT / "docs" / "images"


def editor(designer, folder):
    designer.window.files.open(FIRST_SAMPLE)
    designer.window.checker.begin()
    designer.keys("Home")
    verdict(designer)
    designer.document.select([next(item.id for item in designer.document.objects.values() if item.role == "door")])
    designer.keys("Q")
    designer.camera.distance *= 0.78


def mechanisms(designer, folder):
    designer.window.files.open(TEMPLATES / "5_switches_and_gates.json")
    designer.use_plan()
    designer.window.checker.begin()
    reveal(designer.window.problems)
    designer.keys("Home")
    verdict(designer)
    designer.camera.distance *= 0.8


def reworking(designer, folder):
    """Builds a hall and a yard with the tools, and is caught pushing a wall."""
    designer.open(Level(objects=[presets.start((-5, 0, 3), -90), presets.finish((6, 0, -2))]))
    workspace = designer.workspace
    designer.use_plan()
    designer.window.views.frame_box((np.array([-9, 0, -6]), np.array([10, 2, 8])))
    workspace.set_options(wall_thickness=0.3, texture="builtin:brick")
    for tool, *points in (
        ("room", (-8, 0, -5), (2, 0, 5)),
        ("room", (2, 0, -5), (9, 0, 3)),
        ("door", (2, 0, -1), (2, 0, 0.5)),
        ("hole", (-4, 0, 5), (-2, 0, 5)),
    ):
        designer.tool(tool)
        designer.drag(*points)
    designer.tool("key")
    designer.click((-6.5, 0, -3.5))
    designer.tool("paint")
    for color, spot in (("#efe0a3", (-1, 0, 3.5)), ("#a9cde6", (4, 0, 1))):
        workspace.set_options(color=color, texture="builtin:stone")
        designer.click(spot, SHIFT)
    workspace.part = read_part(SHIPPED_PARTS / "pillar.json", designer.document.folder)
    designer.tool("part")
    for spot in [(x, 0, z) for x in (-5.5, -3, -0.5) for z in (-2, 1.5)]:
        designer.click(spot)
    designer.window.parts.refresh()
    wait_until(lambda: not designer.window.parts.thumbnails.process.is_running)
    designer.window.guide.toggle()
    designer.tool("push")
    designer.camera.distance *= 0.8
    designer.drag((6, 0, 3), (6, 0, 7), release=False)


def importing(designer, folder):
    maze = ImageOps.expand(picture(carved(12, 10), 3, 17).convert("RGB"), 14, "#dde6f5")
    for centre, color in (((26, 26), "green"), ((165, 125), "red")):
        ImageDraw.Draw(maze).circle(centre, 6, color)
    maze.save(path := folder / "puzzle.jpg")
    designer.window.script_maps.import_file(path, ReadOptions())


def comparing(designer, folder):
    designer.window.files.open(SAMPLE_LEVELS / "foundry.json")
    designer.document.select([item.id for item in designer.document.with_role("door") if item.key == "cyan"])
    designer.keys("Delete", "Home")
    designer.window.versions.compare_with_saved()
    until = time.perf_counter() + 8  # Both versions are proved meanwhile.
    wait_until(lambda: time.perf_counter() > until)


def first_level(designer, folder):
    build(designer)
    designer.keys("W", "Ctrl+Shift+A", "Home")


def play(designer, folder):
    designer.window.files.open(GAME / "5_cellars.json")
    save_settings(PlaySettings(quality="high"))
    designer.play_for(designer.play(), 50)


def wander(level, places, chance):
    """A made-up tester, who heads for each place in turn with an unsteady hand, and sometimes stops to look."""
    inputs, is_running = [], chance.random() < 0.5
    for place in places:
        for _ in range(20):
            right, _, back = place - leveleditor.simulate(level, inputs).positions[-1]
            if math.hypot(right, back) < 0.5:
                break
            yaw = math.degrees(math.atan2(-right, -back)) + chance.uniform(-25, 25)
            inputs.append({"ticks": 10, "move": [0, 1], "yaw": yaw, "run": is_running})
        inputs += [{"ticks": chance.randrange(300)}] * (chance.random() < 0.06)
    return [*inputs, inputs[-1] | {"ticks": 30}]


def runs(designer, folder):
    level = leveleditor.generate(7, 7, seed=3, loops=0.3, coins=6)
    route = leveleditor.solve(level).positions[::10]
    for seed, name in enumerate(f"try-{number}" for number in range(1, 6)):
        run = record(level, wander(level, route[: len(route) // 2] if name == "try-3" else route, random.Random(seed)))
        if name == "try-3":
            feet = tuple(route[len(route) // 2].tolist())
            run = replace(run, notes=(Note(run.ticks, feet, (feet[0], 1.65, feet[2]), 0, 0, "Which way now?"),))
        write_run(run, folder / f"{name}.run.json")
    leveleditor.save(level, folder / "maze.json")
    designer.window.files.open(folder / "maze.json")
    designer.use_plan()
    designer.window.checker.begin()
    designer.window.review.load(sorted(folder.glob("*.run.json")))
    settle()
    wait_until(lambda: not designer.window.review.is_busy)
    designer.command("Heat Map")
    designer.back_in_window()
    designer.keys("Shift+R", "Home")
    verdict(designer)


def open_window():
    window = MainWindow()
    window.setGeometry(window.screen().geometry())
    window.present()
    wait_until(lambda: window.isActiveWindow() and window.views.viewport.frames_drawn)
    return window


def grabbed(window):
    """Returns the whole screen, or a dialog that is in the way."""
    area = (QApplication.activeModalWidget() or window).geometry()
    return Image.fromarray(pixels_of(window.screen().grabWindow(0, *area.getRect()).toImage()).astype(np.uint8))


def take(scene, folder):
    os.environ["LEVELEDITOR_CONFIG"] = str(folder / "preferences")
    scene(Designer(window := open_window()), folder)
    rested = time.perf_counter() + 1.5  # the camera glides
    wait_until(lambda: time.perf_counter() > rested and window.views.viewport.renderer.lighting.is_whole)
    path = IMAGES / f"{scene.__name__.replace('_', '-')}.jpg"
    grabbed(window).save(path, quality=78, subsampling=0, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} kB")
    if dialog := QApplication.activeModalWidget():
        dialog.close()
    window.document.history.mark_saved()
    window.close()


if __name__ == "__main__":
    application = start_application()
    application.setQuitOnLastWindowClosed(False)
    for scene in (editor, reworking, mechanisms, importing, comparing, first_level, play, runs):
        if scene.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                take(scene, Path(folder))
