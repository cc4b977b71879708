import os
import subprocess
import sys

import pytest
from PIL import Image

from leveleditor import Rectangle, save
from leveleditor.editing import marks
from tests.levels import count_near, wall, yard
from tests.processes import is_shown, press, running
from tests.ui.designer import wait_until


def run_without_display(*arguments):
    inherited = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "leveleditor", *map(str, arguments)]
    return subprocess.run(command, env=inherited, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def level(tmp_path):
    save(yard(wall(color="#ff0000"), Rectangle(position=(5, 0, 0), size=(2, 2))), tmp_path / "yard.json")
    return tmp_path / "yard.json"


@pytest.mark.parametrize("view", ["corner", "start"])
def test_render_needs_no_display(level, tmp_path, view):
    done = run_without_display(
        "render", level, "-o", tmp_path / "out.png", "--size", "320x200", "--view", view, "--volumes"
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    with Image.open(tmp_path / "out.png") as image:
        assert image.size == (320, 200)
        assert count_near(image, "#ed0000") > 200
        assert 20 < count_near(image, marks.OVERLAP) < count_near(image, "#ed0000")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("render", "{level}", "-o", "out.txt"), "use .png"),
        (("render", "{level}", "-o", "out.png", "--size", "0x9"), "WIDTHxHEIGHT"),
        (("render", "{level}", "-o", "{level}/no/out.png"), "cannot write"),
        (("{level}",), "no display"),
        (("{level}.missing.json",), "cannot read"),
        (("exprot", "{level}"), "neither a command nor a file"),
    ],
)
def test_what_cannot_be_done_is_said_plainly(leveleditor, monkeypatch, level, arguments, cause):
    for name in ("DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = leveleditor(*(argument.format(level=level) for argument in arguments))
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_the_editor_opens_with_the_files_name_in_its_title_and_keys_that_work(level):
    with running("-m", "leveleditor", level, stderr=subprocess.PIPE, text=True) as editor:
        wait_until(lambda: is_shown("^yard.json "))
        wait_until(lambda: press("^yard.json ", "ctrl+q") or editor.poll() is not None)
        assert editor.returncode == 0
        assert "Traceback" not in editor.stderr.read()
